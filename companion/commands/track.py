from contextlib import closing
from pathlib import Path

import click

from calibration.lens_file import read_lens
from calibration.table import read_table
from companion.options import FILE
from companion.output import json_option, print_json, warn
from companion.progress import progress
from storage.errors import InputError
from vision.sources.files import Video
from vision.tracking.health import picture_health
from vision.tracking.recording import track_video
from vision.tracking.roster import Event
from vision.tracking.tracker import Tracker

WHOLE_SHARE = 0.9  # a file's own count of its frames is only roughly right


@click.command()
@click.argument("path", metavar="VIDEO", type=FILE)
@click.option("--table", "table_path", required=True, type=FILE, metavar="FILE", help="The table file.")
@click.option("--lens", "lens_path", type=FILE, metavar="FILE", help="A lens file from: tablesight calibrate --out")
@json_option
def command(path: Path, table_path: Path, lens_path: Path | None, as_json: bool) -> None:
    """Follow the pieces through a video, and print each change once it has settled."""
    lens = read_lens(lens_path) if lens_path else None
    tracker = Tracker(read_table(table_path), lens)
    with closing(Video(path)) as video, progress(path.name, video.frames) as report:
        for events in track_video(video, tracker):
            report(video.grabbed)
            for event in events:
                if as_json:
                    print_json(_as_json(event))
                else:
                    click.echo(_as_text(event))
    if tracker.bearings.fix is None:
        raise InputError(
            f"{path}: no frame shows enough of the anchors in {table_path}. "
            "Check that it is this table's file, and that three or more anchors are in the picture."
        )
    if video.frames and video.grabbed < WHOLE_SHARE * video.frames:
        warn(f"{path}: only {video.grabbed} of its {video.frames} frames could be read. It may be cut short.")
    size_px = tracker.bearings.fix.camera.size_px
    if lens and lens.size_px != size_px:
        warn(f"{lens_path}: this lens is for another picture size, so it was not used. Calibrate at the video's size.")
    health = picture_health(tracker, size_px, None, video.t)
    for line in health.advice if health.state == "watching" else [health.message]:
        warn(f"{path}: {line}")


def _as_json(event: Event) -> dict[str, object]:
    piece = event.piece
    line = {"t": round(event.t, 2), "event": event.event, "id": piece.id, "at_mm": piece.at_mm}
    return {**line, "heading_deg": piece.heading_deg, **({"on": piece.on} if piece.on else {})}


def _as_text(event: Event) -> str:
    piece = event.piece
    place = f"{piece.at_mm[0]:.0f}, {piece.at_mm[1]:.0f} mm" + (f", on {piece.on}" if piece.on else "")
    news = {
        "appeared": f"appeared at {place}",
        "moved": f"moved to {place}",
        "turned": f"turned to {piece.heading_deg:.0f} degrees, at {place}",
        "missing": f"is missing from {place}",
    }
    return f"{event.t:7.2f} s  tag {piece.id:<3} {news[event.event]}"
