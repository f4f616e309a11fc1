// What the engine draws over the table: areas, sight lines, odds and disputes.

import { svg } from "../dom.js";
import { figureNamed, openDisputes, pickedTarget, standsAt, state } from "../state.js";
import { pill, placed, radiusPx, star, token } from "./figures.js";
import { lens } from "./lens.js";
import { between, bounds, linePath, ringsPath } from "./plane.js";

const CROSS = "M-6 -6L6 6M-6 6L6 -6";
const SPOTS = {
  noise: "M-7 -7a10 10 0 0 0 0 14M7 -7a10 10 0 0 1 0 14M-11 -11a15.5 15.5 0 0 0 0 22M11 -11a15.5 15.5 0 0 1 0 22",
  casualty: CROSS,
  obstacle: CROSS,
  blast: "M0 -12V-4M0 12V4M-12 0H-4M12 0H4",
  goal: star(5, 10, 4.5),
};
const DOT = "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0 -8 0Z";
const MAX_SIGHT_LINES = 6;

const shapes = () => [state.view, state.focus, pickedTarget()].flatMap((source) => source?.shapes ?? []);

export function areas() {
  return shapes().map(({ style, rings_mm, line_mm }) => [
    rings_mm.length > 0 && svg("path", { class: `area ${style}`, d: ringsPath(rings_mm) }),
    line_mm.length > 1 && svg("path", { class: `area line ${style}`, d: linePath(line_mm) }),
  ]);
}

export function shapeSigns() {
  return shapes().map((shape) => {
    const { style, spot_mm, label } = shape;
    const at_mm = label && labelPlace(shape);
    return [
      spot_mm && svg("path", { class: `spot ${style}`, d: SPOTS[style] ?? DOT, transform: lens.sign(spot_mm, 1.3) }),
      at_mm && pill(at_mm, label, `label ${style}`, spot_mm ? -26 : 0),
    ];
  });
}

/** A goal is named in its middle. Other areas are named on their rim, clear of the figures inside. */
function labelPlace({ style, rings_mm, line_mm, spot_mm }) {
  const points = [...rings_mm.flat(), ...line_mm];
  if (spot_mm || !points.length) return spot_mm;
  const { low, high } = bounds(points);
  const middle = between(low, high, 0.5);
  return style === "goal" || !rings_mm.length ? middle : [middle[0], high[1]];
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

/** Best first, leaving out any that would cover a better one. The list has them all. */
export function targetBadges() {
  const taken_px = [];
  const targets = new Set([pickedTarget(), ...(state.focus?.targets ?? [])]);
  return [...targets].map((target) => {
    const figure = target?.badge && figureNamed(target.figure);
    const at_mm = figure && standsAt(figure);
    if (!at_mm) return null;
    const [x, y] = lens.toScreen(at_mm);
    const half_px = 6 + target.badge.length * 3.8;
    const gap_px = radiusPx(figure) + 10;
    const isFree = (rise) =>
      y - rise > 10 && taken_px.every((t) => Math.abs(t.x - x) > t.half_px + half_px || Math.abs(t.y - y + rise) > 19);
    const rise_px = [gap_px, -gap_px].find(isFree);
    if (rise_px === undefined) return null;
    taken_px.push({ x, y: y - rise_px, half_px });
    return pill(at_mm, target.badge, target.verdict, rise_px);
  });
}

export function disputes() {
  return openDisputes().map(({ figure: name, seen_mm, belongs_mm, ghost_mm }) => {
    const figure = figureNamed(name);
    if (!figure) return pill(seen_mm ?? belongs_mm, "!", "warning");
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
