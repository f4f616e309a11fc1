"""The players' settings and actions, and distances measured by those settings."""

import math
from typing import Literal, get_args

from msgspec import Struct

from engine.core.action import ActionKind, Kind
from engine.core.kit.ground.battlefield import TOUCH_MM, base_of
from engine.core.kit.height.scene import scene_of
from engine.core.kit.lengths import Unit, mm_per, written
from engine.core.space import Cells, Hexes, Squares
from engine.core.state import CounterKey, Figure, State
from engine.geometry.bases import Base, gap_mm, overlap
from engine.geometry.cells.grid import CellGrid, Diagonals
from engine.geometry.plane import INCH_MM, Point

UNITS: tuple[Unit, ...] = get_args(Unit)
EDGES, CENTRES = "edges", "centres"  # what to measure from, as an action's `tool`
EVERYONE, FOES = "everyone", "foes"  # and whom to measure to
LEVEL, AIR = "level", "air"  # and which way
Sight = Literal["height", "crowd", "flat"]  # "crowd" is true height with figures in the way
SIGHTS: tuple[Sight, ...] = get_args(Sight)
WHOLE = "whole"  # cells, for figures to snap to
BORDER_MM = 3.0  # a figure keeps its cell this far past the border, so that the camera's error never moves it
WOUNDS = CounterKey("wounds")


class Act(Kind):
    MARK = ActionKind("mark")
    UNIT = ActionKind("unit")
    MEASURE_FROM = ActionKind("measure-from")
    MEASURE_TO = ActionKind("measure-to")
    MEASURE_BY = ActionKind("measure-by")
    SIGHT = ActionKind("sight")
    HEIGHT = ActionKind("height")
    FLOOR = ActionKind("floor")
    COHERENCY = ActionKind("coherency")
    TAGS_FACE = ActionKind("tags-face")
    DIAGONALS = ActionKind("diagonals")
    SNAP = ActionKind("snap")
    BASE = ActionKind("base")
    SIDE = ActionKind("side")
    WOUND = ActionKind("wound")
    COPY = ActionKind("copy")


class Ruler(Struct, frozen=True):
    unit: Unit = "inches"
    from_edges: bool = True  # otherwise from centres
    marked_mm: dict[str, Point] = {}  # where each figure stood at the last mark
    foes_only: bool = False  # a figure's card lists only those of other sides
    sight: Sight = "height"
    through_air: bool = False  # otherwise on the level
    coherency_mm: float = 2 * INCH_MM  # the widest gap within a unit
    tags_face: bool = False  # every tag gives a facing, not only those of figures that have one
    diagonals: Diagonals = "one"
    snaps: bool = False  # where distance is counted in cells, figures stand on their centres and templates fill them


Table = State[Ruler]


def marked_at_mm(state: Table, figure: Figure) -> Point:
    """Return where the figure stood at the last mark, or else where it stands."""
    return state.rules.marked_mm.get(figure.name, figure.at_mm)


def unit_mm(state: Table) -> float:
    return mm_per(state.rules.unit, state.mat)


def length(state: Table, length_mm: float) -> str:
    return written(length_mm / unit_mm(state), state.rules.unit)


def _cells(state: Table) -> Cells | None:
    unit, mat = state.rules.unit, state.mat
    if unit == "hexes" or (unit == "feet" and mat.hex_mm):
        return Hexes(mat)
    return Squares(mat) if unit == "squares" or (unit == "feet" and mat.square_mm) else None


def counted_on(state: Table) -> CellGrid | None:
    """Return the grid on which distance is counted, if it is. Feet are counted on a mat that has one."""
    return cells.grid if (cells := _cells(state)) else None


def snapped(state: Table, figure: Figure, at_mm: Point) -> Point:
    if not (state.rules.snaps and (cells := _cells(state))):
        return at_mm
    own_mm = cells.snap(figure.at_mm)
    return own_mm if cells.keeps(own_mm, at_mm, BORDER_MM) else cells.snap(at_mm)


def measured(state: Table, figure: Figure) -> Base:
    """Return what is measured from: the figure's base, or only its centre."""
    return base_of(figure) if state.rules.from_edges and not counted_on(state) else Base(figure.at_mm, 0.0)


def apart_mm(state: Table, one: Figure, other: Figure) -> float:
    return max(0.0, gap_mm(measured(state, one), measured(state, other)))


def are_together(state: Table, one: Figure, other: Figure) -> bool:
    """A unit's gaps are always taken from edge to edge, in a straight line. The camera's error favours it."""
    return overlap(base_of(one), base_of(other), state.rules.coherency_mm + state.error_mm + TOUCH_MM)


def rise_mm(state: Table, one: Figure, other: Figure) -> float:
    """Return the difference in height that counts in a distance, which is from feet to feet."""
    if not state.rules.through_air:
        return 0.0
    return abs(scene_of(state).stance(one).feet_mm - scene_of(state).stance(other).feet_mm)


def span(state: Table, start_mm: Point, end_mm: Point, straight_mm: float | None = None) -> str:
    """Write a distance in the players' unit: counted from cell to cell, or else straight."""
    if grid := counted_on(state):
        straight_mm = grid.apart(grid.nearest(start_mm), grid.nearest(end_mm), state.rules.diagonals) * grid.cell_mm
    return length(state, math.dist(start_mm, end_mm) if straight_mm is None else straight_mm)
