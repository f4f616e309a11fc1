"""One folder for each rulebook. A folder's `game` module offers it as `GAME`; nothing else needs to list it."""

import importlib
import pkgutil
from typing import Any

from engine.core.game import Game
from storage.names import pick

DEFAULT = "twilight-world"
FIRST = (DEFAULT, "borrowed-time", "anyaral", "zeds-and-ragers", "twilight-war")  # in lists; any other follows


def game_ids(*, unlisted: bool = False) -> list[str]:
    """The rulebooks; with `unlisted`, the modes that have none too."""
    found = [module.name.replace("_", "-") for module in pkgutil.iter_modules(__path__) if module.ispkg]
    shown = [game_id for game_id in found if unlisted or _load(game_id).listed]
    return sorted(shown, key=lambda game_id: ((*FIRST, game_id).index(game_id), game_id))


def find(typed: str | None, place: str = "") -> Game[Any]:
    return _load(id_of(DEFAULT if typed is None else typed, place))


def id_of(typed: str, place: str = "") -> str:
    """Without loading the game, which takes a while."""
    return pick(typed, game_ids(unlisted=True), "game", place)


def _load(game_id: str) -> Game[Any]:
    game: Game[Any] = importlib.import_module(f"{__name__}.{game_id.replace('-', '_')}.game").GAME
    return game
