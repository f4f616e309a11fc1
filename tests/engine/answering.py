"""Take an action in any game, and answer the rolls and choices that it asks for."""

from engine.core.action import Action
from engine.core.session.step import step


def take(game, state, action, *answers):
    """Return the state after the action and its answers, and the lines that they log."""
    state, lines = step(game, state, action)
    state, more = give(game, state, *answers)
    return state, lines + more


def give(game, state, *answers):
    """Answer what is pending, and return the state and the lines logged.

    A tuple is the faces of a roll, and a list their names. A string is an option's label, and a number is itself.
    """
    lines = []
    for answer in answers:
        state, more = step(game, state, _reply(state, answer))
        lines += more
    return state, lines


def _reply(state, answer):
    if isinstance(answer, tuple):
        return Action("roll", numbers=answer)
    request = state.pending.request
    if isinstance(answer, list):
        return Action("roll", numbers=tuple(request.names.index(name) + 1 for name in answer))
    labels = [option.label for option in request.options]
    return Action("answer", numbers=(labels.index(answer) if isinstance(answer, str) else answer,))
