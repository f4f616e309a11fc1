"""Getting on a boat, staying on it, and fighting across its side."""

import shapely
from shapely.geometry.base import BaseGeometry

from engine.core.action import RefusedError
from engine.core.kit.figures import put_at
from engine.core.kit.ground.battlefield import base_of, bases_of
from engine.core.kit.orders import order_move
from engine.core.messages import CoreEvent
from engine.core.state import Figure, Option
from engine.games.anyaral.messages import Told, Why
from engine.games.anyaral.rules import board
from engine.games.anyaral.rules.board import JUMP_MM, board_of, boat_of, in_water
from engine.games.anyaral.state import PILOT, GameContext, GameState, has, is_a, is_wild, marked, seat_of
from engine.geometry.bases import gap_to_mm
from engine.geometry.free.ground import Route
from engine.geometry.plane import INCH_MM, Point

STEP_NEEDS, JUMP_NEEDS = 2, 3
SHORE_STEP_MM = 5.0


def clings(state: GameState, figure: Figure, hull: BaseGeometry) -> bool:
    return in_water(state, figure) and not is_a(state, figure, "Mounted") and board.touches(state, figure, hull)


def across_the_side(state: GameState, one: Figure, other: Figure) -> bool:
    return any(boat_of(state, a) and in_water(state, b) for a, b in ((one, other), (other, one)))


def test_needed(state: GameState, start: Figure, route: Route, *, careful: bool) -> int:
    """Return the roll that this move's Agility Test needs, or 0. Raise `RefusedError` if the move is impossible."""
    table, end = board_of(state), put_at(start, route.points_mm[-1])
    if table.decks.is_empty or has(state, start, "Flying") or marked(start, PILOT) or len(route.points_mm) < 2:
        return 0
    path = shapely.LineString(route.points_mm)
    wades = has(state, start, "Swim") or in_water(state, start)
    if in_water(state, end, "deep-water") and not wades:
        raise RefusedError(Why.CANNOT_SWIM(figure=start.name), overrulable=True)
    deep_mm = 0.0 if wades else sum(path.intersection(p.body - table.decks).length for p in table.of("deep-water"))
    if deep_mm and not path.intersects(table.decks):
        raise RefusedError(Why.CANNOT_CROSS_WATER(figure=start.name), overrulable=True)
    if deep_mm > JUMP_MM + state.error_mm:
        raise RefusedError(Why.JUMP_TOO_FAR(distance_mm=deep_mm), overrulable=True)
    if deep_mm >= INCH_MM:
        return JUMP_NEEDS
    boat = boat_of(state, end) or boat_of(state, start)
    is_near_edge = boat and path.distance(boat.outline.boundary) - start.base_mm / 2 < INCH_MM
    return STEP_NEEDS if is_near_edge and not careful else 0


def keeps_footing(ctx: GameContext, figure: Figure, needs: int) -> bool:
    tries = 1 + has(ctx.state, figure, "Agility", "Surefooted")
    labels = (Told.AGILITY_TEST(figure=figure.name, needs=needs, is_retry=n > 0) for n in range(tries))
    return any(
        ctx.roll("dice", label, needs=needs, seat=seat_of(ctx.state, figure.side))[0] >= needs for label in labels
    )


def is_repelled(ctx: GameContext, start: Figure, figure: Figure) -> bool:
    """Return whether an enemy on deck blocks a boarding model. The Wild always does."""
    state, boat = ctx.state, boat_of(ctx.state, figure)
    if boat is None or boat == boat_of(state, start) or has(state, figure, "Flying"):
        return False
    foe = next((each for each in board.engaging(state, figure) if boat_of(state, each) == boat), None)
    if foe is None or is_wild(foe):
        return foe is not None
    options = Option.of(Told.BLOCK(), Told.BLOCK_BOARDER_EFFECT()), Option.of(Told.MAKE_ROOM())
    question = Told.ASK_BLOCK_BOARDER(figure=figure.name, foe=foe.name)
    return ctx.choose(question, options, seat=seat_of(state, foe.side), figure=foe.name) == 0


def fall_in(ctx: GameContext, figure: Figure, hull: BaseGeometry) -> None:
    ctx.emit(Told.FELL_IN(figure=figure.name), loud=True)
    order_move(ctx, figure, (figure.at_mm, beside(ctx.state, figure, hull)), "It has fallen in the water.")


def beside(state: GameState, figure: Figure, hull: BaseGeometry, off_mm: float = 0.0) -> Point:
    """Return the nearest free place alongside a hull, in the water if there is one."""
    rim = hull.convex_hull.buffer(figure.base_mm / 2 + off_mm).boundary
    ground, bases = board.ground(state, figure), bases_of(board.others(state, figure))
    nearest_mm, steps = rim.project(shapely.Point(figure.at_mm)), range(int(rim.length / SHORE_STEP_MM / 2) + 1)
    points = (rim.interpolate((nearest_mm + way * n * SHORE_STEP_MM) % rim.length) for n in steps for way in (1, -1))
    free = [put_at(figure, (p.x, p.y)) for p in points if ground.fits((p.x, p.y), bases)]
    wet = next((each for each in free if in_water(state, each)), free[0] if free else None)
    return wet.at_mm if wet else board.room_near(state, figure, figure.at_mm)


def after_melee(ctx: GameContext, one: Figure, other: Figure, struck: set[str]) -> None:
    """Push off a swimmer that took a blow, or let it take the place of a foe that it killed."""
    state = ctx.state
    aboard, swimmer = (one, other) if boat_of(state, one) else (other, one)
    boat, still = boat_of(state, aboard), state.figures.get(swimmer.name)
    if boat is None or still is None:
        return
    if swimmer.name in struck:
        off_mm = beside(state, still, boat.outline, gap_to_mm(base_of(still), boat.outline) + INCH_MM)
        order_move(ctx, still, (still.at_mm, off_mm), 'A blow pushes it 1" from the boat.')
    elif aboard.name not in state.figures:
        question, seat = Told.ASK_CLIMB_ABOARD(figure=swimmer.name), seat_of(state, swimmer.side)
        options = Option.of(CoreEvent.YES()), Option.of(CoreEvent.NO())
        if is_wild(still) or not ctx.choose(question, options, seat=seat, figure=still.name):
            order_move(ctx, still, (still.at_mm, board.room_near(state, still, aboard.at_mm)), "It climbs aboard.")
