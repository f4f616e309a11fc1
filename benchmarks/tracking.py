"""How fast and how right the tracker is. Exits non-zero when a target is missed.

python -m benchmarks.tracking speed VIDEO TABLE    beside OpenCV's stock detector on every frame
python -m benchmarks.tracking films [--count N]    events on seeded films, against their truth
python -m benchmarks.tracking live                 `play` on a 4K stream: delays to the page's events, and memory
"""

import json
import math
import os
import statistics
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from http.client import HTTPException, HTTPResponse
from itertools import islice
from pathlib import Path
from typing import Any

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as `track` and the vision process do

import click
import cv2
import psutil

from benchmarks.reading import timed
from calibration.table import TableFile, dictionary, read_table
from storage.writing import as_toml
from tests.companion.program import Program
from tests.vision.phone import Phone, jpeg, until
from vision.simulated.marking import mark
from vision.simulated.scenes import random_layout
from vision.simulated.videos import FRAMES_PER_S, Film, TrueChange
from vision.sources.files import Video
from vision.tracking.recording import track_video
from vision.tracking.tracker import Tracker

MOST_OF_STOCK = 0.75
MOST_DELAY_S, MOST_TO_NOTICE_S, MOST_TO_REOPEN_S, MOST_MEMORY_MB = 0.5, 3.0, 10.0, 500


@click.group(help=__doc__)
def benchmark() -> None:
    pass


def tracked(path: Path, table: TableFile) -> list[TrueChange]:
    with closing(Video(path)) as video:
        events = [event for news in track_video(video, Tracker(table)) for event in news]
    return [TrueChange(round(event.t, 2), event.event, event.piece.id, event.piece.at_mm) for event in events]


def decoded(path: Path, look: Callable[[cv2.typing.MatLike], object] = id) -> None:
    capture = cv2.VideoCapture(str(path))
    while (frame := capture.read()[1]) is not None:
        look(frame)


def cpu_s(job: Callable[[], object]) -> float:
    began_s = time.process_time()
    job()
    return time.process_time() - began_s


@benchmark.command()
@click.argument("video", type=Path)
@click.argument("table_path", metavar="TABLE", type=Path)
def speed(video: Path, table_path: Path) -> None:
    table = read_table(table_path)
    stock = cv2.aruco.ArucoDetector(dictionary(table.table.dictionary))
    jobs = partial(tracked, video, table), partial(decoded, video, stock.detectMarkers), partial(decoded, video)
    (track_s, track_cpu_s), (stock_s, stock_cpu_s), (decode_s, decode_cpu_s) = timed(*jobs, repeats=3)
    print(f"By the clock: decoding {decode_s:.1f} s, with the stock detector {stock_s:.1f} s, tracking {track_s:.1f} s")
    print(f"In CPU time: {decode_cpu_s:.1f} s, {stock_cpu_s:.1f} s and {track_cpu_s:.1f} s")
    ratios = track_s / stock_s, track_cpu_s / stock_cpu_s
    print("Tracking takes {:.2f}x the stock detector by the clock, and {:.2f}x in CPU time".format(*ratios))

    film = Film(random_layout(1, size_px=(1920, 1080)))
    with tempfile.TemporaryDirectory() as folder:
        still = Path(folder) / "still.mp4"
        writer = cv2.VideoWriter(str(still), cv2.VideoWriter.fourcc(*"mp4v"), FRAMES_PER_S, (1920, 1080))
        for frame in film.wait(30):
            writer.write(frame)
        writer.release()
        still_s, still_decode_s = cpu_s(lambda: tracked(still, film.table)), cpu_s(lambda: decoded(still))
    print(f"30 s of a still table: decoding {still_decode_s:.1f} s, tracking {still_s:.1f} s")
    sys.exit(max(ratios) > MOST_OF_STOCK)


@benchmark.command()
@click.option("--count", default=14)
@click.option("--first", default=200, help="The first seed.")
def films(count: int, first: int) -> None:
    delays_s: list[tuple[str, float]] = []
    missed = false = unread = pieces = 0
    for seed in range(first, first + count):
        film = Film(random_layout(seed, size_px=(1280, 720) if seed % 2 else (1920, 1080)), seed)
        with tempfile.TemporaryDirectory() as folder:
            film.save(Path(folder) / "film.avi")
            marks = mark(tracked(Path(folder) / "film.avi", film.table), film.start, film.changes)
        for verdict, changes in (("missed", marks.missed), ("false", marks.false)):
            for change in changes:
                print(f"seed {seed}: {verdict}: {change.event} {change.id} at {change.t:.1f} s")
        delays_s += marks.delays_s
        missed, false, unread = missed + len(marks.missed), false + len(marks.false), unread + len(marks.unread)
        pieces += sum(piece.visible == 1 for piece in film.start)
    print(f"{len(delays_s)} changes reported in time, {missed} not; {false} false events")
    print(f"{pieces - unread} of {pieces} fully visible pieces read")
    for kind in ("moved", "appeared", "missing"):
        own_s = [delay_s for event, delay_s in delays_s if event == kind]
        print(f"{kind}: median {statistics.median(own_s):.2f} s after the arm has gone, longest {max(own_s):.2f} s")
    sys.exit(missed + false > 0)


class Tablet:
    """Hears the running program's events as the page does, and notes how much memory its vision takes."""

    def __init__(self, program: Program) -> None:
        self.latest: dict[str, Any] = {}
        self.vision: psutil.Process = until(lambda: program.child("vision.service"))
        self.most_memory_mb = 0.0
        stream = program.request(f"/api/events?token={program.token}")
        threading.Thread(target=self._listen, args=[stream], daemon=True).start()

    def seconds_until(self, holds: Callable[[], bool] = bool, limit_s: float = 30) -> float:
        began_at = time.monotonic()
        while time.monotonic() - began_at < limit_s and not holds():
            self.most_memory_mb = max(self.most_memory_mb, self.vision.memory_info().rss / 1e6)
            time.sleep(0.005)
        return time.monotonic() - began_at

    def shows(self, change: TrueChange) -> bool:
        pieces = self.latest["view"]["pieces"]
        return any(piece["id"] == change.id and math.dist(piece["at_mm"], change.at_mm) < 5 for piece in pieces)

    def camera_is(self, state: str) -> bool:
        return bool(self.latest["status"]["camera"]["state"] == state)

    def _listen(self, stream: HTTPResponse) -> None:
        with stream, suppress(OSError, HTTPException):
            for line in stream:
                if line.startswith(b"event: "):
                    self.latest[line[7:].strip().decode()] = json.loads(stream.readline()[6:])


@contextmanager
def playing(url: str, table: TableFile) -> Iterator[Tablet]:
    with tempfile.TemporaryDirectory() as name:
        table_path = Path(name) / "table.toml"
        table_path.write_text(as_toml(table))
        with Program(Path(name), "play", "--camera", url, "--table", table_path) as program:
            tablet = Tablet(program)
            until(lambda: "status" in tablet.latest and tablet.latest.get("view", {}).get("pieces"))
            yield tablet


@benchmark.command()
@click.option("--height", default=2160, help="Of the picture, in pixels.")
@click.option("--moves", default=8)
def live(height: int, moves: int) -> None:
    film = Film(random_layout(4, size_px=(height * 16 // 9, height), table_mm=(1219.2, 1219.2)), 4)
    scenes = [[jpeg(frame) for frame in film.wait(0.2)]]
    for _ in range(moves):
        scenes += [[jpeg(frame) for frame in islice(film.move(), 8, None)][:2], list(map(jpeg, film.wait(0.2)))]
    with Phone(scenes[0], frame_s=1 / FRAMES_PER_S) as phone, playing(phone.url, film.table) as tablet:
        delays_s, notice_s, back_s = [], [], []
        for change, arm, after in zip(film.changes, scenes[1::2], scenes[2::2], strict=True):
            tablet.seconds_until(limit_s=2)
            phone.frames = arm
            tablet.seconds_until(limit_s=1)
            phone.frames = after
            delays_s.append(tablet.seconds_until(partial(tablet.shows, change)))
        tablet.seconds_until(limit_s=2)
        tablet.vision.cpu_percent()
        tablet.seconds_until(limit_s=5)
        print(f"A still table takes {tablet.vision.cpu_percent():.0f}% of one core")
        for mood in ("gone", "silent", "frozen"):
            phone.mood = mood
            notice_s.append(tablet.seconds_until(partial(tablet.camera_is, "lost")))
            phone.mood = "well"
            back_s.append(tablet.seconds_until(partial(tablet.camera_is, "watching")))
            print(f"Camera {mood}: told in {notice_s[-1]:.1f} s, back in {back_s[-1]:.1f} s")
    print(f"Hand gone to the page's event: median {statistics.median(delays_s):.2f} s, longest {max(delays_s):.2f} s")
    print(f"Most memory in vision: {tablet.most_memory_mb:.0f} MB")
    is_slow = max(delays_s) > MOST_DELAY_S or max(notice_s) > MOST_TO_NOTICE_S or max(back_s) > MOST_TO_REOPEN_S
    sys.exit(is_slow or tablet.most_memory_mb > MOST_MEMORY_MB)


if __name__ == "__main__":
    benchmark()
