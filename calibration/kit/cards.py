"""The kit's cut-out cards. Each is drawn round its tag's centre, with the tag's top up the page."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.boards import Charuco
from calibration.kit.pen import BLACK, INK, PALE, Pen
from calibration.table import Anchor, TagGroup
from storage.shapes import Mat

DISC_SHARE = 25 / 16  # a topper's width over its tag's
BASE_MM = 25.0
LABEL_MM = 5.0
ANCHOR_STRIP_MM = 11.0
ANCHOR_TICK_MM = 5.0
BOARD_SQUARE_MM = 32.0


@dataclass(frozen=True)
class Card:
    """A card's extent from its tag's centre, and the function that draws it."""

    name: str
    left_mm: float
    right_mm: float
    below_mm: float
    above_mm: float
    draw: Callable[[Pen], None]


def tag_card(codebook: cv2.aruco.Dictionary, group: TagGroup, number: int, name: str) -> Card:
    return (_topper if group.mount == "topper" else _flat)(codebook, group, number, name)


def _with_margin_mm(codebook: cv2.aruco.Dictionary, size_mm: float) -> float:
    """Return a tag's half-width with one cell of white margin, and a little more for the scissors."""
    return size_mm / 2 + size_mm / (codebook.markerSize + 2) + 0.3


def _topper(codebook: cv2.aruco.Dictionary, group: TagGroup, number: int, name: str) -> Card:
    """Make a topper: two discs on a hinge. The lower one, with the label, folds underneath."""
    radius_mm = group.size_mm * DISC_SHARE / 2 + 0.1

    def draw(pen: Pen) -> None:
        neck = math.radians(12)
        apart_mm = 2 * radius_mm * math.cos(neck) + 1
        turns = [-math.pi / 2 + neck + step * (math.tau - 2 * neck) / 72 for step in range(73)]
        upper = [(radius_mm * math.cos(turn), radius_mm * math.sin(turn)) for turn in turns]
        pen.shape([*upper, *((x_mm, -apart_mm - y_mm) for x_mm, y_mm in reversed(upper))], grey=PALE)
        pen.line((-2, -apart_mm / 2), (2, -apart_mm / 2), grey=PALE, dashed=True)
        pen.tag(codebook, number, (0, 0), group.size_mm)
        pen.text(str(number), (0, -apart_mm + radius_mm * 0.25), radius_mm * 0.4, bold=True)
        pen.disc((0, -apart_mm), 0.5, grey=PALE)
        pen.text(name, (0, -apart_mm - radius_mm * 0.42), radius_mm * 0.28, room_mm=radius_mm * 1.6)

    return Card(f"tag {number}", radius_mm, radius_mm, 3 * radius_mm + 0.5, radius_mm, draw)


def _flat(codebook: cv2.aruco.Dictionary, group: TagGroup, number: int, name: str) -> Card:
    """Make a token, a terrain tag, or a tab, which has a place for the base to be glued on."""
    half_mm = _with_margin_mm(codebook, group.size_mm)
    base_mm = BASE_MM / 2 if group.ahead_mm else 0.0
    low_mm, high_mm = min(-half_mm - LABEL_MM, group.ahead_mm), max(half_mm, group.ahead_mm)

    def draw(pen: Pen) -> None:
        pen.box((-half_mm, low_mm), (half_mm, high_mm), grey=PALE)
        if base_mm:
            pen.disc((0, group.ahead_mm), base_mm - 0.4, grey=PALE, fill=1.0)
            pen.text("base", (0, group.ahead_mm - 1), 2.5)
        pen.tag(codebook, number, (0, 0), group.size_mm)
        pen.text(f"{number} {name}", (0, -half_mm - LABEL_MM + 1.3), 3.0, room_mm=2 * half_mm - 2)

    side_mm = max(half_mm, base_mm)
    below_mm, above_mm = max(-low_mm, base_mm - group.ahead_mm), max(high_mm, group.ahead_mm + base_mm)
    return Card(f"tag {number}", side_mm, side_mm, below_mm, above_mm, draw)


def anchor_card(codebook: cv2.aruco.Dictionary, anchor: Anchor, mat: Mat) -> Card:
    """Make an anchor's card.

    Where the anchor lies just off the mat's side, the card's edges meet the mat's, so nothing is measured.
    """
    (x_mm, y_mm), half_mm = anchor.at_mm, _with_margin_mm(codebook, anchor.size_mm)
    toward = -1 if x_mm > mat.width_mm / 2 else 1  # the label is on the side nearer the middle of the mat
    off_mat_mm = -x_mm if toward == 1 else x_mm - mat.width_mm
    butts = half_mm + ANCHOR_STRIP_MM <= off_mat_mm <= half_mm + 3 * ANCHOR_STRIP_MM
    inner_mm, outer_mm = off_mat_mm if butts else half_mm + ANCHOR_STRIP_MM, half_mm + 2
    off_end_mm = min(y_mm, mat.depth_mm - y_mm)
    level = butts and half_mm + ANCHOR_TICK_MM <= off_end_mm <= half_mm + 3 * ANCHOR_TICK_MM
    end_mm = off_end_mm if level else half_mm + ANCHOR_TICK_MM
    place = f"Marks cross at {x_mm:g}, {y_mm:g} mm"
    if level:
        place = "Bottom edge level with the mat's" if y_mm < mat.depth_mm / 2 else "Top edge level with the mat's"
    elif butts:
        place = f"Mark {y_mm:g} mm from the south edge"

    def draw(pen: Pen) -> None:
        pen.box((-toward * outer_mm, -end_mm), (toward * inner_mm, end_mm), grey=PALE)
        pen.tag(codebook, anchor.id, (0, 0), anchor.size_mm)
        for way in (-1, 1):
            pen.line((0, way * (half_mm + 1)), (0, way * end_mm), grey=PALE)
        pen.line((-toward * (half_mm + 0.5), 0), (-toward * outer_mm, 0), grey=PALE)
        pen.shape([(toward * inner_mm, 0), *((toward * (inner_mm - 2.5), side) for side in (-1.3, 1.3))], fill=INK)
        pen.text("north", (toward * 7, half_mm + 1.2), 2.8)
        pen.shape(
            [(toward * 14 - 1.3, half_mm + 1.2), (toward * 14 + 1.3, half_mm + 1.2), (toward * 14, half_mm + 3.8)],
            fill=INK,
        )
        pen.text(
            f"Anchor {anchor.id}",
            (toward * 2, -half_mm - 3.8),
            3.2,
            align="left" if toward == 1 else "right",
            bold=True,
        )
        with pen.at(toward * (half_mm + 1), 0, 90 * toward):
            edge = f"This side against the mat's {'west' if toward == 1 else 'east'} edge" if butts else ""
            pen.text(place, (0, -3), 2.5, room_mm=2 * end_mm - 4)
            pen.text(edge, (0, -6.5), 2.5, room_mm=2 * end_mm - 4)

    left_mm, right_mm = (outer_mm, inner_mm) if toward == 1 else (inner_mm, outer_mm)
    return Card(f"anchor {anchor.id}", left_mm, right_mm, end_mm, end_mm, draw)


def board_card(charuco: Charuco) -> Card:
    board, (columns, rows) = charuco.board(), charuco.squares
    half_width_mm, half_height_mm = columns * BOARD_SQUARE_MM / 2, rows * BOARD_SQUARE_MM / 2
    centres = np.mean(board.getObjPoints(), axis=1)
    tags = {(int(x), int(y)): int(number) for (x, y, _), number in zip(centres, np.ravel(board.getIds()), strict=True)}

    def draw(pen: Pen) -> None:
        for column in range(columns):
            for row in range(rows):
                x_mm, y_mm = (
                    (column + 0.5) * BOARD_SQUARE_MM - half_width_mm,
                    half_height_mm - (row + 0.5) * BOARD_SQUARE_MM,
                )
                if (column, row) in tags:
                    pen.tag(board.getDictionary(), tags[column, row], (x_mm, y_mm), BOARD_SQUARE_MM * charuco.tag_share)
                else:
                    half_mm = BOARD_SQUARE_MM / 2
                    pen.box((x_mm - half_mm, y_mm - half_mm), (x_mm + half_mm, y_mm + half_mm), grey=None, fill=BLACK)

    return Card("the lens board", half_width_mm, half_width_mm, half_height_mm, half_height_mm + 8, draw)
