"""Answer questions about the terrain: sight, movement, cover and shelter from blasts."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from engine.core.caching import by_identity
from engine.core.kit.height.house_rule import Sighting
from engine.core.terrain import HOLLOW, OPENING_MM, Feature, bodies_of, grid_of, shape_of
from engine.games.twilight_world.data.book import PROXIMITY_RANGE, TERRAIN, TerrainRule
from engine.games.twilight_world.state import GameState
from engine.geometry.cells.steps import Steps
from engine.geometry.obstacles import Crossing, Obstacles
from engine.geometry.plane import HAIR_MM, Point
from engine.geometry.square.grid import COMPASS, Grid, Square, squares_apart
from storage.shapes import Mat


class Sight(NamedTuple):
    blockers: tuple[Feature, ...]
    cover: tuple[Feature, ...]
    by_height: Sighting | None = None  # with that house rule


class Layer:
    """The pieces of terrain that share one property, such as blocking sight."""

    def __init__(self, pieces: Sequence[tuple[Feature, BaseGeometry]]) -> None:
        self.features = [feature for feature, _ in pieces]
        self.obstacles = Obstacles([shape for _, shape in pieces])

    def holding(self, point_mm: Point) -> list[Feature]:
        return [self.features[index] for index in sorted(self.obstacles.holding(point_mm))]

    def crossed(self, crossing: Crossing, ignoring: Collection[str] = ()) -> list[Feature]:
        return [self.features[index] for index in crossing.met(lambda index: self.features[index].name in ignoring)]


class Board:
    def __init__(self, mat: Mat, terrain: tuple[Feature, ...]) -> None:
        self.mat, self.terrain, self.grid = mat, terrain, grid_of(mat)
        self._bodies = bodies_of(mat, terrain)
        self._underfoot: dict[Point, list[str]] = {}
        self._alongside: dict[str, frozenset[Square]] = {}
        self._see_through = {feature.name for feature in terrain if TERRAIN[feature.kind].sight != "blocks"}
        self._opaque = self._layer(lambda rule: rule.sight == "blocks")
        self._visible = self._layer(lambda rule: rule.sight != "open")
        self._shields = self._layer(lambda rule: rule.shields)
        self._solid = self._layer(lambda rule: rule.going == "solid")
        self._hills = self._layer(lambda rule: rule.sight == "blocks" and rule.going != "solid")

    def _layer(self, wanted: Callable[[TerrainRule], bool]) -> Layer:
        return Layer([(f, body) for f, body in self._bodies if wanted(TERRAIN[f.kind])])

    @cached_property
    def steps(self) -> Steps:
        return Steps(self.grid, self._solid.obstacles, self._layer(lambda rule: rule.going == "rough").obstacles)

    @cached_property
    def leaps(self) -> Steps:
        """The steps of a figure that ignores terrain."""
        return _open_ground(self.grid)

    @cached_property
    def buildings(self) -> dict[str, frozenset[Square]]:
        return {feature.name: self._inside(feature) for feature in self.terrain if feature.kind in HOLLOW}

    @cached_property
    def indoors(self) -> frozenset[Square]:
        return frozenset().union(*self.buildings.values())

    def _inside(self, feature: Feature) -> frozenset[Square]:
        centres_mm = self.grid.centres_mm
        inside = shapely.contains_xy(shape_of(self.mat, feature), centres_mm[:, 0], centres_mm[:, 1])
        return frozenset(self.grid.squares[index] for index in inside.nonzero()[0].tolist())

    @cached_property
    def footprints(self) -> dict[Feature, list[Square]]:
        """The squares under each piece that may conceal zombies."""
        return {f: self.grid.under(shape_of(self.mat, f)) for f in self.terrain if TERRAIN[f.kind].spawn}

    @cached_property
    def proximity_zones(self) -> dict[str, frozenset[Square]]:
        """The squares within 8 of each piece that may conceal zombies."""
        return {f.name: self.grid.within(under, PROXIMITY_RANGE) for f, under in self.footprints.items()}

    def concealing_near(self, square: Square, checked: Collection[str]) -> list[Feature]:
        return [f for f in self.footprints if f.name not in checked and square in self.proximity_zones[f.name]]

    def building_at(self, square: Square) -> str | None:
        if square not in self.indoors:
            return None
        return next(name for name, inside in self.buildings.items() if square in inside)

    @cached_property
    def vehicles(self) -> dict[str, list[Square]]:
        """The seats of each vehicle, which are the squares that it covers."""
        cars = [feature for feature in self.terrain if feature.kind == "vehicle"]
        return {car.name: sorted(self._inside(car)) or self.footprints[car][:1] for car in cars}

    def alongside(self, vehicle: str) -> frozenset[Square]:
        if vehicle not in self._alongside:
            seats = self.vehicles.get(vehicle, [])
            self._alongside[vehicle] = frozenset(filter(self.steps.is_open, self.grid.within(seats, 1))) - self.indoors
        return self._alongside[vehicle]

    def obstacle_on(self, squares: Iterable[Square], besides: str) -> Feature | None:
        """Return what a vehicle would hit on these squares: anything that shields from a blast, except a hill."""
        area = self.grid.area(squares).buffer(-OPENING_MM / 2, join_style="mitre")
        hard = (
            (f, body) for f, body in self._bodies if TERRAIN[f.kind].shields and f.kind != "hill" and f.name != besides
        )
        return next((feature for feature, body in hard if body.intersects(area)), None)

    def facing(self, square: Square, kinds: Collection[str]) -> list[Feature]:
        """Return the pieces of these kinds that are one step from the square, never diagonally."""
        steps_mm = [
            (self.grid.centre_mm(square), self.grid.centre_mm((square[0] + e, square[1] + n))) for e, n in COMPASS[::2]
        ]
        return [f for f, body in self._bodies if f.kind in kinds and body.intersects(shapely.MultiLineString(steps_mm))]

    def cover_at(self, square: Square) -> list[Feature]:
        return self._visible.holding(self.grid.centre_mm(square))

    def is_beside_cover(self, square: Square) -> bool:
        """Return whether anything that covers or blocks lies in a neighbouring square."""
        centre = shapely.Point(self.grid.centre_mm(square))
        hiding = (body for feature, body in self._bodies if TERRAIN[feature.kind].sight != "open")
        return any(0 < body.distance(centre) < 1.5 * self.grid.square_mm - HAIR_MM for body in hiding)

    def in_contact(self, one: Square, other: Square) -> bool:
        return squares_apart(one, other) == 1 and other in self.steps.neighbours(one)

    def solid_at(self, square: Square) -> Feature | None:
        """Return the piece that leaves no room to stand on the square, if any."""
        if self.steps.is_open(square):
            return None
        centre = shapely.Point(self.grid.centre_mm(square))
        solid = [(f, body) for f, body in self._bodies if TERRAIN[f.kind].going == "solid"]
        return min(solid, key=lambda piece: piece[1].distance(centre))[0]

    def sights(self, start: Square, ends: Sequence[Square], ignoring: Sequence[Collection[str]]) -> list[Sight]:
        """Return what blocks or covers each line of sight, from centre to centre.

        Cover that lies only in the target's square is ignored; a wall there still blocks.
        """
        start_mm, ends_mm = self.grid.centre_mm(start), [self.grid.centre_mm(end) for end in ends]
        lines_mm, clipped_mm = [(start_mm, end_mm) for end_mm in ends_mm], []
        for end, (x_mm, y_mm) in zip(ends, ends_mm, strict=True):
            short_by = (0.5 - HAIR_MM / 2 / self.grid.square_mm) / max(squares_apart(start, end), 1)
            clipped_mm.append(
                (start_mm, (x_mm + (start_mm[0] - x_mm) * short_by, y_mm + (start_mm[1] - y_mm) * short_by))
            )
        crossings = self._visible.obstacles.crossings(lines_mm + clipped_mm)
        sights = []
        for end_mm, ignored, whole, short in zip(ends_mm, ignoring, crossings, crossings[len(ends) :], strict=False):
            if not whole or end_mm == start_mm:
                sights.append(Sight((), ()))
                continue
            ignored = {*ignored, *self._stood_on(start_mm, end_mm)}
            cover = _covering(self._visible.crossed(Crossing(short.through), ignored))
            for pinch in whole.pinches:  # a closed gap counts once
                cover += _covering(self._visible.crossed(Crossing((), (pinch,)), ignored))[:1]
            blockers = self._visible.crossed(whole, ignored | self._see_through)
            sights.append(Sight(tuple(blockers), tuple(dict.fromkeys(cover))))
        return sights

    def blocked(self, lines: Sequence[tuple[Square, Square]], ignoring: Sequence[Collection[str]]) -> list[bool]:
        """Return whether sight is blocked along each line."""
        lines_mm = [(self.grid.centre_mm(start), self.grid.centre_mm(end)) for start, end in lines]
        return [
            bool(crossing and self._opaque.crossed(crossing, {*ignored, *self._stood_on(*line_mm)}))
            for crossing, line_mm, ignored in zip(
                self._opaque.obstacles.crossings(lines_mm), lines_mm, ignoring, strict=True
            )
        ]

    def shields(self, centre: Square, squares: Sequence[Square]) -> list[list[Feature]]:
        """Return what lies between a blast and each square. Low terrain that the blast lands in shields nobody."""
        centre_mm = self.grid.centre_mm(centre)
        low = {f.name for f in self._shields.holding(centre_mm) if TERRAIN[f.kind].sight == "covers"}
        lines_mm = [(centre_mm, self.grid.centre_mm(square)) for square in squares]
        return [
            [] if square == centre else self._shields.crossed(crossing, low | self._stood_on(*line_mm))
            for square, line_mm, crossing in zip(
                squares, lines_mm, self._shields.obstacles.crossings(lines_mm), strict=True
            )
        ]

    def _stood_on(self, *points_mm: Point) -> set[str]:
        """Return the hills and doors under these points. They hide nothing from a figure that stands on them."""
        for point_mm in points_mm:
            if point_mm not in self._underfoot:
                self._underfoot[point_mm] = [feature.name for feature in self._hills.holding(point_mm)]
        return {name for point_mm in points_mm for name in self._underfoot[point_mm]}


@lru_cache(maxsize=4)
def _open_ground(grid: Grid) -> Steps:
    return Steps(grid, Obstacles([]), Obstacles([]))


def _covering(features: Sequence[Feature]) -> list[Feature]:
    return [feature for feature in features if TERRAIN[feature.kind].sight == "covers"]


_board = by_identity(lru_cache(maxsize=8)(Board))


def board_of(state: GameState) -> Board:
    return _board(state.mat, state.terrain)
