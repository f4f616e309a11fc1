"""Measure a photo's motion blur on the anchors, whose true appearance is known.

A shake blurs one way only and leaves the edges along it sharp, so it is the worst direction that counts.
"""

import cv2
import numpy as np

from calibration.camera import Array
from calibration.table import TableFile
from vision import aruco
from vision.anchors import Fix

PX_PER_CELL, PAPER_CELLS = 10, 3  # the face is drawn with this much white paper round it
SMOOTHING_PX = 2.0  # added to the photo, so that even a sharp one has some blur to measure
STEPS = 4
SHAKEN_CELLS = 0.75  # with this much smear, a tenth of the tags are missed


def smear_in_cells(grey: Array, table: TableFile, fix: Fix) -> float:
    """Return the smear, in cells of the smallest tag."""
    side_mm = min((group.size_mm for group in table.tags), default=table.anchors[0].size_mm)
    return smear_mm(grey, table, fix) * int(aruco.faces(table.table.dictionary).shape[1] + 2) / side_mm


def smear_mm(grey: Array, table: TableFile, fix: Fix) -> float:
    """Return the blur's standard deviation on the table, in its worst direction, at the median anchor."""
    faces = aruco.faces(table.table.dictionary)
    smears_mm = [
        anchor.size_mm * _smear_sides(grey, fix.corners_px[anchor.id], faces[anchor.id])
        for anchor in table.anchors
        if anchor.id in fix.corners_px
    ]
    return float(np.median(smears_mm))


def _smear_sides(grey: Array, quad_px: Array, face: Array) -> float:
    """Fit the covariance of the Gaussian blur that makes the true face look like this one."""
    drawn = np.pad(np.pad(face, 1), PAPER_CELLS, constant_values=1).repeat(PX_PER_CELL, 0).repeat(PX_PER_CELL, 1)
    side_px, paper_px = (len(face) + 2) * PX_PER_CELL, PAPER_CELLS * PX_PER_CELL
    upright_px = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32) * side_px + paper_px - 0.5
    to_upright = cv2.getPerspectiveTransform(quad_px.astype(np.float32), upright_px)
    seen = cv2.warpPerspective(grey, to_upright, drawn.shape, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    inside = (slice(paper_px - 3, paper_px + side_px + 3),) * 2  # the paper may be trimmed close
    levels = cv2.GaussianBlur(seen.astype(np.float32), (0, 0), SMOOTHING_PX)[inside].ravel()

    spectrum = np.fft.rfft2(drawn)
    u, v = np.meshgrid(2 * np.pi * np.fft.rfftfreq(len(drawn)), 2 * np.pi * np.fft.fftfreq(len(drawn)))
    derivatives = np.array([np.ones_like(u), -u * u / 2, -u * v, -v * v / 2, 1j * u, 1j * v])
    y, x = np.mgrid[inside].reshape(2, -1) - len(drawn) / 2
    blur = np.eye(2) * 2 * SMOOTHING_PX**2
    for _ in range(STEPS):
        kernel = np.exp(-(blur[0, 0] * u * u + 2 * blur[0, 1] * u * v + blur[1, 1] * v * v) / 2)
        shown, *by_blur, by_x, by_y = (
            each[inside].ravel() for each in np.fft.irfft2(spectrum * kernel * derivatives, drawn.shape)
        )
        # Corners a little off, uneven light and the camera's tone curve must not pass for blur.
        by_place = [slope * part for slope in (by_x, by_y) for part in (1, x, y)]
        by_light = [np.ones_like(x), x, y, shown**2]
        weights = np.linalg.lstsq(np.column_stack([shown, *by_blur, *by_place, *by_light]), levels)[0]
        xx, xy, yy = weights[1:4] / max(weights[0] + weights[-1], 1.0)
        variances, axes = np.linalg.eigh(blur + np.array([[xx, xy], [xy, yy]]))
        variances = variances.clip(SMOOTHING_PX**2, PX_PER_CELL**2)
        blur = axes * variances @ axes.T
    return float(np.sqrt(variances.max() - SMOOTHING_PX**2) / side_px)
