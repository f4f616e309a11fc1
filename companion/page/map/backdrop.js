// The camera's picture, straightened, under the map.

import { svg } from "../dom.js";
import { address } from "../link.js";
import { change, showsPicture, state } from "../state.js";

/** @type {api.Events["overhead"]} */
let newest = null;
let loading = false;

/**
 * One loads at a time, out of sight, and only while it is wanted or there is none.
 * @param {api.Events["overhead"]} overhead
 */
export function loadOverhead(overhead = newest) {
  newest = overhead;
  if (!overhead) return state.overhead && change({ overhead: null });
  if (loading || state.overhead?.name === overhead.name || (state.overhead && !showsPicture())) return;
  loading = true;
  const image = new Image();
  /** @param {Event} event */
  const settle = ({ type }) => {
    loading = false;
    if (type === "load" && newest) change({ overhead: { ...overhead, href: image.src } });
    else if (newest === overhead) newest = state.overhead;
  };
  image.addEventListener("load", settle);
  image.addEventListener("error", settle);
  image.src = address("overhead", { name: overhead.name });
}

export function backdrop() {
  loadOverhead();
  if (!showsPicture()) return null;
  const { href, bounds_mm, nudge_mm } = state.overhead;
  const [west, south, east, north] = bounds_mm;
  // A nudge shows at once, before the camera has made a picture with it.
  const [dx, dy] = nudge_mm.map((value, axis) => (state.guide ? value - state.guide.rig.nudge_mm[axis] : 0));
  return svg("image", {
    href,
    width: east - west,
    height: north - south,
    preserveAspectRatio: "none",
    transform: `translate(${west + dx} ${north + dy}) scale(1 -1)`,
  });
}
