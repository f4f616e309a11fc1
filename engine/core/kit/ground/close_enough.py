"""Accept a miniature that is put close enough to its ordered place on free ground, and use its real place."""

import math

from msgspec import structs

from engine.core.action import Action, RefusedError
from engine.core.context import Context
from engine.core.game import Game
from engine.core.kit.ground.battlefield import TOUCH_MM, base_of
from engine.core.kit.ground.leeway import as_good
from engine.core.kit.ground.placement import set_down
from engine.core.messages import CoreEvent, CoreReason
from engine.core.space import is_on_table
from engine.core.state import Figure, Order, R, State
from engine.core.terrain import enclosure_at
from engine.geometry.bases import Base, gap_mm
from engine.geometry.plane import Point

TENTHS = 10  # an action's numbers are whole, so lengths travel in tenths of a millimetre
CHOICES = {64: "A quarter of an inch", 127: "Half an inch", 254: "An inch"}
LEAST_TENTHS, MOST_TENTHS = 30, 254
SLIDES = 12


def set_close_enough(_: Game[R], ctx: Context[R], action: Action) -> None:
    if len(action.numbers) != 1 or not LEAST_TENTHS <= action.numbers[0] <= MOST_TENTHS:
        raise RefusedError(CoreReason.BAD_TOLERANCE(least_mm=LEAST_TENTHS / TENTHS, most_mm=MOST_TENTHS / TENTHS))
    ctx.state.close_enough_mm = action.numbers[0] / TENTHS
    named = CHOICES.get(action.numbers[0], f"{ctx.state.close_enough_mm:g} mm")
    ctx.emit(CoreEvent.TOLERANCE_SET(tolerance=named))


def adopt_places(game: Game[R], state: State[R], action: Action) -> None:
    """Move each ordered figure to where its miniature is, if it has room there. One may make room for another."""
    ordered = {order.figure for order in state.orders if order.kind in ("move", "spawn")}
    seen_mm = {
        name: (state.figures[name].at_mm[0] + east_mm, state.figures[name].at_mm[1] + north_mm)
        for name, (east_mm, north_mm) in action.offsets_mm
        if name in ordered
        and not game.rules.space.has_cells
        and math.hypot(east_mm, north_mm) <= 2 * MOST_TENTHS / TENTHS
    }
    while adopted := [name for name, at_mm in seen_mm.items() if _adopt(game, state, state.figures[name], at_mm)]:
        seen_mm = {name: at_mm for name, at_mm in seen_mm.items() if name not in adopted}


def follow_hand(game: Game[R], state: State[R], name: str, seen_mm: Point) -> None:
    """Move an ordered figure to a place that is about as good."""
    for order in (order for order in state.orders if order.figure == name):
        if moved := as_good(game, state, order, seen_mm):
            state.orders = tuple(_ending_at(each, state.figures[name], moved.at_mm) for each in state.orders)
            state.put(moved)


def _adopt(game: Game[R], state: State[R], figure: Figure, seen_mm: Point) -> bool:
    foes = [base_of(other) for other in state.figures.values() if other.side != figure.side]
    touched = [foe for foe in foes if gap_mm(base_of(figure), foe) <= TOUCH_MM]
    at_mm = game.rules.settle(state, figure, seen_mm)
    if touched:
        at_mm = _slid_to(figure, at_mm, touched[0])
    moved = set_down(game.rules, state, figure, at_mm)
    is_parted = any(gap_mm(base_of(moved), foe) > TOUCH_MM for foe in touched)
    was_in, is_in = (enclosure_at(state.mat, state.terrain, one.at_mm) for one in (figure, moved))
    if (
        is_parted
        or was_in != is_in
        or not is_on_table(state.mat, at_mm)
        or game.rules.standing_room(state, moved, at_mm)
    ):
        return False
    state.put(moved)
    state.orders = tuple(_ending_at(order, figure, at_mm) for order in state.orders)
    return True


def _slid_to(figure: Figure, at_mm: Point, other: Base) -> Point:
    """Slide a place straight toward the other base, or away from it, until the two just touch."""
    for _ in range(SLIDES):
        share = gap_mm(base_of(figure.moved_to(at_mm)), other) / max(math.dist(at_mm, other.centre_mm), 1.0)
        at_mm = at_mm[0] + share * (other.centre_mm[0] - at_mm[0]), at_mm[1] + share * (other.centre_mm[1] - at_mm[1])
    return at_mm


def _ending_at(order: Order, figure: Figure, at_mm: Point) -> Order:
    """Return the figure's order changed to end at its real place, since an undo may show it again."""
    if order.figure != figure.name or order.kind == "attack" or order.to_mm != figure.at_mm:
        return order
    return structs.replace(order, to_mm=at_mm, path_mm=(*order.path_mm[:-1], at_mm))
