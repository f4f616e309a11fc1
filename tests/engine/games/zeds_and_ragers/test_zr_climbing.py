"""A climb is made by putting the miniature where it ends."""

import pytest

from engine.core.action import Action
from engine.games.zeds_and_ragers.messages import Told, Why
from engine.games.zeds_and_ragers.rules import board
from engine.games.zeds_and_ragers.state import FIRM, MAY_SHIFT, NERVE
from tests.engine.free_table import at
from tests.engine.games.zeds_and_ragers.town import CONFIRM, Town, box, line, mm, refused_for

SHED, VAN = box("building", (1, 7), (-3, 3), "shed", 60), box("vehicle", (1, 7), (-3, 3), "van", 45)
WALL = line("wall", (1, -39.3), (1, 39.3), name="wall")


def town_with(*things, **figures):
    return Town(*things, **{"a": ("Joe", 0, 0)} | figures).begin(zombies=0)


def deck(town):
    return board.board_of(town.state).level_of(town["a"])


@pytest.mark.parametrize(("piece", "ends_on"), [(SHED, "shed"), (VAN, "van"), (WALL, "")])
def test_a_miniature_put_just_past_the_edge_has_climbed_for_three_points(piece, ends_on):
    town = town_with(piece).go("a", 2.5, 0.5)
    assert town.is_at("a", 2.5, 0.5) and (deck(town), town.pool(), town.state.orders) == (ends_on, 6, ())
    town.go("a", -0.5, 0)
    assert town.is_at("a", -0.5, 0) and (deck(town), town.pool()) == ("", 3)


@pytest.mark.parametrize("piece", [SHED, VAN, WALL])
def test_a_climb_starts_at_the_edge_ends_near_it_and_takes_the_whole_activation(piece):
    assert refused_for(town_with(piece).cannot_go("a", 5, 0), Why.NEEDS_A_CLIMB)
    assert refused_for(town_with(piece, a=("Joe", -3, 0)).cannot_go("a", 2, 0), Why.NEEDS_A_CLIMB)
    assert refused_for(town_with(piece).go("a", 0, 0.5).cannot_go("a", 2, 0.5), Why.NEEDS_A_CLIMB)


def test_one_who_can_walk_in_is_indoors_and_not_on_the_roof():
    town = town_with(SHED, line("door", (1, -1), (1, 1))).go("a", 2.5, 0)
    assert (deck(town), town.pool()) == ("", 7)


def test_a_miniature_put_two_storeys_up_is_ordered_back_until_it_has_climbed_both():
    town = town_with(box("building", (1, 7), (-3, 3), "flats", 100)).go("a", 2, 0)
    assert town.is_at("a", 0, 0) and town.state.orders[0].to_mm == at(0, 0)
    assert deck(town.act(CONFIRM).go("a", 2, 0)) == "flats" and town.pool() == 3


def test_players_may_allow_a_miniature_onto_a_vehicle():
    town = town_with(VAN, a=("Joe", -9, 0))
    assert town.cannot_go("a", 4, 0).overrulable
    assert deck(town.act(Action("allow", "a", at_mm=at(*mm(4, 0))))) == "van"


@pytest.mark.parametrize(("x", "is_grabbed"), [(5, True), (5.1, False)])
def test_a_zombie_grabs_one_who_lands_within_two_inches(x, is_grabbed):
    grabs = town_with(WALL, z=("Zed", x, 0)).go("a", 2, 0).events(Told.GRABBED)
    assert grabs == ([{"zombie": "z", "figure": "a"}] if is_grabbed else [])


def test_one_who_has_gone_firm_neither_climbs_nor_dives():
    town = town_with(SHED)
    assert {"Climb onto shed", "Dive"} <= town.buttons("a").keys()
    town.state.put(town["a"].noting(NERVE, (FIRM,)))
    assert not {"Climb onto shed", "Dive"} & town.marked("a", MAY_SHIFT).buttons("a").keys()
