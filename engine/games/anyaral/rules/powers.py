"""Two abilities that both the Wild and players use: Concentrated Fire, and Create Swarm."""

import math

from msgspec import structs

from engine.core.events import Reason
from engine.core.kit.figures import put_at
from engine.core.kit.orders import order_off, order_spawn
from engine.core.state import Figure, amend
from engine.games.anyaral.data import book
from engine.games.anyaral.messages import Told, Why
from engine.games.anyaral.rules import board, forces
from engine.games.anyaral.rules.combat import sight
from engine.games.anyaral.state import (
    FireMarker,
    GameContext,
    GameState,
    foes,
    has,
    near_frenu,
    new_figure,
    on_foot,
    spend_stamina,
    stamina,
)
from engine.geometry.plane import INCH_MM, Point

MARKER_CLEAR_MM = 4 * INCH_MM
SWARM_FRENU, SWARM_INCHES = 3, 6


def can_mark(state: GameState, figure: Figure) -> bool:
    return has(state, figure, "Concentrated Fire") and stamina(state, figure) > 0


def marker_faults(state: GameState, figure: Figure, at_mm: Point) -> list[Reason]:
    friends = (each for each in on_foot(state) if forces.are_friends(state, figure, each))
    near = [each.name for each in friends if math.dist(each.at_mm, at_mm) - each.base_mm / 2 < MARKER_CLEAR_MM]
    if near:
        return [Why.MARKER_NEAR_FRIEND(friend=name) for name in near]
    return [] if sight.sees_place(state, figure, at_mm) else [Why.PLACE_UNSEEN(figure=figure.name)]


def mark(ctx: GameContext, figure: Figure, at_mm: Point) -> None:
    spend_stamina(ctx.state, figure.name)
    amend(ctx.state, markers=(*ctx.state.rules.markers, FireMarker(figure.side, at_mm)))
    ctx.emit(Told.FIRE_CONCENTRATED(figure=figure.name), loud=True)


def can_swarm(state: GameState, figure: Figure) -> bool:
    return has(state, figure, "Create Swarm") and len(near_frenu(state, figure, SWARM_INCHES)) >= SWARM_FRENU


def swarm(ctx: GameContext, figure: Figure) -> None:
    """Replace three Frenu with a Swarm, on the side of the caller that faces the nearest enemy."""
    state, why = ctx.state, f'Create Swarm: three Frenu are within 6" of {figure.name} (book).'
    for frenu in near_frenu(state, figure, SWARM_INCHES)[:SWARM_FRENU]:
        order_off(ctx, frenu, why)
    new = structs.replace(new_figure(state, book.SWARM, figure.at_mm), side=figure.side)
    (x_mm, y_mm), (to_x_mm, to_y_mm) = figure.at_mm, next(iter(foes(state, figure)), figure).at_mm
    share = 1 / max(math.dist((x_mm, y_mm), (to_x_mm, to_y_mm)), 1.0)
    leaning_mm = x_mm + (to_x_mm - x_mm) * share, y_mm + (to_y_mm - y_mm) * share
    order_spawn(ctx, put_at(new, board.room_near(state, new, leaning_mm)), why)
