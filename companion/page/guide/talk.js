// The guide's line to the server, which keeps the draft. Requests go one at a time, in the order they were made.

import { newId, post, upload } from "../link.js";
import { lens } from "../map/lens.js";
import { toast } from "../play.js";
import { change, cornersPart, state } from "../state.js";

const DOUBLE_TAP_MS = 350;
/** @type {Partial<State>} */
const NOTHING_IN_HAND = {
  piece: null,
  sketch: null,
  corners: [],
  hex_taps: null,
  corner: null,
  standing: null,
  member: null,
  cursor_mm: null,
};

/** @type {Promise<GuideReply>} */
let queue = Promise.resolve(null);

/** @param {api.GuideView | null} guide */
export function showGuide(guide) {
  const moved = guide?.step !== state.guide?.step;
  change({ guide, ...(moved && { ...NOTHING_IN_HAND, sheet: null }) });
  if (moved) lens.letGo();
  // After a knock, the old corners are no help.
  if (moved && guide?.step === "corners" && !cornersPart().in_play) change({ corners: cornersPart().corners_px ?? [] });
}

/** @param {() => Promise<GuideReply>} ask @param {boolean} [quiet] */
function inTurn(ask, quiet) {
  change({ waiting: state.waiting + 1, toast: null });
  queue = queue.then(ask).then((answer) => {
    if (answer.reasons.length && !quiet && !answer.asks) toast(answer.reasons);
    change({ waiting: state.waiting - 1, notes: answer.notes ?? [] });
    return answer;
  });
  return queue;
}

/**
 * @template {GuideVerb} Verb
 * @param {Verb} verb
 * @param {api.GuideRequests[Verb]} [body]
 */
export const send = (verb, body, { quiet = false } = {}) =>
  inTurn(() => post(`guide/${verb}`, { id: newId(), ...body }), quiet);

/** @param {"map" | "import" | "games/import"} verb @param {Blob & { name?: string }} file */
export const sendFile = (verb, file, name = file.name) => inTurn(() => upload(`guide/${verb}`, file, name));

/**
 * Another screen takes this one's place, so a double tap must not land on it.
 * @template {GuideVerb} Verb
 * @param {Verb} verb
 * @param {api.GuideRequests[Verb]} [body]
 */
export async function moveOn(verb, body) {
  if (state.busy) return null;
  change({ busy: true });
  const [answer] = await Promise.all([send(verb, body), new Promise((resolve) => setTimeout(resolve, DOUBLE_TAP_MS))]);
  change({ busy: false });
  return answer;
}

/** @param {api.GuideView["step"]} step */
export const go = (step) => moveOn("go", { step });
export const letGo = () => change(NOTHING_IN_HAND);

export function undoEdit() {
  const { corners, corner, standing, guide } = state;
  const last = corners[corner?.index] ? corner.index : corners.length - 1;
  if (corners.length) change({ corners: corners.filter((_, index) => index !== last), corner: null });
  else if (standing?.length) change({ standing: standing.slice(0, -1) });
  else if (guide.can_undo) send("undo");
}
