// The picked figure or tag: its tools, its targets and what it may do.

import { classes, html } from "../dom.js";
import { focusIsFresh, pickTarget, pickTool, unpick } from "../play.js";
import { aimedTool, figureNamed, pickedFigure, state } from "../state.js";
import { button, card, fold, gameButton, heading, iconButton, portrait, row, sentences } from "./widgets.js";

const offers = (buttons, firstLeads = false) =>
  buttons.length > 0 &&
  row(
    buttons.map((offer, n) =>
      gameButton(offer, { primary: offer.primary || (firstLeads && n === 0), ready: focusIsFresh() }),
    ),
  );

export function focusCard() {
  const { focus, question } = state;
  if (!focus) return null;
  return card(
    "focus",
    html("header", {}, portrait(pickedFigure()), heading(focus.title), iconButton("close", "Deselect", unpick)),
    aimedTool() && offers(focus.buttons),
    sentences(focus.lines, "lines"),
    focus.tools.length > 0 && html("div", { key: "tools", class: "row tools" }, focus.tools.map(tool)),
    aimedTool() && !question.at_mm && html("p", { class: "cue" }, "Tap the map to aim, or drag the aim across it."),
    focus.targets.length > 0 && html("ul", { key: "targets", class: "list" }, focus.targets.map(target)),
    !aimedTool() && offers(focus.buttons),
    focus.menus.map((menu) => fold(menu.title, offers(menu.buttons))),
  );
}

function tool({ name, detail, chosen }) {
  const attributes = {
    key: name,
    class: "offer",
    "data-tool": name,
    "aria-pressed": chosen,
    onclick: () => pickTool(name),
  };
  return button(attributes, html("span", {}, name), detail && html("small", {}, detail));
}

function target({ figure, verdict, badge, facts, why, buttons }) {
  const picked = state.target === figure;
  return html(
    "li",
    { key: figure, class: classes(picked && "picked") },
    button(
      { class: "entry", "data-target": figure, "aria-expanded": picked, onclick: () => pickTarget(figure) },
      portrait(figureNamed(figure)),
      html("span", { class: "words" }, html("b", {}, figure), html("small", {}, facts.join(" · "))),
      html("span", { class: `verdict ${verdict}` }, badge || verdict),
    ),
    picked && [offers(buttons, true), sentences(why)],
  );
}
