"""Rasterise models into anti-aliased sprites that carry a height for each pixel.

The camera hangs above everything, so of two things on one ray the higher is the nearer: height is the depth buffer.
"""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import ArrayLike

from vision.simulated.view import Floats, Image, Viewpoint

Rgb = tuple[float, float, float]
GAMMA = 2.2
SUBPIXEL_BITS = 4


class Box(NamedTuple):
    """Pixels from `left` and `top` up to, but not including, `right` and `bottom`."""

    left: int
    top: int
    right: int
    bottom: int

    def __bool__(self) -> bool:
        return bool(self.right > self.left and self.bottom > self.top)

    @property
    def shape(self) -> tuple[int, int]:
        return self.bottom - self.top, self.right - self.left

    def clip(self, other: "Box") -> "Box":
        return Box(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))

    def join(self, other: "Box") -> "Box":
        return Box(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))

    def grow(self, by_px: int) -> "Box":
        return Box(self.left - by_px, self.top - by_px, self.right + by_px, self.bottom + by_px)

    def within(self, outer: "Box") -> tuple[slice, slice]:
        """Return where this box lies in an array that covers `outer`."""
        return slice(self.top - outer.top, self.bottom - outer.top), slice(
            self.left - outer.left, self.right - outer.left
        )


class Primitive(NamedTuple):
    """A flat face; with a radius, a rod with round ends; with a texture, a printed quadrilateral."""

    points_mm: Floats
    rgb: Rgb = (0, 0, 0)
    radius_mm: float = 0.0
    texture: Image | None = None  # linear BGRA, premultiplied; its top left goes on the first point, then clockwise
    casts_shadow: bool = True


@dataclass
class Model:
    """Shapes in the order that they are painted."""

    floor_mm: float = 0.0  # where its shadow falls
    oversample: int = 4
    grain: float = 0.0
    shapes: list[Primitive] = field(default_factory=list)

    def face(self, points_mm: ArrayLike, rgb: Rgb, *, shadow: bool = True) -> None:
        self.shapes.append(Primitive(np.asarray(points_mm, float), rgb, casts_shadow=shadow))

    def rod(self, start_mm: ArrayLike, end_mm: ArrayLike, radius_mm: float, rgb: Rgb, *, shadow: bool = True) -> None:
        self.shapes.append(Primitive(np.array([start_mm, end_mm], float), rgb, radius_mm, casts_shadow=shadow))

    def ball(self, at_mm: ArrayLike, radius_mm: float, rgb: Rgb, *, shadow: bool = True) -> None:
        self.rod(at_mm, at_mm, radius_mm, rgb, shadow=shadow)

    def print(self, corners_mm: ArrayLike, texture: Image) -> None:
        self.shapes.append(Primitive(np.asarray(corners_mm, float), texture=texture, casts_shadow=False))


@dataclass(frozen=True, eq=False)
class Sprite:
    box: Box
    colour: Image  # linear BGR, premultiplied
    cover: Image
    height_mm: Image
    shadow_box: Box
    shadow: Image
    floor_mm: float
    top_mm: float
    in_beam: "Sprite | None" = None  # the same, with the shadow that it casts in a projector's light

    @property
    def reach(self) -> Box:
        """The box of all the pixels that it changes."""
        box = self.in_beam.reach if self.in_beam else self.box
        return box.join(self.shadow_box) if self.shadow_box else box


def linear_bgr(rgb: Rgb) -> tuple[float, ...]:
    return tuple((min(max(level, 0), 255) / 255) ** GAMMA for level in rgb[::-1])


def tint(rgb: Rgb, factor: float) -> Rgb:
    return rgb[0] * factor, rgb[1] * factor, rgb[2] * factor


def draw(model: Model, view: Viewpoint, lamp_mm: Floats) -> Sprite:
    box, placed = _place(model.shapes, view, model.oversample)
    size = (max(box.shape[0], 1) * model.oversample, max(box.shape[1], 1) * model.oversample)
    paint: Image = np.zeros((*size, 4), np.float32)
    heights_mm: Image = np.zeros(size, np.float32)
    for shape, points_px, radius_px in placed:
        if shape.texture is not None:
            _paste(paint, shape.texture, points_px)
        else:
            _fill(paint, points_px, radius_px, (*linear_bgr(shape.rgb), 1.0))
            _fill(heights_mm, points_px, radius_px, (float(shape.points_mm[:, 2].mean()) + shape.radius_mm,))
    paint = _shrink(paint, model.oversample)
    colour: Image = cv2.cvtColor(paint, cv2.COLOR_BGRA2BGR)
    if model.grain:
        colour *= 1 + model.grain * _grain(colour.shape[:2])[..., None]
    step = model.oversample
    heights_mm = cv2.dilate(heights_mm, np.ones((step, step), np.uint8), anchor=(0, 0))[::step, ::step].copy()
    top_mm = max(float(shape.points_mm[:, 2].max()) for shape in model.shapes)
    shadow_box, shadow = _shadow(model, view, lamp_mm)
    return Sprite(box, colour, paint[..., 3].copy(), heights_mm, shadow_box, shadow, model.floor_mm, top_mm)


def in_beam(sprite: Sprite, model: Model, view: Viewpoint, lens_mm: Floats) -> Sprite:
    shadow_box, shadow = _shadow(model, view, lens_mm)
    return replace(sprite, in_beam=replace(sprite, shadow_box=shadow_box, shadow=shadow))


def _place(
    shapes: list[Primitive], view: Viewpoint, oversample: int
) -> tuple[Box, list[tuple[Primitive, Floats, float]]]:
    """Return the box that holds the shapes, and each one's points and radius on an oversampled canvas of that box."""
    if not shapes:
        return Box(0, 0, 0, 0), []
    points_mm = np.concatenate([shape.points_mm for shape in shapes])
    counts = [len(shape.points_mm) for shape in shapes]
    points_px = view.project(points_mm)
    radii_px = np.repeat([shape.radius_mm for shape in shapes], counts) * view.focal_px
    radii_px /= np.linalg.norm(points_mm - view.position_mm, axis=1)
    low, high = (points_px - radii_px[:, None]).min(0) - 2, (points_px + radii_px[:, None]).max(0) + 3
    box = Box(int(low[0]), int(low[1]), int(high[0]), int(high[1])).clip(Box(0, 0, *view.size_px))
    if not box:
        return Box(0, 0, 0, 0), []
    points_px = (points_px - box[:2] + 0.5) * oversample - 0.5
    ends = np.cumsum(counts)
    return box, [
        (shape, points_px[end - count : end], radii_px[end - 1] * oversample)
        for shape, count, end in zip(shapes, counts, ends, strict=True)
    ]


def _fill(canvas: Image, points_px: Floats, radius_px: float, value: tuple[float, ...]) -> None:
    fixed = np.rint(points_px * 2**SUBPIXEL_BITS).astype(np.int32)
    if radius_px:
        cv2.polylines(canvas, [fixed], False, value, max(round(2 * radius_px), 1), shift=SUBPIXEL_BITS)
    else:
        cv2.fillPoly(canvas, [fixed], value, shift=SUBPIXEL_BITS)


def _paste(canvas: Image, texture: Image, corners_px: Floats) -> None:
    low, high = np.floor(corners_px.min(0)).astype(int) - 1, np.ceil(corners_px.max(0)).astype(int) + 2
    whole = Box(0, 0, canvas.shape[1], canvas.shape[0])
    if not (box := Box(*low, *high).clip(whole)):
        return
    edges = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * texture.shape[1::-1] - 0.5
    warp = cv2.getPerspectiveTransform(edges.astype(np.float32), (corners_px - box[:2]).astype(np.float32))
    ink = cv2.warpPerspective(texture, warp, box.shape[::-1])
    under = canvas[box.within(whole)]
    under *= 1 - ink[..., 3:]
    under += ink


def _shadow(model: Model, view: Viewpoint, lamp_mm: Floats) -> tuple[Box, Image]:
    def on_floor(points_mm: Floats) -> Floats:
        reach = (lamp_mm[2] - model.floor_mm) / np.maximum(lamp_mm[2] - points_mm[:, 2:], 50.0)
        return np.asarray(lamp_mm + (points_mm - lamp_mm) * reach)

    cast = [shape._replace(points_mm=on_floor(shape.points_mm)) for shape in model.shapes if shape.casts_shadow]
    oversample = min(model.oversample, 2)
    box, placed = _place(cast, view, oversample)
    shadow = np.zeros((max(box.shape[0], 1) * oversample, max(box.shape[1], 1) * oversample), np.float32)
    for _, points_px, radius_px in placed:
        _fill(shadow, points_px, radius_px, (1.0,))
    return box, cv2.blur(_shrink(shadow, oversample), (3, 3))


def _shrink(canvas: Image, by: int) -> Image:
    return canvas if by == 1 else cv2.resize(canvas, None, fx=1 / by, fy=1 / by, interpolation=cv2.INTER_AREA)


def _grain(shape: tuple[int, ...]) -> Image:
    """Make a texture of brush marks: fine speckle over broad patches."""
    rng = np.random.default_rng(shape)
    patches = rng.standard_normal((shape[0] // 14 + 2, shape[1] // 14 + 2), np.float32)
    grain: Image = rng.standard_normal(shape, np.float32) + 0.6 * cv2.resize(patches, shape[::-1])
    return grain
