// Step 4: who each tag is, and how many enemy miniatures there are.

import { html, svg } from "../dom.js";
import { placed, token } from "../map/figures.js";
import { lens } from "../map/lens.js";
import { distance } from "../map/plane.js";
import { button, card, fold, heading, iconButton, portrait } from "../panel/widgets.js";
import { change, figuresPart, state } from "../state.js";
import { capital, choice, grid, note, numberField, offer, selectField } from "./fields.js";
import { homebrewCard } from "./homebrew.js";
import { send } from "./talk.js";

const FINGER_PX = 22;
const BASE_MM = 25;

const looseIds = () => Object.keys(figuresPart().loose_tags).map(Number);
const playing = () => figuresPart().members.filter((member) => member.playing);

/** @type {GuideStep} */
export const figuresStep = {
  name: "Figures",
  title: "Who is playing?",
  hint: () =>
    state.status.has_camera
      ? "Put a tagged figure on the table, then say who it is. It is remembered for next time."
      : "Tap who you want to play, or leave it to the scenario.",
  panel: () => [state.status.has_camera ? [who(), owned()] : [owned(), who()], lineUp(), homebrewCard()],
  scene: () => ({ layers: { tags: () => tagSigns(figuresPart().loose_tags, askedTag()), members } }),
  onward: () => ({ detail: !playing().length && "Skip choosing" }),
  tap,
};

/** The tag that was tapped; or the only one with no name, so that one figure put down costs one tap. */
function askedTag() {
  const ids = looseIds();
  return state.member?.tag !== undefined ? state.member.tag : ids.length === 1 && !state.member ? ids[0] : null;
}

/** @param {Point} at_mm */
function tap(at_mm) {
  const named = figuresPart().members.filter((member) => member.at_mm);
  const [hit] = [...looseIds().map((tag) => ({ tag, at_mm: figuresPart().loose_tags[tag] })), ...named]
    .filter((spot) => distance(spot.at_mm, at_mm) <= Math.max(lens.mm(FINGER_PX), BASE_MM))
    .sort((a, b) => distance(a.at_mm, at_mm) - distance(b.at_mm, at_mm));
  change({ member: hit ? { tag: hit.tag } : null });
}

function who() {
  const tag = askedTag();
  if (tag === null && state.status.has_camera && !state.member) return waiting();
  const { profiles, members: all, sides, notes } = figuresPart();
  const side = sides.includes(state.side) ? state.side : (sides[0] ?? "");
  /** @param {string} profile */
  const had = (profile) =>
    playing().some((one) => one.profile === profile && one.side === side && (tag === null || one.tag === tag));
  /** @param {string} profile */
  function enlist(profile) {
    const member = all.find((one) => one.profile === profile && one.playing);
    const drops = tag === null && member && figuresPart().has_enemy && !profiles[profile] && !side; // forces repeat
    send(drops ? "dismiss" : "enlist", { profile, side, tag: drops ? member.tag : tag });
    if (tag !== null) change({ member: null });
  }
  const names = Object.keys(profiles).sort(
    (a, b) => Number(profiles[a]) - Number(profiles[b]) || a.localeCompare(b, "en", { numeric: true }),
  );
  return card(
    "who",
    html(
      "header",
      {},
      heading(tag === null ? "Tap each figure that plays" : `Who is tag ${tag}?`),
      state.member && iconButton("close", "Close", () => change({ member: null })),
    ),
    figuresPart().review.map((text) => note(text)),
    sides.length > 1 &&
      grid(
        "three",
        sides.map((one) => choice({ label: capital(one), chosen: one === side }, () => change({ side: one }))),
      ),
    grid(
      "names",
      names.map((name) =>
        choice({ label: name.replace("/", "/\u200b"), detail: notes[name], chosen: had(name) }, () => enlist(name)),
      ),
    ),
  );
}

function waiting() {
  const ids = looseIds();
  /** @param {number} tag */
  const chip = (tag) =>
    button({ key: tag, "aria-label": `Tag ${tag}`, onclick: () => change({ member: { tag } }) }, tag);
  return card(
    "waiting",
    html(
      "p",
      { class: "cue" },
      ids.length ? "Tap a numbered tag on the map, then who it is." : "Put a tagged figure on the table.",
    ),
    !playing().length && note("Or skip this, and a scenario will give the figures."),
    ids.length > 0 && fold("Or pick it by number", html("div", { class: "chips" }, ids.map(chip))),
    offer("Add a figure that has no tag", () => change({ member: { tag: null } }), { class: "offer quiet" }),
  );
}

function lineUp() {
  const resting = figuresPart().members.filter((member) => !member.playing);
  /** @param {api.MemberView} member @param {number} index */
  const entry = (member, index) =>
    html(
      "li",
      { key: index, class: "entry" },
      portrait(member),
      html(
        "span",
        { class: "words" },
        member.profile,
        html("small", {}, [member.side, member.tag !== null && `Tag ${member.tag}`].filter(Boolean).join(" · ")),
      ),
      iconButton("close", `Remove ${member.profile}`, () =>
        send("dismiss", { profile: member.profile, tag: member.tag, side: member.side }),
      ),
    );
  return (
    figuresPart().members.length > 0 &&
    card(
      "line-up",
      heading(`Playing: ${playing().length}`),
      html("ul", {}, playing().map(entry)),
      resting.length > 0 && fold("Remembered, but not on the table", html("ul", {}, resting.map(entry))),
    )
  );
}

/** Profiles belong to a game, so it can be chosen here as well as in the last step. */
function owned() {
  const { games } = state.guide;
  const { has_enemy, miniatures: value } = figuresPart();
  const options = games.map(({ key, label }) => [key, label]);
  const field = {
    label: "Enemy miniatures you own",
    value,
    placeholder: "plenty",
    step: 1,
    low: 1,
    high: 2000,
    first: 20,
  };
  return card(
    "owned",
    selectField("Figures for", options, games.find((game) => game.chosen).key, (game) => send("choose", { game })),
    has_enemy && numberField(field, (count) => send("own", { miniatures: count && Math.round(count) })),
    has_enemy && state.status.has_camera && note("The enemy needs no tags."),
  );
}

/** @param {Record<string, Point>} places_mm @param {number | null} [picked] */
export function tagSigns(places_mm, picked) {
  const unit_px = Math.max(lens.px_per_mm * 1.15, 0.85);
  return Object.entries(places_mm).map(([id, at_mm]) =>
    svg(
      "g",
      { key: id, class: "tag", "data-tag": id, transform: lens.sign(at_mm, unit_px) },
      String(picked) === id && svg("circle", { class: "halo", r: 19 }),
      svg("rect", { x: Number(id) > 99 ? -12.5 : -10, y: -9, width: Number(id) > 99 ? 25 : 20, height: 18, rx: 2 }),
      svg("text", {}, id),
    ),
  );
}

/** @param {api.FigureView | api.MemberView} figure @param {Point} at_mm @param {boolean} [picked] */
export const figureSign = (figure, at_mm, picked) =>
  svg(
    "g",
    { class: "placed", "data-profile": figure.profile, transform: placed({ base_mm: BASE_MM, ...figure }, at_mm) },
    picked && svg("circle", { class: "halo", r: 15 }),
    token(figure),
  );

const members = () =>
  figuresPart().members.map((one) => one.at_mm && figureSign(one, one.at_mm, one.tag === askedTag()));
