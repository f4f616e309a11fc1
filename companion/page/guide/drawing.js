// What a finger does on the map in the terrain step, and what is drawn under it.

import { svg } from "../dom.js";
import { lens } from "../map/lens.js";
import { contains, distance, edgeDistance, linePath, ringsPath } from "../map/plane.js";
import { change, showsPicture, state, terrainPart } from "../state.js";
import { send } from "./talk.js";

const FINGER_PX = 22;
const EDGE_PX = 12;
const SPOT_MM = 18;
const SPOT_CORNERS = 8;
const MAX_POINTS = 1500;
const STROKE_POINTS = 24; // the server takes a handful of points for tapped corners
/** @type {Record<string, keyof State["kinds"]>} By tool. The others draw areas. */
const DRAWN_AS = { wall: "line", spot: "spot" };

/** @param {string} kind */
const isOpening = (kind) => kind === "door" || kind === "window";
/** @param {Point[]} points */
const rounded = (points) => points.map((point) => point.map((value) => Math.round(value * 10) / 10));
/** @param {Point} corner @param {Point} opposite */
const box = ([x0, y0], [x1, y1]) => [
  [x0, y0],
  [x1, y0],
  [x1, y1],
  [x0, y1],
];

export const pickedPiece = () => state.guide.terrain.find((piece) => piece.name === state.piece?.name);
/** @param {api.TerrainView} piece */
const roofOf = (piece) => showsPicture() && terrainPart().roofs.find((roof) => roof.name === piece.name);
/** @param {api.TerrainView} piece */
const isSquared = (piece) => terrainPart().squared.includes(piece.name);
export const drawnAs = () => DRAWN_AS[state.tool] ?? "area";
const kindToDraw = () => (isOpening(state.tool) ? state.tool : state.kinds[drawnAs()]);
/** @param {api.TerrainView} piece */
const isRegion = ({ kind }) => kind.endsWith("area"); // of a printed map: others are drawn on it, and up to its edge

/** @param {Point} centre_mm @param {number} radius_mm */
function circle([x, y], radius_mm) {
  /** @param {number} turn */
  const corner = (turn) => [x + radius_mm * Math.cos(turn), y + radius_mm * Math.sin(turn)];
  return Array.from({ length: SPOT_CORNERS }, (_, n) => corner((2 * Math.PI * n) / SPOT_CORNERS));
}

/**
 * On a clean drawing, boxes and walls keep to the grid. On the picture they go where the real thing is.
 * @param {Point} at_mm
 */
function snapped(at_mm) {
  const { square_mm } = state.guide.table;
  return square_mm && !showsPicture() ? at_mm.map((value) => Math.round(value / square_mm) * square_mm) : at_mm;
}

/** @param {api.TerrainView} piece @param {Point} at_mm */
function gap_mm(piece, at_mm) {
  const roof = roofOf(piece);
  const outlines = [piece.rings_mm, ...(roof ? [[roof.points_mm]] : [])];
  return Math.min(...outlines.map((rings) => (contains(rings, at_mm) ? 0 : edgeDistance(rings, at_mm))));
}

/**
 * Of those under the finger, the smallest: a door before its wall, a tree before its hill.
 * @param {Point} at_mm
 */
function pieceAt(at_mm) {
  /** @param {api.TerrainView} piece */
  const girth = ({ rings_mm }) => Math.max(...rings_mm.flat().map((corner) => distance(corner, rings_mm[0][0])));
  /** @param {api.TerrainView} piece */
  const isWellIn = (piece) => gap_mm(piece, at_mm) === 0 && edgeDistance(piece.rings_mm, at_mm) > lens.mm(FINGER_PX);
  /** @param {api.TerrainView} piece */
  const isHit = (piece) =>
    isRegion(piece) ? drawnAs() === "area" && isWellIn(piece) : gap_mm(piece, at_mm) <= lens.mm(EDGE_PX);
  return state.guide.terrain.filter(isHit).sort((a, b) => girth(a) - girth(b))[0];
}

/** @param {Promise<GuideReply>} answering */
async function settle(answering) {
  const { picked, reasons } = await answering;
  change({ sketch: null, ...(!reasons.length && { piece: picked && { name: picked, fresh: true } }) });
}

/** @param {api.Draw["shape"]} shape @param {Point[]} points_mm */
function draw(shape, points_mm) {
  change({ corners: [], sketch: shape === "opening" ? null : { points_mm, closed: shape === "outline" } });
  const how = { on_picture: showsPicture(), reach_mm: Math.min(lens.mm(FINGER_PX) + 10, 200) };
  settle(send("draw", { kind: kindToDraw(), shape, points_mm: rounded(points_mm), ...how }));
}

/** @param {Point[]} points_mm */
function paint(points_mm) {
  const piece = pickedPiece();
  settle(send("paint", { kind: kindToDraw(), points_mm: rounded(points_mm), piece: piece?.name }));
}

export const finishCorners = () => draw("outline", state.corners);

/** @param {Point} at_mm */
function tapCorner(at_mm) {
  const { tool, corners } = state;
  if (tool === "trace") {
    if (corners.length > 2 && distance(corners[0], at_mm) < lens.mm(EDGE_PX)) finishCorners();
    else change({ corners: [...corners, at_mm] });
  } else if (!corners.length) change({ corners: [snapped(at_mm)] });
  else if (tool === "box") draw("outline", box(corners[0], snapped(at_mm)));
  else draw("line", [corners[0], snapped(at_mm)]);
}

/** @param {Point} at_mm */
export function tap(at_mm) {
  const { tool, corners, piece } = state;
  const hit = !corners.length && pieceAt(at_mm);
  const picked = pickedPiece();
  if (isOpening(tool) && !(hit && isOpening(hit.kind))) draw("opening", [at_mm]);
  else if (tool === "squares" && (!hit || gap_mm(hit, at_mm) > 0 || (hit === picked && isSquared(hit)))) paint([at_mm]);
  else if (hit) change({ piece: hit === picked && !piece.fresh ? null : { name: hit.name } });
  else if (tool === "spot") draw("outline", circle(at_mm, SPOT_MM));
  else if (picked) change({ piece: null });
  else tapCorner(at_mm);
}

/**
 * A piece that was tapped follows the finger. One just drawn does so only from inside, so the next can touch it.
 * @param {api.TerrainView} piece
 * @param {Point} at_mm
 */
function isHeld(piece, at_mm) {
  if (!state.piece.fresh) return gap_mm(piece, at_mm) <= lens.mm(FINGER_PX);
  const drawsAreas = state.tool === "trace" || state.tool === "box";
  return drawsAreas && gap_mm(piece, at_mm) === 0 && edgeDistance(piece.rings_mm, at_mm) > lens.mm(EDGE_PX);
}

/** @param {Point} from_mm */
export function grab(from_mm) {
  const piece = pickedPiece();
  const cancel = () => change({ sketch: null });
  if (piece && isHeld(piece, from_mm)) return { cancel, ...carrying(piece, from_mm) };
  change({ corners: [], ...(state.tool !== "squares" && { piece: null }) });
  return { cancel, ...(["trace", "squares"].includes(state.tool) ? stroking(from_mm) : stretching(from_mm)) };
}

/** @param {api.TerrainView} piece @param {Point} from_mm @returns {Omit<Drag, "cancel">} */
function carrying(piece, from_mm) {
  /** @param {Point} at_mm */
  function by_mm(at_mm) {
    const slid_mm = at_mm.map((value, axis) => value - from_mm[axis]);
    return isOpening(piece.kind) ? slid_mm : snapped(slid_mm);
  }
  return {
    move: (at_mm) => change({ sketch: { by_mm: by_mm(at_mm) } }),
    drop: (at_mm) => send("shift", { piece: piece.name, by_mm: by_mm(at_mm) }).then(() => change({ sketch: null })),
  };
}

/** @param {Point} from_mm */
function stroking(from_mm) {
  const points_mm = [from_mm];
  /** @param {Point} at_mm */
  function move(at_mm) {
    const last_mm = points_mm.at(-1);
    const steps = Math.min(Math.floor(distance(last_mm, at_mm) / Math.min(lens.mm(4), 5)), STROKE_POINTS * 4);
    for (let step = 1; step <= steps; step++)
      points_mm.push(last_mm.map((value, axis) => value + ((at_mm[axis] - value) * step) / steps));
    change({ sketch: { points_mm } });
  }
  /** @param {Point} at_mm */
  function drop(at_mm) {
    move(at_mm);
    const every = Math.ceil(points_mm.length / MAX_POINTS);
    const thinned_mm = points_mm.filter((_, index) => index % every === 0);
    if (state.tool === "squares") paint(thinned_mm);
    else draw("outline", thinned_mm);
  }
  return { move, drop };
}

/** @param {Point} from_mm @returns {Omit<Drag, "cancel">} */
function stretching(from_mm) {
  const closed = state.tool === "box" || state.tool === "spot";
  /** @type {(at_mm: Point) => Point} */
  const place = isOpening(state.tool) ? (at_mm) => at_mm : snapped;
  /** @param {Point} at_mm */
  function points(at_mm) {
    if (state.tool === "spot") return circle(from_mm, distance(from_mm, at_mm));
    return closed ? box(place(from_mm), place(at_mm)) : [place(from_mm), place(at_mm)];
  }
  return {
    move: (at_mm) => change({ sketch: { points_mm: points(at_mm), closed } }),
    drop: (at_mm) => draw(closed ? "outline" : "line", points(at_mm)),
  };
}

/** @param {string} name @param {string} d @param {Attributes} more */
const stroke = (name, d, more = {}) =>
  ["ink-casing", `ink ${name}`].map((one) => svg("path", { class: one, d, ...more }));
/** @param {State["sketch"]} shape */
const pathOf = ({ points_mm, closed }) => (closed ? ringsPath([points_mm]) : linePath(points_mm));

export function roofs() {
  return showsPicture() && terrainPart().roofs.map((roof) => svg("path", { class: "roof", d: pathOf(roof) }));
}

export function sketch() {
  const { sketch: shape, corners } = state;
  const piece = pickedPiece();
  return [
    piece && stroke("picked", ringsPath(piece.rings_mm), { transform: `translate(${shape?.by_mm ?? 0})` }),
    shape?.points_mm && stroke("wet", pathOf(shape)),
    corners.length > 1 && stroke("wet", linePath(corners)),
    corners.map((at_mm, index) => svg("circle", { class: "corner", r: index ? 5 : 9, transform: lens.sign(at_mm) })),
  ];
}
