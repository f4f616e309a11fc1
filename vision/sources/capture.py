"""The base class of every source that OpenCV reads."""

import os
from typing import Any

import cv2

from calibration.camera import Array
from vision.photo import MAX_PIXELS

MOST_OBLONG = 4.0  # a pixel said to be longer than this is a mistake in the file


class Capture:
    _capture: cv2.VideoCapture

    def grab(self) -> bool:
        return self._capture.grab()

    def retrieve(self) -> Array | None:
        ok, picture = self._capture.retrieve()
        if not ok:
            return None
        get = self._capture.get
        width, height = get(cv2.CAP_PROP_SAR_NUM), get(cv2.CAP_PROP_SAR_DEN)
        if get(cv2.CAP_PROP_ORIENTATION_AUTO) > 0 and get(cv2.CAP_PROP_ORIENTATION_META) % 180 == 90:
            width, height = height, width  # OpenCV has turned the picture, and its pixels with it
        return with_square_pixels(picture, width, height)

    def close(self) -> None:
        self._capture.release()


def with_square_pixels(picture: Array, pixel_width: float, pixel_height: float) -> Array:
    """Resize a picture so that its pixels are square.

    It is only ever enlarged, so no detail is lost. A shape that is not stated, or is absurd, changes nothing.
    """
    if min(pixel_width, pixel_height) <= 0 or not 1 / MOST_OBLONG <= pixel_width / pixel_height <= MOST_OBLONG:
        return picture
    shorter, (height_px, width_px) = min(pixel_width, pixel_height), picture.shape[:2]
    size_px = round(width_px * pixel_width / shorter), round(height_px * pixel_height / shorter)
    if size_px == (width_px, height_px) or size_px[0] * size_px[1] > MAX_PIXELS:
        return picture
    return cv2.resize(picture, size_px, interpolation=cv2.INTER_CUBIC)


def silence_opencv() -> None:
    """Silence OpenCV's log, which would repeat our own errors in words that help no player."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    logging: Any = getattr(cv2.utils, "logging", cv2)  # 4.10 keeps the switch at the top
    logging.setLogLevel(0)
