"""A miniature that was found, and the sizes that it may have."""

from typing import NamedTuple

from calibration.table import TableFile

USUAL_BASES_MM = (25.0, 60.0)


class Find(NamedTuple):
    at_mm: tuple[float, float]
    base_mm: float
    score: float  # from 0 to 1
    on: str | None = None  # a roof or hill
    floor_mm: float = 0.0
    colour: tuple[float, ...] = (0.0, 0.0, 0.0)  # logarithms of blue, green and red, less those of mid-grey


def base_range_mm(table: TableFile) -> tuple[float, float]:
    sizes_mm = table.untagged.bases_mm or USUAL_BASES_MM
    return min(sizes_mm), max(sizes_mm)


def usual_base_mm(table: TableFile) -> float:
    return base_range_mm(table)[0]
