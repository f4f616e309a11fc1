"""The mat's corners in the camera's picture, which stand in for anchors."""

from msgspec import structs

from calibration.corners import camera_from_corners
from calibration.table import TableFile
from companion.guide.setup import Setup
from storage.errors import InputError
from storage.shapes import Spot

Corners = tuple[Spot, Spot, Spot, Spot]


def with_corners(setup: Setup, corners_px: Corners | None) -> Setup:
    """A nudge is measured from the anchors, so corners do without it."""
    camera = structs.replace(setup.camera, corners_px=corners_px)
    return structs.replace(setup, camera=camera, nudge_mm=(0.0, 0.0) if corners_px else setup.nudge_mm)


def found_by_corners(table: TableFile, corners_px: Corners, size_px: tuple[int, int] | None) -> TableFile:
    """Return the table with these corners and no anchors. Raises `InputError` if they give no camera."""
    if size_px is None:
        raise InputError("The camera has sent no picture yet. Wait for one, then tap the corners on it.")
    table = structs.replace(table, anchors=(), camera=structs.replace(table.camera, corners_px=corners_px))
    camera_from_corners(table, size_px, "The table")
    return table
