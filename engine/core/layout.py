"""The miniatures as they stand while errands are run, and the landmarks that players can see among them."""

import math
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from engine.core.errands import Errand, Work
from engine.core.game import Game
from engine.core.state import Figure, State
from engine.core.terrain import Feature, grid_of, shape_of
from engine.geometry.plane import INCH_MM, Floats, Point
from storage.shapes import Mat

OVERLAP = 0.9  # of two bases' radii: nearer than this, there is no room for both
CORNER_COSTS = 4.0  # a corner takes longer to say and to find than a figure: this many squares of counting


class Anchor(NamedTuple):
    """A point to count from."""

    name: str
    at_mm: Point
    cost: float = 0.0


class Layout:
    """Distances are in the players' unit: squares, or inches on free ground."""

    def __init__(self, game: Game[Any], state: State[Any], work: Work) -> None:
        self.snaps = game.snaps
        self.unit_mm = grid_of(state.mat).square_mm if game.snaps else INCH_MM
        figures = {errand.miniature.name: errand.miniature for errand in work.errands} | dict(work.table)
        self.names = list(figures)
        self.index = {name: index for index, name in enumerate(figures)}
        self.nouns = {name: game.noun(figure) if figure.profile else "" for name, figure in figures.items()}
        self._noun_of = np.array(list(self.nouns.values()), dtype=str)
        self._named = [index for index, name in enumerate(figures) if not self.nouns[name]]
        self._radii_mm = np.array([figure.base_mm / 2 for figure in figures.values()])
        nowhere = (math.inf, math.inf)
        places_mm = [figure.at_mm if name in work.table else nowhere for name, figure in figures.items()]
        self.at_mm = np.array(places_mm, dtype=float).reshape(-1, 2)
        self._terrain, self._corners = _landmarks(state.mat, state.terrain, self.snaps)
        self._from_terrain: dict[str, tuple[Floats, Floats]] = {}

    def run(self, errand: Errand) -> None:
        self.at_mm[self.index[errand.miniature.name]] = errand.to_mm or math.inf

    def place_of(self, name: str) -> Point:
        x_mm, y_mm = self.at_mm[self.index[name]]
        return float(x_mm), float(y_mm)

    def stands(self, name: str) -> bool:
        return math.isfinite(self.place_of(name)[0])

    def like(self, noun: str) -> NDArray[np.bool_]:
        like: NDArray[np.bool_] = (self._noun_of == noun) & np.isfinite(self.at_mm[:, 0])
        return like

    def distances(self, at_mm: Point) -> Floats:
        found: Floats = np.hypot(self.at_mm[:, 0] - at_mm[0], self.at_mm[:, 1] - at_mm[1]) / self.unit_mm
        return found

    def near(self, at_mm: Point, within: float) -> list[str]:
        return [self.names[index] for index in np.flatnonzero(self.distances(at_mm) <= within)]

    def in_the_way(self, miniature: Figure, at_mm: Point) -> list[str]:
        room = 0.5 if self.snaps else OVERLAP * (self._radii_mm + miniature.base_mm / 2) / self.unit_mm
        found = (self.names[index] for index in np.flatnonzero(self.distances(at_mm) < room))
        return [name for name in found if name != miniature.name]

    def landmarks(self, at_mm: Point, within: float, most: int) -> Iterator[tuple[str, Floats]]:
        """The nearest first, each with every miniature's distance from it. One that touches it is 1 away."""
        figures = {anchor.name: anchor.at_mm for anchor in self._figures()}
        away = {name: math.dist(at_mm, other_mm) / self.unit_mm for name, other_mm in figures.items()}
        gaps_mm = shapely.distance(list(self._terrain.values()), shapely.Point(at_mm))
        away = dict(zip(self._terrain, gaps_mm / self.unit_mm + 0.5, strict=True)) | away
        for name in sorted((name for name in away if away[name] <= within), key=lambda name: away[name])[:most]:
            yield name, self.distances(figures[name]) if name in figures else self._distances_from(name)

    def anchors(self) -> list[Anchor]:
        return [*self._figures(), *self._corners]

    def _figures(self) -> Iterator[Anchor]:
        for index in self._named:
            if math.isfinite(self.at_mm[index, 0]):
                yield Anchor(self.names[index], self.place_of(self.names[index]))

    def _distances_from(self, terrain: str) -> Floats:
        """Only the miniatures that have moved are measured again."""
        unmeasured = np.full_like(self.at_mm, math.inf), np.full(len(self.at_mm), math.inf)
        then_mm, distances = self._from_terrain.get(terrain, unmeasured)
        moved = (then_mm != self.at_mm).any(axis=1)
        distances[moved] = math.inf
        moved &= np.isfinite(self.at_mm[:, 0])
        gaps_mm = shapely.distance(self._terrain[terrain], shapely.points(self.at_mm[moved]))
        distances[moved] = gaps_mm / self.unit_mm + 0.5
        self._from_terrain[terrain] = self.at_mm.copy(), distances
        return distances


@lru_cache(maxsize=8)
def _landmarks(mat: Mat, terrain: tuple[Feature, ...], snaps: bool) -> tuple[dict[str, BaseGeometry], list[Anchor]]:
    """Terrain that players know by name. "hedge" and "hedge 2" look alike on the table, so neither will do."""
    stems = [re.sub(r" \d+$", "", feature.name) for feature in terrain]
    shapes = {
        _with_article(stem): shape_of(mat, feature)
        for feature, stem in zip(terrain, stems, strict=True)
        if stem == feature.name and stems.count(stem) == 1
    }
    grid = grid_of(mat)
    inset_mm = grid.square_mm / 2 if snaps else 0.0
    size_mm = (grid.columns * grid.square_mm, grid.rows * grid.square_mm) if snaps else (mat.width_mm, mat.depth_mm)
    anchors = _corners("the table", (0.0, 0.0, *size_mm), inset_mm)
    for name, shape in shapes.items():
        on_lines = all(abs(math.remainder(side_mm, grid.square_mm)) < 1 for side_mm in shape.bounds)
        if shape.area > 0.99 * shape.envelope.area and (on_lines or not snaps):
            anchors += _corners(name, shape.bounds, inset_mm)
    return shapes, anchors


def _corners(name: str, bounds_mm: tuple[float, float, float, float], inset_mm: float) -> list[Anchor]:
    """On squares, a corner is its corner square."""
    west, south, east, north = bounds_mm
    if max(east - west, north - south) < 3 * inset_mm:
        return [Anchor(name, (west + inset_mm, south + inset_mm))]
    return [
        Anchor(f"the {row}-{column} corner of {name}", (x_mm, y_mm), CORNER_COSTS)
        for row, y_mm in (("south", south + inset_mm), ("north", north - inset_mm))
        for column, x_mm in (("west", west + inset_mm), ("east", east - inset_mm))
    ]


def _with_article(name: str) -> str:
    return f"the {name}" if name[:1].islower() and name.split()[0] not in ("the", "a", "an") else name
