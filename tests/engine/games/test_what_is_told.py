"""What the page shows is true, in every game."""

import random
import shutil
from itertools import islice

import pytest

from engine.core.action import Action, Question
from engine.core.session.settings import Settings
from engine.core.session.simulation import played
from engine.core.session.step import step
from engine.core.views.undo_caption import NAMES
from engine.games import find
from engine.referee import Referee

FREE_GROUND = ("borrowed-time", "anyaral", "zeds-and-ragers", "dust-and-wire")


def opened(folder, game_id):
    return Referee(Settings(str(folder), game_id, seed=2), find)


def play(referee, actions):
    for action, _ in islice(played(referee.session.game, referee.session.state), actions):
        referee.act(action)
        yield action


@pytest.mark.parametrize("game_id", FREE_GROUND)
def test_the_very_edge_of_the_shaded_reach_can_be_tapped(game_id, tmp_path):
    referee, luck, taps = opened(tmp_path, game_id), random.Random(1), 0
    for _ in play(referee, 60):
        game, state = referee.session.game, referee.session.state
        if state.stage != "play" or taps > 40 or (action := referee.suggest()).kind != "move":
            continue
        for shape in referee.ask("host", Question(action.figure)).shapes:
            edge_mm = [at_mm for ring in shape.rings_mm for at_mm in ring if shape.style == "reach"]
            for at_mm in luck.sample(edge_mm, min(len(edge_mm), 8)):
                step(game, state, Action("move", action.figure, at_mm=at_mm))
                taps += 1
    assert taps > 15


@pytest.mark.parametrize("game_id", ["twilight-world", *FREE_GROUND])
def test_undo_says_what_it_takes_back_in_words_that_the_players_have_read(game_id, tmp_path):
    referee = opened(tmp_path, game_id)
    for action in play(referee, 40):
        caption = referee.views()["host"].undo.detail.removeprefix(f"{action.figure}: ").removesuffix("…")
        told = [line.text for entry in referee.session.recent for line in entry.lines]
        assert caption.lower() in (*NAMES.values(), "the last action") or any(caption in text for text in told)


def test_the_list_to_put_the_table_back_outlives_restarts_until_it_is_done(tmp_path):
    referee = opened(tmp_path, "twilight-world")
    next(action for action in play(referee, 99) if action.kind == "move")
    referee.act(Action("undo"))
    listed = referee.views()["host"].put_back
    assert listed
    for _ in range(2):
        referee = opened(tmp_path, "twilight-world")
        assert referee.views()["host"].put_back == listed
    referee.act(Action("tidied"))
    assert (opened(tmp_path, "twilight-world").views()["host"].put_back, list(tmp_path.glob("*.json"))) == ((), [])


def test_a_damaged_note_of_the_table_costs_only_its_list(tmp_path):
    referee = opened(tmp_path, "twilight-world")
    next(action for action in play(referee, 99) if action.kind == "move")
    referee.act(Action("undo"))
    next(tmp_path.glob("*.table.json")).write_text('{"left": 3')
    assert opened(tmp_path, "twilight-world").session.state == referee.session.state


def test_the_stored_sample_of_a_note_gives_its_list(tmp_path, fixtures):
    folder = shutil.copytree(fixtures / "put-back", tmp_path / "saves")
    assert [task.text for task in opened(folder, "twilight-world").views()["host"].put_back] == ["Ashlee: 6 south"]
