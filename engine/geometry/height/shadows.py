"""The places at one height that an eye cannot see."""

from collections.abc import Iterable

import numpy as np
import shapely
from shapely import affinity
from shapely.geometry.base import BaseGeometry

from engine.geometry.height.solids import Eye, Solid
from engine.geometry.plane import HAIR_MM

FURTHEST = 1e4  # a shadow with no end is drawn this many times as far off as what casts it


def seen_within(area: BaseGeometry, height_mm: float, eye: Eye, solids: Iterable[Solid]) -> BaseGeometry:
    """Return the part of an area over which the eye sees a point at that height."""
    origin, rise_mm, shadows = complex(*eye.at_mm), height_mm - eye.height_mm or -HAIR_MM, []
    for solid in solids:
        # The shares of its way between which a ray is at the solid's heights.
        first, last = sorted((each_mm - eye.height_mm) / rise_mm for each_mm in (solid.low_mm, solid.high_mm))
        if last <= 1 / FURTHEST or first >= 1:
            continue
        least, most = 1 / min(last, 1), 1 / max(first, 1 / FURTHEST)
        if solid.shape.area:
            shadows.append(affinity.scale(solid.shape, least, least, origin=eye.at_mm))
        edges_mm = solid.edges_mm - origin
        edges_mm = edges_mm[np.abs((edges_mm[:, 0].conj() * edges_mm[:, 1]).imag) > HAIR_MM]
        if most > least:
            corners_mm = np.hstack([edges_mm * least, edges_mm[:, ::-1] * most]) + origin
            shadows += list(np.asarray(shapely.polygons(np.stack([corners_mm.real, corners_mm.imag], axis=-1))))
    near = [shadow for shadow in shapely.make_valid(shadows) if shadow.intersects(area)] if shadows else []
    return area - shapely.union_all(near).buffer(HAIR_MM, join_style="mitre")
