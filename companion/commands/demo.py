"""`tablesight demo`"""

from pathlib import Path

import click

from companion.running.data_folder import DEMO, DEMO_TAGGED, SAVES
from companion.running.launch import Serving, run, serving_options
from companion.running.runtime import LaunchPlan
from engine import games
from engine.core.session.settings import Settings
from engine.core.session.simulation import NOT_AUTOMATIC


@click.command()
@click.option("--autoplay", is_flag=True, help="Play both sides, game after game.")
@click.option("--tag-zombies", is_flag=True, help="Tag the enemy too. You move it, and the camera checks.")
@serving_options
def command(
    autoplay: bool,
    tag_zombies: bool,
    game: str | None,
    host: str,
    port: int | None,
    no_browser: bool,
    seed: int | None,
    data: Path,
) -> None:
    """Play on a simulated table, with no camera or miniatures."""
    game_id = None if game is None else games.id_of(game)
    if autoplay and game_id:
        games.find(game_id).check_whole(NOT_AUTOMATIC)
    saves = data / SAVES / (DEMO_TAGGED if tag_zombies else DEMO)
    settings = Settings(str(saves), game_id, camera=True, demo=True, tag_enemy=tag_zombies, seed=seed)
    run(LaunchPlan(data, settings), Serving(host, port, no_browser), autoplay=autoplay)
