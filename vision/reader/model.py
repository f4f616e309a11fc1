"""What a printed tag looks like to a camera, and fitting that look to pixels, many tags at a time.

Light mixes linearly in the lens, and is then bent by the camera's gamma and clipped. So white eats into black, and a
small bright tag is mostly white with grey specks. The model follows the same steps.
"""

from dataclasses import dataclass

import numpy as np

from calibration.camera import Array
from vision.reader.pixels import CEILING, SQUARE, Patches, carry

# A look is a row of these numbers. Each has its usual value, leeway, largest step, and lowest and highest values.
_COLUMNS = (
    (0, 1, 0.4, -2, 2),  # U, V, TWIST, SCALE, SQUEEZE and SHEAR are an affine correction to the patch's frame
    (0, 1, 0.4, -2, 2),
    (0, 0.3, 0.12, -0.5, 0.5),
    (0, 0.025, 0.05, -0.3, 0.3),
    (0, 0.025, 0.05, -0.2, 0.2),
    (0, 0.025, 0.05, -0.2, 0.2),
    (-0.1, 0.3, 0.3, -1.3, 1.1),  # BLUR: the log of its width in pixels
    (0.1, 0.3, 0.25, -1, 1),  # GAIN: the log of the paper's brightness, which may be above what the camera shows
    (0.07, 0.1, 0.15, -0.3, 0.8),  # INK: its light as a share of the paper's
    (0, 0.015, 0.05, -0.12, 0.12),  # SLOPE_U and SLOPE_V: of the gain, per cell
    (0, 0.015, 0.05, -0.12, 0.12),
    (0.5, 0.4, 0.5, -2, 1.5),  # DISC and CARD: how much darker it is beyond a round paper, and beyond a square one
    (0.1, 0.4, 0.5, -2, 1.2),
    (0, 0.1, 0.4, -1, 1),  # SPREAD: ink that bled, or a camera with another gamma
    (0.3, 0.3, 0.2, 0, 0.75),  # Only some looks go on to a shadow: its depth,
    (0, 100, 0.4, -100, 100),  # the direction in which it lies,
    (0, 5, 0.7, -6, 6),  # how far off its edge is, in cells,
    (0.04, 0.06, 0.06, -0.3, 0.4),  # and how much that edge curves
)
U, V, TWIST, SCALE, SQUEEZE, SHEAR, BLUR, GAIN, INK, SLOPE_U, SLOPE_V, DISC, CARD, SPREAD = range(14)
SHADE = 14
USUAL, LEEWAY, MAX_STEP, LOWEST, HIGHEST = np.array(_COLUMNS, np.float32).T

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
    slopes: Array  # (n, columns, k)


def first_looks(patches: Patches) -> Array:
    """The usual look, but brighter and softer if a patch is burnt out, and with paler ink under glare."""
    burnt = ((patches.values > CEILING) * patches.used).sum(1) / patches.used.sum(1)
    looks = np.tile(USUAL[:SHADE], (len(burnt), 1))
    looks[:, GAIN] = 0.6 * burnt**2
    looks[:, BLUR] += 0.5 * burnt**2
    looks[:, INK] = np.maximum(USUAL[INK], patches.values.min(1) ** 2 * (0.9 - burnt))
    return looks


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
    shaded = looks.shape[1] > SHADE
    if shaded:
        lit, by_shadow = _shadow(patches, looks, sharp.mean(1, keepdims=True))
        lamp *= lit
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
    shadow = [by_gain * slope for slope in by_shadow] if shaded else []
    return Drawing(edges, light, lamp, errors, np.stack([*geometry, *lighting, *paper, *shadow], 1))


def _shadow(patches: Patches, looks: Array, sharp: Array) -> tuple[Array, list[Array]]:
    """The share of brightness that the shadow leaves, and the slopes of its log."""
    depth, angle, offset, curve = looks.T[SHADE:, :, None]
    u, v, cos, sin = patches.uv[:, 0], patches.uv[:, 1], np.cos(angle), np.sin(angle)
    into, along = u * cos + v * sin, v * cos - u * sin
    edge = np.tanh((into - offset - curve * along * along) * sharp)
    lit = 1 - depth * (0.5 + 0.5 * edge)
    by_offset = 0.5 * depth * sharp * (1 - edge * edge) / lit
    by_angle = by_offset * along * (-1 - 2 * curve * into)
    return lit, [(-0.5 - 0.5 * edge) / lit, by_angle, by_offset, by_offset * along * along]


def balance(patches: Patches, drawing: Drawing, looks: Array, leeway: Array = LEEWAY) -> tuple[Array, Array]:
    """The normal matrices (n, c, c), and the pull (n, c) of each column towards its usual value."""
    columns = looks.shape[1]
    variance = (drawing.errors**2).sum(1) / patches.used.sum(1) + 1e-5
    stiffness = SHARED_NOISE * variance[:, None] / leeway[:columns] ** 2
    normal = drawing.slopes @ drawing.slopes.mT
    normal[:, range(columns), range(columns)] = normal.diagonal(0, 1, 2) * 1.0001 + stiffness
    return normal, stiffness * (USUAL[:columns] - looks)


def misfit(patches: Patches, drawing: Drawing) -> Array:
    """The share of each patch's contrast that its drawing leaves unexplained."""
    seen = np.minimum(patches.values, CEILING) * patches.used
    contrast = (seen * seen).sum(1) - seen.sum(1) ** 2 / patches.used.sum(1)
    return np.asarray(np.sqrt(((drawing.errors**2).sum(1) + 1e-3) / (np.maximum(contrast, 0) + 1e-3)))


def fit(patches: Patches, faces: Array, looks: Array, rounds: int, leeway: Array = LEEWAY) -> tuple[Array, Array]:
    """Better looks, by Gauss-Newton, and the misfit before the last round."""
    steps, columns = steps_of(faces), looks.shape[1]
    for _ in range(rounds):
        drawing = draw(patches, steps, looks)
        normal, pull = balance(patches, drawing, looks, leeway)
        step = np.linalg.solve(normal, drawing.slopes @ drawing.errors[..., None] + pull[..., None])[..., 0]
        step /= np.maximum(1, (np.abs(step) / MAX_STEP[:columns]).max(1, keepdims=True))
        looks = np.clip(looks + step, LOWEST[:columns], HIGHEST[:columns])
    return looks, misfit(patches, drawing)


def with_shadows(patches: Patches, faces: Array, looks: Array) -> Array:
    """The looks, each with the shadow that best explains what it got wrong."""
    drawing = draw(patches, steps_of(faces), looks)
    angles, offsets = (grid.ravel() for grid in np.meshgrid(np.arange(16) * np.pi / 8, (0.4, 1.3, 2.2, 3.0)))
    directions = np.stack([np.cos(angles), np.sin(angles)], 1).astype(np.float32)
    sides = np.clip(directions @ patches.uv + (0.5 - offsets[:, None]).astype(np.float32), 0, 1)
    effects = sides * (np.minimum(drawing.lamp * np.sqrt(drawing.light), 1) * -patches.used)[:, None]
    inverse = np.linalg.inv(balance(patches, drawing, looks)[0])
    absorbed = effects @ drawing.slopes.mT
    power = np.einsum("nmk,nmk->nm", effects, effects) - ((absorbed @ inverse) * absorbed).sum(2)
    depths = (effects @ drawing.errors[..., None])[..., 0] / (np.maximum(power, 0) + 0.05)
    best = (depths**2 * power).argmax(1)
    depth = depths[np.arange(len(best)), best]
    flip = np.where(depth < 0, -1, 1)  # a patch of light is a shadow on the other side
    shadows = np.c_[np.clip(abs(depth), 0.1, 0.4), angles[best] + (depth < 0) * np.pi, offsets[best] * flip]
    shaded = np.column_stack([looks, shadows, np.full(len(best), USUAL[-1])]).astype(np.float32)
    shaded[:, GAIN] = np.maximum(shaded[:, GAIN], 0) + 0.1
    shaded[:, [SLOPE_U, SLOPE_V, SPREAD]] = 0
    return shaded


def corners_of(patches: Patches, looks: Array, cells: int) -> Array:
    """The fitted tags' corners (n, 4, 2), in pixels."""
    uv = np.linalg.solve(_correction(looks), (SQUARE * cells).T - looks[:, :2, None])
    return carry(patches.frames, uv).mT


def _correction(looks: Array) -> Array:
    twist, scale, squeeze, shear = looks.T[TWIST : SHEAR + 1]
    return np.stack([1 + scale + squeeze, shear - twist, shear + twist, 1 + scale - squeeze], 1).reshape(-1, 2, 2)
