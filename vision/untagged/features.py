"""What the network is given. Training and play share this, so that they cannot drift apart.

Both pictures are plan views at a scale that makes the smallest base about `BASE_PX` wide.
"""

import cv2
import numpy as np

from calibration.camera import Array

BASE_PX = 12.5
CHANGE_GAIN = 2
STRIDE = 2  # plan pixels to one cell of the network's answer
BLACK_LEVELS = 14.0  # added before the logarithm, so that noise in the dark does not pass for change
LIGHT_STEP_PX, LIGHT_WINDOW = 4, 21  # the light is taken to be even over about seven bases
LOGS = np.log(np.arange(256, dtype=np.float32) + BLACK_LEVELS)


def appearance(now: Array, empty: Array) -> Array:
    """Return six planes: how the picture differs from the empty one, and the empty one's own pattern.

    Both are ratios to the local light, so exposure, white balance and a dimmed lamp drop out.
    """
    log_empty = cv2.LUT(empty, LOGS)
    change = less_local_median(cv2.subtract(cv2.LUT(now, LOGS), log_empty), 0.0)
    pattern = less_local_median(log_empty, float(LOGS[80]))
    return np.stack([*cv2.split(change * np.float32(CHANGE_GAIN)), *cv2.split(pattern)])


def change_between(now: Array, before: Array) -> Array:
    """Return how much each pixel has changed in its most changed colour, as a logarithm, less any change of light."""
    change = less_local_median(cv2.subtract(cv2.LUT(now, LOGS), cv2.LUT(before, LOGS)), 0.0)
    blue, green, red = cv2.split(np.abs(cv2.blur(change, (3, 3))))
    return cv2.max(cv2.max(blue, green), red)


def edges_of(view: Array) -> Array:
    logs = cv2.LUT(cv2.cvtColor(view, cv2.COLOR_BGR2GRAY), LOGS)
    return cv2.morphologyEx(logs, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))


def correlation(one: Array, other: Array) -> float:
    """Compare the patterns of two sets of pixels (count, 3), whatever their light."""
    one, other = (one - one.mean(0)).ravel(), (other - other.mean(0)).ravel()
    return float(one @ other / (np.linalg.norm(one) * np.linalg.norm(other) + 1e-6))


def from_logs(logs: Array) -> Array:
    return cv2.convertScaleAbs(cv2.max(cv2.exp(logs), (BLACK_LEVELS,) * 3), beta=-BLACK_LEVELS)


def hints(lean_px: Array, bases_px: tuple[float, float]) -> Array:
    """Return four planes: where a usual figure's head shows from its base (2, rows, columns), and the bases' range."""
    sizes = [np.full(lean_px.shape[1:], np.log(base_px / BASE_PX)) for base_px in bases_px]
    return np.stack([*(lean_px / BASE_PX), *sizes]).astype(np.float32)


def less_local_median(logs: Array, middle: float) -> Array:
    levels = 64.0  # to a unit of the logarithm, since OpenCV's large medians need bytes
    coarse = logs[LIGHT_STEP_PX // 2 :: LIGHT_STEP_PX, LIGHT_STEP_PX // 2 :: LIGHT_STEP_PX]
    as_bytes = np.clip((coarse - middle) * levels + 128.5, 0, 255).astype(np.uint8)
    rim = LIGHT_WINDOW // 2
    median = cv2.medianBlur(cv2.copyMakeBorder(as_bytes, rim, rim, rim, rim, cv2.BORDER_REFLECT), LIGHT_WINDOW)
    light = cv2.blur((median[rim:-rim, rim:-rim].astype(np.float32) - 128) / levels + middle, (3, 3))
    return cv2.subtract(logs, cv2.resize(light, logs.shape[1::-1]))
