"""A player of the enemy has a seat only by a house rule, and may do little from it."""

import pytest
from msgspec import structs

from engine.core.action import Action, Kind
from engine.core.game import HOST
from engine.core.kit.seating import EnemySeating
from engine.core.messages import CoreReason
from engine.core.session.resuming import new_game
from engine.games.twilight_world.game import GAME

NAMES, REFUSAL = {HOST: "Heroes", "boss": "The boss"}, CoreReason.HOSTS_ONLY()
SEATING = EnemySeating(GAME.rules, "boss", NAMES, REFUSAL)


@pytest.fixture(scope="module")
def state():
    return new_game(GAME, 1)


def test_the_switch_opens_the_enemys_seat(state):
    assert SEATING.seats(state) == {HOST: "Host"}
    assert SEATING.seats(structs.replace(state, switches=frozenset({"boss"}))) == NAMES


def test_the_enemys_player_moves_only_the_enemy(state):
    by_automatic = {GAME.rules.is_automatic(state, figure): name for name, figure in state.figures.items()}
    zombie, hero = by_automatic[True], by_automatic[False]
    for action in (Action(Kind.MOVE, zombie), Action(Kind.ALLOW, zombie)):
        assert SEATING.forbids(state, "boss", action) is None
    for action in (Action(Kind.MOVE, hero), Action(Kind.REMOVE, zombie), Action(Kind.NEW_GAME)):
        assert SEATING.forbids(state, "boss", action) == REFUSAL
        assert SEATING.forbids(state, HOST, action) is None
