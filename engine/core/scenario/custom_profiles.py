"""The players' own profiles and weapons, read once and joined to a rulebook's."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, Generic, TypeVar

import msgspec

from engine.core.action import Action, Kind, RefusedError
from engine.core.context import Context
from engine.core.game import FormField, Game
from engine.core.messages import CoreEvent, CoreReason
from engine.core.position import Homebrew
from engine.core.state import R, State
from engine.core.view import Button, Menu
from storage.reading import convert

ALL = "all"  # the one entry of a section of table-wide numbers

Own = TypeVar("Own")
Joined = TypeVar("Joined")


class CustomProfiles(Generic[Own, Joined]):
    """Called with a homebrew, it gives what `join` makes of it. Raises `InputError`."""

    def __init__(self, shape: type[Own], join: Callable[[Own, str], Joined]) -> None:
        @lru_cache(maxsize=16)
        def brew(homebrew_json: bytes, source: str) -> Joined:
            return join(convert(msgspec.json.decode(homebrew_json), shape, f"{source}, homebrew"), source)

        self._brew = brew
        self._last: tuple[Homebrew, Joined] | None = None

    def __call__(self, homebrew: Homebrew, source: str = "The game") -> Joined:
        last = self._last  # rules ask for every stat, and the states of one game share their homebrew
        if last is None or last[0] is not homebrew:
            last = self._last = homebrew, self._brew(msgspec.json.encode(homebrew), source)
        return last[1]


def entries(forms: Mapping[str, tuple[FormField, ...]], **sections: Mapping[str, object]) -> Homebrew:
    """A book's own numbers in the shape of its forms."""
    return {
        section: {name: {f.key: getattr(each, f.key) for f in forms[section]} for name, each in numbers.items()}
        for section, numbers in sections.items()
    }


def learn(state: State[Any], section: str, name: str, key: str, value: object) -> None:
    """Keep a number that the players have entered, so that they are not asked again."""
    entry = {section: {name: {key: value}}}
    state.homebrew, state.learned = merged(state.homebrew, entry), merged(state.learned, entry)


def merged(under: Homebrew, over: Homebrew) -> Homebrew:
    return {
        section: {
            name: under.get(section, {}).get(name, {}) | over.get(section, {}).get(name, {})
            for name in under.get(section, {}) | over.get(section, {})
        }
        for section in under | over
    }


def learned_menu(state: State[Any]) -> Menu:
    buttons = (
        Button(
            f"{'' if name == ALL else f'{name}, '}{key.replace('_', ' ')}: {value}",
            Action(Kind.FORGET, name, section, key),
            "Tap to be asked again",
        )
        for section, names in state.learned.items()
        for name, values in names.items()
        for key, value in values.items()
    )
    return Menu("Numbers that you entered", tuple(buttons))


def forget(_: Game[R], ctx: Context[R], action: Action) -> None:
    state, (section, name, key) = ctx.state, (action.target, action.figure, action.tool)
    if key not in state.learned.get(section, {}).get(name, {}):
        raise RefusedError(CoreReason.NUMBER_NOT_ENTERED())

    def without(homebrew: Homebrew) -> Homebrew:
        values = {other: value for other, value in homebrew[section][name].items() if other != key}
        return {
            **homebrew,
            section: {n: kept for n, kept in {**homebrew[section], name: values}.items() if kept or n != name},
        }

    state.homebrew, state.learned = without(state.homebrew), without(state.learned)
    ctx.emit(CoreEvent.NUMBER_FORGOTTEN())
