"""The one adapter round OpenCV's tag detector, whose results differ between versions 4 and 5."""

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from calibration.camera import Array
from calibration.table import dictionary


class Tag(NamedTuple):
    id: int
    corners_px: Array  # (4, 2), clockwise from the tag's top left


class Detections(NamedTuple):
    tags: list[Tag]
    unread_px: Array  # (n, 4, 2), clockwise: dark quads that the detector could not decode


def detect(grey: Array, dictionary_name: str, *, zoom: float = 1.0, quick: bool = False) -> list[Tag]:
    """Detect tags in a uint8 picture, at `zoom` times its size. A `quick` search tries one threshold, not three."""
    return detect_with_unread(grey, dictionary_name, zoom=zoom, quick=quick).tags


def detect_with_unread(grey: Array, dictionary_name: str, *, zoom: float = 1.0, quick: bool = False) -> Detections:
    size = (max(1, round(grey.shape[1] * zoom)), max(1, round(grey.shape[0] * zoom)))
    picture = grey
    while picture.shape[1] >= 2 * size[0] and picture.shape[0] >= 2 * size[1]:
        picture = cv2.resize(picture, (picture.shape[1] // 2, picture.shape[0] // 2), interpolation=cv2.INTER_AREA)
    if picture.shape[::-1] != size:
        picture = cv2.resize(picture, size, interpolation=cv2.INTER_CUBIC if zoom > 1 else cv2.INTER_LINEAR)
    corners, ids, rejected = _detector(dictionary_name, quick).detectMarkers(picture)
    back = np.divide(grey.shape[::-1], size)
    read_px, unread_px = ((np.reshape(quads, (-1, 4, 2)) + 0.5) * back - 0.5 for quads in (corners, rejected))
    numbers = np.ravel(ids).tolist() if len(read_px) else []
    return Detections(
        sorted((Tag(int(n), quad) for n, quad in zip(numbers, read_px, strict=True)), key=lambda tag: tag.id), unread_px
    )


@cache
def faces(dictionary_name: str) -> Array:
    """Return the inner cells (ids, n, n) of every tag in a dictionary, top row first; 1 is white."""
    codebook = dictionary(dictionary_name)
    count, side = len(codebook.bytesList), codebook.markerSize
    drawn = [cv2.aruco.generateImageMarker(codebook, number, side + 2) for number in range(count)]
    return (np.array(drawn)[:, 1:-1, 1:-1] > 127).astype(np.float32)


@cache
def _detector(dictionary_name: str, quick: bool) -> cv2.aruco.ArucoDetector:
    settings = cv2.aruco.DetectorParameters()
    settings.cornerRefinementMethod = cv2.aruco.CORNER_REFINE_SUBPIX
    if quick:
        settings.adaptiveThreshWinSizeMin = settings.adaptiveThreshWinSizeMax = 13
        settings.adaptiveThreshConstant = 12
        settings.minMarkerPerimeterRate = 0.04
    return cv2.aruco.ArucoDetector(dictionary(dictionary_name), settings)
