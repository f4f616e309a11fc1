"""Put tasks in an order that players can follow, and group those that can be said as one."""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from msgspec import structs

from engine.core.game import Game
from engine.core.instructions import identifying, sentences
from engine.core.instructions.table_model import TableModel
from engine.core.instructions.tasks import Task, TaskList
from engine.core.instructions.wording import WORDINGS, Subject
from engine.core.state import State
from engine.core.view import OrderView

NEIGHBOURS = 2.9  # squares or inches
MOST_MOVED_AS_ONE = 6
MOST_PLACED_AS_ONE = 4


class Instruction(NamedTuple):
    """One numbered order. Its tasks are in an order that can be followed too."""

    text: str
    tasks: tuple[Task, ...]


def instructions_for(game: Game[Any], state: State[Any], task_list: TaskList) -> tuple[Instruction, ...]:
    """Turn tasks into numbered orders, with their words."""
    if not task_list.tasks:
        return ()
    return tuple(_Sequencer(TableModel(game, state, task_list), task_list.tasks).instructions())


def order_views(instructions: Sequence[Instruction]) -> tuple[OrderView, ...]:
    return tuple(
        OrderView(number, o.kind, o.figure, o.to_mm, o.path_mm, instruction.text, o.why, o.reused_mm)
        for number, instruction in enumerate(instructions, 1)
        for o in (task.order for task in instruction.tasks)
    )


class _Sequencer:
    """Keeps the game's own order, except to gather like tasks or to clear a place before it is needed."""

    def __init__(self, table: TableModel, tasks: Sequence[Task]) -> None:
        self._table, self._tasks = table, list(tasks)
        self._wording = WORDINGS[type(table.space)](table)
        self._remaining: dict[str, deque[int]] = {name: deque() for name in table.names}  # each miniature's, in turn
        self._manners: dict[str, str] = {}  # of each miniature's next task, for as long as it holds
        self._box_told = False  # the last order said that the box is empty
        self._attacks: dict[str | None, list[int]] = {}
        for number, task in enumerate(tasks):
            self._remaining[task.miniature.name].append(number)
            if task.kind == "attack":
                self._attacks.setdefault(task.order.target, []).append(number)

    def instructions(self) -> Iterator[Instruction]:
        for number, task in enumerate(self._tasks):
            waiting: list[str] = [task.miniature.name]  # each for the one after it to get out of its way
            while number in self._remaining[task.miniature.name]:
                blocker = self._blocker(self._next(waiting[-1]))
                if blocker is None:
                    yield self._gather(self._next(waiting.pop()))
                    waiting = [name for name in waiting if self._remaining[name]] or [task.miniature.name]
                elif blocker in waiting:
                    yield self._lift(blocker)
                else:
                    waiting.append(blocker)

    def _next(self, name: str) -> Task:
        return self._tasks[self._remaining[name][0]]

    def _blocker(self, task: Task, gone: Sequence[str] = ()) -> str | None:
        """Name a miniature that must leave the task's place first. One that is staying put does not count."""
        if task.kind == "attack" or task.to_mm is None:
            return None
        others = self._table.in_the_way(task.miniature.name, task.to_mm)
        return next((name for name in others if self._remaining[name] and name not in gone), None)

    def _lift(self, name: str) -> Instruction:
        """Have one miniature picked up, when several want each other's places."""
        number, at_mm = self._remaining[name][0], self._table.place_of(name)
        task = self._tasks[number]
        order = structs.replace(task.order, kind="remove", to_mm=at_mm, path_mm=(at_mm,), note="", reused_mm=None)
        lift = Task(task.miniature, order, at_mm, aside=True)
        self._tasks[number] = structs.replace(task, from_mm=None, aside=True)
        text = sentences.phrase(self._wording, [lift], self._wording.one(name))
        self._run(lift)
        return Instruction(text, (lift,))

    def _run(self, task: Task) -> None:
        """Apply a task to the model. A named figure is a landmark, so its move may change the words for others."""
        self._table.run(task)
        self._manners.pop(task.miniature.name, None)
        if not self._table.nouns[task.miniature.name]:
            self._manners.clear()

    def _gather(self, first: Task) -> Instruction:
        group = self._attack_group(first) if first.kind == "attack" else self._like_group(first)
        who = Subject()
        while first.kind != "attack" and first.from_mm and not who.words:
            names = [task.miniature.name for task in group]
            who = self._wording.several(names) if len(group) > 1 else self._wording.one(names[0])
            group = group if who.words else group[:-1]
        text = sentences.phrase(self._wording, group, who, box_told=self._box_told)
        self._box_told = first.order.reused_mm is not None
        for task in group:
            self._remaining[task.miniature.name].popleft()
            self._run(task)
        return Instruction(text, tuple(group))

    def _attack_group(self, first: Task) -> list[Task]:
        numbers = self._attacks[first.order.target]
        group = [self._tasks[n] for n in numbers if n in list(self._remaining[self._tasks[n].miniature.name])[:1]]
        return group if first.order.target and first in group else [first]

    def _like_group(self, first: Task) -> list[Task]:
        """Group like tasks. The group grows by neighbours, so that any beginning of it can be followed too."""
        table, group = self._table, [first]
        if first.aside or first.order.reused_mm or not table.nouns[first.miniature.name]:
            return group
        if first.from_mm is None:
            return self._spawn_group(first)
        for member in group:
            for name in table.near(member.from_mm or member.order.to_mm, NEIGHBOURS):
                gone = [task.miniature.name for task in group]
                if len(group) < MOST_MOVED_AS_ONE and name not in gone and self._joins(first, name, gone):
                    group.append(self._next(name))
        return group

    def _spawn_group(self, first: Task) -> list[Task]:
        group, start = [first], self._remaining[first.miniature.name][0] + 1
        for task in self._tasks[start : start + MOST_PLACED_AS_ONE - 1]:
            near = identifying.near(self._table, group[-1].order.to_mm, task.order.to_mm, NEIGHBOURS)
            name = task.miniature.name
            if near and self._joins(first, name, []) and self._next(name) is task:
                group.append(task)
        return group

    def _joins(self, first: Task, name: str, gone: Sequence[str]) -> bool:
        """Say whether a miniature may join the group. One with more to do may not: it might block another."""
        if len(self._remaining[name]) != 1 or self._group_key(task := self._next(name)) != self._group_key(first):
            return False
        return self._blocker(task, gone) is None and self._manner(task) == self._manner(first)

    def _group_key(self, task: Task) -> tuple[object, ...]:
        order = task.order
        return order.kind, self._table.nouns[task.miniature.name], order.note, order.reused_mm, task.aside

    def _manner(self, task: Task) -> str:
        name = task.miniature.name
        if name not in self._manners:
            is_a_move = task.from_mm is not None and task.to_mm is not None and task.kind != "attack"
            self._manners[name] = self._wording.manner(task) if is_a_move else ""
        return self._manners[name]
