"""Scenarios that the players have written: position files in the data folder's `scenarios`."""

from pathlib import Path

from msgspec import structs

from engine import games
from engine.core.position import Position
from engine.core.scenario.loading import read_position, set_out
from storage.errors import InputError

MOST_FILES = 100


def folder_in(data: Path) -> Path:
    return data / "scenarios"


def read_scenario(path: Path) -> Position:
    """Read and fully check a scenario, so that a mistake is named now, with its file, not when a game starts."""
    position = read_position(path)
    game = games.find(position.game, str(path))
    homebrew = set_out(game, position, str(path)).homebrew
    return structs.replace(position, game=game.id, title=position.title or path.stem[:80], homebrew=homebrew)


def read_all(data: Path) -> tuple[dict[str, Position], tuple[str, ...]]:
    """Return the scenarios by file name, and what is wrong with those that cannot be played."""
    found, problems = {}, []
    paths = sorted(path for path in folder_in(data).glob("*") if path.suffix.lower() == ".toml")
    for path in paths[:MOST_FILES]:
        try:
            found[path.name[-80:]] = read_scenario(path)
        except InputError as error:
            problems.append(str(error))
    if len(paths) > MOST_FILES:
        problems.append(f"{folder_in(data)}: only the first {MOST_FILES} scenarios are offered. Move some elsewhere.")
    return found, tuple(problems)
