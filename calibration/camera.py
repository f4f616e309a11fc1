"""The camera model: from points on or above the table to pixels, and back.

Pixels count from the centre of the top left one, as in OpenCV.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]

DISTORTION_TERMS = 8


@dataclass(frozen=True)
class Lens:
    """Intrinsics for one picture size. `distortion` is OpenCV's k1, k2, p1, p2, k3, k4, k5, k6, or the first few."""

    size_px: tuple[int, int]
    focal_px: tuple[float, float]
    centre_px: tuple[float, float]
    distortion: tuple[float, ...] = ()

    @property
    def matrix(self) -> Array:
        (fx, fy), (cx, cy) = self.focal_px, self.centre_px
        return np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]], float)

    @property
    def pixel_shape(self) -> float:
        """The pixel aspect ratio, width over height. It is 1 unless the picture is stretched."""
        return self.focal_px[0] / self.focal_px[1]

    @property
    def terms(self) -> tuple[float, ...]:
        return (*self.distortion, *(0.0,) * DISTORTION_TERMS)[:DISTORTION_TERMS]

    def to_pixels(self, rays: Array) -> Array:
        """Project rays to pixels. A ray is (x / z, y / z) in the camera's frame."""
        gain, slide = self._distort(rays)
        return np.asarray((rays * gain + slide) * self.focal_px + self.centre_px)

    def to_rays(self, points_px: Array) -> Array:
        rays = distorted = (points_px - self.centre_px) / self.focal_px
        for _ in range(40):
            gain, slide = self._distort(rays)
            rays, before = (distorted - slide) / gain, rays
            if not (np.abs(rays - before) > 1e-7).any():
                break
        return np.asarray(rays)

    def _distort(self, rays: Array) -> tuple[Array, Array | float]:
        p1, p2 = self.terms[2:4]
        x, y = rays[..., :1], rays[..., 1:]
        r2 = np.minimum(x * x + y * y, self._fold_r2)
        if not (p1 or p2):
            return self._gain(r2), 0.0
        slide = [2 * p1 * x * y + p2 * (r2 + 2 * x * x), p1 * (r2 + 2 * y * y) + 2 * p2 * x * y]
        return self._gain(r2), np.concatenate(slide, -1) * (r2 < self._fold_r2)

    def _gain(self, r2: Array) -> Array:
        k1, k2, _, _, k3, k4, k5, k6 = self.terms
        gain = 1 + r2 * (k1 + r2 * (k2 + r2 * k3))
        return gain / (1 + r2 * (k4 + r2 * (k5 + r2 * k6))) if k4 or k5 or k6 else gain

    @cached_property
    def _fold_r2(self) -> float:
        """The squared radius at which distortion is capped, since the polynomial folds back beyond it."""
        radii = np.linspace(0, 3, 151)
        least_slope = 0.05 if self.terms[5] else 0.2  # a fisheye's rational model flattens without folding
        folded = np.diff(radii * self._gain(radii**2)) < least_slope * radii[1]
        return float(radii[folded.argmax() if folded.any() else -1] ** 2)


@dataclass(frozen=True)
class Camera:
    """A lens and its pose. `rotation_vector` is the Rodrigues vector from the table's frame to the camera's."""

    lens: Lens
    rotation_vector: tuple[float, float, float]
    position_mm: tuple[float, float, float]

    @property
    def size_px(self) -> tuple[int, int]:
        return self.lens.size_px

    @cached_property
    def rotation(self) -> Array:
        return cv2.Rodrigues(np.array(self.rotation_vector, float))[0]

    @property
    def lean_deg(self) -> float:
        """The angle between the optical axis and straight down."""
        return float(np.degrees(np.arccos(np.clip(-self.rotation[2, 2], -1, 1))))

    def project(self, points_mm: ArrayLike) -> Array:
        """Project points (..., 3) to pixels (..., 2). What lies behind the camera lands far outside the picture."""
        seen = (np.asarray(points_mm, float) - self.position_mm) @ self.rotation.T
        return self.lens.to_pixels(seen[..., :2] / np.maximum(seen[..., 2:], 1e-3))

    def project_at(self, points_mm: ArrayLike, height_mm: ArrayLike = 0.0) -> Array:
        """Project points (..., 2) at a height to pixels (..., 2). This is the inverse of `back_project`."""
        flat_mm = np.asarray(points_mm, float)
        heights_mm = np.broadcast_to(np.asarray(height_mm, float), flat_mm.shape[:-1])
        return self.project(np.concatenate([flat_mm, heights_mm[..., None]], -1))

    def back_project(self, points_px: ArrayLike, height_mm: ArrayLike = 0.0) -> Array:
        """Back-project pixels (..., 2) to table coordinates at a height. Rays above the horizon land very far away."""
        rays = self.lens.to_rays(np.asarray(points_px, float)) @ self.rotation[:2] + self.rotation[2]
        drop_mm = self.position_mm[2] - np.asarray(height_mm, float)
        reach = drop_mm / np.maximum(-rays[..., 2], 1e-6)
        return np.asarray(self.position_mm[:2] + rays[..., :2] * reach[..., None])

    def jacobian(self, at_mm: ArrayLike, height_mm: ArrayLike = 0.0) -> Array:
        """Return the matrices (..., 2, 2) that turn a small step in mm into one in pixels."""
        steps_mm = np.asarray(at_mm, float)[..., None, :] + [[0.5, 0], [0, 0.5], [-0.5, 0], [0, -0.5]]
        ends_px = self.project_at(steps_mm, np.asarray(height_mm, float)[..., None])
        return np.swapaxes(ends_px[..., :2, :] - ends_px[..., 2:, :], -1, -2)

    def px_per_mm(self, at_mm: ArrayLike, height_mm: float = 0.0) -> float:
        """Return the picture's scale at one point: the geometric mean over directions."""
        return float(np.sqrt(abs(np.linalg.det(self.jacobian(at_mm, height_mm)))))
