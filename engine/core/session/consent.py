"""Whose each logged action is, and who must agree before it is taken back."""

from collections.abc import Sequence
from typing import Any

from engine.core.action import Action, Kind
from engine.core.game import HOST, Game
from engine.core.log import Line
from engine.core.session import rerolls
from engine.core.session.journal import Entry
from engine.core.state import State

ANSWER_KINDS = (Kind.ROLL, Kind.ANSWER)
CALL_KINDS = (Kind.CALL, Kind.ALLOW, Kind.CONFIRM)  # the host makes these as itself, whoever's go it is


def owner_of(game: Game[Any], state: State[Any], logged: Sequence[Entry], action: Action, sender: str) -> str:
    """Return the seat that an action is taken for. Only the host, and the camera (no `sender`), act for others."""
    seating = game.seating
    if action.kind in ANSWER_KINDS and state.pending:
        return seating.asked(state, state.pending)
    if action.kind in rerolls.KINDS:
        return rerolls.owner_of_roll(logged, action.roll)
    if sender not in ("", HOST) or (sender and action.kind in CALL_KINDS):
        return sender
    figure = state.figures.get(action.figure)
    seat = HOST if figure and game.rules.is_automatic(state, figure) else seating.owner(state, figure)
    return HOST if seat == HOST or seating.forbids(seating.known_to(state, seat), seat, action) else seat


def must_agree(
    game: Game[Any], state: State[Any], logged: Sequence[Entry], undone: Sequence[Entry], seat: str
) -> tuple[str, ...]:
    """Return the other seats that must agree before `seat` takes back the last entries of a logged action.

    They are those who decided any of it, and if it showed something new, their opponents too.
    """
    seats = game.seating.seats(state)
    if len(seats) < 2:
        return ()
    decided = [entry for entry in undone if entry.action and entry.action.kind != Kind.RETAG]
    owners = {owner if (owner := _owner(entry)) in seats else HOST for entry in decided}
    if _reveals(game, logged[: len(logged) - len(undone)], undone):
        owners |= {other for owner in owners for other in game.seating.opponents(state, owner)}
    return tuple(other for other in seats if other in owners and other != seat)


def _owner(entry: Entry) -> str:
    """Return an entry's seat. An older save names one only on a choice."""
    is_answer = entry.action and entry.action.kind == Kind.ANSWER
    return entry.seat or next((line.choice.seat for line in entry.lines if is_answer and line.choice), HOST)


def _reveals(game: Game[Any], earlier: Sequence[Entry], undone: Sequence[Entry]) -> bool:
    """Say whether the entries showed dice, a draw, a hidden thing, or a secret choice that waited for theirs."""
    lines, telling = _lines(undone), {kind.id for kind in game.seating.revealing}
    return (
        any(line.roll or line.event in telling for line in lines)
        or any(change.path == ("throws",) for entry in undone for change in entry.changes)
        or (_has_secret(lines) and _has_secret(_lines(earlier)))
    )


def _lines(entries: Sequence[Entry]) -> list[Line]:
    return [line for entry in entries for line in entry.lines]


def _has_secret(lines: Sequence[Line]) -> bool:
    return any(line.choice and line.choice.secret for line in lines)
