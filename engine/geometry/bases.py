"""The footprints of figures, and the gaps between them."""

import math
from typing import NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from engine.geometry.forms import Form, separation
from engine.geometry.plane import Point

QUARTER_STEPS = 16
OVAL_CORNERS = 256  # within 0.012 mm of the largest oval


class Base(NamedTuple):
    centre_mm: Point
    radius_mm: float  # zero is a point
    square: bool = False  # a tray, square to the table; its radius is half its side
    form: Form | None = None  # an oval or oblong; its radius is that of the circle round it


def shaped(centre_mm: Point, form: Form) -> Base:
    return Base(centre_mm, form.outer_mm, False, form)


def inner_circle(base: Base) -> Base:
    """Return the largest circle in an oval or oblong. Any other base is returned as it is."""
    return Base(base.centre_mm, min(base.form.ahead_mm, base.form.aside_mm)) if base.form else base


def shrunk(base: Base, by_mm: float) -> Base:
    if not (form := base.form):
        return Base(base.centre_mm, base.radius_mm - by_mm, base.square)
    return shaped(base.centre_mm, form._replace(ahead_mm=form.ahead_mm - by_mm, aside_mm=form.aside_mm - by_mm))


def gap_mm(one: Base, other: Base) -> float:
    """Return the gap from edge to edge, which is negative when the bases overlap."""
    (x, y), radius, square, form = one
    (other_x, other_y), other_radius, other_square, other_form = other
    if form or other_form:
        return parting(one, other)[0]
    if not (square or other_square):
        return math.hypot(other_x - x, other_y - y) - radius - other_radius
    half = radius * square + other_radius * other_square
    east, north = abs(other_x - x) - half, abs(other_y - y) - half
    to_box = math.hypot(east, north) if east > 0 and north > 0 else max(east, north)
    return to_box - (radius + other_radius - half)


def parting(one: Base, other: Base) -> tuple[float, float]:
    """Return the gap between any two bases, and the way in radians that the first closes it soonest."""
    forms = (b.form or Form("oblong" if b.square else "oval", b.radius_mm, b.radius_mm) for b in (one, other))
    return separation(*forms, other.centre_mm[0] - one.centre_mm[0], other.centre_mm[1] - one.centre_mm[1])


def overlap(one: Base, other: Base, within_mm: float = 0.0) -> bool:
    """Say whether the gap is less than `within_mm`. It is quick for bases that are far apart."""
    is_far = math.dist(one.centre_mm, other.centre_mm) > 1.415 * (one.radius_mm + other.radius_mm) + abs(within_mm)
    return not is_far and gap_mm(one, other) < within_mm


def gap_to_mm(base: Base, shape: BaseGeometry) -> float:
    """Return the gap from the base's edge to a shape, which is zero when it touches the shape or stands in it."""
    if base.square or base.form:
        return float(shape.distance(outline(base)))
    return max(0.0, float(shape.distance(shapely.Point(base.centre_mm))) - base.radius_mm)


def outline(base: Base, grown_mm: float = 0.0) -> BaseGeometry:
    """Return an outline to draw. Its curves are chords, so measure with `gap_mm` or `gap_to_mm`."""
    (x, y), radius, square, form = base
    if form:
        edge = shapely.Polygon(form.corners((x, y), OVAL_CORNERS))
        return edge.buffer(grown_mm, 3 * QUARTER_STEPS) if grown_mm else edge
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
