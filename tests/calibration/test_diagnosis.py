"""Each mistake is made for real on a rendered table, or in the table file, and must be named."""

import cv2
import numpy as np
import pytest
from msgspec import structs

from calibration.diagnosis import diagnose
from calibration.solve import CORNERS
from calibration.table import kit_table
from vision.anchors import locate
from vision.photo import to_grey
from vision.simulated.scenes import random_scene


@pytest.fixture(scope="module", params=[(101, 0), (102, 20)], ids=["overhead", "leaning"])
def scene(request):
    seed, lean_deg = request.param
    return random_scene(seed, size_px=(1920, 1080), table_mm=(1219.2, 1219.2), lean_deg=lean_deg, figures=3)


def findings(scene, table=None, picture=None):
    table = table or scene.table
    fix = locate(to_grey(scene.picture if picture is None else picture), table)
    return diagnose(table, fix.corners_px, fix.solution)


def with_anchors(scene, change):
    anchors = tuple(structs.replace(anchor, **change(anchor)) for anchor in scene.table.anchors)
    return structs.replace(scene.table, anchors=anchors)


def test_a_sound_rig_has_nothing_wrong(scene):
    assert findings(scene) == []


@pytest.mark.parametrize("pair", [(0, 1), (1, 4), (2, 3)])
def test_swapped(scene, pair):
    table = with_anchors(scene, lambda a: {"id": dict([pair, pair[::-1]]).get(a.id, a.id)})
    assert [(f.cause, f.anchors) for f in findings(scene, table)] == [("swapped", pair)]


@pytest.mark.parametrize("number", [0, 4])
@pytest.mark.parametrize("off_mm", [10, 120])
def test_misplaced_says_which_way_to_move_it(scene, number, off_mm):
    table = with_anchors(scene, lambda a: {"at_mm": (a.at_mm[0], a.at_mm[1] + off_mm * (a.id == number))})
    (finding,) = findings(scene, table)
    assert (finding.cause, finding.anchors) == ("misplaced", (number,))
    assert float(finding.text.removesuffix(" mm north.").split()[-1]) == pytest.approx(off_mm, abs=4)


@pytest.mark.parametrize(("turn_deg", "said"), [(90, "° clockwise"), (180, "° round"), (-20, "° anticlockwise")])
def test_turned(scene, turn_deg, said):
    camera, anchor = locate(to_grey(scene.picture), scene.table).camera, scene.table.anchors[2]
    turning = cv2.getRotationMatrix2D((0, 0), -turn_deg, 1)[:, :2]
    was_px, now_px = (
        camera.project_at(anchor.at_mm + 66 * quad).astype("f4") for quad in (CORNERS, CORNERS @ turning.T)
    )
    turned = cv2.warpPerspective(scene.picture, cv2.getPerspectiveTransform(was_px, now_px), camera.size_px)
    inside = cv2.fillConvexPoly(np.zeros_like(turned), now_px.round().astype(int), (1, 1, 1))
    (finding,) = findings(scene, picture=np.where(inside, turned, scene.picture))
    assert (finding.cause, finding.anchors) == ("turned", (2,))
    assert said in finding.text


def test_a_page_printed_at_94_percent(scene):
    (finding,) = findings(scene, with_anchors(scene, lambda a: {"size_mm": a.size_mm / 0.94}))
    assert finding.cause == "print-scale" and "printed at 94%" in finding.text


@pytest.mark.parametrize("size_mm", [(1828.8, 1219.2), (914.4, 914.4), (1219.2, 1120)])
def test_a_wrong_table_size_gives_the_right_one(scene, size_mm):
    mat = structs.replace(scene.table.table, width_mm=size_mm[0], depth_mm=size_mm[1])
    (finding,) = findings(scene, structs.replace(scene.table, table=mat, anchors=kit_table(mat).anchors))
    width_mm, _, depth_mm = finding.text.partition("about ")[2].split()[:3]
    assert finding.cause == "table-size"
    assert (float(width_mm), float(depth_mm)) == finding.table_mm == pytest.approx((1219, 1219), abs=30)
