"""Finding miniatures without tags in one picture."""

import json
import math

import cv2
import numpy as np
import pytest
from click.testing import CliRunner
from msgspec import structs

from benchmarks.untagged import found_mm, in_millimetres, on_squares, real_photos
from calibration.corners import camera_from_corners
from calibration.table import Mounting, read_table
from companion.cli import tablesight
from storage.errors import InputError
from storage.writing import as_toml
from training.dataset import targets
from training.tiles import random_tile
from vision.anchors import locate
from vision.annotate import UNTAGGED_BGR
from vision.photo import read_photo, write_photo
from vision.untagged.features import STRIDE
from vision.untagged.scan import UNLIKE


@pytest.fixture(scope="module")
def street(fixtures):
    return fixtures / "hordes" / "street.jpg"


def run(street, *words, photo=None, table=None):
    files = (
        photo or street,
        "--empty",
        street.with_suffix(".empty.jpg"),
        "--table",
        table or street.with_suffix(".toml"),
    )
    return CliRunner().invoke(tablesight, ["scan", *map(str, (*files, *words))], catch_exceptions=False)


def marked(street, line):
    truth, errors_mm = json.loads(street.with_suffix(".json").read_text()), []
    return in_millimetres([each["at_mm"] for each in line["untagged"]], truth, errors_mm), errors_mm


def corners_of(street):
    """The table file with the mat's corners in place of its anchors, and the camera that the anchors give."""
    table = read_table(street.with_suffix(".toml"))
    camera = locate(read_photo(street.with_suffix(".empty.jpg"), grey=True), table).camera
    corners_mm = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * (table.table.width_mm, table.table.depth_mm)
    corners_px = tuple(map(tuple, camera.project_at(corners_mm).round().tolist()))
    return structs.replace(table, anchors=(), camera=Mounting(corners_px=corners_px)), camera


def test_a_horde_is_found_among_tagged_heroes_dice_a_card_and_a_tape(street, tmp_path):
    line = json.loads(run(street, "--json", "--out", tmp_path / "drawn.png").stdout)
    counts, errors_mm = marked(street, line)
    assert counts["found"] >= 0.93 * counts["pieces"]
    assert counts["phantoms"] <= 1
    assert np.percentile(errors_mm, 95) < 3
    assert {each["base_mm"] for each in line["untagged"]} == {25}
    assert all(math.dist(a["at_mm"], b["at_mm"]) > 12 for a in line["pieces"] for b in line["untagged"])
    assert (np.abs(read_photo(tmp_path / "drawn.png") - np.array(UNTAGGED_BGR)).sum(2) < 90).sum() > 500


def test_without_an_empty_picture_nothing_is_added(street):
    words = ["scan", str(street), "--table", str(street.with_suffix(".toml")), "--json"]
    plain, full = json.loads(CliRunner().invoke(tablesight, words).stdout), json.loads(run(street, "--json").stdout)
    assert full.pop("untagged")
    assert full.keys() == plain.keys()
    assert [piece["id"] for piece in full["pieces"]] == [piece["id"] for piece in plain["pieces"]]


def test_an_empty_table_in_another_light_and_after_a_knock_holds_nobody(street, tmp_path):
    empty = read_photo(street.with_suffix(".empty.jpg"))
    knocked = cv2.warpAffine(empty, cv2.getRotationMatrix2D((700, 400), 0.6, 1), empty.shape[1::-1])
    write_photo(tmp_path / "dim.png", (knocked * (0.45, 0.55, 0.65)).astype(np.uint8))
    (tmp_path / "corners.toml").write_text(as_toml(corners_of(street)[0]))
    for table in (None, tmp_path / "corners.toml"):
        assert json.loads(run(street, "--json", photo=tmp_path / "dim.png", table=table).stdout)["untagged"] == []


def test_four_corners_give_nearly_the_camera_that_anchors_give(street):
    table, by_anchors = corners_of(street)
    camera = camera_from_corners(table, by_anchors.size_px, "table")
    spots_mm = np.random.default_rng(0).uniform(0, table.table.width_mm, (50, 2))
    assert np.abs(camera.back_project(by_anchors.project_at(spots_mm)) - spots_mm).max() < 10  # it knows no distortion


@pytest.mark.parametrize(
    ("corners_px", "cause"),
    [
        (((100, 100), (900, 100), (900, 900), (100, 900)), "anticlockwise"),
        (((100, 900), (900, 100), (900, 900), (100, 100)), "anticlockwise"),
        (((100, 3900), (3900, 3900), (3900, 100), (100, 100)), "outside the picture, which is 1920x1080"),
        (((100, 120), (120, 120), (120, 100), (100, 100)), "fill the picture"),
    ],
)
def test_impossible_corners_are_refused(street, corners_px, cause):
    table = structs.replace(read_table(street.with_suffix(".toml")), camera=Mounting(corners_px=corners_px))
    with pytest.raises(InputError, match=f"table.toml, camera, corners_px: .*{cause}"):
        camera_from_corners(table, (1920, 1080), "table.toml")


def test_a_picture_of_another_table_or_size_is_pointed_out(street, fixtures, tmp_path):
    (tmp_path / "corners.toml").write_text(as_toml(corners_of(street)[0]))
    other = run(street, "--json", photo=fixtures / "tables/mixed-mounts.jpg", table=tmp_path / "corners.toml")
    assert json.loads(other.stdout)["warnings"] == [UNLIKE]
    small = run(street, photo=fixtures / "tables/720p.jpg", table=tmp_path / "corners.toml")
    assert small.exit_code == 1
    assert "1280x720 pixels, and the empty picture 1920x1080" in small.stderr


def test_the_empty_picture_is_never_drawn_over(street):
    assert "would draw over" in run(street, "--out", street.with_suffix(".empty.jpg")).stderr


def test_real_miniatures_standees_and_chessmen_are_on_their_squares(shared):
    for photo in real_photos(shared / "photos"):
        counts = on_squares(found_mm(photo.picture, photo.empty_path, photo.table_path), photo)
        assert counts["found"] >= 0.9 * counts["pieces"], photo.name
        assert counts["phantoms"] <= 1, photo.name


@pytest.mark.parametrize("seed", range(5))
def test_a_training_tiles_targets_lead_back_to_its_miniatures(seed):
    tile = random_tile(seed)
    planes = targets(tile)
    for row, column in np.argwhere(planes[0] == 1):
        at_px = (np.array([column, row]) + planes[1:3, row, column]) * STRIDE + (STRIDE - 1) / 2
        assert np.linalg.norm(tile.miniatures[:, :2] - at_px, axis=1).min() < 0.01
