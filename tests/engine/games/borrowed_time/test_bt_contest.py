"""What makes the game a contest: the Director's judgement, its handicaps, and the open table's goal."""

import pytest

from engine.games.borrowed_time.data import book
from engine.games.borrowed_time.messages import Told
from tests.engine.free_table import at, box, mark
from tests.engine.games.borrowed_time.street import ANYA, END, Street
from tests.engine.games.borrowed_time.test_bt_director import TOWER, bought

SUPPLY_RUN = {"goal": "supply-run", "ambulance": "truck"}


@pytest.mark.parametrize(("alley_mm", "wanted"), [(100, ["Horde"]), (900, ["Shambler", "Shambler"])])
def test_a_horde_is_bought_only_where_it_would_arrive_in_time(alley_mm, wanted):
    street = Street(mark("spawn", 120, 0), mark("edge-spawn", -alley_mm, 0), g=("Grizz", 0, 0)).start()
    street.state.by_hand = ()
    assert bought(street.amend(threat=9), 5)[:2] == wanted


def test_nothing_is_bought_that_would_come_after_the_end():
    street = Street(mark("edge-spawn", -900, 0), g=("Grizz", 0, 0)).start()
    assert bought(street.amend(threat=10), 7) == [] and street.events(Told.HEAT_UNSPENT) == [{"heat": 7}]


def test_a_horde_too_far_from_the_stairs_is_bought_to_climb_the_wall():
    scenario = {"goal": "rooftop", "max_threat": 15}
    street = Street(*TOWER, mark("edge-spawn", -900, 250), scenario=scenario, g=("Grizz", -250, 250)).start()
    assert bought(street.amend(breached=True, signal_round=1), 7) == ["Horde", "Crumbling Facade"]


@pytest.mark.parametrize(
    ("switches", "shamblers"), [((book.EASIER_DIRECTOR,), 0), ((), 1), ((book.HARDER_DIRECTOR,), 2)]
)
def test_the_easier_and_harder_directors(switches, shamblers):
    street = Street(mark("spawn", 500, 0), switches=switches, g=("Grizz", 0, 0)).start()
    assert bought(street, 2) == ["Shambler"] * shamblers


def test_the_supply_run_is_won_with_every_crate_loaded():
    marks = mark("search", 0, 0, "shed"), mark("search", 0, 10, "yard"), mark("objective", 0, 0, "truck")
    street = Street(*marks, scenario=SUPPLY_RUN, a=(ANYA, 0, 0)).start()
    for place in ("shed", "yard"):
        assert street.state.winner is None
        street.press("a", f"Search {place}", (4,) * 4, "Junk").press("a", "Load the Supply Crate").next_round()
    assert street.state.winner == "survivors"


def test_a_stash_under_the_players_own_terrain_is_searched_by_touching_that():
    things = box("vehicle", (12.5, 200), (-50, 50)), mark("search", 100, 0, "shed"), mark("objective", -500, 0, "truck")
    assert "Search shed" in Street(*things, scenario=SUPPLY_RUN, a=(ANYA, 0, 0)).start().buttons("a")


@pytest.mark.parametrize(("marks", "winner"), [((), "survivors"), ((mark("search", 300, 0),), "zombies")])
def test_only_a_table_with_nothing_to_fetch_is_won_by_lasting(marks, winner):
    street = Street(*marks, mark("objective", 0, 0, "truck"), scenario=SUPPLY_RUN, a=(ANYA, 0, 0)).start()
    assert street.amend(threat=11).act(END).state.winner == winner


def test_the_automatic_player_guards_its_runner():
    marks = mark("search", 900, 0, "shed"), mark("objective", 0, 0, "truck")
    street = Street(*marks, scenario=SUPPLY_RUN, leo=("Leo", 300, 0), g=("Grizz", 0, 0)).start()
    move = street.game.rules.suggest(street.state)
    assert move.figure == "g" and move.at_mm[0] > at(100, 0)[0]
