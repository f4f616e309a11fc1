// The terrain's names, on the pieces that have room for theirs at this zoom. Off the grid, orders are given by them.

import { svg } from "../dom.js";
import { gamePart, shownOrders, state } from "../state.js";
import { isWalkIn } from "./ground.js";
import { lens } from "./lens.js";
import { bounds, distance, edgeDistance } from "./plane.js";

const LETTER_PX = 7.2;
const LINE_PX = 14;
const NAMED_FROM_PX_PER_MM = 0.45;

/** @param {string} name @param {api.TerrainView[]} terrain */
const hasTwin = (name, terrain) => / \d+$/.test(name) || terrain.some((other) => other.name === `${name} 2`);

/**
 * On a small map the names of landmarks would bury it, so only those that the orders use are shown.
 * @param {string} name
 */
export const hasRoomToName = (name) =>
  lens.px_per_mm > NAMED_FROM_PX_PER_MM || shownOrders().some(({ text }) => text.includes(name));

/** @param {api.TerrainView[]} terrain */
export const terrainNames = (terrain = state.view.terrain) =>
  placedNames(terrain).map(({ at_mm, shift_px, lines }) =>
    svg(
      "g",
      { class: "terrain-name", transform: `${lens.sign(at_mm)} translate(0 ${shift_px})` },
      lines.map((line, row) => svg("text", { y: LINE_PX * (row - (lines.length - 1) / 2) }, line)),
    ),
  );

/** Where the names are on the screen, for labels to keep clear of. */
export const nameBoxes = () =>
  placedNames(state.view.terrain).map(({ at_mm, shift_px, lines }) => {
    const [x, y] = lens.toScreen(at_mm);
    const letters = Math.max(...lines.map((line) => line.length));
    return { at_px: [x, y + shift_px], half_px: [(letters * LETTER_PX) / 2, (lines.length * LINE_PX) / 2] };
  });

/** @param {api.TerrainView[]} terrain */
function placedNames(terrain) {
  /** @type {{ table: api.TableView, shapes?: api.Shape[] }} */
  const { table, shapes = [] } = state.guide ?? state.view;
  const marks = state.guide?.step === "game" ? gamePart().marks : null;
  const signs_mm = marks?.map(({ at_mm }) => at_mm) ?? shapes.map((one) => one.spot_mm).filter(Boolean);
  /** @param {api.TerrainView} piece */
  function placed({ name, kind, rings_mm, label_mm: at_mm }) {
    if (kind === "road" || kind === "rail") return null;
    const { low, high } = bounds(rings_mm.flat());
    const [width_px, height_px] = lens.turned([0, 1].map((axis) => (high[axis] - low[axis]) * lens.px_per_mm));
    const text = name || kind;
    const below = { at_mm, shift_px: height_px / 2 + 8, lines: [text] };
    if (/city|junction/.test(kind)) return hasRoomToName(text) && below;
    const lines = text.length * LETTER_PX < width_px - 6 ? [text] : text.split(" ");
    const fits =
      lines.every((line) => line.length * LETTER_PX < width_px - 6) && height_px > 20 + LINE_PX * lines.length;
    const isThin = edgeDistance(rings_mm, at_mm) * lens.px_per_mm < LETTER_PX;
    const holdsFigures = !table.snaps && (kind === "tower" || isWalkIn({ kind, rings_mm }, terrain));
    const inset_px = ((height_px - LINE_PX * lines.length) / 2 - 6) * (kind === "tower" ? -1 : 1);
    const isCovered = !table.snaps && !holdsFigures && signs_mm.some((sign_mm) => distance(sign_mm, at_mm) < 20);
    if (fits && !isThin && !isCovered) return { at_mm, shift_px: holdsFigures ? inset_px : 0, lines };
    const isLandmark = !table.snaps && !/door|window/.test(kind) && !hasTwin(text, terrain) && hasRoomToName(text);
    return isLandmark && !shapes.some(({ label }) => label === name) && below;
  }
  return terrain.map(placed).filter(Boolean);
}
