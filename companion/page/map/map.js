// The map: the ground, which seldom changes, and the marks on it.

import { byId, patch, svg } from "../dom.js";
import { change, state } from "../state.js";
import { figures, inTransit, tags } from "./figures.js";
import { listenToGestures } from "./gestures.js";
import { ground, terrainNames, textures } from "./ground.js";
import { labels } from "./labels.js";
import { lens } from "./lens.js";
import { attackArrows, orderArrows, orderNumbers } from "./orders.js";
import { areas, cursor, disputes, sightLines, spots } from "./overlays.js";
import { grab, tap } from "./touch.js";

const LAYERS = {
  areas,
  terrainNames,
  tags,
  sightLines,
  orderArrows,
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
let drawnView = null;
let drawnLens = "";
let framedOrders = false;

export function startMap() {
  patch(byId("textures"), textures());
  listenToGestures(byId("map"), { tap, grab });
  new ResizeObserver(() => change()).observe(byId("map"));
}

/** New orders are brought into sight, and close enough to read. Once they are done, the whole table is back. */
function followOrders({ orders, figures: all }) {
  if (orders.length > 0 === framedOrders) return;
  framedOrders = orders.length > 0;
  const ordered_mm = orders.flatMap(({ kind, to_mm, path_mm }) => (kind === "spawn" ? [to_mm] : [to_mm, ...path_mm]));
  const landmarks_mm = all.filter(({ team }) => team === 0).map(({ at_mm }) => at_mm);
  if (framedOrders) lens.takeIn([...ordered_mm, ...landmarks_mm]);
  else lens.fit();
}

export function drawMap() {
  const { view } = state;
  const map = byId("map");
  lens.frame(view.table, state.turns, [map.clientWidth, map.clientHeight]);
  followOrders(view);
  const { a, b, c, d, e, f } = lens.matrix;
  byId("world").setAttribute("transform", `matrix(${[a, b, c, d, e, f]})`);
  const wantedGround = view === drawnView ? drawnGround : JSON.stringify([view.table, view.terrain]);
  if (wantedGround !== drawnGround) patch(byId("ground"), ground(view));
  map.classList.toggle("steady", drawnLens === String([a, b])); // figures glide when they move, not when the lens does
  [drawnView, drawnGround, drawnLens] = [view, wantedGround, String([a, b])];
  patch(
    byId("marks"),
    Object.entries(LAYERS).map(([name, layer]) => svg("g", { key: name }, layer())),
  );
}
