"""Sample a picture's pixels at the scale that a tag needs."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from calibration.camera import Array, Camera

# A tag's own frame counts cells from its centre, u to the right and v downwards. These are its corners, in sides.
SQUARE = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])

MARGIN_CELLS = 0.8  # of white, sampled beyond each side
DISC_SIDES = 0.745  # a topper's paper ends at a radius of 0.78 sides
MAX_LEVEL = 7
# Picture and model are both clipped just inside a patch's extremes, so it need not be known where the camera clips.
CLIPPED_WHITES, CLIPPED_BLACKS = 0.055, 0.04
# Glare adds the same light to ink and paper. What exceeds this share of a patch's contrast is taken off again.
MOST_VEIL, LEAST_VEILED_CONTRAST = 0.25, 25.0


class Pyramid:
    """A grey picture and its halvings, each made when first wanted. Pixel p lies at p / 2**level."""

    def __init__(self, grey: Array) -> None:
        self._levels = [grey if grey.dtype == np.uint8 else grey.astype(np.float32, copy=False)]

    def __getitem__(self, level: int) -> Array:
        while len(self._levels) <= level:
            self._levels.append(cv2.pyrDown(self._levels[-1]))
        return self._levels[level]

    def sample(self, x_px: Array, y_px: Array, levels: Array) -> Array:
        """Interpolate values at (n, k) points, each row from its own level."""
        values = np.empty(x_px.shape, np.float32)
        for level in set(levels.tolist()):
            rows, shrink = levels == level, np.float32(0.5**level)
            x, y = x_px[rows] * shrink, y_px[rows] * shrink
            values[rows] = cv2.remap(self[level], x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return values


def level_for(step_px: Array) -> Array:
    """Return the level at which samples `step_px` apart miss little."""
    return np.clip(np.ceil(np.log2(np.maximum(step_px, 1e-3) / 1.55)), 0, MAX_LEVEL).astype(int)


@cache
def paper_grid(cells: int, per_cell: float, margin_cells: float = MARGIN_CELLS) -> Array:
    """Return the points (2, k) of a tag's frame that lie on its paper, whatever the mount."""
    reach = cells / 2 + margin_cells
    line = np.linspace(-reach, reach, round(2 * reach * per_cell) + 1)
    points = np.stack(np.meshgrid(line, line)).reshape(2, -1)
    return points[:, np.hypot(*points) < max(DISC_SIDES * cells, reach + 0.3)].astype(np.float32)


def level_quads(camera: Camera, corners_px: Array) -> Array:
    """Return the nearest quads (n, 4, 2) that a level parallelogram could show.

    A fit leaves their perspective as it is.
    """
    corners_mm, zigzag = camera.back_project(corners_px), np.array([[1], [-1], [1], [-1]])
    return camera.project_at(corners_mm - zigzag * (zigzag * corners_mm).mean(1, keepdims=True))


def frames_of(corners_px: Array, cells: int) -> Array:
    """Return the homographies (n, 3, 3) from tags' frames to pixels."""
    square = (SQUARE * cells).astype(np.float32)
    return np.array([cv2.getPerspectiveTransform(square, quad) for quad in corners_px.astype(np.float32)])


def apply_homography(frames: Array, points: Array) -> Array:
    """Map points (2, k) or (n, 2, k) through homographies (n, 3, 3)."""
    carried = frames[:, :, :2] @ points + frames[:, :, 2:]
    return np.asarray(carried[:, :2] / carried[:, 2:])


@dataclass(frozen=True)
class Patches:
    """The pixels under each of n supposed tags, as the sensor gave them: interpolating would blur them further."""

    frames: Array  # (n, 3, 3), from the tag's frame to pixels
    uv: Array  # (n, 2, k)
    values: Array  # (n, k), clipped at `floor` and at 1
    floor: Array  # (n, 1)
    surroundings: Array  # (n, k), on the same scale: the picture blurred by a little over a pixel
    used: Array  # (n, k), each pixel's weight: 0 for a repeated one
    cells_per_px: Array  # (n, 2), across u and v, in pixels of the level used

    def __getitem__(self, rows: Array) -> "Patches":
        return Patches(*(part[rows] for part in vars(self).values()))


def cut(picture: Pyramid, corners_px: Array, cells: int, per_cell: float = 2.4) -> Patches:
    frames = frames_of(corners_px, cells)
    inverse = np.linalg.inv(frames)
    slopes = inverse[:, :2, :2]  # at the tag's centre, where u and v are 0
    cells_per_px = np.linalg.norm(slopes, axis=2)
    steps_px = 1 / np.sqrt(cells_per_px.prod(1)) / per_cell
    levels = level_for(steps_px)
    scales = (2.0**levels).astype(np.float32)[:, None, None]
    # With pixels to spare, samples fall between four of them, so that none is wasted.
    between = np.where(steps_px[:, None, None] > 1.1 * scales, np.float32(0.5), np.float32(0))
    spots = np.rint(apply_homography(frames.astype(np.float32), paper_grid(cells, per_cell)) / scales - between)
    x, y = np.moveaxis(np.clip(spots, 0, 2**15 - 2).astype(np.int32), 1, 0)
    keys = np.sort(y << 15 | x, axis=1)
    keys[:, 1:] |= (keys[:, 1:] == keys[:, :-1]).astype(np.int32) << 30  # repeats sort last, and most are cut off
    keys = np.sort(keys, axis=1)[:, : (keys < 2**30).sum(1).max()]
    spots_px = (np.stack([keys & 2**15 - 1, keys >> 15 & 2**15 - 1], 1).astype(np.float32) + between) * scales
    values, used = picture.sample(spots_px[:, 0], spots_px[:, 1], levels), (keys < 2**30).astype(np.float32)
    darkest, contrast = values.min(1, keepdims=True), np.ptp(values, axis=1, keepdims=True)
    contrast = np.maximum(contrast, 1)
    veil = np.maximum(darkest - MOST_VEIL * np.maximum(contrast, LEAST_VEILED_CONTRAST), 0)
    white = darkest - veil + (1 - CLIPPED_WHITES) * contrast
    floor = (darkest - veil + CLIPPED_BLACKS * contrast) / white
    surroundings = (picture.sample(spots_px[:, 0], spots_px[:, 1], levels + 1) - veil) / white
    uv = apply_homography(inverse.astype(np.float32), spots_px)
    # Scissors and dark art make the outer margin the least predictable part, and it tells nothing of the id.
    used *= np.clip(1.4 - 1.3 * (np.abs(uv).max(1) - cells / 2), 0.3, 1)
    return Patches(
        frames,
        uv,
        np.clip((values - veil) / white, floor, 1),
        floor,
        surroundings,
        used,
        cells_per_px.astype(np.float32) * scales[:, 0],
    )
