"""Who sits at a game, and what each seat may know and do."""

from collections.abc import Collection, Mapping
from typing import Generic

from engine.core.action import Action, Kind
from engine.core.events import EventKind, Reason
from engine.core.messages import CoreReason
from engine.core.state import Figure, Pending, R, State

HOST = "host"
ONLOOKER = "onlooker"  # in every game, and not among its `seats`: it sees what all of them may see, and does nothing
HOSTS_OWN = (Kind.START, Kind.NEW_GAME, Kind.DICE, Kind.SWITCH)
ANY_SEATS = (Kind.CONFIRM, Kind.TIDIED, Kind.DISMISS, Kind.IDENTIFY)  # these decide nothing


def is_hidden(hidden_from: Collection[str], seat: str) -> bool:
    """Say whether something that is kept from some seats is kept from this one."""
    return bool(hidden_from) if seat == ONLOOKER else seat in hidden_from


class Seating(Generic[R]):
    """A game's seats. Without a subclass, it has one seat and no secrets."""

    blind_seats: tuple[str, ...] = ()  # those that must not see the camera's picture, or tags that are not theirs
    revealing: Collection[EventKind] = ()  # events that show what was hidden, so that to undo one needs consent

    def seats(self, state: State[R]) -> Mapping[str, str]:
        """Return each seat's id and its name for players, the host first. Each gets a link and a view of its own."""
        return {HOST: "Host"}

    def owner(self, state: State[R], figure: Figure | None, roll_kind: str = "") -> str:
        """Return the seat that decides for a figure, or throws this kind of roll for it. With none: whose go it is."""
        return HOST

    def opponents(self, state: State[R], seat: str) -> Collection[str]:
        """Return the seats that lose by it if this one learns something and then undoes."""
        return self.seats(state).keys() - {seat}

    def asked(self, state: State[R], pending: Pending) -> str:
        """Return the seat that the game waits for. An older save may name none."""
        request = pending.request
        figure = state.figures.get(request.figure or pending.action.figure)
        seat = request.seat or self.owner(state, figure, request.kind)
        return seat if seat in self.seats(state) else HOST

    def known_to(self, state: State[R], seat: str) -> State[R]:
        """Return the state less what the seat may not know. It is all that the presenter and `forbids` are given.

        What is said or asked is kept secret with `Context.hiding`.
        """
        return state

    def as_seen_by(self, state: State[R], seat: str) -> State[R]:
        """Return `known_to`, or for the onlooker the state less what any seat may not know."""
        for each in self.seats(state) if seat == ONLOOKER else (seat,):
            state = self.known_to(state, each)
        return state

    def forbids(self, state: State[R], seat: str, action: Action) -> Reason | None:
        """Say why the seat may not do this. It is asked for every button, so it must be quick.

        It is not asked about what the camera sees, nor about answers, dice, overruled rolls and undo: the core
        keeps each of those to its owner.
        """
        return CoreReason.HOSTS_ONLY() if seat != HOST and action.kind in HOSTS_OWN else None
