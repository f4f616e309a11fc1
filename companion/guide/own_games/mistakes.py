"""What is wrong with a draft, in the form's words, by the place where the form shows it."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import inspect

from companion.guide.own_games import relevance, words
from companion.guide.own_games.keys import NAME, Entry, Key, Steps, Values, root_of
from companion.guide.own_games.writing import as_rules
from engine.core.game import Game
from engine.games.own.data.vocabulary import RulesFile
from engine.games.own.game import game_of
from storage.errors import InputError
from storage.names import fold
from storage.reading import convert

LONGEST_NAME = 40
Mistakes = dict[Steps, str]


def judged(tree: Values) -> tuple[Game[Any] | None, Mistakes]:
    """Return the draft's game, or else its mistakes. Each field is checked first, and then the whole."""
    root = root_of(tree)
    if mistakes := {path: text for entry in root.walk() for path, text in _of_fields(entry)}:
        return None, mistakes
    try:
        return game_of(convert(as_rules(tree), RulesFile, ""), ""), {}
    except InputError as error:
        return None, _placed(root, str(error))


def _of_fields(entry: Entry) -> Iterator[tuple[Steps, str]]:
    for key in entry.keys.values():
        is_left_out = not entry.values and isinstance(entry.path[-1:] and entry.path[-1], str)
        if relevance.applies(entry, key) and not is_left_out and (text := _of_value(key, entry.values.get(key.name))):
            yield (*entry.path, key.name), text
        seen: set[str] = set()
        for one in entry.inside(key) if key.kind == "named" else ():
            name = one.values[NAME]
            if not name or len(name) > LONGEST_NAME:
                yield (*one.path, NAME), f"Give it a name, of up to {LONGEST_NAME} letters."
            elif (fold(name) or name) in seen:
                yield (*one.path, NAME), f'There is already one called "{name}". Change one of them.'
            seen.add(fold(name) or name)


def _of_value(key: Key, value: Any) -> str:
    info = key.info
    if value is None:
        return "Fill this in." if key.is_required and not key.shape else ""
    if key.kind == "number" or (key.kind == "amount" and not isinstance(value, str)):
        is_whole = isinstance(info, inspect.IntType)
        limits = (info.ge, info.gt, info.le)
        least, above, most = (
            default if one is None else one for one, default in zip(limits, (-1e9, -1e9, 1e9), strict=True)
        )
        if not (isinstance(value, int if is_whole else int | float) and least <= value <= most and value > above):
            span = f"from {least:g} to {most:g}" if info.gt is None else f"above {above:g}, up to {most:g}"
            return f"Write a {'whole ' * is_whole}number {span}."
    if key.kind in ("text", "several") and len(value) > (info.max_length or len(value)):
        return f"Use at most {info.max_length}{' letters' * (key.kind == 'text')}."
    return ""


def _placed(root: Entry, message: str) -> Mistakes:
    """The checker begins a message with its place. Take the longest place in the draft that fits."""
    places: list[tuple[str, Steps, Entry]] = []
    for entry in root.walk():
        places.append((entry.place, entry.path, entry))
        places += [(f"{entry.place}, {name}", (*entry.path, name), entry) for name in entry.keys]
    fitting = (one for one in places if message.startswith((f"{one[0]}: ", f"{one[0]}, ")))
    place, path, entry = max(fitting, key=lambda one: len(one[0]), default=places[0])
    text = _reworded(message.removeprefix(place).lstrip(":, "), entry)
    return {path[:2] if path[:1] == ("scenarios",) else path: text[:1].upper() + text[1:]}


def _reworded(text: str, entry: Entry) -> str:
    """Put the form's labels in place of the file's keys."""

    def chosen(found: re.Match[str]) -> str:
        key = entry.keys.get(found[1])
        return f'"{words.CHOICES.get(key.id if key else "", {}).get(found[2], found[2])}"'

    def labelled(found: re.Match[str]) -> str:
        return f'"{entry.keys[found[0]].title}"' if found[0] in entry.keys else found[0]

    text = re.sub(r'(Add one|Give it) (?:with )?side = "(\w+)"', lambda m: _SIDE_FIXES.get((m[1], m[2]), m[0]), text)
    text = re.sub(r'(\w+) = "([\w-]+)"', chosen, text.replace("Write do =", "Choose do ="))
    text = re.sub(r"\b[a-z]+ = (?=\d)", "", text).replace("Raise last, under turns", 'Raise "Last turn", under Turns')
    return re.sub(r"\b[a-z]+_[a-z_]+\b", labelled, text)


_SIDE_FIXES = {
    ("Add one", "players"): "Add a hero",
    ("Add one", "enemy"): "Add an enemy",
    ("Give it", "enemy"): "Choose an enemy",
}
