"""Simulate a cheap webcam's lens, sensor and compression."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.simulated.sprites import GAMMA
from vision.simulated.view import Floats, Image, Viewpoint

SHARPEN_PX = 1.2


@dataclass(frozen=True)
class Optics:
    blur_px: float = 0.7
    noise: float = 2.5  # in grey levels
    vignette: float = 0.25  # the share of light lost in the corners
    exposure: float = 1.0
    glare: float = 0.0  # the lamp's sheen on the table, at its brightest; paper is 0.9
    sharpen: float = 0.5
    jpeg_quality: int = 85

    @property
    def reach_px(self) -> int:
        """How far one point's light spreads."""
        return int(4 * (self.blur_px + SHARPEN_PX)) + 2


def lighting(view: Viewpoint, lamp_mm: Floats, optics: Optics) -> tuple[Image, Image]:
    """Return, for each pixel, the gain from lamp, lens and exposure, and the light that glare adds."""
    width, height = view.size_px
    grid_px = np.stack(np.meshgrid((np.arange(96) + 0.5) * width / 96, (np.arange(54) + 0.5) * height / 54), -1)
    spots_mm = np.dstack([view.ground(grid_px), np.zeros(grid_px.shape[:2])])
    to_lamp, to_camera = (_unit(np.asarray(point_mm) - spots_mm) for point_mm in (lamp_mm, view.position_mm))
    gain = 0.4 + 0.6 * to_lamp[..., 2] ** 3
    gain *= 1 - optics.vignette * ((grid_px - (width / 2, height / 2)) ** 2).sum(-1) * 4 / (width**2 + height**2)
    gain *= optics.exposure / gain[14:40, 30:66].mean()
    glare = optics.glare * _unit(to_lamp + to_camera)[..., 2] ** 400
    return cv2.resize(gain.astype(np.float32), view.size_px), cv2.resize(glare.astype(np.float32), view.size_px)


def develop(light: Image, optics: Optics) -> Image:
    """Apply lens blur in linear light, then the sensor's clipping and curve, then the firmware's sharpening."""
    light = cv2.GaussianBlur(light, (0, 0), optics.blur_px)
    np.clip(light, 1e-5, 1, out=light)
    picture = cv2.convertScaleAbs(np.power(light, np.float32(1 / GAMMA), out=light), alpha=255)
    soft = cv2.GaussianBlur(picture, (0, 0), SHARPEN_PX)
    return cv2.addWeighted(picture, 1 + optics.sharpen, soft, -optics.sharpen, 0)


class Grain:
    """Sensor noise. One sheet of it is made, and each frame gets another part."""

    SLACK_PX = 64

    def __init__(self, size_px: tuple[int, int], level: float, seed: int) -> None:
        self._rng = np.random.default_rng(seed)
        tile = self._rng.standard_normal((509, 521, 1), np.float32) + 0.5 * self._rng.standard_normal((509, 521, 3))
        repeats = ((size_px[1] + self.SLACK_PX) // 509 + 1, (size_px[0] + self.SLACK_PX) // 521 + 1, 1)
        self._sheet = np.tile(np.clip(np.rint(tile * level * 0.95), -127, 127).astype(np.int8), repeats)

    def over(self, picture: Image) -> Image:
        top, left = self._rng.integers(self.SLACK_PX, size=2)
        noise = self._sheet[top : top + picture.shape[0], left : left + picture.shape[1]]
        return cv2.add(picture, noise, dtype=cv2.CV_8U)


def compressed(picture: Image, quality: int) -> Image:
    decoded = cv2.imdecode(cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1], cv2.IMREAD_COLOR)
    assert decoded is not None
    return decoded


def _unit(vectors: Floats) -> Floats:
    units: Floats = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return units
