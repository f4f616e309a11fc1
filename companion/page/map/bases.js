// A base's real outline and its facing, in the units of its token, whose radius is 10.

import { svg } from "../dom.js";
import { state } from "../state.js";

/**
 * Half its size from front to back, and across. The token is as wide as the lesser.
 * @param {BaseLook} figure
 */
function halves({ base_mm, base_length_mm }) {
  const least_mm = Math.min(base_mm, base_length_mm);
  return base_length_mm ? [(10 * base_length_mm) / least_mm, (10 * base_mm) / least_mm] : [10, 10];
}

/** @param {BaseLook} figure */
const turned = ({ facing_deg }) => `rotate(${90 * state.turns - (facing_deg ?? 0)})`;

/**
 * The outline of an oval or oblong, or nothing for any other base.
 * @param {BaseLook} figure
 * @param {string | null} name
 */
export function shapedBase(figure, name, grown = 0) {
  if (!figure?.base_length_mm) return null;
  const [rx, ry] = halves(figure).map((half) => half + grown);
  const look = { key: name, class: name, transform: turned(figure) };
  if (figure.base_shape === "oval") return svg("ellipse", { ...look, rx, ry });
  return svg("rect", { ...look, x: -rx, y: -ry, width: 2 * rx, height: 2 * ry, rx: grown });
}

/** @param {BaseLook} figure */
export function nose(figure) {
  if (typeof figure?.facing_deg !== "number") return null;
  const d = `M${halves(figure)[0] - 1.5} -4l6 4l-6 4Z`;
  return svg("path", { key: "nose", class: "nose", d, transform: turned(figure) });
}

/**
 * How far a finger may be from the centre, and still be on the base.
 * @param {BaseLook} figure
 * @param {Point} offset_mm
 */
export function rimMm({ base_mm, base_length_mm, base_shape, facing_deg }, [east_mm, north_mm]) {
  if (!base_length_mm) return base_mm / 2;
  const way = Math.atan2(north_mm, east_mm) - (facing_deg * Math.PI) / 180;
  const shares = [Math.abs(Math.cos(way)) / base_length_mm, Math.abs(Math.sin(way)) / base_mm];
  return 0.5 / (base_shape === "oval" ? Math.hypot(...shares) : Math.max(...shares));
}
