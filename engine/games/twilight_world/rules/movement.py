"""Check and carry out the move of a player's figure."""

import math

from engine.core.action import RefusedError
from engine.core.events import Reason
from engine.core.kit.figures import with_one
from engine.core.messages import CoreReason
from engine.core.space import is_on_table
from engine.core.state import Figure, Order, amend
from engine.core.words import directions
from engine.games.twilight_world.ai.spawns import check_terrain
from engine.games.twilight_world.data import book
from engine.games.twilight_world.messages import Told, Why
from engine.games.twilight_world.rules import buildings, goals
from engine.games.twilight_world.rules.activation import activate, cannot_act, finish
from engine.games.twilight_world.rules.board import board_of
from engine.games.twilight_world.rules.combat.casualties import SPARE_AMMO_ITEM
from engine.games.twilight_world.state import (
    ARRIVING,
    GOAL_ITEMS,
    SPARE_AMMO,
    GameContext,
    GameState,
    enemies,
    flagged,
    has,
    is_aboard,
    is_flagged,
    is_zombie,
    move_of,
    square_of,
)
from engine.geometry.cells.steps import Reach
from engine.geometry.plane import Point
from engine.geometry.square.grid import Square, squares_apart


def movement_left(state: GameState, figure: Figure) -> int:
    """Return the squares of movement left this turn. A move may be made in several parts."""
    if cannot_act(state, figure) or is_aboard(figure):
        return 0
    return max(0, move_of(figure) - state.rules.moved.get(figure.name, 0))


class Routes:
    """Where a figure may end a move, at what cost, and by which squares."""

    def __init__(self, state: GameState, figure: Figure, allowance: float) -> None:
        board, start = board_of(state), square_of(state, figure)
        barred = set() if has(figure, "Sneaky") else {square_of(state, enemy) for enemy in enemies(state, figure)}
        self._walk: Reach = board.steps.reach(start, allowance, barred)
        self._leaps: dict[Square, float] = {}
        if has(figure, "Jump"):  # over anything, but it lands outdoors, so that nobody jumps through a roof
            leaps = board.leaps.reach(start, allowance, barred).costs
            landings = {
                s: cost for s, cost in leaps.items() if board.steps.is_open(s) and board.indoors.isdisjoint({s, start})
            }
            self._leaps = {s: cost for s, cost in landings.items() if cost < self._walk.costs.get(s, math.inf)}
        self.costs = self._walk.costs | self._leaps
        taken = {square_of(state, other) for other in state.figures.values() if other.name != figure.name}
        self.ends = [square for square in self.costs if square not in taken]
        self._start = start

    def path(self, end: Square) -> list[Square]:
        return [self._start, end] if end in self._leaps else self._walk.path(end)


def arrival_squares(state: GameState, scout: Figure) -> list[Square]:
    board, foes = board_of(state), [square_of(state, enemy) for enemy in enemies(state, scout)]
    taken = {square_of(state, other) for other in state.figures.values() if other.name != scout.name}
    free = (s for s in board.grid.squares if board.steps.is_open(s) and s not in taken and s not in board.indoors)
    return [square for square in free if all(squares_apart(square, foe) >= book.SCOUT_RANGE for foe in foes)]


def standing_room(state: GameState, figure: Figure, at_mm: Point) -> list[Reason]:
    board = board_of(state)
    square = board.grid.nearest(at_mm)
    centre_mm = board.grid.centre_mm(square)
    others = (other for other in state.figures.values() if other.name != figure.name)
    reasons = [Why.SQUARE_TAKEN(figure=other.name) for other in others if other.at_mm == centre_mm]
    solid = board.solid_at(square)
    if solid and not (figure.on and figure.at_mm == centre_mm):
        reasons.append(Why.SQUARE_BLOCKED(figure=figure.name, terrain=solid.name))
    return reasons


def move(ctx: GameContext, figure: Figure, at_mm: Point) -> None:
    state, grid = ctx.state, board_of(ctx.state).grid
    start, end = square_of(state, figure), grid.nearest(at_mm)
    if not is_on_table(state.mat, at_mm):
        raise RefusedError(CoreReason.OFF_THE_TABLE())
    if end == start:
        return
    if is_flagged(figure, ARRIVING) and not cannot_act(state, figure):
        _arrive(ctx, figure, end)
        return
    routes = Routes(state, figure, movement_left(state, figure))
    if end not in routes.ends:
        raise _refusal(state, figure, end, routes)
    figure, path = activate(state, figure), routes.path(end)
    for square in path[1:]:
        figure = _pick_up(ctx, state.put(figure.moved_to(grid.centre_mm(square))))
        if not standing_room(state, figure, figure.at_mm) and _is_stopped(ctx, figure):
            _halt(ctx, figure, square, end)
            return
    spent = state.rules.moved.get(figure.name, 0) + int(routes.costs[end])
    amend(state, moved={**state.rules.moved, figure.name: spent})
    ctx.emit(Told.MOVED(figure=figure.name, offset=directions(start, end), spent=spent, allowance=move_of(figure)))
    goals.leave_if_out(ctx, figure, [end])


def finish_allowed_move(ctx: GameContext, figure: Figure) -> None:
    """Finish a move that the players allowed against the rules. It takes the figure's whole turn."""
    figure = _pick_up(ctx, finish(ctx.state, figure))
    if not _is_stopped(ctx, figure):
        goals.leave_if_out(ctx, figure, [square_of(ctx.state, figure)])


def _is_stopped(ctx: GameContext, figure: Figure) -> bool:
    """Make the checks that a step sets off. A hero who has reached the way out is past them."""
    square = square_of(ctx.state, figure)
    if is_zombie(figure) or goals.is_out(ctx.state, figure, [square]):
        return False
    return buildings.enter(ctx, figure) | check_terrain(ctx, figure, square)


def _arrive(ctx: GameContext, scout: Figure, square: Square) -> None:
    """Place a Scout that has just arrived. This first move is free, and has no limit of distance."""
    if square not in arrival_squares(ctx.state, scout):
        raise RefusedError(Why.BAD_ARRIVAL_SQUARE(), overrulable=True)
    ctx.state.put(flagged(scout.moved_to(board_of(ctx.state).grid.centre_mm(square)), ARRIVING, on=False))
    ctx.emit(Told.SCOUT_ARRIVED(figure=scout.name))


def _pick_up(ctx: GameContext, figure: Figure) -> Figure:
    state, square = ctx.state, square_of(ctx.state, figure)
    found = [item.name for item in state.rules.items if item.square == square]
    if not found or is_zombie(figure):
        return figure
    amend(state, items=tuple(item for item in state.rules.items if item.square != square))
    for name in found:
        figure = figure.adding(SPARE_AMMO, 1) if name == SPARE_AMMO_ITEM else with_one(figure, GOAL_ITEMS, name)
    ctx.emit(Told.PICKED_UP(figure=figure.name, items=found), loud=True)
    return state.put(figure)


def _halt(ctx: GameContext, figure: Figure, square: Square, wanted: Square) -> None:
    finish(ctx.state, figure)
    ctx.emit(Told.STOPPED(figure=figure.name))
    if square != wanted:
        path_mm = (board_of(ctx.state).grid.centre_mm(wanted), figure.at_mm)
        text = f"{figure.name} is stopped short: go back {directions(wanted, square)}"
        why = "A hero stops on bringing zombies out, or on being the first into a building (book)."
        ctx.state.orders = (
            Order("move", figure.name, figure.at_mm, path_mm, text, why, note="stopped short"),
            *ctx.state.orders,
        )


def _refusal(state: GameState, figure: Figure, end: Square, routes: Routes) -> RefusedError:
    grid, left = board_of(state).grid, movement_left(state, figure)
    crowded = standing_room(state, figure, grid.centre_mm(end))
    reasons, whole = list(crowded), Routes(state, figure, math.inf)
    if spent := cannot_act(state, figure):
        reasons.append(spent)
    elif is_aboard(figure):
        reasons.append(Why.IN_A_VEHICLE(figure=figure.name, vehicle=figure.on))
    elif end in whole.costs and end not in routes.costs:
        has_moved = figure.name in state.rules.moved
        reasons.append(Why.TOO_FAR(figure=figure.name, cost=whole.costs[end], left=left, has_moved=has_moved))
    elif not crowded:
        reasons.append(Why.NO_ROUTE())
    on_route = [square for square in whole.path(end) if square in routes.ends] if end in whole.costs else []
    ghost = on_route[-1] if on_route[1:] else min(routes.ends, key=lambda square: math.dist(square, end))
    return RefusedError(*reasons, ghost_mm=grid.centre_mm(ghost), overrulable=not crowded)
