"""`tablesight track`"""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import click

from calibration.lens_file import read_lens
from calibration.table import read_table
from companion.options import FILE, empty_option
from companion.output import json_option, print_json, warn
from companion.progress import progress
from storage.errors import InputError
from vision.photo import read_photo
from vision.report.archive import TABLE, Report, is_report, open_report
from vision.report.replay import Conditions, conditions_of, track_frames, track_photos
from vision.sources.files import Video
from vision.tracking.health import picture_health
from vision.tracking.recording import track_video
from vision.tracking.roster import PieceEvent
from vision.tracking.tracker import Tracker
from vision.untagged.recording import follow_video
from vision.untagged.roster import UntaggedEvent
from vision.untagged.scan import EmptyTable

NEWS = {"appeared": "appeared at", "moved": "moved to", "missing": "is missing from"}
WHOLE_SHARE = 0.9  # a file's own count of its frames is only roughly right


@click.command()
@click.argument("path", metavar="VIDEO", type=FILE)
@click.option("--table", "table_path", type=FILE, metavar="FILE", help="The table file. A report has its own.")
@click.option("--lens", "lens_path", type=FILE, metavar="FILE", help="A lens file from: tablesight calibrate --out")
@empty_option
@json_option
def command(
    path: Path, table_path: Path | None, lens_path: Path | None, empty_path: Path | None, as_json: bool
) -> None:
    """Follow the pieces through a video or a report's zip, and print each change once it has settled."""
    lens = read_lens(lens_path) if lens_path else None
    table = read_table(table_path) if table_path else None
    if is_report(path):
        if empty_path:
            raise click.UsageError("--empty needs a video. For a report's pictures, use: tablesight scan --empty")
        with open_report(path) as report:
            _track_report(report, conditions_of(report, table, lens), str(table_path or report.name_of(TABLE)), as_json)
        return
    if table is None:
        raise click.UsageError("Missing option '--table'. Only a report's zip can do without it.")
    empty = EmptyTable(read_photo(empty_path), table, str(empty_path), str(table_path), lens) if empty_path else None
    tracker = Tracker(table, lens)
    with closing(Video(path)) as video, progress(path.name, video.frames) as show_done:
        for events in follow_video(video, empty, tracker) if empty else track_video(video, tracker):
            show_done(video.grabbed)
            _print(events, as_json)
    _sum_up(tracker, video.t, path, str(table_path), str(lens_path))
    if video.frames and video.grabbed < WHOLE_SHARE * video.frames:
        warn(f"{path}: only {video.grabbed} of its {video.frames} frames could be read. It may be cut short.")


def _track_report(report: Report, conditions: Conditions, table_name: str, as_json: bool) -> None:
    for note in report.notes:
        warn(note)
    tracker = Tracker(conditions.table, conditions.lens)
    tracker.expect(conditions.in_play)
    steps = track_photos(report, conditions, warn) if report.is_photos else track_frames(report, tracker)
    with progress(report.path.name, len(report.pictures)) as show_done:
        for done, events in enumerate(steps, 1):
            show_done(done)
            _print(events, as_json)
    if not report.is_photos:
        _sum_up(tracker, tracker.looked_at, report.path, table_name, str(report.path))


def _sum_up(tracker: Tracker, t: float, path: Path, table_name: str, lens_name: str) -> None:
    if tracker.pose.fix is None and tracker.table.by_corners:
        raise InputError(f"{path}: the mat cannot be found in it. Check the corners_px in {table_name}.")
    if tracker.pose.fix is None:
        raise InputError(
            f"{path}: no frame shows enough of the anchors in {table_name}. "
            "Check that it is this table's file, and that three or more anchors are in the picture."
        )
    size_px, lens = tracker.pose.fix.camera.size_px, tracker.pose.lens
    if lens and lens.size_px != size_px:
        warn(f"{lens_name}: this lens is for another picture size, so it was not used. Calibrate at the video's size.")
    health = picture_health(tracker, size_px, None, t)
    for line in health.advice if health.state == "watching" else [health.message]:
        warn(f"{path}: {line}")


def _print(events: Sequence[PieceEvent | UntaggedEvent], as_json: bool) -> None:
    for event in events:
        if isinstance(event, UntaggedEvent):
            _print_untagged(event, as_json)
        elif as_json:
            print_json(_as_json(event))
        else:
            click.echo(_as_text(event))


def _print_untagged(event: UntaggedEvent, as_json: bool) -> None:
    find, at_mm = event.find, [round(mm, 1) for mm in event.find.at_mm]
    if as_json:
        line = {"t": round(event.t, 2), "event": event.event, "id": None, "key": event.key, "at_mm": at_mm}
        print_json({**line, "base_mm": find.base_mm, **({"on": find.on} if find.on else {})})
    else:
        click.echo(f"{event.t:7.2f} s  miniature {event.key:<3} {NEWS[event.event]} {_place(at_mm, find.on)}")


def _place(at_mm: Sequence[float], on: str | None) -> str:
    return f"{at_mm[0]:.0f}, {at_mm[1]:.0f} mm" + (f", on {on}" if on else "")


def _as_json(event: PieceEvent) -> dict[str, object]:
    piece = event.piece
    line = {"t": round(event.t, 2), "event": event.event, "id": piece.id, "at_mm": piece.at_mm}
    return {**line, "heading_deg": piece.heading_deg, **({"on": piece.on} if piece.on else {})}


def _as_text(event: PieceEvent) -> str:
    piece = event.piece
    news = NEWS.get(event.event, f"turned to {piece.heading_deg:.0f} degrees, at")
    return f"{event.t:7.2f} s  tag {piece.id:<3} {news} {_place(piece.at_mm, piece.on)}"
