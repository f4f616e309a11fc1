"""One folder for each rulebook. A folder's `game` module offers it as `GAME`; nothing else needs to list it.

The folder `own` is none of them: it makes a game of a rules file.
"""

import importlib
import pkgutil
from pathlib import Path
from typing import Any

from engine.core.game import Game
from engine.core.position import OwnRules, Position
from storage.errors import InputError
from storage.names import pick
from storage.reading import parse_toml, read_bytes

DEFAULT = "twilight-world"
FIRST = (DEFAULT, "borrowed-time", "anyaral", "zeds-and-ragers", "twilight-war")  # in lists; any other follows
OWN = "own"
STARTERS = {path.stem: path for path in sorted((Path(__file__).parent / OWN / "starters").glob("*.toml"))}
MAX_RULES_BYTES = 300_000


def game_ids(*, unlisted: bool = False) -> list[str]:
    """The rulebooks; with `unlisted`, the modes that have none too."""
    found = [module.name.replace("_", "-") for module in pkgutil.iter_modules(__path__) if module.ispkg]
    shown = [game_id for game_id in found if game_id != OWN and (unlisted or _load(game_id).listed)]
    return sorted(shown, key=lambda game_id: ((*FIRST, game_id).index(game_id), game_id))


def find(typed: str | OwnRules | None, place: str = "") -> Game[Any]:
    """Return a game by its id, or by the rules that a save or a position holds. It never reads a player's file."""
    if isinstance(typed, dict):
        from engine.games.own.game import stored_game

        return stored_game(typed, f"{place or 'The game'}, own_rules")
    name = id_of(DEFAULT if typed is None else typed, place)
    return read_rules(STARTERS[name]) if name in STARTERS else _load(name)


def named(typed: str | None, place: str = "", folder: Path = Path()) -> Game[Any]:
    """Return the game that a player names: by its id, or by a rules file in `folder`."""
    return read_rules(folder / Path(typed).expanduser()) if typed and is_file(typed) else find(typed, place)


def of_position(position: Position, path: Path) -> Game[Any]:
    return find(position.own_rules, str(path)) if position.own_rules else named(position.game, str(path), path.parent)


def is_file(typed: str) -> bool:
    return "." in typed.strip(". ") or "/" in typed


def id_of(typed: str, place: str = "") -> str:
    """Return a rulebook's id or a starter's name, without loading the game, which takes a while."""
    try:
        return pick(typed.removeprefix(f"{OWN}-"), (*game_ids(unlisted=True), *STARTERS), "game", place)
    except InputError as error:
        raise InputError(f"{error} For a game of your own, name its .toml file.") from None


def read_rules(path: Path) -> Game[Any]:
    return parse_rules(read_bytes(path, MAX_RULES_BYTES), str(path))


def parse_rules(data: bytes, source: str) -> Game[Any]:
    from engine.games.own.data.vocabulary import RulesFile
    from engine.games.own.game import game_of

    return game_of(parse_toml(data, RulesFile, source), source)


def _load(game_id: str) -> Game[Any]:
    game: Game[Any] = importlib.import_module(f"{__name__}.{game_id.replace('-', '_')}.game").GAME
    return game
