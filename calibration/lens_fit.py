"""Calibrate a lens from views of a board, and refuse a set of views that does not determine it."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.boards import BoardView
from calibration.camera import Array, Lens
from storage.errors import InputError

FEWEST_VIEWS = 3
FEWEST_DEG_BETWEEN_VIEWS, GOOD_DEG_BETWEEN_VIEWS = 2.0, 15.0
WORST_FOCAL_SHARE, GOOD_FOCAL_SHARE = 0.08, 0.015
WORST_RMS_SHARE = 0.002  # of the picture's longer side
OUTLIER_TIMES = 4.0
GOOD_REACH = 0.6


@dataclass(frozen=True)
class LensFit:
    lens: Lens
    rms_px: float
    focal_error_px: float  # one standard deviation
    view_errors_px: tuple[float, ...]
    tilt_deg: float  # the widest angle between the board's planes
    reach: float  # how far the board got from the picture's centre toward its corners, from 0 to 1
    used: tuple[int, ...]

    @property
    def doubts(self) -> list[str]:
        """Reasons to distrust the fit despite a low rms. A bad lens places figures worse than no lens file."""
        found = []
        if self.tilt_deg < GOOD_DEG_BETWEEN_VIEWS or self.focal_error_px > GOOD_FOCAL_SHARE * self.lens.focal_px[0]:
            found.append("The views are much alike, so the focal length is unsure. Tilt the board by about 30 degrees.")
        if self.reach < GOOD_REACH:
            found.append("The board never came near the picture's corners, where the lens bends most. Show it there.")
        return found


def fit_lens(views: Sequence[BoardView], size_px: tuple[int, int]) -> LensFit:
    """Calibrate a lens. A view that fits far worse than the rest, from blur or a warped board, is left out."""
    if len(views) < FEWEST_VIEWS:
        raise InputError(
            f"The board was found in {len(views)} of the pictures, and a lens needs {FEWEST_VIEWS} or more. "
            "Take about ten, with the whole board in view and tilted a different way in each."
        )
    fit = _fit(views, tuple(range(len(views))), size_px)
    while len(fit.used) > FEWEST_VIEWS and max(fit.view_errors_px) > OUTLIER_TIMES * max(
        np.median(fit.view_errors_px), 0.1
    ):
        worst = fit.used[int(np.argmax(fit.view_errors_px))]
        fit = _fit(views, tuple(index for index in fit.used if index != worst), size_px)
    if fit.rms_px > WORST_RMS_SHARE * max(size_px):
        raise InputError(
            f"No lens fits these pictures: the corners are {fit.rms_px:.1f} pixels out. "
            "Glue the board to something flat, hold it still, and use one camera at one zoom and focus."
        )
    if fit.tilt_deg < FEWEST_DEG_BETWEEN_VIEWS or not fit.focal_error_px < WORST_FOCAL_SHARE * fit.lens.focal_px[0]:
        raise InputError(
            "These pictures are too alike to measure the lens. "
            "Bring the board nearer, and tilt it by about 30 degrees, a different way in each."
        )
    return fit


def _fit(views: Sequence[BoardView], used: tuple[int, ...], size_px: tuple[int, int]) -> LensFit:
    plans = [np.column_stack([views[i].plan, np.zeros(len(views[i].plan))]).astype(np.float32) for i in used]
    corners_px = [views[i].corners_px.astype(np.float32) for i in used]
    centre_px = np.array(size_px) / 2
    reach = float(np.linalg.norm(np.vstack(corners_px) - centre_px, axis=1).max() / np.linalg.norm(centre_px))
    try:
        rms_px, matrix, terms, rotation_vectors, _, errors, _, view_errors_px = cv2.calibrateCameraExtended(
            plans, corners_px, size_px, np.eye(3), np.zeros(5)
        )
    except cv2.error:
        raise InputError("These pictures cannot measure the lens. Tilt the board a different way in each.") from None
    (fx, _, cx), (_, fy, cy), _ = matrix.tolist()
    return LensFit(
        lens=Lens(size_px, (fx, fy), (cx, cy), tuple(terms.ravel().tolist())),
        rms_px=float(rms_px),
        focal_error_px=float(errors.ravel()[0]),
        view_errors_px=tuple(view_errors_px.ravel().tolist()),
        tilt_deg=_widest_angle_deg(rotation_vectors),
        reach=reach,
        used=used,
    )


def _widest_angle_deg(rotation_vectors: Sequence[Array]) -> float:
    normals = np.array([cv2.Rodrigues(rotation_vector)[0][:, 2] for rotation_vector in rotation_vectors])
    return float(np.degrees(np.arccos(np.clip(abs(normals @ normals.T).min(), 0, 1))))
