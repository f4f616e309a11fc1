"""Heat: the noise that the Director spends on zombies."""

from engine.core.events import Event
from engine.core.state import amend
from engine.games.borrowed_time.messages import Told
from engine.games.borrowed_time.state import GameContext


def add_heat(ctx: GameContext, heat: int, cause: Event) -> None:
    if heat:
        amend(ctx.state, heat=min(ctx.state.rules.heat + heat, ctx.state.rules.plan.max_heat))
        ctx.emit(Told.HEAT_ADDED(heat=heat, cause=cause, total=ctx.state.rules.heat))
