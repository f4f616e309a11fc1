"""The pieces on the table, and the rules for when one has appeared, moved or gone."""

import math
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from bus.messages import Piece
from calibration.camera import Array, Camera
from calibration.table import TableFile
from vision.reader import Read
from vision.tracking.templates import TagTemplate

MOVED_MM = 3.0
MOVED_IN_KNOCK_MM = 6.0  # two solutions for the camera disagree by more than two reads do
TURNED_DEG, TERRAIN_TURNED_DEG = 15.0, 4.0
BASES_APART_MM = 18.0
MATCH_SCORE = 0.88


class PieceEvent(NamedTuple):
    t: float
    event: Literal["appeared", "moved", "turned", "missing"]
    piece: Piece


@dataclass
class TrackedPiece:
    piece: Piece  # as last reported
    read: Read  # where it was then, by the present camera
    template: TagTemplate
    placed_at: float | None  # when it was seen to be put there; a print on the mat never is
    seen_at: float
    checked_at: float
    lost_at: float | None = None  # when it stopped matching its template
    excused_at: float = 0.0  # the last time that there was a reason not to see it
    obscured: bool = False  # unreadable, but thought to be there until something moves beside it
    knocked: bool = False  # not yet read since the camera moved
    refloored: bool = False  # nor since the platforms changed

    def see(self, t: float) -> None:
        self.seen_at, self.checked_at, self.lost_at, self.obscured = t, t, None, False

    def check_template(self, grey: Array, t: float) -> bool:
        """Compare the frame with its template. Return True if it is still there."""
        self.checked_at, self.obscured = t, False
        if self.template.same_face(grey) > MATCH_SCORE:
            self.see(t)
        elif self.lost_at is None:
            self.lost_at = self.excused_at = t
        return self.lost_at is None


class Roster:
    def __init__(self, table: TableFile) -> None:
        self._groups = {number: group for group in table.tags for number in group.numbers}
        self.tracks: dict[int, TrackedPiece] = {}
        self.departed: dict[int, TrackedPiece] = {}
        self._doubles: dict[int, Read] = {}

    def has_stayed(self, read: Read) -> bool:
        """Return whether this read is of a known piece, where and as it was."""
        track = self.tracks.get(read.id)
        return track is not None and self._change(track, read) is None

    def has_only_standing_terrain(self) -> bool:
        tracks = self.tracks.items()
        return not self.departed and all(self._groups[n].mount == "terrain" and t.lost_at is None for n, t in tracks)

    def usual_score(self) -> float:
        return float(np.median([track.read.score for track in self.tracks.values()])) if self.tracks else 0.0

    def note_double(self, read: Read) -> None:
        """Record a duplicate: an id read here while its piece stood elsewhere, such as a print on the mat."""
        self._doubles[read.id] = read

    def is_double(self, read: Read) -> bool:
        double = self._doubles.get(read.id)
        return double is not None and math.dist(double.at_mm, read.at_mm) < MOVED_MM

    def refresh(self, read: Read, grey: Array, t: float) -> None:
        track = self.tracks[read.id]
        if track.knocked:
            track.read = replace(track.read, corners_px=read.corners_px)
        track.template, track.knocked, track.refloored = TagTemplate(grey, read.corners_px), False, False
        track.see(t)

    def place(self, read: Read, grey: Array, t: float, *, by_hand: bool) -> PieceEvent:
        old = self.tracks.get(read.id)
        kind = (self._change(old, read) or "moved") if old else "appeared"
        at_mm = old.piece.at_mm if old and kind == "turned" else (round(read.at_mm[0], 1), round(read.at_mm[1], 1))
        piece = Piece(read.id, at_mm, round(read.heading_deg, 1) % 360, read.on)
        template = TagTemplate(grey, read.corners_px)
        self.tracks[read.id] = TrackedPiece(piece, read, template, t if by_hand else None, t, t)
        self.departed.pop(read.id, None)
        return PieceEvent(t, kind, piece)

    def remove(self, track: TrackedPiece, t: float) -> PieceEvent:
        self.departed[track.piece.id] = self.tracks.pop(track.piece.id)
        return PieceEvent(t, "missing", track.piece)

    def change_camera(self, old: Camera, new: Camera, t: float) -> None:
        for track in self.tracks.values():
            corners_px = new.project_at(
                old.back_project(track.read.corners_px, track.read.height_mm), track.read.height_mm
            )
            track.read, track.knocked = replace(track.read, corners_px=corners_px), True
            track.template.move_to(corners_px)
            track.obscured, track.excused_at = False, t

    def change_platforms(self) -> None:
        for track in self.tracks.values():
            track.refloored = True

    def is_displaced(self, track: TrackedPiece) -> bool:
        """Return whether another piece now stands where it stood."""
        return any(
            math.dist(other.piece.at_mm, track.piece.at_mm) < BASES_APART_MM and other.piece.on == track.piece.on
            for other in self._later_than(track)
        )

    def is_screened(self, track: TrackedPiece, camera: Camera) -> bool:
        """Return whether a figure put down since it was last seen stands between its tag and the camera."""
        tag_px = track.read.corners_px.mean(0)
        for other in self._later_than(track):
            top_mm = max(other.read.height_mm, 32.0 if self._groups[other.piece.id].ahead_mm else 0.0)
            if top_mm > track.read.height_mm:
                ray_mm = camera.back_project([tag_px] * 6, np.linspace(track.read.height_mm, top_mm, 6))
                if np.linalg.norm(ray_mm - other.piece.at_mm, axis=1).min() < BASES_APART_MM:
                    return True
        return False

    def _later_than(self, track: TrackedPiece) -> list[TrackedPiece]:
        others = (other for other in self.tracks.values() if other is not track and other.lost_at is None)
        return [other for other in others if other.placed_at is not None and other.placed_at >= track.seen_at]

    def _change(self, track: TrackedPiece, read: Read) -> Literal["moved", "turned"] | None:
        """Return whether a read shows that the piece has moved or turned.

        Judged in the picture, since a tag's height, and so its place, may be read differently from time to time.
        """
        group, old = self._groups[read.id], track.read
        shift_sides = math.dist(read.corners_px.mean(0), old.corners_px.mean(0)) / math.dist(*old.corners_px[:2])
        shifted = shift_sides * group.size_mm > (MOVED_IN_KNOCK_MM if track.knocked else MOVED_MM)
        turn_deg = abs((read.heading_deg - old.heading_deg + 180) % 360 - 180)
        turned = turn_deg > (TERRAIN_TURNED_DEG if group.mount == "terrain" else TURNED_DEG)
        elsewhere = math.dist(read.at_mm, old.at_mm) > MOVED_MM
        if group.mount == "tab" and turned:  # it swings round the base
            shifted = elsewhere
        if shifted or (track.refloored and (read.on != old.on or (elsewhere and read.on is not None))):
            return "moved"
        return "turned" if turned else None
