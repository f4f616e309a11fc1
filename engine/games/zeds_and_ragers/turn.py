"""The turn: morale, noise, countdowns and AP; then players and zombies by turns; and who has won."""

import math
from collections import Counter

from engine.core.action import Action, RefusedError
from engine.core.state import amend
from engine.core.words import counted
from engine.games.zeds_and_ragers import activation, board, book, harm, horde, morale, sheet, skills, spawns
from engine.games.zeds_and_ragers.book import ZOMBIES
from engine.games.zeds_and_ragers.sheet import COUNTDOWN, Activation, Go, World, pool
from engine.games.zeds_and_ragers.sight import forget_the_lost


def begin(play: Go) -> None:
    state = play.state
    if not sheet.survivors(state):
        raise RefusedError("There is no Survivor on the table. Add one first.")
    if strays := [figure.name for figure in sheet.survivors(state, ZOMBIES)]:
        raise RefusedError(f"{strays[0]} is a Survivor, so cannot be on the side of the {ZOMBIES}. Give it another.")
    numbers = (zombie.name.rpartition(" ")[2] for zombie in sheet.zombies(state))
    amend(state, zombies_named=max((int(each) for each in numbers if each.isdecimal() and len(each) < 5), default=0))
    for figure in [each for each in state.figures.values() if each.on]:
        state.put(board.put_on(figure, board.board_of(state).deck(figure)))


def due(state: World) -> Action | None:
    if not sheet.survivors(state):
        return Action("wiped-out")
    if state.rules.phase != "survivors":
        return Action(state.rules.phase)
    return Action("hand-on") if activation.is_spent(state) else None


def proceed(play: Go, action: Action) -> None:
    steps = {"upkeep": _upkeep, "hand-on": activation.end_activation, "zombies": _zombies, "last-zombies": _run_out}
    if action.kind == "wiped-out":
        play.finish(ZOMBIES, "No Survivor is left. The zombies win.")
    else:
        steps[action.kind](play)


def points_of(state: World, side: str) -> int:
    """For kills and missions. That resources count too is ours."""
    return state.rules.score.get(side, 0) + state.rules.resources.get(side, 0)


def goal(state: World) -> str:
    wanted, turns = skills.mission(state, "points_to_win"), skills.mission(state, "turns")
    whose = "/".join(sorted({skills.mission_source(state, key) for key in ("points_to_win", "turns")}))
    if state.stage == "play":
        return f"{points_of(state, state.rules.side)} of the {wanted} points to win ({whose})."
    return f"Score {wanted} from kills and searches in {counted(turns, 'turn')} ({whose})."


def _upkeep(play: Go) -> None:
    state, lost = play.state, Counter[str]()
    state.turn += 1
    play.say(f"Turn {state.turn}.")
    for name in list(state.figures):
        sheet.mark(state, name, off=sheet.FOR_A_TURN)
        sheet.set_count(state, name, sheet.SHOTS, 0)
        sheet.set_count(state, name, sheet.BLOWS, 0)
    for figure in filter(morale.owes_a_test, sheet.survivors(state)):
        lost[figure.side] += morale.take_test(play, figure)
    amend(state, noise=state.rules.noise if state.turn == 1 else (), pools={}, active=Activation())
    for figure in [each for each in sheet.survivors(state) if each.count(COUNTDOWN)]:
        left = state.put(figure.adding(COUNTDOWN, -1)).count(COUNTDOWN)
        told = f"{figure.name} has {counted(left, 'turn')} left" if left else harm.turn(play, figure.name)
        play.say(f"{told}.", loud=True)
    forget_the_lost(state)
    if sheet.survivors(state):
        _roll_pools(play, lost)
    if not activation.hand_on(state):
        amend(state, phase="last-zombies")


def _roll_pools(play: Go, lost: Counter[str]) -> None:
    state, halve = play.state, math.floor if book.ROUND_DOWN in play.state.switches else math.ceil
    for side in sheet.player_sides(state):
        faces = play.roll("points", f"AP for the {side}, to be halved", len(sheet.survivors(state, side)))
        sheet.add_to_pool(state, side, halve(sum(faces) / 2) - lost[side])
    sheet.add_to_pool(state, ZOMBIES, horde.roll_points(play))
    pools = ", ".join(f"{side} {points}" for side, points in state.rules.pools.items())
    play.say(f"Turn {state.turn}. Action points: {pools}.", loud=True)


def _zombies(play: Go) -> None:
    state = play.state
    if pool(state, ZOMBIES):
        horde.activate_some(play)
    else:
        horde.activate_all(play)
    if not activation.hand_on(state):
        amend(state, phase="last-zombies")
        _run_out(play)


def _run_out(play: Go) -> None:
    """The Controller's last activations are one picture, unless a zombie that has attacked might move on."""
    state = play.state
    while pool(state, ZOMBIES) and sheet.survivors(state):
        attackers = [state.figures[order.figure] for order in state.orders if order.kind == "attack"]
        if not all(board.touching_foes(state, each) for each in attackers):
            return
        if not horde.activate_some(play):
            break
    amend(state, pools={})
    if not _winner(state):
        amend(state, phase="upkeep")
        spawns.reinforce(play)
    elif not state.orders:
        _finish(play, _winner(state))


def _winner(state: World) -> str:
    best = max(sheet.player_sides(state), key=lambda side: points_of(state, side), default="")
    if best and points_of(state, best) >= skills.mission(state, "points_to_win"):
        return best
    return ZOMBIES if not best or state.turn >= skills.mission(state, "turns") else ""


def _finish(play: Go, winner: str) -> None:
    if winner == ZOMBIES:
        play.finish(winner, "Time has run out. The zombies win.")
    else:
        play.finish(winner, f"The {winner} win, with {points_of(play.state, winner)} points.")
