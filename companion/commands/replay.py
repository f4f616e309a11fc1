"""`tablesight replay`"""

from pathlib import Path

import click
import msgspec

from companion.options import FILE, data_option
from companion.output import json_option, print_json, warn
from companion.running.data_folder import SAVE_FOLDERS, SAVES
from engine import games
from engine.core.game import HOST, ONLOOKER
from engine.core.log import Line
from engine.core.session.changes import restore
from engine.core.session.journal import Journal, Loaded
from engine.core.session.resuming import saved_game
from engine.core.views.replay import Replay
from storage.errors import InputError
from storage.names import pick
from storage.writing import write_bytes

SAVES_SUGGESTED = 5


@click.command()
@click.argument("save", type=FILE)
@click.option("--report", type=FILE, help="Write the battle report to this HTML file, in place of the story.")
@click.option("--seat", default=HOST, help="Tell only what this seat knows, if the game is not over.")
@data_option
@json_option
def command(save: Path, report: Path | None, seat: str, data: Path, as_json: bool) -> None:
    """Tell a saved game's story. SAVE is a file, or a save's name such as 0007-twilight-world."""
    path = _find(save, data / SAVES)
    loaded = Journal.load(path)
    game = games.find(saved_game(loaded.tree), str(path))
    if loaded.whole is not None:
        warn(f"{path}: this save is damaged or cut off. The story ends where the damage starts.")
    if report:
        _write_report(loaded, seat, report, as_json)
        return
    try:
        if seat != HOST:
            state = restore(loaded.tree, game.rules.state_type)
            seat = HOST if state.stage == "over" else pick(seat, (*game.seating.seats(state), ONLOOKER), "seat")
        chapters = Replay(loaded.journal).chapters(seat)
    except (KeyError, TypeError, AttributeError, msgspec.DecodeError):
        raise InputError(f"{path}: this save is too damaged to tell.") from None
    facts = {key: loaded.tree.get(key) for key in ("title", "stage", "winner")}
    if as_json:
        turns = [{"turn": chapter.turn, "lines": [_as_data(line) for line in chapter.lines]} for chapter in chapters]
        print_json({"game": game.id, **facts, "turns": turns})
        return
    click.secho(_printable(f"{game.title}: {facts['title']}" if facts["title"] else game.title), bold=True)
    for chapter in chapters:
        click.secho(f"\nTurn {chapter.turn}" if chapter.turn else "\nThe start", bold=True)
        for line in chapter.lines:
            click.secho(f"  {_printable(_as_text(line))}", bold=line.loud or None)
    if facts["stage"] != "over":
        click.echo("\nThe game is not over." if chapters else "\nNothing has happened yet.")


def _write_report(loaded: Loaded, seat: str, out: Path, as_json: bool) -> None:
    from companion.battle_report.page import report_of  # the story does without its libraries

    if out.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{out}: a battle report is a web page. End its name with .html.")
    page = report_of(loaded, seat).encode()
    write_bytes(out, page)
    if as_json:
        print_json({"out": str(out), "size_bytes": len(page)})
    else:
        click.echo(f"Saved the battle report as {out}. It opens in any browser.")


def _find(save: Path, saves: Path) -> Path:
    """Find a save by name. The demo numbers its saves apart; where a name is in both, the real game is meant."""
    if save.exists() or save.parent.name not in ("", *SAVE_FOLDERS):
        return save
    kept = [path for folder in SAVE_FOLDERS for path in sorted((saves / folder).glob("*.jsonl"), reverse=True)]
    name = save.name.casefold().removesuffix(".jsonl")
    for path in (path for path in kept if save.parent.name in ("", path.parent.name)):
        if name == path.stem or name.zfill(4) == path.stem.partition("-")[0]:
            return path
    newest = ", ".join(f"{path.parent.name}/{path.stem}" for path in kept[:SAVES_SUGGESTED])
    advice = f"The newest there are {newest}." if kept else "Give a save's path, or name its data folder with --data."
    raise InputError(f"{save}: there is no such file, and no save of that name in {saves}. {advice}")


def _as_text(line: Line) -> str:
    if line.roll is None:
        return line.text
    roll = line.roll
    if roll.void:
        note = " (rolled again)"
    else:
        note = f" (players' call; was {' '.join(roll.first_shown)})" if roll.first_shown else ""
    return f"{line.text}  [{' '.join(roll.shown)}]{note}"


def _as_data(line: Line) -> dict[str, object]:
    roll = line.roll
    dice = {"faces": roll.faces, "by_hand": roll.by_hand, "was": roll.was, "void": roll.void} if roll else {}
    tallies = {"tally": roll.tally, "was_tally": roll.was_tally} if roll else {}
    return {"text": line.text, "loud": line.loud, **dice, **{key: one for key, one in tallies.items() if one}}


def _printable(text: str) -> str:
    """Make text safe to print, so that a name in a save cannot send control codes to the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
