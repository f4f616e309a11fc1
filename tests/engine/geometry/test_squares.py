import math
from fractions import Fraction
from itertools import pairwise

import shapely
from hypothesis import given
from hypothesis import strategies as st

from engine.geometry.cells.steps import Steps
from engine.geometry.obstacles import Obstacles
from engine.geometry.square.grid import Grid, squares_apart

GRID = Grid(9, 9, 25.4)
squares = st.tuples(st.integers(0, 8), st.integers(0, 8))
scatter = st.sets(squares, max_size=25)


def pieces(filled):
    return Obstacles([GRID.area([square]) for square in filled])


def blocked_by_exact_arithmetic(start, end, walls):
    """Walk the line in fractions: through any wall's inside, or between two that meet at a corner on it."""
    east, north = end[0] - start[0], end[1] - start[1]
    cuts = {Fraction(2 * k + 1, 2 * abs(span)) for span in (east, north) for k in range(abs(span))}
    visited = [
        tuple(
            math.floor(at + Fraction(1, 2) + span * (t + u) / 2) for at, span in zip(start, (east, north), strict=True)
        )
        for t, u in pairwise(sorted({Fraction(0), *cuts, Fraction(1)}))
    ]
    pinched = any((a[0], b[1]) in walls and (b[0], a[1]) in walls for a, b in pairwise(visited))
    return pinched or bool(walls & set(visited))


@given(scatter, st.lists(st.tuples(squares, squares), min_size=20, max_size=20), st.booleans())
def test_sight_agrees_with_exact_arithmetic(walls, lines, as_one_piece):
    obstacles = Obstacles([GRID.area(walls)]) if as_one_piece and walls else pieces(walls)
    for start, end in lines:
        if start != end:
            crossing = obstacles.crossing(GRID.centre_mm(start), GRID.centre_mm(end))
            assert bool(crossing) == blocked_by_exact_arithmetic(start, end, walls)


def test_two_thin_walls_that_meet_on_the_line_close_it():
    left, right = shapely.LineString([(50, 50), (0, 100)]), shapely.LineString([(50, 50), (100, 0)])
    assert not Obstacles([left]).crossing((0, 0), (100, 100))
    assert Obstacles([left, right]).crossing((0, 0), (100, 100))


@given(scatter, scatter, squares, squares)
def test_routes_are_legal_and_cost_the_same_from_either_search(walls, rough, start, goal):
    walls -= {start, goal}
    steps = Steps(GRID, pieces(walls), pieces(rough))
    reach = steps.reach(start, math.inf)
    assert reach.costs.get(goal, math.inf) == steps.costs_to([goal])[GRID.index(start)]
    for one, other in pairwise(reach.path(goal)):
        assert squares_apart(one, other) == 1
        assert not walls & {other, (one[0], other[1]), (other[0], one[1])}
        if other in rough:
            assert reach.costs[other] - reach.costs[one] == 2


@given(squares, squares)
def test_on_open_ground_cost_is_distance(start, goal):
    assert Steps(GRID, pieces([]), pieces([])).reach(start, 8).costs[goal] == squares_apart(start, goal)


@given(scatter)
def test_the_squares_under_an_area_are_the_ones_it_was_made_of(filled):
    assert set(GRID.under(GRID.area(filled))) == filled


def test_a_line_between_squares_is_under_both():
    assert set(GRID.under(shapely.LineString([(50.8, 25.4), (50.8, 50.8)]))) == {(1, 1), (2, 1)}
