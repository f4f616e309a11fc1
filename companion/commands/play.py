"""`tablesight play`"""

from pathlib import Path

import click

from calibration.table import USUAL_MAT, kit_table, read_table
from companion.guide.cameras import lasting_source
from companion.guide.own_scenarios import game_and_scenario
from companion.guide.setup import all_kinds
from companion.options import FILE, empty_option
from companion.output import warn
from companion.running.camera_client import NONE, PHOTOS
from companion.running.data_folder import PLAY, SAVES
from companion.running.launch import Serving, run, serving_options
from companion.running.runtime import LaunchPlan
from engine import games
from engine.core.session.resuming import new_game
from engine.core.session.settings import Settings
from engine.core.terrain import build_terrain
from storage.reading import read_bytes
from vision.photo import MAX_PHOTO_BYTES, decode_photo
from vision.sources import check_source


@click.command()
@click.option("--camera", metavar="SOURCE", help='A camera\'s number or name, a URL, a video, a photo, or "none".')
@click.option("--table", "table_path", type=FILE, metavar="FILE", help="The table file.")
@click.option("--guide", is_flag=True, help="Open the guide, with this --camera and --table filled in.")
@empty_option
@serving_options
def command(
    camera: str | None,
    table_path: Path | None,
    guide: bool,
    empty_path: Path | None,
    game: str | None,
    scenario: str | None,
    host: str,
    port: int | None,
    no_browser: bool,
    seed: int | None,
    data: Path,
) -> None:
    """Play on a real table. With no --camera or --table, a guide on the tablet sets it up."""
    game_id, chosen = game_and_scenario(game, scenario)
    guided = guide or (camera is None and table_path is None and scenario is None)
    if guide and scenario:
        raise click.UsageError("The guide has its own choice of scenario. Leave out --scenario or --guide.")
    if camera is not None:
        if camera.strip().casefold() != PHOTOS:
            check_source(camera)
        camera = lasting_source(camera)
    has_camera = camera not in (None, NONE)
    empty_photo = b""
    if empty_path:
        if not has_camera:
            raise click.UsageError("--empty needs --camera: name the camera that took that picture.")
        empty_photo = read_bytes(empty_path, MAX_PHOTO_BYTES)
        decode_photo(empty_photo, str(empty_path), grey=True)
    table = None
    if table_path:
        table = read_table(table_path, for_camera=has_camera and not guided)
        build_terrain(table.table, table.terrain, str(table_path), all_kinds())
    elif has_camera and not guided and chosen:
        table = kit_table(new_game(games.find(game_id), seed or 0, chosen).mat)
        warn("No --table was given, so this is taken to be the scenario's own table, with the print kit's anchors.")
    elif has_camera and not guided:
        table = kit_table(USUAL_MAT)
        warn("No --table was given, so this is taken to be a 4x4 foot mat with the print kit's anchors.")
    mat, terrain = (table.table, table.terrain) if table and not guided and (table_path or not chosen) else (None, ())
    settings = Settings(str(data / SAVES / PLAY), game_id, mat, terrain, camera=has_camera, seed=seed, scenario=chosen)
    run(LaunchPlan(data, settings, camera, table, guided, empty_photo), Serving(host, port, no_browser))
