// Points and paths on the table. Nothing here is a rule: the engine measures.

/** @param {Point} a @param {Point} b */
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
/** @param {Point} a @param {Point} b @param {number} share */
export const between = (a, b, share) => [a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share];
/** @param {Point} a @param {Point} b @param {number} length */
export const towards = (a, b, length) => between(a, b, length / (distance(a, b) || 1));
/** @param {Point} a @param {Point} b */
export const bearing = (a, b) => (Math.atan2(b[1] - a[1], b[0] - a[0]) * 180) / Math.PI;
/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

/** @param {(number | string)[][]} points */
export const linePath = (points) => `M${points.join("L")}`;
/** @param {Ring[]} rings */
export const ringsPath = (rings) => rings.map((ring) => `${linePath(ring)}Z`).join("");

/**
 * Even-odd, as rings are filled.
 * @param {Ring[]} rings
 * @param {Point} point
 */
export function contains(rings, [x, y]) {
  let inside = false;
  for (const ring of rings) {
    ring.forEach(([x1, y1], index) => {
      const [x0, y0] = ring.at(index - 1);
      if (y0 > y !== y1 > y && x < x0 + ((x1 - x0) * (y - y0)) / (y1 - y0)) inside = !inside;
    });
  }
  return inside;
}

/** @param {Point[]} points */
export function bounds(points) {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  return { low: [Math.min(...xs), Math.min(...ys)], high: [Math.max(...xs), Math.max(...ys)] };
}

/**
 * A lone ring that is a rectangle at any angle, as its centre, sides and the long side's bearing. Otherwise null.
 * @param {Ring[]} rings
 */
export function rectangle(rings) {
  if (rings.length !== 1) return null;
  const ring = rings[0].filter((point, index) => distance(point, rings[0].at(index - 1)) > 0.01);
  const corners = ring.filter((point, index) => {
    const [before, after] = [ring.at(index - 1), ring[(index + 1) % ring.length]];
    return distance(before, point) + distance(point, after) - distance(before, after) > 0.01;
  });
  if (corners.length !== 4) return null;
  const [a, b, c, d] = corners;
  const centre = between(a, c, 0.5);
  if (distance(centre, between(b, d, 0.5)) > 1 || Math.abs(distance(a, c) - distance(b, d)) > 2) return null;
  const [long, short] = distance(a, b) >= distance(b, c) ? [a, c] : [c, a];
  return { centre, long: distance(long, b), short: distance(short, b), angle: bearing(long, b) };
}

/**
 * The line pulled taut: each bend is skipped for as long as `isClear(from, to)` allows.
 * @param {Point[]} points
 * @param {(from: Point, to: Point) => boolean} isClear
 * @returns {Point[]}
 */
export function taut(points, isClear) {
  if (points.length < 3) return points;
  let farthest = points.length - 1;
  while (farthest > 1 && !isClear(points[0], points[farthest])) farthest--;
  return [points[0], ...taut(points.slice(farthest), isClear)];
}

/** @param {Point[]} points @param {number} radius */
export function roundedPath(points, radius) {
  const bends = points.slice(1, -1).map((corner, index) => {
    const [from, to] = [points[index], points[index + 2]].map((next) =>
      towards(corner, next, Math.min(radius, distance(corner, next) / 2)),
    );
    return `L${from}Q${corner} ${to}`;
  });
  return `M${points[0]}${bends.join("")}L${points.at(-1)}`;
}

/**
 * The point on any ring's sides that is nearest to this one.
 * @param {Ring[]} rings
 * @param {Point} point
 */
export function nearestOnEdge(rings, point) {
  /** @param {Point} a @param {Point} b */
  const onSide = (a, b) => {
    const along = ((point[0] - a[0]) * (b[0] - a[0]) + (point[1] - a[1]) * (b[1] - a[1])) / (distance(a, b) ** 2 || 1);
    return between(a, b, clamp(along, 0, 1));
  };
  return rings
    .flatMap((ring) => ring.map((corner, index) => onSide(ring.at(index - 1), corner)))
    .reduce((best, one) => (distance(one, point) < distance(best, point) ? one : best), [Infinity, Infinity]);
}

/** @param {Ring[]} rings @param {Point} point */
export const edgeDistance = (rings, point) => distance(point, nearestOnEdge(rings, point));
