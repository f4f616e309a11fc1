"""Find and move boats and those on them. A boat is terrain, so its size is whatever the players traced."""

import math
from collections.abc import Callable
from typing import Literal, NamedTuple

import shapely
from msgspec import structs
from shapely import affinity
from shapely.geometry.base import BaseGeometry

from engine.core.kit.figures import put_at
from engine.core.kit.orders import order_move
from engine.core.state import Figure, amend
from engine.core.terrain import Feature, shape_of
from engine.games.anyaral.rules import board
from engine.games.anyaral.rules.board import BOATS, board_of
from engine.games.anyaral.rules.travel import decks
from engine.games.anyaral.state import Boat, GameContext, GameState, is_a, is_entangled, on_foot
from engine.geometry.plane import INCH_MM, Point, segments

SHORE = "the shore"  # it has no piece of terrain to take a name from
AGROUND_MM2 = 4.0  # more of a hull than this, newly ashore or in something, is a crash


class Shift(NamedTuple):
    """A turn about a pivot, then a slide."""

    pivot_mm: Point
    turn_deg: float = 0.0
    by_mm: Point = (0.0, 0.0)

    def shape(self, shape: BaseGeometry) -> BaseGeometry:
        return affinity.translate(affinity.rotate(shape, self.turn_deg, origin=self.pivot_mm), *self.by_mm)

    def point(self, at_mm: Point) -> Point:
        moved = self.shape(shapely.Point(at_mm)).centroid
        return moved.x, moved.y


def boat_state(state: GameState, name: str) -> Boat:
    return state.rules.boats.get(name, Boat())


def put_boat(state: GameState, name: str, boat: Boat) -> None:
    amend(state, boats={**state.rules.boats, name: boat})


def hull(state: GameState, name: str) -> BaseGeometry:
    return next(piece.body for piece in board_of(state).whole.pieces if piece.name == name)


def keel_mm(state: GameState, name: str) -> tuple[Point, Point]:
    """Return a boat's stern and prow. The prow is where its outline begins, unless the players have swapped them."""
    body = hull(state, name)
    edges = sorted(segments(shapely.oriented_envelope(body.buffer(0.01, 1))), key=lambda edge: math.dist(*edge))
    first, second = ((a[0] / 2 + b[0] / 2, a[1] / 2 + b[1] / 2) for a, b in (edges[0], _opposite(edges)))
    begins_mm = tuple(shapely.get_coordinates(body)[0].tolist())
    is_first = (math.dist(first, begins_mm) < math.dist(second, begins_mm)) != boat_state(state, name).reversed
    return (second, first) if is_first else (first, second)


def _opposite(edges: list[tuple[Point, Point]]) -> tuple[Point, Point]:
    return next(edge for edge in edges[1:] if not set(edge) & set(edges[0]))


def aboard(state: GameState, name: str) -> list[Figure]:
    return [each for each in on_foot(state) if (boat := board.boat_of(state, each)) and boat.name == name]


def riders(state: GameState, name: str) -> list[Figure]:
    """Return the models that are aboard a boat or cling to it."""
    return aboard(state, name) + [f for f in on_foot(state) if decks.clings(state, f, hull(state, name))]


def hands(state: GameState, name: str, where: Callable[[Figure], bool]) -> list[Figure]:
    able = (each for each in aboard(state, name) if not is_a(state, each, "Beast") and where(each))
    return [each for each in able if not board.engaging(state, each) and not is_entangled(each)]


def station(state: GameState, name: str, figure: Figure) -> Literal["engine", "prow"] | None:
    """Return the model's post. By our ruling, the engine is the boat's last third and the prow its first."""
    share = shapely.LineString(keel_mm(state, name)).project(shapely.Point(figure.at_mm), normalized=True)
    if share < 1 / 3:
        return "engine"
    return "prow" if share > 2 / 3 else None


def train(state: GameState, name: str) -> list[str]:
    """Return a steamboat and the barges that it tows, at gaps of up to an inch."""
    names, barges = [name], board_of(state).of("barge")
    for each in names:
        near = (p.name for p in barges if p.name not in names and p.body.distance(hull(state, each)) <= INCH_MM)
        names += [barge for barge in near if boat_state(state, barge).tows]
    return names


def runs_into(state: GameState, names: list[str], shift: Shift) -> str:
    """Return the name of what the first of these boats would hit, if anything."""
    table, was = board_of(state), hull(state, names[0])
    now = shift.shape(was)
    for piece in table.whole.pieces:
        is_hard = piece.kind in BOATS or (piece.rule.going == "solid" and piece.kind not in board.WATERS)
        if is_hard and piece.name not in names and now.intersects(piece.body) and not was.intersects(piece.body):
            return piece.name
    afloat = table.whole.floor if table.waters.is_empty else table.whole.floor & table.waters
    return SHORE if (now - afloat).area > (was - afloat).area + AGROUND_MM2 else ""


def shift_boat(ctx: GameContext, name: str, shift: Shift, carried: list[Figure]) -> None:
    state = ctx.state
    state.terrain = tuple(_shifted(state, each, shift) if each.name == name else each for each in state.terrain)
    moved = [state.put(put_at(state.figures[each.name], shift.point(each.at_mm))) for each in carried]
    for was, now in zip(carried, moved, strict=True):
        order_move(ctx, now, (was.at_mm, now.at_mm), f"It goes along with {name}.")


def make_room(ctx: GameContext, figures: list[Figure]) -> None:
    """Move aside the models that a boat has carried into something."""
    state = ctx.state
    for name in (each.name for each in figures if each.name in state.figures):
        figure = state.figures[name]
        if board.standing_room(state, figure, figure.at_mm):
            order_move(ctx, figure, (figure.at_mm, board.room_near(state, figure, figure.at_mm)), "It is jostled.")


def _shifted(state: GameState, boat: Feature, shift: Shift) -> Feature:
    tag_mm, heading_deg = (
        boat.now_at_mm or boat.tag_at_mm,
        boat.now_heading_deg if boat.now_at_mm else boat.tag_heading_deg,
    )
    if tag_mm is None:
        first_x, first_y = shapely.get_coordinates(shape_of(state.mat, boat))[0].tolist()
        boat = structs.replace(boat, tag_at_mm=(tag_mm := (first_x, first_y)))
    return structs.replace(boat, now_at_mm=shift.point(tag_mm), now_heading_deg=heading_deg + shift.turn_deg)
