"""Send each of a player's actions to the rule that handles it."""

from engine.core.action import Action, RefusedError
from engine.core.game import RuleSet
from engine.core.kit.ground.placement import is_by_hand, place_by_hand, spot_of
from engine.core.kit.offers import Offer, find_offer
from engine.core.state import Figure
from engine.games.borrowed_time.messages import Why
from engine.games.borrowed_time.rules import agendas, goals, helping, movement, other_actions, overrides, salvage, turn
from engine.games.borrowed_time.rules.activation import cannot_act, pay
from engine.games.borrowed_time.rules.combat import attacks
from engine.games.borrowed_time.state import POINTS, Act, GameContext, GameState, Rules, is_zombie, standing


def act(rule_set: RuleSet[Rules], ctx: GameContext, action: Action) -> None:
    if action.kind == Act.END_TURN:
        turn.end_survivor_phase(ctx)
    elif action.kind == Act.CALL:
        overrides.apply(ctx, action)
    else:
        _with_figure(rule_set, ctx, ctx.state.figure(action.figure), action)
    if action.kind != Act.END_TURN or not standing(ctx.state):
        goals.check_loss(ctx)
    agendas.follow(ctx)


def offers(state: GameState, figure: Figure) -> list[Offer[Rules]]:
    if is_zombie(state, figure) or cannot_act(state, figure, 0):
        return []
    found = (offer for module in (goals, salvage, helping, other_actions) for offer in module.offers(state, figure))
    return [offer for offer in found if offer.cost <= figure.count(POINTS)]


def _with_figure(rule_set: RuleSet[Rules], ctx: GameContext, figure: Figure, action: Action) -> None:
    state = ctx.state
    if is_by_hand(rule_set, state, figure, action):
        placed, is_a_move = place_by_hand(rule_set, ctx, figure, action)
        if is_a_move:
            movement.charge_anyway(ctx, placed, figure.at_mm)
    elif is_zombie(state, figure):
        raise RefusedError(Why.ZOMBIES_ARE_AUTOMATIC())
    elif action.kind == Act.MOVE:
        movement.move(ctx, figure, spot_of(action))
    elif action.kind == Act.ATTACK:
        attacks.attack(ctx, figure, action)
    else:
        offer = find_offer(offers(state, figure), action, cannot_act(state, figure))
        if ready := pay(ctx, figure, offer.cost) if offer.cost else figure:
            offer.take(ctx, ready)
