// The panel beside the map. What needs an answer comes first.

import { byId, html, patch } from "../dom.js";
import { carry, movesByHand, pickRoll, pickTag, unpick } from "../play.js";
import { figureNamed, isPlayable, looseTags, openDisputes, shownOrders, state } from "../state.js";
import { shownStep } from "../steps.js";
import { endCard } from "./battle.js";
import { cameraCards } from "./camera.js";
import { choiceCard, offersCard, undocked, undoRequestCard } from "./choices.js";
import { diceTray, storyLine } from "./dice.js";
import { focusCard } from "./focus.js";
import { ordersCard } from "./orders.js";
import { projectorCard } from "./projector.js";
import { replayCard } from "./story.js";
import { button, card, fold, gameButton, heading, icon, reviewCard, row, sentences } from "./widgets.js";

const LINES_BESIDE_ORDERS = 4;
const LINES_ALONE = 12;

let shownNews = "";
/** @type {Element | null} */
let shownPick = null;
/** @type {Element | null} */
let shownNext = null;

export function drawPanel() {
  const { view, question } = state;
  const panel = byId("panel");
  // What happened stays above the picked figure until the player picks afresh.
  const newsLeads = !question || state.pickedAt !== view.revision;
  const [news, focus, orders] = [latest(), focusCard(), ordersCard()];
  // A player's own roll comes before the orders that it brings on. The enemy's long tale comes after them.
  const isOwn = view.news.length > 0 && view.latest.length <= LINES_BESIDE_ORDERS;
  const ordersLead = !isOwn || view.put_back.length > 0 || shownStep()?.index > 0;
  const rest = ordersLead && !view.prompt ? [orders, news] : [news, orders];
  patch(
    panel,
    view.notices.map((text) => card(`notice ${text}`, html("p", {}, icon("warning"), text))),
    cameraCards(),
    projectorCard(),
    state.replay && replayCard(),
    undoRequestCard(),
    endCard(),
    placing(),
    diceTray(),
    choiceCard(),
    openDisputes().map(dispute),
    outOfSight(),
    newsLeads ? [rest, focus] : [focus, rest],
    offersCard(),
    reviewCard(view.review),
    welcome(),
    tags(),
  );
  keepInSight(panel);
}

/** @param {HTMLElement} panel */
function keepInSight(panel) {
  const { view, question } = state;
  const news = JSON.stringify([
    view.revision,
    state.projector?.state === "nudged",
    openDisputes().length,
    question?.figure,
    question?.tag,
    question?.untagged_mm,
    question?.roll,
    !state.placing,
    view.put_back.length > 0,
    state.replay?.number,
    shownStep()?.index,
  ]);
  if (news !== shownNews) panel.scrollTop = 0;
  const picked = panel.querySelector("li.picked");
  if (picked && picked !== shownPick) picked.scrollIntoView({ block: "nearest" });
  // As the camera ticks orders off, the list moves on to the one that needs a hand.
  const next = panel.querySelector(".check-wrong") ?? panel.querySelector(".check-done ~ li:not(.check-done)");
  if (next && next !== shownNext) next.scrollIntoView({ block: "center" });
  [shownNews, shownPick, shownNext] = [news, picked, next];
}

/** A long tale is cut to its outcomes, with the rest one tap away. */
function latest() {
  const { latest: lines, orders: list, news } = state.view;
  const rolls = lines.filter(({ roll }) => roll);
  /** @param {api.Line} line */
  const overrule = (line) => line.roll && !line.roll.void && !state.replay && (() => pickRoll(rolls.indexOf(line)));
  /** @param {api.Line[]} some */
  const told = (some) =>
    some.length > 0 &&
    html(
      "ul",
      { class: "story" },
      some.map((line) => storyLine(line, overrule(line))),
    );
  if (lines.length <= (list.length || undocked().length ? LINES_BESIDE_ORDERS : LINES_ALONE))
    return lines.length > 0 && card("latest", told(lines));
  const loud = lines.filter((line) => line.loud);
  const isEnemys = list.length > 0 && !state.replay;
  const plain = { ...lines[0], roll: /** @type {api.Line["roll"]} */ (null), loud: true };
  const said = [...news.map((text) => ({ ...plain, text })), ...loud.filter((line) => line.hidden_from.length)];
  return card("latest", told(isEnemys ? said : loud.length ? loud : lines.slice(-1)), fold("Every roll", told(lines)));
}

function placing() {
  if (!state.placing) return null;
  const stop = button({ onclick: unpick }, state.placing.repeats ? "Stop placing" : "Never mind");
  return card("placing", heading(state.placing.placing), stop);
}

/** @param {api.Dispute} dispute */
function dispute({ figure: name, text, reasons, belongs_mm, ghost_mm, seen_mm, buttons, is_question }) {
  if (is_question) return card(`doubt ${seen_mm}`, heading(text), row(buttons.map((offer) => gameButton(offer))));
  const figure = figureNamed(name);
  /** @param {string} label @param {Point} at_mm */
  const byHand = (label, at_mm) => button({ key: label, class: "offer", onclick: () => carry(name, at_mm) }, label);
  const handy = figure && movesByHand(figure);
  const hasGhost = ghost_mm && seen_mm && String(ghost_mm) !== String(belongs_mm);
  return card(
    `dispute ${name}`,
    heading(icon("warning"), text),
    sentences(reasons, "lines"),
    row(
      handy && byHand("Put it back", belongs_mm),
      handy && hasGhost && byHand("Go as far as allowed", ghost_mm),
      buttons.map((offer) => gameButton(offer)),
    ),
  );
}

/** Until the player has picked a figure, say how one is moved. */
function welcome() {
  const { view, status, hasPicked, replay } = state;
  const isDragged = status.demo || !status.has_camera;
  const isAsked = shownOrders().length > 0 || view.prompt || undocked().length > 0;
  if (hasPicked || view.turn > 1 || replay || isAsked || !isDragged || !view.figures.some(isPlayable)) return null;
  const [title, moving] = status.demo
    ? ["A simulated table", "Drag one of your figures. Its miniature moves, and the game learns of it from the camera."]
    : ["Playing with no camera", "Drag a figure on the map to move it."];
  return card("welcome", heading(title), html("p", {}, `${moving} Tap one to see what it can do.`));
}

/** Said of the picked figure only: the map marks them all. */
function outOfSight() {
  const figure = figureNamed(state.question?.figure);
  if (figure?.camera !== "unseen" || Object.hasOwn(state.carrying, figure.name)) return null;
  return card(
    "out-of-sight",
    html("p", {}, `The camera cannot see ${figure.name}. If it has moved, drag it on the map.`),
  );
}

function tags() {
  const ids = looseTags()
    .map((piece) => piece.id)
    .sort((a, b) => a - b);
  /** @param {number} id */
  const chip = (id) =>
    button(
      { key: id, "aria-label": `Tag ${id}`, "aria-pressed": state.question?.tag === id, onclick: () => pickTag(id) },
      id,
    );
  return (
    ids.length > 0 &&
    card(
      "tags",
      heading(ids.length === 1 ? "1 tag has no figure yet" : `${ids.length} tags have no figure yet`),
      html("p", {}, "Tap one, here or on the map, to say who it is."),
      html("div", { class: "chips" }, ids.map(chip)),
    )
  );
}
