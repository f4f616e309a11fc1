// The mat's four corners in the camera's picture: their order, and the grid between them. Rows count downwards.

import { hexSides } from "../map/hexes.js";
import { distance } from "../map/plane.js";

const LEAST_SIDE_PX = 50;
const NEARLY_SQUARE = 1.15;

/** @param {Point[]} ring @param {number} turns */
const turned = (ring, turns) => ring.map((_, index) => ring[(index + turns) % 4]);
/** @param {Point[]} ring */
const sidesPx = (ring) => ring.map((at_px, index) => distance(at_px, ring[(index + 1) % 4]));

/**
 * Corners in any order, as south-west first and then anticlockwise. South is where it was before, if that is known.
 * Otherwise it is the lowest edge in the picture that can be the mat's width.
 * @param {Point[]} corners_px
 * @param {api.TableView} table
 * @param {Point[] | null} were_px
 */
export function inOrder(corners_px, { width_mm, depth_mm }, were_px) {
  const [x, y] = [0, 1].map((axis) => corners_px.reduce((sum, at_px) => sum + at_px[axis] / 4, 0));
  const ring = [...corners_px].sort((a, b) => Math.atan2(y - a[1], a[0] - x) - Math.atan2(y - b[1], b[0] - x));
  const isOblong = Math.max(width_mm / depth_mm, depth_mm / width_mm) > NEARLY_SQUARE;
  /** @param {Point[]} order */
  function misfit(order) {
    if (were_px) return order.reduce((sum, at_px, index) => sum + distance(at_px, were_px[index]), 0);
    const [south, east, north, west] = sidesPx(order);
    const isAcross = isOblong && south + north > east + west !== width_mm > depth_mm;
    return (isAcross ? 1e6 : 0) - order[0][1] - order[1][1];
  }
  return [0, 1, 2, 3].map((turns) => turned(ring, turns)).sort((a, b) => misfit(a) - misfit(b))[0];
}

/** @param {Point[]} ring */
export const turnedOnce = (ring) => turned(ring, 1);

/**
 * Whether a camera could see a rectangle so.
 * @param {Point[]} ring
 */
export function isMat(ring) {
  const turnsLeft = ring.every(([x0, y0], index) => {
    const [[x1, y1], [x2, y2]] = turned(ring, index).slice(1);
    return (x1 - x0) * (y2 - y1) < (y1 - y0) * (x2 - x1);
  });
  return turnsLeft && Math.min(...sidesPx(ring)) >= LEAST_SIDE_PX;
}

/**
 * The homography from shares of the mat's width and depth to pixels.
 * @param {Point[]} ring
 * @returns {(east: number, north: number) => Point}
 */
export function projection([[x0, y0], [x1, y1], [x2, y2], [x3, y3]]) {
  const [skew_x, skew_y] = [x0 - x1 + x2 - x3, y0 - y1 + y2 - y3];
  const area = (x1 - x2) * (y3 - y2) - (x3 - x2) * (y1 - y2);
  const g = (skew_x * (y3 - y2) - skew_y * (x3 - x2)) / area;
  const h = (skew_y * (x1 - x2) - skew_x * (y1 - y2)) / area;
  return (east, north) =>
    [
      [x0, x1, x3],
      [y0, y1, y3],
    ].map(([a, b, d]) => (a + (b - a + g * b) * east + (d - a + h * d) * north) / (1 + g * east + h * north));
}

/**
 * The lines of the mat's grid, or its quarters if it has none.
 * @param {Point[]} ring
 * @param {api.TableView} table
 */
export function gridLines(ring, table) {
  const { width_mm, depth_mm, square_mm } = table;
  const toPx = projection(ring);
  if (table.hex_mm) return hexSides(table).map((side) => side.map(([x, y]) => toPx(x / width_mm, y / depth_mm)));
  /** @param {number} side_mm */
  function shares(side_mm) {
    const step = square_mm ? square_mm / side_mm : 0.5;
    return Array.from({ length: Math.ceil(1 / step - 1.01) }, (_, index) => (index + 1) * step);
  }
  return [
    ...shares(width_mm).map((east) => [toPx(east, 0), toPx(east, 1)]),
    ...shares(depth_mm).map((north) => [toPx(0, north), toPx(1, north)]),
  ];
}
