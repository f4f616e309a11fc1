"""The table: what its terrain does to each kind of mover, and who is in contact with whom."""

from functools import lru_cache
from typing import NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from engine.core.caching import by_identity
from engine.core.events import Reason
from engine.core.kit.figures import put_at
from engine.core.kit.free_ground import THIN_MM, Battlefield, TerrainPiece, apart_mm, base_of, bases_of
from engine.core.kit.movement import UNTAGGED_ERROR, settled
from engine.core.state import Figure
from engine.core.terrain import Feature, bodies_of
from engine.games.anyaral.data.book import TERRAIN, TerrainRule
from engine.games.anyaral.state import RIDES, GameState, is_a, on_foot
from engine.geometry.bases import Base, gap_to_mm
from engine.geometry.plane import HAIR_MM, INCH_MM, Point
from storage.shapes import Mat

WATERS, BOATS, CLOUDS = ("water", "deep-water"), ("steamboat", "barge"), ("cloud", "gas")
CONTACT_MM = 2.0
TALL_MM = 35.0  # ours: a wall, hedge or fence of this height is taller than a model
LADDER_MM = 31.0  # the way that a ladder opens over a tall obstacle, to each side
JUMP_MM = 2 * INCH_MM


class Gait(NamedTuple):
    cautious: bool = False
    ranger: bool = False
    afloat: bool = False  # water is open ground to it
    mounted: bool = False
    jumps: bool = False  # it may try for a boat across water


class Board:
    def __init__(self, mat: Mat, terrain: tuple[Feature, ...]) -> None:
        pieces = [TerrainPiece(f.name, f.kind, body, _rule_of(f)) for f, body in bodies_of(mat, terrain)]
        self.whole = Battlefield(shapely.box(0, 0, mat.width_mm, mat.depth_mm), pieces)
        self.standing = Battlefield(self.whole.floor, (piece for piece in pieces if piece.kind not in WATERS))
        self.decks = shapely.union_all([piece.body for piece in self.of(*BOATS)])
        self.waters = shapely.union_all([piece.body for piece in self.of(*WATERS)])
        self._fields: dict[Gait, Battlefield[TerrainRule]] = {}
        self._rough: dict[tuple[Gait, float], BaseGeometry] = {}

    def of(self, *kinds: str) -> list[TerrainPiece[TerrainRule]]:
        return [piece for piece in self.whole.pieces if piece.kind in kinds]

    def field(self, gait: Gait) -> Battlefield[TerrainRule]:
        """Return the battlefield in which everything that this gait may not cross is solid."""
        if gait not in self._fields:
            solid = TerrainRule(going="solid")
            closed = (TerrainPiece(p.name, p.kind, self._closed_part(p, gait), solid) for p in self.whole.pieces)
            self._fields[gait] = Battlefield(self.whole.floor, (piece for piece in closed if not piece.body.is_empty))
        return self._fields[gait]

    def rough(self, gait: Gait, radius_mm: float) -> BaseGeometry:
        """Return the area that the centre of such a base can enter only by moving cautiously."""
        if (gait, radius_mm) not in self._rough:
            closed = [p.body for p in self.field(gait._replace(cautious=False)).pieces if self.is_rough(p)]
            ladders = [piece.body.buffer(LADDER_MM) for piece in self.of("ladder")]
            self._rough[gait, radius_mm] = area = shapely.union_all(closed + ladders).buffer(radius_mm)
            shapely.prepare(area)
        return self._rough[gait, radius_mm]

    def is_rough(self, closed: TerrainPiece[TerrainRule]) -> bool:
        return any(piece.name == closed.name and piece.rule.going == "rough" for piece in self.whole.pieces)

    def _closed_part(self, piece: TerrainPiece[TerrainRule], gait: Gait) -> BaseGeometry:
        rule, body, nothing = piece.rule, piece.body, shapely.Polygon()
        if piece.kind in BOATS:
            return body if gait.mounted else nothing
        if rule.going == "open" or (piece.kind in WATERS and gait.afloat):
            return nothing
        if rule.going == "rough" and (gait.cautious or (gait.ranger and not rule.barrier)):
            return nothing
        if piece.kind in WATERS:
            jumps = gait.jumps and piece.kind == "deep-water"
            return body if gait.mounted else body - self.decks.buffer(JUMP_MM * jumps)
        if gait.cautious and (ladders := self.of("ladder")):
            return body - shapely.union_all([ladder.body for ladder in ladders]).buffer(LADDER_MM)
        return body


def _rule_of(feature: Feature) -> TerrainRule:
    if feature.height_mm is not None and feature.kind in ("wall", "low-wall", "hedge", "fence"):
        return TERRAIN["wall" if feature.height_mm >= TALL_MM else "low-wall"]
    return TERRAIN[feature.kind]


_board = by_identity(lru_cache(maxsize=16)(Board))


def board_of(state: GameState) -> Board:
    return _board(state.mat, state.terrain)


def others(state: GameState, figure: Figure) -> list[Figure]:
    return [other for other in on_foot(state) if other.name != figure.name]


def touches(state: GameState, figure: Figure, shape: BaseGeometry, within_mm: float = 0.0) -> bool:
    """Return whether the base touches a shape. Traced terrain is given the same error as an untagged figure."""
    return gap_to_mm(base_of(figure), shape) <= within_mm + CONTACT_MM + UNTAGGED_ERROR * state.error_mm


def overlaps(figure: Figure, shape: BaseGeometry) -> bool:
    return bool(shape.distance(shapely.Point(figure.at_mm)) < figure.base_mm / 2 - THIN_MM / 10)


def under(state: GameState, figure: Figure, *kinds: str) -> TerrainPiece[TerrainRule] | None:
    """Return the terrain of these kinds that lies under the middle of the base."""
    return next((p for p in board_of(state).of(*kinds) if shapely.intersects_xy(p.body, *figure.at_mm)), None)


def in_water(state: GameState, figure: Figure, *kinds: str) -> bool:
    return bool(under(state, figure, *(kinds or WATERS))) and not under(state, figure, *BOATS)


def barrier_between(state: GameState, one: Figure, other: Figure) -> TerrainPiece[TerrainRule] | None:
    return next(
        (piece for piece in board_of(state).standing.crossed(one.at_mm, other.at_mm) if piece.rule.barrier), None
    )


def in_contact(state: GameState, one: Figure, other: Figure) -> bool:
    """Return whether two bases touch each other, or touch opposite sides of one barrier."""
    gap_mm = apart_mm(one, other)
    if gap_mm > INCH_MM:
        return False
    crossed = board_of(state).standing.crossed(one.at_mm, other.at_mm)
    if any(piece.rule.going == "solid" for piece in crossed):
        return False
    barriers = (piece.body for piece in crossed if piece.rule.barrier)
    return gap_mm <= CONTACT_MM + HAIR_MM or any(touches(state, one, b) and touches(state, other, b) for b in barriers)


def adjacent(state: GameState, figure: Figure) -> list[Figure]:
    return [other for other in others(state, figure) if in_contact(state, figure, other)]


def engaging(state: GameState, figure: Figure) -> list[Figure]:
    """Return the enemies that engage the model. Crew are never engaged, and Objects engage nobody."""
    if figure.noted(RIDES):
        return []
    enemies = (other for other in on_foot(state) if other.side != figure.side)
    return [other for other in enemies if in_contact(state, figure, other) and not is_a(state, other, "Object")]


def room_near(state: GameState, figure: Figure, at_mm: Point, *besides: Base) -> Point:
    ground = board_of(state).standing.ground(base_of(put_at(figure, at_mm)), 1.0)
    return ground.nearest_free(at_mm, [*bases_of(others(state, figure)), *besides]) or at_mm


def standing_room(state: GameState, figure: Figure, at_mm: Point) -> list[Reason]:
    return [] if figure.noted(RIDES) else board_of(state).standing.crowding(figure, at_mm, on_foot(state))


def settle(state: GameState, figure: Figure, at_mm: Point) -> Point:
    ground = board_of(state).standing.ground(base_of(put_at(figure, at_mm)), 1.0)
    return settled(state, ground, at_mm, others(state, figure))
