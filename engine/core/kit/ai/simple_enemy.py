"""A ready-made enemy for free ground: each figure goes for the nearest foe, and attacks if it is then in contact."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Generic

from engine.core.context import Context
from engine.core.events import Event
from engine.core.kit.ai import enemy
from engine.core.kit.ai.enemy import Intent
from engine.core.kit.ground.battlefield import TOUCH_MM, apart_mm, base_of
from engine.core.kit.ground.movement import Walker
from engine.core.kit.orders import order_attack
from engine.core.messages import CoreEvent
from engine.core.state import Figure, R, State


@dataclass(frozen=True)
class SimpleEnemy(Generic[R]):
    """It plays every figure of one side, against all other sides. Those nearest to a foe go first."""

    side: str
    walker: Callable[[State[R], Figure], Walker]
    move_mm: Callable[[State[R], Figure], float]
    attack: Callable[[Context[R], Figure, Figure], Event]  # rolls an attacker's blow at a victim; returns the outcome

    def intent_of(self, state: State[R], figure: Figure) -> Intent[Figure] | None:
        """Return the intent to go for the nearest foe, or None if there is no foe left."""
        foes = enemy.nearest_first(self._foes(state), [figure])
        return Intent(foes[0], CoreEvent.NEAREST_FOE(target=foes[0].name).text) if foes else None

    def take_turn(self, ctx: Context[R]) -> None:
        """Move and attack with each figure, until all have gone or the game is over."""
        for figure, intent in self._arrivals(ctx):
            given = len(ctx.state.orders)
            outcome = self.attack(ctx, figure, intent.goal)
            order_attack(ctx, figure, intent.goal, outcome.text, intent.why, index=given)

    def forecast(self, ctx: Context[R]) -> None:
        """Give the next turn's orders without rolling, for `Combat.rule_enemy`."""
        for figure, intent in self._arrivals(ctx):
            enemy.forecast_attack(ctx, figure, intent.goal, intent.why)

    def _foes(self, state: State[R]) -> list[Figure]:
        return [figure for figure in state.figures.values() if figure.side != self.side]

    def _arrivals(self, ctx: Context[R]) -> Iterator[tuple[Figure, Intent[Figure]]]:
        """Move the figures one at a time, and yield each that ends in contact with its goal."""
        state = ctx.state
        own = [figure for figure in state.figures.values() if figure.side == self.side]
        for figure in enemy.in_turn(state, enemy.nearest_first(own, self._foes(state))):
            intent = self.intent_of(state, figure)
            if intent is None or state.stage == "over":
                return
            if apart_mm(figure, intent.goal) > TOUCH_MM:
                figure = self._approach(ctx, figure, intent)
            if apart_mm(figure, intent.goal) <= TOUCH_MM:
                yield figure, intent

    def _approach(self, ctx: Context[R], figure: Figure, intent: Intent[Figure]) -> Figure:
        route = self.walker(ctx.state, figure).towards(base_of(intent.goal), self.move_mm(ctx.state, figure))
        arrives = apart_mm(figure.moved_to(route.points_mm[-1]), intent.goal) <= TOUCH_MM
        if arrives or route.cost_mm >= enemy.LEAST_MOVE_MM:
            return enemy.advance(ctx, figure, intent, route.points_mm)
        return figure
