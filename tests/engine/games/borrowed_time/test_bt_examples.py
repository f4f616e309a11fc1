"""The worked examples, by number."""

from fractions import Fraction as F  # noqa: N817
from itertools import product

import pytest

from engine.core.action import Action
from engine.games.borrowed_time.messages import Told
from engine.games.borrowed_time.rules.combat.dice import chance_of
from engine.games.borrowed_time.state import WOUNDS, Act
from tests.engine.free_table import at, box
from tests.engine.games.borrowed_time.street import ANYA, END, RAMIREZ, Street


def range_with(*things, target="Shambler", x=200, aim=False, **others):
    street = Street(*things, ramirez=(RAMIREZ, 0, 0), z=(target, x, 0), **others)
    return street.start().press("ramirez", "Aim") if aim else street


def shot(*things, **more):
    return range_with(*things, **more).shot("ramirez", "z")


def share(dice, happens):
    """Of all throws, by playing each: a die either succeeds or fails, evenly."""
    return F(sum(bool(happens(faces)) for faces in product((2, 5), repeat=dice)), 2**dice)


def test_1_range_includes_its_limit():
    assert (shot(x=329.8).in_range, shot(x=330).in_range) == (True, False)
    assert (shot(x=329.8).distance, shot(x=330).kill_chance) == (12, 0)


def test_2_a_wall_hides_only_if_it_hides_the_whole_base():
    assert shot(box("wall", (95, 105), (-50, 13))).sight == "blocked"
    assert shot(box("wall", (95, 105), (-50, 10))).sight == "clear"


def test_3_a_diagonal_between_two_walls_gives_sight():
    street = range_with(box("wall", (40, 50), (-50, 5)), box("wall", (150, 160), (-5, 50)))
    assert street.shot("ramirez", "z").sight == "clear"
    (_, start_y), (_, end_y) = street.focus("ramirez").targets[0].line_mm
    assert start_y > at(0, 5)[1] and end_y < at(0, -5)[1]


def test_4_standing_models_block_sight_and_give_no_cover():
    assert shot(leo=("Leo", 100, 0)).sight == "blocked"
    assert range_with(leo=("Leo", 100, 0)).hurt("leo", 2).shot("ramirez", "z").sight == "clear"
    assert shot(leo=("Leo", 100, 2)).sight == "clear"
    assert shot(leo=("Leo", 70, 5), other=("Shambler", 130, -5)).sight == "blocked"


def test_5_an_open_shot():
    assert shot().kill_chance == F(15, 16)
    street = range_with().start().attack("ramirez", "z", "Service Pistol", (1, 1, 3, 4))
    assert street.rules.heat == 4 and "z" not in street


def test_6_light_cover():
    fence = box("fence", (170, 175), (-50, 50))
    assert (shot(fence).sight, shot(fence).kill_chance, shot(fence).obstructed_by) == ("obscured", F(7, 8), ("fence",))
    assert shot(fence, aim=True).kill_chance == F(31, 32)
    assert shot(box("fence", (100, 105), (-50, 50))).sight == "clear"


def test_7_heavy_cover():
    car = box("vehicle", (130, 180), (-100, 5))
    assert (shot(car).kill_chance, shot(car, aim=True).kill_chance) == (F(3, 4), F(7, 8))
    assert shot(box("vehicle", (130, 180), (-100, -5))).sight == "clear"
    assert shot(box("vehicle", (130, 180), (-100, 20))).sight == "blocked"


def test_8_a_brute_takes_four_successes():
    assert (shot(target="Brute").kill_chance, shot(target="Brute", aim=True).kill_chance) == (F(1, 16), F(3, 16))
    assert shot(box("fence", (170, 175), (-50, 50)), target="Brute").kill_chance == 0


def test_9_grizz_attacks_a_shambler():
    assert Street(grizz=("Grizz", 0, 0), z=("Shambler", 25, 0)).shot("grizz", "z").kill_chance == F(99, 128)


@pytest.mark.parametrize(("wounds", "odds"), [(0, F(57, 64)), (1, F(3, 32)), (2, F(1, 64))])
def test_10_a_shambler_attacks_ramirez(wounds, odds):
    assert share(6, lambda f: range_with(x=25).start().act(END, f[:2], f[2:]).left("ramirez") == 3 - wounds) == odds


def test_11_a_shambler_walks_the_centre_line_and_stops_at_contact():
    assert Street(z=("Shambler", 0, 0), leo=("Leo", 300, 400)).enemy_moves().where("z") == (60.96, 81.28)
    street = Street(z=("Shambler", 0, 0), leo=("Leo", 120, 0)).start().act(END)
    assert street.where("z") == (95, 0) and street.asked.key == Told.MELEE_ROLL(figure="z", target="leo").key


def test_12_it_goes_for_the_nearest_that_it_sees():
    street = Street(box("wall", (45, 55), (-50, 50)), z=("Shambler", 0, 0), a=("Leo", 100, 0), b=("Grizz", 0, 300))
    assert street.enemy_moves().where("z") == (0, 101.6)


@pytest.mark.parametrize(("profile", "x"), [("Shambler", 75.8), ("Brute", 101.6)])
def test_13_rubble_halves_all_but_a_brute(profile, x):
    street = Street(box("rubble", (50, 1000), (-1000, 1000)), z=(profile, 0, 0), leo=("Leo", 400, 0))
    assert street.enemy_moves().where("z") == (x, 0)


def test_14_a_grenade():
    assert range_with(x=288.7).blast("Grenade", 200, 0).caught == ("z",)
    assert range_with(x=289).blast("Grenade", 200, 0).caught == ()
    throw = Action(Act.ATTACK, "ramirez", tool="Grenade", at_mm=at(200, 0))
    for profile, odds in (("Shambler", F(31, 32)), ("Brute", F(3, 16))):
        assert range_with(target=profile).shot("ramirez", "z", "Grenade").kill_chance == odds
        armed = lambda: range_with(target=profile, x=288.7).start().give("ramirez", "Grenade")  # noqa: B023, E731
        assert share(5, lambda faces: "z" not in armed().act(throw, faces)) == odds  # noqa: B023


def burst(x, *guts):
    street = Street(b=("Bloater", 0, 0), leo=("Leo", x, 0), z=("Shambler", 0, 90), odessa=("Odessa", -400, 0))
    return street.start().attack("odessa", "b", "Hunting Rifle", (5, 5, 5, 2, 2), *guts)


def test_15_a_bloater_bursts():
    assert share(2, lambda faces: burst(101.2, faces).left("leo") == 0) == F(1, 4)
    safe = burst(102)
    assert (safe.left("leo"), "z" in safe, safe.state.pending, safe.rules.heat) == (2, False, None, 5)


@pytest.mark.parametrize(("profile", "left"), [("Leo", None), ("Brute", None), (RAMIREZ, 0), ("Grizz", 2)])
def test_16_the_pumps(profile, left):
    def after(x):
        street = Street(box("pumps", (-20, 0), (-20, 20)), it=(profile, x, 0), odessa=("Odessa", -400, 0)).start()
        return street.press("odessa", "Shoot the pumps", (5, 2, 2, 2, 2))

    near = after(164.9)
    assert (near.left("it") if "it" in near else None, near.rules.heat) == (left, 7)
    assert after(165)["it"].count(WOUNDS) == 0


def test_17_a_shriek_comes_before_the_threat_roll():
    assert range_with(x=900).start().amend(heat=7).act(END).state.pending is None
    threats = [
        range_with(target="Screamer", x=900).start().amend(heat=7).act(END, (face,)).rules.threat
        for face in range(1, 7)
    ]
    assert threats == [0, 0, 0, 1, 1, 1]


@pytest.mark.parametrize(("profile", "guts", "odds"), [(RAMIREZ, 4, F(1, 16)), (ANYA, 3, F(1, 8)), ("Leo", 2, F(1, 4))])
def test_18_bleeding_out(profile, guts, odds):
    def dies(faces):
        street = Street(it=(profile, 0, 0), grizz=("Grizz", 500, 0)).start()
        return "it" not in street.hurt("it", street.left("it")).act(END, faces)

    assert share(guts, dies) == odds == 1 - chance_of(1, guts)
