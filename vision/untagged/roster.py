"""The untagged miniatures that are being followed. One place emptied and one filled is a move."""

import math
from itertools import count
from typing import Literal, NamedTuple

import numpy as np

from bus.messages import Untagged
from calibration.camera import Array, Camera
from vision.untagged.features import LOGS, correlation
from vision.untagged.finder import LEAST_SCORE, is_among
from vision.untagged.finds import Find
from vision.untagged.plan import Plan

TOUCHED_LOG = 0.075  # the mean change over a base, beyond which it may have been moved
TOUCHED_SHARE = 0.4  # likewise, of the base's difference from the empty table
SAME_PATTERN = 0.93  # the correlation beyond which it has not
ARRIVED_SCORE = 0.18  # the faintest find to which a miniature may have moved
NEW_SHARE, PLAIN_SCORE = 0.6, 0.4
MOVED_MM, STAYED_BASES = 4.0, 0.3
# The costs of pairing a miniature with a find. A difference of colour costs its size, as a logarithm.
MOVE_COST, COST_PER_M, DOUBT_COST = 0.25, 0.4, 3.0
HIDDEN_COST, UNPAIRED_COST, STAYED_COLOUR_COST = 0.15, 1.4, 1.5


class UntaggedEvent(NamedTuple):
    t: float
    event: Literal["appeared", "moved", "missing"]
    key: int
    find: Find


class Look(NamedTuple):
    view: Array
    before: Array  # the view to which the roster is true
    change: Array  # between the two
    presence: Array  # the change from the empty table
    hidden: Array  # by arms, or by something that moves
    unknown: Array  # what has been hidden ever since the start
    camera: Camera
    finds: list[Find]


class Pair(NamedTuple):
    """With nothing `old` it is an arrival, and with nothing `new` a loss."""

    key: int
    old: Find | None
    new: Find | None
    is_hidden: bool = False  # the old place cannot be seen, so this is only a guess

    @property
    def has_stayed(self) -> bool:
        if self.old is None or self.new is None:
            return False
        return math.dist(self.old.at_mm, self.new.at_mm) <= max(MOVED_MM, STAYED_BASES * self.old.base_mm)


class UntaggedRoster:
    def __init__(self, plan: Plan) -> None:
        self._plan, self._keys = plan, count(1)
        self.miniatures: dict[int, Find] = {}

    @property
    def sightings(self) -> tuple[Untagged, ...]:
        return tuple(_sighting(key, find) for key, find in self.miniatures.items())

    def paired(self, look: Look, *, with_hidden: bool) -> list[Pair]:
        """Pair the miniatures whose places have changed, and perhaps hidden ones, with the finds in changed places."""
        from scipy.optimize import linear_sum_assignment  # slow to load

        olds = [Pair(key, old, None, self._is_hidden(old, look)) for key, old in self.miniatures.items()]
        touched = [pair for pair in olds if not pair.is_hidden and self._is_touched(self.miniatures[pair.key], look)]
        untouched = [self.miniatures[pair.key] for pair in olds if pair not in touched]
        fresh = [
            find
            for find in look.finds
            if all(math.dist(find.at_mm, other.at_mm) > find.base_mm / 2 for other in untouched)
            and not self._is_hidden(find, look)
            and (self._is_touched(find, look) or self.is_unknown(find, look))
        ]
        # One that was there all along, but had been missed, is not where another has gone.
        overlooked = [
            find for find in fresh if self._was_there(find, look) and not is_among(find, self.miniatures.values())
        ]
        fresh = [find for find in fresh if find not in overlooked]
        olds = touched + [pair for pair in olds if pair.is_hidden and with_hidden]
        costs = np.array([[self._cost(pair, new, look) for new in fresh] for pair in olds])
        # Each may also stay unpaired, so that a faint find does not push a good pair apart.
        costs = np.hstack([costs.reshape(len(olds), len(fresh)), np.full((len(olds), len(olds)), UNPAIRED_COST)])
        chosen = linear_sum_assignment(costs)[1].tolist()
        pairs = [old._replace(new=fresh[n]) if n < len(fresh) else old for old, n in zip(olds, chosen, strict=True)]
        pairs += [Pair(0, None, new) for n, new in enumerate(fresh) if n not in chosen]
        pairs += [Pair(0, None, find) for find in overlooked if find.score > PLAIN_SCORE]
        return [pair for pair in pairs if _is_worth_telling(pair)]

    def take(self, pair: Pair, t: float) -> UntaggedEvent | None:
        if pair.new is None:
            return UntaggedEvent(t, "missing", pair.key, self.miniatures.pop(pair.key))
        if pair.old and pair.has_stayed:  # the colour tells if another has taken its place
            self.miniatures[pair.key] = pair.old._replace(colour=pair.new.colour)
            return None
        key = pair.key or next(self._keys)
        self.miniatures[key] = pair.new
        return UntaggedEvent(t, "moved" if pair.old else "appeared", key, pair.new)

    def is_unknown(self, find: Find, look: Look) -> bool:
        return bool(self._plan.over_base(look.unknown, find, look.camera).any())

    def _is_hidden(self, find: Find, look: Look) -> bool:
        return bool(self._plan.over_base(look.hidden, find, look.camera).any())

    def _is_touched(self, find: Find, look: Look) -> bool:
        """Say whether a place has changed in more than its light."""
        change, presence = self._means(find, look)
        if change < max(TOUCHED_LOG, TOUCHED_SHARE * presence):
            return False
        wider = find._replace(base_mm=1.4 * find.base_mm)
        now, before = (LOGS[self._plan.over_base(view, wider, look.camera)] for view in (look.view, look.before))
        return correlation(now, before) <= SAME_PATTERN

    def _was_there(self, find: Find, look: Look) -> bool:
        change, presence = self._means(find, look)
        return change < NEW_SHARE * presence and not self.is_unknown(find, look)

    def _means(self, find: Find, look: Look) -> list[float]:
        return [float(self._plan.over_base(each, find, look.camera).mean()) for each in (look.change, look.presence)]

    def _cost(self, pair: Pair, new: Find, look: Look) -> float:
        """A miniature most likely stayed, or else went to the nearest new place that has its colours."""
        old = self.miniatures[pair.key]
        away_mm, colour = math.dist(old.at_mm, new.at_mm), float(np.abs(np.subtract(old.colour, new.colour)).mean())
        if away_mm <= old.base_mm / 2:
            return STAYED_COLOUR_COST * colour
        if new.score < ARRIVED_SCORE:
            return math.inf
        cost = colour + MOVE_COST + COST_PER_M * away_mm / 1000 + DOUBT_COST * max(LEAST_SCORE - new.score, 0)
        if pair.is_hidden:
            return math.inf if self.is_unknown(new, look) else cost + HIDDEN_COST
        return cost


def _is_worth_telling(pair: Pair) -> bool:
    """A hidden miniature is not lost, and a faint find is believed only if a miniature has left somewhere else."""
    if pair.old and not pair.is_hidden:
        return True
    return pair.new is not None and pair.new.score > LEAST_SCORE


def _sighting(key: int, find: Find) -> Untagged:
    blue, green, red = (round(log, 2) for log in find.colour)
    at_mm = round(find.at_mm[0], 1), round(find.at_mm[1], 1)
    return Untagged(key, at_mm, find.base_mm, round(find.score, 2), (blue, green, red), find.on)
