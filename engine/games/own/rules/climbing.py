"""Going up and down: storeys, roofs and the tops of towers and vehicles. A climb costs its height as movement."""

import math
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry
from shapely.ops import nearest_points

from engine.core.action import Action, RefusedError
from engine.core.kit.figures import put_at
from engine.core.kit.ground.surfaces import level_named
from engine.core.kit.height.floors import WALKED_ONTO, Floor, floors_of
from engine.core.kit.offers import Offer
from engine.core.space import is_on_table
from engine.core.state import Figure
from engine.core.terrain import STOREYED, cells_of
from engine.games.own.messages import Told, Why
from engine.games.own.rules import activation, heights
from engine.games.own.rules.book import Book
from engine.games.own.state import Act, GameContext, GameState, Round
from engine.geometry.plane import HAIR_MM, Point

CLIMBED = (*STOREYED, "tower", "vehicle", "dumpster")
WITHIN_MM = 15.0  # of a wall or an edge, to climb it
ASIDE_MM = 40.0  # how far from the nearest place a climber may end, if that is taken
CLEARANCE_MM = 0.5


class Climb(NamedTuple):
    climber: Figure  # as it ends
    rise_mm: float
    cost_mm: float
    onto: str  # in words


def climbs(book: Book, state: GameState, figure: Figure) -> list[Climb]:
    """List where the figure could climb to from where it stands, whatever that costs."""
    if not book.has_heights:
        return []
    floors, board, found = heights.scene(book, state).floors, book.board(state), dict[str, Climb]()
    for floor, near_mm in _ways(book, state, figure):
        at_mm = book.arena.room_near(state, floor.under(figure), near_mm) if is_on_table(state.mat, near_mm) else None
        if at_mm is None or math.dist(at_mm, near_mm) > ASIDE_MM:
            continue
        climber, rise_mm = put_at(floor.under(figure), at_mm), floor.height_mm - floors.floor_of(figure).height_mm
        level = level_named(floor.on, floor.storey)
        if rise_mm and board.level_of(climber) == (level if level in board.roofs else ""):
            onto = floors.words(floor) if floor.on or not floors.pieces_at(near_mm) else "the ground floor"
            found.setdefault(onto, Climb(climber, rise_mm, _cost_mm(book, state, rise_mm), onto))
    return list(found.values())


def _ways(book: Book, state: GameState, figure: Figure) -> Iterator[tuple[Floor, Point]]:
    """Yield each floor that is next to the figure's own, with the place on it that is nearest."""
    floors, roofs, radius_mm = heights.scene(book, state).floors, book.board(state).roofs, figure.base_mm / 2
    here, centre = floors.floor_of(figure), shapely.Point(figure.at_mm)
    for piece in (piece for piece in state.terrain if piece.kind in CLIMBED and piece.name in roofs):
        shape, own = floors.shapes[piece.name], floors_of(piece)
        is_within, is_at_edge = shape.contains(centre), shape.boundary.distance(centre) <= radius_mm + WITHIN_MM
        if not (shape.area and (is_within or is_at_edge)):
            continue
        inside_mm = _nearest_mm(shape.buffer(-radius_mm - CLEARANCE_MM) or shape.representative_point(), centre)
        above = [floor for floor in own if floor.height_mm > here.height_mm]
        if above and (is_within or piece.name != here.on):
            yield above[0 if is_within or piece.kind == "ruin" else -1], inside_mm
        if piece.name != here.on:
            continue
        if piece.kind in STOREYED:
            stack = floors.stack_at(figure.at_mm)
            below = [floor for floor in stack[1:] if floors.pieces[floor.on or ""].kind in STOREYED]
            yield [stack[0], *(floor for floor in below if floor.height_mm < here.height_mm)][-1], figure.at_mm
        if is_at_edge and (here == own[-1] or piece.kind == "ruin"):
            outside_mm = _nearest_mm(shape.buffer(radius_mm + CLEARANCE_MM).boundary, centre)
            next_door = [each for each in floors.pieces_at(outside_mm) if each.kind in (*CLIMBED, *WALKED_ONTO)]
            yield floors.stack_at(outside_mm)[-1 if next_door else 0], outside_mm


def _nearest_mm(shape: BaseGeometry, to: BaseGeometry) -> Point:
    point = nearest_points(shape, to)[0]
    return point.x, point.y


def _cost_mm(book: Book, state: GameState, rise_mm: float) -> float:
    cell_mm = cells_of(state.mat).cell_mm
    return abs(rise_mm) if book.file.space == "free" else math.ceil((abs(rise_mm) - HAIR_MM) / cell_mm) * cell_mm


def offers(book: Book, state: GameState, figure: Figure) -> Iterator[Offer[Round]]:
    for number, climb in enumerate(climbs(book, state, figure) if activation.move_left_mm(book, state, figure) else ()):
        label, cost = Told.CLIMB(is_up=climb.rise_mm > 0, onto=climb.onto), book.length(state, climb.cost_mm)
        action = Action(Act.CLIMB, figure.name, numbers=(number,))
        yield Offer(label, action, partial(_climb, book, climb), Told.CLIMB_COST(cost=cost), cost=0)


def _climb(book: Book, climb: Climb, ctx: GameContext, figure: Figure) -> None:
    state = ctx.state
    if climb.cost_mm > (left_mm := activation.move_left_mm(book, state, figure)) + HAIR_MM:
        cost, left = book.length(state, climb.cost_mm), book.length(state, left_mm)
        raise RefusedError(Why.TOO_HIGH(figure=figure.name, cost=cost, left=left))
    activation.charge_move(book, state, climb.climber, climb.cost_mm)
    ctx.emit(Told.CLIMBED(figure=figure.name, is_up=climb.rise_mm > 0, onto=climb.onto))


def towards(book: Book, state: GameState, figure: Figure, goal: Figure, allowance_mm: float) -> Climb | None:
    """Return a climb that takes the figure nearer to the goal's floor: up the piece that that is on, or else down."""
    board, floors = book.board(state), heights.scene(book, state).floors
    if not book.has_heights or board.level_of(figure) == board.level_of(goal):
        return None
    here, there = floors.floor_of(figure), floors.floor_of(goal)
    is_below = here.height_mm < there.height_mm and (here.on == there.on or not board.level_of(figure))
    is_apart = not any(piece.name == here.on for piece in floors.pieces_at(goal.at_mm))
    has_no_other_way = bool(here.storey)  # from an upper storey, it must go down inside first

    def helps(climb: Climb) -> bool:
        if is_below:
            return climb.rise_mm > 0 and climb.climber.on == there.on
        is_outside = all(piece.name != here.on for piece in floors.pieces_at(climb.climber.at_mm))
        return climb.rise_mm < 0 and (is_outside == is_apart or (not is_outside and has_no_other_way))

    return next((c for c in climbs(book, state, figure) if c.cost_mm <= allowance_mm + HAIR_MM and helps(c)), None)
