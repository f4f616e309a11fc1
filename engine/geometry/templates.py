"""Templates as polygons. A cone or strip starts at the edge of a base and points at a place."""

import math

import numpy as np
import shapely
from shapely import affinity
from shapely.geometry.base import BaseGeometry

from engine.geometry.bases import Base
from engine.geometry.plane import Point

ARC_STEPS = 48  # per quarter turn: the polygon is within 0.014% of the circle


def circle(centre_mm: Point, radius_mm: float) -> BaseGeometry:
    return shapely.Point(centre_mm).buffer(radius_mm, ARC_STEPS)


def cone(base: Base, toward_mm: Point, length_mm: float, angle_deg: float) -> BaseGeometry:
    turns = np.radians(np.linspace(-angle_deg / 2, angle_deg / 2, 2 * ARC_STEPS + 1))
    return _aimed(shapely.Polygon([(0, 0), *np.c_[np.cos(turns), np.sin(turns)] * length_mm]), base, toward_mm)


def strip(base: Base, toward_mm: Point, length_mm: float, width_mm: float) -> BaseGeometry:
    return _aimed(shapely.box(0, -width_mm / 2, length_mm, width_mm / 2), base, toward_mm)


def _aimed(eastward: BaseGeometry, base: Base, toward_mm: Point) -> BaseGeometry:
    x_mm, y_mm = base.centre_mm
    turn = math.atan2(toward_mm[1] - y_mm, toward_mm[0] - x_mm)
    placed = affinity.translate(eastward, x_mm + (base.form.rim_mm(turn) if base.form else base.radius_mm), y_mm)
    return affinity.rotate(placed, turn, origin=base.centre_mm, use_radians=True)
