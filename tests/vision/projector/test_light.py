"""Tracking under a projector's marks."""

import math
from dataclasses import replace

import cv2
import numpy as np
import pytest

from benchmarks.lit_films import COLOURS, LitFilm, Setting, circle, light_of, order
from bus.messages import Light, Mark, TakeEmpty
from tests.vision.filming import Showing, small_layout
from vision.projector.drawing import screen_picture
from vision.projector.shown import LAG_S, RecentLight, painted_out
from vision.simulated.projector import hang_projector
from vision.simulated.studio import Studio
from vision.simulated.videos import Film
from vision.tracking.tracker import Tracker
from vision.untagged.empty import EmptyView
from vision.untagged.watcher import UntaggedWatcher

LAYOUT = small_layout(2)
PROJECTOR = replace(hang_projector(LAYOUT.rig.table.table), brightness=12.0)
LIT_LAYOUT = replace(LAYOUT, rig=replace(LAYOUT.rig, projector=PROJECTOR))


def light(*marks):
    return light_of(PROJECTOR.projection(), marks)


def camera_of(film):
    tracker = Tracker(film.table)
    tracker.see(film.empty_picture(), 0.0)
    return tracker.pose.fix.camera


def test_a_mark_drawn_for_a_roof_lands_on_it():
    roof, studio = max(LAYOUT.rig.scenery, key=lambda piece: piece.height_mm), Studio(LIT_LAYOUT.rig)
    at_mm = np.mean(roof.outline_mm, 0)
    dot = Mark("area", circle(at_mm, 5), height_mm=roof.height_mm)
    added = cv2.subtract(studio.picture([], screen=screen_picture(light(dot))), studio.picture([])).max(2)
    seen_px = np.argwhere(added > 40).mean(0)[::-1]
    assert math.dist(seen_px, LAYOUT.rig.view.project([*at_mm, roof.height_mm])) < 1.5


def test_a_light_counts_until_it_has_left_the_frames():
    recent, first = RecentLight(), light(*order((0, 0), (90, 90), COLOURS[0]))
    recent.show(first, 0.0)
    recent.show(first, 5.0)
    recent.show(Light(), 9.0)
    assert (recent.at(9.0 + LAG_S / 2), recent.at(9.0 + LAG_S)) == ((first,), ())


def test_a_washed_out_tag_is_kept_until_a_hand_takes_it():
    showing = Showing(layout=LIT_LAYOUT).begun()
    film, number = showing.film, next(iter(showing.film.miniatures))
    at_mm = film.miniatures[number].at_mm
    glare = light(Mark("area", circle(np.add(at_mm, 2), 7), height_mm=45))
    film.show(glare, 0.0)
    showing.tracker.light.show(glare, showing.t)
    assert showing.show(film.wait(3)) == []
    assert number not in {read.id for read in showing.tracker.reads}
    assert showing.show(film.lean(at_mm, 270)) == []
    del film.miniatures[number]
    assert showing.show(film.lean(), film.wait(1.5)) == [("missing", number)]


@pytest.mark.parametrize("setting", [Setting(6.0, 25.0), Setting(0.7, 4.0, is_flat=True)], ids=["nudged", "flat"])
def test_orders_are_no_miniatures_and_one_in_a_lit_ring_is_seen(setting):
    film = LitFilm(LAYOUT, 2, setting, bare=True)
    camera, watcher, recent, seen = camera_of(film), UntaggedWatcher(film.table), RecentLight(), []
    watcher.ask(TakeEmpty("now"))
    watcher.see_photo(film.empty_picture(), camera, [])
    for scene in (film.wait(0.5), film.move((100, 200))):
        for frame in (frame for number, frame in enumerate(scene) if number % 2):
            recent.show(film.light, film.t)
            watcher.see(frame, camera, [], film.t, recent.at(film.t))
            if (places_mm := {find.at_mm for find in watcher.finds}) and places_mm not in seen:
                seen.append(places_mm)
    before, after = seen
    ((arrived_mm,), (_left_mm,)) = after - before, before - after
    assert math.dist(arrived_mm, film.changes[0].at_mm) < 6


def test_marks_stay_out_of_the_empty_and_the_overhead_picture(tmp_path):
    film = Film(replace(LIT_LAYOUT, miniatures=()))
    camera, watcher, dark = camera_of(film), UntaggedWatcher(film.table, tmp_path / "empty"), film.empty_picture()
    shown = light(*order((60, 30), (400, 40), COLOURS[1]))
    film.show(shown, 0.0)
    watcher.ask(TakeEmpty("now"))
    for frame in film.wait(0.7):
        watcher.see(frame, camera, [], film.t, (shown,))

    def lit_px(picture, unlit):
        return int((cv2.subtract(picture, unlit)[..., 2] > 60).sum())

    stored = EmptyView.load(tmp_path / "empty", film.table)
    unlit = stored.plan.view(dark, camera)
    assert lit_px(stored.picture, unlit) < lit_px(stored.plan.view(frame, camera), unlit) / 20
    assert lit_px(painted_out(frame, (shown,), camera), dark) < lit_px(frame, dark) / 20
