"""Draw a figure's ranges and the ground that it can reach."""

from functools import lru_cache

import shapely

from engine.core.kit.ground.battlefield import base_of
from engine.core.kit.ground.movement import Walker
from engine.core.state import Figure
from engine.core.view import Shape
from engine.geometry.bases import Base, gap_mm, outline
from engine.geometry.free.ground import REACH_SPARE_MM, Ground
from engine.geometry.plane import Ring, rings


def range_ring(figure: Figure, range_mm: float, label: str) -> Shape:
    return Shape("range", rings(outline(base_of(figure), range_mm)), label=label)


def reach_shapes(walker: Walker, allowance_mm: float, label: str = "") -> tuple[Shape, ...]:
    """Return the places that a tap may send the walker to, or nothing if it cannot move."""
    base = base_of(walker.figure)
    near = tuple(other for other in walker.blocking if gap_mm(base, other) <= allowance_mm)
    crossed = tuple(other for other in walker.passable if gap_mm(base, other) <= allowance_mm)
    rings_mm = _reach_rings(walker.ground, base, allowance_mm, near, crossed) if allowance_mm > 1 else ()
    return (Shape("reach", rings_mm, label=label),) if rings_mm else ()


@lru_cache(maxsize=64)  # every tablet asks again after each action, mostly for what has not changed
def _reach_rings(
    ground: Ground, base: Base, allowance_mm: float, others: tuple[Base, ...], crossed: tuple[Base, ...]
) -> tuple[Ring, ...]:
    taken = shapely.union_all([outline(other, base.radius_mm + REACH_SPARE_MM) for other in crossed])
    return rings(ground.sure_reach(base.centre_mm, allowance_mm, others) - taken)
