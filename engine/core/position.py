"""The position file: a table with terrain and figures on it. A game's own maps are position files too."""

from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, structs

from engine.core.game import Game
from engine.core.state import Figure, R, State
from engine.core.terrain import build_terrain, grid_of, square_limits
from engine.geometry.plane import Point
from storage.errors import InputError
from storage.names import fold, pick
from storage.reading import read_toml
from storage.shapes import Index, Length, Mat, Name, Record, Spot, TerrainList

MAX_FIGURES = 2_000


class Placement(Record, frozen=True):
    profile: Name
    name: Name = ""
    square: tuple[Index, Index] | None = None
    at_mm: Spot | None = None
    base_mm: Length | None = None
    side: Name = ""
    on: Name = ""
    tag: Annotated[int, Meta(ge=0)] | None = None


class Position(Record, frozen=True):
    game: Name
    table: Mat
    terrain: TerrainList = ()
    figures: Annotated[tuple[Placement, ...], Meta(max_length=MAX_FIGURES)] = ()
    scenario: dict[str, Any] = {}  # noqa: RUF012 - msgspec makes a new one each time


def read_position(path: Path) -> Position:
    return read_toml(path, Position)


def is_on_table(mat: Mat, at_mm: Point) -> bool:
    return 0 <= at_mm[0] <= mat.width_mm and 0 <= at_mm[1] <= mat.depth_mm


def set_out(game: Game[R], position: Position, source: str, seed: int = 0) -> State[R]:
    terrain = build_terrain(position.table, position.terrain, source, game.terrain_kinds)
    rules = game.new_rules(position.scenario, f"{source}, scenario")
    state = State(game.id, position.table, terrain, {}, rules, seed)
    sides = {fold(side): side for side in game.sides}
    for number, placement in enumerate(position.figures, 1):
        place = f"{source}, figures no. {number}" + (f' ("{placement.name}")' if placement.name else "")
        figure = _figure(game, state, placement, place)
        figure = structs.replace(figure, side=sides.setdefault(fold(figure.side) or figure.side, figure.side))
        if figure.name in state.figures:
            raise InputError(f"{place}: another figure has this name. Give each its own.")
        if figure.tag is not None and any(other.tag == figure.tag for other in state.figures.values()):
            raise InputError(f"{place}: tag {figure.tag} is already on another figure. Give each its own.")
        if reasons := game.standing_room(state, figure, figure.at_mm):
            raise InputError(f"{place}: {' '.join(reasons)} Move it to a free place.")
        state.put(figure)
    return state


def _figure(game: Game[R], state: State[R], placement: Placement, place: str) -> Figure:
    profile = game.profile_named(placement.profile, place)
    figure = game.new_figure(state, profile, game.snap(state.mat, _spot(state.mat, placement, place)))
    return structs.replace(
        figure,
        name=placement.name.strip() or figure.name,
        side=placement.side.strip() or figure.side,
        base_mm=placement.base_mm or figure.base_mm,
        tag=placement.tag,
        on=pick(placement.on, (piece.name for piece in state.terrain), "terrain", place) if placement.on else None,
    )


def _spot(mat: Mat, placement: Placement, place: str) -> Point:
    grid = grid_of(mat)
    if placement.square is not None and placement.at_mm is None:
        if placement.square not in grid:
            raise InputError(f"{place}: square {list(placement.square)} is off the table. {square_limits(grid)}")
        return grid.centre_mm(placement.square)
    if placement.at_mm is None or placement.square is not None:
        raise InputError(f"{place}: give it either square = [column, row] or at_mm = [x, y].")
    if not is_on_table(mat, placement.at_mm):
        raise InputError(
            f"{place}: {list(placement.at_mm)} is off the table. "
            f"Keep it between [0, 0] and [{mat.width_mm:g}, {mat.depth_mm:g}]."
        )
    return placement.at_mm
