"""Whole games with no tag on any figure, played by a sloppy hand: does the game stay true to the table?

    python -m benchmarks.sloppy_hand [--games 20] [--seed 1] [--game ID] [--rendered]

The hand puts miniatures 5 mm off, does orders out of turn and several at once, forgets a zombie now and then, bumps
one, is slow to take casualties off, and leaves dice lying. It mends a mistake only when the tablet points it out.
"""

import random
import tempfile
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import click

from benchmarks.sloppy_cameras import ModelCamera, RenderedCamera
from benchmarks.sloppy_table import HAND_OFF_MM, Tabletop, Thing
from engine.core.action import Action, Kind, RefusedError
from engine.core.session.settings import Settings
from engine.core.state import Figure, State
from engine.core.sync.cast import cast_of, kind_of
from engine.core.view import Button, Dispute, OrderView, View
from engine.games import find, game_ids
from engine.geometry.plane import Point
from engine.referee import Referee

FORGETS, BUMPS, SLOW_TO_CLEAR, LEAVES_DICE = 0.03, 0.02, 0.3, 0.5
MOST_STEPS, MOST_MENDS, PATIENCE_S = 1500, 12, 6
COLUMNS = ("moves", "questions", "wrong moves", "drags", "orders", "Done taps", "checks", "checks apart", "games apart")
Job = tuple[Thing | None, Figure | None, Point]  # a miniature, or none from the box; who it ends as; and where
Camera = type[ModelCamera] | type[RenderedCamera]


class SloppyPlayer:
    """Plays one game. A question is any tap that the camera's doubt or mistake costs, but for drags and Done."""

    def __init__(self, game_id: str, seed: int, folder: str, camera: Camera = ModelCamera) -> None:
        self.tally: Counter[str] = Counter()
        self._luck, self._now_s = random.Random(f"{game_id} {seed}"), 0.0
        self._referee = Referee(Settings(folder, game_id, camera=True, seed=seed), find)
        self._shown: View | None = None
        self._game = self._referee.session.game
        self._table = Tabletop(self._game, self._state.mat, self._luck, self._figures())
        self._camera = camera(self._luck, self._state, self._view)
        self._look()

    @property
    def _state(self) -> State[Any]:
        return self._referee.session.state

    @property
    def _view(self) -> View:
        self._shown = self._shown or self._referee.views()["host"]
        return self._shown

    def play(self, most_steps: int = MOST_STEPS) -> Counter[str]:
        agrees = True
        for _ in range(most_steps):
            if self._state.stage == "over":
                break
            if self._state.orders and not self._state.pending:
                self._follow_orders()
                continue
            if not self._state.pending:
                self._mend()
                agrees = self._agrees()
                self.tally.update({"checks": 1, "checks apart": not agrees})
            if not self._state.orders or self._state.pending:
                self._take(self._referee.suggest())
        self.tally["games apart"] += not agrees
        return self.tally

    # Playing

    def _take(self, action: Action) -> None:
        figure = self._state.figures.get(action.figure)
        if action.kind == Kind.MOVE and action.at_mm and figure in self._figures():
            self._move_by_hand(self._state.figure(action.figure), action)
        else:
            self._act(action)
        if action.kind == Kind.ATTACK and self._luck.random() < LEAVES_DICE:
            self._table.throw_a_die()
            if self._luck.random() < 0.5:  # or else the camera first sees it together with the next move
                self._look()
        if self._state.stage == "play" and not self._state.is_waiting and self._luck.random() < BUMPS:
            self._bump_a_zombie()

    def _move_by_hand(self, figure: Figure, action: Action) -> None:
        assert action.at_mm
        revision = self._referee.revision
        self._put(self._table.nearest(figure, figure.at_mm), figure, action.at_mm)
        self._look()
        self._answer_questions()
        if self._referee.revision == revision:  # the hand overshot, the step was slight, or the camera missed it
            self.tally["drags"] += any(f.name == figure.name and f.camera == "unseen" for f in self._view.figures)
            self._act(action)

    def _follow_orders(self) -> None:
        orders, revision = [order for order in self._view.orders if order.kind != "attack"], self._referee.revision
        self.tally["orders"] += 1
        jobs = self._jobs(orders)
        forgotten = [job for job in jobs if self._luck.random() < FORGETS and not _is_in_the_way(job, jobs)]
        self._do([job for job in jobs if job not in forgotten], revision)
        for _ in range(MOST_MENDS):
            self._answer_questions()
            for _ in range(PATIENCE_S + 4 * len(orders)):
                if self._referee.revision == revision:
                    self._look()
            if self._referee.revision != revision:
                if any("taken as done" in line.text for line in self._view.latest):
                    self._do(forgotten, revision)
                return
            if any(order.check != "done" for order in self._view.orders if order.kind != "attack") and forgotten:
                self._do([forgotten.pop()], revision)
            elif not self._mend_one():
                break
        self.tally["Done taps"] += 1
        self._act(Action(Kind.CONFIRM))

    def _jobs(self, orders: Sequence[OrderView]) -> list[Job]:
        """Pick a miniature for each ordered figure, and say where it ends."""
        jobs: list[Job] = []
        before = cast_of(self._game, self._state)
        for role in (before[name] for name in dict.fromkeys(order.figure for order in orders) if name in before):
            thing = self._table.nearest(role.figure, role.from_mm, [job[0] for job in jobs]) if role.from_mm else None
            jobs.append((thing, role.figure if role.to_mm else None, role.figure.at_mm))
        self._luck.shuffle(jobs)
        return jobs

    def _do(self, jobs: list[Job], revision: int) -> None:
        """Do them in any order that leaves room. The camera sees the table only after every few."""
        while jobs:
            clear = (job for job in jobs if not any(_is_in_the_way(other, [job]) for other in jobs))
            job = next(clear, None)
            thing, figure, at_mm = job or jobs[0]
            jobs.remove(job or jobs[0])
            if figure:
                self._put(thing, figure, at_mm)
            else:
                self._table.take_off(thing)
            if not jobs or (job and self._referee.revision == revision and self._luck.random() < 0.5):
                self._look()

    def _act(self, action: Action) -> None:
        """Tap the tablet, and do what the map then shows: take casualties off, and move what the camera cannot see."""
        before = self._state
        with suppress(RefusedError):
            self._referee.act(action)
        self._shown = None
        self._follow_the_map(before, by_tap=True)

    def _follow_the_map(self, before: State[Any], *, by_tap: bool) -> None:
        was, now = (cast_of(self._game, state) for state in (before, self._state))
        for name, role in was.items():
            is_seen = any(f.name == name and f.camera == "seen" for f in self._view.figures)
            thing = self._table.nearest(role.figure, role.to_mm) if role.to_mm else None
            if thing and name not in now and not self._is_anothers(thing):
                is_in_view = any(thing.covers(one.at_mm) for one in self._view.untagged)
                thing.is_casualty = is_in_view and self._luck.random() < SLOW_TO_CLEAR
                self._table.take_off(None if thing.is_casualty else thing)
            elif thing and name in now:
                thing.kind = kind_of(self._game, now[name].figure) if thing.kind == (name, "") else thing.kind
                at_mm = now[name].from_mm
                is_filled = at_mm and self._table.is_for(self._table.at(at_mm), role.figure)  # by it, or by its like
                if by_tap and at_mm and at_mm != role.to_mm and not is_seen and not (thing.covers(at_mm) or is_filled):
                    self._put(thing, role.figure, at_mm)
        self._look()

    def _is_anothers(self, thing: Thing) -> bool:
        """A casualty's miniature may be wanted at once, as a new zombie."""
        return any(order.reused_mm and thing.covers(order.reused_mm) for order in self._state.orders)

    # Mending what the tablet points out

    def _mend(self) -> None:
        for _ in range(MOST_MENDS):
            self._answer_questions()
            if not self._mend_one():
                return

    def _answer_questions(self) -> None:
        while question := next((dispute for dispute in self._view.disputes if dispute.is_question), None):
            self._tap(self._true_answer(question))

    def _true_answer(self, question: Dispute) -> Button:
        assert question.seen_mm
        there = self._table.at(question.seen_mm)
        named = (
            b
            for b in question.buttons
            if (f := self._state.figures.get(b.action.figure)) and self._table.is_for(there, f)
        )
        return next(named, question.buttons[-1])

    def _mend_one(self) -> bool:
        view = self._view
        errands = [(d.figure, d.seen_mm, d.belongs_mm, d.buttons) for d in view.disputes]
        errands += [(o.figure, o.seen_mm, o.to_mm, o.buttons) for o in view.orders if o.check == "wrong"]
        errands += [(o.figure, None if o.kind == "spawn" else o.path_mm[0], o.to_mm, o.buttons) for o in view.put_back]
        if not errands:
            return False
        name, from_mm, to_mm, buttons = errands[0]
        thing, figure = self._table.at(from_mm or to_mm), self._state.figures.get(name)
        denials = (b for b in (*buttons, *view.put_back_buttons) if b.action.kind in (Kind.IDENTIFY, Kind.TIDIED))
        denial, there = next(denials, None), self._table.at(to_mm)
        is_filled = figure and there is not thing and self._table.is_for(there, figure)
        if from_mm is None and figure and not (thing and thing.kind):
            self._put(None, figure, to_mm)
        elif denial and (from_mm is None or not (thing and thing.kind) or is_filled):
            self._tap(denial)
        elif thing and figure and from_mm != to_mm:
            self._put(
                thing if self._table.is_for(thing, figure) else self._table.nearest(figure, to_mm), figure, to_mm, 1.0
            )
        elif thing:
            self._table.take_off(thing)
        self._look()
        return True

    def _tap(self, button: Button) -> None:
        self.tally["questions"] += 1
        self._act(button.action)

    # The table

    def _look(self) -> None:
        self._now_s += 1
        session, before = self._referee.session, self._state
        known = len(session.journal)
        self._referee.observe({}, 2.0, self._now_s, self._camera.look(self._table.things))
        self._shown = None
        for action in (entry.action for entry in session.journal.actions(known, len(session.journal))):
            if action and action.kind == Kind.MOVE and action.at_mm:
                self.tally["wrong moves"] += not self._table.is_for(
                    self._table.at(action.at_mm), before.figure(action.figure)
                )
        if self._state is not before:
            self._follow_the_map(before, by_tap=False)

    def _put(self, thing: Thing | None, figure: Figure, at_mm: Point, off_mm: float = HAND_OFF_MM) -> None:
        self.tally["moves"] += 1
        self._table.put(thing, figure, at_mm, off_mm)

    def _bump_a_zombie(self) -> None:
        seen = {figure.name for figure in self._view.figures if figure.camera == "seen"}
        zombies = [f for f in self._figures() if self._game.rules.is_automatic(self._state, f) and f.name in seen]
        thing = zombies and self._table.at(self._luck.choice(zombies).at_mm)
        if thing and (at_mm := self._table.room_near(thing.at_mm, 35.0)):
            thing.at_mm = at_mm
            self._look()

    def _figures(self) -> list[Figure]:
        return [role.figure for role in cast_of(self._game, self._state).values() if role.to_mm]

    def _agrees(self) -> bool:
        has_fallen = any(shape.style == "casualty" for shape in self._view.shapes)
        return self._table.agrees_with(self._figures(), has_fallen=has_fallen)


def _is_in_the_way(job: Job, jobs: Sequence[Job]) -> bool:
    return any(other is not job and job[0] and job[0].covers(other[2]) for other in jobs)


def trial(game_id: str, seeds: range, camera: Camera = ModelCamera, most_steps: int = MOST_STEPS) -> Counter[str]:
    tally: Counter[str] = Counter()
    for seed in seeds:
        with tempfile.TemporaryDirectory() as folder:
            tally.update(SloppyPlayer(game_id, seed, folder, camera).play(most_steps))
    return tally


@click.command()
@click.option("--games", default=20, help="Of each rulebook.")
@click.option("--seed", default=1, help="The first game's.")
@click.option("--game", "only", default=None, help="One rulebook. Without it, each that has an enemy.")
@click.option("--rendered", is_flag=True, help="Use the real detector on drawn pictures, which is far slower.")
def benchmark(games: int, seed: int, only: str | None, rendered: bool) -> None:
    print(f"| Game | {' | '.join(COLUMNS)} | questions per 100 moves |")
    for game_id in [only] if only else [each for each in game_ids() if find(each).has_enemy]:
        tally = trial(game_id, range(seed, seed + games), RenderedCamera if rendered else ModelCamera)
        counts = " | ".join(str(tally[column]) for column in COLUMNS)
        print(f"| {game_id} | {counts} | {100 * tally['questions'] / tally['moves']:.2f} |", flush=True)


if __name__ == "__main__":
    benchmark()
