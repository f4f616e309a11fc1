"""Pass a player's action to the rule that carries it out."""

from engine.core.action import Action, RefusedError
from engine.core.game import RuleSet
from engine.core.kit.ground.placement import is_by_hand, place_by_hand, spot_of
from engine.core.kit.offers import Offer, find_offer
from engine.core.kit.overrides import overrule
from engine.core.messages import CoreReason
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
from engine.games.twilight_world.rules.activation import cannot_act, finish, is_fresh, must_wait
from engine.games.twilight_world.rules.combat import fighting
from engine.games.twilight_world.state import Act, GameContext, GameState, Rules, is_automatic, is_zombie


def act(rule_set: RuleSet[Rules], ctx: GameContext, action: Action) -> None:
    state = ctx.state
    if action.kind == Act.END_TURN:
        turn.end_side(ctx)
        return
    figure = state.figure(action.figure)
    if action.kind == Act.CALL:
        overrule(ctx, overrides.for_figure(state, figure), action, CoreReason.OVERRIDE_NOT_FOR(figure=figure.name))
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
    else:
        offer = find_offer(offers(state, figure), action, cannot_act(state, figure))
        offer.take(ctx, finish(state, figure) if offer.cost else figure)


def offers(state: GameState, figure: Figure) -> list[Offer[Rules]]:
    """Return what a figure may do besides moving, attacking and driving. An offer with a cost takes its turn."""
    if state.stage != "play" or is_zombie(figure) or must_wait(state, figure):
        return []
    found = (
        offer
        for module in (searching, buildings, vehicles, driving, other_actions)
        for offer in module.offers(state, figure)
    )
    return [offer for offer in found if not offer.cost or is_fresh(state, figure)]
