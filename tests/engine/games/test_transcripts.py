"""Stored whole games, played again through the rules."""

import pytest

from engine.games import find, game_ids
from tests.engine.transcribing import FOLDER, actions_in, transcript

PATHS = sorted(FOLDER.glob("*.txt"))


@pytest.mark.parametrize("path", PATHS, ids=lambda path: path.stem)
def test_the_same_actions_tell_the_same_story(path):
    text = path.read_text("utf-8")
    game_id, scenario, seed = text.splitlines()[0].split()
    assert transcript(find(game_id), scenario, int(seed), actions_in(text)).splitlines() == text.splitlines()


@pytest.mark.parametrize("game_id", game_ids())
def test_every_rulebook_has_whole_games(game_id):
    texts = [path.read_text("utf-8") for path in PATHS if path.name.startswith(game_id)]
    assert sum("the stage is over" in text for text in texts) >= 2
