"""Pictures as real cameras and printers make them, and what is said of the tags that cannot be read."""

import json
import math
from dataclasses import replace

import cv2
import numpy as np
import pytest
from click.testing import CliRunner
from msgspec import structs

from benchmarks.cameras import CHANGES, changed, read_photo_both_ways, read_render_both_ways
from benchmarks.real_photos import real_photos
from bus.messages import Miniature
from companion.cli import tablesight
from tests.vision.filming import Showing, small_layout
from tests.vision.samples import sample
from vision import aruco
from vision.annotate import REFUSED_BGR
from vision.photo import read_photo, write_photo
from vision.scan import BLURRED, scan
from vision.simulated.scenes import SceneLayout
from vision.tracking.health import picture_health
from vision.tracking.tracker import Tracker

HARSHEST = ["crushed blacks", "veiled by glare", "wide halos", "ink spread 0.15 cell", "rim 0.6 cell"]


@pytest.fixture(scope="module")
def arena(shared):
    return next(real_photos(shared / "photos"))


@pytest.mark.parametrize("halved", [False, True])
@pytest.mark.parametrize("change", ["none", *HARSHEST])
def test_a_real_mat_is_read_whole_and_halved(arena, change, halved):
    counts = read_photo_both_ways(changed(arena, CHANGES[change], halved=halved), whole_scan=True)
    assert counts["ours"] >= max(46, counts["theirs"])
    assert counts["wrong"] == 0


@pytest.mark.parametrize("change", HARSHEST)
def test_a_render_is_read_through_any_firmware_and_print(change):
    counts = read_render_both_ways(7, CHANGES[change])
    assert counts["ours"] >= max(0.95 * counts["tags"], counts["theirs"])
    assert counts["wrong"] == 0


def test_anchors_that_opencv_cannot_decode_are_still_found(arena):
    soft = cv2.GaussianBlur((arena.picture / np.float32(255)) ** 2.2, (0, 0), 1.5) ** (1 / 2.2)
    burnt = cv2.cvtColor(cv2.convertScaleAbs(soft, alpha=255 * 1.6), cv2.COLOR_BGR2GRAY)
    grey = cv2.resize(burnt, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    anchors = {anchor.id for anchor in arena.table.anchors}
    assert len(anchors & {tag.id for tag in aruco.detect(grey, arena.table.table.dictionary)}) < 3
    found = scan(grey, arena.table)
    assert set(found.fix.corners_px) == anchors
    assert len(found.reads) >= 44


def scrambled(grey, reads):
    """Each tag keeps its frame, and gets a chequer inside that no dictionary holds."""
    spoiled, inner = grey.copy(), np.float32([(1, 1), (5, 1), (5, 5), (1, 5)]) * 10
    chequer = np.kron(np.indices((6, 6)).sum(0) % 2, np.ones((10, 10))).astype(np.float32)
    for read in reads:
        left, top, width, height = cv2.boundingRect(read.corners_px.astype(np.float32))
        patch = spoiled[top : top + height, left : left + width]
        outer = np.float32([(0, 0), (60, 0), (60, 60), (0, 60)])
        warp = cv2.getPerspectiveTransform(outer, np.float32(read.corners_px - (left, top)))
        mask = cv2.fillConvexPoly(np.zeros((60, 60), np.float32), inner.astype(np.int32), 1)
        share, face = (cv2.warpPerspective(cv2.blur(one, (5, 5)), warp, (width, height)) for one in (mask, chequer))
        patch[:] = patch * (1 - share) + share * (patch.min() + face * np.ptp(patch))
    return spoiled


def test_unreadable_tags_are_counted_placed_and_ringed(fixtures, tmp_path):
    grey, table, _ = sample(fixtures, "720p")
    clean = scan(grey, table)
    assert clean.warnings == ()
    victims = [read for read in clean.reads if read.id < 200][:12]
    write_photo(tmp_path / "spoiled.png", scrambled(grey, victims))
    words = [tmp_path / "spoiled.png", "--table", fixtures / "tables/720p.toml", "--out", tmp_path / "drawn.png"]
    line = json.loads(CliRunner().invoke(tablesight, ["scan", *map(str, words), "--json"]).stdout)

    assert not {piece["id"] for piece in line["pieces"]} & {read.id for read in victims}
    told = [read for read in victims if any(math.dist(read.at_mm, one["at_mm"]) < 8 for one in line["refused"])]
    assert len(told) >= 10
    (warning,) = line["warnings"]
    assert warning.startswith(f"{len(line['refused'])} things look like tags but cannot be read: at ")
    assert (np.abs(read_photo(tmp_path / "drawn.png") - np.array(REFUSED_BGR)).sum(2) < 90).sum() > 100
    plain = CliRunner().invoke(tablesight, ["scan", *map(str, words)]).stdout
    assert f"Refused: {len(line['refused'])} tag-like things." in plain


def test_a_tag_that_the_table_file_lacks_is_named(fixtures):
    grey, table, _ = sample(fixtures, "720p")
    stranger = max((read for read in scan(grey, table).reads if read.id < 200), key=lambda read: read.score)
    groups = [structs.replace(g, ids=tuple(n for n in g.numbers if n != stranger.id)) for g in table.tags]
    found = scan(grey, structs.replace(table, tags=tuple(groups)))
    (refusal,) = [one for one in found.refusals if math.dist(one.at_mm, stranger.at_mm) < 8]
    assert (refusal.reason, refusal.id) == ("unlisted-id", stranger.id)
    assert any(f"tag {stranger.id} at " in warning for warning in found.warnings)


def test_a_watched_table_tells_of_a_tag_that_is_put_down_and_refused_until_it_goes():
    layout = small_layout(1)
    figure = Miniature("stranger", (150, 150), 77)
    showing = Showing(1, SceneLayout(replace(layout.rig, scenery=()), (Miniature("hero", (500, 400), 12),), ()))
    (group, *others), film = showing.tracker.table.tags, showing.film
    listed = structs.replace(group, ids=tuple(n for n in group.numbers if n != 77))
    showing.tracker = Tracker(structs.replace(showing.tracker.table, tags=(listed, *others)))

    def health():
        return picture_health(showing.tracker, (960, 600), None, showing.t)

    showing.show(film.wait(2))
    assert health().advice == ()
    film.miniatures[77] = figure
    showing.show(film.wait(2))
    (advice,) = health().advice
    assert "at 150, 150 mm" in advice
    assert (150, 150) in health().refused_mm
    del film.miniatures[77]
    showing.show(film.wait(2))
    assert health().advice == ()
    assert (150, 150) not in health().refused_mm


def test_a_scan_of_a_shaken_photo_says_why_tags_are_missed(fixtures):
    grey, table, _ = sample(fixtures, "720p")
    assert BLURRED in scan(cv2.blur(grey, (7, 1)), table).warnings
