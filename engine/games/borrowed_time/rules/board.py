"""Sight, contact and cover, on the ground and on roofs."""

from collections.abc import Iterable
from functools import lru_cache

import shapely
from shapely.geometry.base import BaseGeometry

from engine.core.caching import by_identity
from engine.core.events import Reason
from engine.core.kit.figures import put_at
from engine.core.kit.free_ground import TOUCH_MM, Battlefield, TerrainPiece, apart_mm, base_of, bases_of, field_of
from engine.core.kit.movement import UNTAGGED_ERROR, Walker, settled
from engine.core.position import Mark
from engine.core.state import Figure
from engine.core.terrain import HOLLOW, Feature, shape_of
from engine.games.borrowed_time.data import book
from engine.games.borrowed_time.data.book import TerrainRule
from engine.games.borrowed_time.state import GameState, Scenario, has, is_down, is_zombie
from engine.geometry.bases import Base, gap_to_mm
from engine.geometry.plane import INCH_MM, Point
from storage.names import fold
from storage.shapes import Mat

GROUND = ""
MARKER_MM = 12.5  # the radius of an objective marker, ours


class Board:
    """The table's terrain, by level. A level is `GROUND`, or the name of the piece whose roof it is."""

    def __init__(self, mat: Mat, terrain: tuple[Feature, ...], rules: tuple[TerrainRule, ...]) -> None:
        self.shapes = {feature.name: shape_of(mat, feature) for feature in terrain}
        self.towers = {f.name: self.shapes[f.name] for f in terrain if f.kind == "tower"}
        self._buildings = [self.shapes[feature.name] for feature in terrain if feature.kind in HOLLOW]
        self._roofs = {f.name for f, rule in zip(terrain, rules, strict=True) if rule.going == "solid"}
        self._levels = {GROUND: field_of(mat, terrain, rules)}
        self._views: dict[str, Battlefield[TerrainRule]] = {}
        shapely.prepare(list(self.towers.values()))

    def level_at(self, at_mm: Point) -> str:
        return next((name for name, shape in self.towers.items() if shapely.contains_xy(shape, *at_mm)), GROUND)

    def level_of(self, figure: Figure) -> str:
        if figure.on in self._roofs and shapely.contains_xy(self.shapes[figure.on], *figure.at_mm):
            return figure.on
        return self.level_at(figure.at_mm) if self.towers else GROUND

    def field(self, level: str = GROUND) -> Battlefield[TerrainRule]:
        if level not in self._levels:
            self._levels[level] = Battlefield(self.shapes[level])
        return self._levels[level]

    def on_level(self, figures: Iterable[Figure], level: str) -> list[Figure]:
        return [f for f in figures if (self.level_of(f) if self.towers or f.on else GROUND) == level]

    def between(self, one: Figure, other: Figure) -> Battlefield[TerrainRule] | None:
        """Return the terrain that can come between two figures, or None if their levels rule out sight."""
        levels = self.level_of(one), self.level_of(other)
        if levels[0] == levels[1]:
            return self.field(levels[0])
        (high, low), roof = (one, other) if levels[0] else (other, one), max(levels)
        indoors = any(shapely.contains_xy(shape, *low.at_mm) for shape in self._buildings)
        if all(levels) or indoors or gap_to_mm(base_of(high), self.shapes[roof].boundary) > INCH_MM + TOUCH_MM:
            return None
        if roof not in self._views:
            below = self.field()
            self._views[roof] = Battlefield(below.floor, (piece for piece in below.pieces if piece.name != roof))
        return self._views[roof]


_built = lru_cache(maxsize=16)(Board)


@by_identity
def _board(mat: Mat, terrain: tuple[Feature, ...], plan: Scenario) -> Board:
    own = {fold(name): rule for name, rule in plan.terrain.items()}
    return _built(mat, terrain, tuple(own.get(fold(f.name)) or book.TERRAIN[f.kind] for f in terrain))


def board_of(state: GameState) -> Board:
    return _board(state.mat, state.terrain, state.rules.plan)


def others_on_level(state: GameState, figure: Figure, level: str | None = None) -> list[Figure]:
    """Return the other figures on the figure's level, or on `level`."""
    board = board_of(state)
    others = (other for other in state.figures.values() if other.name != figure.name)
    return board.on_level(others, board.level_of(figure) if level is None else level)


def figures_near_line(state: GameState, one: Figure, other: Figure) -> list[Figure]:
    """Return the standing figures that are near enough to the line between two others to block it."""
    board, (x0, y0), (x1, y1) = board_of(state), one.at_mm, other.at_mm
    wide_mm, east_mm, north_mm = max(one.base_mm, other.base_mm), x1 - x0, y1 - y0
    length_mm = max((east_mm**2 + north_mm**2) ** 0.5, 1.0)
    near = []
    for figure in state.figures.values():
        x_mm, y_mm, room = figure.at_mm[0] - x0, figure.at_mm[1] - y0, (wide_mm + figure.base_mm) * 0.71 * length_mm
        if (
            abs(x_mm * north_mm - y_mm * east_mm) <= room
            and -room <= x_mm * east_mm + y_mm * north_mm <= length_mm**2 + room
        ):
            near.append(figure)
    near = [f for f in near if f.name not in (one.name, other.name) and not is_down(state, f)]
    levels = {board.level_of(one), board.level_of(other)}
    return [figure for figure in near if board.level_of(figure) in levels]


def sight_line(state: GameState, looker: Figure, target: Figure) -> tuple[Point, Point] | None:
    field = board_of(state).between(looker, target)
    if field is None:
        return None
    return field.walls.sight_line(base_of(looker), base_of(target), bases_of(figures_near_line(state, looker, target)))


def cover_between(state: GameState, shooter: Figure, target: Figure) -> TerrainPiece[TerrainRule] | None:
    """Return the best cover that the line between the figures' centres crosses."""
    board = board_of(state)
    field, roof = board.between(shooter, target), board.level_of(target)
    if roof and not board.level_of(shooter):
        return TerrainPiece(f"the edge of {roof}", "tower", board.shapes[roof].boundary, TerrainRule(cover=1))
    crossed = [piece for piece in field.crossed(shooter.at_mm, target.at_mm) if piece.rule.cover] if field else []
    if book.FAR_COVER not in state.switches:
        crossed = [piece for piece in crossed if gap_to_mm(base_of(target), piece.body) <= INCH_MM + TOUCH_MM]
    return max(crossed, key=lambda piece: piece.rule.cover, default=None)


def obstacle_between(state: GameState, one: Figure, other: Figure) -> TerrainPiece[TerrainRule] | None:
    """Return a low obstacle that both figures touch, from opposite sides."""
    board, slack_mm = board_of(state), touch_mm(state)
    field = board.field(board.level_of(one))
    touched = [p for p in field.near(base_of(one), slack_mm) if p.rule.low]
    line = shapely.LineString([one.at_mm, other.at_mm]) if touched else None
    return next((p for p in touched if gap_to_mm(base_of(other), p.body) <= slack_mm and p.body.crosses(line)), None)


def in_contact(state: GameState, one: Figure, other: Figure) -> bool:
    board, gap_mm = board_of(state), apart_mm(one, other)
    if gap_mm > INCH_MM or (level := board.level_of(one)) != board.level_of(other):
        return False
    if gap_mm > TOUCH_MM and not obstacle_between(state, one, other):
        return False
    return not any(piece.rule.going == "solid" for piece in board.field(level).crossed(one.at_mm, other.at_mm))


def contacts(state: GameState, figure: Figure, among: Iterable[Figure]) -> list[Figure]:
    return [other for other in among if other.name != figure.name and in_contact(state, figure, other)]


def touch_mm(state: GameState) -> float:
    """Return the gap that still counts as touching terrain, which is traced by finger and so is inexact."""
    return TOUCH_MM + UNTAGGED_ERROR * state.error_mm


def touches(state: GameState, figure: Figure, shape: BaseGeometry, within_mm: float = 0.0) -> bool:
    return gap_to_mm(base_of(figure), shape) <= within_mm + touch_mm(state)


def is_at(state: GameState, figure: Figure, mark: Mark) -> bool:
    board = board_of(state)
    same_level = board.level_of(figure) == board.level_at(mark.at_mm)
    return same_level and touches(state, figure, shapely.Point(mark.at_mm), MARKER_MM)


def site(state: GameState, name: str) -> BaseGeometry | None:
    """Return the shape of the terrain with that name, or else the circle of the mark with that name."""
    shape = next((shape for other, shape in board_of(state).shapes.items() if fold(other) == fold(name)), None)
    mark = next((mark for mark in state.marks if fold(mark.name) == fold(name)), None)
    return shape or (shapely.Point(mark.at_mm).buffer(mark.radius_mm) if mark else None)


def marks(state: GameState, *kinds: str) -> list[Mark]:
    return [mark for mark in state.marks if mark.kind in kinds]


def walker(state: GameState, figure: Figure, *, besides: str = "") -> Walker:
    """Return the figure with the ground and bases that limit its move. `besides` names a figure to leave out."""
    board, brute, slippery = board_of(state), has(state, figure, "Unstoppable"), has(state, figure, "Slippery")
    blocking: list[Base] = []
    passable: list[Base] = []
    for other in others_on_level(state, figure):
        if other.name != besides:
            passes = (brute and is_zombie(state, other)) or (slippery and other.profile == book.SHAMBLER)
            (passable if passes or is_down(state, other) else blocking).append(base_of(other))
    ground = board.field(board.level_of(figure)).ground(base_of(figure), 1.0 if brute else 2.0)
    return Walker(figure, ground, blocking, passable)


def standing_room(state: GameState, figure: Figure, at_mm: Point) -> list[Reason]:
    board = board_of(state)
    level = board.level_of(put_at(figure, at_mm))
    return board.field(level).crowding(figure, at_mm, others_on_level(state, figure, level))


def settle(state: GameState, figure: Figure, at_mm: Point) -> Point:
    board = board_of(state)
    level = board.level_of(put_at(figure, at_mm))
    ground = board.field(level).ground(base_of(put_at(figure, at_mm)))
    return settled(state, ground, at_mm, others_on_level(state, figure, level))
