"""A short run of benchmarks/sloppy_hand.py."""

from functools import cache

import pytest

from benchmarks.sloppy_hand import trial
from engine.games import find, game_ids

GAME_IDS = [game_id for game_id in game_ids() if find(game_id).has_enemy]


@cache
def one_game(game_id):
    return trial(game_id, range(1, 2))


@pytest.mark.parametrize("game_id", GAME_IDS)
def test_a_sloppy_hand_and_a_faulty_camera_leave_game_and_table_agreeing(game_id):
    tally = one_game(game_id)
    assert (tally["wrong moves"], tally["games apart"]) == (0, 0)
    assert tally["moves"] > 30


def test_few_moves_need_a_tap():
    """One game has too few moves to give a rate, so they are taken together. The benchmark gives each its own."""
    tallies = [one_game(game_id) for game_id in GAME_IDS]
    assert sum(one["questions"] + one["Done taps"] for one in tallies) <= sum(one["moves"] for one in tallies) / 15
