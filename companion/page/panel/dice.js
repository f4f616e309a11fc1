// Dice, drawn as dice: those rolled, and the tray for entering real ones.

import { classes, html, svg } from "../dom.js";
import { tapFace } from "../play.js";
import { change, state } from "../state.js";
import { button, card, gameButton, heading, row } from "./widgets.js";

const PIPS = ["4", "26", "246", "0268", "02468", "023568"]; // cells of a three-by-three grid

function die(face, sides, outcome) {
  const pip = (cell) => svg("circle", { cx: 6.5 * ((cell % 3) - 1), cy: 6.5 * (Math.floor(cell / 3) - 1), r: 2.5 });
  return svg(
    "svg",
    { class: classes("die", outcome), viewBox: "-14 -14 28 28", role: "img", "aria-label": classes(face, outcome) },
    svg("rect", { x: -13, y: -13, width: 26, height: 26, rx: 6 }),
    face && (sides <= 6 && PIPS[face - 1] ? [...PIPS[face - 1]].map(pip) : svg("text", {}, face)),
  );
}

export function storyLine({ text, roll, loud }) {
  const outcome = (face) => roll.needs !== null && (face >= roll.needs ? "success" : "failure");
  const dice = roll?.faces.map((face) => die(face, roll.sides, outcome(face)));
  return html(
    "li",
    { class: classes(loud && "loud") },
    html("span", {}, text || roll?.label),
    roll && html("span", { class: "dice", title: roll.label }, dice),
  );
}

export function diceTray() {
  const { prompt } = state.view;
  if (!prompt) return null;
  const { faces } = state;
  const slots = Array.from({ length: prompt.count }, (_, n) => die(faces[n], prompt.sides, !faces[n] && "empty"));
  const takeBack = () => change({ faces: faces.slice(0, -1) });
  const face = (value) =>
    button(
      { "aria-label": `Rolled ${value}`, "aria-disabled": state.busy, onclick: () => tapFace(value) },
      die(value, prompt.sides),
    );
  return card(
    "prompt",
    heading(prompt.text),
    html(
      "div",
      { class: "faces" },
      Array.from({ length: prompt.sides }, (_, n) => face(n + 1)),
    ),
    html(
      "div",
      { class: "entered" },
      html("span", { class: "dice" }, slots),
      faces.length ? button({ onclick: takeBack }, "Wrong die") : html("small", {}, "Tap what each die shows."),
    ),
    row(prompt.buttons.map((offer) => gameButton(offer))),
  );
}
