"""A screen that lies flat and is the table. It shows the mat in its middle, and the kit's anchors on either side."""

import math
from typing import Annotated

from msgspec import Meta, structs

from calibration.projection import Projection
from calibration.table import ANCHOR_MM, ANCHOR_OUTSET_MM
from storage.errors import InputError
from storage.shapes import MAX_TABLE_MM, Mat, Record

CARD_MM = ANCHOR_MM + 20.0  # an anchor with its white border
MARGIN_MM = ANCHOR_OUTSET_MM + CARD_MM / 2
LEAST_MAT_MM = 225.0  # three cards fit along it
SHAPE_TOLERANCE = 0.005

Side = Annotated[float, Meta(ge=1, le=MAX_TABLE_MM)]


class Screen(Record, frozen=True):
    """The size of its picture."""

    width_mm: Side
    height_mm: Side

    def largest_mat(self, like: Mat) -> Mat:
        """Return the mat that fills the room between the anchors, in whole squares."""
        step_mm = like.square_mm or 1.0
        width_mm, depth_mm = (
            round(math.floor(room_mm / step_mm + 1e-6) * step_mm, 2)
            for room_mm in (self.width_mm - 2 * MARGIN_MM, self.height_mm)
        )
        if min(width_mm, depth_mm) < LEAST_MAT_MM:
            raise InputError(
                f"A screen of {self.width_mm / 10:.0f} by {self.height_mm / 10:.0f} cm has no room for a mat and its "
                "anchors. Check the size and its unit."
            )
        return structs.replace(like, width_mm=width_mm, depth_mm=depth_mm)

    def is_filled_by(self, screen_px: tuple[int, int]) -> bool:
        """Return whether a page has the screen's shape. One in a window does not, and its scale is unknown."""
        return abs(screen_px[0] / screen_px[1] * self.height_mm / self.width_mm - 1) <= SHAPE_TOLERANCE

    def projection(self, mat: Mat, screen_px: tuple[int, int]) -> Projection:
        px_per_mm = screen_px[0] / self.width_mm
        west_px = (screen_px[0] - mat.width_mm * px_per_mm) / 2
        south_px = (screen_px[1] + mat.depth_mm * px_per_mm) / 2
        return Projection(screen_px, (px_per_mm, 0.0, west_px, 0.0, -px_per_mm, south_px, 0.0, 0.0, 1.0))
