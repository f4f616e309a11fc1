"""Draw what was read on the picture."""

from collections.abc import Sequence

import cv2
import numpy as np

from calibration.camera import Array
from calibration.table import TableFile
from vision.anchors import Fix
from vision.aruco import Tag
from vision.reader import Read

Colour = tuple[int, int, int]

MAT_BGR, ANCHOR_BGR, DOUBTED_BGR, PIECE_BGR = (255, 255, 255), (255, 200, 40), (60, 60, 255), (60, 255, 120)
SUBPIXEL_BITS = 4


def annotate(
    bgr: Array, table: TableFile, fix: Fix | None, reads: Sequence[Read], width_px: int | None = None
) -> Array:
    """A copy of the camera's picture with the mat, anchors and reads on it. A mirrored one is put right first."""
    canvas = _Canvas(cv2.flip(bgr, 1) if fix and fix.mirrored else bgr, width_px)
    if fix is None:
        return canvas.bgr
    corners_mm = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * (table.table.width_mm, table.table.depth_mm)
    edge_mm = np.linspace(corners_mm, np.roll(corners_mm, -1, 0), 16, axis=1).reshape(-1, 2)
    canvas.line(fix.camera.project_at(edge_mm), MAT_BGR)
    for number, corners_px in fix.corners_px.items():
        canvas.tag(number, corners_px, DOUBTED_BGR if number in fix.solution.left_out else ANCHOR_BGR)
    for read in reads:
        canvas.tag(read.id, read.corners_px, PIECE_BGR)
    return canvas.bgr


def annotate_tags(bgr: Array, tags: Sequence[Tag]) -> Array:
    canvas = _Canvas(bgr, None)
    for tag in tags:
        canvas.tag(tag.id, tag.corners_px, PIECE_BGR)
    return canvas.bgr


class _Canvas:
    def __init__(self, picture: Array, width_px: int | None) -> None:
        self.zoom = (width_px or picture.shape[1]) / picture.shape[1]
        size = (round(picture.shape[1] * self.zoom), max(1, round(picture.shape[0] * self.zoom)))
        resized = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
        self.bgr = cv2.cvtColor(resized, cv2.COLOR_GRAY2BGR) if resized.ndim == 2 else resized
        self.pen_px = max(1, round(max(size) / 1600))
        self.text_scale = max(0.35, max(size) / 4400)

    def line(self, points_px: Array, colour: Colour) -> None:
        points = np.clip((points_px + 0.5) * self.zoom - 0.5, -30_000, 30_000) * 2**SUBPIXEL_BITS
        cv2.polylines(self.bgr, [points.astype(np.int32)], True, colour, self.pen_px, cv2.LINE_AA, SUBPIXEL_BITS)

    def tag(self, number: int, corners_px: Array, colour: Colour) -> None:
        """An outline with a point on the side that the tag faces, and its id beside it."""
        middle_px = corners_px.mean(0)
        outline_px = middle_px + 1.2 * (corners_px - middle_px)
        self.line(np.insert(outline_px, 1, middle_px + 1.7 * (outline_px[:2].mean(0) - middle_px), 0), colour)
        text, font = str(number), cv2.FONT_HERSHEY_SIMPLEX
        (width, height), _ = cv2.getTextSize(text, font, self.text_scale, self.pen_px)
        x, y = int(outline_px[:, 0].max() * self.zoom) + 3, int(middle_px[1] * self.zoom) + height // 2
        cv2.rectangle(self.bgr, (x - 1, y - height), (x + width, y + 1), (0, 0, 0), cv2.FILLED)
        cv2.putText(self.bgr, text, (x, y), font, self.text_scale, colour, self.pen_px, cv2.LINE_AA)
