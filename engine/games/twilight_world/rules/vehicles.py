"""Getting in and out of vehicles, and starting them."""

import math
from collections.abc import Iterator
from functools import partial

from msgspec import structs

from engine.core.action import Action
from engine.core.kit.figures import with_count
from engine.core.kit.offers import Offer
from engine.core.state import Figure, Order, amend
from engine.games.twilight_world.data import book
from engine.games.twilight_world.messages import Label, Told
from engine.games.twilight_world.rules.activation import activate, cannot_act, finish, turns_worked, work_on
from engine.games.twilight_world.rules.board import board_of
from engine.games.twilight_world.rules.combat.casualties import car_of, crew_of, is_wrecked, put_aside, put_car, wound
from engine.games.twilight_world.state import (
    SEAT,
    Act,
    GameContext,
    GameState,
    Rules,
    carries,
    has,
    is_aboard,
    is_down,
    occupants,
    square_of,
)
from engine.geometry.square.grid import Square

KEYS: book.Gear = "Car Keys"


def driver_of(state: GameState, car: str) -> Figure | None:
    """Return the first figure to get in who is able to drive."""
    return next(
        (figure for figure in crew_of(state, car) if not is_down(figure) and not has(figure, "Can't Drive")), None
    )


def can_drive(state: GameState, figure: Figure) -> bool:
    car = figure.on or ""
    return is_aboard(figure) and car_of(state, car).running and driver_of(state, car) == figure


def offers(state: GameState, hero: Figure) -> Iterator[Offer[Rules]]:
    if is_aboard(hero):
        yield from _offers_aboard(state, hero, hero.on or "")
        return
    board, square, standing = board_of(state), square_of(state, hero), occupants(state)
    for car, seats in board.vehicles.items():
        free = [seat for seat in seats if seat not in standing]
        friendly = all(figure.side == hero.side for figure in crew_of(state, car))
        if square in board.alongside(car) and free and friendly and not is_wrecked(car_of(state, car)):
            do = partial(_get_in, car, min(free, key=lambda seat: math.dist(seat, square)))
            yield Offer(
                Label.GET_IN(vehicle=car), Action(Act.GET_IN, hero.name, car), do, Label.GET_IN_DETAIL(), cost=0
            )


def _offers_aboard(state: GameState, hero: Figure, name: str) -> Iterator[Offer[Rules]]:
    car = car_of(state, name)
    if not cannot_act(state, hero):
        detail = Label.GET_OUT_DETAIL(is_fast=car.speed >= book.RAMMING_SPEED)
        yield Offer(Label.GET_OUT(), Action(Act.GET_OUT, hero.name, name), get_out, detail, cost=0)
    if car.running:
        return
    if carries(hero, KEYS) and state.rules.keys_fit in (None, name) and driver_of(state, name):
        yield Offer(Label.TRY_KEYS(), Action(Act.TRY_KEYS, hero.name, name), _try_keys, Label.TRY_KEYS_DETAIL())
    if has(hero, "Car Thief"):
        detail = Label.TASK_TURN(turn=turns_worked(state, hero, "hot-wire", name) + 1, turns=book.HOT_WIRE_TURNS)
        yield Offer(Label.HOT_WIRE(), Action(Act.HOT_WIRE, hero.name, name), _hot_wire, detail)


def _get_in(car: str, seat: Square, ctx: GameContext, hero: Figure) -> None:
    state, hero = ctx.state, finish(ctx.state, hero)
    number = max((figure.count(SEAT) for figure in crew_of(state, car)), default=0) + 1
    to_mm = board_of(state).grid.centre_mm(seat)
    state.put(with_count(structs.replace(hero, at_mm=to_mm, on=car), SEAT, number))
    why = "A figure in a vehicle is put on top of it (book)."
    ctx.order(
        Order("move", hero.name, to_mm, (hero.at_mm, to_mm), f"Put {hero.name} on {car}", why, note=f"on top of {car}")
    )
    ctx.emit(Told.GOT_IN(figure=hero.name, vehicle=car))


def get_out(ctx: GameContext, hero: Figure) -> None:
    state, speed = ctx.state, car_of(ctx.state, hero.on or "").speed
    ctx.emit(Told.GOT_OUT(figure=hero.name, vehicle=hero.on))
    hero = put_aside(ctx, activate(state, hero), "getting out", "A figure that gets out is put beside its door (book).")
    amend(state, moved={**state.rules.moved, hero.name: 1})
    if speed >= book.RAMMING_SPEED:
        wound(ctx, hero, 1)


def _try_keys(ctx: GameContext, hero: Figure) -> None:
    """Try the keys. They fit one vehicle or none, each equally likely (the odds are ours)."""
    state, car = ctx.state, hero.on or ""
    if state.rules.keys_fit is None:
        amend(state, keys_fit=ctx.draw([*board_of(state).vehicles, ""]))
    if state.rules.keys_fit == car:
        _start(ctx, car)
    elif state.rules.keys_fit:
        ctx.emit(Told.KEYS_FIT_ANOTHER(vehicle=state.rules.keys_fit), loud=True)
    else:
        ctx.emit(Told.KEYS_FIT_NONE(), loud=True)


def _hot_wire(ctx: GameContext, hero: Figure) -> None:
    car = hero.on or ""
    if (worked := work_on(ctx.state, hero, "hot-wire", car)) >= book.HOT_WIRE_TURNS:
        _start(ctx, car)
    else:
        ctx.emit(Told.HOT_WIRING(figure=hero.name, worked=worked, turns=book.HOT_WIRE_TURNS))


def _start(ctx: GameContext, car: str) -> None:
    put_car(ctx.state, car, structs.replace(car_of(ctx.state, car), running=True))
    ctx.emit(Told.ENGINE_STARTED(vehicle=car), loud=True)
