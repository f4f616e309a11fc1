"""How fast and how right the tracker is. Exits non-zero when a target is missed.

python -m benchmarks.tracking speed VIDEO TABLE    beside OpenCV's stock detector on every frame
python -m benchmarks.tracking films [--count N]    events on seeded films, against their truth
python -m benchmarks.tracking live                 the vision process on a 4K stream: delays and memory
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as `track` and the vision process do

import click
import cv2
import psutil

from bus.child import briefing_line
from bus.hub import Hub
from bus.link import Link
from bus.messages import CameraHealth, Hello, Message, Sightings, Watch
from calibration.table import TableFile, dictionary, read_table
from storage.writing import as_toml
from tests.vision.phone import Phone, jpeg, until
from vision.simulated.marking import mark
from vision.simulated.scenes import random_layout
from vision.simulated.videos import FRAMES_PER_S, Change, Film
from vision.sources.files import Video
from vision.tracking.recording import track_video
from vision.tracking.tracker import Tracker

MOST_OF_STOCK = 0.75
MOST_DELAY_S, MOST_TO_NOTICE_S, MOST_MEMORY_MB = 0.5, 3.0, 500


@click.group(help=__doc__)
def benchmark() -> None:
    pass


def tracked(path: Path, table: TableFile) -> list[Change]:
    with closing(Video(path)) as video:
        events = [event for news in track_video(video, Tracker(table)) for event in news]
    return [Change(round(event.t, 2), event.event, event.piece.id, event.piece.at_mm) for event in events]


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
    cv2.setNumThreads(1)
    table = read_table(table_path)
    stock = cv2.aruco.ArucoDetector(dictionary(table.table.dictionary))
    decode_s, stock_s = cpu_s(lambda: decoded(video)), cpu_s(lambda: decoded(video, stock.detectMarkers))
    track_s = cpu_s(lambda: tracked(video, table))
    print(f"CPU time: decoding {decode_s:.1f} s, with the stock detector {stock_s:.1f} s, tracking {track_s:.1f} s")
    print(f"Tracking takes {track_s / stock_s:.2f}x the stock detector (target {MOST_OF_STOCK})")

    film = Film(random_layout(1, size_px=(1920, 1080)))
    with tempfile.TemporaryDirectory() as folder:
        still = Path(folder) / "still.mp4"
        writer = cv2.VideoWriter(str(still), cv2.VideoWriter.fourcc(*"mp4v"), FRAMES_PER_S, (1920, 1080))
        for frame in film.wait(30):
            writer.write(frame)
        writer.release()
        still_s, still_decode_s = cpu_s(lambda: tracked(still, film.table)), cpu_s(lambda: decoded(still))
    print(f"30 s of a still table: decoding {still_decode_s:.1f} s, tracking {still_s:.1f} s")
    sys.exit(track_s > MOST_OF_STOCK * stock_s)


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


@contextmanager
def vision_process() -> Iterator[tuple[Link, psutil.Process]]:
    with (
        Hub() as hub,
        Link(hub.address, [Hello, Sightings, CameraHealth]) as link,
        subprocess.Popen([sys.executable, "-m", "vision.service"], stdin=subprocess.PIPE) as child,
    ):
        assert child.stdin
        child.stdin.write(briefing_line(hub.address, {}))
        child.stdin.flush()
        until(lambda: link.receive(0.1))
        yield link, psutil.Process(child.pid)


@benchmark.command()
@click.option("--height", default=2160, help="Of the picture, in pixels.")
def live(height: int) -> None:
    film = Film(random_layout(4, size_px=(height * 16 // 9, height), table_mm=(1219.2, 1219.2)), 4)
    scenes = [[jpeg(frame) for frame in film.wait(0.2)]]
    for _ in range(5):
        scenes += [[jpeg(frame) for frame in film.move()][8:10], [jpeg(frame) for frame in film.wait(0.2)]]
    memory_mb: list[float] = []

    def seconds_until(is_it: Callable[[Message], bool], limit_s: float = 30) -> float:
        began_at = time.monotonic()
        while time.monotonic() - began_at < limit_s and not any(map(is_it, link.receive(0.01))):
            memory_mb.append(process.memory_info().rss / 1e6)
        return time.monotonic() - began_at

    def shows(change: Change) -> Callable[[Message], bool]:
        return lambda message: (
            isinstance(message, Sightings)
            and any(p.id == change.id and cv2.norm(p.at_mm, change.at_mm) < 5 for p in message.pieces)
        )

    def is_in(state: str) -> Callable[[Message], bool]:
        return lambda message: isinstance(message, CameraHealth) and message.state == state

    with Phone(scenes[0], frame_s=1 / FRAMES_PER_S) as phone, vision_process() as (link, process):
        link.send(Watch(phone.url, as_toml(film.table)))
        seconds_until(lambda message: isinstance(message, Sightings))
        delays_s, notice_s = [], []
        for change, arm, after in zip(film.changes, scenes[1::2], scenes[2::2], strict=True):
            seconds_until(lambda _: False, 2)
            phone.frames = arm
            seconds_until(lambda _: False, 1)
            phone.frames = after
            delays_s.append(seconds_until(shows(change)))
        seconds_until(lambda _: False, 2)
        process.cpu_percent()
        seconds_until(lambda _: False, 5)
        print(f"A still table takes {process.cpu_percent():.0f}% of one core")
        for mood in ("gone", "silent", "frozen"):
            phone.mood = mood
            notice_s.append(seconds_until(is_in("lost")))
            phone.mood = "well"
            print(f"Camera {mood}: told in {notice_s[-1]:.1f} s, back in {seconds_until(is_in('watching')):.1f} s")
    print(f"Hand gone to sighting sent: median {statistics.median(delays_s):.2f} s, longest {max(delays_s):.2f} s")
    print(f"Most memory: {max(memory_mb):.0f} MB")
    sys.exit(max(delays_s) > MOST_DELAY_S or max(notice_s) > MOST_TO_NOTICE_S or max(memory_mb) > MOST_MEMORY_MB)


if __name__ == "__main__":
    benchmark()
