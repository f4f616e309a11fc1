import math
import random

import numpy as np
import pytest
import shapely
from shapely import affinity

from engine.geometry.bases import Base, gap_mm, gap_to_mm, outline
from engine.geometry.free.sight import Walls

WALLS = (
    shapely.box(-2, -15, 2, 15),
    shapely.LineString([(0, -20), (0, 10), (15, 20)]),
    shapely.box(-35, -35, 35, 35) - shapely.box(-30, -30, 30, 30) - shapely.box(0, -3, 40, 3),
    shapely.box(-20, -20, 20, 20) - shapely.box(-16, -16, 30, 30),
)
SIZES = ((12.5, False), (12.5, False), (25, False), (25, True))


def base(x_mm, y_mm):
    return Base((x_mm, y_mm), 12.5)


def scene(seed):
    """Two bases, and blockers round and between them, many of them pushed up against one base."""
    luck = random.Random(seed)
    looker, turn, far = Base((0, 0), *luck.choice(SIZES)), luck.uniform(0, math.tau), luck.uniform(72, 200)
    target = Base((far * math.cos(turn), far * math.sin(turn)), *luck.choice([*SIZES, (0, False)]))
    walls, others = [], []
    for _ in range(luck.randint(2, 7)):
        share = luck.uniform(-0.2, 1.2)
        at = tuple(share * axis + luck.uniform(-35, 35) for axis in target.centre_mm)
        if luck.random() < 0.4:
            other = Base(at, *luck.choice(SIZES))
            others += [other] * (min(gap_mm(other, looker), gap_mm(other, target)) > 0)
            continue
        wall = affinity.translate(affinity.rotate(luck.choice(WALLS), luck.choice([0, luck.uniform(0, 360)])), *at)
        if luck.random() < 0.4 and (gap := gap_to_mm(looker, wall)):
            line = shapely.shortest_line(wall, outline(looker) if looker.square else shapely.Point(0, 0))
            wall = affinity.translate(wall, *np.subtract(*line.coords[::-1]) * (gap - 0.001) / line.length)
        walls += [wall] * (min(gap_to_mm(looker, wall), gap_to_mm(target, wall)) > 0)
    return looker, target, walls, others


def clear(lines, walls, others, margin_mm=0.0):
    shapes = [(wall, 0) for wall in walls]
    shapes += [(outline(o), 0) if o.square else (shapely.Point(o.centre_mm), o.radius_mm) for o in others]
    for shape, radius_mm in shapes:
        lines = lines[~shapely.dwithin(lines, shape, radius_mm + margin_mm)]
    return len(lines) > 0


def rim(base, count):
    if not base.radius_mm:
        return [base.centre_mm]
    return shapely.get_coordinates(outline(base).exterior.interpolate(np.arange(count) / count, normalized=True))


def check_sight(seed, samples=32):
    looker, target, walls, others = scene(seed)
    line = Walls(walls).sight_line(looker, target, others)
    if line:
        assert clear(shapely.linestrings([line]), walls, others), seed
        assert abs(gap_mm(Base(line[0], 0), looker)) < 0.001 > abs(gap_mm(Base(line[1], 0), target)), seed
    else:
        lines = shapely.linestrings([(a, b) for a in rim(looker, samples) for b in rim(target, samples)])
        assert not clear(lines, walls, others, 0.001), seed
        assert any(Walls(walls).in_the_way(looker, target, others)), seed
    assert (Walls(walls).sight_line(target, looker, others) is None) == (line is None), seed
    return line is not None


def test_sight_is_proved_by_its_line_and_never_misses_what_sampling_finds():
    assert 30 < sum(check_sight(seed) for seed in range(150)) < 135


@pytest.mark.parametrize(
    ("walls", "others", "visible"),
    [
        ([], [], True),
        ([(95, -50, 105, 13)], [], False),
        ([(95, -50, 105, 12.5)], [], False),
        ([(95, -50, 105, 10)], [], True),
        ([(40, -50, 50, 5), (150, -5, 160, 50)], [], True),
        ([(130, -100, 180, 20)], [], False),
        ([], [(100, 0)], False),
        ([], [(25, 0)], False),
        ([], [(100, 2)], True),
        ([], [(70, 5), (130, -5)], False),
        ([(-40, -50, -12.5, 50)], [(225, 0)], True),
        ([(-50, -50, 250, 50)], [], False),
    ],
)
def test_sight_between_bases(walls, others, visible):
    walls = Walls([shapely.box(*wall) for wall in walls])
    assert (walls.sight_line(base(0, 0), base(200, 0), [base(*at) for at in others]) is not None) == visible


def test_the_centre_line_is_preferred():
    line = Walls([shapely.box(95, -50, 105, -1)]).sight_line(base(0, 0), base(200, 0))
    assert line == ((12.5, 0), (187.5, 0))


def test_a_base_in_the_corner_of_a_wall_sees_out_of_it():
    corner = Walls([shapely.LineString([(-12.5, 300), (-12.5, -12.5), (300, -12.5)])])
    assert corner.sight_line(base(0, 0), base(200, 0), [base(100, 5)])
    assert corner.sight_line(base(0, 0), base(200, 0))
    assert corner.sight_line(base(0, 0), base(150, 150))
    assert corner.sight_line(base(0, 0), base(150, -40)) is None


@pytest.mark.parametrize("wall_x_mm", [12.5, 11, 14])
def test_bases_in_contact_see_each_other_but_not_through_a_wall(wall_x_mm):
    ends = base(0, 0), base(25, 0)
    assert Walls([]).sight_line(*ends, [base(12.5, 21.66)])
    assert Walls([shapely.LineString([(wall_x_mm, 5), (wall_x_mm, 50)])]).sight_line(*ends)
    assert Walls([shapely.LineString([(wall_x_mm, -50), (wall_x_mm, 50)])]).sight_line(*ends) is None


def test_a_point_on_a_wall_is_seen_from_its_own_side_only():
    walls, point = Walls([shapely.box(100, -50, 110, 50)]), Base((100, 0), 0)
    assert walls.sight_line(base(0, 20), point)
    assert walls.sight_line(base(200, 20), point) is None


def test_what_is_in_the_way_leaves_out_what_is_behind():
    walls = Walls([shapely.box(-40, -50, -12.5, 50), shapely.box(95, -50, 105, 0), shapely.box(95, 14, 105, 50)])
    assert walls.in_the_way(base(0, 0), base(200, 0), [base(225, 0), base(50, 24), base(150, 26)]) == ([1], [1])
