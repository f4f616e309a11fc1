"""Reasons to doubt what is read through a solved camera, each with what to change."""

from collections.abc import Sequence

import cv2
import numpy as np

from calibration.camera import Camera
from calibration.solve import Solution
from calibration.table import TableFile
from vision import aruco
from vision.reader import Read

LEAST_PX_PER_CELL = 1.5
MIN_WITNESSES, OFF_SIZE = 3, 0.02
FAR_FROM_ANCHORS = 0.25  # of their span


def smallest_tag_px(table: TableFile, camera: Camera) -> float:
    """The side of the smallest kind of tag, at the mat's farthest corner."""
    group = min(table.tags, key=lambda group: (group.size_mm, group.height_mm), default=None)
    size_mm, height_mm = (group.size_mm, group.height_mm) if group else (table.anchors[0].size_mm, 0.0)
    return size_mm * min(camera.px_per_mm(corner_mm, height_mm) for corner_mm in _corners_mm(table))


def too_few_pixels(table: TableFile, camera: Camera) -> list[str]:
    side_px = round(smallest_tag_px(table, camera), 1)
    needed_px = LEAST_PX_PER_CELL * (aruco.faces(table.table.dictionary).shape[1] + 2)
    text = (
        f"The farthest tags get {side_px:.1f} pixels a side and need {needed_px:g}, so some may be missed. "
        "Fill the picture with the table, print larger tags, or use a camera with more pixels."
    )
    return [text] if side_px < needed_px else []


def anchors_too_central(table: TableFile) -> list[str]:
    """A close fit among the anchors says little of the lens's bend beyond them."""
    spots_mm = np.array([anchor.at_mm for anchor in table.anchors], np.float32)
    beyond_mm = -min(cv2.pointPolygonTest(cv2.convexHull(spots_mm), corner, True) for corner in _corners_mm(table))
    text = (
        f"The mat reaches {beyond_mm:.0f} mm beyond the anchors, and places there are less sure than the fit suggests. "
        "Lay anchors nearer its corners, or run: tablesight calibrate"
    )
    return [text] if beyond_mm > FAR_FROM_ANCHORS * np.ptp(spots_mm, axis=0).max() else []


def wrong_mounts(table: TableFile, solution: Solution, reads: Sequence[Read]) -> list[str]:
    """Toppers taken for tokens are read well and placed wrongly. Only their size gives them away."""
    found, camera_mm = [], solution.camera.position_mm[2]
    for group in table.tags:
        numbers = set(group.numbers)
        ratios = {read.id: read.size_ratio for read in reads if read.id in numbers and read.size_ratio and not read.on}
        if len(ratios) < MIN_WITNESSES:
            continue
        ratio = float(np.median(list(ratios.values())))
        if min(abs(ratio - 1), abs(ratio / solution.print_scale - 1)) > OFF_SIZE:
            seeming_mm = camera_mm - (camera_mm - group.height_mm) / ratio
            hint = f", as if {seeming_mm:.0f} mm up and not {group.height_mm:g}" if seeming_mm > 0 else ""
            found.append(
                f"Tags {listed(list(ratios))} look {abs(ratio - 1):.0%} too {'large' if ratio > 1 else 'small'}{hint}, "
                "so their places may be wrong. Give their size_mm and height_mm under [[tags]]."
            )
    return found


def listed(ids: Sequence[int]) -> str:
    return ", ".join(map(str, ids[:12])) + (", ..." if len(ids) > 12 else "")


def _corners_mm(table: TableFile) -> list[tuple[float, float]]:
    return [(x_mm, y_mm) for x_mm in (0, table.table.width_mm) for y_mm in (0, table.table.depth_mm)]
