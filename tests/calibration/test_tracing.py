from dataclasses import replace

import cv2
import numpy as np
import pytest
import shapely
from shapely import affinity

from bus.messages import Scenery
from calibration.tracing import footprint, on_roof
from engine.core.terrain import build_terrain
from storage.errors import InputError
from storage.shapes import Mat, Terrain
from tests.calibration.finger import stroke
from vision.anchors import locate
from vision.overhead import straighten
from vision.photo import decode_photo, to_grey
from vision.simulated.optics import Optics
from vision.simulated.scenes import random_layout
from vision.simulated.studio import Studio

ELL = [(0, 0), (160, 0), (160, 60), (70, 60), (70, 140), (0, 140)]
YARD = [(0, 0), (180, 0), (180, 130), (125, 130), (125, 55), (55, 55), (55, 130), (0, 130)]
TURNS = np.linspace(0, 2 * np.pi, 200, endpoint=False)
LOBES_MM = 70 + 18 * np.sin(3 * TURNS) + 12 * np.cos(2 * TURNS + 1)
SHAPES = {  # and the corners that it should get
    "house": (shapely.box(0, 0, 170, 120), [4]),
    "square": (shapely.box(0, 0, 90, 90), [4]),
    "hedge": (shapely.box(0, 0, 200, 25), [4]),
    "ell": (shapely.Polygon(ELL), [6]),
    "yard": (shapely.Polygon(YARD), [8]),
    "wood": (shapely.Point(0, 0).buffer(70), [16]),
    "pond": (affinity.scale(shapely.Point(0, 0).buffer(60), 1.7, 1), [16]),
    "copse": (shapely.Polygon(np.column_stack([np.cos(TURNS), np.sin(TURNS)]) * LOBES_MM[:, None]), range(7, 25)),
    "wedge": (shapely.Polygon([(0, 0), (190, 0), (60, 140)]), [3, 4]),
}


def laid(name, seed):
    return affinity.translate(affinity.rotate(SHAPES[name][0], seed * 37), 400, 300)


def off_mm(corners_mm, true):
    return shapely.hausdorff_distance(shapely.Polygon(corners_mm).exterior, true.exterior, densify=0.1)


def is_square_cornered(corners_mm):
    sides = np.diff(np.array([*corners_mm, corners_mm[0]]) @ (1, 1j))
    return np.allclose(abs(np.angle(sides / np.roll(sides, 1), deg=True)), 90, atol=0.1)


@pytest.mark.parametrize("name", SHAPES)
def test_a_wobbly_stroke_becomes_the_shape_that_was_meant(name):
    for seed in range(10):
        true = laid(name, seed)
        corners_mm = footprint(stroke(true.exterior, seed), 0, None)
        assert len(corners_mm) in SHAPES[name][1], seed
        assert is_square_cornered(corners_mm) == (name not in ("wood", "pond", "copse", "wedge")), seed
        assert shapely.Polygon(corners_mm).symmetric_difference(true).area / true.length < 3, seed


def test_tapped_corners():
    near_box = [(0, 1), (101, -2), (99, 61), (2, 59)]
    for taps in (near_box, [*near_box, (3, 4)], [near_box[n] for n in (0, 1, 3, 2)], [(0, 0.5), *near_box]):
        corners_mm = footprint(taps, 0, None)
        assert is_square_cornered(corners_mm) and off_mm(corners_mm, shapely.box(0, 0, 100, 60)) < 3
    assert off_mm(footprint(ELL, 0, None), shapely.Polygon(ELL)) < 1
    for taps in (((0, 0), (90, 0), (30, 70)), ((0, 0), (120, 0), (90, 60), (30, 60))):
        assert footprint(taps, 0, None) == taps


def test_thin_walls():
    for seed in range(10):
        for true in (shapely.LineString([(0, 0), (150, 60)]), shapely.LineString([(0, 0), (150, 0), (150, 120)])):
            line_mm = footprint(stroke(true, seed, 1.2), 0, None, closed=False)
            assert len(line_mm) <= len(true.coords) + (len(true.coords) > 2)
            assert shapely.hausdorff_distance(shapely.LineString(line_mm), true) < 8
    assert footprint([(500, 500), (600, 500)], 100, (400, 500, 1000), closed=False) == ((490, 500), (580, 500))


def test_on_roof_undoes_the_correction():
    camera_mm, wedge = (600, -200, 1200), ((100, 100), (190, 100), (130, 170))
    assert on_roof([(600, 900)], 100, camera_mm) == ((600, 1000),)
    assert footprint(on_roof(wedge, 110, camera_mm), 110, camera_mm) == wedge
    assert on_roof(wedge, 110, None) == wedge


@pytest.mark.parametrize(
    ("points", "words"),
    [
        ([], "too small"),
        ([(5, 5)] * 40, "too small"),
        ([(0, 0), (90, 0)], "thin wall"),
        ([(n, n / 2) for n in range(100)], "thin wall"),
        ([(0, 0), (9, float("nan")), (9, 9)], "off the table"),
        (np.column_stack([np.cos(TURNS / 2), np.sin(TURNS / 2)]) * 60, "not closed"),
        (np.column_stack([np.sin(TURNS + 1.5), np.sin(2 * TURNS + 3) / 2]) * 90, "crosses itself"),
        (np.random.default_rng(0).uniform(0, 100, (60, 2)), "crosses itself"),
        ([(0, 0)] * 20_001, "more than 20,000"),
    ],
)
def test_what_is_no_shape_gets_advice(points, words):
    with pytest.raises(InputError, match=words):
        footprint(points, 50, (0, 0, 1500))


def test_a_tangled_wall_and_an_impossible_height_get_advice():
    with pytest.raises(InputError, match="doubles back"):
        footprint(np.random.default_rng(0).uniform(0, 100, (60, 2)), 0, None, closed=False)
    with pytest.raises(InputError, match="reach the camera"):
        footprint(ELL, 1500, (0, 0, 1500))


def test_any_doodle_gives_sound_terrain_or_advice():
    rng, made = np.random.default_rng(1), 0
    for _ in range(200):
        closed, steps = rng.random() < 0.7, rng.normal(0, rng.uniform(1, 30), (rng.choice([3, 5, 9, 17, 60]), 2))
        points = 2000 + (steps - steps.mean(0)).cumsum(0).round(rng.choice([-1, 2]))
        try:
            shape_mm = footprint(points, 40, (900, 900, 1500), closed=closed)
        except InputError:
            continue
        made += 1
        build_terrain(Mat(4000, 4000), [Terrain("wall", **{"outline_mm" if closed else "line_mm": shape_mm})], "it")
    assert made > 40


def traced_building(seed, corners_mm, height_mm):
    """The true footprint, and what tracing the roof gives with and without the correction."""
    true = affinity.rotate(affinity.translate(shapely.Polygon(corners_mm), 960, 130), seed * 25)
    looks = {"lean_deg": 12, "pattern": "mottled", "optics": Optics(), "figures": 0, "decoys": 0}
    rig = random_layout(seed, size_px=(1920, 1080), table_mm=(1219.2, 1219.2), **looks).rig
    building = Scenery("building", tuple(true.exterior.coords[:-1]), height_mm)
    bare, built = (Studio(replace(rig, scenery=scenery)).picture(()) for scenery in ((), (building,)))
    camera = locate(to_grey(built), rig.table).camera
    overhead = straighten(built, rig.table, camera)
    plan, empty = (decode_photo(each.jpeg, "plan") for each in (overhead, straighten(bare, rig.table, camera)))
    # The roof is what its pale parapet encloses.
    blue, green, red = np.moveaxis(plan.astype(float), 2, 0)
    new = cv2.absdiff(plan, empty).max(2) > 12
    pale = new & (green > 0.85 * np.percentile(green[new], 98)) & (red > blue)
    contours, _ = cv2.findContours(
        cv2.dilate(pale.view(np.uint8), np.ones((2, 2))), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
    )
    west, _, east, north = overhead.bounds_mm
    roof_mm = max(contours, key=cv2.contourArea)[:, 0] * (1, -1) * (east - west) / plan.shape[1] + (west, north)
    drawn_mm = stroke(shapely.LinearRing(roof_mm).simplify(1.5), seed)
    return true, footprint(drawn_mm, height_mm, overhead.camera_mm), footprint(drawn_mm, height_mm, None)


@pytest.mark.parametrize(("seed", "corners_mm"), [(1, [(0, 0), (170, 0), (170, 130), (0, 130)]), (2, ELL)])
def test_a_roof_traced_on_a_rendered_picture_gives_the_footprint(seed, corners_mm):
    true, corrected_mm, uncorrected_mm = traced_building(seed, corners_mm, 100)
    assert len(corrected_mm) == len(corners_mm)
    assert off_mm(corrected_mm, true) < 7
    assert off_mm(uncorrected_mm, true) > 25
