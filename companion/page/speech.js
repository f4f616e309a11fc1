// Orders, outcomes and disputes, said aloud once each, so that eyes can stay on the table.

import { keep, numbered, openDisputes, putBack, state } from "./state.js";

const MOST_PUT_BACK = 6; // a whole table's list is for reading

const voice = () => (globalThis.SpeechSynthesisUtterance ? globalThis.speechSynthesis : null);
export const canSpeak = () => Boolean(voice());

/** @typedef {{ keys: string[], text: string, lasting?: boolean, amiss?: boolean, done?: boolean }} Saying */

/** @type {{ view: api.View, keys: Set<string> } | null} What the last view had to say. */
let heard = null;
/** @type {Saying[]} */
let queued = [];

/**
 * All that there is to say now. A `lasting` one is still said if the game moves on before its turn comes.
 * @returns {Saying[]}
 */
function news() {
  const { latest, deed, turn, orders, prompt, revision, hushed } = state.view;
  const given = prompt ? [] : numbered(orders);
  /** @param {string} text */
  const isOrdered = (text) => given.some((order) => order.text.includes(text.replace(/\.$/, "")));
  const outcomes = latest.flatMap(({ text, loud, echo, hidden_from }, n) =>
    loud && !echo && !hidden_from.length && !isOrdered(text) ? [{ keys: [`${deed} ${n}`], text, lasting: true }] : [],
  );
  if (hushed) return outcomes;
  /** @param {NumberedOrder} order @param {string | number} list */
  const keysOf = ({ parts }, list) => parts.map(({ kind, figure, to_mm }) => `${list} ${kind} ${figure} ${to_mm}`);
  /** @param {api.OrderView} order */
  const mistake = ({ seen_mm, fix }) => ({
    keys: [`wrong ${seen_mm}`],
    text: `That one is in the wrong place. Move it ${fix}.`,
  });
  return [
    ...outcomes,
    ...(prompt?.action.kind === "answer" ? [{ keys: [`choice ${revision}`], text: prompt.text }] : []),
    ...openDisputes().map(({ text, reasons, seen_mm, is_question }) => ({
      keys: [`${text} ${seen_mm}`],
      text: [is_question ? text : `${text}.`, ...reasons].join(" "),
      amiss: true,
    })),
    ...(putBack().length ? [{ keys: ["back"], text: "The table does not match the game.", amiss: true }] : []),
    ...numbered(putBack())
      .slice(0, MOST_PUT_BACK)
      .map((one) => ({ keys: keysOf(one, "back"), text: `${one.text}.`, amiss: true })),
    ...orders.filter(({ check }) => check === "wrong").map(mistake),
    ...given.map((one) => ({
      keys: keysOf(one, turn),
      text: `${one.text}.`,
      lasting: one.kind === "attack",
      done: one.check === "done",
    })),
  ];
}

/** Nothing is said of what was there when the page opened, nor of what an undo brings back. */
export function speakNews() {
  if (!state.view || state.replay || heard?.view === state.view) return;
  const [before, { view }, all] = [heard, state, news()];
  heard = { view, keys: new Set(all.flatMap(({ keys }) => keys)) };
  if (!before || state.guide) return;
  const undone = view.rewinds !== before.view.rewinds && view.deed <= before.view.deed;
  const fresh = all.filter(({ keys, amiss }) => (amiss || !undone) && keys.some((key) => !before.keys.has(key)));
  const jumped = view.rewinds !== before.view.rewinds || view.save !== before.view.save;
  /** @param {Saying} saying */
  const isWanted = ({ keys, lasting }) => (lasting && !jumped) || keys.some((key) => heard.keys.has(key));
  if (voice()?.speaking && !queued.every(isWanted)) say(hush().filter(isWanted));
  say(fresh);
}

export function sayAgain() {
  hush();
  const all = news().filter(({ done }) => !done);
  const told = state.view.latest.filter(({ echo, loud }) => echo && loud);
  say(
    [...told, ...all].map((one) => /** @type {Saying} */ ({ keys: [], ...one })),
    true,
  );
}

export function toggleSpeech() {
  hush();
  keep({ speaks: !state.speaks });
  say([{ keys: [], text: "Orders will be spoken." }]);
}

/** @param {Saying[]} items */
function say(items, asked = false) {
  if (!voice() || !(state.speaks || asked)) return;
  for (const item of items) {
    const utterance = new SpeechSynthesisUtterance(item.text);
    utterance.lang = "en";
    const entry = { ...item, utterance }; // held, or a browser may collect it before it ends
    utterance.onend = () => {
      queued = queued.filter((other) => other !== entry);
    };
    utterance.onerror = utterance.onend;
    queued.push(entry);
    voice().speak(utterance);
  }
}

/** Gives what had not been said to its end. */
function hush() {
  const unsaid = queued;
  queued = [];
  voice()?.cancel();
  return unsaid;
}

/** iOS stays silent until something is spoken inside a tap. */
export function startSpeech() {
  function unlock() {
    if (!state.speaks) return;
    for (const name of ["click", "touchend"]) removeEventListener(name, unlock, true);
    voice()?.speak(new SpeechSynthesisUtterance(""));
  }
  for (const name of ["click", "touchend"]) addEventListener(name, unlock, true);
}
