// Figures and tags. A team is told by its shape as well as its colour.

import { classes, svg } from "../dom.js";
import { address } from "../link.js";
import {
  bestTargets,
  draggedWith,
  figureNamed,
  isCarriedOut,
  isOnTop,
  isPlayable,
  looseTags,
  putBack,
  standsAt,
  state,
  strangers,
} from "../state.js";
import { needsHand, openPack, spotlitStep } from "../steps.js";
import { nose, shapedBase } from "./bases.js";
import { lens } from "./lens.js";
import { distance, linePath } from "./plane.js";

const MIN_RADIUS_PX = 6;
const MIN_HERO_RADIUS_PX = 10;
/** A stack, with its count, is this much wider than one counter. */
const STACK_SPAN = 1.3;
const LAST_COLOUR = 4;
/** What tells like miniatures apart in the story, as in "Zombie C". */
export const SERIAL = / ([A-Z]{1,2}|\d+)$/;

/** @param {number} points @param {number} outer @param {number} inner */
export function star(points, outer, inner) {
  const corners = Array.from({ length: 2 * points }, (_, n) => {
    const [radius, angle] = [n % 2 ? inner : outer, (Math.PI * n) / points];
    return [radius * Math.sin(angle), -radius * Math.cos(angle)].map((value) => value.toFixed(2));
  });
  return `${linePath(corners)}Z`;
}

const OUTLINES = [
  "M-10 0a10 10 0 1 0 20 0a10 10 0 1 0 -20 0Z",
  star(3, 11, 11),
  "M-9 -9H9V9H-9Z",
  star(4, 11, 11),
  star(5, 12, 9),
];
const TRAY = "M-10 -10H10V10H-10Z";

/** @param {string} id */
const face = (id) =>
  svg("image", {
    href: address("portrait", { id }),
    x: -8.3,
    y: -8.3,
    width: 16.6,
    height: 16.6,
    "clip-path": "url(#portrait-edge)",
  });

/**
 * A figure's token, of radius 10.
 * @param {TokenLook} figure
 */
export function token(figure) {
  const { team, badge, down, square, portrait } = figure;
  const look = Math.min(team, OUTLINES.length - 1);
  return svg(
    "g",
    { class: classes("token", `team-${Math.min(team, LAST_COLOUR)}`, down && "down") },
    shapedBase(figure, "base"),
    svg("path", { class: classes("base", figure.base_length_mm && "inset"), d: square ? TRAY : OUTLINES[look] }),
    nose(figure),
    portrait
      ? [
          face(portrait),
          svg("circle", { class: "portrait-ring", r: 8.2 }),
          team !== 0 && svg("text", { class: "beside-portrait", y: 7 }, badge),
        ]
      : svg("text", { class: `letters-${badge.length}` }, badge),
    down && svg("path", { class: "strike", d: "M-8 8L8 -8" }),
  );
}

/**
 * An oval or oblong is never drawn larger than it is, since its outline is what matters.
 * @param {BaseLook & { team?: number }} figure
 */
export function radiusPx({ base_mm, base_length_mm, team }) {
  if (base_length_mm) return (Math.min(base_mm, base_length_mm) / 2) * lens.px_per_mm;
  const least_px = team === 0 || state.view?.table.stacks ? MIN_HERO_RADIUS_PX : MIN_RADIUS_PX;
  return Math.max((base_mm / 2) * lens.px_per_mm, least_px);
}
/** @param {{ base_mm: number }} figure @param {Point} at_mm */
export const placed = (figure, at_mm) => lens.sign(at_mm, radiusPx(figure) / 10);

/**
 * Opposing stacks in one place are drawn side by side, each pushed away from the other.
 * @param {api.FigureView} figure
 */
export function drawnAt(figure) {
  let at_mm = standsAt(figure);
  if (!at_mm || !state.view.table.stacks) return at_mm;
  for (const foe of state.view.figures.filter((other) => isOnTop(other) && other.team !== figure.team)) {
    const gap_mm = distance(figure.at_mm, foe.at_mm);
    const short_mm = (STACK_SPAN * (radiusPx(figure) + radiusPx(foe))) / lens.px_per_mm - gap_mm;
    const away = gap_mm
      ? figure.at_mm.map((value, axis) => (value - foe.at_mm[axis]) / gap_mm)
      : [Math.sign(figure.team - foe.team), 0];
    if (short_mm > 0) at_mm = at_mm.map((value, axis) => value + (away[axis] * short_mm) / 2);
  }
  return at_mm;
}

export const PILL_HEIGHT_PX = 19;
/** @param {string} text */
export const pillWidthPx = (text) => 14 + text.length * 6.8;

/** @param {Point} at_mm @param {string} text @param {string} name */
export function pill(at_mm, text, name, rise_px = 0) {
  const [width, height] = [pillWidthPx(text), PILL_HEIGHT_PX];
  return svg(
    "g",
    { class: `pill ${name}`, transform: `${lens.sign(at_mm)} translate(0 ${-rise_px})` },
    svg("rect", { x: -width / 2, y: -height / 2, width, height, rx: 6 }),
    svg("text", {}, text),
  );
}

/**
 * No miniature of a horde wears its letter, so its token has none, or only what tells its kind from the commonest.
 * @returns {(figure: api.FigureView) => api.FigureView}
 */
export function asWorn() {
  const { figures: all, table } = state.view;
  const horde = all.filter((one) => one.team === 1 && !isPlayable(one) && SERIAL.test(one.name));
  /** @param {string} profile */
  const likes = (profile) => horde.filter((other) => other.profile === profile).length;
  const [commonest] = [...new Set(horde.map(({ profile }) => profile))].sort((a, b) => likes(b) - likes(a));
  return (figure) => {
    if (state.showsLetters || table.stacks || !horde.includes(figure)) return figure;
    const kind = figure.badge.replace(new RegExp(`${figure.name.match(SERIAL)[1]}$`), "");
    return { ...figure, badge: kind || (figure.profile === commonest ? "" : figure.profile.slice(0, 2)) };
  };
}

/** @param {(figure: api.FigureView) => boolean} isWanted */
export function figures(isWanted) {
  const { view, question, drag, carrying } = state;
  const inHand = (spotlitStep()?.lead ?? openPack())?.parts.filter(needsHand) ?? [];
  const attacks = spotlitStep()?.packs.flatMap((pack) => (needsHand(pack) ? [] : pack.parts)) ?? [];
  const boxed = putBack().filter((one) => one.kind === "spawn" && !isCarriedOut(one));
  const misplaced = view.orders.flatMap((one) => (one.check === "wrong" ? [one.figure] : []));
  const wanted = view.figures.filter(isOnTop).filter(isWanted);
  const [worn, listed] = [asWorn(), bestTargets().map((target) => target.figure)];
  return wanted.filter(standsAt).map((figure) => {
    const { name, health } = figure;
    /** @param {api.OrderView[]} orders */
    const isIn = (orders) => orders.some((one) => one.figure === name);
    const picked = [question?.figure, state.target].includes(name);
    const role = isIn(boxed) ? "boxed" : isIn(inHand) ? "in-hand" : figure.team === 1 && !isIn(attacks) && "bystander";
    const lifted = drag?.figure === name || Object.hasOwn(carrying, name);
    const unseen = figure.camera === "unseen" && !lifted;
    return svg(
      "g",
      {
        key: name,
        "data-figure": name,
        class: classes(
          "figure",
          role,
          lifted && "lifted",
          unseen && "out-of-sight",
          misplaced.includes(name) && "astray",
        ),
        transform: placed(figure, drawnAt(figure)),
      },
      attacks.some(({ target }) => target === name) && svg("path", { class: "struck", d: star(10, 17, 12) }),
      picked && (shapedBase(figure, "halo", 4) ?? svg("circle", { class: "halo", r: figure.square ? 16.5 : 15 })),
      figure.ready &&
        (shapedBase(figure, "ready-ring", 2) ?? svg("circle", { key: "ready", class: "ready-ring", r: 12 })),
      figure.stacked > 1 && svg("g", { key: "under", transform: "translate(3 3)" }, token({ ...figure, badge: "" })),
      token(picked || listed.includes(name) ? figure : worn(figure)),
      figure.stacked > 1 && stackCount(figure),
      health && health.value !== health.limit && pips(health),
      unseen && closedEye(),
    );
  });
}

const closedEye = () =>
  svg(
    "g",
    { key: "unseen", class: "closed-eye", transform: "translate(-9 -9)" },
    svg("title", {}, "The camera cannot see it"),
    svg("circle", { r: 6 }),
    svg("path", { d: "M-4.2 0Q0 -4.4 4.2 0Q0 4.4 -4.2 0ZM-3.4 3.4L3.4 -3.4" }),
  );

/** @param {api.FigureView} figure */
const stackCount = ({ stacked }) =>
  svg(
    "g",
    { key: "count", class: "stack-count", transform: "translate(11 -11)" },
    svg("circle", { r: 6 }),
    svg("text", {}, stacked),
  );

/** @param {api.Track} health */
function pips({ value, limit }) {
  const count = Math.min(limit ?? value, 8);
  /** @param {number} n */
  const pip = (n) =>
    svg("circle", { class: classes("pip", n < value && "full"), cx: 5.4 * (n - (count - 1) / 2), cy: 12, r: 2.4 });
  return Array.from({ length: count }, (_, n) => pip(n));
}

/** A figure under a finger, or one that the demo's hand has put down and the camera has yet to see. */
export function inTransit() {
  const { drag, carrying } = state;
  const places_mm = { ...awaitingDice(), ...carrying, ...(drag && !drag.astray && draggedPlaces(drag)) };
  return Object.entries(places_mm).map(([name, at_mm]) => {
    const figure = figureNamed(name);
    if (!figure) return null;
    const held = drag?.figure === name && !drag.dropped;
    return svg(
      "g",
      { key: name, class: "transit", "data-transit": name },
      svg("path", { class: "trail", d: linePath([standsAt(figure) ?? at_mm, at_mm]) }),
      svg(
        "g",
        { transform: placed(figure, at_mm) },
        svg("circle", { class: held ? "halo" : "waiting", r: held ? 320 / radiusPx(figure) : 15 }),
        token(figure),
      ),
    );
  });
}

/** @param {State["drag"]} drag @returns {Record<string, Point>} */
function draggedPlaces({ figure: name, at_mm }) {
  const held = figureNamed(name);
  const moved = held ? [held, ...draggedWith(held)] : [];
  return Object.fromEntries(
    moved.map((one) => [one.name, one.at_mm.map((value, axis) => value + at_mm[axis] - held.at_mm[axis])]),
  );
}

/** A move on the table does not count until the dice that it calls for are in. */
function awaitingDice() {
  const { prompt, pieces, untagged } = state.view;
  /** @param {api.PieceView | api.UntaggedView} piece */
  const isAway = ({ owner, at_mm }) =>
    figureNamed(owner) && distance(figureNamed(owner).at_mm, at_mm) > figureNamed(owner).base_mm * 0.75;
  const heroes = untagged.filter(({ owner }) => figureNamed(owner)?.team === 0);
  return prompt && Object.fromEntries([...pieces, ...heroes].filter(isAway).map(({ owner, at_mm }) => [owner, at_mm]));
}

export const strangerRings = () =>
  strangers().map((one) =>
    svg(
      "g",
      { key: String(one.at_mm), class: "stranger", transform: placed(one, one.at_mm) },
      String(state.question?.untagged_mm) === String(one.at_mm) && svg("circle", { class: "halo", r: 15 }),
      svg("circle", { class: "ring", r: 9 }),
    ),
  );

export function tags() {
  const unit_px = Math.max(lens.px_per_mm * 1.15, 0.85);
  return looseTags().map(({ id, at_mm }) =>
    svg(
      "g",
      { key: id, class: "tag", "data-tag": id, transform: lens.sign(at_mm, unit_px) },
      state.question?.tag === id && svg("circle", { class: "halo", r: 19 }),
      svg("rect", { x: id > 99 ? -12.5 : -10, y: -9, width: id > 99 ? 25 : 20, height: 18, rx: 2 }),
      svg("text", {}, id),
    ),
  );
}
