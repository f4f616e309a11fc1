// The small parts that every panel is made of.

import { classes, html, svg } from "../dom.js";
import { token } from "../map/figures.js";
import { press } from "../play.js";
import { state } from "../state.js";

const ICONS = {
  undo: "M9 5L4 10l5 5M4 10h10a5.5 5.5 0 0 1 0 11h-3",
  menu: "M4 6h16M4 12h16M4 18h16",
  close: "M6 6l12 12M18 6L6 18",
  plus: "M12 5v14M5 12h14",
  turn: "M20 12a8 8 0 1 1-3-6.2M18 2v5h-5",
  camera: "M3 7h12v11H3zM15 11l6-3v9l-6-3",
  link: "M3 10a13 13 0 0 1 18 0M6.5 14a8 8 0 0 1 11 0M12 18.5v.1",
  warning: "M12 3L2 21h20zM12 10v5M12 18v.1",
  more: "M5 12v.1M12 12v.1M19 12v.1",
  photo: "M3 8h4l2-3h6l2 3h4v11H3zM12 10a3 3 0 1 0 .1 0",
  picture: "M3 5h18v14H3zM3 16l5-5 4 4 3-3 6 5M16 9v.1",
  back: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7",
  voice: "M4 9v6h4l5 4V5L8 9zM16.5 9a4 4 0 0 1 0 6M19 6a8 8 0 0 1 0 12",
  follow: "M12 2v4M12 18v4M2 12h4M18 12h4M12 6a6 6 0 1 0 .1 0M12 12v.1",
  tick: "M5 13l5 5L20 7",
};

/** @param {keyof typeof ICONS} name */
export const icon = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: ICONS[name] }));
/** @param {Child} drawing */
export const emblem = (drawing) =>
  svg("svg", { class: "emblem", viewBox: "-14 -14 28 28", "aria-hidden": true }, drawing);
/** @param {TokenLook | undefined} figure */
export const portrait = (figure) => figure && emblem(token({ ...figure, base_length_mm: null, facing_deg: null }));

/** @param {Attributes} attributes @param {...Child} children */
export const button = (attributes, ...children) => html("button", { type: "button", ...attributes }, children);

/** @param {keyof typeof ICONS} name @param {string} label @param {Handler} onclick */
export const iconButton = (name, label, onclick) =>
  button({ key: name, class: "square", "aria-label": label, title: label, onclick }, icon(name));

/**
 * One of the engine's buttons. Its action is posted back as it came.
 * @param {Offer} offer
 * @param {{ primary?: boolean, ready?: boolean, onpress?: Setter<Offer> }} options
 */
export function gameButton(offer, { primary = offer.primary, ready = true, onpress = press } = {}) {
  const resting = state.busy || !ready || Boolean(offer.off);
  return button(
    {
      key: offer.label,
      class: classes("offer", primary && !offer.off && "primary", offer.off && "off"),
      "data-kind": offer.action.kind,
      "aria-pressed": offer.chosen ? true : null,
      "aria-disabled": resting,
      onclick: () => resting || onpress(offer),
    },
    html("span", {}, offer.chosen && icon("tick"), offer.label),
    offer.detail && html("small", {}, offer.detail),
    offer.off && html("small", { class: "reason" }, offer.off),
  );
}

/** @param {...Child} children */
export const row = (...children) => html("div", { class: "row" }, children);
/** @param {string} name @param {...Child} children */
export const card = (name, ...children) =>
  html("section", { key: name, class: `card ${name.split(" ")[0]}` }, children);
/** @param {...Child} children */
export const heading = (...children) => html("h2", {}, children);
/** @param {string[]} lines */
export const sentences = (lines, name = "why") =>
  lines.length > 0 &&
  html(
    "ul",
    { class: name },
    lines.map((line) => html("li", {}, line)),
  );
/** @param {string} title @param {...Child} children */
export const fold = (title, ...children) => html("details", { key: title }, html("summary", {}, title), children);

/** @param {api.Track} track */
export const track = ({ label, value, limit }) =>
  html("div", {}, html("dt", {}, label), html("dd", {}, value, limit !== null && html("small", {}, `/${limit}`)));

/** @param {api.Track} track */
export function gauge({ label, value, limit, detail }) {
  const share = `${limit > 0 ? 100 * Math.min(Math.max(value / limit, 0), 1) : 0}%`;
  return html(
    "div",
    { key: label, class: "gauge", "data-track": label },
    html("span", {}, label),
    html("b", {}, value, limit !== null && html("small", {}, `/${limit}`)),
    limit !== null && svg("svg", { "aria-hidden": true }, svg("rect", { width: share, height: "100%" })),
    detail && html("p", {}, detail),
  );
}

/** @param {api.Track} track */
export function meter({ label, value, limit }) {
  const text = limit === null ? `${label} ${value}` : `${label} ${value} of ${limit}`;
  if (limit === null || limit > 8) return html("small", {}, text);
  const pips = Array.from({ length: limit }, (_, n) => html("i", { class: n < value ? "full" : null }));
  return html("span", { class: "meter", role: "img", "aria-label": text, title: text }, pips);
}

/**
 * What the game makes of a set-up.
 * @param {string[] | undefined} lines
 */
export const reviewCard = (lines) => lines?.length > 0 && card("review", sentences(lines, "lines"));
