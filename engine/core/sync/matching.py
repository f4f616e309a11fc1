"""Compare the miniatures that are seen with the figures. Tagged ones that look alike are a pool, and may swap roles."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from typing import Any, NamedTuple

import numpy as np

from engine.core.game import Game
from engine.core.instructions.sequence import Instruction
from engine.core.instructions.tasks import Task, same_place
from engine.core.kit.ground.battlefield import TOUCH_MM, apart_mm
from engine.core.space import Cells
from engine.core.state import Figure, State
from engine.core.sync.cameras import Handle
from engine.core.terrain import FIRST_TERRAIN_TAG, grid_of
from engine.core.view import Check
from engine.geometry.plane import Point

# On free ground, and beyond the camera's error:
JITTER_MM = 3.0  # no move, even where moves cost nothing
NUDGE_MM = 10.0  # no move where they do
UNTAGGED_MM = 2.0  # added to that error, for a miniature with no tag


class Untagged(NamedTuple):
    """What is known of the figures with no tag, besides where they are seen."""

    followed: Set[str]  # those that the camera is looking for
    lifted: Set[str]  # those that have gone from their places since the orders were given
    is_hidden: Callable[[Point], bool]


def handle_of(figure: Figure) -> Handle:
    return figure.name if figure.tag is None else figure.tag


class TableMatching:
    """Compares one state with one sighting of the table."""

    def __init__(
        self, game: Game[Any], state: State[Any], seen_mm: Mapping[Handle, Point], error_mm: float, untagged: Untagged
    ) -> None:
        self._game, self._state, self._error_mm, self.untagged = game, state, error_mm, untagged
        self.seen_mm, self._space = seen_mm, game.rules.space(state.mat)
        self._owners = {figure.tag: figure for figure in state.figures.values() if figure.tag is not None}
        self._ordered = {order.figure for order in state.orders if order.kind in ("move", "spawn")}
        taken = state.tag_owners()
        tags = (handle for handle in seen_mm if isinstance(handle, int))
        self._tags = [tag for tag in tags if tag in self._owners or (tag < FIRST_TERRAIN_TAG and tag not in taken)]
        self._places_mm = np.array([seen_mm[tag] for tag in self._tags], dtype=float).reshape(-1, 2)

    def is_pooled(self, figure: Figure) -> bool:
        return bool(figure.profile and self._game.presenter.noun(figure))

    def is_loose(self, tag: int) -> bool:
        return tag in self.seen_mm and tag not in self._owners

    def is_followed(self, figure: Figure) -> bool:
        return figure.tag is not None or figure.name in self.untagged.followed

    def stands_at(self, figure: Figure, at_mm: Point) -> bool:
        seen_mm = self.seen_mm.get(handle_of(figure))
        return seen_mm is not None and self.is_near(figure, seen_mm, at_mm)

    def tags_at(self, figure: Figure, at_mm: Point) -> list[int]:
        """List the tags at a place that could be this figure: its own first, then like figures' and unowned ones."""
        if not self.is_pooled(figure):
            return [figure.tag] if figure.tag is not None and self.stands_at(figure, at_mm) else []
        rough_mm = grid_of(self._state.mat).square_mm + self._state.close_enough_mm + self._error_mm
        near = (self._tags[i] for i in np.flatnonzero(np.abs(self._places_mm - at_mm).max(axis=1) <= rough_mm))
        found = [tag for tag in near if self._is_like(figure, tag) and self.is_near(figure, self.seen_mm[tag], at_mm)]
        found = [tag for tag in found if self._space.has_cells or not self._is_anothers(figure, tag, at_mm)]
        return sorted(found, key=lambda tag: (tag != figure.tag, math.dist(self.seen_mm[tag], at_mm)))

    def retags(self, ignored: Set[Handle]) -> dict[str, int]:
        """Find each pooled figure on whose place another's tag stands, with that tag. Loose ones may be `ignored`."""
        owners = ((tag, self._owners.get(tag)) for tag in self._tags)
        if all(self.stands_at(owner, owner.at_mm) if owner else tag in ignored for tag, owner in owners):
            return {}
        pool = [figure for figure in self._state.figures.values() if self.is_pooled(figure)]
        kept = {figure.tag for figure in pool if self.stands_at(figure, figure.at_mm)}
        kept_out = {tag for tag in ignored if isinstance(tag, int) and self.is_loose(tag)}
        found: dict[str, int] = {}
        for figure in (figure for figure in pool if not self.stands_at(figure, figure.at_mm)):
            if free := [tag for tag in self.tags_at(figure, figure.at_mm) if tag not in kept and tag not in kept_out]:
                found[figure.name] = free[0]
                kept.add(free[0])
        return found

    def offsets_mm(self, retags: Mapping[str, int]) -> dict[str, Point]:
        """Return how far east and north of its ordered place each miniature is, if it is close enough but off."""
        if self._space.has_cells:
            return {}
        found, taken = {}, set(retags.values())
        for figure in (f for f in self._state.figures.values() if f.name in self._ordered):
            handle = retags.get(figure.name, None if figure.tag in taken else handle_of(figure))
            seen_mm, at_mm = None if handle is None else self.seen_mm.get(handle), figure.at_mm
            if seen_mm and self.is_near(figure, seen_mm, at_mm) and not same_place(seen_mm, at_mm):
                found[figure.name] = seen_mm[0] - at_mm[0], seen_mm[1] - at_mm[1]
        return found

    def checks(self, instructions: Sequence[Instruction]) -> list[tuple[Check, Point | None]]:
        """Return each task's progress, and where its miniature is if that is the wrong place."""
        tasks = [task for instruction in instructions for task in instruction.tasks]
        if not (self.seen_mm or self.untagged.followed):
            return [("unchecked", None)] * len(tasks)
        checks = self._progress(tasks)
        wrong = self._misplaced(tasks, checks)
        return [("wrong", wrong[n]) if n in wrong else (check, None) for n, check in enumerate(checks)]

    def _progress(self, tasks: Sequence[Task]) -> list[Check]:
        ends = {task.miniature.name: task for task in tasks if task.kind != "attack"}
        new = {task.order.figure for task in tasks if task.kind == "spawn"}
        all_tagged = _wholly_tagged(figure for figure in self._state.figures.values() if figure.name not in new)
        unvacated: set[Point] = set()  # a tag on one of these has not arrived: it has yet to leave
        checks: list[Check] = []
        for task in tasks:
            end, figure = ends.get(task.miniature.name), task.miniature
            tag = figure.tag
            if end is None or task.kind == "attack":
                checks.append("unchecked")
                continue
            if figure.name in self.untagged.followed and (check := self._untagged_progress(figure, end)):
                checks.append(check)
                continue
            if end.to_mm is None:
                done = tag is not None and tag not in self.seen_mm
            else:
                blocked = any(self.is_near(figure, at_mm, end.to_mm) for at_mm in unvacated)
                done = not blocked and self._is_filled(figure, end.from_mm, end.to_mm)
            expected = self.is_followed(figure) or (figure.name in new and figure.profile in all_tagged)
            if done:
                checks.append("done")
                continue
            checks.append("waiting" if expected else "unchecked")
            if task.from_mm and expected:
                unvacated.add(task.from_mm)
        return checks

    def _untagged_progress(self, figure: Figure, end: Task) -> Check | None:
        """Judge the order of a figure with no tag. Where its place is hidden, leaving the old one is all that shows."""
        if figure.name in self.seen_mm:
            return "done" if end.to_mm and self.stands_at(figure, end.to_mm) else "waiting"
        if end.to_mm is None or self.untagged.is_hidden(end.to_mm):
            return "done" if figure.name in self.untagged.lifted else "unchecked"
        return None  # a tagged one may fill it

    def is_out_of_sight(self, task: Task, check: Check) -> bool:
        """Say whether an open order may have been carried out unseen: in a hidden place, or missed on arriving."""
        name = task.miniature.name
        is_gone = name in self.untagged.followed and name not in self.seen_mm
        return is_gone and (check == "unchecked" or name in self.untagged.lifted)

    def _is_filled(self, figure: Figure, from_mm: Point | None, to_mm: Point) -> bool:
        """Say whether a miniature has arrived. A spare tag there does not count while its own has not moved."""
        has_stayed = from_mm is not None and self.stands_at(figure, from_mm)
        return any(not (has_stayed and self.is_loose(tag)) for tag in self.tags_at(figure, to_mm))

    def _misplaced(self, tasks: Sequence[Task], checks: Sequence[Check]) -> dict[int, Point]:
        """Find miniatures that were put in a wrong place. Each was meant for its own order, or else the nearest."""
        open_ones = {n: task for n, task in enumerate(tasks) if checks[n] == "waiting" and task.to_mm}
        if not open_ones:
            return {}
        proper = [(figure, figure.at_mm) for figure in self._state.figures.values()]
        proper += [(task.miniature, task.from_mm) for task in tasks if task.from_mm]
        placed = {tag for figure, at_mm in proper for tag in self.tags_at(figure, at_mm)}
        wrong = {}
        for n, figure in ((n, task.miniature) for n, task in open_ones.items() if task.miniature.name in self.seen_mm):
            if not any(task.from_mm and self.stands_at(figure, task.from_mm) for task in tasks):
                wrong[n] = self._space.snap(self.seen_mm[figure.name])
        for tag in (tag for tag in self._tags if tag not in placed):
            gaps_mm = {
                n: math.dist(self.seen_mm[tag], task.order.to_mm) for n, task in open_ones.items() if n not in wrong
            }
            if meant := [n for n in gaps_mm if self._was_meant(tag, open_ones[n], gaps_mm[n])]:
                likeliest = min((open_ones[n].miniature.tag != tag, gaps_mm[n], n) for n in meant)[-1]
                wrong[likeliest] = self._space.snap(self.seen_mm[tag])
        return wrong

    def _was_meant(self, tag: int, task: Task, gap_mm: float) -> bool:
        """Say whether a tag was put down for a task. Spare tags may lie about, so one counts only near a spawn."""
        figure = task.miniature
        if tag not in self._owners:
            return task.kind == "spawn" and gap_mm <= 3 * figure.base_mm
        return tag == figure.tag or (self.is_pooled(figure) and self._is_like(figure, tag))

    def _is_anothers(self, figure: Figure, tag: int, at_mm: Point) -> bool:
        """Say whether the tag is nearer to a like figure's place. It may be near both, but fills only one."""
        seen_mm, away_mm = self.seen_mm[tag], math.dist(self.seen_mm[tag], at_mm)
        like = (f for f in self._state.figures.values() if f.profile == figure.profile and f.name != figure.name)
        return away_mm > figure.base_mm / 2 - 1 and any(math.dist(seen_mm, f.at_mm) < away_mm for f in like)

    def _is_like(self, figure: Figure, tag: int) -> bool:
        owner = self._owners.get(tag)
        return owner is None or (owner.profile, owner.side) == (figure.profile, figure.side)

    def is_near(self, figure: Figure, seen_mm: Point, at_mm: Point) -> bool:
        space, state = self._space, self._state
        error_mm = self._error_mm + (UNTAGGED_MM if figure.name in self.untagged.followed else 0.0)
        if isinstance(space, Cells):
            return space.keeps(at_mm, seen_mm, error_mm)
        away_mm = math.dist(seen_mm, at_mm) - error_mm
        if away_mm <= JITTER_MM:
            return True
        if not counts_moves(self._game, state):
            may_settle = away_mm <= NUDGE_MM or not self._game.listed  # Just measure may snap it across half a cell
            return may_settle and same_place(self._game.rules.settle(state, figure, seen_mm), at_mm)
        by_eye = figure.name in self._ordered or self._game.rules.is_automatic(state, figure)
        if by_eye:
            return away_mm <= state.close_enough_mm
        return away_mm <= NUDGE_MM and not self.makes_contact(figure, seen_mm)

    def makes_contact(self, figure: Figure, seen_mm: Point) -> bool:
        """Say whether a step makes contact with an enemy, which is a move however short it is."""
        there = figure.moved_to(self._game.rules.settle(self._state, figure, seen_mm))
        foes = (other for other in self._state.figures.values() if other.side != figure.side)
        return any(apart_mm(there, foe) <= TOUCH_MM < apart_mm(figure, foe) for foe in foes)


def counts_moves(game: Game[Any], state: State[Any]) -> bool:
    """Say whether a move on free ground has a price, so that a nudge must not be taken for one."""
    return game.listed and not game.rules.space.has_cells and state.stage != "setup"


def _wholly_tagged(figures: Iterable[Figure]) -> set[str]:
    """Return the profiles of which every miniature has a tag, so that a new one will have one too."""
    tagged: dict[str, bool] = {}
    for figure in figures:
        tagged[figure.profile] = tagged.get(figure.profile, True) and figure.tag is not None
    return {profile for profile in tagged if tagged[profile]}
