"""The kinds of board: squares, hexes and free ground. Each is a `Space` here and a `Wording` in `instructions`."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from engine.core.terrain import grid_of, hexes_of
from engine.core.words import compass, directions, inches_aloud
from engine.geometry.cells.grid import CellGrid
from engine.geometry.cells.hexes import HexGrid
from engine.geometry.plane import INCH_MM, Point
from engine.geometry.square.grid import Grid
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

    @property
    def ruled_mat(self) -> Mat:
        """The mat with the grid that is played on, though it may not be printed."""
        return self.mat

    @property
    def misfit(self) -> str:
        """What to tell players whose mat is not ruled for this kind of board."""
        return ""


class Cells(Space):
    has_cells, error_mm = True, 0.0

    @property
    @abstractmethod
    def grid(self) -> CellGrid: ...

    @abstractmethod
    def keeps(self, at_mm: Point, seen_mm: Point, error_mm: float) -> bool:
        """Say whether a miniature is still in its cell. On a border it is, so it never flickers between two."""

    @property
    def unit_mm(self) -> float:
        return self.grid.cell_mm

    def snap(self, at_mm: Point) -> Point:
        return self.grid.centre_mm(self.grid.nearest(at_mm))

    def neighbours(self, at_mm: Point) -> Iterator[Point]:
        yield from sorted(map(self.grid.centre_mm, self.grid.cells), key=lambda spot_mm: math.dist(spot_mm, at_mm))

    def _unprinted(self, cells: str) -> str:
        return (
            f"This game is played on {cells}, and the mat has none. It uses {cells} {self.unit_mm:g} mm wide, "
            "which only the map shows. If that is wrong, change the table's grid."
        )


class Squares(Cells):
    @property
    def grid(self) -> Grid:
        return grid_of(self.mat)

    @property
    def ruled_mat(self) -> Mat:
        return Mat(self.mat.width_mm, self.mat.depth_mm, self.unit_mm)

    @property
    def misfit(self) -> str:
        return self._unprinted("squares") if self.mat.hex_mm else ""

    def keeps(self, at_mm: Point, seen_mm: Point, error_mm: float) -> bool:
        return self.distance(seen_mm, at_mm) <= (self.unit_mm / 2 + error_mm) / self.unit_mm

    def distance(self, one_mm: Point, other_mm: Point) -> float:
        """Count squares, with a diagonal step as one."""
        return max(abs(one_mm[0] - other_mm[0]), abs(one_mm[1] - other_mm[1])) / self.unit_mm

    def offset_words(self, from_mm: Point, to_mm: Point) -> str:
        """Word the way as in "3 north, 1 east"."""
        east, north = (round((to_mm[axis] - from_mm[axis]) / self.unit_mm) for axis in (0, 1))
        return directions((0, 0), (east, north)) if east or north else ""


class Hexes(Cells):
    @property
    def grid(self) -> HexGrid:
        return hexes_of(self.mat)

    @property
    def ruled_mat(self) -> Mat:
        mat = self.mat
        return mat if mat.hex_mm else Mat(mat.width_mm, mat.depth_mm, hex_mm=self.unit_mm, hex_top="pointy")

    @property
    def misfit(self) -> str:
        return "" if self.mat.hex_mm else self._unprinted("hexes")

    def keeps(self, at_mm: Point, seen_mm: Point, error_mm: float) -> bool:
        """The parts of hexes along the table's edge belong to the nearest whole ones."""
        is_within = self.grid.beyond_mm(at_mm, seen_mm) <= error_mm
        return is_within or (is_on_table(self.mat, seen_mm) and self.snap(seen_mm) == at_mm)

    def distance(self, one_mm: Point, other_mm: Point) -> float:
        return self.grid.count(one_mm, other_mm)

    def offset_words(self, from_mm: Point, to_mm: Point) -> str:
        """Word the way as in "3 north-east, 1 east". Each is a run of hexes through their sides."""
        return ", ".join(f"{count} {compass((0, 0), heading)}" for count, heading in self.grid.legs(from_mm, to_mm))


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
