"""Work out which places terrain hides from the cameras."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import shapely

from engine.core.state import State
from engine.core.sync.cameras import Lens
from engine.core.terrain import ROOFED, Feature, height_mm_of, shape_of
from engine.geometry.plane import Point
from storage.shapes import Mat

LOWEST_MM = 15.0  # lower terrain leaves most of a miniature in view
OPEN_TOPPED = ("hill", *ROOFED)  # a figure within the outline stands on top


def is_hidden(state: State[Any], lenses_mm: Sequence[Lens], at_mm: Point) -> bool:
    """Say whether a base there is under a roof or trees, or behind terrain from every lens."""
    # A lens is never solved twice quite alike, so round it for the cache. An unknown one looks straight down.
    rounded_mm = [(round(x, -1), round(y, -1), round(z, -1)) for x, y, z in lenses_mm] or [(*at_mm, 1.0)]
    return all(_is_hidden_from(state.mat, state.terrain, lens_mm, at_mm) for lens_mm in rounded_mm)


@lru_cache(maxsize=4096)
def _is_hidden_from(mat: Mat, terrain: tuple[Feature, ...], lens_mm: Lens, at_mm: Point) -> bool:
    pieces = [(feature.kind, shape_of(mat, feature), height_mm_of(feature)) for feature in terrain]
    under = (
        height_mm for kind, shape, height_mm in pieces if kind in OPEN_TOPPED and shapely.contains_xy(shape, *at_mm)
    )
    floor_mm = max(under, default=0.0)
    for _, shape, height_mm in pieces:
        if height_mm - floor_mm >= LOWEST_MM:
            share = (height_mm - floor_mm) / max(lens_mm[2] - floor_mm, height_mm - floor_mm)
            top_mm = [at_mm[axis] + share * (lens_mm[axis] - at_mm[axis]) for axis in (0, 1)]
            if shapely.contains_xy(shape, *at_mm) or shape.intersects(shapely.LineString([at_mm, top_mm])):
                return True
    return False
