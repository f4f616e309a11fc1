import math
import random

import pytest
import shapely
from shapely import affinity

from engine.geometry import templates
from engine.geometry.bases import Base, gap_mm, gap_to_mm, outline, overlap, parting, shaped
from engine.geometry.forms import Form
from engine.geometry.free.sight import Walls


def some_base(luck, kinds=("oval", "oblong", "round", "tray")):
    """Return a base, and shapely's own drawing of it."""
    kind, at_mm = luck.choice(kinds), (luck.uniform(0, 250), luck.uniform(0, 250))
    ahead_mm, aside_mm = (luck.choice((2.5, 12.5, luck.uniform(5, 90))) for _ in range(2))
    turn = luck.choice((0, math.pi / 2, luck.uniform(0, math.tau)))
    base = shaped(at_mm, Form(kind, ahead_mm, aside_mm, turn))
    if kind in ("round", "tray"):
        base, aside_mm, turn = Base(at_mm, ahead_mm, kind == "tray"), ahead_mm, 0
    unit = shapely.Point(0, 0).buffer(1, 64) if kind in ("oval", "round") else shapely.box(-1, -1, 1, 1)
    drawn = affinity.rotate(affinity.scale(unit, ahead_mm, aside_mm), turn, (0, 0), use_radians=True)
    return base, affinity.translate(drawn, *at_mm)


def test_gaps_overlap_and_contact_agree_with_shapely():
    luck, overlaps = random.Random(1), 0
    for _ in range(400):
        (one, one_drawn), (other, other_drawn) = some_base(luck, ("oval", "oblong")), some_base(luck)
        assert max(gap_mm(one, other), 0) == pytest.approx(one_drawn.distance(other_drawn), abs=0.02)
        assert overlap(one, other) == one_drawn.intersects(other_drawn)
        overlaps += overlap(one, other)
        apart_mm, way = parting(one, other)
        for beyond_mm in (-0.05, 0.05) if apart_mm > 0 else ():
            step_mm = [(apart_mm + beyond_mm) * part for part in (math.cos(way), math.sin(way))]
            moved = one._replace(centre_mm=(one.centre_mm[0] + step_mm[0], one.centre_mm[1] + step_mm[1]))
            assert overlap(moved, other) == affinity.translate(one_drawn, *step_mm).intersects(other_drawn)
            assert overlap(moved, other) == (beyond_mm > 0)
    assert 30 < overlaps < 300


def test_rings_and_templates_go_by_the_real_outline():
    luck = random.Random(2)
    for _ in range(40):
        base, drawn = some_base(luck, ("oval", "oblong"))
        aim_mm = luck.uniform(400, 500), luck.uniform(-500, 500)
        for corner_mm in outline(base, 150).exterior.coords[::25]:
            assert drawn.distance(shapely.Point(corner_mm)) == pytest.approx(150, abs=0.05)
        apex = shapely.Point(templates.cone(base, aim_mm, 200, 45).exterior.coords[0])
        assert drawn.exterior.distance(apex) < 0.02
        blast = templates.circle(aim_mm, 60)
        assert gap_to_mm(base, blast) == pytest.approx(drawn.distance(blast), abs=0.02)


def test_a_long_base_is_seen_by_the_end_that_sticks_out():
    walls, looker = Walls([shapely.LineString([(100, -35), (100, 35)])]), Base((0, 0), 12.5)
    assert walls.sight_line(looker, shaped((130, 0), Form("oblong", 25, 12.5, 0))) is None
    assert walls.sight_line(looker, shaped((130, 0), Form("oval", 60, 12.5, math.pi / 2)))
    assert walls.sight_line(looker, shaped((130, 0), Form("oval", 60, 12.5, 0))) is None  # it laps over the wall
