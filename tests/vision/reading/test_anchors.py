import cv2
import numpy as np
import pytest

from calibration.table import Anchor, TableFile, TagGroup
from storage.shapes import Mat
from tests.vision.samples import sample
from vision.anchors import locate
from vision.photo import read_photo

MAT_MM = np.array([(x, y) for x in (0, 457, 914) for y in (0, 457, 914)], float)


@pytest.fixture(scope="module")
def rig(fixtures):
    grey, table, _ = sample(fixtures, "720p")
    return grey, table, locate(grey, table)


def covered(grey, fix, ids):
    grey = grey.copy()
    for number in ids:
        cv2.circle(grey, fix.corners_px[number].mean(0).astype(int).tolist(), 36, 120, cv2.FILLED)
    return grey


def gap_px(one, other, shift_px=(0, 0)):
    return np.abs(one.camera.project_at(MAT_MM) + shift_px - other.camera.project_at(MAT_MM)).max()


def test_all_six_are_found_and_fit(rig):
    _, _, fix = rig
    assert (list(fix.corners_px), fix.mirrored) == ([0, 1, 2, 3, 4, 5], False)
    assert fix.fit_mm < 1


def test_a_mirrored_picture_gives_the_camera_of_the_flipped_one(rig):
    grey, table, fix = rig
    mirrored = locate(cv2.flip(grey, 1), table)
    assert mirrored.mirrored
    assert gap_px(fix, mirrored) < 0.01


@pytest.mark.parametrize("turn", [cv2.ROTATE_90_CLOCKWISE, cv2.ROTATE_180])
def test_the_camera_may_hang_any_way_round(rig, turn):
    grey, table, fix = rig
    assert locate(cv2.rotate(grey, turn), table).camera.position_mm == pytest.approx(fix.camera.position_mm, abs=5)


def test_three_anchors_do_afresh_and_two_do_not(rig):
    grey, table, fix = rig
    assert gap_px(fix, locate(covered(grey, fix, (1, 3, 4)), table)) < 3
    assert locate(covered(grey, fix, (1, 2, 3, 4)), table) is None


@pytest.mark.parametrize("shift_px", [(0, 0), (9, -4), (110, 0)])
@pytest.mark.parametrize("whole_fix", [False, True])
def test_a_knocked_camera_is_found_again_from_two_anchors(rig, shift_px, whole_fix):
    grey, table, fix = rig
    knocked = np.roll(covered(grey, fix, (1, 2, 3, 4)), shift_px, (1, 0)).astype(np.float32)
    again = locate(knocked, table, previous=fix if whole_fix else fix.camera)
    assert (list(again.corners_px), again.camera.lens) == ([0, 5], fix.camera.lens)
    assert gap_px(fix, again, shift_px) < 2 + 0.06 * shift_px[0]  # a shifted picture is not quite a turned camera


def test_a_hard_shadow_across_an_anchor_does_not_move_its_corners(rig):
    grey, table, fix = rig
    x, y = fix.corners_px[1].mean(0).astype(int)
    shaded = grey.copy()
    shaded[y - 40 : y + 3, x - 40 : x + 40] = shaded[y - 40 : y + 3, x - 40 : x + 40] * 0.6
    assert np.abs(locate(shaded, table).corners_px[1] - fix.corners_px[1]).max() < 0.3


@pytest.mark.parametrize("shape", [(1, 1), (3, 900), (480, 640)])
def test_a_picture_with_no_anchors_gives_no_fix(rig, shape):
    _, table, fix = rig
    noise = np.random.default_rng(0).integers(0, 256, shape, np.uint8)
    assert locate(noise, table) is None
    assert locate(noise, table, previous=fix) is None


@pytest.mark.parametrize(("name", "ids"), [("test.png", [20, 21, 22, 23]), ("test_1.png", [20, 21, 23])])
def test_a_real_wide_lens_at_a_slant_is_recovered(shared, name, ids):
    spots_mm = {21: (570, 580), 20: (1430, 580), 23: (570, 2420), 22: (1430, 2420)}
    anchors = tuple(Anchor(number, 100, at_mm) for number, at_mm in spots_mm.items())
    table = TableFile(Mat(2000, 3000), anchors=anchors, tags=(TagGroup((13,), 30, 20),))
    fix = locate(read_photo(shared / "photos/eurobot-table" / name, grey=True), table)
    assert list(fix.corners_px) == ids
    assert fix.camera.lens.focal_px[0] == pytest.approx(898, rel=0.03)  # its owners' own calibration
    assert fix.fit_mm < 3
