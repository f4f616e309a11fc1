"""`tablesight replay`"""

import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from companion.cli import tablesight
from engine.core.action import Action
from engine.core.session.journal import Journal
from engine.core.session.resuming import new_game
from engine.core.session.session import Session
from engine.core.session.settings import Settings
from engine.core.session.simulation import played
from engine.games import find
from engine.referee import Referee

SAMPLE = Path(__file__).parents[3] / "fixtures" / "saves" / "0001-twilight-world.jsonl"


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    """A data folder with one whole game in it, that game's file, and how it ended."""
    data, game = tmp_path_factory.mktemp("data"), find(None)
    start, path = new_game(game, 1), data / "saves" / "play" / f"0007-{game.id}.jsonl"
    session = Session(game, start, Journal.create(path, start, 1))
    for action, _ in played(game, start):
        session.act(action)
    return data, path, session.state


def replay(*words):
    return CliRunner().invoke(tablesight, ["replay", *map(str, words)])


def test_it_tells_every_turn_to_people_and_to_programs(game):
    _, path, end = game
    before, told, data = path.read_bytes(), replay(path).stdout, json.loads(replay(path, "--json").stdout)
    assert (data["game"], data["stage"], data["winner"]) == (end.game, "over", end.winner)
    assert [turn["turn"] for turn in data["turns"] if turn["turn"]] == list(range(1, end.turn + 1))
    assert all(line["text"] in told for turn in data["turns"] for line in turn["lines"])
    assert f"\nTurn {end.turn}\n" in told
    assert path.read_bytes() == before


@pytest.mark.parametrize("name", ["7", "0007-twilight-world", "0007-Twilight-World.jsonl", "play/0007"])
def test_a_save_is_found_by_its_name(game, name):
    data, path, _ = game
    assert replay(name, "--data", data).stdout == replay(path).stdout != ""


def test_an_unknown_name_lists_the_saves(game):
    result = replay("8", "--data", game[0])
    assert (result.exit_code, "play/0007-twilight-world" in result.stderr) == (1, True)


def test_a_cut_off_save_is_told_up_to_the_cut(game, tmp_path):
    whole = game[1].read_bytes()
    (tmp_path / "cut.jsonl").write_bytes(whole[: whole.index(b"\n", len(whole) // 2) + 9])
    result = replay(tmp_path / "cut.jsonl", "--json")
    assert (result.exit_code, json.loads(result.stdout)["stage"], "cut off" in result.stderr) == (0, "play", True)


@pytest.mark.parametrize(
    ("content", "said"),
    [(b"", "not a saved game"), (b"\x89PNG\n", "not a saved game"), (b'{"revision": 1, "format": 99}\n', "newer")],
)
def test_a_file_that_is_no_save_or_a_newer_one_gets_a_clear_message(tmp_path, content, said):
    (tmp_path / "odd.jsonl").write_bytes(content)
    result = replay(tmp_path / "odd.jsonl", "--json")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "odd.jsonl" in result.stderr and said in result.stderr


def test_the_sample_save_opens_whole_and_can_be_told_replayed_and_undone(tmp_path):
    shutil.copy(SAMPLE, tmp_path)
    referee = Referee(Settings(str(tmp_path)), find)
    view = referee.views()["host"]
    assert (view.save, view.notices, view.turn, bool(view.orders)) == (SAMPLE.stem, (), 3, True)
    result = replay(SAMPLE)
    assert ("Players' call" in result.stdout, "Turn 3" in result.stdout, result.stderr) == (True, True, "")
    first = referee.scene("host", 0).view
    while referee.views()["host"].undo:
        referee.act(Action("undo"))
    assert (first.stage, referee.views()["host"].figures) == ("setup", first.figures)
