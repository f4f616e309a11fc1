"""The projector's model: from points on or above the table to its screen, and back.

Screen pixels are the browser's: they count from the top left corner of the top left one.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import cv2
import numpy as np
from numpy.typing import ArrayLike

from calibration.camera import Array

SHARE_STEPS = 40


@dataclass(frozen=True)
class Projection:
    screen_px: tuple[int, int]
    table_to_screen: tuple[float, ...]  # a homography, row by row, scaled so that what it lights has a positive weight
    lens_mm: tuple[float, float, float] | None = None  # without it, heights are left out

    @classmethod
    def through(cls, screen_px: tuple[int, int], points_mm: ArrayLike, points_px: ArrayLike) -> Self:
        """Return the projection that takes four places on the table to four on the screen."""
        places_mm = np.asarray(points_mm, np.float32)
        matrix = cv2.getPerspectiveTransform(places_mm, np.asarray(points_px, np.float32))
        return cls.of(screen_px, matrix, places_mm.mean(0))

    @classmethod
    def of(cls, screen_px: tuple[int, int], matrix: Array, lit_mm: Sequence[float] | Array) -> Self:
        """Scale a homography so that a place that it lights has a weight of one."""
        return cls(screen_px, tuple((matrix / (matrix[2] @ (*lit_mm, 1.0))).ravel().tolist()))

    @cached_property
    def matrix(self) -> Array:
        return np.array(self.table_to_screen, float).reshape(3, 3)

    def on_ground(self, points_mm: ArrayLike, height_mm: ArrayLike = 0.0) -> Array:
        """Return where the rays through points (..., 2) at a height would meet the bare table."""
        places_mm = np.asarray(points_mm, float)
        if self.lens_mm is None:
            return places_mm
        *nadir_mm, above_mm = self.lens_mm
        stretch = above_mm / np.maximum(above_mm - np.asarray(height_mm, float), 1.0)
        return np.asarray(nadir_mm + (places_mm - nadir_mm) * stretch[..., None])

    def to_screen(self, points_mm: ArrayLike, height_mm: ArrayLike = 0.0) -> Array:
        return transformed(self.matrix, self.on_ground(points_mm, height_mm))

    def reaches(self, points_mm: ArrayLike) -> Array:
        """Return which points (..., 2) of the bare table the screen lights."""
        spots_px = self.to_screen(points_mm)
        return np.asarray(((spots_px >= 0) & (spots_px <= self.screen_px)).all(-1))

    def mat_share(self, width_mm: float, depth_mm: float) -> float:
        """Return the share of a mat that the screen lights."""
        shares = (np.arange(SHARE_STEPS) + 0.5) / SHARE_STEPS
        return float(self.reaches(np.stack(np.meshgrid(shares * width_mm, shares * depth_mm), -1)).mean())

    def to_table(self, points_px: ArrayLike) -> Array:
        """Return where screen pixels (..., 2) fall on the bare table."""
        return transformed(np.linalg.inv(self.matrix), points_px)


def transformed(homography: Array, points: ArrayLike) -> Array:
    """Apply a homography to points (..., 2). What lies beyond its horizon lands very far away."""
    weighted = np.asarray(points, float) @ homography[:, :2].T + homography[:, 2]
    return np.asarray(weighted[..., :2] / np.maximum(weighted[..., 2:], 1e-9))
