"""Single out nameless miniatures in words, for someone who looks at the table."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from engine.core.instructions.table_model import TableModel
from engine.core.space import WAYS
from engine.geometry.plane import Floats, Point

TOUCHING, APART = 1.5, 1.9  # a diagonal neighbour is within the first; one with a square between is past the second
BY, BY_MARGIN = 3.5, 1.5
NEAREST, NEAREST_MARGIN = 12.0, 0.25  # the margin is a share of the distance: far things are harder to compare
SAME_PART = 6.0  # "by the taxi" could be taken to mean any this near to it
FARTHEST_MARGIN = 1.9
LANDMARKS_TRIED = 5
RANKS, RANK_MARGIN = ("second", "third", "fourth"), 1.0


def middle_of(table: TableModel, names: Sequence[str]) -> str | None:
    """Find the miniature that touches all the others of a group, and no other like them."""
    like = table.like(table.nouns[names[0]])
    members = {table.index[name] for name in names}
    for name in names:
        distances = table.distances(table.place_of(name))
        if all(set(np.flatnonzero(like & (distances <= within))) == members for within in (TOUCHING, APART)):
            return name
    return None


def near(table: TableModel, one_mm: Point, other_mm: Point, within: float) -> bool:
    return math.dist(one_mm, other_mm) / table.unit_mm <= within


def descriptions(table: TableModel, names: Sequence[str]) -> Iterator[str]:
    """Yield phrases that mean just these miniatures, the easiest first. Each leaves a margin that the eye can see."""
    noun, mine = table.nouns[names[0]], [table.index[name] for name in names]
    rivals = table.like(noun)
    rivals[mine] = False
    the, kind = ("the", noun) if len(names) == 1 else (f"the {len(names)}", f"{noun}s")
    if not rivals.any():
        yield f"{the} {kind}"
        return
    marks = list(table.landmarks(table.place_of(names[0]), NEAREST, LANDMARKS_TRIED))
    spans = [(name, distances[mine].max(), distances[rivals].min()) for name, distances in marks]
    for landmark, farthest, rival in spans:
        if farthest <= TOUCHING and rival > APART and landmark in table.index:
            yield f"{the} {kind} next to {landmark}"
        elif farthest <= BY and rival >= max(farthest + BY_MARGIN, BY):
            yield f"{the} {kind} by {landmark}"
    for landmark, farthest, rival in spans:
        if _is_clearly_nearer(farthest, rival):
            yield f"{the} {kind} nearest {landmark}"
    for side in _sides(table, table.at_mm[mine], table.at_mm[rivals], FARTHEST_MARGIN):
        yield f"{the} {side}ernmost {kind}"
    for landmark, distances in (mark for mark in marks if len(names) == 1 and mark[0] in table.index):
        sides = _bearings(table, table.place_of(landmark), distances, mine[0], rivals)
        yield from (f"the nearest {noun} {side} of {landmark}" for side in sides)
    for landmark, distances in marks:
        if distances[mine].max() <= BY:
            for side in _sides(table, table.at_mm[mine], table.at_mm[rivals & (distances <= SAME_PART)], 0.9):
                yield f"{the} {side}ernmost {kind} by {landmark}"


def ranks(table: TableModel, name: str) -> Iterator[str]:
    """Yield phrases such as "the second zombie from the east". By eye, they beat a long way from a landmark."""
    noun, mine = table.nouns[name], table.index[name]
    rivals = table.like(noun)
    rivals[mine] = False
    leads = {
        side: sign * (table.at_mm[rivals, axis] - table.at_mm[mine, axis]) / table.unit_mm
        for side, (axis, sign) in WAYS.items()
    }
    for ahead, rank in enumerate(RANKS, 1):
        for side, lead in leads.items():
            if (lead > 0).sum() == ahead and np.abs(lead).min() >= RANK_MARGIN:
                yield f"the {rank} {noun} from the {side}"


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


def _sides(table: TableModel, mine_mm: Floats, rivals_mm: Floats, margin: float) -> Iterator[str]:
    for side, (axis, sign) in WAYS.items():
        lead_mm = (sign * mine_mm[:, axis]).min() - (sign * rivals_mm[:, axis]).max(initial=-math.inf)
        if lead_mm >= margin * table.unit_mm:
            yield side
