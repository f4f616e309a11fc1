"""What keeping the last frames costs, and what making a report does to a live game.

python -m benchmarks.reporting [--height 2160]
"""

import secrets
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice
from pathlib import Path

import click

from benchmarks.tracking import MOST_MEMORY_MB, Tablet
from calibration.camera import Array
from storage.writing import as_toml
from tests.companion.program import Program
from tests.vision.phone import Phone, jpeg, until
from vision.report.recorder import FrameRecorder
from vision.simulated.scenes import random_layout
from vision.simulated.videos import FRAMES_PER_S, Film

RECORDED_S = 8.0


def share_of_a_core(frames: list[Array], *, busy: bool) -> float:
    recorder, began_at, cpu_s = FrameRecorder(), time.monotonic(), time.process_time()
    for number in range(round(RECORDED_S * FRAMES_PER_S)):
        recorder.keep(frames[number % len(frames)], (), time.monotonic(), busy=busy)
        time.sleep(1 / FRAMES_PER_S)
    return (time.process_time() - cpu_s) / (time.monotonic() - began_at)


def make_report(program: Program) -> tuple[float, float]:
    """Return the seconds that it took, and its size in MB."""
    began_at = time.monotonic()
    size_bytes = program.api("report", {"id": secrets.token_hex(4)})["size_bytes"]
    return time.monotonic() - began_at, size_bytes / 1e6


@click.command()
@click.option("--height", default=2160, help="Of the picture, in pixels.")
@click.option("--moves", default=6)
def benchmark(height: int, moves: int) -> None:
    film = Film(random_layout(4, size_px=(height * 16 // 9, height), table_mm=(1219.2, 1219.2)), 4)
    still = list(film.wait(0.2))
    shares = [share_of_a_core(still, busy=busy) for busy in (False, True)]
    print("Keeping frames takes {:.1%} of a core on a still table, and {:.1%} on a busy one".format(*shares))
    scenes = [list(map(jpeg, still))]
    for _ in range(moves):
        scenes += [[jpeg(frame) for frame in islice(film.move(), 8, None)][:2], list(map(jpeg, film.wait(0.2)))]
    delays_s: dict[bool, list[float]] = {False: [], True: []}
    reports = []
    with tempfile.TemporaryDirectory() as name, Phone(scenes[0], frame_s=1 / FRAMES_PER_S) as phone:
        (table := Path(name) / "table.toml").write_text(as_toml(film.table))
        with (
            Program(Path(name), "play", "--camera", phone.url, "--table", table) as program,
            ThreadPoolExecutor() as pool,
        ):
            tablet = Tablet(program)
            until(lambda: tablet.latest.get("view", {}).get("pieces"))
            tablet.seconds_until(limit_s=15)
            for number, (change, arm, after) in enumerate(zip(film.changes, scenes[1::2], scenes[2::2], strict=True)):
                phone.frames = arm
                tablet.seconds_until(limit_s=1)
                phone.frames, is_reporting = after, number % 2 == 1
                reports += [pool.submit(make_report, program)] if is_reporting else []
                delays_s[is_reporting].append(tablet.seconds_until(partial(tablet.shows, change)))
                tablet.seconds_until(limit_s=3)
            taken_s, sizes_mb = zip(*(report.result() for report in reports), strict=True)
    print(f"A report takes {max(taken_s):.1f} s and {max(sizes_mb):.0f} MB at most")
    usual_s, reporting_s = map(statistics.median, delays_s.values())
    print(f"A move shows in {usual_s:.2f} s, and in {reporting_s:.2f} s while a report is made (medians)")
    print(f"Most memory in vision: {tablet.most_memory_mb:.0f} MB")
    sys.exit(tablet.most_memory_mb > MOST_MEMORY_MB)


if __name__ == "__main__":
    benchmark()
