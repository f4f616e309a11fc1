"""Track the camera's pose: solve it from the anchors, and notice when the camera has moved."""

import statistics
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from calibration.camera import Array, Lens
from calibration.diagnosis import Finding, diagnose
from calibration.table import MIN_ANCHORS, TableFile
from vision.anchors import Fix, locate
from vision.misprints import FEWEST_INVERTED, misprinted_anchors, misprinted_pieces
from vision.scan import is_usable
from vision.tracking.templates import Likeness, TagTemplate
from vision.untagged.pattern import MatPattern

MATCH_SCORE = 0.8
KNOCK_MM = 1.3
LEAST_KNOCK_PX = 1.0
BLURRED_BELOW = 0.8  # of the usual sharpness
POOR_FIT_MM = 3.0
RETRY_S, SEARCH_EVERY_S, COMPLETE_EVERY_S = 0.15, 1.0, 3.0
SETTING_UP_S = 300.0  # for this long, a player may be waiting for an anchor to turn green
RELAID_PX = 1.5
MISPRINTS_EVERY_S, FIRST_READ_S = 5.0, 0.5


class PoseTracker:
    def __init__(self, table: TableFile, lens: Lens | None) -> None:
        self._table, self.lens = table, lens
        self.fix: Fix | None = None  # the last one, even when the camera has since been knocked
        self.steady = self.blurred = False
        self._findings: list[Finding] | None = None
        self.unseen_since: dict[int, float] = {}  # anchors
        self.misprint: str | None = None  # why anchors or pieces that are in plain view cannot be read
        self.pattern: MatPattern | None = None  # by which a mat with no anchors is found again
        self.needs_corners = False  # that has failed
        self._templates: dict[int, TagTemplate] = {}
        self._most_anchors = self._failures = 0
        self._usual_sharpness = 1.0
        self._next_try_at = self._next_completion_at = self._next_misprints_at = 0.0

    @property
    def findings(self) -> list[Finding]:
        """What is wrong with the way that the anchors lie."""
        if self._findings is None and self.fix and self.fix.corners_px:
            lens = self.lens if self.lens and self.lens.size_px == self.fix.camera.size_px else None
            self._findings = diagnose(self._table, self.fix.corners_px, self.fix.solution, lens)
        return self._findings or []

    def upright(self, picture: Array) -> Array:
        return cv2.flip(picture, 1) if self.fix and self.fix.mirrored else picture

    def check(self, grey: Array, witnesses: Sequence[TagTemplate], t: float) -> bool:
        """Check the pose against an upright frame, and return True if it was solved anew.

        With too few anchors in view, the pieces' templates (`witnesses`) show whether the camera has moved.
        """
        self.steady = self._is_steady(grey, witnesses, t)
        if self.steady:
            self._failures = 0
            self._check_print(grey, len(witnesses), t)
            return t >= self._next_completion_at and self._complete(grey, t)
        if t < self._next_try_at:
            return False
        fix = locate(grey, self._table, self.lens, self.fix)
        if fix and self.fix and fix.fit_mm > max(POOR_FIT_MM, 2 * self.fix.fit_mm):  # the zoom may have changed
            fix = min(fix, locate(grey, self._table, self.lens) or fix, key=lambda one: one.fit_mm)
        self._failures = 0 if fix else self._failures + 1
        self._next_try_at = t + min(RETRY_S * 2 ** min(self._failures, 8), SEARCH_EVERY_S)
        if fix:
            self._adopt(fix, grey, t)
        elif not self.fix:
            self._check_print(grey, 0, t)
        return fix is not None

    def _check_print(self, grey: Array, pieces: int, t: float) -> None:
        """Now and then, while there is no usable fix or next to no piece, look for tags printed the wrong way."""
        if pieces >= FEWEST_INVERTED:
            self.misprint = None
        elif t >= self._next_misprints_at:
            self._next_misprints_at = t + MISPRINTS_EVERY_S
            if self.fix and is_usable(self._table, self.fix):
                self.misprint = misprinted_pieces(grey, self._table, self.fix)
            else:
                self.misprint = misprinted_anchors(grey, self._table)

    def _complete(self, grey: Array, t: float) -> bool:
        """Solve again when an anchor that was hidden has come into view, or one has been laid somewhere else."""
        self._next_completion_at = t + (SEARCH_EVERY_S if t < SETTING_UP_S else COMPLETE_EVERY_S)
        if not self.fix or not self.unseen_since or self.blurred:
            return False
        before_px, is_doubtful = self.fix.corners_px, bool(self.findings) or len(self.fix.corners_px) < MIN_ANCHORS
        fix = locate(grey, self._table, self.lens, None if is_doubtful else self.fix)
        if not fix or len(fix.corners_px) < min(len(before_px), MIN_ANCHORS):
            return False
        if not any(_is_news(fix.corners_px.get(number), before_px.get(number)) for number in self.unseen_since):
            return False
        if len(fix.corners_px) > self._most_anchors and not is_doubtful:  # enough for a better guess at the lens
            fix = locate(grey, self._table, self.lens) or fix
        self._adopt(fix, grey, t)
        return True

    def _adopt(self, fix: Fix, grey: Array, t: float) -> None:
        grey = cv2.flip(grey, 1) if fix.mirrored else grey
        self.fix = replace(fix, mirrored=fix.mirrored != bool(self.fix and self.fix.mirrored))
        self._templates = {number: TagTemplate(grey, quad, 36, 6) for number, quad in fix.corners_px.items()}
        self._most_anchors = max(self._most_anchors, len(fix.corners_px))
        self._next_completion_at, self._findings = t + SEARCH_EVERY_S, None
        self.misprint, self._next_misprints_at = None, t + FIRST_READ_S
        self.steady, self.blurred, self._usual_sharpness = True, False, 1.0
        self._note_unseen(set(fix.corners_px), t)

    def _is_steady(self, grey: Array, witnesses: Sequence[TagTemplate], t: float) -> bool:
        if not self.fix or self.fix.camera.size_px != grey.shape[::-1]:
            return False
        mat = self._table.table
        knock_px = max(KNOCK_MM * self.fix.camera.px_per_mm((mat.width_mm / 2, mat.depth_mm / 2)), LEAST_KNOCK_PX)

        def stayed(likeness: Likeness) -> bool:
            return likeness.score > MATCH_SCORE and likeness.offset_px < knock_px

        matches = {number: template.likeness(grey) for number, template in self._templates.items()}
        in_place = {number for number, likeness in matches.items() if stayed(likeness)}
        shifted = sum(likeness.score > MATCH_SCORE for likeness in matches.values()) - len(in_place)
        self._note_unseen(in_place, t)
        if in_place:
            self._note_sharpness(statistics.median(matches[number].sharpness for number in in_place))
        if shifted >= 2:
            return False
        if len(in_place) > len(matches) / 2:
            return True
        votes = sum(stayed(witness.likeness(grey)) for witness in witnesses)
        return len(in_place) + votes >= 2 and votes >= len(witnesses) / 2

    def _note_sharpness(self, sharpness: float) -> None:
        """Flag blur against a running estimate of the usual sharpness.

        The estimate rises quickly, since the templates may have been cut during a shake, and sinks slowly to a floor.
        """
        self.blurred = sharpness < BLURRED_BELOW * self._usual_sharpness
        pull = 0.1 if sharpness > self._usual_sharpness else 0.005
        self._usual_sharpness = max(self._usual_sharpness + pull * (sharpness - self._usual_sharpness), 0.85)

    def _note_unseen(self, seen: set[int], t: float) -> None:
        self.unseen_since = {a.id: self.unseen_since.get(a.id, t) for a in self._table.anchors if a.id not in seen}


def _is_news(now_px: Array | None, before_px: Array | None) -> bool:
    if now_px is None or before_px is None:
        return now_px is not None
    return bool(
        np.linalg.norm(now_px - before_px, axis=1).mean() > RELAID_PX * max(1, np.ptp(now_px, axis=0).max() / 50)
    )
