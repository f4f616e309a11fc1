"""Choose how far along which route a figure goes toward a goal."""

import math
from collections.abc import Container, Sequence

from engine.geometry.cells.grid import Cell
from engine.geometry.cells.steps import Reach, Steps


def best_end(
    steps: Steps, reach: Reach, goal: Cell, targets: Sequence[Cell], taken: Container[Cell], barred: frozenset[Cell]
) -> Cell:
    """Return the free cell in reach that leaves the least way to go to one of `targets`, a free one if it can.

    Ties go to the shorter move, then the straighter line to `goal`, then south, then west. With no route at all, it is
    the cell nearest to `goal`.
    """
    grid, start = steps.grid, reach.start
    for goals in ([cell for cell in targets if cell == start or cell not in taken], targets):
        remaining = steps.field_to(tuple(goals), barred)
        if remaining[grid.index(start)] < math.inf:
            break

    def rank(end: Cell) -> tuple[float, ...]:
        left, line = remaining[grid.index(end)], grid.straight(end, goal)
        return (left if left < math.inf else line), reach.costs[end], line, end[1], end[0]

    return min(reach.ends(taken), key=rank)
