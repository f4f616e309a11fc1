"""Miniatures, printed tags and the arm that moves them."""

import math
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from bus.messages import Miniature, Point
from calibration.table import TableFile, TagGroup, dictionary
from storage.shapes import Mat
from vision.simulated.sprites import Model, Rgb, linear_bgr, tint
from vision.simulated.view import Floats, Image

Spot = tuple[float, float, float]  # ahead, left and up

PAPER: Rgb = (243, 243, 240)
INK: Rgb = (48, 48, 52)
SKIN: Rgb = (214, 164, 134)
CELL_PX = 12
TOPPER_PER_TAG = 25 / 16
SQUARE = np.array([[1, 1], [1, -1], [-1, -1], [-1, 1]]) / 2  # (ahead, left) of a tag's corners, clockwise from top left


@dataclass(frozen=True)
class Printing:
    """How the tags were printed and cut out."""

    ink_spread_cells: float = 0.0  # how far ink has bled into the paper; below zero, it falls short of each edge
    margin_cells: float | None = None  # trimmed to a square with this much white, whatever the mount

    def inked(self, cells: Image) -> Image:
        """Return the texture of a tag with a cell of paper round it, which is clear where no ink reaches."""
        paper = np.pad(cells, 1, constant_values=True).astype(np.float32).repeat(CELL_PX, 0).repeat(CELL_PX, 1)
        paper = spread_ink(paper, self.ink_spread_cells * CELL_PX)[..., None]
        face = np.pad(np.ones_like(cells), 1).repeat(CELL_PX, 0).repeat(CELL_PX, 1)[..., None]
        return np.asarray((1 - paper) * (*linear_bgr(INK), 1) + paper * face * (*linear_bgr(PAPER), 1), np.float32)


AS_IN_THE_KIT = Printing()


def spread_ink(picture: Image, by_px: float) -> Image:
    """Grow what is dark, or shrink it if `by_px` is below zero."""
    operation = cv2.erode if by_px > 0 else cv2.dilate
    whole, part = divmod(abs(by_px), 1)
    less, more = (operation(picture, np.ones((2 * int(reach) + 1,) * 2, np.uint8)) for reach in (whole, whole + 1))
    return cv2.addWeighted(less, 1 - part, more, part, 0)


def placed(local_mm: Floats, at_mm: Point, heading_deg: float, height_mm: float = 0.0) -> Floats:
    """Convert points given as (ahead, left) or (ahead, left, up) of a thing to table coordinates."""
    local_mm = np.asarray(local_mm, float)
    turn = math.radians(heading_deg)
    flat_mm = local_mm[:, :2] @ [[math.cos(turn), math.sin(turn)], [-math.sin(turn), math.cos(turn)]] + at_mm
    return np.column_stack([flat_mm, height_mm + (local_mm[:, 2] if local_mm.shape[1] > 2 else 0 * local_mm[:, 0])])


def ring(radius_mm: float, count: int = 24) -> Floats:
    turns = np.arange(count) * 2 * math.pi / count
    return np.column_stack([np.cos(turns) * radius_mm, np.sin(turns) * radius_mm])


def texture(cells: Image, dark: Rgb = INK, light: Rgb = PAPER) -> Image:
    """Return a print of cells that are 0 for dark and 1 for light."""
    inks = np.array([(*linear_bgr(dark), 1), (*linear_bgr(light), 1)], np.float32)
    return np.asarray(inks[cells.astype(int)].repeat(CELL_PX, 0).repeat(CELL_PX, 1))


@lru_cache(maxsize=16)
def _codebook(name: str) -> cv2.aruco.Dictionary:
    return dictionary(name)


def tag_cells(table: TableFile, number: int) -> Image:
    codebook = _codebook(table.table.dictionary)
    return cv2.aruco.generateImageMarker(codebook, number, codebook.markerSize + 2) > 0


def paper_tag(
    table: TableFile, number: int, corners_mm: Floats, model: Model | None = None, printing: Printing = AS_IN_THE_KIT
) -> Model:
    """Return a tag on a square of paper, with a cell's width of margin unless it was trimmed."""
    model, cells = model or Model(oversample=3), tag_cells(table, number)
    model.face(_grown(corners_mm, (printing.margin_cells or 1) / len(cells)), PAPER, shadow=False)
    _print_tag(model, corners_mm, cells, printing)
    return model


def _grown(corners_mm: Floats, by_sides: float) -> Floats:
    middle_mm = corners_mm.mean(0)
    return np.asarray(middle_mm + (corners_mm - middle_mm) * (1 + 2 * by_sides))


def _print_tag(model: Model, corners_mm: Floats, cells: Image, printing: Printing) -> None:
    if printing.ink_spread_cells:
        model.print(_grown(corners_mm, 1 / len(cells)), printing.inked(cells))
    else:
        model.print(corners_mm, texture(cells))


def _disc_tag(model: Model, miniature: Miniature, table: TableFile, group: TagGroup, printing: Printing) -> None:
    assert miniature.tag is not None
    corners_mm, cells = tag_corners_mm(miniature, group), tag_cells(table, miniature.tag)
    if printing.margin_cells:
        model.face(_grown(corners_mm, printing.margin_cells / len(cells)), PAPER)
    else:
        model.face(_on_mount(miniature, group, ring(group.size_mm * TOPPER_PER_TAG / 2, 32)), PAPER)
    _print_tag(model, corners_mm, cells, printing)


def mount(table: TableFile, number: int | None) -> TagGroup | None:
    return next((group for group in table.tags if number in group.numbers), None)


def tag_corners_mm(miniature: Miniature, group: TagGroup) -> Floats:
    return _on_mount(miniature, group, SQUARE * group.size_mm)


def _on_mount(miniature: Miniature, group: TagGroup, local_mm: Floats) -> Floats:
    """Convert points of the tag's plane to table coordinates. Each topper has its own lean, of some 4 degrees."""
    slope = np.random.default_rng(miniature.tag).normal(0, 0.055, 2) * (group.mount == "topper")
    local_mm = np.column_stack([local_mm[:, 0] - group.ahead_mm, local_mm[:, 1], local_mm @ slope])
    return placed(local_mm, miniature.at_mm, miniature.heading_deg, miniature.floor_mm + group.height_mm)


def miniature_model(miniature: Miniature, table: TableFile, printing: Printing = AS_IN_THE_KIT) -> Model:
    """Return a figure with its tag mounted as the table file says. A terrain tag is its paper alone."""
    model, group = Model(miniature.floor_mm), mount(table, miniature.tag)
    if group is None or miniature.tag is None:
        _figure(model, miniature)
    elif group.mount == "topper":
        _figure(model, miniature, min(1.0, group.height_mm / 38))
        corners_mm = tag_corners_mm(miniature, group)
        model.rod((*miniature.at_mm, miniature.floor_mm + 25), corners_mm.mean(0) - (0, 0, 2), 0.7, (90, 90, 95))
        _disc_tag(model, miniature, table, group, printing)
    else:
        if group.mount == "token":
            _base(model, miniature, group.height_mm)
            _disc_tag(model, miniature, table, group, printing)
        else:
            model.face(_on_mount(miniature, group, SQUARE * group.size_mm), PAPER, shadow=False)
            paper_tag(table, miniature.tag, tag_corners_mm(miniature, group), model, printing)
        if group.ahead_mm:
            _figure(model, miniature)
    return model


def _base(model: Model, miniature: Miniature, height_mm: float) -> None:
    for share, rgb in ((0, (22, 22, 24)), (0.5, (28, 28, 30)), (1, tint(miniature.colour_rgb, 0.6))):
        radius_mm = miniature.base_mm / 2 - share * 0.7
        edge_mm = SQUARE * 2 * radius_mm if miniature.square else ring(radius_mm)
        model.face(placed(edge_mm, miniature.at_mm, 0, miniature.floor_mm + share * height_mm), rgb)


def _figure(model: Model, miniature: Miniature, stature: float = 1.0) -> None:
    """Add a person 32 mm tall on a 25 mm base, reaching ahead."""
    rng = np.random.default_rng(list(miniature.name.encode()))
    coat, scale = miniature.colour_rgb, np.array([miniature.base_mm / 25] * 2 + [stature])
    skin: Rgb = SKIN if miniature.tag is not None else (176, 196, 150)
    left_hand, right_hand = ((rng.uniform(7, 12), side * rng.uniform(2, 8), rng.uniform(19, 25)) for side in (1, -1))
    parts = [
        ((-3, 3, 4), (0, 2, 15), 2.3, (52, 56, 72)),
        ((3, -3, 4), (0, -2, 15), 2.3, (60, 64, 82)),
        ((0, 0, 16), (0, 0, 22), 4.2, tint(coat, 0.85)),
        ((0, 6, 24), left_hand, 1.7, tint(coat, 1.1)),
        ((0, -6, 24), right_hand, 1.7, tint(coat, 1.1)),
        (left_hand, left_hand, 1.6, skin),
        (right_hand, right_hand, 1.6, skin),
        ((0, -4.5, 24), (0, 4.5, 24), 3.2, tint(coat, 1.3)),
        ((1.5, 0, 29), (1.5, 0, 29), 3.0, skin),
        ((0.3, 0, 30), (0.3, 0, 30), 2.2, tint((96, 72, 50), rng.uniform(0.5, 1.5))),
    ]
    _base(model, miniature, 3.0)
    for start, end, radius_mm, rgb in parts:
        ends_mm = placed(np.array([start, end]) * scale, miniature.at_mm, miniature.heading_deg, miniature.floor_mm)
        model.rod(ends_mm[0], ends_mm[1], radius_mm * scale[0], rgb)


def arm_model(
    fingers_mm: Point, from_deg: float, length_mm: float, skin: Rgb = SKIN, sleeve: Rgb = (58, 84, 122)
) -> Model:
    """Return an arm whose fingers close over a point, from a shoulder that lies `length_mm` away towards `from_deg`."""
    model = Model(oversample=1)
    limbs: list[tuple[Spot, Spot, float, Rgb]] = [
        ((62, 30, 78), (22, 36, 62), 10.0, skin),
        ((22, 36, 62), (0, 20, 56), 8.5, skin),
    ]
    for left_mm, tip_mm in ((-31, 4), (-14, -12), (3, -20), (19, -14)):
        limbs += [((40, left_mm * 0.85, 86), (tip_mm, left_mm * 0.8 - 4, 66), 8.6, skin)]
    limbs += [
        ((52, -4, 88), (78, 0, 92), 35.0, skin),
        ((95, 0, 95), (215, 6, 120), 25.0, skin),
        ((215, 6, 122), (330, 12, 150), 39.0, sleeve),
        ((330, 12, 150), (max(length_mm, 400), -25, 240), 47.0, sleeve),
    ]
    for part in (limbs[:-2], limbs[-2:]):
        for width, light in ((1.0, 0.78), (0.92, 0.86), (0.8, 0.92), (0.62, 0.97), (0.38, 1.0)):  # rounded by shading
            for start, end, radius_mm, rgb in part:
                start_mm, end_mm = placed(np.array([start, end]), fingers_mm, from_deg)
                model.rod(start_mm, end_mm, radius_mm * width, tint(rgb, light), shadow=width == 1)
    return model


def nearest_side_deg(mat: Mat, at_mm: Point) -> float:
    """Return the direction of the edge from which a player would reach this point."""
    x_mm, y_mm = at_mm
    return min((y_mm, 262.0), (mat.depth_mm - y_mm, 82.0), (x_mm + 150, 172.0), (mat.width_mm - x_mm + 150, 352.0))[1]


def reach_model(mat: Mat, from_mm: Point, to_mm: Point, progress: float) -> Model:
    """Return the arm, `progress` of the way through coming in, carrying something and leaving."""
    side_deg = nearest_side_deg(mat, to_mm)
    away_mm = np.interp(progress, (0, 0.3, 0.7, 1), (260, 0, 0, 260))
    carried = np.interp(progress, (0.3, 0.7), (0, 1))
    over_mm = np.array(from_mm) * (1 - carried) + np.array(to_mm) * carried
    x_mm, y_mm, _ = placed(np.array([[away_mm - 25, 0]]), tuple(over_mm), side_deg)[0]
    return arm_model((x_mm, y_mm), side_deg, max(mat.width_mm, mat.depth_mm) + 400)
