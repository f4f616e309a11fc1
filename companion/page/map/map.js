// The map: the ground, which seldom changes, and the marks on it.

import { byId, patch, svg } from "../dom.js";
import { currentStep } from "../guide/guide.js";
import { change, isSettingUp, showsPicture, state } from "../state.js";
import { spotlitStep } from "../steps.js";
import { backdrop } from "./backdrop.js";
import { figures, inTransit, strangerRings, tags } from "./figures.js";
import { frameAction } from "./framing.js";
import { listenToGestures } from "./gestures.js";
import { ground, textures } from "./ground.js";
import { labels } from "./labels.js";
import { lens } from "./lens.js";
import { terrainNames } from "./names.js";
import { attackArrows, footprints, leftBehind, orderArrows, orderSigns } from "./orders.js";
import { areas, cursor, disputes, hatching, sightLines, spots } from "./overlays.js";
import { grab, tap } from "./touch.js";

const LAYERS = {
  hatching,
  areas,
  terrainNames,
  tags,
  strangerRings,
  sightLines,
  spots,
  footprints,
  leftBehind,
  others: () => figures(({ team }) => team !== 0),
  orderArrows,
  heroes: () => figures(({ team }) => team === 0),
  attackArrows,
  disputes,
  inTransit,
  orderSigns,
  labels,
  cursor,
};

let drawnGround = "";
/** @type {api.View | api.GuideView | null} */
let drawnSource = null;
let drawnLens = "";
/** @type {DOMMatrix | null} */
let drawnMatrix = null;

const GLIDE_MS = 380;
const prefersStill = matchMedia("(prefers-reduced-motion: reduce)");

export function startMap() {
  patch(byId("textures"), textures());
  listenToGestures(byId("map"), { tap, grab });
  new ResizeObserver(() => change()).observe(byId("map"));
}

/** @param {DOMMatrix} matrix */
const written = ({ a, b, c, d, e, f }) => `matrix(${[a, b, c, d, e, f]})`;

/** When the map moves by itself it glides, so that the eye can tell where it went. */
function moveWorld(glides = false) {
  const [world, from, to] = [byId("world"), drawnMatrix, lens.matrix];
  drawnMatrix = to;
  if (from && written(from) === written(to)) return;
  for (const running of world.getAnimations()) running.cancel();
  world.setAttribute("transform", written(to));
  if (glides && from && !prefersStill.matches)
    world.animate({ transform: [written(from), written(to)] }, { duration: GLIDE_MS, easing: "ease-in-out" });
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
  moveWorld(frameAction(String([state.turns, map.clientWidth, map.clientHeight])));
  const { a, b } = lens.matrix;
  const wantedGround = source === drawnSource ? drawnGround : JSON.stringify([table, terrain]);
  if (wantedGround !== drawnGround) patch(byId("ground"), ground({ table, terrain }));
  patch(byId("backdrop"), backdrop());
  map.classList.toggle("over-picture", showsPicture());
  map.classList.toggle("spotlit", Boolean(spotlitStep()));
  map.classList.toggle("steady", drawnLens === String([a, b])); // figures glide when they move, not when the lens does
  [drawnSource, drawnGround, drawnLens] = [source, wantedGround, String([a, b])];
  patch(
    byId("marks"),
    Object.entries(layers).map(([name, layer]) => svg("g", { key: name }, layer())),
  );
}
