"""Range, sight and blasts on free ground, between round bases."""

import math
from collections.abc import Sequence

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from engine.geometry.plane import HAIR_MM, Disc, Floats, Point, distances_to_segment_mm


def gap_mm(one: Disc, other: Disc) -> float:
    """Edge to edge. It is never below zero."""
    return max(0.0, math.dist(one.centre_mm, other.centre_mm) - one.radius_mm - other.radius_mm)


def under_blast(source: BaseGeometry, radius_mm: float, bases: Sequence[Disc]) -> list[int]:
    """The bases within `radius_mm` of a point or an outline, the limit included."""
    return [
        index
        for index, base in enumerate(bases)
        if source.distance(shapely.Point(base.centre_mm)) - base.radius_mm <= radius_mm + HAIR_MM
    ]


def sight_line(
    looker: Disc, target: Disc, walls: Sequence[BaseGeometry], bases: Sequence[Disc] = ()
) -> tuple[Point, Point] | None:
    """A clear line from any point of one base to any point of the other, if there is one. Touching blocks.

    Seen along one direction, each blocker casts a shadow on the axis across it, and sight is a gap between shadows.
    Gaps open and close only at directions tangent to two things, so one direction between each such pair settles it.
    """
    if gap_mm(looker, target) <= HAIR_MM:
        return looker.centre_mm, target.centre_mm
    ends = np.array([(*base.centre_mm, base.radius_mm) for base in (looker, target)])
    discs = np.array([(*base.centre_mm, base.radius_mm) for base in bases]).reshape(-1, 3)
    apart_mm = distances_to_segment_mm(discs[:, :2], looker.centre_mm, target.centre_mm)
    discs = discs[apart_mm <= discs[:, 2] + ends[:, 2].max()]
    hulls = _hulls_between(looker, target, walls)
    angles = _telling_angles(ends, np.vstack([ends, discs, *(np.c_[hull, np.zeros(len(hull))] for hull in hulls)]))
    along, across = np.c_[np.cos(angles), np.sin(angles)], np.c_[-np.sin(angles), np.cos(angles)]

    end_offsets, end_depths = across @ ends[:, :2].T, along @ ends[:, :2].T
    floor, ceiling = (end_offsets - ends[:, 2]).max(1)[:, None], (end_offsets + ends[:, 2]).min(1)[:, None]
    offsets, depths = across @ discs[:, :2].T, along @ discs[:, :2].T
    offsets[(depths < end_depths[:, :1]) | (depths > end_depths[:, 1:])] = math.inf  # behind either base
    shadows = [across @ hull.T for hull in hulls]
    lows = np.column_stack([offsets - discs[:, 2], *(shadow.min(1) for shadow in shadows), ceiling])
    highs = np.column_stack([offsets + discs[:, 2], *(shadow.max(1) for shadow in shadows), ceiling])
    order = lows.argsort(1)
    lows, highs = np.minimum(np.take_along_axis(lows, order, 1), ceiling), np.take_along_axis(highs, order, 1)
    shaded_to = np.maximum.accumulate(np.c_[floor, highs[:, :-1]], axis=1)
    widths = lows - shaded_to
    best, slot = np.unravel_index(widths.argmax(), widths.shape)
    if widths[best, slot] <= HAIR_MM / 100:
        return None
    offset = shaded_to[best, slot] + widths[best, slot] / 2
    half_chords = np.sqrt(ends[:, 2] ** 2 - (offset - end_offsets[best]) ** 2)
    start, end = (offset * across[best] + depth * along[best] for depth in end_depths[best] + half_chords * (1, -1))
    return (float(start[0]), float(start[1])), (float(end[0]), float(end[1]))


def _hulls_between(looker: Disc, target: Disc, walls: Sequence[BaseGeometry]) -> list[Floats]:
    """The corners of each connected part of the walls that lies between the bases."""
    footprints = shapely.union_all([shapely.Point(b.centre_mm).buffer(b.radius_mm, 64) for b in (looker, target)])
    corridor = footprints.convex_hull.buffer(10 * HAIR_MM, join_style="mitre") - footprints.buffer(
        20 * HAIR_MM, join_style="mitre"
    )
    parts = shapely.get_parts(shapely.intersection(np.array(walls, dtype=object), corridor))
    return [shapely.get_coordinates(part.convex_hull) for part in parts if not part.is_empty]


def _telling_angles(ends: Floats, circles: Floats) -> Floats:
    """One direction from each stretch between common tangents, among the directions that meet both bases."""
    east, north = ends[1, :2] - ends[0, :2]
    ahead, spread = math.atan2(north, east), math.asin(ends[:, 2].sum() / math.hypot(east, north))
    one, other = (circles[indices] for indices in np.triu_indices(len(circles), 1))
    offsets = other[:, :2] - one[:, :2]
    lengths = np.maximum(np.linalg.norm(offsets, axis=1), HAIR_MM)
    sines = np.array([a * one[:, 2] + b * other[:, 2] for a in (1, -1) for b in (1, -1)]) / lengths
    tangents = np.arctan2(offsets[:, 1], offsets[:, 0]) + np.arcsin(np.clip(sines, -1, 1)) - ahead
    turns = (tangents.ravel() + math.pi / 2) % math.pi - math.pi / 2
    turns = np.unique(np.r_[turns[abs(turns) < spread], -spread, spread])
    angles: Floats = ahead + np.r_[0.0, (turns[1:] + turns[:-1]) / 2]
    return angles
