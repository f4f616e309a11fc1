"""The simulated camera: where it hangs, and where a point lands in its picture."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from calibration.table import TableFile

Floats = NDArray[np.floating[Any]]
Image = NDArray[Any]
WIDEST_TANGENT_SQUARED = 1.4  # the distortion's polynomial folds back on itself far outside the picture


@dataclass(frozen=True)
class Viewpoint:
    size_px: tuple[int, int]
    position_mm: tuple[float, float, float]
    aim_mm: tuple[float, float]
    focal_px: float
    roll_deg: float = 0.0
    distortion: tuple[float, float] = (0.0, 0.0)  # radial terms of the second and fourth power; barrel is negative
    off_centre_px: tuple[float, float] = (0.0, 0.0)

    @cached_property
    def axes(self) -> Floats:
        """The camera's axes as rows: the picture's right, its down, and the line of sight."""
        ahead = np.array([*self.aim_mm, 0.0]) - self.position_mm
        ahead /= np.linalg.norm(ahead)
        roll = math.radians(self.roll_deg)
        right = np.cross(ahead, [-math.sin(roll), math.cos(roll), 0.0])
        right /= np.linalg.norm(right)
        return np.array([right, np.cross(ahead, right), ahead])

    @cached_property
    def _centre_px(self) -> Floats:
        return np.asarray((np.array(self.size_px) - 1) / 2 + self.off_centre_px)

    @property
    def px_per_mm(self) -> float:
        """The scale on the mat, in the middle of the picture."""
        return self.focal_px / math.dist(self.position_mm, (*self.aim_mm, 0.0))

    def project(self, points_mm: ArrayLike) -> Floats:
        seen = (np.asarray(points_mm, float) - self.position_mm) @ self.axes.T
        straight = seen[..., :2] / np.maximum(seen[..., 2:], 1.0)
        return np.asarray(straight * self._stretch(straight) * self.focal_px + self._centre_px)

    def ground(self, points_px: ArrayLike) -> Floats:
        """Return the point of the table top that each pixel sees."""
        bent = straight = (np.asarray(points_px, float) - self._centre_px) / self.focal_px
        for _ in range(12):
            straight = bent / self._stretch(straight)
        rays = straight @ self.axes[:2] + self.axes[2]
        reach = self.position_mm[2] / np.maximum(-rays[..., 2:], 0.05)
        spots_mm: Floats = np.array(self.position_mm[:2]) + rays[..., :2] * reach
        return spots_mm

    def _stretch(self, straight: Floats) -> Floats:
        squared = np.minimum((straight**2).sum(-1, keepdims=True), WIDEST_TANGENT_SQUARED)
        stretch: Floats = 1 + self.distortion[0] * squared + self.distortion[1] * squared**2
        return stretch

    def framing(self, table: TableFile, fill: float = 0.97, roof_mm: float = 0.0) -> Self:
        """Aim and zoom until the mat, its anchors and figures on a roof at its edge just fit."""
        mat = table.table
        wanted_mm = [
            (x, y, z) for x in (-10, mat.width_mm + 10) for y in (-10, mat.depth_mm + 10) for z in (0, roof_mm + 45)
        ]
        for anchor in table.anchors:
            x, y, reach = *anchor.at_mm, 0.75 * anchor.size_mm
            wanted_mm += [(x + dx, y + dy, 0) for dx in (-reach, reach) for dy in (-reach, reach)]
        view = self
        for _ in range(4):
            seen_px = view.project(wanted_mm)
            x, y = view.ground((seen_px.min(0) + seen_px.max(0)) / 2)
            view = replace(view, aim_mm=(float(x), float(y)))
        used = np.abs(view.project(wanted_mm) - view._centre_px).max(0) / (np.array(self.size_px) / 2)
        return replace(view, focal_px=view.focal_px * fill / float(used.max()))


def hang_camera(
    table: TableFile, size_px: tuple[int, int], height_mm: float, lean_deg: float = 0.0, from_deg: float = 270.0
) -> Viewpoint:
    """Return a camera that leans in over the middle of the mat from the compass direction `from_deg`.

    Not yet framed.
    """
    middle_mm = (table.table.width_mm / 2, table.table.depth_mm / 2)
    aside_mm, turn = height_mm * math.tan(math.radians(lean_deg)), math.radians(from_deg)
    position_mm = (middle_mm[0] + aside_mm * math.cos(turn), middle_mm[1] + aside_mm * math.sin(turn), height_mm)
    return Viewpoint(size_px, position_mm, middle_mm, focal_px=0.7 * size_px[0])
