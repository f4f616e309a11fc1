"""Points, and shapely's shapes as plain rings."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

Point = tuple[float, float]
Ring = tuple[Point, ...]
Floats = NDArray[np.float64]

INCH_MM = 25.4
HAIR_MM = 1e-3  # far below what a table can show, far above rounding error
DRAWN_LINE_MM = 3.0


class Disc(NamedTuple):
    centre_mm: Point
    radius_mm: float


def rings(shape: BaseGeometry) -> tuple[Ring, ...]:
    """Outlines and holes, to be filled even-odd. A line is given a width, so that it can be drawn."""
    if shape.area == 0:
        shape = shape.buffer(DRAWN_LINE_MM / 2, cap_style="flat", join_style="mitre")
    found = shapely.get_rings(shapely.get_parts(shape.simplify(HAIR_MM)))
    return tuple(tuple((round(x, 2), round(y, 2)) for x, y in ring.coords[:-1]) for ring in found)


def distances_to_segment_mm(points_mm: Sequence[Point] | Floats, start_mm: Point, end_mm: Point) -> Floats:
    offsets = np.asarray(points_mm, float).reshape(-1, 2) - start_mm
    along = np.subtract(end_mm, start_mm)
    share = np.clip(offsets @ along / max(along @ along, HAIR_MM**2), 0, 1)
    distances: Floats = np.linalg.norm(offsets - share[:, None] * along, axis=1)
    return distances
