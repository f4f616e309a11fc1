// The map: the ground, which seldom changes, and the marks on it.

import { byId, patch, svg } from "../dom.js";
import { change, state } from "../state.js";
import { figures, inTransit, tags } from "./figures.js";
import { listenToGestures } from "./gestures.js";
import { ground, terrainNames, textures } from "./ground.js";
import { lens } from "./lens.js";
import { orderArrows, orderNumbers } from "./orders.js";
import { areas, cursor, disputes, shapeSigns, sightLines, targetBadges } from "./overlays.js";
import { grab, tap } from "./touch.js";

const LAYERS = {
  areas,
  terrainNames,
  tags,
  sightLines,
  orderArrows,
  shapeSigns,
  figures,
  disputes,
  inTransit,
  orderNumbers,
  targetBadges,
  cursor,
};

let drawnGround = "";
let drawnView = null;
let drawnLens = "";

export function startMap() {
  patch(byId("textures"), textures());
  listenToGestures(byId("map"), { tap, grab });
  new ResizeObserver(() => change()).observe(byId("map"));
}

export function drawMap() {
  const { view } = state;
  const map = byId("map");
  lens.frame(view.table, state.turns, [map.clientWidth, map.clientHeight]);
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
