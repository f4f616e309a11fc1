// The guide's controls.

import { classes, html } from "../dom.js";
import { address } from "../link.js";
import { button, icon } from "../panel/widgets.js";

/**
 * @typedef {object} NumberField
 * @property {string} label
 * @property {number | null} value
 * @property {string} [unit]
 * @property {string} [placeholder]
 * @property {number} [step]
 * @property {number} [low]
 * @property {number} [high]
 * @property {number} [first] what a button makes of an empty field
 */

/** @param {...Child} text */
export const note = (...text) => html("p", { class: "note" }, text);
/** @param {string} word */
export const capital = (word) => word[0].toUpperCase() + word.slice(1).replace("-", " ");
/** @param {string} name @param {...Child} children */
export const grid = (name, ...children) => html("div", { class: `options ${name}` }, children);

/** @param {string} label @param {Handler} onclick @param {Attributes} more */
export const offer = (label, onclick, more = {}) => button({ key: label, class: "offer", onclick, ...more }, label);

/**
 * One of a set. A tick tells the chosen one, as well as its colour.
 * @param {Choice} option
 * @param {Handler} onclick
 */
export const choice = ({ key, label, detail, chosen }, onclick) =>
  button(
    { key: key ?? label, class: "offer", "aria-pressed": Boolean(chosen), onclick },
    html("span", {}, chosen && icon("tick"), label),
    detail && html("small", {}, detail),
  );

/** @param {Choice} option @param {Handler} onclick */
export const toggle = ({ key, label, detail, chosen }, onclick) =>
  button(
    { key, class: "offer toggle", "aria-pressed": Boolean(chosen), onclick },
    html("span", {}, html("i", {}, chosen && icon("tick")), label),
    detail && html("small", {}, detail),
  );

/** @param {string} label @param {string} route @param {Record<string, string>} [query] @param {string} [name] */
export const download = (label, route, query, name) =>
  html("a", { key: label, class: classes("offer", name), href: address(route, query), download: "" }, label);

/** @param {string} label @param {string} value @param {Setter<string>} onchange @param {Attributes} more */
export const textField = (label, value, onchange, more = {}) =>
  html(
    "label",
    { key: label, class: "field" },
    html("span", {}, label),
    html("input", { type: "text", value, maxlength: 80, onchange: ({ target }) => onchange(target.value), ...more }),
  );

/**
 * `set` is given a number, or null if the field was emptied. With a `step` it has buttons too.
 * @param {NumberField} field
 * @param {Setter<number | null>} set
 */
export function numberField({ label, value, unit, placeholder, step, low = 0, high = 1e5, first = low }, set) {
  /** @param {number} number */
  const within = (number) => Math.min(high, Math.max(low, number));
  /** @param {FieldEvent} event */
  function onchange({ target }) {
    const typed = Number.parseFloat(target.value.replace(",", "."));
    target.blur();
    set(Number.isFinite(typed) ? within(typed) : null);
  }
  /** @param {string} sign @param {string} name @param {number} by */
  function stepper(sign, name, by) {
    const onclick = () => set(value === null ? first : within(value + by));
    return step && button({ class: "square", "aria-label": `${label}: ${name}`, onclick }, sign);
  }
  const shown = value === null ? "" : String(Math.round(value * 100) / 100);
  return html(
    "div",
    { key: label, class: "field number" },
    html("span", {}, label, unit && html("small", {}, ` ${unit}`)),
    stepper("−", "less", -step),
    html("input", { type: "text", inputmode: "decimal", "aria-label": label, value: shown, placeholder, onchange }),
    stepper("+", "more", step),
  );
}

/**
 * `options` are [value, label] pairs.
 * @param {string} label
 * @param {string[][]} options
 * @param {string} value
 * @param {Setter<string>} set
 */
export const selectField = (label, options, value, set) =>
  html(
    "label",
    { key: label, class: "field" },
    html("span", {}, label),
    html(
      "select",
      { "aria-label": label, onchange: ({ target }) => set(target.value) },
      options.map(([key, text]) => html("option", { key, value: key, selected: key === value ? "" : null }, text)),
    ),
  );

/** @type {Record<string, [string, number, number]>} */
const ARROWS = { Left: ["←", -1, 0], Up: ["↑", 0, -1], Down: ["↓", 0, 1], Right: ["→", 1, 0] };

/**
 * `push` is given a step in the screen's directions.
 * @param {string} what
 * @param {Setter<Point>} push
 */
export const arrows = (what, push) =>
  grid(
    "arrows",
    Object.entries(ARROWS).map(([name, [sign, ...step]]) =>
      offer(sign, () => push(step), { "aria-label": `${what} ${name.toLowerCase()}` }),
    ),
  );
