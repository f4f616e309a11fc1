"""Check whether a hand-held photo can be read, and if not, name the one thing to put right."""

from dataclasses import dataclass

import cv2

from calibration.camera import Array, Camera
from calibration.corners import camera_from_corners
from calibration.diagnosis import Finding, diagnose
from calibration.table import TableFile
from storage.errors import InputError
from vision.anchors import Fix, locate
from vision.cautions import lie_in_line, mat_cut_off_mm
from vision.misprints import misprinted_anchors
from vision.photo import to_grey
from vision.quality import is_streaked
from vision.scan import is_usable
from vision.smear import SHAKEN_CELLS, smear_in_cells
from vision.tracking.checkup import FOR_PHOTO, Checkup, check_up
from vision.untagged.pattern import MatPattern
from vision.untagged.plan import plan_for

CUT_OFF_MM = 12.0  # no base's middle is nearer the mat's edge
PARTIAL = "Get the whole mat in, with its anchors uncovered. Step back if need be."
SHAKEN = "It is shaken or blurred. Hold still, tap the mat on the screen to focus, and let the mat fill the photo."
CUT_OFF = "Get the whole mat in. Step back if need be."
NO_PATTERN = "The mat cannot be found in it. Stand where you stood before, or tap the mat's corners again."
ELSEWHERE = "The anchors are not where the table's size puts them. Check the size, and each anchor's place."


@dataclass(frozen=True)
class PhotoCheck:
    grey: Array  # as the fix's camera sees it: a mirrored photo has been turned back
    fix: Fix | None
    checkup: Checkup
    findings: list[Finding]
    smear_cells: float
    refusal: str | None


def examine(picture: Array, table: TableFile) -> PhotoCheck:
    grey = to_grey(picture)
    fix = locate(grey, table)
    if fix is None:
        checkup = check_up(grey, table, None)
        return PhotoCheck(grey, None, checkup, [], 0.0, _why_no_fix(grey, table, checkup))
    grey = cv2.flip(grey, 1) if fix.mirrored else grey
    smear_cells = smear_in_cells(grey, table, fix)
    findings: list[Finding] = []
    if lie_in_line(table, fix.corners_px):
        refusal: str | None = PARTIAL
    elif smear_cells > SHAKEN_CELLS and is_usable(table, fix):
        refusal = SHAKEN
    else:
        findings = diagnose(table, fix.corners_px, fix.solution)
        refusal = _fault_of_layout(grey, table, fix, findings)
    return PhotoCheck(grey, fix, check_up(grey, table, fix), findings, smear_cells, refusal)


class PatternCheck:
    """Checks photos of a table with no anchors. The corners were tapped on one; the others are matched to it."""

    def __init__(self, table: TableFile) -> None:
        self._table = table
        self._tapped: MatPattern | None = None
        self._last: tuple[Array, Camera] | None = None

    def change_table(self, table: TableFile) -> None:
        if (table.table, table.camera) != (self._table.table, self._table.camera):
            self._tapped = self._last = None
        self._table = table

    def examine(self, picture: Array, empty: MatPattern | None) -> PhotoCheck:
        grey = to_grey(picture)
        try:
            camera = self._camera(picture, grey, empty)
        except InputError as error:
            return PhotoCheck(grey, None, Checkup(), [], 0.0, str(error))
        if camera is None:
            return PhotoCheck(grey, None, Checkup(), [], 0.0, NO_PATTERN)
        self._last, fix = (picture, camera), Fix.without_anchors(camera)
        refusal = CUT_OFF if mat_cut_off_mm(self._table, camera) > CUT_OFF_MM else None
        return PhotoCheck(grey, fix, check_up(grey, self._table, fix), [], 0.0, refusal)

    def _camera(self, picture: Array, grey: Array, empty: MatPattern | None) -> Camera | None:
        if self._last and self._last[0] is picture:
            return self._last[1]
        if self._tapped:
            return (empty or self._tapped).locate(grey, self._last and self._last[1], None)
        plan, size_px = plan_for(self._table), (grey.shape[1], grey.shape[0])
        camera = empty and empty.locate(grey, None, None)  # after a restart, the photo that was tapped on is gone
        camera = camera or camera_from_corners(self._table, size_px, "The table file")
        self._tapped = MatPattern(plan, plan.view(grey, camera))
        return camera


def _why_no_fix(grey: Array, table: TableFile, checkup: Checkup) -> str:
    if "dark" in checkup.faults:
        return FOR_PHOTO["dark"]
    if misprint := misprinted_anchors(grey, table):
        return misprint
    return SHAKEN if "blurred" in checkup.faults or is_streaked(grey) else PARTIAL


def _fault_of_layout(grey: Array, table: TableFile, fix: Fix, findings: list[Finding]) -> str | None:
    is_cut_off = mat_cut_off_mm(table, fix.camera) > CUT_OFF_MM
    if is_cut_off and len(fix.corners_px) < len(table.anchors):
        return PARTIAL
    if grave := [finding.text for finding in findings if finding.cause in ("swapped", "table-size")]:
        return grave[0]
    if not is_usable(table, fix):
        return misprinted_anchors(grey, table) or (findings[0].text if findings else ELSEWHERE)
    return PARTIAL if is_cut_off else None
