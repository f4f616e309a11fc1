"""All that can be seen from one point."""

import math
from collections.abc import Sequence

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from engine.geometry.plane import HAIR_MM, Point


def visible_area(eye_mm: Point, walls: Sequence[BaseGeometry], table: BaseGeometry) -> BaseGeometry:
    """Return the table, less the shadow of every edge of every wall."""
    outlines = shapely.get_parts([wall.boundary if wall.area else wall for wall in walls])
    corners_mm, owners = shapely.get_coordinates(outlines, return_index=True)
    is_edge = owners[1:] == owners[:-1]
    one, other = corners_mm[:-1][is_edge] - eye_mm, corners_mm[1:][is_edge] - eye_mm
    casts = abs(one[:, 0] * other[:, 1] - one[:, 1] * other[:, 0]) > HAIR_MM  # an edge seen end-on casts nothing
    one, other = one[casts], other[casts]
    west, south, east, north = table.bounds
    far_mm = 2 * max(math.hypot(east - west, north - south), np.abs(corners_mm - eye_mm).max(initial=0) * 2)
    rays = [end / np.linalg.norm(end, axis=1, keepdims=True) for end in (other, one)]
    middle = rays[0] + rays[1]  # without it, a wide shadow's far side would cut back across the table
    middle /= np.linalg.norm(middle, axis=1, keepdims=True)
    shadows = shapely.polygons(np.stack([one, other, rays[0] * far_mm, middle * far_mm, rays[1] * far_mm], 1) + eye_mm)
    shade = shapely.union_all(shapely.make_valid(shadows)).buffer(HAIR_MM, join_style="mitre")
    return table - shade
