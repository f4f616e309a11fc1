// The picked figure or tag: its tools, its targets and what it may do.

import { classes, html } from "../dom.js";
import { focusIsFresh, pickTarget, pickTool, setDial, unpick } from "../play.js";
import { aimedTool, allShapes, figureNamed, keep, pickedFigure, state } from "../state.js";
import { button, card, fold, gameButton, heading, icon, iconButton, portrait, row, sentences } from "./widgets.js";

const offers = (buttons, firstLeads = false) =>
  buttons.length > 0 &&
  row(
    buttons.map((offer, n) =>
      gameButton(offer, { primary: offer.primary || (firstLeads && n === 0), ready: focusIsFresh() }),
    ),
  );

export function focusCard() {
  const { focus, question } = state;
  if (!focus || focus.prompt) return null;
  return card(
    "focus",
    html("header", {}, portrait(pickedFigure()), heading(focus.title), iconButton("close", "Deselect", unpick)),
    aimedTool() && offers(focus.buttons),
    sentences(focus.lines, "lines"),
    focus.tools.length > 0 && html("div", { key: "tools", class: "row tools" }, focus.tools.map(tool)),
    focus.dials.map(dial),
    aimedTool() && !question.at_mm && html("p", { class: "cue" }, "Tap the map to aim, or drag the aim across it."),
    focus.targets.length > 0 && html("ul", { key: "targets", class: "list" }, focus.targets.map(target)),
    !aimedTool() && offers(focus.buttons),
    allShapes().some(({ style }) => style === "threat") && row(threatSwitch()),
    focus.menus.map((menu) => fold(menu.title, offers(menu.buttons))),
  );
}

export const threatSwitch = () =>
  button(
    {
      key: "threat",
      class: "offer",
      "aria-pressed": state.showsThreat,
      onclick: () => keep({ showsThreat: !state.showsThreat }),
    },
    html("span", {}, state.showsThreat && icon("tick"), "Show the enemy's reach"),
  );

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

function dial(setting) {
  const { key, label, value, step, unit } = setting;
  const nudge = (sign, name, by) =>
    button({ class: "square", "aria-label": `${label}: ${name}`, onclick: () => setDial(setting, value + by) }, sign);
  const typed = (event) => setDial(setting, Number.parseFloat(event.target.value.replace(",", ".")));
  return html(
    "div",
    { key, class: "dial" },
    html("span", {}, label),
    nudge("−", "less", -step),
    html("input", { key: value, type: "text", inputmode: "decimal", "aria-label": label, value, onchange: typed }),
    nudge("+", "more", step),
    html("span", {}, unit),
  );
}

function target({ figure, verdict, badge, facts, why, buttons, calls }) {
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
    picked && [offers(buttons, true), sentences(why), calls.length > 0 && fold("Overrule this ruling", offers(calls))],
  );
}
