"""Read a report's pictures again, under the conditions in which they were first read."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from msgspec import structs

from bus.messages import CameraHealth, InPlay, Message, Piece, Sightings
from calibration.camera import Lens
from calibration.table import Mounting, TableFile
from storage.shapes import Terrain
from vision.report.archive import Report
from vision.scan import platforms_of
from vision.tracking.photo_mode import PhotoMode
from vision.tracking.roster import PieceEvent
from vision.tracking.tracker import Tracker

LONGEST_HOLD_S = 3.0


@dataclass(frozen=True)
class Conditions:
    table: TableFile
    lens: Lens | None
    in_play: InPlay

    @property
    def table_with_platforms(self) -> TableFile:
        """The table with the platforms as terrain, since `scan` takes them from there alone."""
        flat = (structs.replace(piece, squares=(), outline_mm=()) for piece in self.table.terrain)
        raised = (
            Terrain("building", each.name, outline_mm=each.outline_mm, height_mm=each.height_mm)
            for each in self.in_play.platforms
        )
        return structs.replace(self.table, terrain=(*flat, *raised))


def conditions_of(report: Report, table: TableFile | None, lens: Lens | None) -> Conditions:
    """Return the conditions for replaying a report.

    A `table` or `lens` that is given takes the place of the report's own, and so does that table's terrain.
    """
    used, in_play = table or report.table(), report.in_play
    if in_play is None or (table and table.terrain):
        in_play = structs.replace(in_play or InPlay(), platforms=tuple(platforms_of(used)))
    if report.is_photos:  # each was taken from another height
        used = structs.replace(used, camera=Mounting())
    return Conditions(used, lens or report.lens(), in_play)


def track_frames(report: Report, tracker: Tracker) -> Iterator[list[PieceEvent]]:
    """Yield the events of each frame. A report has only some of the frames, so each stands in until the next."""
    next_ts = [*(entry.t for entry in report.pictures[1:]), float("inf")]
    for entry, next_t in zip(report.pictures, next_ts, strict=True):
        picture, t = report.picture(entry), entry.t
        events = tracker.see(picture, t)
        while _may_have_news(tracker) and (t := t + tracker.interval_s) < min(next_t, entry.t + LONGEST_HOLD_S):
            events += tracker.see(picture, t)
        yield [event._replace(t=entry.t) for event in events]


def _may_have_news(tracker: Tracker) -> bool:
    is_knocked = tracker.pose.fix is not None and not tracker.pose.steady
    return tracker.busy or is_knocked


def track_photos(report: Report, conditions: Conditions, refused: Callable[[str], None]) -> Iterator[list[PieceEvent]]:
    """Yield the events of each photo. `refused` is told why one could not be used."""
    heard: list[Message] = []
    photo_mode, before = PhotoMode(conditions.table, heard.append), dict[int, Piece]()
    photo_mode.expect(conditions.in_play)
    for entry in report.pictures:
        heard.clear()
        photo_mode.add(report.data(entry))
        now = before
        for message in heard:
            if isinstance(message, Sightings):
                now = {piece.id: piece for piece in message.pieces}
            elif isinstance(message, CameraHealth) and message.state != "watching":
                refused(f"{report.name_of(entry.file)}: {message.message}")
        yield list(_changes(before, now, entry.t))
        before = now


def _changes(before: Mapping[int, Piece], now: Mapping[int, Piece], t: float) -> Iterator[PieceEvent]:
    for number, piece in now.items():
        if number not in before:
            yield PieceEvent(t, "appeared", piece)
        elif piece != (old := before[number]):
            yield PieceEvent(t, "turned" if (piece.at_mm, piece.on) == (old.at_mm, old.on) else "moved", piece)
    yield from (PieceEvent(t, "missing", piece) for number, piece in before.items() if number not in now)
