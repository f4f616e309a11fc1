"""How well and how fast a whole table is read: python -m benchmarks.reading [speed] [scenes] [rigs]

speed   The reference pictures, beside OpenCV's tuned detector. Exits 1 if the reader is the slower.
scenes  Seeded scenes that the reader was not tuned on.
rigs    Cameras, tables and tag sizes that work.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
import tomllib
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import partial
from importlib.util import module_from_spec, spec_from_file_location
from itertools import product
from pathlib import Path
from typing import Any

from msgspec import structs

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the product does, before numpy loads

from benchmarks.scoring import Tally
from calibration.table import read_table
from vision.photo import read_photo, to_grey
from vision.scan import scan, tag_px
from vision.simulated.optics import Grain, compressed
from vision.simulated.scenes import FOOT_MM, Scene, random_layout, random_scene, truth_of
from vision.simulated.studio import Studio

SHARED = Path(__file__).resolve().parents[2] / "shared"
FIRST_HELD_OUT_SEED = 50_000
PHOTOS_PER_COMMAND = (1, 8)


def timed(*jobs: Callable[[], Any], repeats: int) -> list[tuple[float, float]]:
    """Return each job's median wall and CPU seconds. They take turns, so that they share whatever load there is."""
    runs: list[list[tuple[float, float]]] = [[] for _ in jobs]
    for _, (job, times) in product(range(repeats), zip(jobs, runs, strict=True)):
        wall, cpu = time.perf_counter(), time.process_time()
        job()
        times.append((time.perf_counter() - wall, time.process_time() - cpu))
    return [(statistics.median(w for w, _ in times), statistics.median(c for _, c in times)) for times in runs]


def speed(shared: Path, repeats: int) -> bool:
    spec = spec_from_file_location("yardstick", shared / "yardstick.py")
    assert spec and spec.loader
    yardstick = module_from_spec(spec)
    spec.loader.exec_module(yardstick)
    ours, theirs, totals = Tally(), Tally(), [0.0] * 4
    print(f"{'picture':14}{'read':>9}{'OpenCV':>8}{'ms':>7}{'OpenCV':>8}{'wall':>7}{'CPU':>7}")
    for photo in sorted((shared / "tables").glob("*.jpg")):
        grey, table = read_photo(photo, grey=True), read_table(photo.with_suffix(".toml"))
        plain = tomllib.loads(photo.with_suffix(".toml").read_text())
        truth = json.loads(photo.with_suffix(".json").read_text())["pieces"]
        jobs = partial(scan, grey, table), partial(yardstick.scan, grey, plain, True)
        pieces, rivals = [asdict(read) for read in jobs[0]().reads], jobs[1]()
        ours.add(pieces, truth)
        theirs.add(rivals, truth)
        one, other = Tally().add(pieces, truth), Tally().add(rivals, truth)
        (wall, cpu), (rival_wall, rival_cpu) = timed(*jobs, repeats=repeats)
        totals = [total + part for total, part in zip(totals, (wall, rival_wall, cpu, rival_cpu), strict=True)]
        print(
            f"{photo.stem:14}{one.found:>5}/{one.visible:<3}{other.found:>8}{wall * 1e3:7.0f}{rival_wall * 1e3:8.0f}"
            f"{wall / rival_wall:6.2f}x{cpu / rival_cpu:6.2f}x"
        )
    print(f"tablesight: {ours}\nOpenCV:     {theirs}")
    print(f"Reading: {totals[0] / totals[1]:.2f}x by the clock, {totals[2] / totals[3]:.2f}x in CPU time")
    ratios = [whole_command(shared, count, repeats) for count in PHOTOS_PER_COMMAND]
    return max(totals[0] / totals[1], *ratios) <= 1


def whole_command(shared: Path, count: int, repeats: int) -> float:
    photo = shared / "tables" / "1080p.jpg"
    words = ["scan", *[str(photo)] * count, "--table", str(photo.with_suffix(".toml")), "--json"]
    commands = (
        [sys.executable, "-m", "companion", *words],
        [sys.executable, str(shared / "yardstick.py"), *words, "--opencv"],
    )
    jobs = [partial(subprocess.run, command, check=True, capture_output=True) for command in commands]
    (wall, _), (rival_wall, _) = timed(*jobs, repeats=repeats)
    print(f"Whole command, {count} of 1080p: {wall:.2f} s against {rival_wall:.2f} s, {wall / rival_wall:.2f}x")
    return wall / rival_wall


def score(scene: Scene, tally: Tally) -> float:
    """Add the scene to the tally, and return its figures' tag size in pixels."""
    found = scan(to_grey(scene.picture), scene.table)
    tally.add([asdict(read) for read in found.reads], [piece._asdict() for piece in scene.truth])
    return tag_px(scene.table, found.fix.camera) or 0.0


def scenes(count: int) -> None:
    tally = Tally()
    for seed in range(FIRST_HELD_OUT_SEED, FIRST_HELD_OUT_SEED + count):
        score(random_scene(seed), tally)
    print(f"{count} seeded scenes: {tally}")


def rigs(count: int) -> None:
    for size_px, feet in product(((1280, 720), (1920, 1080), (3840, 2160)), ((3, 3), (4, 4), (6, 4))):
        for tag_mm in (12.0, 16.0, 20.0):
            tally, table_mm = Tally(), (feet[0] * FOOT_MM, feet[1] * FOOT_MM)
            sides_px = [
                score(scene_with_tags(FIRST_HELD_OUT_SEED + seed, tag_mm, size_px, table_mm), tally)
                for seed in range(count)
            ]
            print(
                f"{size_px[1]}p, {feet[0]}x{feet[1]} feet, {tag_mm:g} mm, {statistics.mean(sides_px):.1f} px: {tally}"
            )


def scene_with_tags(seed: int, tag_mm: float, size_px: tuple[int, int], table_mm: tuple[float, float]) -> Scene:
    layout = random_layout(seed, size_px=size_px, table_mm=table_mm, mounts=("topper",))
    figures, *terrain = layout.rig.table.tags
    table = structs.replace(layout.rig.table, tags=(structs.replace(figures, size_mm=tag_mm), *terrain))
    studio, optics = Studio(replace(layout.rig, table=table)), layout.rig.optics
    picture = compressed(
        Grain(size_px, optics.noise, seed).over(studio.picture(layout.miniatures)), optics.jpeg_quality
    )
    return Scene(picture, table, truth_of(studio, layout.miniatures, ()), (), layout.rig.view)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", default=["speed", "scenes"])
    parser.add_argument("--shared", type=Path, default=SHARED, help="the folder with yardstick.py and tables/")
    parser.add_argument("--repeats", type=int, default=3, help="timings of each picture, and scenes of each rig")
    parser.add_argument("--scenes", type=int, default=40)
    options = parser.parse_args()
    if unknown := set(options.parts) - {"speed", "scenes", "rigs"}:
        parser.error(f"no such part: {', '.join(unknown)}")
    if "speed" in options.parts and not (options.shared / "yardstick.py").exists():
        parser.error(f"{options.shared} has no yardstick.py. Name its folder with --shared, or run only: scenes")
    fast_enough = "speed" not in options.parts or speed(options.shared, options.repeats)
    if "scenes" in options.parts:
        scenes(max(options.scenes, 1))
    if "rigs" in options.parts:
        rigs(options.repeats)
    sys.exit(not fast_enough)


if __name__ == "__main__":
    main()
