"""Notice a nudged projector: its marks show on the table, but not where they were sent."""

import math

import cv2
import numpy as np

from bus.messages import Light
from calibration.camera import Array, Camera
from calibration.projection import Projection
from storage.shapes import Mat
from vision.projector.drawing import draw_marks
from vision.untagged.features import LOGS
from vision.untagged.plan import Plan

MM_PER_PX, MOST_PLAN_PX = 1.5, 1_000_000
LAG_S = 1.5  # by now the camera shows what was sent
LOOK_EVERY_S, SUSPECT_EVERY_S = 3.0, 0.7
THIN_MM = 14.0  # marks are thinner than this
TILE_MM, TILES = 180.0, 4  # a turned projector is off by another amount in each part, so parts are matched apart
SEARCH_MM, ASTRAY_MM = 120.0, 3.5
LEAST_MARK_MM2 = 60.0
LEAST_MATCH, IN_PLACE_SHARE = 0.45, 0.7  # a correlation; of the best one
IN_PLACE_WEIGHT = 5  # marks on terrain that was never traced are off too, but a nudge moves nearly all
BRIGHT_LOG = 0.2
VOTES = 2


class DriftCheck:
    def __init__(self, mat: Mat) -> None:
        self._plan = Plan(mat, max(MM_PER_PX, math.sqrt(mat.width_mm * mat.depth_mm / MOST_PLAN_PX)))
        self._light, self._t, self._due_at = Light(), 0.0, math.inf
        self._background: Array = np.zeros(0)  # the table under earlier marks
        self._background_at = -math.inf
        self._wants_background = False
        self._votes = 0

    @property
    def is_astray(self) -> bool:
        return self._votes >= VOTES

    def is_due(self, light: Light, t: float) -> bool:
        if light != self._light:
            if light.table_to_screen != self._light.table_to_screen:
                self._votes = 0
            is_marked = bool(light.screen_px and light.table_to_screen and light.marks and not light.pattern)
            self._light, self._due_at = light, t + LAG_S if is_marked else math.inf
            self._wants_background = is_marked and t - self._background_at > LAG_S  # the new marks have yet to show
        self._t = t
        return self._wants_background or t >= self._due_at

    def see(self, picture: Array, camera: Camera) -> None:
        """Compare an upright BGR frame with the light."""
        view = self._plan.view(picture, camera)
        if self._wants_background:
            self._wants_background, self._background_at = False, self._t
            self._background = view
            return
        is_astray = self._judge(self._new_light(view), self._expected(camera))
        if is_astray is not None:
            self._votes = min(self._votes + 1, VOTES) if is_astray else 0
        self._due_at = self._t + (SUSPECT_EVERY_S if 0 < self._votes < VOTES else LOOK_EVERY_S)

    def _new_light(self, view: Array) -> Array:
        """Return how much each pixel has brightened beyond its neighbours, in any colour."""
        change = cv2.subtract(cv2.LUT(view, LOGS), cv2.LUT(self._background, LOGS))
        blue, green, red = cv2.split(cv2.subtract(change, cv2.blur(change, (self._px(2 * THIN_MM),) * 2)))
        return np.clip(cv2.max(cv2.max(blue, green), red), 0, BRIGHT_LOG)

    def _expected(self, camera: Camera) -> Array:
        """Draw the marks where the camera should see them on the plan, as far as the screen reaches."""
        light, plan = self._light, self._plan
        assert light.screen_px
        picture = np.zeros((*plan.shape, 3), np.uint8)
        draw_marks(
            picture, light.marks, lambda mm, up_mm: plan.to_px(camera.back_project(camera.project_at(mm, up_mm)))
        )
        projection = Projection(light.screen_px, light.table_to_screen)
        reached = projection.reaches(plan.to_mm(plan.mesh_px())).astype(np.float32)
        return np.asarray(picture.max(2) * cv2.resize(reached, plan.shape[::-1]) / 255)

    def _judge(self, seen: Array, expected: Array) -> bool | None:
        """Say whether the light is astray, or None if too little of it can be made out."""
        tile_px, search_px = self._px(TILE_MM), self._px(SEARCH_MM)
        seen, votes = cv2.copyMakeBorder(seen, *(search_px,) * 4, cv2.BORDER_CONSTANT), []
        tiles = [
            (top, left) for top in range(0, len(expected), tile_px) for left in range(0, expected.shape[1], tile_px)
        ]
        lit_px = {(top, left): expected[top : top + tile_px, left : left + tile_px].sum() for top, left in tiles}
        for top, left in sorted(tiles, key=lambda tile: -lit_px[tile])[:TILES]:
            if lit_px[top, left] * self._plan.mm_per_px**2 < LEAST_MARK_MM2:
                break
            marks = expected[top : top + tile_px, left : left + tile_px]
            height, width = np.add(marks.shape, 2 * search_px)
            matches = _matches(seen[top : top + height, left : left + width], marks, self._px(THIN_MM / 2))
            if (best := matches.max()) > LEAST_MATCH:
                off_px = math.dist(np.unravel_index(matches.argmax(), matches.shape), (search_px, search_px))
                if off_px * self._plan.mm_per_px <= ASTRAY_MM:
                    votes.append(-IN_PLACE_WEIGHT * lit_px[top, left])
                elif matches[search_px, search_px] < IN_PLACE_SHARE * best:  # a line matches itself anywhere along it
                    votes.append(lit_px[top, left])
        return bool(sum(votes) > 0) if votes else None

    def _px(self, length_mm: float) -> int:
        return round(length_mm / self._plan.mm_per_px)


def _matches(seen: Array, marks: Array, beside_px: int) -> Array:
    """Correlate the marks, and the ground just beside them, with what is seen, at every offset."""
    marks = cv2.GaussianBlur(marks, (0, 0), 0.8)
    near = cv2.dilate((marks > 0.1).astype(np.float32), np.ones((2 * beside_px + 1,) * 2, np.uint8))
    count = float(near.sum())
    shape = (marks - marks.sum() / count) * near
    total, squares = (cv2.matchTemplate(each, near, cv2.TM_CCORR) for each in (seen, seen * seen))
    spread = np.maximum(squares - total**2 / count, 0) + 0.002 * BRIGHT_LOG**2 * count  # or bare ground could match
    return np.asarray(cv2.matchTemplate(seen, shape, cv2.TM_CCORR) / np.sqrt(spread * (shape**2).sum()))
