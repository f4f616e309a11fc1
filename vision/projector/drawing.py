"""Draw patterns and marks into pictures, as the projector's page draws them."""

from collections.abc import Callable, Iterable

import cv2
import numpy as np

from bus.messages import Light, Mark, Pattern
from calibration.camera import Array
from calibration.projection import Projection

SHIFT = 4  # OpenCV draws in sixteenths of a pixel
FURTHEST_PX = 1e5
ToPixels = Callable[[Array, float], Array]  # from places on the table, at a height


def pattern_picture(pattern: Pattern, size_px: tuple[int, int]) -> Array:
    """Return a pattern as a BGR picture."""
    length_px = size_px[pattern.axis == "y"]
    line = np.array(pattern.bands)[((np.arange(length_px) + 0.5) * len(pattern.bands) / length_px).astype(int)]
    plane: Array = np.broadcast_to(line[:, None] if pattern.axis == "y" else line, size_px[::-1]) * np.uint8(255)
    return cv2.cvtColor(plane, cv2.COLOR_GRAY2BGR)


def screen_picture(light: Light) -> Array | None:
    """Return what the screen shows, as a BGR picture, or None if it is black."""
    if light.screen_px and light.pattern:
        return pattern_picture(light.pattern, light.screen_px)
    if not (light.screen_px and light.table_to_screen and light.marks):
        return None
    projection = Projection(light.screen_px, light.table_to_screen, light.lens_mm)
    picture = np.zeros((*light.screen_px[::-1], 3), np.uint8)
    draw_marks(picture, light.marks, lambda points_mm, height_mm: projection.to_screen(points_mm, height_mm) - 0.5)
    return picture


def draw_marks(picture: Array, marks: Iterable[Mark], to_px: ToPixels) -> None:
    """Draw marks into a BGR picture. Texts fill their boxes, in another typeface than the page's."""
    for mark in marks:
        points_mm, colour = np.array(mark.points_mm, float), mark.colour_rgb[::-1]
        points_px = np.clip(to_px(points_mm, mark.height_mm), -FURTHEST_PX, FURTHEST_PX)
        fixed = np.rint(points_px * 2**SHIFT).astype(np.int32)
        if mark.kind == "area":
            cv2.fillPoly(picture, [fixed], colour, cv2.LINE_AA, SHIFT)
        elif mark.kind == "line":
            steps_px = to_px(points_mm[0] + np.eye(2), mark.height_mm) - points_px[0]
            width_px = mark.width_mm * np.sqrt(abs(np.linalg.det(steps_px)))
            cv2.polylines(picture, [fixed], False, colour, int(np.clip(round(width_px), 1, 200)), cv2.LINE_AA, SHIFT)
        else:
            _write(picture, mark.text, points_px, colour)


def _write(picture: Array, text: str, box_px: Array, colour: tuple[int, ...]) -> None:
    (width, height), below = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, 0.8, 2)
    letters = np.zeros((height + below, max(width, 1), 3), np.uint8)
    cv2.putText(letters, text, (0, height), cv2.FONT_HERSHEY_SIMPLEX, 0.8, colour, 2, cv2.LINE_AA)
    left, top = np.maximum(np.floor(box_px.min(0)), 0).astype(int)
    right, bottom = np.maximum(np.ceil(box_px.max(0)) + 1, 0).astype(int)
    part = picture[top:bottom, left:right]
    if part.size:
        corners_px = np.array([(0, 1), (1, 1), (1, 0), (0, 0)], np.float32) * np.array(letters.shape[1::-1], np.float32)
        warp = cv2.getPerspectiveTransform(corners_px, (box_px - (left, top)).astype(np.float32))
        np.maximum(part, cv2.warpPerspective(letters, warp, part.shape[1::-1]), out=part)
