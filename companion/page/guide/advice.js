// The camera's advice, for a table whose size may not have been given yet.

import { state } from "../state.js";

/** `size_mm` is the size that the anchors give, if it is not the one chosen. The words leave that out. */
export function cameraAdvice() {
  const { message, advice, table_mm, size_advice } = state.status.camera;
  /** @param {string} words */
  const isOfSize = (words) => size_advice.some((sentence) => words.includes(sentence));
  const rest = advice.filter((line) => !isOfSize(line));
  return { message: isOfSize(message) ? "" : message, advice: rest, size_mm: table_mm };
}
