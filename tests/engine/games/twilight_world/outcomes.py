"""Read what an action did, or why it was refused, by kind of message."""

from tests.engine.answering import take
from tests.engine.tables import GAME, refusal


def causes(state, action):
    """Return the reasons why the action is refused, by kind."""
    return {cause.kind: cause for cause in refusal(state, action).causes}


def play(state, action, *throws):
    """Return the state after the action and its dice, and the facts of each event, by its kind's id."""
    state, lines = take(GAME, state, action, *throws)
    return state, {line.event: line.facts for line in lines}


def event(kind, state, action, *throws):
    """Return the facts of the action's last event of this kind."""
    return play(state, action, *throws)[1][kind.id]
