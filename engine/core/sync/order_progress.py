"""Follow how far the players are with the orders, and list what must be put back."""

from typing import Any

from msgspec import structs

from engine.core.action import MOST_NUMBERS, Action, Kind
from engine.core.game import Game
from engine.core.instructions.sequence import Instruction, instructions_for, order_views
from engine.core.instructions.tasks import TaskList, tasks_of
from engine.core.kit.ground.leeway import as_good
from engine.core.state import Figure, State
from engine.core.sync.cameras import Handle
from engine.core.sync.identities import Identities
from engine.core.sync.matching import TableMatching, handle_of
from engine.core.sync.questions import no_miniature
from engine.core.sync.restoring import Restorer
from engine.core.sync.table_note import TableNote
from engine.core.view import Button, Check, OrderView
from engine.geometry.plane import Point

ATTACKS_SHOWN_S = 4.0  # orders that need no hand stay this long, so that they are seen
UNSEEN_S = 4.0  # the time that a hand gets for each order that the camera cannot see the end of
SETTINGS = (Kind.DICE, Kind.SWITCH, Kind.CLOSE_ENOUGH, Kind.RETAG)


class OrderProgress:
    def __init__(self, identities: Identities, *, remembers: bool = True) -> None:
        self._identities = identities
        self._remembers = remembers  # not in the demo, whose hand puts everything back
        self._restorer = Restorer()
        self._seen_mm: dict[Handle, Point] = {}
        self._table: object = None  # differs whenever a miniature has been moved
        self._fallen: set[str] = set()  # the last action's casualties, which the map marks already
        self._error_mm = 0.0
        self.has_camera = False
        self._resumed = False  # and the camera has yet to see the whole table
        self._tags_judged = False
        self._shown_s: float | None = None  # when the camera first saw the table under these orders
        self._now_s = self._changed_s = 0.0
        self._held = False  # the orders were brought back by an undo, and nothing has been moved since
        self._worded: tuple[State[Any], tuple[Instruction, ...]] | None = None
        self._listed: tuple[TaskList, tuple[Instruction, ...]] | None = None

    # What happens

    def resumed(self, note: TableNote, *, has_begun: bool) -> None:
        self._resumed, self._held = self._remembers and has_begun, note.held
        self._restorer.left, self._restorer.awaited = note.left, set(note.awaited)

    def note(self, actions: int) -> TableNote:
        """Return what a restart must not forget."""
        left = self._restorer.left
        return TableNote(actions, left and dict(left), tuple(sorted(self._restorer.awaited)), self._held)

    def restart(self) -> None:
        self._restorer.forget()
        self._resumed, self._held = False, False

    def see(self, seen_mm: dict[Handle, Point]) -> None:
        self._seen_mm = seen_mm

    def looked(self, game: Game[Any], state: State[Any], error_mm: float, now_s: float) -> None:
        table = {tag: at_mm for tag, at_mm in self._seen_mm.items() if isinstance(tag, int)}, self._identities.changes
        if table != self._table:
            self._held &= self._table is None  # the first look after a restart is no move
            self._table, self._changed_s = table, now_s
        self._error_mm, self._now_s = error_mm, now_s
        self._shown_s = now_s if self._shown_s is None else self._shown_s
        self.has_camera = True
        if self._resumed:
            self._judge_table(game, state)

    def camera_off(self) -> None:
        self.has_camera = False

    def acted(self, game: Game[Any], before: State[Any], after: State[Any], action: Action, *, seen: bool) -> None:
        """Note an action. One from the tablet means that the players have finished putting things back."""
        if action.kind in SETTINGS:
            return
        unseen = [f for f in after.figures.values() if f.tag is None and f.name not in self._seen_mm]
        if action.kind not in (Kind.ROLL, Kind.ANSWER):
            self._fallen = set()
            self._restorer.awaited -= {figure.name for figure in unseen if figure.name in self._identities.cast}
            if not seen or after.orders or any(before.figures.get(figure.name) != figure for figure in unseen):
                self._restorer.left, self._resumed = None, False
        self._fallen |= before.figures.keys() - after.figures.keys()
        if action.kind == Kind.CONFIRM:
            tasks = (task for instruction in self._instructions(game, before) for task in instruction.tasks)
            checks = zip(tasks, self._checks(game, before), strict=True)
            undone = [task for task, (check, _) in checks if check in ("waiting", "wrong")]
            self._restorer.awaited |= {task.order.figure for task in undone if task.kind == "spawn"}
            kept = (task.miniature for task in undone if task.kind == "remove")
            if spare := {figure.name: figure for figure in kept if figure.tag is not None}:
                self._restorer.left = after.figures | spare
        self._new_orders()

    def jumped(self, game: Game[Any], before: State[Any], after: State[Any], *, undone: bool) -> None:
        self._fallen = set() if undone else before.figures.keys() - after.figures.keys()
        if self._remembers and after.stage != "setup":
            self._restorer.jumped(before, after, self.matching(game, before), camera=self.has_camera)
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

    def matching(self, game: Game[Any], state: State[Any]) -> TableMatching:
        return TableMatching(game, state, self._seen_mm, self._error_mm, self._identities.untagged(state))

    def retag(self, game: Game[Any], state: State[Any], ignored: set[Handle]) -> Action | None:
        """Return the action that says which tag is whose, and where each ordered miniature really stands."""
        if state.stage != "play" or state.pending:
            return None
        matching = self.matching(game, state)
        tags = matching.retags(ignored)
        offsets_mm = matching.offsets_mm(tags)
        return (
            Action(Kind.RETAG, tags=(*tags.items(),), offsets_mm=(*offsets_mm.items(),)) if tags or offsets_mm else None
        )

    def leeway(self, game: Game[Any], state: State[Any]) -> Action | None:
        """Return the action that takes a miniature where it stands, if one is off its ordered place but as good."""
        if state.pending or self._held or self._identities.doubts:
            return None
        tasks = (task for instruction in self._instructions(game, state) for task in instruction.tasks)
        for task, (_, seen_mm) in zip(tasks, self._checks(game, state), strict=True):
            if seen_mm and (moved := as_good(game, state, task.order, seen_mm)) and moved.at_mm != task.to_mm:
                return Action(Kind.RETAG, task.order.figure, at_mm=seen_mm)
        return None

    def confirmation(self, game: Game[Any], state: State[Any]) -> Action | None:
        """Return the action that ends the orders, if they are done. Its `numbers` are those that it did not see."""
        if not (state.orders and (self._seen_mm or self._identities.cast)) or state.pending or self._held:
            return None
        matching, shown_s = self.matching(game, state), self._now_s if self._shown_s is None else self._shown_s
        tasks = [(n, task) for n, one in enumerate(self._instructions(game, state), 1) for task in one.tasks]
        checks = zip(tasks, self._checks(game, state), strict=True)
        undone = [(n, task, check) for (n, task), (check, _) in checks if task.kind != "attack" and check != "done"]
        if all(task.kind == "attack" for _, task in tasks):
            attackers = (task.miniature for _, task in tasks)
            is_watched = all(f.tag in self._seen_mm or f.name in self._identities.cast for f in attackers)
            is_done = is_watched and self._now_s - shown_s >= ATTACKS_SHOWN_S
        elif undone:
            has_waited = self._now_s - max(shown_s, self._changed_s) >= UNSEEN_S * len(undone)
            is_unseen = all(matching.is_out_of_sight(task, check) for _, task, check in undone)
            is_done = has_waited and is_unseen and not self._identities.doubts
        else:
            is_done = True
        unseen = tuple(dict.fromkeys(n for n, _, _ in undone))[:MOST_NUMBERS]
        return Action(Kind.CONFIRM, tool="seen", numbers=unseen) if is_done else None

    # What is shown

    def orders(self, game: Game[Any], state: State[Any]) -> tuple[OrderView, ...]:
        views = zip(order_views(self._instructions(game, state)), self._checks(game, state), strict=True)
        checked = [structs.replace(view, check=check, seen_mm=seen_mm) for view, (check, seen_mm) in views]
        return tuple(self._with_fix(game, state, view) for view in checked)

    def put_back(self, game: Game[Any], state: State[Any], misplaced: set[str]) -> tuple[OrderView, ...]:
        spares = self._spares(state)
        nothing_known = self._restorer.left is None and not (misplaced or spares or self._restorer.awaited)
        if state.stage == "over" or state.pending or nothing_known:
            return ()
        matching = self.matching(game, state)
        self._restorer.notice(state, matching)
        task_list = self._restorer.tasks(game, state, matching, misplaced, spares, camera=self.has_camera)
        if self._listed is None or self._listed[0] != task_list:
            self._listed = task_list, instructions_for(game, state, task_list)
        may_stay = state.stage == "play" and not state.orders
        views = []
        for view in order_views(self._listed[1]):
            if view.figure in misplaced:
                seen_mm = matching.seen_mm[handle_of(state.figures[view.figure])]
                stay = Button("It stands there", Action(Kind.ALLOW, view.figure, at_mm=seen_mm), "The players' call")
                buttons = (stay, *self._denials(seen_mm)) if may_stay else ()
                view = structs.replace(view, check="waiting", buttons=buttons)
            elif view.kind == "remove" and (denials := self._denials(view.to_mm)):
                view = structs.replace(view, check="waiting", buttons=denials)
            elif view.figure in self._restorer.awaited and self.has_camera:
                view = structs.replace(view, check="waiting")
            views.append(view)
        return tuple(views)

    def _spares(self, state: State[Any]) -> list[Figure]:
        if state.stage != "play" or state.orders:
            return []
        return [figure for figure in self._identities.spare() if figure.name not in self._fallen]

    def _denials(self, at_mm: Point) -> tuple[Button, ...]:
        """Offer a way out, in case an untagged miniature that is said to be out of place is only a die."""
        one = self._identities.at(at_mm)
        return (no_miniature(one.seen.at_mm),) if one else ()

    def _with_fix(self, game: Game[Any], state: State[Any], order: OrderView) -> OrderView:
        if order.seen_mm is None:
            return order
        fix = game.rules.space(state.mat).offset_words(order.seen_mm, order.to_mm)
        return structs.replace(order, fix=fix or "a little", buttons=self._denials(order.seen_mm))

    def _judge_table(self, game: Game[Any], state: State[Any]) -> None:
        """Judge after a restart whether the table was packed away, by how many miniatures in view are in place.

        A camera may read the tags before it finds those that have none, so the table may be judged twice.
        """
        if self._tags_judged and not self._identities.is_looking:
            return
        matching = self.matching(game, state)
        followed = [f for f in tasks_of(state).table.values() if matching.is_followed(f)]
        in_view = [f for f in followed if f.tag is not None or not matching.untagged.is_hidden(f.at_mm)]
        in_place = sum(matching.stands_at(f, f.at_mm) or bool(matching.tags_at(f, f.at_mm)) for f in in_view)
        in_place += sum(matching.stands_at(f, f.at_mm) for f in _ordered_untagged(state))
        if state.stage == "play" and in_view and 2 * in_place <= len(in_view):
            self._restorer.packed_away(state)
        else:
            self._restorer.forget()
        self._resumed, self._tags_judged = not self._identities.is_looking, True

    def _new_orders(self) -> None:
        self._shown_s, self._held = None, False

    def _instructions(self, game: Game[Any], state: State[Any]) -> tuple[Instruction, ...]:
        if self._worded is None or self._worded[0] is not state:
            self._worded = state, instructions_for(game, state, tasks_of(state))
        return self._worded[1]

    def _checks(self, game: Game[Any], state: State[Any]) -> list[tuple[Check, Point | None]]:
        return self.matching(game, state).checks(self._instructions(game, state)) if state.orders else []


def _ordered_untagged(state: State[Any]) -> list[Figure]:
    names = {order.figure for order in state.orders if order.kind == "move"}
    return [figure for figure in state.figures.values() if figure.name in names and figure.tag is None]
