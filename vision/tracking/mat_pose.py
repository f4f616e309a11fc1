"""Track the camera's pose with no anchors: from the mat's corners at first, and after a knock from its pattern."""

from collections.abc import Sequence

import cv2
import numpy as np

from calibration.camera import Array, Camera, Lens
from calibration.corners import camera_from_corners, corners_of
from calibration.table import TableFile
from storage.errors import InputError
from vision.anchors import Fix
from vision.tracking.camera_pose import RETRY_S, PoseTracker
from vision.tracking.templates import TagTemplate
from vision.untagged.pattern import MatPattern
from vision.untagged.plan import plan_for

PATCHES, FEWEST_PATCHES, PATCH_PX, MATCH_SCORE = 80, 8, 6, 0.85
STEADY_SHARE, FRESH_SHARE = 0.25, 0.6  # of the patches that stay: arms and moves take the others
RIM_SHARE = 1.06  # the mat's own edge may be all the pattern that it has
SEARCH_EVERY_S, GIVE_UP_S = 2.0, 4.0


class MatPoseTracker(PoseTracker):
    def __init__(self, table: TableFile, lens: Lens | None) -> None:
        super().__init__(table, lens)
        self._plan = plan_for(table)
        self._places: tuple[Array, Array] = np.empty(0, int), np.empty(0, int)  # the rows and columns of each patch
        self._patches: Array = np.empty(0)
        self._steady_at = 0.0

    def check(self, grey: Array, witnesses: Sequence[TagTemplate], t: float) -> bool:
        self.steady = self._has_stayed(grey)
        if self.steady:
            self._steady_at, self._failures, self.needs_corners = t, 0, False
            return False
        if t < self._next_try_at:
            return False
        camera = self._located(grey) if self.fix else self._tapped(grey)
        if camera is None:
            self._failures += 1
            self._next_try_at = t + min(RETRY_S * 2 ** min(self._failures, 8), SEARCH_EVERY_S)
            self.needs_corners = self.fix is None or t - self._steady_at > GIVE_UP_S
            return False
        self.pattern = self.pattern or MatPattern(self._plan, self._plan.view(grey, camera))
        self.fix, self.steady, self.needs_corners, self.misprint = Fix.without_anchors(camera), True, False, None
        self._steady_at, self._next_try_at = t, t + RETRY_S
        self._cut_patches(grey, camera)
        return True

    def _tapped(self, grey: Array) -> Camera | None:
        """The camera may have moved since the corners were given, so a pattern that is known has the last word."""
        try:
            camera = camera_from_corners(self._table, (grey.shape[1], grey.shape[0]), "The table file", self.lens)
        except InputError as error:
            camera, self.misprint = None, str(error)
        return (self.pattern and self.pattern.locate(grey, camera, self.lens)) or camera

    def _located(self, grey: Array) -> Camera | None:
        assert self.fix
        assert self.pattern
        if self.fix.camera.size_px != grey.shape[::-1]:
            return self.pattern.locate(grey, None, self.lens)
        return self.pattern.locate(grey, self.fix.camera, self.fix.camera.lens)

    def _has_stayed(self, grey: Array) -> bool:
        if not self.fix or self.fix.camera.size_px != grey.shape[::-1]:
            return False
        if len(self._patches) < FEWEST_PATCHES:  # with nothing to go by, a knock cannot be noticed
            share = STEADY_SHARE
        else:
            share = float(np.mean((_normalised(grey[self._places]) * self._patches).sum(1) > MATCH_SCORE))
        if STEADY_SHARE <= share < FRESH_SHARE:
            self._cut_patches(grey, self.fix.camera)
        return share >= STEADY_SHARE

    def _cut_patches(self, grey: Array, camera: Camera) -> None:
        corners_mm = corners_of(self._table.table)
        outline_px = camera.project_at(corners_mm.mean(0) + (corners_mm - corners_mm.mean(0)) * RIM_SHARE)
        area = cv2.fillConvexPoly(np.zeros_like(grey), outline_px.clip(-1e4, 1e4).astype(np.int32), (1,))
        spacing_px = (cv2.countNonZero(area) / PATCHES) ** 0.5 / 2
        points_px = cv2.goodFeaturesToTrack(cv2.blur(grey, (3, 3)), PATCHES, 0.02, spacing_px, mask=area, blockSize=7)
        xs, ys = np.empty((2, 0, 1), int) if points_px is None else points_px.astype(int).T.transpose(0, 2, 1)
        down, across = np.mgrid[-PATCH_PX : PATCH_PX + 1, -PATCH_PX : PATCH_PX + 1].reshape(2, -1)
        self._places = (ys + down).clip(0, grey.shape[0] - 1), (xs + across).clip(0, grey.shape[1] - 1)
        self._patches = _normalised(grey[self._places])


def _normalised(patches: Array) -> Array:
    centred = patches - patches.mean(1, keepdims=True)
    return np.asarray(centred / (np.linalg.norm(centred, axis=1, keepdims=True) + 1))
