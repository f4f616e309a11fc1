"""Turn the rules' offers and overrides into buttons and menus."""

from collections.abc import Iterable

from engine.core.view import Button, Menu
from engine.games.zeds_and_ragers.rules import other_actions, skills
from engine.games.zeds_and_ragers.rules.other_actions import Offer
from engine.games.zeds_and_ragers.rules.overrides import Group, Override
from engine.games.zeds_and_ragers.state import GameState

MENU_TITLES: dict[Group, str] = {
    "zombie": "Overrule its markers",
    "guard": "When it is hit in melee",
    "condition": "Pace, markers and wounds",
    "gear": "Change its gear",
    "event": "Your own events",
    "cover": "Cover: tap a piece to change it",
}


def override_menus(overrides: Iterable[Override]) -> tuple[Menu, ...]:
    groups: dict[Group, list[Button]] = {}
    for each in overrides:
        detail = each.detail.text if each.detail else ""
        groups.setdefault(each.group, []).append(Button(str(each.label), each.action, detail, chosen=each.chosen))
    return tuple(Menu(MENU_TITLES[group], tuple(buttons)) for group, buttons in groups.items())


def offer_button(state: GameState, offer: Offer) -> Button:
    cost = price_text(state, offer)
    return Button(offer.label.text, offer.action, f"{cost} · {offer.detail}" if offer.detail else cost)


def price_text(state: GameState, offer: Offer) -> str:
    if (points := other_actions.price(state, offer)) is None:
        return "Asks for its AP"
    is_ours = isinstance(offer.cost, str) and skills.gap_source(state, offer.cost) == "ours"
    return f"{points} AP (ours)" if is_ours else f"{points} AP"
