import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from calibration.camera import Camera, Lens

LENS = Lens((1920, 1080), (1400.0, 1405.0), (950.0, 545.0), (-0.2, 0.06, 0.001, -0.002, 0.01))
CAMERA = Camera(LENS, (2.9, 0.1, -0.05), (600.0, 300.0, 1500.0))


def test_projection_agrees_with_opencv():
    points_mm = np.random.default_rng(1).uniform((0, 0, 0), (1200, 1200, 120), (50, 3))
    shift = -CAMERA.rotation @ CAMERA.position_mm
    theirs, _ = cv2.projectPoints(
        points_mm, np.array(CAMERA.rotation_vector), shift, LENS.matrix, np.array(LENS.distortion)
    )
    assert CAMERA.project(points_mm) == pytest.approx(theirs[:, 0], abs=1e-6)


@given(st.floats(0, 1919), st.floats(0, 1079), st.floats(0, 300))
def test_lifting_a_pixel_and_projecting_it_gives_the_pixel(x_px, y_px, height_mm):
    assert CAMERA.project_at(CAMERA.back_project((x_px, y_px), height_mm), height_mm) == pytest.approx(
        (x_px, y_px), abs=0.01
    )


def test_a_raised_point_is_nearer_and_so_larger():
    above = Camera(Lens((1000, 1000), (800.0, 800.0), (500.0, 500.0)), (np.pi, 0, 0), (0.0, 0.0, 1000.0))
    assert above.px_per_mm((100, 50)) == pytest.approx(0.8)
    assert above.px_per_mm((100, 50), 200) == pytest.approx(1.0)
    assert above.back_project((600, 400), 200) == pytest.approx((100, 100))


def test_a_barrel_lens_never_folds_far_points_back_into_the_picture():
    barrel = Camera(Lens((1000, 1000), (800.0, 800.0), (500.0, 500.0), (-0.3,)), (np.pi, 0, 0), (0.0, 0.0, 1000.0))
    x_px = barrel.project([(x_mm, 0, 0) for x_mm in range(0, 9000, 100)])[:, 0]
    assert (np.diff(x_px) > 0).all()
