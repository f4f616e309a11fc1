"""Solve a camera from the mat's four corners in a picture, for a table with no anchors."""

import cv2
import numpy as np

from calibration.adjust import USUAL_FOCAL_WIDTHS
from calibration.camera import Array, Camera, Lens
from calibration.table import TableFile
from storage.errors import InputError
from storage.shapes import Mat

CORNER_PX, TAPE_SHARE = 0.3, 0.03  # standard deviations
# Likewise, of the log focal length, the log pixel shape, and the centre's x and y in widths of the picture.
LENS_SPREADS = np.array([0.3, 0.04, 0.03, 0.03])
LEAST_SIDE_PX = 50


def corners_of(mat: Mat) -> Array:
    """Return a mat's corners in millimetres: south-west first, then anticlockwise."""
    return np.array([(0.0, 0.0), (mat.width_mm, 0.0), (mat.width_mm, mat.depth_mm), (0.0, mat.depth_mm)])


def camera_from_corners(table: TableFile, size_px: tuple[int, int], source: str, lens: Lens | None = None) -> Camera:
    seen_px, place = np.array(table.camera.corners_px, float), f"{source}, camera, corners_px"
    return camera_seeing(table.table, seen_px, size_px, place, lens, table.camera.height_mm)


def camera_seeing(
    mat: Mat, seen_px: Array, size_px: tuple[int, int], place: str, lens: Lens | None, height_mm: float | None = None
) -> Camera:
    """Four points fix the mat's plane, but not the lens. So the most ordinary lens that fits them is taken."""
    from scipy.optimize import least_squares  # slow to load, and tables with anchors do not need it

    _check(seen_px, size_px, place)
    corners_mm = np.column_stack([corners_of(mat), np.zeros(4)])
    lens = lens if lens and lens.size_px == size_px else None

    def lens_of(values: Array) -> Lens:
        focal_px = USUAL_FOCAL_WIDTHS * max(size_px) * np.exp(values[0])
        centre_px = (np.array(size_px) - 1) / 2 + values[2:] * max(size_px)
        return lens or Lens(size_px, (focal_px * np.exp(values[1]), focal_px), tuple(centre_px.tolist()))

    def camera_of(values: Array) -> Camera:
        return Camera(lens_of(values[6:]), tuple(values[:3].tolist()), tuple(values[3:6].tolist()))

    def misfit(values: Array) -> Array:
        errors = (camera_of(values).project(corners_mm) - seen_px).ravel() / CORNER_PX
        tape = (values[5] / height_mm - 1) / TAPE_SHARE if height_mm else 0.0
        return np.concatenate([errors, values[6:] / LENS_SPREADS, [tape]])

    rays = lens_of(np.zeros(4)).to_rays(seen_px)
    _, rotation, shift = cv2.solvePnP(corners_mm, rays, np.eye(3), np.zeros(4), flags=cv2.SOLVEPNP_SQPNP)
    position_mm = -cv2.Rodrigues(rotation)[0].T @ shift
    start = np.concatenate([rotation.ravel(), position_mm.ravel(), np.zeros(4)])
    return camera_of(least_squares(misfit, start, x_scale="jac").x)


def _check(corners_px: Array, size_px: tuple[int, int], place: str) -> None:
    if (np.abs(corners_px / size_px - 0.5) > 0.75).any():
        raise InputError(
            f"{place}: they lie far outside the picture, which is {size_px[0]}x{size_px[1]} pixels. "
            "Count pixels in that picture, from its top left."
        )
    sides_px = np.roll(corners_px, -1, 0) - corners_px
    next_px = np.roll(sides_px, -1, 0)
    turns = sides_px[:, 0] * next_px[:, 1] - sides_px[:, 1] * next_px[:, 0]
    if (turns >= 0).any():  # rows count downwards, so anticlockwise turns are negative
        raise InputError(f"{place}: list the mat's corners from the south-west one, anticlockwise as they are seen.")
    if np.linalg.norm(sides_px, axis=1).min() < LEAST_SIDE_PX:
        raise InputError(f"{place}: the mat is under {LEAST_SIDE_PX} pixels across. Let it fill the picture.")
