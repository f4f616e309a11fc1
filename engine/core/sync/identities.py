"""Follow who each untagged miniature is. All that comes after this knows them by their figures' names."""

import math
from collections.abc import Sequence
from typing import Any

from msgspec import structs

from engine.core.action import Action, Kind, RefusedError
from engine.core.game import Game
from engine.core.messages import CoreReason
from engine.core.state import Figure, State
from engine.core.sync.blind_spots import is_hidden
from engine.core.sync.cameras import Glimpse, Handle, Lens, Seen, is_among
from engine.core.sync.cast import Role, cast_of
from engine.core.sync.casting import Casting, Doubt, Memory
from engine.core.sync.matching import TableMatching, Untagged
from engine.core.sync.miniatures import Miniature, followed
from engine.geometry.plane import Point


class Identities:
    """Call `assign` after each sighting and each change of the game. None of this is saved."""

    def __init__(self) -> None:
        self.miniatures: list[Miniature] = []
        self.doubts: list[Doubt] = []
        self.cast: dict[str, Role] = {}
        self.changes = 0  # how often the table has changed
        self._memory = Memory()
        self._glimpses: Sequence[Glimpse] | None = None
        self._lenses_mm: Sequence[Lens] = ()
        self._dismissed: list[Miniature] = []  # kept, since a die may come and go
        self._covered: list[Miniature] = []  # they are tagged figures whose tags cannot be read
        self._orders: set[object] = set()
        self._cast_for: State[Any] | None = None
        self._is_stale = False

    # What happens

    def observe(self, glimpses: Sequence[Glimpse] | None, lenses_mm: Sequence[Lens]) -> None:
        self._lenses_mm = lenses_mm
        if glimpses == self._glimpses:
            return
        memory, self._glimpses, self._is_stale = self._memory, glimpses, True
        away = [one for one in (*memory.last.values(), *self._dismissed) if one not in self.miniatures]
        known = [one for one in dict.fromkeys(away) if one.left is None or one.is_dismissed]
        standing = followed([*self.miniatures, *known], glimpses or (), self.changes + 1)
        if set(standing) != set(self.miniatures):
            self.changes += 1
            memory.first = memory.first or self.changes
        self.miniatures = standing
        for name, one in memory.last.items():
            if one not in standing and name in memory.held:
                del memory.held[name]
                memory.lost[name] = self.changes
            elif one in standing and one in known and one.figure and one.figure.name == name:
                memory.held[name] = one

    def restart(self) -> None:
        """Forget who is who, for a new game."""
        self.miniatures = [Miniature(one.seen, self.changes, one.is_clear) for one in self.miniatures]
        self._memory = Memory(first=self.changes if self.miniatures else 0)
        self._dismissed, self._is_stale = [], True

    def identify(self, state: State[Any], action: Action) -> None:
        """Take the players' word for who stands at a place. With no figure, it is no miniature."""
        one, memory = self.at(action.at_mm), self._memory
        if one is None:
            raise RefusedError(CoreReason.NOTHING_SEEN_THERE())
        figure = state.figure(action.figure) if action.figure else None
        if figure and figure.name not in self.cast:
            raise RefusedError(CoreReason.NOT_FOLLOWED(figure=figure.name))
        for name in [name for name, held in memory.held.items() if held is one]:
            del memory.held[name], memory.last[name]
            memory.lost[name] = self.changes
        if mistaken := memory.held.get(action.figure):
            mistaken.figure, mistaken.since = None, self.changes
        one.figure, one.is_named, one.is_dismissed = figure, figure is not None, figure is None
        if figure:
            memory.held[figure.name] = memory.last[figure.name] = one
            memory.lost.pop(figure.name, None)
        else:
            self._dismissed.append(one)
        for other in self.miniatures:
            other.is_doubted = False
        self._is_stale = True

    def acted(self, action: Action) -> None:
        """A figure that the players take out of the game may stay on the table, and is not taken up again unasked."""
        if action.kind == Kind.REMOVE and (one := self._memory.held.get(action.figure)):
            one.figure, one.is_dismissed = None, True
        elif action.kind == Kind.RENAME and (one := self._memory.held.pop(action.figure, None)):
            self._memory.held[" ".join(action.target.split())] = one

    def assign(self, game: Game[Any], state: State[Any], tags: set[int], error_mm: float) -> None:
        if not self._is_stale and state is self._cast_for:
            return
        memory, is_looking = self._memory, self._glimpses is not None
        if state is not self._cast_for or not (self.cast and is_looking):
            self.cast = cast_of(game, state) if is_looking else {}
        self._cast_for, self._is_stale = state, False
        orders: set[object] = {(order.kind, order.figure, order.path_mm[:1]) for order in state.orders}
        memory.ordered, self._orders = memory.ordered if orders <= self._orders else self.changes, orders
        unread_mm = [f.at_mm for f in state.figures.values() if f.tag is not None and f.tag not in tags]
        self._covered = [one for one in self.miniatures if not one.figure and is_among(one.seen, unread_mm)]
        matching = TableMatching(game, state, {}, error_mm, self.untagged(state))
        casting = Casting(game, state, self.cast, memory, matching, lambda at_mm: self.is_hidden(state, at_mm))
        held, self.doubts = casting.assign([one for one in self.miniatures if one not in self._covered])
        for doubt in self.doubts:
            doubt.miniature.is_doubted = True
        self._remember(held, casting)

    def _remember(self, held: dict[str, Miniature], casting: Casting) -> None:
        memory = self._memory
        memory.lost |= dict.fromkeys(memory.held.keys() - held.keys(), self.changes)
        for one in {*memory.held.values(), *(memory.last[name] for name in held if name in memory.last)}:
            one.left = self.changes
        for name, one in held.items():
            one.is_named &= one.figure is not None and one.figure.name == name
            one.figure, one.left, one.is_doubted, one.is_dismissed = self.cast[name].figure, None, False, False
            one.has_fitted |= self.cast[name].is_played or casting.fits(self.cast[name], one)
            memory.lost.pop(name, None)
        for one in self.miniatures:
            if one.left is not None and not one.has_fitted:
                one.figure = None
        memory.held = held
        memory.last |= held

    # What follows

    @property
    def is_looking(self) -> bool:
        return self._glimpses is not None

    @property
    def seen(self) -> dict[Handle, Seen]:
        return {name: Seen(one.seen.at_mm, 90.0, one.seen.on) for name, one in self._memory.held.items()}

    @property
    def unseen(self) -> set[str]:
        return self.cast.keys() - self._memory.held.keys()

    @property
    def loose(self) -> list[Miniature]:
        """Those that have never been anybody."""
        return [one for one in self.miniatures if not (one.figure or one.is_dismissed or one in self._covered)]

    def owners(self) -> dict[Miniature, str]:
        return {one: name for name, one in self._memory.held.items()}

    def spare(self) -> list[Figure]:
        """List the miniatures that stand for nobody any more, such as casualties, each where it is seen."""
        return [
            structs.replace(one.figure, at_mm=one.seen.at_mm)
            for one in self.miniatures
            if one.figure and one.left is not None and one.figure.tag is None
        ]

    def untagged(self, state: State[Any]) -> Untagged:
        lifted = {name for name, when in self._memory.lost.items() if when > self._memory.ordered}
        return Untagged(self.cast.keys(), lifted, lambda at_mm: self.is_hidden(state, at_mm))

    def is_hidden(self, state: State[Any], at_mm: Point) -> bool:
        return is_hidden(state, self._lenses_mm, at_mm)

    def at(self, at_mm: Point | None) -> Miniature | None:
        """Find the miniature on a place."""
        if at_mm is None:
            return None
        one = min(self.miniatures, key=lambda one: math.dist(one.seen.at_mm, at_mm), default=None)
        return one if one and is_among(one.seen, [at_mm]) else None
