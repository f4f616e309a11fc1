"""The turn: morale, noise, countdowns and AP; then players and zombies by turns; and who has won."""

import math
from collections import Counter

from engine.core.action import Action, RefusedError
from engine.core.state import amend
from engine.core.words import counted
from engine.games.zeds_and_ragers.ai import horde, spawns
from engine.games.zeds_and_ragers.data import book
from engine.games.zeds_and_ragers.data.book import ZOMBIES
from engine.games.zeds_and_ragers.rules import activation, board, morale, skills
from engine.games.zeds_and_ragers.rules.combat import casualties
from engine.games.zeds_and_ragers.rules.combat.sight import forget_the_lost
from engine.games.zeds_and_ragers.state import (
    BLOWS,
    COUNTDOWN,
    FOR_A_TURN,
    SHOTS,
    Activation,
    GameContext,
    GameState,
    add_to_pool,
    mark,
    player_sides,
    pool,
    set_count,
    survivors,
    zombies,
)


def begin(ctx: GameContext) -> None:
    state = ctx.state
    if not survivors(state):
        raise RefusedError("There is no Survivor on the table. Add one first.")
    if strays := [figure.name for figure in survivors(state, ZOMBIES)]:
        raise RefusedError(f"{strays[0]} is a Survivor, so cannot be on the side of the {ZOMBIES}. Give it another.")
    numbers = (zombie.name.rpartition(" ")[2] for zombie in zombies(state))
    amend(state, zombies_named=max((int(each) for each in numbers if each.isdecimal() and len(each) < 5), default=0))
    for figure in [each for each in state.figures.values() if each.on]:
        state.put(board.put_on(figure, board.board_of(state).deck(figure)))


def due(state: GameState) -> Action | None:
    if not survivors(state):
        return Action("wiped-out")
    if state.rules.phase != "survivors":
        return Action(state.rules.phase)
    return Action("hand-on") if activation.is_spent(state) else None


def proceed(ctx: GameContext, action: Action) -> None:
    steps = {"upkeep": _upkeep, "hand-on": activation.end_activation, "zombies": _zombies, "last-zombies": _run_out}
    if action.kind == "wiped-out":
        ctx.finish(ZOMBIES, "No Survivor is left. The zombies win.")
    else:
        steps[action.kind](ctx)


def points_of(state: GameState, side: str) -> int:
    """For kills and missions. That resources count too is ours."""
    return state.rules.score.get(side, 0) + state.rules.resources.get(side, 0)


def goal(state: GameState) -> str:
    wanted, turns = skills.mission(state, "points_to_win"), skills.mission(state, "turns")
    whose = "/".join(sorted({skills.mission_source(state, key) for key in ("points_to_win", "turns")}))
    if state.stage == "play":
        return f"{points_of(state, state.rules.side)} of the {wanted} points to win ({whose})."
    return f"Score {wanted} from kills and searches in {counted(turns, 'turn')} ({whose})."


def _upkeep(ctx: GameContext) -> None:
    state, lost = ctx.state, Counter[str]()
    state.turn += 1
    ctx.say(f"Turn {state.turn}.")
    for name in list(state.figures):
        mark(state, name, off=FOR_A_TURN)
        set_count(state, name, SHOTS, 0)
        set_count(state, name, BLOWS, 0)
    for figure in filter(morale.owes_a_test, survivors(state)):
        lost[figure.side] += morale.take_test(ctx, figure)
    amend(state, noise=state.rules.noise if state.turn == 1 else (), pools={}, active=Activation())
    for figure in [each for each in survivors(state) if each.count(COUNTDOWN)]:
        left = state.put(figure.adding(COUNTDOWN, -1)).count(COUNTDOWN)
        told = f"{figure.name} has {counted(left, 'turn')} left" if left else casualties.turn(ctx, figure.name)
        ctx.say(f"{told}.", loud=True)
    forget_the_lost(state)
    if survivors(state):
        _roll_pools(ctx, lost)
    if not activation.hand_on(state):
        amend(state, phase="last-zombies")


def _roll_pools(ctx: GameContext, lost: Counter[str]) -> None:
    state, halve = ctx.state, math.floor if book.ROUND_DOWN in ctx.state.switches else math.ceil
    for side in player_sides(state):
        faces = ctx.roll("points", f"AP for the {side}, to be halved", len(survivors(state, side)))
        add_to_pool(state, side, halve(sum(faces) / 2) - lost[side])
    add_to_pool(state, ZOMBIES, horde.roll_points(ctx))
    pools = ", ".join(f"{side} {points}" for side, points in state.rules.pools.items())
    ctx.say(f"Turn {state.turn}. Action points: {pools}.", loud=True)


def _zombies(ctx: GameContext) -> None:
    state = ctx.state
    if pool(state, ZOMBIES):
        horde.activate_some(ctx)
    else:
        horde.activate_all(ctx)
    if not activation.hand_on(state):
        amend(state, phase="last-zombies")
        _run_out(ctx)


def _run_out(ctx: GameContext) -> None:
    """The Controller's last activations are one picture, unless a zombie that has attacked might move on."""
    state = ctx.state
    while pool(state, ZOMBIES) and survivors(state):
        attackers = [state.figures[order.figure] for order in state.orders if order.kind == "attack"]
        if not all(board.touching_foes(state, each) for each in attackers):
            return
        if not horde.activate_some(ctx):
            break
    amend(state, pools={})
    if not _winner(state):
        amend(state, phase="upkeep")
        spawns.reinforce(ctx)
    elif not state.orders:
        _finish(ctx, _winner(state))


def _winner(state: GameState) -> str:
    best = max(player_sides(state), key=lambda side: points_of(state, side), default="")
    if best and points_of(state, best) >= skills.mission(state, "points_to_win"):
        return best
    return ZOMBIES if not best or state.turn >= skills.mission(state, "turns") else ""


def _finish(ctx: GameContext, winner: str) -> None:
    if winner == ZOMBIES:
        ctx.finish(winner, "Time has run out. The zombies win.")
    else:
        ctx.finish(winner, f"The {winner} win, with {points_of(ctx.state, winner)} points.")
