"""Put errands in an order that a hand can follow, and gather those that can be said as one."""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from msgspec import structs

from engine.core.game import Game
from engine.core.instructions import identifying, sentences
from engine.core.instructions.table_model import TableModel
from engine.core.instructions.tasks import Task, TaskList
from engine.core.state import State
from engine.core.view import OrderView

NEIGHBOURS = 2.9  # squares or inches
MOST_MOVED_AS_ONE = 6
MOST_PLACED_AS_ONE = 4


class Instruction(NamedTuple):
    """One numbered order. Its errands are in an order that can be followed too."""

    text: str
    errands: tuple[Task, ...]


def instructions_for(game: Game[Any], state: State[Any], work: TaskList) -> tuple[Instruction, ...]:
    return tuple(_Sequencer(TableModel(game, state, work), work.errands).directions()) if work.errands else ()


def order_views(directions: Sequence[Instruction]) -> tuple[OrderView, ...]:
    return tuple(
        OrderView(number, o.kind, o.figure, o.to_mm, o.path_mm, direction.text, o.why, o.reused_mm)
        for number, direction in enumerate(directions, 1)
        for o in (task.order for task in direction.errands)
    )


class _Sequencer:
    """Keeps the game's own order, except to gather like errands or to clear a place before it is needed."""

    def __init__(self, table: TableModel, errands: Sequence[Task]) -> None:
        self._layout, self._errands = table, list(errands)
        self._left: dict[str, deque[int]] = {name: deque() for name in table.names}  # each miniature's, in turn
        self._manners: dict[str, str] = {}  # of each miniature's next errand, for as long as it holds
        self._box_told = False  # the last order said that the box is empty
        self._attacks: dict[str | None, list[int]] = {}
        for number, task in enumerate(errands):
            self._left[task.miniature.name].append(number)
            if task.kind == "attack":
                self._attacks.setdefault(task.order.target, []).append(number)

    def directions(self) -> Iterator[Instruction]:
        for number, task in enumerate(self._errands):
            waiting: list[str] = [task.miniature.name]  # each for the one after it to get out of its way
            while number in self._left[task.miniature.name]:
                blocker = self._blocker(self._next(waiting[-1]))
                if blocker is None:
                    yield self._gather(self._next(waiting.pop()))
                    waiting = [name for name in waiting if self._left[name]] or [task.miniature.name]
                elif blocker in waiting:
                    yield self._lift(blocker)
                else:
                    waiting.append(blocker)

    def _next(self, name: str) -> Task:
        return self._errands[self._left[name][0]]

    def _blocker(self, task: Task, gone: Sequence[str] = ()) -> str | None:
        """One that is staying put is no blocker: waiting for it would not help."""
        if task.kind == "attack" or task.to_mm is None:
            return None
        others = self._layout.in_the_way(task.miniature.name, task.to_mm)
        return next((name for name in others if self._left[name] and name not in gone), None)

    def _lift(self, name: str) -> Instruction:
        """Miniatures that want each other's places: one waits in the hand."""
        number, at_mm = self._left[name][0], self._layout.place_of(name)
        task = self._errands[number]
        order = structs.replace(task.order, kind="remove", to_mm=at_mm, path_mm=(at_mm,), note="", reused_mm=None)
        lift = Task(task.miniature, order, at_mm, aside=True)
        self._errands[number] = structs.replace(task, from_mm=None, aside=True)
        text = sentences.phrase(self._layout, [lift], identifying.one(self._layout, name))
        self._run(lift)
        return Instruction(text, (lift,))

    def _run(self, task: Task) -> None:
        """A figure with a name is a landmark, so the words for others may change when it moves."""
        self._layout.run(task)
        self._manners.pop(task.miniature.name, None)
        if not self._layout.nouns[task.miniature.name]:
            self._manners.clear()

    def _gather(self, first: Task) -> Instruction:
        table, group = self._layout, self._attackers(first) if first.kind == "attack" else self._alike(first)
        who = ""
        while first.kind != "attack" and first.from_mm and not who:
            names = [task.miniature.name for task in group]
            who = identifying.several(table, names) if len(group) > 1 else identifying.one(table, names[0])
            group = group if who else group[:-1]
        text = sentences.phrase(table, group, who, box_told=self._box_told)
        self._box_told = first.order.reused_mm is not None
        for task in group:
            self._left[task.miniature.name].popleft()
            self._run(task)
        return Instruction(text, tuple(group))

    def _attackers(self, first: Task) -> list[Task]:
        numbers = self._attacks[first.order.target]
        group = [self._errands[n] for n in numbers if n in list(self._left[self._errands[n].miniature.name])[:1]]
        return group if first.order.target and first in group else [first]

    def _alike(self, first: Task) -> list[Task]:
        """Grown one neighbour at a time, so that every beginning of the list can be followed as well."""
        table, group = self._layout, [first]
        if first.aside or first.order.reused_mm or not table.nouns[first.miniature.name]:
            return group
        if first.from_mm is None:
            return self._newcomers(first)
        for member in group:
            for name in table.near(member.from_mm or member.order.to_mm, NEIGHBOURS):
                gone = [task.miniature.name for task in group]
                if len(group) < MOST_MOVED_AS_ONE and name not in gone and self._joins(first, name, gone):
                    group.append(self._next(name))
        return group

    def _newcomers(self, first: Task) -> list[Task]:
        group, start = [first], self._left[first.miniature.name][0] + 1
        for task in self._errands[start : start + MOST_PLACED_AS_ONE - 1]:
            near = identifying.near(self._layout, group[-1].order.to_mm, task.order.to_mm, NEIGHBOURS)
            name = task.miniature.name
            if near and self._joins(first, name, []) and self._next(name) is task:
                group.append(task)
        return group

    def _joins(self, first: Task, name: str, gone: Sequence[str]) -> bool:
        """One with more to do afterwards keeps its turn, since it might stop where another must pass first."""
        if len(self._left[name]) != 1 or self._sort(task := self._next(name)) != self._sort(first):
            return False
        return self._blocker(task, gone) is None and self._manner(task) == self._manner(first)

    def _sort(self, task: Task) -> tuple[object, ...]:
        order = task.order
        return order.kind, self._layout.nouns[task.miniature.name], order.note, order.reused_mm, task.aside

    def _manner(self, task: Task) -> str:
        name = task.miniature.name
        if name not in self._manners:
            self._manners[name] = sentences.manner(self._layout, task)
        return self._manners[name]
