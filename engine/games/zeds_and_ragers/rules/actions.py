"""What a player may do."""

from engine.core.action import Action, RefusedError
from engine.core.game import Game
from engine.core.kit.placement import is_by_hand, place_by_hand, spot_of
from engine.core.state import Figure
from engine.games.zeds_and_ragers import state as game_state
from engine.games.zeds_and_ragers.rules import activation, board, climbing, movement, other_actions, overrides
from engine.games.zeds_and_ragers.rules.combat import attacks
from engine.games.zeds_and_ragers.rules.combat.sight import forget_the_lost
from engine.games.zeds_and_ragers.state import GameContext, Rules


def act(game: Game[Rules], ctx: GameContext, action: Action) -> None:
    state = ctx.state
    if action.kind in overrides.KINDS:
        overrides.take(ctx, action)
    elif action.kind == "end-turn":
        activation.give_up_the_pool(ctx)
    elif action.kind == "end-activation":
        if not state.rules.active.name:
            raise RefusedError("No Survivor is in the middle of an activation.")
        activation.end_activation(ctx)
    else:
        _with_figure(game, ctx, state.figure(action.figure), action)
    forget_the_lost(state)


def _with_figure(game: Game[Rules], ctx: GameContext, figure: Figure, action: Action) -> None:
    state, is_zombie = ctx.state, game_state.is_zombie(figure)
    if is_by_hand(game, state, figure, action):
        top = board.board_of(state).top_at(spot_of(action)) if action.kind == "allow" else ""
        placed, is_a_move = place_by_hand(game, ctx, board.put_on(figure, top) if top else figure, action)
        placed = state.put(board.put_on(placed, board.board_of(state).deck(placed)))
        if is_a_move:
            movement.charge_anyway(ctx, placed, figure.at_mm)
    elif is_zombie:
        raise RefusedError("Zombies act in the Zombie Controller's go.")
    elif action.kind == "move":
        climbing.move_or_climb(ctx, figure, spot_of(action))
    else:
        {"attack": attacks.attack, "spot": attacks.look}.get(action.kind, other_actions.do)(ctx, figure, action)
