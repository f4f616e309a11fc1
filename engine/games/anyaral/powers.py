"""Two abilities that both the Wild and players use: Concentrated Fire, and Create Swarm."""

import math

from msgspec import structs

from engine.core.figures import put_at
from engine.core.ordering import order_off, order_spawn
from engine.core.state import Figure, amend
from engine.games.anyaral import board, book, forces, sheet, sight
from engine.games.anyaral.sheet import Go, Marker, World, has
from engine.geometry.plane import INCH_MM, Point

MARKER_CLEAR_MM = 4 * INCH_MM
SWARM_FRENU, SWARM_INCHES = 3, 6


def can_mark(state: World, figure: Figure) -> bool:
    return has(state, figure, "Concentrated Fire") and sheet.stamina(state, figure) > 0


def marker_faults(state: World, figure: Figure, at_mm: Point) -> list[str]:
    friends = (each for each in sheet.on_foot(state) if forces.are_friends(state, figure, each))
    near = [each.name for each in friends if math.dist(each.at_mm, at_mm) - each.base_mm / 2 < MARKER_CLEAR_MM]
    faults = [f'The marker must be 4" or more from {name}.' for name in near]
    return faults or [f"{figure.name} cannot see that place."] * (not sight.sees_place(state, figure, at_mm))


def mark(play: Go, figure: Figure, at_mm: Point) -> None:
    sheet.spend_stamina(play.state, figure.name)
    amend(play.state, markers=(*play.state.rules.markers, Marker(figure.side, at_mm)))
    play.say(f"{figure.name} spends 1 Stamina on Concentrated Fire. The map shows its marker.", loud=True)


def can_swarm(state: World, figure: Figure) -> bool:
    return has(state, figure, "Create Swarm") and len(sheet.near_frenu(state, figure, SWARM_INCHES)) >= SWARM_FRENU


def swarm(play: Go, figure: Figure) -> None:
    """It appears on the side that faces the nearest enemy."""
    state, why = play.state, f'Create Swarm: three Frenu are within 6" of {figure.name} (book).'
    for frenu in sheet.near_frenu(state, figure, SWARM_INCHES)[:SWARM_FRENU]:
        order_off(play, frenu, why)
    new = structs.replace(sheet.new_figure(state, book.SWARM, figure.at_mm), side=figure.side)
    (x_mm, y_mm), (to_x_mm, to_y_mm) = figure.at_mm, next(iter(sheet.foes(state, figure)), figure).at_mm
    share = 1 / max(math.dist((x_mm, y_mm), (to_x_mm, to_y_mm)), 1.0)
    leaning_mm = x_mm + (to_x_mm - x_mm) * share, y_mm + (to_y_mm - y_mm) * share
    order_spawn(play, put_at(new, board.room_near(state, new, leaning_mm)), why)
