"""Measuring on squares and hexes: routes, whole-cell shapes, and the grid's menus."""

import math
from functools import lru_cache

from engine.core.action import Action
from engine.core.kit.ground.battlefield import Footing
from engine.core.kit.ground.board import BoardRules, simple_board
from engine.core.kit.ground.cell_arena import CellArena, steps_of
from engine.core.kit.lengths import Unit
from engine.core.view import Button, Menu
from engine.games.just_measure.state import UNITS, WHOLE, Act, Ruler, Table, counted_on, length, span
from engine.geometry.cells.grid import Cell, CellGrid, Diagonals
from engine.geometry.cells.steps import Reach, Steps
from engine.geometry.plane import Point
from engine.geometry.square.grid import Grid

BOARD: BoardRules[Ruler, Footing] = simple_board(dict.fromkeys(("wall", "building", "window"), Footing(going="solid")))
DIAGONALS: dict[Diagonals, str] = {
    "one": "One",
    "alternate": "One, two, one",
    "one-and-a-half": "One and a half",
    "two": "Two",
    "straight": "Straight line",
}


def arena_of(state: Table, grid: CellGrid) -> CellArena[Ruler, Footing]:
    return CellArena(BOARD, state.rules.diagonals, lambda _: grid)


def detour(state: Table, start_mm: Point, end_mm: Point) -> tuple[tuple[Point, ...], str] | None:
    """Return the shortest way on foot and its length, if it is counted in cells and walls make it longer."""
    if not (grid := counted_on(state)):
        return None
    steps = steps_of(BOARD.board_of(state).whole, grid, 1, state.rules.diagonals)
    start, end = grid.nearest(start_mm), grid.nearest(end_mm)
    reach = _whole_reach(steps, start)
    if reach.costs.get(end, 0) <= steps.direct(start, end):
        return None
    return tuple(map(grid.centre_mm, reach.path(end))), length(state, reach.costs[end] * grid.cell_mm)


def trail(state: Table, start_mm: Point, end_mm: Point) -> tuple[tuple[Point, ...], str]:
    return detour(state, start_mm, end_mm) or ((start_mm, end_mm), span(state, start_mm, end_mm))


@lru_cache(maxsize=128)  # each trail is asked for again after every action
def _whole_reach(steps: Steps, start: Cell) -> Reach:
    return steps.reach(start, math.inf)


def units_for(state: Table) -> list[Unit]:
    lacking = "squares" if state.mat.hex_mm else "hexes"
    return [unit for unit in UNITS if unit != lacking or unit == state.rules.unit]


def grid_menus(state: Table) -> tuple[Menu, ...]:
    if not (grid := counted_on(state)):
        return ()
    ruler, cells = state.rules, "squares" if isinstance(grid, Grid) else "hexes"
    anywhere = Button("Anywhere", Action(Act.SNAP), chosen=not ruler.snaps)
    whole = Button(f"On whole {cells}", Action(Act.SNAP, tool=WHOLE), chosen=ruler.snaps)
    ways = (
        Button(words, Action(Act.DIAGONALS, tool=way), chosen=way == ruler.diagonals)
        for way, words in DIAGONALS.items()
    )
    placing = Menu("Figures and templates lie", (anywhere, whole))
    return (placing, Menu("A diagonal counts", tuple(ways))) if isinstance(grid, Grid) else (placing,)
