"""Word the cost of an offer."""

from engine.core.kit.offers import Offer
from engine.games.zeds_and_ragers.rules import skills
from engine.games.zeds_and_ragers.rules.other_actions import GapOffer, price
from engine.games.zeds_and_ragers.state import GameState, Rules


def price_text(state: GameState, offer: Offer[Rules]) -> str:
    if (points := price(state, offer)) is None:
        return "Asks for its AP"
    is_ours = isinstance(offer, GapOffer) and skills.gap_source(state, offer.gap) == "ours"
    return f"{points} AP (ours)" if is_ours else f"{points} AP"
