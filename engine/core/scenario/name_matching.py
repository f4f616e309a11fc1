"""Match the names in a homebrew with the game's, so that "kat" fills in Kat and is not a second profile."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

from engine.core.game import Game
from engine.core.position import Homebrew
from storage.errors import InputError
from storage.names import fold

V = TypeVar("V")


def as_spelt(game: Game[Any], homebrew: Homebrew, source: str, terrain_names: Sequence[str] = ()) -> Homebrew:
    """Return the homebrew with its names spelt as the game spells them.

    Entries in a section that has no form may be named for a piece of terrain, or for two: "one | other".
    """
    spelt: Homebrew = {}
    for section, entries in _respelt(homebrew, map(_snake, homebrew), f"{source}, homebrew").items():
        place = f"{source}, homebrew, {section}"
        known = (
            _known_names(game, section) if section in game.catalogue.forms else _pieces_named(entries, terrain_names)
        )
        form_keys = [field.key for field in game.catalogue.forms.get(section, ())]
        spelt[section] = {
            name: _respelt(values, (*map(_snake, values), *form_keys), f"{place}, {name[:80]}")
            for name, values in _respelt(entries, ("all", *known), place).items()
        }
    return homebrew if spelt == homebrew else spelt


def _known_names(game: Game[Any], section: str) -> list[str]:
    return [*game.catalogue.book().get(section, ()), *(game.catalogue.profiles({}) if section == "profiles" else ())]


def _pieces_named(typed: Iterable[str], terrain_names: Sequence[str]) -> list[str]:
    pieces = {fold(name): name for name in terrain_names}
    ends = ([pieces.get(fold(end), "") for end in name.split("|")] for name in typed if name not in terrain_names)
    return [" | ".join(names) for names in ends if all(names)]


def _respelt(given: Mapping[str, V], known: Iterable[str], place: str) -> dict[str, V]:
    spellings = {fold(name): name for name in known if fold(name)}
    respelt: dict[str, V] = {}
    for typed, value in given.items():
        if (name := spellings.get(fold(typed), typed)) in respelt:
            raise InputError(f'{place}: "{name[:80]}" is given twice. Keep one.')
        respelt[name] = value
    return respelt


def _snake(key: str) -> str:
    return "_".join(key.casefold().replace("-", " ").split())
