// Each seat's link and QR code, on the host's page.

import { html, svg } from "../dom.js";
import { post } from "../link.js";
import { toast } from "../play.js";
import { change, state } from "../state.js";
import { fold } from "./widgets.js";

const QUIET = 4; // the blank margin that a QR reader needs

export async function openInvites() {
  const { reasons, invites, onlooker, local } = await post("invites", {});
  if (reasons.length) toast(reasons);
  else change({ sheet: { name: "invites", invites, onlooker, local } });
}

/**
 * Beside other seats the host's code is folded away, so that nobody scans it by mistake.
 * @param {Sheet} sheet
 */
export function invitesSheet({ invites, onlooker, local }) {
  const own = invites.find(({ seat }) => seat === state.view.seat);
  const others = invites.filter((one) => one !== own);
  const body = [
    local && onlyHere(),
    others.map(invite),
    others.length ? fold("Another device for this seat", invite(own)) : invite(own),
    fold(
      "Onlookers: a television or a stream",
      invite(onlooker),
      html(
        "p",
        {},
        "This link can only watch, and shows no secrets. For a stream's overlay, add &transparent=1 to it.",
      ),
    ),
  ];
  return { title: "Invite", body };
}

export const onlyHere = () =>
  html(
    "p",
    { class: "cue" },
    "Only this computer can open this. For another device, join its Wi-Fi and leave out --host.",
  );

/** @param {Invite} invite */
export const invite = ({ seat, name, address, code }) =>
  html(
    "section",
    { key: seat, class: "invite", "data-seat": seat },
    qrCode(code, name),
    html(
      "div",
      {},
      html("h3", {}, name),
      html("p", {}, "Point the other device's camera at the code, or send it this link."),
      html("a", { href: address, target: "_blank", rel: "noreferrer" }, address),
    ),
  );

/** @param {string[]} rows @param {string} name */
function qrCode(rows, name) {
  const side = rows.length + 2 * QUIET;
  const dark = rows.flatMap((row, y) => [...row].map((bit, x) => (bit === "1" ? `M${x} ${y}h1v1h-1z` : "")));
  return svg(
    "svg",
    { viewBox: `${-QUIET} ${-QUIET} ${side} ${side}`, role: "img", "aria-label": `QR code for ${name}` },
    svg("path", { d: dark.join("") }),
  );
}
