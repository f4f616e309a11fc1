"""Routes from square to square, tested against the terrain's real outlines."""

import heapq
import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np
import shapely
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import dijkstra

from engine.geometry.obstacles import Obstacles
from engine.geometry.plane import Floats
from engine.geometry.square.grid import COMPASS, Grid, Square

STANDING_ROOM = 0.15  # of a square: a wall nearer than this to its centre leaves no room for a figure


@dataclass(frozen=True)
class Reach:
    """Where a figure can get to, and how."""

    costs: dict[Square, int]
    came_from: dict[Square, Square]

    def path(self, end: Square) -> list[Square]:
        """Return the squares from the start to `end`, both included."""
        path = [end]
        while path[-1] in self.came_from:
            path.append(self.came_from[path[-1]])
        return path[::-1]


class Steps:
    """A grid's steps. One in any of eight directions costs 1, or `rough_cost` if rough. None cuts a corner."""

    def __init__(self, grid: Grid, solid: Obstacles, rough: Obstacles, rough_cost: int = 2) -> None:
        self.grid = grid
        centres = np.asarray(shapely.points(grid.centres_mm))
        self._open = ~solid.touched(centres, STANDING_ROOM * grid.square_mm)
        starts, ends = self._candidate_steps()
        lines_mm = np.stack([grid.centres_mm[starts], grid.centres_mm[ends]], axis=1)
        lines = np.asarray(shapely.linestrings(lines_mm))
        clear = ~solid.touched(lines)
        costs = np.where(rough.touched(centres)[ends], rough_cost, 1)
        doubtful = np.flatnonzero(clear & (costs == 1) & rough.touched(lines))
        for step, crossing in zip(doubtful, rough.crossings(lines_mm[doubtful]), strict=True):
            if crossing.pinches or set(crossing.through) - rough.holding(tuple(lines_mm[step, 0])):
                costs[step] = rough_cost  # leaving a hedge costs nothing more, but climbing a thin fence does
        self._starts, self._ends, self._costs = starts[clear], ends[clear], costs[clear]
        self._next: dict[Square, dict[Square, int]] = {square: {} for square in grid.squares}
        for start, end, cost in zip(self._starts.tolist(), self._ends.tolist(), self._costs.tolist(), strict=True):
            self._next[grid.squares[start]][grid.squares[end]] = cost

    def is_open(self, square: Square) -> bool:
        return square in self.grid and bool(self._open[self.grid.index(square)])

    def neighbours(self, square: Square) -> Collection[Square]:
        """Return the squares one legal step away."""
        return self._next[square].keys()

    def reach(self, start: Square, allowance: float, barred: Collection[Square] = ()) -> Reach:
        """Find the squares in reach. Of the cheapest routes to each, the shortest is kept, so paths look straight."""
        costs: dict[Square, int] = {}
        came_from: dict[Square, Square] = {}
        best = {start: (0, 0)}
        queue = [(0, 0, start)]
        while queue:
            cost, diagonals, here = heapq.heappop(queue)
            if here in costs:
                continue
            costs[here] = cost
            for there, step_cost in self._next[here].items():
                offer = (cost + step_cost, diagonals + (here[0] != there[0] and here[1] != there[1]))
                if offer[0] <= allowance and offer < best.get(there, (math.inf, 0)) and there not in barred:
                    best[there], came_from[there] = offer, here
                    heapq.heappush(queue, (*offer, there))
        return Reach(costs, came_from)

    def costs_to(self, goals: Iterable[Square], barred: Iterable[Square] = ()) -> Floats:
        """Return each square's least cost to any goal, by index. It is infinite where there is no route."""
        return self._costs_along(self._ends, self._starts, goals, barred)

    def costs_from(self, starts: Iterable[Square], barred: Iterable[Square] = ()) -> Floats:
        """Return each square's least cost from any start, by index."""
        return self._costs_along(self._starts, self._ends, starts, barred)

    def _costs_along(
        self, tails: np.ndarray, heads: np.ndarray, roots: Iterable[Square], barred: Iterable[Square]
    ) -> Floats:
        count = len(self.grid.squares)
        indices = [self.grid.index(root) for root in roots]
        if not indices:
            return np.full(count, math.inf)
        allowed = np.ones(count, bool)
        allowed[[self.grid.index(square) for square in barred]] = False
        keep = allowed[self._ends]
        graph = csr_matrix((self._costs[keep], (tails[keep], heads[keep])), shape=(count, count))
        return np.asarray(dijkstra(graph, indices=indices, min_only=True), float)

    def _candidate_steps(self) -> tuple[np.ndarray, np.ndarray]:
        columns, rows = self.grid.columns, self.grid.rows
        padded = np.pad(self._open.reshape(rows, columns), 1)

        def open_at(east: int, north: int) -> np.ndarray:
            return padded[1 + north : 1 + north + rows, 1 + east : 1 + east + columns]

        starts = [np.flatnonzero(open_at(0, 0) & open_at(e, n) & open_at(e, 0) & open_at(0, n)) for e, n in COMPASS]
        ends = [start + east + north * columns for start, (east, north) in zip(starts, COMPASS, strict=True)]
        return np.concatenate(starts), np.concatenate(ends)
