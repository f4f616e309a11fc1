"""Move a Survivor where its miniature was put, charging for the cheapest route and the hurdles on it."""

import math
from typing import NamedTuple

from engine.core.action import RefusedError
from engine.core.events import Event, Reason
from engine.core.kit.figures import put_at
from engine.core.kit.ground.battlefield import TOUCH_MM
from engine.core.kit.ground.movement import Walker, moves_needed
from engine.core.kit.orders import order_move
from engine.core.messages import CoreReason
from engine.core.state import Figure, amend_active
from engine.games.zeds_and_ragers.data import book
from engine.games.zeds_and_ragers.messages import Term, Told, Why, joined
from engine.games.zeds_and_ragers.rules import board, hurdles, skills
from engine.games.zeds_and_ragers.rules.activation import not_its_go, pay, points_left
from engine.games.zeds_and_ragers.rules.board import LOW, board_of
from engine.games.zeds_and_ragers.rules.combat import grabs
from engine.games.zeds_and_ragers.rules.hurdles import Hurdle
from engine.games.zeds_and_ragers.state import (
    COUNTDOWN,
    DAMAGE,
    MAY_DIVE,
    MAY_SHIFT,
    MOVED,
    MOVING,
    PRONE,
    RETREATING,
    RIDING,
    RUNNING,
    STOREYS,
    WALKS,
    GameContext,
    GameState,
    has,
    nerve,
    set_count,
    set_markers,
)
from engine.geometry.free.ground import Route
from engine.geometry.plane import HAIR_MM, INCH_MM, Point

CRAWL_MM, WALK_MM, RUN_MM = INCH_MM, 3 * INCH_MM, 6 * INCH_MM
FREE_MM = {MAY_DIVE: INCH_MM, MAY_SHIFT: 3 * INCH_MM}
CLIMB_POINTS = {"low": 1, "window": 3}
SLIGHT_MM = 2.0  # nobody is asked to move a miniature back by less


class Trip(NamedTuple):
    route: Route
    hurdles: list[Hurdle]
    points: int
    trail_mm: float  # with the hops before it
    trail_points: int


def pace_mm(state: GameState, figure: Figure, *, walking: bool = False) -> float:
    """Return how far the figure moves for 1 AP."""
    if has(figure, RIDING):
        return (skills.gap(state, "ride") or 0.0) * INCH_MM
    walks = walking or has(figure, WALKS) or figure.count(DAMAGE) >= book.SERIOUS
    far_mm = WALK_MM if walks else RUN_MM
    if has(figure, PRONE):
        far_mm = CRAWL_MM
    return far_mm / 2 if figure.count(COUNTDOWN) else far_mm


def free_mm(figure: Figure) -> float:
    """Return how far the figure may move for no AP, after a dive or after going firm."""
    return max((far_mm for marker, far_mm in FREE_MM.items() if has(figure, marker)), default=0.0)


def cannot_move(state: GameState, figure: Figure) -> Reason | None:
    if engaged := board.engaged(state, figure):
        return Why.HELD_IN_MELEE(figure=figure.name, foes=[foe.name for foe in engaged])
    if free_mm(figure) and state.stage == "play" and state.rules.phase == "survivors":
        return None
    if nerve(figure) not in ("", RETREATING):
        return Why.TOO_SHAKEN_TO_MOVE(figure=figure.name, nerve=nerve(figure))
    if not pace_mm(state, figure):
        return Why.NO_RIDING_PACE()
    return not_its_go(state, figure)


def may_leap(state: GameState, figure: Figure) -> bool:
    """Return whether the figure may climb or dive. One that has gone firm has only its free move."""
    return not (has(figure, PRONE) or free_mm(figure) or cannot_move(state, figure))


def allowance_mm(state: GameState, figure: Figure, points: int) -> float:
    active = state.rules.active
    return (points + active.trail_points) * pace_mm(state, figure) - active.trail_mm


def walker(state: GameState, figure: Figure) -> Walker:
    """Return a walker that goes round every hurdle, unless the figure is standing on one."""
    round_all = hurdles.ground_for(board_of(state), figure, hurdles.NONE)
    return board.walker(state, figure, round_all if round_all.fits(figure.at_mm) else None)


def move(ctx: GameContext, figure: Figure, to_mm: Point) -> None:
    state, table = ctx.state, board_of(ctx.state)
    to_mm = board.settle(state, figure, to_mm)
    if reason := cannot_move(state, figure):
        raise RefusedError(reason, overrulable=True)
    if (table.level_of(put_at(figure, to_mm)) or table.top_at(to_mm)) != table.level_of(figure):
        raise RefusedError(Why.NEEDS_A_CLIMB(), overrulable=True)
    mover = walker(state, figure)
    if reasons := board.standing_room(state, figure, to_mm):
        raise RefusedError(*reasons, ghost_mm=mover.room_near(to_mm))
    if free_mm(figure):
        route = mover.walk(to_mm, free_mm(figure), state.error_mm)
        ctx.emit(Told.FREE_MOVE(figure=figure.name, length_mm=route.cost_mm))
        _go(ctx, set_markers(state, figure.name, off=(MAY_DIVE, MAY_SHIFT)), route, [])
        return
    trip = _cheapest(state, mover, to_mm)
    gait = _pay_for_trip(ctx, figure, trip)
    via = Term.VIA(pieces=[each.piece.name for each in trip.hurdles]) if trip.hurdles else None
    ctx.emit(
        Told.FIGURE_MOVES(figure=figure.name, gait=gait, length_mm=trip.route.cost_mm, via=via, points=trip.points)
    )
    _go(ctx, state.figures[figure.name], trip.route, trip.hurdles)


def charge_anyway(ctx: GameContext, figure: Figure, from_mm: Point) -> None:
    """Charge as much as the figure can pay for a move that the players insist on."""
    state = ctx.state
    if (left := points_left(state, figure)) and pace_mm(state, figure):
        trip = _priced(state, figure, Route((from_mm, figure.at_mm), (0.0, math.dist(from_mm, figure.at_mm))), [])
        _pay_for_trip(ctx, figure, trip._replace(points=min(trip.points, left)))
        amend_active(state, trail_mm=0.0, trail_points=0)


def _pay_for_trip(ctx: GameContext, figure: Figure, trip: Trip) -> Event:
    """Pay for a move and set the figure's markers. Return the word for its gait."""
    state = ctx.state
    pay(ctx, figure, trip.points)
    amend_active(state, trail_mm=trip.trail_mm, trail_points=trip.trail_points)
    runs = trip.trail_mm > trip.trail_points * pace_mm(state, figure, walking=True) + state.error_mm + HAIR_MM
    runs &= pace_mm(state, figure) > pace_mm(state, figure, walking=True)
    set_markers(state, figure.name, MOVING, MOVED, off=(RUNNING,))
    set_count(state, figure.name, STOREYS, 0)
    if runs:
        set_markers(state, figure.name, RUNNING)
        return Term.RUNS()
    if has(figure, RIDING):
        return Term.RIDES()
    return Term.CRAWLS() if has(figure, PRONE) else Term.WALKS()


def _cheapest(state: GameState, mover: Walker, to_mm: Point) -> Trip:
    figure, table, trips = mover.figure, board_of(state), []
    for crossing in dict.fromkeys(each & table.hurdles for each in (hurdles.ALL, LOW, hurdles.NONE)):
        if (route := hurdles.ground_for(table, figure, crossing).route(figure.at_mm, to_mm, mover.blocking)) is None:
            break
        trips.append(_priced(state, figure, route, hurdles.hurdles_on(table, figure, route)))
        if not trips[-1].hurdles:
            break
    if not trips:
        raise RefusedError(CoreReason.NO_ROUTE(figure=figure.name), Why.NEEDS_A_CLIMB(), overrulable=True)
    trip, left = min(trips, key=lambda each: (each.points, len(each.hurdles))), points_left(state, figure)
    if trip.points > left:
        plain, crossed = trips[-1], (Term.WITH_HURDLE(piece=each.piece.name) for each in trip.hurdles)
        described = joined((Term.LENGTH(length_mm=trip.route.cost_mm), *crossed))
        raise RefusedError(
            Why.MOVE_TOO_LONG(route=described, points=trip.points, figure=figure.name, left=left),
            ghost_mm=None if plain.hurdles else plain.route.after(max(allowance_mm(state, figure, left), 0.0)),
            overrulable=True,
        )
    return trip


def _priced(state: GameState, figure: Figure, route: Route, crossed: list[Hurdle]) -> Trip:
    """Price a route in AP, giving the player the benefit of camera error."""
    active, kinds = state.rules.active, [each.piece.rule.hurdle for each in crossed]
    climbs = sum(kind in CLIMB_POINTS for kind in kinds)
    tolls = sum(CLIMB_POINTS.get(kind, int(skills.gap(state, "door_ap") or 0)) for kind in kinds)
    trail_mm = active.trail_mm + max(route.cost_mm - climbs * hurdles.CLIMB_MM, 0.0)
    strides = max(moves_needed(trail_mm, pace_mm(state, figure), state.error_mm), active.trail_points, int(not tolls))
    return Trip(route, crossed, strides - active.trail_points + tolls, trail_mm, strides)


def _go(ctx: GameContext, figure: Figure, route: Route, crossed: list[Hurdle]) -> None:
    """Move along the route. If a zombie grabs the figure on the way, order the miniature back to that place."""
    state, grab = ctx.state, grabs.first_on(ctx.state, figure, route)
    far_mm = grab.after_mm if grab else route.cost_mm
    for hurdle in crossed:
        if hurdle.piece.rule.hurdle == "door" and hurdle.from_mm <= far_mm:
            board.toggle_door(state, hurdle.piece.name)
    figure = state.put(put_at(figure, route.after(far_mm)))
    if grab is None:
        return
    amend_active(state, trail_mm=0.0, trail_points=0)
    if route.cost_mm - far_mm > SLIGHT_MM + TOUCH_MM:
        back_mm = hurdles.stretch(route, far_mm, route.cost_mm).points_mm[::-1]
        order_move(ctx, figure, back_mm, f"That is where {grab.zombie.name} stopped it. The rest of its move is lost.")
    grabs.seize(ctx, figure.name, grab)
