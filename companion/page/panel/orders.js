// The orders, and the list that puts the table back. Both are numbered as on the map.

import { classes, html } from "../dom.js";
import { lens } from "../map/lens.js";
import { orderMark, orderSign } from "../map/orders.js";
import { carry, pickOrder } from "../play.js";
import { canSpeak, sayAgain } from "../speech.js";
import { numbered, putBack, shownOrders, state } from "../state.js";
import { button, card, emblem, gameButton, heading, row, sentences } from "./widgets.js";

const MOST_LISTED = 150;

export function ordersCard() {
  const list = shownOrders();
  if (!list.length || putBack().length) return null;
  return card("orders", offers(list), entries(list), again());
}

export function putBackCard() {
  const list = putBack();
  if (!list.length) return null;
  const buttons = state.view.put_back_buttons.map((offer) => gameButton(offer));
  return card("put-back", heading("Put the table back"), offers(list, buttons), entries(list), again());
}

/** @param {api.OrderView[]} list */
function entries(list) {
  const all = numbered(list);
  return [
    html("ol", { class: "list" }, all.slice(0, MOST_LISTED).map(entry)),
    all.length > MOST_LISTED && html("p", {}, `The map shows ${all.length - MOST_LISTED} more.`),
  ];
}

/** @param {NumberedOrder} order */
function entry(order) {
  const { number, text, check, parts } = order;
  const fixes = parts.map(({ fix }) => fix).filter(Boolean);
  const picked = state.order === number;
  function onclick() {
    pickOrder(number);
    lens.reveal(orderMark(parts[0]));
  }
  return html(
    "li",
    { key: number, class: classes(picked && "picked", `check-${check}`) },
    button(
      { class: "entry", "aria-expanded": picked, onclick },
      emblem(orderSign(order)),
      html(
        "span",
        { class: "words" },
        text,
        fixes.map((fix) => html("b", {}, `In the wrong place: move it ${fix}.`)),
      ),
    ),
    picked && sentences([...new Set(parts.map(({ why }) => why))]),
    (picked || putBack().length === 1) &&
      row(parts.flatMap(({ buttons }) => buttons.map((offer) => gameButton(offer)))),
  );
}

/** @param {api.OrderView[]} list @param {Child[]} buttons */
function offers(list, buttons = []) {
  const open = list.filter(({ check, kind }) => (check === "waiting" || check === "wrong") && kind !== "remove");
  async function moveThem() {
    for (const { figure, to_mm } of open) await carry(figure, to_mm);
  }
  const hand = button({ key: "hand", class: "offer", onclick: moveThem }, "Move them for me");
  return row(buttons, state.status.demo && open.length > 0 && hand);
}

const again = () =>
  canSpeak() && !state.replay && row(button({ key: "again", class: "offer", onclick: sayAgain }, "Say it again"));
