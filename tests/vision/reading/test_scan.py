import json
import math
import re
import subprocess
import sys

import cv2
import numpy as np
import pytest
from click.testing import CliRunner
from msgspec import structs

from benchmarks.scoring import Tally
from calibration.table import Anchor, Mounting, TableFile, TagGroup
from companion.cli import tablesight
from storage.errors import InputError
from storage.shapes import Mat, Terrain
from tests.vision.samples import assert_well_read, sample, scored, seeded
from vision.annotate import PIECE_BGR
from vision.photo import read_photo, write_photo
from vision.scan import platforms_of, scan
from vision.tracking.health import picture_health
from vision.tracking.tracker import Tracker

BOARD_MM = dict(enumerate((c * 40 + 20, 260 - r * 40) for r in range(7) for c in range(5) if (r + c) % 2))


def run(*words):
    return CliRunner().invoke(tablesight, ["scan", *map(str, words)], catch_exceptions=False)


@pytest.fixture
def photo(fixtures):
    return fixtures / "tables/720p.jpg"


def test_the_command_prints_a_line_per_good_photo_and_names_the_bad(fixtures, photo, tmp_path):
    write_photo(tmp_path / "blank.png", np.full((200, 300, 3), 128, np.uint8))
    photos = [photo, tmp_path / "absent.jpg", tmp_path / "blank.png", photo]
    words = [sys.executable, "-m", "companion", "scan", *photos, "--table", photo.with_suffix(".toml"), "--json"]
    done = subprocess.run(words, capture_output=True, text=True, timeout=120)
    first, last = map(json.loads, done.stdout.splitlines())
    assert first == last
    assert_well_read(Tally().add(first["pieces"], sample(fixtures, "720p")[2]))
    assert done.returncode == 1
    assert "absent.jpg: there is no such file" in done.stderr
    assert "blank.png: fewer than 3 of the anchors" in done.stderr
    assert "Traceback" not in done.stderr


def test_out_draws_each_photo_and_never_over_one(photo, tmp_path):
    result = run(photo, photo, "--table", photo.with_suffix(".toml"), "--out", tmp_path / "read.png")
    assert "46 pieces" in result.stdout
    drawn = read_photo(tmp_path / "read-2.png")
    assert (np.abs(drawn.astype(int) - PIECE_BGR).max(2) < 50).sum() > 1000
    refused = run(tmp_path / "read-2.png", "--dictionary", "4x4_50", "--out", tmp_path / "read-2.png")
    assert "would draw over" in refused.stderr
    assert (read_photo(tmp_path / "read-2.png") == drawn).all()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ((), "either --table"),
        (("--dictionary", "DICT_4X4_25"), "DICT_4X4_250"),
        (("--dictionary", "4X4_50", "--out", "read.txt"), ".png or .jpg"),
    ],
)
def test_bad_options_say_what_to_give(photo, words, message):
    result = run(photo, *words)
    assert result.exit_code != 0
    assert message in result.stderr


def test_with_a_dictionary_corners_start_at_the_tag_s_top_left(tmp_path):
    tag = cv2.aruco.generateImageMarker(cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_5X5_100), 42, 70)
    write_photo(tmp_path / "tag.png", np.pad(tag, 30, constant_values=255))
    (found,) = json.loads(run(tmp_path / "tag.png", "--dictionary", "5x5_100", "--json").stdout)["tags"]
    assert found["id"] == 42
    assert np.array(found["corners_px"]) == pytest.approx(
        np.array([(0, 0), (70, 0), (70, 70), (0, 70)]) + 29.5, abs=0.5
    )


@pytest.mark.parametrize(
    ("name", "dictionary", "ids"),
    [
        ("eurobot-table/test.png", "DICT_4X4_250", [20, 21, 22, 23, 134, 140]),
        ("eurobot-table/test_1.png", "DICT_4X4_250", [20, 21, 23, 137, 140]),
        ("opencv-aruco/singlemarkersoriginal.jpg", "DICT_6X6_250", [23, 40, 62, 98, 124, 203]),
        ("opencv-aruco/gboriginal.png", "DICT_6X6_250", []),
        *((f"opencv-charuco/img_0{n}.jpg", "DICT_6X6_250", list(range(17))) for n in range(4)),
    ],
)
def test_real_photos_give_their_ids_and_no_others(shared, name, dictionary, ids):
    result = run(shared / "photos" / name, "--dictionary", dictionary, "--json")
    assert [tag["id"] for tag in json.loads(result.stdout)["tags"]] == ids


@pytest.mark.parametrize("view", range(4))
def test_a_real_board_at_a_slant_is_a_table(shared, view):
    anchors = tuple(Anchor(number, 20, BOARD_MM[number]) for number in (0, 1, 15, 16))
    table = TableFile(Mat(200, 280, dictionary="DICT_6X6_250"), anchors=anchors, tags=(TagGroup("2-14, 17-249", 20),))
    reads = scan(read_photo(shared / f"photos/opencv-charuco/img_0{view}.jpg", grey=True), table).reads
    assert [read.id for read in reads] == list(range(2, 15))
    assert max(math.dist(read.at_mm, BOARD_MM[read.id]) for read in reads) < 2
    assert max(abs(read.heading_deg - 90) for read in reads) < 3


def test_with_no_tape_the_tags_give_the_height_and_the_doubt_is_told():
    grey, table, truth, scene = seeded(21, lean_deg=0, size_px=(1920, 1080), table_mm=(914.4, 914.4))
    found = scan(grey, structs.replace(table, camera=Mounting()))
    error_mm = found.fix.solution.height_error_mm
    assert abs(found.fix.camera.position_mm[2] - scene.view.position_mm[2]) < 2 * error_mm < 200
    assert "No camera height" in found.warnings[0]
    assert_well_read(scored(found.reads, truth))


def test_a_mirrored_photo_is_read_and_said_to_be_so(fixtures):
    grey, table, truth = sample(fixtures, "720p")
    found = scan(cv2.flip(grey, 1), table)
    assert "mirrored" in found.warnings[0]
    assert_well_read(scored(found.reads, truth))


def test_a_misplaced_anchor_is_named_and_spoils_nothing(fixtures):
    grey, table, truth = sample(fixtures, "720p")
    *others, last = table.anchors
    moved = structs.replace(last, at_mm=(last.at_mm[0], last.at_mm[1] - 40))
    found = scan(grey, structs.replace(table, anchors=(*others, moved)))
    assert "Anchor 5 is" in found.warnings[0]
    assert_well_read(scored(found.reads, truth))


def test_shuffled_anchors_are_refused_rather_than_believed(fixtures):
    grey, table, _ = sample(fixtures, "720p")
    shuffled = tuple(structs.replace(anchor, id=n) for anchor, n in zip(table.anchors, (4, 0, 3, 2, 5, 1), strict=True))
    with pytest.raises(InputError, match="at_mm"):
        scan(grey, structs.replace(table, anchors=shuffled))


def test_a_table_file_with_x_and_y_swapped_is_named(fixtures):
    grey, table, _ = sample(fixtures, "720p")
    swapped = tuple(structs.replace(anchor, at_mm=anchor.at_mm[::-1]) for anchor in table.anchors)
    with pytest.raises(InputError, match="mirror image of the table file"):
        scan(grey, structs.replace(table, anchors=swapped))


def test_anchors_that_all_point_south_get_one_warning(fixtures):
    grey, table, _ = sample(fixtures, "720p")
    size_mm = table.table.width_mm, table.table.depth_mm
    turned = tuple(structs.replace(a, at_mm=tuple(np.subtract(size_mm, a.at_mm))) for a in table.anchors)
    (warning,) = scan(grey, structs.replace(table, anchors=turned)).warnings
    assert "Every anchor's top points south" in warning


def test_toppers_taken_for_tokens_are_named_with_their_height(fixtures):
    grey, table, _ = sample(fixtures, "720p")
    toppers, *terrain = table.tags
    (warning,) = scan(grey, structs.replace(table, tags=(structs.replace(toppers, height_mm=3.2), *terrain))).warnings
    assert int(re.search(r"as if (\d+) mm up and not 3.2", warning)[1]) == pytest.approx(45, abs=10)


def test_a_mat_far_larger_than_its_ring_of_anchors_is_doubted(fixtures):
    grey, table, _ = sample(fixtures, "720p")
    found = scan(grey, structs.replace(table, table=structs.replace(table.table, depth_mm=1300)))
    assert any("beyond the anchors" in warning for warning in found.warnings)


@pytest.mark.parametrize(("zoom", "told"), [(0.9, 0), (0.7, 1)])
def test_too_few_pixels_are_told_alike_for_a_photo_and_a_camera(fixtures, zoom, told):
    grey, table, _ = sample(fixtures, "720p")
    grey, tracker = cv2.resize(grey, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA), Tracker(table)
    tracker.see(cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR), 0)
    warnings = scan(grey, table).warnings
    assert ["pixels a side" in warning for warning in warnings] == ([True] if told else [])
    assert picture_health(tracker, grey.shape[::-1], None, 0).advice == warnings


def test_roofs_in_the_table_file_are_platforms_and_woods_are_not():
    terrain = (
        Terrain("building", "inn", squares=((1, 1), (2, 1)), height_mm=80),
        Terrain("woods", squares=((5, 5),), height_mm=90),
    )
    (inn,) = platforms_of(TableFile(Mat(500, 500, square_mm=25), terrain=terrain))
    assert (inn.name, inn.height_mm) == ("inn", 80)
    assert np.ptp(inn.outline_mm, axis=0) == pytest.approx((50, 25), abs=0.1)


@pytest.mark.parametrize("taped_mm", [123, 2400])
def test_a_tape_that_is_far_out_is_told(fixtures, taped_mm):
    grey, table, _ = sample(fixtures, "720p")
    (warning,) = scan(grey, structs.replace(table, camera=Mounting(taped_mm))).warnings
    assert f"mm up, not {taped_mm}" in warning


def test_a_photo_cropped_through_two_anchors_is_still_placed_well(fixtures):
    grey, table, truth = sample(fixtures, "720p")
    top_px = int(sorted(quad[:, 1].mean() for quad in scan(grey, table).fix.corners_px.values())[1])
    found = scan(grey[top_px:], structs.replace(table, camera=Mounting()))
    tally = scored(found.reads, truth)
    assert (len(found.fix.corners_px), tally.wrong_ids, tally.phantoms) == (4, 0, 0)
    assert tally.found > 40 and tally.p95_mm < 2
