// Words on the map, each put where it hides no figure and no earlier label, and if it can, no terrain's name.

import { figureNamed, pickedTarget, shownOrders, shownShapes, standsAt, state } from "../state.js";
import { PILL_HEIGHT_PX, pill, pillWidthPx, radiusPx } from "./figures.js";
import { lens } from "./lens.js";
import { hasRoomToName, nameBoxes } from "./names.js";
import { between, bounds, nearestOnEdge } from "./plane.js";

const SPOT_RADIUS_PX = 13;

/** @param {ScreenBox} a @param {ScreenBox} b */
const isApart = (a, b) =>
  [0, 1].some((axis) => Math.abs(a.at_px[axis] - b.at_px[axis]) >= a.half_px[axis] + b.half_px[axis] - 2);

/** The most wanted come first. One with no room is left out: the panel has them all. */
export function labels() {
  const [taken, names] = [takenBoxes(), nameBoxes()];
  /** @param {ScreenBox} box */
  const isFree = (box) => lens.shows(box) && taken.every((other) => isApart(box, other));
  return [...orderLabels(), ...targetLabels(), ...shapeLabels()].map(({ text, look, places_px }) => {
    const half_px = [pillWidthPx(text) / 2, PILL_HEIGHT_PX / 2];
    const free = places_px(half_px)
      .map((at_px) => ({ at_px, half_px }))
      .filter(isFree);
    const box = free.find((one) => names.every((name) => isApart(one, name))) ?? free[0];
    if (!box) return null;
    taken.push(box);
    return pill(lens.toTable(box.at_px), text, look);
  });
}

function takenBoxes() {
  /** @param {Point} at_mm @param {number} radius_px */
  const box = (at_mm, radius_px) => ({ at_px: lens.toScreen(at_mm), half_px: [radius_px, radius_px] });
  return [
    ...state.view.figures.filter(standsAt).map((figure) => box(standsAt(figure), radiusPx(figure))),
    ...state.view.disputes.map(({ seen_mm, belongs_mm }) => box(seen_mm ?? belongs_mm, 2 * SPOT_RADIUS_PX)),
    ...shownOrders().map((order) => box(order.to_mm, SPOT_RADIUS_PX)),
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
  return shownOrders().flatMap(({ check, number, seen_mm, reused_mm }) => {
    /** @param {string} text @param {string} look @param {Point} at_mm */
    const label = (text, look, at_mm) => [{ text, look, places_px: beside(at_mm, SPOT_RADIUS_PX + 4) }];
    if (check === "wrong") return label("Not here", "warning", seen_mm);
    return reused_mm && check !== "done" ? label(`Take for ${number}`, "clear", reused_mm) : [];
  });
}

function targetLabels() {
  return [...new Set([pickedTarget(), ...(state.focus?.targets ?? [])])].flatMap((target) => {
    const figure = target?.badge && figureNamed(target.figure);
    const at_mm = figure && standsAt(figure);
    return at_mm ? [{ text: target.badge, look: target.verdict, places_px: beside(at_mm, radiusPx(figure)) }] : [];
  });
}

function shapeLabels() {
  // The view and the picked figure may both draw one shape.
  const shapes = new Map(shownShapes().map((shape) => [JSON.stringify(shape), shape]));
  return [...shapes.values()]
    .filter(({ label, spot_mm, rings_mm, line_mm }) => label && (spot_mm || rings_mm.length || line_mm.length))
    .filter(({ style, spot_mm, label }) => style !== "spawn" || !spot_mm || hasRoomToName(label))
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
