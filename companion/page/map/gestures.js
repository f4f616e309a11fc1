// Fingers, mouse and wheel, as taps, drags, pans and pinches.

import { lens } from "./lens.js";
import { between, distance } from "./plane.js";

const TAP_SLOP_PX = 9;

/**
 * `tap(at_mm)` is a touch that went nowhere. `grab(at_mm)` is asked when one starts to slide: it gives
 * `{ move, drop, cancel }` to take the drag, or nothing to let the map pan. A second finger always pinches.
 * @param {HTMLElement} element
 * @param {{ tap: Setter<Point>, grab: (from_mm: Point) => Drag | null }} handlers
 */
export function listenToGestures(element, { tap, grab }) {
  /** @type {Map<number, Point>} */
  const fingers = new Map();
  /** @type {Point | null} */
  let start_px = null; // set while the touch may still be a tap
  /** @type {Drag | null} */
  let held = null;

  /** @param {MouseEvent} event */
  function place(event) {
    const { left, top } = element.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  function letGo() {
    held?.cancel();
    [held, start_px] = [null, null];
  }

  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    if (event.isPrimary) fingers.clear(); // the end of an earlier touch may never have been reported
    element.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, place(event));
    letGo();
    if (fingers.size === 1) start_px = place(event);
  });

  element.addEventListener("pointermove", (event) => {
    const [from_px, to_px] = [fingers.get(event.pointerId), place(event)];
    if (!from_px || (start_px && distance(start_px, to_px) < TAP_SLOP_PX)) return;
    const other_px = [...fingers.values()].find((at_px) => at_px !== from_px);
    fingers.set(event.pointerId, to_px);
    if (start_px) [held, start_px] = [grab(lens.toTable(start_px)), null];
    if (held) held.move(lens.toTable(to_px));
    else if (!other_px) lens.pull(from_px, to_px);
    else {
      const factor = Math.max(distance(to_px, other_px), 1) / Math.max(distance(from_px, other_px), 1);
      lens.pull(between(from_px, other_px, 0.5), between(to_px, other_px, 0.5), factor);
    }
  });

  element.addEventListener("pointerup", (event) => {
    if (!fingers.delete(event.pointerId)) return;
    if (start_px) tap(lens.toTable(start_px));
    held?.drop(lens.toTable(place(event)));
    [held, start_px] = [null, null];
  });

  element.addEventListener("pointercancel", (event) => fingers.delete(event.pointerId) && letGo());

  element.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const travel_px = event.deltaY * (event.deltaMode ? 30 : 1);
      lens.pull(place(event), place(event), Math.exp(-travel_px / (event.ctrlKey ? 100 : 400)));
    },
    { passive: false },
  );
  // Otherwise Chromium takes a quick drag for a fling, and swallows the next tap as the one that stops it.
  element.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });
  element.addEventListener("gesturestart", (event) => event.preventDefault()); // Safari would zoom the whole page
}
