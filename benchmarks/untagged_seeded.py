"""Untagged miniatures on seeded tables that the finder never saw: python -m benchmarks.untagged_seeded [COUNT]

Each table is filmed with anchors and with its corners alone, and then photographed by hand.
"""

import math
import os
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the product does, before numpy loads

import numpy as np
from msgspec import structs

from benchmarks.untagged import FOUND_WITHIN_MM, IN_TIME_S
from calibration.camera import Array
from calibration.corners import corners_of
from calibration.table import Mounting, TableFile
from storage.errors import InputError
from vision.simulated.scenes import SceneLayout, random_layout
from vision.simulated.videos import FRAMES_PER_S, TURNS, Film, TrueChange
from vision.simulated.view import hang_camera
from vision.tracking.tracker import Tracker
from vision.untagged.follower import LOOK_EVERY_S, Follower
from vision.untagged.recording import follow_frame
from vision.untagged.roster import UntaggedEvent
from vision.untagged.scan import EmptyTable

SEEN_TURNS = [turn for turn in TURNS if turn not in ("swap", "nudge")]  # without tags, neither shows


def by_corners(layout: SceneLayout) -> SceneLayout:
    """Return the table with no anchors, and with its corners tapped to the nearest pixel."""
    rig = layout.rig
    corners_mm = np.column_stack([corners_of(rig.table.table), np.zeros(4)])
    a, b, c, d = ((x, y) for x, y in rig.view.project(corners_mm).round().tolist())
    table = structs.replace(rig.table, anchors=(), camera=Mounting(corners_px=(a, b, c, d)))
    return replace(layout, rig=replace(rig, table=table, flat_things=rig.flat_things[: -len(rig.table.anchors)]))


class Viewer:
    """Follows a bare film, a scene at a time."""

    def __init__(self, film: Film) -> None:
        finder = EmptyTable(film.empty_picture(), film.table, "empty", "table", None).finder
        self.tracker, self.follower = Tracker(film.table), Follower(finder, film.table)
        self.tracker.pose.pattern, self.tracker.may_be_tagless = finder.pattern, True
        self._frames, self._looked_at = 0, -math.inf

    def watch(self, frames: Iterable[Array]) -> list[UntaggedEvent]:
        events = []
        for frame in frames:
            self._frames += 1
            if (t := self._frames / FRAMES_PER_S) - self._looked_at >= LOOK_EVERY_S:
                events += follow_frame(frame, self.tracker, self.follower, t)
                self._looked_at = t
        return [event for event in events if isinstance(event, UntaggedEvent)]


def standing(spots_mm: Sequence[Sequence[float]], film: Film, table: TableFile) -> Counter[str]:
    figures = [one for one in film.start if one.id in table.tags[0].numbers]
    gaps_mm = np.array([[math.dist(spot, one.at_mm) for spot in spots_mm] for one in figures]).reshape(len(figures), -1)
    is_found, in_view = (gaps_mm < FOUND_WITHIN_MM).any(1), np.array([one.visible == 1 for one in figures])
    counts = {"figures": in_view.sum(), "found": is_found[in_view].sum(), "phantoms": len(spots_mm) - is_found.sum()}
    return Counter({name: int(count) for name, count in counts.items()})


def marked(events: Sequence[UntaggedEvent], changes: Sequence[TrueChange]) -> Counter[str]:
    left = list(events)
    for change in changes:
        like = (e for e in left if e.event == change.event and -0.5 <= e.t - change.t <= IN_TIME_S)
        if event := next((e for e in like if math.dist(e.find.at_mm, change.at_mm) < FOUND_WITHIN_MM), None):
            left.remove(event)
    return Counter(changes=len(changes), reported=len(events) - len(left), other=len(left))


def filmed(layout: SceneLayout, seed: int) -> Counter[str]:
    film = Film(layout, seed, bare=True)
    viewer = Viewer(film)
    counts = standing([event.find.at_mm for event in viewer.watch(film.wait(1))], film, film.table)
    counts.update(marked(viewer.watch(film.play(SEEN_TURNS)), film.changes))
    return counts


def by_hand(layout: SceneLayout, seed: int, *, with_anchors: bool) -> Counter[str]:
    """The second photo is taken within about a hand's length of where the first was."""
    rng, rig = np.random.default_rng(seed), layout.rig
    view = hang_camera(rig.table, (2000, 1500), 1.1 * rig.table.table.depth_mm, 20.0).framing(rig.table, 0.8)
    first = replace(layout, rig=replace(rig, view=view))
    first = first if with_anchors else by_corners(first)
    x_mm, y_mm, z_mm = view.position_mm + rng.normal(0, 70, 3)
    second = replace(first.rig, view=replace(view, position_mm=(x_mm, y_mm, z_mm), roll_deg=rng.normal(0, 4)))
    film = Film(replace(first, rig=second), seed, bare=True)
    try:
        empty = EmptyTable(Film(first, seed, bare=True).empty_picture(), film.table, "empty", "table", None)
        finds = empty.scan(next(film.wait(1)), "photo").miniatures
    except InputError:
        return Counter(refused=1)
    return standing([find.at_mm for find in finds], film, film.table)


def main(seeds: range) -> None:
    totals = {name: Counter[str]() for name in ("Anchors", "Corners", "Photos, anchors", "Photos, corners")}
    for seed in seeds:
        layout = random_layout(seed, mounts=["topper"], table_mm=(914.4, 914.4))
        results = filmed(layout, seed), filmed(by_corners(layout), seed)
        photos = by_hand(layout, seed, with_anchors=True), by_hand(layout, seed, with_anchors=False)
        for total, counts in zip(totals.values(), (*results, *photos), strict=True):
            total.update(counts)
        print(seed, *(list(counts.values()) for counts in (*results, *photos)), flush=True)
    for name, total in totals.items():
        print(f"{name}:", ", ".join(f"{count} {word}" for word, count in total.items()))


if __name__ == "__main__":
    main(range(int(sys.argv[1]) if sys.argv[1:] else 10))
