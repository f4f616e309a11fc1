"""Ovals and oblongs about the origin, turned to a facing."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Literal, NamedTuple

from engine.geometry.plane import Point

BaseShape = Literal["oval", "oblong"]
TRIED_WAYS, REFINEMENTS = 24, 36
GOLDEN = (math.sqrt(5) - 1) / 2


class Form(NamedTuple):
    shape: BaseShape
    ahead_mm: float  # from its centre to its front
    aside_mm: float
    turn: float = 0.0  # its facing, in radians

    @property
    def outer_mm(self) -> float:
        """The radius of the smallest circle round it."""
        return (max if self.shape == "oval" else math.hypot)(self.ahead_mm, self.aside_mm)

    def extent_mm(self, way: float) -> float:
        """Return half its width, as calipers held that way would find it."""
        ahead_mm, aside_mm = self.ahead_mm * math.cos(way - self.turn), self.aside_mm * math.sin(way - self.turn)
        return math.hypot(ahead_mm, aside_mm) if self.shape == "oval" else abs(ahead_mm) + abs(aside_mm)

    def rim_mm(self, way: float) -> float:
        """Return how far it is from its centre to its edge, that way."""
        ahead, aside = math.cos(way - self.turn) / self.ahead_mm, math.sin(way - self.turn) / self.aside_mm
        return 1 / (math.hypot(ahead, aside) if self.shape == "oval" else max(abs(ahead), abs(aside)))

    def corners(self, centre_mm: Point, oval_count: int) -> list[Point]:
        """Return points of its edge, anticlockwise: an oblong's four corners, or so many round an oval."""
        shares = [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)]
        if self.shape == "oval":
            shares = [(math.cos(t), math.sin(t)) for t in (math.tau * n / oval_count for n in range(oval_count))]
        (x, y), east, north = centre_mm, math.cos(self.turn), math.sin(self.turn)
        steps_mm = ((ahead * self.ahead_mm, aside * self.aside_mm) for ahead, aside in shares)
        return [(x + ahead * east - aside * north, y + ahead * north + aside * east) for ahead, aside in steps_mm]


@lru_cache(maxsize=4096)
def separation(one: Form, other: Form, east_mm: float, north_mm: float) -> tuple[float, float]:
    """Return the gap to another form that is so far off, negative if they overlap, and the way that closes it soonest.

    The gap between convex shapes is the widest that shows between their shadows on any line.
    """

    def shown_mm(way: float) -> float:
        return east_mm * math.cos(way) + north_mm * math.sin(way) - one.extent_mm(way) - other.extent_mm(way)

    step = math.tau / TRIED_WAYS
    axes = [form.turn + quarter * math.pi / 2 for form in (one, other) for quarter in range(4)]
    best = max([*axes, *(step * number for number in range(TRIED_WAYS))], key=shown_mm)
    return max((shown_mm(way), way) for way in (best, _peak(shown_mm, best - step, best + step)))


def _peak(value: Callable[[float], float], low: float, high: float) -> float:
    """Search by golden sections. SciPy's is ten times slower, and slow to load."""
    inner = low + GOLDEN * (high - low)
    best = value(inner)
    for _ in range(REFINEMENTS):
        rival = high - GOLDEN * (high - low)
        if (found := value(rival)) > best:
            high, inner, best = inner, rival, found
        else:
            low, high = high, rival
    return inner
