"""Rules that are easy to bend, named for their lines of the sheets' text."""

from fractions import Fraction

import pytest

from engine.core.action import Action
from engine.core.context import Context
from engine.games.zeds_and_ragers.rules.combat import casualties
from engine.games.zeds_and_ragers.state import COUNTDOWN, OWED
from tests.engine.free_table import at
from tests.engine.games.zeds_and_ragers.town import Town, mark, mm

GRENADE = {"gaps": {"all": {"grenade_range": 10, "kill_zone": 1, "danger_zone": 3, "scatter": 5}}}
KILLS = 1 - Fraction(70, 10**4)  # 70 throws of 4d10 come to 8 or less


@pytest.mark.parametrize(
    ("countdown", "face", "owed"),
    [(0, 2, {"saw a die:0"}), (0, 3, {"saw an infection:-8"}), (2, 3, {"saw an infection:-8", "saw a die:0"})],
    ids=["l431 and l498, a fatal bite", "l444, an infection", "l444 and l469, a second infection"],
)
def test_witnesses_within_12_inches_owe_a_test(countdown, face, owed):
    town = Town(a=("Joe", 0, 0), near=("Joe", 12, 0), far=("Joe", 0, 14)).begin().counted("a", COUNTDOWN, countdown)
    ctx = Context(town.state, [(face,)])
    casualties.bitten(ctx, "a")
    assert [set(ctx.state.figures[name].noted(OWED)) for name in ("near", "far")] == [owed, set()]


def test_l192_a_search_needs_a_mark_unless_our_house_rule_allows_it_anywhere():
    town = Town(mark("search", 9, 0), a=("Joe", 0, 0)).begin()
    assert "Search here" not in town.buttons("a") and town.refusal(Action("search", "a"))
    town = Town(a=("Joe", 0, 0), switches=("search-anywhere",)).begin()
    assert town.press("a", "Search here", (6,), (1,)).rules.resources == {"survivors": 150}


def grenadier(**skills):
    return Town(a=("Joe", 0, 0), z=("Zed", 8, 0), joe={"gear": ["Grenade"], **skills}, homebrew=GRENADE).begin()


def test_l191_a_grenades_odds_count_the_throw():
    town = grenadier(throwing=10)
    assert town.shot("a", "z", "Grenade").kill_chance == KILLS / 2
    assert town.focus("a", "Grenade", at(*mm(8, 0))).targets[0].badge == "50%"
    assert grenadier().focus("a", "Grenade", at(*mm(8, 0))).targets[0].badge == "?"


def test_l191_and_each_way_that_a_miss_may_scatter():
    town = grenadier(throwing=10)
    town.state.homebrew = town.state.homebrew | {"gaps": {"all": GRENADE["gaps"]["all"] | {"scatter": 1}}}
    assert town.shot("a", "z", "Grenade").kill_chance == KILLS
