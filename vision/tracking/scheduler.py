"""Decide when and where to run the reader, and turn its results into events, for one camera pose."""

import math
from collections import deque
from collections.abc import Sequence

import cv2
import numpy as np

from bus.messages import InPlay
from calibration.camera import Array
from vision.projector.shown import Lights
from vision.reader import Read, Reader
from vision.tracking.changes import Box, ChangeDetector, Occluder
from vision.tracking.dazzle import Dazzle
from vision.tracking.refused import RefusedTags
from vision.tracking.roster import PieceEvent, Roster, TrackedPiece

SETTLE_S = 0.1
SHADED_S = 0.4  # an arm's shadow mostly passes sooner
SECOND_READ_S = 0.7  # by now there are frames enough to average
MISSING_AFTER_S = 0.8
RESTING_S = 5.0  # no hand holds a figure still for this long
CARRYING_S = 15.0
HIDDEN_BY_THING_S, HIDDEN_BY_ARM_S = 10.0, 600.0
CHECK_EVERY_S = 1.0  # at every tag, since two alike may be swapped with no arm seen
SWEEP_EVERY_S, SWEEP_STRIPS = 3.0, 8
FRAMES_AVERAGED, MOST_FRAME_BYTES = 8, 36_000_000
READ_MARGIN_MM = 22.0
FAINTER_BY = 0.1  # than the usual score: a tag found late, that nobody put down, is more likely a print
TRACE_ALIKE = 0.88


class ReadScheduler:
    def __init__(self, reader: Reader, changes: ChangeDetector, roster: Roster, t: float) -> None:
        self.changes, self._reader, self._roster = changes, reader, roster
        self.busy, self.settled, self.began_at = True, False, t
        self.refused = RefusedTags(changes, t + SETTLE_S)
        self._frames: deque[tuple[float, Array]] = deque(maxlen=_frames_kept(changes.camera.size_px))
        self._reads_owed = changes.play_area * np.uint8(2)
        self._asked = changes.play_area.copy()  # owed a read even if they look as they did
        self._arrivals: list[Read] = []  # new ids, read once and waiting for another frame to agree
        self._in_play, self._was_sharp = InPlay(), True
        self._swept_at, self._sweeps, self._dazzle = t, 0, Dazzle(changes)
        self.may_be_tagless = False  # miniatures without tags are followed too

    @property
    def _is_tagless(self) -> bool:
        """Whether no figure has a tag. Then one read of each change is enough, and faint tags are not sought."""
        return self.may_be_tagless and self._roster.has_only_standing_terrain() and not self._awaited()

    def _awaited(self) -> set[int]:
        return set(self._in_play.ids) - self._roster.tracks.keys()

    @property
    def owes_a_first_read(self) -> bool:
        return bool((self._reads_owed == 2).any())

    def read_all(self) -> None:
        self._ask(self.changes.play_area, 2)
        self.busy = True

    def see(self, picture: Array, grey: Array, in_play: InPlay, t: float, *, sharp: bool) -> list[PieceEvent]:
        changes, self._in_play = self.changes, in_play
        if not (sharp and self._was_sharp):
            self._frames.clear()
        self._frames.append((t, grey))
        self._was_sharp = sharp
        motion = changes.see(picture, t)
        self._reads_owed[motion & changes.foreground & changes.play_area] = 2
        passed_over = (self._reads_owed == 2) & ~changes.foreground & ~self._asked  # by an arm, which left nothing
        if changes.lit is not None and not self._is_tagless:
            passed_over &= ~changes.lit  # a tag may hide in the flicker that is allowed for
        self._reads_owed[passed_over] = 0
        self._check_templates(grey, motion, t)
        earlier, self._arrivals = self._arrivals, []
        fresh = self._read_what_is_due(t)
        self._arrivals = [read for read in fresh if read.id not in self._roster.tracks]
        events = self._place([*earlier, *(read for read in fresh if read.id in self._roster.tracks)], t)
        has_read_all = t - self.began_at > SECOND_READ_S or not self._reads_owed.any()
        self.settled = self.settled or bool(earlier) or (has_read_all and not self._arrivals)
        self._accept_changes(t)
        events += self._resolve_lost(t, sharp=sharp)
        waiting = any(track.lost_at is not None and not track.obscured for track in self._roster.tracks.values())
        self.busy = bool(
            waiting or self._arrivals or self._reads_owed.any() or (changes.foreground & changes.mat).any()
        )
        if not self.busy and not self._is_tagless and t - self._swept_at > SWEEP_EVERY_S:
            self._sweep(t)
        return events

    def expect_light(self, lights: Lights, t: float) -> None:
        """Where a projector's mark has gone out, look again for the tags that are lost or missing."""
        freed, roster = self._dazzle.expect(lights, t), self._roster
        if freed is None:
            return
        lost = [track for track in roster.tracks.values() if track.lost_at is not None]
        for track in lost:
            track.obscured &= not freed[self.changes.cell(track.read.corners_px)]
        if lost or any(t - track.seen_at < CARRYING_S for track in roster.departed.values()):
            self._ask(freed & (self._reads_owed == 0), 1)

    def _ask(self, cells: Array | tuple[int, int], reads: int) -> None:
        self._reads_owed[cells], self._asked[cells] = reads, True

    def _check_templates(self, grey: Array, motion: Array, t: float) -> None:
        # A lost piece may stand in the place of one that looks much like it, so once the arm has gone all are checked.
        lost = (track for track in self._roster.tracks.values() if track.lost_at is not None and not track.obscured)
        stale_at = max([t - CHECK_EVERY_S, *(track.excused_at for track in lost if not self.changes.occluders)])
        for track in self._roster.tracks.values():
            cell = self.changes.cell(track.read.corners_px)
            is_time = not track.obscured and (track.lost_at is not None or track.checked_at < stale_at)
            if motion[cell] or is_time:
                was_lost = track.lost_at is not None
                if not track.check_template(grey, t) and (motion[cell] or not was_lost):
                    self._ask(cell, 2)
                    self.changes.motion_at[_around(cell)] = t  # or frames from before would be averaged in
                elif was_lost and track.lost_at is None and not track.knocked:
                    self._asked[cell] = False
            if track.lost_at is not None and not (track.obscured or track.knocked):
                self.changes.changed_at[_around(cell)] = t  # one topper in another's place is too fine for the cells

    def _sweep(self, t: float) -> None:
        """Go over the table a strip at a time, for tags too faint to have been read so far."""
        self._swept_at, self._sweeps = t, self._sweeps + 1
        rows = np.array_split(np.arange(len(self._reads_owed)), SWEEP_STRIPS)[self._sweeps % SWEEP_STRIPS]
        strip = np.zeros_like(self._asked)
        strip[rows] = self.changes.play_area[rows]
        self._ask(strip, 1)

    def _at_rest(self, t: float) -> Array:
        still_s = t - self.changes.motion_at
        at_rest: Array = still_s >= SETTLE_S
        if self.changes.occluders:
            at_rest &= (~self.changes.arms | (still_s >= SHADED_S)) & (~self.changes.near_hand | (still_s >= RESTING_S))
        return at_rest

    def _read_what_is_due(self, t: float) -> list[Read]:
        """Read the regions that are due. Return the reads of pieces that are new or have moved."""
        if not self._reads_owed.any():
            return []
        changes, at_rest = self.changes, self._at_rest(t)
        due = at_rest & ((self._reads_owed == 2) | (self._reads_owed == 1) & (t - changes.motion_at >= SECOND_READ_S))
        if not due.any():
            return []
        self._reads_owed[due] -= 1
        self._asked[due] = False
        boxes_px = changes.boxes_px(due, READ_MARGIN_MM)
        grey, news = self._averaged(boxes_px, due), []
        reading = self._reader.read_with_refusals(grey, regions_px=boxes_px, platforms=self._in_play.platforms)
        self.refused.update(due, reading.refusals)
        for read in reading.reads:
            if not at_rest[changes.cell(read.corners_px)]:
                continue
            if self._roster.has_stayed(read):
                self._roster.refresh(read, grey, t)
            elif not self._roster.is_double(read) and self._could_be_there(read, t):
                news.append(read)
        if self._is_tagless and not news:
            self._reads_owed[due] = 0
        return news

    def _could_be_there(self, read: Read, t: float) -> bool:
        """Return whether a read can be a real piece.

        A piece cannot have gone to a place whose pixels have not changed. What is read there is in the mat's print.
        """
        changed_at = self._changed_at(read, t)
        known = self._roster.tracks.get(read.id) or self._roster.departed.get(read.id)
        if known is None:
            if read.id in self._in_play.ids or (t - changed_at < RESTING_S and self._was_sharp):
                return True
            return self._in_play.open and read.score > self._roster.usual_score() - FAINTER_BY
        return _overlap(read, known.read) or changed_at >= known.seen_at - SECOND_READ_S

    def _changed_at(self, read: Read, t: float) -> float:
        """Under a projector's marks a change may not show, so there a hand's passing counts as one."""
        changes, cell = self.changes, self.changes.cell(read.corners_px)
        if changes.foreground[_around(cell)].any():
            return t
        is_lit = changes.lit is not None and changes.lit[_around(cell)].any()
        return float(max(changes.changed_at[cell], changes.motion_at[cell]) if is_lit else changes.changed_at[cell])

    def _place(self, reads: Sequence[Read], t: float) -> list[PieceEvent]:
        """Check each read again, and the place that its piece has left."""
        if not reads:
            return []
        at_rest, events = self._at_rest(t), []
        arrivals = [read for read in reads if at_rest[self.changes.cell(read.corners_px)]]
        rivals = [self._roster.tracks[read.id].read for read in arrivals if read.id in self._roster.tracks]
        grey = self._averaged_round([*arrivals, *rivals])
        still_there = {read.id: read for read in self._reader.verify(grey, rivals, self._in_play.platforms) if read}
        for again in self._reader.verify(grey, arrivals, self._in_play.platforms):
            if again is None or self._roster.has_stayed(again):
                continue
            if (rival := still_there.get(again.id)) and not _overlap(again, rival):
                # Of one id in two places, one that was put down beats one that was always there and reads worse.
                beaten = self._roster.tracks[again.id].placed_at is None and again.score > rival.score
                self._roster.note_double(rival if beaten else again)
                if not beaten:
                    continue
            by_hand = self._changed_at(again, t) > self.began_at + SETTLE_S
            events.append(self._roster.place(again, grey, t, by_hand=by_hand))
        return events

    def _accept_changes(self, t: float) -> None:
        changes = self.changes
        if not changes.foreground.any():
            return
        done = changes.foreground & (self._reads_owed < 2) & (t - changes.motion_at >= SETTLE_S)
        for occluder in changes.occluders:
            if t - occluder.motion_at < self._patience_s(occluder):
                done &= ~occluder.cells
        if done.any():
            changes.accept(changes.grown(done, changes.cell_mm) & (done | ~changes.foreground), t)

    def _patience_s(self, occluder: Occluder) -> float:
        """Return how long something large must lie still before it counts as part of the table."""
        lost = (track for track in self._roster.tracks.values() if track.lost_at is not None and not track.obscured)
        if hidden := [cell for track in lost if occluder.cells[cell := self.changes.cell(track.read.corners_px)]]:
            return HIDDEN_BY_ARM_S if any(self.changes.near_hand[cell] for cell in hidden) else HIDDEN_BY_THING_S
        return RESTING_S if occluder.is_arm else SETTLE_S

    def _resolve_lost(self, t: float, *, sharp: bool) -> list[PieceEvent]:
        lost = [track for track in self._roster.tracks.values() if track.lost_at is not None and not track.obscured]
        for track in lost:
            if not sharp or self._is_excused(track, t):
                track.excused_at = t
        overdue = [track for track in lost if t - track.excused_at >= MISSING_AFTER_S and not self._may_yet_show(track)]
        if not overdue:
            return []
        reads, events = [track.read for track in overdue], []
        grey = self._averaged_round(reads)
        for track, read in zip(overdue, self._reader.verify(grey, reads, self._in_play.platforms), strict=True):
            if read and self._roster.has_stayed(read):
                self._roster.refresh(read, grey, t)
            elif read:
                self._arrivals.append(read)
                track.excused_at = t
            elif self._is_only_obscured(track, grey, t):
                track.obscured = True
            else:
                events.append(self._roster.remove(track, t))
        return events

    def _may_yet_show(self, track: TrackedPiece) -> bool:
        """Return whether some place where it could have been put down has still to be read."""
        unread = (self._reads_owed > 0) & ~self.changes.near_hand
        return bool((np.abs(self.changes.motion_at[unread] - track.excused_at) < 2 * SETTLE_S).any())

    def _is_excused(self, track: TrackedPiece, t: float) -> bool:
        """Return whether it may be under something, or in a hand that is still over the table."""
        assert track.lost_at is not None
        cell = self.changes.cell(track.read.corners_px)
        # Noise alone shows as motion now and then, but leaves no foreground.
        motion = self.changes.motion_at[cell] >= np.float32(t) and self.changes.foreground[_around(cell, 6)].any()
        if motion or any(read.id == track.piece.id for read in self._arrivals):
            return True
        return any(
            occluder.cells[cell]
            or (
                occluder.over_mat
                and (occluder.is_arm or t - occluder.motion_at < SETTLE_S)
                and occluder.came_at > track.lost_at - 1
                and t - track.lost_at < CARRYING_S
            )
            for occluder in self.changes.occluders
        )

    def _is_only_obscured(self, track: TrackedPiece, grey: Array, t: float) -> bool:
        corners_px, camera = track.read.corners_px, self.changes.camera
        if (corners_px < 0).any() or (corners_px >= camera.size_px).any():
            return True
        if self._roster.is_displaced(track):
            return False
        if self._dazzle.hides(self.changes.cell(corners_px), track.seen_at - SETTLE_S):
            return True
        untouched = track.knocked and self._changed_at(track.read, t) < track.seen_at
        return untouched or track.template.best_trace(grey) > TRACE_ALIKE or self._roster.is_screened(track, camera)

    def _averaged_round(self, reads: Sequence[Read]) -> Array:
        cells = np.zeros_like(self.changes.foreground)
        for read in reads:
            cells[self.changes.cell(read.corners_px)] = True
        return self._averaged(self.changes.boxes_px(cells, READ_MARGIN_MM), cells)

    def _averaged(self, boxes_px: Sequence[Box], cells: Array) -> Array:
        """Return the newest frame, with each box replaced by the mean of the frames since its `cells` came to rest."""
        grey = self._frames[-1][1].copy()
        for left, top, right, bottom in boxes_px:
            step = self.changes.cell_px
            part = np.s_[top // step : bottom // step, left // step : right // step]
            since = float(self.changes.motion_at[part][cells[part]].max()) - 0.01
            crops = [frame[top:bottom, left:right] for at, frame in self._frames if at >= since]
            if len(crops) > 1:
                total = np.zeros(crops[0].shape, np.float32)
                for crop in crops:
                    cv2.accumulate(crop, total)
                grey[top:bottom, left:right] = cv2.convertScaleAbs(total, alpha=1 / len(crops))
        return grey


def _frames_kept(size_px: tuple[int, int]) -> int:
    return min(max(MOST_FRAME_BYTES // math.prod(size_px), 2), FRAMES_AVERAGED)


def _around(cell: tuple[int, int], by: int = 2) -> tuple[slice, slice]:
    return slice(max(cell[0] - by, 0), cell[0] + by + 1), slice(max(cell[1] - by, 0), cell[1] + by + 1)


def _overlap(one: Read, other: Read) -> bool:
    return math.dist(one.corners_px.mean(0), other.corners_px.mean(0)) < math.dist(*one.corners_px[:2])
