// The orders as one picture. Each arrow runs from where a miniature stands to a numbered spot.

import { classes, svg } from "../dom.js";
import { figureNamed, state } from "../state.js";
import { radiusPx, star } from "./figures.js";
import { lens } from "./lens.js";
import { bearing, between, distance, roundedPath, straighten, towards } from "./plane.js";

const HEAD_PX = 10;
const SIGNS = {
  move: "M-10 0a10 10 0 1 0 20 0a10 10 0 1 0 -20 0Z",
  spawn: star(8, 14, 10),
  attack: star(2, 11, 7.8),
  remove: "M-9 -9H9V9H-9Z",
};

/** Where an order's number stands. */
export function orderMark({ kind, path_mm, to_mm }) {
  return kind === "attack" && path_mm.length > 1 ? between(path_mm[0], path_mm.at(-1), 0.5) : to_mm;
}

export const orderSign = ({ kind, number }) =>
  svg("g", { class: `order-sign ${kind}` }, svg("path", { d: SIGNS[kind] }), svg("text", {}, number));

const sizePx = (order) => radiusPx(figureNamed(order.figure) ?? { base_mm: 25 });
const standing = (order) =>
  classes("order", order.kind, state.order !== null && (state.order === order.number ? "picked" : "faded"));

export const orderArrows = () => state.view.orders.map(arrow);

function arrow(order) {
  const { path_mm } = order;
  if (path_mm.length < 2 || order.kind === "remove") return null;
  const points = straighten(path_mm, (state.view.table.square_mm ?? 10) * 0.5);
  const [before, end] = points.slice(-2);
  const leg_mm = distance(before, end);
  if (!leg_mm) return null;
  const tip = towards(end, before, Math.min(lens.mm(sizePx(order) * 0.9), leg_mm * 0.5));
  const neck = towards(tip, before, Math.min(lens.mm(HEAD_PX * 0.7), leg_mm * 0.4));
  const d = roundedPath([...points.slice(0, -1), neck], 14);
  return svg(
    "g",
    { key: order.number, class: standing(order) },
    svg("path", { class: "casing", d }),
    svg("path", { class: "shaft", d }),
    svg("path", {
      class: "head",
      d: `M0 0L${-HEAD_PX} 5.5V-5.5Z`,
      transform: `translate(${tip}) rotate(${bearing(before, end)}) scale(${lens.mm(1)})`,
    }),
  );
}

export function orderNumbers() {
  return state.view.orders.map((order) => {
    const unit_px = Math.max(sizePx(order) / (order.kind === "attack" ? 14 : 11), 0.85);
    const transform = lens.sign(orderMark(order), unit_px);
    return svg(
      "g",
      { key: order.number, class: standing(order), "data-order": order.number, transform },
      orderSign(order),
    );
  });
}
