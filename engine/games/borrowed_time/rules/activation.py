"""Whose activation it is, and its Action Points."""

from collections.abc import Callable
from typing import NamedTuple

from engine.core.action import Action, RefusedError
from engine.core.kit.figures import with_one, without_one
from engine.core.state import Figure, amend, amend_active
from engine.core.words import counted
from engine.games.borrowed_time.rules.combat import casualties
from engine.games.borrowed_time.state import (
    HUNKERED,
    MARKERS,
    POINTS,
    SPENT,
    Activation,
    GameContext,
    GameState,
    is_down,
)

BEGUN = "activation"


class Offer(NamedTuple):
    """Something that a Survivor may do now, besides moving and attacking."""

    label: str
    action: Action
    points: int
    do: Callable[[GameContext, Figure], object]
    detail: str = ""


def cannot_act(state: GameState, figure: Figure, points: int = 1) -> str:
    if state.stage != "play" or state.rules.phase != "survivors":
        return "It is not the Survivors' phase."
    if is_down(state, figure):
        return f"{figure.name} is Downed, and must be revived first."
    left = figure.count(POINTS)
    if left >= points:
        return ""
    if left:
        return f"That takes {points} AP, and {figure.name} has {left}."
    return f"{figure.name}'s activation is over. Survivors act one at a time, with {counted(3, 'AP', 'AP')} each."


def activate(ctx: GameContext, figure: Figure) -> Figure | None:
    """End whoever was acting. None if the figure is felled by the fire that it starts in."""
    state, name = ctx.state, figure.name
    if state.rules.active.name != name:
        if last := state.figures.get(state.rules.active.name):
            state.put(last.adding(POINTS, -last.count(POINTS)))
        amend(state, active=Activation(name))
    if BEGUN not in figure.noted(SPENT):
        figure = state.put(with_one(without_one(figure, MARKERS, HUNKERED), SPENT, BEGUN))
        casualties.burn(ctx, figure, (figure.at_mm,))
    now = state.figures.get(name)
    return None if now is None or is_down(state, now) else now


def pay(ctx: GameContext, figure: Figure, points: int) -> Figure | None:
    """For anything but a Move, whose unused inches are lost now."""
    if reason := cannot_act(ctx.state, figure, points):
        raise RefusedError(reason)
    if (ready := activate(ctx, figure)) is None:
        return None
    amend_active(ctx.state, stride_mm=0.0, withdrawal_mm=None)
    return ctx.state.put(ready.adding(POINTS, -points))
