import math

import numpy as np
import pytest
import shapely

from engine.geometry.bases import Base, gap_mm, gap_to_mm
from engine.geometry.free.ground import Ground

TABLE = shapely.box(-500, -500, 700, 700)


def base(x_mm, y_mm):
    return Base((x_mm, y_mm), 12.5)


def test_range_is_edge_to_edge():
    assert gap_mm(base(0, 0), base(329.8, 0)) == pytest.approx(304.8)
    assert gap_mm(base(0, 0), base(20, 0)) == -5


def test_a_tray_is_measured_from_its_sides_and_corners():
    tray = Base((0, 0), 25, square=True)
    assert gap_mm(tray, base(50, 20)) == gap_mm(base(50, 20), tray) == 12.5
    assert gap_mm(tray, base(55, 65)) == 37.5
    assert gap_mm(tray, Base((80, 90), 25, square=True)) == 50
    assert gap_mm(tray, Base((45, 10), 25, square=True)) == -5
    assert gap_to_mm(tray, shapely.Point(28, 29)) == 5
    assert gap_to_mm(base(0, 0), shapely.box(-50, -50, 50, 50)) == 0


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


OPEN = Ground(TABLE, [], [], 12.5)


def ring(radius_mm, count):
    return [
        base(radius_mm * math.cos(math.tau * n / count), radius_mm * math.sin(math.tau * n / count))
        for n in range(count)
    ]


def test_an_approach_in_the_open_is_the_centre_line():
    assert OPEN.approach((0, 0), base(300, 400)).after(101.6) == pytest.approx((60.96, 81.28))
    assert OPEN.approach((0, 0), base(120, 0)).upto(101.6).points_mm == ((0, 0), (95, 0))
    assert OPEN.approach((0, 0), base(120, 0), within_mm=50).cost_mm == pytest.approx(45)
    assert OPEN.approach((95, 0), base(120, 0)).points_mm == ((95, 0),)
    rubble = Ground(TABLE, [], [shapely.box(50, -500, 700, 700)], 12.5)
    assert rubble.approach((0, 0), base(400, 0)).after(101.6) == pytest.approx((75.8, 0))


def test_an_approach_takes_the_last_free_place():
    route = OPEN.approach((-200, 0), base(0, 0), ring(25, 6)[1:])
    assert route.points_mm[-1] == pytest.approx((25, 0), abs=0.01)


@pytest.mark.parametrize("crowd", [ring(25, 6), ring(100, 14)])
def test_a_goal_ringed_by_figures_has_no_approach(crowd):
    assert OPEN.approach((-300, 0), base(0, 0), crowd) is None
    assert OPEN.approach((-400, 0), base(0, 0), crowd, horizon_mm=100).after(100) == pytest.approx((-300, 0))


def test_a_figure_in_the_doorway_shuts_a_room():
    ground = Ground(
        TABLE, [shapely.LineString([(-80, 20), (-80, 80), (80, 80), (80, -80), (-80, -80), (-80, -20)])], [], 12.5
    )
    crowd = [base(x + 150, y) for (x, y), *_ in ring(45, 8)]
    assert ground.approach((300, 0), base(0, 0), crowd)
    assert ground.approach((300, 0), base(0, 0), [*crowd, base(-80, 0)]) is None


def test_contact_does_not_count_through_a_thin_wall():
    ground = Ground(TABLE, [shapely.LineString([(0, -60), (0, 60)])], [], 12.5)
    for start in ((-12.5, 0), (-100, 0)):
        assert ground.approach(start, base(12, 0)).points_mm[-1][0] > 0


def test_a_route_bends_at_the_edge_of_rough_ground_as_light_does():
    route = Ground(TABLE, [], [shapely.box(0, -500, 700, 700)], 12.5).route((-100, 0), (100, 200))
    y_mm = np.linspace(0, 200, 20001)
    assert route.cost_mm == pytest.approx((np.hypot(100, y_mm) + 2 * np.hypot(100, 200 - y_mm)).min(), abs=0.01)


def test_a_base_that_overlaps_a_little_can_move_away_but_no_deeper():
    ground, others = Ground(TABLE, [shapely.box(-50, -30, 50, -12)], [], 12.5), [base(24, 0)]
    assert not ground.fits((0, 0), others)
    assert ground.route((0, 0), (-30, 40), others).cost_mm == pytest.approx(50)
    assert ground.route((0, 0), (60, 10), others)
    assert ground.straight((0, 0), (-30, 40), others).cost_mm == pytest.approx(50)
    assert ground.straight((0, 0), (30, 40), others).cost_mm == 0


def test_the_nearest_free_place():
    ground = Ground(TABLE, [shapely.box(0, 0, 200, 200)], [], 12.5)
    assert ground.nearest_free((-20, 5)) == (-20, 5)
    assert ground.nearest_free((80, 100)) == pytest.approx((-12.5, 100))
    assert ground.nearest_free((900, 900)) == pytest.approx((687.5, 687.5))
    assert ground.fits(ground.nearest_free((0, 0), ring(25, 6)), ring(25, 6))
    assert Ground(shapely.box(0, 0, 20, 20), [], [], 12.5).nearest_free((10, 10)) is None


@pytest.mark.parametrize(
    ("seen", "settled"),
    [
        ((-27, 0), (-25, 0)),
        ((-23, 0), (-25, 0)),
        ((-29, 0), (-29, 0)),
        ((-20, 0), (-20, 0)),
        ((21, 17), (20, 15)),
        ((89, 0), (87.5, 0)),
        ((86, 0), (86, 0)),
        ((92, 0), (92, 0)),
        ((-489, 0), (-487.5, 0)),
    ],
)
def test_settling_allows_for_the_camera(seen, settled):
    ground = Ground(TABLE, [shapely.box(100, -50, 150, 50)], [], 12.5)
    assert ground.settle(seen, [base(0, 0), base(40, 0)], [3, 3], 3) == pytest.approx(settled)
