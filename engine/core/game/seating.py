"""Who sits at a game, and what each seat may know and do."""

from collections.abc import Collection, Mapping
from typing import Generic

from engine.core.action import Action, Kind
from engine.core.events import Reason
from engine.core.messages import CoreReason
from engine.core.state import R, State

HOST = "host"
ONLOOKER = "onlooker"  # in every game, and not among its `seats`: it sees what all of them may see, and does nothing
HOSTS_OWN = (Kind.NEW_GAME, Kind.DICE, Kind.SWITCH)
ANY_SEATS = (Kind.ROLL, Kind.CONFIRM, Kind.TIDIED, Kind.DISMISS, Kind.IDENTIFY)  # these decide nothing


def is_hidden(hidden_from: Collection[str], seat: str) -> bool:
    """Say whether something that is kept from some seats is kept from this one."""
    return bool(hidden_from) if seat == ONLOOKER else seat in hidden_from


class Seating(Generic[R]):
    """A game's seats. Without a subclass, it has one seat and no secrets."""

    blind_seats: tuple[str, ...] = ()  # those that must not see the camera's picture, or tags that are not theirs

    def seats(self, state: State[R]) -> Mapping[str, str]:
        """Return each seat's id and its name for players, the host first. Each gets a link and a view of its own."""
        return {HOST: "Host"}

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

        It is not asked about what the camera sees, nor about the answer to a choice, which is its own seat's or the
        host's. A seat may always undo its own answer.
        """
        return CoreReason.HOSTS_ONLY() if seat != HOST and action.kind in HOSTS_OWN else None
