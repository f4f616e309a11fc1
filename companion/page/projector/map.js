// The map that a screen lying flat shows under the marks. The browser takes it through the homography.

import { byId, patch, svg } from "../dom.js";
import { ground, textures } from "../map/ground.js";

const MARGIN_MM = 100; // for the anchors

let drawn = "";

/** @param {api.ScreenFrame} frame */
export function drawScreenMap({ map, table_to_screen }) {
  const wanted = JSON.stringify(map && [map, table_to_screen]);
  if (wanted === drawn) return;
  drawn = wanted;
  const holder = byId("screen-map");
  // A mark that ran over an anchor would spoil it. Such a screen has the mat square to its sides, in its middle.
  byId("light").style.clipPath = map?.anchors.length ? `inset(0 ${table_to_screen[2] - 5 * table_to_screen[0]}px)` : "";
  if (!map) return patch(holder);
  const { table, art, anchors } = map;
  // It is drawn at about the size that it is shown, or it would be blurred.
  const [a, b, c, d, e, f, g, h, i] = table_to_screen;
  const px_per_mm = Math.min(Math.hypot(a, d) / Math.abs(i), 8);
  const [width_mm, depth_mm] = [table.width_mm + 2 * MARGIN_MM, table.depth_mm + 2 * MARGIN_MM];
  holder.style.transform = new DOMMatrix([a, d, 0, g, b, e, 0, h, 0, 0, 1, 0, c, f, 0, i])
    .translate(-MARGIN_MM, depth_mm - MARGIN_MM)
    .scale(1 / px_per_mm, -1 / px_per_mm)
    .toString();
  const size = { width: width_mm * px_per_mm, height: depth_mm * px_per_mm };
  const mat = { width: table.width_mm, height: table.depth_mm };
  patch(
    holder,
    svg(
      "svg",
      { ...size, viewBox: `${-MARGIN_MM} ${MARGIN_MM - depth_mm} ${width_mm} ${depth_mm}` },
      svg("defs", {}, textures()),
      svg(
        "g",
        { transform: "scale(1 -1)" },
        svg("svg", { ...mat, class: art ? "ground with-art" : "ground" }, art && picture(art), ground(map)),
        anchors.map(anchor),
      ),
    ),
  );
}

/** @param {api.Art} art */
function picture({ id, size_mm: [width, height] }) {
  const query = new URLSearchParams({ id, token: new URLSearchParams(location.search).get("token") });
  const transform = `translate(0 ${height}) scale(1 -1)`;
  return svg("image", { href: `/api/projector/art?${query}`, width, height, preserveAspectRatio: "none", transform });
}

/** @param {api.ShownAnchor} anchor */
function anchor({ at_mm, size_mm, card_mm, rows }) {
  const [cell_mm, half] = [size_mm / rows.length, rows.length / 2];
  const cells = rows.flatMap((row, y) =>
    [...row].map((bit, x) => (bit === "1" ? `M${x - half} ${y - half}h1v1h-1z` : "")),
  );
  return svg(
    "g",
    { class: "anchor", transform: `translate(${at_mm})` },
    svg("rect", { x: -card_mm / 2, y: -card_mm / 2, width: card_mm, height: card_mm }),
    svg("path", { d: cells.join(""), transform: `scale(${cell_mm} ${-cell_mm})` }),
  );
}
