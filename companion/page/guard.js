// A tap is aimed at what was on the screen a moment ago. So a button rests briefly when another page, the camera or
// the game has put it where another was, or changed what it would do. This page's own actions start no such rest.

const REST_MS = 800;
const BUTTONS = "#dock button, #panel button, #sheet button";
/** Those whose words may stay the same though they now answer something else, such as Done, or a die's face. */
const OF_THE_MOMENT = "#dock button, #panel [data-kind], #panel .prompt button";

/** @typedef {{ words: string, box: DOMRect }} Place */

/** @type {{ selector: string, until_ms: number }[]} */
let restingKinds = [];
/** @type {WeakMap<Element, number>} */
const restsUntil = new WeakMap();
/** @type {Place[] | null} The buttons as they were before a change that is yet to be drawn. */
let shown = null;
/** @type {Element | null} The button that was resting when the finger came down on it. */
let touched = null;
let redraw = () => {};

const buttons = () => [...document.querySelectorAll(BUTTONS)];
/** @param {Element} button @returns {Place} */
const placeOf = (button) => ({
  words: (button.querySelector("span") ?? button).textContent,
  box: button.getBoundingClientRect(),
});

/** @param {Element | null} button */
export function isResting(button) {
  const now_ms = performance.now();
  restingKinds = restingKinds.filter(({ until_ms }) => until_ms > now_ms);
  return restsUntil.get(button) > now_ms || restingKinds.some(({ selector }) => button?.matches(selector));
}

/**
 * Call this before drawing a view that this page did not bring about.
 * @param {api.View} before
 * @param {api.View} view
 */
export function guardAgainst(before, view) {
  shown ??= buttons().map(placeOf);
  if (before.revision !== view.revision) {
    const selector = isOnlyAMove(before, view) ? "#undo" : OF_THE_MOMENT;
    restingKinds.push({ selector, until_ms: performance.now() + REST_MS });
    setTimeout(redraw, REST_MS + 1);
  }
}

/**
 * Somebody who moves or places figures must not keep the others from their buttons.
 * @param {api.View} before
 * @param {api.View} view
 */
function isOnlyAMove(before, view) {
  /** @param {api.View} one */
  const places = ({ figures }) => String(figures.map(({ at_mm }) => at_mm));
  const isSameGo = before.save === view.save && before.turn === view.turn && before.headline === view.headline;
  const waits = [before, view].some(({ prompt, orders, undo_request }) => prompt || orders.length || undo_request);
  return isSameGo && !waits && !view.latest.some(({ roll }) => roll) && places(before) !== places(view);
}

/** @param {Place} old @param {Place} place */
function isTakenBy({ words, box }, place) {
  const [x, y] = [box.left + box.width / 2, box.top + box.height / 2];
  const { left, right, top, bottom } = place.box;
  return words !== place.words && left < x && x < right && top < y && y < bottom;
}

/** Call this after each drawing. */
export function markResting() {
  for (const button of buttons()) {
    const place = shown && placeOf(button);
    if (shown?.some((old) => isTakenBy(old, place))) {
      restsUntil.set(button, performance.now() + REST_MS);
      setTimeout(redraw, REST_MS + 1);
    }
    if (isResting(button)) {
      button.classList.add("resting");
      button.setAttribute("aria-disabled", "true");
    }
  }
  shown = null;
}

/** @param {() => void} draw @param {() => void} explain Tells the player why a tap did nothing. */
export function startGuard(draw, explain) {
  redraw = () => {
    draw();
    if (document.querySelector(".resting")) setTimeout(redraw, 50); // a timer may fire a little early
  };
  /** @param {Event} event */
  const buttonOf = ({ target }) => /** @type {Element} */ (target).closest("button");
  /** @param {Event} event */
  function onpointerdown(event) {
    touched = isResting(buttonOf(event)) ? buttonOf(event) : null;
  }
  /** @param {Event} event */
  function onclick(event) {
    const button = buttonOf(event);
    if (button && (button === touched || isResting(button))) {
      event.stopPropagation();
      event.preventDefault();
      explain();
    }
    touched = null;
  }
  addEventListener("pointerdown", onpointerdown, true);
  addEventListener("click", onclick, true);
}
