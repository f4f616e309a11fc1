"""Saves, wounds, death and wrecks."""

import math

from msgspec import structs

from engine.core.state import Figure, Order, amend
from engine.core.words import capital, counted, listed
from engine.games.twilight_world.data import book
from engine.games.twilight_world.data.book import Weapon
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
    is_aboard,
    is_character,
    is_down,
    is_zombie,
    occupants,
    record,
    square_of,
    wounds_left,
    wounds_to_kill,
)
from engine.geometry.square.grid import Square

SPARE_AMMO_ITEM = "Spare Ammo"


def hurt(ctx: GameContext, attacker: Figure | None, target: Figure, weapon: Weapon, blow: Blow) -> str:
    """Roll the save, and wound the target or the vehicle that it is in. Gives a few words on what happened."""
    name = target.on or "" if is_aboard(target) else target.name
    wounds = unsaved(ctx, name, blow, save_against(target, weapon))
    if not wounds:
        outcome = f"{capital(name)} saves" if saves_due(blow, ctx.state.switches) else "A miss"
        ctx.say(f"{outcome}.", loud=not (attacker and is_zombie(attacker)))
        return outcome
    if attacker and target.side == book.NEUTRALS and not is_zombie(attacker):
        provoke(ctx, target)
    return damage_car(ctx, name, wounds) if is_aboard(target) else wound(ctx, target, wounds, attacker)


def unsaved(ctx: GameContext, name: str, blow: Blow, save: int | None) -> int:
    """The wounds that get through."""
    failed = due = saves_due(blow, ctx.state.switches)
    if due and save:
        failed = sum(face < save for face in ctx.roll("save", f"{capital(name)} saves on {save}+", due, needs=save))
    return wounds_from(blow, failed, ctx.state.switches)


def wound(ctx: GameContext, target: Figure, wounds: int, attacker: Figure | None = None) -> str:
    if wounds >= wounds_to_kill(target):
        return kill(ctx, target, attacker)
    target = ctx.state.put(ctx.state.figures[target.name].adding(WOUNDS, wounds))
    result = "falls unconscious" if is_down(target) else f"has {wounds_left(target)} left"
    outcome = f"{target.name} takes {counted(wounds, 'wound')}, and {result}"
    ctx.say(f"{outcome}.", loud=True)
    return outcome


def kill(ctx: GameContext, target: Figure, attacker: Figure | None = None) -> str:
    state = ctx.state
    target = state.figures.pop(target.name)
    outcome = f"{target.name} is killed: take it off the table"
    if attacker and has(attacker, "The Blight") and is_character(target):
        record(state, "rising", target.at_mm)
        outcome = f"{target.name} is killed, and will rise next turn"
    ctx.say(f"{outcome}.", loud=True)
    if dropped := (*target.noted(GOAL_ITEMS), *[SPARE_AMMO_ITEM] * target.count(SPARE_AMMO)):
        amend(state, items=(*state.rules.items, *(Item(name, square_of(state, target)) for name in dropped)))
        ctx.say(f"Dropped where {target.name} fell: {listed(dropped)}.")
    for minion in [figure for figure in state.figures.values() if figure.noted(LEADER) == (target.name,)]:
        del state.figures[minion.name]
        why = "Minions flee when their leader is slain (book)."
        ctx.order(Order("remove", minion.name, minion.at_mm, (minion.at_mm,), f"{minion.name} flees", why))
    return outcome


def provoke(ctx: GameContext, neutral: Figure) -> None:
    """Neutral survivors defend themselves: all of that band turn hostile."""
    for figure in list(ctx.state.figures.values()):
        if figure.side == book.NEUTRALS and figure.noted(BAND) == neutral.noted(BAND):
            ctx.state.put(structs.replace(figure, side=book.HOSTILES))
    ctx.say("The survivors turn hostile.", loud=True)


def car_of(state: GameState, name: str) -> Car:
    return state.rules.cars.get(name, Car())


def set_car(state: GameState, name: str, **values: object) -> None:
    amend(state, cars={**state.rules.cars, name: structs.replace(car_of(state, name), **values)})


def is_wrecked(car: Car) -> bool:
    return car.wounds >= book.VEHICLE_WOUNDS


def crew_of(state: GameState, name: str) -> list[Figure]:
    return sorted((f for f in state.figures.values() if f.on == name and is_aboard(f)), key=lambda f: f.count(SEAT))


def damage_car(ctx: GameContext, name: str, wounds: int) -> str:
    state, car = ctx.state, car_of(ctx.state, name)
    set_car(state, name, wounds=car.wounds + wounds)
    if not is_wrecked(car_of(state, name)):
        left = book.VEHICLE_WOUNDS - car.wounds - wounds
        outcome = f"{capital(name)} takes {counted(wounds, 'wound')}, and has {left} left"
        ctx.say(f"{outcome}.", loud=True)
        return outcome
    ctx.say(f"{capital(name)} is wrecked.", loud=True)
    set_car(state, name, speed=0, running=False)
    for figure in crew_of(state, name):
        figure = put_aside(ctx, figure, "thrown clear", "Those in a wreck are put beside it (book).")
        if car.speed >= book.RAMMING_SPEED:
            wound(ctx, figure, car.speed // book.SPEED_PER_WOUND)
    return f"{capital(name)} is wrecked"


def free_square_near(state: GameState, square: Square, avoiding: frozenset[Square] = frozenset()) -> Square | None:
    """The nearest that can be stood on, on the same side of a building's walls if there is one."""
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
