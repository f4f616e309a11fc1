"""Driving: speed, turning, ramming and crashes. A vehicle turns before it moves, and then runs straight (ours)."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import shapely
from msgspec import structs

from engine.core.action import Action, RefusedError
from engine.core.kit.offers import Offer
from engine.core.state import Figure, Order
from engine.core.terrain import Feature, shape_of
from engine.games.twilight_world.ai.spawns import check_terrain
from engine.games.twilight_world.data import book
from engine.games.twilight_world.messages import Label, Told, Why
from engine.games.twilight_world.rules import goals
from engine.games.twilight_world.rules.activation import cannot_act, finish, is_fresh
from engine.games.twilight_world.rules.board import board_of
from engine.games.twilight_world.rules.combat.casualties import (
    car_of,
    crew_of,
    damage_car,
    hurt,
    is_wrecked,
    put_aside,
    put_car,
    roll_saves,
)
from engine.games.twilight_world.rules.combat.dice import Blow
from engine.games.twilight_world.rules.vehicles import can_drive, driver_of
from engine.games.twilight_world.state import (
    Act,
    GameContext,
    GameState,
    Rules,
    feature_named,
    occupants,
    put_terrain,
    square_of,
)
from engine.geometry.plane import Point
from engine.geometry.square.grid import Square

WAYS = {(0, 1): "north", (1, 0): "east", (0, -1): "south", (-1, 0): "west"}
BUMPER = book.Weapon("melee", 1, book.RAMS_ON, name="vehicle")


class VehicleMove(NamedTuple):
    """A vehicle's move, worked out before any dice."""

    car: str
    facing: Square
    way: Square  # opposite to `facing` in reverse
    speed: int
    squares_run: int
    swept: list[Square]  # in the order reached
    ends_on: list[Square]
    obstacle: Feature | None


def plan_move(state: GameState, name: str, aim_mm: Point) -> VehicleMove:
    """Work out a move toward `aim_mm`, in the nearest of the four directions and at the nearest allowed speed."""
    car, centre = car_of(state, name), shape_of(state.mat, feature_named(state, name)).centroid
    east, north = (
        (aim - at) / board_of(state).grid.square_mm for aim, at in zip(aim_mm, (centre.x, centre.y), strict=True)
    )
    way = (int(math.copysign(1, east)), 0) if abs(east) > abs(north) else (0, int(math.copysign(1, north)))
    wanted = max(round(max(abs(east), abs(north))), 1)
    if car.facing == (-way[0], -way[1]):
        if car.speed:
            raise RefusedError(Why.MUST_STOP_FIRST())
        return _trace(state, name, car.facing, way, min(wanted, book.TOP_REVERSE_SPEED))
    speed = min(max(wanted, car.speed - book.ACCELERATION), car.speed + book.ACCELERATION, book.TOP_SPEED)
    return _trace(state, name, way, way, speed)


def _trace(
    state: GameState, name: str, facing: Square, way: Square, speed: int, squares: int | None = None
) -> VehicleMove:
    board, body = board_of(state), _body(state, name, facing)
    if not all(square in board.grid for square in body) or board.obstacle_on(
        set(body) - set(board.vehicles[name]), name
    ):
        raise RefusedError(Why.NO_ROOM_TO_TURN())
    swept, obstacle, run = list(body), None, 0
    while run < (speed if squares is None else squares):
        ahead = [(column + way[0], row + way[1]) for column, row in body]
        front = [square for square in ahead if square not in body]
        if not all(square in board.grid for square in front) or (obstacle := board.obstacle_on(front, name)):
            break
        body, run = ahead, run + 1
        swept += front
    return VehicleMove(name, facing, way, speed, run, swept, body, obstacle)


def _body(state: GameState, name: str, facing: Square) -> list[Square]:
    """Return the vehicle's squares when it is lined up with the grid and facing this way."""
    shape, square_mm = shape_of(state.mat, feature_named(state, name)), board_of(state).grid.square_mm
    corners_mm = shapely.get_coordinates(shapely.oriented_envelope(shape.buffer(0.01)))
    short, long = sorted(max(round(math.dist(corners_mm[i], corners_mm[i + 1]) / square_mm), 1) for i in (0, 1))
    columns, rows = (long, short) if facing[0] else (short, long)
    left, bottom = (
        math.floor(at / square_mm - size / 2 + 0.501)
        for at, size in ((shape.centroid.x, columns), (shape.centroid.y, rows))
    )
    return [(left + column, bottom + row) for row in range(rows) for column in range(columns)]


def drive(ctx: GameContext, driver: Figure, aim_mm: Point) -> None:
    state = ctx.state
    if (
        not can_drive(state, driver)
        or not is_fresh(state, driver)
        or car_of(state, driver.on or "").moved_on_turn == state.turn
    ):
        raise RefusedError(cannot_act(state, driver) or Why.NOTHING_TO_DRIVE(figure=driver.name))
    run = plan_move(state, driver.on or "", aim_mm)
    finish(state, driver)
    _carry_out(ctx, run, run.speed if run.way == run.facing else 0)


def offers(state: GameState, hero: Figure) -> Iterator[Offer[Rules]]:
    if can_drive(state, hero) and (speed := car_of(state, hero.on or "").speed):
        detail = Label.BRAKE_DETAIL(squares=speed // book.SPEED_PER_SKID)
        yield Offer(Label.BRAKE(), Action(Act.BRAKE, hero.name, hero.on or ""), _brake, detail)


def _brake(ctx: GameContext, driver: Figure) -> None:
    name, car = driver.on or "", car_of(ctx.state, driver.on or "")
    facing = car.facing or (0, 1)
    _carry_out(ctx, _trace(ctx.state, name, facing, facing, car.speed, car.speed // book.SPEED_PER_SKID), 0)


def coast(ctx: GameContext) -> None:
    """Move the vehicles that were not driven this turn. Each keeps its speed, or loses 5 if it has no driver."""
    state = ctx.state
    for name in sorted(state.rules.cars):
        car = car_of(state, name)
        if car.speed and car.facing and car.moved_on_turn != state.turn:
            speed = car.speed if driver_of(state, name) else max(car.speed - book.DRIVERLESS_SLOWING, 0)
            _carry_out(ctx, _trace(state, name, car.facing, car.facing, speed), speed)


def _carry_out(ctx: GameContext, run: VehicleMove, speed_after: int) -> None:
    state, standing = ctx.state, occupants(ctx.state)
    in_the_way = [standing[square] for square in run.swept if square in standing and standing[square].on != run.car]
    stopped = run.obstacle is not None or (speed_after > 0 and run.squares_run < run.speed)
    car = structs.replace(car_of(state, run.car), speed=run.speed, facing=run.facing, moved_on_turn=state.turn)
    put_car(state, run.car, car)
    ctx.emit(Told.DRIVEN(vehicle=run.car, speed=run.speed, squares=run.squares_run, direction=WAYS[run.way]), loud=True)
    _shift(ctx, run)
    for figure in in_the_way:
        _ram(ctx, run, figure)
    if run.obstacle:
        _crash(ctx, run, run.obstacle)
    car = car_of(state, run.car)
    put_car(state, run.car, structs.replace(car, speed=0 if stopped or is_wrecked(car) else speed_after))
    crew = crew_of(state, run.car)
    if crew and not any([goals.leave_if_out(ctx, figure, run.swept) for figure in crew]):  # noqa: C419 - all must leave
        check_terrain(ctx, crew[0], square_of(state, crew[0]))
    state.orders = tuple(order for order in state.orders if order.figure in state.figures or order.kind == "remove")


def _shift(ctx: GameContext, run: VehicleMove) -> None:
    """Move the vehicle and its crew. The vehicle loses its tag, so from now on the game says where it is."""
    state, grid = ctx.state, board_of(ctx.state).grid
    crew, old = crew_of(state, run.car), feature_named(state, run.car)
    moved = structs.replace(
        old, squares=(*run.ends_on,), outline_mm=(), line_mm=(), tag=None, tag_at_mm=None, now_at_mm=None
    )
    put_terrain(state, moved)
    seats = sorted(run.ends_on, key=lambda square: -(square[0] * run.facing[0] + square[1] * run.facing[1]))
    why = "A vehicle moves with everyone in it (book)."
    for figure, seat in zip(crew, seats, strict=False):
        to_mm = state.put(structs.replace(figure, at_mm=grid.centre_mm(seat))).at_mm
        note = f"with {run.car}, which now faces {WAYS[run.facing]}"
        ctx.order(
            Order("move", figure.name, to_mm, (figure.at_mm, to_mm), f"Move {figure.name}, {note}", why, note=note)
        )
    for figure in crew[len(seats) :]:
        put_aside(ctx, figure, "left behind", "Lined up with the squares, it has no seat for this figure (ours).")


def _ram(ctx: GameContext, run: VehicleMove, figure: Figure) -> None:
    state = ctx.state
    if run.speed >= book.RAMMING_SPEED and figure.name in state.figures:
        label = Told.RAM_ROLL(figure=figure.name, needs=book.RAMS_ON)
        hit = ctx.roll("attack", label, needs=book.RAMS_ON)[0] >= book.RAMS_ON
        hurt(ctx, None, state.figures[figure.name], BUMPER, Blow(run.speed // book.SPEED_PER_WOUND if hit else 0))
    if figure.name in state.figures:
        why = "Figures in a vehicle's path are put beside it (book)."
        put_aside(ctx, state.figures[figure.name], "pushed aside", why, frozenset(run.swept))


def _crash(ctx: GameContext, run: VehicleMove, obstacle: Feature) -> None:
    ctx.emit(Told.CRASHED(obstacle=obstacle.name), loud=True)
    struck = [obstacle.name] if obstacle.kind == "vehicle" and not is_wrecked(car_of(ctx.state, obstacle.name)) else []
    for name in [run.car, *struck] if run.speed >= book.RAMMING_SPEED else []:
        if wounds := roll_saves(ctx, name, Blow(run.speed // book.SPEED_PER_WOUND), book.CRASH_SAVE):
            damage_car(ctx, name, wounds)
