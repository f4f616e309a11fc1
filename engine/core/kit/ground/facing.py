"""The way that a figure faces, and its arcs. They are measured about the centre of its base."""

import math
from typing import Any

import shapely
from msgspec import structs

from engine.core.kit.figures import put_at
from engine.core.kit.ground.arena import Arena
from engine.core.kit.ground.battlefield import TOUCH_MM, base_of
from engine.core.state import Figure, R, State
from engine.core.words import compass
from engine.geometry.bases import gap_to_mm
from engine.geometry.free.route import Route
from engine.geometry.plane import HAIR_MM, Point

QUARTER_DEG = 90.0


def bearing_deg(from_mm: Point, to_mm: Point) -> float | None:
    if math.dist(from_mm, to_mm) < HAIR_MM:
        return None
    return math.degrees(math.atan2(to_mm[1] - from_mm[1], to_mm[0] - from_mm[0]))


def between_deg(one_deg: float, other_deg: float) -> float:
    return abs((one_deg - other_deg + 180) % 360 - 180)


def ahead_mm(at_mm: Point, way_deg: float, far_mm: float) -> Point:
    return at_mm[0] + far_mm * math.cos(math.radians(way_deg)), at_mm[1] + far_mm * math.sin(math.radians(way_deg))


def way_words(way_deg: float) -> str:
    return compass((0, 0), ahead_mm((0, 0), way_deg, 1))


def faced(figure: Figure, way_deg: float | None) -> Figure:
    """Return the figure turned that way or, with no way, as it is."""
    if way_deg is None or not math.isfinite(way_deg):
        return figure
    return structs.replace(figure, facing_deg=round(way_deg % 360, 2) % 360)


def quarter_of(figure: Figure, at_mm: Point) -> str:
    """Name the figure's arc that holds a place, or nothing if it has no facing. On a line, the more forward counts."""
    way_deg = bearing_deg(figure.at_mm, at_mm)
    if figure.facing_deg is None or way_deg is None:
        return ""
    off_deg = round(between_deg(way_deg, figure.facing_deg), 6)
    return "front" if off_deg <= QUARTER_DEG / 2 else "flank" if off_deg <= 180 - QUARTER_DEG / 2 else "rear"


def is_in_arc(figure: Figure, other: Figure, arc_deg: float, slack_mm: float = 0.0) -> bool:
    """Say whether any part of the other's base is in an arc about the facing. With no facing, everything is."""
    way_deg, facing_deg = bearing_deg(figure.at_mm, other.at_mm), figure.facing_deg
    if facing_deg is None or way_deg is None or between_deg(way_deg, facing_deg) <= arc_deg / 2:
        return True
    base = base_of(other)
    far_mm = math.dist(figure.at_mm, other.at_mm) + 2 * base.radius_mm
    left_mm, right_mm = (ahead_mm(figure.at_mm, facing_deg + side * arc_deg / 2, far_mm) for side in (1, -1))
    return gap_to_mm(base, shapely.LineString([left_mm, figure.at_mm, right_mm])) <= TOUCH_MM + slack_mm


def last_way_deg(route: Route) -> float | None:
    ways_deg = (bearing_deg(at_mm, route.points_mm[-1]) for at_mm in reversed(route.points_mm))
    return next((way_deg for way_deg in ways_deg if way_deg is not None), None)


def turned(arena: Arena[R, Any], state: State[R], figure: Figure, way_deg: float | None) -> Figure:
    """Turn a figure that has a facing, unless its base would then have no room, or lose contact with a foe."""
    if figure.facing_deg is None:
        return figure
    after = faced(figure, way_deg)
    if not figure.is_shaped:
        return after
    if arena.standing_room(state, after, after.at_mm):
        return figure
    foes = (other for other in state.figures.values() if other.side != figure.side)
    parts = any(arena.in_contact(state, figure, foe) and not arena.in_contact(state, after, foe) for foe in foes)
    return figure if parts and not arena.standing_room(state, figure, figure.at_mm) else after


def arrived(arena: Arena[R, Any], state: State[R], figure: Figure, route: Route) -> Figure:
    """Return the figure at the end of one of the arena's routes, facing the way that it last went if it can."""
    there = put_at(figure, route.points_mm[-1])
    return there if figure.facing_deg is None else turned(arena, state, there, last_way_deg(route))
