// The story: the whole log, and the game shown again on the map. Both only ask; neither changes the game.

import { post } from "./link.js";
import { showView, toast, unpick } from "./play.js";
import { change, state } from "./state.js";

const SCENE_MS = 1500;
const QUIET_SCENE_MS = 700;

/** @type {number | null} */
let timer = null;

export async function openStory() {
  const { focus, reasons } = await post("ask", { story: true });
  if (reasons.length) toast(reasons);
  else change({ sheet: { name: "story", chapters: /** @type {api.Answers["story"]} */ (focus) } });
}

/**
 * While it runs, `state.view` is the scene, and the game's own view waits in `replay.live`.
 * @param {number} number
 */
export function startReplay(number, playing = false) {
  unpick();
  change({ sheet: null, replay: { live: state.view, last: number, ...state.replay, number, playing } });
  showScene(number, playing);
}

/** @param {number} number */
export async function showScene(number, playing = false) {
  clearTimeout(timer);
  const asked = { ...state.replay, number, playing };
  change({ replay: asked });
  const { focus, reasons } = await post("ask", { scene: number });
  if (state.replay?.number !== number) return;
  if (reasons.length) {
    endReplay();
    return toast(reasons);
  }
  const scene = /** @type {api.Answers["scene"]} */ (focus);
  const goesOn = state.replay.playing && scene.number < scene.last;
  change({
    view: scene.view,
    order: null,
    replay: { ...state.replay, number: scene.number, last: scene.last, playing: goesOn },
  });
  clearTimeout(timer);
  if (goesOn)
    timer = setTimeout(() => showScene(number + 1, true), scene.view.latest.length ? SCENE_MS : QUIET_SCENE_MS);
}

export function endReplay() {
  clearTimeout(timer);
  const { live } = state.replay;
  change({ replay: null, order: null, view: live });
  showView(live);
}
