// The whole table in little, with a frame round the part that the map shows.

import { svg } from "../dom.js";
import { isPlayable, isSettingUp, shownTable, state } from "../state.js";
import { lens } from "./lens.js";
import { ringsPath } from "./plane.js";

export function locator() {
  const { width_mm, depth_mm } = shownTable();
  const { terrain, figures = [] } = isSettingUp() ? { terrain: state.guide.terrain } : state.view;
  const side_mm = Math.max(width_mm, depth_mm);
  const transform = `rotate(${90 * state.turns}) scale(1 -1) translate(${-width_mm / 2} ${-depth_mm / 2})`;
  return svg(
    "svg",
    { class: "locator", viewBox: `${-side_mm / 2} ${-side_mm / 2} ${side_mm} ${side_mm}`, "aria-hidden": true },
    svg(
      "g",
      { transform },
      svg("rect", { width: width_mm, height: depth_mm }),
      terrain.map(({ rings_mm, height_mm }) => height_mm > 0 && svg("path", { d: ringsPath(rings_mm) })),
      figures.filter(isPlayable).map(({ at_mm: [cx, cy] }) => svg("circle", { cx, cy, r: side_mm / 28 })),
      svg("path", { class: "in-view", d: ringsPath([lens.corners_mm]) }),
    ),
  );
}
