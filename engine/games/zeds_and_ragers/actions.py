"""What a player may do."""

from engine.core.action import Action, RefusedError
from engine.core.game import Game
from engine.core.placing import is_by_hand, place_by_hand, spot_of
from engine.core.state import Figure
from engine.games.zeds_and_ragers import activation, attacks, board, calls, chores, climbing, movement, sheet
from engine.games.zeds_and_ragers.sheet import Go, Rules
from engine.games.zeds_and_ragers.sight import forget_the_lost


def act(game: Game[Rules], play: Go, action: Action) -> None:
    state = play.state
    if action.kind in calls.KINDS:
        calls.take(play, action)
    elif action.kind == "end-turn":
        activation.give_up_the_pool(play)
    elif action.kind == "end-activation":
        if not state.rules.active.name:
            raise RefusedError("No Survivor is in the middle of an activation.")
        activation.end_activation(play)
    else:
        _with_figure(game, play, state.figure(action.figure), action)
    forget_the_lost(state)


def _with_figure(game: Game[Rules], play: Go, figure: Figure, action: Action) -> None:
    state, is_zombie = play.state, sheet.is_zombie(figure)
    if is_by_hand(game, state, figure, action):
        top = board.board_of(state).top_at(spot_of(action)) if action.kind == "allow" else ""
        placed, is_a_move = place_by_hand(game, play, board.put_on(figure, top) if top else figure, action)
        placed = state.put(board.put_on(placed, board.board_of(state).deck(placed)))
        if is_a_move:
            movement.charge_anyway(play, placed, figure.at_mm)
    elif is_zombie:
        raise RefusedError("Zombies act in the Zombie Controller's go.")
    elif action.kind == "move":
        climbing.move_or_climb(play, figure, spot_of(action))
    else:
        {"attack": attacks.attack, "spot": attacks.look}.get(action.kind, chores.do)(play, figure, action)
