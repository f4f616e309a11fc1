"""Tell, from a tiny plan view of each frame, where things move, and where a change has come to rest."""

import math

import cv2
import numpy as np

from calibration.camera import Array, Camera
from vision.projector.shown import BANDS_SHARE
from vision.tracking.lighting import lighting
from vision.untagged.plan import Plan

CELL_PX = 4  # of the plan, so that a base is three cells wide
LEAST_LEVELS, BRIGHTNESS_SHARE = 7.0, 0.06
EDGE_SHARE = 0.25  # of the contrast round a cell, so that a shaking camera changes nothing
REACH_CELLS = 3
NEVER = -1e6


class Motion:
    def __init__(self, plan: Plan, camera: Camera) -> None:
        self.camera, self._plan = camera, plan
        sources_px = camera.project_at(plan.to_mm(plan.mesh_px(CELL_PX)))
        cell_px = float(np.median(np.linalg.norm(np.diff(sources_px, axis=1), axis=2)))
        self._halvings = max(round(math.log2(cell_px)), 0)
        self._sources_px = ((sources_px + 0.5) / 2**self._halvings - 0.5).astype(np.float32)
        self._last: Array | None = None
        self._noted: Array | None = None
        self._busy = np.zeros(sources_px.shape[:2], bool)
        self._moved_at = np.full(sources_px.shape[:2], NEVER)
        self.has_news = False  # a change since `note` that has come to rest

    @property
    def moved_at(self) -> float:
        return float(self._moved_at.max())

    def see(self, picture: Array, t: float, lit: Array | None = None) -> None:
        """Where the plan is `lit` by a projector, nothing counts as moving, and a change must be larger."""
        for _ in range(self._halvings):
            picture = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        cells = cv2.remap(picture, self._sources_px, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        now, last = np.array(cv2.split(cells)), self._last
        self._last = now
        if last is None:
            self._moved_at[:], self._busy[:] = t, True
            return
        contrast = cv2.morphologyEx(cv2.cvtColor(cells, cv2.COLOR_BGR2GRAY), cv2.MORPH_GRADIENT, np.ones((3, 3)))
        tolerance = now.max(0) * np.float32(BRIGHTNESS_SHARE) + contrast * np.float32(EDGE_SHARE) + LEAST_LEVELS
        if lit is None:
            moving = _differing(now, last, tolerance)
        else:
            lit = cv2.dilate(lit.view(np.uint8), np.ones((CELL_PX,) * 2))[
                CELL_PX // 2 :: CELL_PX, CELL_PX // 2 :: CELL_PX
            ]
            moving = _differing(now, last, np.where(lit, np.inf, tolerance))
            tolerance += now.max(0) * np.float32(BANDS_SHARE) * lit
        self._moved_at[moving] = t
        self._busy = cv2.dilate(moving.view(np.uint8), np.ones((2 * REACH_CELLS + 1,) * 2, np.uint8)).view(bool)
        if self._noted is None:
            self.has_news = True
            return
        changed = _differing(now, self._noted, tolerance)
        if moving.any():  # the plain middle of a sleeve does not seem to move
            _, labels = cv2.connectedComponents((changed | self._busy).view(np.uint8))
            self._busy = np.isin(labels, labels[moving])
        self.has_news = bool((changed & ~self._busy).any())

    def note(self) -> None:
        """What is now at rest is no more news."""
        assert self._last is not None
        self._noted = np.where(self._busy, 0 if self._noted is None else self._noted, self._last)

    def busy(self) -> Array:
        """Mark on the plan what is moving, with all that is joined to it."""
        return _on_plan(self._busy)

    def moved_since(self, t: float) -> Array:
        return _on_plan(self._moved_at >= t)


def _differing(now: Array, before: Array, tolerance: Array) -> Array:
    cells = np.abs(now - before * lighting(now, before)).max(0) > tolerance
    return np.asarray(cells & (cv2.boxFilter(cells.view(np.uint8), -1, (3, 3), normalize=False) > 2))


def _on_plan(cells: Array) -> Array:
    return cells.repeat(CELL_PX, 0).repeat(CELL_PX, 1)
