"""A game's view, as things on the simulated table."""

from functools import lru_cache

from shapely import Polygon, contains_xy

from bus.messages import Miniature, Point, Scenery, Watch
from calibration.table import kit_table
from engine.core.view import FigureView, TableView, TerrainView, View
from storage.shapes import STANDABLE, Mat
from storage.writing import as_toml

CAMERA_HEIGHT_PER_SIDE = 1.3
TEAM_COLOURS_RGB = ((70, 120, 190), (150, 70, 55), (170, 140, 60))


def simulated_watch(table: TableView) -> Watch:
    height_mm = round(CAMERA_HEIGHT_PER_SIDE * max(table.width_mm, table.depth_mm))
    return Watch("simulated", as_toml(kit_table(Mat(table.width_mm, table.depth_mm, table.square_mm), height_mm)))


def scenery(view: View) -> tuple[Scenery, ...]:
    return tuple(Scenery(piece.kind, ring, piece.height_mm) for piece in view.terrain for ring in piece.rings_mm)


def miniature(figure: FigureView, at_mm: Point, view: View) -> Miniature:
    colour_rgb = TEAM_COLOURS_RGB[min(figure.team, len(TEAM_COLOURS_RGB) - 1)]
    floor_mm = max((piece.height_mm for piece in terrain_at(view, at_mm) if piece.kind in STANDABLE), default=0.0)
    return Miniature(figure.name, at_mm, figure.tag, base_mm=figure.base_mm, colour_rgb=colour_rgb, floor_mm=floor_mm)


def terrain_at(view: View, at_mm: Point) -> list[TerrainView]:
    return [piece for piece in view.terrain if sum(_inside(ring, at_mm) for ring in piece.rings_mm) % 2]


@lru_cache(maxsize=8192)
def _inside(ring_mm: tuple[Point, ...], at_mm: Point) -> bool:
    return bool(contains_xy(Polygon(ring_mm), *at_mm))


def standing_places(view: View) -> dict[str, Point]:
    """Where each miniature should be now. Until its orders are confirmed, it is where they start, or in the box."""
    places_mm = {figure.name: figure.at_mm for figure in view.figures}
    for order in reversed(view.orders):
        if order.reused_mm and order.figure in places_mm:
            places_mm[order.figure] = order.reused_mm
        elif order.kind == "spawn":
            places_mm.pop(order.figure, None)
        elif order.kind == "move" and order.figure in places_mm:
            places_mm[order.figure] = order.path_mm[0]
    return places_mm
