"""The form that the page draws for a draft. The page knows no key of a rules file."""

from typing import Literal

from msgspec import Struct, structs

from companion.guide.own_games import references, relevance, words
from companion.guide.own_games.keys import NAME, Entry, Key, Steps, Values, root_of
from companion.guide.own_games.mistakes import Mistakes
from companion.guide.own_games.writing import SIDE_NAME, names_in
from engine.games.own.data.checking import TERRAIN_KINDS
from engine.games.own.data.vocabulary import ENEMY, PLAYERS
from storage.names import free_name


class FormOption(Struct, frozen=True):
    key: str
    label: str
    chosen: bool = False


class FormPart(Struct, frozen=True):
    """A field, or else a `group` or `sentence` of them, or a `list` of those. A list's options add to it."""

    kind: Literal["text", "number", "amount", "flag", "choice", "several", "group", "sentence", "list"]
    path: Steps
    label: str
    note: str = ""
    mistake: str = ""
    value: str = ""
    blank: str = ""  # what an empty field means
    unit: str = ""
    options: tuple[FormOption, ...] = ()
    parts: tuple["FormPart", ...] = ()
    more: tuple["FormPart", ...] = ()  # folded away


class RulesStep(Struct, frozen=True):
    basics: FormPart
    sections: tuple[FormPart, ...]
    folded: tuple[FormPart, ...]
    mistakes: int
    is_changed: bool


def rules_step(tree: Values, mistakes: Mistakes, *, is_changed: bool) -> RulesStep:
    whole = _Form(tree, mistakes).group(root_of(tree), "The game")
    sections = {str(part.path[0]): part for part in whole.more if part.kind in ("group", "list")}
    basics = structs.replace(whole, more=tuple(part for part in whole.more if part.path[0] not in sections))
    leading = tuple(sections.pop(name) for name in words.SECTIONS)
    folded = tuple(part for part in sections.values() if part.parts or part.options)
    return RulesStep(basics, leading, folded, len(mistakes), is_changed)


class _Form:
    def __init__(self, tree: Values, mistakes: Mistakes) -> None:
        self._root, self._mistakes = root_of(tree), mistakes
        self._unit = self._root.get("unit") or relevance.units_on(self._root.get("space"))[0]

    def group(self, entry: Entry, label: str) -> FormPart:
        shape, mistake = entry.shape.__name__, self._mistakes.get(entry.path, "")
        if shape == "Scenario":
            return FormPart("group", entry.path, entry.get("title"), entry.get("about"), mistake)
        wrong = {path[len(entry.path)] for path in self._mistakes if path[: len(entry.path)] == entry.path != path}
        shown = (key for key in entry.keys.values() if key.name in wrong or relevance.is_shown(self._root, entry, key))
        parts = {key.name: self._part(entry, key) for key in shown if key.kind != "other"}
        leading = [parts.pop(name) for name in words.LEADING.get(shape, tuple(parts)) if name in parts]
        more = list(parts.values())
        if NAME in entry.values:
            leading.insert(0, self._name(entry))
        if shape == "Profile" and entry.get("side") not in words.SIDES:
            more.insert(1, FormPart("text", (*entry.path, SIDE_NAME), "The side's name", value=entry.get("side")))
        note = words.SIDES.get(side := entry.get("side"), side) if shape == "Profile" else ""
        kind: Literal["sentence", "group"] = "sentence" if shape == "Behaviour" else "group"
        return FormPart(kind, entry.path, label, note, mistake, parts=tuple(leading), more=tuple(more))

    def _name(self, entry: Entry) -> FormPart:
        path, name = (*entry.path, NAME), entry.values[NAME]
        part = FormPart("text", path, "Name", mistake=self._mistakes.get(path, ""), value=name)
        if entry.path[0] != "terrain":
            return part
        kinds = tuple(FormOption(kind, words.plainly(kind), kind == name) for kind in TERRAIN_KINDS)
        return structs.replace(part, kind="choice", label="Kind", options=kinds)

    def _part(self, entry: Entry, key: Key) -> FormPart:
        path, label = (*entry.path, key.name), words.TITLES.get(key.id, key.title)
        if key.kind == "group":
            return self.group(entry.inside(key)[0], label)
        told = path, label, words.NOTES.get(key.id, key.note), self._mistakes.get(path, "")
        if key.kind in ("list", "named"):
            noun, numbered = words.noun(key.shape), enumerate(entry.inside(key), 1)
            groups = tuple(self.group(one, one.values.get(NAME) or f"{noun.capitalize()} {n}") for n, one in numbered)
            return FormPart("list", *told, options=_additions(key, noun), parts=groups)
        value = entry.get(key.name)
        if (labels := self._labels(entry, key)) is not None:
            value = self._unit if key.id == "RulesFile.unit" else value
            chosen = value if key.kind == "several" else [value or ""]
            labels |= {one: words.plainly(one) or "Choose one" for one in chosen if one not in labels}
            options = tuple(FormOption(one, text, one in chosen) for one, text in labels.items())
            return FormPart("several" if key.kind == "several" else "choice", *told, options=options)
        if key.kind == "flag":
            return FormPart("flag", *told, value="yes" if value else "")
        text = "" if value is None else str(value).removesuffix(".0" * isinstance(value, float))
        kind: Literal["text", "number", "amount"] = key.kind if key.kind in ("number", "amount") else "text"
        if kind == "number" and (key.info.ge or 0) < 0:
            kind = "amount"  # a phone's keys for numbers have no minus
        return FormPart(kind, *told, text, words.BLANKS.get(key.id, ""), self._unit if key.is_distance else "")

    def _labels(self, entry: Entry, key: Key) -> dict[str, str] | None:
        """Return the words for each choice, or None if the key is not chosen from a list."""
        section, tree = references.section_named_by(key), self._root.values
        if key.id == "RulesFile.unit":
            return {unit: words.CHOICES[key.id][unit] for unit in relevance.units_on(entry.get("space"))}
        if section == references.SIDES:
            sides = [one.get("side", PLAYERS) for one in tree.get("profiles", {}).values()]
            labels = {side: words.SIDES.get(side, side) for side in sides}
            if key.id == "Profile.side":
                return words.SIDES | labels | {free_name("Rivals", sides, "{} {}"): "A new side"}
            labels = {side: label for side, label in labels.items() if side != PLAYERS or side == entry.get(key.name)}
        elif section:
            labels = names_in(tree, section)
            if entry.path[0] == "spawns":
                return {
                    one: labels[one] for one in (*relevance.enemies(self._root), entry.get("profile")) if one in labels
                }
        elif key.kind == "choice":
            known = {one: text for one, text in words.CHOICES.get(key.id, {}).items() if one in key.info.values}
            labels = known | {one: words.plainly(one) for one in key.info.values if one not in known}
        else:
            return None
        may_be_blank = not key.is_required and key.default in (None, "")
        return ({"": words.BLANKS.get(key.id, "None")} if may_be_blank else {}) | labels


def _additions(key: Key, noun: str) -> tuple[FormOption, ...]:
    if key.name == "profiles":
        return FormOption(PLAYERS, "Add a hero"), FormOption(ENEMY, "Add an enemy")
    return () if key.name == "scenarios" else (FormOption("", f"Add a {noun}"),)
