"""What a printed tag looks like to a camera, and fitting that look to pixels, many tags at a time.

Light mixes linearly in the lens, and is then bent by the camera's gamma and clipped. So white eats into black, and a
small bright tag is mostly white with grey specks. The model follows the same steps.
"""

from dataclasses import dataclass

import numpy as np

from calibration.camera import Array
from vision.reader.pixels import SQUARE, Patches, carry

# The columns of a look. The first six are an affine correction to the patch's frame.
U, V, TWIST, SCALE, SQUEEZE, SHEAR, BLUR, GAIN, INK, SLOPE_U, SLOPE_V, DISC, CARD, SPREAD = range(14)
USUAL = np.array([0, 0, 0, 0, 0, 0, -0.3, 0, 0.08, 0, 0, 0.3, 0.1, 0], np.float32)
LEEWAY = np.array([1, 1, 0.3, 0.03, 0.025, 0.025, 0.3, 0.3, 0.1, 0.02, 0.02, 0.4, 0.3, 0.2], np.float32)
MAX_STEP = np.array([0.4, 0.4, 0.12, 0.05, 0.05, 0.05, 0.3, 0.25, 0.15, 0.05, 0.05, 0.5, 0.5, 0.4], np.float32)
LOWEST = np.array([-2, -2, -0.5, -0.3, -0.2, -0.2, -1.3, -1, -0.1, -0.12, -0.12, -2, -2, -1], np.float32)
HIGHEST = np.array([2, 2, 0.5, 0.3, 0.2, 0.2, 1.0, 1, 0.8, 0.12, 0.12, 1, 1, 1], np.float32)

CEILING = 0.98  # picture and model are both clipped here, so it need not be known where the camera clips
DISC_SIDES = 0.78
SHARED_NOISE = 2.0  # neighbouring pixels share their errors, so each is worth less than one sample
STEEPNESS = 0.85  # tanh(0.85 x) is near to a unit Gaussian's edge


@dataclass(frozen=True)
class Drawing:
    """Looks, drawn at their patches' pixels."""

    edges: Array  # (n, 2, cells + 1, k): how far across each cell edge a pixel is, from 0 to 1
    light: Array  # (n, k), linear
    lamp: Array  # (n, k): the picture is lamp * sqrt(light)
    errors: Array  # (n, k)
    slopes: Array  # (n, 14, k)


def first_looks(count: int) -> Array:
    return np.tile(USUAL, (count, 1))


def steps_of(faces: Array) -> Array:
    """A face as a sum of quarter planes, one from each crossing of cell edges. Blur acts on each separably."""
    count, side = faces.shape[:2]
    ink = np.zeros((count, side + 4, side + 4), np.float32)
    ink[:, 1:-1, 1:-1] = 1
    ink[:, 2:-2, 2:-2] -= faces
    return np.diff(np.diff(ink, axis=1), axis=2)


def draw(patches: Patches, steps: Array, looks: Array) -> Drawing:
    cells, look = steps.shape[1] - 1, looks.T[:, :, None]
    u0, v0 = patches.uv[:, 0], patches.uv[:, 1]
    uv = _correction(looks) @ patches.uv + looks[:, :2, None]
    sharp = STEEPNESS / (np.exp(look[BLUR]) * patches.cells_per_px)
    lines = np.arange(cells + 1, dtype=np.float32) - cells / 2
    across = (uv * sharp[..., None])[:, :, None] - (lines * sharp[..., None])[..., None]
    edges = np.tanh(across)
    rises = 1 - edges * edges
    edges += 1
    edges *= 0.5
    weights = np.empty_like(edges)
    np.matmul(steps.mT, edges[:, 1], out=weights[:, 0])
    np.matmul(steps, edges[:, 0], out=weights[:, 1])
    ink = np.einsum("nek,nek->nk", weights[:, 0], edges[:, 0])
    rises *= weights
    by_uv = rises.sum(2) * (0.5 * sharp[..., None])
    by_blur = np.einsum("naek,naek->nk", rises, across) * -0.5

    # What lies beyond the paper leaks in, and the paper may be a disc or a card with one cell of margin.
    disc = 0.5 + 0.5 * np.tanh((np.sqrt((uv * uv).sum(1)) - DISC_SIDES * cells) * sharp.mean(1, keepdims=True))
    card = (0.5 + 0.5 * np.tanh((np.abs(uv) - (cells / 2 + 1)) * sharp[..., None])).sum(1)
    fringe = ink * (1 - ink)
    dark = ink + look[SPREAD] * fringe
    light = np.maximum(1 - (1 - look[INK]) * dark - look[DISC] * disc - look[CARD] * card, 0.004)
    lamp = np.exp(look[GAIN] + look[SLOPE_U] * u0 + look[SLOPE_V] * v0)
    root = np.sqrt(light)
    shown, seen = lamp * root, np.minimum(patches.values, CEILING)
    live = patches.used * ((shown < CEILING) | (seen < CEILING))
    errors = (seen - np.minimum(shown, CEILING)) * patches.used

    by_light = live * 0.5 * lamp / np.maximum(root, 0.15)
    by_ink = by_light * (look[INK] - 1) * (1 + look[SPREAD] * (1 - 2 * ink))
    by_u, by_v, by_gain = by_uv[:, 0] * by_ink, by_uv[:, 1] * by_ink, shown * live
    uu, uv_, vu, vv = by_u * u0, by_u * v0, by_v * u0, by_v * v0
    geometry = [by_u, by_v, vu - uv_, uu + vv, uu - vv, vu + uv_, by_blur * by_ink]
    lighting = [by_gain, by_light * dark, by_gain * u0, by_gain * v0]
    paper = [-by_light * disc, -by_light * card, by_light * (look[INK] - 1) * fringe]
    return Drawing(edges, light, lamp, errors, np.stack([*geometry, *lighting, *paper], 1))


def stiffness(patches: Patches, drawing: Drawing, leeway: Array = LEEWAY) -> Array:
    """How hard each column is pulled to its usual value, against the pixels' squared errors."""
    variance = (drawing.errors**2).sum(1) / patches.used.sum(1) + 1e-5
    return np.asarray(SHARED_NOISE * variance[:, None] / leeway**2)


def normal_matrix(drawing: Drawing, pull: Array) -> Array:
    return np.asarray(drawing.slopes @ drawing.slopes.mT + pull[:, None] * np.eye(len(USUAL), dtype=np.float32))


def fit(patches: Patches, faces: Array, looks: Array, rounds: int, leeway: Array = LEEWAY) -> Array:
    """Better looks, by Gauss-Newton."""
    steps = steps_of(faces)
    for _ in range(rounds):
        drawing = draw(patches, steps, looks)
        pull = stiffness(patches, drawing, leeway)
        downhill = drawing.slopes @ drawing.errors[..., None] + (pull * (USUAL - looks))[..., None]
        step = np.linalg.solve(normal_matrix(drawing, pull), downhill)[..., 0]
        step /= np.maximum(1, (np.abs(step) / MAX_STEP).max(1, keepdims=True))
        looks = np.clip(looks + step, LOWEST, HIGHEST)
    return looks


def corners_of(patches: Patches, looks: Array, cells: int) -> Array:
    """The fitted tags' corners (n, 4, 2), in pixels."""
    uv = np.linalg.solve(_correction(looks), (SQUARE * cells).T - looks[:, :2, None])
    return carry(patches.frames, uv).mT


def _correction(looks: Array) -> Array:
    twist, scale, squeeze, shear = looks.T[TWIST : SHEAR + 1]
    return np.stack([1 + scale + squeeze, shear - twist, shear + twist, 1 + scale - squeeze], 1).reshape(-1, 2, 2)
