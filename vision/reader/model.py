"""An appearance model of a printed tag, and the fitting of its parameters to pixels, many tags at a time.

The model is of the finished picture, not of the light that made it. A lens blurs light before the camera's tone curve,
so that white eats into black; scaling and sharpening blur or steepen it afterwards; ink may have spread. All of these
only move an edge or change its width, so each tag gets a blur and an edge bias of its own, and no gamma is assumed.
"""

from dataclasses import dataclass

import numpy as np

from calibration.camera import Array
from vision.reader.pixels import SQUARE, Patches, apply_homography

# A tag has a row of these parameters. Each has its usual value, leeway, largest step, and lowest and highest values.
_COLUMNS = (
    (0, 1, 0.4, -2, 2),  # U, V, TWIST, SCALE, SQUEEZE and SHEAR are an affine correction to the patch's frame
    (0, 1, 0.4, -2, 2),
    (0, 0.3, 0.12, -0.5, 0.5),
    (0, 0.025, 0.05, -0.3, 0.3),
    (0, 0.025, 0.05, -0.2, 0.2),
    (0, 0.025, 0.05, -0.2, 0.2),
    (-0.3, 0.4, 0.6, -3, 1.1),  # BLUR: the log of its width in pixels, on top of the pixel's own
    (0.1, 0.3, 0.25, -1, 1),  # GAIN: the log of the paper's brightness, which may be above what the camera shows
    (0.2, 0.2, 0.25, -0.8, 0.9),  # INK: its brightness as a share of the paper's; below zero where blacks are crushed
    (0, 0.015, 0.05, -0.12, 0.12),  # SLOPE_U and SLOPE_V: of the gain, per cell
    (0, 0.015, 0.05, -0.12, 0.12),
    (0.3, 0.3, 0.5, -2, 1.5),  # DISC and CARD: how much darker it is beyond a round paper, and beyond a square one
    (0.1, 0.3, 0.5, -2, 1.5),
    (1, 0.25, 0.3, 0.2, 1.3),  # MARGIN: the square paper's, in cells
    (-0.4, 0.4, 0.8, -4, 4),  # BIAS: how far black eats into white at each edge, in half widths of the blur
    (-2, 0.6, 1.2, -9, 1),  # HALO: the log of the amount of unsharp masking
    (0.3, 0.3, 0.2, 0, 0.75),  # Only some tags go on to a shadow: its depth,
    (0, 100, 0.4, -100, 100),  # the direction in which it lies,
    (0, 5, 0.7, -6, 6),  # how far off its edge is, in cells,
    (0.04, 0.06, 0.06, -0.3, 0.4),  # and how much that edge curves
)
U, V, TWIST, SCALE, SQUEEZE, SHEAR, BLUR, GAIN, INK, SLOPE_U, SLOPE_V, DISC, CARD, MARGIN, BIAS, HALO = range(16)
SHADE = 16
USUAL, LEEWAY, MAX_STEP, LOWEST, HIGHEST = np.array(_COLUMNS, np.float32).T

DISC_SIDES = 0.78
MARGIN_BANDS_CELLS = np.array([[0.25], [0.7]], np.float32)  # if the outer is the darker, the margin is thin
SHARED_NOISE = 2.0  # neighbouring pixels share their errors, so each is worth less than one sample
PIXEL_BLUR_PX = 0.25
STEEPNESS = 0.85  # tanh(0.85 x) is near to a unit Gaussian's edge


@dataclass(frozen=True)
class Rendering:
    """The model, rendered at its patches' pixels."""

    edges: Array  # (n, 2, cells + 1, k): how far across each cell edge a pixel is, from 0 to 1
    ink: Array  # (n, k): the share of each pixel that is inked, after blur and before bias
    paper: Array  # (n, k): the picture is paper - depth * biased(ink), clipped
    depth: Array  # (n, k)
    errors: Array  # (n, k)
    slopes: Array  # (n, columns, k)


def first_params(patches: Patches, cells: int, usual: Array = USUAL) -> Array:
    """Return starting parameters: the usual ones, adjusted for each patch's overexposure and black level."""
    burnt = ((patches.values >= 1) * patches.used).sum(1) / patches.used.sum(1)
    params = np.tile(usual[:SHADE], (len(burnt), 1))
    params[:, GAIN] = 0.6 * burnt**2
    params[:, BLUR] += 0.5 * burnt**2
    params[:, INK] = patches.floor[:, 0] * (0.9 - burnt)
    out_cells = np.abs(patches.uv).max(1) - cells / 2
    bands = (abs(out_cells[:, None] - MARGIN_BANDS_CELLS) < 0.17) * patches.used[:, None]
    near, far = ((bands @ patches.values[..., None])[..., 0] / (bands.sum(2) + 1e-6) - patches.floor).T
    trimmed = far < 0.7 * near
    params[trimmed, MARGIN], params[trimmed, CARD], params[trimmed, DISC] = 0.45, 0.8, 0
    return params


def biased(ink: Array, odds: Array) -> Array:
    """Shift blurred edges towards ink or paper.

    Across a blurred edge, multiplying the odds of ink shifts the edge. Unlike a gamma, it is nowhere steep.
    """
    return np.asarray(ink * odds / (1 + ink * (odds - 1)))


def steps_of(faces: Array) -> Array:
    """Decompose each face into quarter planes, one from each crossing of cell edges. Blur acts on each separably."""
    count, side = faces.shape[:2]
    ink = np.zeros((count, side + 4, side + 4), np.float32)
    ink[:, 1:-1, 1:-1] = 1
    ink[:, 2:-2, 2:-2] -= faces
    return np.diff(np.diff(ink, axis=1), axis=2)


def draw(patches: Patches, steps: Array, params: Array) -> Rendering:
    cells, param = steps.shape[1] - 1, params.T[:, :, None]
    u0, v0 = patches.uv[:, 0], patches.uv[:, 1]
    uv = _correction(params) @ patches.uv + params[:, :2, None]
    blur_px = np.hypot(np.exp(param[BLUR]), PIXEL_BLUR_PX)
    sharp = STEEPNESS / (blur_px * patches.cells_per_px)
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
    by_blur = np.einsum("naek,naek->nk", rises, across) * -0.5 * (1 - (PIXEL_BLUR_PX / blur_px) ** 2)

    # What lies beyond the paper leaks in, and the paper may be a disc or a card with one cell of margin.
    disc = 0.5 + 0.5 * np.tanh((np.sqrt((uv * uv).sum(1)) - DISC_SIDES * cells) * sharp.mean(1, keepdims=True))
    beyond = np.tanh((np.abs(uv) - (cells / 2 + params[:, MARGIN, None, None])) * sharp[..., None])
    within = 0.5 - 0.5 * beyond
    card = 1 - within[:, 0] * within[:, 1]
    by_margin = (within[:, ::-1] * (1 - beyond * beyond) * (0.5 * sharp[..., None])).sum(1)

    lamp = np.exp(param[GAIN] + param[SLOPE_U] * u0 + param[SLOPE_V] * v0)
    shaded = params.shape[1] > SHADE
    if shaded:
        lit, by_shadow = _shadow(patches, params, sharp.mean(1, keepdims=True))
        lamp *= lit
    ink, odds = np.clip(ink, 0, 1), np.exp(param[BIAS])
    dark = biased(ink, odds)
    # The picture's own surroundings stand in for the blurred copy that a camera subtracts to sharpen it.
    amount = np.exp(param[HALO])
    lamp, halo = lamp * (1 + amount), amount * patches.surroundings
    paper, depth = lamp * (1 - param[DISC] * disc - param[CARD] * card) - halo, lamp * (1 - param[INK])
    shown, seen = paper - depth * dark, patches.values
    live = patches.used * ((shown < 1) | (seen < 1)) * ((shown > patches.floor) | (seen > patches.floor))
    errors = (seen - np.clip(shown, patches.floor, 1)) * patches.used

    by_level, by_dark, by_gain = live * lamp, live * -depth, live * (shown + halo)
    by_ink = by_dark * odds / (1 + ink * (odds - 1)) ** 2
    by_u, by_v = by_uv[:, 0] * by_ink, by_uv[:, 1] * by_ink
    uu, uv_, vu, vv = by_u * u0, by_u * v0, by_v * u0, by_v * v0
    geometry = [by_u, by_v, vu - uv_, uu + vv, uu - vv, vu + uv_, by_blur * by_ink]
    lighting = [by_gain, by_level * dark, by_gain * u0, by_gain * v0]
    printing = [-by_level * disc, -by_level * card, by_level * param[CARD] * by_margin, by_dark * dark * (1 - dark)]
    by_halo = by_gain * (amount / (1 + amount)) - live * halo
    shadow = [by_gain * slope for slope in by_shadow] if shaded else []
    return Rendering(edges, ink, paper, depth, errors, np.stack([*geometry, *lighting, *printing, by_halo, *shadow], 1))


def _shadow(patches: Patches, params: Array, sharp: Array) -> tuple[Array, list[Array]]:
    """Return the share of brightness that the shadow leaves, and the derivatives of its log."""
    depth, angle, offset, curve = params.T[SHADE:, :, None]
    u, v, cos, sin = patches.uv[:, 0], patches.uv[:, 1], np.cos(angle), np.sin(angle)
    into, along = u * cos + v * sin, v * cos - u * sin
    edge = np.tanh((into - offset - curve * along * along) * sharp)
    lit = 1 - depth * (0.5 + 0.5 * edge)
    by_offset = 0.5 * depth * sharp * (1 - edge * edge) / lit
    by_angle = by_offset * along * (-1 - 2 * curve * into)
    return lit, [(-0.5 - 0.5 * edge) / lit, by_angle, by_offset, by_offset * along * along]


def balance(
    patches: Patches, drawing: Rendering, params: Array, usual: Array = USUAL, leeway: Array = LEEWAY
) -> tuple[Array, Array]:
    """Return the normal matrices (n, c, c), and the prior's pull (n, c) of each parameter towards its usual value."""
    columns = params.shape[1]
    variance = (drawing.errors**2).sum(1) / patches.used.sum(1) + 1e-5
    stiffness = SHARED_NOISE * variance[:, None] / leeway[:columns] ** 2
    normal = drawing.slopes @ drawing.slopes.mT
    normal[:, range(columns), range(columns)] = normal.diagonal(0, 1, 2) * 1.0001 + stiffness
    return normal, stiffness * (usual[:columns] - params)


def misfit(patches: Patches, drawing: Rendering) -> Array:
    """Return the share of each patch's contrast that its rendering leaves unexplained."""
    weights = patches.used**2
    seen = patches.values * weights
    contrast = (seen * patches.values).sum(1) - seen.sum(1) ** 2 / weights.sum(1)
    return np.asarray(np.sqrt(((drawing.errors**2).sum(1) + 1e-3) / (np.maximum(contrast, 0) + 1e-3)))


def fit(
    patches: Patches, faces: Array, params: Array, rounds: int, usual: Array = USUAL, leeway: Array = LEEWAY
) -> tuple[Array, Array]:
    """Refine the parameters by Gauss-Newton. Return them, and the misfit before the last round."""
    steps, columns = steps_of(faces), params.shape[1]
    for _ in range(rounds):
        drawing = draw(patches, steps, params)
        normal, pull = balance(patches, drawing, params, usual, leeway)
        step = np.linalg.solve(normal, drawing.slopes @ drawing.errors[..., None] + pull[..., None])[..., 0]
        step /= np.maximum(1, (np.abs(step) / MAX_STEP[:columns]).max(1, keepdims=True))
        params = np.clip(params + step, LOWEST[:columns], HIGHEST[:columns])
    return params, misfit(patches, drawing)


def with_shadows(patches: Patches, faces: Array, params: Array, usual: Array = USUAL) -> Array:
    """Add to each tag's parameters the shadow that best explains its residual."""
    drawing = draw(patches, steps_of(faces), params)
    angles, offsets = (grid.ravel() for grid in np.meshgrid(np.arange(16) * np.pi / 8, (0.4, 1.3, 2.2, 3.0)))
    directions = np.stack([np.cos(angles), np.sin(angles)], 1).astype(np.float32)
    sides = np.clip(directions @ patches.uv + (0.5 - offsets[:, None]).astype(np.float32), 0, 1)
    effects = sides * ((drawing.errors - patches.values) * patches.used)[:, None]
    inverse = np.linalg.inv(balance(patches, drawing, params, usual)[0])
    absorbed = effects @ drawing.slopes.mT
    power = np.einsum("nmk,nmk->nm", effects, effects) - ((absorbed @ inverse) * absorbed).sum(2)
    depths = (effects @ drawing.errors[..., None])[..., 0] / (np.maximum(power, 0) + 0.05)
    best = (depths**2 * power).argmax(1)
    depth = depths[np.arange(len(best)), best]
    flip = np.where(depth < 0, -1, 1)  # a patch of light is a shadow on the other side
    shadows = np.c_[np.clip(abs(depth), 0.1, 0.4), angles[best] + (depth < 0) * np.pi, offsets[best] * flip]
    shaded = np.column_stack([params, shadows, np.full(len(best), USUAL[-1])]).astype(np.float32)
    shaded[:, GAIN] = np.maximum(shaded[:, GAIN], 0) + 0.1
    shaded[:, [SLOPE_U, SLOPE_V]] = 0
    shaded[:, BIAS] = usual[BIAS]
    return shaded


def corners_of(patches: Patches, params: Array, cells: int) -> Array:
    """Return the fitted tags' corners (n, 4, 2), in pixels."""
    uv = np.linalg.solve(_correction(params), (SQUARE * cells).T - params[:, :2, None])
    return apply_homography(patches.frames, uv).mT


def _correction(params: Array) -> Array:
    twist, scale, squeeze, shear = params.T[TWIST : SHEAR + 1]
    return np.stack([1 + scale + squeeze, shear - twist, shear + twist, 1 + scale - squeeze], 1).reshape(-1, 2, 2)
