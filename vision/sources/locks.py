"""Locks a webcam's focus and exposure, which would chase every hand, and undoes a lock that spoils the picture.

Drivers ignore settings, or take them to mean something else, so only the picture is believed.
"""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.camera import Array
from vision.photo import to_grey

SETTLES_S = 4.0  # for the camera to find its own focus and exposure
JUDGE_EVERY_S = 1.5
BAD_LOOKS_TO_RELEASE = 4  # an arm in the picture is gone sooner
LEAST_SHARPNESS_SHARE = 0.75
MOST_BRIGHTNESS_RATIO = 1.35


@dataclass(frozen=True)
class Control:
    switch: int  # OpenCV's properties
    level: int
    automatic: int  # the switch's values
    manual: int
    measure: Callable[[Array], float]
    good_ratios: tuple[float, float]  # of the measure, to what it was before the lock


class Locks:
    """Tries one lock at a time, so that a spoilt picture can be blamed on the right one."""

    def __init__(self, capture: cv2.VideoCapture, backend: int, now: float) -> None:
        self._capture, self._due_at = capture, now + SETTLES_S
        self._waiting = list(_controls(backend))
        self._measure_by_lock: dict[Control, float] = {}
        self._on_trial: Control | None = None
        self._bad_looks = 0

    def see(self, picture: Array, now: float) -> None:
        if now < self._due_at:
            return
        self._due_at, grey = now + JUDGE_EVERY_S, to_grey(picture)
        spoilt = [
            control
            for control, before in self._measure_by_lock.items()
            if not control.good_ratios[0] <= control.measure(grey) / before <= control.good_ratios[1]
        ]
        tried, self._on_trial = self._on_trial, None
        self._bad_looks = self._bad_looks + 1 if spoilt else 0
        if tried and tried in spoilt:
            self._release(tried, now)
        elif self._bad_looks >= BAD_LOOKS_TO_RELEASE:  # the light has changed, or the camera was moved
            for control in spoilt:
                self._release(control, now)
            self._waiting += spoilt
        elif self._waiting and not spoilt:
            self._lock(self._waiting.pop(0), grey)

    def _lock(self, control: Control, grey: Array) -> None:
        self._measure_by_lock[control], self._on_trial = control.measure(grey), control
        level = self._capture.get(control.level)
        self._capture.set(control.switch, control.manual)
        self._capture.set(control.level, level)  # on Windows the switch also sets the level to 0

    def _release(self, control: Control, now: float) -> None:
        del self._measure_by_lock[control]
        self._capture.set(control.switch, control.automatic)
        self._due_at, self._bad_looks = now + SETTLES_S, 0


def unlock(capture: cv2.VideoCapture, backend: int) -> None:
    """Restore automatic focus and exposure, since a camera keeps its settings from one program to the next."""
    for control in _controls(backend):
        capture.set(control.switch, control.automatic)


def _controls(backend: int) -> tuple[Control, Control]:
    automatic, manual = (3, 1) if backend == cv2.CAP_V4L2 else (1, 0)
    as_bright = (1 / MOST_BRIGHTNESS_RATIO, MOST_BRIGHTNESS_RATIO)
    return (
        Control(cv2.CAP_PROP_AUTOFOCUS, cv2.CAP_PROP_FOCUS, 1, 0, _sharpness, (LEAST_SHARPNESS_SHARE, np.inf)),
        Control(cv2.CAP_PROP_AUTO_EXPOSURE, cv2.CAP_PROP_EXPOSURE, automatic, manual, _brightness, as_bright),
    )


def _sharpness(grey: Array) -> float:
    """Return the steepest gradients over the contrast, so that neither noise nor the exposure counts for much."""
    steps = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
    darkest, lightest = np.percentile(grey[::4, ::4], (0.1, 99.9))
    return float((np.percentile(steps[::3, ::3], 99.9) + 1) / (lightest - darkest + 1))


def _brightness(grey: Array) -> float:
    return float(np.median(grey[::8, ::8])) + 1
