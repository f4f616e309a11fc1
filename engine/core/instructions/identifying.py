"""Say which miniature or which part of the table is meant, for someone who looks at the table."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from engine.core.instructions.table_model import TableModel
from engine.core.space import WAYS
from engine.core.words import one_of
from engine.geometry.plane import Floats, Point

TOUCHING, APART = 1.5, 1.9  # a diagonal neighbour is within the first; one with a square between is past the second
BY, BY_MARGIN, NEAR = 3.5, 1.5, 7.0
NEAREST, NEAREST_MARGIN = 12.0, 0.25  # the margin is a share of the distance: far things are harder to compare
FARTHEST_MARGIN = 1.9
LANDMARKS_TRIED = 5


def one(table: TableModel, name: str) -> str:
    """Single out a miniature. Where no short phrase can, say roughly where it is, and leave the rest to the map."""
    if not (noun := table.nouns[name]):
        return name
    return next(_descriptions(table, name), "") or f"{one_of(noun)} {whereabouts(table, table.place_of(name))}"


def whereabouts(table: TableModel, at_mm: Point) -> str:
    """Word a place roughly, as in "by the taxi" or "in the north-east"."""
    if enclosure := table.enclosure(at_mm):
        return enclosure
    for landmark, away in table.nearest_landmarks(at_mm, NEAR)[:1]:
        return f"{'by' if away <= BY else 'near'} {landmark}"
    row = ("south", "", "north")[min(max(int(3 * at_mm[1] / table.mat.depth_mm), 0), 2)]
    column = ("west", "", "east")[min(max(int(3 * at_mm[0] / table.mat.width_mm), 0), 2)]
    return f"in the {'-'.join(filter(None, (row, column))) or 'middle'}"


def _descriptions(table: TableModel, name: str) -> Iterator[str]:
    """Yield phrases that mean just this miniature, the easiest first. Each leaves a margin that the eye can see."""
    noun, mine = table.nouns[name], table.index[name]
    rivals = table.like(noun)
    rivals[mine] = False
    if not rivals.any():
        yield f"the {noun}"
        return
    nearest = table.nearest_landmarks(table.place_of(name), NEAREST)[:LANDMARKS_TRIED]
    marks = [(landmark, table.distances_from(landmark)) for landmark, _ in nearest]
    spans = [(landmark, distances[mine], distances[rivals].min()) for landmark, distances in marks]
    for landmark, away, rival in spans:
        if away <= TOUCHING and rival > APART and landmark in table.index:
            yield f"the {noun} next to {landmark}"
        elif away <= BY and rival >= max(away + BY_MARGIN, BY):
            yield f"the {noun} by {landmark}"
    yield from (f"the {noun} nearest {landmark}" for landmark, away, rival in spans if _is_clearly_nearer(away, rival))
    for side, (axis, sign) in WAYS.items():
        if (sign * (table.at_mm[mine, axis] - table.at_mm[rivals, axis])).min() >= FARTHEST_MARGIN * table.unit_mm:
            yield f"the {side}ernmost {noun}"
    for landmark, distances in (mark for mark in marks if mark[0] in table.index):
        sides = _bearings(table, table.place_of(landmark), distances, mine, rivals)
        yield from (f"the nearest {noun} {side} of {landmark}" for side in sides)


def _bearings(
    table: TableModel, from_mm: Point, distances: Floats, mine: int, rivals: NDArray[np.bool_]
) -> Iterator[str]:
    """Yield the compass points in which it lies squarely, where no rival that lies even roughly that way is as near."""
    offsets_mm = table.at_mm - from_mm
    for side, (axis, sign) in WAYS.items():
        along_mm, across_mm = sign * offsets_mm[:, axis], np.abs(offsets_mm[:, 1 - axis])
        rival = distances[rivals & (along_mm >= across_mm / 2 - 1)].min(initial=math.inf)
        if along_mm[mine] >= 2 * across_mm[mine] - 1 and _is_clearly_nearer(distances[mine], rival):
            yield side


def _is_clearly_nearer(distance: float, rival: float) -> bool:
    return distance <= NEAREST and rival - distance >= max(0.99, NEAREST_MARGIN * distance)
