"""`tablesight demo`"""

from pathlib import Path

import click

from companion.running.data_folder import DEMO, DEMO_TAGGED, DEMO_UNTAGGED, SAVES
from companion.running.launch import Serving, run, serving_options
from companion.running.runtime import LaunchPlan
from engine import games
from engine.core.session.settings import Settings
from engine.core.session.simulation import NOT_AUTOMATIC


@click.command()
@click.option("--autoplay", is_flag=True, help="Play both sides, game after game.")
@click.option("--tag-zombies", is_flag=True, help="Tag the enemy too.")
@click.option("--no-tags", is_flag=True, help="Tag nobody, not even the heroes.")
@serving_options
def command(
    autoplay: bool,
    tag_zombies: bool,
    no_tags: bool,
    game: str | None,
    host: str,
    port: int | None,
    no_browser: bool,
    seed: int | None,
    data: Path,
) -> None:
    """Play on a simulated table, with no camera or miniatures."""
    if tag_zombies and no_tags:
        raise click.UsageError("Give either --tag-zombies or --no-tags, not both.")
    game_id = None if game is None else games.id_of(game)
    if autoplay and game_id:
        games.find(game_id).check_whole(NOT_AUTOMATIC)
    saves = data / SAVES / (DEMO_TAGGED if tag_zombies else DEMO_UNTAGGED if no_tags else DEMO)
    settings = Settings(
        str(saves), game_id, camera=True, demo=True, tag_enemy=tag_zombies, tag_players=not no_tags, seed=seed
    )
    run(LaunchPlan(data, settings), Serving(host, port, no_browser), autoplay=autoplay)
