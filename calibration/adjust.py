"""Fit a camera to the anchors' corners by weighted least squares.

It is a small Levenberg-Marquardt of our own, since importing scipy's takes longer than reading a table.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from calibration.camera import Array, Camera, Lens

USUAL_FOCAL_WIDTHS = 0.75
PLACING_MM, PLACING_RAD, PRINT_SHARE = 0.6, 0.015, 0.02  # standard deviations of what people and printers do
_ROTATION, _SHIFT, _FOCAL, _CENTRE, _BEND, _PRINT = slice(0, 3), slice(3, 6), 6, slice(7, 9), slice(9, 11), 11
_SHAPE, _UNKNOWNS = 12, 13
HELD = 1e-6  # the spread of an unknown that may not change
FISHEYE_K1, FISHEYE_K4 = 4 / 15, 3 / 5  # OpenCV's rational model with these is close to atan(r) / r


@dataclass(frozen=True)
class Measurements:
    plan_mm: Array  # (anchors, 4, 2)
    seen_px: Array  # (anchors, 4, 2)
    placing: Array  # (anchors,): how badly each may be laid, as a multiple of the usual
    corner_px: float  # the corners' standard deviation
    size_px: tuple[int, int]
    lens: Lens | None  # kept as it is
    lens_spreads: tuple[float, ...]  # else: of log focal length, the centre's x and y in widths, and k1 and k2
    height_mm: tuple[float, float] | None  # and its standard deviation
    shape_spread: float = HELD  # of the log of the pixels' shape
    fisheye: bool = False  # whether k1 and k2 are counted from a fisheye's distortion, and not from none


class Adjusted(NamedTuple):
    camera: Camera
    cost: float  # the weighted sum of squares
    height_error_mm: float
    print_scale: float
    rivals: Callable[[], list[Camera]]  # cameras one standard deviation away, along each independent doubt


def adjust(measurements: Measurements, start: Camera | None) -> Adjusted | None:
    try:
        with np.errstate(all="ignore"):
            return _Problem(measurements).solve(start)
    except (cv2.error, np.linalg.LinAlgError):
        return None


class _Problem:
    """The least-squares problem.

    Its unknowns are rotation, translation, log focal length, centre, two distortion terms, print scale and log pixel
    shape.
    """

    def __init__(self, measurements: Measurements) -> None:
        size_px, lens = measurements.size_px, measurements.lens
        self.seen_px, self.height_mm, self.known_lens = measurements.seen_px, measurements.height_mm, lens is not None
        self.plan_mm = np.dstack([measurements.plan_mm, np.zeros(measurements.plan_mm.shape[:2])])
        self.spokes_mm = self.plan_mm - self.plan_mm.mean(1, keepdims=True)
        width_px = max(size_px)
        middle_px = ((size_px[0] - 1) / 2, (size_px[1] - 1) / 2)
        self.usual = lens or Lens(size_px, (USUAL_FOCAL_WIDTHS * width_px,) * 2, middle_px)
        spreads = np.array(measurements.lens_spreads) * (1, width_px, width_px, 1, 1) * (1e-5 if lens else 1)
        self.priors = np.eye(_UNKNOWNS)[_FOCAL:] / np.r_[spreads, PRINT_SHARE, measurements.shape_spread][:, None]
        self.fisheye, self.square_pixels = measurements.fisheye, measurements.shape_spread == HELD
        self.corner_px = measurements.corner_px
        # An anchor laid a little off moves its four corners together, so its shape says more than its place.
        self.spokes_px = self.seen_px - self.seen_px.mean(1, keepdims=True)
        to_px = np.linalg.pinv(self.spokes_mm[..., :2]) @ self.spokes_px
        slides = np.tile(to_px, 4) * PLACING_MM
        twist = (self.spokes_mm[..., 1::-1] * (-1, 1) @ to_px).reshape(-1, 1, 8) * PLACING_RAD
        causes = np.concatenate([slides, twist], 1) * measurements.placing[:, None, None]
        self.variances, self.modes = np.linalg.eigh(causes.mT @ causes)  # the first five modes change its shape
        self._weigh(np.ones(len(causes)))

    def _weigh(self, roughness: Array) -> None:
        self.whiten = self.modes.mT / np.sqrt(self.variances + self.corner_px**2 * roughness[:, None])[..., None]

    def solve(self, start: Camera | None) -> Adjusted | None:
        values, misfit, slopes = self._descend(self._values_of(start) if start else self._first_guess())
        # A shadow or a curl warps one anchor's corners: trust those less, for a penalty.
        roughness = (misfit[: self.seen_px.size].reshape(-1, 8)[:, :5] ** 2).mean(1)
        penalty = 0.0
        if roughness.max() > 3:
            self._weigh(roughness := np.maximum(roughness, 1))
            values, misfit, slopes = self._descend(values)
            penalty = 3 * float(np.log(roughness).sum())
        camera, cost = self._camera(values), float(misfit @ misfit) + penalty
        if not (np.isfinite(cost) and camera.position_mm[2] > 0):
            return None
        rise = self._height(values)[1]
        variance = rise @ np.linalg.solve(slopes.T @ slopes, rise) * max(1.0, cost / len(self.seen_px) / 3)
        height_error_mm, print_scale = float(np.sqrt(abs(variance))), 1 + float(values[_PRINT])
        return Adjusted(camera, cost, height_error_mm, print_scale, lambda: self._rivals(values, slopes))

    def _rivals(self, values: Array, slopes: Array) -> list[Camera]:
        steps = np.linalg.inv(np.linalg.qr(slopes, mode="r")).T
        return [self._camera(values + step) for step in steps]

    def _descend(self, values: Array) -> tuple[Array, Array, Array]:
        misfit, slopes = self._misfit(values)
        damping = 1e-6
        for _ in range(60):
            normal = slopes.T @ slopes
            trial = values - np.linalg.solve(normal + damping * np.diag(np.diag(normal)), slopes.T @ misfit)
            new_misfit, new_slopes = self._misfit(trial)
            gain = misfit @ misfit - new_misfit @ new_misfit
            if gain > 0:
                values, misfit, slopes = trial, new_misfit, new_slopes
            damping *= 0.1 if gain > 0 else 10
            if abs(gain) < 1e-3 * (1 + misfit @ misfit):
                break
        return values, misfit, slopes

    def _first_guess(self) -> Array:
        def posed(focal_log: float) -> Array:
            values = np.zeros(_UNKNOWNS)
            values[_FOCAL], values[_SHAPE] = focal_log, 0.0 if self.square_pixels else self._seeming_shape()
            lens = self._lens(values)
            plan_mm, seen_px = self.plan_mm.reshape(-1, 3), self.seen_px.reshape(-1, 2)
            _, rotation_vector, shift = cv2.solvePnP(
                plan_mm, seen_px, lens.matrix, np.array(lens.terms), flags=cv2.SOLVEPNP_SQPNP
            )
            values[_ROTATION], values[_SHIFT] = rotation_vector.ravel(), shift.ravel()
            return values

        if self.known_lens:
            return posed(0.0)
        if self.height_mm:  # the height grows in step with the focal length
            return posed(float(np.clip(np.log(self.height_mm[0] / abs(self._height(posed(0.0))[0])), -1, 1.5)))
        guesses = [posed(focal_log) for focal_log in (-0.5, 0.0, 0.7)]
        return min(guesses, key=lambda values: float((self._misfit(values)[0] ** 2).sum()))

    def _seeming_shape(self) -> float:
        """Estimate the log of the pixel aspect ratio, assuming that the camera looks straight down."""
        to_px = np.linalg.lstsq(self.spokes_mm[..., :2].reshape(-1, 2), self.spokes_px.reshape(-1, 2))[0]
        across, down = np.linalg.norm(to_px, axis=0)
        return float(np.log(across / down))

    def _values_of(self, camera: Camera) -> Array:
        values = np.r_[camera.rotation_vector, -camera.rotation @ camera.position_mm, np.zeros(_UNKNOWNS - _FOCAL)]
        if not self.known_lens:
            values[_FOCAL] = np.log(camera.lens.focal_px).mean() - np.log(self.usual.focal_px[0])
            values[_SHAPE] = 0.0 if self.square_pixels else np.log(camera.lens.pixel_shape)
            values[_CENTRE] = np.subtract(camera.lens.centre_px, self.usual.centre_px)
            if self.fisheye == (camera.lens.terms[5] == FISHEYE_K4):  # one kind's terms mean nothing to the other
                values[_BEND] = np.subtract(camera.lens.terms[:2], (FISHEYE_K1 * self.fisheye, 0))
        return np.asarray(values)

    def _lens(self, values: Array) -> Lens:
        if self.known_lens:
            return self.usual
        focal_px = self.usual.focal_px[0] * float(np.exp(np.clip(values[_FOCAL], -3, 3)))
        x_px, y_px = (self.usual.centre_px + values[_CENTRE]).tolist()
        wider = 1.0 if self.square_pixels else float(np.exp(np.clip(values[_SHAPE], -2, 2) / 2))
        k1, k2 = values[_BEND].tolist()
        distortion = (FISHEYE_K1 + k1, k2, 0.0, 0.0, 0.0, FISHEYE_K4) if self.fisheye else (k1, k2)
        return Lens(self.usual.size_px, (focal_px * wider, focal_px / wider), (x_px, y_px), distortion)

    def _camera(self, values: Array) -> Camera:
        position_mm = -cv2.Rodrigues(values[_ROTATION])[0].T @ values[_SHIFT]
        return Camera(self._lens(values), tuple(values[_ROTATION].tolist()), tuple(position_mm.tolist()))

    def _height(self, values: Array) -> tuple[float, Array]:
        """Return the camera's height, and its derivative by each unknown."""
        rotation, slopes = cv2.Rodrigues(values[_ROTATION])
        rise = np.zeros(len(values))
        rise[_ROTATION], rise[_SHIFT] = -slopes[:, 2::3] @ values[_SHIFT], -rotation[:, 2]
        return -float(rotation[:, 2] @ values[_SHIFT]), rise

    def _misfit(self, values: Array) -> tuple[Array, Array]:
        lens = self._lens(values)
        plan_mm = (self.plan_mm + values[_PRINT] * self.spokes_mm).reshape(-1, 3)
        shown_px, by = cv2.projectPoints(plan_mm, values[_ROTATION], values[_SHIFT], lens.matrix, np.array(lens.terms))
        shown_px = shown_px.reshape(-1, 4, 2)
        by_print = (shown_px - shown_px.mean(1, keepdims=True)).ravel()
        by_x, by_y = (by[:, 6:8] * lens.focal_px).T
        by_all = np.column_stack([by[:, :6], by_x + by_y, by[:, 8:12], by_print, (by_x - by_y) / 2])
        misfits = [(self.whiten @ (shown_px - self.seen_px).reshape(-1, 8, 1)).ravel(), self.priors @ values]
        slopes = [(self.whiten @ by_all.reshape(-1, 8, _UNKNOWNS)).reshape(-1, _UNKNOWNS), self.priors]
        if self.height_mm:
            (told_mm, spread_mm), (height_mm, rise) = self.height_mm, self._height(values)
            misfits.append(np.array([(height_mm - told_mm) / spread_mm]))
            slopes.append(rise[None] / spread_mm)
        return np.concatenate(misfits), np.concatenate(slopes)
