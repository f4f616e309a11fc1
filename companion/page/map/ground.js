// The mat and its terrain. Each kind has a texture of its own as well as a colour; an unknown kind is hatched.

import { classes, svg } from "../dom.js";
import { hexSides } from "./hexes.js";
import { between, contains, distance, edgeDistance, linePath, rectangle, ringsPath } from "./plane.js";

/** @typedef {[width: number, height: number, path: string]} Texture */

/** @type {Texture} */
const BRICKS = [14, 12, "M0 0H14M0 6H14M3 0V6M10 6V12"];
/** @type {Texture} */
const LEAVES = [17, 15, "M1 5q3 4 6 0M9 12q3 4 6 0"];
/** @type {Texture} */
const WAVES = [24, 12, "M0 6q6 5 12 0t12 0"];
/** @type {Record<string, Texture>} */
const TEXTURES = {
  building: [12, 14, "M0 0H12M0 7H12M3 0V7M9 7V14"],
  wall: BRICKS,
  ruin: [30, 16, "M0 0H22M8 8H30M5 0V8M19 8V16"],
  "low-wall": BRICKS,
  hedge: LEAVES,
  woods: [34, 30, "M3 4h12l-6 12zM20 17h11l-5.5 11z"],
  tree: LEAVES,
  fence: [7, 7, "M0 0L7 7M0 7L7 0"],
  rubble: [24, 22, "M2 3l6-1 1 5-5 1zM14 12l6 2-2 5-5-2zM5 15l3 3M16 4l3 1"],
  hill: [22, 16, "M2 4q5 7 10 0"],
  water: WAVES,
  "deep-water": WAVES,
  marsh: [24, 18, "M2 8h8M6 8V3M14 16h8M18 16v-5"],
  barricade: [10, 10, "M0 0L10 10M-1 9L1 11M9 -1L11 1"],
  scatter: [9, 9, "M1 4.5a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0 -7 0"],
  tower: [50.8, 50.8, "M0 0H50.8M0 0V50.8"],
  floor: [25.4, 25.4, "M0 0H25.4M0 0V25.4"],
  other: [9, 9, "M0 0L9 9"],
};
/** @type {Record<string, number>} */
const LEAFY = { hedge: 9, tree: 8.7, woods: 16 }; // the size of the outline's lobes, in millimetres
/** @type {Record<string, (x: number, y: number) => Child>} */
const FITTINGS = { building: roof, shed: roof, vehicle: cabin, dumpster: lids, pumps, tower: parapet };
const PRINTED = ["area", "invasion-area", "rail", "city", "exit-city", "junction", "exit-junction"]; // the lowest first
const PLAIN = [
  ...PRINTED,
  "vehicle",
  "door",
  "window",
  "doorway",
  "locked-door",
  "barred-window",
  "shed",
  "road",
  "dumpster",
  "pumps",
  "snow",
  "cloud",
  "gas",
  "barge",
  "steamboat",
];
const COLOURS = ["red", "yellow", "green", "blue", "white", "black"]; // a piece that is called by one is painted so
const GROUND = [...PRINTED, "road", "water", "deep-water", "hill"];

export const textures = () =>
  Object.entries(TEXTURES).map(([kind, [width, height, d]]) =>
    svg("pattern", { id: `texture-${kind}`, patternUnits: "userSpaceOnUse", width, height }, svg("path", { d })),
  );

/** @param {Pick<api.View, "table" | "terrain">} view */
export function ground({ table, terrain }) {
  const size = { width: table.width_mm, height: table.depth_mm };
  return [
    svg("rect", { class: "rim", ...size }),
    svg("rect", { class: "mat", ...size }),
    table.square_mm && [grid(table, 1, "grid"), grid(table, 6, "grid major")],
    table.hex_mm && svg("path", { class: "grid hexes", d: hexSides(table).map(linePath).join("") }),
    [...terrain].sort((a, b) => layer(a) - layer(b)).map((one) => piece(one, !table.snaps && isWalkIn(one, terrain))),
  ];
}

/** @param {api.TerrainView} piece */
const layer = ({ kind, height_mm }) =>
  /door|window|cloud|gas/.test(kind) ? 1e6 : GROUND.includes(kind) ? GROUND.indexOf(kind) - GROUND.length : height_mm;

/** @param {api.TableView} table @param {number} every @param {string} name */
function grid({ width_mm, depth_mm, square_mm }, every, name) {
  const step_mm = square_mm * every;
  /** @param {number} side_mm */
  const steps = (side_mm) => Array.from({ length: Math.ceil(side_mm / step_mm - 1.01) }, (_, n) => (n + 1) * step_mm);
  const lines = [
    ...steps(width_mm).map((x) => `M${x} 0V${depth_mm}`),
    ...steps(depth_mm).map((y) => `M0 ${y}H${width_mm}`),
  ];
  return svg("path", { class: name, d: lines.join("") });
}

/**
 * A building that stands open is drawn as a floor plan, since figures go inside.
 * @param {Pick<api.TerrainView, "kind" | "rings_mm">} piece
 * @param {api.TerrainView[]} terrain
 */
export const isWalkIn = ({ kind, rings_mm }, terrain) =>
  kind === "building" && terrain.some((one) => one.kind === "doorway" && edgeDistance(rings_mm, one.label_mm) < 3);

/** @param {api.TerrainView} piece @param {boolean} walkIn */
function piece({ name, kind: drawnKind, rings_mm, label_mm, height_mm, storeys }, walkIn) {
  const isLine = edgeDistance(rings_mm, label_mm) < 2;
  const kind = walkIn ? "floor" : drawnKind;
  const box = rectangle(rings_mm);
  const d = box && kind === "tree" && box.long < 1.2 * box.short ? crown(box) : ringsPath(rings_mm);
  const texture = Object.hasOwn(TEXTURES, kind) ? kind : !PLAIN.includes(kind) && "other";
  const shadow_mm = Math.min(height_mm / 14, 7);
  const lobe_mm = Object.hasOwn(LEAFY, kind) && LEAFY[kind];
  /** @param {string} name @param {number} width */
  const lobes = (name, width) =>
    svg("path", { class: name, d, "stroke-width": width, "stroke-dasharray": `0 ${lobe_mm}` });
  return svg(
    "g",
    {
      class: classes("terrain", isLine && "thin"),
      "data-kind": kind,
      "data-colour": COLOURS.find((colour) => name?.startsWith(`${colour} `)),
    },
    svg("path", { class: "shadow", d, transform: `translate(${shadow_mm} ${-shadow_mm})` }),
    lobe_mm && [lobes("lobes under", lobe_mm + 1), lobes("lobes", lobe_mm - 1.5)],
    svg("path", { class: "body", d }),
    kind === "road" && lane(rings_mm, box),
    texture && svg("path", { class: "texture", d, fill: `url(#texture-${texture})` }),
    (storeys > 1 || (storeys && kind === "ruin")) && stairs(label_mm, storeys),
    box &&
      Object.hasOwn(FITTINGS, kind) &&
      svg(
        "g",
        { transform: `translate(${box.centre}) rotate(${box.angle})` },
        FITTINGS[kind](box.long / 2, box.short / 2),
      ),
  );
}

/**
 * A tree that fills a square is drawn round, with its lobes reaching the square's sides.
 * @param {Rectangle} box
 */
function crown({ centre: [x, y], short }) {
  const r = Math.max(short / 2 - 3, 2);
  return `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0Z`;
}

/**
 * A step for each floor that can be stood on above the ground.
 * @param {Point} at
 * @param {number} storeys
 */
function stairs([x, y], storeys) {
  const step = Math.min(6, 24 / storeys);
  const d = `M${x - (step * (storeys + 1)) / 2} ${y - step * storeys - 10}h${step}${`v${step}h${step}`.repeat(storeys)}`;
  return svg("path", { class: "stairs", d });
}

/** @param {number} x @param {number} y */
function roof(x, y) {
  const ridge = x - y * 0.8;
  return [
    svg("path", { class: "slope dark", d: `M${-x} ${-y}L${-ridge} 0H${ridge}L${x} ${-y}Z` }),
    svg("path", { class: "slope lit", d: `M${-x} ${y}L${-ridge} 0H${ridge}L${x} ${y}Z` }),
    svg("path", {
      class: "ridge",
      d: `M${-x} ${-y}L${-ridge} 0L${-x} ${y}M${x} ${-y}L${ridge} 0L${x} ${y}M${-ridge} 0H${ridge}`,
    }),
  ];
}

/** @param {number} x @param {number} y */
function cabin(x, y) {
  /** @param {string} name @param {number} from @param {number} to @param {number} half */
  const panel = (name, from, to, half) =>
    svg("rect", { class: name, x: from * x, y: -half * y, width: (to - from) * x, height: 2 * half * y, rx: y / 4 });
  if (x > 3.2 * y) return [panel("glass", -0.94, 0.95, 0.84), panel("top", -0.9, 0.82, 0.66)]; // a bus
  return [panel("glass", -0.68, 0.48, 0.76), panel("top", -0.48, 0.16, 0.66), panel("lamp", 0.84, 0.93, 0.72)];
}

/**
 * Down the middle of a straight road, or from corner to corner of one that is cut off by the table's edges.
 * @param {Ring[]} rings
 * @param {Rectangle | null} box
 */
function lane([ring], box) {
  if (box) {
    const transform = `translate(${box.centre}) rotate(${box.angle})`;
    return svg("path", { class: "lane", d: `M${-box.long / 2} 0H${box.long / 2}`, transform });
  }
  /** @type {[Point, Point][]} */
  const across = ring.length === 6 ? [0, 1, 2].map((corner) => [ring[corner], ring[corner + 3]]) : [];
  const [longest] = across.sort((a, b) => distance(...b) - distance(...a));
  return longest && contains([ring], between(...longest, 0.5)) && svg("path", { class: "lane", d: linePath(longest) });
}

/** @param {number} x @param {number} y */
function lids(x, y) {
  return svg("path", { class: "ridge", d: `M${3 - x} ${3 - y}H${x - 3}V${y - 3}H${3 - x}ZM0 ${3 - y}V${y - 3}` });
}

/** @param {number} x @param {number} y */
function pumps(x, y) {
  /** @param {number} middle */
  const pump = (middle) =>
    svg("rect", { class: "pump", x: (middle - 0.22) * x, y: -0.7 * y, width: 0.44 * x, height: 1.4 * y, rx: 2 });
  return [pump(-0.55), pump(0.55)];
}

/** @param {number} x @param {number} y */
function parapet(x, y) {
  return svg("rect", { class: "ridge", x: 7 - x, y: 7 - y, width: 2 * x - 14, height: 2 * y - 14 });
}
