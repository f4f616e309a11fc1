"""`--scenario`, on `demo` and `play`."""

import pytest
from click.testing import CliRunner

from companion.cli import tablesight
from companion.guide.own_scenarios import read_scenario
from engine.core.action import Action, Kind
from engine.core.session.settings import Settings
from engine.games import find
from engine.referee import Referee


def test_a_file_names_its_game_and_is_played_with_no_guide(start, fixtures):
    path = next((fixtures / "scenarios").glob("borrowed-time*.toml"))
    state = start("play", "--scenario", path).api("state")
    assert state["game"] == "borrowed-time"
    assert len(state["figures"]) == len(read_scenario(path).figures)


@pytest.mark.parametrize("demo", [True, False])
def test_an_unfinished_game_of_the_same_scenario_is_resumed_and_another_is_kept(tmp_path, demo):
    def opened(scenario):
        return Referee(Settings(str(tmp_path), "twilight-world", demo=demo, scenario=scenario), find)

    first = opened("random-street")
    first.act(first.suggest() if demo else Action(Kind.START))
    assert opened("random-street").session.state == first.session.state
    other = opened("hold-the-chapel")
    assert other.session.state.title == find("twilight-world").scenarios()["hold-the-chapel"].title
    assert first.session.journal.path.name in other.views()["host"].notices[0]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--scenario", "hold-the-chappel"], "hold-the-chapel"),
        (["--scenario", "open-table"], "Name one, as in: --game"),
        (["--scenario", "nowhere.toml"], "nowhere.toml: there is no such file"),
        (["--scenario", "rooftop-signal", "--game", "anyaral"], "rooftop-signal"),
    ],
)
def test_a_scenario_that_cannot_be_found_is_refused(tmp_path, words, message):
    for command in ("demo", "play"):
        result = CliRunner().invoke(tablesight, [command, "--data", str(tmp_path), *words], catch_exceptions=False)
        assert (result.exit_code, message in result.stderr) == (1, True), result.stderr
