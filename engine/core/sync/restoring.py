"""List the tasks that lead from the miniatures as they stand to the game as it is."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import structs

from engine.core.game import Game
from engine.core.instructions.tasks import Task, TaskList, same_place, tasks_of
from engine.core.state import Figure, Order, State
from engine.core.sync.cast import kind_of
from engine.core.sync.matching import TableMatching, handle_of
from engine.geometry.plane import Point

WHY_MOVED = "The camera sees it there, but the game has it here."
WHY_LEFT = "The game has changed since it was last put down."
WHY_MISSING = "The game has a figure here, and the table may not."
WHY_SPARE = "It is not in the game now."


class Restorer:
    """Remembers what the camera cannot tell. With nothing remembered, only what is seen out of place is listed."""

    def __init__(self) -> None:
        self.left: dict[str, Figure] | None = None  # the miniatures as they stood, if the game has since jumped
        self.awaited: set[str] = set()  # figures that count as missing until they are seen

    def forget(self) -> None:
        self.left, self.awaited = None, set()

    def jumped(self, before: State[Any], after: State[Any], matching: TableMatching, *, camera: bool) -> None:
        """Note an undo or an overruled roll. Of several in a row, only the first knows how the table stands."""
        if self.left is None:
            self.left = dict(tasks_of(before).table)
        self.taken_off({name for name in self.left if name in matching.seen_mm and name not in after.figures})
        if not camera:  # tags that no camera reads are no help
            self.left = {name: structs.replace(figure, tag=None) for name, figure in self.left.items()}
        self.awaited |= {f.name for f in after.figures.values() if f.tag is not None and f.name not in before.figures}

    def taken_off(self, names: set[str]) -> None:
        self.left = {name: figure for name, figure in (self.left or {}).items() if name not in names}

    def packed_away(self, state: State[Any]) -> None:
        self.left, self.awaited = {}, {figure.name for figure in state.figures.values() if figure.tag is not None}

    def notice(self, state: State[Any], matching: TableMatching) -> None:
        """Stop waiting for those that have been seen, so that they may be lifted again without a warning."""
        unseen = {name for name, figure in state.figures.items() if handle_of(figure) not in matching.seen_mm}
        self.awaited &= unseen
        if self.left is not None and not state.orders:
            self.left |= {n: f for n, f in state.figures.items() if f.tag is None and matching.stands_at(f, f.at_mm)}

    def tasks(
        self,
        game: Game[Any],
        state: State[Any],
        matching: TableMatching,
        misplaced: set[str],
        spares: Sequence[Figure],
        *,
        camera: bool,
    ) -> TaskList:
        """List the tasks that restore the table. `misplaced` are figures that are seen out of place, unexplained."""
        wanted, snap = self._wanted(state), game.rules.space(state.mat).snap
        tracked = {
            name for name, figure in wanted.items() if camera and (figure.tag is not None or name in matching.seen_mm)
        }
        missing = {n for n in self.awaited & wanted.keys() if camera and (n in tracked or not state.orders)}
        table = {name: figure for name, figure in wanted.items() if name not in missing}
        tasks = [_add(wanted[name]) for name in sorted(missing)]
        for figure in (wanted[name] for name in sorted(misplaced & tracked)):
            table[figure.name] = structs.replace(figure, at_mm=snap(matching.seen_mm[handle_of(figure)]))
            tasks.append(_move(table[figure.name], figure, WHY_MOVED))
        if self.left is not None:
            untagged = {name: figure for name, figure in wanted.items() if name not in tracked | missing}
            left = {name: f for name, f in self.left.items() if f.tag is None and name not in tracked | missing}
            standing, more = _match(game, left, untagged)
            table = {name: figure for name, figure in table.items() if name not in untagged} | standing
            for spare in (f for f in self.left.values() if f.name not in table and f.tag is not None):
                if matching.is_loose(spare.tag or 0) and matching.stands_at(spare, spare.at_mm):
                    table[spare.name] = spare
                    more.append(_remove(spare))
            tasks += more
        for spare in spares:
            tasks.append(_remove(_set_down(table, structs.replace(spare, at_mm=snap(spare.at_mm)), wanted)))
        return TaskList(table, tuple(sorted(tasks, key=lambda task: _precedence(game, task))))

    def _wanted(self, state: State[Any]) -> Mapping[str, Figure]:
        """Return the figures as the table should show them: before the orders, unless those were carried out."""
        task_list = tasks_of(state)
        ordered = [state.figures.get(task.miniature.name) for task in task_list.tasks if task.kind != "attack"]
        places_mm = {figure.at_mm for figure in (self.left or {}).values()}
        carried_out = all(figure.at_mm in places_mm for figure in ordered if figure)
        kept = any(task.kind == "remove" and task.miniature.name in (self.left or {}) for task in task_list.tasks)
        return state.figures if carried_out and not kept else task_list.table


def _match(
    game: Game[Any], left: Mapping[str, Figure], wanted: Mapping[str, Figure]
) -> tuple[dict[str, Figure], list[Task]]:
    """Pair the miniatures with the figures, and list the tasks. One on any like figure's place stays there."""

    def spot(figure: Figure) -> tuple[tuple[str, str], Point]:
        return kind_of(game, figure), figure.at_mm

    filled, needed = {spot(figure) for figure in left.values()}, {spot(figure) for figure in wanted.values()}
    spare = {name: figure for name, figure in left.items() if spot(figure) not in needed}
    empty = [figure for figure in wanted.values() if spot(figure) not in filled]
    table = {name: figure for name, figure in wanted.items() if spot(figure) in filled}
    tasks = []
    for figure in sorted(empty, key=lambda figure: figure.name not in spare):
        like = [spare[figure.name]] if figure.name in spare else spare.values()
        like = [other for other in like if kind_of(game, other) == kind_of(game, figure)]
        if source := min(like, key=lambda other: math.dist(other.at_mm, figure.at_mm), default=None):
            table[figure.name] = structs.replace(figure, at_mm=spare.pop(source.name).at_mm)
            if not same_place(source.at_mm, figure.at_mm):
                tasks.append(_move(table[figure.name], figure, WHY_LEFT))
        else:
            tasks.append(_add(figure))
    tasks += [_remove(_set_down(table, figure, wanted)) for figure in spare.values()]
    return table, tasks


def _set_down(table: dict[str, Figure], spare: Figure, wanted: Mapping[str, Figure]) -> Figure:
    """Put a spare miniature on the model of the table, under a name that no other has."""
    while spare.name in wanted or spare.name in table:
        spare = structs.replace(spare, name=f"{spare.name} (spare)")
    table[spare.name] = spare
    return spare


def _precedence(game: Game[Any], task: Task) -> tuple[bool, bool, bool, float, float]:
    """Rank a task: clear the table first, then place the named figures, since the others are found from them."""
    figure = task.miniature
    nameless = bool(figure.profile and game.presenter.noun(figure))
    return task.kind != "remove", nameless, task.kind == "spawn", figure.at_mm[1], figure.at_mm[0]


def _move(standing: Figure, wanted: Figure, why: str) -> Task:
    return Task(
        standing, Order("move", wanted.name, wanted.at_mm, (standing.at_mm, wanted.at_mm), "", why), standing.at_mm
    )


def _add(figure: Figure) -> Task:
    return Task(figure, Order("spawn", figure.name, figure.at_mm, (figure.at_mm,), "", WHY_MISSING), None)


def _remove(figure: Figure) -> Task:
    return Task(figure, Order("remove", figure.name, figure.at_mm, (figure.at_mm,), "", WHY_SPARE), figure.at_mm)
