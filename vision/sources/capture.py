"""What every source that OpenCV reads has in common."""

import os
from typing import Any

import cv2

from calibration.camera import Array


class Capture:
    _capture: cv2.VideoCapture

    def grab(self) -> bool:
        return self._capture.grab()

    def retrieve(self) -> Array | None:
        ok, picture = self._capture.retrieve()
        return picture if ok else None

    def close(self) -> None:
        self._capture.release()


def hush_opencv() -> None:
    """Its complaints about a file or a camera would come on top of ours, in words that help no player."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    logging: Any = getattr(cv2.utils, "logging", cv2)  # 4.10 keeps the switch at the top
    logging.setLogLevel(0)
