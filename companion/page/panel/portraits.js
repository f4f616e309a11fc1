// Give a figure, or all of its profile, a portrait: cut from the camera's picture, or taken with this device.

import { html } from "../dom.js";
import { choice, note, offer } from "../guide/fields.js";
import { chooseFile, post, upload } from "../link.js";
import { toast } from "../play.js";
import { change, figureNamed, state } from "../state.js";
import { button, portrait, row } from "./widgets.js";

const SIDE_PX = 384;
const ZOOM_STEP = 1.4;
const MOST_ZOOM = 12;

/** @param {Partial<Sheet>} fields */
const amend = (fields) => state.sheet?.name === "portrait" && change({ sheet: { ...state.sheet, ...fields } });

/** @param {api.FigureView | undefined} figure */
export const portraitOffer = (figure) =>
  figure &&
  button(
    {
      key: "portrait",
      onclick: () => change({ sheet: { name: "portrait", figure: figure.name, wholeProfile: figure.team === 1 } }),
    },
    "Portrait",
  );

/** @param {Sheet} sheet */
export function portraitSheet({ figure: name, wholeProfile, crop }) {
  const [figure, title] = [figureNamed(name), `A portrait of ${name}`];
  if (!figure) return { title, body: html("p", {}, `${name} is no longer on the table.`) };
  if (crop) return { title, body: cropper(crop, (photo) => sendPhoto(photo, "The photo")) };
  /** @param {api.Requests["portrait"]["do"]} deed */
  const ask = async (deed) => settle(await post("portrait", { figure: name, do: deed, whole_profile: wholeProfile }));
  /** @param {string} label @param {boolean} whole */
  const whom = (label, whole) =>
    choice({ label, chosen: wholeProfile === whole }, () => amend({ wholeProfile: whole }));
  const body = [
    html("div", { class: "portrait-shown" }, portrait(figure)),
    figure.profile !== name && row(whom(`Only ${name}`, false), whom(`Every ${figure.profile}`, true)),
    row(
      offer("Take a photo", () => chooseFile({ accept: "image/*" }, startCropping), { class: "offer primary" }),
      state.overhead && offer("Cut it from the camera's picture", () => ask("cut")),
      figure.portrait && offer("Remove it", () => ask("remove")),
    ),
    note("It is kept for later games. A photo from close up is much sharper than the camera's view from above."),
  ];
  return { title, body };
}

/** @param {File} file */
async function startCropping(file) {
  try {
    const photo = await createImageBitmap(file);
    amend({ crop: { photo, at_px: [photo.width / 2, photo.height / 2], zoom: 1 } });
  } catch {
    sendPhoto(file, file.name); // the computer may read what this browser cannot, and otherwise says why not
  }
}

/** @param {Blob} photo @param {string} name */
async function sendPhoto(photo, name) {
  const { figure, wholeProfile } = state.sheet;
  settle(await upload("portrait/photo", photo, name, { figure, whole_profile: wholeProfile ? "1" : "0" }));
}

/** @param {Reply} reply */
const settle = ({ reasons }) => (reasons.length ? toast(reasons) : amend({ crop: null }));

/** @param {Crop} crop @param {Setter<Blob>} use */
function cropper({ photo, at_px, zoom }, use) {
  const side_px = Math.min(photo.width, photo.height) / zoom;
  const [left_px, top_px] = [photo.width, photo.height].map((whole_px, axis) =>
    Math.min(Math.max(at_px[axis] - side_px / 2, 0), whole_px - side_px),
  );
  const attributes = { key: `${at_px} ${zoom}`, class: "portrait-crop", width: SIDE_PX, height: SIDE_PX };
  const canvas = /** @type {HTMLCanvasElement} */ (html("canvas", attributes));
  Object.assign(canvas.getContext("2d"), { imageSmoothingQuality: "high" }).drawImage(
    photo,
    left_px,
    top_px,
    side_px,
    side_px,
    0,
    0,
    SIDE_PX,
    SIDE_PX,
  );
  canvas.onclick = ({ offsetX, offsetY, target }) => {
    const scale = side_px / /** @type {Element} */ (target).clientWidth;
    amend({ crop: { photo, at_px: [left_px + offsetX * scale, top_px + offsetY * scale], zoom } });
  };
  /** @param {number} by */
  const zoomBy = (by) => amend({ crop: { photo, at_px, zoom: Math.min(Math.max(zoom * by, 1), MOST_ZOOM) } });
  return [
    canvas,
    note("Tap what should be in the middle."),
    row(
      offer("Closer", () => zoomBy(ZOOM_STEP)),
      offer("Wider", () => zoomBy(1 / ZOOM_STEP)),
      offer("Cancel", () => amend({ crop: null })),
      offer("Use it", () => canvas.toBlob(use), { class: "offer primary" }),
    ),
  ];
}
