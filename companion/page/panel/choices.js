// Lists to pick from: the options of a choice, and a game's buttons when the dock cannot hold them.

import { classes, html } from "../dom.js";
import { act } from "../play.js";
import { figureNamed, shownPrompt, state } from "../state.js";
import { card, gameButton, heading, portrait } from "./widgets.js";

const MOST_IN_DOCK = 2;
const MOST_NUMBER_KEYS = 24;
const FEW = 8;
const SHORT_LETTERS = 12;

/** A prompt with no dice to enter: a choice, or another seat's answer to wait for. */
export function choiceCard() {
  const prompt = shownPrompt();
  return prompt && !prompt.count && questionCard("prompt question", prompt);
}

export const undoRequestCard = () => state.view.undo_request && questionCard("prompt undo", state.view.undo_request);

/** @param {string} name @param {api.Prompt} prompt */
function questionCard(name, prompt) {
  return card(
    name,
    heading(portrait(figureNamed(prompt.figure)), prompt.text),
    prompt.note && html("p", { class: "cue" }, prompt.note),
    prompt.buttons.length > 0 && options(prompt.buttons),
    prompt.span && numberPad(prompt),
  );
}

/**
 * One tap where the numbers are few; otherwise they are typed.
 * @param {api.Prompt} prompt
 */
function numberPad({ span: [low, high], action, text }) {
  /** @param {number} number */
  const answer = (number) => ({ ...action, numbers: [number] });
  if (high - low <= MOST_NUMBER_KEYS) {
    const keys = Array.from({ length: high - low + 1 }, (_, n) => ({
      label: String(low + n),
      action: answer(low + n),
    }));
    return html(
      "div",
      { class: "picks keys" },
      keys.map((key) => gameButton(key)),
    );
  }
  /** @param {FormEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    act(answer(event.target.elements[0].valueAsNumber));
  }
  return html(
    "form",
    { key: text, class: "field number", onsubmit },
    html("input", {
      type: "number",
      inputmode: "numeric",
      min: low,
      max: high,
      required: "",
      "aria-label": text,
      placeholder: `${low} to ${high}`,
    }),
    html("button", { class: "offer primary", type: "submit" }, "Enter"),
  );
}

export const docked = () =>
  state.view.buttons.filter(({ primary }) => primary || state.view.buttons.length <= MOST_IN_DOCK);

export function undocked() {
  const inDock = docked();
  return state.view.buttons.filter((offer) => !inDock.includes(offer));
}

export const offersCard = () =>
  undocked().length > 0 && (!state.placing || state.placing.repeats) && card("offers", options(undocked()));

/** @param {api.Button[]} buttons */
function options(buttons) {
  const short = buttons.every(({ label, detail, off }) => label.length <= SHORT_LETTERS && !detail && !off);
  return html(
    "div",
    { class: classes("picks", short && "short", buttons.length > FEW && "many") },
    buttons.map((offer) => gameButton(offer)),
  );
}
