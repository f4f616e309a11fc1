"""Dispatch a player's action to its rule."""

from engine.core.action import Action, RefusedError
from engine.core.game import RuleSet
from engine.core.kit.ground.placement import is_by_hand, place_by_hand, spot_of
from engine.core.state import Figure
from engine.games.zeds_and_ragers.messages import Why
from engine.games.zeds_and_ragers.rules import activation, board, climbing, movement, other_actions, overrides
from engine.games.zeds_and_ragers.rules.combat import attacks
from engine.games.zeds_and_ragers.rules.combat.sight import clear_stale_notes
from engine.games.zeds_and_ragers.state import Act, GameContext, Rules, is_zombie


def act(rule_set: RuleSet[Rules], ctx: GameContext, action: Action) -> None:
    state = ctx.state
    if action.kind in overrides.KINDS:
        overrides.apply(ctx, action)
    elif action.kind == Act.END_TURN:
        activation.forfeit_pool(ctx)
    elif action.kind == Act.END_ACTIVATION:
        if not state.rules.active.name:
            raise RefusedError(Why.NO_ACTIVATION())
        activation.end_activation(ctx)
    else:
        _with_figure(rule_set, ctx, state.figure(action.figure), action)
    clear_stale_notes(state)


def _with_figure(rule_set: RuleSet[Rules], ctx: GameContext, figure: Figure, action: Action) -> None:
    state = ctx.state
    if is_by_hand(rule_set, state, figure, action):
        top = board.board_of(state).top_at(spot_of(action)) if action.kind == Act.ALLOW else ""
        placed, is_a_move = place_by_hand(rule_set, ctx, board.put_on(figure, top) if top else figure, action)
        placed = state.put(board.put_on(placed, board.board_of(state).level_of(placed)))
        if is_a_move:
            movement.charge_anyway(ctx, placed, figure.at_mm)
    elif is_zombie(figure):
        raise RefusedError(Why.ZOMBIE_NOT_PLAYABLE())
    elif action.kind == Act.MOVE:
        climbing.move_or_climb(ctx, figure, spot_of(action))
    elif action.kind == Act.ATTACK:
        attacks.attack(ctx, figure, action)
    elif action.kind == Act.SPOT:
        attacks.look(ctx, figure, action)
    else:
        other_actions.do(ctx, figure, action)
