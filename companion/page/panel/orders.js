// The orders, and the list that puts the table back. Both are numbered as on the map.

import { classes, html } from "../dom.js";
import { lens } from "../map/lens.js";
import { orderMark, orderSign } from "../map/orders.js";
import { carry, pickOrder } from "../play.js";
import { canSpeak, sayAgain } from "../speech.js";
import { numbered, putBack, shownOrders, state } from "../state.js";
import { button, card, emblem, gameButton, heading, row, sentences } from "./widgets.js";

const MOST_LISTED = 150;
const CHECKS = { done: "The camera sees it there", wrong: "It is in the wrong place: see the map" };

export function ordersCard() {
  const list = shownOrders();
  if (!list.length || putBack().length) return null;
  return card("orders", entries(list), helpers(list));
}

export function putBackCard() {
  const list = putBack();
  if (!list.length) return null;
  const buttons = state.view.put_back_buttons.map((offer) => gameButton(offer));
  return card("put-back", heading("Put the table back"), entries(list), helpers(list, buttons));
}

function entries(list) {
  const all = numbered(list);
  return [
    html("ol", { class: "list" }, all.slice(0, MOST_LISTED).map(entry)),
    all.length > MOST_LISTED && html("p", {}, `The map shows ${all.length - MOST_LISTED} more.`),
  ];
}

function entry(order) {
  const { number, text, check, parts } = order;
  const picked = state.order === number;
  function onclick() {
    pickOrder(number);
    lens.reveal(orderMark(parts[0]));
  }
  return html(
    "li",
    { key: number, class: classes(picked && "picked", check) },
    button(
      { class: "entry", "aria-expanded": picked, onclick },
      emblem(orderSign(order)),
      html("span", { class: "words" }, text, CHECKS[check] && html("small", {}, CHECKS[check])),
    ),
    picked && sentences([...new Set(parts.map(({ why }) => why))]),
    (picked || putBack().length === 1) &&
      row(parts.flatMap(({ buttons }) => buttons.map((offer) => gameButton(offer)))),
  );
}

function helpers(list, buttons = []) {
  if (state.replay) return null;
  const open = list.filter(({ check, kind }) => (check === "waiting" || check === "wrong") && kind !== "remove");
  async function moveThem() {
    for (const { figure, to_mm } of open) await carry(figure, to_mm);
  }
  return row(
    buttons,
    state.status.demo &&
      open.length > 0 &&
      button({ key: "hand", class: "offer", onclick: moveThem }, "Move them for me"),
    canSpeak() && button({ key: "again", class: "offer", onclick: sayAgain }, "Say it again"),
  );
}
