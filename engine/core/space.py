"""The kinds of board: squares, and free ground. A new kind is a `Space` here and a `Wording` in `instructions`."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from engine.core.terrain import grid_of
from engine.core.words import directions, inches_aloud
from engine.geometry.plane import INCH_MM, Point
from storage.shapes import Mat

WAYS = {"north": (1, 1), "south": (1, -1), "east": (0, 1), "west": (0, -1)}  # an axis and its sign
FINEST_STEP_MM = 4.0


@dataclass(frozen=True)
class Space(ABC):
    """Where figures may stand on one mat, and how players count the way between two places."""

    mat: Mat
    # Cells absorb the camera's error and a careless hand. Without them, the rules must allow for both.
    has_cells: ClassVar[bool]
    error_mm: ClassVar[float]

    @property
    @abstractmethod
    def unit_mm(self) -> float:
        """The length that players count in."""

    @abstractmethod
    def snap(self, at_mm: Point) -> Point:
        """Return where a miniature that is seen at a place counts as standing."""

    @abstractmethod
    def distance(self, one_mm: Point, other_mm: Point) -> float:
        """Return the units between two places, as this kind of board counts them."""

    @abstractmethod
    def neighbours(self, at_mm: Point) -> Iterator[Point]:
        """Yield places that a figure might stand on, the nearest first."""

    @abstractmethod
    def offset_words(self, from_mm: Point, to_mm: Point) -> str:
        """Word the way from one place to another, or return nothing if they are the same."""


class Squares(Space):
    has_cells, error_mm = True, 0.0

    @property
    def unit_mm(self) -> float:
        return grid_of(self.mat).square_mm

    def snap(self, at_mm: Point) -> Point:
        grid = grid_of(self.mat)
        return grid.centre_mm(grid.nearest(at_mm))

    def distance(self, one_mm: Point, other_mm: Point) -> float:
        """Count squares, with a diagonal step as one."""
        return max(abs(one_mm[0] - other_mm[0]), abs(one_mm[1] - other_mm[1])) / self.unit_mm

    def neighbours(self, at_mm: Point) -> Iterator[Point]:
        grid = grid_of(self.mat)
        yield from sorted(map(grid.centre_mm, grid.squares), key=lambda spot_mm: math.dist(spot_mm, at_mm))

    def offset_words(self, from_mm: Point, to_mm: Point) -> str:
        """Word the way as in "3 north, 1 east"."""
        east, north = (round((to_mm[axis] - from_mm[axis]) / self.unit_mm) for axis in (0, 1))
        return directions((0, 0), (east, north)) if east or north else ""


class FreeGround(Space):
    has_cells, error_mm = False, 3.0

    @property
    def unit_mm(self) -> float:
        return INCH_MM

    def snap(self, at_mm: Point) -> Point:
        return at_mm

    def distance(self, one_mm: Point, other_mm: Point) -> float:
        return math.dist(one_mm, other_mm) / INCH_MM

    def neighbours(self, at_mm: Point) -> Iterator[Point]:
        """Yield places on rings, which grow coarser as they widen."""
        (x_mm, y_mm), radius_mm = at_mm, 0.0
        while radius_mm < math.hypot(self.mat.width_mm, self.mat.depth_mm):
            step_mm = max(FINEST_STEP_MM, radius_mm / 12)
            radius_mm += step_mm
            count = math.ceil(math.tau * radius_mm / step_mm / 4) * 4
            for angle in (math.tau * number / count for number in range(count)):
                spot_mm = round(x_mm + radius_mm * math.cos(angle), 2), round(y_mm + radius_mm * math.sin(angle), 2)
                if is_on_table(self.mat, spot_mm):
                    yield spot_mm

    def offset_words(self, from_mm: Point, to_mm: Point) -> str:
        """Word the way as in "3.5 inches north, 1 east", to the half inch."""
        parts: list[str] = []
        for way, (axis, sign) in WAYS.items():
            if (length := half_inches(sign * (to_mm[axis] - from_mm[axis]))) > 0:
                parts.append(f"{length:g} {way}" if parts and length >= 1 else f"{inches_aloud(length)} {way}")
        return ", ".join(parts)


def half_inches(length_mm: float) -> float:
    """Return a length in inches, to the nearest half."""
    return round(2 * length_mm / INCH_MM) / 2


def is_on_table(mat: Mat, at_mm: Point) -> bool:
    return 0 <= at_mm[0] <= mat.width_mm and 0 <= at_mm[1] <= mat.depth_mm
