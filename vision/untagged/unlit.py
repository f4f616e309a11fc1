"""Take a projector's marks out of a plan view. Light only adds, and the empty table shows what lies under it."""

from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np

from bus.messages import Platform
from calibration.camera import Array, Camera
from calibration.projection import Projection
from vision.projector.shown import THICKEST_MM, Canvas, Lights, disc, footprint
from vision.untagged.features import LOGS, from_logs, less_local_median
from vision.untagged.plan import Plan

SPREAD_MM = 3.0  # blur, and what one shift cannot mend
NUDGE_MM = 50.0  # the marks are looked for this far from their places
FULL_LOG = 0.25  # brighter than this counts no more, or white figures would outweigh the marks
LEAST_LOG = 0.06  # the mean brightness of marks that show, above that of other places
TRIANGLE_MM = np.array([(0.0, 0.0), (500.0, 0.0), (0.0, 500.0)])


class Unlighter:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._drawn_for: tuple[Lights, Camera] | None = None
        self._expected: Array = np.zeros(plan.shape, np.uint8)
        self._shift_px = np.zeros(2)
        self._brush = np.ones((round(THICKEST_MM / plan.mm_per_px) | 1,) * 2, np.uint8)
        self.lit: Array | None = None  # where on the plan the marks may be

    @property
    def near_light(self) -> Array:
        """Where the table's own look cannot be trusted."""
        if self.lit is None:
            return np.zeros(self._plan.shape, bool)
        return cv2.dilate(self.lit.view(np.uint8), disc(SPREAD_MM / self._plan.mm_per_px)).view(bool)

    def expect(self, lights: Lights, camera: Camera, platforms: Sequence[Platform]) -> None:
        if (lights, camera) != self._drawn_for:
            self._drawn_for = lights, camera
            self._expected = footprint(lights, _canvas(self._plan, camera))
            if lights and platforms and lights[-1].lens_mm:
                self._expected |= self._on_roofs(lights, camera, platforms)
            self._place()

    def unlit(self, view: Array, empty: Array) -> Array:
        """Under the marks, leave nothing brighter than the empty table, or than a pale thing that is beside them."""
        if self.lit is None:
            return view
        logs = cv2.LUT(view, LOGS)
        gains = less_local_median(cv2.subtract(logs, cv2.LUT(empty, LOGS)), 0.0)
        self._locate(cv2.max(gains, (0.0,) * 3))
        beside = cv2.cvtColor((~self.lit).astype(np.float32), cv2.COLOR_GRAY2BGR)
        usual = cv2.blur(gains * beside, self._brush.shape) / (cv2.blur(beside, self._brush.shape) + np.float32(0.05))
        added = cv2.max(gains - cv2.max(usual, (0.0,) * 3), (0.0,) * 3)
        return cv2.copyTo(from_logs(logs - added), self.lit.view(np.uint8), view.copy())

    def found_in(self, picture: Array, camera: Camera, lights: Lights, platforms: Sequence[Platform]) -> Array | None:
        """Return where the marks are on the plan, with no empty table to compare with."""
        self.expect(lights, camera, platforms)
        if self.lit is None:
            return None
        self._locate(cv2.LUT(self._plan.view(picture, camera), LOGS))
        return self.near_light

    def _on_roofs(self, lights: Lights, camera: Camera, platforms: Sequence[Platform]) -> Array:
        """Return where roofs and hills catch light that was meant for another height."""
        canvas, projection = _canvas(self._plan, camera), Projection((0, 0), (), lights[-1].lens_mm)
        ground, caught, to_px = footprint(lights, canvas, on_ground=True), np.zeros_like(self._expected), canvas.to_px
        for platform in (platform for platform in platforms if len(platform.outline_mm) > 2):
            behind_px = to_px(projection.on_ground(TRIANGLE_MM, platform.height_mm), 0.0)
            raising = cv2.getAffineTransform(*np.array([behind_px, to_px(TRIANGLE_MM, platform.height_mm)], np.float32))
            outline_px = np.rint(to_px(np.array(platform.outline_mm), platform.height_mm)).astype(np.int32)
            top = cv2.fillPoly(np.zeros_like(caught), [outline_px], (1,))
            caught |= cv2.bitwise_and(top, cv2.warpAffine(ground, raising, self._plan.shape[::-1]))
        return caught

    def _locate(self, logs: Array) -> None:
        """Shift the marks to where the view has thin, bright lines. If none shows, they stay as they were."""
        blue, green, red = cv2.split(cv2.morphologyEx(logs, cv2.MORPH_TOPHAT, self._brush))
        bright = np.minimum(cv2.max(cv2.max(blue, green), red), FULL_LOG)
        reach_px = round(NUDGE_MM / self._plan.mm_per_px)
        left, top, width, height = cv2.boundingRect(self._expected)
        marks = self._expected[top : top + height, left : left + width].astype(np.float32)
        around = np.pad(bright, reach_px)[top : top + height + 2 * reach_px, left : left + width + 2 * reach_px]
        means = cv2.matchTemplate(around, marks / marks.sum(), cv2.TM_CCORR)
        _, best, _, best_px = cv2.minMaxLoc(means)
        if best > np.median(means) + LEAST_LOG:
            self._shift_px = np.subtract(best_px, reach_px)
            self._place()

    def _place(self) -> None:
        shifted = cv2.warpAffine(self._expected, np.column_stack([np.eye(2), self._shift_px]), self._plan.shape[::-1])
        grown = cv2.dilate(shifted, disc(SPREAD_MM / self._plan.mm_per_px))
        self.lit = grown.view(bool) if self._expected.any() else None


@lru_cache(maxsize=2)
def _canvas(plan: Plan, camera: Camera) -> Canvas:
    def to_px(points_mm: Array, height_mm: float) -> Array:
        *nadir_mm, camera_mm = camera.position_mm
        return plan.to_px(nadir_mm + (points_mm - nadir_mm) * camera_mm / max(camera_mm - height_mm, 1.0))

    return Canvas(plan.shape, to_px)
