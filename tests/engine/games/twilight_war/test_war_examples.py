"""The digest's thirteen worked examples."""

from collections import Counter
from itertools import product

import pytest

from engine.core.action import Action
from engine.core.scenario.custom_profiles import learn
from engine.games.twilight_war.messages import Told, Why
from engine.games.twilight_war.rules import placement, stacks
from engine.games.twilight_war.rules.routes import Ways, cost_of
from engine.games.twilight_war.state import amend, atlas, in_pool
from storage.shapes import Terrain
from tests.engine.games.twilight_war.province import (
    AT,
    TERRAIN,
    act,
    end,
    facts_of,
    go,
    mm,
    press,
    put,
    refused,
    spent,
    stuck,
    table,
    until,
    where,
    zone,
)

PANZER = "Panzer division 1"


def test_1_a_counter_is_where_its_centre_is_and_a_border_is_asked_about():
    state = table("operations-german", A=["Infantry"])
    assert [atlas(state).locate(mm(*at)).name for at in ((5, 5), (9.5, 9.5))] == ["A", "X"]
    asking, _ = act(state, Action("move", "Infantry 1", at_mm=mm(10, 5)))
    assert {option.label for option in asking.pending.request.options} == {"A", "B"}
    for name, cost in (("A", 0), ("B", 2)):
        answered, _ = act(state, Action("move", "Infantry 1", at_mm=mm(10, 5)), name)
        assert (where(answered, "Infantry 1"), spent(answered, "Infantry 1")) == (name, cost)


def test_2_the_cheapest_path_is_charged_and_corners_do_not_join():
    state = table("operations-german", A=["Infantry"])
    assert spent(go(state, "Infantry 1", "B"), "Infantry 1") == 2
    assert "D" not in [near.name for near in atlas(state).neighbours("A")]
    state = go(state, "Infantry 1", "D")
    assert (spent(state, "Infantry 1"), [stop.name for stop in state.rules.trip.way]) == (3, ["X", "D"])
    assert spent(press(state, "Infantry 1", "By way of B")[0], "Infantry 1") == 4


def test_3_the_books_panzer_division_spends_its_twelve_points():
    """A line of eight more stops runs from X to an Area that nothing else touches."""
    line = Terrain("rail", line_mm=(AT["X"], mm(5.2, 21.5), mm(19.2, 21.5)))
    halts = [zone(f"H{n}", 5.2 + 2 * n, 21.5, "junction") for n in range(8)]
    far = Terrain("area", "E", outline_mm=(mm(19.6, 20.6), mm(22, 20.6), mm(22, 22), mm(19.6, 22)))
    state = table("operations-german", terrain=(*TERRAIN[:5], *halts, line, far), B=["Panzer division"], A=["FFI team"])
    state = go(state, PANZER, "A", "No ambush")
    state, _ = press(state, PANZER, "Search A", "All found")
    state, _ = press(state, PANZER, "Attack A", "No effect")
    state = go(state, PANZER, "X")
    assert spent(state, PANZER) == 2 + 2 + 1 + 1
    state, _ = act(state, Action("move", PANZER, at_mm=mm(21.6, 21)))
    assert [stop.name for stop in state.rules.trip.way] == [*(f"H{n}" for n in range(8)), "E"]
    assert spent(state, PANZER) == 12
    assert stuck(PANZER, Why.NO_POINTS()) in refused(go, state, PANZER, "A")


def test_4_a_ride_costs_quarters_and_needs_an_uncut_line():
    state = table("operations-german", J=["Infantry"])
    assert spent(go(state, "Infantry 1", "Y"), "Infantry 1") == 5 / 2
    assert spent(go(go(state, "Infantry 1", "X"), "Infantry 1", "Y"), "Infantry 1") == 5 / 2
    amend(state, cuts=(("X", "Y"),))
    ways = Ways(state, "J", german=True).to("Y")
    assert cost_of(ways[0]) == 3 * 4 and not any(way[-1].by_rail for way in ways)
    learn(state, "profiles", "Infantry", "allowance", 2)
    assert stuck("Infantry 1", Why.TOO_FEW_POINTS(cost="2¼ OP", left="2 OP")) in refused(go, state, "Infantry 1", "X")


def test_5_german_stacks():
    state = table("operations-german", X=["Infantry"] * 3 + ["Depot"], D=["Infantry"] * 5)
    assert stacks.overstacks(state, german=True) == []
    assert len(end(state).figures) == 9
    assert list(end(table("operations-german", A=["Infantry"] * 4), "Infantry 2").figures) == [
        f"Infantry {n}" for n in (1, 3, 4)
    ]
    assert stacks.overstacks(table("operations-german", A=["Depot"]), german=True) == [
        Why.TOO_MANY_DEPOTS(place="A", is_area=True)
    ]


def test_6_a_resistance_stack_of_seven_loses_one_of_the_phasing_players():
    seven = ["FFI team"] * 3 + ["FTP team"] * 3 + ["FTP Leader"] + ["Supply"] * 4
    options = end(table("operations-ftp", A=seven)).pending.request.options
    assert [option.label for option in options] == ["FTP Leader 1", "FTP team 1", "FTP team 2", "FTP team 3"]
    assert len(end(table("operations-ftp", A=seven), "FTP team 1").figures) == 10
    legal = end(table("operations-ftp", switches=("only-combat-stacks",), A=seven))
    assert (legal.pending, len(legal.figures)) == (None, 11)


def test_7_a_team_must_begin_with_its_own_leader_or_a_special_team():
    state = table("operations-ffi", A=["FTP Leader", "FFI team"], B=["FFI Leader"])
    assert stuck("FFI team 1", Why.BEGAN_WITHOUT_ACTIVATOR()) in refused(go, state, "FFI team 1", "C")
    state = go(go(state, "FFI Leader 1", "A"), "FFI team 1", "C")
    assert [where(state, name) for name in ("FFI Leader 1", "FFI team 1")] == ["C", "A"]
    state, story = act(
        table("operations-ffi", A=["Special team", "FFI team"]), Action("move", "FFI team 1", at_mm=AT["C"])
    )
    assert [where(state, name) for name in ("Special team 1", "FFI team 1")] == ["A", "C"]
    assert facts_of(story, Told.ACTIVATOR_SHOWN) == [{"profile": "Special team", "place": "A"}]


@pytest.mark.parametrize(
    ("profile", "allowed", "barred"), [("Spy", "AJ", "X"), ("Supply", "B", "C"), ("Fugitive", "BCXY", "ADJ")]
)
def test_8_placement(profile, allowed, barred):
    state = table("placement", A=["Infantry"], B=["FFI team"])
    for name in allowed:
        placed = put(state, profile, name)
        assert (where(placed, f"{profile} 1"), placed.pending) == (name, None)
    for name in barred:
        assert refused(put, state, profile, name)


@pytest.mark.parametrize(("pool", "faults"), [(1, []), (2, [Why.TRACK_SHORT(count=1, kind="fugitive")])])
def test_9_turn_fours_minimums_drop_to_the_pool(pool, faults):
    state = table("placement", B=["FFI team"])
    state.turn = 4
    learn(state, "profiles", "Fugitive", "count", pool)
    for profile, names in {"Spy": "ABC", "Special team": "AA", "Fugitive": "C", "Supply": "BBBBB"}.items():
        for name in names:
            state = put(state, profile, name)
    assert placement.faults(state) == faults
    assert Why.TRACK_TOTAL(count=12) in refused(put, put(state, "Supply", "B"), "Supply", "B")


def test_10_each_spy_in_a_city_succeeds_one_time_in_three():
    state = table("placement", X=["Spy"], Y=["Spy"], J=["Spy"])
    ends = [end(state, (one,), (other,)) for one, other in product(range(1, 7), repeat=2)]
    assert Counter(each.rules.scores.get("espionage", 0) for each in ends) == {0: 16, 2: 8, 3: 8, 5: 4}
    assert all(each.pending is None for each in ends)
    assert list(ends[-1].figures) == ["Spy 3"]


def test_11_a_spy_is_carried_in_and_rolls_from_the_next_turn():
    state = table("operations-ffi", A=["Spy", "FFI team", "FFI Leader"])
    state.turn = 2
    state = go(state, "FFI Leader 1", "X")
    assert (where(state, "Spy 1"), spent(state, "FFI team 1")) == ("X", 1)
    state, failing = until(state, "placement"), 1
    end_anyway = Action("end-phase", call="allow")
    for turn in (3, 4, 5):
        assert state.turn == turn
        failures = [after for face in range(1, 7) if "Spy 1" in (after := act(state, end_anyway, (face,))[0]).figures]
        failing *= len(failures)
        state = until(failures[0], "placement")
    assert (6**3 - failing) * 27 == 19 * 6**3
    assert where(go(table("operations-ffi", A=["Spy", "FFI Leader"]), "FFI Leader 1", "X"), "Spy 1") == "A"


def test_12_a_fugitive_brought_to_an_exit_scores_and_goes_back_to_the_pool():
    state = table("operations-ftp", B=["Fugitive", "FTP Leader", "FTP team"])
    learn(state, "profiles", "Fugitive", "count", 3)
    state = go(state, "FTP team 1", "Y", 4)
    assert (state.rules.scores, spent(state, "FTP team 1"), in_pool(state, "Fugitive")) == ({"ftp": 4}, 1, 3)


def test_13_an_attack_is_charged_and_its_result_is_the_players():
    state = table("operations-german", A=["FFI team", "Infantry"])
    state, story = press(state, "Infantry 1", "Attack A", "Losses or retreats")
    assert spent(state, "Infantry 1") == 1
    words = " ".join(line.text for line in story)
    assert "no supply, so +2" in words and "Players' result: Losses" in words
    assert "strength not entered" in words and "%" not in words
