"""Estimate changes of brightness that come from the lamp or the camera, not from anything on the table."""

import cv2
import numpy as np

from calibration.camera import Array

SAMPLES_ACROSS = 40
EVEN = 0.02  # all three are logs of a gain
DEEPEST_BAND = 0.15
ROW_SPREAD = 0.08


def lighting(now: Array, reference: Array) -> Array:
    """Return each cell's gain: a colour cast, times the bands of a flickering lamp, times a gentle slope."""
    step = max(now.shape[2] // SAMPLES_ACROSS, 1)
    ratios = np.log((now[:, :, ::step] + np.float32(2)) / (reference[:, :, ::step] + np.float32(2)))
    cast = median(ratios[:, ::step].reshape(3, -1))[:, None, None]
    rest = (ratios - cast).mean(0)
    bands = _bands(rest)
    gain, rest = np.exp(cast + bands), (rest - bands)[::step]
    if median(np.abs(rest).ravel()) > EVEN:
        gain = gain * cv2.resize(np.exp(_slope(rest)).astype(np.float32), now.shape[:0:-1])
    return np.asarray(gain, np.float32)


def median(values: Array) -> Array:
    """Return the median along the last axis, at a fraction of numpy's overhead."""
    return np.sort(values)[..., values.shape[-1] // 2]


def _bands(rest: Array) -> Array:
    """Estimate the log gain of each row.

    A rolling shutter shows mains flicker as whole rows that are brighter. An arm spoils a row's agreement.
    """
    ordered, count = np.sort(rest), rest.shape[1]
    low, middle, high = (ordered[:, count * quarter // 4] for quarter in (1, 2, 3))
    rows = np.flatnonzero((high - low < ROW_SPREAD) & (np.abs(middle) < DEEPEST_BAND))
    if len(rows) < len(rest) / 2 or np.abs(middle[rows]).mean() < EVEN / 2:
        return np.zeros((1, 1), np.float32)
    return np.asarray(np.interp(np.arange(len(rest)), rows, middle[rows]), np.float32)[:, None]


def _slope(rest: Array) -> Array:
    """Return the quadratic surface that most of the samples lie on."""
    xs, ys = np.meshgrid(np.linspace(-1, 1, rest.shape[1]), np.linspace(-1, 1, rest.shape[0]))
    terms = np.stack([xs**0, xs, ys, xs * xs, xs * ys, ys * ys], -1).reshape(-1, 6)
    slope = np.zeros(rest.size)
    for _ in range(4):
        misfit = np.abs(rest.ravel() - slope)
        weighted = terms.T / (1 + (misfit / (1.5 * median(misfit) + 1e-3)) ** 4)
        slope = terms @ np.linalg.solve(weighted @ terms + 1e-6 * np.eye(6), weighted @ rest.ravel())
    return slope.reshape(rest.shape)
