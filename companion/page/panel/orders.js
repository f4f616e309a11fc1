// The orders, and the list that puts the table back: one step at a time, or the whole turn.

import { classes, html } from "../dom.js";
import { orderSign } from "../map/orders.js";
import { carry, closingOffer, pickOrder, stepBack, stepOn, unpick } from "../play.js";
import { canSpeak, sayAgain } from "../speech.js";
import { change, numbered, putBack, shownOrders, state } from "../state.js";
import { mayStep, nextStep, openPack, shownStep, steps } from "../steps.js";
import { button, card, emblem, gameButton, heading, icon, iconButton, row, sentences } from "./widgets.js";

const MOST_LISTED = 150;
const MOST_PIPS = 12;

/** @param {string} label @param {Handler} onclick @param {Attributes} more */
const offer = (label, onclick, more = {}) => button({ key: label, class: "offer", onclick, ...more }, label);

export function ordersCard() {
  if (!shownOrders().length) return null;
  const [step, isErrand] = [shownStep(), putBack().length > 0];
  const isSettingOut = putBack().filter(({ kind }) => kind === "spawn").length > state.view.figures.length / 2;
  const title = isErrand && (isSettingOut ? "Set the table out" : "Put the table back");
  const body = step ? [progress(step, title), step.packs.map(said)] : title && heading(title);
  return card(isErrand ? "put-back" : "orders", body, offers(step), step ? exactList(openPack()) : entries());
}

/** @param {Step} step @param {string} title */
function progress({ index }, title) {
  const all = steps();
  /** @param {Step} step */
  const pip = (step) => html("i", { class: classes(step.index === index && "now", step.isOver && "over") });
  const words = [title, all.length > 1 && `${index + 1} of ${all.length}`].filter(Boolean).join(": ");
  return (
    words &&
    html(
      "div",
      { key: "progress", class: "progress" },
      html("b", {}, words),
      all.length > 1 && all.length <= MOST_PIPS && html("span", { "aria-hidden": true }, all.map(pip)),
    )
  );
}

/** @param {NumberedOrder} pack */
const fixes = ({ parts }) => parts.map(({ fix }) => fix && html("b", {}, `In the wrong place: move it ${fix}.`));
/** @param {NumberedOrder} pack */
const ownOffers = ({ parts }) => row(parts.flatMap(({ buttons }) => buttons.map((one) => gameButton(one))));

/** @param {NumberedOrder} pack */
const said = (pack) => [
  html(
    "p",
    { key: pack.number, class: classes("said", pack.kind, `check-${pack.check}`) },
    html("span", {}, pack.check === "done" && icon("tick"), pack.text),
    fixes(pack),
  ),
  pack.parts.filter(({ buttons }) => buttons.length).length === 1 && !openPack() && ownOffers(pack),
];

/**
 * Each miniature's own part, numbered as on the map, and the reasons.
 * @param {NumberedOrder | null} pack
 */
function exactList(pack) {
  /** @param {api.OrderView} part @param {number} n */
  const line = (part, n) =>
    html(
      "li",
      {},
      emblem(orderSign({ ...part, number: n + 1 })),
      html("span", {}, part.exact || part.text),
      row(part.buttons.map((one) => gameButton(one))),
    );
  return (
    pack && [
      html("ol", { key: "exact", class: "exact" }, pack.parts.map(line)),
      sentences([...new Set(pack.parts.map(({ why }) => why))].filter(Boolean)),
    ]
  );
}

function entries() {
  const all = numbered(shownOrders());
  return [
    html("ol", { key: "packs", class: "list" }, all.slice(0, MOST_LISTED).map(entry)),
    all.length > MOST_LISTED && html("p", {}, `The map shows ${all.length - MOST_LISTED} more.`),
  ];
}

/** @param {NumberedOrder} pack */
function entry(pack) {
  const { number, text, check } = pack;
  const picked = state.order === number;
  return html(
    "li",
    { key: number, class: classes(picked && "picked", `check-${check}`) },
    button(
      { class: "entry", "aria-expanded": picked, onclick: () => pickOrder(number) },
      emblem(orderSign(pack)),
      html("span", { class: "words" }, text, fixes(pack)),
    ),
    picked && exactList(pack),
  );
}

/** @param {Step | null} step */
function offers(step) {
  const open = shownOrders().filter((one) => ["waiting", "wrong"].includes(one.check) && one.kind !== "remove");
  async function moveThem() {
    for (const { figure, to_mm } of open) await carry(figure, to_mm);
  }
  /** @param {boolean} showsWholeTurn */
  function show(showsWholeTurn) {
    unpick();
    change({ showsWholeTurn });
  }
  const [closing, isErrand] = [closingOffer(), putBack().length > 0];
  const exact = () => pickOrder(state.order ?? step.lead.number);
  const hasMore = steps().length > 1 || (step && step.packs.length > 1);
  return html(
    "div",
    { key: "offers", class: "row asides" },
    step && offer("Exact list", exact, { "aria-pressed": state.order !== null }),
    step && hasMore && offer(isErrand ? "Whole list" : "Whole turn", () => show(true)),
    !step && mayStep() && offer("One pack at a time", () => show(false)),
    closing && isErrand && !dockedOffers().includes(closing) && gameButton(closing, { primary: false }),
    closing &&
      !isErrand &&
      nextStep() &&
      gameButton({ ...closing, label: "Done with all", detail: "", primary: false }),
    canSpeak() && mayStep() && iconButton("voice", "Say it again", sayAgain),
    state.status.demo && open.length > 0 && offer("Move them for me", moveThem),
  );
}

/** A short list to put back leaves the dock to the game, for those who just play on. */
const takesDock = () => shownStep() && steps().length > 1 && !(putBack().length && state.question);
const dockedOffers = () => (takesDock() && !nextStep() && closingOffer() ? [closingOffer()] : []);

/**
 * Back and Next. At the last step, Next gives way to the button that ends the list, or else to the game's `own`.
 * @param {Child} own
 */
export function stepDock(own) {
  if (!takesDock()) return own;
  const back = { key: "back", id: "back", class: "offer", "aria-label": "Back", title: "Back", onclick: stepBack };
  const isWatched = shownStep().lead.parts.every(({ check }) => check !== "unchecked");
  const next = button(
    { key: "next", id: "next", class: classes("offer", !isWatched && "primary"), onclick: stepOn },
    html("span", {}, "Next", icon("next")),
    isWatched && html("small", {}, "Or just move them"),
  );
  return [
    button({ ...back, disabled: shownStep().index ? null : "" }, icon("back")),
    nextStep() ? next : closingOffer() ? gameButton(closingOffer(), { primary: !isWatched }) : own,
  ];
}
