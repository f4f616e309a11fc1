// The log by turn, and the replay's controls.

import { html } from "../dom.js";
import { endReplay, showScene, startReplay } from "../replay.js";
import { state } from "../state.js";
import { storyLine } from "./dice.js";
import { button, card, heading, row } from "./widgets.js";

/** @param {string} label @param {Handler} onclick @param {Attributes} more */
const offer = (label, onclick, more = {}) => button({ key: label, class: "offer", onclick, ...more }, label);

/**
 * The last turn is open, and the others are a tap away.
 * @param {Sheet} sheet
 */
export function storySheet({ chapters }) {
  /** @param {api.Chapter} chapter @param {number} n */
  const chapter = ({ turn, scene, lines }, n) =>
    html(
      "details",
      { key: `${scene} ${turn}`, class: "chapter", open: n === chapters.length - 1 ? "" : null },
      html("summary", {}, turn ? `Turn ${turn}` : "The start", html("small", {}, gist(lines))),
      html(
        "ul",
        { class: "story" },
        lines.map((line) => storyLine(line)),
      ),
      row(offer("Show this on the map", () => startReplay(scene))),
    );
  const body = chapters.length
    ? [
        row(offer("Replay it on the map", () => startReplay(0, true), { class: "offer primary" })),
        chapters.map(chapter),
      ]
    : html("p", {}, "Nothing has happened yet.");
  return { title: "The story so far", body };
}

/** @param {api.Line[]} lines */
const gist = (lines) => [...new Set(lines.filter(({ loud }) => loud).map(({ text }) => text))].join(" ");

export function replayCard() {
  const { number, last } = state.replay;
  /** @param {FieldEvent} event */
  const onchange = ({ target }) => showScene(Number(target.value));
  return card(
    "replay",
    heading(`Replay: step ${number} of ${last}`),
    html("input", { type: "range", min: 0, max: last, value: number, "aria-label": "Step of the replay", onchange }),
  );
}

export function replayDock() {
  const { number, last, playing } = state.replay;
  /** @param {string} sign @param {string} label @param {number} to */
  const step = (sign, label, to) =>
    button(
      {
        key: label,
        class: "square",
        "aria-label": label,
        disabled: to < 0 || to > last ? "" : null,
        onclick: () => showScene(to),
      },
      sign,
    );
  const play = () => showScene(playing ? number : number < last ? number + 1 : 0, !playing);
  return [
    step("‹", "Step back", number - 1),
    button({ key: "play", class: "offer", onclick: play }, playing ? "Pause" : "Play"),
    step("›", "Step forward", number + 1),
    offer("Back to the game", endReplay, { class: "offer primary" }),
  ];
}
