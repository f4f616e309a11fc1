// Report a problem: shows all that the zip holds, and then saves it. Nothing is sent anywhere.

import { html } from "../dom.js";
import { download, note, offer } from "../guide/fields.js";
import { address, newId, post } from "../link.js";
import { change, state } from "../state.js";
import { button, fold, row, sentences } from "./widgets.js";

export async function openReport() {
  const id = newId();
  change({ sheet: { name: "report", id } });
  const report = await post("report", { id });
  if (state.sheet?.id === id) change({ sheet: { ...state.sheet, report } });
}

/** @param {Sheet} sheet */
export function reportSheet({ report, shown }) {
  const title = "Report a problem";
  if (!report) return { title, body: html("p", { role: "status" }, "Gathering the last pictures…") };
  if (report.reasons.length) {
    return {
      title,
      body: [html("p", { class: "cue" }, report.reasons.join(" ")), row(offer("Try again", openReport))],
    };
  }
  const megabytes = Math.max(report.size_bytes / 1e6, 0.1).toFixed(1);
  const body = [
    html("p", {}, "This saves a zip on this device, and sends nothing. Pass it on, with what went wrong."),
    html("section", {}, html("h3", {}, "It holds"), sentences(report.contents, "report-contents")),
    note("It holds no token, password or stream address, and no saved game."),
    report.pictures.length > 0 && gallery(report, shown),
    html(
      "section",
      {},
      Object.entries(report.texts).map(([file, text]) => fold(`Read ${file}`, html("pre", {}, text))),
    ),
    html(
      "footer",
      { class: "row" },
      download(`Save the report (${megabytes} MB)`, "report", { id: report.id }, "primary"),
    ),
  ];
  return { title, body };
}

/**
 * Every picture, small, and one of them large: at first the newest.
 * @param {ProblemReport} report
 * @param {api.Picture} shown
 */
function gallery({ id, pictures }, shown = pictures.at(-1)) {
  /** @param {api.Picture} picture @param {Record<string, string>} [more] */
  const source = ({ file }, more) => address("report/picture", { id, file, ...more });
  /** @param {api.Picture} picture */
  const thumbnail = (picture) =>
    button(
      {
        key: picture.file,
        "aria-pressed": picture === shown,
        onclick: () => change({ sheet: { ...state.sheet, shown: picture } }),
      },
      html("img", { src: source(picture, { small: "1" }), alt: "" }),
      html("small", {}, picture.caption),
    );
  return html(
    "section",
    { class: "report-gallery", "aria-label": "The pictures" },
    html("p", { class: "cue" }, "Look for people, and anything else that you would rather not share."),
    html("img", { class: "report-picture", src: source(shown), alt: `${shown.file}: ${shown.caption}` }),
    html("div", { class: "report-thumbnails" }, [...pictures].reverse().map(thumbnail)),
  );
}
