"""The manual's example game, run as it is printed."""

import inspect
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from engine import games
from engine.core.action import Action, Question, RefusedError
from engine.core.session.settings import Settings
from engine.referee import Referee
from tests.engine.games import test_every_game as shared

PAGE = Path(__file__).parents[2] / "docs" / "add-a-game.md"
SHARED_TESTS = [name for name in vars(shared) if name.startswith("test_")]
todays_only = pytest.mark.parametrize("game", ["today's manual"], indirect=True)


def copy_the_manuals_example(folder):
    folder.mkdir()
    (folder / "__init__.py").touch()
    blocks = r"^`engine/games/goose_chase/(\S+)`.*?```\w+\n(.*?)```"
    for name, text in re.findall(blocks, PAGE.read_text("utf-8"), re.M | re.S):
        (folder / name).write_text(text, "utf-8")


@pytest.fixture(params=["today's manual", "first release"])
def game(request, tmp_path, monkeypatch, fixtures):
    if request.param == "first release":
        shutil.copytree(fixtures / "first-release/goose_chase", tmp_path / "goose_chase")
    else:
        copy_the_manuals_example(tmp_path / "goose_chase")
    monkeypatch.setattr(games, "__path__", [*games.__path__, str(tmp_path)])
    yield games.find("goose-chase")
    for name in [name for name in sys.modules if "goose_chase" in name]:
        del sys.modules[name]


@todays_only
@pytest.mark.parametrize("name", SHARED_TESTS)
def test_todays_example_passes_every_test_that_a_game_must(game, name, request):
    test = getattr(shared, name)
    wanted = inspect.signature(test).parameters
    for seed in range(2 if "seed" in wanted else 1):
        given = {"game": game, "scenario": "yard", "seed": seed}
        test(*(given[key] if key in given else request.getfixturevalue(key) for key in wanted))


@todays_only
def test_todays_example_has_targets_and_a_throw_from_the_kit(game, tmp_path):
    referee = Referee(Settings(str(tmp_path / "saves"), game.id, demo=True), games.find)
    referee.act(Action("allow", "Goose 2", at_mm=(400, 100)))
    near, far = referee.ask("host", Question("Thief 1")).targets
    assert (near.figure, near.badge, far.buttons) == ("Goose 2", "33%", ())
    assert referee.suggest() == near.buttons[0].action == referee.ask("host", Question("Goose 2")).buttons[0].action
    referee.act(near.buttons[0].action)
    assert not any(target.buttons for target in referee.ask("host", Question("Thief 1")).targets)


def test_todays_example_passes_strict_mypy(tmp_path):
    copy_the_manuals_example(tmp_path / "goose_chase")
    words = [sys.executable, "-m", "mypy", str(tmp_path / "goose_chase" / "game.py")]
    checked = subprocess.run(words, cwd=PAGE.parents[1], capture_output=True, text=True)
    assert checked.returncode == 0, checked.stdout


@pytest.mark.parametrize("game", ["first release"], indirect=True)
def test_the_first_releases_example_finishes_undoes_and_replays_as_every_game_must(game, tmp_path):
    shared.test_games_finish_and_within_a_hundred_each_side_wins(game)
    shared.test_games_finish_and_nothing_overlaps_leaves_the_table_or_passes_through_a_wall(game, "yard", 0)
    shared.test_undo_restores_every_state_and_a_save_replays_to_it(game, "yard", tmp_path)
    shared.test_asking_for_each_roll_gives_the_same_game_as_not_asking(game, "yard")
    shared.test_an_onlooker_sees_only_what_every_seat_sees_and_can_do_nothing(game, "yard", tmp_path / "watched")


def test_the_core_measures_its_moves_and_words_its_orders(game, tmp_path):
    referee = Referee(Settings(str(tmp_path / "saves"), game.id, demo=True), games.find)
    assert [shape.style for shape in referee.ask("host", Question("Thief 1")).shapes] == ["reach"]
    with pytest.raises(RefusedError, match='has 6" left'):
        referee.act(Action("move", "Thief 1", at_mm=(300, 250)))
    referee.act(Action("move", "Thief 1", at_mm=(300, 180)))
    orders = referee.views()["host"].orders
    assert [order.figure for order in orders] == ["Goose 1", "Goose 2"]
    assert all("5 inches" in order.text for order in orders)
