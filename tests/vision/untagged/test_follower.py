"""Following miniatures without tags, on the simulated table. The finder was not trained on its pictures."""

import json
import math
from dataclasses import replace
from itertools import chain

import cv2
import pytest
from click.testing import CliRunner
from msgspec import structs

from benchmarks.untagged import followed
from benchmarks.untagged_seeded import Viewer, by_corners, marked
from bus.messages import Miniature, Scenery
from companion.cli import tablesight
from storage.writing import as_toml
from tests.vision.filming import small_layout
from vision.photo import write_photo
from vision.simulated.optics import Grain
from vision.simulated.studio import Studio
from vision.simulated.videos import FRAMES_PER_S, Film

SCENE_S = 2


def zombie(number, x_mm, y_mm):
    return Miniature(f"zombie {number}", (x_mm, y_mm), None, 40.0 * number, colour_rgb=(60 + 30 * number, 120, 90))


def tracked(folder, *scenes, scenery=()):
    """The events of a film that holds each scene, which is miniatures, scenery and a brightness, for two seconds."""
    rig = replace(small_layout().rig, scenery=scenery)
    grain = Grain(rig.view.size_px, rig.optics.noise, 1)
    write_photo(folder / "empty.png", grain.over(Studio(rig).picture([])))
    (folder / "table.toml").write_text(as_toml(rig.table))
    writer = cv2.VideoWriter(str(folder / "film.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 10, rig.view.size_px)
    for miniatures, scenery_now, brightness in scenes:
        picture = cv2.convertScaleAbs(Studio(replace(rig, scenery=scenery_now)).picture(miniatures), alpha=brightness)
        for _ in range(10 * SCENE_S):
            writer.write(grain.over(picture))
    writer.release()
    words = [folder / "film.avi", "--table", folder / "table.toml", "--empty", folder / "empty.png", "--json"]
    printed = CliRunner().invoke(tablesight, ["track", *map(str, words)], catch_exceptions=False).stdout
    events = [json.loads(line) for line in printed.splitlines()]
    return [[event for event in events if event["t"] // SCENE_S == number] for number in range(len(scenes))]


def near(figure):
    return pytest.approx(figure.at_mm, abs=4)


def test_a_move_keeps_its_key_and_light_moves_nobody(tmp_path):
    a, b, c, d = zombie(1, 150, 150), zombie(2, 350, 300), zombie(3, 550, 420), zombie(4, 200, 450)
    hero, moved = Miniature("hero", (500, 150), 12), structs.replace(b, at_mm=(420, 260))
    crowds = [a, b, c, hero], [a, moved, c, hero], [a, moved, c, hero], [moved, c, hero], [moved, c, d, hero]
    start, move, dimmed, loss, arrival = tracked(tmp_path, *zip(crowds, [()] * 5, (1, 1, 0.6, 0.6, 0.6), strict=True))

    def key_at(figure):
        (key,) = [e["key"] for e in start if e["id"] is None and math.dist(e["at_mm"], figure.at_mm) < 4]
        return key

    assert sorted(event["id"] or 0 for event in start) == [0, 0, 0, 12]
    assert [(e["event"], e["key"], e["at_mm"]) for e in move] == [("moved", key_at(b), near(moved))]
    assert dimmed == []
    assert [(e["event"], e["key"], e["at_mm"]) for e in loss] == [("missing", key_at(a), near(a))]
    assert [(e["event"], e["key"], e["at_mm"]) for e in arrival] == [("appeared", 4, near(d))]


def test_a_building_that_is_taken_away_is_nobody_and_its_floor_can_be_walked_on(tmp_path):
    shop = (Scenery("building", ((250, 200), (450, 200), (450, 360), (250, 360)), 70),)
    outside, inside = zombie(1, 150, 150), zombie(1, 340, 290)
    scenes = [([outside], shop, 1), *[([outside], (), 1)] * 3, ([inside], (), 1)]
    start, *lifted, entered = tracked(tmp_path, *scenes, scenery=shop)
    assert [event["at_mm"] for event in start] == [near(outside)]
    assert lifted == [[], [], []]
    assert [(e["event"], e["key"], e["at_mm"]) for e in entered] == [("moved", start[0]["key"], near(inside))]


@pytest.mark.parametrize("has_anchors", [True, False])
def test_hands_a_knock_and_a_dimmed_lamp_bring_no_events_of_their_own(has_anchors):
    film = Film(small_layout(2) if has_anchors else by_corners(small_layout(2)), 2, bare=True)
    viewer = Viewer(film)
    assert len(viewer.watch(film.wait(1))) in (7, 8)  # the finder misses one in a huddle
    events = viewer.watch(film.play(["hover", "knock", "carry", "dim", "casualty", "newcomer"]))
    assert marked(events, film.changes) == {"changes": 3, "reported": 3, "other": 0}


def test_moves_are_seen_while_an_arm_lies_on_the_table_and_nobody_under_it_is_lost():
    film = Film(small_layout(2), 2, bare=True)
    viewer = Viewer(film)
    viewer.watch(film.wait(1))
    figures = sorted((one for one in film.miniatures.values() if one.tag < 200), key=lambda one: one.at_mm)
    lean = chain(film.lean(figures[0].at_mm), film.wait(1))
    assert viewer.watch(lean) == []
    moved = film.free_place(figures[-1], (40, 70))
    events = viewer.watch(chain(film.put(figures[-1], moved), film.wait(1.5), film.lean(), film.wait(1)))
    assert marked(events, film.changes) == {"changes": 1, "reported": 1, "other": 0}


@pytest.mark.parametrize("is_covered", [False, True])
def test_a_mat_that_cannot_be_found_again_needs_its_corners(is_covered):
    film = Film(by_corners(small_layout(2)), 2, bare=True)
    viewer = Viewer(film)
    viewer.watch(film.wait(1))
    elsewhere = next(Film(small_layout(3), 3).wait(1)) * (not is_covered)
    assert viewer.watch([elsewhere] * 7 * FRAMES_PER_S) == []
    assert viewer.tracker.pose.needs_corners
    assert viewer.watch(cv2.rotate(frame, cv2.ROTATE_180) for frame in film.wait(3)) == []
    assert viewer.tracker.pose.steady
    assert not viewer.tracker.pose.needs_corners


def test_a_real_game_of_chess_gives_its_moves_and_its_capture_and_nothing_else(shared):
    folder = shared / "photos" / "chess-webcam"
    squares, told = {}, []
    for _, kind, key, find in followed(folder / "scholarsmate.avi", folder / "empty.png", folder / "table.toml"):
        square = f"{'abcdefgh'[int(find.at_mm[1] // 50)]}{8 - int(find.at_mm[0] // 50)}"
        if kind != "appeared" or square[1] not in "1278":
            told.append(f"{squares.get(key)}-{square}" if kind == "moved" else f"{kind} {square}")
        squares[key] = square
    assert told[:6] == ["e2-e4", "e7-e5", "d1-h5", "b8-c6", "f1-c4", "g8-f6"]
    assert sorted(told[6:]) == ["h5-f7", "missing f7"]
    assert len(squares) == 32
