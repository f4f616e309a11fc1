// Dice, drawn as dice: those rolled, and the tray for entering real ones.

import { classes, html, svg } from "../dom.js";
import { press, tapFace, unpick } from "../play.js";
import { change, shownPrompt, state } from "../state.js";
import { button, card, fold, gameButton, heading, iconButton, row, sentences } from "./widgets.js";

const LARGE_POOL = 5;
const MOST_FACES_IN_TWO_ROWS = 12;
const TALLY_ROWS_SHOWN = 3;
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
  const dice = roll?.tally
    ? html("span", { class: classes("stone tally", roll.tally.hits ? "success" : "failure") }, roll.tally.text)
    : roll?.faces.map((face) => die(face, roll, outcome(face)));
  const was = roll?.was_tally?.text ?? roll?.was.map((face) => named(face, roll)).join(" ");
  const note = roll?.void ? " (rolled again)" : was && ` (players' call; was ${was})`;
  return html(
    "li",
    { class: classes(loud && "loud", roll?.void && "void") },
    html("span", {}, text || roll?.label, note && html("small", {}, note)),
    overrule
      ? button(
          {
            class: "dice",
            title: "Overrule this roll",
            "aria-label": `Overrule ${roll.tally?.text ?? roll.faces.join(", ")}: ${roll.label}`,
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
  const overruling = prompt !== state.view.prompt;
  const byFaces = !prompt.tallies.length || state.prefersFaces || state.faces.length > 0; // keys enter faces
  const otherWay = button(
    { key: "other way", class: "offer", onclick: () => change({ prefersFaces: !byFaces, faces: [] }) },
    byFaces ? `Count the ${prompt.counted}` : "Enter the faces",
  );
  return card(
    "prompt",
    overruling &&
      html("header", {}, heading(state.focus.title), iconButton("close", "Leave the roll as it is", unpick)),
    overruling ? sentences([prompt.text, ...state.focus.lines], "lines") : heading(prompt.text),
    prompt.note && html("p", { class: "cue" }, prompt.note),
    byFaces ? faceKeys(prompt, overruling) : tallyKeys(prompt),
    row(
      prompt.tallies.length > 0 && otherWay,
      prompt.buttons.map((offer) => gameButton(offer)),
    ),
  );
}

/**
 * One tap gives the whole roll: its row says which doubles there are, and its key how many hits.
 * @param {api.Prompt} prompt
 */
function tallyKeys({ tallies, counted, count, names, needs, sides }) {
  const asked = names.length
    ? `Cast ${count}. How many ${counted}?`
    : `Roll ${count} dice. How many show ${needs}${needs < sides ? "+" : ""}?`;
  /** @param {api.Button} offer */
  const key = (offer) =>
    button({ "aria-label": offer.detail, "aria-disabled": state.busy, onclick: () => press(offer) }, offer.label);
  const rows = tallies.map(({ title, buttons }) =>
    html(
      "div",
      { key: title, class: "tally-row" },
      title && html("span", {}, title),
      html("div", {}, buttons.map(key)),
    ),
  );
  const shown = rows.length > TALLY_ROWS_SHOWN + 1 ? TALLY_ROWS_SHOWN : rows.length;
  return html(
    "div",
    { key: "tallies", class: "tallies" },
    html("p", {}, asked),
    rows.slice(0, shown),
    shown < rows.length && fold("More 1s", rows.slice(shown)),
  );
}

/** @param {api.Prompt} prompt @param {boolean} overruling */
function faceKeys(prompt, overruling) {
  const { faces } = state;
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
  return [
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
    row(prompt.count >= LARGE_POOL && faces.length > 0 && left > 1 && rest),
  ];
}
