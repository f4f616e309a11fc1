"""How the players have chosen to measure."""

import math
from typing import Literal

from msgspec import Struct

from engine.core.state import Figure, State
from engine.core.terrain import grid_of
from engine.core.words import counted
from engine.geometry.bases import Base, gap_mm
from engine.geometry.plane import INCH_MM, Point
from engine.geometry.square.grid import squares_apart

Unit = Literal["inches", "cm", "squares"]


class Ruler(Struct, frozen=True):
    unit: Unit = "inches"
    from_edges: bool = True  # otherwise from centres
    marked_mm: dict[str, Point] = {}  # where each figure stood at the last mark


Table = State[Ruler]


def unit_mm(state: Table) -> float:
    return {"inches": INCH_MM, "cm": 10.0, "squares": grid_of(state.mat).square_mm}[state.rules.unit]


def length(state: Table, length_mm: float) -> str:
    sign = {"inches": '"', "cm": " cm", "squares": " sq"}[state.rules.unit]
    return f"{round(length_mm / unit_mm(state), 1):g}{sign}"


def base_of(figure: Figure) -> Base:
    return Base(figure.at_mm, figure.base_mm / 2)


def rim_mm(state: Table, figure: Figure) -> float:
    """How far from its centre measuring starts."""
    return figure.base_mm / 2 if state.rules.from_edges and state.rules.unit != "squares" else 0.0


def apart_mm(state: Table, one: Figure, other: Figure) -> float:
    return max(0.0, gap_mm(*(Base(figure.at_mm, rim_mm(state, figure)) for figure in (one, other))))


def span(state: Table, start_mm: Point, end_mm: Point, straight_mm: float | None = None) -> str:
    """Squares are counted, a diagonal as one. Other units are measured straight."""
    if state.rules.unit == "squares":
        grid = grid_of(state.mat)
        return counted(squares_apart(grid.nearest(start_mm), grid.nearest(end_mm)), "square")
    return length(state, math.dist(start_mm, end_mm) if straight_mm is None else straight_mm)
