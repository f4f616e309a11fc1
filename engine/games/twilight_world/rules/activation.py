"""Who may act, and what acting costs."""

from engine.core.events import Reason
from engine.core.kit.figures import with_count
from engine.core.state import Figure, amend
from engine.games.twilight_world.messages import Why
from engine.games.twilight_world.state import (
    HIDDEN,
    TASK,
    TASK_LAST_TURN,
    TASK_TURNS,
    GameState,
    Task,
    flagged,
    including,
    is_character,
    is_down,
    mark_done,
)


def must_wait(state: GameState, figure: Figure) -> Reason | None:
    """Return why the figure cannot take even a free action, if it cannot."""
    if is_down(figure):
        return Why.UNCONSCIOUS(figure=figure.name)
    if state.rules.to_act[:1] != (figure.side,):
        return Why.NOT_ITS_TURN(side=figure.side)
    return None


def cannot_act(state: GameState, figure: Figure) -> Reason | None:
    """Return why the figure can do nothing more this turn, if it cannot."""
    rules = state.rules
    if waiting := must_wait(state, figure):
        return waiting
    if figure.name in rules.done:
        return Why.TURN_OVER(figure=figure.name)
    if not is_character(figure) and figure.name not in rules.activated and not rules.points:
        return Why.NO_ACTION_POINT(figure=figure.name)
    return None


def is_fresh(state: GameState, figure: Figure) -> bool:
    """Return whether the figure has its whole action left."""
    return figure.name not in state.rules.activated and not cannot_act(state, figure)


def activate(state: GameState, figure: Figure) -> Figure:
    """Mark the figure as activated, and spend an action point if it needs one. It stops hiding."""
    if figure.name not in state.rules.activated and not is_character(figure):
        amend(state, points=max(state.rules.points - 1, 0))
    amend(state, activated=including(state.rules.activated, figure.name))
    return state.put(flagged(figure, HIDDEN, on=False))


def finish(state: GameState, figure: Figure) -> Figure:
    mark_done(state, figure)
    return activate(state, figure)


def turns_worked(state: GameState, figure: Figure, task: Task, subject: str) -> int:
    """Return how many turns in a row the figure has given to a task, not counting this one."""
    unbroken = figure.noted(TASK) == (task, subject) and figure.count(TASK_LAST_TURN) == state.turn - 1
    return figure.count(TASK_TURNS) if unbroken else 0


def work_on(state: GameState, figure: Figure, task: Task, subject: str) -> int:
    """Give this turn to a task, and return the turns worked so far."""
    turns = turns_worked(state, figure, task, subject) + 1
    figure = with_count(figure, TASK_TURNS, turns).noting(TASK, (task, subject))
    state.put(with_count(figure, TASK_LAST_TURN, state.turn))
    return turns
