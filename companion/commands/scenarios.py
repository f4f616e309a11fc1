"""`tablesight scenarios`"""

import secrets
from itertools import count
from pathlib import Path

import click
from msgspec import structs

from companion.guide import own_scenarios
from companion.options import data_option
from companion.output import json_option, print_json, warn
from engine.games import named
from storage.names import pick
from storage.writing import write_toml


@click.command()
@click.argument("game_id", metavar="GAME")
@click.option("--copy", "copied", metavar="ID", help="Copy this one into your data folder, to change it.")
@data_option
@json_option
def command(game_id: str, copied: str | None, data: Path, as_json: bool) -> None:
    """List a game's scenarios, or copy one. The guide offers your own beside them."""
    game = named(game_id)
    own, problems = own_scenarios.read_all(data)
    known = game.scenarios(secrets.randbits(32)) | {key: each for key, each in own.items() if each.game == game.id}
    for problem in problems:
        warn(problem)
    if copied:
        key = pick(copied, known, "scenario")
        paths = (own_scenarios.folder_in(data) / f"{Path(key).stem}-{number}.toml" for number in count(1))
        path = next(path for path in paths if not path.exists())
        write_toml(path, structs.replace(known[key], title=f"{known[key].title[:70]}, my copy"))
        if as_json:
            print_json({"saved": str(path)})
        else:
            click.echo(f"Copied to {path}\nChange it in a text editor. The guide offers it when it is next opened.")
    elif as_json:
        print_json([{"id": key, "title": each.title, "about": each.about} for key, each in known.items()])
    else:
        for key, each in known.items():
            click.echo(f"{key:24} {each.title}. {each.about}")
