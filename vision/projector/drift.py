"""Notice a nudged projector: its marks show on the table, but not where they were sent."""

import math
from collections import deque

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
BRIGHT_LOG = 0.3
VOTES, BACKGROUNDS = 2, 3


class DriftCheck:
    def __init__(self, mat: Mat) -> None:
        self._plan = Plan(mat, max(MM_PER_PX, math.sqrt(mat.width_mm * mat.depth_mm / MOST_PLAN_PX)))
        self._light, self._due_at, self._t = Light(), math.inf, 0.0
        self._backgrounds: deque[Array] = deque(maxlen=BACKGROUNDS)  # the table's own thin bright things
        self._has_background = False  # under this light
        self._votes = 0

    @property
    def is_astray(self) -> bool:
        return self._votes >= VOTES

    def is_due(self, light: Light, t: float) -> bool:
        if light != self._light:
            if light.table_to_screen != self._light.table_to_screen:
                self._votes = 0
            is_aligned = bool(light.screen_px and light.table_to_screen and not light.pattern)
            self._light, self._has_background, self._due_at = light, False, t + LAG_S if is_aligned else math.inf
        self._t = t
        return t >= self._due_at

    def see(self, picture: Array, camera: Camera) -> None:
        """Compare an upright BGR frame with the light."""
        brightest = cv2.LUT(self._plan.view(picture, camera).max(2), LOGS)
        thin = cv2.morphologyEx(brightest, cv2.MORPH_TOPHAT, np.ones((self._px(THIN_MM) | 1,) * 2, np.uint8))
        news = thin - np.minimum.reduce(self._backgrounds) if self._backgrounds else thin
        is_astray = self._judge(np.clip(news, 0, BRIGHT_LOG), self._expected(camera))
        if is_astray is not None:
            self._votes = min(self._votes + 1, VOTES) if is_astray else 0
        if not self._has_background and not self._votes:
            self._has_background = True
            self._backgrounds.append(cv2.dilate(thin, np.ones((2, 2), np.uint8)))
        wait_s = SUSPECT_EVERY_S if 0 < self._votes < VOTES else LOOK_EVERY_S
        self._due_at = self._t + wait_s if self._light.marks else math.inf

    def _expected(self, camera: Camera) -> Array:
        """Draw the marks where the camera should see them on the plan, as far as the screen reaches."""
        light, plan = self._light, self._plan
        assert light.screen_px
        picture = np.zeros((*plan.shape, 3), np.uint8)
        draw_marks(
            picture, light.marks, lambda mm, up_mm: plan.to_px(camera.back_project(camera.project_at(mm, up_mm)))
        )
        spots_px = Projection(light.screen_px, light.table_to_screen).to_screen(plan.to_mm(plan.mesh_px()))
        reached = np.asarray(((spots_px >= 0) & (spots_px <= light.screen_px)).all(-1), np.float32)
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
                near = np.s_[search_px - 1 : search_px + 2]
                off_px = math.dist(np.unravel_index(matches.argmax(), matches.shape), (search_px, search_px))
                is_far = off_px * self._plan.mm_per_px > ASTRAY_MM
                votes.append(is_far and matches[near, near].max() < IN_PLACE_SHARE * best)
        return bool(2 * sum(votes) > len(votes)) if votes else None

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
