"""Following miniatures without tags, on the simulated table. The finder was not trained on its pictures."""

import json
import math
from dataclasses import replace

import cv2
import pytest
from click.testing import CliRunner
from msgspec import structs

from benchmarks.untagged import followed
from bus.messages import Miniature
from companion.cli import tablesight
from storage.writing import as_toml
from tests.vision.filming import small_layout
from vision.photo import write_photo
from vision.simulated.optics import Grain
from vision.simulated.studio import Studio

FRAMES_PER_S, SCENE_S = 10, 2


def zombie(number, x_mm, y_mm):
    return Miniature(f"zombie {number}", (x_mm, y_mm), None, 40.0 * number, colour_rgb=(60 + 30 * number, 120, 90))


def tracked(folder, *scenes):
    """The events of a film that holds each scene, which is some miniatures and a brightness, for two seconds."""
    rig = replace(small_layout().rig, scenery=())
    studio, grain = Studio(rig), Grain(rig.view.size_px, rig.optics.noise, 1)
    write_photo(folder / "empty.png", grain.over(studio.picture([])))
    (folder / "table.toml").write_text(as_toml(rig.table))
    writer = cv2.VideoWriter(str(folder / "film.avi"), cv2.VideoWriter.fourcc(*"MJPG"), FRAMES_PER_S, rig.view.size_px)
    for miniatures, brightness in scenes:
        picture = cv2.convertScaleAbs(studio.picture(miniatures), alpha=brightness)
        for _ in range(FRAMES_PER_S * SCENE_S):
            writer.write(grain.over(picture))
    writer.release()
    words = [folder / "film.avi", "--table", folder / "table.toml", "--empty", folder / "empty.png", "--json"]
    printed = CliRunner().invoke(tablesight, ["track", *map(str, words)], catch_exceptions=False).stdout
    events = [json.loads(line) for line in printed.splitlines()]
    return [[event for event in events if event["t"] // SCENE_S == number] for number in range(len(scenes))]


def test_a_move_keeps_its_key_and_light_moves_nobody(tmp_path):
    a, b, c, d = zombie(1, 150, 150), zombie(2, 350, 300), zombie(3, 550, 420), zombie(4, 200, 450)
    hero, moved = Miniature("hero", (500, 150), 12), structs.replace(b, at_mm=(420, 260))
    scenes = [a, b, c, hero], [a, moved, c, hero], [a, moved, c, hero], [moved, c, hero], [moved, c, d, hero]
    start, move, dimmed, loss, arrival = tracked(tmp_path, *zip(scenes, (1, 1, 0.6, 0.6, 0.6), strict=True))

    def key_at(figure):
        (key,) = [e["key"] for e in start if e["id"] is None and math.dist(e["at_mm"], figure.at_mm) < 4]
        return key

    assert sorted(event["id"] or 0 for event in start) == [0, 0, 0, 12]
    assert [(e["event"], e["key"], e["at_mm"]) for e in move] == [
        ("moved", key_at(b), pytest.approx(moved.at_mm, abs=4))
    ]
    assert dimmed == []
    assert [(e["event"], e["key"], e["at_mm"]) for e in loss] == [("missing", key_at(a), pytest.approx(a.at_mm, abs=4))]
    assert [(e["event"], e["key"], e["at_mm"]) for e in arrival] == [("appeared", 4, pytest.approx(d.at_mm, abs=4))]


def test_a_real_game_of_chess_gives_its_moves_and_its_capture_and_nothing_else(shared):
    folder = shared / "photos" / "chess-webcam"
    events = followed(folder / "scholarsmate.avi", folder / "empty.png", folder / "table.toml")
    squares, told = {}, []
    for t, kind, key, find in events:
        square = f"{'abcdefgh'[int(find.at_mm[1] // 50)]}{8 - int(find.at_mm[0] // 50)}"
        if t > events[0].t:
            told.append(f"{squares.get(key)}-{square}" if kind == "moved" else f"{kind} {square}")
        squares[key] = square
    assert told[:6] == ["e2-e4", "e7-e5", "d1-h5", "b8-c6", "f1-c4", "g8-f6"]
    assert sorted(told[6:]) == ["h5-f7", "missing f7"]
