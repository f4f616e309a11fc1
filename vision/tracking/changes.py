"""Background subtraction: find where the picture differs from the reference, and which of that is an arm.

All of it works on a shrunken picture, whose cells are some 5 mm wide.
"""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from calibration.camera import Array, Camera
from storage.shapes import Mat
from vision.projector.shown import BANDS_SHARE
from vision.tracking.lighting import lighting, median

Box = tuple[int, int, int, int]  # left, top, right, bottom, in pixels

CELL_MM = 4.5
LEAST_DIFFERENCE = 9.0  # grey levels
BRIGHTNESS_SHARE = 0.06
EDGE_SHARE = 0.3  # of the contrast round a cell, so that a shaking camera changes nothing
NOISE_MEDIANS = 4.5
MOTION_REACH_MM = 30.0
WRIST_MM = 40.0  # thicker than any figure, thinner than any hand
PALM_MM2 = 2500.0
FINGERS_MM, FOREARM_MM = 55.0, 300.0
GHOST_SHARE = 0.7
SHADOW_TINT = 0.16
TIPS_DEEP_MM, TIPS_WIDE_MM = 30.0, 150.0
TIPS_SHARE, TIPS_TINT = 0.35, 0.04  # of the usual tolerance; between colours
NEVER = -1e6


@dataclass(frozen=True)
class Occluder:
    """Something large that has come between the camera and the table."""

    cells: Array
    is_arm: bool  # it reaches in from outside the picture
    over_mat: bool
    came_at: float
    motion_at: float


class ChangeDetector:
    def __init__(self, camera: Camera, mat: Mat, picture: Array, t: float) -> None:
        self.camera = camera
        px_per_mm = camera.px_per_mm((mat.width_mm / 2, mat.depth_mm / 2))
        self.cell_px = 2 ** int(np.clip(round(math.log2(CELL_MM * px_per_mm)), 1, 4))
        self.cell_mm = self.cell_px / px_per_mm
        self._now = self._shrunk(picture)
        self._reference, self._last_residual = self._now.astype(np.float32), np.zeros(self._now.shape, np.float32)
        self._gain: Array = np.ones((3, 1, 1), np.float32)
        self._reference_edges = _edges(self._now)
        shape: tuple[int, ...] = self._now.shape[1:]
        self.mat = self._cells_over(mat, 20.0)
        self.play_area = self._cells_over(mat, 60.0)
        self._rim = self.grown(np.pad(np.zeros(np.subtract(shape, 2), bool), 1, constant_values=True), TIPS_DEEP_MM)
        self._rim &= self.grown(self.mat, FINGERS_MM)
        self.foreground: Array = np.zeros(shape, bool)  # differs from the reference
        self.arms: Array = np.zeros(shape, bool)  # with their shadows
        self.near_hand: Array = np.zeros(shape, bool)
        self.motion_at = np.full(shape, t, np.float32)  # when something last moved in or beside each cell
        self.changed_at = np.full(shape, t, np.float32)  # when the reference last took in a change
        self._came_at = np.full(shape, t, np.float32)
        self.occluders: list[Occluder] = []
        self.lit: Array | None = None  # by a projector, whose marks come, go and flicker, and none of that is motion

    def see(self, picture: Array, t: float) -> Array:
        """Process a frame. Return the cells in or beside which something moved."""
        self._now = self._shrunk(picture)
        self._gain = lighting(self._now, self._reference)
        residual = self._now.astype(np.float32)
        residual -= self._reference * self._gain
        edges, stir = _edges(self._now), _furthest(residual, self._last_residual)
        least = max(LEAST_DIFFERENCE, NOISE_MEDIANS * float(median(stir[::7, ::7].ravel())))
        tolerance = self._now.max(0) * np.float32(BRIGHTNESS_SHARE) + np.float32(least)
        moved = stir > tolerance + edges * np.float32(EDGE_SHARE)
        if self.lit is not None:
            moved &= ~self.lit
            tolerance += self._now.max(0) * np.float32(BANDS_SHARE) * self.lit
        old_edges = self._reference_edges * np.float32(self._gain.mean())
        edge_slack = np.minimum(edges, old_edges) * np.float32(EDGE_SHARE)
        foreground, moved = _without_specks(np.abs(residual).max(0) > tolerance + edge_slack), _without_specks(moved)
        tips = self._find_fingertips(residual, tolerance + edge_slack)
        foreground |= tips
        np.copyto(self._last_residual, residual, where=moved)
        self._came_at[foreground & ~self.foreground] = t
        self.foreground, motion = foreground, self.grown(moved, MOTION_REACH_MM)
        self.motion_at[motion] = t
        self.occluders = self._find_occluders(edges, old_edges, tips) if foreground.any() else []
        self.arms = np.logical_or.reduce([np.zeros_like(foreground), *(c.cells for c in self.occluders if c.is_arm)])
        self.near_hand = self._find_hands(residual)
        if tips.any():
            self.near_hand |= self.grown(tips & self.arms, FINGERS_MM)
        return motion

    def accept(self, cells: Array, t: float) -> None:
        """Merge these cells into the reference picture."""
        self.changed_at[self.grown(cells & self.foreground, 10.0)] = t
        np.copyto(self._reference, self._now / self._gain, where=cells)
        np.copyto(self._last_residual, 0, where=cells)
        self._reference_edges = _edges(np.clip(self._reference, 0, 255).astype(np.uint8))
        self.foreground = self.foreground & ~cells

    def inherit(self, old: "ChangeDetector") -> None:
        """Warp the reference from before the camera moved, so that an arm now in the picture is still foreground."""
        rows, columns = self.foreground.shape
        xs, ys = ((np.arange(count // 4 + 2) * 4 + 2) * self.cell_px - 0.5 for count in (columns, rows))
        there_px = old.camera.project_at(self.camera.back_project(np.stack(np.meshgrid(xs, ys), -1)))
        there = cv2.resize(((there_px + 0.5) / old.cell_px - 0.5).astype(np.float32), None, fx=4, fy=4)
        xs, ys = there[:rows, :columns, 0].copy(), there[:rows, :columns, 1].copy()
        for plane, old_plane in zip(self._reference, old._reference * old._gain, strict=True):
            cv2.remap(old_plane, xs, ys, cv2.INTER_LINEAR, plane, cv2.BORDER_TRANSPARENT)
        cv2.remap(old.changed_at, xs, ys, cv2.INTER_NEAREST, self.changed_at, cv2.BORDER_TRANSPARENT)
        self._reference_edges = _edges(np.clip(self._reference, 0, 255).astype(np.uint8))

    def cell(self, corners_px: Array) -> tuple[int, int]:
        """Return the row and column under a tag's middle."""
        x, y = ((corners_px[0] + corners_px[2]) / (2 * self.cell_px)).tolist()
        return min(max(int(y), 0), self.foreground.shape[0] - 1), min(max(int(x), 0), self.foreground.shape[1] - 1)

    def boxes_px(self, cells: Array, margin_mm: float) -> list[Box]:
        _, _, stats, _ = cv2.connectedComponentsWithStats(self.grown(cells, margin_mm).view(np.uint8))
        return [(x, y, x + w, y + h) for x, y, w, h in (stats[1:, :4] * self.cell_px).tolist()]

    def grown(self, cells: Array, by_mm: float) -> Array:
        return cv2.dilate(cells.view(np.uint8), self._brush(2 * by_mm)).view(bool)

    def _brush(self, width_mm: float) -> Array:
        return np.ones((2 * round(width_mm / self.cell_mm / 2) + 1,) * 2, np.uint8)

    def _thick(self, cells: Array) -> Array:
        return cv2.morphologyEx(cells, cv2.MORPH_OPEN, self._brush(0.8 * WRIST_MM)).view(bool)

    def _closed(self, cells: Array) -> Array:
        return cv2.morphologyEx(cells.view(np.uint8), cv2.MORPH_CLOSE, self._brush(18.0))

    def _find_fingertips(self, residual: Array, tolerance: Array) -> Array:
        """Return the cells at the picture's edge that are tinted as if by fingertips.

        Where the mat comes near the picture's edge, all that shows of a hand may be a faint tint on the wood.
        """
        tips = np.zeros_like(self._rim)
        rim = np.flatnonzero(self._rim if self.lit is None else self._rim & ~self.grown(self.lit, self.cell_mm))
        if not len(rim):
            return tips
        change = np.array([cv2.blur(plane, (3, 3)).ravel()[rim] for plane in residual])
        tinted = _tint(self._now.reshape(3, -1)[:, rim], change) > TIPS_TINT
        tips.flat[rim] = tinted & (np.abs(change).max(0) > TIPS_SHARE * tolerance.ravel()[rim])
        if not tips.any():
            return tips
        faint = cv2.morphologyEx(tips.view(np.uint8), cv2.MORPH_OPEN, self._brush(TIPS_DEEP_MM / 2))
        _, labels, stats, _ = cv2.connectedComponentsWithStats(faint)
        is_narrow = stats[:, 2:4].max(1) * self.cell_mm < TIPS_WIDE_MM  # a player's shadow is wider
        return np.asarray(is_narrow[labels] & (labels > 0))

    def _find_occluders(self, edges: Array, old_edges: Array, tips: Array) -> list[Occluder]:
        blobs = self._closed(self.foreground)
        count, labels = cv2.connectedComponents(blobs)
        thick_mm2 = np.bincount(labels[self._thick(blobs)], minlength=count) * self.cell_mm**2
        unlit = labels if self.lit is None else labels * ~self.lit  # an arrow that leaves the picture is no sleeve
        border = np.concatenate([unlit[0], unlit[-1], unlit[:, 0], unlit[:, -1]])
        border_mm = np.bincount(border, minlength=count) * self.cell_mm
        occluders = []
        for label in np.flatnonzero((thick_mm2 > PALM_MM2)[1:] | (border_mm > WRIST_MM)[1:]) + 1:
            cells = labels == label
            rim = self.grown(cells, self.cell_mm) & ~cells
            if rim.any() and edges[rim].mean() < GHOST_SHARE * old_edges[rim].mean():
                continue  # its outline is in the reference, not in the picture: something has been taken away
            came_at, motion_at = (
                self._latest(self._came_at[cells & self.foreground]),
                self._latest(self.motion_at[cells]),
            )
            over_mat = bool((cells & (self.mat | tips)).any())
            occluders.append(Occluder(cells, bool(border_mm[label]), over_mat, came_at, motion_at))
        sleeves = [occluder.cells for occluder in occluders if occluder.is_arm]
        return [
            replace(occluder, is_arm=True) if self._is_hand_of(occluder, sleeves) else occluder
            for occluder in occluders
        ]

    def _is_hand_of(self, occluder: Occluder, sleeves: list[Array]) -> bool:
        """Return whether an occluder is a hand that belongs to one of the sleeves.

        Skin can vanish against a wooden table, which parts a hand at the mat's edge from its sleeve.
        """
        if occluder.is_arm or not sleeves or self.mat[self.grown(occluder.cells, WRIST_MM)].all():
            return False
        reach = self.grown(occluder.cells, FOREARM_MM)
        return any(sleeve[reach].any() for sleeve in sleeves)

    def _latest(self, times: Array) -> float:
        """Return the latest time that holds for a palm's worth of cells, or for half of them.

        A flicker does not count.
        """
        rank = max(len(times) - round(2 * PALM_MM2 / self.cell_mm**2), len(times) // 2)
        return float(np.partition(times, rank)[rank]) if len(times) else NEVER

    def _find_hands(self, residual: Array) -> Array:
        """Return the cells within a finger's reach of an arm. An arm's shadow, which only darkens, holds nothing."""
        solid: Array = self.arms & self.foreground
        if not solid.any():
            return solid
        cells = np.flatnonzero(solid)
        change = residual.reshape(3, -1)[:, cells]
        solid[solid] = (change.max(0) > 0) | (_tint(self._now.reshape(3, -1)[:, cells], change) > SHADOW_TINT)
        return self.grown(self._thick(self._closed(solid)), FINGERS_MM)

    def _shrunk(self, picture: Array) -> Array:
        """Downsample to cells, with the colour axis first. Repeated halving is quicker than one large step."""
        height, width = (side - side % self.cell_px for side in picture.shape[:2])
        picture = picture[:height, :width]
        for _ in range(self.cell_px.bit_length() - 1):
            picture = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        return np.array(cv2.split(picture))

    def _cells_over(self, mat: Mat, margin_mm: float) -> Array:
        """Return the cells that see the mat, or the air above it up to a roof's height."""
        west, south, east, north = -margin_mm, -margin_mm, mat.width_mm + margin_mm, mat.depth_mm + margin_mm
        corners_mm = np.array([(west, south), (east, south), (east, north), (west, north)])
        edge_mm = np.linspace(corners_mm, np.roll(corners_mm, -1, 0), 8).reshape(-1, 2)
        edge_px = np.concatenate([self.camera.project_at(edge_mm, height_mm) for height_mm in (0, 2 * margin_mm)])
        cells = np.zeros(self._now.shape[1:], np.uint8)
        cv2.fillConvexPoly(cells, cv2.convexHull(np.clip(edge_px / self.cell_px, -1e4, 1e4).astype(np.int32)), (1,))
        return cells.view(bool)


def _edges(planes: Array) -> Array:
    """Return the contrast round each cell."""
    blue, green, red = (cv2.morphologyEx(plane, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) for plane in planes)
    return cv2.max(cv2.max(blue, green), red)


def _tint(now: Array, change: Array) -> Array:
    """Return by what share one colour has changed more than another. A shadow dims them all alike."""
    ratios = (now + 8.0) / np.maximum(now - change + 8.0, 1)
    return np.asarray(ratios.max(0) / ratios.min(0) - 1)


def _without_specks(cells: Array) -> Array:
    return np.asarray(cells & (cv2.boxFilter(cells.view(np.uint8), -1, (3, 3), normalize=False) > 2))


def _furthest(planes: Array, others: Array) -> Array:
    """Return the largest difference in any colour."""
    blue, green, red = map(cv2.absdiff, planes, others)
    return cv2.max(cv2.max(blue, green), red)
