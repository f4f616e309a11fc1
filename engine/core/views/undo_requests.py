"""Show a seat its way to undo, and the request for an undo that is open."""

from typing import Any

from engine.core.action import Action, Kind
from engine.core.game import HOST, is_hidden
from engine.core.log import Line
from engine.core.session.session import Session
from engine.core.session.undoing import names
from engine.core.view import Button, Prompt
from engine.core.views.undo_caption import undo_caption
from engine.core.words import listed

NOTES_SHOWN = 2
AGREE, REFUSE = Button("Allow the undo", Action(Kind.GRANT_UNDO)), Button("Refuse", Action(Kind.DENY_UNDO))
WITHDRAW = Button("Never mind", Action(Kind.DENY_UNDO))
FORCE = Button("Undo without consent", Action(Kind.UNDO), "The story will say so")


def undo_button(session: Session[Any], seat: str) -> Button | None:
    """A host whose page is the only one in use has nobody to ask."""
    if not session.recent or session.journal.undo_request:
        return None
    caption, is_alone = undo_caption(session.undoable), seat == HOST and not session.journal.has_guests
    if not is_alone and session.must_agree(seat):
        return Button("Ask to undo", Action(Kind.ASK_UNDO), caption)
    return Button("Undo", Action(Kind.UNDO), caption)


def request_prompt(session: Session[Any], seat: str) -> Prompt | None:
    if not (request := session.journal.undo_request):
        return None
    is_blind = is_hidden(session.game.seating.blind_seats, seat)  # a caption may name a hidden figure
    step = "The last step" if is_blind else undo_caption(session.undoable)
    text = f"Undo for {names(session, request.seat)[0]}? {step}{'' if step.endswith('…') else '.'}"
    if seat in request.waiting:
        note = "It takes back a decision of yours, or something that has been seen."
        return Prompt(text, 0, 0, AGREE.action, (AGREE, REFUSE), note=note)
    buttons = (*([WITHDRAW] if seat == request.seat else []), *([FORCE] if seat == HOST else []))
    note = f"Waiting for {listed(names(session, *request.waiting))}."
    return Prompt(text, 0, 0, AGREE.action, buttons, note=note)


def fresh_notes(session: Session[Any]) -> tuple[Line, ...]:
    """Return the last few notes, if the game has not moved on since."""
    journal = session.journal
    return tuple(line for place, line in journal.notes[-NOTES_SHOWN:] if place == len(journal))
