"""What a figure can stand on, from a table file's terrain."""

import shapely

from bus.messages import Platform
from calibration.table import TableFile
from storage.shapes import Terrain

STOOD_IN = frozenset({"woods", "tree", "hedge", "fence", "water", "door", "window"})  # their height is no floor


def table_platforms(table: TableFile) -> tuple[Platform, ...]:
    return tuple(
        Platform(
            piece.name or f"{piece.kind} {index}", tuple((x, y) for x, y in part.exterior.coords[:-1]), piece.height_mm
        )
        for index, piece in enumerate(table.terrain, 1)
        if piece.height_mm and piece.kind.strip().casefold() not in STOOD_IN
        for part in shapely.get_parts(_footprint(piece, table.table.square_mm))
        if isinstance(part, shapely.Polygon) and not part.is_empty
    )


def _footprint(piece: Terrain, square_mm: float | None) -> shapely.Geometry:
    if len(piece.outline_mm) > 2:
        return shapely.make_valid(shapely.Polygon(piece.outline_mm))
    squares = shapely.union_all([shapely.box(column, row, column + 1, row + 1) for column, row in piece.squares])
    return shapely.transform(squares.simplify(0), lambda points: points * (square_mm or 25.4))
