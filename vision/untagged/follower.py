"""Follow untagged miniatures through frames: when to look, what is hidden by an arm, and when to believe it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from bus.messages import Platform, Point
from calibration.camera import Array, Camera
from calibration.table import TableFile
from vision.projector.shown import Lights
from vision.reader import Read
from vision.scan import platforms_of
from vision.untagged.arms import reaching_in
from vision.untagged.features import BASE_PX, change_between
from vision.untagged.finder import LEAST_SCORE, Finder, is_among, is_tagged
from vision.untagged.finds import Find, usual_base_mm
from vision.untagged.motion import Motion
from vision.untagged.roster import PLAIN_SCORE, Look, Pair, UntaggedEvent, UntaggedRoster
from vision.untagged.unlit import Unlighter

LOOK_EVERY_S = 0.12
# An arrival or a loss may be half of a move. It must hold for a moment once the hands have gone, or else for long.
SURE_AFTER_S, SURE_AMONG_HANDS_S = 0.5, 6.0
LEFT_THERE_S = 10.0  # what lies still over the mat's edge for this long is no hand at work
CHANGED_LOG, SPECK = 0.1, np.ones((3, 3), np.uint8)
CONTEXT_PX = 40  # the network sees this much round what has changed
FAINT_SCORE = 0.12  # enough for a miniature that is known to be there
LEARN_EVERY_S = 5.0


class Doubt(NamedTuple):
    find: Find
    since: float


def _doubted_since(find: Find, doubts: Sequence[Doubt], t: float) -> float:
    return min((doubt.since for doubt in doubts if is_among(doubt.find, [find])), default=t)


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
        self._unlighter = Unlighter(self._plan)
        self._understood = finder.empty.picture  # the view to which the roster is true
        self._unknown: Array = np.ones(self._plan.shape, bool)
        self._doubts: list[Doubt] = []
        self._hands_at, self._again_at = -math.inf, math.inf

    def see(
        self, picture: Array, camera: Camera, tagged: Sequence[Read], t: float, lights: Lights = ()
    ) -> list[UntaggedEvent]:
        if self._motion is None or self._motion.camera is not camera:
            self._motion = Motion(self._plan, camera)
        motion = self._motion
        self._unlighter.expect(lights, camera, self.platforms)
        motion.see(picture, t, self._unlighter.lit)
        if not motion.has_news and t < self._again_at:
            return []
        motion.note()
        look = self._look(picture, camera, tagged, motion.busy())
        is_clear = not self._plan.on_mat(look.hidden & motion.moved_since(t - LEFT_THERE_S)).any()
        self._hands_at = self._hands_at if is_clear else t
        may_be_hidden = not is_clear and all(t - doubt.since < SURE_AMONG_HANDS_S for doubt in self._doubts)
        sure = self._sure_of(self.roster.paired(look, with_hidden=may_be_hidden), look, t)
        is_new = any(doubt.since == t for doubt in self._doubts)
        self._again_at = t + (0 if is_new else SURE_AFTER_S) if self._doubts else math.inf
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
        view = self._unlighter.unlit(self._finder.aligned(picture, camera), self._finder.empty.picture)
        change = change_between(view, self._understood)
        wanted = (cv2.erode((change > CHANGED_LOG).view(np.uint8), SPECK).view(bool) | self._unknown) & ~busy
        window = self._plan.window_round(wanted, CONTEXT_PX)
        finds, is_alike = self._finder.find_in(view, camera, tagged, self.platforms, FAINT_SCORE, window)
        self.is_alike = self.is_alike if is_alike is None else is_alike
        if not self.has_looked:
            finds = self._standing + [find for find in finds if not is_among(find, self._standing)]
        presence = change_between(view, self._finder.empty.picture)
        # A mob at the mat's edge is no arm, and nor is the place that it has left.
        mobs = self._covered_by([find for find in finds if find.score > LEAST_SCORE], camera)
        hidden = busy | reaching_in((np.minimum(change, presence) > CHANGED_LOG) & ~mobs, self._plan)
        judged, inner = np.zeros_like(change), self._plan.window_round(wanted, CONTEXT_PX // 2)
        judged[inner] = change[inner]
        return Look(view, self._understood, judged, presence, hidden, self._unknown, camera, finds)

    def _covered_by(self, finds: Sequence[Find], camera: Camera, spare_px: float = 0.0) -> Array:
        return self._plan.covered_by(finds, camera, self._table.untagged.height_mm, spare_px)

    def _sure_of(self, pairs: Sequence[Pair], look: Look, t: float) -> list[Pair]:
        """Return the pairs that can be believed now, and keep the others as doubts."""
        sure, earlier, self._doubts = [], self._doubts, []
        is_plain = self._hands_at < t and all(pair.old and pair.new for pair in pairs)
        for pair in pairs:
            ends = [end for end in (pair.old, pair.new) if end]
            since = max(_doubted_since(end, earlier, t) for end in ends)
            if self._is_believed(pair, look, t - since, t - max(since, self._hands_at), is_plain=is_plain):
                sure.append(pair)
            else:
                self._doubts += [Doubt(end, _doubted_since(end, earlier, t)) for end in ends]
        return sure

    def _is_believed(self, pair: Pair, look: Look, held_s: float, held_clear_s: float, *, is_plain: bool) -> bool:
        if pair.is_hidden:
            return False
        if pair.has_stayed:
            return True
        if pair.old is None and pair.new and self.roster.is_unknown(pair.new, look):
            return pair.new.score > PLAIN_SCORE or held_s > 0 or not look.hidden.any()
        if pair.old and pair.new and pair.new.score > LEAST_SCORE:
            return is_plain or held_s > 0  # fingers and their shadows play tricks, but seldom twice
        return held_clear_s >= SURE_AFTER_S or held_s >= SURE_AMONG_HANDS_S

    def _accept(self, look: Look, pairs: Sequence[Pair], tagged: Sequence[Read], t: float) -> list[UntaggedEvent]:
        events = [self.roster.take(pair, t) for pair in pairs]
        late_tags = [
            Pair(key, one, None) for key, one in self.roster.miniatures.items() if is_tagged(one, tagged, look.camera)
        ]
        events += [self.roster.take(pair, t) for pair in late_tags]
        undecided = look.hidden | self._covered_by([doubt.find for doubt in self._doubts], look.camera)
        taken = ~undecided
        if self._hands_at == t:  # their fingers and shadows are not all hidden, and must not be remembered
            ends = [end for pair in pairs for end in (pair.old, pair.new) if end and not pair.has_stayed]
            taken &= self._unknown | self._covered_by(ends, look.camera, BASE_PX / 2)
        self._understood = cv2.copyTo(look.view, taken.view(np.uint8), self._understood.copy())
        # A miniature at the rim of what is hidden is left out, so its whole place is still unknown.
        rim = np.ones((round(2 * BASE_PX),) * 2, np.uint8)
        self._unknown = self._unknown & cv2.dilate(undecided.view(np.uint8), rim).view(bool)
        self.has_looked = True
        return [event for event in events if event]

    def _learn(self, look: Look, tagged: Sequence[Read]) -> None:
        things = [*look.finds, *self.roster.miniatures.values()]
        things += [Find(read.at_mm, 2 * usual_base_mm(self._table), 1.0) for read in tagged]
        occupied = self._covered_by(things, look.camera, BASE_PX / 2) | look.hidden | self._unlighter.near_light
        self._finder.empty.learn(look.view, occupied)
