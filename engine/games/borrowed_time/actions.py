"""What a player may do."""

from engine.core.action import Action, RefusedError
from engine.core.game import Game
from engine.core.placing import is_by_hand, place_by_hand, spot_of
from engine.core.state import Figure
from engine.games.borrowed_time import attacks, calls, chores, goals, helping, movement, salvage, sheet, turn
from engine.games.borrowed_time.activation import Offer, cannot_act, pay
from engine.games.borrowed_time.sheet import Go, Rules, World


def act(game: Game[Rules], play: Go, action: Action) -> None:
    if action.kind == "end-turn":
        turn.end_survivor_phase(play)
    elif action.kind == "call":
        calls.overrule(play, action)
    else:
        _with_figure(game, play, play.state.figure(action.figure), action)
    if action.kind != "end-turn" or not sheet.standing(play.state):
        goals.check_loss(play)


def offers(state: World, figure: Figure) -> list[Offer]:
    if sheet.is_zombie(state, figure) or cannot_act(state, figure, 0):
        return []
    found = (offer for module in (goals, salvage, helping, chores) for offer in module.offers(state, figure))
    return [offer for offer in found if offer.points <= figure.count(sheet.POINTS)]


def _with_figure(game: Game[Rules], play: Go, figure: Figure, action: Action) -> None:
    state, is_zombie = play.state, sheet.is_zombie(play.state, figure)
    if is_by_hand(game, state, figure, action):
        placed, is_a_move = place_by_hand(game, play, figure, action)
        if is_a_move:
            movement.charge_anyway(play, placed, figure.at_mm)
    elif is_zombie:
        raise RefusedError("The zombies play themselves.")
    elif action.kind == "move":
        movement.move(play, figure, spot_of(action))
    elif action.kind == "attack":
        attacks.attack(play, figure, action)
    elif offer := next((offer for offer in offers(state, figure) if offer.action == action), None):
        if ready := pay(play, figure, offer.points) if offer.points else figure:
            offer.do(play, ready)
    else:
        raise RefusedError(cannot_act(state, figure) or f"{figure.name} cannot do that now.")
