// Dialogs. Each gives a title and a body, and is opened by name through `state.sheet`.

import { byId, html, patch } from "../dom.js";
import { guideSheets } from "../guide/menu.js";
import { act } from "../play.js";
import { change, state } from "../state.js";
import { cameraSheet, refusalAlert } from "./camera.js";
import { invitesSheet } from "./invites.js";
import { menuSheet } from "./menu.js";
import { portraitSheet } from "./portraits.js";
import { projectorSheet } from "./projector.js";
import { crossesSheet } from "./projector_corners.js";
import { storySheet } from "./story.js";
import { button, gameButton, icon, iconButton, row } from "./widgets.js";

/** @type {Sheets} */
const SHEETS = {
  menu: menuSheet,
  story: storySheet,
  confirm,
  camera: cameraSheet,
  invites: invitesSheet,
  portrait: portraitSheet,
  projector: projectorSheet,
  crosses: crossesSheet,
};

const close = () => change({ sheet: null });

export function startSheet() {
  const dialog = /** @type {HTMLDialogElement} */ (byId("sheet"));
  dialog.addEventListener("close", () => dialog.open || close());
  dialog.addEventListener("click", (event) => event.target === dialog && close());
}

export function drawSheet() {
  const dialog = /** @type {HTMLDialogElement} */ (byId("sheet"));
  if (!state.sheet) {
    dialog.close();
    return patch(dialog);
  }
  const { name } = state.sheet;
  const { title, body } = (SHEETS[name] ?? guideSheets[name])(state.sheet);
  dialog.className = `${name}-sheet`;
  patch(
    dialog,
    html("header", {}, html("h2", { id: "sheet-title" }, title), iconButton("close", "Close", close)),
    html("div", { key: name, class: "sheet-body" }, body),
    refusalAlert(),
    state.toast && html("p", { class: "alert", role: "alert" }, icon("warning"), state.toast.join(" ")),
  );
  if (!dialog.open) dialog.showModal();
}

/** @param {Sheet} sheet */
function confirm({ button: offer }) {
  function onpress() {
    close();
    act(offer.action);
  }
  const answers = row(
    button({ class: "offer", onclick: close }, "Cancel"),
    gameButton(offer, { primary: true, onpress }),
  );
  return { title: offer.label, body: [html("p", {}, offer.confirm), answers] };
}
