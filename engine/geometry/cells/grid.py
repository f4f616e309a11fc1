"""A table ruled into cells, which are squares or hexes."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Literal

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from engine.geometry.plane import Floats, Point

Cell = tuple[int, int]  # column and row, from the south-west
Indices = NDArray[np.intp]
Diagonals = Literal["one", "alternate", "one-and-a-half", "two", "straight"]

# "alternate" is 1, 2, 1, which is one and a half with the total rounded down. The root of two is cut to a binary
# fraction, so that sums are exact and equal routes tie.
DIAGONAL_COSTS: dict[Diagonals, float] = {
    "one": 1,
    "alternate": 1.5,
    "one-and-a-half": 1.5,
    "two": 2,
    "straight": 46340 / 32768,
}
SLACK = 1e-6  # of a cell, for a length that has been through millimetres


class CellGrid(ABC):
    """Every cell whose centre is on the table."""

    @property
    @abstractmethod
    def cell_mm(self) -> float:
        """From one centre to the next."""

    @property
    @abstractmethod
    def cells(self) -> list[Cell]:
        """Every cell, in the order of `index`."""

    @property
    @abstractmethod
    def centres_mm(self) -> Floats: ...

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def __contains__(self, cell: Cell) -> bool: ...

    @abstractmethod
    def index(self, cell: Cell) -> int: ...

    @abstractmethod
    def nearest(self, point_mm: Point) -> Cell: ...

    @abstractmethod
    def centre_mm(self, cell: Cell) -> Point: ...

    @abstractmethod
    def apart(self, one: Cell, other: Cell, diagonals: Diagonals = "one") -> float:
        """Count the range between two cells. Hexes have no diagonals."""

    @abstractmethod
    def straight(self, one: Cell, other: Cell) -> float:
        """Return the straight distance between two centres, in cells. Equal distances are exactly equal."""

    @abstractmethod
    def area(self, cells: Iterable[Cell]) -> BaseGeometry:
        """Return the cells as one shape."""

    @abstractmethod
    def steps_between(self, is_open: NDArray[np.bool_]) -> tuple[Indices, Indices]:
        """Return the start and end of every step between two open cells that cuts no closed cell's corner."""

    def centred_in(self, shape: BaseGeometry) -> tuple[Cell, ...]:
        inside = shapely.intersects_xy(shape, self.centres_mm[:, 0], self.centres_mm[:, 1])
        return tuple(self.cells[index] for index in np.flatnonzero(inside).tolist())

    def in_range(self, centre: Cell, radius: float, diagonals: Diagonals = "one") -> list[Cell]:
        offsets_mm = np.abs(self.centres_mm - self.centre_mm(centre)).max(axis=1)
        near = (self.cells[index] for index in np.flatnonzero(offsets_mm <= (radius + 1) * self.cell_mm).tolist())
        return [cell for cell in near if self.apart(centre, cell, diagonals) <= radius + SLACK]
