"""Photos as the camera: a bad one changes nothing and says why, and a good one is always taken."""

import math
from dataclasses import replace

import cv2
import pytest
from msgspec import structs

from bus.messages import CameraHealth, InPlay, Platform, Sightings
from calibration.table import read_table
from tests.vision.filming import small_layout
from tests.vision.handheld import smeared, snapshot
from tests.vision.phone import jpeg
from vision.photo import read_photo
from vision.tracking.photo_mode import PhotoMode


class Evening:
    def __init__(self, table):
        self.latest = {}
        self.photo_mode = PhotoMode(table, lambda message: self.latest.update({type(message): message}))

    def show(self, picture):
        self.photo_mode.add(jpeg(picture))
        return self.latest[CameraHealth]

    @property
    def places_mm(self):
        return {piece.id: piece.at_mm for piece in self.latest[Sightings].pieces}

    def assert_refused(self, picture, words):
        before = self.latest.get(Sightings)
        health = self.show(picture)
        assert health.state == "searching" and words in health.message, health
        assert self.latest.get(Sightings) == before
        return health


@pytest.fixture(scope="module")
def photo(fixtures):
    return read_photo(fixtures / "tables/720p.jpg")


@pytest.fixture(scope="module")
def table(fixtures):
    return read_table(fixtures / "tables/720p.toml")


@pytest.fixture
def evening(photo, table):
    evening = Evening(table)
    assert evening.show(photo).state == "watching"
    return evening


def test_a_shaken_photo_is_refused(evening, photo):
    for length_px, way_deg in [(5, 90), (7, 0), (7, 45), (15, 120)]:
        assert evening.assert_refused(smeared(photo, length_px, way_deg), "shaken").advice == ()


def test_a_shaken_first_photo_is_refused(photo, table):
    Evening(table).assert_refused(smeared(photo, 6), "shaken")


def test_a_slight_shake_loses_no_piece(evening, photo):
    before_mm = evening.places_mm
    for length_px, way_deg in [(3, 0), (4, 30)]:
        evening.show(smeared(photo, length_px, way_deg))
        assert evening.places_mm == before_mm


def test_a_partial_photo_is_refused_and_no_anchor_is_blamed(evening, photo):
    for part in (photo[:, :600], photo[:, 700:], photo[:450], photo[120:], photo[200:500, 450:800]):
        health = evening.assert_refused(part, "Get the whole mat in")
        assert health.advice == () and all(anchor.state != "wrong" for anchor in health.anchors)


def test_a_refusal_stands_until_a_good_photo(evening, photo, table):
    refusal = evening.show(photo[:, :600])
    evening.photo_mode.expect(InPlay(platforms=(Platform("hill", ((0, 0), (50, 0), (0, 50)), 30),)))
    assert evening.latest[CameraHealth] == refusal
    evening.photo_mode.change_table(table)
    assert evening.latest[CameraHealth] == refusal
    assert evening.show(photo).state == "watching"


def test_a_stretched_photo_moves_nothing(evening, photo):
    before_mm = evening.places_mm
    assert evening.show(cv2.resize(photo, (1280, 960), interpolation=cv2.INTER_CUBIC)).state == "watching"
    assert evening.places_mm == before_mm


def test_a_negative_is_named(evening, photo):
    evening.assert_refused(255 - photo, "white on black")


def test_many_casualties_and_moves_at_once_are_taken():
    layout = small_layout(decoys=0)
    evening = Evening(layout.rig.table)
    evening.show(snapshot(layout, 1))
    survivors = [structs.replace(f, at_mm=(30 + 50 * n, 30)) for n, f in enumerate(layout.miniatures[:3])]
    assert evening.show(snapshot(replace(layout, miniatures=tuple(survivors)), 2)).state == "watching"
    assert evening.places_mm.keys() == {figure.tag for figure in survivors}
    assert all(math.dist(evening.places_mm[figure.tag], figure.at_mm) < 3 for figure in survivors)
