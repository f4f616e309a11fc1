import json
from dataclasses import asdict
from functools import cache

from benchmarks.scoring import Tally
from calibration.table import read_table
from vision.photo import read_photo, to_grey
from vision.simulated.scenes import random_scene

SMALL = {"size_px": (1280, 720), "table_mm": (914.4, 914.4)}


def sample(folder, name):
    """A rendered picture in grey, its table file and its truth."""
    photo = folder / "tables" / f"{name}.jpg"
    truth = json.loads(photo.with_suffix(".json").read_text())["pieces"]
    return read_photo(photo, grey=True), read_table(photo.with_suffix(".toml")), truth


@cache
def seeded(seed, **options):
    """The same for a seeded scene, and the scene itself."""
    scene = random_scene(seed, **options)
    return to_grey(scene.picture), scene.table, [piece._asdict() for piece in scene.truth], scene


def scored(reads, truth, tally=None):
    return (tally or Tally()).add([asdict(read) for read in reads], truth)


def assert_well_read(tally, share=0.98, within_mm=2.0):
    assert tally.share >= share, tally
    assert tally.worst_share >= 0.9, tally
    assert tally.wrong_ids == 0, tally
    assert tally.phantoms <= tally.pictures // 8, tally
    assert tally.p95_mm <= within_mm, tally
    assert tally.p95_deg <= 5, tally
