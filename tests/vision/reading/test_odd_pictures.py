"""Stretched pictures and very wide lenses give true places, or say that they may not."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
import pytest
from msgspec import structs

from calibration.camera import Lens
from calibration.diagnosis import diagnose
from calibration.solve import anchor_corners_mm, solve
from calibration.table import Anchor, Mounting, TableFile, TagGroup, kit_table, read_table
from storage.shapes import Mat
from tests.vision.filming import Showing
from tests.vision.samples import assert_well_read, sample, scored
from vision.anchors import locate
from vision.photo import read_photo
from vision.scan import scan
from vision.simulated.view import hang_camera
from vision.tracking.health import picture_health

SIZE_PX = (1920, 1080)
# How far from the picture's centre a ray lands, by its angle to the lens's axis.
FISHEYES = {
    "equidistant": lambda angle: angle,
    "stereographic": lambda angle: 2 * np.tan(angle / 2),
    "equisolid": lambda angle: 2 * np.sin(angle / 2),
}


def widened(picture, times):
    across, down = max(times, 1), max(1 / times, 1)
    return cv2.resize(picture, None, fx=across, fy=down, interpolation=cv2.INTER_CUBIC)


def causes(grey, table, lens=None):
    fix = locate(grey, table, lens)
    return diagnose(table, fix.corners_px, fix.solution, lens)


@pytest.mark.parametrize("times", [0.75, 0.97, 1.025, 1.333])
def test_a_stretched_picture_gives_true_places(fixtures, times):
    grey, table, truth = sample(fixtures, "720p")
    found = scan(widened(grey, times), table)
    assert_well_read(scored(found.reads, truth), share=0.95)
    assert found.fix.camera.lens.pixel_shape == pytest.approx(times, rel=0.01)
    assert [warning.partition(",")[0] for warning in found.warnings] == ["The picture is stretched"]


def test_a_stretched_film_is_tracked():
    showing = Showing()
    for scene in (showing.film.wait(1), showing.film.move(), showing.film.wait(2)):
        showing.show(widened(frame, 0.8) for frame in scene)
    showing.assert_faultless()
    (advice,) = picture_health(showing.tracker, (960, 750), None, showing.t).advice
    assert "25% too tall" in advice


@pytest.mark.parametrize("times", [1.0, 0.8])
def test_a_wrong_table_size_is_told_from_a_stretch(fixtures, times):
    grey, table, _ = sample(fixtures, "720p")
    mat = structs.replace(table.table, depth_mm=860)
    (finding,) = causes(widened(grey, times), structs.replace(table, table=mat, anchors=kit_table(mat).anchors))
    assert finding.table_mm == pytest.approx((914, 914), abs=20)


@pytest.mark.parametrize("taped_mm", [1900, 2400, 3000])
def test_a_wrong_tape_is_not_taken_for_a_stretch(fixtures, taped_mm):
    grey, table, _ = sample(fixtures, "720p")
    camera = locate(grey, structs.replace(table, camera=Mounting(taped_mm))).camera
    assert (camera.lens.pixel_shape, camera.position_mm[2]) == (1, pytest.approx(table.camera.height_mm, rel=0.1))


def test_a_lens_measured_before_the_stretch_is_blamed(fixtures):
    grey, table, _ = sample(fixtures, "720p")
    lens = Lens((1280, 800), locate(grey, table).camera.lens.focal_px, (639.5, 399.5))
    assert [finding.cause for finding in causes(widened(grey, 0.9), table, lens)] == ["wrong-lens"]


@pytest.mark.parametrize("ids", [(4, 0, 3, 2, 5, 1), (1, 2, 0, 3, 4, 5), (3, 5, 1, 0, 2, 4)])
def test_jumbled_anchors_are_not_blamed_on_the_lens(fixtures, ids):
    grey, table, _ = sample(fixtures, "720p")
    corners_px = dict(zip(ids, locate(grey, table).corners_px.values(), strict=True))
    solution = solve(corners_px, table, grey.shape[::-1])
    bent = replace(solution.camera, lens=replace(solution.camera.lens, distortion=(-3.0, 0.0)))
    found = diagnose(table, corners_px, replace(solution, camera=bent))
    assert found and "wide-lens" not in [finding.cause for finding in found]


@dataclass
class WideRig:
    """A lens that follows `law`, zoomed so that the anchors fill the picture."""

    law: object
    table: TableFile
    height_mm: float
    seed: int

    def worst_mm_and_causes(self):
        rng, mat = np.random.default_rng(self.seed), self.table.table
        view = hang_camera(self.table, SIZE_PX, self.height_mm, rng.uniform(0, 25), rng.uniform(0, 360))

        def image(points_mm, height_mm):
            seen = (np.insert(points_mm, 2, height_mm, -1) - view.position_mm) @ view.axes.T
            aside = np.linalg.norm(seen[..., :2], axis=-1, keepdims=True)
            return seen[..., :2] / aside * self.law(np.arctan2(aside, seen[..., 2:]))

        corners = image(anchor_corners_mm(self.table.anchors) + rng.normal(0, 0.5, (6, 1, 2)), 0)
        focal_px = 0.92 / (np.abs(corners) / (960, 540)).max()
        centre_px = rng.normal((959.5, 539.5), 5)
        corners_px = dict(enumerate(corners * focal_px + centre_px + rng.normal(0, 0.1, corners.shape)))
        solution = solve(corners_px, self.table, SIZE_PX)
        spots_mm = np.array([(x, y) for x in np.linspace(0, mat.width_mm, 5) for y in np.linspace(0, mat.depth_mm, 5)])
        placed_mm = solution.camera.back_project(image(spots_mm, 45) * focal_px + centre_px, 45)
        findings = diagnose(self.table, corners_px, solution)
        return np.linalg.norm(placed_mm - spots_mm, axis=1).max(), [finding.cause for finding in findings]


@pytest.mark.parametrize("law", FISHEYES)
def test_a_fisheye_that_leaves_the_edges_off_asks_to_be_calibrated(law):
    table = kit_table(Mat(1829, 1219), 600)
    results = [WideRig(FISHEYES[law], table, 600, seed).worst_mm_and_causes() for seed in range(3)]
    far_off = [found for worst_mm, found in results if worst_mm > 5]
    assert far_off and all(set(found) - {"loose"} == {"wide-lens"} for found in far_off), results


@pytest.mark.parametrize("law", FISHEYES)
def test_a_fisheye_hung_high_gives_true_places_and_no_advice(law):
    for seed in range(3):
        worst_mm, found = WideRig(FISHEYES[law], kit_table(Mat(1219, 1219), 1220), 1200, seed).worst_mm_and_causes()
        assert worst_mm < 3 and found == []


def test_a_real_fisheye_with_central_anchors_asks_to_be_calibrated(shared):
    spots_mm = {21: (570, 580), 20: (1430, 580), 23: (570, 2420), 22: (1430, 2420)}
    anchors = tuple(Anchor(number, 100, at_mm) for number, at_mm in spots_mm.items())
    table = TableFile(Mat(2000, 3000), anchors=anchors, tags=(TagGroup((13,), 30, 20),))
    grey = read_photo(shared / "photos/eurobot-table/test.png", grey=True)
    assert "wide-lens" in [finding.cause for finding in causes(grey, table)]


@pytest.mark.parametrize("zoom", [1.0, 0.5])
def test_a_real_webcam_picture_gets_a_sound_fix_and_no_advice(shared, zoom):
    grey = read_photo(shared / "photos/arena/arena.jpg", grey=True)
    table = read_table(shared / "photos/arena/arena.toml")
    found = scan(cv2.resize(grey, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA), table)
    assert found.fix.fit_mm < 2 and found.fix.camera.lens.pixel_shape == 1
    assert not [warning for warning in found.warnings if "anchor" in warning.lower() or "camera" in warning]
