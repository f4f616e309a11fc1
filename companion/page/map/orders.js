// The orders as one picture. Each arrow runs from where a miniature stands to a numbered spot.

import { classes, svg } from "../dom.js";
import { figureNamed, putBack, shownOrders, standsAt, state } from "../state.js";
import { placed, radiusPx, star, token } from "./figures.js";
import { lens } from "./lens.js";
import { bearing, between, contains, distance, roundedPath, taut, towards } from "./plane.js";

const HEAD_PX = 10;
const PROBE_EVERY_MM = 2;
const SIGNS = {
  move: "M-10 0a10 10 0 1 0 20 0a10 10 0 1 0 -20 0Z",
  spawn: star(8, 14, 10),
  attack: star(2, 12, 12),
  remove: "M-9 -9H9V9H-9Z",
};

const TICK = "M-5 0.5L-1.5 4L5 -4";

/** @type {WeakMap<api.OrderView, boolean>} */
const crowding = new WeakMap();

/**
 * With a miniature on its spot, an order's number goes on that one's shoulder, so that neither hides the other.
 * @param {api.OrderView} order
 */
function isCrowded(order) {
  /** @param {api.FigureView} figure */
  const isThere = (figure) => standsAt(figure) && distance(standsAt(figure), order.to_mm) < figure.base_mm / 2;
  if (!crowding.has(order)) crowding.set(order, order.kind === "attack" || state.view.figures.some(isThere));
  return crowding.get(order);
}

/**
 * Where an order's number stands. An attack's is on the attacker.
 * @param {api.OrderView} order
 */
export function orderMark(order) {
  if (!isCrowded(order)) return order.to_mm;
  const [x, y] = lens.toScreen((order.kind === "attack" && order.path_mm[0]) || order.to_mm);
  return lens.toTable([x + 0.9 * sizePx(order), y - 0.9 * sizePx(order)]);
}

/**
 * One that the camera has seen done is a tick, so that green is not the only sign of it.
 * @param {api.OrderView} order
 */
export const orderSign = ({ kind, number, check }) =>
  check === "done"
    ? svg("g", { class: "order-sign done" }, svg("path", { d: SIGNS.move }), svg("path", { class: "tick", d: TICK }))
    : svg("g", { class: `order-sign ${kind}` }, svg("path", { d: SIGNS[kind] }), svg("text", {}, number));

/** @param {api.OrderView} order */
const sizePx = (order) => radiusPx(figureNamed(order.figure) ?? { base_mm: 25 });
/** @param {api.OrderView} order */
const keyOf = ({ kind, figure, number }) => `${number} ${kind} ${figure}`;
/** @param {api.OrderView} order */
const standing = ({ kind, check, number }) =>
  classes(
    "order",
    kind,
    check === "wrong" && check,
    state.order !== null && (state.order === number ? "picked" : "faded"),
  );

export const orderArrows = () =>
  shownOrders()
    .filter(({ kind, check }) => kind !== "attack" && check !== "done")
    .map(arrow);
export const attackArrows = () =>
  shownOrders()
    .filter(({ kind }) => kind === "attack")
    .map(arrow);

/** While the table is put back, the map shows the game as it is, and faint figures where miniatures were left. */
export const leftBehind = () =>
  putBack().map(
    ({ kind, figure, path_mm }) =>
      kind === "move" &&
      figureNamed(figure) &&
      svg(
        "g",
        { key: figure, class: "ghost", transform: placed(figureNamed(figure), path_mm[0]) },
        token(figureNamed(figure)),
      ),
  );

/** @type {WeakMap<api.OrderView, Point[]>} */
const routes = new WeakMap();

/**
 * Straight arrows can be told apart where a mob's true paths would merge, so one bends only to pass terrain.
 * @param {api.OrderView} order
 */
function route(order) {
  if (!state.view.table.snaps) return order.path_mm; // off the grid it is taut already
  if (!routes.has(order)) {
    const avoided = state.view.terrain.filter(({ rings_mm }) => !order.path_mm.some((at) => contains(rings_mm, at)));
    /** @param {Point} from @param {Point} to */
    function isClear(from, to) {
      const count = Math.ceil(distance(from, to) / PROBE_EVERY_MM);
      const probes = Array.from({ length: count }, (_, n) => between(from, to, n / count));
      return !avoided.some(({ rings_mm }) => probes.some((at) => contains(rings_mm, at)));
    }
    routes.set(order, taut(order.path_mm, isClear));
  }
  return routes.get(order);
}

/** @param {api.OrderView} order */
function arrow(order) {
  const lifted_mm = order.seen_mm ?? order.reused_mm; // it is carried, not walked
  const unasked = order.kind === "spawn" && state.order !== order.number; // it goes from the box straight to its spot
  if (!lifted_mm && (order.path_mm.length < 2 || order.kind === "remove" || unasked)) return null;
  const points = lifted_mm ? [lifted_mm, order.to_mm] : route(order);
  const [before, end] = points.slice(-2);
  const leg_mm = distance(before, end);
  if (!leg_mm) return null;
  const tip = towards(
    end,
    before,
    Math.min(lens.mm(sizePx(order) * (order.kind === "attack" ? 0.55 : 0.9)), leg_mm * 0.5),
  );
  const neck = towards(tip, before, Math.min(lens.mm(HEAD_PX * 0.7), leg_mm * 0.4));
  const tail = towards(points[0], points[1], Math.min(lens.mm(sizePx(order) * 0.8), distance(points[0], neck)));
  const d = roundedPath([tail, ...points.slice(1, -1), neck], 14);
  return svg(
    "g",
    { key: keyOf(order), class: classes(standing(order), order.reused_mm && "reused") },
    svg("path", { class: "casing", d }),
    svg("path", { class: "shaft", d }),
    svg("path", {
      class: "head",
      d: `M0 0L${-HEAD_PX} 5.5V-5.5Z`,
      transform: `translate(${tip}) rotate(${bearing(before, end)}) scale(${lens.mm(1)})`,
    }),
  );
}

/** Off the grid, the outline of each base where it is to stand: no square shows how much room it takes. */
export const footprints = () =>
  !state.view.table.snaps &&
  shownOrders().map((order) => {
    const figure = figureNamed(order.figure);
    if (!figure || order.kind === "attack" || order.kind === "remove") return null;
    const [[x, y], r] = [order.to_mm, figure.base_mm / 2];
    const look = { class: classes(standing(order), "footprint", order.check === "done" && "done") };
    return figure.square
      ? svg("rect", { ...look, x: x - r, y: y - r, width: 2 * r, height: 2 * r })
      : svg("circle", { ...look, cx: x, cy: y, r });
  });

export function orderNumbers() {
  const crowdedLast = [...shownOrders()].sort((a, b) => Number(isCrowded(a)) - Number(isCrowded(b)));
  return crowdedLast.map((order) => {
    const unit_px = Math.max(Math.min(sizePx(order), 13 * lens.px_per_mm) / (isCrowded(order) ? 17 : 11), 0.75);
    const transform = lens.sign(orderMark(order), unit_px);
    return svg(
      "g",
      { key: keyOf(order), class: standing(order), "data-order": order.number, transform },
      orderSign(order),
    );
  });
}
