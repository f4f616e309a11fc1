"""Lay out a turn's picture of the table. Its units are millimetres, with y running down from the north edge."""

import math
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from engine.core.view import FigureView, TableView, TerrainView
from engine.core.views.battle import Turn
from engine.geometry.plane import Point, Ring
from storage.hexes import hex_lines_mm

ASPECT = 4 / 3
LEAST_WIDTH_MM, MARGIN_MM = 560.0, 70.0
UNITS_ACROSS = 400  # letters and lines are sized as if the picture were this wide
LEAST_RADIUS, LETTER_WIDTH, LINE_HEIGHT = 6.0, 7.0, 13.0  # in those units


class Frame(NamedTuple):
    left_mm: float
    top_mm: float
    width_mm: float
    height_mm: float

    @property
    def unit_mm(self) -> float:
        return self.width_mm / UNITS_ACROSS

    def radius_mm(self, figure: FigureView) -> float:
        if figure.base_length_mm:
            return min(figure.base_mm, figure.base_length_mm) / 2
        return max(figure.base_mm / 2, LEAST_RADIUS * self.unit_mm)


def frame_of(table: TableView, turn: Turn, heroes: Collection[str]) -> Frame:
    """Frame the heroes, their moves and the dead. The set-up shows the whole table."""
    spots_mm = [figure.at_mm for figure in turn.figures if figure.name in heroes]
    spots_mm += [at_mm for name, at_mm in turn.came_from_mm.items() if name in heroes]
    spots_mm += [hurt.at_mm for hurt in turn.deaths]
    if not (turn.number and spots_mm) or table.stacks:
        return Frame(0, 0, table.width_mm, table.depth_mm)
    xs, ys = [x for x, _ in spots_mm], [table.depth_mm - y for _, y in spots_mm]
    wide_mm, tall_mm = (max(each) - min(each) + 2 * MARGIN_MM for each in (xs, ys))
    width_mm = min(max(wide_mm, tall_mm * ASPECT, LEAST_WIDTH_MM), table.width_mm)
    height_mm = min(max(width_mm / ASPECT, tall_mm), table.depth_mm)
    return Frame(_start_mm(xs, width_mm, table.width_mm), _start_mm(ys, height_mm, table.depth_mm), width_mm, height_mm)


def names_of(table: TableView, frame: Frame, figures: Sequence[FigureView]) -> list[tuple[str, Point]]:
    """Place each figure's name beside it, clear of the others. One that finds no room is left to its badge."""
    unit_mm, placed = frame.unit_mm, []
    taken = [(f.at_mm[0], table.depth_mm - f.at_mm[1], frame.radius_mm(f), frame.radius_mm(f)) for f in figures]
    for figure, (x, y, radius_mm, _) in zip(figures, list(taken), strict=True):
        half_x, half_y = len(figure.name) * LETTER_WIDTH * unit_mm / 2, LINE_HEIGHT * unit_mm / 2
        across, down = radius_mm + half_x + 3 * unit_mm, radius_mm + half_y + 2 * unit_mm
        for at_x, at_y in ((x, y + down), (x, y - down), (x + across, y), (x - across, y)):
            fits_across = half_x <= at_x - frame.left_mm <= frame.width_mm - half_x
            fits_down = half_y <= at_y - frame.top_mm <= frame.height_mm - half_y
            is_clear = all(abs(at_x - a) >= half_x + w or abs(at_y - b) >= half_y + h for a, b, w, h in taken)
            if fits_across and fits_down and is_clear:
                taken.append((at_x, at_y, half_x, half_y))
                placed.append((figure.name, (at_x, at_y)))
                break
    return placed


def lowest_first(terrain: Iterable[TerrainView]) -> list[TerrainView]:
    def span_mm(piece: TerrainView) -> float:
        corners = [corner for ring in piece.rings_mm for corner in ring] or [piece.label_mm]
        return math.dist(min(corners), max(corners))

    def layer(piece: TerrainView) -> tuple[bool, bool, float, float]:
        is_opening = "door" in piece.kind or "window" in piece.kind
        return is_opening, not piece.kind.endswith(("area", "road")), piece.height_mm, -span_mm(piece)

    return sorted(terrain, key=layer)


def outline(rings_mm: Iterable[Ring], table: TableView) -> str:
    return "".join("M" + "L".join(f"{x:.1f} {table.depth_mm - y:.1f}" for x, y in ring) + "Z" for ring in rings_mm)


def grid(table: TableView) -> str:
    if not (step_mm := table.square_mm):
        lines_mm = hex_lines_mm(table.mat)
        return "".join("M" + " ".join(f"{x:.1f} {table.depth_mm - y:.1f}" for x, y in line) for line in lines_mm)
    columns, rows = (range(1, math.ceil(side_mm / step_mm)) for side_mm in (table.width_mm, table.depth_mm))
    lines = [f"M{n * step_mm:.1f} 0V{table.depth_mm:g}" for n in columns]
    return "".join([*lines, *(f"M0 {table.depth_mm - n * step_mm:.1f}H{table.width_mm:g}" for n in rows)])


def _start_mm(spots_mm: Sequence[float], length_mm: float, side_mm: float) -> float:
    return min(max((min(spots_mm) + max(spots_mm) - length_mm) / 2, 0), side_mm - length_mm)
