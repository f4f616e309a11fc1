"""Plain advice on the picture and the anchors, whether or not the camera has been solved."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Literal

import cv2
import numpy as np
from msgspec import structs

from bus.messages import AnchorState, CameraHealth
from calibration.camera import Array
from calibration.diagnosis import Finding
from calibration.solve import anchor_corners_mm, solve
from calibration.table import MIN_ANCHORS, TableFile
from vision import aruco
from vision.anchors import PLAIN_WIDTH_PX, QUICK_WIDTH_PX, ROUGH_CORNER_PX, Fix
from vision.photo import to_grey
from vision.quality import Fault, faults
from vision.reader.known import Corners
from vision.tracking.camera_pose import PoseTracker

# How far a place may be misjudged, as a share of its distance from what is seen: by many anchors, a few, or one.
SURE_SLACK, ROUGH_SLACK, LONE_SLACK = 0.01, 0.05, 0.4
AGREED_MM = 5.0
EAGER_S, CALM_S = 0.6, 2.0  # between checkups
SIDES = ("left", "top", "right", "bottom")

GLARE = "Glare is burning out part of the table. Move the lamp to one side, or soften it."
FOR_CAMERA: dict[Fault, str] = {
    "dark": "The picture is too dark. Turn on more light, and check that nothing covers the lens.",
    "glare": GLARE,
    "blurred": "The picture is blurred. Wipe the lens, and focus the camera on the mat with its autofocus off.",
}
FOR_PHOTO: dict[Fault, str] = {
    "dark": "The photo is too dark. Turn on more light.",
    "glare": "Glare is burning out part of the table. Turn the flash off, or stand somewhere else.",
    "blurred": "The photo is blurred. Tap the mat on the screen to focus, and hold still.",
}


@dataclass(frozen=True)
class Checkup:
    seen: frozenset[int] = frozenset()  # anchors
    faults: tuple[Fault, ...] = ()
    aim: str | None = None  # which anchors are out of view, and how to bring them in
    out_of_view: frozenset[int] = frozenset()


class PeriodicCheckup:
    """Checks one camera at intervals. A live one's fault must show twice running, since exposure and focus vary."""

    def __init__(self, table: TableFile) -> None:
        self._table = table
        self._found = self._told = Checkup()
        self._picture: Array | None = None
        self._fix: Fix | None = None
        self._due_at = 0.0

    def latest(self, picture: Array, pose: PoseTracker, t: float, *, held: bool) -> Checkup:
        fix = pose.fix if pose.steady else None
        if fix is self._fix and (t < self._due_at or picture is self._picture):
            return self._told
        grey = to_grey(pose.upright(picture) if fix else picture)
        before, found = self._found, check_up(grey, self._table, fix, hidden=pose.unseen_since if fix else ())
        self._found, self._picture, self._fix = found, picture, fix
        self._told = replace(found, faults=tuple(fault for fault in found.faults if held or fault in before.faults))
        self._due_at = t + (CALM_S if fix and not found.faults else EAGER_S)
        return self._told


def check_up(grey: Array, table: TableFile, fix: Fix | None, hidden: Collection[int] = ()) -> Checkup:
    """Check the picture and the anchors. With a fix, a mirrored `grey` must already have been flipped back."""
    if fix:
        mat_mm = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * (table.table.width_mm, table.table.depth_mm)
        corners_px, shown_px = fix.corners_px, [quad for n, quad in fix.corners_px.items() if n not in hidden]
        found = faults(grey, shown_px, fix.camera.project_at(mat_mm))
    else:
        corners_px = _anchors_in(grey, table)
        found = faults(grey, list(corners_px.values()))
    seen = np.array([anchor.id in corners_px for anchor in table.anchors])
    if not seen.any() or seen.all():
        return Checkup(frozenset(corners_px), found)
    if (expected := _expected(table, corners_px, (grey.shape[1], grey.shape[0]), fix)) is None:
        return Checkup(frozenset(corners_px), found)
    (expected_px, slack), seen_px = expected, np.array(list(corners_px.values()))
    reach_px = np.linalg.norm(expected_px.mean(1)[:, None] - seen_px.mean(1), axis=2).min(1)
    beyond_px = np.hstack([-expected_px.min(1), expected_px.max(1) - grey.shape[::-1]])  # by anchor and side
    out = (beyond_px > slack * reach_px[:, None]) & ~seen[:, None]
    numbers = frozenset(anchor.id for anchor, sides in zip(table.anchors, out, strict=True) if sides.any())
    fits = slack > SURE_SLACK or bool((beyond_px.max(0)[:2] + beyond_px.max(0)[2:] < 0).all())
    return Checkup(frozenset(corners_px), found, _aim(numbers, out.any(0), fits=fits) if numbers else None, numbers)


def anchor_states(table: TableFile, seen: Collection[int], findings: Collection[Finding]) -> tuple[AnchorState, ...]:
    blamed = {number for finding in findings for number in finding.anchors}

    def state(number: int) -> Literal["seen", "unseen", "wrong"]:
        if number not in seen:
            return "unseen"
        return "wrong" if number in blamed else "seen"

    return tuple(AnchorState(anchor.id, state(anchor.id)) for anchor in table.anchors)


def with_size(health: CameraHealth, findings: Collection[Finding], *misled: str) -> CameraHealth:
    """Add the table size that the anchors imply, if it is not the stated one.

    `misled` is advice that was worked out from the table's size, and means nothing while that is wrong.
    """
    wrong = next((finding for finding in findings if finding.table_mm), None)
    return structs.replace(health, table_mm=wrong.table_mm, size_advice=(wrong.text, *misled)) if wrong else health


def anchors_are(numbers: Collection[int]) -> str:
    *first, last = map(str, sorted(numbers))
    return f"Anchors {', '.join(first)} and {last} are" if first else f"Anchor {last} is"


def _anchors_in(grey: Array, table: TableFile) -> Corners:
    """Detect the anchors in the picture or its mirror image, whichever shows more tags."""
    wanted = {anchor.id for anchor in table.anchors}
    zooms = sorted({min(1.0, width_px / max(grey.shape)) for width_px in (QUICK_WIDTH_PX, PLAIN_WIDTH_PX)})

    def tags_in(picture: Array) -> list[aruco.Tag]:
        rim_px = max(grey.shape) // 50  # or the detector drops a tag whose paper comes near the picture's edge
        picture = np.pad(picture, rim_px, "edge")
        tags = [tag for zoom in zooms for tag in aruco.detect(picture, table.table.dictionary, zoom=zoom)]
        return [aruco.Tag(tag.id, tag.corners_px - rim_px) for tag in tags]

    tags = tags_in(grey)
    if not any(tag.id in wanted for tag in tags):
        flipped = tags_in(cv2.flip(grey, 1))
        if len(flipped) > len(tags):
            tags = [aruco.Tag(tag.id, tag.corners_px * (-1, 1) + (grey.shape[1] - 1, 0)) for tag in flipped]
    return {tag.id: tag.corners_px for tag in tags if tag.id in wanted}


def _expected(
    table: TableFile, corners_px: Corners, size_px: tuple[int, int], fix: Fix | None
) -> tuple[Array, float] | None:
    """Return where every anchor should lie, and the slack to allow.

    None if those in sight disagree with the table file.
    """
    plan_mm = anchor_corners_mm(table.anchors)
    if len(corners_px) == 1:  # too little to judge perspective by
        known = np.column_stack([plan_mm[[a.id in corners_px for a in table.anchors]][0], np.ones(4)])
        to_px = np.linalg.lstsq(known, next(iter(corners_px.values())))[0]
        return plan_mm @ to_px[:2] + to_px[2], LONE_SLACK
    solution = fix.solution if fix else solve(corners_px, table, size_px, corner_px=ROUGH_CORNER_PX)
    if solution is None or solution.fit_mm > AGREED_MM:
        return None
    return solution.camera.project_at(plan_mm), SURE_SLACK if len(corners_px) >= MIN_ANCHORS else ROUGH_SLACK


def _aim(numbers: Collection[int], sides: Array, *, fits: bool) -> str:
    if not fits or (sides[:2] & sides[2:]).any():
        return f"{anchors_are(numbers)} out of view. Move the camera higher, or zoom out."
    way = " ".join(SIDES[side] for side in (1, 3, 0, 2) if sides[side])
    return f"{anchors_are(numbers)} out of view. Turn the camera towards the {way} of its picture."
