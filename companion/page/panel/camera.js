// The camera's picture, and its health in words.

import { byId, html } from "../dom.js";
import { cameraAdvice } from "../guide/advice.js";
import { note, offer } from "../guide/fields.js";
import { go, send } from "../guide/talk.js";
import { address, chooseFile, upload } from "../link.js";
import { toast } from "../play.js";
import { change, isHost, standsAt, state } from "../state.js";
import { button, card, icon, iconButton, row, sentences } from "./widgets.js";

const SMALLEST_PICTURE_PX = 110;

/** @type {string | null} */
let newest = null;
let loading = false;

/**
 * One picture loads at a time, out of sight, so a slow link shows fewer and never half of one.
 * @param {string | null} name
 */
export function loadPicture(name) {
  newest = name;
  if (!name) return change({ picture: null });
  if (loading) return;
  loading = true;
  const image = new Image();
  /** @param {Event} event */
  const settle = ({ type }) => {
    loading = false;
    if (type === "load" && newest) change({ picture: image });
    if (newest !== name) loadPicture(newest);
  };
  image.addEventListener("load", settle);
  image.addEventListener("error", settle);
  image.src = address("picture", { name });
}

export const picture = () =>
  html("canvas", {
    class: "picture",
    role: "img",
    "aria-label": "The camera's picture, with the tags that were read",
    width: state.picture.naturalWidth,
    height: state.picture.naturalHeight,
  });

export function paintPictures() {
  for (const canvas of /** @type {NodeListOf<HTMLCanvasElement>} */ (document.querySelectorAll("canvas.picture"))) {
    if (canvas.painted !== state.picture) canvas.getContext("2d").drawImage(state.picture, 0, 0);
    canvas.painted = state.picture;
  }
}

/** @param {File} file */
async function sendPhoto(file) {
  change({ waiting: state.waiting + 1, toast: null, dismissedRefusal: null });
  const { reasons } = await upload("photo", file, "The photo");
  change({ waiting: state.waiting - 1 });
  if (reasons.length) toast(reasons);
}

/** Why the newest photo was not used. Only those messages begin with the photo's name while the camera searches. */
export function photoRefusal() {
  const { takes_photos, camera: health } = state.status ?? {};
  if (!takes_photos || health.state !== "searching" || !health.message.startsWith("Photo ")) return null;
  if (state.guide?.step === "corners") return null; // with no corners yet, no photo can be used
  // The guide's first steps ask for the table's size in their own words.
  return ["camera", "table"].includes(state.guide?.step) ? cameraAdvice().message : health.message;
}

/** It stays until a photo is taken, or the player puts it away to reach the map under it. */
export function refusalAlert() {
  const text = photoRefusal();
  if (!text || text === state.dismissedRefusal) return null;
  return html(
    "p",
    { key: "refusal", class: "alert refusal", role: "alert" },
    icon("warning"),
    html("span", {}, text),
    iconButton("close", "Dismiss", () => change({ dismissedRefusal: text })),
  );
}

export const photoButton = () =>
  state.status.takes_photos &&
  button(
    {
      key: "photo",
      id: "take-photo",
      class: "offer",
      onclick: () => chooseFile({ accept: "image/*", capture: "environment" }, sendPhoto),
    },
    icon("photo"),
    "Take a photo",
  );

/** A sliver of the picture is no use. Safari 15 has no container queries to say so. */
export function startCamera() {
  const room = byId("camera");
  new ResizeObserver(() => room.classList.toggle("squeezed", room.clientHeight < SMALLEST_PICTURE_PX)).observe(room);
}

export function camera() {
  const { has_camera, camera: health } = state.status;
  if (!has_camera || state.view.blind) return null;
  const untroubled = state.picture && health.state === "watching" && !health.advice.length;
  return button(
    { title: "Show the camera's picture large", onclick: () => change({ sheet: { name: "camera" } }) },
    state.picture && picture(),
    html("span", { class: untroubled ? "unseen" : "caption" }, health.advice[0] ?? health.message),
  );
}

/** @param {number} count */
function refusedInWords(count) {
  if (count === 1) return "The orange ring marks something that looks like a tag but is not tracked.";
  return `Orange rings mark ${count} things that look like tags but are not tracked.`;
}

const isMine = () => isHost() && state.status.has_camera && !state.status.demo && !state.replay;

/** After a knock that the mat's pattern could not mend. */
export const cornersCard = () =>
  isMine() &&
  state.status.camera.needs_corners &&
  card(
    "notice corners",
    html("p", {}, icon("warning"), "The camera has moved, and cannot find the mat. Nothing is lost."),
    offer("Tap the corners again", () => go("corners"), { class: "offer primary" }),
  );

/** Why the empty picture must be taken again, if it must. */
export function emptyTrouble() {
  const { empty, empty_refusal } = state.status.camera;
  const unlike = "The table no longer looks like its empty picture, so figures with no tags may be missed.";
  return empty_refusal || (empty === "unlike" ? unlike : null);
}

/** The game knows where its figures stand, so they need not be lifted off. */
function takeEmpty() {
  const { takes_photos, camera: health } = state.status;
  if (health.empty === "taking") return html("p", { class: "cue" }, "Keep your hands off the table…");
  const places_mm = () => state.view.figures.map(standsAt).filter(Boolean);
  return [
    note(takes_photos ? "Keep the last photo as the empty picture. In it:" : "Take the empty picture now:"),
    row(
      offer("The figures stand as on the map", () => send("empty", { standing_mm: places_mm() })),
      offer("The table is clear of figures", () => send("empty")),
    ),
  ];
}

/** What the camera needs from the players during a game. */
export function cameraCards() {
  if (state.status.camera.needs_corners || !isMine() || !emptyTrouble()) return cornersCard();
  return card("notice empty", html("p", {}, icon("warning"), emptyTrouble()), retapButton(), takeEmpty());
}

const retapButton = () => state.status.by_corners && offer("Tap the corners again", () => go("corners"));

function withoutPrint() {
  const { camera: health } = state.status;
  return (
    isMine() &&
    !state.guide && [
      retapButton(),
      html("h3", {}, health.empty === "none" ? "Figures with no tags are not followed" : "Figures with no tags"),
      emptyTrouble() && html("p", {}, emptyTrouble()),
      takeEmpty(),
      health.empty !== "none" && offer("Use tags only", () => send("tags-only"), { class: "offer quiet" }),
    ]
  );
}

export function cameraSheet() {
  const { message, advice, size_px, frames_per_s, tag_px, fit_mm, refused_mm } = state.status.camera;
  const figures = [
    size_px && `${size_px.join(" × ")} pixels`,
    frames_per_s > 0 && `${frames_per_s} frames a second`,
    tag_px !== null && `tags ${tag_px.toFixed(0)} pixels across`,
    fit_mm !== null && !state.status.by_corners && `anchors fit within ${fit_mm.toFixed(1)} mm`,
  ];
  const body = [
    state.picture && picture(),
    refused_mm.length > 0 && html("p", {}, refusedInWords(refused_mm.length)),
    html("p", {}, message),
    sentences(advice),
    html("small", {}, figures.filter(Boolean).join(" · ")),
    withoutPrint(),
  ];
  return { title: "Camera", body };
}
