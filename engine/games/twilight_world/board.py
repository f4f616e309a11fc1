"""The terrain, as this game sees, crosses and shelters behind it."""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from engine.core.terrain import HOLLOW, Feature, bodies_of, grid_of, shape_of
from engine.games.twilight_world.book import PROXIMITY_RANGE, TERRAIN, TerrainRule
from engine.games.twilight_world.sheet import World
from engine.geometry.grid import Square, squares_apart
from engine.geometry.obstacles import Crossing, Obstacles
from engine.geometry.plane import HAIR_MM, Point
from engine.geometry.steps import Steps
from storage.shapes import Mat


class Sight(NamedTuple):
    blockers: tuple[Feature, ...]
    cover: tuple[Feature, ...]


class Layer:
    """The pieces that matter to one question."""

    def __init__(self, pieces: Sequence[tuple[Feature, BaseGeometry]]) -> None:
        self.features = [feature for feature, _ in pieces]
        self.obstacles = Obstacles([shape for _, shape in pieces])

    def holding(self, point_mm: Point) -> list[Feature]:
        return [self.features[index] for index in sorted(self.obstacles.holding(point_mm))]

    def crossed(self, crossing: Crossing, ignoring: Collection[str] = ()) -> list[Feature]:
        """Every piece passed through, and both sides of every gap that is closed."""
        found = [self.features[index] for index in crossing.through]
        for sides in crossing.pinches:
            left, right = ([f for i in sorted(side) if (f := self.features[i]).name not in ignoring] for side in sides)
            found += [left[0], right[0]] if left and right else []
        return [feature for feature in dict.fromkeys(found) if feature.name not in ignoring]


class Board:
    def __init__(self, mat: Mat, terrain: tuple[Feature, ...]) -> None:
        self.mat, self.terrain, self.grid = mat, terrain, grid_of(mat)
        self._bodies = bodies_of(mat, terrain)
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
    def indoors(self) -> frozenset[Square]:
        hollow = shapely.union_all([shape_of(self.mat, f) for f in self.terrain if f.kind in HOLLOW])
        inside = shapely.contains_xy(hollow, self.grid.centres_mm[:, 0], self.grid.centres_mm[:, 1])
        return frozenset(square for square, flag in zip(self.grid.squares, inside, strict=True) if flag)

    @cached_property
    def footprints(self) -> dict[Feature, list[Square]]:
        """The squares under each piece that may conceal zombies."""
        return {f: self.grid.under(shape_of(self.mat, f)) for f in self.terrain if TERRAIN[f.kind].spawn}

    def concealing_near(self, square: Square, checked: Collection[str]) -> list[Feature]:
        return [
            feature
            for feature, under in self.footprints.items()
            if feature.name not in checked and any(squares_apart(square, other) <= PROXIMITY_RANGE for other in under)
        ]

    def cover_at(self, square: Square) -> list[Feature]:
        return self._visible.holding(self.grid.centre_mm(square))

    def in_contact(self, one: Square, other: Square) -> bool:
        return squares_apart(one, other) == 1 and other in self.steps.neighbours(one)

    def solid_at(self, square: Square) -> Feature | None:
        """What leaves no room to stand there."""
        if self.steps.is_open(square):
            return None
        centre = shapely.Point(self.grid.centre_mm(square))
        solid = [(f, body) for f, body in self._bodies if TERRAIN[f.kind].going == "solid"]
        return min(solid, key=lambda piece: piece[1].distance(centre))[0]

    def sight(self, start: Square, end: Square, ignoring: Collection[str] = ()) -> Sight:
        """Centre to centre. Cover that lies only in the target's square is ignored; a wall there still blocks."""
        start_mm, end_mm = self.grid.centre_mm(start), self.grid.centre_mm(end)
        if start == end:
            return Sight((), ())
        short_by = (0.5 - HAIR_MM / 2 / self.grid.square_mm) / squares_apart(start, end)
        edge_mm = (end_mm[0] + (start_mm[0] - end_mm[0]) * short_by, end_mm[1] + (start_mm[1] - end_mm[1]) * short_by)
        ignoring = {*ignoring, *self._stood_on(start_mm, end_mm)}
        whole, short = self._visible.obstacles.crossings([(start_mm, end_mm), (start_mm, edge_mm)])
        cover = self._visible.crossed(Crossing(short.through), ignoring)
        for pinch in whole.pinches:  # a closed gap counts once
            cover += _covering(self._visible.crossed(Crossing((), (pinch,)), ignoring))[:1]
        blockers = self._opaque.crossed(self._opaque.obstacles.crossing(start_mm, end_mm), ignoring) if whole else []
        return Sight(tuple(blockers), tuple(dict.fromkeys(_covering(cover))))

    def blocked(self, lines: Sequence[tuple[Square, Square]], ignoring: Sequence[Collection[str]]) -> list[bool]:
        """For many lines at once, whether sight is blocked."""
        lines_mm = [(self.grid.centre_mm(start), self.grid.centre_mm(end)) for start, end in lines]
        return [
            bool(crossing and self._opaque.crossed(crossing, {*ignored, *self._stood_on(*line_mm)}))
            for crossing, line_mm, ignored in zip(
                self._opaque.obstacles.crossings(lines_mm), lines_mm, ignoring, strict=True
            )
        ]

    def shields(self, centre: Square, squares: Sequence[Square]) -> list[list[Feature]]:
        """What lies between a blast and each square. Low terrain that the blast lands in shields nobody."""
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
        """A hill hides nothing from those who stand on it."""
        if not self._hills.features:
            return set()
        return {hill.name for point_mm in points_mm for hill in self._hills.holding(point_mm)}


def _covering(features: Sequence[Feature]) -> list[Feature]:
    return [feature for feature in features if TERRAIN[feature.kind].sight == "covers"]


_board = lru_cache(maxsize=8)(Board)


def board_of(state: World) -> Board:
    return _board(state.mat, state.terrain)
