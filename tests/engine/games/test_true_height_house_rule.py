"""True height in place of a rulebook's own sight."""

import pytest

from engine.core.action import Question
from engine.core.position import Placement, Position
from engine.core.scenario.loading import set_out
from engine.games import find
from storage.shapes import Mat, Terrain

GAMES = pytest.mark.parametrize("game_id", ["borrowed-time", "zeds-and-ragers", "twilight-world"])


def piece(kind, west, east, height_mm):
    return Terrain(kind, outline_mm=((west, 0), (east, 0), (east, 300), (west, 300)), height_mm=height_mm)


def shot(game_id, *terrain, is_on, on=""):
    game = find(game_id)
    figures = next(iter(game.scenarios().values())).figures
    profiles = game.catalogue.profiles({})
    hero = next(figure.profile for figure in figures if not profiles[figure.profile])
    zombie = next(name for name, is_enemy in profiles.items() if is_enemy)
    placed = Placement(hero, "hero", at_mm=(100, 150), on=on), Placement(zombie, "z", at_mm=(300, 150))
    position = Position(game_id, Mat(600, 600), terrain, placed, switches=("true-height",) if is_on else ())
    state = set_out(game, position, "table")
    ruling = game.combat.rule_shot(state, state.figures["hero"], state.figures["z"], None)
    target = game.presenter.focus(state, "host", Question("hero")).targets[0]
    assert (ruling.hidden is not None, target.side_view is not None) == (is_on, is_on)
    return ruling.sight, ruling.obstructed_by


@GAMES
def test_a_low_wall_gives_cover_where_the_book_has_it_block(game_id):
    wall = piece("wall", 260, 265, 20)
    assert shot(game_id, wall, is_on=False)[0] == "blocked"
    assert shot(game_id, wall, is_on=True) == ("obscured", ("wall",))


@GAMES
def test_a_tall_hedge_blocks_unless_it_is_seen_over_from_a_roof(game_id):
    hedge, house = piece("hedge", 180, 190, 40), piece("building", 20, 115, 70)
    assert shot(game_id, hedge, is_on=False)[0] != "blocked"
    assert shot(game_id, hedge, is_on=True)[0] == "blocked"
    assert shot(game_id, hedge, house, is_on=True, on="building") == ("clear", ())
