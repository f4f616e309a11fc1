"""Undo at a table with several seats: ask those who must agree, and put what comes of it in the story."""

from typing import Any

from msgspec import structs

from engine.core.action import Action, Kind, RefusedError
from engine.core.events import Event
from engine.core.game import HOST
from engine.core.log import Line
from engine.core.messages import CoreEvent, CoreReason
from engine.core.session.journal import UndoRequest
from engine.core.session.session import Session

KINDS = (Kind.UNDO, Kind.ASK_UNDO, Kind.GRANT_UNDO, Kind.DENY_UNDO)


def take(session: Session[Any], action: Action, seat: str, command: str = "") -> bool:
    """Take an action of one of `KINDS` that the seat may take, and say whether anything was undone."""
    if action.kind in (Kind.UNDO, Kind.ASK_UNDO):
        return _begin(session, seat, command, asks=action.kind == Kind.ASK_UNDO)
    if not (request := session.journal.undo_request):
        raise RefusedError(CoreReason.NO_UNDO_ASKED())
    asker, name = names(session, request.seat)[0], names(session, seat)[0]
    if action.kind == Kind.DENY_UNDO:
        event = CoreEvent.UNDO_WITHDRAWN(seat=name) if seat == request.seat else CoreEvent.UNDO_DENIED(seat=name)
        session.note(_line(session, event), seat, command)
    elif waiting := tuple(other for other in request.waiting if other != seat):
        line = _line(session, CoreEvent.UNDO_AGREED(seat=name))
        session.note(line, seat, command, structs.replace(request, waiting=waiting))
    else:
        event = CoreEvent.UNDONE_BY_CONSENT(seat=asker, others=names(session, *session.must_agree(request.seat)))
        session.undo_last_action(command, _line(session, event))
        return True
    return False


def _begin(session: Session[Any], seat: str, command: str, *, asks: bool) -> bool:
    others = session.must_agree(seat)
    if others and asks:
        event = CoreEvent.UNDO_ASKED(seat=names(session, seat)[0])
        session.note(_line(session, event), seat, command, UndoRequest(seat, others))
        return False
    if others and seat != HOST:
        raise RefusedError(CoreReason.UNDO_NEEDS_CONSENT(others=names(session, *others)))
    forced = _line(session, CoreEvent.UNDONE_BY_HOST(others=names(session, *others))) if others else None
    session.undo_last_action(command, forced)
    return True


def names(session: Session[Any], *seats: str) -> list[str]:
    known = session.game.seating.seats(session.state)
    return [known[seat] for seat in seats]


def _line(session: Session[Any], event: Event) -> Line:
    return Line.of(event, loud=True, turn=session.state.turn)
