"""Generate a random street (ours). The same seed gives the same street."""

import random
from collections.abc import Iterator, Sequence
from typing import TypeVar

from msgspec import structs

from engine.core.position import Placement, Position
from engine.core.terrain import grid_of
from engine.games.twilight_world.data.book import MINION, PROXIMITY_RANGE
from engine.geometry.square.grid import Square
from storage.shapes import Terrain

T = TypeVar("T")

SHOPS = ("the bakery", "the bank", "the barber's", "the chapel", "the chemist's", "the diner", "the garage", "the pub")
CLUTTER = (  # name, kind, columns, rows
    ("the bus", "vehicle", 2, 4),
    ("the taxi", "vehicle", 3, 2),
    ("the van", "vehicle", 2, 3),
    ("the hedge", "hedge", 4, 1),
    ("the barrier", "low-wall", 3, 1),
    ("the oak", "tree", 1, 1),
    ("the rubble", "rubble", 3, 2),
)
CLUTTER_PIECES, ZOMBIES = 5, 27


def random_street(model: Position, seed: int) -> Position:
    """Return `model` with new buildings, clutter and zombies, none of them near the heroes' edge."""
    rng, grid = random.Random(seed), grid_of(model.table)
    first_row, taken = PROXIMITY_RANGE + 2, set[Square]()
    terrain, shops = [], _shuffled(rng, SHOPS)
    for west_side in (True, False):
        row = first_row + _up_to(rng, 2)
        while row + 4 < grid.rows - 2:
            columns, rows = 5 + _up_to(rng, 2), min(4 + _up_to(rng, 2), grid.rows - 2 - row)
            column = 1 + _up_to(rng, 1) if west_side else grid.columns - 1 - _up_to(rng, 1) - columns
            terrain += _shop(next(shops), (column, row), columns, rows, west_side, grid.square_mm)
            taken.update(_block((column - 1, row - 1), columns + 2, rows + 2))
            row += rows + 3 + _up_to(rng, 2)
    road = [
        (column, row)
        for column, row in grid.squares
        if first_row <= row < grid.rows - 5 and 8 <= column < grid.columns - 11
    ]
    for name, kind, columns, rows in list(_shuffled(rng, CLUTTER))[:CLUTTER_PIECES]:
        if corner := next((c for c in _shuffled(rng, road) if taken.isdisjoint(_block(c, columns, rows))), None):
            terrain.append(Terrain(kind, name, tuple(_block(corner, columns, rows))))
            taken.update(_block((corner[0] - 1, corner[1] - 1), columns + 2, rows + 2))
    free = [square for square in grid.squares if square[1] >= first_row and square not in taken]
    horde = [Placement(MINION, square=square) for square in list(_shuffled(rng, free))[:ZOMBIES]]
    heroes = [figure for figure in model.figures if figure.profile != MINION]
    about = "A new street every time. Get three heroes to its far end. The scenario is ours."
    return structs.replace(
        model, title="A random street", about=about, terrain=(*terrain,), figures=(*heroes, *horde), marks=()
    )


def _shop(name: str, corner: Square, columns: int, rows: int, west_side: bool, square_mm: float) -> list[Terrain]:
    """Return a building, with a door and a window that face the road."""
    (west, south), east, north = corner, corner[0] + columns, corner[1] + rows
    front = east if west_side else west

    def mm(*points: Square) -> tuple[tuple[float, float], ...]:
        return tuple((round(column * square_mm, 1), round(row * square_mm, 1)) for column, row in points)

    return [
        Terrain(
            "building", name, outline_mm=mm((west, south), (east, south), (east, north), (west, north)), height_mm=60
        ),
        Terrain("door", f"the door of {name}", line_mm=mm((front, south + 1), (front, south + 2))),
        Terrain("window", f"the window of {name}", line_mm=mm((front, north - 1), (front, north - 2))),
    ]


def _block(corner: Square, columns: int, rows: int) -> list[Square]:
    return [(corner[0] + column, corner[1] + row) for row in range(rows) for column in range(columns)]


def _up_to(rng: random.Random, most: int) -> int:
    return int(rng.random() * (most + 1))  # only `random()` is promised to stay the same between Python's versions


def _shuffled(rng: random.Random, things: Sequence[T]) -> Iterator[T]:
    return iter(sorted(things, key=lambda _: rng.random()))
