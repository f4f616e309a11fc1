"""Let the players override a figure's wounds, turn, gear or side. Each change is logged as their call."""

from typing import Literal, NamedTuple

from msgspec import structs

from engine.core.action import Action, RefusedError
from engine.core.events import Event
from engine.core.kit.figures import with_one, without_one
from engine.core.state import Figure, amend
from engine.games.twilight_world.data import book
from engine.games.twilight_world.messages import Told, Why
from engine.games.twilight_world.rules.combat.casualties import wound
from engine.games.twilight_world.state import GEAR, SPARE_AMMO, WOUNDS, Act, GameContext, GameState, carries, is_zombie

# What to change. An action carries it as its `tool`, with the gear or the side as its `target`.
Change = Literal["wound", "heal", "refresh", "ammo", "gear", "side"]


class Override(NamedTuple):
    """One change that the players may make to a figure."""

    label: Event
    change: Change
    value: str = ""  # the gear or the side
    is_current: bool = False

    def action(self, figure: Figure) -> Action:
        return Action(Act.CALL, figure.name, self.value, self.change)


def of_wounds_and_turn(state: GameState, figure: Figure) -> list[Override]:
    found = [Override(Told.ADD_WOUND(), "wound")]
    if figure.count(WOUNDS):
        found.append(Override(Told.REMOVE_WOUND(), "heal"))
    if figure.name in state.rules.activated:
        found.append(Override(Told.RESTORE_TURN(), "refresh"))
    return found


def of_gear_and_side(figure: Figure) -> list[Override]:
    if is_zombie(figure):
        return []
    gear = [Override(Told.TOGGLE_GEAR(gear=name), "gear", name, carries(figure, name)) for name in book.GEAR]
    sides = [
        Override(Told.CHANGE_SIDE(side=name), "side", name, name == figure.side)
        for name in (book.HEROES, book.VILLAINS)
    ]
    return [Override(Told.ADD_AMMO(), "ammo"), *gear, *sides]


def overrule(ctx: GameContext, figure: Figure, action: Action) -> None:
    state = ctx.state
    allowed = of_wounds_and_turn(state, figure) + of_gear_and_side(figure)
    override = next((each for each in allowed if each.action(figure) == action), None)
    if override is None:
        raise RefusedError(Why.NO_SUCH_OVERRIDE(figure=figure.name))
    ctx.emit(Told.FIGURE_OVERRIDDEN(figure=figure.name, change=override.label))
    if override.change == "wound":
        wound(ctx, figure, 1)
        state.orders = tuple(order for order in state.orders if order.figure in state.figures or order.kind == "remove")
    elif override.change == "heal":
        state.put(figure.adding(WOUNDS, -1))
    elif override.change == "refresh":
        _restore_turn(state, figure)
    elif override.change == "ammo":
        state.put(figure.adding(SPARE_AMMO, 1))
    elif override.change == "gear":
        state.put((without_one if override.is_current else with_one)(figure, GEAR, override.value))
    else:
        state.put(structs.replace(figure, side=override.value))


def _restore_turn(state: GameState, figure: Figure) -> None:
    rules = state.rules
    amend(
        state,
        done=tuple(name for name in rules.done if name != figure.name),
        activated=tuple(name for name in rules.activated if name != figure.name),
        moved={name: spent for name, spent in rules.moved.items() if name != figure.name},
        flurries={name: attack for name, attack in rules.flurries.items() if name != figure.name},
    )
