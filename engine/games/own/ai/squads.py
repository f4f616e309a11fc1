"""An enemy unit's go. The first of it to act picks the target and sets the pace, and the rest keep up."""

import math
from functools import partial

from engine.core.kit.ai.enemy import LEAST_MOVE_MM
from engine.core.kit.ground.facing import arrived
from engine.core.kit.units import groups_of, unit_of
from engine.core.state import Figure
from engine.games.own.ai.deeds import Plan
from engine.games.own.data.vocabulary import Behaviour
from engine.games.own.rules import activation
from engine.games.own.rules.book import Book, foes_of
from engine.games.own.rules.formations import are_together, coherency_mm
from engine.games.own.rules.sight import in_contact, range_mm
from engine.games.own.state import GameState


class Squad:
    """A figure that is in no unit is a squad by itself, which limits nothing."""

    def __init__(self, book: Book, state: GameState) -> None:
        self._book, self._state, self._target = book, state, ""
        self.acted: list[str] = []

    def pace_mm(self, figure: Figure) -> float:
        """The leader goes as far as the slowest can, or half as far while the unit is split."""
        if not figure.unit or self._mates():
            return math.inf
        unit = unit_of(self._state, figure)
        moves_mm = filter(None, (self._book.move_mm(self._state, one) for one in unit))
        is_split = len(groups_of(unit, partial(are_together, self._book, self._state))) > 1
        return min(moves_mm, default=math.inf) / (2 if is_split else 1)

    def allows(self, line: Behaviour, subject: Figure | None) -> bool:
        """Say whether a line may be about this foe. Whoever touches one may still fight it."""
        is_free = self._target not in self._state.figures or line.when in ("touching", "hears")
        return is_free or subject is None or subject.name == self._target

    def chose(self, figure: Figure, subject: Figure | None) -> None:
        if figure.unit and subject and self._target not in self._state.figures:
            self._target = subject.name

    def kept_together(self, figure: Figure, plan: Plan, why: str) -> tuple[Plan, str]:
        """Replace a plan that leaves the figure apart from all who have acted, unless it is in a fight."""
        book, state, mates = self._book, self._state, self._mates()
        if not mates or plan.climb or any(in_contact(book, state, figure, foe) for foe in foes_of(state, figure)):
            return plan, why
        there = arrived(book.arena, state, figure, plan.route) if plan.route else figure
        move_mm = activation.next_move_mm(book, state, figure)
        if not move_mm or any(are_together(book, state, there, mate) for mate in mates):
            return plan, why
        mate = min(mates, key=lambda mate: range_mm(book, state, there, mate))
        route = book.arena.towards(state, figure, mate, move_mm, coherency_mm(book, state) / 2)
        if route.cost_mm < LEAST_MOVE_MM:
            return Plan(victim=plan.victim), why
        return Plan(route, plan.goal, plan.victim if plan.route else None), f"It keeps with the rest of {figure.unit}."

    def _mates(self) -> list[Figure]:
        return [self._state.figures[name] for name in self.acted if name in self._state.figures]
