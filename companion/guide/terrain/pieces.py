"""Move, rotate and raise the shape of a terrain piece."""

import cmath
import math
from collections.abc import Iterable

import shapely
from msgspec import structs
from shapely.geometry.base import BaseGeometry

from companion.guide.editing.base import ObservedTable
from companion.guide.setup import Setup, SetupPiece, plain
from engine.core.space import is_on_table
from engine.core.terrain import (
    FLAT,
    HEIGHTS_MM,
    OPENINGS,
    STREET_HEIGHTS_MM,
    Feature,
    cells_of,
    grid_of,
    hexes_of,
    shape_of,
)
from engine.geometry.cells.grid import Cell
from engine.geometry.plane import Point
from storage.errors import InputError
from storage.shapes import Mat

TAG_REACH_MM = 15.0  # until its height is known, a terrain tag is placed only roughly
UNKNOWN_HEIGHT_MM = 40.0


def usual_height_mm(kind: str) -> float:
    return 0.0 if kind in FLAT else (HEIGHTS_MM | STREET_HEIGHTS_MM).get(kind, UNKNOWN_HEIGHT_MM)


def height_of(piece: SetupPiece) -> float:
    return usual_height_mm(piece.kind) if piece.height_mm is None else piece.height_mm


def shape(mat: Mat, piece: SetupPiece) -> BaseGeometry:
    return shape_of(mat, Feature(**structs.asdict(plain(piece))))


def tidy(points_mm: Iterable[tuple[float, ...]]) -> tuple[Point, ...]:
    return tuple((round(float(x), 2), round(float(y), 2)) for x, y in points_mm)


def transformed(
    piece: SetupPiece, from_mm: Point, to_mm: Point, turn_deg: float = 0.0, scale: float = 1.0
) -> SetupPiece:
    """Rotate and scale a piece about `from_mm`, which then goes to `to_mm`."""
    cos, sin = (scale * part(math.radians(turn_deg)) for part in (math.cos, math.sin))

    def carry(points_mm: tuple[Point, ...]) -> tuple[Point, ...]:
        offsets = ((x - from_mm[0], y - from_mm[1]) for x, y in points_mm)
        return tidy((to_mm[0] + x * cos - y * sin, to_mm[1] + x * sin + y * cos) for x, y in offsets)

    return structs.replace(piece, outline_mm=carry(piece.outline_mm), line_mm=carry(piece.line_mm))


def shifted(mat: Mat, piece: SetupPiece, by_mm: Point, turn_deg: float) -> SetupPiece:
    """Move and rotate a piece. Whole cells stay whole cells."""
    if not piece.squares:
        centre = shape(mat, piece).centroid
        return transformed(piece, (centre.x, centre.y), (centre.x + by_mm[0], centre.y + by_mm[1]), turn_deg)
    if mat.hex_mm:
        return structs.replace(piece, squares=_shifted_hexes(mat, piece.squares, by_mm, turn_deg))
    square_mm = grid_of(mat).square_mm
    pivot = piece.squares[len(piece.squares) // 2]
    offsets = [(column - pivot[0], row - pivot[1]) for column, row in piece.squares]
    for _ in range(round(turn_deg / 90) % 4):
        offsets = [(-north, east) for east, north in offsets]
    column, row = (pivot[axis] + round(by_mm[axis] / square_mm) for axis in (0, 1))
    return structs.replace(piece, squares=tuple((column + east, row + north) for east, north in offsets))


def _shifted_hexes(mat: Mat, cells: tuple[Cell, ...], by_mm: Point, turn_deg: float) -> tuple[Cell, ...]:
    grid = hexes_of(mat)
    pivot = complex(*grid.centre_mm(cells[len(cells) // 2]))
    to = complex(*grid.place_mm(grid.axial_at((pivot.real + by_mm[0], pivot.imag + by_mm[1]))))
    turn = cmath.rect(1, math.radians(60 * round(turn_deg / 60)))
    places = (to + (complex(*grid.centre_mm(cell)) - pivot) * turn for cell in cells)
    places_mm = [(place.real, place.imag) for place in places]
    if any(math.dist(grid.centre_mm(grid.nearest(at_mm)), at_mm) > 1 for at_mm in places_mm):
        raise InputError("That would take it off the table.")
    return tuple(map(grid.nearest, places_mm))


def regridded(old: Mat, piece: SetupPiece, new: Mat) -> SetupPiece:
    """Keep a piece of whole cells where it stands when hexes come, go or move, since their numbers change."""
    if not (piece.squares and (old.hex_mm or new.hex_mm)):
        return piece
    grid, area = cells_of(new), shape(old, piece)
    cells, middle_mm = grid.centred_in(area), (area.centroid.x, area.centroid.y)
    return structs.replace(piece, squares=cells or (grid.nearest(middle_mm),) * is_on_table(new, middle_mm))


def raised(piece: SetupPiece, height_mm: float, observed: ObservedTable) -> SetupPiece:
    """Change a piece's height. A traced roof stays where it is in the picture, so it is the footprint that moves."""
    was_mm = height_of(piece)
    if height_mm == was_mm:
        return piece
    if observed.camera_mm and (piece.traced or piece.tag_at_mm):
        x_mm, y_mm, z_mm = observed.camera_mm
        if max(height_mm, was_mm) > z_mm / 2:
            raise InputError(f"The camera is {z_mm:.0f} mm up, so no piece can be {height_mm:.0f} mm tall. Lower it.")
        scale = (z_mm - height_mm) / (z_mm - was_mm)
        piece = transformed(piece, (x_mm, y_mm), (x_mm, y_mm), scale=scale)
    if piece.tag in observed.tags:
        piece = structs.replace(piece, tag_at_mm=None)  # it is read afresh, at its new height
    return structs.replace(piece, height_mm=height_mm)


def loose_tags(setup: Setup, observed: ObservedTable) -> list[int]:
    owned = {piece.tag for piece in (*setup.terrain, *setup.collection)}
    return sorted(setup.terrain_tags & observed.tags.keys() - owned)


def tag_on(setup: Setup, piece: SetupPiece, observed: ObservedTable) -> int | None:
    """Return the terrain tag that lies on this outline, if there is one."""
    area = shape(setup.table, piece)
    spots = {tag: shapely.Point(observed.tags[tag].at_mm) for tag in loose_tags(setup, observed)}
    near = [tag for tag, spot in spots.items() if area.distance(spot) <= TAG_REACH_MM]
    return min(near, key=lambda tag: area.centroid.distance(spots[tag]), default=None)


def opening_ends(
    mat: Mat, terrain: Iterable[SetupPiece], at_mm: Point, reach_mm: float, width_mm: float
) -> tuple[Point, ...]:
    """Return an opening's two ends, along the nearest side of any piece."""
    spot, sides = shapely.Point(at_mm), []
    for piece in (piece for piece in terrain if piece.kind not in OPENINGS):
        whole = shape(mat, piece).simplify(0.1)
        for edge in shapely.get_parts(whole if piece.line_mm else whole.boundary):
            sides += [shapely.LineString(ends) for ends in zip(edge.coords, edge.coords[1:], strict=False)]
    side = min(sides, key=spot.distance, default=None)
    if side is None or side.distance(spot) > reach_mm:
        raise InputError("Tap on a wall or on a building's side, or drag a line where the opening is.")
    half_mm = min(width_mm, side.length) / 2
    middle_mm = min(max(side.project(spot), half_mm), side.length - half_mm)
    return tidy(side.interpolate(middle_mm + along_mm).coords[0] for along_mm in (-half_mm, half_mm))
