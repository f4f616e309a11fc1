"""Tracking with a projector on: python -m benchmarks.projected_light [tagged] [untagged] [photos]

The same seeded films are followed with the light off and on, by trackers that are told of the light or not.
"""

import math
import os
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import product
from typing import NamedTuple

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the product does, before numpy loads

import cv2
import numpy as np

from benchmarks.lit_films import COLOURS, SHIELD_MM, LitFilm, Setting, circle, clutter, light_of, order, path
from benchmarks.reading import SHARED
from benchmarks.untagged import FOUND_WITHIN_MM, IN_TIME_S, on_squares, real_photos, row
from bus.messages import InPlay, Light, Mark, Platform
from calibration.camera import Array, Camera
from calibration.table import TableFile, read_table
from vision.photo import read_photo
from vision.projector.drawing import draw_marks
from vision.simulated.marking import NEAR_MM
from vision.simulated.projector import LINEAR, hang_projector
from vision.simulated.scenes import Truth, random_layout
from vision.simulated.sprites import GAMMA
from vision.simulated.videos import FRAMES_PER_S, PAUSE_S, TrueChange
from vision.tracking.tracker import Tracker
from vision.untagged.follower import LOOK_EVERY_S, Follower
from vision.untagged.scan import EmptyTable
from vision.untagged.unlit import Unlighter

SEEDS = (11, 12, 13)
TURNS = ("move", "move", "charge", "casualty", "move", "newcomer", "dim", "move")
SETTINGS = {
    "Off": None,
    "On": Setting(2.5, 1.0),
    "Bright, 5 mm off": Setting(6.0, 5.0),
    "Nudged by 25 mm": Setting(2.5, 25.0),
    "Flat screen": Setting(0.7, 2.0, is_flat=True),
}


class Footage(NamedTuple):
    table: TableFile
    platforms: tuple[Platform, ...]
    empty: Array | None  # only if the figures wear no tags
    frames: list[tuple[Array, Light]]  # each JPEG, and what the projector had last been told
    start: list[Truth]
    changes: list[TrueChange]


def filmed(seed: int, setting: Setting | None, *, bare: bool) -> Footage:
    layout = random_layout(seed, size_px=(1280, 720), mounts=["topper"] if bare else None, figures=24, on_roofs=2)
    film, quality = (
        LitFilm(layout, seed, setting, bare=bare),
        [cv2.IMWRITE_JPEG_QUALITY, layout.rig.optics.jpeg_quality],
    )
    empty = film.empty_picture() if bare else None
    frames = [(cv2.imencode(".jpg", frame, quality)[1], film.light) for frame in film.play(TURNS)]
    return Footage(film.table, film.platforms, empty, frames, film.start, film.changes)


def followed(footage: Footage, *, is_told: bool) -> tuple[list[TrueChange], float]:
    """Return the events, and the CPU time that they took without the decoding."""
    tracker, follower, events, cpu_s, followed_at = Tracker(footage.table), None, [], 0.0, -math.inf
    if footage.empty is not None:
        finder = EmptyTable(footage.empty, footage.table, "empty", "table", None).finder
        follower, tracker.pose.pattern, tracker.may_be_tagless = Follower(finder, footage.table), finder.pattern, True
        follower.platforms = footage.platforms
    tracker.expect(InPlay(platforms=footage.platforms))
    for number, (jpeg, light) in enumerate(footage.frames, 1):
        t = number / FRAMES_PER_S
        if is_told:
            tracker.light.show(light, t)
        if not tracker.wants(t):
            continue
        picture, began_s = cv2.imdecode(jpeg, cv2.IMREAD_COLOR), time.process_time()
        assert picture is not None
        events += [TrueChange(t, one.event, one.piece.id, one.piece.at_mm) for one in tracker.see(picture, t)]
        fix = tracker.pose.fix
        if follower and fix and tracker.settled and tracker.pose.steady and t >= followed_at + LOOK_EVERY_S:
            followed_at, news = t, follower.see(picture, fix.camera, tracker.reads, t, tracker.light.at(t))
            events += [TrueChange(t, one.event, -1, one.find.at_mm) for one in news]
        cpu_s += time.process_time() - began_s
    return events, cpu_s


@dataclass
class Score:
    delays_s: list[float] = field(default_factory=list)  # of the moves that were found
    found: int = 0
    missed: list[TrueChange] = field(default_factory=list)
    false: list[TrueChange] = field(default_factory=list)
    cpu_s: float = 0.0

    def add(self, footage: Footage, events: Sequence[TrueChange], cpu_s: float) -> "Score":
        """What shows before the first light is left out. A figure that was overlooked until later is no false event."""
        left = [event for event in events if event.t > PAUSE_S]
        for change in footage.changes:
            like = (one for one in left if one.event == change.event and -0.5 <= one.t - change.t <= IN_TIME_S)
            if event := next((one for one in like if _is_at(one, change)), None):
                left.remove(event)
                self.found += 1
                self.delays_s += [event.t - change.t] * (change.event == "moved")
            else:
                self.missed.append(change)
        for piece in footage.start:
            first = next((one for one in events if _is_at(one, piece)), None)
            left = [one for one in left if one is not first or one.event != "appeared"]
        self.false += left
        self.cpu_s += cpu_s
        return self

    def __str__(self) -> str:
        return (
            f"{self.found} of {self.found + len(self.missed)} changes, {len(self.false)} false; moves in "
            f"{sum(self.delays_s) / max(len(self.delays_s), 1):.2f} s, at most {max(self.delays_s, default=0):.2f} s"
        )


def _is_at(event: TrueChange, truth: TrueChange | Truth) -> bool:
    gap_mm = math.dist(event.at_mm, truth.at_mm)
    return gap_mm < FOUND_WITHIN_MM if event.id < 0 else event.id == truth.id and gap_mm < NEAR_MM


def films(*, bare: bool) -> None:
    scores = defaultdict[str, Score](Score)
    for seed, (name, setting) in product(SEEDS, SETTINGS.items()):
        footage = filmed(seed, setting, bare=bare)
        print(seed, name, scores[name].add(footage, *followed(footage, is_told=True)), file=sys.stderr)
        if name.startswith("Bright"):
            scores[f"{name}, not told"].add(footage, *followed(footage, is_told=False))
    print("Untagged" if bare else "Tagged")
    for name, score in scores.items():
        print(f"{name:28}{score}; {score.cpu_s / scores['Off'].cpu_s:.1f}x the CPU time")


def photos() -> None:
    """Add orders to real photos, 3 mm from where they are expected. Every fourth piece stands in a ring."""
    totals = defaultdict[str, Counter[str]](Counter)
    for seed, photo in enumerate(real_photos(SHARED / "photos")):
        table, rng = read_table(photo.table_path), np.random.default_rng(seed)
        empty = EmptyTable(read_photo(photo.empty_path), table, "empty", "table", None)
        assert table.table.square_mm
        finder, camera = empty.finder, empty.scan(photo.picture, "photo").tags.fix.camera
        places_mm = path((np.array(photo.squares) + 0.5) * table.table.square_mm)
        marks = [*clutter(rng, places_mm), *(Mark("area", circle(at, SHIELD_MM), (0, 0, 0)) for at in places_mm)]
        marks += [mark for at_mm in places_mm[::4] for mark in order(rng.normal(at_mm, 90), at_mm, COLOURS[1])]
        lit, unlighter = finder.aligned(_with_marks(photo.picture, marks, camera), camera), Unlighter(finder.plan)
        unlighter.expect((light_of(hang_projector(table.table).projection(), marks),), camera, ())
        views = finder.aligned(photo.picture, camera), unlighter.unlit(lit, finder.empty.picture), lit
        for name, view in zip(("Off", "On", "On, not told"), views, strict=True):
            finds = finder.find_in(view, camera, [], []).miniatures
            totals[name].update(on_squares([find.at_mm for find in finds], photo))
    for name, total in totals.items():
        print(row(name, total))


def _with_marks(picture: Array, marks: Sequence[Mark], camera: Camera) -> Array:
    screen = np.zeros_like(picture)
    draw_marks(screen, marks, lambda points_mm, _: camera.project_at(points_mm + np.array([2.1, 2.1])))
    light = LINEAR[picture] * (1 + 2.5 * cv2.GaussianBlur(LINEAR[screen], (0, 0), 0.7))
    return cv2.convertScaleAbs(light ** (1 / GAMMA), alpha=255)


if __name__ == "__main__":
    parts: dict[str, Callable[[], None]] = {
        "tagged": partial(films, bare=False),
        "untagged": partial(films, bare=True),
        "photos": photos,
    }
    for part in sys.argv[1:] or parts:
        parts[part]()
