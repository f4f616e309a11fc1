"""`tablesight report`: save what the camera saw and what was read, for whoever will look into a problem."""

import sys
from contextlib import suppress
from pathlib import Path

import click

from calibration.table import USUAL_MAT, TableFile, kit_table, read_table
from companion.guide.cameras import lasting_source
from companion.guide.draft import Draft, Rig
from companion.guide.setup import watched_table
from companion.options import FILE, data_option
from companion.output import json_option, print_json, warn
from companion.reporting.compose import Evidence, ReportSummary, compose
from companion.reporting.fetch import fetch
from companion.reporting.gather import from_camera
from companion.reporting.privacy import camera_label
from companion.running import data_folder
from companion.running.camera_client import NONE, PHOTOS
from companion.running.runtime import NO_CAMERA
from storage.errors import InputError
from storage.reading import read_toml
from storage.writing import as_toml, write_bytes
from vision.sources import check_source


@click.command()
@click.option("--out", type=FILE, metavar="FILE", help="The zip to write. By default, a dated one in this folder.")
@click.option("--camera", metavar="SOURCE", help="Open this, as play would. By default, the camera last used.")
@click.option("--table", "table_path", type=FILE, metavar="FILE", help="The table file. By default, the last used.")
@click.option("--seconds", type=click.IntRange(0, 600), default=5, help="How long to watch a camera that it opens.")
@data_option
@json_option
def command(
    out: Path | None, camera: str | None, table_path: Path | None, seconds: int, data: Path, as_json: bool
) -> None:
    """Save a zip of the camera's last pictures and what was read. Nothing is sent anywhere.

    With no --camera or --table, it comes from the game that is running, if there is one.
    """
    if out and out.suffix.lower() != ".zip":
        raise InputError(f"{out}: a report is a zip. End the name with .zip.")
    if camera is None and table_path is None and data_folder.is_claimed(data):
        packed, summary = fetch(data)
    else:
        packed, summary = compose(_look(camera, table_path, seconds, data))
    out = out or Path(summary.name)
    if not as_json:
        _describe(summary)
        if sys.stdin.isatty() and sys.stdout.isatty():
            click.confirm(f"Save it as {out}?", default=True, abort=True)
    write_bytes(out, packed)
    if as_json:
        files = [*summary.texts, *(picture.file for picture in summary.pictures)]
        print_json({"out": str(out), "size_bytes": summary.size_bytes, "contents": summary.contents, "files": files})
    else:
        advice = " Look through its pictures before you share it." if summary.pictures else ""
        click.echo(f"Saved {out}. It has been sent nowhere.{advice}")


def _look(camera: str | None, table_path: Path | None, seconds: int, data: Path) -> Evidence:
    """Gather evidence by opening a camera.

    A camera that is named must exist. The last one used need not, since that may be the problem.
    """
    last = _last_rig(data)
    if camera is not None:
        check_source(camera)
    source = last.camera if camera is None else lasting_source(camera)
    has_camera = source not in (NONE, PHOTOS)
    table: TableFile | None = read_table(table_path, for_camera=has_camera) if table_path else last.table
    if not has_camera:
        warn("There is no camera to open. For pictures, give --camera, or run this while the game is running.")
        return Evidence(data, NONE, NO_CAMERA, as_toml(table) if table else "")
    if table is None or not (table.anchors or table.by_corners):
        table = kit_table(table.table if table else USUAL_MAT)
        warn("No --table was given, so the anchors are taken to be the print kit's.")
    warn(f"Watching {camera_label(source)} for {seconds} s.")
    return from_camera(source, table, data, seconds)


def _last_rig(data: Path) -> Rig:
    """Return the rig of the last game, or of the guide if it was left part of the way through."""
    with suppress(InputError):
        draft = read_toml(data / "guide.toml", Draft)
        if draft.playing and not draft.unfinished and draft.playing.camera == draft.camera:
            return draft.playing
        return Rig(draft.camera, watched_table(draft.setup))
    return Rig()


def _describe(summary: ReportSummary) -> None:
    click.echo(f"The report is {max(summary.size_bytes / 1e6, 0.1):.1f} MB, and holds:")
    for line in summary.contents:
        click.echo(f"  {line}")
    click.echo("It holds no token, password or stream address, and no saved game.")
