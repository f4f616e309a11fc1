"""The order of play, and how a game starts."""

import math

from engine.core.action import Action, RefusedError
from engine.core.kit.figures import with_one
from engine.core.kit.orders import order_spawn
from engine.core.messages import CoreEvent
from engine.core.state import Figure, amend
from engine.games.twilight_world.ai import horde, sieges, spawns, strangers
from engine.games.twilight_world.data import book
from engine.games.twilight_world.data.book import HEROES, HOSTILES, NEUTRALS, ZOMBIES
from engine.games.twilight_world.messages import Told, Why
from engine.games.twilight_world.rules import driving, goals
from engine.games.twilight_world.rules.activation import cannot_act
from engine.games.twilight_world.rules.board import board_of
from engine.games.twilight_world.rules.combat.fighting import has_special_attack
from engine.games.twilight_world.rules.combat.shots import can_touch
from engine.games.twilight_world.rules.movement import arrival_squares, movement_left
from engine.games.twilight_world.rules.openings import assume_doors
from engine.games.twilight_world.rules.searching import offers as searches
from engine.games.twilight_world.rules.sight import can_hide
from engine.games.twilight_world.rules.vehicles import KEYS
from engine.games.twilight_world.rules.vehicles import offers as boardings
from engine.games.twilight_world.state import (
    ARRIVING,
    GEAR,
    HIDDEN,
    LEADER,
    SPARE_AMMO,
    WOUNDS,
    Act,
    GameContext,
    GameState,
    enemies,
    flagged,
    has,
    is_aboard,
    is_character,
    is_down,
    is_flagged,
    is_stranger,
    is_zombie,
    mark_done,
    people,
    side,
    square_of,
    zombies,
)

INITIATIVE_TRAITS: tuple[book.Trait, ...] = ("Leader", "Advance Spot Hidden")


def begin(ctx: GameContext) -> None:
    state, party = ctx.state, side(ctx.state, HEROES)
    if not party:
        raise RefusedError(Why.NO_HEROES())
    if state.rules.goal.goal == "fight" and len(player_sides(state)) < 2:
        raise RefusedError(Why.ONE_SIDE_ONLY())
    for zombie in zombies(state) if book.NO_ZOMBIES in state.switches else ():
        del state.figures[zombie.name]
    assume_doors(ctx)
    goals.fit_to_table(state)
    board, living = board_of(state), people(state)
    entered = {board.building_at(square_of(state, figure)) for figure in living}
    amend(state, zombies_named=len(zombies(state)), entered=tuple(sorted(filter(None, entered))))
    amend(state, doubled_spawns=len(party) >= book.HEROES_FOR_DOUBLE_SPAWNS, checked=state.rules.entered)
    if state.rules.goal.keys:
        state.put(with_one(party[0], GEAR, KEYS))
        ctx.emit(Told.HAS_KEYS(figure=party[0].name))
    _assign_minions(state)
    amend(state, scouts=tuple(state.figures.pop(figure.name) for figure in living if has(figure, "Scout")))
    for scout in state.rules.scouts:
        ctx.emit(Told.SCOUT_HELD_BACK(figure=scout.name), loud=True)
    ctx.emit(Told.GOAL_SET(goal=goals.describe(state)))


def _assign_minions(state: GameState) -> None:
    """Give each minion the nearest Leader of its side (ours). Each group shares one Spare Ammo."""
    supplied = set()
    for minion in (figure for figure in people(state) if not is_character(figure)):
        leaders = [figure for figure in side(state, minion.side) if has(figure, "Leader") and is_character(figure)]
        leader = min(leaders, key=lambda figure: math.dist(figure.at_mm, minion.at_mm), default=None)
        minion = minion.noting(LEADER, (leader.name,) if leader else ())
        group = (minion.side, minion.noted(LEADER))
        if minion.count(SPARE_AMMO) and group in supplied:
            minion = minion.adding(SPARE_AMMO, -minion.count(SPARE_AMMO))
        supplied |= {group} if minion.count(SPARE_AMMO) else set()
        state.put(minion)


def player_sides(state: GameState) -> list[str]:
    """Return the living sides that players control, the heroes first."""
    sides = {figure.side for figure in (*people(state), *state.rules.scouts) if not is_stranger(figure)}
    return sorted(sides, key=lambda name: (name != HEROES, name))


def can_still_act(state: GameState, figure: Figure) -> bool:
    if cannot_act(state, figure):
        return False
    charging = book.CHARGE in state.switches and any(
        can_touch(state, figure, enemy) for enemy in enemies(state, figure)
    )
    return movement_left(state, figure) > 0 or is_aboard(figure) or charging or has_special_attack(state, figure)


def _has_something_to_do(state: GameState, figure: Figure) -> bool:
    """Return whether the figure can still act, search or get into a vehicle. If so, the turn does not end by itself."""
    if is_zombie(figure) or is_down(figure) or is_aboard(figure):
        return can_still_act(state, figure)
    may_board = figure.name not in state.rules.done and any(boardings(state, figure))
    return can_still_act(state, figure) or may_board or any(searches(state, figure))


def due(state: GameState) -> Action | None:
    rules = state.rules
    if goals.outcome(state):
        return Action(Act.END_GAME)
    if not rules.to_act:
        return Action(Act.NEW_TURN)
    if rules.to_act[0] in (HOSTILES, NEUTRALS) or (
        rules.to_act[0] == ZOMBIES and book.PLAYED_ZOMBIES not in state.switches
    ):
        return Action(Act.AUTOMATIC_SIDE)
    if not rules.side_begun:
        return Action(Act.BEGIN_SIDE)
    if not rules.activated and rules.to_act[0] in player_sides(state)[:1]:
        return None  # even if nobody can act, or the turns would run on for ever
    return None if any(_has_something_to_do(state, f) for f in side(state, rules.to_act[0])) else Action(Act.END_TURN)


def proceed(ctx: GameContext, action: Action) -> None:
    state = ctx.state
    if action.kind == Act.END_GAME and (ending := goals.outcome(state)):
        winner, cause = ending
        ctx.finish(winner, Told.GAME_WON(side=winner, cause=cause) if winner else Told.NOBODY_WINS(cause=cause))
    elif action.kind == Act.NEW_TURN:
        _new_turn(ctx)
    elif action.kind == Act.BEGIN_SIDE:
        _begin_side(ctx, state.rules.to_act[0])
    else:
        if action.kind == Act.AUTOMATIC_SIDE and state.rules.to_act[0] == ZOMBIES:
            horde.take_turn(ctx)
        elif action.kind == Act.AUTOMATIC_SIDE:
            strangers.take_turn(ctx, state.rules.to_act[0])
        end_side(ctx)


def end_side(ctx: GameContext) -> None:
    state, current = ctx.state, ctx.state.rules.to_act[0]
    for figure in side(state, current):
        if has(figure, "Regeneration") and figure.count(WOUNDS) and figure.name not in state.rules.activated:
            figure = figure.adding(WOUNDS, -1)
            ctx.emit(Told.REGENERATED(figure=figure.name))
        state.put(flagged(figure, ARRIVING, on=False))
    amend(state, to_act=state.rules.to_act[1:], side_begun=False, points=0)
    if current == ZOMBIES:
        amend(state, noises=())
    if not state.rules.to_act:
        driving.coast(ctx)


def _new_turn(ctx: GameContext) -> None:
    state = ctx.state
    state.turn += 1
    amend(state, moved={}, done=(), activated=(), flurries={})
    spawns.raise_dead(ctx)
    spawns.reinforce(ctx)
    for scout in state.rules.scouts:
        label = Told.SCOUT_ROLL(figure=scout.name)
        if ctx.roll("turn", label, needs=book.SCOUT_ARRIVES_ON)[0] >= book.SCOUT_ARRIVES_ON:
            _bring_on(ctx, scout)
    for figure in people(state):
        if is_flagged(figure, HIDDEN) and not can_hide(state, figure):
            state.put(flagged(figure, HIDDEN, on=False))
            ctx.emit(Told.COVER_LOST(figure=figure.name), loud=True)
    amend(state, to_act=_initiative(ctx))


def _bring_on(ctx: GameContext, scout: Figure) -> None:
    """Put a Scout on the table, as near as is allowed to where it was set up. Its first move may then go anywhere."""
    state, start = ctx.state, square_of(ctx.state, scout)
    if square := min(arrival_squares(state, scout), key=lambda other: math.dist(other, start), default=None):
        amend(state, scouts=tuple(other for other in state.rules.scouts if other is not scout))
        arrived = flagged(scout.moved_to(board_of(state).grid.centre_mm(square)), ARRIVING)
        why = "A Scout arrives on a 5 or 6, and its first move may go anywhere 10 or more from every enemy (book)."
        order_spawn(ctx, arrived, why, text=f"{scout.name} arrives", note="a Scout")
    else:
        ctx.emit(Told.SCOUT_WAITS(figure=scout.name))


def _begin_side(ctx: GameContext, current: str) -> None:
    state, figures = ctx.state, side(ctx.state, current)
    points = 0
    if current == ZOMBIES:
        sieges.break_in(ctx)
        points = horde.action_points(ctx) if figures else 0
        for zombie in figures:
            if horde.is_resting(state, zombie):
                mark_done(state, zombie)
    elif (leaders := sum(has(f, "Leader") and not is_down(f) for f in figures)) and not all(map(is_character, figures)):
        points = sum(ctx.roll("turn", Told.MINION_POINTS_ROLL(side=current), leaders))
    fighters = (figure for figure in figures if has(figure, "Special Attack"))
    engaged = tuple(f.name for f in fighters if any(can_touch(state, f, enemy) for enemy in enemies(state, f)))
    amend(state, side_begun=True, points=points, engaged=engaged)


def _initiative(ctx: GameContext) -> tuple[str, ...]:
    """Roll initiative, and return the sides in order of play.

    Ties are rolled again. With two living sides, the zombies go last and do not roll.
    """
    state, players = ctx.state, player_sides(ctx.state)
    horde_side = [] if book.NO_ZOMBIES in state.switches else [ZOMBIES]
    rolling, last = (players, horde_side) if len(players) > 1 else (players + horde_side, [])
    totals = dict.fromkeys(rolling, 0)
    while len(set(totals.values())) < len(totals):
        for name in rolling:
            bonus = sum(any(has(f, trait) and not is_down(f) for f in side(state, name)) for trait in INITIATIVE_TRAITS)
            label = (
                Told.INITIATIVE_ROLL_WITH_BONUS(side=name, bonus=bonus) if bonus else Told.INITIATIVE_ROLL(side=name)
            )
            totals[name] = sum(ctx.roll("turn", label, 2)) + bonus
    order = sorted(rolling, key=lambda name: -totals[name])
    if len(order) > 1:
        ctx.emit(
            Told.INITIATIVE_WON(turn=state.turn, side=order[0], total=totals[order[0]], next_total=totals[order[1]])
        )
    else:
        ctx.emit(CoreEvent.TURN_BEGUN(turn=state.turn))
    return (*order, *(name for name in (HOSTILES, NEUTRALS) if side(state, name)), *last)
