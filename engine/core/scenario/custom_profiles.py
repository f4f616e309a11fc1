"""Keep, list and forget the numbers that players enter during a game."""

from typing import Any

from engine.core.action import Action, Kind, RefusedError
from engine.core.context import Context
from engine.core.game import Game
from engine.core.messages import CoreEvent, CoreReason
from engine.core.position import Homebrew
from engine.core.state import R, State
from engine.core.view import Button, Menu

ALL = "all"  # the one entry of a section of table-wide numbers


def learn(state: State[Any], section: str, name: str, key: str, value: object) -> None:
    """Keep a number that the players have entered, so that they are not asked again."""
    entry = {section: {name: {key: value}}}
    state.homebrew, state.learned = merged(state.homebrew, entry), merged(state.learned, entry)


def merged(under: Homebrew, over: Homebrew) -> Homebrew:
    """Merge two homebrews value by value. Where both give one, `over` wins."""
    return {
        section: {
            name: under.get(section, {}).get(name, {}) | over.get(section, {}).get(name, {})
            for name in under.get(section, {}) | over.get(section, {})
        }
        for section in under | over
    }


def learned_menu(state: State[Any]) -> Menu:
    """Return a menu of the numbers that players have entered, with a button to forget each."""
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
