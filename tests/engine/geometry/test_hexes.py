"""Grids of cells against slow, plain ways of working out the same things."""

import math
import random

import pytest
import shapely

from engine.core.terrain import grid_of, hexes_of
from engine.geometry.cells import templates
from engine.geometry.cells.steps import Steps
from engine.geometry.obstacles import Obstacles
from storage.hexes import hex_corners_mm, hex_lines_mm
from storage.shapes import Mat

NOTHING = Obstacles([])


@pytest.fixture(params=range(8))
def rng(request):
    return random.Random(request.param)


@pytest.fixture
def mat(rng):
    origin_mm = rng.choice([None, (rng.uniform(-99, 99), rng.uniform(-99, 99))])
    hexes = {"hex_mm": rng.uniform(20, 32), "hex_top": rng.choice(["flat", "pointy"]), "hex_origin_mm": origin_mm}
    return Mat(rng.uniform(280, 360), rng.uniform(280, 360), **hexes)


def anywhere(rng, mat):
    return rng.uniform(0, mat.width_mm), rng.uniform(0, mat.depth_mm)


def middle(grid):
    return grid.nearest((grid.width_mm / 2, grid.depth_mm / 2))


def flood(grid, start, walls=()):
    """Count steps from hex to touching hex."""
    counts, queue = {start: 0}, [start]
    centres_mm = {cell: grid.centre_mm(cell) for cell in grid.cells if cell not in walls}
    for here in queue:
        for there, at_mm in centres_mm.items():
            if there not in counts and math.dist(at_mm, centres_mm[here]) < 1.01 * grid.hex_mm:
                counts[there] = counts[here] + 1
                queue.append(there)
    return counts


def test_a_place_snaps_to_the_nearest_centre_on_the_table(rng, mat):
    grid = hexes_of(mat)
    assert all(0 < x < mat.width_mm and 0 < y < mat.depth_mm for x, y in grid.centres_mm)
    assert grid.place_mm((0, 0)) == pytest.approx(mat.hex_origin_mm or (mat.hex_mm / 2,) * 2)
    for at_mm in (anywhere(rng, mat) for _ in range(50)):
        assert grid.nearest(at_mm) == min(grid.cells, key=lambda cell: math.dist(grid.centre_mm(cell), at_mm))
        cell = grid.nearest(at_mm)
        assert (grid.beyond_mm(grid.centre_mm(cell), at_mm) < 0) == shapely.contains_xy(grid.area([cell]), *at_mm)


def test_the_hexes_that_are_drawn_are_those_that_are_played_on(rng, mat):
    grid, lines = hexes_of(mat), shapely.MultiLineString(hex_lines_mm(mat))
    table = shapely.box(0, 0, mat.width_mm, mat.depth_mm).buffer(-0.001)
    for cell in (grid.cells[0], grid.cells[-1], *rng.sample(grid.cells, 5)):
        area = grid.area([cell])
        assert shapely.Polygon(hex_corners_mm(mat, cell)).hausdorff_distance(area) < 1e-4
        assert (lines & area.buffer(0.01)).length == pytest.approx((area.boundary & table).length, abs=0.2)
    assert grid.area(grid.cells).geom_type == "Polygon" and not grid.area(grid.cells).interiors


def test_range_and_routes_are_counts_of_steps(rng, mat):
    grid = hexes_of(mat)
    start, *walls = rng.sample(grid.cells, 35)
    assert {cell: grid.apart(start, cell) for cell in grid.cells} == flood(grid, start)
    steps = Steps(grid, Obstacles([grid.area([cell]) for cell in walls]), NOTHING, diagonals="two")
    assert steps.reach(start, math.inf).costs == flood(grid, start, walls)


def test_the_two_legs_of_a_way_lead_there(rng, mat):
    grid = hexes_of(mat)
    for one, other in (rng.sample(grid.cells, 2) for _ in range(20)):
        legs = grid.legs(grid.centre_mm(one), grid.centre_mm(other))
        end = complex(*grid.centre_mm(one)) + sum(count * complex(*heading) for count, heading in legs)
        assert end == pytest.approx(complex(*grid.centre_mm(other)), abs=1e-3)
        assert sum(count for count, _ in legs) == grid.apart(one, other)


def test_a_line_along_an_edge_is_blocked_only_by_both_hexes(mat):
    grid = hexes_of(mat)
    start = middle(grid)
    for end in (cell for cell in grid.cells if grid.straight(start, cell) == math.sqrt(3)):
        beside = [cell for cell in grid.cells if grid.apart(start, cell) == grid.apart(end, cell) == 1]
        left, right = (grid.area([cell]) for cell in beside)
        ways = ([left], [right], [left, right], [grid.area(beside)])
        blocked = [bool(Obstacles(walls).crossing(grid.centre_mm(start), grid.centre_mm(end))) for walls in ways]
        assert blocked == [False, False, True, True]
        assert set(templates.line(grid, start, end, 2, 1, "one")) == {*beside, end}
        assert set(templates.cone(grid, start, end, 2, 10, "one")) == {*beside, end}


def test_templates_are_the_same_in_all_six_directions(mat):
    grid = hexes_of(mat)
    start = middle(grid)
    assert [len(grid.in_range(start, radius)) for radius in range(4)] == [1, 7, 19, 37]
    aims = set(grid.in_range(start, 1)) - {start}
    assert {len(templates.line(grid, start, aim, 3, 1, "one")) for aim in aims} == {3}
    assert {len(templates.cone(grid, start, aim, 3, 60, "one")) for aim in aims} == {1 + 3 + 3}


@pytest.mark.parametrize(
    ("diagonals", "expected"),
    [("one", 4), ("alternate", 5), ("one-and-a-half", 5.5), ("two", 7), ("straight", 5)],
)
def test_on_squares_diagonals_count_alike_for_range_and_moves(diagonals, expected):
    grid = grid_of(Mat(254, 254, 25.4))
    assert grid.apart((0, 0), (4, 3), diagonals) == expected
    if diagonals != "straight":  # no figure walks a straight line across squares
        reach = Steps(grid, NOTHING, NOTHING, diagonals=diagonals).reach((4, 4), 4)
        assert reach.costs == {
            cell: grid.apart((4, 4), cell, diagonals) for cell in grid.in_range((4, 4), 4, diagonals)
        }
