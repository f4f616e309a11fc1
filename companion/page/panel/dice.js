// Dice, drawn as dice: those rolled, and the tray for entering real ones.

import { classes, html, svg } from "../dom.js";
import { tapFace, unpick } from "../play.js";
import { change, shownPrompt, state } from "../state.js";
import { button, card, gameButton, heading, iconButton, row, sentences } from "./widgets.js";

const LARGE_POOL = 5;
const MOST_FACES_IN_TWO_ROWS = 12;
const PIPS = ["4", "26", "246", "0268", "02468", "023568"]; // cells of a three-by-three grid

/** @param {number} face @param {api.Roll | api.Prompt} dice */
const named = (face, { names }) => names[face - 1] ?? face;

/** @param {number} face @param {api.Roll | api.Prompt} dice @param {string} [outcome] */
function die(face, { sides, names }, outcome) {
  if (names.length) return html("span", { class: classes("stone", outcome) }, names[face - 1] ?? "?");
  /** @param {number} cell */
  const pip = (cell) => svg("circle", { cx: 6.5 * ((cell % 3) - 1), cy: 6.5 * (Math.floor(cell / 3) - 1), r: 2.5 });
  return svg(
    "svg",
    { class: classes("die", outcome), viewBox: "-14 -14 28 28", role: "img", "aria-label": classes(face, outcome) },
    svg("rect", { x: -13, y: -13, width: 26, height: 26, rx: 6 }),
    face && (sides <= 6 && PIPS[face - 1] ? [...PIPS[face - 1]].map(Number).map(pip) : svg("text", {}, face)),
  );
}

/**
 * With `overrule`, its dice can be tapped.
 * @param {api.Line} line
 * @param {Handler | null} overrule
 */
export function storyLine({ text, roll, loud }, overrule = null) {
  /** @param {number} face */
  const succeeds = (face) => (roll.at_most === null ? face >= roll.needs : face <= roll.at_most);
  /** @param {number} face */
  const outcome = (face) => (roll.needs ?? roll.at_most) !== null && (succeeds(face) ? "success" : "failure");
  const dice = roll?.faces.map((face) => die(face, roll, outcome(face)));
  const note = roll?.void
    ? " (rolled again)"
    : roll?.was.length > 0 && ` (players' call; was ${roll.was.map((face) => named(face, roll)).join(" ")})`;
  return html(
    "li",
    { class: classes(loud && "loud", roll?.void && "void") },
    html("span", {}, text || roll?.label, note && html("small", {}, note)),
    overrule
      ? button(
          {
            class: "dice",
            title: "Overrule this roll",
            "aria-label": `Overrule ${roll.faces.join(", ")}: ${roll.label}`,
            onclick: overrule,
          },
          dice,
        )
      : roll && html("span", { class: "dice", title: roll.label }, dice),
  );
}

export function diceTray() {
  const prompt = shownPrompt();
  if (!prompt?.count) return null;
  const { faces } = state;
  const overruling = prompt !== state.view.prompt;
  const slots = Array.from({ length: prompt.count }, (_, n) => die(faces[n], prompt, !faces[n] && "empty"));
  const takeBack = () => change({ faces: faces.slice(0, -1) });
  const left = prompt.count - faces.length;
  const rest = button(
    { key: "rest", class: "offer", onclick: () => tapFace(faces.at(-1), left) },
    `The other ${left} are ${named(faces.at(-1), prompt)}${prompt.names.length ? "" : "s"} too`,
  );
  /** @param {number} value */
  const face = (value) =>
    button(
      { "aria-label": `Rolled ${named(value, prompt)}`, "aria-disabled": state.busy, onclick: () => tapFace(value) },
      die(value, prompt),
    );
  return card(
    "prompt",
    overruling &&
      html("header", {}, heading(state.focus.title), iconButton("close", "Leave the roll as it is", unpick)),
    overruling ? sentences([prompt.text, ...state.focus.lines], "lines") : heading(prompt.text),
    html(
      "div",
      { class: classes("faces", prompt.names.length > 0 && "named", prompt.sides > MOST_FACES_IN_TWO_ROWS && "many") },
      Array.from({ length: prompt.sides }, (_, n) => face(n + 1)),
    ),
    html(
      "div",
      { class: classes("entered", prompt.count >= LARGE_POOL && "pool") },
      html("span", { class: "dice" }, slots),
      faces.length
        ? button({ onclick: takeBack }, prompt.names.length ? "Wrong one" : "Wrong die")
        : html(
            "small",
            {},
            `Tap what each ${prompt.names.length ? "one" : "die"} ${overruling ? "should show" : "shows"}.`,
          ),
    ),
    row(
      prompt.count >= LARGE_POOL && faces.length > 0 && left > 1 && rest,
      prompt.buttons.map((offer) => gameButton(offer)),
    ),
  );
}
