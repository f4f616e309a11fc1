"""A way across free ground, and what it costs."""

from bisect import bisect_right
from dataclasses import dataclass

from engine.geometry.plane import Point


@dataclass(frozen=True)
class Route:
    points_mm: tuple[Point, ...]
    costs_mm: tuple[float, ...]  # spent on reaching each point; it grows evenly between them

    @property
    def cost_mm(self) -> float:
        return self.costs_mm[-1]

    def after(self, allowance_mm: float) -> Point:
        """Return where a figure that follows the route runs out of movement."""
        return self.upto(allowance_mm).points_mm[-1]

    def upto(self, allowance_mm: float) -> "Route":
        """Return as much of the route as the allowance pays for."""
        if allowance_mm >= self.cost_mm:
            return self
        paid = max(1, bisect_right(self.costs_mm, allowance_mm))
        points_mm, costs_mm = self.points_mm[:paid], self.costs_mm[:paid]
        if allowance_mm <= costs_mm[-1]:
            return Route(points_mm, costs_mm)
        share = (allowance_mm - costs_mm[-1]) / (self.costs_mm[paid] - costs_mm[-1])
        (x, y), (next_x, next_y) = self.points_mm[paid - 1 : paid + 1]
        return Route((*points_mm, (x + share * (next_x - x), y + share * (next_y - y))), (*costs_mm, allowance_mm))
