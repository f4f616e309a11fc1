"""Find what might be tags of one size, in a plan view of the table.

Seen through the table's plane, a level tag is a true square at any height, only larger. So one search, for a dark
frame inside a white margin, serves all tags of about the same apparent size.
"""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from calibration.camera import Array, Camera
from vision.reader.pixels import Pyramid, level_for

Box = tuple[float, float, float, float]

PX_PER_CELL = 1.5
MESH_PX = 8  # the plan's mapping is exact this often, and interpolated between
TILE_NODES = 160
MIN_PX_PER_CELL = 0.9  # of the picture: nothing smaller can be read
MAX_NODES = 1000
MIN_RING = 0.26
# Candidates are scored up to about 1.3. Of the faint ones only the best are kept, so a busy mat costs little time.
FAINT, STRONG = 0.69, 0.95
MAX_FAINT, MAX_CANDIDATES = 100, 1500
BURNT_GREY, BURNT_BONUS = 215, 0.15  # a burnt-out tag keeps only a trace of its frame
ANGLES = np.radians(np.arange(0, 90, 11.25))
NUDGES_PX = np.array([(x, y) for x in (-0.7, 0, 0.7) for y in (-0.7, 0, 0.7)])


class PlanView:
    """The plan view in which a tag that seems `side_mm` wide on the table's plane has a fixed size."""

    def __init__(self, camera: Camera, bounds_mm: Box, side_mm: float, cells: int) -> None:
        self.cells, self.side_mm = cells, side_mm
        west, south, east, north = bounds_mm
        self.mm_per_px = side_mm / cells / PX_PER_CELL
        self.origin_mm = np.array([west, north])
        # No mesh is made for tags too small to read anywhere, which a slip in the table file would make vast.
        probes_mm = np.stack(np.meshgrid(np.linspace(west, east, 9), np.linspace(south, north, 9)), -1)
        if np.sqrt(abs(np.linalg.det(camera.jacobian(probes_mm))).max()) * side_mm / cells < MIN_PX_PER_CELL / 2:
            east, south = west, north
        counts = [min(int(mm / self.mm_per_px / MESH_PX) + 2, MAX_NODES) for mm in (east - west, north - south)]
        nodes = np.stack(np.meshgrid(*[np.arange(count) * MESH_PX + (MESH_PX - 1) / 2 for count in counts]), -1)
        self.mesh_px = camera.project_at(self._to_mm(nodes)).astype(np.float32)
        (ax, ay), (bx, by) = (np.moveaxis(np.gradient(self.mesh_px, axis=axis), -1, 0) for axis in (0, 1))
        self.step_px = np.sqrt(np.abs(ax * by - ay * bx)) / MESH_PX
        inside = ((self.mesh_px > 0) & (self.mesh_px < camera.size_px)).all(-1)
        self.readable = inside & (self.step_px * PX_PER_CELL > MIN_PX_PER_CELL)

    def candidates(self, picture: Pyramid, regions_px: Sequence[Box] | None) -> tuple[Array, Array]:
        """Return candidates' centres (n, 2) on the table's plane, and their angles (n,) to within a quarter turn."""
        found = [self._search(picture, *window) for window in self.windows(regions_px)]
        rows = np.concatenate([np.empty((0, 4)), *found])
        rows = rows[rows[:, 3] > FAINT]
        rows = rows[np.argsort(-rows[:, 3])[: min(MAX_CANDIDATES, (rows[:, 3] > STRONG).sum() + MAX_FAINT)]]
        return self._to_mm(rows[:, :2]), -rows[:, 2]

    def _to_mm(self, points: Array) -> Array:
        return np.asarray(self.origin_mm + points * (self.mm_per_px, -self.mm_per_px))

    def windows(self, regions_px: Sequence[Box] | None) -> list[tuple[int, int, int, int]]:
        """Return boxes of the mesh that cover the regions, none so large that memory matters."""
        wanted = self.readable
        if regions_px is not None:
            x, y, slack = self.mesh_px[..., 0], self.mesh_px[..., 1], self.step_px * MESH_PX
            touched = np.zeros_like(wanted)
            for x0, y0, x1, y1 in regions_px:
                touched |= (x + slack > x0) & (x - slack < x1) & (y + slack > y0) & (y - slack < y1)
            wanted = wanted & touched
        boxes = cv2.connectedComponentsWithStats(wanted.astype(np.uint8))[2][1:, :4].tolist()
        return [
            (left, top, min(left + TILE_NODES, x + width), min(top + TILE_NODES, y + height))
            for x, y, width, height in boxes
            for left in range(x, x + width, TILE_NODES)
            for top in range(y, y + height, TILE_NODES)
        ]

    def _search(self, picture: Pyramid, left: int, top: int, right: int, bottom: int) -> Array:
        """Return rows of x, y, angle and score, in the plan's pixels."""
        level = int(level_for(np.median(self.step_px[top:bottom, left:right]) / 1.2))
        left, top = max(left - 2, 0), max(top - 2, 0)
        mesh = self.mesh_px[top : bottom + 2, left : right + 2] * np.float32(0.5**level)
        dense = cv2.resize(mesh, None, fx=MESH_PX, fy=MESH_PX)
        plan = cv2.remap(picture[level], dense, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        rows = _frames(plan, self.cells)
        rows[:, :2] += (left * MESH_PX, top * MESH_PX)
        return rows


def _frames(plan: Array, cells: int) -> Array:
    """Return the peaks of the ring filter, each scored by the pose of a frame that suits it best."""
    ring, stencils, masks = _stencils(cells)
    width = len(ring[0][0])
    half, window = width // 2, (width - 2, width - 2)
    if min(plan.shape) <= width:
        return np.empty((0, 4))
    plan = plan.astype(np.float32, copy=False)
    ringed = cv2.sepFilter2D(plan, -1, *ring[0])
    ringed = cv2.add(ringed, cv2.sepFilter2D(plan, -1, *ring[1]))
    means = cv2.blur(plan, window)
    # Two parts are not the whole ring, and would answer a little to plain brightness.
    ringed = cv2.scaleAdd(means, -float(sum(row.sum() * column.sum() for row, column in ring)), ringed)
    peaks = (ringed >= cv2.dilate(ringed, None)) & (ringed > 2)  # type: ignore[call-overload]
    peaks[:half] = peaks[-half:] = peaks[:, :half] = peaks[:, -half:] = False
    spots = np.flatnonzero(peaks)
    mean = means.ravel()[spots]
    spread = np.sqrt(abs(cv2.blur(plan * plan, window).ravel()[spots] - mean * mean) + 16)
    rings, bonus = ringed.ravel()[spots] / spread, BURNT_BONUS * (mean > BURNT_GREY)
    kept = rings + bonus / 2 > MIN_RING * (6 / cells) ** 2.5  # a thin frame is a faint ring
    y, x = np.divmod(spots[kept], plan.shape[1])
    patches = sliding_window_view(plan, (width, width))[y - half, x - half].reshape(len(x), width * width)
    patches -= mean[kept, None]
    variance = (patches * patches) @ masks - (patches @ masks) ** 2
    likeness = patches @ stencils / np.sqrt(np.maximum(variance, 0) + 4)
    nudge, angle = np.divmod(likeness.argmax(1), len(ANGLES))
    scores = likeness.max(1) + rings[kept] * cells / 12
    scores = np.maximum(scores, np.minimum(scores + bonus[kept], STRONG))
    return np.column_stack([np.column_stack([x, y]) + NUDGES_PX[nudge], ANGLES[angle], scores])


@cache
def _stencils(cells: int) -> tuple[list[tuple[Array, Array]], Array, Array]:
    """Return a ring that answers to a tag at any angle, and for each pose a frame's stencil and the weights under it.

    The ring comes as two separable filters, which are far quicker than the whole.
    """
    half = int((cells * 0.75) * PX_PER_CELL + 0.5)
    y, x = np.mgrid[-half : half + 1, -half : half + 1]

    def stencil(nudge: Array, angle: float) -> tuple[Array, Array]:
        turned = (x - nudge[0] + 1j * (y - nudge[1])) * np.exp(-1j * angle) / PX_PER_CELL
        out = np.maximum(abs(turned.real), abs(turned.imag)) - cells / 2
        on_paper = np.clip(1.2 - out, 0, 1) * np.clip(max(0.76 * cells, cells / 2 + 1) + 0.3 - abs(turned), 0, 1)
        mask = on_paper * np.clip(out + 1.3, 0, 1)
        mask /= mask.sum()
        shade = np.tanh((out + 0.1) * 2.5)
        shade -= (shade * mask).sum()
        return shade * mask / np.sqrt((shade**2 * mask).sum()), mask

    poses = np.array([stencil(nudge, angle) for nudge in NUDGES_PX for angle in ANGLES], np.float32)
    ring = np.mean([stencil(np.zeros(2), angle)[0] for angle in ANGLES], 0).astype(np.float32)
    columns, strengths, rows = np.linalg.svd(ring)
    parts = [(rows[n] * strengths[n], columns[:, n].copy()) for n in range(2)]
    flat = poses.reshape(len(poses), 2, -1)
    return parts, np.ascontiguousarray(flat[:, 0].T), np.ascontiguousarray(flat[:, 1].T)
