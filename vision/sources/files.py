"""Videos and photos as cameras."""

import math
import os
import time
from pathlib import Path

import cv2

from calibration.camera import Array
from storage.errors import InputError
from vision.photo import MAX_PIXELS, read_photo
from vision.sources.capture import Capture, silence_opencv
from vision.sources.feed import Source

PHOTO_SUFFIXES = (".jpg", ".jpeg", ".png", ".bmp", ".webp", ".tif", ".tiff", ".heic", ".heif", ".avif", ".ppm")
SUFFIXES = (*PHOTO_SUFFIXES, ".mp4", ".mov", ".m4v", ".avi", ".mkv", ".webm", ".mjpg", ".mjpeg", ".mpg", ".wmv", ".gif")
USUAL_FRAMES_PER_S = 15.0
IDLE_S = 0.2
MOST_FRAMES_SKIPPED = 5


class Video(Capture):
    """A video file, frame by frame. `t` is the time of the frame last grabbed, in seconds."""

    def __init__(self, path: Path) -> None:
        _check_readable(path)
        silence_opencv()
        self._capture = capture = cv2.VideoCapture(str(path.absolute()))
        is_text = int(capture.get(cv2.CAP_PROP_FOURCC)) == int.from_bytes(b"ansi", "little")  # FFmpeg draws .txt files
        if capture.get(cv2.CAP_PROP_FRAME_WIDTH) * capture.get(cv2.CAP_PROP_FRAME_HEIGHT) > MAX_PIXELS:
            capture.release()
            raise InputError(f"{path}: over the limit of {MAX_PIXELS // 10**6} megapixels. Save it smaller.")
        if is_text or not capture.grab():
            capture.release()
            raise InputError(
                f"{path}: this is not a video that can be read, or it is cut short. Copy it again, or save it as MP4."
            )
        rate = capture.get(cv2.CAP_PROP_FPS)
        self._frame_s = 1 / (rate if math.isfinite(rate) and 0.1 < rate <= 1000 else USUAL_FRAMES_PER_S)
        count = capture.get(cv2.CAP_PROP_FRAME_COUNT)
        self.frames = int(count) if 0 < count < 1e9 else None  # as the file claims
        self.grabbed, self.t = 0, 0.0
        self._start_s = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000

    def grab(self) -> bool:
        if self.grabbed:
            if not self._capture.grab():
                return False
            stamp_s = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000 - self._start_s  # phones vary their rate
            self.t = stamp_s if stamp_s > self.t else self.t + self._frame_s
        self.grabbed += 1
        return True


class PacedVideo(Video):
    """A video that plays in real time, and gives no new frame after its end."""

    live = False
    _began_at: float | None = None

    def grab(self) -> bool:
        self._began_at = self._began_at or time.monotonic()
        for _ in range(MOST_FRAMES_SKIPPED):
            if not super().grab():
                time.sleep(IDLE_S)
                return False
            early_s = self._began_at + self.t - time.monotonic()
            if early_s > -IDLE_S or self.grabbed + MOST_FRAMES_SKIPPED > (self.frames or 0):
                time.sleep(max(early_s, 0))
                break
        return True


class PhotoSource:
    """A video of one frame."""

    live = False

    def __init__(self, path: Path) -> None:
        self._picture, self._shown = read_photo(path), False

    def grab(self) -> bool:
        if self._shown:
            time.sleep(IDLE_S)
        is_new, self._shown = not self._shown, True
        return is_new

    def retrieve(self) -> Array:
        return self._picture

    def close(self) -> None:
        pass


def open_file(path: Path) -> Source:
    return PhotoSource(path) if path.suffix.lower() in PHOTO_SUFFIXES else PacedVideo(path)


def _check_readable(path: Path) -> None:
    if path.is_dir():
        raise InputError(f"{path}: this is a folder. Name a video in it.")
    if not path.is_file():
        raise InputError(f"{path}: there is no such file. Check the name and the folder.")
    if not os.access(path, os.R_OK):
        raise InputError(f"{path}: cannot be read. Check its permissions.")
