"""Tell, from a tiny copy of each frame, when the table has changed and come to rest."""

import math

import cv2
import numpy as np

from calibration.camera import Array, Camera
from calibration.corners import corners_of
from storage.shapes import Mat
from vision.untagged.features import LOGS

CELL_MM, MARGIN_MM = 7.0, 60.0
STIRRED_LOG, FEWEST_CELLS = 0.09, 3


class Stillness:
    def __init__(self, mat: Mat, camera: Camera) -> None:
        self.camera = camera
        corners_px = camera.project_at(corners_of(mat) + MARGIN_MM * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]))
        (left, top), (right, bottom) = np.clip([corners_px.min(0), corners_px.max(0)], 0, camera.size_px).astype(int)
        cell_px = CELL_MM * camera.px_per_mm((mat.width_mm / 2, mat.depth_mm / 2))
        self._halvings = max(round(math.log2(cell_px)), 0)
        step = 2**self._halvings
        self._crop = np.s_[top : bottom - (bottom - top) % step, left : right - (right - left) % step]
        self._last: Array | None = None
        self._settled: Array | None = None
        self._stirred_at = 0.0

    def see(self, picture: Array, t: float) -> float:
        """Return for how many seconds nothing has moved."""
        small = picture[self._crop]
        for _ in range(self._halvings):
            small = cv2.resize(small, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        logs = cv2.LUT(small, LOGS)
        if self._last is None or _differ(logs, self._last):
            self._stirred_at = t
        self._last = logs
        return t - self._stirred_at

    @property
    def has_changed(self) -> bool:
        """Whether the newest frame differs from the one at which `settle` was called."""
        return self._last is None or self._settled is None or _differ(self._last, self._settled)

    def settle(self) -> None:
        self._settled = self._last


def _differ(one: Array, other: Array) -> bool:
    change = cv2.subtract(one, other)
    exposure = np.median(change[::5, ::5].reshape(-1, 3), 0)
    blue, green, red = cv2.split(np.abs(change - exposure))
    return bool(np.count_nonzero(cv2.max(cv2.max(blue, green), red) > STIRRED_LOG) >= FEWEST_CELLS)
