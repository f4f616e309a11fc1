"""Draw what was read on the picture."""

from collections.abc import Sequence

import cv2
import numpy as np

from bus.messages import Preview
from calibration.camera import Array
from calibration.corners import corners_of
from calibration.table import TableFile
from vision.anchors import Fix
from vision.aruco import Tag
from vision.reader import Read, Refusal
from vision.untagged.finds import Find

Colour = tuple[int, int, int]

MAT_BGR, ANCHOR_BGR, DOUBTED_BGR, PIECE_BGR = (255, 255, 255), (255, 200, 40), (60, 60, 255), (60, 255, 120)
REFUSED_BGR, UNTAGGED_BGR = (0, 165, 255), (255, 80, 255)
SUBPIXEL_BITS = 4
PREVIEW_WIDTH_PX, PREVIEW_QUALITY = 960, 82
PLAIN_WIDTH_PX = 1920  # until the table is found, since players may have to tap its corners
CIRCLE = np.array([(np.cos(angle), np.sin(angle)) for angle in np.linspace(0, 2 * np.pi, 24, endpoint=False)])


def annotate(
    bgr: Array,
    table: TableFile,
    fix: Fix | None,
    reads: Sequence[Read],
    width_px: int | None = None,
    refusals: Sequence[Refusal] = (),
    finds: Sequence[Find] = (),
) -> Array:
    """Return a copy of the camera's picture with the mat, anchors, reads, refusals and finds on it.

    A mirrored one is put right.
    """
    canvas = _Canvas(cv2.flip(bgr, 1) if fix and fix.mirrored else bgr, width_px)
    if fix is None:
        return canvas.bgr
    corners_mm = corners_of(table.table)
    edge_mm = np.linspace(corners_mm, np.roll(corners_mm, -1, 0), 16, axis=1).reshape(-1, 2)
    canvas.line(fix.camera.project_at(edge_mm), MAT_BGR)
    anchors = [
        (Tag(n, quad), DOUBTED_BGR if n in fix.solution.left_out else ANCHOR_BGR) for n, quad in fix.corners_px.items()
    ]
    for refusal in refusals:
        canvas.ring(refusal.corners_px, REFUSED_BGR)
    for find in finds:
        canvas.line(fix.camera.project_at(find.at_mm + CIRCLE * find.base_mm / 2, find.floor_mm), UNTAGGED_BGR)
    canvas.tags([*anchors, *((Tag(read.id, read.corners_px), PIECE_BGR) for read in reads)])
    return canvas.bgr


def preview(
    bgr: Array,
    table: TableFile,
    fix: Fix | None,
    reads: Sequence[Read],
    refusals: Sequence[Refusal] = (),
    finds: Sequence[Find] = (),
) -> Preview:
    width_px = min(PREVIEW_WIDTH_PX if fix else PLAIN_WIDTH_PX, bgr.shape[1])
    picture = annotate(bgr, table, fix, reads, width_px, refusals, finds)
    return Preview(cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, PREVIEW_QUALITY])[1].tobytes())


def annotate_tags(bgr: Array, tags: Sequence[Tag]) -> Array:
    canvas = _Canvas(bgr, None)
    canvas.tags([(tag, PIECE_BGR) for tag in tags])
    return canvas.bgr


class _Canvas:
    def __init__(self, picture: Array, width_px: int | None) -> None:
        self.zoom = (width_px or picture.shape[1]) / picture.shape[1]
        size = (round(picture.shape[1] * self.zoom), max(1, round(picture.shape[0] * self.zoom)))
        resized = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
        self.bgr = cv2.cvtColor(resized, cv2.COLOR_GRAY2BGR) if resized.ndim == 2 else resized
        self.pen_px = max(1, round(max(size) / 1600))
        self.text_scale = max(0.35, max(size) / 4400)

    def line(self, points_px: Array, colour: Colour, pens: int = 1) -> None:
        points = np.clip((points_px + 0.5) * self.zoom - 0.5, -30_000, 30_000) * 2**SUBPIXEL_BITS
        width_px = pens * self.pen_px
        cv2.polylines(self.bgr, [points.astype(np.int32)], True, colour, width_px, cv2.LINE_AA, SUBPIXEL_BITS)

    def ring(self, corners_px: Array, colour: Colour) -> None:
        """Draw a bold ring with a black edge, so that it shows on any mat and on a phone."""
        middle_px, angles = corners_px.mean(0), np.linspace(0, 2 * np.pi, 24, endpoint=False)
        radius_px = max(1.6 * float(np.linalg.norm(corners_px[0] - middle_px)), 13 * self.pen_px / self.zoom)
        ring_px = middle_px + radius_px * np.column_stack([np.cos(angles), np.sin(angles)])
        self.line(ring_px, (0, 0, 0), pens=7)
        self.line(ring_px, colour, pens=3)

    def tags(self, tags: Sequence[tuple[Tag, Colour]]) -> None:
        """Draw outlines with a point on the side that each tag faces, and each id on the side where it hides least."""
        taken = np.zeros(self.bgr.shape[:2], np.uint8)
        boxes = []
        for tag, colour in tags:
            middle_px = tag.corners_px.mean(0)
            outline_px = middle_px + 1.2 * (tag.corners_px - middle_px)
            self.line(np.insert(outline_px, 1, middle_px + 1.7 * (outline_px[:2].mean(0) - middle_px), 0), colour)
            boxes.append(cv2.boundingRect((outline_px * self.zoom).astype(np.int32)))
            cv2.rectangle(taken, boxes[-1], 1, cv2.FILLED)
        for (tag, colour), box in zip(tags, boxes, strict=True):
            self._label(str(tag.id), colour, box, taken)

    def _label(self, text: str, colour: Colour, box: Sequence[int], taken: Array) -> None:
        font, (left, top, across, down) = cv2.FONT_HERSHEY_SIMPLEX, box
        width, height = (side + 2 for side in cv2.getTextSize(text, font, self.text_scale, self.pen_px)[0])
        xs, ys = (left + across, left - width, left + (across - width) // 2), (top - height, top + down)
        spots = [(x, top + (down - height) // 2) for x in xs[:2]] + [(x, y) for x in xs[::-1] for y in ys]
        spots = [(max(0, min(x, taken.shape[1] - width)), max(0, min(y, taken.shape[0] - height))) for x, y in spots]
        x, y = min(spots, key=lambda spot: int(taken[spot[1] : spot[1] + height, spot[0] : spot[0] + width].sum()))
        cv2.rectangle(taken, (x, y, width, height), 3, cv2.FILLED)
        cv2.rectangle(self.bgr, (x, y, width, height), (0, 0, 0), cv2.FILLED)
        cv2.putText(self.bgr, text, (x + 1, y + height - 2), font, self.text_scale, colour, self.pen_px, cv2.LINE_AA)
