"""The units that players measure in, and how each is written."""

from typing import Literal

from engine.core.terrain import grid_of
from engine.geometry.plane import INCH_MM
from storage.shapes import Mat

Unit = Literal["inches", "cm", "feet", "squares", "hexes"]
FEET_PER_CELL = 5.0
SIGNS = {  # after one, and after any other number
    "inches": ('"', '"'),
    "cm": (" cm", " cm"),
    "feet": (" ft", " ft"),
    "squares": (" square", " squares"),
    "hexes": (" hex", " hexes"),
}


def mm_per(unit: Unit, mat: Mat, feet_per_cell: float = FEET_PER_CELL) -> float:
    """Feet are the figures' own, so many to a square, a hex, or an inch of a mat that has neither."""
    cell_mm = grid_of(mat).square_mm
    return {"inches": INCH_MM, "cm": 10.0, "feet": cell_mm / feet_per_cell}.get(unit, cell_mm)


def written(length: float, unit: Unit) -> str:
    length = round(length, 1)
    return f"{length:g}{SIGNS[unit][length != 1]}"
