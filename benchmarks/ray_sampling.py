"""Seeded tables with two figures, and the share of one that is hidden from the other, found by casting rays.

It shares no geometry with the engine: the target is a true cylinder, and each ray is tried against each face.
"""

import math
import random
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely
from shapely import affinity

from engine.core.state import Figure
from engine.core.terrain import Feature
from engine.geometry.plane import Floats, Point
from storage.shapes import Mat

MAT = Mat(400, 400)
KINDS = ("wall", "wall", "hedge", "woods", "hill", "building", "building", "ruin")


class Standing(NamedTuple):
    figure: Figure
    feet_mm: float
    top_mm: float


class Trial(NamedTuple):
    terrain: tuple[Feature, ...]
    looker: Standing
    target: Standing
    crowd: list[Standing]


def trial(seed: int) -> Trial:
    rng = random.Random(seed)
    terrain = tuple(piece for number in range(rng.randint(2, 6)) for piece in _pieces(rng, f"piece {number}"))
    figures: list[Standing] = []
    while len(figures) < 4:
        home = rng.choice(terrain) if rng.random() < 0.6 else None
        one = _standing(rng, f"figure {len(figures)}", terrain, home)
        if one and all(math.dist(one.figure.at_mm, o.figure.at_mm) > 50 or one.feet_mm > o.top_mm for o in figures):
            figures.append(one)
    return Trial(terrain, figures[0], figures[1], figures[2:])


def _pieces(rng: random.Random, name: str) -> Iterator[Feature]:
    kind, (wide, deep) = rng.choice(KINDS), (rng.uniform(50, 130) for _ in range(2))
    corners: list[Point] = [(0, 0), (wide, 0), (wide, deep), (wide / 2, deep), (wide / 2, deep / 2), (0, deep / 2)]
    spans = [[(share * wide, 0), ((share + 0.3) * wide, 0)] for share in (0.1, 0.55)]
    turn_deg, to_mm = rng.choice((0, 90, rng.uniform(0, 360))), (rng.uniform(100, 300), rng.uniform(100, 300))

    def laid(points_mm: list[Point]) -> tuple[Point, ...]:
        line = affinity.translate(affinity.rotate(shapely.LineString(points_mm), turn_deg, (0, 0)), *to_mm)
        return tuple((x, y) for x, y in line.coords)

    storeys = rng.randint(1, 3) if kind in ("building", "ruin") else 1
    height_mm = storeys * rng.uniform(45, 60) if kind in ("building", "ruin", "wall") else rng.uniform(8, 70)
    if kind in ("wall", "hedge"):
        yield Feature(kind, name, line_mm=laid(corners[:3]), height_mm=height_mm)
    else:
        sill_mm = rng.uniform(0, 25) if kind == "ruin" else None
        yield Feature(kind, name, outline_mm=laid(corners), height_mm=height_mm, storeys=storeys, sill_mm=sill_mm)
    if kind in ("wall", "building"):
        sill_mm = rng.uniform(5, height_mm - 25)
        yield Feature("window", f"window of {name}", line_mm=laid(spans[0]), height_mm=sill_mm + 20, sill_mm=sill_mm)
        yield Feature(rng.choice(("door", "doorway")), f"door of {name}", line_mm=laid(spans[1]), height_mm=35)


def _standing(rng: random.Random, name: str, terrain: tuple[Feature, ...], home: Feature | None) -> Standing | None:
    """Return a figure in the open, or in or on `home`. Return None if its place is within anything else."""
    west, south, east, north = _shape(home).bounds if home else (0, 0, MAT.width_mm, MAT.depth_mm)
    at = shapely.Point(rng.uniform(west, east), rng.uniform(south, north))
    if any(
        _shape(piece).boundary.distance(at) < 3 or (piece.line_mm and _shape(piece).distance(at) < 3)
        for piece in terrain
    ):
        return None
    if [piece for piece in terrain if _shape(piece).contains(at)] != ([home] if home else []):
        return None
    storey = rng.randint(home.kind not in ("building", "ruin"), home.storeys) if home else 0
    feet_mm, height_mm = (home.height_mm or 0) * storey / home.storeys if home else 0.0, rng.uniform(15, 44)
    on, upper = home.name if home and storey else None, storey if home and 0 < storey < home.storeys else None
    figure = Figure(name, "", "", (at.x, at.y), rng.choice((25, 32, 50)), on=on, storey=upper, height_mm=height_mm)
    return Standing(figure, feet_mm, feet_mm + height_mm)


def _shape(piece: Feature) -> shapely.Geometry:
    return shapely.Polygon(piece.outline_mm) if piece.outline_mm else shapely.LineString(piece.line_mm)


def sampled_share(trial: Trial, count: int) -> float:
    """Cast rays evenly over a cone round the target. Return the share of those that meet it that are stopped first."""
    eye = np.array([*trial.looker.figure.at_mm, trial.looker.top_mm])
    rays = _rays(eye, trial.target, count)
    reach = _to_cylinder(eye, rays, trial.target)
    rays, reach = rays[np.isfinite(reach)], reach[np.isfinite(reach)]
    stopped, line = np.zeros(len(rays), bool), shapely.LineString([eye[:2], trial.target.figure.at_mm])
    for other in trial.crowd:
        stopped |= _to_cylinder(eye, rays, other) < reach
    for piece in trial.terrain:
        if _shape(piece).distance(line) < trial.target.figure.base_mm:
            stopped |= _to_piece(eye, rays, piece, trial.terrain) <= reach + 1e-7
    return float(stopped.mean())


def _rays(eye: Floats, target: Standing, count: int) -> Floats:
    axis = np.array([*target.figure.at_mm, (target.feet_mm + target.top_mm) / 2]) - eye
    radius, away = math.hypot(target.figure.base_mm, target.top_mm - target.feet_mm) / 2, float(np.linalg.norm(axis))
    widest = math.sqrt(1 - (radius / away) ** 2) if radius < away else -1.0
    along, turns = 1 - (1 - widest) * (np.arange(count) + 0.5) / count, np.arange(count) * math.pi * (3 - math.sqrt(5))
    across = np.sqrt(1 - along**2)
    frame = np.linalg.svd([axis])[2]
    return np.column_stack([along, across * np.cos(turns), across * np.sin(turns)]) @ np.array(
        [axis / away, *frame[1:]]
    )


def _to_cylinder(eye: Floats, rays: Floats, standing: Standing) -> Floats:
    offset = eye[:2] - standing.figure.at_mm
    a, b = (rays[:, :2] ** 2).sum(axis=1), rays[:, :2] @ offset
    square = b**2 - a * (offset @ offset - (standing.figure.base_mm / 2) ** 2)
    root, ends = (
        np.sqrt(np.maximum(square, 0)),
        (np.array([[standing.feet_mm], [standing.top_mm]]) - eye[2]) / rays[:, 2],
    )
    enters, leaves = np.maximum((-b - root) / a, ends.min(axis=0)), np.minimum((-b + root) / a, ends.max(axis=0))
    return np.where((square > 0) & (enters < leaves) & (enters > 0), enters, np.inf)


def _to_piece(eye: Floats, rays: Floats, piece: Feature, terrain: tuple[Feature, ...]) -> Floats:
    """Return how far each ray goes before it meets one of the piece's upright faces or floors."""
    shape, height_mm, nearest = _shape(piece), piece.height_mm or 0.0, np.full(len(rays), np.inf)
    if piece.kind in ("window", "doorway"):
        return nearest
    shape = shape.buffer(2, cap_style="flat") if piece.kind == "door" else shape
    floors_mm = [height_mm * storey / piece.storeys for storey in range(1, piece.storeys + 1)]
    bands = [(mm, mm + (piece.sill_mm or 0)) for mm in (0, *floors_mm)] if piece.kind == "ruin" else [(0, height_mm)]
    faces = [shape, shape.buffer(-1, join_style="mitre")] if piece.kind in ("building", "ruin") else [shape]
    holes = [
        o for o in terrain if o.kind in ("window", "door", "doorway") and piece.kind not in ("door", "hill", "woods")
    ]
    for start, end in (pair for face in faces for pair in pairwise(shapely.get_coordinates(face))):
        normal = np.array([start[1] - end[1], end[0] - start[0]])
        far = (start - eye[:2]) @ normal / (rays[:, :2] @ normal)
        x, y, z = (eye + rays * far[:, None]).T
        share = (np.column_stack([x, y]) - start) @ (end - start) / (normal @ normal)
        hits = (far > 0) & (share >= 0) & (share <= 1) & np.any([(low <= z) & (z <= high) for low, high in bands], 0)
        for hole in holes if hits.any() else ():
            is_level = hits & ((hole.sill_mm or 0) < z) & (z < (hole.height_mm or 0))
            hits[is_level] = ~shapely.contains_xy(_shape(hole).buffer(2, cap_style="flat"), x[is_level], y[is_level])
        nearest = np.where(hits, np.minimum(nearest, far), nearest)
    for floor_mm in floors_mm if shape.area else ():
        far = (floor_mm - eye[2]) / rays[:, 2]
        hits = (far > 0) & shapely.contains_xy(shape, *(eye[:2] + rays[:, :2] * far[:, None]).T)
        nearest = np.where(hits, np.minimum(nearest, far), nearest)
    return nearest
