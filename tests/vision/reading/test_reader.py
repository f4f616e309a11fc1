import math
from dataclasses import replace
from itertools import pairwise

import cv2
import numpy as np
import pytest
from msgspec import structs

from benchmarks.scoring import Tally
from calibration.table import KIT_TAGS, TagGroup
from tests.vision.samples import SMALL, assert_well_read, sample, scored, seeded
from vision.anchors import locate
from vision.photo import to_grey
from vision.reader import Reader
from vision.reader.refusals import Suspect, refusals_of
from vision.simulated.optics import Optics, compressed
from vision.simulated.scenes import random_layout
from vision.simulated.videos import Film


def read_all(grey, table, **options):
    return Reader(table, locate(grey, table).camera).read(grey, **options)


@pytest.fixture(scope="module")
def rig(fixtures):
    grey, table, truth = sample(fixtures, "720p")
    reader = Reader(table, locate(grey, table).camera)
    return grey, reader, reader.read(grey), truth


def test_the_reference_pictures(shared):
    tally = Tally()
    for photo in (shared / "tables").glob("*.jpg"):
        grey, table, truth = sample(shared, photo.stem)
        scored(read_all(grey, table), truth, tally)
    assert_well_read(tally)
    assert max(tally.errors_mm) < 3


def test_toppers_tokens_and_tabs_in_each_other_s_shadows(fixtures):
    grey, table, truth = sample(fixtures, "mixed-mounts")
    assert_well_read(scored(read_all(grey, table), truth), share=0.96)


def test_seeded_scenes():
    tally = Tally()
    for seed in range(8):
        grey, table, truth, _ = seeded(seed, **(SMALL if seed % 2 else {"size_px": (1920, 1080)}))
        scored(read_all(grey, table), truth, tally)
    assert_well_read(tally)


@pytest.mark.parametrize(
    "options",
    [
        {"lean_deg": 25, "size_px": (1920, 1080), "table_mm": (1219.2, 1219.2)},
        {"optics": Optics(exposure=2.0, blur_px=0.8), **SMALL},
        {"optics": Optics(exposure=0.5, noise=6), **SMALL},
        {"size_px": (3840, 2160), "table_mm": (600, 600)},
        *(
            {"tags": name, "size_px": (1920, 1080), "table_mm": (914.4, 914.4)}
            for name in ("7X7_250", "APRILTAG_36h11")
        ),
        {"tags": "ARUCO_ORIGINAL", "size_px": (1920, 1080), "table_mm": (914.4, 914.4)},
    ],
    ids=["leaning", "burnt-out", "dim", "large-tags", "7x7", "apriltag", "original"],
)
def test_other_rigs(options):
    grey, table, truth, _ = seeded(11, **options)
    assert_well_read(scored(read_all(grey, table), truth), share=0.95)


def test_a_mat_full_of_decoys_gives_only_the_terrain():
    grey, table, truth, _ = seeded(12, figures=0, decoys=300, **SMALL)
    assert {read.id for read in read_all(grey, table)} == {piece["id"] for piece in truth}


def test_a_tag_that_is_not_in_play_is_never_taken_for_one_that_is(rig):
    grey, reader, reads, truth = rig
    assert reader.read(grey, ids=set(range(250)) - {piece["id"] for piece in truth}) == []
    some = [read.id for read in reads[::3]]
    assert [read.id for read in reader.read(grey, ids=some)] == some
    assert reader.read(grey, ids=()) == []


def test_tags_of_another_size_are_not_pieces(rig):
    grey, reader, _, _ = rig
    table = structs.replace(reader.table, tags=(TagGroup("10-199", 19.0, 45.0),))
    assert Reader(table, reader.camera).read(grey) == []


@pytest.mark.parametrize("seed", range(6))
def test_regions_give_the_tags_that_touch_them(rig, seed):
    grey, reader, reads, _ = rig
    corners = np.random.default_rng(seed).uniform((200, -50), (1000, 650), (3, 2))
    boxes = [(x, y, x + 170, y + 130) for x, y in corners]

    def touches(read, box):
        return (read.corners_px.max(0) >= box[:2]).all() and (read.corners_px.min(0) <= box[2:]).all()

    expected = [read.id for read in reads if any(touches(read, box) for box in boxes)]
    assert [read.id for read in reader.read(grey, regions_px=boxes)] == expected


@pytest.mark.parametrize("boxes", [[], [(0, 0, 5, 5)], [(-900, -900, -800, -800)]])
def test_regions_off_the_table_give_nothing(rig, boxes):
    grey, reader, _, _ = rig
    assert reader.read(grey, regions_px=boxes) == []


def test_verify_follows_a_nudge_and_drops_a_covered_tag(rig):
    grey, reader, reads, _ = rig
    sure = [read for read in reads if read.score > 0.82]
    nudged = np.roll(grey, 1, 1).astype(np.float32)
    cv2.fillConvexPoly(nudged, sure[0].corners_px.astype(np.int32), 120)
    hidden, *again = reader.verify(nudged, sure)
    assert hidden is None
    for old, new in zip(sure[1:], again, strict=True):
        assert new.id == old.id
        assert (new.corners_px - old.corners_px).mean(0) == pytest.approx((1, 0), abs=0.2)


def test_part_of_an_anchor_is_never_a_refused_tag_though_its_guessed_height_puts_it_on_the_mat(rig):
    reader = rig[1]
    places_mm = (reader.table.anchors[0].at_mm, (300, 300))
    quads_px = [reader.camera.project_at(np.add(at, [(-8, 8), (8, 8), (8, -8), (-8, -8)])) for at in places_mm]
    suspects = [Suspect(quad_px, 250.0, None) for quad_px in quads_px]
    (refusal,) = refusals_of(suspects, [], reader.table, reader.camera)
    assert refusal.corners_px is quads_px[1]


def test_verify_refuses_another_tag_in_the_same_place(rig):
    grey, reader, reads, _ = rig
    figures = [read for read in reads if read.id < 200]
    swapped = [replace(read, id=other.id) for read, other in pairwise(figures)]
    assert reader.verify(grey, swapped) == [None] * len(swapped)


def test_an_average_of_frames_reads_what_one_cannot(rig):
    grey, reader, reads, _ = rig
    frames = grey * np.float32(0.3) + 60 + 14 * np.random.default_rng(0).standard_normal((48, *grey.shape), "f4")
    assert len(reader.read(frames[0].astype(np.float32))) < 0.5 * len(reads)
    assert len(reader.read(frames.mean(0).astype(np.float32))) > 0.85 * len(reads)


def test_figures_on_roofs_are_read_in_their_true_places():
    grey, table, truth, scene = seeded(13, on_roofs=8, size_px=(1920, 1080), table_mm=(1219.2, 1219.2))
    reads = read_all(grey, table, platforms=scene.platforms)
    assert_well_read(scored(reads, truth))
    lookouts = {piece["id"]: piece["on"] for piece in truth if piece["on"] and piece["id"] < 200}
    assert len(lookouts) == 8
    assert {read.id: read.on for read in reads if read.on} == lookouts


def test_terrain_of_unknown_height_is_placed_by_its_tag_s_size(rig):
    grey, reader, reads, _ = rig
    guessed = Reader(structs.replace(reader.table, tags=KIT_TAGS), reader.camera).read(grey, ids=range(200, 250))
    for guess, known in zip(guessed, [read for read in reads if read.id >= 200], strict=True):
        assert guess.height_mm == pytest.approx(known.height_mm, abs=7)
        assert math.dist(guess.at_mm, known.at_mm) < 2


def test_a_shadow_along_one_side_does_not_make_a_tag_too_large():
    film = Film(random_layout(113, size_px=(1280, 720)), 113)
    for frame in film.wait(0.4):
        reads = read_all(to_grey(compressed(frame, 82)), film.table, ids=[173])
        assert [read.size_ratio for read in reads] == [pytest.approx(1, abs=0.02)]
