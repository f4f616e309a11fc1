"""Forces, players' own numbers, Objects, vehicles, frugin and boats."""

import pytest
from msgspec import structs

from engine.core.action import Action
from engine.core.position import Placement
from engine.core.scenario.fitting import compose
from engine.core.scenario.loading import set_out
from engine.games import find
from engine.games.anyaral.messages import Told, Why
from engine.games.anyaral.rules import board, forces
from engine.games.anyaral.rules.combat import combat_phase, melee
from engine.games.anyaral.rules.travel import boats
from engine.games.anyaral.state import MARKERS, MEDIUM, movement_mm, size_of
from storage.errors import InputError
from tests.engine.free_table import at, box, mark
from tests.engine.games.anyaral.skirmish import DONE, Skirmish, causes, profile, stones

FAR = ("Militia", 900, 900, "rival")
RIVER = box("deep-water", (-900, 900), (0, 300))


def steamboat(south=100):
    """It heads east."""
    return box("steamboat", (100, -100), (south, south + 90), "the Otter")


def reviewed(table):
    return " ".join(table.game.presenter.review(table.state))


def test_the_review_checks_points_an_elite_and_one_culture():
    table = Skirmish(
        scenario={"points": 30}, a=("Militia", 0, 0), b=("Abrok", 50, 0), c=("Setir Skerrat", 99, 0), d=FAR
    )
    for warning in ("32.5 of 30 points", "2.5 over", "needs an Elite", "Dhogu, Empire and Kedashi"):
        assert warning in reviewed(table)
    assert "Dhogu are Allies" in reviewed(Skirmish(a=("Reynad", 0, 0), b=("Dhogu Bow", 50, 0)))
    assert "unlike b." in reviewed(Skirmish(scenario={"groups": True}, a=("Warden", 0, 0), b=("Guard", 200, 0)))


def test_the_shipped_forces_are_legal_equal_and_marked_as_ours():
    game = find("anyaral")
    for scenario in game.scenarios().values():
        table = Skirmish()
        table.state = set_out(game, scenario, "")
        assert [line.count("170 of 170 points") for line in game.presenter.review(table.state)] == [1, 1]
        assert "Our numbers" in table.focus("Warden").lines[-1]


def test_a_wild_force_of_the_players_own_replaces_the_scenarios():
    game = find("anyaral")
    scenario = game.scenarios()["open-table"]
    position = compose(game, scenario, scenario.table, figures=[Placement("Seldoath", side="wild")])
    assert [figure.profile for figure in position.figures if figure.side == "wild"] == ["Seldoath"]
    assert len(position.figures) == 8


def test_an_unknown_range_gives_no_odds():
    table = Skirmish(weapons={"Derak": {"stones": 2}}, a=("Guard", 0, 0), b=("Guard", 90, 0, "rival"))
    assert table.shot("a", "b", "Derak").kill_chance is None


def test_wild_creatures_are_friends_only_by_name_or_favour():
    names = ("Tahela", "Wild Tahela Jenta", "Wild Belan", "Grimblar")
    profiles = {name: profile(culture="Wild Creatures") for name in names}
    profiles["Grimblar"]["friends"] = ["Tahela"]
    table = Skirmish(profiles=profiles, **{name: (name, 50 * n, 0) for n, name in enumerate(names)})
    assert [forces.are_friends(table.state, table["Tahela"], table[name]) for name in names[1:]] == [True, False, True]
    assert not forces.are_friends(table.state, table["Wild Belan"], table["Wild Tahela Jenta"])


def test_a_missing_number_is_asked_for_once_and_never_taken_as_zero():
    priest = {"movement": 6, "combat": 2, "support": 0, "save": 6, "leadership": "Captain", "selects": 2}
    table = Skirmish(profiles={"Priest": priest}, a=("Priest", 0, 0), b=("Guard", 100, 0), c=FAR)
    assert "at least 20 points" in reviewed(table) and "2 missing numbers" in reviewed(table)
    table.start(30, 4, ["Player"]).move("a", 0, 50)
    assert (table.state.learned, table.ready()) == ({"profiles": {"Priest": {"cost": 30, "command": 4}}}, {"a", "b"})
    assert table.draw("Combat").draw("Combat").asked.kind == "counters"


@pytest.mark.parametrize(
    ("entry", "told"),
    [(profile(abilities=["Dodg"]), 'profile "Odd": there is no ability "Dodg"'), ({"movement": 6}, "combat")],
)
def test_a_bad_profile_is_named(entry, told):
    with pytest.raises(InputError, match=told):
        Skirmish(profiles={"Odd": entry})


def test_every_entry_of_the_book_can_be_copied_through_its_form():
    game = find("anyaral")
    copies = {
        section: {f"My {name}": {k: v for k, v in entry.items() if v is not None} for name, entry in named.items()}
        for section, named in game.catalogue.book().items()
    }
    game.catalogue.check_homebrew(copies | {"table": {"all": {"template_length_mm": 120}}}, "copies")


def test_the_players_template_replaces_ours():
    table = Skirmish(a=("Gunner", 0, 0), b=("Guard", 200, 0, "rival"))
    assert table.blast("Scattergun", 300, 0, "a").caught == ("b",)
    table.state.homebrew = {"table": {"all": {"template_length_mm": 150}}}
    ruling = table.blast("Scattergun", 300, 0, "a")
    assert ruling.caught == () and "ours" not in " ".join(ruling.reasons)


def test_an_object_is_carried_passed_and_dropped_on_death():
    table = Skirmish(mark("objective", 70, 0, "Egg"), a=("Guard", 0, 0), b=("Guard", 50, 130), c=FAR).on("Player")
    assert "Pick up Egg" not in table.buttons("a")
    table.move("a", 50, 0).press("a", "Pick up Egg").move("a", 50, 100).press("a", "Give Egg to b")
    table.press("b", "Take a Toughness save", (1,))
    [egg] = table.rules.things
    assert egg.carrier == "" and egg.at_mm != at(70, 0) and "b" not in table


def test_a_beast_drops_what_it_carries_and_an_object_engages_nobody():
    profiles = {"Eggstick": profile(descriptors=["Object"])}
    table = Skirmish(profiles=profiles, a=("Hound", 0, 0), stick=("Eggstick", 35, 0, "rival"), c=FAR).on("Player")
    assert not board.engaging(table.state, table["a"]) and combat_phase.strikes_of(table.state, table["a"])
    table.press("a", "Pick up stick").move("a", -200, 0).act(Action("next-counter"))
    assert board.in_contact(table.state, table["a"], table["stick"])


def cart(**more):
    profiles = {"Cart": profile(size="Large", abilities=["Vehicle"], vehicle=1)}
    table = Skirmish(
        profiles=profiles, cart=("Cart", 0, 0), crew=("Archer", -40, 0), foe=("Guard", 300, 0, "rival"), **more
    )
    table.state.put(structs.replace(table["crew"], tag=11))
    return table.press("crew", "Ride cart").on("Player")


def test_crew_go_with_their_vehicle_and_always_shoot():
    table = cart(pin=("Guard", 140, 0, "rival")).move("cart", 100, 0)
    assert (table.where("crew"), table["crew"].tag) == ((100, 0), None)
    ruling = table.shot("crew", "foe")
    assert ruling.sight == "clear" and ruling.kill_chance > 0 and table.shot("foe", "crew", "Bow").sight == "obscured"
    table.shoot("crew", "foe", stones(0, 2), stones(1, 2))
    assert [strike.target for strike in combat_phase.strikes_of(table.state, table["pin"])] == ["cart"]
    assert not combat_phase.strikes_of(table.state, table["crew"])


def test_a_flyer_reaches_the_crew_who_get_an_oran_and_a_wreck_spills_them():
    table = cart(fly=("Small Frenu Swarm", 40, 0, "rival"))
    assert [strike.target for strike in combat_phase.strikes_of(table.state, table["fly"])] == ["cart", "crew"]
    assert melee.combatant(table.state, ([table["fly"]], [table["crew"]]), 1).oran == 1
    table.press("cart", "Take a Toughness save", (1,))
    assert (table["crew"].tag, table["crew"].base_mm, table.state.orders[0].kind) == (11, 30, "spawn")


def test_dismounting_is_the_activation():
    table = cart().act(Action("dismount", "crew", at_mm=at(0, 55))).act(DONE)
    assert table.where("crew") == (0, 40) and table.ready() == {"cart"}


def test_frugin_gas_stops_a_hasty_model_and_spreads():
    frugin = box("frugin", (20, 200), (-90, 90))
    assert not Skirmish(frugin, a=("Guard", 0, 0), b=FAR).on("Player").move("a", 70, 0).state.pending
    table = Skirmish(frugin, a=("Guard", 0, 0), b=FAR).on("Player").move("a", 150, 0, (4,), (5,), (1,))
    assert table.where("a") == (101.6, 0) and movement_mm(table.state, table["a"]) == pytest.approx(76.2)
    table.act(DONE).draw("Combat").draw("Combat", stones(1, 3), (2,), (4,))
    assert [piece.kind for piece in table.state.terrain] == ["frugin"] * 2 and not table["a"].noted(MARKERS)


@pytest.mark.parametrize(("gap", "to_y", "needs"), [(10, 50, None), (10, 70, 2), (40, 60, 3)])
def test_boarding_is_tested_unless_cautious_and_a_jump_always(gap, to_y, needs):
    table = Skirmish(RIVER, steamboat(gap), a=("Guard", 0, -15), b=FAR).on("Player").move("a", 0, to_y)
    assert (table.state.pending and table.asked.needs) == needs
    assert not needs or board.in_water(table.state, table.then((needs - 1,))["a"])


def test_a_model_wades_any_distance_to_a_boat_in_the_shallows():
    table = Skirmish(box("water", (-900, 900), (0, 300)), steamboat(55), a=("Guard", 0, -5), b=FAR).on("Player")
    assert table.move("a", 0, 70).event(Told.MOVED)["is_cautious"] and not table.state.pending


def test_who_cannot_board():
    for south, card, y in ((60, "Guard", 90), (10, "Yirnak Rider", 50), (10, "Guard", 115)):
        table = Skirmish(RIVER, steamboat(south), a=(card, 0, -15), b=FAR).on("Player")
        assert table.refusal(Action("move", "a", at_mm=at(0, y)))
    table = Skirmish(RIVER, steamboat(10), a=("Guard", 0, -15), b=("Guard", 0, 70, "rival")).on("Player")
    assert board.in_water(table.state, table.move("a", 0, 40, "Block")["a"])


def test_a_blow_pushes_a_swimmer_off_and_the_defender_has_an_oran():
    table = Skirmish(RIVER, steamboat(), a=("Guard", 0, 115), b=("Guard", 0, 85, "rival")).on("Player").draw("Combat")
    table.attack("a", "b", "3 Erac, 0 Oran", "0 Erac, 3 Oran", stones(1, 3), stones(0, 3), (6,))
    assert table.where("b") == (0, 59.6)


def under_way(speed, *things, **models):
    table = Skirmish(RIVER, steamboat(), *things, far=FAR, **models)
    return table.act(Action("call", tool=f"The Otter: Speed {speed}")).on("Player")


def test_a_steamboat_carries_tows_and_pushes():
    barge = box("barge", (-210, -110), (100, 190), "the barge")
    models = {"stoker": ("Guard", -70, 145), "clinger": ("Guard", 0, 85), "swimmer": ("Guard", 140, 120)}
    table = under_way(2, barge, **models).press("stoker", "Speed 3").draw("Combat", (4,))
    assert (table.where("stoker"), table.where("clinger")) == ((6.2, 145), (76.2, 85))
    assert boats.hull(table.state, "the barge").bounds[2] == pytest.approx(1000 - 110 + 76.2)
    assert table.where("swimmer") == (140, 85)


def test_a_hand_in_the_prow_turns_it_within_the_template():
    table = under_way(1, pilot=("Guard", 70, 145)).draw("Combat")
    assert table.options == ["No turn", "7° to port", "14° to port", "7° to starboard", "14° to starboard"]
    assert table.then("14° to port")["pilot"].at_mm[1] - 1000 == pytest.approx(145 + 195.4 * 0.246, abs=0.5)


def test_a_clinger_is_not_swung_into_another_model():
    table = under_way(1, pilot=("Guard", 70, 145), clinger=("Guard", 90, 85), other=("Guard", 70, 30))
    table.draw("Combat", "14° to starboard")
    assert board.standing_room(table.state, table["other"], table["other"].at_mm) == []


def test_ramming_slows_it_and_a_crash_stops_it():
    table = under_way(2, whale=("Guard", 135, 145)).sized("whale", 60).draw("Combat", stones(2, 4), stones(1, 2), (5,))
    assert (table.rules.boats["the Otter"].speed, "whale" in table) == (1, True)
    table = under_way(3, box("wall", (130, 140), (0, 300)), a=("Guard", 0, 145)).draw("Combat")
    assert table.asked.needs == 3 and table.then((2,)).rules.boats["the Otter"].speed == 0
    assert board.in_water(table.state, table["a"])


def test_a_barge_goes_an_inch_for_each_small_paddler_once_a_turn():
    models = {"a": ("Guard", 0, 120), "b": ("Guard", 50, 120), "far": FAR}
    table = Skirmish(RIVER, box("barge", (-100, 100), (100, 190), "raft"), **models).on("Player")
    refusal = table.refusal(Action("paddle", "a", "raft", at_mm=at(52, 120)))
    assert causes(refusal)[Why.PADDLE_TOO_FAR]["limit_mm"] == pytest.approx(50.8)
    table.act(Action("paddle", "a", "raft", at_mm=at(50, 120))).act(DONE)
    assert table.where("b") == (100, 120) and table.ready() == set()


def test_a_coracle_is_carried_cautiously_and_paddled_four_inches():
    table = Skirmish(RIVER, mark("objective", 0, -35, "Coracle"), a=("Guard", 0, -15), b=FAR).on("Player")
    refusal = table.press("a", "Pick up Coracle").refusal(Action("move", "a", at_mm=at(90, -15)))
    assert causes(refusal)[Why.CAUTIOUS]["cause"].kind is Why.CARRIES_CORACLE
    table.press("a", "Board Coracle")
    assert table.refusal(Action("move", "a", at_mm=at(0, 88)))
    assert size_of(table.move("a", 0, 86)["a"]) == MEDIUM
