"""A quick painter of solids in a plan view. One pixel is a millimetre on a table whose smallest base is 25 mm."""

import colorsys
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike

from calibration.camera import Array

SIDE_PX = 256
SHIFT = 3  # bits of a coordinate below the pixel
LOW_MM = 6.0  # what is lower takes shadows


def colour(rng: np.random.Generator, saturation: float = 1.0) -> Array:
    """Return a random colour. Greys, blacks and whites are as common as on a real table."""
    draw = rng.random()
    if draw > 0.85:  # bright paint, or coloured plastic
        return np.array(colorsys.hsv_to_rgb(rng.random(), saturation * rng.uniform(0.5, 1), rng.uniform(0.6, 1))) * 255
    value = rng.uniform(0.04, 0.2) if draw < 0.17 else rng.uniform(0.15, 0.95)
    rgb = colorsys.hsv_to_rgb(rng.random(), saturation * rng.random() ** 1.5 * 0.9, value)
    return np.array(rgb) * 255


def fixed(points: ArrayLike) -> Array:
    return np.rint(np.asarray(points) * 2**SHIFT).astype(np.int32)


def ring(sides: int, radius: float, angle: float = 0.0) -> Array:
    angles = angle + np.arange(sides) * 2 * np.pi / sides
    return radius * np.column_stack([np.cos(angles), np.sin(angles)])


def rectangle(width: float, depth: float, angle: float) -> Array:
    cos, sin = np.cos(angle), np.sin(angle)
    return np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (width / 2, depth / 2) @ np.array([(cos, sin), (-sin, cos)])


def fill(image: Array, outline: Array, bgr: Array) -> None:
    cv2.fillConvexPoly(image, fixed(outline), bgr.tolist(), cv2.LINE_8, SHIFT)


def stroke(image: Array, start: Array, end: Array, radius: float, bgr: Array) -> None:
    one, other = ((int(x * 2**SHIFT), int(y * 2**SHIFT)) for x, y in (start.tolist(), end.tolist()))
    cv2.line(image, one, other, bgr.tolist(), max(1, round(2 * radius)), cv2.LINE_8, SHIFT)


@dataclass(frozen=True)
class Lamp:
    slant: Array  # how far a shadow falls for each unit of height
    depth: float  # the share of light that a shadow takes
    softness: float
    tint: Array


class Canvas:
    """Solids are gathered first, and painted from the lowest up."""

    def __init__(self, lean: Array, lamps: list[Lamp]) -> None:
        self.lean, self.lamps = lean, lamps
        self.towards_light = -lamps[0].slant / (np.hypot(*lamps[0].slant) + 0.4)
        self._shadows = [np.zeros((SIDE_PX, SIDE_PX), np.uint8) for _ in lamps]
        self._paints: list[tuple[float, Callable[[Array], None]]] = []

    def seen(self, points: Array, height: float) -> Array:
        return points + self.lean * height

    def prism(self, outline: Array, low: float, high: float, top_bgr: Array, side_bgr: Array, top: float = 1.0) -> None:
        """Add an upright convex solid. `top` scales its upper face."""
        upper = outline.mean(0) + (outline - outline.mean(0)) * top
        for lamp, shadow in zip(self.lamps, self._shadows, strict=True):
            fill(shadow, _hull(outline + lamp.slant * low, upper + lamp.slant * high), np.array([255]))
        sides, face = _hull(self.seen(outline, low), self.seen(upper, high)), self.seen(upper, high)

        def paint(image: Array) -> None:
            fill(image, sides, side_bgr)
            fill(image, face, top_bgr)

        self._paints.append((high, paint))

    def sheet(self, corners: Array, heights: Array, bgr: Array, *, casts_shadow: bool = True) -> None:
        """Add a flat convex face, which may be upright."""
        for lamp, shadow in zip(self.lamps, self._shadows if casts_shadow else (), strict=False):
            fill(shadow, corners + lamp.slant * heights[:, None], np.array([255]))
        face = corners + self.lean * heights[:, None]
        self._paints.append((float(heights.max()) + 0.01, lambda image: fill(image, face, bgr)))

    def decal(self, outline: Array, height: float, bgr: Array) -> None:
        self.sheet(outline, np.full(len(outline), height), bgr, casts_shadow=False)

    def limb(self, start: Array, end: Array, radius: float, bgr: Array, shading: float, gloss: float = 0.0) -> None:
        """Add a capsule between two points (x, y, height), lit from one side."""
        for lamp, shadow in zip(self.lamps, self._shadows, strict=True):
            stroke(shadow, start[:2] + lamp.slant * start[2], end[:2] + lamp.slant * end[2], radius, np.array([255]))
        one, other, lit = self.seen(start[:2], start[2]), self.seen(end[:2], end[2]), self.towards_light * radius

        def paint(image: Array) -> None:
            stroke(image, one, other, radius, bgr * (1 - shading))
            stroke(image, one + 0.25 * lit, other + 0.25 * lit, 0.7 * radius, bgr * (1 - shading / 3))
            stroke(image, other + 0.45 * lit, other + 0.45 * lit, (0.2 if gloss else 0.4) * radius, bgr * 1.1 + gloss)

        self._paints.append((max(start[2], end[2], LOW_MM), paint))

    def painted(self, mat: Array) -> Array:
        image, paints = mat.copy(), sorted(self._paints, key=lambda each: each[0])
        for _, paint in (each for each in paints if each[0] < LOW_MM):
            paint(image)
        for lamp, shadow in zip(self.lamps, self._shadows, strict=True):
            soft = cv2.GaussianBlur(shadow, (0, 0), lamp.softness)
            light = cv2.merge([cv2.convertScaleAbs(soft, alpha=-lamp.depth * tint, beta=255) for tint in lamp.tint])
            image = cv2.multiply(image, light, scale=1 / 255)
        for _, paint in (each for each in paints if each[0] >= LOW_MM):
            paint(image)
        return image


def _hull(one: Array, other: Array) -> Array:
    return cv2.convexHull(np.vstack([one, other]).astype(np.float32))[:, 0]
