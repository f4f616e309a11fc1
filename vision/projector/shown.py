"""Where the projector's marks may be in a frame, so that tracking can allow for them."""

import math
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np
from msgspec import structs

from bus.messages import Light, Mark
from calibration.camera import Array, Camera
from calibration.projection import Projection
from vision.projector.drawing import ToPixels, draw_marks

LAG_S = 1.5  # the longest that a mark takes to leave the camera's frames
ASTRAY_MM = 6.0  # how far a mark may be from its place, with its blur
THICKEST_MM = 12.0  # of a line, a letter or an arrow's head
BANDS_SHARE = 0.2  # of its grey level, by which a lit place flickers with a DLP's colour bands

Lights = tuple[Light, ...]


class RecentLight:
    """What the projector shows, and what it showed so lately that the camera may still see it."""

    def __init__(self) -> None:
        self._shown: list[tuple[Light, float]] = []  # each until when

    def show(self, light: Light, t: float) -> None:
        self._shown = [(old, min(until, t + LAG_S)) for old, until in self._shown if until > t and old != light]
        if light.marks and light.table_to_screen:
            self._shown.append((light, math.inf))

    def at(self, t: float) -> Lights:
        return tuple(light for light, until in self._shown if until > t)


class Canvas(NamedTuple):
    shape: tuple[int, int]
    to_px: ToPixels


def footprint(lights: Lights, canvas: Canvas, *, on_ground: bool = False) -> Array:
    """Return a mask of bytes that is set where the lights are meant to fall, or where they would on a bare table."""
    if not lights:
        return np.zeros(canvas.shape, np.uint8)
    bits = np.bitwise_or.reduce([_stencil_bits(light, canvas, on_ground=on_ground) for light in lights])
    return np.unpackbits(bits, axis=1, count=canvas.shape[1])


@lru_cache(maxsize=2)
def lit_cells(lights: Lights, camera: Camera, cell_px: int) -> Array:
    """Mark the square cells of a camera's picture that may be lit."""
    mask = footprint(lights, _cells_of(camera, cell_px))
    return cv2.dilate(mask, disc(ASTRAY_MM * _px_per_mm(camera) / cell_px)).view(bool)


def painted_out(picture: Array, lights: Lights, camera: Camera) -> Array:
    """Return a picture for people to look at, with what is thin and bright taken from under the marks."""
    if not lights:
        return picture
    brush = np.ones((round(THICKEST_MM * _px_per_mm(camera)) | 1,) * 2, np.uint8)
    opened = cv2.morphologyEx(picture, cv2.MORPH_OPEN, brush)
    return cv2.copyTo(opened, lit_cells(lights, camera, 1).view(np.uint8), picture.copy())


def least_lit(picture: Array) -> Array:
    """Return each pixel's darkest colour. Tags are black and white, so this keeps most coloured light off them."""
    blue, green, red = cv2.split(picture)
    return cv2.min(cv2.min(blue, green), red)


def disc(radius_px: float) -> Array:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * round(radius_px) + 1,) * 2)


@lru_cache(maxsize=4)
def _cells_of(camera: Camera, cell_px: int) -> Canvas:
    shape = camera.size_px[1] // cell_px, camera.size_px[0] // cell_px
    return Canvas(shape, lambda at_mm, up_mm: (camera.project_at(at_mm, up_mm) + 0.5) / cell_px - 0.5)


@lru_cache(maxsize=48)  # a ruler that is being dragged leaves many recent lights
def _stencil_bits(light: Light, canvas: Canvas, *, on_ground: bool) -> Array:
    stencil = np.zeros(canvas.shape, np.uint8)
    draw_marks(stencil, (_as_stencil(mark, light, on_ground=on_ground) for mark in light.marks), canvas.to_px)
    return np.packbits(stencil > 127, axis=1)


def _px_per_mm(camera: Camera) -> float:
    return camera.px_per_mm(camera.back_project(np.divide(camera.size_px, 2)))


def _as_stencil(mark: Mark, light: Light, *, on_ground: bool) -> Mark:
    """A text may be anywhere in its box. A black mark rubs out what lies behind it, as the projector sees it."""
    if is_lit := any(mark.colour_rgb):
        mark = structs.replace(mark, kind="line" if mark.kind == "line" else "area", colour_rgb=(255, 255, 255))
    if not mark.height_mm or (is_lit and not on_ground):
        return mark
    behind_mm = Projection((0, 0), light.table_to_screen, light.lens_mm).on_ground(mark.points_mm, mark.height_mm)
    return structs.replace(mark, points_mm=tuple(map(tuple, behind_mm.tolist())), height_mm=0.0)
