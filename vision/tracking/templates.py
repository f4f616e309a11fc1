"""Template matching, which checks that a tag is still in place far more cheaply than reading it."""

from typing import NamedTuple

import cv2
import numpy as np

from calibration.camera import Array

MARGIN_SHARE = 0.08
SQUARE = np.array([[0, 0], [1, 0], [1, 1]])


class Likeness(NamedTuple):
    score: float  # correlation, at the best offset
    offset_px: float
    sharpness: float  # against the template's own


class TagTemplate:
    def __init__(self, grey: Array, corners_px: Array, samples: int = 16, slack: int = 1) -> None:
        """Cut a template from a frame. `slack` is how many samples away a match is looked for."""
        self._samples, self._slack = samples, slack
        self.move_to(corners_px)
        self._face = self._cut(grey)[slack:-slack, slack:-slack].copy()
        self._sharpness = _sharpness(self._face)

    def move_to(self, corners_px: Array) -> None:
        on_patch = self._slack - 0.5 + self._samples * (MARGIN_SHARE + SQUARE) / (1 + 2 * MARGIN_SHARE)
        self._warp = cv2.getAffineTransform(on_patch.astype(np.float32), corners_px[:3].astype(np.float32))

    def likeness(self, grey: Array) -> Likeness:
        patch = self._cut(grey)
        scores = cv2.matchTemplate(patch, self._face, cv2.TM_CCOEFF_NORMED)
        _, score, _, (x, y) = cv2.minMaxLoc(scores)
        offset = np.array([x + _peak(scores[y], x), y + _peak(scores[:, x], y)]) - self._slack
        sharpness = _sharpness(patch[y : y + self._samples, x : x + self._samples]) / self._sharpness
        return Likeness(score, float(np.hypot(*(self._warp[:, :2] @ offset))), sharpness)

    def same_face(self, grey: Array) -> float:
        """Return the correlation of the inner cells alone. All tags have the same frame."""
        patch, rim = self._cut(grey), self._samples // 4
        inner = np.s_[rim:-rim, rim:-rim]
        return float(cv2.matchTemplate(patch[inner], self._face[inner], cv2.TM_CCOEFF_NORMED).max())

    def best_trace(self, grey: Array) -> float:
        """Return the best correlation of a half or a blurred whole, which is high for a half-hidden or blurred tag."""
        patch, half, slack = self._cut(grey), self._samples // 2, 2 * self._slack
        pairs = [
            (now[start : start + half + slack], then[start : start + half])
            for now, then in ((patch, self._face), (patch.T, self._face.T))
            for start in (0, half)
        ]
        pairs += [(patch, cv2.GaussianBlur(self._face, (0, 0), blur)) for blur in (1.2, 2.4)]
        return max(float(cv2.matchTemplate(now, then, cv2.TM_CCOEFF_NORMED).max()) for now, then in pairs)

    def _cut(self, grey: Array) -> Array:
        side = self._samples + 2 * self._slack
        return cv2.warpAffine(grey, self._warp, (side, side), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)


def _peak(scores: Array, index: int) -> float:
    """Return how far the top of a parabola through three scores lies from the middle one."""
    if not 0 < index < len(scores) - 1:
        return 0.0
    before, at, after = scores[index - 1 : index + 2].tolist()
    return float((after - before) / max(2 * (2 * at - before - after), 1e-6))


def _sharpness(patch: Array) -> float:
    fine = cv2.meanStdDev(cv2.Laplacian(patch, cv2.CV_32F, ksize=3))[1]
    return float(fine[0, 0] + 1e-3) / float(cv2.meanStdDev(patch)[1][0, 0] + 1e-3)
