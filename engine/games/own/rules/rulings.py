"""Answers for `tablesight ask`."""

from collections.abc import Callable
from dataclasses import dataclass

from msgspec import structs

from engine.core.game import BlastRuling, Combat, ShotRuling
from engine.core.state import Figure
from engine.core.words import counted
from engine.games.own.rules.book import Arm
from engine.games.own.rules.shots import OwnAttacks
from engine.games.own.rules.templates import blast_at
from engine.games.own.state import GameContext, GameState, Round
from engine.geometry.plane import Point
from storage.errors import InputError
from storage.names import pick


@dataclass(frozen=True)
class Rulings(Combat[Round]):
    judge: OwnAttacks
    forecast: Callable[[GameContext], None]

    def rule_shot(self, state: GameState, shooter: Figure, target: Figure, weapon: str | None) -> ShotRuling:
        judge, book = self.judge, self.judge.book
        if not weapon and not book.weapons(shooter):
            raise InputError(f"{shooter.name} has no weapon. Name one with --weapon.")
        shot = judge.judge(
            state, shooter, target, self._arm(weapon) if weapon else judge.best_weapon(state, shooter, target)
        )
        ruling = shot.ruling(judge.kill_chance(state, shot), judge.explain(state, shot))
        distance = round(shot.gap_mm / book.unit_mm(state), 4)
        whole = int(distance) if distance % 1 == 0 and book.file.space != "free" else distance
        return structs.replace(ruling, distance=whole, unit=book.unit, hidden=shot.seen.hidden)

    def rule_blast(self, state: GameState, weapon: str, thrower: Figure | None, at_mm: Point) -> BlastRuling:
        arm = self._arm(weapon)
        if not arm.numbers.is_template:
            raise InputError(f"The {arm.name} has no blast, cone or line. Ask about a shot instead.")
        if thrower is None and not arm.numbers.blast:
            raise InputError(f"The {arm.name} has a direction. Say who uses it, with --from.")
        blast = blast_at(self.judge.book, state, thrower, arm, at_mm)
        return blast.ruling(f"With no scatter, it catches {counted(len(blast.caught), 'figure')}.")

    def rule_enemy(self, ctx: GameContext) -> None:
        self.forecast(ctx)

    def _arm(self, typed: str) -> Arm:
        weapons = self.judge.book.file.weapons
        return Arm(name := pick(typed, weapons, "weapon"), weapons[name])
