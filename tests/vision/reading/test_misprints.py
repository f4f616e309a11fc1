"""Tags in plain view that were printed the wrong way are named as that."""

import cv2
import numpy as np
import pytest
from msgspec import structs

from storage.errors import InputError
from tests.vision.samples import SMALL, sample, seeded
from vision.anchors import locate
from vision.misprints import misprinted_anchors
from vision.scan import scan
from vision.tracking.health import picture_health
from vision.tracking.tracker import Tracker


def live_health(grey, table):
    tracker, picture = Tracker(table), cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR)
    for t in (0.0, 0.3, 0.6, 0.9):
        tracker.see(picture, t)
    return picture_health(tracker, grey.shape[::-1], None, t)


def assert_named(grey, table, words):
    with pytest.raises(InputError, match=words):
        scan(grey, table)
    assert words in live_health(grey, table).message


def test_white_on_black_anchors(fixtures):
    grey, table, _ = sample(fixtures, "720p")
    assert_named(255 - grey, table, "white on black")
    assert "white on black" in misprinted_anchors(255 - cv2.flip(grey, 1), table)


@pytest.mark.parametrize("name", ["DICT_5X5_250", "DICT_APRILTAG_36h11"])
def test_anchors_of_another_dictionary(name):
    grey, table, *_ = seeded(3, **SMALL, tags=name, figures=3)
    expected = structs.replace(table, table=structs.replace(table.table, dictionary="DICT_4X4_250"))
    assert_named(grey, expected, f'dictionary = "{name}"')


def test_white_on_black_pieces_among_sound_anchors(fixtures):
    grey, table, _ = sample(fixtures, "720p")
    anchors = np.zeros_like(grey)
    for quad_px in locate(grey, table).corners_px.values():
        cv2.fillConvexPoly(anchors, (1.4 * quad_px - 0.4 * quad_px.mean(0)).round().astype(np.int32), 1)
    grey = np.where(anchors, grey, 255 - grey)
    assert "white on black" in scan(grey, table).warnings[0]
    assert any("white on black" in line for line in live_health(grey, table).advice)


def test_a_mat_of_decoys_with_no_anchors_is_no_misprint(fixtures):
    grey, table, _ = sample(fixtures, "720p")
    assert misprinted_anchors(grey[:, 350:930], table) is None
