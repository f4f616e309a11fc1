"""Find dark squares of one size by their outlines.

The ring search needs a white margin of most of a cell. This one needs only an unbroken line of paper, but more pixels.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from calibration.camera import Array, Camera
from vision.reader.pixels import Pyramid, level_for
from vision.reader.search import PX_PER_CELL, Box, PlanView

MOST_PX_PER_CELL = 3.8  # a picture with more is halved
WINDOW_CELLS = 2.2  # of the threshold's local mean
PALER_BY = 0.05  # than that mean, as a share of the picture's range: less, and the mat's grain makes outlines
SIZE_SLACK = 0.2
LEAST_FILL = 0.8  # of the smallest square round an outline


def outlined(picture: Pyramid, camera: Camera, plan: PlanView, regions_px: Sequence[Box] | None) -> tuple[Array, Array]:
    """Return candidates' centres (n, 2) on the table's plane, and their angles (n,) to within a quarter turn."""
    outlines_px = [each for window in plan.windows(regions_px) for each in _outlines_px(picture, plan, *window)]
    squares = []
    if outlines_px:
        ends = np.cumsum([len(outline) for outline in outlines_px])[:-1]
        for outline_mm in np.split(camera.back_project(np.concatenate(outlines_px)).astype(np.float32), ends):
            centre_mm, sides_mm, angle_deg = cv2.minAreaRect(outline_mm)
            is_right_size = all(abs(side_mm / plan.side_mm - 1) < SIZE_SLACK for side_mm in sides_mm)
            if is_right_size and cv2.contourArea(outline_mm) > LEAST_FILL * sides_mm[0] * sides_mm[1]:
                squares.append((*centre_mm, np.radians(angle_deg)))
    rows = np.array(squares).reshape(-1, 3)
    return rows[:, :2], rows[:, 2]


def _outlines_px(picture: Pyramid, plan: PlanView, left: int, top: int, right: int, bottom: int) -> list[Array]:
    """Return the convex hulls of dark shapes of about a tag's area, in one window of the plan's mesh."""
    cell_px = plan.step_px[top:bottom, left:right] * PX_PER_CELL
    level = int(level_for(cell_px.min() / MOST_PX_PER_CELL * 1.55))
    scale, grey = 2**level, picture[level]
    least_px, usual_px, most_px = np.percentile(cell_px, (0, 50, 100)) / scale
    mesh_px, reach_px = plan.mesh_px[top:bottom, left:right].reshape(-1, 2) / scale, most_px * (plan.cells + 3)
    ends_px = [mesh_px.min(0) - reach_px, mesh_px.max(0) + reach_px]
    (x0, y0), (x1, y1) = np.clip(ends_px, 0, grey.shape[::-1]).astype(int).tolist()
    if x1 <= x0 or y1 <= y0:
        return []
    crop = grey[y0:y1, x0:x1] if grey.dtype == np.uint8 else cv2.convertScaleAbs(grey[y0:y1, x0:x1])
    window_px = max(int(WINDOW_CELLS * usual_px) | 1, 3)
    paler_by = max(PALER_BY * float(np.ptp(crop[::5, ::5])), 3)
    pale = cv2.adaptiveThreshold(crop, 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY, window_px, -paler_by)
    # Pale specks on a dark mat would each be traced. Flooding the dark that reaches the edge leaves only holes.
    pale = cv2.copyMakeBorder(pale, 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=0)
    cv2.floodFill(pale, None, (0, 0), (1,))
    least_area, most_area = (plan.cells * least_px * (1 - SIZE_SLACK)) ** 2, (plan.cells * most_px * 1.4) ** 2
    hulls, least_steps = [], 2.5 * least_area**0.5
    for outline in cv2.findContours(pale, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE, offset=(x0 - 1, y0 - 1))[0]:
        # A hole in the pale parts is traced the other way round, so its area has the other sign.
        if len(outline) > least_steps and least_area < (area := cv2.contourArea(outline, True)) < most_area:
            hull = cv2.convexHull(outline)
            if area > LEAST_FILL * cv2.contourArea(hull):
                hulls.append(hull[:, 0] * scale)
    return hulls
