"""Follow how far the players are with the orders, and list what must be put back."""

from typing import Any

from msgspec import structs

from engine.core.action import Action, Kind
from engine.core.game import Game
from engine.core.instructions.sequence import Instruction, instructions_for, order_views
from engine.core.instructions.tasks import TaskList, tasks_of
from engine.core.state import State
from engine.core.sync.matching import TagMatching
from engine.core.sync.restoring import Restorer
from engine.core.view import Button, Check, OrderView
from engine.geometry.plane import Point

ATTACKS_SHOWN_S = 4.0  # orders that need no hand stay this long, so that they are seen
SETTINGS = (Kind.DICE, Kind.SWITCH, Kind.CLOSE_ENOUGH, Kind.RETAG)


class OrderProgress:
    def __init__(self, *, remembers: bool = True) -> None:
        self._remembers = remembers  # not in the demo, whose hand puts everything back
        self._restorer = Restorer()
        self._seen_mm: dict[int, Point] = {}
        self._error_mm = 0.0
        self._camera = False
        self._resumed = False  # and the camera has yet to see the table
        self._shown_s: float | None = None  # when the camera first saw the table under these orders
        self._now_s = 0.0
        self._held = False  # the orders were brought back by an undo, and nothing has been moved since
        self._worded: tuple[State[Any], tuple[Instruction, ...]] | None = None
        self._listed: tuple[TaskList, tuple[Instruction, ...]] | None = None

    # What happens

    def resumed(self) -> None:
        self._resumed = self._remembers

    def restart(self) -> None:
        self._restorer.forget()
        self._resumed, self._held = False, False

    def observe(
        self, game: Game[Any], state: State[Any], seen_mm: dict[int, Point], error_mm: float, now_s: float
    ) -> None:
        self._held &= seen_mm == self._seen_mm
        self._seen_mm, self._error_mm, self._now_s = seen_mm, error_mm, now_s
        self._shown_s = now_s if self._shown_s is None else self._shown_s
        self._camera = True
        if self._resumed:
            self._judge_table(game, state)

    def camera_off(self) -> None:
        self._camera, self._seen_mm = False, {}

    def acted(self, game: Game[Any], before: State[Any], after: State[Any], action: Action, *, seen: bool) -> None:
        """Note an action. One from the tablet means that the players have finished putting things back."""
        if action.kind in SETTINGS:
            return
        untagged_moved = any(f.tag is None and before.figures.get(f.name) != f for f in after.figures.values())
        if action.kind not in (Kind.ROLL, Kind.ANSWER) and (not seen or untagged_moved or after.orders):
            self._restorer.left, self._resumed = None, False
        if action.kind == Kind.CONFIRM:
            tasks = (task for instruction in self._instructions(game, before) for task in instruction.tasks)
            checks = zip(tasks, self._checks(game, before), strict=True)
            undone = [task for task, (check, _) in checks if check in ("waiting", "wrong")]
            self._restorer.awaited |= {task.order.figure for task in undone if task.kind == "spawn"}
            if spare := {
                task.miniature.name: task.miniature for task in undone if task.kind == "remove" and not task.aside
            }:
                self._restorer.left = after.figures | spare
        self._new_orders()

    def jumped(self, before: State[Any], after: State[Any], *, undone: bool) -> None:
        if self._remembers and after.stage != "setup":
            self._restorer.jumped(before, after, camera=self._camera)
            if not undone:  # those that an overruled roll kills are announced and marked like any casualty
                self._restorer.taken_off(before.figures.keys() - tasks_of(after).table.keys())
        else:
            self._restorer.forget()
        self._new_orders()
        self._held = undone

    def tidied(self) -> None:
        self._restorer.forget()
        self._resumed = False

    def packed_away(self, state: State[Any]) -> None:
        self._restorer.packed_away(state)

    # What follows

    def matching(self, game: Game[Any], state: State[Any]) -> TagMatching:
        return TagMatching(game, state, self._seen_mm, self._error_mm)

    def retag(self, game: Game[Any], state: State[Any], ignored: set[int]) -> Action | None:
        """Return the action that says which tag is whose, and where each ordered miniature really stands."""
        if state.stage != "play" or state.pending:
            return None
        matching = self.matching(game, state)
        tags = matching.retags(ignored)
        offsets_mm = matching.offsets_mm(tags)
        return (
            Action(Kind.RETAG, tags=(*tags.items(),), offsets_mm=(*offsets_mm.items(),)) if tags or offsets_mm else None
        )

    def has_seen_it_done(self, game: Game[Any], state: State[Any]) -> bool:
        if not (state.orders and self._seen_mm) or state.pending or self._held:
            return False
        tasks = [task for instruction in self._instructions(game, state) for task in instruction.tasks]
        checks = [c for task, (c, _) in zip(tasks, self._checks(game, state), strict=True) if task.kind != "attack"]
        if checks:
            return all(check == "done" for check in checks)
        shown_s = 0.0 if self._shown_s is None else self._now_s - self._shown_s
        return shown_s >= ATTACKS_SHOWN_S and all(task.miniature.tag in self._seen_mm for task in tasks)

    # What is shown

    def orders(self, game: Game[Any], state: State[Any]) -> tuple[OrderView, ...]:
        views = zip(order_views(self._instructions(game, state)), self._checks(game, state), strict=True)
        checked = [structs.replace(view, check=check, seen_mm=seen_mm) for view, (check, seen_mm) in views]
        return tuple(_with_fix(game, state, view) for view in checked)

    def put_back(self, game: Game[Any], state: State[Any], misplaced: set[str]) -> tuple[OrderView, ...]:
        nothing_known = self._restorer.left is None and not (misplaced or self._restorer.awaited)
        if state.stage == "over" or state.pending or nothing_known:
            return ()
        matching = self.matching(game, state)
        self._restorer.notice(state, matching)
        task_list = self._restorer.tasks(game, state, matching, misplaced, camera=self._camera)
        if self._listed is None or self._listed[0] != task_list:
            self._listed = task_list, instructions_for(game, state, task_list)
        may_stay = state.stage == "play" and not state.orders
        views = []
        for view in order_views(self._listed[1]):
            if view.figure in misplaced:
                seen_mm = matching.seen_mm[state.figures[view.figure].tag or 0]
                stay = Button("It stands there", Action(Kind.ALLOW, view.figure, at_mm=seen_mm), "The players' call")
                view = structs.replace(view, check="waiting", buttons=(stay,) if may_stay else ())
            elif view.figure in self._restorer.awaited and self._camera:
                view = structs.replace(view, check="waiting")
            views.append(view)
        return tuple(views)

    def _judge_table(self, game: Game[Any], state: State[Any]) -> None:
        """Judge after a restart whether the table was packed away, by how many tagged miniatures are in place."""
        matching, tagged = self.matching(game, state), [f for f in tasks_of(state).table.values() if f.tag is not None]
        in_place = sum(bool(matching.tags_at(figure, figure.at_mm)) for figure in tagged)
        if state.stage == "play" and tagged and 2 * in_place <= len(tagged):
            self._restorer.packed_away(state)
        else:
            self._restorer.forget()
        self._resumed = False

    def _new_orders(self) -> None:
        self._shown_s, self._held = None, False

    def _instructions(self, game: Game[Any], state: State[Any]) -> tuple[Instruction, ...]:
        if self._worded is None or self._worded[0] is not state:
            self._worded = state, instructions_for(game, state, tasks_of(state))
        return self._worded[1]

    def _checks(self, game: Game[Any], state: State[Any]) -> list[tuple[Check, Point | None]]:
        return self.matching(game, state).checks(self._instructions(game, state)) if state.orders else []


def _with_fix(game: Game[Any], state: State[Any], order: OrderView) -> OrderView:
    if order.seen_mm is None:
        return order
    fix = game.rules.space(state.mat).offset_words(order.seen_mm, order.to_mm)
    return structs.replace(order, fix=fix or "a little")
