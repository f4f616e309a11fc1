"""Rectify the picture to a top-down view of the table, and decide when to send it again."""

import math

import cv2
import numpy as np

from bus.messages import Overhead
from calibration.camera import Array, Camera
from calibration.table import TableFile
from vision.projector.shown import Lights, lit_cells

Bounds = tuple[float, float, float, float]

LONG_SIDE_PX, QUALITY = 1400, 85
MARGIN_MM = 90.0  # a roof at the mat's edge leans out over it
MESH_PX = 8  # the camera model is asked at this spacing, and what lies between is interpolated
UNSEEN_BGR = (60, 60, 60)
EVERY_S, GLANCE_EVERY_S = 1.0, 0.4
PATIENCE_S = 15.0  # under a flickering lamp the picture never comes to rest
GLANCE_PX, GLANCE_CELL_PX = 384, 4
CHANGED_LEVELS, SHARPER = 14, 1.3


def straighten(picture: Array, table: TableFile, camera: Camera) -> Overhead:
    """Rectify a picture to table level. A mirrored `picture` must already have been flipped back."""
    west, south, east, north = _wanted_mm(table)
    px_per_mm = LONG_SIDE_PX / max(east - west, north - south)
    size_px = [MESH_PX * math.ceil(side_mm * px_per_mm / MESH_PX - 1e-6) for side_mm in (east - west, north - south)]
    bounds_mm = (west, north - size_px[1] / px_per_mm, west + size_px[0] / px_per_mm, north)
    sources_px = _sources_px(camera, bounds_mm, size_px[0], size_px[1])
    surplus = camera.px_per_mm(((west + east) / 2, (south + north) / 2)) / px_per_mm
    if surplus > 1.4:  # or fine print would shimmer
        picture = cv2.GaussianBlur(picture, (0, 0), 0.35 * min(surplus, 10))
    plan = cv2.remap(picture, sources_px[..., 0], sources_px[..., 1], cv2.INTER_CUBIC, borderValue=UNSEEN_BGR)
    x_mm, y_mm, z_mm = (round(float(mm), 1) for mm in camera.position_mm)
    jpeg = cv2.imencode(".jpg", plan, [cv2.IMWRITE_JPEG_QUALITY, QUALITY])[1].tobytes()
    return Overhead(jpeg, bounds_mm, (x_mm, y_mm, z_mm))


class OverheadTimer:
    """Samples the mat a few times a second, to tell when it has changed and come to rest."""

    def __init__(self, table: TableFile) -> None:
        self._mat = table.table
        self._camera: Camera | None = None
        self._sources_px: Array = np.empty(0)
        self._picture: Array | None = None
        self._last: Array | None = None
        self._sent: Array | None = None
        self._detail = self._sent_detail = 0.0
        self._glanced_at = self._sent_at = -math.inf
        self._true_at = -math.inf  # when the picture last sent still showed the table as it was

    def is_due(self, picture: Array, camera: Camera, t: float, lights: Lights = (), *, mirrored: bool = False) -> bool:
        """Return whether to send a new overhead picture. After a yes, that picture counts as sent."""
        if t - self._glanced_at < GLANCE_EVERY_S:
            return False
        if camera is not self._camera:
            self._camera, self._picture, self._last, self._sent = camera, None, None, None
            self._sources_px = _sources_px(camera, (0, 0, self._mat.width_mm, self._mat.depth_mm), GLANCE_PX, GLANCE_PX)
            if mirrored:
                self._sources_px[..., 0] = camera.size_px[0] - 1 - self._sources_px[..., 0]
        before = self._last
        now = before if before is not None and picture is self._picture else self._glance(picture)
        if lights:  # or their flicker would pass for a table that never comes to rest
            cells = lit_cells(lights, camera, GLANCE_CELL_PX)[:, :: -1 if mirrored else 1].astype(np.float32)
            lit = cv2.remap(cells, self._sources_px / GLANCE_CELL_PX, None, cv2.INTER_NEAREST)
            now = now * (cv2.resize(lit, now.shape[:2], interpolation=cv2.INTER_AREA) == 0)[..., None]
        self._picture, self._last, self._glanced_at = picture, now, t
        is_news = _differ(now, self._sent) or self._detail > SHARPER * self._sent_detail
        if not is_news:
            self._true_at = t
        is_calm = not _differ(now, before) or t - self._true_at > PATIENCE_S
        if not (is_news and is_calm and t - self._sent_at >= EVERY_S):
            return False
        self._sent, self._sent_detail, self._sent_at, self._true_at = now, self._detail, t, t
        return True

    def _glance(self, picture: Array) -> Array:
        plan = cv2.remap(picture, self._sources_px[..., 0], self._sources_px[..., 1], cv2.INTER_LINEAR)
        self._detail = cv2.norm(plan[1:], plan[:-1])
        return cv2.resize(plan, (GLANCE_PX // GLANCE_CELL_PX,) * 2, interpolation=cv2.INTER_AREA)


def _differ(one: Array, other: Array | None) -> bool:
    return other is None or cv2.norm(one, other, cv2.NORM_INF) > CHANGED_LEVELS


def _wanted_mm(table: TableFile) -> Bounds:
    spots_mm = [(-MARGIN_MM, -MARGIN_MM), (table.table.width_mm + MARGIN_MM, table.table.depth_mm + MARGIN_MM)]
    spots_mm += [(a.at_mm[0] + k * a.size_mm, a.at_mm[1] + k * a.size_mm) for a in table.anchors for k in (-0.9, 0.9)]
    (west, south), (east, north) = np.min(spots_mm, 0).tolist(), np.max(spots_mm, 0).tolist()
    return west, south, east, north


def _sources_px(camera: Camera, bounds_mm: Bounds, width_px: int, height_px: int) -> Array:
    """Return the remap table: for each pixel of the top-down view, its place in the camera's picture."""
    west, south, east, north = bounds_mm
    across, down = ((np.arange(-1, side // MESH_PX + 1) + 0.5) * MESH_PX / side for side in (width_px, height_px))
    mesh_mm = np.stack(np.meshgrid(west + across * (east - west), north - down * (north - south)), -1)
    mesh_px = np.clip(camera.project_at(mesh_mm), -30_000, 30_000).astype(np.float32)
    return cv2.resize(mesh_px, None, fx=MESH_PX, fy=MESH_PX)[MESH_PX:-MESH_PX, MESH_PX:-MESH_PX].copy()
