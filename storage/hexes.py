"""Where the hexes of a `[table]` are drawn. The engine, which counts on them, has its own grid."""

import math
from itertools import product

from storage.shapes import Mat

Point = tuple[float, float]
PITCH = math.sqrt(3) / 2  # from one line of hexes to the next, in hexes
EDGE_MM = 1e-3  # a centre this near to the table's edge is not on the table
CORNERS = (
    (1, 1),
    (0, 2),
    (-1, 1),
    (-1, -1),
    (0, -2),
    (1, -1),
)  # halves of a hex along, thirds of a pitch across


def hex_corners_mm(mat: Mat, cell: tuple[int, int]) -> list[Point]:
    """Return the outline of the hex at a column and row. They may be negative, or past the table."""
    assert mat.hex_mm
    order = 1 if mat.hex_top == "pointy" else -1  # flat hexes are pointy ones with the axes swapped
    (along_mm, across_mm), (number, line) = mat.hex_centre_mm[::order], cell[::order]
    line += math.ceil((EDGE_MM - across_mm) / (mat.hex_mm * PITCH))
    halves = line + 2 * (number + math.ceil((EDGE_MM - along_mm) / mat.hex_mm - line / 2))
    half_mm, pitch_mm = mat.hex_mm / 2, mat.hex_mm * PITCH
    ring = ((along_mm + (halves + a) * half_mm, across_mm + (line + b / 3) * pitch_mm) for a, b in CORNERS)
    return [(u, v) if order == 1 else (v, u) for u, v in ring]


def hex_lines_mm(mat: Mat) -> list[list[Point]]:
    """Return every side of every hex once, cut off at the table's edge."""
    import shapely  # slow to load, and few tables need it

    if not mat.hex_mm:
        return []
    counts = (range(-1, math.ceil(side_mm / mat.hex_mm / PITCH) + 1) for side_mm in (mat.width_mm, mat.depth_mm))
    halves = shapely.linestrings([hex_corners_mm(mat, (column, row))[:4] for column, row in product(*counts)])
    inside = shapely.get_parts(shapely.clip_by_rect(halves, 0, 0, mat.width_mm, mat.depth_mm))
    return [list(line.coords) for line in inside]
