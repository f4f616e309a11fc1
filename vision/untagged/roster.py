"""The untagged miniatures that are being followed. One place emptied and one filled is a move."""

import math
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
SAME_PATTERN = 0.93  # the correlation beyond which it has not
MOVED_MM, STAYED_BASES = 4.0, 0.3
# The costs of pairing a miniature with a find. A difference of colour costs its size, as a logarithm.
MOVE_COST, COST_PER_M, DOUBT_COST = 0.25, 0.4, 3.0
HIDDEN_COST, UNPAIRED_COST = 0.15, 1.4


class UntaggedEvent(NamedTuple):
    t: float
    event: Literal["appeared", "moved", "missing"]
    key: int
    find: Find


class Look(NamedTuple):
    view: Array
    before: Array  # the view to which the roster is true
    change: Array  # between the two
    hidden: Array  # by arms, or by something that moves
    unknown: Array  # what has been hidden ever since the start
    camera: Camera
    finds: list[Find]


class Followed(NamedTuple):
    find: Find
    colour: Array
    key: int = 0


class Pair(NamedTuple):
    """With nothing `old` it is an arrival, and with nothing `new` a loss."""

    old: Followed | None
    new: Followed | None
    is_hidden: bool = False  # the old place cannot be seen, so this is only a guess


class UntaggedRoster:
    def __init__(self, plan: Plan) -> None:
        self._plan, self._keys = plan, count(1)
        self.miniatures: dict[int, Followed] = {}

    @property
    def sightings(self) -> tuple[Untagged, ...]:
        return tuple(map(_sighting, self.miniatures.values()))

    def paired(self, look: Look, *, with_hidden: bool) -> list[Pair]:
        """Pair the miniatures whose places have changed, and perhaps hidden ones, with the finds in changed places."""
        from scipy.optimize import linear_sum_assignment  # slow to load

        hidden = {key for key, old in self.miniatures.items() if self._is_hidden(old.find, look)}
        touched = {
            key for key, old in self.miniatures.items() if key not in hidden and self._is_touched(old.find, look)
        }
        untouched = [old.find for key, old in self.miniatures.items() if key not in touched]
        light = LOGS[look.view[::7, ::7]].mean((0, 1))
        fresh = [
            Followed(find, LOGS[self._plan.over_base(look.view, find, look.camera)].mean(0) - light)
            for find in look.finds
            if all(math.dist(find.at_mm, other.at_mm) > find.base_mm / 2 for other in untouched)
            and not self._is_hidden(find, look)
            and (self._is_touched(find, look) or self.is_unknown(find, look))
        ]
        olds = [old for key, old in self.miniatures.items() if key in touched or (with_hidden and key in hidden)]
        costs = np.array([[_cost(old, new) + HIDDEN_COST * (old.key in hidden) for new in fresh] for old in olds])
        costs = costs.reshape(len(olds), len(fresh))
        costs += np.outer([old.key in hidden for old in olds], [self.is_unknown(new.find, look) for new in fresh]) * 9
        # Each may also stay unpaired, so that a faint find does not push a good pair apart.
        costs = np.hstack([costs, np.full((len(olds), len(olds)), UNPAIRED_COST)])
        chosen = linear_sum_assignment(costs)[1].tolist()
        news = [fresh[column] if column < len(fresh) else None for column in chosen]
        pairs = [Pair(old, new, old.key in hidden) for old, new in zip(olds, news, strict=True)]
        pairs += [Pair(None, new) for column, new in enumerate(fresh) if column not in chosen]
        return [pair for pair in pairs if _is_worth_telling(pair)]

    def take(self, pair: Pair, t: float) -> UntaggedEvent | None:
        old, new, _ = pair
        if new is None:
            assert old
            return UntaggedEvent(t, "missing", old.key, self.miniatures.pop(old.key).find)
        if old and math.dist(old.find.at_mm, new.find.at_mm) <= max(MOVED_MM, STAYED_BASES * old.find.base_mm):
            self.miniatures[old.key] = old._replace(colour=new.colour)
            return None
        key = old.key if old else next(self._keys)
        self.miniatures[key] = new._replace(key=key)
        return UntaggedEvent(t, "moved" if old else "appeared", key, new.find)

    def is_unknown(self, find: Find, look: Look) -> bool:
        return bool(self._plan.over_base(look.unknown, find, look.camera).any())

    def _is_hidden(self, find: Find, look: Look) -> bool:
        return bool(self._plan.over_base(look.hidden, find, look.camera).any())

    def _is_touched(self, find: Find, look: Look) -> bool:
        """Say whether a place has changed in more than its light."""
        if self._plan.over_base(look.change, find, look.camera).mean() < TOUCHED_LOG:
            return False
        wider = find._replace(base_mm=1.4 * find.base_mm)
        now, before = (LOGS[self._plan.over_base(view, wider, look.camera)] for view in (look.view, look.before))
        now, before = (now - now.mean(0)).ravel(), (before - before.mean(0)).ravel()
        return bool(now @ before <= SAME_PATTERN * np.linalg.norm(now) * np.linalg.norm(before))


def _is_worth_telling(pair: Pair) -> bool:
    """A hidden miniature is not lost, and a faint find is believed only if a miniature has left somewhere else."""
    if pair.old and not pair.is_hidden:
        return True
    return pair.new is not None and pair.new.find.score > LEAST_SCORE


def _cost(old: Followed, new: Followed) -> float:
    """A miniature most likely stayed, or else went to the nearest new place that has its colours."""
    away_mm, colour = math.dist(old.find.at_mm, new.find.at_mm), float(np.abs(old.colour - new.colour).mean())
    if away_mm <= old.find.base_mm / 2:
        return colour
    return colour + MOVE_COST + COST_PER_M * away_mm / 1000 + DOUBT_COST * max(LEAST_SCORE - new.find.score, 0)


def _sighting(followed: Followed) -> Untagged:
    find, (blue, green, red) = followed.find, (round(log, 2) for log in followed.colour.tolist())
    at_mm = round(find.at_mm[0], 1), round(find.at_mm[1], 1)
    return Untagged(followed.key, at_mm, find.base_mm, round(find.score, 2), (blue, green, red), find.on)
