"""Cones and lines as whole cells. Each is aimed from one centre at another, and catches the cells whose centres it
holds, those on its very edge too. A blast is `CellGrid.in_range`."""

import cmath
import math
from collections.abc import Iterator

from engine.geometry.cells.grid import Cell, CellGrid, Diagonals

EDGE = 1e-4  # in cells or radians: centres are rounded, and one on the edge must not fall either way by that


def cone(grid: CellGrid, start: Cell, aim: Cell, length: float, angle_deg: float, diagonals: Diagonals) -> list[Cell]:
    """It holds the line that it is aimed along, so that a narrow one has no gaps."""
    half, spine = math.radians(angle_deg) / 2 + EDGE, set(line(grid, start, aim, length, 1, diagonals))
    near = _along(grid, start, aim, length, diagonals)
    return [cell for cell, at in near if abs(cmath.phase(at)) <= half or cell in spine]


def line(grid: CellGrid, start: Cell, aim: Cell, length: float, width: float, diagonals: Diagonals) -> list[Cell]:
    """It is at least one cell wide, so that it has no gaps."""
    half = max(width, 1) / 2 + EDGE
    return [cell for cell, at in _along(grid, start, aim, length, diagonals) if at.real > EDGE and abs(at.imag) <= half]


def _along(
    grid: CellGrid, start: Cell, aim: Cell, length: float, diagonals: Diagonals
) -> Iterator[tuple[Cell, complex]]:
    """Yield each other cell in range, with how many cells ahead (real) and to the left (imaginary) it lies."""
    origin = complex(*grid.centre_mm(start))
    forward = cmath.rect(grid.cell_mm, cmath.phase(complex(*grid.centre_mm(aim)) - origin))
    for cell in grid.in_range(start, length, diagonals):
        if cell != start:
            yield cell, (complex(*grid.centre_mm(cell)) - origin) / forward
