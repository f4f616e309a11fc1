// Orders, outcomes and disputes, said aloud once each, so that eyes can stay on the table. The voice waits
// for the hands: it says a pack when its step is shown.

import { keep, numbered, openDisputes, orderKey, putBack, shownOrders, state } from "./state.js";
import { hasNewOrders, needsHand, shownStep } from "./steps.js";

const voice = () => (globalThis.SpeechSynthesisUtterance ? globalThis.speechSynthesis : null);
export const canSpeak = () => Boolean(voice());

/**
 * A `lasting` one is an outcome: it is said once, even if the game moves on before its turn comes.
 * @typedef {{ key?: string, text: string, lasting?: boolean, amiss?: boolean }} Saying
 */

/** @type {{ view: api.View, keys: Set<string> } | null} What there was to say a moment ago. */
let heard = null;
/** @type {Saying[]} The attacks of these orders that no step has told yet. */
let owed = [];
/** @type {Saying[]} */
let queued = [];

/**
 * The engine words the news and then each order, unless it is too soon for orders, or they are secret.
 * @param {NumberedOrder[]} packs
 * @returns {Saying[]}
 */
function ordersSaid(packs) {
  const { news, spoken, orders } = state.view;
  const numbers = [...new Set(orders.map(({ number }) => number))];
  return packs
    .map((pack) => ({
      key: orderKey(pack.parts[0]),
      text: spoken[news.length + numbers.indexOf(pack.number)],
      lasting: !needsHand(pack),
    }))
    .filter(({ text }) => text);
}

/**
 * All that there is to say now, with these packs in hand.
 * @param {NumberedOrder[]} packs
 * @returns {Saying[]}
 */
function sayings(packs) {
  const { news, deed, orders, prompt, revision, hushed } = state.view;
  const outcomes = news.map((text) => ({ key: `${deed} ${text}`, text, lasting: true }));
  if (hushed) return outcomes;
  /** @param {api.OrderView} order */
  const mistake = ({ seen_mm, fix }) => ({
    key: `wrong ${seen_mm}`,
    text: `That one is in the wrong place. Move it ${fix}.`,
  });
  const errands = () => [
    { key: "back", text: "The table does not match the game.", amiss: true },
    ...packs.map(({ parts, text }) => ({ key: orderKey(parts.at(-1)), text: `${text}.`, amiss: true })),
  ];
  return [
    ...outcomes,
    ...(prompt?.action.kind === "answer" ? [{ key: `choice ${revision}`, text: prompt.text }] : []),
    ...openDisputes().map(({ text, reasons, seen_mm, is_question }) => ({
      key: `${text} ${seen_mm}`,
      text: [is_question ? text : `${text}.`, ...reasons].join(" "),
      amiss: true,
    })),
    ...orders.filter(({ check }) => check === "wrong").map(mistake),
    ...(putBack().length ? errands() : ordersSaid(packs)),
  ];
}

/** Nothing is said of what was there when the page opened, nor of what an undo brings back. */
export function speakNews() {
  if (!state.view || state.replay) return;
  const [before, { view }, all] = [heard, state, sayings(shownStep()?.packs ?? [])];
  heard = { view, keys: new Set(all.map(({ key }) => key)) };
  const jumped = view.rewinds !== before?.view.rewinds || view.save !== before.view.save;
  const isNew = jumped || hasNewOrders(before.view, view) || (before.view.prompt && !view.prompt);
  const overdue = !jumped && !before.view.prompt && (isNew || !view.orders.length) ? owed : [];
  if (isNew || !view.orders.length) owed = ordersSaid(numbered(view.orders)).filter(({ lasting }) => lasting);
  /** @param {Saying} saying */
  function isFresh({ key, lasting }) {
    if (!key.startsWith("orders ")) return !before?.keys.has(key);
    return lasting ? owed.some((one) => one.key === key) : isNew || !before.keys.has(key);
  }
  const fresh = all.filter(isFresh);
  owed = owed.filter(({ key }) => !heard.keys.has(key));
  if (!before || state.guide) return;
  const undone = view.rewinds !== before.view.rewinds && view.deed <= before.view.deed;
  /** @param {Saying} saying */
  const isWanted = ({ key, lasting }) => (lasting ? !jumped : (!key || heard.keys.has(key)) && !isNew);
  if (voice()?.speaking && !queued.every(isWanted)) say(hush().filter(isWanted));
  say([...overdue, ...fresh.filter(({ amiss }) => amiss || !undone)]);
}

export function sayAgain() {
  hush();
  const told = state.view.latest.filter(({ echo, loud }) => echo && loud);
  const step = shownStep();
  const all = sayings(step?.packs ?? numbered(shownOrders()).filter(({ check }) => check !== "done"));
  say([...told, ...all.slice(step?.index ? state.view.news.length : 0)], true);
}

export function toggleSpeech() {
  hush();
  keep({ speaks: !state.speaks });
  say([{ text: "Orders will be spoken." }]);
}

/** @param {Saying[]} items */
function say(items, asked = false) {
  if (!voice() || !(state.speaks || asked)) return;
  for (const item of items) {
    const utterance = new SpeechSynthesisUtterance(item.text);
    utterance.lang = "en";
    const entry = { ...item, utterance }; // held, or a browser may collect it before it ends
    utterance.onend = () => {
      queued = queued.filter((other) => other !== entry);
    };
    utterance.onerror = utterance.onend;
    queued.push(entry);
    voice().speak(utterance);
  }
}

/** Gives what had not been said to its end. */
function hush() {
  const unsaid = queued;
  queued = [];
  voice()?.cancel();
  return unsaid;
}

/** iOS stays silent until something is spoken inside a tap. */
export function startSpeech() {
  function unlock() {
    if (!state.speaks) return;
    for (const name of ["click", "touchend"]) removeEventListener(name, unlock, true);
    voice()?.speak(new SpeechSynthesisUtterance(""));
  }
  for (const name of ["click", "touchend"]) addEventListener(name, unlock, true);
}
