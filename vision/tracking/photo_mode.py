"""Photo mode: track a table through hand-held photos, each taken from a different place."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path

import cv2
import numpy as np
from msgspec import structs

from bus.messages import CameraHealth, InPlay, Message, Piece, TakeEmpty
from calibration.camera import Array, Camera
from calibration.table import Mounting, TableFile
from storage.errors import InputError
from vision import aruco
from vision.anchors import MAX_SEARCH_PX
from vision.annotate import preview
from vision.cautions import refused_tags
from vision.overhead import straighten
from vision.photo import decode_photo
from vision.reader import Read
from vision.scan import Scan, platforms_of, read_through
from vision.tracking.checkup import FOR_PHOTO, anchor_states, with_size
from vision.tracking.photo_check import PARTIAL, SHAKEN, PatternCheck, PhotoCheck, examine
from vision.tracking.roster import BASES_APART_MM, TERRAIN_TURNED_DEG, TURNED_DEG
from vision.untagged.watcher import UntaggedWatcher

MOVED_MM, MOST_MOVED_MM = 5.0, 12.0  # two photos disagree by more than two frames do
LEAST_ERROR_MM = 3.0
SURE_PX_PER_CELL = 1.75  # a tag that is not read, and would be smaller than this, may still be there
FIGURE_MM, SCREEN_MM = 32.0, 30.0  # how tall a figure is, and how near a line of sight it may hide a token or tab
SHARP_CELLS, SOFTER = 0.55, 1.1  # with less smear than this, in a tag's cells, hardly a tag is missed
MOST_BLURRED_AWAY, BLURRED_AWAY_SHARE = 2, 0.04  # a photo that loses more pieces than both to blur is refused
WAITING = "Take a photo from above, with the whole mat and its anchors in it."
AGAIN = "Nothing has changed. Take another."


class PhotoMode:
    def __init__(self, table: TableFile, send: Callable[[Message], None], empty_file: Path | None = None) -> None:
        self._table, self._send = _untaped(table), send
        self._untagged, self._by_pattern = UntaggedWatcher(self._table, empty_file), PatternCheck(self._table)
        self._health: CameraHealth | None = None
        self._platforms = tuple(platforms_of(table))
        self._pieces: dict[int, Piece] = {}
        self._heights_mm: dict[int, float] = {}  # of each piece's tag
        self._errors_mm: dict[int, float] = {}  # of each piece's place
        self._smears_cells: dict[int, float] = {}  # of the photo in which each piece was last read
        self._last: tuple[int, Array] | None = None  # the last photo that could be read, and its number
        self._refused: tuple[int, Array] | None = None  # a later one, which another table file might suit
        self._refusal: CameraHealth | None = None  # it stands even when the last good photo is read again
        self._newest: bytes | None = None
        self._count = 0
        self._wait()

    def add(self, data: bytes) -> bool:
        """Read a photo. Return False if it is the same as the last one, which is not read again."""
        if data == self._newest:
            return False
        self._count, self._newest = self._count + 1, data
        self._refused = self._refusal = None
        try:
            photo = (self._count, _manageable(decode_photo(data, f"Photo {self._count}")))
        except InputError as error:
            self._refuse(CameraHealth("searching", str(error), anchors=anchor_states(self._table, (), ())))
        else:
            self._refused = None if self._read(*photo) else photo
        return True

    def expect(self, in_play: InPlay) -> None:
        before, self._platforms = self._platforms, in_play.platforms
        self._untagged.expect(in_play.platforms)
        if before != self._platforms and self._last:
            self._read(*self._last)

    def take_empty(self, request: TakeEmpty) -> None:
        self._untagged.ask(request)
        if self._last and not self._refused:
            self._read(*self._last)
        self._untagged.refuse("Take a photo that shows the whole table first.")
        if self._health:
            self._tell(self._health)

    def change_table(self, table: TableFile, empty_file: Path | None = None) -> None:
        """Switch table files. Pieces keep their places among the anchors, and the last photo is read again."""
        transform, self._table = _table_transform(self._table, table), _untaped(table)
        self._untagged.change_table(self._table, empty_file)
        self._by_pattern.change_table(self._table)
        known = {number for group in table.tags for number in group.numbers}
        self._pieces = {n: structs.replace(p, at_mm=transform(p.at_mm)) for n, p in self._pieces.items() if n in known}
        self._refusal = None
        if self._refused and self._read(*self._refused):
            self._refused = None
        elif self._last:
            self._read(*self._last, afresh=True)
        elif not self._refused:
            self._wait()

    def _wait(self) -> None:
        message = WAITING if self._table.anchors else WAITING.replace(" and its anchors", "")
        self._tell(CameraHealth("searching", message, anchors=anchor_states(self._table, (), ())))

    def _tell(self, health: CameraHealth) -> None:
        self._health = health
        self._send(self._untagged.described(health))

    def _read(self, number: int, picture: Array, *, afresh: bool = False) -> bool:
        """Send what a photo shows, or else why it cannot be used. Return whether it could."""
        table = self._table
        check = (
            self._by_pattern.examine(picture, self._untagged.pattern) if table.by_corners else examine(picture, table)
        )
        fix, findings, reason = check.fix, check.findings, check.refusal
        anchors, size_px = anchor_states(table, check.checkup.seen, findings), (picture.shape[1], picture.shape[0])
        advice = [*(FOR_PHOTO[fault] for fault in check.checkup.faults), *(finding.text for finding in findings)]
        scan = read_through(check.grey, table, fix, self._platforms) if fix and not reason else None
        if scan is None or (reason := scan.misprint or self._misses_too_much(scan, check)):
            message = f"Photo {number} could not be used. {reason} {AGAIN}"
            if reason in (PARTIAL, SHAKEN):  # what such a photo suggests about the anchors is not to be trusted
                advice, findings, anchors = [], [], anchor_states(table, check.checkup.seen, ())
            others = tuple(line for line in advice if line != reason)
            self._send(preview(picture, table, None, ()))
            health = CameraHealth(
                "searching", message, others, size_px, anchors=anchors, needs_corners=table.by_corners
            )
            self._refuse(with_size(health, findings))
            return False
        kept = self._take(scan, check, afresh=afresh)
        self._last = (number, picture)
        if kept:
            advice.append(f"Not shown well enough, and so left where they were: tags {', '.join(map(str, kept))}.")
        advice += refused_tags(scan.refusals, len(scan.reads))
        error_mm = round(max([LEAST_ERROR_MM, *(self._errors_mm[n] for n in self._pieces)]), 1)
        upright, camera = cv2.flip(picture, 1) if scan.fix.mirrored else picture, scan.fix.camera
        self._untagged.see_photo(upright, camera, scan.reads)
        pieces, finds = tuple(piece for _, piece in sorted(self._pieces.items())), self._untagged.finds
        self._send(self._untagged.sightings_with(pieces, error_mm, camera))
        self._send(preview(picture, table, scan.fix, scan.reads, scan.refusals, finds))
        self._send(straighten(upright, table, camera))
        others_shown = f" and {_counted(len(finds), 'other miniature')}" if self._untagged.is_on else ""
        message = f"Photo {number} shows {_counted(len(scan.reads), 'tag')}{others_shown}."
        fit_mm = round(scan.fix.fit_mm, 1)
        health = CameraHealth("watching", message, tuple(advice), size_px, fit_mm=fit_mm, anchors=anchors)
        health = structs.replace(health, refused_mm=tuple(_rounded(refusal.at_mm) for refusal in scan.refusals))
        self._tell(self._refusal or with_size(health, findings))
        return True

    def _refuse(self, health: CameraHealth) -> None:
        self._refusal = health
        self._tell(health)

    def _misses_too_much(self, scan: Scan, check: PhotoCheck) -> str | None:
        """Return a reason to refuse a dark or soft photo, if too many known pieces are unread in it."""
        expected = {n for n, piece in self._pieces.items() if self._covers(scan.fix.camera, piece)}
        blurred_away = [n for n in expected - {read.id for read in scan.reads} if self._is_too_soft(check, n)]
        if len(blurred_away) > max(MOST_BLURRED_AWAY, BLURRED_AWAY_SHARE * len(expected)):
            return SHAKEN
        faults = [fault for fault in check.checkup.faults if fault != "glare"]
        return FOR_PHOTO[faults[0]] if faults and len(scan.reads) <= len(expected) / 2 else None

    def _is_too_soft(self, check: PhotoCheck, number: int) -> bool:
        """Return whether blur might be why a tag is not read: it is softer than when that tag was last read."""
        return check.smear_cells > max(SHARP_CELLS, SOFTER * self._smears_cells[number])

    def _take(self, scan: Scan, check: PhotoCheck, *, afresh: bool) -> list[int]:
        """Update the pieces from a scan. Return the ids of those that are kept although they were not read."""
        error_mm = 1.5 * math.hypot(scan.fix.fit_mm, scan.parallax_error_mm)
        unread = dict(self._pieces)
        for read in scan.reads:
            old = unread.pop(read.id, None)
            self._pieces[read.id] = self._settled(read, None if afresh else old, error_mm)
            self._heights_mm[read.id], self._errors_mm[read.id] = read.height_mm, error_mm
            self._smears_cells[read.id] = check.smear_cells
        for number, piece in unread.items():
            is_clear = not check.checkup.faults and not self._is_too_soft(check, number)
            is_shown = is_clear and self._covers(scan.fix.camera, piece)
            is_screened = _is_screened(piece, self._heights_mm[number], scan)
            if (is_shown and not is_screened) or _is_displaced(piece, scan.reads):
                del self._pieces[number]
        return sorted(unread.keys() & self._pieces.keys())

    def _settled(self, read: Read, old: Piece | None, error_mm: float) -> Piece:
        new = Piece(read.id, _rounded(read.at_mm), round(read.heading_deg, 1) % 360, read.on)
        if old is None or old.on != new.on:
            return new
        slack_mm = MOVED_MM + math.hypot(error_mm, self._errors_mm[read.id])
        is_terrain = any(read.id in group.numbers for group in self._table.tags if group.mount == "terrain")
        is_by_size = read.size_ratio is None  # its height, and so its place, is only judged from its size
        if math.dist(old.at_mm, new.at_mm) > min(slack_mm, MOST_MOVED_MM) * (2 if is_by_size else 1):
            return new
        turn_deg = abs((new.heading_deg - old.heading_deg + 180) % 360 - 180)
        has_turned = turn_deg > (TERRAIN_TURNED_DEG if is_terrain else TURNED_DEG)
        return structs.replace(old, heading_deg=new.heading_deg) if has_turned else old

    def _covers(self, camera: Camera, piece: Piece) -> bool:
        """Return whether its tag would be in the picture, large enough to read, and not behind terrain."""
        group, height_mm = next(g for g in self._table.tags if piece.id in g.numbers), self._heights_mm[piece.id]
        reach_mm = group.size_mm + abs(group.ahead_mm)
        box_px = camera.project_at(piece.at_mm + reach_mm * np.array([(1, 1), (1, -1), (-1, 1), (-1, -1)]), height_mm)
        side_px = group.size_mm * np.linalg.svd(camera.jacobian(piece.at_mm, height_mm), compute_uv=False)[1]
        needed_px = SURE_PX_PER_CELL * (aruco.faces(self._table.table.dictionary).shape[1] + 2)
        if (box_px < 0).any() or (box_px >= camera.size_px).any() or side_px < needed_px:
            return False
        return not any(
            cv2.pointPolygonTest(np.array(platform.outline_mm, np.float32), spot_mm, True) > -reach_mm
            for platform in self._platforms
            if platform.height_mm > height_mm and len(platform.outline_mm) > 2
            for spot_mm in camera.back_project(
                [box_px.mean(0)] * 4, np.linspace(platform.height_mm, height_mm, 4, False)
            )
        )


def _untaped(table: TableFile) -> TableFile:
    return structs.replace(table, camera=Mounting(corners_px=table.camera.corners_px))


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def _manageable(picture: Array) -> Array:
    zoom = MAX_SEARCH_PX / max(picture.shape[:2])
    size_px = [max(1, round(side * zoom)) for side in picture.shape[1::-1]]
    return cv2.resize(picture, size_px, interpolation=cv2.INTER_AREA) if zoom < 1 else picture


def _is_displaced(piece: Piece, reads: Sequence[Read]) -> bool:
    return any(read.on == piece.on and math.dist(read.at_mm, piece.at_mm) < BASES_APART_MM / 2 for read in reads)


def _is_screened(piece: Piece, height_mm: float, scan: Scan) -> bool:
    """Return whether another figure stands between the camera and a tag that lies lower than its head."""
    camera = scan.fix.camera
    tag_px = camera.project_at(piece.at_mm, height_mm)
    for read in scan.reads:
        if (top_mm := max(read.height_mm, FIGURE_MM)) > height_mm + 1:
            ray_mm = camera.back_project([tag_px] * 6, np.linspace(height_mm, top_mm, 6))
            if np.linalg.norm(ray_mm - read.at_mm, axis=1).min() < SCREEN_MM:
                return True
    return False


def _rounded(at_mm: Sequence[float]) -> tuple[float, float]:
    return round(at_mm[0], 1), round(at_mm[1], 1)


def _table_transform(old: TableFile, new: TableFile) -> Callable[[tuple[float, float]], tuple[float, float]]:
    """Return the affine map from the old table's coordinates to the new one's, fitted to their shared anchors."""
    before_mm = {anchor.id: anchor.at_mm for anchor in old.anchors}
    shared = [anchor for anchor in new.anchors if anchor.id in before_mm]
    known = np.array([(*before_mm[anchor.id], 1) for anchor in shared]).reshape(-1, 3)
    shifts_mm = np.array([anchor.at_mm for anchor in shared]).reshape(-1, 2) - known[:, :2]
    to_shift = np.linalg.lstsq(known, shifts_mm)[0]
    return lambda at_mm: _rounded((at_mm + np.array([*at_mm, 1]) @ to_shift).tolist())
