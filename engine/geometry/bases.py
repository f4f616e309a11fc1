"""The footprints of figures, and the gaps between them."""

import math
from typing import NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from engine.geometry.plane import Point

QUARTER_STEPS = 16


class Base(NamedTuple):
    centre_mm: Point
    radius_mm: float  # zero is a point
    square: bool = False  # a tray, square to the table; its radius is half its side


def gap_mm(one: Base, other: Base) -> float:
    """Return the gap from edge to edge, which is negative when the bases overlap."""
    (x, y), radius, square = one
    (other_x, other_y), other_radius, other_square = other
    if not (square or other_square):
        return math.hypot(other_x - x, other_y - y) - radius - other_radius
    half = radius * square + other_radius * other_square
    east, north = abs(other_x - x) - half, abs(other_y - y) - half
    to_box = math.hypot(east, north) if east > 0 and north > 0 else max(east, north)
    return to_box - (radius + other_radius - half)


def gap_to_mm(base: Base, shape: BaseGeometry) -> float:
    """Return the gap from the base's edge to a shape, which is zero when it touches the shape or stands in it."""
    if base.square:
        return float(shape.distance(outline(base)))
    return max(0.0, float(shape.distance(shapely.Point(base.centre_mm))) - base.radius_mm)


def outline(base: Base, grown_mm: float = 0.0) -> BaseGeometry:
    """Return an outline to draw. Its curves are chords, so measure with `gap_mm` or `gap_to_mm`."""
    (x, y), radius, square = base
    if square and radius:
        box = shapely.box(x - radius, y - radius, x + radius, y + radius)
        return box.buffer(grown_mm, QUARTER_STEPS) if grown_mm else box
    return shapely.Point(x, y).buffer(radius + grown_mm, QUARTER_STEPS) if radius + grown_mm else shapely.Point(x, y)


def square_corners(centre_mm: Point, half_mm: float) -> tuple[Point, ...]:
    """Return a square's corners, anticlockwise."""
    x, y = centre_mm
    return (
        (x - half_mm, y - half_mm),
        (x + half_mm, y - half_mm),
        (x + half_mm, y + half_mm),
        (x - half_mm, y + half_mm),
    )
