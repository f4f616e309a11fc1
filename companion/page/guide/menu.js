// The guide's share of the menu, and its dialogs.

import { reportSheet } from "../panel/report.js";
import { change, state } from "../state.js";
import { offer } from "./fields.js";
import { homebrewSheet } from "./homebrew.js";
import { ownGameSheets } from "./own_games.js";
import { carryOn, savedSheets } from "./saved.js";
import { go } from "./talk.js";

/** @type {Sheets} */
export const guideSheets = { ...savedSheets, ...ownGameSheets, homebrew: homebrewSheet, report: reportSheet };

/** @param {Sheet["name"]} name @param {Partial<Sheet>} [more] */
const sheet = (name, more) => () => change({ sheet: { name, ...more } });

export function guideOffers() {
  const { guide, status } = state;
  if (!guide) return !status.demo && offer("Set up a table or another game", () => go("game"));
  return [
    guide.last_game !== null && offer("Back to the game", carryOn),
    offer("Save by name", sheet("save", { called: guide.name })),
    offer("Saved tables", sheet("tables")),
  ];
}
