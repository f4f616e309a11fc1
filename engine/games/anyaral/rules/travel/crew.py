"""Vehicles and their crew. A rider's miniature is off the table, so the game gives it the vehicle's place and base."""

from collections.abc import Iterator
from functools import partial

from msgspec import structs

from engine.core.action import Action, RefusedError
from engine.core.kit.figures import put_at
from engine.core.kit.ground.battlefield import apart_mm, base_of, bases_of
from engine.core.kit.offers import AtPlace, Offer
from engine.core.kit.orders import order_spawn
from engine.core.state import CounterKey, Figure, amend
from engine.games.anyaral.data.book import BASES_MM
from engine.games.anyaral.messages import Label, Told, Why
from engine.games.anyaral.rules import board
from engine.games.anyaral.state import (
    RIDES,
    SMALL,
    Act,
    Activation,
    GameContext,
    GameState,
    Rules,
    has,
    profile_of,
    size_of,
    vehicle_of,
)
from engine.geometry.plane import INCH_MM, Point

TAG = CounterKey("tag, plus one")  # the camera must not follow a miniature that stands beside the table


def crew_of(state: GameState, vehicle: Figure) -> list[Figure]:
    return [figure for figure in state.figures.values() if figure.noted(RIDES) == (vehicle.name,)]


def has_a_seat(state: GameState, vehicle: Figure, figure: Figure) -> bool:
    if not has(state, vehicle, "Vehicle") or vehicle.side != figure.side or has(state, figure, "Vehicle"):
        return False
    is_free = size_of(figure) == SMALL and not figure.noted(RIDES)
    return is_free and len(crew_of(state, vehicle)) < (profile_of(state, vehicle).vehicle or 0)


def mount(ctx: GameContext, figure: Figure, vehicle: Figure) -> None:
    figure = figure.adding(TAG, 0 if figure.tag is None else figure.tag + 1).noting(RIDES, (vehicle.name,))
    ctx.state.put(structs.replace(figure, at_mm=vehicle.at_mm, base_mm=vehicle.base_mm, tag=None))
    ctx.emit(Told.MOUNTED(figure=figure.name, vehicle=vehicle.name), loud=True)


def follow(ctx: GameContext) -> None:
    """Move crew with their vehicle, or put them down where it was if it has gone."""
    state = ctx.state
    for figure in [each for each in state.figures.values() if each.noted(RIDES)]:
        if vehicle := vehicle_of(state, figure):
            state.put(put_at(figure, vehicle.at_mm))
        else:
            why = 'Its vehicle is gone. The opponent may place it otherwise, with "Put it somewhere else".'
            order_spawn(ctx, _on_the_ground(state, figure, figure.at_mm), why)


def offers(state: GameState, figure: Figure) -> Iterator[Offer[Rules]]:
    if vehicle := vehicle_of(state, figure):
        if state.rules.active.name != figure.name:
            action = Action(Act.DISMOUNT, figure.name, at_mm=vehicle.at_mm)
            dismount = AtPlace(Label.DISMOUNT_PROMPT(vehicle=vehicle.name), _dismount)
            yield Offer(Label.DISMOUNT(), action, dismount, Label.WHOLE_ACTIVATION())
        return
    for name in (each.name for each in board.adjacent(state, figure) if has_a_seat(state, each, figure)):
        action = Action(Act.MOUNT, figure.name, name)
        yield Offer(Label.MOUNT(vehicle=name), action, partial(_climb, name), Label.MOUNT_DETAIL())


def _climb(vehicle: str, ctx: GameContext, figure: Figure) -> None:
    mount(ctx, figure, ctx.state.figures[vehicle])
    amend(ctx.state, active=Activation())


def _dismount(ctx: GameContext, figure: Figure, at_mm: Point) -> None:
    state, down = ctx.state, _on_the_ground(ctx.state, figure, at_mm)
    if apart_mm(down, figure) > INCH_MM:
        raise RefusedError(Why.DISMOUNT_TOO_FAR(figure=figure.name))
    ground = board.board_of(state).going(board.Gait(cautious=True)).ground(base_of(down), 1.0)
    beside_mm = ground.straight(down.at_mm, figure.at_mm, bases_of(board.others(state, down))).points_mm[-1]
    order_spawn(ctx, put_at(down, beside_mm), "It dismounts.")
    amend(state, active=Activation())


def _on_the_ground(state: GameState, figure: Figure, at_mm: Point) -> Figure:
    tag = figure.count(TAG) - 1
    down = structs.replace(
        figure.noting(RIDES, ()).adding(TAG, -figure.count(TAG)),
        base_mm=BASES_MM["Small"],
        tag=None if tag < 0 or tag in state.tag_owners() else tag,
    )
    return put_at(down, board.room_near(state, down, at_mm))
