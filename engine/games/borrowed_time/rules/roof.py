"""Getting between the ground and a roof."""

import math

import shapely
from msgspec import structs

from engine.core.action import RefusedError
from engine.core.kit.figures import seniority
from engine.core.kit.free_ground import base_of
from engine.core.kit.orders import order_off, order_spawn
from engine.core.position import Mark
from engine.core.state import Figure, amend
from engine.games.borrowed_time.data.book import SUCCESS
from engine.games.borrowed_time.rules import board
from engine.games.borrowed_time.rules.board import GROUND, board_of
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


def occupied(state: GameState) -> str:
    """The tower that Survivors are on, if any are."""
    table = board_of(state)
    return next((level for each in survivors(state) if (level := table.level_of(each)) in table.towers), GROUND)


def stairs_of(state: GameState, tower: str) -> Mark | None:
    shape = board_of(state).shapes[tower]
    return min(board.marks(state, "stairs"), key=lambda mark: shape.distance(shapely.Point(mark.at_mm)), default=None)


def is_barred(state: GameState) -> bool:
    return state.rules.plan.goal == "rooftop" and not state.rules.breached


def room_near(state: GameState, figure: Figure, at_mm: Point, level: str, *, aloof: bool = False) -> Point | None:
    """The nearest free place on that level. If `aloof`, it is out of contact with the Survivors too."""
    others = board.beside(state, figure, level)
    bases = [
        base._replace(radius_mm=base.radius_mm + CLEAR_MM) if aloof and not is_zombie(state, other) else base
        for other in others
        for base in (base_of(other),)
    ]
    field = board_of(state).field(level)
    middle = field.floor.centroid
    return field.ground(base_of(figure)._replace(centre_mm=(middle.x, middle.y))).nearest_free(at_mm, bases)


def cannot_leave(state: GameState, figure: Figure) -> str:
    leaving = state.rules.signal_round and board_of(state).level_of(figure)
    return "Nobody may leave the roof once the signal is lit (book)." if leaving else ""


def flight(state: GameState, figure: Figure, to_level: str) -> tuple[shapely.Point, Point]:
    """The near end of the stairs, and the place at which the figure would step off the other."""
    here = board_of(state).level_of(figure)
    stairs = stairs_of(state, here or to_level) if not (here and to_level) else None
    if stairs is None:
        raise RefusedError("No stairs lead there.", overrulable=True)
    if reason := cannot_leave(state, figure) or (is_barred(state) and f"The {stairs.name} is still barricaded."):
        raise RefusedError(reason, overrulable=True)
    far_mm = room_near(state, figure, stairs.at_mm, to_level)
    if far_mm is None:
        raise RefusedError("There is no room at the other end of the stairs.", overrulable=True)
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
    """One that finds no room waits for the next round."""
    state, waiting = ctx.state, []
    for climber in (each for each in state.rules.climbers if each.roof in board_of(state).towers):
        zombie, stairs = climber.figure, stairs_of(state, climber.roof)
        if not climber.by_stairs and ctx.roll("director", f"{zombie.name} climbs", needs=SUCCESS)[0] < SUCCESS:
            ctx.say(f"{zombie.name} falls from the wall, and is gone.", loud=True)
            continue
        from_mm = stairs.at_mm if stairs and climber.by_stairs else zombie.at_mm
        if at_mm := room_near(state, zombie, from_mm, climber.roof, aloof=True):
            ctx.say(f"{zombie.name} reaches the roof.", loud=True)
            name = new_figure(state, zombie.profile, at_mm).name if zombie.name in state.figures else zombie.name
            order_spawn(ctx, structs.replace(zombie, name=name, at_mm=at_mm), "It has reached the roof (book).")
        else:
            waiting.append(climber)
    amend(state, climbers=tuple(waiting))


def can_scale(state: GameState, tower: str) -> list[Figure]:
    """The zombies that touch the tower, farthest from its stairs first."""
    table, stairs = board_of(state), stairs_of(state, tower)
    below = table.on_level(zombies(state), GROUND)
    able = [z for z in below if board.touches(state, z, table.shapes[tower]) and not has(state, z, "Horde")]
    return sorted(able, key=lambda z: (-math.dist(z.at_mm, stairs.at_mm) if stairs else 0, seniority(z)))
