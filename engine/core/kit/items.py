"""Items that figures carry as entries of a note, hand to each other, drop and pick up."""

from collections.abc import Iterable
from typing import Protocol, TypeVar

from msgspec import Struct

from engine.core.action import Action, Kind
from engine.core.context import Context
from engine.core.kit.figures import with_one, without_one
from engine.core.kit.offers import Offer
from engine.core.messages import CoreEvent
from engine.core.state import Figure, NoteKey, R, State, amend
from engine.geometry.plane import Point


class Dropped(Struct, frozen=True):
    """An item that lies on the table."""

    item: str
    at_mm: Point


class HasDropped(Protocol):
    """A game's own state, if it has a field for the items on the table."""

    @property
    def dropped(self) -> tuple[Dropped, ...]: ...


D = TypeVar("D", bound=HasDropped)


def hand_over(state: State[R], giver: Figure, taker: Figure, note: NoteKey, item: str) -> None:
    state.put(without_one(giver, note, item))
    state.put(with_one(taker, note, item))


def drop(state: State[D], items: Iterable[str], at_mm: Point) -> None:
    """Put items on the table. The caller takes them from whoever had them."""
    amend(state, dropped=(*state.rules.dropped, *(Dropped(item, at_mm) for item in items)))


def pick_up_offer(figure: Figure, dropped: Dropped, note: NoteKey, *, cost: int = 1, loud: bool = False) -> Offer[D]:
    """Return an offer to move an item from the table into one of the figure's notes."""

    def pick_up(ctx: Context[D], taker: Figure) -> None:
        lying = list(ctx.state.rules.dropped)
        lying.remove(dropped)
        amend(ctx.state, dropped=tuple(lying))
        ctx.state.put(with_one(taker, note, dropped.item))
        ctx.emit(CoreEvent.PICKED_UP(figure=taker.name, item=dropped.item), loud=loud)

    action = Action(Kind.PICK_UP, figure.name, tool=dropped.item)
    return Offer(CoreEvent.PICK_UP(item=dropped.item), action, pick_up, cost=cost)
