"""Move figures between the ground and a roof."""

import math

import shapely
from msgspec import structs

from engine.core.action import RefusedError
from engine.core.events import Reason
from engine.core.kit.figures import seniority
from engine.core.kit.ground.battlefield import base_of
from engine.core.kit.ground.surfaces import GROUND
from engine.core.kit.orders import order_off, order_spawn
from engine.core.position import Mark
from engine.core.state import Figure, amend
from engine.games.borrowed_time.data.book import CLIMB_AT_WALL, HUMAN_DIRECTOR, SUCCESS
from engine.games.borrowed_time.messages import Told, Why
from engine.games.borrowed_time.rules import board
from engine.games.borrowed_time.rules.board import board_of
from engine.games.borrowed_time.state import (
    Climber,
    GameContext,
    GameState,
    has,
    is_zombie,
    new_figure,
    survivors,
    zombies,
)
from engine.geometry.plane import Point

CLEAR_MM = 7.0  # a newcomer stands this far from a Survivor, so that no camera takes it for contact


def occupied_tower(state: GameState) -> str:
    """Return the name of the tower that Survivors are on, or `GROUND` if there is none."""
    table = board_of(state)
    return next((level for each in survivors(state) if (level := table.level_of(each)) in table.towers), GROUND)


def tower_to_scale(state: GameState) -> str:
    """Return the tower that climbers would go up. A human Director may send them ahead of the Survivors."""
    empty = board_of(state).towers if HUMAN_DIRECTOR in state.switches else ()
    return occupied_tower(state) or min(empty, default=GROUND)


def stairs_of(state: GameState, tower: str) -> Mark | None:
    shape = board_of(state).shapes[tower]
    return min(board.marks(state, "stairs"), key=lambda mark: shape.distance(shapely.Point(mark.at_mm)), default=None)


def is_barred(state: GameState) -> bool:
    return state.rules.plan.goal == "rooftop" and not state.rules.breached


def room_near(state: GameState, figure: Figure, at_mm: Point, level: str, *, keep_clear: bool = False) -> Point | None:
    """Return the nearest free place on a level. With `keep_clear`, it is also clear of the Survivors."""
    others = board.others_on_level(state, figure, level)
    bases = [
        base._replace(radius_mm=base.radius_mm + CLEAR_MM) if keep_clear and not is_zombie(state, other) else base
        for other in others
        for base in (base_of(other),)
    ]
    field = board_of(state).field(level)
    middle = field.floor.centroid
    return field.ground(base_of(figure)._replace(centre_mm=(middle.x, middle.y))).nearest_free(at_mm, bases)


def cannot_leave(state: GameState, figure: Figure) -> Reason | None:
    leaving = state.rules.signal_round and board_of(state).level_of(figure)
    return Why.MUST_HOLD_ROOF() if leaving else None


def stair_ends(state: GameState, figure: Figure, to_level: str) -> tuple[shapely.Point, Point]:
    """Return the near end of the stairs, and the place where the figure would step off the far end."""
    here = board_of(state).level_of(figure)
    stairs = stairs_of(state, here or to_level) if not (here and to_level) else None
    if stairs is None:
        raise RefusedError(Why.NO_STAIRS(), overrulable=True)
    if reason := cannot_leave(state, figure):
        raise RefusedError(reason, overrulable=True)
    if is_barred(state):
        raise RefusedError(Why.STAIRS_BARRICADED(stairs=stairs.name), overrulable=True)
    far_mm = room_near(state, figure, stairs.at_mm, to_level)
    if far_mm is None:
        raise RefusedError(Why.STAIRS_CROWDED(), overrulable=True)
    return shapely.Point(stairhead_mm(state, stairs, here) if here else stairs.at_mm), far_mm


def stairhead_mm(state: GameState, stairs: Mark, tower: str) -> Point:
    inside = board_of(state).shapes[tower].buffer(-board.MARKER_MM)
    line = shapely.shortest_line(inside, shapely.Point(stairs.at_mm))
    return (line.coords[0][0], line.coords[0][1]) if line else stairs.at_mm


def start_climb(ctx: GameContext, zombie: Figure, tower: str, *, by_stairs: bool) -> None:
    how = "It takes the stairs, and reaches the roof" if by_stairs else "It scales the wall, and may reach the roof"
    order_off(ctx, zombie, f"{how} next round (book).")
    climber = Climber(structs.replace(zombie, tag=None), tower, by_stairs)
    amend(ctx.state, climbers=(*ctx.state.rules.climbers, climber))


def arrive(ctx: GameContext) -> None:
    """Put climbing zombies on their roof. One that finds no room waits for the next round."""
    state, waiting = ctx.state, []
    for climber in (each for each in state.rules.climbers if each.roof in board_of(state).towers):
        zombie, stairs = climber.figure, stairs_of(state, climber.roof)
        label = Told.CLIMB_ROLL(figure=zombie.name)
        if not climber.by_stairs and ctx.roll("director", label, needs=SUCCESS)[0] < SUCCESS:
            ctx.emit(Told.FELL_FROM_WALL(figure=zombie.name), loud=True)
            continue
        from_mm = stairs.at_mm if stairs and climber.by_stairs else zombie.at_mm
        if at_mm := room_near(state, zombie, from_mm, climber.roof, keep_clear=True):
            ctx.emit(Told.REACHED_ROOF(figure=zombie.name), loud=True)
            name = new_figure(state, zombie.profile, at_mm).name if zombie.name in state.figures else zombie.name
            order_spawn(ctx, structs.replace(zombie, name=name, at_mm=at_mm), "It has reached the roof (book).")
        else:
            waiting.append(climber)
    amend(state, climbers=tuple(waiting))


def can_scale(state: GameState, tower: str) -> list[Figure]:
    """Return the zombies that could climb the tower's wall, farthest from its stairs first."""
    table, stairs = board_of(state), stairs_of(state, tower)
    able = table.on_level(zombies(state), GROUND)
    if CLIMB_AT_WALL in state.switches:
        able = [z for z in able if board.touches(state, z, table.shapes[tower]) and not has(state, z, "Horde")]
    return sorted(able, key=lambda z: (-math.dist(z.at_mm, stairs.at_mm) if stairs else 0, seniority(z)))
