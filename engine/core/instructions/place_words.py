"""Word a place on the table. On free ground it is judged by eye: a gap, and a point of the compass."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.core.instructions.landmarks import HEADINGS, ReferencePoint
from engine.core.instructions.table_model import TableModel
from engine.core.words import COMPASS, compass, inches_aloud
from engine.geometry.plane import INCH_MM, Floats, Point

WORDS_ERR_MM = 9.0  # the most that words may be out: a quarter of an inch along each axis
TWO_WAYS_COST = 3.0  # in inches of judging one gap


class Place(NamedTuple):
    effort: float  # in squares or inches of counting
    words: str
    landmark: str = ""  # if the place is right on one


def on_squares(table: TableModel, at_mm: Point, mover: str) -> Place:
    """Word a place by counting, as in "3 north, 1 east of Kat"."""
    points = [point for point in table.reference_points() if point.name != mover]
    return _easiest_count(table, at_mm, points, np.zeros(len(points)))


def by_eye(table: TableModel, at_mm: Point, mover: str) -> Place:
    """Word a place by eye, as in "1 inch north-east of Kat" or "at the north manhole"."""
    points = [point for point in table.reference_points() if point.name != mover]
    # "2 inches north of Kat" is a gap, so it must never be said of two centres.
    is_two_ways = np.abs(at_mm - np.array([point.at_mm for point in points])).min(axis=1) > INCH_MM / 4 + 0.01
    counted = _easiest_count(table, at_mm, points, np.where(is_two_ways, TWO_WAYS_COST, math.inf))
    best, within = min(counted, _by_gap(table, at_mm, mover, points)), table.enclosure(at_mm)
    return Place(best.effort, f"{within}, {best.words}") if within else best


def _easiest_count(table: TableModel, at_mm: Point, points: Sequence[ReferencePoint], extra_costs: Floats) -> Place:
    offsets_mm = at_mm - np.array([point.at_mm for point in points])
    efforts = np.abs(offsets_mm).sum(axis=1) / table.unit_mm + [point.cost for point in points] + extra_costs
    point, effort = points[efforts.argmin()], float(efforts.min())
    offset = table.space.offset_words(point.at_mm, at_mm)
    return Place(effort, f"{offset} of {point.name}") if offset else Place(effort, f"at {point.name}", point.name)


def _by_gap(table: TableModel, at_mm: Point, mover: str, points: Sequence[ReferencePoint]) -> Place:
    offsets_mm = at_mm - np.array([point.at_mm for point in points])
    headings = (offsets_mm @ HEADINGS.T).argmax(axis=1)
    own_mm = np.array([point.reach_mm[heading] for point, heading in zip(points, headings, strict=True)])
    edges_mm = own_mm + np.array(table.reach_mm(mover))[headings]
    gaps = np.round(2 * ((offsets_mm * HEADINGS[headings]).sum(axis=1) - edges_mm) / INCH_MM).clip(0) / 2
    errors_mm = np.hypot(*(offsets_mm - HEADINGS[headings] * (edges_mm + gaps * INCH_MM)[:, None]).T)
    on_it = (own_mm == 0) & (np.hypot(*offsets_mm.T) <= WORDS_ERR_MM)
    efforts = np.where(on_it, -0.5, np.where(errors_mm <= WORDS_ERR_MM, gaps + errors_mm / INCH_MM, math.inf))
    efforts += [point.cost for point in points]
    best = int(efforts.argmin())
    name, side = points[best].name, COMPASS[headings[best]]
    if on_it[best]:
        return Place(float(efforts[best]), f"at {name}", name)
    if name in table.touched(mover, at_mm):
        words = f"touching {name}, on the {compass(points[best].at_mm, at_mm)} side"
    else:
        words = f"{inches_aloud(gaps[best]) if gaps[best] else 'just'} {side} of {name}"
    return Place(float(efforts[best]), words)
