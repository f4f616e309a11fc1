"""Seeded tables with their truth, for testing the reader on more than a few pictures."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import shapely
from msgspec import structs

from bus.messages import Miniature, Platform, Point, Scenery
from calibration.table import Mounting, TableFile, TagGroup, dictionary, kit_table
from storage.shapes import Mat
from vision.simulated.firmware import Firmware
from vision.simulated.mats import PATTERNS, MatLook, MatPrint, decoy
from vision.simulated.models import AS_IN_THE_KIT, SQUARE, Printing, mount, placed
from vision.simulated.optics import Grain, Optics, compressed
from vision.simulated.sprites import Rgb
from vision.simulated.studio import Studio, StudioRig, anchor_models
from vision.simulated.view import Image, Viewpoint, hang_camera

FOOT_MM = 304.8
MOUNTS = {"topper": (45.0, 0.0), "token": (3.2, 0.0), "tab": (0.5, 23.2)}  # height_mm, ahead_mm
MAT_COLOURS: tuple[Rgb, ...] = ((134, 132, 138), (196, 172, 124), (92, 124, 70), (70, 68, 72), (206, 210, 216))
TERRAIN = (  # kind, length, breadth and height in mm
    ("building", 170, 130, 75),
    ("building", 200, 160, 110),
    ("vehicle", 100, 52, 35),
    ("wall", 150, 44, 25),
    ("vehicle", 104, 54, 35),
    ("hill", 140, 110, 60),
)


class Truth(NamedTuple):
    id: int
    at_mm: Point
    heading_deg: float
    visible: float  # the share of the tag that nothing hides
    on: str | None = None


class Scene(NamedTuple):
    picture: Image  # BGR
    table: TableFile
    truth: list[Truth]
    platforms: tuple[Platform, ...]
    view: Viewpoint


@dataclass(frozen=True)
class SceneLayout:
    """A table that is ready to draw."""

    rig: StudioRig
    miniatures: tuple[Miniature, ...]  # terrain tags included
    platforms: tuple[Platform, ...]


def random_scene(seed: int, firmware: Firmware | None = None, **choices: Any) -> Scene:
    """Render one photo of a table. The other options are those of `random_layout`."""
    layout = random_layout(seed, **choices)
    rig, studio = layout.rig, Studio(layout.rig)
    picture = Grain(rig.view.size_px, rig.optics.noise, seed).over(studio.picture(layout.miniatures))
    picture = firmware.process(picture) if firmware else picture
    truth = truth_of(studio, layout.miniatures, layout.platforms)
    return Scene(compressed(picture, rig.optics.jpeg_quality), rig.table, truth, layout.platforms, rig.view)


def truth_of(studio: Studio, miniatures: Sequence[Miniature], platforms: Sequence[Platform]) -> list[Truth]:
    def under(figure: Miniature) -> str | None:
        spot = shapely.Point(figure.at_mm)
        return next((p.name for p in platforms if figure.floor_mm and spot.within(shapely.Polygon(p.outline_mm))), None)

    tagged = [(figure.tag, figure) for figure in miniatures if figure.tag is not None]
    return [Truth(tag, f.at_mm, f.heading_deg % 360, studio.visible_share(f), under(f)) for tag, f in tagged]


def random_layout(
    seed: int,
    *,
    size_px: tuple[int, int] | None = None,
    table_mm: tuple[float, float] | None = None,
    lean_deg: float | None = None,
    figures: int | None = None,
    mounts: Sequence[str] | None = None,
    optics: Optics | None = None,
    pattern: str | None = None,
    decoys: int = 40,
    on_roofs: int = 0,
    tags: str = "DICT_4X4_250",
    printing: Printing = AS_IN_THE_KIT,
) -> SceneLayout:
    """Lay out a table. Whatever is not given is drawn from the seed, among set-ups that a player might have."""
    rng = np.random.default_rng(seed)
    size_px, table_mm = _sizes(rng, size_px, table_mm)
    mat = Mat(*table_mm, square_mm=25.4 if rng.random() < 0.7 else None, dictionary=tags)
    mounts = mounts or (tuple(MOUNTS) if rng.random() < 0.25 else ("topper",))
    scenery, terrain_tags, terrain_groups = _terrain(rng, mat)
    ids = range(10, terrain_groups[0].numbers[0])
    groups = [TagGroup(tuple(ids[index :: len(mounts)]), 16.0, *MOUNTS[name]) for index, name in enumerate(mounts)]

    height_mm = max(table_mm[1], table_mm[0] / 1.6) * rng.uniform(1.1, 1.5)
    taped = Mounting(round(height_mm * rng.uniform(0.98, 1.02)))
    table = structs.replace(kit_table(mat), camera=taped, tags=(*groups, *terrain_groups))
    lean_deg = (rng.uniform(0, 8) if rng.random() < 0.7 else rng.uniform(8, 25)) if lean_deg is None else lean_deg
    view = replace(
        hang_camera(table, size_px, height_mm, lean_deg, rng.uniform(0, 360)),
        roll_deg=rng.normal(0, 1.2),
        distortion=(rng.uniform(-0.09, 0.01), rng.uniform(0, 0.01)),
        off_centre_px=(rng.normal(0, size_px[0] / 500), rng.normal(0, size_px[0] / 500)),
    ).framing(table, rng.uniform(0.96, 1.0))

    look = _look(rng, pattern)
    lamp_mm = (rng.uniform(-0.3, 1.3) * mat.width_mm, rng.uniform(-0.3, 1.3) * mat.depth_mm, rng.uniform(1300, 2000))
    flat_things = [*(decoy(rng, table, look.rgb) for _ in range(decoys)), *anchor_models(table, rng)]
    artwork = MatPrint(mat, look, min(view.px_per_mm * 1.3, 1.6))
    rig = StudioRig(table, view, optics or _optics(rng, size_px), lamp_mm, artwork, flat_things, scenery, printing)

    platforms = tuple(
        Platform(f"{piece.kind} {index}", piece.outline_mm, piece.height_mm)
        for index, piece in enumerate(scenery, 1)
        if on_roofs and piece.kind in ("building", "hill")
    )
    count = min(round(mat.width_mm * mat.depth_mm / 25_000) if figures is None else figures, len(ids))
    numbers = [int(number) for number in rng.choice(ids, count, replace=False)]
    crowd = _crowd(rng, rig, numbers[on_roofs:]) + _lookouts(rng, platforms, numbers[:on_roofs])
    return SceneLayout(rig, (*crowd, *terrain_tags), platforms)


def _sizes(
    rng: np.random.Generator, size_px: tuple[int, int] | None, table_mm: tuple[float, float] | None
) -> tuple[tuple[int, int], tuple[float, float]]:
    """Choose the picture's size and the table's.

    Left to chance, a 720p camera gets the smallest table: on a larger one its tags would have 8 pixels.
    """
    feet = ((3, 3), (4, 3), (4, 4), (4, 4), (6, 4))[rng.integers(5)]
    feet = (3, 3) if size_px and size_px[1] < 1000 else feet
    table_mm = table_mm or (round(feet[0] * FOOT_MM, 1), round(feet[1] * FOOT_MM, 1))
    smallest = (1280, 720) if max(table_mm) < 1000 else (1920, 1080)
    cameras = (smallest, smallest, smallest, (1920, 1080), (1920, 1080), (2560, 1440), (3840, 2160))
    return size_px or cameras[rng.integers(len(cameras))], table_mm


def _look(rng: np.random.Generator, pattern: str | None) -> MatLook:
    return MatLook(
        pattern or PATTERNS[rng.integers(len(PATTERNS))],
        MAT_COLOURS[rng.integers(len(MAT_COLOURS))],
        mottle=rng.uniform(0.08, 0.2),
        grid_rgb=(200, 200, 196) if rng.random() < 0.5 else (50, 48, 44),
        seed=int(rng.integers(2**31)),
    )


def _optics(rng: np.random.Generator, size_px: tuple[int, int]) -> Optics:
    gloom = rng.random() ** 2
    return Optics(
        blur_px=(rng.uniform(0.55, 0.8) + 0.25 * gloom) * max(size_px[1] / 1080, 1) ** 0.6,
        noise=2 + 4.5 * gloom,
        vignette=rng.uniform(0.1, 0.4),
        exposure=rng.uniform(0.9, 1.15) - 0.35 * gloom,
        glare=rng.uniform(0.05, 0.3) if rng.random() < 0.3 else 0.0,
        sharpen=rng.uniform(0.2, 0.8),
        jpeg_quality=int(rng.integers(75, 92)),
    )


def _terrain(rng: np.random.Generator, mat: Mat) -> tuple[list[Scenery], list[Miniature], list[TagGroup]]:
    """Place pieces that do not touch, each with a tag on top."""
    first_id = min(200, len(dictionary(mat.dictionary).bytesList) - len(TERRAIN))
    scale = min(1.0, mat.depth_mm / 1000, mat.width_mm / 1000)
    scenery: list[Scenery] = []
    papers, groups = [], []
    for number, (kind, length_mm, breadth_mm, height_mm) in enumerate(TERRAIN, first_id):
        groups.append(TagGroup((number,), 30.0, height_mm))
        sides_mm = np.maximum(np.array([length_mm, breadth_mm]) * scale, 44)
        for _ in range(30):
            at_mm = (rng.uniform(0.14, 0.86) * mat.width_mm, rng.uniform(0.14, 0.86) * mat.depth_mm)
            heading_deg = rng.uniform(0, 360)
            outline_mm = tuple((float(x), float(y)) for x, y, _ in placed(SQUARE * sides_mm, at_mm, heading_deg))
            if all(shapely.Polygon(outline_mm).distance(shapely.Polygon(s.outline_mm)) > 50 for s in scenery):
                scenery.append(Scenery(kind, outline_mm, height_mm))
                papers.append(Miniature(kind, at_mm, number, heading_deg))
                break
    return scenery, papers, groups


def _crowd(rng: np.random.Generator, rig: StudioRig, numbers: Sequence[int]) -> list[Miniature]:
    """Place the figures, about half of them in mobs, base to base."""
    mat, crowd = rig.table.table, list[Miniature]()
    for number in numbers:
        for _ in range(100):
            at_mm = (rng.uniform(0, mat.width_mm), rng.uniform(0, mat.depth_mm))
            if crowd and rng.random() < 0.6:
                (x_mm, y_mm), turn, gap_mm = crowd[-1].at_mm, rng.uniform(0, 2 * math.pi), rng.uniform(25.5, 36)
                at_mm = (x_mm + gap_mm * math.cos(turn), y_mm + gap_mm * math.sin(turn))
            if has_room(rig, crowd, figure := _figure(rng, number, at_mm)):
                crowd.append(figure)
                break
    return crowd


def _lookouts(rng: np.random.Generator, platforms: Sequence[Platform], numbers: Sequence[int]) -> list[Miniature]:
    """Place figures at the corners of roofs and hills."""
    corners = [(platform, corner) for corner in range(4) for platform in platforms]
    lookouts = []
    for number, (platform, corner) in zip(numbers, corners, strict=False):
        outline_mm = np.array(platform.outline_mm)
        x_mm, y_mm = 0.68 * outline_mm[corner] + 0.32 * outline_mm.mean(0)
        lookouts.append(structs.replace(_figure(rng, number, (float(x_mm), float(y_mm))), floor_mm=platform.height_mm))
    return lookouts


def _figure(rng: np.random.Generator, number: int, at_mm: Point) -> Miniature:
    red, green, blue = (int(level) for level in rng.integers(30, 200, 3))
    return Miniature(f"figure {number}", at_mm, number, rng.uniform(0, 360), colour_rgb=(red, green, blue))


def has_room(rig: StudioRig, others: Sequence[Miniature], figure: Miniature, gap_mm: float = 25.2) -> bool:
    """Return whether it stands on the mat, clear of scenery and of the others."""
    mat, (x_mm, y_mm) = rig.table.table, figure.at_mm
    group = mount(rig.table, figure.tag)
    spots_mm = [figure.at_mm]
    if group and group.ahead_mm:
        spots_mm.append(tuple(placed(np.array([[-group.ahead_mm, 0]]), figure.at_mm, figure.heading_deg)[0, :2]))
    return (
        13 < x_mm < mat.width_mm - 13
        and 13 < y_mm < mat.depth_mm - 13
        and all(math.dist(figure.at_mm, other.at_mm) > gap_mm for other in others)
        and all(shapely.MultiPoint(spots_mm).distance(shapely.Polygon(s.outline_mm)) > 14 for s in rig.scenery)
    )
