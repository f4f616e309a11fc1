"""Make menus of the players' overrides."""

from collections.abc import Iterator

from engine.core.action import Action
from engine.core.state import Figure
from engine.core.view import Button, Menu
from engine.games.anyaral.rules import overrides
from engine.games.anyaral.state import Act, GameState


def figure_menu(state: GameState, figure: Figure) -> Menu:
    found = overrides.for_figure(state, figure)
    buttons = (Button(each.label.text, Action(Act.CALL, figure.name, tool=each.tool)) for each in found)
    return Menu("Effects and other abilities", tuple(buttons))


def table_menus(state: GameState) -> Iterator[Menu]:
    middle_mm = state.mat.width_mm / 2, state.mat.depth_mm / 2
    if state.stage == "play":
        placed = (
            Button(each.label.text, Action(Act.CALL, tool=key, at_mm=middle_mm), placing="Tap where it goes.")
            for key, each in overrides.PLACEABLE.items()
        )
        yield Menu("Put on the table", tuple(placed))
    if boats := [Button(each.label.text, Action(Act.CALL, tool=each.tool)) for each in overrides.for_boats(state)]:
        yield Menu("Boats", tuple(boats))
    if state.stage == "play":
        endings = (
            Button(each.label.text, Action(Act.CALL, tool=each.tool), confirm="End the game?")
            for each in overrides.endings(state)
        )
        yield Menu("End by your own scenario", tuple(endings))
