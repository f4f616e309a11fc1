import json

import cv2
import numpy as np
import pytest
from click.testing import CliRunner

from calibration.boards import Charuco
from calibration.camera import Lens
from calibration.lens_file import read_lens, stored_lens
from companion.cli import tablesight

LENS = Lens((800, 600), (700.0, 700.0), (405.0, 295.0), (-0.2, 0.05))
TILTS = [(0.5, 0, 0), (-0.5, 0.1, 0.3), (0.1, 0.55, 1.5), (0, -0.5, 1.2), (0.35, 0.35, -0.4), (-0.3, -0.35, 0)]
SHIFTS = [(-3.9, 0.9), (3.7, 1.0), (-2.4, -2.0), (2.6, 2.0), (-3.2, 0.4), (3.6, -1.2)]


def photographed(sheet, turn, shift):
    """A sheet with 100 pixels to a square, seen through LENS from 12 squares away."""
    pixels = np.mgrid[:800, :600].T.astype(float)
    rays = cv2.undistortPoints(pixels.reshape(-1, 1, 2), LENS.matrix, np.array(LENS.terms))
    to_rays = np.column_stack([cv2.Rodrigues(np.array(turn, float))[0][:, :2], (*shift, 12)])
    on_sheet = cv2.perspectiveTransform(rays, np.linalg.inv(to_rays)).reshape(600, 800, 2) * 100
    on_sheet += np.array(sheet.shape[::-1]) / 2
    return cv2.remap(cv2.GaussianBlur(sheet, None, 1.2), on_sheet.astype("f4"), None, cv2.INTER_LINEAR, borderValue=255)


def saved(folder, pictures):
    paths = [folder / f"view{number}.png" for number in range(len(pictures))]
    for path, picture in zip(paths, pictures, strict=True):
        path.write_bytes(cv2.imencode(".png", picture)[1])
    return paths


def run(*words):
    return CliRunner().invoke(tablesight, ["calibrate", *map(str, words)], catch_exceptions=False)


def measured(*words):
    result = run(*words, "--json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


@pytest.fixture(scope="module")
def views():
    sheet = Charuco().board().generateImage((500, 700))
    return [photographed(sheet, turn, shift) for turn, shift in zip(TILTS, SHIFTS, strict=True)]


def test_the_kits_board_gives_the_true_lens_and_it_is_kept_for_that_camera_and_size(views, tmp_path):
    result = measured(*saved(tmp_path, views), "--camera", "http://me:secret@127.0.0.1:9/v", "--data", tmp_path)
    assert result["focal_px"] == pytest.approx(700, rel=0.01) and result["rms_px"] < 0.2
    lens = stored_lens(tmp_path, "127.0.0.1:9/v", (800, 600))
    assert lens.to_pixels(np.array([0.4, 0.25])) == pytest.approx(LENS.to_pixels(np.array([0.4, 0.25])), abs=3)
    assert stored_lens(tmp_path, "127.0.0.1:9/v", (1600, 1200)) is stored_lens(tmp_path, "other", (800, 600)) is None
    assert not any("secret" in path.name + path.read_text() for path in (tmp_path / "lenses").iterdir())


def test_a_chessboard_with_one_photo_on_its_side_and_one_of_something_else(tmp_path):
    sheet = np.kron(np.indices((5, 6)).sum(0) % 2, np.full((100, 100), 255)).astype("u1")
    pictures = [photographed(sheet, turn, shift) for turn, shift in zip(TILTS, SHIFTS, strict=True)]
    pictures = [*pictures[1:], np.rot90(pictures[0]), np.full((600, 800), 128, "u1")]
    result = run(*saved(tmp_path, pictures), "--chessboard", "5X4", "--out", tmp_path / "lens.toml")
    assert "view6.png: no chessboard" in result.stderr
    assert read_lens(tmp_path / "lens.toml").focal_px == pytest.approx((700, 700), rel=0.02)


def test_a_camera_takes_its_own_views(views, tmp_path):
    film = cv2.VideoWriter(str(tmp_path / "board.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 5, (800, 600), False)
    for picture in views:
        for _ in range(6):
            film.write(picture)
    film.release()
    result = measured("--camera", tmp_path / "board.avi", "--data", tmp_path)
    assert result["focal_px"] == pytest.approx(700, rel=0.02) and result["views"] <= len(views)


def test_views_that_cannot_tell_are_refused(views, tmp_path):
    sheet = Charuco().board().generateImage((500, 700))
    flat_on = [photographed(sheet, (0, 0, 0), shift) for shift in SHIFTS]
    smaller = cv2.resize(views[3], (640, 480))
    for pictures, said in [
        (views[:2], "3 or more"),
        ([views[0]] * 4, "too alike"),
        (flat_on, "too alike"),
        ([*views[:3], smaller], "view3.png: it is 640x480"),
        ([np.zeros((60, 80), "u1")], "No ChArUco board"),
    ]:
        result = run(*saved(tmp_path, pictures))
        assert result.exit_code == 1 and said in result.stderr


def test_real_photos_match_the_published_figures(shared):
    chess = measured(*sorted((shared / "photos/opencv-chessboard").glob("left*.jpg")), "--chessboard", "9x6")
    assert chess["focal_px"] == pytest.approx(532.7, rel=0.005) and chess["rms_px"] <= 0.21 and chess["views"] == 12
    charuco = measured(*sorted((shared / "photos/opencv-charuco").glob("img_*.jpg")))
    assert charuco["focal_px"] == pytest.approx(459.3, rel=0.015) and charuco["rms_px"] <= 0.2
    assert (len(chess["doubts"]), len(charuco["doubts"])) == (0, 2)  # those four views differ by only 4 degrees
