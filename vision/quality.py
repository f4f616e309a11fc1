"""Detect a picture that is too dark, overexposed or blurred. No fix is needed, but anchors are used if known."""

import math
from collections.abc import Sequence
from typing import Literal

import cv2
import numpy as np

from calibration.camera import Array

Fault = Literal["dark", "glare", "blurred"]

JUDGED_PX, COARSE_PX = 1920, 480  # blur is counted as in a picture with this long side
STREAKS_PX = 1280
DARKEST_PAPER, DARKEST_HIGHLIGHT = 75, 55  # grey levels
BURNT_LEVEL, BURNT_SHARE = 252, 0.015
MOST_BLUR_PX = 1.3  # by here a 1080p webcam misses a quarter of the toppers on a 4-foot table
FINE_PX, BROAD_PX = 1.0, 3.0
LEAST_SLOPE = 4.0  # grey levels a pixel; a soft shadow has less
LEAST_EDGE_PX = 60


def faults(grey: Array, anchors_px: Sequence[Array] = (), mat_px: Array | None = None) -> tuple[Fault, ...]:
    """Return the picture's faults. `anchors_px` are the corners of the anchors in sight, `mat_px` the mat's outline."""
    zoom = min(1.0, COARSE_PX / max(grey.shape))
    coarse = cv2.blur(_zoomed(grey, zoom, cv2.INTER_NEAREST), (2, 2))
    crops = [crop for quad_px in anchors_px if (crop := _around(grey, quad_px)).size]
    if crops and np.median([np.percentile(crop, 90) for crop in crops]) < DARKEST_PAPER:
        return ("dark",)
    if not crops and np.percentile(coarse, 99.9) < DARKEST_HIGHLIGHT:
        return ("dark",)
    found: list[Fault] = []
    if burnt_share(coarse, None if mat_px is None else mat_px * zoom) > BURNT_SHARE:
        found.append("glare")
    if blur_px(crops or [grey], JUDGED_PX / max(grey.shape)) > MOST_BLUR_PX:
        found.append("blurred")
    return tuple(found)


def burnt_share(coarse: Array, mat_px: Array | None) -> float:
    """Return the overexposed share of the mat, or else of the picture's middle.

    Patches no larger than a tag's white paper do not count.
    """
    burnt = cv2.morphologyEx((coarse >= BURNT_LEVEL).view(np.uint8), cv2.MORPH_OPEN, np.ones((11, 11), np.uint8))
    if mat_px is None:
        mat_px = np.array([(0.25, 0.1), (0.75, 0.1), (0.75, 0.9), (0.25, 0.9)]) * coarse.shape[::-1]
    mat = np.zeros_like(coarse)
    cv2.fillPoly(mat, [np.clip(mat_px, -1e4, 1e4).astype(np.int32)], (1,))
    return cv2.countNonZero(burnt & mat) / max(cv2.countNonZero(mat), 1)


def is_streaked(grey: Array) -> bool:
    """Return whether a shake has smeared the picture one way, even so far that no anchor can be found."""
    small = _zoomed(grey, min(1.0, STREAKS_PX / max(grey.shape)), cv2.INTER_AREA)
    return any(blur_px([small], 1.0, way_deg) > MOST_BLUR_PX for way_deg in (0, 45, 90, 135))


def blur_px(parts: Sequence[Array], zoom: float, way_deg: float | None = None) -> float:
    """Return the blur's standard deviation, or 0 with no edges to tell by.

    More blurring flattens a sharp edge the most.
    """
    ratios = []
    for part in parts:
        part = _zoomed(part, min(zoom, 1.0), cv2.INTER_AREA)
        fine, broad = (_slope(part, sigma_px, way_deg) for sigma_px in (FINE_PX, BROAD_PX))
        crests = (broad > max(LEAST_SLOPE, 0.5 * float(broad.max()))) & (
            fine > 0.95 * cv2.dilate(fine, np.ones((5, 5)))
        )
        ratios.append(fine[crests] / broad[crests])
    if len(every := np.concatenate(ratios)) < LEAST_EDGE_PX:
        return 0.0
    squared = max(float(np.median(every)) ** 2, 1.01)
    return float(np.sqrt(max((BROAD_PX**2 - squared * FINE_PX**2) / (squared - 1), 0)))


def _slope(part: Array, sigma_px: float, way_deg: float | None) -> Array:
    smooth = cv2.GaussianBlur(part.astype(np.float32), (0, 0), sigma_px)
    down, across = (cv2.Sobel(smooth, cv2.CV_32F, dx, 1 - dx, ksize=1, scale=0.5) for dx in (0, 1))
    if way_deg is None:
        return cv2.magnitude(down, across)
    return np.asarray(np.abs(across * math.cos(math.radians(way_deg)) + down * math.sin(math.radians(way_deg))))


def _zoomed(grey: Array, zoom: float, how: int) -> Array:
    return cv2.resize(grey, [max(1, round(side * zoom)) for side in grey.shape[::-1]], interpolation=how)


def _around(grey: Array, quad_px: Array) -> Array:
    middle_px = quad_px.mean(0)
    reach_px = 1.25 * np.abs(quad_px - middle_px).max(0)
    (left, top), (right, bottom) = np.clip([middle_px - reach_px, middle_px + reach_px], 0, None).astype(int)
    return grey[top:bottom, left:right]
