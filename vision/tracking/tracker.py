"""Frames in, settled changes out. The reader runs only where something changed, once it has come to rest."""

import math

from bus.messages import InPlay, Piece
from calibration.camera import Array, Lens
from calibration.table import TableFile
from vision.photo import to_grey
from vision.reader import Read, Reader
from vision.scan import platforms_of
from vision.tracking.bearings import Bearings
from vision.tracking.changes import Changes
from vision.tracking.refused import RefusedTag
from vision.tracking.roster import Event, Roster
from vision.tracking.scene import Scene

BUSY_LOOK_S, IDLE_LOOK_S = 0.055, 0.19  # between looks


class Tracker:
    def __init__(self, table: TableFile, lens: Lens | None = None) -> None:
        self.table, self.bearings = table, Bearings(table, lens)
        self._roster = Roster(table)
        self._in_play = InPlay(platforms=tuple(platforms_of(table)))
        self._scene: Scene | None = None
        self.looked_at = -math.inf

    @property
    def pieces(self) -> tuple[Piece, ...]:
        return tuple(track.piece for _, track in sorted(self._roster.tracks.items()))

    @property
    def reads(self) -> list[Read]:
        """The tags now in sight."""
        return [track.read for track in self._roster.tracks.values() if track.lost_at is None]

    @property
    def refused(self) -> list[RefusedTag]:
        """The things now in sight that look like tags but give no piece."""
        known = [track.read for track in self._roster.tracks.values()]
        return self._scene.refused.confirmed(known) if self._scene else []

    @property
    def busy(self) -> bool:
        """Whether more looks could bring news even if the picture stayed as it is."""
        return self.bearings.steady and self._scene is not None and self._scene.busy

    @property
    def hurried(self) -> bool:
        """Whether a move may be about to show, so that slow work had better wait."""
        return self.busy and self._scene is not None and self._scene.owes_a_first_read

    @property
    def settled(self) -> bool:
        """Whether the whole table has been read once."""
        return self._scene is not None and self._scene.settled

    @property
    def look_every_s(self) -> float:
        return BUSY_LOOK_S if self.busy else IDLE_LOOK_S

    def expect(self, in_play: InPlay) -> None:
        before, self._in_play = self._in_play, in_play
        if before.platforms != in_play.platforms:
            self._roster.change_platforms()
        if self._scene and (before.platforms != in_play.platforms or set(in_play.ids) - set(before.ids)):
            self._scene.read_all()

    def wants(self, t: float) -> bool:
        """Whether a frame at this time is worth a look. A still table needs few."""
        return t - self.looked_at >= self.look_every_s

    def see(self, picture: Array, t: float) -> list[Event]:
        """Look at a BGR frame, taken `t` seconds after some start."""
        self.looked_at = t
        upright = self.bearings.upright(picture)
        grey, was_blurred = to_grey(upright), self.bearings.blurred
        witnesses = [track.portrait for track in self._roster.tracks.values() if track.lost_at is None]
        if self.bearings.check(grey, witnesses, t):
            upright = self.bearings.upright(picture)
            grey = to_grey(upright)
            self._begin_scene(upright, t)
        if not self.bearings.steady or not self._scene:
            return []
        if was_blurred and not self.bearings.blurred:
            self._scene.read_all()
        return self._scene.see(upright, grey, self._in_play, t, sharp=not self.bearings.blurred)

    def _begin_scene(self, picture: Array, t: float) -> None:
        assert self.bearings.fix
        old, changes = self._scene, Changes(self.bearings.fix.camera, self.table.table, picture, t)
        self._scene = Scene(
            Reader(self.table, changes.camera, self.bearings.fix.solution.print_scale), changes, self._roster, t
        )
        if old:
            changes.inherit(old.changes)
            self._roster.change_camera(old.changes.camera, changes.camera, t)
            self._scene.settled, self._scene.began_at = old.settled, old.began_at
