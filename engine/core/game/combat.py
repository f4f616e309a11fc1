"""Rulings on a position, for `tablesight ask`."""

from abc import ABC, abstractmethod
from fractions import Fraction
from typing import Generic, Literal

from msgspec import Struct

from engine.core.context import Context
from engine.core.state import Figure, R, State
from engine.geometry.plane import Point


class ShotRuling(Struct, frozen=True):
    distance: float
    unit: Literal["squares", "inches", "cm", "feet", "hexes"]
    in_range: bool
    sight: Literal["clear", "obscured", "blocked"]
    obstructed_by: tuple[str, ...]
    kill_chance: Fraction | None  # none: it hangs on a number that nobody has entered
    weapon: str
    reasons: tuple[str, ...]
    hidden: float | None = None  # the share of the target that cannot be seen, if sight goes by true height


class BlastRuling(Struct, frozen=True):
    caught: tuple[str, ...]
    shielded: tuple[str, ...]
    reasons: tuple[str, ...]


class Combat(ABC, Generic[R]):
    """A game's answers for `tablesight ask`. A question that makes no sense in this game raises `InputError`."""

    @abstractmethod
    def rule_shot(self, state: State[R], shooter: Figure, target: Figure, weapon: str | None) -> ShotRuling: ...

    @abstractmethod
    def rule_blast(self, state: State[R], weapon: str, thrower: Figure | None, at_mm: Point) -> BlastRuling: ...

    @abstractmethod
    def rule_enemy(self, ctx: Context[R]) -> None:
        """Give the enemy's next orders, without spawns or purchases."""
