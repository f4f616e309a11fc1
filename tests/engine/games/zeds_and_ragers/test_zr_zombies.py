"""The Zombie Controller, automatic or a player."""

import random

import pytest

from engine.core.action import Action
from engine.core.kit.ground.battlefield import apart_mm
from engine.core.session.step import step, suggest
from engine.games.zeds_and_ragers.messages import Told
from engine.games.zeds_and_ragers.state import PRONE, SPOTTED, Noise, add_note, zombies
from tests.engine.free_table import at
from tests.engine.games.zeds_and_ragers.town import CONFIRM, DONE, END, INCH, Town, box, line, mark, mm

HIDE = box("building", (-2, 2), (-2, 2))


def zombies_go(town, *answers):
    if town.state.orders:
        town.act(CONFIRM)
    return town.press("a", "Turn past 180°").act(DONE, *answers)


def movers(town):
    return [order.figure for order in town.state.orders if order.kind == "move"]


FOUR = {f"z{n}": ("Zed", 3 * n, 30 + n) for n in range(4)}


def test_l603_the_nearest_go_first_in_every_activation():
    town = Town(a=("Joe", 0, 0), **FOUR).begin(zombies=18)
    assert [sorted(movers(zombies_go(town))) for _ in range(3)] == [["z0", "z1", "z2"]] * 3


def test_by_our_house_rule_none_goes_twice_until_all_have_gone():
    town = Town(a=("Joe", 0, 0), switches=("zombies-take-turns",), **FOUR).begin(zombies=18)
    assert movers(zombies_go(town)) == ["z0", "z1", "z2"]
    assert movers(zombies_go(town)) == ["z3", "z0", "z1"]
    assert movers(zombies_go(town))[0] == "z2"


def test_with_no_points_every_zombie_gets_one():
    zombies = {f"z{n}": ("Zed", 3 * n, 20) for n in range(4)}
    town = Town(a=("Joe", 0, 0), r=("Rager", 0, -20), down=("Rager", 20, 0), **zombies).begin(zombies=0)
    zombies_go(town.marked("down", PRONE))
    assert len(movers(town)) == 6 and town.is_at("z0", 0, 17) and town.is_at("r", 0, -14) and town.is_at("down", 19, 0)


def test_the_controller_spends_what_is_left_when_the_players_stop_and_reinforcements_come():
    town = Town(mark("spawn", -30, 0), a=("Joe", 0, 0), z=("Zed", 30, 0), scenario={"rager_every": 1}).begin(zombies=5)
    assert town.act(END).is_at("z", 15, 0)
    assert [town[order.figure].profile for order in town.state.orders if order.kind == "spawn"] == [
        "Zed",
        "Zed",
        "Rager",
    ]


def test_no_more_zombies_come_than_there_are_miniatures():
    town = Town(mark("spawn", -30, 0), HIDE, a=("Joe", 0, 0), z=("Zed", 30, 0), miniatures=2).begin().act(END)
    assert len(zombies(town.state)) == 2 and town.state.orders[-1].reused_mm == at(*mm(30, 0))


def test_a_prone_rager_stands_and_has_a_point_left():
    town = zombies_go(Town(a=("Joe", 0, 0), r=("Rager", 20, 0)).begin().marked("r", PRONE))
    assert town.is_at("r", 14, 0) and not town.has("r", PRONE) and town.pool("zombies") == 6


@pytest.mark.parametrize(("face", "place"), [(13, (17, 0)), (14, (20, 3))])
def test_a_zed_that_fails_to_spot_makes_for_the_noise(face, place):
    town = Town(box("woods", (2, 3), (-3, 3)), a=("Joe", 0, 0), z=("Zed", 20, 0)).begin()
    assert zombies_go(town.amend(noise=(Noise(at(*mm(20, 20))),)), (face,)).is_at("z", *place)


@pytest.mark.parametrize(("switches", "x"), [((), 26), (("very-loud-first",), 14)])
def test_which_noise_draws_a_zombie_that_sees_nobody(switches, x):
    town = Town(HIDE, switches=switches, a=("Joe", 0, 0), z=("Zed", 20, 9)).begin()
    assert not zombies_go(town).state.orders
    town.amend(noise=(Noise(at(*mm(30, 9))), Noise(at(*mm(0, 9)), "VERY LOUD")))
    assert zombies_go(town).is_at("z", x, 9)
    assert town.next_turn().rules.noise == ()


def test_a_zed_pays_two_points_for_a_fence_that_it_cannot_go_round():
    town = Town(line("fence", (10, -35), (10, 35)), a=("Joe", 0, 0), z=("Zed", 12, 0)).begin()
    assert zombies_go(town, (1,)).is_at("z", 10.5, 0)
    assert zombies_go(town).is_at("z", 9.5, 0) and town.pool("zombies") == 5


def test_a_window_takes_a_zombie_two_turns():
    things = box("building", (-8, 8), (-8, 8)), line("window", (8, -1), (8, 1))
    town = Town(*things, a=("Joe", 0, 0), z=("Zed", 8.6, 0)).begin(zombies=18)
    add_note(town.state, "z", SPOTTED, "a")
    assert town.press("a", "Turn past 180°").act(DONE).events(Told.STARTS_ON_WINDOW)
    assert zombies_go(town).is_at("z", 8.6, 0) and town.pool("zombies") == 16
    zombies_go(town.next_turn((6,), (6, 6, 6)))
    assert 7 * INCH < town["z"].at_mm[0] - 1000 < 7.5 * INCH


@pytest.mark.parametrize(("profile", "opens"), [("Zed", False), ("Rager", True)])
def test_only_a_rager_opens_a_door(profile, opens):
    things = box("building", (-8, 8), (-8, 8)), line("door", (8, -1), (8, 1))
    town = Town(*things, a=("Joe", 0, 0), z=(profile, 10, 0)).begin().press("a", "Make a noise").act(DONE)
    assert bool(town.rules.opened) == opens


def test_one_parry_meets_all_of_an_activations_attacks():
    town = zombies_go(Town(joe={"gear": ["Tonfa pair"]}, a=("Joe", 0, 0), z=("Zed", 1, 0)).begin(), (1,))
    assert town.wanted == "a's Parry: needs 14"
    assert town.then((14,), (1,)).asked.key.startswith(f"{Told.INFECTION_ROLL.id}/a/")


def test_a_survivor_who_turns_is_the_next_to_go():
    town = Town(a=("Joe", 0, 0), b=("Joe", -5, 0), z=("Zed", 1, 0), y=("Zed", -12, 0)).begin()
    town.press("a", "Wait").act(DONE, (1,), (20,), (2,))
    assert town.wanted == "a attacks b: needs 12" and town.is_at("a", -4, 0)


def test_a_player_chooses_the_prey_and_the_points_from_a_seat_of_their_own():
    figures = {"a": ("Joe", 0, 0), "b": ("Joe", 30, 0), "z": ("Zed", 10, 0), "y": ("Zed", 0, 20)}
    town = zombies_go(Town(switches=("human-controller",), **figures).begin())
    assert town.state.pending.request.seat == "controller" in town.game.seating.seats(town.state)
    assert town.game.seating.forbids(town.state, "controller", Action("move", "a"))
    assert not town.game.seating.forbids(town.state, "controller", Action("move", "z"))
    labels = [option.label for option in town.state.pending.request.options]
    town.act(Action("answer", numbers=(labels.index("Chase b: 1 AP"),)), "No more zombies now")
    assert town.is_at("z", 13, 0) and town.is_at("y", 0, 20) and town.pool("zombies") == 8


@pytest.mark.parametrize("seed", range(6))
def test_among_any_hurdles_games_finish_with_no_overlap_and_no_zombie_too_fast(seed):
    luck = random.Random(seed)
    things = [box("building", (-6, 6), (4, 12)), line("window", (-4, 4), (-2, 4)), line("door", (2, 4), (4, 4))]
    for x, y in ((luck.uniform(-14, 10), luck.uniform(-12, -1)) for _ in range(5)):
        things.append(line(luck.choice(("fence", "hedge")), (x, y), (x + luck.uniform(2, 9), y + luck.uniform(-4, 4))))
    figures = {"a": ("Starter deputy", 0, 9), "b": ("Starter student", -3, 7), "c": ("Starter hunter", 0, 2, "rivals")}
    figures |= {f"z{n}": (luck.choice(("Zed", "Rager")), 4 * n - 10, -16) for n in range(6)}
    switches = tuple(key for key in Town().game.switches if luck.random() < 0.5)
    town = Town(*things, mark("spawn", 15, 0), mark("search", 4, 10), switches=switches, **figures)
    game, state = town.game, town.state
    state.seed = seed
    while state.stage != "over":
        before, (state, _) = state, step(game, state, suggest(game, state))
        assert all(not game.rules.standing_room(state, figure, figure.at_mm) for figure in state.figures.values())
        assert all(points >= 0 for points in state.rules.pools.values()) and state.rules.active.spent <= 3
        for zombie in zombies(before) if state.rules.phase == "survivors" and not state.pending else ():
            if zombie.name in state.figures and state.turn == before.turn and not before.pending:
                assert apart_mm(zombie, state.figures[zombie.name]) <= (6 if zombie.profile == "Zed" else 18) * INCH
