import math
from dataclasses import replace

import cv2
import numpy as np
import pytest
from msgspec import structs

from bus.messages import Miniature, Scenery, Stage
from calibration.table import dictionary, kit_table
from storage.shapes import Mat
from tests.vision.filming import small_layout
from vision.simulated.live import SimulatedTable
from vision.simulated.marking import mark
from vision.simulated.models import arm_model
from vision.simulated.optics import Optics
from vision.simulated.scenery import COLOURS
from vision.simulated.scenes import Truth, random_scene
from vision.simulated.studio import Studio
from vision.simulated.videos import TrueChange

SMALL = {"size_px": (1280, 960), "table_mm": (500, 400), "figures": 6, "optics": Optics(), "pattern": "plain"}


def test_opencv_finds_the_tags_where_its_own_projection_puts_the_truth():
    scene = random_scene(3, **SMALL, lean_deg=20, mounts=["topper", "token"], decoys=0)
    view, heights_mm = scene.view, {n: group.height_mm for group in scene.table.tags for n in group.numbers}
    centre_px = (np.array(view.size_px) - 1) / 2 + view.off_centre_px
    matrix = np.array([[view.focal_px, 0, centre_px[0]], [0, view.focal_px, centre_px[1]], [0, 0, 1]])
    pose = (cv2.Rodrigues(view.axes)[0], -view.axes @ view.position_mm, matrix, np.array([*view.distortion, 0, 0]))
    quads, ids, _ = cv2.aruco.ArucoDetector(dictionary("4X4_250")).detectMarkers(scene.picture)
    found = {int(number): quad.reshape(4, 2) for number, quad in zip(np.ravel(ids), quads, strict=True)}
    checked = [piece for piece in scene.truth if piece.id in found]
    assert len(checked) >= 6
    for piece in checked:
        ahead = np.array([math.cos(math.radians(piece.heading_deg)), math.sin(math.radians(piece.heading_deg)), 0])
        at_mm = np.array([*piece.at_mm, heights_mm[piece.id]])
        at_px, ahead_px = cv2.projectPoints(np.array([at_mm, at_mm + ahead]), *pose)[0].reshape(2, 2)
        up_px = found[piece.id][:2].mean(0) - found[piece.id][2:].mean(0)
        assert math.dist(found[piece.id].mean(0), at_px) < 1
        assert up_px @ (ahead_px - at_px) > 0.99 * np.linalg.norm(up_px) * math.dist(ahead_px, at_px)


def test_one_seed_gives_one_scene():
    first, again, other = (random_scene(seed, size_px=(320, 240), figures=5) for seed in (1, 1, 2))
    assert np.array_equal(first.picture, again.picture)
    assert first.truth == again.truth != other.truth


def test_redrawing_what_changed_gives_the_same_picture_as_drawing_afresh():
    layout = small_layout()
    moved = [structs.replace(layout.miniatures[0], at_mm=(350, 30)), *layout.miniatures[2:]]
    studio = Studio(layout.rig)
    studio.picture(layout.miniatures)
    studio.picture(layout.miniatures, [arm_model((300, 300), 250, 900)])
    assert cv2.absdiff(studio.picture(moved), Studio(layout.rig).picture(moved)).max() <= 2


def test_a_tall_building_hides_what_stands_behind_it_but_not_what_stands_on_it():
    block = Scenery("building", ((500, 200), (600, 200), (600, 360), (500, 360)), 200)
    studio = Studio(replace(small_layout(lean_deg=0).rig, scenery=[block]))
    figures = [
        Miniature("a", (615, 280), 10),
        Miniature("b", (480, 280), 11),
        Miniature("c", (550, 225), 12, floor_mm=200),
    ]
    studio.picture(figures)
    assert [studio.visible_share(figure) for figure in figures] == [0, 1, 1]
    forgiving = Studio(studio.rig, blind_spots=False)
    x, y = studio.rig.view.project((615, 280, 45)).round().astype(int)
    tag = np.s_[y - 6 : y + 6, x - 6 : x + 6]
    assert forgiving.picture(figures)[tag].std() > 2 * studio.picture(figures)[tag].std()


def test_the_live_table_draws_any_scenery_and_rests_between_moves():
    outlines = [
        ((0, 0), (60, 0), (60, 40), (30, 15), (0, 40)),
        ((0, 0), (50, 50), (50, 0), (0, 50)),
        ((0, 0), (40, 0)),
        (),
    ]
    scenery = tuple(
        Scenery(kind, tuple((x + 55 * column - 30, y + 90 * row) for x, y in outline), (30, 0, 5000, 10)[row])
        for column, kind in enumerate([*COLOURS, "portal"])
        for row, outline in enumerate(outlines)
    )
    table, kat = SimulatedTable(kit_table(Mat(762, 762, 25.4), 990)), Miniature("Kat", (300, 600), 10)
    table.stage(Stage((kat, Miniature("lost", (-9000, 0), 9999)), scenery))
    assert (table.grab(), table.grab()) == (True, False)
    before = table.retrieve()
    table.stage(Stage((structs.replace(kat, at_mm=(400, 600)),), scenery))
    changed_px = [(cv2.absdiff(table.retrieve(), before).max(2) > 40).sum() for _ in iter(table.grab, False)]
    assert 300 < changed_px[-1] < 8000 < max(changed_px)  # the arm came and went, and left the figure elsewhere


@pytest.mark.parametrize(
    "wrong",
    [
        TrueChange(9, "moved", 10, (50, 50)),
        TrueChange(5.2, "moved", 10, (60, 50)),
        TrueChange(5.2, "appeared", 10, (50, 50)),
    ],
)
def test_marking_refuses_what_is_late_misplaced_or_misnamed(wrong):
    change = TrueChange(5, "moved", 10, (50, 50))
    marks = mark([wrong], [Truth(10, (0, 0), 90, 1)], [change])
    assert (marks.missed, marks.false, marks.unread) == ([change], [wrong], [10])


def test_a_tab_that_lies_under_another_is_not_fully_visible():
    rig = replace(small_layout(mounts=["tab"]).rig, scenery=())
    tabs = [Miniature(f"hero {tag}", (300, 300 + 26 * n), tag, -40 + 80 * n) for n, tag in enumerate((10, 11))]
    studio = Studio(rig)
    studio.picture(tabs)
    under, over = map(studio.visible_share, tabs)
    assert under < 0.9 < over
