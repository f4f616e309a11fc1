"""Ready-made parts for a simple game on free ground: range and sight, an automatic player, and rulings."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic

from engine.core.action import Action, Kind
from engine.core.context import Context
from engine.core.game import BlastRuling, Combat, ShotRuling
from engine.core.kit.ai.enemy import LEAST_MOVE_MM
from engine.core.kit.ai.simple_enemy import SimpleEnemy
from engine.core.kit.combat.attacks import Attacks, S, W
from engine.core.kit.combat.shots import Shot
from engine.core.kit.ground.battlefield import TOUCH_MM, Battlefield, T, apart_mm, base_of
from engine.core.kit.ground.movement import Walker
from engine.core.messages import CoreReason
from engine.core.state import Figure, R, State
from engine.geometry.bases import Base
from engine.geometry.plane import Point
from storage.errors import InputError
from storage.names import pick

SPARE_MM = 2.0  # a route that is measured again may come out a hair longer


def simple_shot(field: Battlefield[T], attacker: Figure, target: Figure, weapon: W, range_mm: float) -> Shot[W]:
    """Judge range from edge to edge, and sight between any parts of the two bases. Figures do not block it."""
    gap_mm, bases = apart_mm(attacker, target), (base_of(attacker), base_of(target))
    in_range, line_mm = gap_mm <= range_mm + TOUCH_MM, field.walls.sight_line(*bases)
    faults = [] if in_range else [CoreReason.OUT_OF_RANGE(gap_mm=gap_mm, weapon=weapon.name, range_mm=range_mm)]
    if line_mm is None:
        names = [field.screens[index].name for index in field.walls.in_the_way(*bases)[0]]
        faults.append(CoreReason.SIGHT_BLOCKED(blockers=names or ["terrain"]))
    return Shot(attacker, target, weapon, in_range, line_mm, tuple(faults))


@dataclass(frozen=True)
class SimplePlayer(Generic[R, W, S]):
    """It plays one side. Each figure makes its best attack if it has one, and otherwise heads for its goal."""

    side: str
    attacks: Attacks[R, W, S]
    walker: Callable[[State[R], Figure], Walker]
    move_mm: Callable[[State[R], Figure], float]  # how far the figure may still go this turn
    goal_mm: Callable[[State[R], Figure], Point]

    def next_action(self, state: State[R]) -> Action:
        for figure in (each for each in state.figures.values() if each.side == self.side):
            if action := self._attack(state, figure) or self._move(state, figure):
                return action
        return Action(Kind.END_TURN)

    def _attack(self, state: State[R], figure: Figure) -> Action | None:
        attacks, near = self.attacks, self.attacks.nearest_foes(state, figure)
        shots = [shot for w in attacks.weapons(state, figure) for shot in attacks.open_shots(state, figure, w, near)]
        return max(shots, key=lambda shot: attacks.merit(state, shot)).action() if shots else None

    def _move(self, state: State[R], figure: Figure) -> Action | None:
        far_mm = self.move_mm(state, figure) - SPARE_MM - state.error_mm  # settling may shift the end, too
        if far_mm < LEAST_MOVE_MM:
            return None
        route = self.walker(state, figure).towards(Base(self.goal_mm(state, figure), 0), far_mm)
        return Action(Kind.MOVE, figure.name, at_mm=route.points_mm[-1]) if route.cost_mm >= LEAST_MOVE_MM else None


@dataclass(frozen=True)
class SimpleCombat(Combat[R], Generic[R, W, S]):
    """Answers for `tablesight ask`, in a game that has no blasts."""

    attacks: Attacks[R, W, S]
    enemy: SimpleEnemy[R]

    def rule_shot(self, state: State[R], shooter: Figure, target: Figure, weapon: str | None) -> ShotRuling:
        attacks = self.attacks
        carried = {each.name: each for each in attacks.weapons(state, shooter)}
        if not carried:
            raise InputError(f"{shooter.name} has no weapon.")
        used = carried[pick(weapon, carried, "weapon")] if weapon else attacks.best_weapon(state, shooter, target)
        shot = attacks.judge(state, shooter, target, used)
        return shot.ruling(attacks.kill_chance(state, shot), attacks.explain(state, shot))

    def rule_blast(self, state: State[R], weapon: str, thrower: Figure | None, at_mm: Point) -> BlastRuling:
        raise InputError("No weapon in this game has a blast.")

    def rule_enemy(self, ctx: Context[R]) -> None:
        self.enemy.forecast(ctx)
