import math
import random

import numpy as np
import pytest
import shapely
from shapely import affinity

from engine.geometry.bases import Base, gap_mm
from engine.geometry.free_routes import Ground
from engine.geometry.free_sight import Walls, under_blast

TABLE = shapely.box(-500, -500, 700, 700)


def base(x_mm, y_mm):
    return Base((x_mm, y_mm), 12.5)


def test_range_is_edge_to_edge():
    assert gap_mm(base(0, 0), base(329.8, 0)) == pytest.approx(304.8)
    assert gap_mm(base(0, 0), base(20, 0)) == -5


def test_a_blast_takes_any_base_that_it_touches():
    assert under_blast(shapely.Point(200, 0), 76.2, [base(288.7, 0), base(289, 0)]) == [0]
    assert under_blast(shapely.box(-20, -20, 0, 20), 152.4, [base(165, 0), base(164.9, 0)]) == [1]


@pytest.mark.parametrize(
    ("walls", "others", "visible"),
    [
        ([], [], True),
        ([(95, -50, 105, 13)], [], False),
        ([(95, -50, 105, 12.5)], [], False),
        ([(95, -50, 105, 10)], [], True),
        ([(40, -50, 50, 5), (150, -5, 160, 50)], [], True),
        ([], [(100, 0)], False),
        ([], [(100, 2)], True),
        ([], [(70, 5), (130, -5)], False),
        ([(-40, -50, -12.5, 50)], [(225, 0)], True),
    ],
)
def test_sight_between_bases(walls, others, visible):
    line = Walls([shapely.box(*wall) for wall in walls]).sight_line(
        base(0, 0), base(200, 0), [base(*at) for at in others]
    )
    assert (line is not None) == visible


def test_sight_is_proved_by_its_line_and_never_misses_what_sampling_finds():
    luck, outcomes = random.Random(1), set()
    angles = np.linspace(0, math.tau, 40, endpoint=False)
    rim = np.c_[np.cos(angles), np.sin(angles)] * 12.5
    for _ in range(150):
        looker, target = base(0, 0), base(luck.uniform(120, 260), luck.uniform(-20, 20))
        spots = [(luck.uniform(40, target.centre_mm[0] - 40), luck.uniform(-35, 35)) for _ in range(4)]
        walls = [affinity.rotate(shapely.box(x - 2, y - 15, x + 2, y + 15), luck.uniform(0, 180)) for x, y in spots[:2]]
        others = [base(*spot) for spot in spots[2:]]

        def clear(lines, walls=walls, others=others):
            off_bases = [shapely.distance(lines, shapely.Point(other.centre_mm)) > 12.5 for other in others]
            return np.all([*off_bases, ~shapely.intersects(lines, shapely.union_all(walls))], axis=0)

        line = Walls(walls).sight_line(looker, target, others)
        outcomes.add(line is None)
        if line:
            assert clear(shapely.LineString(line))
            assert math.dist(line[0], looker.centre_mm) == pytest.approx(12.5)
            assert math.dist(line[1], target.centre_mm) == pytest.approx(12.5)
        else:
            assert not clear(shapely.linestrings([(a, b + target.centre_mm) for a in rim for b in rim])).any()
    assert outcomes == {True, False}


def test_a_route_in_the_open_is_straight():
    route = Ground(TABLE, [], [], 12.5).route((0, 0), (300, 400))
    assert route.cost_mm == pytest.approx(500)
    assert route.after(101.6) == pytest.approx((60.96, 81.28))


def test_a_route_round_a_wall_keeps_the_base_clear_and_is_the_shortest():
    wall = shapely.LineString([(100, -500), (100, 100)])
    route = Ground(TABLE, [wall], [], 12.5).route((0, 0), (200, 0))
    to_corner_mm = math.hypot(100, 100)
    tangent_mm, arc = math.sqrt(to_corner_mm**2 - 12.5**2), math.pi / 4 + math.asin(12.5 / to_corner_mm)
    assert route.cost_mm == pytest.approx(2 * (tangent_mm + 12.5 * arc), abs=0.1)
    assert shapely.LineString(route.points_mm).distance(wall) > 12.4


def test_a_gap_narrower_than_the_base_is_no_route():
    walls = [shapely.box(90, -500, 110, -12), shapely.box(90, 12, 110, 700)]
    assert Ground(TABLE, walls, [], 12.5).route((0, 0), (200, 0)) is None
    assert Ground(TABLE, walls, [], 10).route((0, 0), (200, 0)).cost_mm == pytest.approx(200)


def test_rough_ground_costs_double_and_is_skirted_when_that_is_cheaper():
    route = Ground(TABLE, [], [shapely.box(50, -500, 700, 700)], 12.5).route((0, 0), (400, 0))
    assert route.after(101.6) == pytest.approx((75.8, 0), abs=0.01)
    skirted = Ground(TABLE, [], [shapely.box(50, -10, 150, 10)], 12.5).route((0, 0), (200, 0))
    assert skirted.cost_mm == pytest.approx(100 + 2 * math.hypot(50, 10))
