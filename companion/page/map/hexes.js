// A table's hexes. Flat tops are pointy ones with the axes swapped, so sums are done along and across their lines.

import { distance } from "./plane.js";

const PITCH = Math.sqrt(3) / 2; // from one line of hexes to the next, in hexes
const EDGE_MM = 1e-3; // a centre this near to the table's edge is not on the table

/** @param {api.TableView} table @param {Point} pair @returns {Point} */
const swapped = ({ hex_top }, [a, b]) => (hex_top === "flat" ? [b, a] : [a, b]);

/**
 * The centres of the hexes that reach into a box, and a few more, as along and across.
 * @param {api.TableView} table
 * @param {Point} low_mm
 * @param {Point} high_mm
 */
function centres(table, low_mm, high_mm) {
  const size = table.hex_mm;
  const [[u0, v0], low, high] = [table.hex_origin_mm, low_mm, high_mm].map((pair) => swapped(table, pair));
  const found = [];
  for (let line = Math.floor((low[1] - v0) / size / PITCH) - 1; v0 + (line - 2) * size * PITCH < high[1]; line++) {
    const start = u0 + (line * size) / 2;
    for (let n = Math.floor((low[0] - start) / size) - 1; start + (n - 2) * size < high[0]; n++)
      found.push([start + n * size, v0 + line * size * PITCH]);
  }
  return found;
}

/**
 * The centre of the nearest hex that is on the table.
 * @param {api.TableView} table
 * @param {Point} at_mm
 */
export function hexCentre(table, at_mm) {
  const sides_mm = [table.width_mm, table.depth_mm];
  const near = centres(table, at_mm, at_mm)
    .map((pair) => swapped(table, pair))
    .filter((centre) => centre.every((value, axis) => value > EDGE_MM && value < sides_mm[axis] - EDGE_MM));
  return near.sort((a, b) => distance(a, at_mm) - distance(b, at_mm))[0] ?? at_mm;
}

/**
 * The part of a side that is on the table, if any is.
 * @param {Point[]} side
 * @param {number[]} sides_mm
 */
function cut([from, to], sides_mm) {
  let [first, last] = [0, 1];
  for (const axis of [0, 1]) {
    const shares = [0, sides_mm[axis]].map((edge) => (edge - from[axis]) / (to[axis] - from[axis]));
    [first, last] = [Math.max(first, Math.min(...shares)), Math.min(last, Math.max(...shares))];
  }
  /** @param {number} share */
  const at = (share) => from.map((value, axis) => Math.round(100 * (value + share * (to[axis] - value))) / 100);
  return first < last ? [[at(first), at(last)]] : [];
}

let known = { key: "", sides: /** @type {Point[][]} */ ([]) };

/**
 * Every side of every hex, once. The same table gets the same list.
 * @param {api.TableView} table
 */
export function hexSides(table) {
  const key = JSON.stringify(table);
  if (key === known.key) return known.sides;
  const [half, third] = [table.hex_mm / 2, (table.hex_mm * PITCH) / 3];
  const sides_mm = [table.width_mm, table.depth_mm];
  const sides = centres(table, [0, 0], sides_mm).flatMap(([u, v]) => {
    const corners = [
      [u + half, v + third],
      [u, v + 2 * third],
      [u - half, v + third],
      [u - half, v - third],
    ].map((pair) => swapped(table, pair));
    return [0, 1, 2].flatMap((n) => cut(corners.slice(n, n + 2), sides_mm));
  });
  known = { key, sides };
  return sides;
}
