"""Turn offers and overrides into buttons and menus."""

from collections.abc import Callable, Iterable
from typing import Any

from engine.core.action import Action, Kind
from engine.core.events import Event
from engine.core.kit.ground.close_enough import CHOICES, TENTHS
from engine.core.kit.offers import AtPlace, Offer
from engine.core.kit.overrides import Override, Overrides
from engine.core.state import R, State
from engine.core.view import Button, Menu


def offer_buttons(
    offers: Iterable[Offer[R]], price: Callable[[Offer[R]], str] | None = None
) -> tuple[tuple[Button, ...], tuple[Menu, ...]]:
    """Return the buttons that a card shows, and the menus that hold the rest. `price` words an offer's cost."""
    groups: dict[Event | None, list[Button]] = {}
    for offer in offers:
        detail = " · ".join(filter(None, (price(offer) if price else "", _text(offer.detail))))
        placing = offer.do.prompt.text if isinstance(offer.do, AtPlace) else ""
        button = Button(offer.label.text, offer.action, detail, offer.primary, placing=placing)
        groups.setdefault(offer.menu, []).append(button)
    menus = tuple(Menu(title.text, tuple(buttons)) for title, buttons in groups.items() if title)
    return tuple(groups.get(None, ())), menus


def override_menus(overrides: Overrides[R]) -> tuple[Menu, ...]:
    """Return a menu for each group of overrides that is not empty."""
    return tuple(Menu(title.text, tuple(map(_override_button, group))) for title, group in overrides.items() if group)


def _override_button(override: Override[R]) -> Button:
    detail, confirm, placing = _text(override.detail), _text(override.confirm), _text(override.placing)
    return Button(
        str(override.label), override.action, detail, chosen=override.chosen, confirm=confirm, placing=placing
    )


def _text(event: Event | None) -> str:
    return event.text if event else ""


def close_enough_menu(state: State[Any]) -> Menu:
    now = round(state.close_enough_mm * TENTHS)
    buttons = (Button(label, Action(Kind.CLOSE_ENOUGH, numbers=(n,)), chosen=n == now) for n, label in CHOICES.items())
    return Menu("Close enough to an ordered place", tuple(buttons))
