"""Put errands in an order that a hand can follow, and gather those that can be said as one."""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from msgspec import structs

from engine.core import phrasing, pointing
from engine.core.errands import Errand, Work
from engine.core.game import Game
from engine.core.layout import Layout
from engine.core.state import State
from engine.core.view import OrderView

NEIGHBOURS = 2.9  # squares or inches
MOST_MOVED_AS_ONE = 6
MOST_PLACED_AS_ONE = 4


class Direction(NamedTuple):
    """One numbered order. Its errands are in an order that can be followed too."""

    text: str
    errands: tuple[Errand, ...]


def direct(game: Game[Any], state: State[Any], work: Work) -> tuple[Direction, ...]:
    return tuple(_Director(Layout(game, state, work), work.errands).directions()) if work.errands else ()


def order_views(directions: Sequence[Direction]) -> tuple[OrderView, ...]:
    return tuple(
        OrderView(number, o.kind, o.figure, o.to_mm, o.path_mm, direction.text, o.why, o.reused_mm)
        for number, direction in enumerate(directions, 1)
        for o in (errand.order for errand in direction.errands)
    )


class _Director:
    """Keeps the game's own order, except to gather like errands or to clear a place before it is needed."""

    def __init__(self, layout: Layout, errands: Sequence[Errand]) -> None:
        self._layout, self._errands = layout, list(errands)
        self._left: dict[str, deque[int]] = {name: deque() for name in layout.names}  # each miniature's, in turn
        self._manners: dict[str, str] = {}  # of each miniature's next errand, for as long as it holds
        self._box_told = False  # the last order said that the box is empty
        self._attacks: dict[str | None, list[int]] = {}
        for number, errand in enumerate(errands):
            self._left[errand.miniature.name].append(number)
            if errand.kind == "attack":
                self._attacks.setdefault(errand.order.target, []).append(number)

    def directions(self) -> Iterator[Direction]:
        for number, errand in enumerate(self._errands):
            waiting: list[str] = [errand.miniature.name]  # each for the one after it to get out of its way
            while number in self._left[errand.miniature.name]:
                blocker = self._blocker(self._next(waiting[-1]))
                if blocker is None:
                    yield self._gather(self._next(waiting.pop()))
                    waiting = [name for name in waiting if self._left[name]] or [errand.miniature.name]
                elif blocker in waiting:
                    yield self._lift(blocker)
                else:
                    waiting.append(blocker)

    def _next(self, name: str) -> Errand:
        return self._errands[self._left[name][0]]

    def _blocker(self, errand: Errand, gone: Sequence[str] = ()) -> str | None:
        """One that is staying put is no blocker: waiting for it would not help."""
        if errand.kind == "attack" or errand.to_mm is None:
            return None
        others = self._layout.in_the_way(errand.miniature.name, errand.to_mm)
        return next((name for name in others if self._left[name] and name not in gone), None)

    def _lift(self, name: str) -> Direction:
        """Miniatures that want each other's places: one waits in the hand."""
        number, at_mm = self._left[name][0], self._layout.place_of(name)
        errand = self._errands[number]
        order = structs.replace(errand.order, kind="remove", to_mm=at_mm, path_mm=(at_mm,), note="", reused_mm=None)
        lift = Errand(errand.miniature, order, at_mm, aside=True)
        self._errands[number] = structs.replace(errand, from_mm=None, aside=True)
        text = phrasing.phrase(self._layout, [lift], pointing.one(self._layout, name))
        self._run(lift)
        return Direction(text, (lift,))

    def _run(self, errand: Errand) -> None:
        """A figure with a name is a landmark, so the words for others may change when it moves."""
        self._layout.run(errand)
        self._manners.pop(errand.miniature.name, None)
        if not self._layout.nouns[errand.miniature.name]:
            self._manners.clear()

    def _gather(self, first: Errand) -> Direction:
        layout, group = self._layout, self._attackers(first) if first.kind == "attack" else self._alike(first)
        who = ""
        while first.kind != "attack" and first.from_mm and not who:
            names = [errand.miniature.name for errand in group]
            who = pointing.several(layout, names) if len(group) > 1 else pointing.one(layout, names[0])
            group = group if who else group[:-1]
        text = phrasing.phrase(layout, group, who, box_told=self._box_told)
        self._box_told = first.order.reused_mm is not None
        for errand in group:
            self._left[errand.miniature.name].popleft()
            self._run(errand)
        return Direction(text, tuple(group))

    def _attackers(self, first: Errand) -> list[Errand]:
        numbers = self._attacks[first.order.target]
        group = [self._errands[n] for n in numbers if n in list(self._left[self._errands[n].miniature.name])[:1]]
        return group if first.order.target and first in group else [first]

    def _alike(self, first: Errand) -> list[Errand]:
        """Grown one neighbour at a time, so that every beginning of the list can be followed as well."""
        layout, group = self._layout, [first]
        if first.aside or first.order.reused_mm or not layout.nouns[first.miniature.name]:
            return group
        if first.from_mm is None:
            return self._newcomers(first)
        for member in group:
            for name in layout.near(member.from_mm or member.order.to_mm, NEIGHBOURS):
                gone = [errand.miniature.name for errand in group]
                if len(group) < MOST_MOVED_AS_ONE and name not in gone and self._joins(first, name, gone):
                    group.append(self._next(name))
        return group

    def _newcomers(self, first: Errand) -> list[Errand]:
        group, start = [first], self._left[first.miniature.name][0] + 1
        for errand in self._errands[start : start + MOST_PLACED_AS_ONE - 1]:
            near = pointing.near(self._layout, group[-1].order.to_mm, errand.order.to_mm, NEIGHBOURS)
            name = errand.miniature.name
            if near and self._joins(first, name, []) and self._next(name) is errand:
                group.append(errand)
        return group

    def _joins(self, first: Errand, name: str, gone: Sequence[str]) -> bool:
        """One with more to do afterwards keeps its turn, since it might stop where another must pass first."""
        if len(self._left[name]) != 1 or self._sort(errand := self._next(name)) != self._sort(first):
            return False
        return self._blocker(errand, gone) is None and self._manner(errand) == self._manner(first)

    def _sort(self, errand: Errand) -> tuple[object, ...]:
        order = errand.order
        return order.kind, self._layout.nouns[errand.miniature.name], order.note, order.reused_mm, errand.aside

    def _manner(self, errand: Errand) -> str:
        name = errand.miniature.name
        if name not in self._manners:
            self._manners[name] = phrasing.manner(self._layout, errand)
        return self._manners[name]
