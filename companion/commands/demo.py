"""`tablesight demo`"""

from pathlib import Path

import click
from msgspec import structs

from companion.guide.own_scenarios import game_and_scenario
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
@click.option("--projector", is_flag=True, help="Light the table with a simulated projector.")
@serving_options
def command(
    autoplay: bool,
    tag_zombies: bool,
    no_tags: bool,
    projector: bool,
    game: str | None,
    scenario: str | None,
    host: str,
    port: int | None,
    no_browser: bool,
    seed: int | None,
    data: Path,
) -> None:
    """Play on a simulated table, with no camera or miniatures."""
    if tag_zombies and no_tags:
        raise click.UsageError("Give either --tag-zombies or --no-tags, not both.")
    game_id, chosen = game_and_scenario(game, scenario)
    if autoplay and game_id:
        games.find(game_id).check_whole(NOT_AUTOMATIC)
    saves = data / SAVES / (DEMO_TAGGED if tag_zombies else DEMO_UNTAGGED if no_tags else DEMO)
    settings = Settings(str(saves), game_id, camera=True, demo=True, seed=seed, scenario=chosen)
    settings = structs.replace(settings, tag_enemy=tag_zombies, tag_players=not no_tags)
    run(LaunchPlan(data, settings), Serving(host, port, no_browser), autoplay=autoplay, projector=projector)
