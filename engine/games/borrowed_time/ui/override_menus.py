"""The menus with which players overrule the game."""

from collections.abc import Iterable

from engine.core.state import Figure
from engine.core.view import Button, Menu
from engine.games.borrowed_time.rules import overrides
from engine.games.borrowed_time.state import GameState, is_zombie


def tracks_menu() -> Menu:
    return _menu("Your own events", overrides.for_tracks())


def figure_menus(state: GameState, figure: Figure) -> tuple[Menu, ...]:
    stats = overrides.for_stats(state, figure)
    if is_zombie(state, figure):
        return (_menu("Overrule its Wounds", stats),)
    return _menu("Overrule its Wounds or AP", stats), _menu("Change its gear", overrides.for_gear(state, figure))


def _menu(title: str, entries: Iterable[overrides.Override]) -> Menu:
    return Menu(title, tuple(Button(entry.label.text, entry.action) for entry in entries))
