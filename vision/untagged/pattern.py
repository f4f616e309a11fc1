"""Find the mat again by its own pattern: a small slip by optical flow, and a large one by matching features."""

import math
from functools import cached_property

import cv2
import numpy as np

from calibration.camera import Array, Camera, Lens
from calibration.corners import camera_seeing, corners_of
from storage.errors import InputError
from vision.photo import to_grey
from vision.untagged.plan import Plan

FEWEST_MATCHES, MATCH_PX = 25, 0.6
FEWEST_FEATURES, MOST_FEATURES, FEATURE_PX, CLEARLY_BETTER = 12, 2000, 3.0, 0.8
FEATURE_VIEW_SIDES = 1.5  # a picture is shrunk to this many of the plan's sides before features are sought
LEAST_LIKENESS, STAYED_PX = 0.3, 1.5


class MatPattern:
    """Follows points of one plan view's pattern into other pictures. Figures hide only some of them."""

    def __init__(self, plan: Plan, view: Array) -> None:
        self._plan, self._grey = plan, to_grey(view)
        self._texture = _texture_of(self._grey)
        spacing_px = math.sqrt(self._texture.size / 400)
        self._points_px = cv2.goodFeaturesToTrack(self._texture, 250, 0.02, spacing_px, blockSize=5)

    def shift_to(self, view: Array) -> Array | None:
        """Return the homography from the pattern's view to this one, or None if too little pattern agrees."""
        if self._points_px is None or len(self._points_px) < FEWEST_MATCHES:
            return None
        texture = _texture_of(to_grey(view))
        found_px, is_found, _ = cv2.calcOpticalFlowPyrLK(
            self._texture, texture, self._points_px, self._points_px.copy(), winSize=(13, 13), maxLevel=3
        )
        followed = is_found.ravel() > 0
        if followed.sum() < FEWEST_MATCHES:
            return None
        shift, agrees = cv2.findHomography(self._points_px[followed], found_px[followed], cv2.RANSAC, MATCH_PX)
        return shift if shift is not None and agrees.sum() >= max(FEWEST_MATCHES, followed.sum() / 4) else None

    def has_stayed(self, view: Array) -> bool:
        shift, corners_px = self.shift_to(view), self._plan.to_px(corners_of(self._plan.mat))[None]
        if shift is None or np.abs(cv2.perspectiveTransform(corners_px, shift) - corners_px).max() > STAYED_PX:
            return False
        return self._likeness(view) > LEAST_LIKENESS

    def locate(self, grey: Array, guess: Camera | None, lens: Lens | None) -> Camera | None:
        """Solve the camera that took a picture, or return None. With no `lens`, an ordinary one is fitted."""
        size_px, corners_px = (grey.shape[1], grey.shape[0]), self._plan.to_px(corners_of(self._plan.mat))[None]

        def seeing(seen_px: Array) -> Camera | None:
            try:
                return camera_seeing(self._plan.mat, seen_px, size_px, "", lens)
            except InputError:  # the matches gave a shape that no mat has
                return None

        def refined(camera: Camera | None) -> Camera | None:
            if camera is None or (shift := self.shift_to(self._plan.view(grey, camera))) is None:
                return camera
            return seeing(camera.project_at(self._plan.to_mm(cv2.perspectiveTransform(corners_px, shift)[0])))

        # On a grid, optical flow may settle a whole square off. So both ways are tried, and the better is kept.
        to_picture = self._matched(grey)
        matched = None if to_picture is None else seeing(cv2.perspectiveTransform(corners_px, to_picture)[0])
        cameras = [camera for camera in (refined(guess), refined(matched)) if camera]
        likenesses = [self._likeness(self._plan.view(grey, camera)) for camera in cameras]
        return cameras[int(np.argmax(likenesses))] if max(likenesses, default=0) > LEAST_LIKENESS else None

    def _likeness(self, view: Array) -> float:
        own, seen = (cv2.blur(texture, (3, 3)) for texture in (self._texture, _texture_of(view)))
        is_blank = min(np.ptp(own), np.ptp(seen)) == 0  # which OpenCV takes for a perfect match
        return 0.0 if is_blank else float(cv2.matchTemplate(own, seen, cv2.TM_CCOEFF_NORMED)[0, 0])

    @cached_property
    def _features(self) -> tuple[Array, Array]:
        return _features_of(cv2.flip(self._grey, 0))  # a plan's rows run north, so it is a mirror image

    def _matched(self, grey: Array) -> Array | None:
        """Return the homography from the plan to a picture taken from anywhere."""
        zoom = min(FEATURE_VIEW_SIDES * max(self._grey.shape) / min(grey.shape), 1.0)
        small = cv2.resize(grey, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
        (own_px, own), (seen_px, seen) = self._features, _features_of(small)
        if min(len(own_px), len(seen_px)) < FEWEST_FEATURES:
            return None
        rivals = cv2.BFMatcher().knnMatch(own, seen, 2)
        pairs = np.array([(a.queryIdx, a.trainIdx) for a, b in rivals if a.distance < CLEARLY_BETTER * b.distance])
        if len(pairs) < FEWEST_FEATURES:
            return None
        ends_px = (seen_px[pairs[:, 1]] + 0.5) / zoom - 0.5
        found, agrees = cv2.findHomography(own_px[pairs[:, 0]], ends_px, cv2.USAC_DEFAULT, FEATURE_PX / zoom)
        flip = np.array([(1, 0, 0), (0, -1, len(self._grey) - 1), (0, 0, 1)])
        return found @ flip if found is not None and agrees.sum() >= FEWEST_FEATURES else None


def _texture_of(grey: Array) -> Array:
    """Return a view's fine pattern, which stays much the same in another light."""
    return cv2.divide(cv2.add(grey, (12,)), cv2.add(cv2.blur(grey, (25, 25)), (12,)), scale=128)


def _features_of(grey: Array) -> tuple[Array, Array]:
    points, descriptors = cv2.SIFT.create(MOST_FEATURES, contrastThreshold=0.02).detectAndCompute(grey, None)
    return np.array([point.pt for point in points], float).reshape(-1, 2), descriptors
