"""Who may act, and what acting costs."""

from collections.abc import Callable
from typing import NamedTuple

from engine.core.action import Action
from engine.core.state import Figure, amend
from engine.games.twilight_world.state import (
    HIDDEN,
    TASK,
    TASK_LAST_TURN,
    TASK_TURNS,
    GameContext,
    GameState,
    flagged,
    is_character,
    is_down,
    record,
)


class Offer(NamedTuple):
    """Something that a figure may do now. The button and the rule that allows it are one and the same."""

    label: str
    detail: str
    action: Action
    do: Callable[[GameContext, Figure], None]
    is_free: bool = False  # otherwise it is the figure's action for the turn


def is_waiting(state: GameState, figure: Figure) -> str:
    """Why the figure cannot do even what is free, if so."""
    if is_down(figure):
        return f"{figure.name} is unconscious."
    if state.rules.to_act[:1] != (figure.side,):
        return f"It is not the turn of the {figure.side}."
    return ""


def cannot_act(state: GameState, figure: Figure) -> str:
    """Why the figure can do nothing more this turn, if so."""
    rules = state.rules
    if waiting := is_waiting(state, figure):
        return waiting
    if figure.name in rules.done:
        return f"{figure.name}'s turn is over: one move or one attack a turn."
    if not is_character(figure) and figure.name not in rules.activated and not rules.points:
        return f"{figure.name} needs an action point, and the side has none. Leaders give them (book)."
    return ""


def is_fresh(state: GameState, figure: Figure) -> bool:
    """It has its whole action left."""
    return figure.name not in state.rules.activated and not cannot_act(state, figure)


def activate(state: GameState, figure: Figure) -> Figure:
    """Spend an action point if it needs one. Whatever it does, it is no longer hiding."""
    if figure.name not in state.rules.activated and not is_character(figure):
        amend(state, points=max(state.rules.points - 1, 0))
    record(state, "activated", figure.name)
    return state.put(flagged(figure, HIDDEN, on=False))


def finish(state: GameState, figure: Figure) -> Figure:
    record(state, "done", figure.name)
    return activate(state, figure)


def turns_worked(state: GameState, figure: Figure, *task: str) -> int:
    """On a task that takes several turns in a row, not counting this one."""
    unbroken = figure.noted(TASK) == task and figure.count(TASK_LAST_TURN) == state.turn - 1
    return figure.count(TASK_TURNS) if unbroken else 0


def work(state: GameState, figure: Figure, *task: str) -> int:
    """Give this turn to a task. Gives the turns worked so far."""
    turns = turns_worked(state, figure, *task) + 1
    figure = figure.adding(TASK_TURNS, turns - figure.count(TASK_TURNS)).noting(TASK, task)
    state.put(figure.adding(TASK_LAST_TURN, state.turn - figure.count(TASK_LAST_TURN)))
    return turns
