"""Let the players override a figure's wounds, turn, gear or side."""

from functools import partial

from msgspec import structs

from engine.core.kit.figures import with_one, without_one
from engine.core.kit.overrides import Override, Overrides, becomes, call_for
from engine.core.state import Figure, amend
from engine.games.twilight_world.data import book
from engine.games.twilight_world.messages import Label
from engine.games.twilight_world.rules.combat.casualties import wound
from engine.games.twilight_world.state import (
    GEAR,
    SPARE_AMMO,
    WOUNDS,
    GameContext,
    GameState,
    Rules,
    carries,
    is_zombie,
)


def for_figure(state: GameState, figure: Figure) -> Overrides[Rules]:
    found: list[Override[Rules]] = [Override(Label.ADD_WOUND(), call_for(figure, "wound"), partial(_wound, figure))]
    if figure.count(WOUNDS):
        found.append(becomes(Label.REMOVE_WOUND(), "heal", figure.adding(WOUNDS, -1)))
    if figure.name in state.rules.activated:
        found.append(Override(Label.RESTORE_TURN(), call_for(figure, "refresh"), partial(_restore_turn, figure)))
    if is_zombie(figure):
        return {Label.WOUNDS_MENU(): found}
    return {Label.WOUNDS_AND_TURN_MENU(): found, Label.GEAR_MENU(): _gear_and_side(figure)}


def _gear_and_side(figure: Figure) -> list[Override[Rules]]:
    found: list[Override[Rules]] = [becomes(Label.ADD_AMMO(), "ammo", figure.adding(SPARE_AMMO, 1))]
    for gear in book.GEAR:
        toggle = without_one if carries(figure, gear) else with_one
        found.append(becomes(gear, "gear", toggle(figure, GEAR, gear), gear, chosen=carries(figure, gear)))
    for side in (book.HEROES, book.VILLAINS):
        changed = structs.replace(figure, side=side)
        found.append(becomes(Label.CHANGE_SIDE(side=side), "side", changed, side, chosen=side == figure.side))
    return found


def _wound(figure: Figure, ctx: GameContext) -> None:
    state = ctx.state
    wound(ctx, figure, 1)
    state.orders = tuple(order for order in state.orders if order.figure in state.figures or order.kind == "remove")


def _restore_turn(figure: Figure, ctx: GameContext) -> None:
    rules = ctx.state.rules
    amend(
        ctx.state,
        done=tuple(name for name in rules.done if name != figure.name),
        activated=tuple(name for name in rules.activated if name != figure.name),
        moved={name: spent for name, spent in rules.moved.items() if name != figure.name},
        flurries={name: attack for name, attack in rules.flurries.items() if name != figure.name},
    )
