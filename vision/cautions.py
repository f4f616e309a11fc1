"""Warnings about what is read through a solved camera, each with what to change."""

from collections.abc import Collection, Sequence

import cv2
import numpy as np

from calibration.camera import Camera
from calibration.solve import Solution
from calibration.table import TableFile
from vision import aruco
from vision.reader import Read, Refusal

LEAST_PX_PER_CELL = 1.5
MIN_WITNESSES, OFF_SIZE = 3, 0.02
FAR_FROM_ANCHORS = 0.25  # of their span
NOTABLE_STRETCH = 0.015
FEWEST_UNREADABLE, UNREADABLE_SHARE = 3, 0.15  # of the tags read: a busy mat has a few squares that look like tags
MOST_PLACES = 8
IN_LINE_SHARE = 0.1  # anchors spread less than this across their line, for their spread along it, lie in one


def smallest_tag_px(table: TableFile, camera: Camera) -> float:
    """Return the side of the smallest kind of tag, at the mat's farthest corner."""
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


def stretched(camera: Camera) -> list[str]:
    shape = camera.lens.pixel_shape
    excess, way = (shape - 1, "wide") if shape > 1 else (1 / shape - 1, "tall")
    text = f"The picture is stretched, {excess:.0%} too {way}. That is allowed for, so there is nothing to do."
    return [text] if excess > NOTABLE_STRETCH else []


def lie_in_line(table: TableFile, seen: Collection[int]) -> bool:
    """Return whether the anchors seen are collinear, and so say little about the rest of the mat."""
    spots_mm = np.array([anchor.at_mm for anchor in table.anchors if anchor.id in seen])
    along_mm, across_mm = np.linalg.svd(spots_mm - spots_mm.mean(0), compute_uv=False)
    return bool(across_mm < IN_LINE_SHARE * along_mm)


def mat_cut_off_mm(table: TableFile, camera: Camera) -> float:
    """Return how far the mat's outline reaches beyond the picture."""
    outline_mm = np.array(_corners_mm(table))
    outline_mm = np.vstack([outline_mm, (outline_mm + outline_mm[[1, 3, 0, 2]]) / 2])  # a lens bows the sides out
    outline_px = camera.project_at(outline_mm)
    shown_px = outline_px.clip(0, camera.size_px)
    is_out = (shown_px != outline_px).any(1)
    return float(np.linalg.norm(camera.back_project(shown_px) - outline_mm, axis=1)[is_out].max(initial=0.0))


def anchors_too_central(table: TableFile) -> list[str]:
    """Warn if the anchors lie far inside the mat, where they say little of the distortion beyond them."""
    spots_mm = np.array([anchor.at_mm for anchor in table.anchors], np.float32)
    beyond_mm = -min(cv2.pointPolygonTest(cv2.convexHull(spots_mm), corner, True) for corner in _corners_mm(table))
    text = (
        f"The mat reaches {beyond_mm:.0f} mm beyond the anchors, and places there are less sure than the fit suggests. "
        "Lay anchors nearer its corners, or run: tablesight calibrate"
    )
    return [text] if beyond_mm > FAR_FROM_ANCHORS * np.ptp(spots_mm, axis=0).max() else []


def wrong_mounts(table: TableFile, solution: Solution, reads: Sequence[Read]) -> list[str]:
    """Warn of tags whose apparent size does not suit their mount.

    Toppers taken for tokens are read well and placed wrongly. Only their size gives them away.
    """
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


def refused_tags(refusals: Sequence[Refusal], read_count: int) -> list[str]:
    """Warn how many tag-like things gave no piece, and where. A few unreadable ones are not worth a warning."""
    found = []
    unreadable = [refusal for refusal in refusals if refusal.reason == "unreadable"]
    if len(unreadable) >= max(FEWEST_UNREADABLE, UNREADABLE_SHARE * read_count):
        found.append(unreadable_tags(unreadable))
    if wrong_size := [refusal for refusal in refusals if refusal.reason == "wrong-size"]:
        found.append(
            f"{_tags_are(wrong_size)} not of the size that the table file gives: {_places(wrong_size)}. "
            "Check the size of the print and the height of the mount, or trace the terrain under it."
        )
    if unlisted := [refusal for refusal in refusals if refusal.reason == "unlisted-id"]:
        found.append(
            f"{_tags_are(unlisted)} not in the table file: {_places(unlisted)}. "
            "Use the kit's tags, or add the ids under [[tags]]."
        )
    return found


def unreadable_tags(refusals: Sequence[Refusal]) -> str:
    things = "1 thing looks like a tag" if len(refusals) == 1 else f"{len(refusals)} things look like tags"
    return (
        f"{things} but cannot be read: {_places(refusals)}. "
        "Unless that is the mat's own print, look for glare, a shadow, poor focus or something in the way."
    )


def _tags_are(refusals: Sequence[Refusal]) -> str:
    return "1 tag is" if len(refusals) == 1 else f"{len(refusals)} tags are"


def _places(refusals: Sequence[Refusal]) -> str:
    """List the places, rounded to 10 mm so that the sentence does not change from frame to frame."""
    places = []
    for refusal in sorted(refusals, key=lambda refusal: refusal.at_mm)[:MOST_PLACES]:
        place = "at {:.0f}, {:.0f} mm".format(*(round(mm, -1) for mm in refusal.at_mm))
        places.append(place if refusal.id is None else f"tag {refusal.id} {place}")
    more = len(refusals) - MOST_PLACES
    return "; ".join(places) + (f"; and {more} more" if more > 0 else "")


def listed(ids: Sequence[int]) -> str:
    return ", ".join(map(str, ids[:12])) + (", ..." if len(ids) > 12 else "")


def _corners_mm(table: TableFile) -> list[tuple[float, float]]:
    return [(x_mm, y_mm) for x_mm in (0, table.table.width_mm) for y_mm in (0, table.table.depth_mm)]
