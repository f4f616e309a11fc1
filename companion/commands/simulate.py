"""`tablesight simulate`"""

import click

from companion.guide.own_scenarios import game_and_scenario
from companion.output import json_option, print_json
from companion.progress import progress
from engine.core.session.simulation import simulate
from engine.games import named


@click.command()
@click.argument("game_id", metavar="GAME")
@click.option("--games", type=click.IntRange(1, 100_000), default=100, show_default=True, help="How many to play.")
@click.option("--seed", type=int, default=0, show_default=True, help="One seed gives one result.")
@click.option("--scenario", metavar="ID", help="A scenario's id, or a .toml file. By default, its first.")
@json_option
def command(game_id: str, games: int, seed: int, scenario: str | None, as_json: bool) -> None:
    """Play whole games with no table, both sides automatically."""
    game, (_, chosen) = named(game_id), game_and_scenario(game_id, scenario)
    wins, finished, turns = dict[str, int](), 0, 0
    with progress("Playing", games) as report:
        for number, state in enumerate(simulate(game, games, seed, chosen), 1):
            turns += state.turn
            finished += state.stage == "over"
            for figure in state.lineup:
                wins.setdefault(figure.side, 0)
            if state.winner:
                wins[state.winner] = wins.get(state.winner, 0) + 1
            report(number)
    wins, draws = dict(sorted(wins.items())), finished - sum(wins.values())
    if as_json:
        turns_mean = round(turns / games, 2)
        print_json({"games": games, "finished": finished, "wins": wins, "draws": draws, "turns_mean": turns_mean})
        return
    click.echo(f"{game.title}: {finished} of {games} games finished, in {turns / games:.1f} turns on average.")
    for side, count in wins.items():
        click.echo(f"  {side} won {count} ({count / games:.0%})")
    if draws:
        click.echo(f"  nobody won {draws} ({draws / games:.0%})")
