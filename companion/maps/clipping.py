"""Cut a polyline down to the map, keeping its order and whatever runs along the map's edge."""

from collections.abc import Sequence
from itertools import pairwise

Point = tuple[float, float]

EDGE_SLACK_MM = 0.3  # a wall drawn on the edge may be saved a hair outside it
DECIMALS = 2


def clip_line(line_mm: Sequence[Point], size_mm: Point) -> list[list[Point]]:
    """Return the runs that lie between the origin and `size_mm`, with no step of zero length."""
    runs: list[list[Point]] = []
    snapped_mm = [(_snap(x_mm, size_mm[0]), _snap(y_mm, size_mm[1])) for x_mm, y_mm in line_mm]
    for start, end in pairwise(snapped_mm):
        ends = _clip_step(start, end, size_mm)
        if ends is None or ends[0] == ends[1]:
            continue
        if runs and runs[-1][-1] == ends[0]:
            runs[-1].append(ends[1])
        else:
            runs.append(list(ends))
    return runs


def rounded(x_mm: float, y_mm: float) -> Point:
    return round(x_mm, DECIMALS) + 0.0, round(y_mm, DECIMALS) + 0.0  # adding zero turns -0.0 into 0.0


def _snap(at_mm: float, side_mm: float) -> float:
    nearest_mm = min(max(at_mm, 0.0), side_mm)
    return nearest_mm if abs(at_mm - nearest_mm) < EDGE_SLACK_MM else at_mm


def _clip_step(start: Point, end: Point, size_mm: Point) -> tuple[Point, Point] | None:
    enters, leaves = 0.0, 1.0
    for from_mm, to_mm, side_mm in zip(start, end, size_mm, strict=True):
        if max(from_mm, to_mm) < 0 or min(from_mm, to_mm) > side_mm:
            return None
        if from_mm != to_mm:
            low, high = sorted((edge_mm - from_mm) / (to_mm - from_mm) for edge_mm in (0, side_mm))
            enters, leaves = max(enters, low), min(leaves, high)
    if enters >= leaves:
        return None

    def along(share: float) -> Point:
        return rounded(start[0] * (1 - share) + end[0] * share, start[1] * (1 - share) + end[1] * share)

    return along(enters), along(leaves)
