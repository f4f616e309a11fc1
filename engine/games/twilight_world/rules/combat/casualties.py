"""Saves, wounds, death and wrecks."""

import math

from msgspec import structs

from engine.core.counting import Counting
from engine.core.events import Event
from engine.core.state import Figure, Order, amend
from engine.games.twilight_world.data import book
from engine.games.twilight_world.data.book import Weapon
from engine.games.twilight_world.messages import Told
from engine.games.twilight_world.rules.board import board_of
from engine.games.twilight_world.rules.combat.armament import save_against
from engine.games.twilight_world.rules.combat.dice import Blow, saves_due, wounds_from
from engine.games.twilight_world.state import (
    BAND,
    GOAL_ITEMS,
    LEADER,
    SEAT,
    SPARE_AMMO,
    WOUNDS,
    Car,
    GameContext,
    GameState,
    Item,
    has,
    including,
    is_aboard,
    is_character,
    is_down,
    is_zombie,
    occupants,
    square_of,
    wounds_left,
    wounds_to_kill,
)
from engine.geometry.square.grid import Square

SPARE_AMMO_ITEM = "Spare Ammo"


def hurt(ctx: GameContext, attacker: Figure | None, target: Figure, weapon: Weapon, blow: Blow) -> Event:
    """Roll the save, wound the target or the vehicle that it is in, and return the outcome."""
    name = target.on or "" if is_aboard(target) else target.name
    wounds = roll_saves(ctx, name, blow, save_against(target, weapon))
    if not wounds:
        outcome = Told.SAVED(target=name) if saves_due(blow, ctx.state.switches) else Told.MISSED()
        ctx.emit(outcome, loud=not (attacker and is_zombie(attacker)))
        return outcome
    if attacker and target.side == book.NEUTRALS and not is_zombie(attacker):
        provoke(ctx, target)
    return damage_car(ctx, name, wounds) if is_aboard(target) else wound(ctx, target, wounds, attacker)


def roll_saves(ctx: GameContext, name: str, blow: Blow, save: int | None) -> int:
    """Roll the saves against a blow, and return the wounds that get through."""
    failed = due = saves_due(blow, ctx.state.switches)
    if due and save:
        label = Told.SAVE_ROLL(target=name, needs=save)
        faces = ctx.roll("save", label, due, needs=save, by=name, counting=Counting("save", "saves"))
        failed = sum(face < save for face in faces)
    return wounds_from(blow, failed, ctx.state.switches)


def wound(ctx: GameContext, target: Figure, wounds: int, attacker: Figure | None = None) -> Event:
    lethal = wounds_to_kill(ctx.state, target)
    ctx.harm(target, min(wounds, lethal), killed=wounds >= lethal, by=attacker.name if attacker else "")
    if wounds >= lethal:
        return kill(ctx, target, attacker)
    target = ctx.state.put(ctx.state.figures[target.name].adding(WOUNDS, wounds))
    if is_down(target):
        outcome = Told.KNOCKED_OUT(figure=target.name, wounds=wounds)
    else:
        outcome = Told.WOUNDED(figure=target.name, wounds=wounds, left=wounds_left(target))
    ctx.emit(outcome, loud=True)
    return outcome


def kill(ctx: GameContext, target: Figure, attacker: Figure | None = None) -> Event:
    state = ctx.state
    target = state.figures.pop(target.name)
    outcome = Told.KILLED(figure=target.name)
    if attacker and has(attacker, "The Blight") and is_character(target):
        amend(state, rising=including(state.rules.rising, target.at_mm))
        outcome = Told.KILLED_BY_BLIGHT(figure=target.name)
    ctx.emit(outcome, loud=True)
    if dropped := (*target.noted(GOAL_ITEMS), *[SPARE_AMMO_ITEM] * target.count(SPARE_AMMO)):
        amend(state, items=(*state.rules.items, *(Item(name, square_of(state, target)) for name in dropped)))
        ctx.emit(Told.ITEMS_DROPPED(figure=target.name, items=dropped))
    for minion in [figure for figure in state.figures.values() if figure.noted(LEADER) == (target.name,)]:
        del state.figures[minion.name]
        why = "Minions flee when their leader is slain (book)."
        ctx.order(Order("remove", minion.name, minion.at_mm, (minion.at_mm,), f"{minion.name} flees", why))
    return outcome


def provoke(ctx: GameContext, neutral: Figure) -> None:
    """Turn a neutral survivor's whole band hostile."""
    for figure in list(ctx.state.figures.values()):
        if figure.side == book.NEUTRALS and figure.noted(BAND) == neutral.noted(BAND):
            ctx.state.put(structs.replace(figure, side=book.HOSTILES))
    ctx.emit(Told.SURVIVORS_PROVOKED(), loud=True)


def car_of(state: GameState, name: str) -> Car:
    return state.rules.cars.get(name, Car())


def put_car(state: GameState, name: str, car: Car) -> None:
    amend(state, cars={**state.rules.cars, name: car})


def is_wrecked(car: Car) -> bool:
    return car.wounds >= book.VEHICLE_WOUNDS


def crew_of(state: GameState, name: str) -> list[Figure]:
    return sorted((f for f in state.figures.values() if f.on == name and is_aboard(f)), key=lambda f: f.count(SEAT))


def damage_car(ctx: GameContext, name: str, wounds: int) -> Event:
    state, car = ctx.state, car_of(ctx.state, name)
    car = structs.replace(car, wounds=car.wounds + wounds)
    if not is_wrecked(car):
        put_car(state, name, car)
        outcome = Told.VEHICLE_DAMAGED(vehicle=name, wounds=wounds, left=book.VEHICLE_WOUNDS - car.wounds)
        ctx.emit(outcome, loud=True)
        return outcome
    put_car(state, name, structs.replace(car, speed=0, running=False))
    outcome = Told.VEHICLE_WRECKED(vehicle=name)
    ctx.emit(outcome, loud=True)
    for figure in crew_of(state, name):
        figure = put_aside(ctx, figure, "thrown clear", "Those in a wreck are put beside it (book).")
        if car.speed >= book.RAMMING_SPEED:
            wound(ctx, figure, car.speed // book.SPEED_PER_WOUND)
    return outcome


def free_square_near(state: GameState, square: Square, avoiding: frozenset[Square] = frozenset()) -> Square | None:
    """Return the nearest free square, on the same side of a building's walls if there is one."""
    board, standing = board_of(state), occupants(state)
    for radius in (2, max(board.grid.columns, board.grid.rows)):
        near = (other for other in board.grid.around(square, radius) if other not in standing and other not in avoiding)
        if free := list(filter(board.steps.is_open, near)):
            return min(free, key=lambda s: (board.building_at(s) != board.building_at(square), math.dist(s, square)))
    return None


def put_aside(
    ctx: GameContext, figure: Figure, note: str, why: str, avoiding: frozenset[Square] = frozenset()
) -> Figure:
    """Move a figure out of a vehicle, or out of its way, and tell the players."""
    state = ctx.state
    square = free_square_near(state, square_of(state, figure), avoiding) or square_of(state, figure)
    to_mm = board_of(state).grid.centre_mm(square)
    ctx.order(Order("move", figure.name, to_mm, (figure.at_mm, to_mm), f"{figure.name} is {note}", why, note=note))
    return state.put(figure.moved_to(to_mm).adding(SEAT, -figure.count(SEAT)))
