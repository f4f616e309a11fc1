"""Detect a lens whose distortion is too strong for the anchors alone to measure."""

from dataclasses import replace

import numpy as np

from calibration.camera import Array, Camera
from calibration.solve import Solution
from calibration.table import TableFile

WIDE_DISTORTION = 0.1  # an ordinary webcam that just sees the mat distorts its corners by less
MOST_EDGE_ERROR_MM = 5.0
DEVIATIONS = 2.0
UNMODELLED_SHARE = 0.025  # of the distortion: simulated fisheyes differ from the fitted curve by about this


def is_wide(table: TableFile, camera: Camera) -> bool:
    """Return whether the lens draws some part of the mat's edge well toward the picture's centre."""
    bent_px, straight_px = (
        np.linalg.norm(each.project_at(_edge_mm(table)) - camera.lens.centre_px, axis=1)
        for each in (camera, _straight(camera))
    )
    return bool((bent_px < (1 - WIDE_DISTORTION) * straight_px).any())


def edge_error_mm(table: TableFile, solution: Solution) -> float:
    """Estimate the position error at the mat's edge, from the other cameras that fit and the distortion's size."""
    edge_mm = _edge_mm(table)
    height_mm = max((group.height_mm for group in table.tags if group.mount != "terrain"), default=0.0)
    edge_px = solution.camera.project_at(edge_mm, height_mm)
    shifts_mm = np.array([rival.back_project(edge_px, height_mm) - edge_mm for rival in solution.rivals()])
    distortion_mm = np.linalg.norm(_straight(solution.camera).back_project(edge_px, height_mm) - edge_mm, axis=1)
    return float(np.hypot(DEVIATIONS * np.linalg.norm(shifts_mm, axis=(0, 2)), UNMODELLED_SHARE * distortion_mm).max())


def _straight(camera: Camera) -> Camera:
    return replace(camera, lens=replace(camera.lens, distortion=()))


def _edge_mm(table: TableFile) -> Array:
    """Return the mat's corners, and the middles of its sides."""
    shares = [(east, north) for east in (0, 0.5, 1) for north in (0, 0.5, 1) if (east, north) != (0.5, 0.5)]
    return np.asarray(np.array(shares) * (table.table.width_mm, table.table.depth_mm))
