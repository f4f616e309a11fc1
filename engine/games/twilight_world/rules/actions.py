"""Pass a player's action to the rule that carries it out."""

from engine.core.action import Action, RefusedError
from engine.core.game import RuleSet
from engine.core.kit.placement import is_by_hand, place_by_hand, spot_of
from engine.core.state import Figure
from engine.games.twilight_world.messages import Why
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
from engine.games.twilight_world.rules.activation import Offer, cannot_act, finish, is_fresh, must_wait
from engine.games.twilight_world.rules.combat import fighting
from engine.games.twilight_world.state import Act, GameContext, GameState, Rules, is_automatic, is_zombie


def act(rule_set: RuleSet[Rules], ctx: GameContext, action: Action) -> None:
    state = ctx.state
    if action.kind == Act.END_TURN:
        turn.end_side(ctx)
        return
    figure = state.figure(action.figure)
    if action.kind == Act.CALL:
        overrides.overrule(ctx, figure, action)
    elif is_by_hand(rule_set, state, figure, action):
        placed, is_a_move = place_by_hand(rule_set, ctx, figure, action)
        if is_a_move:
            movement.finish_allowed_move(ctx, placed)
    elif is_automatic(state, figure):
        raise RefusedError(Why.AUTOMATIC_SIDE(side=figure.side))
    elif action.kind == Act.MOVE:
        movement.move(ctx, figure, spot_of(action))
    elif action.kind == Act.ATTACK:
        fighting.attack(ctx, figure, action)
    elif action.kind == Act.DRIVE:
        driving.drive(ctx, figure, spot_of(action))
    elif offer := next((offer for offer in offers(state, figure) if offer.action == action), None):
        offer.do(ctx, figure if offer.is_free else finish(state, figure))
    else:
        raise RefusedError(cannot_act(state, figure) or Why.NOT_ON_OFFER(figure=figure.name))


def offers(state: GameState, figure: Figure) -> list[Offer]:
    """Return all that a figure may do now besides moving, attacking and driving."""
    if state.stage != "play" or is_zombie(figure) or must_wait(state, figure):
        return []
    found = (
        offer
        for module in (searching, buildings, vehicles, driving, other_actions)
        for offer in module.offers(state, figure)
    )
    return [offer for offer in found if offer.is_free or is_fresh(state, figure)]
