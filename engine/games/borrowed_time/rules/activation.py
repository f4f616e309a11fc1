"""Track which Survivor is acting, and spend its Action Points."""

from engine.core.action import RefusedError
from engine.core.events import Reason
from engine.core.kit.figures import with_count, with_one, without_one
from engine.core.state import Figure, amend, amend_active
from engine.games.borrowed_time.messages import Why
from engine.games.borrowed_time.rules.combat import casualties
from engine.games.borrowed_time.state import (
    BEGUN,
    HUNKERED,
    MARKERS,
    POINTS,
    SPENT,
    Activation,
    GameContext,
    GameState,
    has_spent,
    is_down,
)


def cannot_act(state: GameState, figure: Figure, points: int = 1) -> Reason | None:
    if state.stage != "play" or state.rules.phase != "survivors":
        return Why.WRONG_PHASE()
    if is_down(state, figure):
        return Why.DOWNED(figure=figure.name)
    left = figure.count(POINTS)
    if left >= points:
        return None
    if left:
        return Why.TOO_FEW_POINTS(points=points, figure=figure.name, left=left)
    return Why.ACTIVATION_OVER(figure=figure.name)


def activate(ctx: GameContext, figure: Figure) -> Figure | None:
    """Make the figure the active one, and return it. Return None if it starts in a fire that fells it."""
    state, name = ctx.state, figure.name
    if state.rules.active.name != name:
        if last := state.figures.get(state.rules.active.name):
            state.put(with_count(last, POINTS, 0))
        amend(state, active=Activation(name))
    if not has_spent(figure, BEGUN):
        figure = state.put(with_one(without_one(figure, MARKERS, HUNKERED), SPENT, BEGUN))
        casualties.burn(ctx, figure, (figure.at_mm,))
    now = state.figures.get(name)
    return None if now is None or is_down(state, now) else now


def pay(ctx: GameContext, figure: Figure, points: int) -> Figure | None:
    """Activate the figure and spend AP on an action other than a Move. The rest of its last Move is lost."""
    if reason := cannot_act(ctx.state, figure, points):
        raise RefusedError(reason)
    if (ready := activate(ctx, figure)) is None:
        return None
    amend_active(ctx.state, stride_mm=0.0, withdrawal_mm=None)
    return ctx.state.put(ready.adding(POINTS, -points))
