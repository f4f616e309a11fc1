"""The game follows the hand: an automatic figure may end its move anywhere that is about as good by the rules."""

from typing import Any

import shapely

from engine.core.game import Game
from engine.core.kit.ground.battlefield import TOUCH_MM, apart_mm
from engine.core.kit.ground.placement import set_down
from engine.core.space import Space, is_on_table
from engine.core.state import Figure, Order, State
from engine.core.terrain import PAINT, enclosure_at, shape_of
from engine.geometry.plane import Point

# These are ours, in squares or inches.
MOST_ASIDE = 3.0  # from the ordered place
MOST_NEARER_OR_FARTHER = 1.0  # from its target
SLACK = 0.01


def as_good(game: Game[Any], state: State[Any], order: Order, seen_mm: Point) -> Figure | None:
    """Return the ordered figure where its miniature stands, unless the difference matters."""
    rules, space, figure = game.rules, game.rules.space(state.mat), state.figures.get(order.figure)
    goals_mm = {mark.name: mark.at_mm for mark in state.marks} | {f.name: f.at_mm for f in state.figures.values()}
    goal_mm = goals_mm.get(order.target) if order.target else None
    if order.kind != "move" or not (figure and goal_mm and rules.is_automatic(state, figure)):
        return None
    if not is_on_table(state.mat, seen_mm) or space.distance(seen_mm, figure.at_mm) > MOST_ASIDE + SLACK:
        return None
    moved = set_down(rules, state, figure, rules.settle(state, figure, seen_mm))
    gain = space.distance(figure.at_mm, goal_mm) - space.distance(moved.at_mm, goal_mm)
    is_as_good = (
        abs(gain) <= MOST_NEARER_OR_FARTHER + SLACK
        and _touched(space, state, moved) == _touched(space, state, figure)
        and not _is_terrain_between(state, figure.at_mm, moved.at_mm)
        and not rules.standing_room(state, moved, moved.at_mm)
    )
    return moved if is_as_good else None


def _touched(space: Space, state: State[Any], figure: Figure) -> list[str]:
    foes = (other for other in state.figures.values() if other.side != figure.side)
    if space.has_cells:
        return [foe.name for foe in foes if space.distance(figure.at_mm, foe.at_mm) <= 1 + SLACK]
    return [foe.name for foe in foes if apart_mm(figure, foe) <= TOUCH_MM]


def _is_terrain_between(state: State[Any], one_mm: Point, other_mm: Point) -> bool:
    """Say whether the way between two places passes a wall, a doorway or the edge of any terrain."""
    if enclosure_at(state.mat, state.terrain, one_mm) != enclosure_at(state.mat, state.terrain, other_mm):
        return True
    line = shapely.LineString([one_mm, other_mm])
    shapes = (shape_of(state.mat, feature) for feature in state.terrain if feature.kind not in PAINT)
    return any(shape.intersects(line) and not shape.covers(line) for shape in shapes)
