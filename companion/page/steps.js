// The orders, one pack at a time. A step is a pack that needs a hand, with the attacks that follow it.

import { change, isCarriedOut, numbered, orderKey, putBack, shownOrders, state } from "./state.js";

/** @param {api.OrderView} order */
export const needsHand = ({ kind }) => kind !== "attack";

/** @returns {Step[]} */
export function steps() {
  /** @type {NumberedOrder[][]} */
  const runs = [];
  for (const pack of numbered(shownOrders())) {
    if (!runs.length || (needsHand(pack) && runs.at(-1).some(needsHand))) runs.push([]);
    runs.at(-1).push(pack);
  }
  return runs.map((packs, index) => {
    const lead = packs.find(needsHand) ?? packs[0];
    return { index, packs, lead, isOver: lead.parts.every(isCarriedOut) };
  });
}

/** While the game waits for an answer, more orders may follow, so it is too soon to start on them. */
export const mayStep = () =>
  Boolean(state.view) && !state.guide && !state.replay && !state.view.prompt && shownOrders().length > 0;

/** Nothing, while the whole turn is shown. */
export function shownStep() {
  if (!mayStep() || state.showsWholeTurn) return null;
  const all = steps();
  const inHand = all.find(({ lead }) => lead.parts.some((part) => state.inHand.includes(orderKey(part))));
  return inHand ?? all.find(({ isOver }) => !isOver) ?? all.at(-1);
}

/** The step that the map is given over to. Picking a figure brings the rest of the table back. */
export const spotlitStep = () => (state.question ? null : shownStep());

/** The pack whose exact list is open. The list stays open from one step to the next. */
export function openPack() {
  if (state.order === null) return null;
  return shownStep()?.lead ?? numbered(shownOrders()).find(({ number }) => number === state.order);
}

/** @param {Step} step */
const keysOf = ({ lead }) => lead.parts.map((part) => orderKey(part));

/** The step that Next leads to. Those that the camera has seen done are left out. */
export function nextStep() {
  const step = shownStep();
  return step && steps().find(({ index, lead }) => index > step.index && lead.check !== "done");
}

/**
 * The steps before it are taken as done, but for what the camera says of them.
 * @param {number} index
 */
export function goToStep(index) {
  const all = steps();
  if (all[index]) change({ inHand: keysOf(all[index]), passed: new Set(all.slice(0, index).flatMap(keysOf)) });
}

/** @param {api.View} view */
const gist = ({ orders }) => JSON.stringify(orders.map(({ figure, to_mm }) => [figure, to_mm]));
/** @param {api.View | null} before @param {api.View} view */
export const hasNewOrders = (before, view) =>
  view.orders.length > 0 && (!before || (before.deed !== view.deed && gist(before) !== gist(view)));

/**
 * A new list starts at its first step. After that the step follows the hands, in whatever order they work.
 * @param {api.View | null} before
 */
export function followHands(before) {
  const { view } = state;
  const isAfresh =
    before?.save !== view.save ||
    before.rewinds !== view.rewinds ||
    hasNewOrders(before, view) ||
    before.put_back.length > 0 !== view.put_back.length > 0 ||
    !shownOrders().length;
  if (isAfresh) return change({ inHand: [], passed: new Set(), showsWholeTurn: false, order: null });
  if (putBack().length) return; // what is back in place drops off that list
  const was = new Map(before.orders.map((order) => [orderKey(order, before), order.check]));
  /** @param {api.OrderView} order */
  const isHandled = (order) => ["done", "wrong"].includes(order.check) && was.get(orderKey(order)) !== order.check;
  const all = steps();
  const handled = all.filter(({ lead }) => lead.parts.some(isHandled));
  const open = [...all.filter(({ lead }) => lead.check === "wrong"), ...handled, shownStep(), ...all];
  const step = handled.length > 0 && open.find((one) => one && !one.isOver);
  if (step) change({ inHand: keysOf(step) });
}
