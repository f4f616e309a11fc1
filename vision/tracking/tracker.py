"""Track pieces through frames. The reader runs only where something changed, once it has come to rest."""

import math

from bus.messages import InPlay, Piece, Platform
from calibration.camera import Array, Lens
from calibration.table import TableFile
from vision.photo import to_grey
from vision.projector.shown import RecentLight, least_lit
from vision.reader import Read, Reader
from vision.scan import platforms_of
from vision.tracking.camera_pose import PoseTracker
from vision.tracking.changes import ChangeDetector
from vision.tracking.mat_pose import MatPoseTracker
from vision.tracking.refused import RefusedTag
from vision.tracking.roster import PieceEvent, Roster
from vision.tracking.scheduler import ReadScheduler

BUSY_INTERVAL_S, IDLE_INTERVAL_S = 0.055, 0.19  # between processed frames


class Tracker:
    def __init__(self, table: TableFile, lens: Lens | None = None) -> None:
        self.table, self.pose = table, (MatPoseTracker if table.by_corners else PoseTracker)(table, lens)
        self._roster = Roster(table)
        self._in_play = InPlay(platforms=tuple(platforms_of(table)))
        self._scheduler: ReadScheduler | None = None
        self.looked_at = -math.inf
        self.may_be_tagless = False
        self.light = RecentLight()

    @property
    def pieces(self) -> tuple[Piece, ...]:
        return tuple(track.piece for _, track in sorted(self._roster.tracks.items()))

    @property
    def platforms(self) -> tuple[Platform, ...]:
        return self._in_play.platforms

    @property
    def reads(self) -> list[Read]:
        """The tags now in sight."""
        return [track.read for track in self._roster.tracks.values() if track.lost_at is None]

    @property
    def refused(self) -> list[RefusedTag]:
        """The things now in sight that look like tags but give no piece."""
        known = [track.read for track in self._roster.tracks.values()]
        return self._scheduler.refused.confirmed(known) if self._scheduler else []

    @property
    def busy(self) -> bool:
        """Whether more frames could bring an event even if the picture stayed as it is."""
        return self.pose.steady and self._scheduler is not None and self._scheduler.busy

    @property
    def hurried(self) -> bool:
        """Whether a move may be about to show, so that slow work had better wait."""
        return self.busy and self._scheduler is not None and self._scheduler.owes_a_first_read

    @property
    def settled(self) -> bool:
        """Whether the whole table has been read once."""
        return self._scheduler is not None and self._scheduler.settled

    @property
    def interval_s(self) -> float:
        return BUSY_INTERVAL_S if self.busy else IDLE_INTERVAL_S

    def expect(self, in_play: InPlay) -> None:
        before, self._in_play = self._in_play, in_play
        if before.platforms != in_play.platforms:
            self._roster.change_platforms()
        if self._scheduler and (before.platforms != in_play.platforms or set(in_play.ids) - set(before.ids)):
            self._scheduler.read_all()

    def wants(self, t: float) -> bool:
        """Return whether a frame at this time should be processed. A still table needs few."""
        return t - self.looked_at >= self.interval_s

    def see(self, picture: Array, t: float) -> list[PieceEvent]:
        """Process a BGR frame, taken `t` seconds after some start, and return its events."""
        self.looked_at = t
        upright = self.pose.upright(picture)
        grey, was_blurred = to_grey(upright), self.pose.blurred
        witnesses = [track.template for track in self._roster.tracks.values() if track.lost_at is None]
        if self.pose.check(grey, witnesses, t):
            upright = self.pose.upright(picture)
            grey = to_grey(upright)
            self._restart_scheduler(upright, t)
        if not self.pose.steady or not self._scheduler:
            return []
        if was_blurred and not self.pose.blurred:
            self._scheduler.read_all()
        self._scheduler.may_be_tagless, lights = self.may_be_tagless, self.light.at(t)
        self._scheduler.expect_light(lights, t)
        grey = least_lit(upright) if lights else grey
        return self._scheduler.see(upright, grey, self._in_play, t, sharp=not self.pose.blurred)

    def _restart_scheduler(self, picture: Array, t: float) -> None:
        assert self.pose.fix
        old, changes = self._scheduler, ChangeDetector(self.pose.fix.camera, self.table.table, picture, t)
        self._scheduler = ReadScheduler(
            Reader(self.table, changes.camera, self.pose.fix.solution.print_scale), changes, self._roster, t
        )
        if old:
            changes.inherit(old.changes)
            self._roster.change_camera(old.changes.camera, changes.camera, t)
            self._scheduler.settled, self._scheduler.began_at = old.settled, old.began_at
