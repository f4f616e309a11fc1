"""Plan views of the table, at the scale that the network expects, and lining one up with another."""

import math

import cv2
import numpy as np

from calibration.camera import Array, Camera
from storage.shapes import Mat

MARGIN_PX = 20  # a figure at the mat's edge leans out over it
MESH_PX = 8  # the camera model is asked at this spacing. The network needs sides that are multiples of it too
FEWEST_MATCHES, MATCH_PX = 25, 0.6


class Plan:
    """Columns run east and rows north."""

    def __init__(self, mat: Mat, mm_per_px: float) -> None:
        self.mm_per_px = mm_per_px
        sides_px = (side_mm / mm_per_px + 2 * MARGIN_PX for side_mm in (mat.width_mm, mat.depth_mm))
        self.columns, self.rows = (math.ceil(side_px / MESH_PX) * MESH_PX for side_px in sides_px)

    def to_mm(self, points_px: Array) -> Array:
        return np.asarray((points_px - MARGIN_PX) * self.mm_per_px)

    def to_px(self, points_mm: Array) -> Array:
        return np.asarray(points_mm / self.mm_per_px + MARGIN_PX)

    def mesh_px(self, step_px: int = MESH_PX, rim: int = 0) -> Array:
        """Return the middles (rows, columns, 2) of the plan's blocks, with `rim` more all round."""
        xs, ys = (np.arange(-rim, side // step_px + rim) for side in (self.columns, self.rows))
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


def texture_of(view: Array) -> Array:
    """Return a view's fine pattern, which stays much the same in another light."""
    grey = cv2.cvtColor(view, cv2.COLOR_BGR2GRAY)
    return cv2.divide(cv2.add(grey, (12,)), cv2.add(cv2.blur(grey, (25, 25)), (12,)), scale=128)


class Aligner:
    """Follows points of the empty table's pattern into another view. Figures hide only some of them."""

    def __init__(self, empty: Array) -> None:
        self._texture = texture_of(empty)
        spacing_px = math.sqrt(self._texture.size / 400)
        self._points_px = cv2.goodFeaturesToTrack(self._texture, 250, 0.02, spacing_px, blockSize=5)

    def shift_to(self, view: Array) -> Array | None:
        """Return the homography from the empty view to this one, or None if too little pattern agrees."""
        if self._points_px is None or len(self._points_px) < FEWEST_MATCHES:
            return None
        found_px, is_found, _ = cv2.calcOpticalFlowPyrLK(
            self._texture, texture_of(view), self._points_px, self._points_px.copy(), winSize=(13, 13), maxLevel=3
        )
        followed = is_found.ravel() > 0
        if followed.sum() < FEWEST_MATCHES:
            return None
        shift, agrees = cv2.findHomography(self._points_px[followed], found_px[followed], cv2.RANSAC, MATCH_PX)
        return shift if shift is not None and agrees.sum() >= max(FEWEST_MATCHES, followed.sum() / 4) else None
