// The map: the ground, which seldom changes, and the marks on it.

import { byId, patch, svg } from "../dom.js";
import { currentStep } from "../guide/guide.js";
import { change, isSettingUp, showsPicture, state } from "../state.js";
import { backdrop } from "./backdrop.js";
import { figures, inTransit, strangerRings, tags } from "./figures.js";
import { listenToGestures } from "./gestures.js";
import { ground, textures } from "./ground.js";
import { labels } from "./labels.js";
import { lens } from "./lens.js";
import { terrainNames } from "./names.js";
import { attackArrows, footprints, leftBehind, orderArrows, orderNumbers } from "./orders.js";
import { areas, cursor, disputes, hatching, sightLines, spots } from "./overlays.js";
import { grab, tap } from "./touch.js";

const LAYERS = {
  hatching,
  areas,
  terrainNames,
  tags,
  strangerRings,
  sightLines,
  footprints,
  orderArrows,
  leftBehind,
  spots,
  figures,
  attackArrows,
  disputes,
  inTransit,
  orderNumbers,
  labels,
  cursor,
};

let drawnGround = "";
/** @type {api.View | api.GuideView | null} */
let drawnSource = null;
let drawnLens = "";
let framedOrders = false;

export function startMap() {
  patch(byId("textures"), textures());
  listenToGestures(byId("map"), { tap, grab });
  new ResizeObserver(() => change()).observe(byId("map"));
}

const SURROUNDINGS_MM = 60; // off the grid, an order is followed by the landmarks round it
/** @param {Point} at_mm @param {number} sign */
const aside = (at_mm, sign) => at_mm.map((value) => value + sign * SURROUNDINGS_MM);

/**
 * New orders are brought into sight, and close enough to read. Once they are done, the whole table is back.
 * @param {Pick<api.View, "orders" | "figures" | "table">} view
 */
function followOrders({ orders, figures: all, table }) {
  if (orders.length > 0 === framedOrders) return;
  framedOrders = orders.length > 0;
  const ordered_mm = orders.flatMap(({ kind, to_mm, path_mm, reused_mm }) =>
    kind === "spawn" ? [to_mm, reused_mm ?? to_mm] : [to_mm, ...path_mm],
  );
  const landmarks_mm = all.filter(({ team }) => team === 0).map(({ at_mm }) => at_mm);
  const clear_mm = table.snaps ? [] : ordered_mm.flatMap((at_mm) => [-1, 1].map((sign) => aside(at_mm, sign)));
  if (framedOrders) lens.takeIn([...ordered_mm, ...clear_mm, ...landmarks_mm]);
  else lens.fit();
}

/** The game's map, or the guide's. */
function scene() {
  if (!isSettingUp())
    return { source: state.view, table: state.view.table, terrain: state.view.terrain, layers: LAYERS };
  const { guide } = state;
  const { terrain = guide.terrain, margin_mm, layers } = currentStep().scene?.() ?? {};
  const all = { terrainNames: () => terrainNames(terrain), ...layers, cursor };
  return { source: guide, table: guide.table, terrain, margin_mm, layers: all };
}

export function drawMap() {
  const { source, table, terrain, margin_mm, layers } = scene();
  const map = byId("map");
  lens.frame(table, state.turns, [map.clientWidth, map.clientHeight], margin_mm);
  const waits = isSettingUp() || state.replay || state.view.prompt; // more orders may follow the answer
  followOrders(waits ? { orders: [], figures: [], table } : state.view);
  const { a, b, c, d, e, f } = lens.matrix;
  byId("world").setAttribute("transform", `matrix(${[a, b, c, d, e, f]})`);
  const wantedGround = source === drawnSource ? drawnGround : JSON.stringify([table, terrain]);
  if (wantedGround !== drawnGround) patch(byId("ground"), ground({ table, terrain }));
  patch(byId("backdrop"), backdrop());
  map.classList.toggle("over-picture", showsPicture());
  map.classList.toggle("steady", drawnLens === String([a, b])); // figures glide when they move, not when the lens does
  [drawnSource, drawnGround, drawnLens] = [source, wantedGround, String([a, b])];
  patch(
    byId("marks"),
    Object.entries(layers).map(([name, layer]) => svg("g", { key: name }, layer())),
  );
}
