"""The terrain and marks that players know by name, and the points on them that can be counted from."""

import math
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from engine.core.position import Mark
from engine.core.space import Hexes, Space
from engine.core.terrain import ENCLOSURES, OPENING_MM, OPENINGS, PAINT, Feature, grid_of, shape_of
from engine.core.words import COMPASS, compass
from engine.geometry.plane import Floats, Point
from storage.shapes import Mat

# What a reference point costs to say and to find, beyond a figure, in squares or inches of counting.
MARK_COSTS, PIECE_COSTS, END_COSTS, CORNER_COSTS = 0.5, 1.0, 1.5, 4.0
SMALL_MM = 140.0  # "east of" anything longer than a car could be anywhere along it
LONG = 2.0  # times its width: it has ends
HEADINGS = np.array([(math.cos(n * math.tau / 8), math.sin(n * math.tau / 8)) for n in range(len(COMPASS))])
NO_SIZE = (0.0,) * len(COMPASS)


class ReferencePoint(NamedTuple):
    """A point to count from. On free ground, counting starts `reach_mm` out, for each point of the compass."""

    name: str
    at_mm: Point
    cost: float = 0.0
    reach_mm: tuple[float, ...] = NO_SIZE
    part_of: str = ""  # the landmark whose end or corner it is


class Landmarks(NamedTuple):
    shapes: dict[str, BaseGeometry]  # by the name that is spoken
    points: list[ReferencePoint]
    marks: dict[str, ReferencePoint]  # by the mark's own name
    openings: tuple[str, ...]


def base_reach_mm(base_mm: float, *, square: bool) -> tuple[float, ...]:
    return tuple(base_mm / 2 * (math.sqrt(2) if square and n % 2 else 1) for n in range(len(COMPASS)))


@lru_cache(maxsize=8)
def landmarks_of(space: Space, terrain: tuple[Feature, ...], marks: tuple[Mark, ...]) -> Landmarks:
    """Find the landmarks. Two hedges, "hedge" and "hedge 2", look alike on the table, so neither is one."""
    mat, has_cells = space.mat, space.has_cells
    stems = [re.sub(r" \d+$", "", feature.name) for feature in terrain]
    shapes = {
        called(feature): shape_of(mat, feature)
        for feature, stem in zip(terrain, stems, strict=True)
        if stem == feature.name and stems.count(stem) == 1 and feature.kind not in PAINT
    }
    if isinstance(space, Hexes):
        return Landmarks(shapes, _on_hexes(space, shapes), {}, ())
    grid = grid_of(mat)
    inset_mm = grid.square_mm / 2 if has_cells else 0.0
    size_mm = (grid.columns * grid.square_mm, grid.rows * grid.square_mm) if has_cells else (mat.width_mm, mat.depth_mm)
    points = _corners("the table", (0.0, 0.0, *size_mm), inset_mm)
    for name, shape in shapes.items():
        on_lines = all(abs(math.remainder(side_mm, grid.square_mm)) < 1 for side_mm in shape.bounds)
        if shape.area > 0.99 * shape.envelope.area and (on_lines or not has_cells):
            points += _corners(name, shape.bounds, inset_mm)
        if not has_cells:
            points += _by_eye(name, shape)
    if has_cells:
        return Landmarks(shapes, points, {}, ())
    openings = dict(_openings(mat, terrain))
    points += [ReferencePoint(name, _middle_mm(shape), END_COSTS) for name, shape in openings.items()]
    spots = _marks(marks, shapes)
    shapes |= openings | {spot.name: shapely.Point(spot.at_mm) for spot in spots.values()}
    return Landmarks(shapes, [*points, *spots.values()], spots, tuple(openings))


def called(feature: Feature) -> str:
    """Name a piece as it is spoken: "the hedge" and "the Garage", but "Joe's Diner" and "Mill Street"."""
    name = feature.name
    is_common = name[:1].islower() or (feature.kind in ENCLOSURES and "'" not in name)
    return _with_article(name) if is_common else name


def _with_article(name: str) -> str:
    return name if name.split()[0].lower() in ("the", "a", "an") else f"the {name}"


def _marks(marks: tuple[Mark, ...], terrain: dict[str, BaseGeometry]) -> dict[str, ReferencePoint]:
    """Return the marks that players can see. A place to search has nothing on the table to show for it."""
    shown = [mark for mark in marks if mark.name.strip() and mark.kind != "search"]
    found = {}
    for mark in shown:
        if all(other.at_mm == mark.at_mm for other in shown if other.name == mark.name):
            name = _with_article(mark.name)
            is_token = mark.kind == "objective" or name in terrain
            found[mark.name] = ReferencePoint(f"{name} marker" if is_token else name, mark.at_mm, MARK_COSTS)
    return found


def _openings(mat: Mat, terrain: tuple[Feature, ...]) -> Iterator[tuple[str, BaseGeometry]]:
    """Yield each doorway, door or window that is its building's only one."""
    openings = [feature for feature in terrain if feature.kind in OPENINGS]
    for building in (f for f in terrain if f.kind in ENCLOSURES and not f.name[-1].isdigit()):
        own = [f for f in openings if shape_of(mat, f).distance(shape_of(mat, building)) <= OPENING_MM]
        nouns = [feature.kind.split("-")[-1] for feature in own]
        for feature, noun in zip(own, nouns, strict=True):
            if nouns.count(noun) == 1:
                yield f"the {noun} of {called(building)}", shape_of(mat, feature)


def _by_eye(name: str, shape: BaseGeometry) -> list[ReferencePoint]:
    """Return points to judge from: a small piece as a whole, and the two ends of a long one."""
    hull, middle_mm = shape.convex_hull.buffer(0.5, join_style="mitre"), _middle_mm(shape)
    corners_mm = shapely.get_coordinates(shapely.oriented_envelope(hull))
    across, along = sorted(np.diff(corners_mm[:3], axis=0), key=lambda side: math.hypot(*side))
    length_mm, points = math.hypot(*along), []
    if length_mm <= SMALL_MM:
        rays = shapely.linestrings([(middle_mm, middle_mm + SMALL_MM * heading) for heading in HEADINGS])
        reach_mm = tuple(shapely.length(shapely.intersection(rays, hull)).tolist())
        points.append(ReferencePoint(name, middle_mm, PIECE_COSTS, reach_mm))
    if length_mm >= max(LONG * math.hypot(*across), SMALL_MM / 2):
        ends_mm = [_point(corners_mm[:4].mean(axis=0) + sign * along / 2) for sign in (-1, 1)]
        points += [
            ReferencePoint(f"the {compass(middle_mm, end, 4)} end of {name}", end, END_COSTS, part_of=name)
            for end in ends_mm
        ]
    return points


def _corners(name: str, bounds_mm: tuple[float, float, float, float], inset_mm: float) -> list[ReferencePoint]:
    """Return the corners of a rectangle. On squares, a corner is its corner square."""
    west, south, east, north = bounds_mm
    if max(east - west, north - south) < 3 * inset_mm:
        return [ReferencePoint(name, (west + inset_mm, south + inset_mm))]
    cost = CORNER_COSTS if inset_mm else END_COSTS  # with no squares to count, being near matters more
    return [
        ReferencePoint(f"the {row}-{column} corner of {name}", (x_mm, y_mm), cost, part_of=name)
        for row, y_mm in (("south", south + inset_mm), ("north", north - inset_mm))
        for column, x_mm in (("west", west + inset_mm), ("east", east - inset_mm))
    ]


def _on_hexes(space: Hexes, shapes: dict[str, BaseGeometry]) -> list[ReferencePoint]:
    """Return the hex nearest to each corner of the table, and each piece that lies within one hex."""
    corners = _corners("the table", (0.0, 0.0, space.mat.width_mm, space.mat.depth_mm), 0.0)
    points = [point._replace(at_mm=space.snap(point.at_mm), cost=CORNER_COSTS) for point in corners]
    for name, shape in shapes.items():
        at_mm = space.snap(_middle_mm(shape))
        if all(space.grid.beyond_mm(at_mm, corner) < 1 for corner in shapely.get_coordinates(shape).tolist()):
            points.append(ReferencePoint(name, at_mm))
    return points


def _middle_mm(shape: BaseGeometry) -> Point:
    return shape.centroid.x, shape.centroid.y


def _point(at_mm: Floats) -> Point:
    return float(at_mm[0]), float(at_mm[1])
