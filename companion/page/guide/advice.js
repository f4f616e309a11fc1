// The camera's advice, for a table whose size may not have been given yet.

import { state } from "../state.js";

const WRONG_SIZE = /table's size is wrong.*?(\d+) by (\d+) mm/;
const TAG_PIXELS = /pixels a side/; // worked out from the size, so it means nothing while that is wrong

/** `size_mm` is the size that the anchors give, if it is not the one chosen. The words leave that out. */
export function cameraAdvice() {
  const { message, advice } = state.status.camera;
  const found = [message, ...advice].map((line) => line.match(WRONG_SIZE)).find(Boolean);
  if (!found) return { message, advice, size_mm: null };
  const rest = advice.filter((line) => !WRONG_SIZE.test(line) && !TAG_PIXELS.test(line));
  return { message: WRONG_SIZE.test(message) ? "" : message, advice: rest, size_mm: found.slice(1).map(Number) };
}
