"""How well and how fast miniatures without tags are found: python -m benchmarks.untagged [photos] [films]

Real photos come first, then the ray-traced hordes, each beside the yardstick in the same folder.
"""

import json
import math
import os
import sys
import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the product does, before numpy loads

import cv2
import numpy as np

from benchmarks.reading import SHARED, timed
from benchmarks.tracking import decoded
from calibration.camera import Array
from calibration.table import read_table
from vision.photo import read_photo
from vision.sources.files import Video
from vision.tracking.tracker import Tracker
from vision.untagged.recording import follow_video
from vision.untagged.roster import UntaggedEvent
from vision.untagged.scan import EmptyTable

FOUND_WITHIN_MM, IN_TIME_S = 10.0, 1.5
Spots = Sequence[Sequence[float]]


class RealPhoto(NamedTuple):
    name: str
    picture: Array
    empty_path: Path
    table_path: Path
    squares: list[list[int]]


def real_photos(root: Path) -> Iterator[RealPhoto]:
    for number in "12":
        stem = root / "projected-grid" / number
        squares = json.loads(stem.with_suffix(".json").read_text())["squares"]
        paths = stem.with_suffix(".empty.png"), stem.with_suffix(".toml")
        yield RealPhoto(f"projected grid {number}", read_photo(stem.with_suffix(".png")), *paths, squares)
    folder = root / "chess-webcam"
    truth = {each["frame"]: each["squares"] for each in json.loads((folder / "truth.json").read_text())["frames"]}
    video = cv2.VideoCapture(str(folder / "scholarsmate.avi"))
    for number in range(max(truth) + 1):
        frame = video.read()[1]
        if number in truth:
            yield RealPhoto(f"chess, frame {number}", frame, folder / "empty.png", folder / "table.toml", truth[number])


def found_mm(picture: Array, empty_path: Path, table_path: Path) -> Spots:
    empty = EmptyTable(read_photo(empty_path), read_table(table_path), "empty", "table", None)
    return [find.at_mm for find in empty.scan(picture, "photo").miniatures]


def on_squares(spots_mm: Spots, photo: RealPhoto) -> Counter[str]:
    square_mm = read_table(photo.table_path).table.square_mm or 1
    right = {(x // square_mm, y // square_mm) for x, y in spots_mm} & {tuple(square) for square in photo.squares}
    return Counter(pieces=len(photo.squares), found=len(right), phantoms=len(spots_mm) - len(right))


def in_millimetres(spots_mm: Spots, truth: dict[str, Any], errors_mm: list[float]) -> Counter[str]:
    """Each report is paired with one miniature, the nearest pairs first."""
    miniatures, left = truth["untagged"], set(range(len(spots_mm)))
    pairs = sorted((math.dist(s, m["at_mm"]), i, j) for i, s in enumerate(spots_mm) for j, m in enumerate(miniatures))
    gaps_mm: dict[int, float] = {}
    for gap_mm, spot, miniature in pairs:
        if gap_mm <= FOUND_WITHIN_MM and spot in left and miniature not in gaps_mm:
            gaps_mm[miniature] = gap_mm
            left.remove(spot)
    in_view = [number for number, miniature in enumerate(miniatures) if miniature["visible"] == 1]
    errors_mm += (own := [gaps_mm[number] for number in in_view if number in gaps_mm])
    return Counter(pieces=len(in_view), found=len(own), phantoms=len(left))


def followed(video_path: Path, empty_path: Path, table_path: Path) -> list[UntaggedEvent]:
    table = read_table(table_path)
    empty = EmptyTable(read_photo(empty_path), table, "empty", "table", None)
    with closing(Video(video_path)) as video:
        events = [event for news in follow_video(video, empty, Tracker(table)) for event in news]
    return [event for event in events if isinstance(event, UntaggedEvent)]


def films(shared: Path) -> None:
    folder = shared / "photos" / "chess-webcam"
    events = followed(folder / "scholarsmate.avi", folder / "empty.png", folder / "table.toml")
    print(f"\nThe chess game: {sum(event.t == events[0].t for event in events)} of 32 pieces at the start, and then")
    for t, kind, key, find in (event for event in events if event.t > events[0].t):
        print(f"{t:6.2f} s  {key} {kind}: {'abcdefgh'[int(find.at_mm[1] // 50)]}{8 - int(find.at_mm[0] // 50)}")

    paths = [shared / "hordes" / f"night.{suffix}" for suffix in ("mp4", "empty.jpg", "toml")]
    truth, events = json.loads(paths[0].with_suffix(".json").read_text()), followed(*paths)
    later, delays_s = [event for event in events if event.t > events[0].t], []
    print(f"\nThe rendered night: {len(events) - len(later)} of {len(truth['start'])} miniatures at the start")
    for change in truth["changes"]:
        like = (e for e in later if e.event == change["event"] and abs(e.t - change["t"]) <= IN_TIME_S)
        if event := next((e for e in like if math.dist(e.find.at_mm, change["at_mm"]) <= FOUND_WITHIN_MM), None):
            later.remove(event)
            delays_s.append(event.t - change["t"])
    print(
        f"{len(delays_s)} of {len(truth['changes'])} changes, within {max(delays_s, default=0):.2f} s; false: {later}"
    )
    ours_s, decoding_s = np.array(timed(partial(followed, *paths), partial(decoded, paths[0]), repeats=1))
    print("Time: {:.1f}x that of decoding by the clock, and {:.1f}x in CPU time".format(*ours_s / decoding_s))


def row(name: str, counts: Counter[str]) -> str:
    return f"{name:22}{counts['found']:4} of {counts['pieces']:<4}{counts['phantoms']:3} phantoms"


def photos(shared: Path) -> None:
    total = Counter[str]()
    for photo in real_photos(shared / "photos"):
        total.update(counts := on_squares(found_mm(photo.picture, photo.empty_path, photo.table_path), photo))
        print(row(photo.name, counts))
    print(row("Real photos", total), end="\n\n")

    sys.path.append(str(shared))
    yardstick, total, errors_mm, times_s = import_module("horde_yardstick"), Counter[str](), [], np.zeros((2, 2))
    for path in sorted(path for path in (shared / "hordes").glob("*.jpg") if len(path.suffixes) == 1):
        empty_path, table_path = path.with_suffix(".empty.jpg"), path.with_suffix(".toml")
        ours = partial(lambda path, *more: found_mm(read_photo(path), *more), path, empty_path, table_path)
        theirs = partial(yardstick.scan, path, empty_path, tomllib.loads(table_path.read_text()), yardstick.discs)
        total.update(counts := in_millimetres(ours(), json.loads(path.with_suffix(".json").read_text()), errors_mm))
        times_s += timed(ours, theirs, repeats=1)
        print(row(path.stem, counts))
    print(row("Renders", total), f"95% within {np.percentile(errors_mm, 95):.1f} mm", sep="; ")
    print("Time: {:.2f}x the yardstick's by the clock, and {:.2f}x in CPU time".format(*times_s[0] / times_s[1]))


if __name__ == "__main__":
    for part in sys.argv[1:] or ("photos", "films"):
        {"photos": photos, "films": films}[part](SHARED)
