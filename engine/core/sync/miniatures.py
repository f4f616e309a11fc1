"""Keep track of the untagged things on the table from one sighting to the next, whoever they are."""

import math
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from engine.core.state import Figure
from engine.core.sync.cameras import Glimpse

A = TypeVar("A")
B = TypeVar("B")

STAYED_MM, STAYED_BASES = 4.0, 0.3
# Differences of colour, as the mean of three logarithms. One miniature in two places is seldom further than ALIKE.
ALIKE, UNLIKE, MARGIN = 0.2, 0.45, 0.08
SURE_SHARE = 0.7  # of the usual score on this table, which depends on the camera, the lamp and the paint
NEVER = 200.0  # the cost of leaving one unpaired


@dataclass(eq=False)
class Miniature:
    """Something that stands in one place. Moved, it is a new one. Time is counted in changes of the table."""

    seen: Glimpse
    since: int
    is_clear: bool  # the camera is about as sure of it as of the others
    figure: Figure | None = None  # the last that it was taken for
    left: int | None = None  # when that figure stopped being this miniature's
    has_fitted: bool = False  # it was a hero, or stood where the game wanted a figure, so it is hardly a die
    is_doubted: bool = False
    is_named: bool = False  # by the players
    is_dismissed: bool = False  # likewise


def colour_gap(one: Glimpse, other: Glimpse) -> float:
    return sum(abs(a - b) for a, b in zip(one.colour, other.colour, strict=True)) / 3


def pair(rows: Sequence[A], columns: Sequence[B], cost: Callable[[A, B], float]) -> list[tuple[A, B]]:
    """Pair rows with columns at the least cost in all. No pair that costs `NEVER` is made."""
    if not (rows and columns):
        return []
    from scipy.optimize import linear_sum_assignment  # slow to load, and a table of tags never needs it

    costs = np.array([[cost(row, column) for column in columns] for row in rows])
    chosen = np.transpose(linear_sum_assignment(costs)).tolist()
    return [(rows[row], columns[column]) for row, column in chosen if costs[row, column] < NEVER]


def followed(known: Sequence[Miniature], glimpses: Sequence[Glimpse], now: int) -> list[Miniature]:
    """Return a miniature for each glimpse: the known one that stands there, or a new one."""
    stayed = {id(glimpse): old for old, glimpse in pair(known, glimpses, _cost_of_staying)}
    sure_score = SURE_SHARE * statistics.median_high([glimpse.score for glimpse in glimpses] or [0.0])
    return [stayed.get(id(glimpse)) or Miniature(glimpse, now, glimpse.score >= sure_score) for glimpse in glimpses]


def _cost_of_staying(old: Miniature, new: Glimpse) -> float:
    away_mm = math.dist(old.seen.at_mm, new.at_mm)
    if away_mm > max(STAYED_MM, STAYED_BASES * new.base_mm):
        return NEVER
    return away_mm if colour_gap(old.seen, new) <= (UNLIKE if old.seen.key == new.key else ALIKE) else NEVER
