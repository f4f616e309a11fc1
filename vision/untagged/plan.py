"""Plan views of the table, at the scale that the network expects."""

import math
from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np

from calibration.camera import Array, Camera
from calibration.table import TableFile
from storage.shapes import Mat
from vision.untagged.features import BASE_PX
from vision.untagged.finds import Find, usual_base_mm

MARGIN_PX = 20  # a figure at the mat's edge leans out over it
MESH_PX = 8  # the camera model is asked at this spacing. The network needs sides that are multiples of it too
FINEST_SCALE_MM = 20.0  # smaller bases are looked for at this one's scale, since cameras have no more detail to give
MOST_PLAN_PX = 4_000_000

Window = tuple[slice, slice]  # rows and columns


class Plan:
    """Columns run east and rows north."""

    def __init__(self, mat: Mat, mm_per_px: float) -> None:
        self.mat, self.mm_per_px = mat, mm_per_px
        sides_px = (side_mm / mm_per_px + 2 * MARGIN_PX for side_mm in (mat.width_mm, mat.depth_mm))
        self.columns, self.rows = (math.ceil(side_px / MESH_PX) * MESH_PX for side_px in sides_px)
        self.shape = self.rows, self.columns

    def to_mm(self, points_px: Array) -> Array:
        return np.asarray((points_px - MARGIN_PX) * self.mm_per_px)

    def to_px(self, points_mm: Array) -> Array:
        return np.asarray(points_mm / self.mm_per_px + MARGIN_PX)

    def mesh_px(self, step_px: int = MESH_PX, rim: int = 0, shape: Sequence[int] | None = None) -> Array:
        """Return the middles (rows, columns, 2) of the plan's blocks, with `rim` more all round."""
        ys, xs = (np.arange(-rim, side // step_px + rim) for side in shape or self.shape)
        return np.stack(np.meshgrid(xs, ys), -1) * step_px + (step_px - 1) / 2

    def view(self, picture: Array, camera: Camera, shift: Array | None = None) -> Array:
        """Rectify a picture. `shift` is a homography from the plan to where things really show in this view."""
        mesh_px = self.mesh_px(rim=1)
        sources_px = camera.project_at(
            self.to_mm(mesh_px if shift is None else cv2.perspectiveTransform(mesh_px, shift))
        )
        surplus = float(np.median(np.linalg.norm(np.diff(sources_px, axis=1), axis=2))) / MESH_PX
        while surplus > 2.2:
            picture, sources_px, surplus = cv2.pyrDown(picture), sources_px / 2, surplus / 2
        if surplus > 1.3:  # or fine print would differ between two views of it
            picture = cv2.GaussianBlur(picture, (3, 3), 0.35 * surplus)
        dense_px = cv2.resize(sources_px.astype(np.float32), None, fx=MESH_PX, fy=MESH_PX)
        inner_px = dense_px[MESH_PX:-MESH_PX, MESH_PX:-MESH_PX]
        return cv2.remap(picture, inner_px, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)

    def rescaled(self, view: Array, own_plan: "Plan") -> Array:
        """Return a view that was made on another plan of this mat."""
        zoom = self.mm_per_px / own_plan.mm_per_px
        to_own = np.array([(zoom, 0, MARGIN_PX * (1 - zoom)), (0, zoom, MARGIN_PX * (1 - zoom))])
        flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(view, to_own, (self.columns, self.rows), flags=flags, borderMode=cv2.BORDER_REPLICATE)

    def on_mat(self, plane: Array) -> Array:
        columns, rows = self.to_px(np.array([self.mat.width_mm, self.mat.depth_mm])).astype(int)
        return plane[MARGIN_PX:rows, MARGIN_PX:columns]

    def window_round(self, mask: Array, spare_px: int) -> Window:
        left, top, width, height = cv2.boundingRect(mask.view(np.uint8))
        starts = np.maximum(np.subtract((top, left), spare_px), 0) // MESH_PX * MESH_PX
        ends = (np.add((top + height, left + width), spare_px) // MESH_PX + 1) * MESH_PX
        return slice(starts[0], ends[0]), slice(starts[1], ends[1])

    def over_base(self, plane: Array, find: Find, camera: Camera) -> Array:
        """Return the pixels of a view that lie on a find's base."""
        (x_px, y_px), (ys, xs) = self._shown_px(find, camera, 0.0), _disc(find.base_mm / 2 / self.mm_per_px)
        pixels = plane.reshape(-1, *plane.shape[2:])
        return np.asarray(pixels.take((ys + y_px) * self.columns + xs + x_px, 0, mode="clip"))

    def covered_by(self, finds: Sequence[Find], camera: Camera, height_mm: float, spare_px: float) -> Array:
        """Mark where miniatures show, from their bases to their heads."""
        mask = np.zeros(self.shape, np.uint8)
        for find in finds:
            ends_px = self._shown_px(find, camera, 0.0), self._shown_px(find, camera, height_mm)
            cv2.line(mask, *ends_px, (1,), round(find.base_mm / self.mm_per_px + 2 * spare_px))
        return mask.view(bool)

    def _shown_px(self, find: Find, camera: Camera, up_mm: float) -> list[int]:
        """What is above the table shows further from the point under the lens."""
        *nadir_mm, camera_mm = camera.position_mm
        zoom = camera_mm / max(camera_mm - find.floor_mm - up_mm, camera_mm / 4)
        shown_mm = (nadir + (at - nadir) * zoom for nadir, at in zip(nadir_mm, find.at_mm, strict=True))
        return [round(mm / self.mm_per_px + MARGIN_PX) for mm in shown_mm]


@lru_cache(maxsize=64)
def _disc(radius_px: float) -> tuple[Array, Array]:
    ys, xs = np.mgrid[-int(radius_px) : int(radius_px) + 1, -int(radius_px) : int(radius_px) + 1]
    inside = np.hypot(xs, ys) <= radius_px
    return ys[inside], xs[inside]


def plan_for(table: TableFile) -> Plan:
    finest_mm = math.sqrt(table.table.width_mm * table.table.depth_mm / MOST_PLAN_PX)
    return Plan(table.table, max(max(usual_base_mm(table), FINEST_SCALE_MM) / BASE_PX, finest_mm))
