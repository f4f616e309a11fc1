"""Fit a scenario to the players' own table, terrain and figures."""

from collections.abc import Sequence
from itertools import cycle

from msgspec import Struct, structs

from engine.core.game import HOST, Game
from engine.core.position import set_out
from engine.core.setup import Placement, Position
from engine.core.state import R
from engine.core.terrain import OPENING_MM, OPENINGS, Feature, build_terrain, grid_of, shape_of
from engine.core.view import FigureView, Shape, TerrainView
from engine.core.viewing import terrain_view
from engine.geometry.plane import Point
from storage.shapes import Mat, Terrain

SOURCE = "The set-up"


class Layout(Struct, frozen=True):
    terrain: tuple[TerrainView, ...]
    figures: tuple[FigureView, ...]
    shapes: tuple[Shape, ...]


def compose(
    game: Game[R],
    scenario: Position,
    mat: Mat,
    terrain: Sequence[Terrain] | None = None,
    figures: Sequence[Placement] = (),
) -> Position:
    """The scenario, spread over `mat`. The players' `terrain` replaces its own, and their `figures` its heroes.

    A figure of theirs that has no place takes one of its heroes' places.
    """
    old = scenario.table

    def spread(at_mm: Point) -> Point:
        return round(at_mm[0] * mat.width_mm / old.width_mm, 2), round(at_mm[1] * mat.depth_mm / old.depth_mm, 2)

    def moved(figure: Placement) -> Placement:
        at_mm = grid_of(old).centre_mm(figure.square) if figure.square else figure.at_mm
        return structs.replace(
            figure, square=None, at_mm=at_mm and spread(at_mm), on=figure.on if terrain is None else ""
        )

    automatic = game.profiles(scenario.homebrew)
    is_enemy = [automatic[game.profile_named(f.profile, scenario.homebrew, SOURCE)] for f in scenario.figures]
    enemies = [moved(figure) for figure, enemy in zip(scenario.figures, is_enemy, strict=True) if enemy]
    heroes = [moved(figure) for figure, enemy in zip(scenario.figures, is_enemy, strict=True) if not enemy]
    starts_mm = cycle([hero.at_mm for hero in heroes] or [None])
    own = [f if f.square or f.at_mm else structs.replace(f, at_mm=next(starts_mm)) for f in figures]
    heroes = [] if any(not automatic.get(figure.profile) for figure in own) else heroes
    return structs.replace(
        scenario,
        table=mat,
        terrain=_spread_terrain(game, scenario, mat) if terrain is None else tuple(terrain),
        figures=(*own, *heroes, *enemies),
        marks=tuple(structs.replace(mark, at_mm=spread(mark.at_mm)) for mark in scenario.marks),
    )


def layout(game: Game[R], position: Position) -> Layout:
    """What to draw, so that players can lay the table out. Raises `InputError`."""
    state = set_out(game, position, SOURCE, make_room=True)
    summary = game.summary(state, HOST)
    return Layout(tuple(terrain_view(state.mat, f) for f in state.terrain), summary.figures, summary.shapes)


def _spread_terrain(game: Game[R], scenario: Position, mat: Mat) -> tuple[Terrain, ...]:
    """Pieces keep their size and move by whole squares. A door or window goes with the largest piece it touches."""
    old = scenario.table
    if (old.width_mm, old.depth_mm, grid_of(old)) == (mat.width_mm, mat.depth_mm, grid_of(mat)):
        return scenario.terrain
    features = build_terrain(old, scenario.terrain, SOURCE, game.terrain_kinds)
    shapes = [shape_of(old, feature) for feature in features]
    square_mm, pieces = grid_of(mat).square_mm, []
    scale = square_mm / grid_of(old).square_mm
    for feature, shape in zip(features, shapes, strict=True):
        if feature.kind in OPENINGS:
            shape = max(
                (other for other in shapes if other.distance(shape) <= OPENING_MM), key=lambda other: other.area
            )
        west, south, east, north = shape.bounds
        shift = (
            _shift(west, east, old.width_mm, mat.width_mm, scale, square_mm),
            _shift(south, north, old.depth_mm, mat.depth_mm, scale, square_mm),
        )
        pieces.append(_shifted(feature, shift, scale, mat))
    return tuple(piece for piece in pieces if piece.squares or piece.outline_mm or piece.line_mm)


def _shift(low_mm: float, high_mm: float, old_mm: float, new_mm: float, scale: float, square_mm: float) -> int:
    """In squares, so that the free ground on each side of the piece grows or shrinks alike."""
    free_mm = old_mm - (high_mm - low_mm)
    new_low_mm = low_mm / free_mm * (new_mm - (high_mm - low_mm) * scale) if free_mm > 0 else 0.0
    return round((new_low_mm - low_mm * scale) / square_mm)


def _shifted(feature: Feature, by: tuple[int, int], scale: float, mat: Mat) -> Terrain:
    grid = grid_of(mat)

    def moved(points_mm: tuple[Point, ...]) -> tuple[Point, ...]:
        east_mm, north_mm = (squares * grid.square_mm for squares in by)
        return tuple((round(x * scale + east_mm, 4), round(y * scale + north_mm, 4)) for x, y in points_mm)

    squares = tuple(square for column, row in feature.squares if (square := (column + by[0], row + by[1])) in grid)
    return Terrain(
        feature.kind, feature.name, squares, moved(feature.outline_mm), moved(feature.line_mm), feature.height_mm
    )
