"""Decide which untagged miniature is which figure, by one assignment over the whole table."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from engine.core.game import Game
from engine.core.state import State
from engine.core.sync.cameras import Glimpse
from engine.core.sync.cast import Role, kind_of
from engine.core.sync.matching import TableMatching
from engine.core.sync.miniatures import ALIKE, MARGIN, NEVER, SURE_SHARE, UNLIKE, Miniature, colour_gap, pair
from engine.geometry.plane import Point

# What a pairing costs, the likeliest first. As many as can be are on places where the game wants them.
ARRIVED = -2.0  # on its ordered place, now that its old one is empty
KEPT = 0.0
PLACED = 0.5
WAITING = 3.0  # it is a like figure's, and has yet to move
ASTRAY = 90.0  # its own, in another place
MOVED = 95.0  # one place emptied, and one filled with the same colours
BUMPED = 100.0
CONFUSED = 115.0  # a casualty's, which was left standing in its stead
MISTAKEN = 120.0  # on its place, but taken for somebody else until now
ODD = 150.0  # on its place, in other colours
PERHAPS = 170.0
PER_COLOUR, PER_M = 20.0, 2.0
ABOUT_BASES = 3.0
ROUGH_MM = 40.0  # more than any tolerance but half a cell


@dataclass
class Memory:
    """What earlier assignments have left. Times are counted in changes of the table."""

    held: dict[str, Miniature] = field(default_factory=dict)
    last: dict[str, Miniature] = field(default_factory=dict)
    lost: dict[str, int] = field(default_factory=dict)  # when each that was seen went out of sight
    first: int = 0  # the first look at this game's table
    ordered: int = 0


class Doubt(NamedTuple):
    miniature: Miniature
    roles: tuple[Role, ...]  # who it may be, the likeliest first


class Casting:
    """One assignment. It changes nothing."""

    def __init__(
        self,
        game: Game[Any],
        state: State[Any],
        cast: Mapping[str, Role],
        memory: Memory,
        matching: TableMatching,
        is_hidden: Callable[[Point], bool],
    ) -> None:
        self._game, self._state, self._cast, self._memory = game, state, cast, memory
        self._matching, self._is_hidden = matching, is_hidden
        self._rough_mm = ROUGH_MM + game.rules.space(state.mat).unit_mm / 2
        self._last_seen: dict[object, list[Glimpse]] = defaultdict(list)
        for name in cast.keys() & memory.last.keys():
            self._last_seen[cast[name].look].append(memory.last[name].seen)

    def assign(self, miniatures: Sequence[Miniature]) -> tuple[dict[str, Miniature], list[Doubt]]:
        """Return each figure's miniature, and the moves that are too doubtful to take."""
        pairs = pair(list(self._cast.values()), miniatures, self._cost)
        placed = {role.name: one for role, one in pairs if self.fits(role, one) or one.figure}
        unexplained = [one for one in miniatures if not (one.figure or one.is_dismissed or one in placed.values())]
        held, doubts = dict(placed), []
        for role, one in pairs:
            if role.name in placed:
                continue
            rivals = self._rivals(role, one, placed) if role.is_played else []
            if role.is_played and (rivals or not self._is_plain_move(role, one, unexplained)):
                doubts.append(Doubt(one, (role, *rivals)))
            else:
                held[role.name] = one
        return held, doubts

    def fits(self, role: Role, one: Miniature) -> bool:
        return self._is_at(role, one, role.to_mm) or (role.is_ordered and self._is_at(role, one, role.from_mm))

    def _cost(self, role: Role, one: Miniature) -> float:
        if self._memory.held.get(role.name) is one:
            return KEPT if one.is_named or self.fits(role, one) else ASTRAY
        if self.fits(role, one):
            return self._cost_in_place(role, one)
        if role.to_mm is None or one.is_dismissed:
            return NEVER
        cost = self._cost_of_anothers(role, one) if one.figure else self._cost_of_a_new_one(role, one)
        return min(cost + PER_M * math.dist(one.seen.at_mm, role.to_mm) / 1000, NEVER)

    def _cost_in_place(self, role: Role, one: Miniature) -> float:
        memory, arrives = self._memory, role.is_ordered and self._is_at(role, one, role.to_mm)
        if one.figure and not self._is_like(role, one):
            return NEVER if one.is_named and one.left is None else MISTAKEN
        if not one.figure and arrives and memory.first < one.since <= memory.ordered:
            return NEVER  # it lay there before the order was given
        if not one.figure and (one.is_dismissed or self._gap(role, one) > ALIKE):
            return ODD
        away_mm = math.dist(one.seen.at_mm, (role.to_mm if arrives else role.from_mm) or one.seen.at_mm)
        has_left = arrives and memory.lost.get(role.name, -1) > memory.ordered
        return (ARRIVED if has_left else PLACED) + away_mm / role.figure.base_mm

    def _cost_of_anothers(self, role: Role, one: Miniature) -> float:
        """Like figures that the game moves may swap miniatures, as when the wrong one is pushed or taken off."""
        assert one.figure
        if role.is_played or not self._is_like(role, one):
            return NEVER
        other = self._cast.get(one.figure.name)
        if role.is_ordered and other and other.is_ordered and self._is_at(other, one, other.from_mm):
            return WAITING if role.from_mm else NEVER
        memory, lost = self._memory, self._memory.lost.get(role.name)
        if role.name in memory.held or (other and one.left is None and lost is not None):
            return BUMPED
        last = memory.last.get(role.name)  # was it taken off in place of this casualty?
        is_soon = lost is not None and one.left is not None and 0 < lost - one.left <= 2
        return CONFUSED if is_soon and last and self._is_at(role, last, role.to_mm) else NEVER

    def _cost_of_a_new_one(self, role: Role, one: Miniature) -> float:
        """A miniature cannot have come here while it was still seen somewhere else."""
        memory, lost = self._memory, self._memory.lost.get(role.name)
        if role.name in memory.held or (lost is not None and one.since < lost):
            return NEVER
        gap = self._gap(role, one)
        if lost is None:
            return PERHAPS + PER_COLOUR * gap if gap <= ALIKE and self._may_be_first_sight(role, one) else NEVER
        is_prompt = one.since - lost <= 1
        if gap <= ALIKE and (role.is_played or is_prompt or self._is_about(role, one)):
            return (MOVED if role.is_played else BUMPED) + PER_COLOUR * gap
        may_be = is_prompt and (role.is_played or gap <= UNLIKE)
        return PERHAPS + PER_COLOUR * min(gap, 1) if may_be else NEVER

    def _may_be_first_sight(self, role: Role, one: Miniature) -> bool:
        """Say whether it may be a figure that has never been seen. In set-up, that one is still in the box."""
        if self._state.stage != "play" or not one.is_clear or self._game.adopts_tags:
            return False
        if role.from_mm is None:
            return self._is_about(role, one) and one.since > self._memory.ordered
        if one.since == self._memory.first:
            return not self._is_hidden(role.from_mm)
        return role.is_played

    def _is_plain_move(self, role: Role, one: Miniature, unexplained: Sequence[Miniature]) -> bool:
        """Say whether its place was emptied and this one filled straight after, by nothing else of its colours."""
        lost, gap = self._memory.lost.get(role.name), self._gap(role, one)
        if lost is None or one.since - lost > 1 or one.is_doubted or gap > ALIKE:
            return False
        if not one.is_clear and all(one.seen.score < SURE_SHARE * seen.score for seen in self._last_seen[role.look]):
            return False  # fainter than the others, and than this one was
        if kind_of(self._game, role.figure)[1] and self._state.stage == "setup":
            return True  # like zombies may be set out in any order
        others = (other for other in unexplained if other is not one and other.since >= lost)
        return all(self._gap(role, other) > gap + MARGIN for other in others)

    def _rivals(self, role: Role, one: Miniature, placed: Mapping[str, Miniature]) -> list[Role]:
        """List the others that it may as well be: lifted at the same time, far nearer in colour, or never seen."""
        memory, gap = self._memory, self._gap(role, one)
        lately = min(memory.lost.get(role.name, one.since), one.since - 1)
        rivals = {}
        for other in self._cast.values():
            if other.look == role.look or other.to_mm is None:
                continue
            if other.name not in memory.last:
                if other.is_played and other.name not in placed and (gap > ALIKE or role.name not in memory.last):
                    rivals[other.look] = other
                continue
            was_lifted = memory.lost.get(other.name, -1) >= lately and (other.is_played or other.name not in placed)
            if was_lifted or other.is_played:
                its_gap = colour_gap(memory.last[other.name].seen, one.seen)
                if its_gap < (gap + MARGIN if was_lifted else gap - 2 * MARGIN):
                    rivals[other.look] = other
        return list(rivals.values())

    def _gap(self, role: Role, one: Miniature) -> float:
        return min((colour_gap(seen, one.seen) for seen in self._last_seen[role.look]), default=0.0)

    def _is_like(self, role: Role, one: Miniature) -> bool:
        assert one.figure
        other = self._cast.get(one.figure.name)
        if other and other.to_mm and role.to_mm:
            return other.look == role.look
        return kind_of(self._game, one.figure) == kind_of(self._game, role.figure)

    def _is_about(self, role: Role, one: Miniature) -> bool:
        """Say whether it is near a place of the figure's, or where that was last seen."""
        last = self._memory.last.get(role.name)
        places_mm = filter(None, (role.from_mm, role.to_mm, last.seen.at_mm if last else None))
        return any(math.dist(one.seen.at_mm, at_mm) <= ABOUT_BASES * role.figure.base_mm for at_mm in places_mm)

    def _is_at(self, role: Role, one: Miniature, at_mm: Point | None) -> bool:
        if at_mm is None or math.dist(one.seen.at_mm, at_mm) > self._rough_mm:
            return False
        return self._matching.is_near(role.figure, one.seen.at_mm, at_mm)
