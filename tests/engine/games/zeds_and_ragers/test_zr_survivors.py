"""Action points, moving, attacking, harm and morale."""

import math

import pytest

from engine.core.action import Action
from engine.core.messages import CoreReason
from engine.games.zeds_and_ragers.messages import Told, Why
from engine.games.zeds_and_ragers.rules import activation, board, morale
from engine.games.zeds_and_ragers.rules.combat import casualties
from engine.games.zeds_and_ragers.state import (
    ACTED,
    BLOWS,
    COUNTDOWN,
    DAMAGE,
    FIRM,
    GEAR,
    MOVING,
    NERVE,
    OWED,
    PINNED,
    PRONE,
    RUNNING,
    SHOTS,
    SPOTTED,
    USELESS,
    WALKS,
    Activation,
)
from tests.engine.free_table import at
from tests.engine.games.zeds_and_ragers.town import CONFIRM, DONE, END, INCH, Town, box, line, mark, mm, refused_for

GRENADE = {"gaps": {"all": {"grenade_range": 10, "kill_zone": 1, "danger_zone": 3, "scatter": 5}}}


def alone(*things, **more):
    return Town(*things, a=("Joe", 0, 0), **more).begin()


def test_everybody_gets_a_point_before_anybody_goes_again():
    town = Town(a=("Joe", 0, 0), b=("Joe", 3, 0), c=("Joe", 6, 0)).begin(survivors=4)
    assert refused_for(town.cannot_go("a", 0, 13), Why.MOVE_TOO_LONG, left=2)
    town.go("a", 0, 2)
    assert refused_for(town.cannot_go("b", 3, 2), Why.OTHER_IS_ACTIVE, figure="a")
    town.act(DONE)
    assert refused_for(town.cannot_go("a", 0, 4), Why.OTHERS_ARE_WAITING, others=("b", "c"))
    town.press("b", "Wait").act(DONE).press("c", "Wait").act(DONE).go("a", 0, 4)
    assert town.asked.key == Told.SIDE_POINTS_ROLL(side="survivors").key and town.state.turn == 2


def test_players_take_turns_and_the_zombies_go_after_the_last():
    town = Town(a=("Joe", 0, 0), b=("Joe", 30, 0, "rivals"), z=("Zed", 0, 20)).begin()
    assert refused_for(town.cannot_go("b", 30, 2), Why.OTHER_SIDES_GO, side="survivors")
    assert not town.press("a", "Wait").act(DONE).state.orders
    assert town.press("b", "Wait").act(DONE).is_at("z", 0, 14)
    assert town.act(CONFIRM).rules.side == "survivors"


@pytest.mark.parametrize(
    ("markers", "counters", "far", "points", "runs"),
    [
        ((), {}, 3, 1, False),
        ((), {}, 6, 1, True),
        ((), {}, 6.1, 2, True),
        ((WALKS,), {}, 6, 2, False),
        ((PRONE,), {}, 2, 2, False),
        ((), {DAMAGE: 7}, 6, 2, False),
        ((), {COUNTDOWN: 2}, 6, 2, True),
    ],
)
def test_what_a_move_costs(markers, counters, far, points, runs):
    town = alone().marked("a", *markers)
    for counter, value in counters.items():
        town.counted("a", counter, value)
    town.go("a", far, 0)
    assert (9 - town.pool(), town.has("a", MOVING), town.has("a", RUNNING)) == (points, True, runs)


def test_two_hops_of_a_hand_are_one_move_and_one_too_long_gets_a_ghost():
    town = alone().go("a", 2, 0).go("a", 5, 0)
    assert (town.pool(), town.has("a", RUNNING)) == (8, True)
    assert town.cannot_go("a", 30, 0).ghost_mm == pytest.approx(at(*mm(18, 0)))
    assert not town.press("a", "Stop").has("a", MOVING)


def test_a_mover_that_stays_put_pays_to_stop():
    town = alone().marked("a", MOVING, RUNNING).press("a", "Make a noise").act(DONE)
    assert (town.pool(), town.has("a", RUNNING)) == (7, False)


def test_a_dive_is_an_inch_and_ends_prone():
    town = alone().press("a", "Dive")
    assert town.cannot_go("a", 1.1, 0).reasons
    assert (town.go("a", 1, 0).pool(), town.has("a", PRONE)) == (7, True)


@pytest.mark.parametrize(("half", "points"), [(0.2, 1), (20, 2)])
def test_a_low_obstacle_is_climbed_unless_going_round_is_cheaper(half, points):
    assert 9 - alone(line("fence", (2, -half), (2, half))).go("a", 5, 0).pool() == points


def test_a_window_takes_three_points_and_a_door_opens_on_the_way():
    house = box("building", (0.6, 20), (-10, 10))
    assert alone(house, line("window", (0.6, -1), (0.6, 1))).go("a", 1.5, 0).pool() == 6
    town = alone(house, line("door", (0.6, -1), (0.6, 1))).go("a", 3, 0)
    assert (town.pool(), town.state.terrain[1].kind) == (7, "doorway")
    assert refused_for(alone(house).cannot_go("a", 5, 0), CoreReason.NO_ROUTE)


def test_a_roof_is_climbed_a_storey_at_a_time_and_zombies_wait_below():
    town = alone(box("building", (1, 7), (-3, 3), "flats", 100), z=("Zed", -18, 0)).amend(pools={"survivors": 12})
    assert town.press("a", "Climb onto flats").is_at("a", 0, 0)
    town.act(CONFIRM).press("a", "Climb onto flats").act(CONFIRM)
    assert board.board_of(town.state).level_of(town["a"]) == "flats"
    assert "from 100 mm above (a storey is ours) +4" in town.judge("a", "z", "Pistol").check.told.text
    assert refused_for(town.act(CONFIRM).cannot_go("a", -3, 0), Why.NEEDS_A_CLIMB)


def test_a_wall_is_climbed_over():
    town = alone(line("wall", (1, -20), (1, 20), name="wall")).press("a", "Climb over wall")
    assert town["a"].at_mm[0] >= at(*mm(1.5, 0))[0] and town.pool() == 6


@pytest.mark.parametrize(
    ("things", "markers"), [([line("wall", (0, 1), (9, 1))], ()), ([line("fence", (0, 1), (9, 1))], ()), ([], (PRONE,))]
)
def test_a_grab_needs_a_standing_zombie_with_a_clear_path(things, markers):
    assert alone(*things, z=("Zed", 5, 2.4)).marked("z", *markers).go("a", 6, 0).is_at("a", 6, 0)


def test_a_zombie_that_has_acted_only_grabs_and_the_whole_move_is_paid_for():
    town = alone(z=("Zed", 5, 2.4)).marked("z", ACTED).go("a", 11, 0)
    assert (town.wanted, town.pool()) == (None, 7) and town.is_at("a", 3.2, 0)
    town.act(CONFIRM)
    assert refused_for(town.cannot_go("a", 0, 0), Why.HELD_IN_MELEE)
    assert refused_for(town.refusal(Action("attack", "a", "z", "Pistol")), Why.SHOOTING_IN_MELEE)


def test_a_dodge_frees_a_survivor_to_leave_but_not_to_attack():
    town = alone(joe={"dodge": 15}, z=("Zed", 3.5, 0)).go("a", 1, 0, (1,), (15,)).act(CONFIRM)
    assert refused_for(town.refusal(Action("attack", "a", "z", "Axe")), Why.HAS_DODGED)
    assert town.go("a", -4, 0).is_at("a", -4, 0) and not town.state.orders


def test_a_target_in_cover_is_spotted_first_and_stays_spotted_while_in_sight():
    things = line("hedge", (8, -2), (8, 2)), line("wall", (2, 2), (2, 9))
    town = alone(*things, joe={"gear": ["Scoped rifle"]}, z=("Zed", 10, 0))
    assert refused_for(town.refusal(Action("attack", "a", "z", "Scoped rifle")), Why.NOT_SPOTTED)
    assert town.act(Action("spot", "a", "z", numbers=(0,))).wanted == "a looks for z: needs 12"
    town.act(Action("roll", numbers=(12,)))
    assert not town.judge("a", "z", "Rifle").must_spot
    assert not town.go("a", 0, 5).state.figures["a"].noted(SPOTTED)


def test_a_second_shot_costs_two_and_a_first_blow_still_one():
    town = alone(z=("Zed", 20, 0)).attack("a", "z", "Pistol", (19,))
    assert town.focus("a").targets[0].buttons[0].detail.startswith("2 AP")
    assert town.act(Action("attack", "a", "z", "Axe", call="allow"), (19,)).pool() == 7


@pytest.mark.parametrize(
    ("weapon", "label", "points"), [("Pistol", "Reload", 3), ("Bow", "Restring", 3), ("Axe", "Pick up", 2)]
)
def test_a_twenty_puts_a_weapon_out_until_it_is_paid_for(weapon, label, points):
    town, attack = alone(joe={"gear": [weapon]}, z=("Zed", 30, 30)), Action("attack", "a", "z", weapon, call="allow")
    town.act(attack, (20,))
    assert town.refusal(attack).reasons
    town.amend(active=Activation("a")).counted("a", SHOTS, 0).press("a", f"{label} the {weapon}")
    assert town.pool() == 8 - points
    assert weapon in town["a"].noted(GEAR) and not town["a"].noted(USELESS)


def test_a_twenty_loses_a_knife_and_breaks_a_bare_hand():
    town = alone(joe={"gear": ["Knife"]}, z=("Zed", 1, 0)).attack("a", "z", "Knife", (20,))
    town.amend(pools={"survivors": 9, "zombies": 9}).counted("a", BLOWS, 0).attack("a", "z", "Unarmed", (20,), (5,))
    assert (town["a"].noted(GEAR), town.rules.dropped, town["a"].count(DAMAGE)) == ((), (), 3)


@pytest.mark.parametrize(
    ("weapon", "switches", "rolls", "left"),
    [
        ("Sawn-off", (), [(9, 8)], ["a", "y"]),
        ("Shotgun", (), [(1, 1), (9, 8)], ["a", "z"]),
        ("Shotgun", ("all-templates-share",), [(9, 8)], ["a", "y"]),
    ],
)
def test_shared_damage_leaves_its_remainder_to_the_target(weapon, switches, rolls, left):
    town = alone(joe={"gear": [weapon]}, switches=switches, z=("Zed", 8, 0), y=("Zed", 8, 1.2))
    town.attack("a", "z", weapon, (1,), *rolls)
    assert list(town.state.figures) == left and town.has(left[1], PRONE)
    assert (town.rules.score, town.rules.noise[0].volume) == ({"survivors": 25}, "VERY LOUD")


def test_an_lmg_cuts_armour_and_shakes_even_those_that_it_saves():
    town = alone(joe={"gear": ["LMG", "Military armour"]}, b=("Joe", 10, 0, "rivals"))
    assert town.attack("a", "b", "LMG", (1,), (9, 9, 9, 9)).wanted == "b's military armour: needs 7"
    assert morale.check(town.act(Action("roll", numbers=(7,))).state, town["b"]).needs == 11


@pytest.mark.parametrize(("switches", "firearms"), [((), 6), (("damage-adds-up",), None)])
def test_the_worst_wound_stands_unless_damage_adds_up(switches, firearms):
    town = alone(switches=switches, b=("Joe", 10, 0, "rivals"), c=("Joe", 10, 12, "rivals")).counted("b", DAMAGE, 7)
    town.attack("a", "b", "Pistol", (1,), (6,))
    assert (town.judge("b", "a", "Pistol").check.needs if "b" in town else None) == firearms
    assert bool(town["c"].noted(OWED)) == (firearms is None) == bool(town.rules.score)


def test_a_skill_is_halved_before_infection_lowers_it():
    town = alone(joe={"firearms": 13}, z=("Zed", 10, 0)).counted("a", DAMAGE, 9).counted("a", COUNTDOWN, 2)
    assert (town.judge("a", "z", "Pistol").check.needs, morale.check(town.state, town["a"]).needs) == (2, 2)


def test_an_infection_shakes_those_who_see_it_and_a_second_turns_its_victim():
    others = {"near": ("Joe", -10, 0), "far": ("Joe", -13, 0), "hidden": ("Joe", 0, 9)}
    town = alone(line("wall", (-5, 5), (5, 5)), z=("Zed", 3.5, 0), **others).go("a", 1, 0, (1,), (20,), (10,))
    assert [morale.check(town.state, town[name]).needs for name in others] == [6, 14, 14]
    assert [morale.owes_a_test(town[name]) for name in others] == [True, False, False]
    town = alone(z=("Zed", 3.5, 0), b=("Joe", -30, 0)).counted("a", COUNTDOWN, 2).go("a", 1, 0, (1,), (20,), (10,))
    assert (town["a"].profile, town.has("a", PRONE), town.game.presenter.noun(town["a"])) == ("Rager", True, "")


def test_each_failure_under_fire_steps_down_to_a_casualty():
    town, points = alone(z=("Zed", 12, 0), b=("Joe", 30, 30)), ((6, 6), (1, 1, 1))
    casualties.shake(town.state, "a", "shot at")
    town.next_turn((15,), (10,), *points)
    assert (town["a"].noted(NERVE), town.pool(), town.judge("a", "z", "Pistol").check.needs) == ((FIRM,), 4, 2)
    assert town.go("a", 0, 3).pool() == 4 and refused_for(town.cannot_go("a", 0, 4), Why.TOO_SHAKEN_TO_MOVE)
    assert town.next_turn().wanted == "a's morale: needs 9"
    town.act(Action("roll", numbers=(10,)), *points)
    assert (town["a"].noted(NERVE), town.pool(), town.has("a", PRONE)) == ((PINNED,), 3, True)
    assert refused_for(town.refusal(Action("attack", "a", "z", "Pistol")), Why.TOO_SHAKEN_TO_SHOOT)
    town.next_turn((10,), *points)
    assert math.dist(town["a"].at_mm, town["z"].at_mm) == pytest.approx(math.hypot(*mm(12, 3)) + 12 * INCH)
    town.next_turn((10,), (6,), (1, 1, 1))
    assert "a" not in town and town.rules.score == {"zombies": 25} and town.state.orders[0].kind == "remove"


def test_a_failure_in_melee_is_a_retreat_and_a_pass_clears_it():
    town = alone(z=("Zed", 1, 0))
    casualties.shake(town.state, "a", "hurt")
    assert town.next_turn((20,), (15,), (6,), (1, 1, 1)).is_at("a", -6, 0)
    assert town.next_turn().wanted == "a's morale: needs 3"
    assert not morale.owes_a_test(town.act(Action("roll", numbers=(3,)))["a"])


def test_the_broken_run_for_cover():
    town = alone(box("rubble", (-12, -8), (6, 10)), z=("Zed", 1, 0))
    casualties.shake(town.state, "a", "hurt")
    town.next_turn((20,), (16,))
    assert board.shelter(town.state, town["a"]).name == "rubble"


def test_a_grenade_is_off_until_its_numbers_are_entered():
    town = alone(joe={"gear": ["Grenade"]}, z=("Zed", 8, 0))
    throw = Action("attack", "a", tool="Grenade", at_mm=at(*mm(8, 0)))
    assert refused_for(town.refusal(throw), Why.NO_GRENADE_NUMBERS)
    town.act(town.focus("a", "Grenade").buttons[0].action)
    for number in (10, 1, 3, 2):
        town.act(Action("answer", numbers=(number,)))
    assert [each.figure for each in town.focus("a", "Grenade", throw.at_mm).targets] == ["z"]
    assert town.act(throw).wanted == "From your rulebook, for any Average Joe: Throwing?"


def test_a_grenade_has_two_zones_and_a_miss_scatters():
    zombies = {"in": ("Zed", 8, 0), "out": ("Zed", 8, 3), "walled": ("Zed", 8, -2.5)}
    things, throw = [line("wall", (6, -1.5), (10, -1.5))], Action("attack", "a", tool="Grenade", at_mm=at(*mm(8, 0)))
    town = alone(*things, joe={"gear": ["Grenade"], "throwing": 10}, homebrew=GRENADE, **zombies)
    assert town.blast("Grenade", *mm(8, 0)).shielded == ("walled",)
    before = town.state
    town.act(throw, (10,), (3, 2, 2, 2), (6,))
    assert "in" not in town and town.has("out", PRONE) and not town.has("walled", PRONE)
    town.state = before
    town.act(throw, (11,), (1,))
    assert town.rules.noise[0].at_mm == pytest.approx(at(*mm(13, 0))) and "Grenade" not in town["a"].noted(GEAR)


def test_an_unknown_skill_is_asked_for_once_for_the_whole_level():
    town = Town(a=("Elite", 0, 0), b=("Elite", 0, 3), z=("Zed", 1, 0), y=("Zed", 1, 3)).begin()
    assert town.focus("a").targets[0].badge == "?"
    town.attack("a", "z", "Unarmed").act(Action("answer", numbers=(17,)))
    assert town.wanted == "a strikes z: needs 17"
    assert town.state.learned == {"profiles": {"Elite": {"vs_zed": 17}}}
    assert town.judge("b", "y", "Unarmed").check.told.text.startswith("Melee against Zeds 17 (yours)")


def test_first_aid_and_cover_saves_use_the_players_numbers():
    gaps = {"gaps": {"all": {"first_aid_ap": 2, "first_aid_turns": 3, "soft_save": 5}}}
    town = alone(line("hedge", (8, -2), (8, 2)), joe={"first_aid": 9}, homebrew=gaps, b=("Joe", 10, 0, "rivals"))
    assert town.shot("a", "b").kill_chance == pytest.approx(10 / 20 * 15 / 20 * 8 / 20)
    town.counted("a", COUNTDOWN, 1).press("a", "First Aid for a", (9,))
    assert (town["a"].count(COUNTDOWN), town.pool()) == (4, 7)


def test_a_rider_goes_at_the_players_pace_and_shoots_worse():
    town = alone(z=("Zed", 0, 20)).press("a", "Riding").act(Action("answer", numbers=(10,))).go("a", 10, 0)
    assert (town.pool(), town.judge("a", "z", "Pistol").check.needs) == (8, 8)


def test_a_site_is_searched_once_and_its_resources_can_win_the_game():
    town = alone(mark("search", 1, 0), scenario={"points_to_win": 150})
    town.act(town.game.presenter.summary(town.state, "host").buttons[0].action, (6,), (1,))
    assert "Search" not in town.buttons("a")
    assert town.act(DONE).act(END).state.winner == "survivors"


def test_the_zombies_win_when_time_runs_out():
    assert alone(scenario={"turns": 1}).act(END).state.winner == "zombies"


def test_a_move_that_players_insist_on_costs_what_it_can():
    town = Town(a=("Joe", 0, 0), b=("Joe", 0, 5)).begin(survivors=3)
    town.act(Action("allow", "a", tool="move", at_mm=at(*mm(30, 0))))
    assert town.is_at("a", 30, 0) and activation.points_left(town.state, town["b"]) == town.pool() == 1
