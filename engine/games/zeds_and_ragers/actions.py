"""What a player may do."""

from engine.core.action import Action, RefusedError
from engine.core.game import Game
from engine.core.state import Figure
from engine.core.table_actions import place, spot_of
from engine.games.zeds_and_ragers import activation, attacks, board, calls, chores, movement, sheet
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
    if action.kind == "allow" or (action.kind == "move" and is_zombie):
        put = place(game, state, figure, spot_of(action))
        put = state.put(board.put_on(put, board.board_of(state).deck(put)))
        play.say(f"Players' call: {figure.name} is where they have put it.")
        if action.tool == "move" and not is_zombie:
            movement.charge_anyway(play, put, figure.at_mm)
    elif is_zombie:
        raise RefusedError("Zombies act in the Zombie Controller's go.")
    elif action.kind == "move":
        movement.move(play, figure, spot_of(action))
    else:
        {"attack": attacks.attack, "spot": attacks.spot}.get(action.kind, chores.do)(play, figure, action)
