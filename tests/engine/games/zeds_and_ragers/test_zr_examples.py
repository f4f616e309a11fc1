"""The worked examples of the rules."""

from collections import Counter
from fractions import Fraction as F  # noqa: N817

import pytest

from engine.core.action import Action
from engine.core.session.step import step
from engine.games.zeds_and_ragers.data import book
from engine.games.zeds_and_ragers.rules import morale
from engine.games.zeds_and_ragers.rules.combat import modifiers, shots
from engine.games.zeds_and_ragers.state import (
    ACTED,
    COUNTDOWN,
    DAMAGE,
    FIRM,
    MOVING,
    OWED,
    PINNED,
    PRONE,
    RETIRING,
    RUNNING,
    SPOTTED,
    Noise,
    add_note,
    has,
    is_zombie,
    nerve,
    zombies,
)
from tests.engine.games.zeds_and_ragers.town import DONE, Town, box, line, mark, mm


def odds(town, action, outcome, until=lambda state: False):
    """The exact chance of each outcome, by playing every face of every die that is asked for."""
    found = Counter()

    def follow(state, chance):
        if not state.pending or until(state):
            found[outcome(state)] += chance
            return
        request = state.pending.request
        assert request.count == 1
        for face in range(1, request.sides + 1):
            follow(step(town.game, state, Action("roll", numbers=(face,)))[0], chance / request.sides)

    follow(step(town.game, town.state, action)[0], F(1))
    return found


@pytest.mark.parametrize(("switches", "points"), [((), 7), (("round-down",), 6)])
def test_three_survivors_halve_their_dice(switches, points):
    town = Town(switches=switches, a=("Joe", 0, 0), b=("Joe", 2, 0), c=("Joe", 4, 0)).start((3, 4, 6), (1, 2, 4))
    assert (town.pool(), town.pool("zombies")) == (points, 7)


@pytest.mark.parametrize(("x", "in_range"), [(26, True), (26.1, False)])
def test_a_pistol_reaches_25_inches_between_bases(x, in_range):
    ruling = Town(a=("Joe", 0, 0), z=("Zed", x, 0)).shot("a", "z")
    assert (ruling.in_range, ruling.kill_chance > 0) == (in_range, in_range)


def test_an_aimed_shot_at_a_moving_zed_in_soft_cover():
    town = Town(line("hedge", (10, -2), (10, 2)), a=("Joe", 0, 0), z=("Zed", 11, 0)).begin().marked("z", MOVING)
    add_note(town.state, "a", SPOTTED, "z")
    shot = town.judge("a", "z", "Pistol", aim=1)
    assert (shot.check.needs, shot.check.chance, shots.kill_chance(town.state, shot)) == (8, F(2, 5), F(6, 25))

    def outcome(state):
        return "z" in state.figures and has(state.figures["z"], PRONE), "z" not in state.figures

    played = odds(town, Action("attack", "a", "z", "Pistol", numbers=(1,)), outcome)
    assert (played[False, True], played[True, False]) == (F(6, 25), F(4, 25))
    town.attack("a", "z", "Pistol", (9,), aim=1)
    assert (town.pool(), town.rules.noise) == (7, (Noise(town["a"].at_mm, "LOUD"),))


@pytest.mark.parametrize(("x", "needs", "hit"), [(5, 22, F(19, 20)), (5.1, 12, F(3, 5))])
def test_within_four_inches_a_prone_target_is_easy(x, needs, hit):
    check = Town(a=("Joe", 0, 0), z=("Zed", x, 0)).marked("z", PRONE).judge("a", "z", "Pistol", aim=2).check
    assert (check.needs, check.chance) == (needs, hit)


def test_a_one_hits_at_a_negative_skill():
    town = Town(box("vehicle", (8, 10), (-2, 2)), joe={"firearms": 6}, a=("Joe", 0, 0), z=("Zed", 11, 0))
    check = town.marked("a", MOVING, RUNNING).judge("a", "z", "Pistol").check
    assert (check.needs, check.chance) == (-4, F(1, 20))
    assert town.begin().act(Action("attack", "a", "z", "Pistol", call="allow")).wanted == "a shoots z: needs 1"


def test_a_shotgun_spreads_to_twelve_inches():
    town = Town(a=("Joe", 0, 0), z=("Zed", 13, 0), near=("Zed", 13, 1.4), far=("Zed", 13, -1.6))
    assert town.shot("a", "z", "Shotgun").kill_chance == F(279, 500)
    assert town.blast("Shotgun", *mm(13, 0), "a").caught == ("near", "z")
    town = Town(a=("Joe", 0, 0), z=("Zed", 13.1, 0), near=("Zed", 13.1, 1.4))
    assert town.shot("a", "z", "Shotgun").kill_chance == F(9, 25)
    assert town.blast("Shotgun", *mm(13.1, 0), "a").caught == ("z",)


def test_a_fresh_zed_grabs_a_runner_and_attacks():
    town = Town(a=("Joe", 0, 0), z=("Zed", 5, 2.4)).begin().go("a", 6, 0)
    assert town.wanted == "z attacks a: needs 6"
    town.act(Action("roll", numbers=(7,)))
    assert town.is_at("a", 3.2, 0) and town.is_at("z", 3.8, 0.8)
    assert [(order.kind, order.figure) for order in town.state.orders] == [
        ("move", "a"),
        ("move", "z"),
        ("attack", "z"),
    ]
    assert town.pool("zombies") == 9 and not town.has("z", ACTED)

    town = Town(a=("Joe", 0, 0), z=("Zed", 5, 3.1)).begin().go("a", 6, 0)
    assert town.is_at("a", 6, 0) and not town.state.orders and not town.wanted


def test_one_bite_on_an_average_joe_with_parry_and_light_armour():
    town = Town(joe={"gear": ["Light armour"]}, a=("Joe", 0, 0), b=("Joe", -30, 0), z=("Zed", 3.5, 0)).begin()
    assert Town(joe={"gear": ["Light armour"]}, a=("Joe", 0, 0), z=("Zed", 1, 0)).shot("z", "a").kill_chance == F(
        3, 250
    )
    town.go("a", 1, 0)
    assert town.wanted == "z attacks a: needs 8"
    town.act(Action("roll", numbers=(8,)))
    assert town.wanted == "a's Parry: needs 10"
    town.act(Action("roll", numbers=(11,)))
    assert town.wanted == "a's light armour: needs 8"

    def outcome(state):
        a = state.figures["a"]
        return "turned" if is_zombie(a) else "infected" if a.count(COUNTDOWN) else a.count(DAMAGE) >= book.SERIOUS

    bitten = F(8, 20) * F(10, 20) * F(12, 20)
    table = odds(
        town, Action("roll", numbers=(9,)), outcome, lambda state: bool(state.orders[1:] and not state.pending)
    )
    assert bitten == F(3, 25)
    assert {kind: bitten * chance for kind, chance in table.items()} == {
        "turned": F(3, 250),
        "infected": F(6, 125),
        False: F(9, 250),
        True: F(3, 125),
    }


@pytest.mark.parametrize(
    ("weapon", "kills"), [("Unarmed", F(1, 5)), ("Tonfa", F(2, 5)), ("Axe", F(3, 5)), ("Chainsaw", F(18, 25))]
)
def test_what_a_hit_in_melee_kills(weapon, kills):
    assert Town(a=("Joe", 0, 0), z=("Zed", 1, 0)).shot("a", "z", weapon).kill_chance == F(14, 20) * kills


def test_morale_in_cover_with_three_zombies_near():
    zombies = {"y": ("Zed", 5, 0), "z": ("Zed", 0, 7), "r": ("Rager", -5, 0), "far": ("Zed", 0, -7.1)}
    town = Town(line("low-wall", (1, -1), (1, 1)), a=("Joe", 0, 0), **zombies).begin()
    add_note(town.state, "a", OWED, "shot at:0")
    assert morale.check(town.state, town["a"]).needs == 10
    town.amend(phase="upkeep")
    results = odds(
        town,
        Action("close-enough", numbers=(127,)),
        lambda state: nerve(state.figures["a"]),
        lambda state: state.pending.request.kind == "points",
    )
    assert results == {"": F(1, 2), FIRM: F(1, 4), PINNED: F(1, 5), RETIRING: F(1, 20)}


def test_the_horde_spends_seven_points_on_the_nearest_three():
    zombies = {"near": ("Zed", 7, 0), "r": ("Rager", 0, 12), "third": ("Zed", -15, 0), "last": ("Zed", 0, -21)}
    town = Town(a=("Joe", 0, 0), **zombies).begin(zombies=7).press("a", "Wait").act(DONE)
    asked = []
    while town.wanted:
        asked.append(town.wanted)
        town.act(Action("roll", numbers=(20,)))
    assert asked == ["near attacks a: needs 8", "r attacks a: needs 14", "r attacks a: needs 14"]
    assert town.is_at("near", 1, 0) and town.is_at("r", 0, 1) and town.is_at("third", -9, 0)
    assert town.is_at("last", 0, -21) and town.pool("zombies") == 0


@pytest.mark.parametrize(("profile", "chance"), [("Zed", F(7, 20)), ("Rager", F(3, 5))])
def test_a_zombie_looks_for_a_prone_survivor_in_medium_cover(profile, chance):
    town = Town(line("low-wall", (1, -2), (1, 2)), a=("Joe", 0, 0), z=(profile, 11, 0)).marked("a", PRONE)
    assert modifiers.spotting(town.state, town["z"], town["a"]).chance == chance


def test_the_infected_turn_two_turns_later():
    town = Town(a=("Joe", 0, 0), b=("Joe", -30, 0), z=("Zed", 3.5, 0)).begin()
    town.state.turn = 3
    town.go("a", 1, 0, (1,), (20,), (3,))
    assert town["a"].count(COUNTDOWN) == 2
    town.next_turn((1,), (6, 6), (1, 1, 1))
    assert (town.state.turn, town["a"].count(COUNTDOWN), town["a"].profile) == (4, 1, "Joe")
    town.next_turn((6,), (1, 1, 1))
    assert (town.state.turn, town["a"].profile, town.rules.score) == (5, "Rager", {"zombies": 25})


def test_what_a_search_turns_up():
    town = Town(mark("search", 1, 0), a=("Joe", 0, 0)).begin().press("a", "Search")
    found = odds(town, Action("roll", numbers=(6,)), lambda state: tuple(z.profile for z in zombies(state)))
    assert found[()] == F(1, 2)
    assert sum(chance for zombies, chance in found.items() if "Rager" in zombies) == F(1, 5)
    assert found["Zed",] == F(1, 12)
