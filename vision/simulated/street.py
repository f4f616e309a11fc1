"""The demo's mat: tarmac, with paving, verges and road markings laid out round whatever scenery stands on it."""

from collections.abc import Sequence

import numpy as np
import shapely

from bus.messages import Scenery
from storage.shapes import Mat
from vision.simulated.mats import MatLook, MatPrint
from vision.simulated.sprites import Rgb

LOOK = MatLook("mottled", (92, 93, 98), mottle=0.075, grid_rgb=(150, 150, 146), wood_rgb=(146, 102, 64), seed=3)
PAVING, KERB, GRASS, VERGE, PAINT = (158, 152, 142), (190, 186, 176), (98, 120, 66), (112, 112, 78), (214, 206, 170)
TARMAC, BOARDS = (70, 71, 76), (150, 126, 98)
PRINTED = ("road", "floor")  # these are part of the mat
BUILT = ("building", "floor", "tower", "wall", "low-wall")
GROWN = ("hedge", "fence", "tree", "woods", "hill", "water")
NARROWEST_ROAD_MM = 90.0


def street_print(mat: Mat, scenery: Sequence[Scenery], px_per_mm: float) -> MatPrint:
    artwork = MatPrint(mat, LOOK, px_per_mm)
    built, grown = (_footprints(scenery, kinds) for kinds in (BUILT, GROWN))
    paved = built.buffer(55, join_style="mitre").buffer(-30, join_style="mitre")
    green = grown.buffer(60).buffer(-42)
    roads = _footprints(scenery, ("road",))
    _lay(artwork, roads, TARMAC)
    for along in (0, 1) if roads.is_empty else ():
        _mark_road(artwork, paved.union(green), along)
    for area, rgb in ((paved, KERB), (paved.buffer(-2.5), PAVING), (green, VERGE), (green.buffer(-3), GRASS)):
        _lay(artwork, area, rgb)
    _lay(artwork, _footprints(scenery, ("floor",)), BOARDS)
    return artwork


def _footprints(scenery: Sequence[Scenery], kinds: Sequence[str]) -> shapely.geometry.base.BaseGeometry:
    return shapely.union_all([shapely.MultiPoint(s.outline_mm).convex_hull for s in scenery if s.kind in kinds])


def _lay(artwork: MatPrint, area: shapely.Geometry, rgb: Rgb) -> None:
    for part in shapely.get_parts(area):
        if not part.is_empty:
            artwork.fill(shapely.get_coordinates(part.exterior), rgb)


def _mark_road(artwork: MatPrint, taken: shapely.Geometry, along: int) -> None:
    """Draw dashes down the middle of the widest lane that runs clear across the mat, along x (0) or y (1)."""
    length_mm, breadth_mm = (artwork.mat.width_mm, artwork.mat.depth_mm)[:: 1 - 2 * along]
    offsets_mm = np.arange(0, breadth_mm, 5.0)
    ends_mm = np.array([[(0, offset), (length_mm, offset)] for offset in offsets_mm])[..., :: 1 - 2 * along]
    blocked = np.flatnonzero(shapely.intersects(shapely.linestrings(ends_mm), taken))
    if len(blocked) < 2 or np.diff(blocked).max() * 5 < NARROWEST_ROAD_MM:
        return
    widest = np.diff(blocked).argmax()
    start_mm, end_mm = ends_mm[blocked[widest : widest + 2]].mean(0)
    for gone_mm in np.arange(12, length_mm, 56):
        artwork.line(start_mm + np.outer([gone_mm, gone_mm + 28], (end_mm - start_mm) / length_mm), 2.5, PAINT)
