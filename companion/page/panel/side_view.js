// Why a target is hidden: a slice along the line of sight, and the target as the looker sees it.

import { classes, html, svg } from "../dom.js";
import { ringsPath } from "../map/plane.js";

const [WIDTH, HEIGHT, MARGIN] = [240, 96, 6];
const THINNEST = 2.5;
const MOST_STRETCH = 4; // heights are stretched so that a long shot can be read

/** @param {api.SideView} view */
export const sideView = (view) =>
  html(
    "figure",
    { class: "side-view" },
    slice(view),
    svg(
      "svg",
      { class: "silhouette", viewBox: "-6 -106 112 112", role: "img", "aria-label": "As the looker sees it" },
      svg(
        "g",
        { transform: "scale(1 -1)" },
        svg("path", { class: "target", d: ringsPath([view.outline]) }),
        svg("path", { class: "masked", d: ringsPath(view.hidden) }),
      ),
    ),
    html("figcaption", {}, view.caption),
    html("small", {}, "As seen"),
  );

/** @param {api.SideView} view */
function slice({ looker, target, blocks, seen_mm, hidden_mm }) {
  const [left_mm, right_mm] = [Math.min(looker.from_mm, target.from_mm), Math.max(looker.to_mm, target.to_mm)];
  const tallest_mm = Math.max(looker.high_mm, target.high_mm);
  const top_mm = Math.min(Math.max(tallest_mm, ...blocks.map(({ high_mm }) => high_mm)), 2.5 * tallest_mm);
  const most = (HEIGHT - 2 * MARGIN) / top_mm;
  const across = Math.min((WIDTH - 2 * MARGIN) / (right_mm - left_mm), 2 * most);
  const up = Math.min(most, MOST_STRETCH * across);
  /** @param {Point} point @returns {Point} */
  const place = ([along_mm, up_mm]) => [
    WIDTH / 2 + (along_mm - (left_mm + right_mm) / 2) * across,
    HEIGHT - MARGIN - up_mm * up,
  ];
  /** @param {api.Block} block @param {string} name */
  function rectangle(block, name) {
    const [[x, y], [right, bottom]] = [place([block.from_mm, block.high_mm]), place([block.to_mm, block.low_mm])];
    const size = { width: Math.max(right - x, THINNEST), height: Math.max(bottom - y, THINNEST) };
    return svg("rect", { class: name, x, y, ...size }, svg("title", {}, block.name));
  }
  /** @param {Ring[]} rings @param {string} name */
  const wedges = (rings, name) => svg("path", { class: name, d: ringsPath(rings.map((ring) => ring.map(place))) });
  const [cx, cy] = place([0, looker.high_mm]);
  return svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": "From the side" },
    svg("rect", { class: "floor", y: HEIGHT - MARGIN, width: WIDTH, height: MARGIN }),
    wedges(hidden_mm, "stopped"),
    wedges(seen_mm, "sighted"),
    blocks.map((block) => rectangle(block, classes("block", block.hides && "hides"))),
    rectangle(looker, "looker"),
    rectangle(target, "target"),
    svg("circle", { class: "eye", cx, cy, r: 2.5 }),
  );
}
