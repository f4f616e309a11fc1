from dataclasses import replace

import cv2
import numpy as np
import pytest

from tests.vision.filming import small_layout
from tests.vision.samples import SMALL, sample, seeded
from vision.anchors import locate
from vision.overhead import OverheadTimer
from vision.photo import to_grey
from vision.simulated.optics import Optics
from vision.simulated.studio import Studio
from vision.simulated.videos import FRAMES_PER_S, Film
from vision.tracking.checkup import check_up


def both_ways(grey, table):
    return [check_up(grey, table, fix) for fix in (None, locate(grey, table))]


def assert_no_advice(grey, table):
    """Nor while its anchors are being laid."""
    whole = locate(grey, table)
    for count in (6, 3, 1):
        grey = grey.copy()
        for quad_px in list(whole.corners_px.values())[count:]:
            cv2.fillConvexPoly(grey, quad_px.round().astype(np.int32), 150)
        assert [(each.faults, each.aim) for each in both_ways(grey, table)] == [((), None)] * 2, count


@pytest.mark.parametrize("name", ["dim-and-soft", "tilted", "six-by-four"])
def test_no_advice_for_the_sample_tables(shared, name):
    assert_no_advice(*sample(shared, name)[:2])


@pytest.mark.parametrize("seed", range(3))
def test_no_advice_for_seeded_tables(seed):
    assert_no_advice(*seeded(seed, **SMALL)[:2])


@pytest.mark.parametrize(
    ("optics", "fault"),
    [(Optics(exposure=0.03), "dark"), (Optics(glare=2.0), "glare"), (Optics(blur_px=2.2), "blurred")],
)
def test_each_fault_is_named_alone(optics, fault):
    rig = replace(small_layout(optics=optics).rig, lamp_mm=(350, 280, 1500))
    assert [each.faults for each in both_ways(to_grey(Studio(rig).picture(())), rig.table)] == [(fault,)] * 2


@pytest.mark.parametrize(
    ("aim_mm", "zoom", "advice"),
    [
        ((350, 190), 1.0, "Anchors 2 and 5 are out of view. Turn the camera towards the top of its picture."),
        ((350, 280), 1.0, None),
        (
            (-50, 400),
            1.0,
            "Anchors 0, 3, 4 and 5 are out of view. Turn the camera towards the bottom right of its picture.",
        ),
    ],
)
def test_which_way_to_turn_the_camera(aim_mm, zoom, advice):
    rig = small_layout().rig
    view = replace(rig.view, aim_mm=aim_mm, focal_px=rig.view.focal_px * zoom)
    grey = to_grey(Studio(replace(rig, view=view)).picture(()))
    assert check_up(grey, rig.table, locate(grey, rig.table)).aim == advice


def test_the_overhead_picture_is_due_once_for_each_settled_change():
    layout = small_layout()
    film, timer, count = Film(layout), OverheadTimer(layout.rig.table), 0
    camera = locate(to_grey(next(film.wait(1))), film.table).camera

    def times_due(frames):
        nonlocal count
        return sum(timer.is_due(frame, camera, (count := count + 1) / FRAMES_PER_S) for frame in frames)

    assert times_due(film.wait(3)) == 1
    assert times_due(film.move()) == 0
    assert times_due(film.wait(3)) == 1


def test_a_lone_anchor_at_the_edge_of_the_picture_is_seen_even_mirrored():
    rig = small_layout(decoys=0).rig
    grey = to_grey(Studio(rig).picture(()))
    (left, top), (right, bottom) = rig.view.project([(-82, 330, 0), (150, 150, 0)]).astype(int)
    part = grey[top:bottom, left:right]
    assert [check_up(each, rig.table, None).seen for each in (part.copy(), cv2.flip(part, 1))] == [{1}, {1}]
