from pathlib import Path

import click

from bus.messages import Watch
from calibration.table import USUAL_MAT, kit_table, read_table
from companion.output import warn
from companion.running.launch import Serving, run, serving_options
from companion.running.session import Plan
from engine import games
from engine.core.settings import Settings
from engine.core.terrain import build_terrain
from storage.writing import as_toml
from vision.sources import check_source


@click.command()
@click.option(
    "--camera", default="none", metavar="SOURCE", help="A camera's number or name, a URL, a video or a photo."
)
@click.option("--table", "table_path", type=click.Path(path_type=Path), metavar="FILE", help="The table file.")
@serving_options
def command(
    camera: str, table_path: Path | None, game: str | None, host: str, port: int | None, no_browser: bool, data: Path
) -> None:
    """Play on a real table. With no camera, drag the figures on the page."""
    game_id = None if game is None else games.find(game).id
    has_camera = camera.strip().lower() != "none"
    if has_camera:
        check_source(camera)
    table = None
    if table_path:
        table = read_table(table_path, for_camera=has_camera)
        build_terrain(table.table, table.terrain, str(table_path))
    elif has_camera:
        table = kit_table(USUAL_MAT)
        warn("No --table was given, so this is taken to be a 4x4 foot mat with the print kit's anchors.")
    mat, terrain = (table.table, table.terrain) if table else (None, ())
    settings = Settings(str(data / "saves" / "play"), game_id, mat, terrain, camera=has_camera)
    watch = Watch(camera, as_toml(table)) if table and has_camera else None
    run(Plan(data, settings, watch), Serving(host, port, no_browser))
