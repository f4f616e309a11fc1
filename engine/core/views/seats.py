"""What each seat may do and see. All that goes to a device passes through here."""

from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import structs

from engine.core.action import Action, Kind
from engine.core.events import Reason
from engine.core.game import HOST, HOSTS_OWN, ONLOOKER, is_hidden
from engine.core.log import Line
from engine.core.messages import CoreReason
from engine.core.session import rerolls
from engine.core.session.consent import ANSWER_KINDS
from engine.core.session.session import FOLLOW_UP_KINDS, Session
from engine.core.state import State
from engine.core.view import Button, Focus, Menu, OrderView, Prompt, View


def lines_for(lines: Iterable[Line], seat: str) -> tuple[Line, ...]:
    """Return the lines that a seat may read. Choices and facts stay behind, as they may tell more than the words."""
    open_lines = (line for line in lines if not is_hidden(line.hidden_from, seat))
    return tuple(structs.replace(line.without_facts(), choice=None) for line in open_lines)


class Seat:
    """One seat, at one moment of a game."""

    def __init__(self, session: Session[Any], seat: str, state: State[Any] | None = None) -> None:
        self._game, self._state, self._seat = session.game, state or session.state, seat
        self._session = session
        self._missed_some = any(is_hidden(line.hidden_from, seat) for entry in session.recent for line in entry.lines)
        self.known = self._game.seating.as_seen_by(self._state, seat)
        self.is_blind = is_hidden(self._game.seating.blind_seats, seat)
        self._only_watches = seat == ONLOOKER
        # The seat that the game's presenter is asked about. With no secrets, an onlooker is shown the host's table.
        self.shown_as = HOST if self._only_watches and self.known is self._state and not self.is_blind else seat

    def forbids(self, action: Action) -> Reason | None:
        """Say why this seat may not take an action. Answers and dice are their owner's, or the host's."""
        if self._only_watches:
            return CoreReason.ONLY_WATCHES()
        if action.kind in (Kind.GRANT_UNDO, Kind.DENY_UNDO):
            return self._forbids_reply(action)
        if self._is_shut_out:
            return CoreReason.SECRET_CHOICE()
        if action.kind == Kind.IDENTIFY and self.is_blind:
            return CoreReason.HOSTS_ONLY()
        if action.kind in (Kind.UNDO, Kind.ASK_UNDO):
            return self._forbids_undo(action)
        if action.kind in rerolls.KINDS:
            return self.rolls_refusal or self._forbids_overruling(action)
        if action.kind in ANSWER_KINDS:
            return None if self._seat == HOST or self._chooser in ("", self._seat) else self._waiting
        return self._game.seating.forbids(self.known, self._seat, action)

    def _forbids_reply(self, action: Action) -> Reason | None:
        if request := self._session.journal.undo_request:
            is_withdrawn = action.kind == Kind.DENY_UNDO and self._seat == request.seat
            if is_withdrawn or self._seat in request.waiting:
                return None
        return CoreReason.NO_UNDO_ASKED()

    def _forbids_undo(self, action: Action) -> Reason | None:
        """Say why the seat may not so much as ask. Whose consent it needs is for `undoing` to say."""
        if action.kind == Kind.ASK_UNDO and self._session.journal.undo_request:
            return CoreReason.UNDO_ALREADY_ASKED()
        last = next(iter(self._session.undoable), None)
        if not (last and last.action):
            return None
        made = last.lines[0].choice if last.action.kind == Kind.ANSWER else None
        if made and made.seat == self._seat:
            return None
        if self._missed_some and self.is_blind:
            return CoreReason.SECRET_ACTION()
        if last.action.kind in HOSTS_OWN or (self.is_blind and last.action.kind not in FOLLOW_UP_KINDS):
            return self._game.seating.forbids(self.known, self._seat, last.action)  # as good as to do it
        return None

    def _forbids_overruling(self, action: Action) -> Reason | None:
        owner = rerolls.owner_of_roll(self._session.recent, action.roll)
        return None if self._seat in (HOST, owner) else CoreReason.ANOTHERS_DICE(seat=self._name_of(owner))

    @property
    def rolls_refusal(self) -> Reason | None:
        """Why the seat may not look at the last action's rolls, if it may not."""
        if self._is_shut_out:
            return CoreReason.SECRET_CHOICE()
        return CoreReason.SECRET_ACTION() if self._missed_some else None

    def view(self, view: View) -> View:
        view = self._blinded(view) if self.is_blind else view
        if self._seat != HOST and any(button.action.kind == Kind.START for button in view.buttons):
            why = CoreReason.HOST_STARTS().text
            view = structs.replace(view, hint=why, buttons=tuple(structs.replace(b, off=why) for b in view.buttons))
        return structs.replace(
            view,
            seat=self._seat,
            undo_request=None if self._only_watches else view.undo_request,
            latest=lines_for(view.latest, self._seat),
            hushed=bool(self._game.seating.blind_seats),
            buttons=self._buttons(view.buttons),
            menus=self._menus(view.menus),
            prompt=view.prompt and self._prompt(view.prompt),
            orders=tuple(structs.replace(o, buttons=self._buttons(o.buttons)) for o in view.orders),
            disputes=tuple(structs.replace(d, buttons=self._buttons(d.buttons)) for d in view.disputes),
            undo=None if view.undo and self.forbids(view.undo.action) else view.undo,
            put_back=tuple(structs.replace(o, buttons=self._buttons(o.buttons)) for o in view.put_back),
            put_back_buttons=self._buttons(view.put_back_buttons),
        )

    def focus(self, focus: Focus) -> Focus:
        refusal = self.forbids(focus.prompt.action) if focus.prompt else None
        return structs.replace(
            focus,
            lines=(str(refusal),) if refusal and not self._only_watches else focus.lines,
            buttons=self._buttons(focus.buttons),
            menus=self._menus(focus.menus),
            targets=tuple(
                structs.replace(t, buttons=self._buttons(t.buttons), calls=self._buttons(t.calls))
                for t in focus.targets
            ),
            prompt=None if refusal else focus.prompt and self._prompt(focus.prompt),
        )

    def _blinded(self, view: View) -> View:
        """Remove what the core added from the whole table, except for the seat's own figures."""
        own = {name for name, figure in self.known.figures.items() if self._state.figures.get(name) == figure}
        put_back = _unworded([task for task in view.put_back if task.figure in own])
        return structs.replace(
            view,
            blind=True,
            figures=tuple(f if f.name in own else structs.replace(f, camera="unwatched") for f in view.figures),
            untagged=tuple(one for one in view.untagged if one.owner in own),
            pieces=tuple(piece for piece in view.pieces if piece.owner in own),
            shapes=tuple(shape for shape in view.shapes if shape.style != "casualty"),
            orders=_unworded([order for order in view.orders if order.figure in own]),
            disputes=tuple(dispute for dispute in view.disputes if dispute.figure in own and not dispute.is_question),
            put_back=put_back,
            put_back_buttons=view.put_back_buttons if put_back else (),
        )

    @property
    def _is_shut_out(self) -> bool:
        return self._state.pending is not None and is_hidden(self._state.pending.request.hidden_from, self._seat)

    @property
    def _chooser(self) -> str:
        return self._game.seating.asked(self._state, self._state.pending) if self._state.pending else ""

    @property
    def _waiting(self) -> Reason:
        return CoreReason.WAITING_FOR_SEAT(seat=self._name_of(self._chooser))

    def _name_of(self, seat: str) -> str:
        seats = self._game.seating.seats(self._state)
        return seats.get(seat, seats[HOST])

    def _prompt(self, prompt: Prompt) -> Prompt:
        if self._is_shut_out:
            return Prompt(CoreReason.SECRET_CHOICE().text, 0, 0, Action(Kind.ANSWER), ())
        if refusal := self.forbids(prompt.action):
            note = "" if self._only_watches else str(refusal)
            return structs.replace(prompt, count=0, buttons=(), note=note, span=None, tallies=())
        other_seats = self._game.seating.seats(self._state).keys() - {self._seat}
        stands_in = prompt.action.kind in ANSWER_KINDS and self._chooser in other_seats
        note = f"{self._waiting} You may answer for them." if stands_in else ""
        return structs.replace(prompt, buttons=self._buttons(prompt.buttons), note=note)

    def _buttons(self, buttons: Iterable[Button]) -> tuple[Button, ...]:
        """Drop the buttons that the seat may not press. One that is off stays, to be read."""
        if self._only_watches:
            return ()
        return tuple(button for button in buttons if button.off or not self.forbids(button.action))

    def _menus(self, menus: Iterable[Menu]) -> tuple[Menu, ...]:
        return tuple(Menu(menu.title, left) for menu in menus if (left := self._buttons(menu.buttons)))


def _unworded(orders: Sequence[OrderView]) -> tuple[OrderView, ...]:
    """Replace the orders' words, which go by landmarks that may be hidden figures."""
    return tuple(
        structs.replace(order, number=number, text=f"{order.figure}: as the map shows", fix="", exact="", target=None)
        for number, order in enumerate(orders, 1)
    )
