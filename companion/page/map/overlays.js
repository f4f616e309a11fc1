// What the engine draws over the table: areas, sight lines, odds and disputes.

import { svg } from "../dom.js";
import { figureNamed, openDisputes, pickedTarget, shownShapes, state } from "../state.js";
import { pill, placed, radiusPx, star, token } from "./figures.js";
import { lens } from "./lens.js";
import { clamp, distance, linePath, ringsPath } from "./plane.js";

const CROSS = "M-6 -6L6 6M-6 6L6 -6";
/** @type {Partial<Record<api.Shape["style"], string>>} */
const SPOTS = {
  reach: "", // only its label
  noise: "M-7 -7a10 10 0 0 0 0 14M7 -7a10 10 0 0 1 0 14M-11 -11a15.5 15.5 0 0 0 0 22M11 -11a15.5 15.5 0 0 1 0 22",
  casualty: CROSS,
  obstacle: CROSS,
  blast: "M0 -12V-4M0 12V4M-12 0H-4M12 0H4",
  goal: star(5, 10, 4.5),
  spawn: `${star(8, 11, 7.5)}M0 -3.5V0.5M0 3.5v0.1`,
};
const DOT = "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0 -8 0Z";
const MAX_SIGHT_LINES = 3;

/**
 * The hole that one figure makes in a reach says nothing that the figure does not.
 * @param {Ring} ring_mm
 */
const isNoFigure = (ring_mm) =>
  !state.view.figures.some(({ at_mm, base_mm }) => ring_mm.every((corner) => distance(corner, at_mm) < base_mm));

/** The stripes keep their size on the screen at any zoom. */
export function hatching() {
  const size = { width: 9, height: 9, patternUnits: "userSpaceOnUse" };
  const patternTransform = `rotate(45) scale(${lens.mm(1)})`;
  return svg("pattern", { id: "hatching", ...size, patternTransform }, svg("rect", { width: 1.4, height: 9 }));
}

export function areas() {
  const threatFirst = shownShapes().sort((a, b) => Number(b.style === "threat") - Number(a.style === "threat"));
  return threatFirst.map(({ style, rings_mm, line_mm }) => [
    rings_mm.length > 0 &&
      svg("path", {
        class: `area ${style}`,
        d: ringsPath(["reach", "threat", "spawn"].includes(style) ? rings_mm.filter(isNoFigure) : rings_mm),
      }),
    line_mm.length > 1 && svg("path", { class: `area line ${style}`, d: linePath(line_mm) }),
  ]);
}

export function spots() {
  return shownShapes().map(
    ({ style, spot_mm }) =>
      spot_mm &&
      svg("path", {
        class: `spot ${style}`,
        d: SPOTS[style] ?? DOT,
        transform: lens.sign(spot_mm, clamp(lens.px_per_mm * 1.3, 0.8, 2)),
      }),
  );
}

/** The picked target's line alone; until one is picked, the best few that can be attacked. */
export function sightLines() {
  const picked = pickedTarget();
  const open = (state.focus?.targets ?? []).filter(({ verdict }) => verdict === "clear" || verdict === "obscured");
  return (picked ? [picked] : open.slice(0, MAX_SIGHT_LINES))
    .filter(({ line_mm }) => line_mm.length > 1)
    .map(({ verdict, line_mm }) =>
      svg("path", { class: `sight ${verdict} ${picked ? "picked" : ""}`, d: linePath(line_mm) }),
    );
}

export function disputes() {
  return openDisputes().map(({ figure: name, seen_mm, belongs_mm, ghost_mm, is_question }) => {
    const figure = figureNamed(name);
    if (!figure) return pill(seen_mm ?? belongs_mm, "!", "warning");
    if (is_question)
      return svg(
        "g",
        { class: "doubt" },
        svg("circle", { class: "halo", r: 15, transform: placed(figure, seen_mm) }),
        pill(seen_mm, "?", "", radiusPx(figure) + 16),
      );
    return svg(
      "g",
      { class: "dispute" },
      seen_mm && svg("path", { class: "trail", d: linePath([belongs_mm, seen_mm]) }),
      ghost_mm && svg("g", { class: "ghost", transform: placed(figure, ghost_mm) }, token(figure)),
      seen_mm && svg("g", { class: "astray", transform: placed(figure, seen_mm) }, token(figure)),
      pill(seen_mm ?? belongs_mm, seen_mm ? "!" : "?", "warning", radiusPx(figure) + 10),
    );
  });
}

export function cursor() {
  const d = "M-14 -7V-14H-7M7 -14H14V-7M14 7V14H7M-7 14H-14V7";
  return state.cursor_mm && svg("path", { class: "cursor", d, transform: lens.sign(state.cursor_mm) });
}
