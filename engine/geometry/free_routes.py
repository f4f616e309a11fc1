"""Shortest routes for a round base on free ground."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import shapely
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import dijkstra
from shapely.geometry.base import BaseGeometry

from engine.geometry.plane import HAIR_MM, Floats, Point

ARC_STEPS = 8  # per quarter turn round a corner; the base then cuts it by at most 0.5% of its radius


@dataclass(frozen=True)
class Route:
    points_mm: tuple[Point, ...]
    costs_mm: tuple[float, ...]  # spent on reaching each point

    @property
    def cost_mm(self) -> float:
        return self.costs_mm[-1]

    def after(self, allowance_mm: float) -> Point:
        """Where a figure that follows the route runs out of movement."""
        x_mm, y_mm = (float(np.interp(allowance_mm, self.costs_mm, axis)) for axis in zip(*self.points_mm, strict=True))
        return x_mm, y_mm


class Ground:
    """The table as one size of base finds it. Routes bend only at the corners of solid or rough terrain."""

    def __init__(
        self,
        table: BaseGeometry,
        solid: Sequence[BaseGeometry],
        rough: Sequence[BaseGeometry],
        radius_mm: float,
        rough_cost: float = 2.0,
    ) -> None:
        room = table.buffer(-radius_mm) - shapely.union_all(solid).buffer(radius_mm, ARC_STEPS)
        self._room = room.buffer(HAIR_MM, join_style="mitre")  # so that a route may run along an edge
        self._rough = shapely.union_all(rough).buffer(-HAIR_MM, join_style="mitre")
        self._extra = rough_cost - 1
        shapely.prepare([self._room, self._rough])
        corners_mm = np.unique(shapely.get_coordinates([room, shapely.union_all(rough) & room]), axis=0)
        self._corners_mm = corners_mm
        one, other = np.triu_indices(len(corners_mm), 1)
        self._legs = self._cost_legs(corners_mm, one, other)

    def route(self, start_mm: Point, end_mm: Point) -> Route | None:
        count = len(self._corners_mm)
        points_mm = np.vstack([self._corners_mm, start_mm, end_mm])
        others = np.r_[np.arange(count), np.arange(count + 1)]
        fresh = self._cost_legs(points_mm, np.r_[np.full(count, count), np.full(count + 1, count + 1)], others)
        one, other, costs = (np.r_[old, new] for old, new in zip(self._legs, fresh, strict=True))
        graph = csr_matrix((costs + 1e-9, (one, other)), shape=(count + 2, count + 2))  # a zero would mean no edge
        (spent,), (came_from,) = dijkstra(graph, directed=False, indices=[count], return_predecessors=True)
        if math.isinf(spent[-1]):
            return None
        path = [count + 1]
        while path[-1] != count:
            path.append(int(came_from[path[-1]]))
        return self._charge(points_mm[path[::-1]])

    def _cost_legs(self, points_mm: Floats, one: np.ndarray, other: np.ndarray) -> tuple[np.ndarray, ...]:
        lines = np.asarray(shapely.linestrings(np.stack([points_mm[one], points_mm[other]], axis=1)))
        clear = shapely.covers(self._room, lines)
        lines = lines[clear]
        costs = shapely.length(lines)
        slowed = shapely.intersects(self._rough, lines)
        costs[slowed] += self._extra * shapely.length(shapely.intersection(lines[slowed], self._rough))
        return one[clear], other[clear], costs

    def _charge(self, path_mm: Floats) -> Route:
        """Add a point wherever the going changes, so that cost grows evenly between points."""
        points_mm: list[Point] = [(float(path_mm[0, 0]), float(path_mm[0, 1]))]
        costs_mm = [0.0]
        for start, end in pairwise(path_mm):
            borders = shapely.get_coordinates(shapely.LineString([start, end]) & self._rough).tolist()
            for x_mm, y_mm in [*sorted(borders, key=lambda border: math.dist(start, border)), end.tolist()]:
                middle = shapely.Point((points_mm[-1][0] + x_mm) / 2, (points_mm[-1][1] + y_mm) / 2)
                rate = 1 + self._extra * self._rough.contains(middle)
                costs_mm.append(costs_mm[-1] + rate * math.dist(points_mm[-1], (x_mm, y_mm)))
                points_mm.append((x_mm, y_mm))
        return Route(tuple(points_mm), tuple(costs_mm))
