"""A Survivor's moves, as a hand makes them: several Moves may be one sweep, and one Move may take several."""

import math
from typing import NamedTuple

from engine.core.action import RefusedError
from engine.core.kit.figures import put_at
from engine.core.kit.movement import Walker
from engine.core.state import Figure, amend_active
from engine.core.view import Shape
from engine.core.words import inches, listed
from engine.games.borrowed_time.rules import board, roof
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


def setting_out(state: GameState, figure: Figure) -> Figure | None:
    """Where its next Move would start: here, or else after its withdrawal. None if it is held in melee."""
    back_mm = withdrawal_mm(state, figure)
    starts = (figure, put_at(figure, back_mm)) if back_mm else (figure,)
    return next((start for start in starts if not engaging(state, start)), None)


def reach(state: GameState, figure: Figure) -> tuple[Shape, ...]:
    """One area for each number of AP, the widest first."""
    start = None if cannot_act(state, figure, 0) else setting_out(state, figure)
    if start is None:
        return ()
    mover, shapes = walker(state, start), list[Shape]()
    for points in range(figure.count(POINTS), -1, -1):
        far_mm = stride_mm(state, figure) + points * move_mm(state, figure)
        shapes += mover.reach(far_mm, f"{points} AP" if points else "")
    return tuple(shapes)


def move(ctx: GameContext, figure: Figure, to_mm: Point) -> None:
    state = ctx.state
    to_mm = board.settle(state, figure, to_mm)
    if reason := cannot_act(state, figure, 0):
        raise RefusedError(reason, overrulable=True)
    if reasons := board.standing_room(state, figure, to_mm):
        raise RefusedError(*reasons, ghost_mm=_nearest_room(state, figure, to_mm))
    if _is_withdrawal(state, figure, to_mm):
        amend_active(state, withdrawal_mm=None)
        ctx.say(f"{figure.name} withdraws.")
        casualties.burn(ctx, state.put(put_at(figure, to_mm)), (figure.at_mm, to_mm))
        return
    trip = _trip(state, figure, to_mm)
    if (ready := activate(ctx, figure)) is None:
        return
    amend_active(state, stride_mm=trip.stride_mm, withdrawal_mm=None)
    moved = state.put(put_at(ready, to_mm).adding(POINTS, -trip.points))
    far = inches(sum(route.cost_mm for _, route in trip.legs)) + (", by the stairs" if len(trip.legs) > 1 else "")
    ctx.say(
        f"{figure.name} moves {far}" + (f", for {trip.points} AP." if trip.points else ", as part of the same Move.")
    )
    if foes := engaging(state, moved):
        amend_active(state, stride_mm=0.0)
        ctx.say(f"{figure.name} is engaged with {listed(foe.name for foe in foes)}.")
    for start, route in trip.legs:
        if figure.name in state.figures and casualties.meets_fire(state, start, route.points_mm):
            casualties.burn(ctx, put_at(state.figures[figure.name], start.at_mm), route.points_mm)


def charge_anyway(ctx: GameContext, figure: Figure, from_mm: Point) -> None:
    """A move that the players insist on still costs what it can."""
    state = ctx.state
    if not cannot_act(state, figure) and (ready := activate(ctx, figure)):
        points, _ = _cost(state, ready, math.dist(from_mm, ready.at_mm), stride_mm(state, ready))
        amend_active(state, stride_mm=0.0, withdrawal_mm=None)
        state.put(ready.adding(POINTS, -min(points, ready.count(POINTS))))


def _is_withdrawal(state: GameState, figure: Figure, to_mm: Point) -> bool:
    back_mm = withdrawal_mm(state, figure)
    slack_mm = state.close_enough_mm / 2 if state.error_mm else HAIR_MM
    return back_mm is not None and distances_to_segment_mm([to_mm], figure.at_mm, back_mm)[0] <= slack_mm


def _trip(state: GameState, figure: Figure, to_mm: Point) -> Trip:
    start, table = setting_out(state, figure), board_of(state)
    if start is None:
        foes = listed(foe.name for foe in engaging(state, figure))
        reason = f'{figure.name} is engaged with {foes}, so cannot Move. A tie or better in melee lets it withdraw 1".'
        raise RefusedError(reason, ghost_mm=withdrawal_mm(state, figure), overrulable=True)
    if allowance_mm(state, figure) < 1:
        raise RefusedError(cannot_act(state, figure), overrulable=True)
    if table.level_of(put_at(figure, to_mm)) != table.level_of(start):
        return _by_the_stairs(state, start, to_mm)
    mover, stride = walker(state, start), stride_mm(state, figure)
    route = mover.walk(to_mm, allowance_mm(state, figure), state.error_mm)
    route = _round_fire(state, mover, route)
    return Trip(((start, route),), *_cost(state, figure, route.cost_mm, stride))


def _round_fire(state: GameState, mover: Walker, route: Route) -> Route:
    """Nobody walks through fire if the same AP would take them round it."""
    figure = mover.figure
    if not casualties.meets_fire(state, figure, route.points_mm) or casualties.meets_fire(
        state, figure, (figure.at_mm,)
    ):
        return route
    safe = mover.ground.route(
        figure.at_mm, route.points_mm[-1], [*mover.blocking, *casualties.fires_round(state, figure)]
    )
    points = [_cost(state, figure, each.cost_mm, stride_mm(state, figure))[0] for each in (route, safe or route)]
    return safe if safe and points[1] <= points[0] else route


def _by_the_stairs(state: GameState, figure: Figure, to_mm: Point) -> Trip:
    near, far_mm = roof.flight(state, figure, board_of(state).level_of(put_at(figure, to_mm)))
    mover, arrived = walker(state, figure), figure.moved_to(far_mm)
    first = mover.ground.approach(figure.at_mm, near, mover.blocking, within_mm=board.MARKER_MM + board.touch_mm(state))
    second = walker(state, arrived).ground.route(far_mm, to_mm)
    if first is None or second is None:
        raise RefusedError(f"{figure.name} has no way through to there.", overrulable=True)
    before, _ = _cost(state, figure, first.cost_mm, stride_mm(state, figure))
    after, stride = _cost(state, figure, second.cost_mm, LANDING_MM)
    if before + 1 + after > figure.count(POINTS):
        raise RefusedError(
            f"That takes {before} AP to the stairs, 1 on them and {after} beyond.",
            f"{figure.name} has {figure.count(POINTS)} AP.",
            overrulable=True,
        )
    return Trip(((figure, first), (arrived, second)), before + 1 + after, stride)


def _cost(state: GameState, figure: Figure, length_mm: float, stride: float) -> tuple[int, float]:
    """The AP, and what is left of the last Move. A call within the camera's error goes the player's way."""
    points = max(math.ceil((length_mm - stride - state.error_mm - HAIR_MM) / move_mm(state, figure)), 0)
    return points, stride + points * move_mm(state, figure) - length_mm


def _nearest_room(state: GameState, figure: Figure, to_mm: Point) -> Point | None:
    mover = walker(state, put_at(figure, to_mm))
    return mover.ground.nearest_free(to_mm, mover.others)
