"""A table ruled into hexes.

Hexes with pointy tops lie in rows, and those with flat tops in columns. Either is called a line here, and the sums are
done along and across the lines. A hex's `Axial` place counts from the hex at the origin, and may be off the table.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from engine.geometry.cells.grid import Cell, CellGrid, Diagonals, Indices
from engine.geometry.plane import HAIR_MM, Floats, Point

N = TypeVar("N", int, float)
Axial = tuple[int, int]  # steps along a line, and steps at 60 degrees to it
WAYS: tuple[Axial, ...] = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))
PITCH = math.sqrt(3) / 2  # from one line to the next, in hexes
CORNERS = (
    (1, 1),
    (0, 2),
    (-1, 1),
    (-1, -1),
    (0, -2),
    (1, -1),
)  # halves of a hex along, thirds of a pitch across


@dataclass(frozen=True)
class HexGrid(CellGrid):
    """A cell is numbered as a square is: which hex of its line, and which line, both from the south-west."""

    width_mm: float
    depth_mm: float
    hex_mm: float  # across the flats
    is_pointy: bool
    origin_mm: Point  # the centre of one hex

    @property
    def cell_mm(self) -> float:
        return self.hex_mm

    @cached_property
    def lines(self) -> dict[int, range]:
        """The steps along each line that are on the table."""
        (along_mm, across_mm), start_mm = self._swap(self.width_mm, self.depth_mm), self._swap(*self.origin_mm)
        return {
            line: _inside(start_mm[0] + line * self.hex_mm / 2, self.hex_mm, along_mm)
            for line in _inside(start_mm[1], self.hex_mm * PITCH, across_mm)
        }

    @cached_property
    def cells(self) -> list[Cell]:
        return list(self._axials)

    @cached_property
    def centres_mm(self) -> Floats:
        return np.array([self.centre_mm(cell) for cell in self.cells])

    def __len__(self) -> int:
        return sum(map(len, self.lines.values()))

    def __contains__(self, cell: Cell) -> bool:
        return cell in self._axials

    def index(self, cell: Cell) -> int:
        return self._indices[self._axials[cell]]

    def axial(self, cell: Cell) -> Axial:
        return self._axials[cell]

    def axial_at(self, point_mm: Point) -> Axial:
        """Return the hex that holds a place. On a border, the one to the east or north does."""
        q, r = self._steps(point_mm[0] - self.origin_mm[0] + HAIR_MM, point_mm[1] - self.origin_mm[1] + HAIR_MM / 3)
        around = ((math.floor(q) + i, math.floor(r) + j) for i in (0, 1) for j in (0, 1))
        return min(around, key=lambda axial: _squared(axial[0] - q, axial[1] - r))

    def place_mm(self, axial: Axial) -> Point:
        return self._point_mm(2 * axial[0] + axial[1], 3 * axial[1])

    def nearest(self, point_mm: Point) -> Cell:
        if cell := self._centred.get(point_mm):  # figures stand on centres, and rules ask for theirs very often
            return cell
        index = self._indices.get(self.axial_at(point_mm))
        return self.cells[int(np.hypot(*(self.centres_mm - point_mm).T).argmin()) if index is None else index]

    def centre_mm(self, cell: Cell) -> Point:
        return self.place_mm(self._axials[cell])

    def apart(self, one: Cell, other: Cell, diagonals: Diagonals = "one") -> float:
        (q, r), (other_q, other_r) = self._axials[one], self._axials[other]
        return _count(q - other_q, r - other_r)

    def straight(self, one: Cell, other: Cell) -> float:
        (q, r), (other_q, other_r) = self._axials[one], self._axials[other]
        return math.sqrt(_squared(q - other_q, r - other_r))

    def count(self, one_mm: Point, other_mm: Point) -> float:
        """Return the hexes between any two places, in fractions too."""
        return _count(*self._steps(one_mm[0] - other_mm[0], one_mm[1] - other_mm[1]))

    def beyond_mm(self, centre_mm: Point, point_mm: Point) -> float:
        """Return how far a place is past the sides of the hex with that centre. Inside, it is negative."""
        q, r = self._steps(point_mm[0] - centre_mm[0], point_mm[1] - centre_mm[1])
        return (max(abs(2 * q + r), abs(q + 2 * r), abs(q - r)) - 1) * self.hex_mm / 2

    def legs(self, from_mm: Point, to_mm: Point) -> list[tuple[int, Point]]:
        """Return a shortest way between two hexes as two straight runs at most, the longer first: steps and heading."""
        (q, r), (end_q, end_r), (x_mm, y_mm) = self.axial_at(from_mm), self.axial_at(to_mm), self.origin_mm
        for one, other in zip(WAYS, (*WAYS[1:], WAYS[0]), strict=True):
            counts = (end_q - q) * other[1] - (end_r - r) * other[0], (end_r - r) * one[0] - (end_q - q) * one[1]
            if min(counts) >= 0:
                break
        runs = sorted(zip(counts, map(self.place_mm, (one, other)), strict=True), reverse=True)
        return [(count, (x - x_mm, y - y_mm)) for count, (x, y) in runs if count]

    def area(self, cells: Iterable[Cell]) -> BaseGeometry:
        rings_mm = [
            [self._point_mm(2 * q + r + along, 3 * r + across) for along, across in CORNERS]
            for q, r in {self._axials[cell] for cell in cells}
        ]
        return shapely.union_all(shapely.polygons(rings_mm)) if rings_mm else shapely.Polygon()

    def steps_between(self, is_open: NDArray[np.bool_]) -> tuple[Indices, Indices]:
        usable = {axial: index for axial, index in self._indices.items() if is_open[index]}
        pairs = [(i, usable[q + a, r + b]) for (q, r), i in usable.items() for a, b in WAYS if (q + a, r + b) in usable]
        starts, ends = np.array(pairs, np.intp).reshape(-1, 2).T
        return starts, ends

    @cached_property
    def _axials(self) -> dict[Cell, Axial]:
        lines = enumerate(self.lines.items())
        return {self._swap(n, number): (q, r) for number, (r, steps) in lines for n, q in enumerate(steps)}

    @cached_property
    def _indices(self) -> dict[Axial, int]:
        return {axial: index for index, axial in enumerate(self._axials.values())}

    @cached_property
    def _centred(self) -> dict[Point, Cell]:
        return {self.centre_mm(cell): cell for cell in self.cells}

    def _swap(self, first: N, second: N) -> tuple[N, N]:
        """Turn east and north into along and across, or back."""
        return (first, second) if self.is_pointy else (second, first)

    def _steps(self, east_mm: float, north_mm: float) -> tuple[float, float]:
        along, across = self._swap(east_mm / self.hex_mm, north_mm / self.hex_mm)
        return along - across / PITCH / 2, across / PITCH

    def _point_mm(self, halves: int, thirds: int) -> Point:
        """Whole numbers give neighbours the very same corners, so that they join with no crack."""
        east_mm, north_mm = self._swap(halves * self.hex_mm / 2, thirds * self.hex_mm * PITCH / 3)
        return round(self.origin_mm[0] + east_mm, 6), round(self.origin_mm[1] + north_mm, 6)


def _inside(start_mm: float, step_mm: float, side_mm: float) -> range:
    """Return the steps from a start that end within a side, and not on its edge. There is always one."""
    first = math.ceil((HAIR_MM - start_mm) / step_mm)
    return range(first, max(math.ceil((side_mm - HAIR_MM - start_mm) / step_mm), first + 1))


def _count(q: N, r: N) -> N:
    return max(abs(q), abs(r), abs(q + r))


def _squared(q: N, r: N) -> N:
    return q * q + q * r + r * r
