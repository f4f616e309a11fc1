"""Where two rules meet: arrivals and stacks, ambushes and supplies, draws and Undo."""

from msgspec import structs

from engine.core.action import Action
from engine.core.session.step import step
from engine.core.state import amend
from engine.core.views.seats import lines_for
from engine.games.twilight_war.messages import Told
from tests.engine.games.twilight_war.province import AT, GAME, act, facts_of, go, press, put, spent, table, where


def test_a_stack_moves_with_the_gestapo_that_was_just_put_on_it():
    state = go(put(table("operations-german", A=["Infantry"]), "Gestapo", "A"), "Gestapo 1", "B")
    assert (where(state, "Infantry 1"), where(state, "Gestapo 1"), spent(state, "Infantry 1")) == ("B", "B", 2)


def test_gestapo_that_have_not_ridden_may_be_put_with_another_stack():
    state = put(table("operations-german", A=["Infantry"], D=["Infantry"]), "Gestapo", "A")
    state = go(press(state, "Gestapo 1", "It goes alone")[0], "Gestapo 1", "D")
    assert (where(state, "Infantry 1"), where(state, "Gestapo 1"), state.rules.spent) == ("A", "D", {})


def test_a_german_leader_operates_in_the_phase_that_it_arrives():
    state = go(put(table("operations-german", A=["Infantry"]), "Model", "A"), "Model", "B", 8)
    assert [(where(state, name), spent(state, name)) for name in ("Model", "Infantry 1")] == [("B", 2), ("B", 2)]


def by_way_of_x(state, name, *answers):
    return act(state, Action("move", name, at_mm=AT["D"]), "X", "Ambush", *answers)


def test_a_supply_that_waits_at_the_end_of_a_move_is_no_help_in_an_ambush_on_the_way():
    state = table("operations-ffi", A=["FFI Leader", "FFI team"], X=["Infantry"], D=["Supply"])
    state, story = by_way_of_x(state, "FFI team 1", "No effect")
    [facts] = facts_of(story, Told.UNSUPPLIED_STRENGTH)
    assert facts["modifier"] == Told.SUPPLY_MODIFIER(germans_attack=True).key
    assert (where(state, "FFI team 1"), spent(state, "FFI team 1")) == ("D", 3)


def test_a_face_up_leader_is_captured_in_an_ambush_on_the_way_and_its_fugitive_is_lost_in_secret():
    state = table("operations-ffi", A=["Fugitive", "FFI Leader"], X=["Infantry"])
    state = press(state, "FFI Leader 1", "Turn it face up")[0]
    state, _ = by_way_of_x(state, "FFI Leader 1", "Losses, with a * result")
    assert (state.rules.captured, list(state.figures)) == (("FFI Leader",), ["Infantry 1"])

    state = table("operations-german", A=["Fugitive", "FFI Leader", "Infantry"])
    state = press(press(state, "FFI Leader 1", "Turn it face up")[0], "Infantry 1", "Attack A")[0]
    state, lines = step(GAME, state, Action("answer", numbers=(2,)))
    assert list(state.figures) == ["Infantry 1"]
    assert ["Fugitive" in str(lines_for(lines, seat)) for seat in ("allied", "german")] == [True, False]


def test_a_counter_that_is_refused_in_the_germans_phase_is_not_named_to_them():
    border_mm = (AT["J"][0], AT["A"][1])
    state, _ = step(GAME, table("operations-german"), Action("add", tool="Spy", at_mm=border_mm))
    _, lines = step(GAME, state, Action("answer", numbers=(0,)))
    assert ["Spy is not placed" in str(lines_for(lines, seat)) for seat in ("host", "german")] == [True, False]


def hand(seed, step_id, action, seat, players=4):
    state = structs.replace(table(step_id, players=players), seed=seed)
    amend(state, deck=tuple(range(1, 66)))
    return step(GAME, state, action)[0].rules.hands[seat]


def test_a_tile_that_was_seen_and_given_back_by_undo_does_not_go_to_the_next_player():
    draw = Action("draw-tile")
    assert sum(hand(n, "tiles-ftp", draw, "ftp") == hand(n, "tiles-german", draw, "german") for n in range(20)) < 4


def test_a_deal_for_more_players_does_not_hand_on_what_the_germans_saw():
    def dealt(players):
        state = table("plan", players=players)
        return act(state, Action("invasion"), 1, 10, 5)[0].rules.hands

    assert dealt(2)["german"] != dealt(4)["ffi"]
