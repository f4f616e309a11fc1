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
from vision.untagged.arms import reaching_in
from vision.untagged.features import BASE_PX, change_between
from vision.untagged.finder import LEAST_SCORE, Finder, is_among, is_tagged
from vision.untagged.finds import Find, usual_base_mm
from vision.untagged.motion import Motion
from vision.untagged.roster import Look, Pair, UntaggedEvent, UntaggedRoster

LOOK_EVERY_S = 0.12
# An arrival or a loss may be half of a move. It must hold for a moment once the hands have gone, or else for long.
SURE_AFTER_S, SURE_AMONG_HANDS_S = 0.5, 6.0
LEFT_THERE_S = 10.0  # what lies still over the mat's edge for this long is no hand at work
CHANGED_LOG, SPECK = 0.1, np.ones((3, 3), np.uint8)
CONTEXT_PX = 40  # the network sees this much round what has changed
FAINT_SCORE = 0.15  # enough for a miniature that is known to be there, or to have left somewhere else
LEARN_EVERY_S = 5.0


class Doubt(NamedTuple):
    find: Find
    since: float


class Follower:
    """It decides only where the picture has changed and come to rest, so hands may be busy elsewhere."""

    def __init__(self, finder: Finder, table: TableFile, standing_mm: Sequence[Point] = ()) -> None:
        self._finder, self._plan, self._table = finder, finder.plan, table
        self.platforms: Sequence[Platform] = platforms_of(table)
        self.roster = UntaggedRoster(finder.plan)
        self.has_looked = False
        self.is_alike = True  # whether this is still the table of the empty picture
        self.learnt_at = -math.inf
        self._standing = [Find(at_mm, usual_base_mm(table), 1.0) for at_mm in standing_mm]
        self._motion: Motion | None = None
        self._understood = finder.empty.picture  # the view to which the roster is true
        self._unknown: Array = np.ones(self._plan.shape, bool)
        self._doubts: list[Doubt] = []
        self._hands_at, self._again_at = -math.inf, math.inf

    def see(self, picture: Array, camera: Camera, tagged: Sequence[Read], t: float) -> list[UntaggedEvent]:
        if self._motion is None or self._motion.camera is not camera:
            self._motion = Motion(self._plan, camera)
        motion = self._motion
        motion.see(picture, t)
        if not motion.has_news and t < self._again_at:
            return []
        motion.note()
        look = self._look(picture, camera, tagged, motion.busy())
        is_clear = not self._plan.on_mat(look.hidden & motion.moved_since(t - LEFT_THERE_S)).any()
        self._hands_at = self._hands_at if is_clear else t
        may_be_hidden = not is_clear and all(t - doubt.since < SURE_AMONG_HANDS_S for doubt in self._doubts)
        sure = self._sure_of(self.roster.paired(look, with_hidden=may_be_hidden), look, t)
        self._again_at = t + SURE_AFTER_S if self._doubts else math.inf
        events = self._accept(look, sure, tagged, t)
        if is_clear and self.is_alike and not self._doubts and t - self.learnt_at > LEARN_EVERY_S:
            self._learn(look, tagged)
            self.learnt_at = t
        return events

    def see_photo(self, picture: Array, camera: Camera, tagged: Sequence[Read]) -> None:
        """Believe one picture, since no other will follow soon."""
        look = self._look(picture, camera, tagged, np.zeros(self._plan.shape, bool))
        self._accept(look, self.roster.paired(look, with_hidden=False), tagged, 0.0)

    def _look(self, picture: Array, camera: Camera, tagged: Sequence[Read], busy: Array) -> Look:
        view = self._finder.aligned(picture, camera)
        change = change_between(view, self._understood)
        wanted = (cv2.erode((change > CHANGED_LOG).view(np.uint8), SPECK).view(bool) | self._unknown) & ~busy
        window = self._plan.window_round(wanted, CONTEXT_PX)
        finds, is_alike = self._finder.find_in(view, camera, tagged, self.platforms, FAINT_SCORE, window)
        self.is_alike = self.is_alike if is_alike is None else is_alike
        if not self.has_looked:
            finds = self._standing + [find for find in finds if not is_among(find, self._standing)]
        hidden = busy | self._arms_in(view, change > CHANGED_LOG, finds, camera)
        judged, inner = np.zeros_like(change), self._plan.window_round(wanted, CONTEXT_PX // 2)
        judged[inner] = change[inner]
        return Look(view, self._understood, judged, hidden, self._unknown, camera, finds)

    def _arms_in(self, view: Array, changed: Array, finds: Sequence[Find], camera: Camera) -> Array:
        """A mob at the mat's edge is no arm, and nor is the place that it has left."""
        if not (arms := reaching_in(changed, self._plan)).any():
            return arms
        mobs = self._covered_by([find for find in finds if find.score > LEAST_SCORE], camera)
        is_something = change_between(view, self._finder.empty.picture) > CHANGED_LOG
        return reaching_in(changed & is_something & ~mobs, self._plan)

    def _covered_by(self, finds: Sequence[Find], camera: Camera, spare_px: float = 0.0) -> Array:
        return self._plan.covered_by(finds, camera, self._table.untagged.height_mm, spare_px)

    def _sure_of(self, pairs: Sequence[Pair], look: Look, t: float) -> list[Pair]:
        """Return the pairs that can be believed now, and keep the others as doubts."""
        sure, earlier, self._doubts = [], self._doubts, []
        for pair in pairs:
            ends = [end.find for end in (pair.old, pair.new) if end]
            since = min((doubt.since for doubt in earlier if is_among(doubt.find, ends)), default=t)
            has_held = t - max(since, self._hands_at) >= SURE_AFTER_S or t - since >= SURE_AMONG_HANDS_S
            was_there_at_start = pair.old is None and self.roster.is_unknown(ends[0], look)
            if not pair.is_hidden and (len(ends) == 2 or has_held or was_there_at_start):
                sure.append(pair)
            else:
                self._doubts += [Doubt(end, since) for end in ends]
        return sure

    def _accept(self, look: Look, pairs: Sequence[Pair], tagged: Sequence[Read], t: float) -> list[UntaggedEvent]:
        events = [self.roster.take(pair, t) for pair in pairs]
        late_tags = [one for one in self.roster.miniatures.values() if is_tagged(one.find, tagged, look.camera)]
        events += [self.roster.take(Pair(one, None), t) for one in late_tags]
        undecided = look.hidden | self._covered_by([doubt.find for doubt in self._doubts], look.camera)
        self._understood = cv2.copyTo(self._understood, undecided.view(np.uint8), look.view.copy())
        # A miniature at the rim of what is hidden is left out, so its whole place is still unknown.
        rim = np.ones((round(2 * BASE_PX),) * 2, np.uint8)
        self._unknown = self._unknown & cv2.dilate(look.hidden.view(np.uint8), rim).view(bool)
        self.has_looked = True
        return [event for event in events if event]

    def _learn(self, look: Look, tagged: Sequence[Read]) -> None:
        things = [*look.finds, *(one.find for one in self.roster.miniatures.values())]
        things += [Find(read.at_mm, 2 * usual_base_mm(self._table), 1.0) for read in tagged]
        self._finder.empty.learn(look.view, self._covered_by(things, look.camera, BASE_PX / 2) | look.hidden)
