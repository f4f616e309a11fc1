"""The zombies, the Director, the roof and the scenarios."""

import pytest

from engine.core.action import Action
from engine.core.kit.figures import with_one
from engine.core.kit.ground.battlefield import apart_mm
from engine.games.borrowed_time.data import book
from engine.games.borrowed_time.messages import Told, Why
from engine.games.borrowed_time.rules import turn
from engine.games.borrowed_time.state import CARGO, DAZED, MARKERS, Act, zombies
from tests.engine.free_table import at, box, mark
from tests.engine.games.borrowed_time.street import ANYA, END, RAMIREZ, Street

POINTS = mark("spawn", 500, 0, "manhole"), mark("edge-spawn", -900, 0, "alley")
TOWER = (
    box("tower", (-300, 300), (100, 400), "tower"),
    mark("stairs", 0, 85, "entrance"),
    mark("objective", 0, 250, "signal"),
)
GAS_RUN = (
    box("vehicle", (-100, -12.5), (-50, 50), "ambulance"),
    mark("search", 40, 0, "Gas Station"),
    mark("search", 0, 0, "Clinic"),
)


def bought(street, heat, *answers):
    threat_roll = [(1,)] if heat >= 8 else []
    street.amend(heat=heat).act(END, *threat_roll, *answers)
    return [facts["entry"] for facts in street.events(Told.BOUGHT)]


def test_the_threat_table():
    assert [turn.threat_needs(heat) for heat in range(7, 16)] == [None, 6, 5, 4, 3, 2, 2, 2, 2]


def test_a_tie_goes_to_the_survivor_with_fewest_wounds_left():
    assert Street(z=("Shambler", 0, 0), a=("Grizz", 300, 0), b=("Leo", -300, 0)).enemy_moves().where("z") == (-101.6, 0)


def test_seeing_nobody_it_makes_for_the_nearest_marker_and_stops_there():
    things = box("wall", (200, 210), (-500, 500)), mark("objective", -100, 0), mark("objective", 0, 300)
    assert Street(*things, z=("Shambler", 0, 0), g=("Grizz", 300, 0)).enemy_moves().where("z") == (-75, 0)


def test_a_horde_seeks_the_largest_group():
    street = Street(z=("Horde", 0, 0), a=("Leo", 200, 0), b=("Grizz", -400, 0), c=(ANYA, -400, 90)).enemy_moves()
    assert street.where("z") == (-76.2, 0)


def test_a_brute_goes_through_other_zombies():
    walls = box("wall", (-500, 500), (20, 25)), box("wall", (-500, 500), (-25, -20))
    street = Street(*walls, b=("Brute", 0, 0), z=("Shambler", 40, 5), g=("Grizz", 400, -7)).start()
    street.state.put(with_one(street["z"], MARKERS, DAZED))
    assert street.act(END)["b"].at_mm[0] > at(100, 0)[0]


def test_a_hunter_springs_nine_inches_from_cover_unseen():
    def goes_mm(wall_x):
        street = Street(box("wall", (wall_x, wall_x + 5), (-30, 30)), z=("Hunter", 0, 0), g=("Grizz", 600, 0))
        return street.enemy_moves()["z"].at_mm[0] - at(0, 0)[0]

    assert 210 < goes_mm(85) < 228.6 and goes_mm(95) == 0


def test_a_screamer_leaves_a_victim_to_another_kind():
    street = Street(g=("Grizz", 0, 0), a=("Screamer", 25, 0), b=("Shambler", -25, 0)).start()
    assert [order.figure for order in street.enemy_moves().state.orders] == ["b"]


def test_the_automatic_director_buys_the_most_threat_and_says_why():
    street = Street(*POINTS, g=("Grizz", 0, 0)).start()
    assert bought(street, 14) == ["Brute", "Screamer"]
    assert street.events(Told.BOUGHT)[0]["why"] == Told.BECAUSE_IN_TIME(target="g", rounds=4).key
    assert ("spawn", at(500, 0)) in [(order.kind, order.path_mm[0]) for order in street.state.orders]
    assert len(street.state.orders) == 2 and street.rules.heat == 0


def test_it_lunges_first_if_that_lands_an_attack():
    street = Street(*POINTS, g=("Grizz", 0, 0), z=("Shambler", 0, 180)).start()
    assert bought(street, 3) == ["Sudden Lunge", "Shambler"] and street.where("z") == (0, 25)


def test_all_hell_is_an_extra_activation_for_two_hordes_in_reach():
    street = Street(g=("Grizz", 0, 0), a=("Horde", 100, 0), b=("Horde", -100, 0)).start()
    assert bought(street, 10, *[(2,) * 4, (2,) * 5] * 4) == ["All Hell Breaks Loose"]
    assert [order.kind for order in street.state.orders].count("attack") == 4


def test_it_reanimates_where_a_shambler_fell_close_by():
    street = (
        Street(*POINTS, r=(RAMIREZ, 0, 0), z=("Shambler", 0, 100)).start().attack("r", "z", "Service Pistol", (5,) * 4)
    )
    assert bought(street, 3) == ["Reanimate"] and street.state.orders[0].path_mm[0] == at(0, 100)


def test_it_spawns_nearest_by_route_and_within_the_box():
    things = box("wall", (60, 70), (-600, 600)), mark("spawn", 120, 0, "behind"), mark("spawn", -400, 0, "open")
    street = Street(*things, miniatures=1, g=("Grizz", 0, 0)).start()
    assert bought(street, 4).count("Shambler") == 1 and street.state.orders[0].path_mm[0] == at(-400, 0)


def test_a_spawn_point_under_a_survivor_gives_a_zombie_out_of_contact():
    street = Street(mark("search", 0, 0, "shed"), mark("spawn", 0, 0), g=("Grizz", 0, 0)).start()
    street.press("g", "Search shed", (4, 4), "Infested!")
    assert 0 < apart_mm(street["g"], zombies(street.state)[0]) < 10


def test_a_human_director_is_asked_on_their_own_seat():
    street = Street(*POINTS, switches=(book.HUMAN_DIRECTOR,), g=("Grizz", 0, 0)).start().amend(heat=6).act(END)
    request = street.state.pending.request
    assert request.seat == "director" in street.game.seating.seats(street.state)
    assert [option.label for option in request.options] == ["Shambler", "Minor event", "Horde", "Buy no more"]
    street.act(Action(Act.ANSWER, numbers=(0,)), "alley", "Buy no more")
    assert street.where("Shambler 1") == (-798.4, 0) and street.game.seating.forbids(street.state, "director", END)


@pytest.mark.parametrize(("switches", "heat"), [((), 0), ((book.HEAT_CARRIES,), 2)])
def test_late_heat_is_lost_unless_it_carries_over(switches, heat):
    street = Street(switches=switches, g=("Grizz", 0, 0), z=("Shambler", 25, 0)).start()
    assert street.next_round((1, 1), (2,) * 5).rules.heat == heat


def gas_run(**more):
    return Street(*GAS_RUN, scenario={"goal": "gas-run"}, a=(ANYA, 0, 0), **more).start()


def test_the_gas_run_from_search_to_escape_beats_the_last_threat():
    street = gas_run().press("a", "Search Gas Station", (2,) * 4).press("a", "Search Gas Station", (4,) * 4, "Junk")
    street.press("a", "Search Clinic", (4,) * 5, "Junk").next_round()
    assert "Load the Medkit" not in street.buttons("a")
    street.press("a", "Load the Gas Can").press("a", "Load the Clinic's Medkit")
    assert street.amend(threat=11).next_round().state.winner == "survivors"


def test_nobody_is_left_behind_and_threat_ends_the_game():
    street = gas_run(g=("Grizz", 52, 0)).amend(delivered=("Gas Can", "Clinic's Medkit"), threat=11)
    assert street.next_round().state.winner == "zombies"


def test_anyas_medkit_counts_under_the_house_rule():
    assert "Load the Medkit" in gas_run(switches=(book.ANY_MEDKIT,)).buttons("a")


def test_cargo_drops_on_death_and_more_than_half_dead_loses():
    street = gas_run(b=("Leo", 0, 25), c=("Leo", 0, 300), d=("Leo", 0, 400))
    street.state.put(street["b"].noting(CARGO, ("Gas Can",)))
    for name in "bcd":
        assert street.state.stage == "play"
        street.hurt(name, 2).press(name, "One more Wound")
        assert name == "d" or "Pick up the Gas Can" in street.buttons("a")
    assert street.state.winner == "zombies"


def test_a_table_that_lacks_what_the_scenario_needs_says_so():
    (cause,) = Street(scenario={"goal": "rooftop"}, g=("Grizz", 0, 0)).refusal(Action(Act.START)).causes
    assert cause.kind is Why.SCENARIO_INCOMPLETE and Why.NEEDS_TOWER() in cause["missing"]


def rooftop(**figures):
    return Street(*TOWER, scenario={"goal": "rooftop", "max_threat": 15}, **figures).start()


def test_breach_climb_signal_and_hold_three_full_rounds():
    street = rooftop(g=("Grizz", 0, 70))
    assert street.why_not(Action(Act.MOVE, "g", at_mm=at(0, 130))) == [Why.STAIRS_BARRICADED]
    assert street.press("g", "Open the entrance").move("g", 0, 130).points("g") == 0
    street.next_round().move("g", 0, 230).press("g", "Light the signal")
    assert street.rules.heat == 5 and street.why_not(Action(Act.MOVE, "g", at_mm=at(0, 70))) == [Why.MUST_HOLD_ROOF]
    assert [street.next_round().state.winner for _ in range(4)] == [None, None, None, "survivors"]


def test_sight_crosses_levels_only_from_the_edge():
    street = rooftop(edge=(RAMIREZ, 100, 135), back=("Odessa", -100, 140), z=("Shambler", 0, -50))
    assert [street.shot(*pair).sight for pair in (("edge", "z"), ("back", "z"))] == ["clear", "blocked"]
    assert street.shot("z", "edge", "Pistol").sight == "obscured"
    assert street.blast("Grenade", 100, 90).caught == ()


def test_zombies_take_the_stairs_and_arrive_a_round_later():
    street = rooftop(g=("Grizz", 250, 350), z=("Shambler", 0, 0)).amend(breached=True).act(END)
    assert "z" not in street and [(o.kind, o.to_mm) for o in street.state.orders] == [("remove", at(0, 0))]
    street.act(Action(Act.CONFIRM)).act(END)
    assert street.state.orders[0].kind == "spawn" and street["z"].at_mm[1] > at(0, 150)[1]


@pytest.mark.parametrize(("face", "arrives"), [(3, False), (4, True)])
def test_the_crumbling_facade(face, arrives):
    street = rooftop(g=("Grizz", -250, 200), z=("Shambler", -250, 87.5))
    assert bought(street, 2) == ["Crumbling Facade"]
    assert ("z" in street.act(Action(Act.CONFIRM)).act(END, (face,))) == arrives


def test_climbing_gear_needs_no_stairs():
    street = rooftop(g=("Grizz", 200, 87.5)).give("g", "Climbing Gear").press("g", "Climb")
    assert street.where("g") == (200, 112.5) and street.points("g") == 1
