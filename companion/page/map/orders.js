// The orders as a picture: these miniatures go, and here. It shows the step in hand, or the whole turn.

import { classes, svg } from "../dom.js";
import { figureNamed, isCarriedOut, numbered, orderKey, putBack, shownOrders, standsAt, state } from "../state.js";
import { needsHand, openPack, shownStep } from "../steps.js";
import { nose, shapedBase } from "./bases.js";
import { asWorn, placed, radiusPx, star, token } from "./figures.js";
import { lens } from "./lens.js";
import { bearing, between, bounds, contains, distance, roundedPath, taut, towards } from "./plane.js";

const HEAD_PX = 10;
const PROBE_EVERY_MM = 2;
const SIGNS = {
  move: "M-10 0a10 10 0 1 0 20 0a10 10 0 1 0 -20 0Z",
  spawn: star(8, 14, 10),
  attack: star(2, 12, 12),
  remove: "M-9 -9H9V9H-9Z",
};

const TICK = "M-5 0.5L-1.5 4L5 -4";

export const drawnOrders = () => shownStep()?.packs.flatMap(({ parts }) => parts) ?? shownOrders();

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
const standing = ({ kind, check, number }) =>
  classes("order", kind, check === "wrong" && check, !shownStep() && ![null, number].includes(state.order) && "faded");

export const orderArrows = () =>
  drawnOrders()
    .filter((order) => needsHand(order) && !isCarriedOut(order))
    .map(arrow);
export const attackArrows = () =>
  drawnOrders()
    .filter((order) => !needsHand(order))
    .map(arrow);

/** While the table is put back, a figure that is drawn where the game has it leaves a faint one where it stands. */
export const leftBehind = () =>
  (putBack().length ? drawnOrders() : []).map(
    ({ kind, figure, path_mm }) =>
      kind === "move" &&
      figureNamed(figure) &&
      standsAt(figureNamed(figure)) !== path_mm[0] &&
      svg(
        "g",
        { key: figure, class: "ghost", transform: placed(figureNamed(figure), path_mm[0]) },
        token({ ...figureNamed(figure), badge: "" }),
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
  const unasked = order.kind === "spawn" && openPack()?.number !== order.number; // it goes from the box straight to its spot
  if (!lifted_mm && (order.path_mm.length < 2 || order.kind === "remove" || unasked)) return null;
  const points = lifted_mm ? [lifted_mm, order.to_mm] : route(order);
  const [before, end] = points.slice(-2);
  const leg_mm = distance(before, end);
  if (!leg_mm) return null;
  const tip = towards(
    end,
    before,
    Math.min(lens.mm(sizePx(order) * (order.kind === "attack" ? 0.9 : 0.15)), leg_mm * 0.5),
  );
  const neck = towards(tip, before, Math.min(lens.mm(HEAD_PX * 0.7), leg_mm * 0.4));
  const tail = towards(points[0], points[1], Math.min(lens.mm(sizePx(order) * 0.8), distance(points[0], neck)));
  const d = roundedPath([tail, ...points.slice(1, -1), neck], 14);
  return svg(
    "g",
    { key: orderKey(order), class: classes(standing(order), order.reused_mm && "reused") },
    svg("path", { class: "casing", d }),
    svg("path", { class: "shaft", d }),
    svg("path", {
      class: "head",
      d: `M0 0L${-HEAD_PX} 5.5V-5.5Z`,
      transform: `translate(${tip}) rotate(${bearing(before, end)}) scale(${lens.mm(1)})`,
    }),
  );
}

/** The outline of each base where it is to stand. A new one says what kind it is. */
export function footprints() {
  const worn = asWorn();
  return drawnOrders()
    .filter(needsHand)
    .map((order) => {
      const figure = figureNamed(order.figure);
      const badge = order.kind === "spawn" && figure && worn(figure).badge;
      const look = classes(standing(order), "footprint", isCarriedOut(order) && "done");
      const transform = placed(figure ?? { base_mm: 25 }, order.to_mm);
      return svg(
        "g",
        { key: orderKey(order), class: look, "data-order": order.number, transform },
        shapedBase(figure, null) ??
          (figure?.square ? svg("rect", { x: -10, y: -10, width: 20, height: 20 }) : svg("circle", { r: 9.4 })),
        nose(figure),
        badge && svg("text", { class: `letters-${badge.length}` }, badge),
        order.kind === "spawn" && !badge && svg("path", { d: "M-5 0H5M0 -5V5" }),
        order.kind === "remove" && svg("path", { d: "M-5 -5L5 5M-5 5L5 -5" }),
      );
    });
}

/**
 * Where a pack's number stands: on the arrow nearest to its middle.
 * @param {NumberedOrder} pack
 */
export function packMark({ parts }) {
  const halfways_mm = parts.map(({ kind, path_mm, to_mm }) =>
    kind === "move" ? between(path_mm.at(-2) ?? to_mm, to_mm, 0.4) : to_mm,
  );
  const { low, high } = bounds(halfways_mm);
  const middle_mm = between(low, high, 0.5);
  return halfways_mm.sort((a, b) => distance(a, middle_mm) - distance(b, middle_mm))[0];
}

/** The whole turn has one number for each pack. A step has none, until its exact list numbers its miniatures. */
export function orderSigns() {
  /** @param {api.OrderView} order @param {Point} at_mm @param {number} unit_px */
  const sign = (order, at_mm, unit_px) => svg("g", { transform: lens.sign(at_mm, unit_px) }, orderSign(order));
  /** @param {api.OrderView} order */
  const small = (order) => Math.max(sizePx(order) / 17, 0.75);
  if (openPack()) return openPack().parts.map((part, n) => sign({ ...part, number: n + 1 }, part.to_mm, small(part)));
  if (shownStep()) return drawnOrders().map((one) => one.check === "done" && sign(one, one.to_mm, small(one)));
  return numbered(shownOrders())
    .filter(needsHand)
    .map((pack) => sign(pack, packMark(pack), 1.25));
}
