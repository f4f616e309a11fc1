"""Run the turn: morale, noise, countdowns and AP, then players and zombies in turn, then the victory check."""

import math
from collections import Counter

from engine.core.action import Action, ActionKind, RefusedError
from engine.core.messages import CoreEvent
from engine.core.state import amend
from engine.games.zeds_and_ragers.ai import horde, spawns
from engine.games.zeds_and_ragers.data import book
from engine.games.zeds_and_ragers.data.book import ZOMBIES
from engine.games.zeds_and_ragers.messages import Term, Told, Why, joined
from engine.games.zeds_and_ragers.rules import activation, board, morale, skills
from engine.games.zeds_and_ragers.rules.combat import casualties
from engine.games.zeds_and_ragers.rules.combat.sight import clear_stale_notes
from engine.games.zeds_and_ragers.state import (
    BLOWS,
    COUNTDOWN,
    FOR_A_TURN,
    SHOTS,
    Act,
    Activation,
    GameContext,
    GameState,
    Phase,
    add_to_pool,
    player_sides,
    pool,
    set_count,
    set_markers,
    survivors,
    zombies,
)

PHASE_STEPS: dict[Phase, ActionKind] = {"upkeep": Act.UPKEEP, "zombies": Act.ZOMBIES, "last-zombies": Act.LAST_ZOMBIES}


def begin(ctx: GameContext) -> None:
    state = ctx.state
    if not survivors(state):
        raise RefusedError(Why.NO_SURVIVORS())
    if strays := [figure.name for figure in survivors(state, ZOMBIES)]:
        raise RefusedError(Why.SURVIVOR_ON_ZOMBIE_SIDE(figure=strays[0], side=ZOMBIES))
    numbers = (zombie.name.rpartition(" ")[2] for zombie in zombies(state))
    amend(state, zombies_named=max((int(each) for each in numbers if each.isdecimal() and len(each) < 5), default=0))
    for figure in [each for each in state.figures.values() if each.on]:
        state.put(board.put_on(figure, board.board_of(state).level_of(figure)))


def due(state: GameState) -> Action | None:
    if not survivors(state):
        return Action(Act.WIPED_OUT)
    if state.rules.phase != "survivors":
        return Action(PHASE_STEPS[state.rules.phase])
    return Action(Act.HAND_ON) if activation.is_spent(state) else None


def proceed(ctx: GameContext, action: Action) -> None:
    steps = {
        Act.UPKEEP: _upkeep,
        Act.HAND_ON: activation.end_activation,
        Act.ZOMBIES: _zombies,
        Act.LAST_ZOMBIES: _last_zombies,
    }
    if action.kind == Act.WIPED_OUT:
        ctx.finish(ZOMBIES, Told.WIPED_OUT())
    else:
        steps[action.kind](ctx)


def points_of(state: GameState, side: str) -> int:
    """Return a side's points from kills, missions and, by our ruling, resources."""
    return state.rules.score.get(side, 0) + state.rules.resources.get(side, 0)


def _upkeep(ctx: GameContext) -> None:
    state, lost = ctx.state, Counter[str]()
    state.turn += 1
    ctx.emit(CoreEvent.TURN_BEGUN(turn=state.turn))
    for name in list(state.figures):
        set_markers(state, name, off=FOR_A_TURN)
        set_count(state, name, SHOTS, 0)
        set_count(state, name, BLOWS, 0)
    for figure in filter(morale.owes_a_test, survivors(state)):
        lost[figure.side] += morale.take_test(ctx, figure)
    amend(state, noise=state.rules.noise if state.turn == 1 else (), pools={}, active=Activation())
    for figure in [each for each in survivors(state) if each.count(COUNTDOWN)]:
        left = state.put(figure.adding(COUNTDOWN, -1)).count(COUNTDOWN)
        event = Told.COUNTDOWN(figure=figure.name, turns=left) if left else casualties.turn(ctx, figure.name)
        ctx.emit(event, loud=True)
    clear_stale_notes(state)
    if survivors(state):
        _roll_pools(ctx, lost)
    if not activation.pass_to_next_side(state):
        amend(state, phase="last-zombies")


def _roll_pools(ctx: GameContext, lost: Counter[str]) -> None:
    state, halve = ctx.state, math.floor if book.ROUND_DOWN in ctx.state.switches else math.ceil
    for side in player_sides(state):
        faces = ctx.roll("points", Told.SIDE_POINTS_ROLL(side=side), len(survivors(state, side)))
        add_to_pool(state, side, halve(sum(faces) / 2) - lost[side])
    add_to_pool(state, ZOMBIES, horde.roll_points(ctx))
    pools = joined(Term.POOL(side=side, points=points) for side, points in state.rules.pools.items())
    ctx.emit(Told.POOLS_FILLED(turn=state.turn, pools=pools), loud=True)


def _zombies(ctx: GameContext) -> None:
    state = ctx.state
    if pool(state, ZOMBIES):
        horde.activate_some(ctx)
    else:
        horde.activate_all(ctx)
    if not activation.pass_to_next_side(state):
        amend(state, phase="last-zombies")
        _last_zombies(ctx)


def _last_zombies(ctx: GameContext) -> None:
    """Spend the Controller's remaining AP, and end the turn.

    The activations make one set of orders, unless a zombie that has attacked might then move on.
    """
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
        ctx.finish(winner, Told.OUT_OF_TIME())
    else:
        ctx.finish(winner, Told.SIDE_WINS(side=winner, points=points_of(ctx.state, winner)))
