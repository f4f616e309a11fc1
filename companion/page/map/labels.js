// Words on the map, each put where it hides no figure and no earlier label, and if it can, no terrain's name.

import { bestTargets, figureNamed, pickedTarget, shownShapes, standsAt, state } from "../state.js";
import { spotlitStep } from "../steps.js";
import { drawnAt, PILL_HEIGHT_PX, pill, pillWidthPx, radiusPx, SERIAL } from "./figures.js";
import { lens } from "./lens.js";
import { hasRoomToName, nameBoxes, namedPlaces } from "./names.js";
import { drawnOrders } from "./orders.js";
import { bearing, between, bounds, nearestOnEdge } from "./plane.js";

const SPOT_RADIUS_PX = 13;
const POINTERS = "→↘↓↙←↖↑↗";

/** @typedef {{ text: string, look: string, places_px: (half_px: Point) => Point[], insists?: boolean }} Label */

/** @param {ScreenBox} a @param {ScreenBox} b */
const isApart = (a, b) =>
  [0, 1].some((axis) => Math.abs(a.at_px[axis] - b.at_px[axis]) >= a.half_px[axis] + b.half_px[axis] - 2);

/** The most wanted come first. One with no room is left out, unless the words name it. */
export function labels() {
  const [taken, names] = [takenBoxes(), nameBoxes()];
  /** @param {ScreenBox} box */
  const isFree = (box) => lens.shows(box) && taken.every((other) => isApart(box, other));
  /** @type {Label[]} */
  const all = [...orderLabels(), ...namedLabels(), ...targetLabels(), ...shapeLabels()];
  return all.map(({ text, look, places_px, insists }) => {
    const half_px = [pillWidthPx(text) / 2, PILL_HEIGHT_PX / 2];
    const boxes = places_px(half_px).map((at_px) => ({
      at_px: insists ? lens.inside(at_px, half_px) : at_px,
      half_px,
    }));
    const free = boxes.filter(isFree);
    /** @param {ScreenBox} box */
    const harm = (box) => taken.reduce((sum, other) => sum + (isApart(box, other) ? 0 : (other.weight ?? 20)), 0);
    const clear = free.find((one) => names.every((name) => isApart(one, name))) ?? free[0];
    const box = clear ?? (insists && boxes.sort((a, b) => harm(a) - harm(b))[0]);
    if (!box) return null;
    taken.push(box);
    return pill(lens.toTable(box.at_px), text, look);
  });
}

/** @returns {(ScreenBox & { weight?: number })[]} The weight is the harm in covering it. */
function takenBoxes() {
  /** @param {Point} at_mm @param {number} radius_px */
  const box = (at_mm, radius_px, weight = 3) => ({
    at_px: lens.toScreen(at_mm),
    half_px: [radius_px, radius_px],
    weight,
  });
  return [
    ...state.view.figures.filter(standsAt).map((one) => box(drawnAt(one), radiusPx(one), one.team ? 1 : 20)),
    ...state.view.disputes.map(({ seen_mm, belongs_mm }) => box(seen_mm ?? belongs_mm, 2 * SPOT_RADIUS_PX)),
    ...drawnOrders().map((order) => box(order.to_mm, SPOT_RADIUS_PX)),
    ...shownShapes()
      .filter(({ style }) => style === "casualty")
      .flatMap(({ spot_mm }) => (spot_mm ? [box(spot_mm, 10)] : [])),
  ];
}

/** @param {Point} at_mm @param {number} radius_px */
function beside(at_mm, radius_px) {
  const [x, y] = lens.toScreen(at_mm);
  return (/** @type {Point} */ [across, down]) => [
    [x, y - radius_px - down],
    [x + radius_px + across, y],
    [x - radius_px - across, y],
    [x, y + radius_px + down],
    ...[-1, 1].flatMap((up) => [1, -1].map((side) => [x + side * across, y + up * (radius_px + down)])),
  ];
}

function orderLabels() {
  return drawnOrders().flatMap(({ check, seen_mm, reused_mm }) => {
    /** @param {string} text @param {string} look @param {Point} at_mm */
    const label = (text, look, at_mm) => [{ text, look, places_px: beside(at_mm, SPOT_RADIUS_PX + 4) }];
    if (check === "wrong") return label("Not here", "warning", seen_mm);
    return reused_mm && check !== "done" ? label("Take this one", "clear", reused_mm) : [];
  });
}

/** What is out of view is pointed to from the map's edge. A figure in view wears its own name. */
function namedLabels() {
  return namedPlaces().flatMap(({ name, at_mm, isFigure }) => {
    const [at_px, look] = [lens.toScreen(at_mm), "named"];
    const edge_px = lens.inside(at_px, [0, 0]);
    if (String(edge_px) === String(at_px))
      return isFigure ? [] : [{ text: name, look, insists: true, places_px: beside(at_mm, SPOT_RADIUS_PX) }];
    const text = `${name} ${POINTERS[(Math.round(bearing(edge_px, at_px) / 45) + 8) % 8]}`;
    return spotlitStep() ? [{ text, look, insists: true, places_px: beside(lens.toTable(edge_px), 0) }] : [];
  });
}

/** A blast says who is caught. Otherwise only the best few have their odds on the map. */
function targetLabels() {
  const blasted = state.focus?.targets.filter(({ verdict }) => ["caught", "shielded"].includes(verdict)) ?? [];
  return [...new Set([pickedTarget(), ...bestTargets(), ...blasted])].flatMap((target) => {
    const figure = target?.badge && figureNamed(target.figure);
    const at_mm = figure && drawnAt(figure);
    return at_mm ? [{ text: target.badge, look: target.verdict, places_px: beside(at_mm, radiusPx(figure)) }] : [];
  });
}

function shapeLabels() {
  const [named, isStepping] = [namedPlaces().map(({ name }) => name), Boolean(spotlitStep())];
  // The view and the picked figure may both draw one shape.
  const shapes = new Map(shownShapes().map((shape) => [JSON.stringify(shape), shape]));
  return [...shapes.values()]
    .filter(({ label, spot_mm, rings_mm, line_mm }) => label && (spot_mm || rings_mm.length || line_mm.length))
    .filter(({ style, spot_mm }) => style !== "spawn" || !spot_mm || (hasRoomToName() && !state.question))
    .filter(({ label }) => !named.includes(label))
    .filter(({ style, label }) => (style === "casualty" ? !SERIAL.test(label) : !isStepping))
    .map((shape) => ({
      text: shape.label,
      look: "label",
      places_px: shape.spot_mm ? beside(shape.spot_mm, SPOT_RADIUS_PX + 4) : () => along(shape),
    }));
}

/**
 * A goal is named inside it. Other areas are named on their rim, clear of what is in them.
 * @param {api.Shape} shape
 */
function along({ style, rings_mm, line_mm }) {
  const { low, high } = bounds([...rings_mm.flat(), ...line_mm].map((point) => lens.toScreen(point)));
  const shares = [0.5, 0.25, 0.75];
  if (style === "goal" || !rings_mm.length) {
    const [x, y] = between(low, high, 0.5);
    return [...shares.map((share) => between(low, high, share)), [x + 36, y], [x - 36, y]];
  }
  const rings_px = rings_mm.map((ring) => ring.map((point) => lens.toScreen(point)));
  /** @param {number} across @param {number} down */
  const at = (across, down) => nearestOnEdge(rings_px, [between(low, high, across)[0], between(low, high, down)[1]]);
  return [...[...shares, 0, 1].map((across) => at(across, 0)), ...shares.map((across) => at(across, 1))];
}
