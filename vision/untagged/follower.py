"""Follow untagged miniatures through frames: when to look, what is hidden by an arm, and when to believe it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from bus.messages import Platform, Point
from calibration.camera import Array, Camera
from calibration.table import TableFile
from vision.reader import Read
from vision.scan import platforms_of
from vision.untagged.features import change_between
from vision.untagged.finder import LEAST_SCORE, Finder, is_among, is_tagged
from vision.untagged.finds import Find, usual_base_mm
from vision.untagged.roster import Pair, UntaggedEvent, UntaggedRoster
from vision.untagged.stillness import Stillness

LOOK_EVERY_S, AT_REST_S = 0.12, 0.1
SURE_AFTER_S = 0.6  # an arrival or a loss must hold this long, since the hand may come back
# Players lean on the table and roll dice. If that goes on, the rest of the table is judged without them.
PATIENCE_S, AGAIN_S, SURE_IN_BUSTLE_S = 2.5, 1.0, 5.0
LEFT_THERE_S = 12.0  # what lies over the mat's edge for this long is no hand at work
ARM_LOG, WRIST_MM = 0.1, 36.0
FAINT_SCORE = 0.15  # enough for a miniature that is known to be there, or to have left somewhere else
LEARN_EVERY_S = 5.0


class Look(NamedTuple):
    view: Array
    camera: Camera
    finds: list[Find]
    hidden: Array  # by arms, or by something that moves
    pairs: list[Pair]


class Follower:
    """It decides only where the picture has changed and come to rest."""

    def __init__(self, finder: Finder, table: TableFile, standing_mm: Sequence[Point] = ()) -> None:
        self._finder, self._table = finder, table
        self.platforms: Sequence[Platform] = platforms_of(table)
        self.roster = UntaggedRoster(finder.plan)
        self.is_alike = True  # whether this is still the table of the empty picture
        self.learnt_at = -math.inf
        self._standing = [Find(at_mm, usual_base_mm(table), 1.0) for at_mm in standing_mm]
        self._stillness: Stillness | None = None
        self._understood: Array | None = None  # the view to which the roster is true
        self._last_view: Array | None = None
        self._left_there = np.zeros(finder.plan.shape, bool)
        self._wait_until = -math.inf
        self._busy_since: float | None = None
        self._doubts: tuple[list[int | None], float] = [], 0.0  # the losses and arrivals, and since when

    @property
    def has_looked(self) -> bool:
        return self._understood is not None

    def see(self, picture: Array, camera: Camera, tagged: Sequence[Read], t: float) -> list[UntaggedEvent]:
        if self._stillness is None or self._stillness.camera is not camera:
            self._stillness = Stillness(self._table.table, camera)
        still_s = self._stillness.see(picture, t)
        is_still = still_s >= AT_REST_S
        if is_still and not self._stillness.has_changed:
            self._busy_since = None
            return []
        self._busy_since = t if self._busy_since is None else self._busy_since
        is_bustle = t - self._busy_since > PATIENCE_S
        if not is_still and not is_bustle:
            self._wait_until, self._doubts, self._last_view = t, ([], t), None
            return []
        if t < self._wait_until:
            return []
        look = self._look(picture, camera, tagged, is_still=is_still)
        if still_s > LEFT_THERE_S:
            self._left_there = look.hidden
        is_clear = is_still and not (look.hidden & ~self._left_there).any()
        self._wait_until = t + (SURE_AFTER_S if is_clear else AGAIN_S)
        if not (is_clear or is_bustle) or self._is_in_doubt(look, SURE_AFTER_S if is_clear else SURE_IN_BUSTLE_S, t):
            return []
        if is_clear:
            self._stillness.settle()
            self._busy_since, self._wait_until = None, t
        events = self._accept(look, tagged, t)
        if is_clear and self.is_alike and t - self.learnt_at > LEARN_EVERY_S:
            self._learn(look, tagged)
            self.learnt_at = t
        return events

    def see_photo(self, picture: Array, camera: Camera, tagged: Sequence[Read]) -> None:
        """Believe one picture, since no other will follow soon."""
        self._accept(self._look(picture, camera, tagged, is_still=True), tagged, 0.0)

    def _look(self, picture: Array, camera: Camera, tagged: Sequence[Read], *, is_still: bool) -> Look:
        view, shape = self._finder.aligned(picture, camera), self._finder.plan.shape
        finds, self.is_alike = self._finder.find_in(view, camera, tagged, self.platforms, FAINT_SCORE)
        if self._understood is None:
            finds = self._standing + [find for find in finds if not is_among(find, self._standing)]
            change, hidden = np.full(shape, np.inf, np.float32), np.zeros(shape, bool)
        else:
            change = change_between(view, self._understood)
            hidden = self._arms_in(view, change, finds, camera)
            if not is_still:
                hidden |= True if self._last_view is None else self._moving(view, self._last_view)
        change[hidden], self._last_view = 0, view
        return Look(view, camera, finds, hidden, self.roster.paired(finds, view, change, camera))

    def _arms_in(self, view: Array, change: Array, finds: Sequence[Find], camera: Camera) -> Array:
        """Mark each new thing that is as thick as a wrist, reaches in from outside, and is not a mob."""
        changed = change > ARM_LOG
        if not self._reaching_in(changed).any():
            return np.zeros_like(changed)
        miniatures = self._covered_by([find for find in finds if find.score > LEAST_SCORE], camera)
        return self._reaching_in(changed & ~miniatures & (change_between(view, self._finder.empty.picture) > ARM_LOG))

    def _reaching_in(self, changed: Array) -> Array:
        closed = cv2.morphologyEx(changed.view(np.uint8), cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8))
        _, labels = cv2.connectedComponents(cv2.dilate(cv2.erode(closed, self._wrist), self._wrist, iterations=2))
        at_edge = np.unique(np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]]))
        return np.isin(labels, at_edge[at_edge > 0])

    def _moving(self, view: Array, before: Array) -> Array:
        changed = (change_between(view, before) > 2 * ARM_LOG).view(np.uint8)
        return cv2.dilate(cv2.erode(changed, np.ones((3, 3), np.uint8)), self._wrist, iterations=2).view(bool)

    @property
    def _wrist(self) -> Array:
        return np.ones((round(WRIST_MM / self._finder.plan.mm_per_px) | 1,) * 2, np.uint8)

    def _covered_by(self, finds: Sequence[Find], camera: Camera, spare_px: float = 0.0) -> Array:
        return self._finder.plan.covered_by(finds, camera, self._table.untagged.height_mm, spare_px)

    def _is_in_doubt(self, look: Look, sure_after_s: float, t: float) -> bool:
        doubts = [pair.key for pair in look.pairs if pair.key is None or pair.new is None]
        if doubts != self._doubts[0]:
            self._doubts = doubts, t
        return self.has_looked and bool(doubts) and t - self._doubts[1] < sure_after_s

    def _accept(self, look: Look, tagged: Sequence[Read], t: float) -> list[UntaggedEvent]:
        events = [self.roster.take(pair, t) for pair in look.pairs]
        late_tags = [key for key, one in self.roster.miniatures.items() if is_tagged(one.find, tagged, look.camera)]
        events += [self.roster.take(Pair(key, None), t) for key in late_tags]
        before = look.view if self._understood is None else self._understood
        self._understood, self._doubts = np.where(look.hidden[..., None], before, look.view), ([], t)
        return [event for event in events if event]

    def _learn(self, look: Look, tagged: Sequence[Read]) -> None:
        base_mm = usual_base_mm(self._table)
        things = [*look.finds, *(one.find for one in self.roster.miniatures.values())]
        things += [Find(read.at_mm, 2 * base_mm, 1.0) for read in tagged]
        occupied = self._covered_by(things, look.camera, base_mm / 2 / self._finder.plan.mm_per_px)
        self._finder.empty.learn(look.view, occupied | look.hidden)
