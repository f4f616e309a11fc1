import random

import pytest
from msgspec import structs

from engine.core.action import Action, Question
from engine.core.session.resuming import new_game
from engine.core.session.settings import Settings
from engine.core.sync.cameras import Seen
from engine.games import find
from engine.games.twilight_war.messages import Told, Why
from engine.games.twilight_war.rules import placement
from engine.games.twilight_war.state import DISRUPTED, FACE_UP, amend, atlas
from engine.referee import Referee
from tests.engine.games.twilight_war.province import (
    AT,
    GAME,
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
)


def test_a_turn_walks_through_nine_phases_and_the_last_names_no_winner():
    state, _ = act(new_game(GAME, 1), Action("start"))
    state, story = act(state, Action("invasion", numbers=(0,)))
    assert state.rules.step == "placement" and [len(hand) for hand in state.rules.hands.values()] == [5, 5]
    while state.stage == "play":
        state, more = act(state, Action("end-phase", call="allow"))
        story += more
    phases = [facts["phase"] for facts in facts_of(story, Told.PHASE_BEGUN)]
    assert phases == [1, 2, 3, 4, 5, 6, 6, 7, 8, 9, 9] * 3
    assert len(facts_of(story, Told.INVASION_LANDED)) == 1
    assert (state.turn, state.winner) == (3, None)
    [tally] = facts_of(story, Told.GAME_ENDED)
    assert (tally["espionage"], tally["target"], tally["is_met"]) == (0, 3, False)


@pytest.mark.parametrize("seed", range(5))
def test_a_map_traced_by_a_shaky_finger_has_the_same_links(seed):
    luck = random.Random(seed)

    def shaken(points_mm):
        return tuple((x + luck.uniform(-2.4, 2.4), y + luck.uniform(-2.4, 2.4)) for x, y in points_mm)

    traced = [structs.replace(p, outline_mm=shaken(p.outline_mm)) for p in TERRAIN[:4]]
    rail = structs.replace(TERRAIN[-1], line_mm=shaken(TERRAIN[-1].line_mm))
    neat, shaky = (atlas(table("plan", terrain=t)) for t in (TERRAIN, (*traced, *TERRAIN[4:7], rail)))
    assert (shaky.borders, list(shaky.rails)) == (neat.borders, [("J", "X"), ("X", "Y")])
    without_city = atlas(table("plan", terrain=tuple(traced)))
    assert without_city.borders == [("A", "B"), ("A", "C"), ("B", "D"), ("C", "D")]


def test_adjacency_rails_and_costs_can_be_edited():
    state, _ = act(
        table("operations-german", A=["Infantry"], J=["Infantry"]), Action("map", tool="open", at_mm=AT["D"])
    )
    state, _ = act(state, Action("map", tool="adjacent", at_mm=AT["A"]))
    assert spent(go(state, "Infantry 1", "D"), "Infantry 1") == 2
    assert spent(go(act(state, Action("map", tool="cost"), 5)[0], "Infantry 1", "D"), "Infantry 1") == 5
    state, _ = act(state, Action("map", tool="open", at_mm=AT["J"]))
    state, _ = act(state, Action("map", tool="rail", at_mm=AT["Y"]))
    assert spent(go(state, "Infantry 2", "Y"), "Infantry 2") == 2.25


def test_the_reach_shown_is_what_a_move_is_allowed():
    state = go(table("operations-german", A=["Infantry"]), "Infantry 1", "D")
    shapes = GAME.presenter.focus(state, "host", Question("Infantry 1")).shapes
    shown = {atlas(state).locate(shape.spot_mm).name: shape.label for shape in shapes if shape.spot_mm}
    assert shown == {"A": "3 OP", "B": "2 OP", "C": "2 OP", "X": "1 OP", "Y": "1 OP", "J": "3 OP"}
    for name, label in shown.items():
        assert spent(go(state, "Infantry 1", name), "Infantry 1") == 3 + int(label[0])


def test_an_unknown_allowance_is_asked_for_once():
    state = go(table("operations-german", A=["Engineers"], C=["Engineers"]), "Engineers 1", "B", 3)
    assert stuck("Engineers 1", Why.TOO_FEW_POINTS(cost="2 OP", left="1 OP")) in refused(go, state, "Engineers 1", "A")
    assert go(state, "Engineers 2", "X").pending is None


def test_a_move_that_an_answer_makes_illegal_is_dropped_and_the_number_kept():
    state, story = act(table("operations-german", A=["Engineers"]), Action("move", "Engineers 1", at_mm=AT["B"]), 1)
    assert (state.pending, where(state, "Engineers 1")) == (None, "A") and "it has 1 OP left" in story[-1].facts[
        "reasons"
    ]
    assert spent(go(state, "Engineers 1", "X"), "Engineers 1") == 1


def test_one_stack_finishes_before_the_next_begins():
    state = go(go(table("operations-german", A=["Infantry"], C=["Infantry"]), "Infantry 1", "B"), "Infantry 2", "D")
    assert stuck("Infantry 1", Why.FINISHED()) in refused(go, state, "Infantry 1", "A")


def test_a_stack_moves_as_one_and_is_split_on_the_tablet():
    state = table("operations-german", A=["Infantry"] * 3)
    whole = go(state, "Infantry 3", "B")
    assert {(where(whole, name), spent(whole, name)) for name in whole.figures} == {("B", 2)}
    split = go(press(state, "Infantry 2", "It stays behind")[0], "Infantry 3", "B")
    assert [where(split, name) for name in split.figures] == ["B", "A", "B"]
    assert where(go(split, "Infantry 2", "C"), "Infantry 2") == "C"


def test_a_stack_follows_its_top_tag_but_for_those_that_the_camera_sees_left_behind(tmp_path):
    referee = Referee(Settings(str(tmp_path), GAME.id), find)
    state = table("operations-german", A=["Infantry"] * 3)
    state.figures = {name: structs.replace(f, tag=10 + n) for n, (name, f) in enumerate(state.figures.items())}
    referee.session.state = state
    for seen in ({12: "A"}, {12: "B"}, {12: "D", 10: "B"}):
        referee.observe({tag: Seen(AT[name], 90) for tag, name in seen.items()}, 1.0)
    state, view = referee.session.state, referee.views()["host"]
    assert [(where(state, name), spent(state, name)) for name in state.figures] == [("B", 2), ("D", 4), ("D", 4)]
    assert ([f.stacked for f in view.figures], view.disputes, view.put_back) == ([1, 0, 2], (), ())


def test_a_path_past_the_enemy_is_chosen_and_an_ambush_halts_it():
    state = table("operations-ffi", A=["FFI Leader", "FFI team"], X=["Infantry"])
    assert spent(go(state, "FFI team 1", "D", "B"), "FFI team 1") == 4
    found = go(state, "FFI team 1", "D", "X", "Searched: found")
    assert (where(found, "FFI team 1"), found.figures["FFI team 1"].count(FACE_UP)) == ("D", 1)
    halted = go(state, "FFI team 1", "D", "X", "Ambush", "Losses or retreats")
    assert (where(halted, "FFI team 1"), spent(halted, "FFI team 1")) == ("X", 1)


def test_teams_led_by_a_special_team_need_consent_score_nothing_and_rest():
    state = table("operations-allied", players=3, A=["Fugitive", "FFI Leader", "FFI team", "Special team"])
    assert act(state, Action("move", "Special team 1", at_mm=AT["B"]))[0].pending.request.seat == "ffi"
    assert where(go(state, "Special team 1", "B", "No"), "FFI team 1") == "A"
    state = go(state, "Special team 1", "B", "Yes")
    assert [where(state, name) for name in state.figures] == ["A", "B", "A", "B"]
    state, _ = press(state, "Special team 1", "Sabotage X to Y", "It is cut")
    assert (state.pending, state.rules.scores, state.rules.cuts) == (None, {}, (("X", "Y"),))
    assert stuck("FFI team 1", Why.ALREADY_LED()) in refused(go, end(state), "FFI team 1", "D")


def test_sabotage_scores_what_the_players_enter_and_a_repair_mends_it():
    state = table("operations-ftp", B=["FTP Leader", "FTP team"], Y=["Infantry"])
    state, _ = press(state, "FTP team 1", "Sabotage X to Y", "It is cut", 2)
    assert (state.rules.scores, spent(state, "FTP team 1")) == ({"ftp": 2}, 2)
    state, _ = press(until(state, "operations-german"), "Infantry 1", "Repair X to Y", "It is mended")
    assert (state.rules.cuts, spent(state, "Infantry 1")) == ((), 3)


def test_a_spy_needs_the_allies_consent_and_a_location_of_its_own():
    state = table("operations-ffi", players=3, A=["Spy", "FFI Leader", "FFI team"], C=["Spy"])
    assert [where(go(state, "FFI team 1", "B", word), "Spy 1") for word in ("Yes", "No")] == ["B", "A"]
    assert where(go(state, "FFI team 1", "C"), "Spy 1") == "A"


@pytest.mark.parametrize(("switches", "scores"), [((), {"ffi": 3}), (("combat-escort",), {})])
def test_a_lone_leader_escorts_fugitives_unless_the_switch_says_not(switches, scores):
    state = table("operations-ffi", switches=switches, B=["Fugitive", "FFI Leader"])
    assert go(state, "FFI Leader 1", "Y", *[3] * len(scores)).rules.scores == scores


def test_when_an_escort_dies_a_spy_flees_or_on_a_star_is_captured():
    state = table("operations-german", A=["Spy", "Fugitive", "FFI team", "Infantry"])
    fled, _ = press(press(state, "Infantry 1", "Attack A", "Losses or retreats")[0], "FFI team 1", "Eliminated", "C")
    assert (list(fled.figures), where(fled, "Spy 1")) == (["Infantry 1", "Spy 1"], "C")
    starred, _ = press(state, "Infantry 1", "Attack A", "Losses, with a * result")
    caught = end(press(starred, "FFI team 1", "Eliminated")[0])
    assert (caught.rules.step, caught.rules.captured) == ("interrogation", ("Spy",))
    assert act(caught, Action("interrogate", tool="Spy"), "Out of the game for good")[0].rules.lost == ("Spy",)


def test_only_a_face_up_leader_is_captured_on_a_star():
    state, _ = press(
        table("operations-german", A=["FFI Leader", "FTP Leader", "Infantry"]), "FTP Leader 1", "Turn it face up"
    )
    assert press(state, "Infantry 1", "Attack A", "Losses, with a * result")[0].rules.captured == ("FTP Leader",)


@pytest.mark.parametrize("landed", [False, True])
def test_a_disrupted_german_sits_out_its_phase_and_recovers_but_on_the_invasion_turn(landed):
    state, _ = press(table("operations-german", A=["Infantry"]), "Infantry 1", "Disrupted")
    amend(state, landed=landed)
    assert stuck("Infantry 1", Why.DISRUPTED()) in refused(go, state, "Infantry 1", "B")
    assert end(state).figures["Infantry 1"].count(DISRUPTED) == landed


def test_gestapo_ride_with_one_stack():
    state = go(table("operations-german", A=["Gestapo", "Infantry"], B=["Infantry"]), "Infantry 1", "B")
    state = go(press(state, "Infantry 1", "It stays behind")[0], "Infantry 2", "D")
    assert [where(state, name) for name in ("Gestapo 1", "Infantry 2")] == ["B", "D"]


def test_the_set_up_is_checked():
    state = table("set-up-ffi", A=["FTP team"], B=["FFI team"])
    assert Why.SECOND_TEAM(place="A") in refused(put, state, "FFI team", "A")
    assert Why.TEAM_OUTSIDE_AREA() in refused(put, state, "FFI team", "X")
    assert Why.LEADER_ALONE() in refused(put, state, "FFI Leader", "A")
    assert Why.WRONG_FORCE(side="FFI", needed=6, teams=1, leaders=1) in refused(end, put(state, "FFI Leader", "B"))
    assert put(table("set-up-ffi", switches=("team-each",), A=["FTP team"]), "FFI team", "A")
    germans = table("set-up-german", A=["Model"], X=["Depot", "Depot"])
    assert placement.faults(germans) == [
        Why.DEPOT_MISPLACED(),
        Why.ARRIVES_LATER(figure="Model"),
        Why.TOO_MANY_DEPOTS(place="X", is_area=False),
    ]


def test_a_recruit_in_a_german_area_prompts_a_search_and_the_set_caps_the_counters():
    state = table("recruitment-ffi", A=["Infantry"])
    assert put(state, "FFI team", "A").pending.request.seat == "german"
    state, _ = act(put(state, "FFI team", "B"), Action("number", "FFI team 1", tool="count"), 1)
    assert Why.POOL_EMPTY(profile="FFI team") in refused(put, state, "FFI team", "B")


@pytest.mark.parametrize(
    ("players", "order"), [(2, "allied german"), (3, "allied ffi german"), (4, "allied ffi ftp german")]
)
def test_each_player_plays_tiles_and_then_may_draw_one(players, order):
    state = act(act(new_game(GAME, 1), Action("start"))[0], Action("players", numbers=(players,)))[0]
    state = until(act(state, Action("invasion"), 5, "Dunes", 20, 8)[0], "tiles-allied")
    assert len({tile for hand in state.rules.hands.values() for tile in hand}) == 5 * players
    if players < 4:
        assert Why.HAND_FULL(count=5) in refused(act, state, Action("draw-tile"))
    for seat in order.split():
        played, *kept = state.rules.hands[seat]
        state = act(act(state, Action("play-tile", numbers=(played,)))[0], Action("draw-tile"))[0]
        assert len(state.rules.hands[seat]) == 5 and set(kept) < set(state.rules.hands[seat])
        assert refused(act, state, Action("draw-tile")) and refused(act, state, Action("play-tile", numbers=kept[:1]))
        state = end(state)
    assert state.rules.step == "operations-german"


def test_it_does_not_start_without_a_map_and_refuses_places_off_it():
    assert Why.NO_MAP() in refused(act, new_game(GAME, 1, "open-table"), Action("start"))
    state = table("operations-german", A=["Infantry"])
    assert Why.NOT_IN_A_LOCATION() in refused(act, state, Action("move", "Infantry 1", at_mm=mm(-1.5, 5)))


def test_numbers_for_a_misspelt_location_are_pointed_out():
    state = new_game(GAME, 1)
    assert GAME.presenter.review(state) == []
    state.homebrew = {**state.homebrew, "places": {"Tilac": {"value": 4}}}
    assert 'Did you mean "Tillac"' in GAME.presenter.review(state)[0]
