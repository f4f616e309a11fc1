"""What a camera's firmware does to a picture after the sensor. It applies to renders and real photos alike."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.simulated.optics import compressed
from vision.simulated.view import Image


@dataclass(frozen=True)
class Firmware:
    """A camera's image processing. The defaults change nothing."""

    denoise_px: float = 0.0  # the reach of a filter that smears whatever has little contrast
    gamma: float = 1.0  # above 1 darkens the middle tones
    s_curve: float = 0.0  # 1 is strong contrast
    black: float = 0.0  # the grey level that black gets; below zero, dark tones are crushed
    white: float = 255.0  # and white; above 255, pale tones are burnt out
    local_contrast: float = 0.0  # the clip limit of adaptive histogram equalisation
    halo: float = 0.0  # the amount of unsharp masking
    halo_px: float = 1.2
    chroma_step_px: int = 1  # colour is kept only this often
    jpeg_quality: int | None = None

    def process(self, picture: Image) -> Image:
        """Process a BGR picture."""
        if self.denoise_px:
            picture = cv2.bilateralFilter(picture, 2 * round(1.5 * self.denoise_px) + 1, 130, self.denoise_px)
        picture = cv2.LUT(picture, self._tone_curve())
        if self.local_contrast or self.halo or self.chroma_step_px > 1:
            luma, *chroma = cv2.split(cv2.cvtColor(picture, cv2.COLOR_BGR2YCrCb))
            planes = [self._enhanced(luma), *map(self._subsampled, chroma)]
            picture = cv2.cvtColor(cv2.merge(planes), cv2.COLOR_YCrCb2BGR)
        return compressed(picture, self.jpeg_quality) if self.jpeg_quality else picture

    def _tone_curve(self) -> Image:
        levels = np.linspace(0, 1, 256) ** self.gamma
        rising, falling = levels ** (1 + self.s_curve), (1 - levels) ** (1 + self.s_curve)
        levels = self.black + (self.white - self.black) * rising / (rising + falling)
        curve: Image = np.clip(np.rint(levels), 0, 255).astype(np.uint8)
        return curve

    def _enhanced(self, luma: Image) -> Image:
        if self.local_contrast:
            luma = cv2.createCLAHE(self.local_contrast, (16, 12)).apply(luma)
        if self.halo:
            luma = cv2.addWeighted(luma, 1 + self.halo, cv2.GaussianBlur(luma, (0, 0), self.halo_px), -self.halo, 0)
        return luma

    def _subsampled(self, plane: Image) -> Image:
        shrink = 1 / self.chroma_step_px
        small = cv2.resize(plane, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
        return cv2.resize(small, plane.shape[::-1], interpolation=cv2.INTER_NEAREST)


def random_firmware(seed: int) -> Firmware:
    """Return firmware with some of every effect, each up to the strongest that a maker might choose."""
    rng = np.random.default_rng(seed)
    return Firmware(
        denoise_px=rng.uniform(0.5, 1.2) if rng.random() < 0.4 else 0.0,
        gamma=float(np.exp(rng.uniform(-0.5, 0.6))),
        s_curve=rng.uniform(0, 0.6),
        black=rng.uniform(-50, 40),
        white=rng.uniform(210, 280),
        local_contrast=rng.uniform(1, 3) if rng.random() < 0.3 else 0.0,
        halo=rng.uniform(0, 1.5),
        halo_px=rng.uniform(0.7, 2),
        chroma_step_px=int(rng.choice((1, 2, 4))),
        jpeg_quality=int(rng.integers(50, 95)),
    )
