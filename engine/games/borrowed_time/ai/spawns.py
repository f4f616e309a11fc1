"""Place new zombies, using no more miniatures than the players own."""

import math

import shapely

from engine.core.kit.ai.spawning import find_miniature, horde_number, owns_enough
from engine.core.kit.ground.battlefield import base_of
from engine.core.kit.ground.surfaces import GROUND
from engine.core.kit.orders import order_spawn
from engine.core.position import Mark
from engine.core.state import Figure, Option, amend
from engine.games.borrowed_time.data import book
from engine.games.borrowed_time.messages import Told
from engine.games.borrowed_time.rules import board, roof
from engine.games.borrowed_time.rules.board import board_of
from engine.games.borrowed_time.state import (
    GameContext,
    GameState,
    has,
    new_figure,
    standing,
    survivors,
    wounds_left,
    zombies,
)
from engine.geometry.bases import Base
from engine.geometry.plane import Point


def has_miniature_for(state: GameState, profile: str) -> bool:
    return owns_enough(state, _models_with(state, new_figure(state, profile, (0, 0))))


def points_for(state: GameState, profile: str) -> list[Mark]:
    return board.marks(state, "edge-spawn") if profile == book.HORDE else board.marks(state, "spawn", "edge-spawn")


def spawn_at_a_point(ctx: GameContext, profile: str, why: str) -> Figure | None:
    """Spawn a zombie at the point that a human Director picks, or else the nearest to a Survivor by route."""
    state = ctx.state
    points = sorted(points_for(state, profile), key=lambda mark: _straight_mm(state, mark))
    if not points:
        return None
    if book.HUMAN_DIRECTOR in state.switches:
        options = [
            Option(_name(state, mark), Told.GAP_TO_SURVIVOR(gap_mm=_straight_mm(state, mark)).text) for mark in points
        ]
        best = points[ctx.choose(Told.ASK_SPAWN_POINT(profile=profile), options, seat=book.DIRECTOR)]
    else:
        best, least_mm = points[0], math.inf
        for mark in points:
            if _straight_mm(state, mark) < least_mm and (way_mm := _route_mm(state, mark, least_mm)) < least_mm:
                best, least_mm = mark, way_mm
        why += f" {_name(state, best).capitalize()} is the Spawn Point nearest a Survivor."
    return spawn(ctx, profile, best.at_mm, why, place=best.name)


def spawn(
    ctx: GameContext, profile: str, near_mm: Point, why: str, *, place: str = "", keep_clear: bool = True
) -> Figure | None:
    """Place a new zombie, or return None if there is no room or no miniature.

    If the players have no spare miniature, the farthest idle zombie of that profile is reused.
    """
    state, zombie = ctx.state, new_figure(ctx.state, profile, near_mm)
    idle = (z for z in zombies(state) if z.profile == profile and not board.contacts(state, z, survivors(state)))
    if (miniature := find_miniature(state, _models_with(state, zombie), idle, survivors(state))) is None:
        ctx.emit(Told.BOX_EMPTY(profile=profile))
        return None
    at_mm = roof.room_near(state, zombie, near_mm, board_of(state).level_at(near_mm), keep_clear=keep_clear)
    if at_mm is None:
        return None
    amend(state, zombies_named=horde_number(zombie))
    return order_spawn(ctx, zombie.moved_to(at_mm), why, place, miniature.take(state))


def _models_with(state: GameState, new: Figure) -> int:
    """Count the miniatures in use once a new zombie is on. A tray counts as its models."""
    out = [*zombies(state), *(each.figure for each in state.rules.climbers), new]
    return sum(wounds_left(state, z) if has(state, z, "Horde") else 1 for z in out)


def _name(state: GameState, mark: Mark) -> str:
    return mark.name or f"Spawn Point {board.marks(state, 'spawn', 'edge-spawn').index(mark) + 1}"


def _goals(state: GameState) -> list[Base]:
    """Return the places that zombies head for: Survivors on the ground, and the stairs if any are on a roof."""
    below = board_of(state).on_level(standing(state), GROUND)
    stairs = board.marks(state, "stairs") if roof.occupied_tower(state) else []
    return [*map(base_of, below), *(Base(mark.at_mm, 0) for mark in stairs)]


def _straight_mm(state: GameState, mark: Mark) -> float:
    gaps_mm = (math.dist(mark.at_mm, goal.centre_mm) - goal.radius_mm - book.BASE_MM / 2 for goal in _goals(state))
    return max(min(gaps_mm, default=0.0), 0.0)


def _route_mm(state: GameState, mark: Mark, to_beat_mm: float) -> float:
    ground = board_of(state).field().ground(Base((state.mat.width_mm / 2, state.mat.depth_mm / 2), book.BASE_MM / 2))
    start_mm, least_mm = ground.nearest_free(mark.at_mm) or mark.at_mm, math.inf
    for goal in sorted(_goals(state), key=lambda goal: math.dist(goal.centre_mm, start_mm)):
        if math.dist(goal.centre_mm, start_mm) - book.BASE_MM < min(least_mm, to_beat_mm):
            route = ground.approach(start_mm, goal if goal.radius_mm else shapely.Point(goal.centre_mm))
            least_mm = min(least_mm, route.cost_mm if route else math.inf)
    return least_mm
