"""The untagged miniatures that are being followed. One place emptied and one filled is a move."""

import math
from collections.abc import Sequence
from itertools import count
from typing import Literal, NamedTuple

import numpy as np

from bus.messages import Untagged
from calibration.camera import Array, Camera
from vision.untagged.features import LOGS
from vision.untagged.finder import LEAST_SCORE
from vision.untagged.finds import Find
from vision.untagged.plan import Plan

TOUCHED_LOG = 0.075  # the mean change over a base, beyond which it may have been moved
MOVED_MM, STAYED_BASES = 4.0, 0.3
# The costs of pairing a miniature with a find. A difference of colour costs its size, as a logarithm.
MOVE_COST, COST_PER_M, DOUBT_COST = 0.35, 0.8, 1.5


class UntaggedEvent(NamedTuple):
    t: float
    event: Literal["appeared", "moved", "missing"]
    key: int
    find: Find


class Followed(NamedTuple):
    find: Find
    colour: Array


class Pair(NamedTuple):
    """With no `key` it is an arrival, and with nothing `new` a loss."""

    key: int | None
    new: Followed | None


class UntaggedRoster:
    def __init__(self, plan: Plan) -> None:
        self._plan, self._keys = plan, count(1)
        self.miniatures: dict[int, Followed] = {}

    @property
    def sightings(self) -> tuple[Untagged, ...]:
        return tuple(_sighting(key, followed) for key, followed in self.miniatures.items())

    def paired(self, finds: Sequence[Find], view: Array, change: Array, camera: Camera) -> list[Pair]:
        """Pair the miniatures whose places have changed with the finds in changed places."""
        from scipy.optimize import linear_sum_assignment  # slow to load

        def is_touched(find: Find) -> bool:
            return bool(self._plan.over_base(change, find, camera).mean() > TOUCHED_LOG)

        keys = [key for key, old in self.miniatures.items() if is_touched(old.find)]
        untouched = [old.find for key, old in self.miniatures.items() if key not in keys]
        light = LOGS[view[::7, ::7]].mean((0, 1))
        fresh = [
            Followed(find, LOGS[self._plan.over_base(view, find, camera)].mean(0) - light)
            for find in finds
            if is_touched(find) and all(math.dist(find.at_mm, other.at_mm) > find.base_mm / 2 for other in untouched)
        ]
        costs = np.array([[_cost(self.miniatures[key], new) for new in fresh] for key in keys])
        chosen = dict(np.transpose(linear_sum_assignment(costs.reshape(len(keys), len(fresh)))).tolist())
        pairs = [Pair(key, fresh[chosen[row]] if row in chosen else None) for row, key in enumerate(keys)]
        spare = (new for column, new in enumerate(fresh) if column not in chosen.values())
        return pairs + [Pair(None, new) for new in spare if new.find.score > LEAST_SCORE]

    def take(self, pair: Pair, t: float) -> UntaggedEvent | None:
        key, new = pair
        if new is None:
            assert key is not None
            return UntaggedEvent(t, "missing", key, self.miniatures.pop(key).find)
        if key is None:
            self.miniatures[key := next(self._keys)] = new
            return UntaggedEvent(t, "appeared", key, new.find)
        old = self.miniatures[key].find
        if math.dist(old.at_mm, new.find.at_mm) <= max(MOVED_MM, STAYED_BASES * old.base_mm):
            return None
        self.miniatures[key] = new
        return UntaggedEvent(t, "moved", key, new.find)


def _cost(old: Followed, new: Followed) -> float:
    """A miniature most likely stayed, or else went to the nearest new place that has its colours."""
    away_mm, colour = math.dist(old.find.at_mm, new.find.at_mm), float(np.abs(old.colour - new.colour).mean())
    if away_mm <= old.find.base_mm / 2:
        return colour
    return colour + MOVE_COST + COST_PER_M * away_mm / 1000 + DOUBT_COST * max(LEAST_SCORE - new.find.score, 0)


def _sighting(key: int, followed: Followed) -> Untagged:
    find, (blue, green, red) = followed.find, (round(log, 2) for log in followed.colour.tolist())
    at_mm = round(find.at_mm[0], 1), round(find.at_mm[1], 1)
    return Untagged(key, at_mm, find.base_mm, round(find.score, 2), (blue, green, red), find.on)
