// The offers of the battle report.

import { html } from "../dom.js";
import { download } from "../guide/fields.js";
import { state } from "../state.js";
import { card, heading, row } from "./widgets.js";

export const battleReportOffer = () => download("Save the battle report", "battle-report", {}, "");

export const endCard = () =>
  state.view.stage === "over" &&
  !state.replay &&
  card(
    "ending",
    heading("Tell the tale"),
    html("p", {}, "One page to share: the table turn by turn, and who had the kills and the luck."),
    row(battleReportOffer()),
  );
