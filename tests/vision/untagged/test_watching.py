"""Untagged miniatures through the real vision process, and the empty table's file."""

import json
import math
from dataclasses import replace

import numpy as np
import pytest
from msgspec import structs

from benchmarks.untagged_seeded import by_corners
from bus.messages import CameraHealth, Miniature, PhotoUpload, Sightings, Stage, TakeEmpty, Watch
from calibration.table import Untagged, kit_table
from storage.errors import InputError
from storage.shapes import Mat
from storage.writing import as_toml
from tests.vision.filming import small_layout
from tests.vision.phone import jpeg
from tests.vision.process import TABLE, running_vision
from vision.simulated.videos import Film
from vision.untagged.empty import EmptyView
from vision.untagged.finder import Finder
from vision.untagged.scan import EmptyTable

KAT, FIRST, SECOND = Miniature("Kat", (100, 200), 10), Miniature("A", (300, 200)), Miniature("B", (500, 560))


@pytest.fixture(scope="module")
def vision():
    with running_vision() as vision:
        yield vision


def watch(vision, camera, table, file):
    vision.watch("none")
    vision.send(Watch(camera, table, str(file)))


def take_empty(vision, request):
    vision.hear(CameraHealth, lambda health: health.state in ("searching", "watching"))
    vision.send(request)
    return vision.hear(CameraHealth, lambda health: health.empty_id == request.id)


def see(vision, *places_mm):
    def matches(sightings):
        seen_mm = [one.at_mm for one in sightings.untagged or ()]
        is_each_seen = all(any(math.dist(one, at_mm) < 6 for one in seen_mm) for at_mm in places_mm)
        return sightings.untagged is not None and len(seen_mm) == len(places_mm) and is_each_seen

    return vision.hear(Sightings, matches)


def test_the_empty_table_is_taken_once_and_serves_after_a_restart(vision, tmp_path):
    vision.send(Stage())
    watch(vision, "simulated", TABLE, tmp_path / "game.empty")
    assert vision.hear(Sightings).untagged is None
    assert take_empty(vision, TakeEmpty("first")).empty == "kept"
    vision.send(Stage((KAT, FIRST, SECOND)))
    before = see(vision, FIRST.at_mm, SECOND.at_mm)
    assert (before.camera, before.lens_mm[2]) == ("simulated", pytest.approx(990, abs=15))

    vision.send(Stage((KAT, structs.replace(FIRST, at_mm=(360, 300)), SECOND)))
    after = see(vision, (360, 300), SECOND.at_mm)
    assert {one.key for one in after.untagged} == {one.key for one in before.untagged}
    assert after.t_s > before.t_s

    watch(vision, "simulated", TABLE, tmp_path / "game.empty")
    assert [piece.id for piece in see(vision, (360, 300), SECOND.at_mm).pieces] == [10]


def test_miniatures_that_are_already_standing_are_painted_out_and_followed(vision, tmp_path):
    vision.send(Stage((FIRST, SECOND)))
    watch(vision, "simulated", TABLE, tmp_path / "game.empty")
    take_empty(vision, TakeEmpty("standing", ((302, 198), (499, 562))))
    see(vision, FIRST.at_mm, SECOND.at_mm)
    vision.send(Stage((structs.replace(FIRST, at_mm=(360, 300)), SECOND)))
    see(vision, (360, 300), SECOND.at_mm)


def test_photos_from_other_places_need_no_anchors(vision, tmp_path):
    layout = by_corners(small_layout(2, size_px=(1400, 1000)))
    view = replace(layout.rig.view, position_mm=tuple(np.add(layout.rig.view.position_mm, (30, -20, 90))), roll_deg=4)
    film = Film(replace(layout, rig=replace(layout.rig, view=view)), bare=True)
    watch(vision, "photos", as_toml(film.table), tmp_path / "game.empty")
    assert "Take a photo" in take_empty(vision, TakeEmpty("too soon")).empty_refusal
    vision.send(PhotoUpload(jpeg(Film(layout, bare=True).empty_picture())))
    vision.hear(CameraHealth, lambda health: health.state == "watching")
    assert take_empty(vision, TakeEmpty("now")).empty == "kept"
    vision.send(PhotoUpload(jpeg(next(film.wait(1)))))
    seen = vision.hear(Sightings, lambda sightings: sightings.untagged).untagged
    assert len(seen) >= 7
    assert all(min(math.dist(one.at_mm, figure.at_mm) for figure in film.start) < 6 for one in seen)


def test_a_damaged_file_and_a_photo_that_is_none_are_explained(vision, tmp_path):
    (tmp_path / "game.empty").write_text('{"format": 1, "width_mm"')
    vision.send(Stage())
    watch(vision, "simulated", TABLE, tmp_path / "game.empty")
    health = take_empty(vision, TakeEmpty("words", photo=b"no picture"))
    assert health.empty == "none"
    assert "The empty picture" in health.empty_refusal
    assert any("game.empty" in line and "Take the empty picture again" in line for line in health.advice)


def test_a_stored_table_serves_at_another_scale_but_not_for_another_mat(tmp_path):
    film, file = Film(small_layout(2), bare=True), tmp_path / "game.empty"
    empty = EmptyTable(film.empty_picture(), film.table, "empty", "table", None)
    empty.finder.empty.save(file)
    finer = structs.replace(film.table, untagged=Untagged((20, 25)))
    empty.finder = Finder(finer, EmptyView.load(file, finer))
    assert len(empty.scan(next(film.wait(1)), "photo").miniatures) in (7, 8)
    assert EmptyView.load(file, kit_table(Mat(900, 900))) is None
    for damage, cause in (({"png": "AAAA"}, "damaged"), ({"format": 2}, "newer tablesight")):
        file.with_suffix(".bad").write_text(json.dumps(json.loads(file.read_text()) | damage))
        with pytest.raises(InputError, match=cause):
            EmptyView.load(file.with_suffix(".bad"), finer)
