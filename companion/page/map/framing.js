// The map frames the action by itself: the pack in hand, the picked figure, or the players' figures and their foes.

import { byId } from "../dom.js";
import { isAsking } from "../play.js";
import {
  aimedTool,
  bestTargets,
  figureNamed,
  isPlayable,
  looseTags,
  openDisputes,
  orderKey,
  pickedFigure,
  shownOrders,
  shownShapes,
  standsAt,
  state,
} from "../state.js";
import { needsHand, openPack, spotlitStep } from "../steps.js";
import { lens } from "./lens.js";
import { namedPlaces } from "./names.js";
import { bounds, distance } from "./plane.js";

const CLOSEST_PX_PER_MM = 1.7;
const TAPPABLE_PX_PER_MM = 0.9; // a square is 23 px
const READABLE_PX_PER_MM = 0.7;
const SURROUNDINGS_MM = 45; // a place is found by what is round it
const TOOLS_PX = 140;
const FIGHT_MM = 260; // foes this near to a player's figure are part of the action

/**
 * `needed` must be in view. Each of `wanted` is taken in too, if the map can still be read.
 * A new `subject` is framed afresh. Until then, the map moves only to keep what is needed in view.
 * @typedef {{ subject: string, needed: Point[], wanted?: Point[], least?: number }} Shot
 */

let framed = "";
let framedRoom = "";

/** @param {Point[]} places_mm @param {number} by_mm */
function around(places_mm, by_mm = SURROUNDINGS_MM) {
  if (!places_mm.length) return [];
  const { low, high } = bounds(places_mm);
  const sides_mm = [state.view.table.width_mm, state.view.table.depth_mm];
  return [low.map((value) => Math.max(value - by_mm, 0)), high.map((value, n) => Math.min(value + by_mm, sides_mm[n]))];
}

/** @param {api.OrderView} order */
const placesOf = ({ kind, to_mm, path_mm, reused_mm, seen_mm }) =>
  [to_mm, reused_mm, seen_mm, ...(kind === "spawn" ? [] : path_mm)].filter(Boolean);
/** @param {string[]} names */
const standing = (names) => names.map(figureNamed).filter(Boolean).map(standsAt).filter(Boolean);
/** @param {api.Shape["style"][]} styles */
const covered = (...styles) =>
  shownShapes().flatMap(({ style, rings_mm }) => (styles.includes(style) ? rings_mm.flat() : []));

/** @returns {Shot} */
function ordersShot() {
  const [step, pack] = [spotlitStep(), spotlitStep()?.lead ?? openPack()];
  if (!pack) return { subject: `turn ${state.view.deed}`, needed: shownOrders().flatMap(placesOf) };
  const attacks = step?.packs.filter((one) => !needsHand(one)).flatMap(({ parts }) => parts.flatMap(placesOf)) ?? [];
  const fallen_mm = shownShapes().flatMap(({ style, spot_mm }) =>
    style === "casualty" && !step?.index ? [spot_mm] : [],
  );
  const wanted = [...namedPlaces().map(({ at_mm }) => at_mm), ...attacks, ...fallen_mm];
  return { subject: `${state.view.turn} ${orderKey(pack.parts[0])}`, needed: pack.parts.flatMap(placesOf), wanted };
}

/** @returns {Shot} */
function fightShot() {
  const { figures, table, turn } = state.view;
  const own_mm = figures.filter(isPlayable).map(({ at_mm }) => at_mm);
  const foes_mm = figures.filter((figure) => !isPlayable(figure)).map(({ at_mm }) => at_mm);
  const near_mm = foes_mm.filter((foe_mm) => own_mm.some((at_mm) => distance(at_mm, foe_mm) < FIGHT_MM));
  const needed = [...own_mm, ...looseTags().map(({ at_mm }) => at_mm)];
  const isSkirmish = foes_mm.length > 0 && own_mm.length > 0 && !table.stacks;
  return isSkirmish
    ? { subject: `fight ${turn}`, needed, wanted: [...near_mm, ...around(own_mm, FIGHT_MM * 0.6)] }
    : { subject: "table", needed: [] };
}

/** @returns {Shot} */
function figureShot() {
  const figure = pickedFigure();
  const [at_mm, reach_mm] = [standsAt(figure) ?? figure.at_mm, covered("reach")];
  const needed = [at_mm, ...standing([state.target])];
  if (aimedTool()) return { subject: framed, needed: [...needed, ...covered("range")] };
  const targets_mm = standing(bestTargets().map((target) => target.figure));
  // A map that can be tapped and shows where the figure may go and its targets is left as it is.
  const isFine =
    !isPlayable(figure) || (lens.px_per_mm >= TAPPABLE_PX_PER_MM && lens.showsAll([...reach_mm, ...targets_mm]));
  return {
    subject: isFine ? framed : `figure ${figure.name} ${at_mm}`,
    needed: [...needed, ...reach_mm],
    wanted: targets_mm,
    least: TAPPABLE_PX_PER_MM,
  };
}

/** @returns {Shot | null} */
function shot() {
  const { view, placing, replay, drag } = state;
  if (state.guide || replay || placing || view.stage !== "play") return { subject: "table", needed: [] };
  if (drag || isAsking()) return null; // nothing moves under a finger
  const isOrdering = shownOrders().length > 0 && !view.prompt;
  if (pickedFigure() && !view.table.stacks) return figureShot();
  const found = isOrdering ? ordersShot() : fightShot();
  const disputed_mm = openDisputes().map(({ seen_mm, belongs_mm }) => seen_mm ?? belongs_mm);
  if (found.needed.length) found.needed.push(...disputed_mm, ...standing([state.target]));
  return found;
}

/**
 * The corner in which the map's buttons hide the least.
 * @param {Point[]} places_mm
 */
function freeCorner(places_mm) {
  /** @param {Point} corner_mm */
  const hidden = (corner_mm) => places_mm.filter((at_mm) => distance(at_mm, corner_mm) < lens.mm(TOOLS_PX)).length;
  const [left, right, below] = lens.corners_mm.map(hidden);
  return right <= Math.min(left, below) ? "right" : left <= below ? "left" : "below";
}

/**
 * A map that the player has moved stays put, until a new step, or a figure just picked, is out of its sight.
 * Says whether it has been framed afresh.
 * @param {string} room the map's size and turn
 */
export function frameAction(room) {
  const { subject, needed, wanted = [], least = READABLE_PX_PER_MM } = shot() ?? {};
  if (subject === undefined) return false;
  const [isNew, isInView] = [subject !== framed, lens.showsAll(needed)];
  const isAsked = `${room} ${lens.isHeld}` !== framedRoom;
  [framed, framedRoom] = [subject, `${room} ${lens.isHeld}`];
  if (lens.isHeld ? isInView || !isNew || subject.startsWith("fight") : !isNew && !isAsked && isInView) return false;
  const places_mm = around(needed);
  const gap_mm = (/** @type {Point} */ at_mm) => distance(at_mm, needed[0]);
  for (const at_mm of [...wanted].sort((a, b) => gap_mm(a) - gap_mm(b))) {
    const more_mm = around([at_mm], SURROUNDINGS_MM / 2);
    const enough = Math.min(Math.max(least, lens.scaleFor(around(needed)) * 0.4), lens.scaleFor(places_mm));
    if (lens.scaleFor([...places_mm, ...more_mm]) >= Math.min(enough, CLOSEST_PX_PER_MM)) places_mm.push(...more_mm);
  }
  lens.isHeld = false;
  lens.takeIn(places_mm, CLOSEST_PX_PER_MM);
  byId("map-tools").dataset.corner = freeCorner([...needed, ...wanted]);
  return true;
}
