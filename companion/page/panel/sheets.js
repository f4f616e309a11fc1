// Dialogs. Each gives a title and a body, and is opened by name through `state.sheet`.

import { byId, html, patch } from "../dom.js";
import { choice } from "../guide/fields.js";
import { guideOffers, guideSheets } from "../guide/menu.js";
import { KEY_HELP, turnMap } from "../keys.js";
import { act } from "../play.js";
import { openStory } from "../replay.js";
import { canSpeak, sayAgain, toggleSpeech } from "../speech.js";
import { change, isHost, keep, showsPicture, state } from "../state.js";
import { cameraSheet } from "./camera.js";
import { threatSwitch } from "./focus.js";
import { OVER_PICTURE, plainTracks, togglePicture } from "./frame.js";
import { invitesSheet, openInvites } from "./invites.js";
import { storySheet } from "./story.js";
import { button, gameButton, icon, iconButton, row, track } from "./widgets.js";

const SHEETS = { menu, story: storySheet, confirm, camera: cameraSheet, invites: invitesSheet };
const THEMES = { auto: "As this device", light: "Light", dark: "Dark" };

const close = () => change({ sheet: null });
const group = (title, ...children) =>
  html("section", { key: title, "aria-label": title }, html("h3", {}, title), children);

export function startSheet() {
  const dialog = byId("sheet");
  dialog.addEventListener("close", () => dialog.open || close());
  dialog.addEventListener("click", (event) => event.target === dialog && close());
}

export function drawSheet() {
  const dialog = byId("sheet");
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
    state.toast && html("p", { class: "alert", role: "alert" }, icon("warning"), state.toast.join(" ")),
  );
  if (!dialog.open) dialog.showModal();
}

function menu() {
  const { title, menus } = state.view;
  const playing = !state.guide;
  const theme = ([name, label]) =>
    button(
      { class: "offer", "aria-pressed": state.theme === name, onclick: () => keep({ theme: name }) },
      html("span", {}, state.theme === name && icon("tick"), label),
    );
  const body = [
    playing && html("dl", { class: "tracks" }, plainTracks().map(track)),
    isHost() && row(guideOffers(), playing && button({ class: "offer", onclick: openInvites }, "Invite")),
    playing && menus.map(({ title: name, buttons }) => group(name, row(buttons.map((offer) => gameButton(offer))))),
    playing &&
      canSpeak() &&
      group(
        "Voice",
        row(
          choice({ label: "Speak the orders", chosen: state.speaks }, toggleSpeech),
          button({ class: "offer", onclick: sayAgain }, "Say it again"),
        ),
      ),
    group(
      "Look",
      row(
        Object.entries(THEMES).map(theme),
        button({ class: "offer", onclick: turnMap }, "Turn the map"),
        state.overhead && choice({ label: OVER_PICTURE, chosen: showsPicture() }, togglePicture),
        playing && threatSwitch(),
      ),
    ),
    playing && group("This game", row(button({ class: "offer", onclick: openStory }, "The story so far"))),
    group("Keys", html("p", {}, KEY_HELP)),
  ];
  return { title: playing ? title : "Setting up", body };
}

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
