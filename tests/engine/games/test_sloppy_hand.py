"""A short run of benchmarks/sloppy_hand.py."""

import pytest

from benchmarks.sloppy_hand import trial
from engine.games import find, game_ids


@pytest.mark.parametrize("game_id", [game_id for game_id in game_ids() if find(game_id).has_enemy])
def test_a_sloppy_hand_and_a_faulty_camera_leave_game_and_table_agreeing(game_id):
    tally = trial(game_id, range(1, 2))
    assert (tally["wrong moves"], tally["games apart"]) == (0, 0)
    assert tally["moves"] > 30
    assert tally["questions"] + tally["Done taps"] <= tally["moves"] / 15
