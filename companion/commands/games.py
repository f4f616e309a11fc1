"""`tablesight games`"""

import click

from companion.output import json_option, print_json
from engine.games import find, game_ids


@click.command()
@json_option
def command(as_json: bool) -> None:
    """List the games that tablesight can referee."""
    games = [find(game_id) for game_id in game_ids()]
    if as_json:
        print_json([{"id": game.id, "title": game.title} for game in games])
        return
    for game in games:
        click.echo(f"{game.id:18}{game.title}")
