"""Move a Survivor. One move of the miniature may take several Move actions, or only part of one."""

import math
from typing import NamedTuple

from engine.core.action import RefusedError
from engine.core.kit.figures import put_at
from engine.core.kit.ground.movement import Walker, moves_needed
from engine.core.messages import CoreReason
from engine.core.state import Figure, amend_active
from engine.games.borrowed_time.messages import Told, Why
from engine.games.borrowed_time.rules import board, deeds, roof
from engine.games.borrowed_time.rules.activation import activate, cannot_act
from engine.games.borrowed_time.rules.board import board_of, walker
from engine.games.borrowed_time.rules.combat import casualties
from engine.games.borrowed_time.state import POINTS, GameContext, GameState, move_mm, zombies
from engine.geometry.free.ground import Route
from engine.geometry.plane import HAIR_MM, INCH_MM, Point, distances_to_segment_mm

LANDING_MM = 2 * INCH_MM  # ours: the Move that takes the stairs ends within this of their other end


class Trip(NamedTuple):
    legs: tuple[tuple[Figure, Route], ...]  # one for each level, with the figure as it sets out
    points: int
    stride_mm: float


def engaging(state: GameState, figure: Figure) -> list[Figure]:
    return board.contacts(state, figure, zombies(state))


def stride_mm(state: GameState, figure: Figure) -> float:
    return state.rules.active.stride_mm if state.rules.active.name == figure.name else 0.0


def withdrawal_mm(state: GameState, figure: Figure) -> Point | None:
    return state.rules.active.withdrawal_mm if state.rules.active.name == figure.name else None


def allowance_mm(state: GameState, figure: Figure) -> float:
    return stride_mm(state, figure) + figure.count(POINTS) * move_mm(state, figure)


def move_start(state: GameState, figure: Figure) -> Figure | None:
    """Return the figure where its next Move would start, after any withdrawal, or None if it is held in melee."""
    back_mm = withdrawal_mm(state, figure)
    starts = (figure, put_at(figure, back_mm)) if back_mm else (figure,)
    return next((start for start in starts if not engaging(state, start)), None)


def move(ctx: GameContext, figure: Figure, to_mm: Point) -> None:
    state = ctx.state
    to_mm = board.settle(state, figure, to_mm)
    if reason := cannot_act(state, figure, 0):
        raise RefusedError(reason, overrulable=True)
    board.require_room(state, figure, to_mm)
    if _is_withdrawal(state, figure, to_mm):
        amend_active(state, withdrawal_mm=None)
        ctx.emit(Told.WITHDREW(figure=figure.name))
        casualties.burn(ctx, state.put(put_at(figure, to_mm)), (figure.at_mm, to_mm))
        return
    trip = _trip(state, figure, to_mm)
    if (ready := activate(ctx, figure)) is None:
        return
    amend_active(state, stride_mm=trip.stride_mm, withdrawal_mm=None)
    moved = state.put(put_at(ready, to_mm).adding(POINTS, -trip.points))
    deeds.note_route(state, figure, (at_mm for _, route in trip.legs for at_mm in route.points_mm))
    length_mm = sum(route.cost_mm for _, route in trip.legs)
    if trip.points:
        ctx.emit(Told.MOVED(figure=figure.name, length_mm=length_mm, by_stairs=len(trip.legs) > 1, points=trip.points))
    else:
        ctx.emit(Told.MOVE_CONTINUED(figure=figure.name, length_mm=length_mm))
    if foes := engaging(state, moved):
        amend_active(state, stride_mm=0.0)
        ctx.emit(Told.ENGAGED(figure=figure.name, foes=[foe.name for foe in foes]))
    for start, route in trip.legs:
        if figure.name in state.figures and casualties.meets_fire(state, start, route.points_mm):
            casualties.burn(ctx, put_at(state.figures[figure.name], start.at_mm), route.points_mm)


def charge_anyway(ctx: GameContext, figure: Figure, from_mm: Point) -> None:
    """Charge AP for a move that the players insist on, up to all that the figure has."""
    state = ctx.state
    if not cannot_act(state, figure) and (ready := activate(ctx, figure)):
        deeds.note_route(state, figure, (from_mm, figure.at_mm))
        points, _ = _cost(state, ready, math.dist(from_mm, ready.at_mm), stride_mm(state, ready))
        amend_active(state, stride_mm=0.0, withdrawal_mm=None)
        state.put(ready.adding(POINTS, -min(points, ready.count(POINTS))))


def _is_withdrawal(state: GameState, figure: Figure, to_mm: Point) -> bool:
    back_mm = withdrawal_mm(state, figure)
    slack_mm = state.close_enough_mm / 2 if state.error_mm else HAIR_MM
    return back_mm is not None and distances_to_segment_mm([to_mm], figure.at_mm, back_mm)[0] <= slack_mm


def _trip(state: GameState, figure: Figure, to_mm: Point) -> Trip:
    start, table = move_start(state, figure), board_of(state)
    if start is None:
        reason = Why.ENGAGED(figure=figure.name, foes=[foe.name for foe in engaging(state, figure)])
        raise RefusedError(reason, ghost_mm=withdrawal_mm(state, figure), overrulable=True)
    if allowance_mm(state, figure) < 1:
        raise RefusedError(Why.ACTIVATION_OVER(figure=figure.name), overrulable=True)
    if table.level_of(put_at(figure, to_mm)) != table.level_of(start):
        return _by_the_stairs(state, start, to_mm)
    mover, stride = walker(state, start), stride_mm(state, figure)
    route = mover.walk(to_mm, allowance_mm(state, figure), state.error_mm)
    route = _avoiding_fire(state, mover, route)
    return Trip(((start, route),), *_cost(state, figure, route.cost_mm, stride))


def _avoiding_fire(state: GameState, mover: Walker, route: Route) -> Route:
    """Return a route that avoids fire if one costs no more AP, and else the route given."""
    figure = mover.figure
    crosses_fire = casualties.meets_fire(state, figure, route.points_mm)
    if not crosses_fire or casualties.meets_fire(state, figure, (figure.at_mm,)):
        return route
    safe = mover.ground.route(
        figure.at_mm, route.points_mm[-1], [*mover.blocking, *casualties.fires_on_level(state, figure)]
    )
    points = [_cost(state, figure, each.cost_mm, stride_mm(state, figure))[0] for each in (route, safe or route)]
    return safe if safe and points[1] <= points[0] else route


def _by_the_stairs(state: GameState, figure: Figure, to_mm: Point) -> Trip:
    near, far_mm = roof.stair_ends(state, figure, board_of(state).level_of(put_at(figure, to_mm)))
    mover, arrived = walker(state, figure), figure.moved_to(far_mm)
    first = mover.ground.approach(figure.at_mm, near, mover.blocking, within_mm=board.MARKER_MM + board.touch_mm(state))
    second = walker(state, arrived).ground.route(far_mm, to_mm)
    if first is None or second is None:
        raise RefusedError(CoreReason.NO_ROUTE(figure=figure.name), overrulable=True)
    before, _ = _cost(state, figure, first.cost_mm, stride_mm(state, figure))
    after, stride = _cost(state, figure, second.cost_mm, LANDING_MM)
    if before + 1 + after > figure.count(POINTS):
        raise RefusedError(
            Why.STAIRS_TOO_FAR(before=before, after=after),
            Why.POINTS_LEFT(figure=figure.name, left=figure.count(POINTS)),
            overrulable=True,
        )
    return Trip(((figure, first), (arrived, second)), before + 1 + after, stride)


def _cost(state: GameState, figure: Figure, length_mm: float, stride: float) -> tuple[int, float]:
    """Return the AP for a distance, and what is left of the last Move."""
    points = moves_needed(length_mm - stride, move_mm(state, figure), state.error_mm)
    return points, stride + points * move_mm(state, figure) - length_mm
