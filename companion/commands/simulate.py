"""`tablesight simulate`"""

import click

from companion.output import json_option, print_json
from engine.core.simulation import simulate
from engine.games import find


@click.command()
@click.argument("game_id", metavar="GAME")
@click.option("--games", type=click.IntRange(1, 100_000), default=100, show_default=True, help="How many to play.")
@click.option("--seed", type=int, default=0, show_default=True, help="One seed gives one result.")
@click.option("--scenario", metavar="ID", help="One of the game's scenarios. By default, its first.")
@json_option
def command(game_id: str, games: int, seed: int, scenario: str | None, as_json: bool) -> None:
    """Play whole games with no table, both sides automatically."""
    game = find(game_id)
    wins, finished, turns = dict.fromkeys(game.sides, 0), 0, 0
    for state in simulate(game, games, seed, scenario):
        turns += state.turn
        finished += state.stage == "over"
        if state.winner:
            wins[state.winner] = wins.get(state.winner, 0) + 1
    if as_json:
        print_json({"games": games, "finished": finished, "wins": wins, "turns_mean": round(turns / games, 2)})
        return
    click.echo(f"{game.title}: {finished} of {games} games finished, in {turns / games:.1f} turns on average.")
    for side, count in wins.items():
        click.echo(f"  {side} won {count} ({count / games:.0%})")
