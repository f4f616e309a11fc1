"""The worked examples: the rulebook's own, and ours."""

from fractions import Fraction
from itertools import combinations

import pytest

from engine.core.action import Action
from engine.games.anyaral.messages import Told
from engine.games.anyaral.rules import bag
from engine.games.anyaral.rules.combat import casualties, combat_phase, odds, shots
from engine.games.anyaral.state import weapons
from tests.engine.free_table import at, box
from tests.engine.games.anyaral.skirmish import Skirmish, profile, stones

FAR = ("Militia", 900, 900, "rival")


def hit_chance(table, shooter, target):
    shot = shots.judge(table.state, table[shooter], table[target], weapons(table.state, table[shooter])[0])
    return sum(chance for blows, chance in odds.margins(shot.attack, shot.defence).items() if blows > 0)


@pytest.mark.parametrize(("x", "in_range"), [(487.2, False), (487, True)])
def test_1_range_is_strictly_less(x, in_range):
    ruling = Skirmish(a=("Slinger", 0, 0), b=("Militia", x, 0, "rival")).shot("a", "b")
    assert (ruling.in_range, ruling.kill_chance > 0) == (in_range, in_range)


@pytest.mark.parametrize(("gap", "reaches"), [(76.2, False), (76.1, True)])
def test_1_a_gap_of_three_inches_escapes_a_three_inch_lunge(gap, reaches):
    akitiin = profile(abilities=["Lunge"], lunge=3)
    table = Skirmish(profiles={"Akitiin": akitiin}, a=("Akitiin", 0, 0), b=("Militia", 30 + gap, 0, "rival"))
    assert bool(combat_phase.strikes_of(table.state, table["a"])) == reaches


def test_2_a_move_is_halved_once_to_disengage_through_woods():
    table = Skirmish(a=("Militia", 0, 0), b=FAR).on("Player")
    assert table.refusal(Action("move", "a", at_mm=at(152.5, 0))).ghost_mm == pytest.approx(at(152.4, 0))
    table.move("a", 152.4, 0)
    table = Skirmish(box("woods", (20, 300), (-900, 900)), a=("Militia", 0, 0), b=("Militia", -30, 0, "rival"))
    assert table.on("Player").refusal(Action("move", "a", at_mm=at(76.3, 0))).ghost_mm == pytest.approx(at(76.2, 0))
    assert table.move("a", 76.2, 0).event(Told.MOVED)["is_cautious"]


@pytest.mark.parametrize(("y", "sight"), [(0, "blocked"), (20, "obscured"), (30, "clear")])
def test_3_a_model_blocks_or_obstructs(y, sight):
    table = Skirmish(a=("Slinger", 0, 0), b=("Militia", 200, 0, "rival"), c=("Militia", 100, y))
    assert table.shot("a", "b").sight == sight


@pytest.mark.parametrize(("far_edge", "sight"), [(150, "obscured"), (151, "blocked")])
def test_4_over_two_inches_of_wood_blocks(far_edge, sight):
    table = Skirmish(box("woods", (100, far_edge), (-1000, 1000)), a=("Slinger", 0, 0), b=("Militia", 300, 0, "rival"))
    assert table.shot("a", "b").sight == sight


def kedashi(**warrior):
    profiles = {
        "T. Boss": {"leadership": "Captain", "command": 6, "selects": 3},
        "T. Warrior": warrior,
        "Bagrun Bomb Carrier": {"size": "Large"},
    }
    models = {"boss": ("T. Boss", 0, 0), "east": ("T. Warrior", 150, 0), "north": ("T. Warrior", 0, 150)}
    return Skirmish(profiles=profiles, carrier=("Bagrun Bomb Carrier", 230, 0), foe=FAR, **models).on("Player")


def test_5_a_chain_of_command_reaches_past_the_boss():
    assert kedashi().move("boss", 0, -20).ready() == {"boss", "east", "north"}
    table = kedashi(leadership="Beast Handler", command=2, selects=1)
    table.move("carrier", 330, 0).move("north", 0, 250).move("boss", 0, -100).move("east", 150, 100)
    assert table.rules.acted == ("carrier", "north", "boss", "east")


def test_6_the_latest_counter_fights_first():
    sides = {side: ("Militia", 100 * n, 0, side) for n, side in enumerate(("green", "blue", "yellow"))}
    table = Skirmish(**sides).on("Green").draw("Yellow").draw("Blue").draw("Yellow").draw("Yellow").draw("Combat")
    assert bag.initiative(table.state) == ["yellow", "blue", "green"]


def test_7_a_player_draws_no_counter_in_one_turn_of_28():
    counters = bag.filled(Skirmish(a=("Militia", 0, 0), b=FAR).state)
    assert sorted(counters) == ["Combat"] * 2 + ["Player"] * 6 + ["Rival"] * 6
    places_of_combat = list(combinations(range(counters.count("Player") + counters.count("Combat")), 2))
    assert Fraction(places_of_combat.count((0, 1)), len(places_of_combat)) == Fraction(1, 28)


def test_8_a_shot_in_the_open_obstructed_and_into_a_melee():
    pair = {"a": ("Slinger", 0, 0), "b": ("Militia", 200, 0, "rival")}
    table = Skirmish(**pair)
    assert (hit_chance(table, "a", "b"), table.shot("a", "b").kill_chance) == (Fraction(5, 16), Fraction(2, 9))
    for table in (Skirmish(c=("Militia", 100, 20), **pair), Skirmish(c=("Militia", 230, 0), **pair)):
        assert (hit_chance(table, "a", "b"), table.shot("a", "b").kill_chance) == (Fraction(3, 16), Fraction(19, 144))
    shot = shots.judge(table.state, table["a"], table["b"], weapons(table.state, table["a"])[0])
    assert shots.stray_chance(table.state, shot) == Fraction(5, 16)


def test_9_accurate():
    table = Skirmish(a=("Dhogu Bow", 0, 0), b=("Militia", 200, 0, "rival"))
    assert (hit_chance(table, "a", "b"), table.shot("a", "b").kill_chance) == (Fraction(15, 32), Fraction(49, 144))


def test_10_a_wild_shot():
    table = Skirmish(a=("Slinger", 0, 0, "wild"), b=("Militia", 200, 0))
    assert (hit_chance(table, "a", "b"), table.shot("a", "b").kill_chance) == (Fraction(23, 264), Fraction(35, 594))


def test_11_a_shot_at_the_wild():
    table = Skirmish(a=("Slinger", 0, 0), b=("Militia", 200, 0, "wild"))
    assert (hit_chance(table, "a", "b"), table.shot("a", "b").kill_chance) == (Fraction(45, 88), Fraction(49, 132))


def test_12_a_blast_kills_its_way_to_a_second_target():
    profiles = {
        "KalDru": profile(weapons=["Light Derak"]),
        "Grishak": profile(),
        "Kopa": profile(stamina=1, abilities=["Surefooted", "Dodge"]),
    }
    models = {"gun": ("KalDru", 0, 0), "grishak": ("Grishak", 60, 0, "rival"), "kopa": ("Kopa", 180, 0, "rival")}
    table = Skirmish(profiles=profiles, **models)
    ruling = table.blast("Light Derak", 300, 0, "gun")
    assert (ruling.caught, ruling.shielded) == (("grishak",), ("kopa",))
    table.start(3, ["Player"])  # the book gives the weapon no Move, so it is asked for
    fire = Action("shoot", "gun", tool="Light Derak", at_mm=at(300, 0))
    table.act(fire, stones(2, 4), stones(0, 2), (1, 6), stones(3, 3), stones(2, 3), "Dodge")
    assert (list(table.state.figures), table.stamina("kopa"), table.state.pending) == (["gun", "kopa"], 0, None)


def test_13_a_melee_with_support_and_adjustments():
    profiles = {
        "Knight": profile(abilities=["Combat Trained"]),
        "Sempa": profile(combat=5, stamina=2, abilities=["Combat Discipline", "Dodge"]),
        "Grishak": profile(),
    }
    table = Skirmish(
        profiles=profiles,
        knight=("Knight", -30, 0),
        sempa=("Sempa", 0, 0, "rival"),
        militia=("Militia", 30, 0),
        grishak=("Grishak", 60, 0, "rival"),
    )
    table.on("Rival").draw("Player").draw("Combat").attack("knight", "sempa", "militia", "grishak")
    table.then("4 Erac, 0 Oran", "2 Erac, 4 Oran", stones(2, 4), stones(1, 2), stones(1, 4))
    table.then("Let it stand", "Combat Discipline", stones(1, 1), stones(1, 3))
    table.then("Combat Trained: 2 Erac", stones(1, 2), "Dodge", "militia", (4,), (1,))
    assert (list(table.state.figures), table.stamina("sempa")) == (["grishak", "sempa"], 0)


def test_14_a_melee_with_the_wild():
    table = Skirmish(own=("Dhogu Spear", 0, 0), wild=("Militia", 30, 0, "wild"))
    own, wild = (casualties.body_of(table.state, table[name]) for name in ("own", "wild"))
    assert odds.against_the_wild(2, 1, own, 2, 3, wild) == (Fraction(49, 132), Fraction(17, 99), Fraction(277, 3564))
    details = {option.label: option.detail for option in table.on("Combat").asked.options}
    assert details["2 Erac, 1 Oran"] == "kill 37% · be killed 17%"


@pytest.mark.parametrize(("free_y", "end"), [(170, (0, 140)), (200, (70, 0))])
def test_15_engage_or_else_gang_up(free_y, end):
    table = Skirmish(
        wild=("Militia", 0, 0, "wild"),
        held=("Militia", 100, 0),
        holder=("Militia", 130, 0, "wild"),
        free=("Militia", 0, free_y),
    ).enemy_moves()
    assert (end, (130, 0)) == (table.where("wild"), table.where("holder"))


@pytest.mark.parametrize(("x", "end", "kinds"), [(530, 76.2, ["move", "attack"]), (600, 152.4, ["move"])])
def test_16_shoot_or_else_follow(x, end, kinds):
    table = Skirmish(wild=("Slinger", 0, 0, "wild"), target=("Militia", x, 0)).enemy_moves()
    assert ((end, 0), kinds) == (table.where("wild"), [order.kind for order in table.state.orders])
