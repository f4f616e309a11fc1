// The players' own profiles and weapons. The game describes each field, so nothing here names a game.

import { html } from "../dom.js";
import { card, fold, row } from "../panel/widgets.js";
import { change, figuresPart, state } from "../state.js";
import { capital, choice, grid, note, numberField, offer, selectField, textField, toggle } from "./fields.js";
import { send } from "./talk.js";

/** @typedef {Record<string, FormValues>} Entries The profiles or weapons of one section, by name. */

/** @param {string} section */
const singular = (section) => section.replace(/s$/, "");
/** @param {string} section */
const own = (section) => /** @type {Entries} */ (figuresPart().homebrew[section] ?? {});

/** @param {string} section */
function open(section, was = "") {
  const usual = Object.fromEntries(figuresPart().forms[section].map((field) => [field.key, field.default]));
  change({ sheet: { name: "homebrew", section, was, called: was, values: { ...usual, ...own(section)[was] } } });
}

export function homebrewCard() {
  const { forms, single_forms } = figuresPart();
  const sections = Object.keys(forms).filter((section) => !single_forms[section]);
  const singles = Object.entries(single_forms).map(([section, title]) => offer(title, () => open(section, "all")));
  /** @param {string} section */
  const written = (section) =>
    Object.keys(own(section)).map((name) => offer(`Edit ${name}`, () => open(section, name), { key: section + name }));
  return (
    Object.keys(forms).length > 0 &&
    card(
      "homebrew",
      row(
        sections.map((section) => offer(`New ${singular(section)}`, () => open(section))),
        singles,
      ),
      row(sections.map(written)),
    )
  );
}

/** @param {Sheet} sheet */
export function homebrewSheet({ section, was, called, values }) {
  const { forms, book, single_forms } = figuresPart();
  const single = single_forms[section];
  /** @param {Partial<Sheet>} fields */
  const amend = (fields) => change({ sheet: { ...state.sheet, ...fields } });
  /** @type {(key: string) => Setter<FormValue>} */
  const set = (key) => (value) => amend({ values: { ...state.sheet.values, [key]: value } });
  /** @param {FormValues | null} kept */
  async function write(kept) {
    const { reasons } = await send("brew", { section, was, name: state.sheet.called, values: kept });
    if (!reasons.length) change({ sheet: null });
  }
  const printed = /** @type {Entries} */ (book[section] ?? {});
  const models = Object.keys(printed).map((name) => [name, name]);
  // One with unknown numbers is filled in, under its own name.
  /** @param {string} model */
  const nameFor = (model) => (Object.values(printed[model]).includes(null) ? model : `My ${model}`);
  /** @param {string} name */
  const copy = (name) =>
    name && amend({ values: printed[name], called: state.sheet.called || nameFor(name), model: name });
  const body = [
    !single && textField("Name", called, (name) => amend({ called: name })),
    !was && models.length > 0 && selectField("Start from", [["", "Nothing"], ...models], state.sheet.model ?? "", copy),
    forms[section].map((field) => [
      control(field, values[field.key] ?? field.default, set(field.key)),
      field.note && note(field.note),
    ]),
    row(
      was && !single && offer("Delete", () => write(null)),
      offer("Save", () => write(state.sheet.values), { class: "offer primary" }),
    ),
  ];
  return { title: single || was || `New ${singular(section)}`, body };
}

/** @param {api.FormField} field @param {FormValue} value @param {Setter<FormValue>} set */
function control(field, value, set) {
  const { key, label, kind, low, high, options } = field;
  if (kind === "flag") return toggle({ key, label, chosen: Boolean(value) }, () => set(!value));
  /** @param {number | null} typed */
  const rounded = (typed) => (typed === null ? field.default : kind === "number" ? Math.round(typed) : typed);
  if (kind === "number" || kind === "decimal")
    return numberField(
      { label, value: /** @type {number | null} */ (value), low, high, step: 1, placeholder: "unknown" },
      (typed) => set(rounded(typed)),
    );
  if (kind === "several") return several(field, /** @type {string[]} */ (value), set);
  return row(options.map((option) => choice({ label: capital(option), chosen: option === value }, () => set(option))));
}

/** @param {api.FormField} field @param {string[]} chosen @param {Setter<string[]>} set */
function several({ label, options, also_from, repeats }, chosen, set) {
  const all = [...Object.keys(own(also_from)), ...options].filter((name) => repeats || !chosen.includes(name));
  /** @param {string} name @param {number} index */
  const drop = (name, index) =>
    offer(`${name} ×`, () => set(chosen.filter((_, at) => at !== index)), {
      key: index,
      "aria-label": `Remove ${name}`,
    });
  return html(
    "section",
    { key: label, class: "several" },
    html("h3", {}, label),
    chosen.length ? row(chosen.map(drop)) : note("None."),
    fold(
      `Add ${label.toLowerCase()}`,
      grid(
        "names",
        all.map((name) => offer(name, () => set([...chosen, name]))),
      ),
    ),
  );
}
