// The projector, as the host sees it: its link, how it stands, and its settings.

import { html } from "../dom.js";
import { choice, grid, note, offer, toggle } from "../guide/fields.js";
import { post } from "../link.js";
import { toast } from "../play.js";
import { change, state } from "../state.js";
import { invite, onlyHere } from "./invites.js";
import { dragCorners } from "./projector_corners.js";
import { card, fold, heading, icon, row } from "./widgets.js";

/** @type {Record<api.ProjectorStatus["state"], string>} */
const TITLES = {
  none: "No screen is open",
  unaligned: "Not aligned yet",
  aligning: "The camera is watching the stripes",
  aligned: "Aligned",
  nudged: "The projector has been nudged",
  failed: "The projector could not be aligned",
};
const SIDES = /** @type {const} */ (["south", "east", "north", "west"]);

/** @param {Promise<Reply>} asked */
async function told(asked) {
  const { reasons } = await asked;
  if (reasons.length) toast(reasons);
}

const align = () => told(post("projector/align", {}));
/** @param {Partial<api.ProjectorSettings>} fields */
const set = (fields) => told(post("projector/settings", { ...state.projector.settings, ...fields }));
const hasOwnAnchors = () => state.projector.own_anchors;

export async function openProjector() {
  const { reasons, projector, local } = await post("invites", {});
  if (reasons.length) toast(reasons);
  else change({ sheet: { name: "projector", link: projector, local } });
}

/** @param {Sheet} sheet */
export function projectorSheet({ link, local }) {
  const { state: condition, simulated, settings, notice } = state.projector;
  const address = [
    note("Open this link in a browser on the projector, or on a screen lying flat. Click there to fill the screen."),
    local && onlyHere(),
    invite(link),
  ];
  const body = [
    state.status.demo &&
      toggle({ label: "Simulated projector", detail: "It lights the simulated table", chosen: simulated }, () =>
        told(post("projector/simulated", { on: !simulated })),
      ),
    condition === "none" ? address : html("section", { key: "standing", class: "standing" }, standing(), ways()),
    notice && html("p", { class: "cue" }, notice),
    html(
      "section",
      { key: "sides" },
      html("h3", {}, "Text faces the players on the"),
      grid(
        "sides",
        SIDES.map((side) =>
          choice({ label: side, chosen: settings.text_faces === side }, () => set({ text_faces: side })),
        ),
      ),
    ),
    !(hasOwnAnchors() || simulated) &&
      toggle({ label: "A screen lying flat", detail: "Show the map under the marks", chosen: settings.flat }, () =>
        set({ flat: !settings.flat }),
      ),
    condition !== "none" && fold("The link", address),
  ];
  return { title: "Projector", body };
}

function standing() {
  const { state: condition, message, progress } = state.projector;
  const sign = condition === "aligned" ? icon("tick") : condition !== "aligning" && icon("warning");
  return [
    heading(sign, TITLES[condition]),
    html("p", { role: "status" }, condition === "aligned" ? quality() : message),
    condition === "aligning" && html("progress", { value: progress, "aria-label": "Aligning" }),
  ];
}

function quality() {
  const { source, fit_mm, mat_share, has_heights } = state.projector;
  if (source === "flat") return "The screen is the table, and shows its own anchors.";
  const how = source === "corners" ? "By its corners." : `By the camera, with a fit of ${fit_mm?.toFixed(1)} mm.`;
  const heights = has_heights
    ? "Marks on roofs and hills are drawn for their height."
    : "Marks are drawn at table level.";
  return `${how} It lights ${mat_share > 0.99 ? "the whole" : `${Math.round(mat_share * 100)}% of the`} mat. ${heights}`;
}

function ways() {
  const { state: condition, can_align } = state.projector;
  const look = { class: condition === "aligned" ? "offer" : "offer primary" };
  return (
    condition !== "aligning" &&
    !hasOwnAnchors() &&
    row(can_align && offer("Align again", align, look), offer("Drag the corners", dragCorners, can_align ? {} : look))
  );
}

/** On the main screen, only while it needs the players. */
export function projectorCard() {
  const { state: condition, can_align } = state.projector ?? {};
  if (!["nudged", "aligning", "failed"].includes(condition)) return null;
  const mend = can_align && offer("Align again", align, { class: "offer primary" });
  return card(
    "standing",
    standing(),
    condition !== "aligning" && row(mend, condition === "failed" && offer("Projector", openProjector)),
  );
}
