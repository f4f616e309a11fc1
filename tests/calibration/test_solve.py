from dataclasses import replace

import numpy as np
import pytest

from calibration.camera import Camera, Lens
from calibration.solve import anchor_corners_mm, solve
from calibration.table import kit_table
from storage.shapes import Mat

SIZE_PX = (1920, 1080)
LENS = Lens(SIZE_PX, (1250.0, 1250.0), (962.0, 537.0), (-0.08,))
TRUE = Camera(LENS, (2.85, 0.03, 0.02), (620.0, 150.0, 1500.0))
TAPED = kit_table(Mat(1200, 1200), 1520)
UNTAPED = kit_table(Mat(1200, 1200))
TOPPERS_MM = np.array([(x, y) for x in range(0, 1201, 200) for y in range(0, 1201, 200)], float)


def seen(camera=TRUE, seed=0, placing_mm=0.4, moved=None, print_scale=1.0):
    rng = np.random.default_rng(seed)
    laid_mm = anchor_corners_mm(TAPED.anchors, print_scale) + rng.normal(0, placing_mm, (6, 1, 2))
    for number, shift_mm in (moved or {}).items():
        laid_mm[number] += shift_mm
    return dict(enumerate(camera.project_at(laid_mm) + rng.normal(0, 0.06, (6, 4, 2))))


def worst_mm(solution, camera=TRUE):
    return np.linalg.norm(
        solution.camera.back_project(camera.project_at(TOPPERS_MM, 45), 45) - TOPPERS_MM, axis=1
    ).max()


@pytest.mark.parametrize("seed", range(8))
def test_toppers_are_placed_within_two_millimetres_from_a_tape_that_is_off(seed):
    solution = solve(seen(seed=seed), TAPED, SIZE_PX)
    assert worst_mm(solution) < 2
    assert solution.fit_mm < 1
    assert not solution.left_out


@pytest.mark.parametrize("tilt_rad", [0.0, 0.1, 0.4])
def test_with_no_tape_the_stated_doubt_covers_the_error(tilt_rad):
    camera = replace(TRUE, rotation_vector=(np.pi - tilt_rad, 0, 0), position_mm=(600.0, 600 - 1500 * tilt_rad, 1500.0))
    solution = solve(seen(camera), UNTAPED, SIZE_PX)
    assert abs(solution.camera.position_mm[2] - 1500) < 3 * solution.height_error_mm
    assert (solution.height_error_mm < 60) == (tilt_rad > 0.3)  # only a slant shows the height


def test_a_known_lens_is_kept_and_gives_the_height():
    solution = solve(seen(), UNTAPED, SIZE_PX, LENS)
    assert solution.camera.lens == LENS
    assert solution.camera.position_mm == pytest.approx(TRUE.position_mm, abs=4)


@pytest.mark.parametrize("number", range(6))
@pytest.mark.parametrize("shift_mm", [(25, 0), (-120, 260)])
def test_one_misplaced_anchor_is_named_and_left_out(number, shift_mm):
    solution = solve(seen(moved={number: shift_mm}), TAPED, SIZE_PX)
    assert solution.left_out == (number,)
    assert solution.errors_mm[number] == pytest.approx(np.hypot(*shift_mm), rel=0.15)
    assert worst_mm(solution) < 3.5


def test_an_anchor_turned_anticlockwise_is_named_and_still_used():
    corners_px = seen()
    corners_px[4] = np.roll(corners_px[4], 1, 0)  # its top left now lies at the south-west
    solution = solve(corners_px, TAPED, SIZE_PX)
    assert (solution.quarter_turns, solution.left_out) == ({4: 1}, ())
    assert worst_mm(solution) < 2


@pytest.mark.parametrize("seed", range(4))
def test_anchors_laid_by_eye_do_not_bend_the_lens(seed):
    assert worst_mm(solve(seen(seed=seed, placing_mm=3), TAPED, SIZE_PX)) < 9


def test_a_shrunken_print_is_measured():
    solution = solve(seen(print_scale=0.94), TAPED, SIZE_PX)
    assert solution.print_scale == pytest.approx(0.94, abs=0.005)
    assert worst_mm(solution) < 2


def test_after_a_knock_two_anchors_give_the_same_positions_as_before():
    before = solve(seen(placing_mm=1), TAPED, SIZE_PX)
    knocked = replace(TRUE, rotation_vector=(2.86, 0.04, 0.02))
    two = {number: quad for number, quad in seen(knocked, placing_mm=1).items() if number in (0, 5)}
    after = solve(two, TAPED, SIZE_PX, before.camera.lens, earlier=before)
    then_mm, now_mm = (
        before.camera.back_project(TRUE.project_at(TOPPERS_MM)),
        after.camera.back_project(knocked.project_at(TOPPERS_MM)),
    )
    assert np.abs(now_mm - then_mm).max() < 1.5


def test_too_little_gives_no_camera():
    assert solve({0: seen()[0]}, TAPED, SIZE_PX) is None
    assert solve({number: np.zeros((4, 2)) for number in range(6)}, TAPED, SIZE_PX) is None
