"""Let Survivors climb onto a roof, down from one, or over a wall, a storey at a time."""

import math
from collections.abc import Iterator
from typing import Literal, NamedTuple

import shapely
from shapely.ops import nearest_points

from engine.core.action import RefusedError
from engine.core.kit.figures import put_at
from engine.core.kit.ground.battlefield import base_of
from engine.core.kit.ground.surfaces import GROUND
from engine.core.kit.orders import order_move
from engine.core.space import is_on_table
from engine.core.state import Figure
from engine.games.zeds_and_ragers.messages import Term, Told
from engine.games.zeds_and_ragers.rules import board, movement
from engine.games.zeds_and_ragers.rules.activation import cannot_pay, pay
from engine.games.zeds_and_ragers.rules.board import board_of, put_on
from engine.games.zeds_and_ragers.rules.combat import grabs
from engine.games.zeds_and_ragers.rules.combat.sight import storeys
from engine.games.zeds_and_ragers.rules.hurdles import CLIMB_MM
from engine.games.zeds_and_ragers.state import (
    MOVED,
    MOVING,
    RUNNING,
    STOREYS,
    GameContext,
    GameState,
    set_count,
    set_markers,
)
from engine.geometry.bases import gap_to_mm
from engine.geometry.plane import INCH_MM, Point

STOREY_POINTS = 3
PROBE_MM, PROBES = INCH_MM / 10, 25

Direction = Literal["up", "down", "over"]
DIRECTIONS: dict[Direction, Term] = {"up": Term.ONTO, "down": Term.DOWN_FROM, "over": Term.OVER}


class Climb(NamedTuple):
    piece: str
    direction: Direction
    storeys: int  # still to go
    there: Figure  # as it would stand at the end


def climbs(state: GameState, figure: Figure) -> Iterator[Climb]:
    """Yield the climbs that the figure can start from where it stands."""
    table = board_of(state)
    if not movement.may_leap(state, figure):
        return
    ways: list[tuple[str, Direction, str]] = []
    if level := table.level_of(figure):
        if gap_to_mm(base_of(figure), table.shapes[level].boundary) <= board.ARMS_LENGTH_MM + state.error_mm:
            ways.append((level, "down", GROUND))
    elif not table.rooms_at(figure.at_mm):
        for near in board.at_hand(state, figure):
            if near.kind == "wall":
                ways.append((near.name, "over", GROUND))
            elif near.name in table.roofs:
                ways.append((near.name, "up", near.name))
    for piece, direction, to_level in ways:
        if there := _beyond(state, figure, piece, to_level):
            height = max(storeys(state, table.heights_mm[piece]), 1)
            yield Climb(piece, direction, max(height - figure.count(STOREYS), 1), there)


def move_or_climb(ctx: GameContext, figure: Figure, to_mm: Point) -> None:
    """Move the figure, or climb if no walk gets there but the place is just past an edge beside it."""
    state = ctx.state
    try:
        movement.move(ctx, figure, to_mm)
    except RefusedError:
        ways = (_ending_at(state, figure, way, to_mm) for way in climbs(state, figure))
        if (way := next(filter(None, ways), None)) is None or cannot_pay(state, figure, STOREY_POINTS):
            raise
        climb(way, ctx, pay(ctx, figure, STOREY_POINTS), is_there=True)


def climb(way: Climb, ctx: GameContext, figure: Figure, *, is_there: bool = False) -> None:
    """Climb one storey. `is_there` means that the miniature has already been put at the climb's end."""
    state, name = ctx.state, figure.name
    set_count(state, name, STOREYS, figure.count(STOREYS) + 1 if way.storeys > 1 else 0)
    figure = set_markers(state, name, MOVING, MOVED, off=(RUNNING,))
    if way.storeys > 1:
        ctx.emit(Told.CLIMBS_A_STOREY(figure=name, left=way.storeys - 1, is_moved=is_there), loud=True)
        if is_there:
            order_move(ctx, figure, (way.there.at_mm, figure.at_mm), "It waits here until it has climbed them all.")
        return
    direction = DIRECTIONS[way.direction]()
    ctx.emit(Told.CLIMBS(figure=name, direction=direction, piece=way.piece), loud=True)
    arrived = put_on(figure, board_of(state).level_of(way.there))
    if is_there:
        state.put(put_at(arrived, way.there.at_mm))
    else:
        order_move(ctx, arrived, (figure.at_mm, way.there.at_mm), f"It climbs {direction} {way.piece}.")
    if grab := grabs.on_landing(state, state.figures[name]):
        grabs.seize(ctx, name, grab)


def _ending_at(state: GameState, figure: Figure, way: Climb, at_mm: Point) -> Climb | None:
    """Return the same climb ending at `at_mm`, if it can end there."""
    table, at_mm = board_of(state), board.settle(state, way.there, at_mm)
    is_near = math.dist(at_mm, way.there.at_mm) <= CLIMB_MM + state.error_mm
    is_past = table.shapes[way.piece].intersects(shapely.LineString([figure.at_mm, at_mm]))
    if not (is_near and is_past) or (
        way.direction == "down" and shapely.intersects_xy(table.shapes[way.piece], *at_mm)
    ):
        return None
    level = table.level_of(way.there)
    is_walled_off = table.field(level).is_blocked(way.there.at_mm, at_mm)
    there = None if is_walled_off else _landed(state, figure, at_mm, level)
    return way._replace(there=there) if there else None


def _landed(state: GameState, figure: Figure, at_mm: Point, level: str) -> Figure | None:
    table, there = board_of(state), put_on(put_at(figure, at_mm), level)
    is_right = table.level_of(there) == level and (level or not table.rooms_at(at_mm))
    return (
        there if is_right and is_on_table(state.mat, at_mm) and not board.standing_room(state, there, at_mm) else None
    )


def _beyond(state: GameState, figure: Figure, piece: str, level: str) -> Figure | None:
    """Return the figure at the first free place straight across the piece's nearest edge."""
    table, (x_mm, y_mm) = board_of(state), figure.at_mm
    shape = table.shapes[piece]
    edge = nearest_points(shape.boundary if shape.area else shape, shapely.Point(x_mm, y_mm))[0]
    apart_mm = math.dist(figure.at_mm, (edge.x, edge.y))
    for number in range(PROBES if apart_mm else 0):
        share = 1 + (figure.base_mm / 2 + number * PROBE_MM) / apart_mm
        at_mm = x_mm + share * (edge.x - x_mm), y_mm + share * (edge.y - y_mm)
        if there := _landed(state, figure, at_mm, level):
            return there
    return None
