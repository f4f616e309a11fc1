"""What a player may do."""

from engine.core.action import Action, RefusedError
from engine.core.game import Game
from engine.core.kit.placement import is_by_hand, place_by_hand, spot_of
from engine.core.state import Figure
from engine.games.twilight_world.rules import (
    buildings,
    driving,
    movement,
    other_actions,
    overrides,
    searching,
    turn,
    vehicles,
)
from engine.games.twilight_world.rules.activation import Offer, cannot_act, finish, is_fresh, is_waiting
from engine.games.twilight_world.rules.combat import fighting
from engine.games.twilight_world.state import GameContext, GameState, Rules, is_automatic, is_zombie


def act(game: Game[Rules], ctx: GameContext, action: Action) -> None:
    state = ctx.state
    if action.kind == "end-turn":
        turn.end_side(ctx)
        return
    figure = state.figure(action.figure)
    if action.kind == "call":
        overrides.overrule(ctx, figure, action)
    elif is_by_hand(game, state, figure, action):
        placed, is_a_move = place_by_hand(game, ctx, figure, action)
        if is_a_move:
            movement.arrive_by_fiat(ctx, placed)
    elif is_automatic(state, figure):
        raise RefusedError(f"The {figure.side} play themselves.")
    elif action.kind == "move":
        movement.move(ctx, figure, spot_of(action))
    elif action.kind == "attack":
        fighting.attack(ctx, figure, action)
    elif action.kind == "drive":
        driving.drive(ctx, figure, spot_of(action))
    elif offer := next((offer for offer in offers(state, figure) if offer.action == action), None):
        offer.do(ctx, figure if offer.is_free else finish(state, figure))
    else:
        raise RefusedError(cannot_act(state, figure) or f"{figure.name} cannot do that now.")


def offers(state: GameState, figure: Figure) -> list[Offer]:
    """All that a figure may do now besides moving, attacking and driving."""
    if state.stage != "play" or is_zombie(figure) or is_waiting(state, figure):
        return []
    found = (
        offer
        for module in (searching, buildings, vehicles, driving, other_actions)
        for offer in module.offers(state, figure)
    )
    return [offer for offer in found if offer.is_free or is_fresh(state, figure)]
