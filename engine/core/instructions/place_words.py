"""Words for a place or a way. On free ground they are judged by eye: a gap, and a point of the compass."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.core.instructions.landmarks import HEADINGS, ReferencePoint
from engine.core.instructions.table_model import TableModel
from engine.core.words import COMPASS, compass, inches_aloud
from engine.geometry.plane import INCH_MM, Point

WAYS = {"north": (1, 1), "south": (1, -1), "east": (0, 1), "west": (0, -1)}  # an axis and its sign
WORDS_ERR_MM = 9.0  # the most that words may be out: a quarter of an inch along each axis
TWO_WAYS_COST = 3.0  # in inches of judging one gap


class Place(NamedTuple):
    effort: float  # in squares or inches of counting
    words: str


def place(table: TableModel, at_mm: Point, mover: str, also: Sequence[ReferencePoint] = ()) -> Place:
    """As in "3 north, 1 east of Kat"; on free ground "1 inch north-east of Kat" or "at the north manhole"."""
    anchors = [anchor for anchor in (*also, *table.anchors()) if anchor.name != mover]
    offsets_mm = at_mm - np.array([anchor.at_mm for anchor in anchors])
    efforts = np.abs(offsets_mm).sum(axis=1) / table.unit_mm + [anchor.cost for anchor in anchors]
    if not table.snaps:  # "2 inches north of Kat" is a gap, so it must never be said of two centres
        efforts = np.where(np.abs(offsets_mm).min(axis=1) > INCH_MM / 4 + 0.01, efforts + TWO_WAYS_COST, math.inf)
    anchor = anchors[efforts.argmin()]
    offset = way(table, anchor.at_mm, at_mm)
    counted = Place(float(efforts.min()), f"{offset} of {anchor.name}" if offset else f"at {anchor.name}")
    if table.snaps:
        return counted
    effort, words = min(counted, _by_gap(table, at_mm, mover, anchors))
    within = table.enclosure(at_mm)
    return Place(effort, f"{within}, {words}" if within else words)


def way(table: TableModel, from_mm: Point, to_mm: Point) -> str:
    """As in "3 north, 1 east"; on free ground "3.5 inches north, 1 east", to the half inch. Nothing for no way."""
    parts: list[str] = []
    for name, (axis, sign) in WAYS.items():
        length_mm = sign * (to_mm[axis] - from_mm[axis])
        length = round(length_mm / table.unit_mm) if table.snaps else half_inches(length_mm)
        if length > 0:
            parts.append(
                f"{length:g} {name}" if table.snaps or (parts and length >= 1) else f"{inches_aloud(length)} {name}"
            )
    return ", ".join(parts)


def half_inches(length_mm: float) -> float:
    """In inches, to the nearest half."""
    return round(2 * length_mm / INCH_MM) / 2


def _by_gap(table: TableModel, at_mm: Point, mover: str, anchors: Sequence[ReferencePoint]) -> Place:
    offsets_mm = at_mm - np.array([anchor.at_mm for anchor in anchors])
    points = (offsets_mm @ HEADINGS.T).argmax(axis=1)
    own_mm = np.array([anchor.reach_mm[point] for anchor, point in zip(anchors, points, strict=True)])
    edges_mm = own_mm + np.array(table.reach_mm(mover))[points]
    gaps = np.round(2 * ((offsets_mm * HEADINGS[points]).sum(axis=1) - edges_mm) / INCH_MM).clip(0) / 2
    errors_mm = np.hypot(*(offsets_mm - HEADINGS[points] * (edges_mm + gaps * INCH_MM)[:, None]).T)
    on_it = (own_mm == 0) & (np.hypot(*offsets_mm.T) <= WORDS_ERR_MM)
    efforts = np.where(on_it, -0.5, np.where(errors_mm <= WORDS_ERR_MM, gaps + errors_mm / INCH_MM, math.inf))
    efforts += [anchor.cost for anchor in anchors]
    best = int(efforts.argmin())
    name, side = anchors[best].name, COMPASS[points[best]]
    if on_it[best]:
        words = f"at {name}"
    elif name in table.touched(mover, at_mm):
        words = f"touching {name}, on the {compass(anchors[best].at_mm, at_mm)} side"
    else:
        words = f"{inches_aloud(gaps[best]) if gaps[best] else 'just'} {side} of {name}"
    return Place(float(efforts[best]), words)
