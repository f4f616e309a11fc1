"""How the reader copes with real cameras and prints, beside stock OpenCV: python -m benchmarks.cameras [PART...]

photos   Each change is put on every real photo of printed tags, whole and halved. The camera is given.
arena    The same on the one photo that has a table file, through all of `scan`, so the anchors must be found too.
renders  Each change is put on seeded scenes, through all of `scan`.

A cell is the tags that we read, then OpenCV's. Exits 1 if we give a wrong id on a real photo.
"""

import argparse
import math
import os
import sys
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the product does, before numpy loads

import cv2
import numpy as np

from benchmarks.reading import FIRST_HELD_OUT_SEED, SHARED
from benchmarks.real_photos import RealPhoto, Spots, real_photos
from calibration.camera import Array, Camera
from calibration.table import TableFile, dictionary
from storage.errors import InputError
from vision.photo import to_grey
from vision.reader import Reader
from vision.scan import scan
from vision.simulated.firmware import Firmware, random_firmware
from vision.simulated.models import AS_IN_THE_KIT, Printing
from vision.simulated.scenes import random_scene

RIGHT_SIZE = 0.15  # OpenCV's tag counts if its side is within this share of the stated one
SAME_PLACE_SIDES = 0.5


@dataclass(frozen=True)
class Degradation:
    firmware: Firmware = field(default_factory=Firmware)
    printing: Printing = AS_IN_THE_KIT


CHANGES = {
    "none": Degradation(),
    "gamma 0.45": Degradation(Firmware(gamma=0.45)),
    "gamma 2.2": Degradation(Firmware(gamma=2.2)),
    "S-curve": Degradation(Firmware(s_curve=1.5)),
    "crushed blacks": Degradation(Firmware(black=-120)),
    "lifted blacks": Degradation(Firmware(black=110)),
    "burnt whites": Degradation(Firmware(white=400)),
    "veiled by glare": Degradation(Firmware(black=200, white=290)),
    "dim": Degradation(Firmware(white=70)),
    "fine halos": Degradation(Firmware(halo=3, halo_px=0.8)),
    "wide halos": Degradation(Firmware(halo=2, halo_px=2.5)),
    "smeared noise": Degradation(Firmware(denoise_px=1.0)),
    "local contrast": Degradation(Firmware(local_contrast=6)),
    "chroma 4:1:0, JPEG 30": Degradation(Firmware(chroma_step_px=4, jpeg_quality=30)),
    "ink spread 0.15 cell": Degradation(printing=Printing(ink_spread_cells=0.15)),
    "ink short 0.12 cell": Degradation(printing=Printing(ink_spread_cells=-0.12)),
    "rim 0.6 cell": Degradation(printing=Printing(margin_cells=0.6)),
    "rim 0.35 cell": Degradation(printing=Printing(margin_cells=0.35)),
    **{f"mixture {seed}": Degradation(random_firmware(seed)) for seed in range(1, 7)},
}


def changed(photo: RealPhoto, change: Degradation, *, halved: bool) -> RealPhoto:
    """Apply a degradation to a photo: the print's faults before the sensor, and the firmware after it."""
    if change.printing.margin_cells:
        photo = photo.with_thin_rims(change.printing.margin_cells)
    if change.printing.ink_spread_cells:
        photo = photo.with_ink_spread(change.printing.ink_spread_cells)
    photo = photo.halved() if halved else photo
    return replace(photo, picture=change.firmware.process(photo.picture))


def stock_opencv(grey: Array, table: TableFile, camera: Camera) -> list[tuple[int, Array]]:
    """Return the ids and bases' centres of the tags that OpenCV finds at the right size, with default settings."""
    corners, ids, _ = cv2.aruco.ArucoDetector(dictionary(table.table.dictionary)).detectMarkers(grey)
    groups, found = {number: group for group in table.tags for number in group.numbers}, []
    for number, quad_px in zip(np.ravel(ids if len(corners) else []).tolist(), corners, strict=True):
        if group := groups.get(number):
            quad_mm = camera.back_project(quad_px[0], group.height_mm)
            side_mm = np.linalg.norm(quad_mm - np.roll(quad_mm, 1, 0), axis=1).mean()
            if abs(side_mm / group.size_mm - 1) < RIGHT_SIZE:
                found.append((number, quad_mm.mean(0) + (quad_mm[0] - quad_mm[3]) / side_mm * group.ahead_mm))
    return found


def scored(found: Iterable[tuple[int, Sequence[float]]], truth_mm: Spots, within_mm: float) -> tuple[set[int], int]:
    """Return the ids found in their places, and how many others were given."""
    found = list(found)
    right = [n for n, at_mm in found if n in truth_mm and math.dist(at_mm, truth_mm[n]) < within_mm]
    return set(right), len(found) - len(right)


def read_photo_both_ways(photo: RealPhoto, *, whole_scan: bool = False) -> Counter[str]:
    grey, within_mm = to_grey(photo.picture), SAME_PLACE_SIDES * photo.side_mm
    try:
        reads = scan(grey, photo.table).reads if whole_scan else Reader(photo.table, photo.camera).read(grey)
    except InputError:
        reads = []
    ours, wrong = scored([(read.id, read.at_mm) for read in reads], photo.truth_mm, within_mm)
    theirs, their_wrong = scored(stock_opencv(grey, photo.table, photo.camera), photo.truth_mm, within_mm)
    counts = {"tags": len(photo.truth_mm), "ours": len(ours), "theirs": len(theirs), "pictures": 1}
    return Counter(counts | {"wrong": wrong, "their_wrong": their_wrong, "behind": len(ours) < len(theirs)})


def read_render_both_ways(seed: int, change: Degradation) -> Counter[str]:
    scene = random_scene(seed, change.firmware, printing=change.printing, size_px=(1920, 1080))
    grey, truth_mm = to_grey(scene.picture), {piece.id: piece.at_mm for piece in scene.truth}
    visible = {piece.id for piece in scene.truth if piece.visible == 1}
    found = scan(grey, scene.table)
    ours, wrong = scored([(read.id, read.at_mm) for read in found.reads], truth_mm, 8)
    theirs, their_wrong = scored(stock_opencv(grey, scene.table, found.fix.camera), truth_mm, 8)
    counts = {"tags": len(visible), "ours": len(ours & visible), "theirs": len(theirs & visible), "pictures": 1}
    return Counter(counts | {"wrong": wrong, "their_wrong": their_wrong, "behind": len(ours) < len(theirs)})


def cell(counts: Mapping[str, int]) -> str:
    return f"{counts['ours']:>5} {counts['theirs']:>4}{'!' if counts['wrong'] else ' '}"


def summary(name: str, counts: Mapping[str, int]) -> str:
    return (
        f"{name}: of {counts['tags']} tags we read {counts['ours'] / counts['tags']:.1%}, with {counts['wrong']} "
        f"wrong; OpenCV {counts['theirs'] / counts['tags']:.1%}, with {counts['their_wrong']} wrong. "
        f"We read fewer in {counts['behind']} of {counts['pictures']} pictures."
    )


def on_photos(photos: Sequence[RealPhoto], changes: Mapping[str, Degradation], *, whole_scan: bool) -> int:
    """Print the table, and return the number of wrong ids."""
    names = list(dict.fromkeys(photo.name for photo in photos))
    tags = {name: sum(len(photo.truth_mm) for photo in photos if photo.name == name) for name in names}
    print(f"{'whole, then halved':22}" + "".join(f"{f'{name} {tags[name]}':>11}" for name in names) * 2)
    totals = {False: Counter[str](), True: Counter[str]()}
    for label, change in changes.items():
        row = {(halved, name): Counter[str]() for halved in totals for name in names}
        for halved in totals:
            for photo in photos:
                counts = read_photo_both_ways(changed(photo, change, halved=halved), whole_scan=whole_scan)
                row[halved, photo.name].update(counts)
                totals[halved].update(counts)
        print(f"{label:22}" + "".join(map(cell, row.values())), flush=True)
    print(summary("Real photos, whole", totals[False]), summary("Real photos, halved", totals[True]), sep="\n")
    return totals[False]["wrong"] + totals[True]["wrong"]


def on_renders(changes: Mapping[str, Degradation], count: int) -> None:
    total = Counter[str]()
    for index, (label, change) in enumerate(changes.items()):
        row, first_seed = Counter[str](), FIRST_HELD_OUT_SEED + 1000 + index * count
        for seed in range(first_seed, first_seed + count):
            row.update(read_render_both_ways(seed, change))
        print(f"{label:22}{cell(row)} of {row['tags']}", flush=True)
        total.update(row)
    print(summary("Renders", total))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", default=["photos", "arena", "renders"])
    parser.add_argument("--shared", type=Path, default=SHARED, help="the folder with photos/")
    parser.add_argument("--only", default="", help="only the changes with this in their name")
    parser.add_argument("--scenes", type=int, default=2, help="renders of each change")
    options = parser.parse_args()
    if unknown := set(options.parts) - {"photos", "arena", "renders"}:
        parser.error(f"no such part: {', '.join(unknown)}")
    if not (changes := {label: change for label, change in CHANGES.items() if options.only in label}):
        parser.error(f"no change has {options.only!r} in its name")
    wrong = 0
    if set(options.parts) != {"renders"}:
        if not (options.shared / "photos").is_dir():
            parser.error(f"{options.shared} has no photos. Name their folder with --shared, or run only: renders")
        photos = list(real_photos(options.shared / "photos"))
        wrong += on_photos(photos, changes, whole_scan=False) if "photos" in options.parts else 0
        wrong += on_photos(photos[:1], changes, whole_scan=True) if "arena" in options.parts else 0
    if "renders" in options.parts:
        on_renders(changes, max(options.scenes, 1))
    sys.exit(wrong > 0)


if __name__ == "__main__":
    main()
