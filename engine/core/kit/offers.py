"""Offers: what a figure may do now, besides moving and attacking."""

from collections.abc import Callable, Iterable
from typing import Generic

from msgspec import Struct, structs

from engine.core.action import Action, RefusedError
from engine.core.context import Context
from engine.core.events import Event, Reason
from engine.core.kit.ground.placement import spot_of
from engine.core.messages import CoreReason
from engine.core.state import Figure, R
from engine.geometry.plane import Point


class AtPlace(Struct, Generic[R], frozen=True):
    """An offer's effect that needs a place, which the player taps when shown the `prompt`."""

    prompt: Event
    do: Callable[[Context[R], Figure, Point], object]


class Offer(Struct, Generic[R], frozen=True):
    """An action that a figure may take now, with its button's words and the function that carries it out."""

    label: Event
    action: Action
    do: Callable[[Context[R], Figure], object] | AtPlace[R]
    detail: Event | None = None
    cost: int = 1  # in the game's own unit, such as action points. The game charges it
    menu: Event | None = None  # the title of the menu that it is folded into, if any
    primary: bool = False

    def take(self, ctx: Context[R], figure: Figure) -> None:
        if isinstance(self.do, AtPlace):
            self.do.do(ctx, figure, spot_of(self.action))
        else:
            self.do(ctx, figure)


def find_offer(offers: Iterable[Offer[R]], action: Action, refusal: Reason | None = None) -> Offer[R]:
    """Return the offer that an action names, with the place that the player tapped. Refuse if there is none."""
    for offer in offers:
        # Only an offer that is fixed to a place is told from others by it.
        is_fixed = offer.action.at_mm is not None and not isinstance(offer.do, AtPlace)
        if action == (offer.action if is_fixed else structs.replace(offer.action, at_mm=action.at_mm)):
            return structs.replace(offer, action=action)
    raise RefusedError(refusal or CoreReason.NOT_ON_OFFER(figure=action.figure))
