"""The solo Wild."""

import math
import random
from collections import Counter

import pytest

from engine.core.action import Action
from engine.core.kit.ground.battlefield import apart_mm
from engine.core.messages import CoreReason
from engine.core.session.simulation import played
from engine.games.anyaral.data import book
from engine.games.anyaral.messages import Told
from engine.games.anyaral.rules import bag
from engine.games.anyaral.state import movement_mm
from tests.engine.free_table import box, line
from tests.engine.games.anyaral.skirmish import DONE, Skirmish, stones

GUARD = ("Guard", 0, 0)


def wild(name, x, y):
    return name, x, y, "wild"


@pytest.mark.parametrize(("switches", "blue"), [((), 3), (("frenu-on-second-blue",), 2)])
def test_the_solo_bag(switches, blue):
    table = Skirmish(switches=switches, a=GUARD, b=wild("Frenu", 400, 0), c=wild("Abrok", 400, 50))
    assert Counter(bag.filled(table.state)) == {"Player": 4, "Wild Blue": blue, "Wild Green": 2, "Combat": 2}


def test_a_card_acts_on_its_own_draw_of_its_colour():
    table = Skirmish(a=GUARD, second=wild("Militia", 600, 0), first=wild("Militia Captain", 0, 600)).on("Wild Yellow")
    assert [order.figure for order in table.state.orders] == ["first"]
    assert [order.figure for order in table.draw("Wild Yellow").state.orders] == ["second"]


@pytest.mark.parametrize(
    ("card", "start", "end", "behaviour"),
    [
        ("Trebarnii Brute", 180, 30, "Charge"),
        ("Trebarnii Brute", 200, 131.6, "Follow"),
        ("Dhogu Bow", 200, 257.6, "Ranged Attack"),
        ("Tracker", 300, 376.2, "Ranged Attack"),
        ("Casanii Warrior", 300, 130.6, "Ranged Attack"),
        ("Bagrun Bomb Carrier", 30, 55.4, "Detach"),
        ("Bagrun Bomb Carrier", 100, 233.2, "Follow"),
        ("Abrok", 200, 30, "Gang Up"),
        ("Small Frenu Swarm", 400, 146, "Follow"),
    ],
)
def test_each_does_the_first_behaviour_that_it_can_complete(card, start, end, behaviour):
    table = Skirmish(a=GUARD, w=wild(card, start, 0))
    assert table.intent("w").startswith(behaviour)
    assert table.enemy_moves().where("w") == (end, 0)


def test_it_runs_to_the_edge_of_a_wood_and_a_ranger_runs_through():
    wood = box("woods", (200, 370), (-1000, 1000))
    table = Skirmish(wood, a=GUARD, plain=wild("Militia", 500, 0), ranger=wild("Dhogu Spear", -500, 0)).enemy_moves()
    assert table["plain"].at_mm[0] - 1000 == pytest.approx(385, abs=1.5)
    assert table.enemy_moves()["plain"].at_mm[0] - 1000 == pytest.approx(385 - 76.2, abs=1.5)
    assert Skirmish(wood, a=GUARD, w=wild("Dhogu Spear", 500, 0)).enemy_moves().where("w") == (347.6, 0)


def test_no_charge_is_made_cautiously():
    table = Skirmish(line("hedge", (50, -900), (50, 900)), a=GUARD, w=wild("Seldoath", 100, 0)).enemy_moves()
    assert ([order.kind for order in table.state.orders], table.where("w")) == (["move"], (30, 0))


def test_a_shooter_steps_aside_for_a_line_of_sight():
    table = Skirmish(line("wall", (370, -12), (370, 12)), a=GUARD, w=wild("Slinger", 411, 0)).enemy_moves()
    assert [order.kind for order in table.state.orders] == ["move", "attack"]
    assert table.shot("w", "a").sight != "blocked"


def test_a_charge_is_fought_once_the_miniature_is_moved_and_savage_needs_all_erac():
    for drawn, needs in ((["White"] * 5, 5), (["Red"] + ["White"] * 4, 4)):
        table = Skirmish(a=GUARD, w=wild("Trebarnii Brute", 150, 0)).on("Wild Yellow")
        assert table.state.orders and not table.state.pending
        assert table.act(DONE, "3 Erac, 0 Oran", stones(0, 3), ["Blue", *drawn]).asked.needs == needs


def test_the_bag_cannot_give_more_than_it_holds():
    table = Skirmish(a=GUARD, w=wild("Militia", 30, 0)).on("Combat", "3 Erac, 0 Oran", stones(0, 3))
    assert CoreReason.TOO_FEW_IN_BAG(count=1, name="Blue") in table.refusal(Action("roll", numbers=(1, 1))).causes


@pytest.mark.parametrize(
    ("card", "last", "wild_first"),
    [
        ("Militia", "Player", True),
        ("Dhogu Spear", "Player", False),
        ("Dhogu Spear", "Wild White", True),
        ("Dhogu Bow", "Wild White", False),
    ],
)
def test_the_player_fights_at_initiative_three(card, last, wild_first):
    table = Skirmish(a=GUARD, w=wild(card, 30, 0)).on(last).draw("Combat")
    assert bool(table.state.pending) == wild_first
    assert wild_first or table.act(Action("pass")).is_asked(Told.ASK_MIX, Told.ATTACKS(attacker="w", target="a"))


def test_the_wild_supports_and_spreads_its_blows():
    models = {
        "a": GUARD,
        "w": wild("Dhogu Captain", 30, 0),
        "archer": ("Archer", 60, 0),
        "help": wild("Dhogu Spear", -30, 0),
    }
    table = Skirmish(**models).on("Combat")
    assert table.is_asked(Told.ASK_SUPPORT, Told.ATTACKS(attacker="w", target="archer"))  # the worse save
    table.then("a", "3 Erac, 0 Oran", stones(0, 3), ["Green"] * 3 + ["White"] * 3)
    assert (table.asked.label, table.then((6, 6)).asked.label) == ("archer saves 2 blows on 5+", "a saves 1 blow on 4+")


def test_a_seldoath_lunges_past_a_friend_and_dodges_at_once():
    table = Skirmish(a=GUARD, w=wild("Seldoath", 76, 0), between=wild("Frenu", 40, 0)).on("Combat", "3 Erac, 0 Oran")
    table.then(stones(3, 3), ["White"] * 5)
    assert (table.stamina("w"), table.asked.label) == (0, "w saves 1 blow on 4+")


def test_a_brute_pounces():
    table = Skirmish(a=GUARD, w=wild("Trebarnii Brute", 80, 0)).on("Combat")
    assert table.where("w") == (30, 0)
    assert table.act(DONE).is_asked(Told.ASK_MIX, Told.POUNCES(attacker="w", target="a"))


def test_very_tough_rerolls_one_failed_save():
    table = Skirmish(a=("Archer", 0, 0), w=wild("Bagrun Bomb Carrier", 200, 0))
    assert str(table.shot("a", "w").kill_chance) == "7/132"
    table.on("Player").shoot("a", "w", stones(1, 2), ["White", "Blue"], (2,), (3,))
    assert "w" in table


def test_frenu_bomb_gather_and_swarm():
    carrier, caller = wild("Bagrun Bomb Carrier", 233.2, 0), wild("Trebarnii Swarmcaller", 600, 0)
    table = Skirmish(
        a=GUARD, bomber=wild("Frenu", 210, 0), loose=wild("Frenu", 600, 200), carrier=carrier, caller=caller
    )
    assert (table.intent("bomber")[:6], table.intent("loose")[:6]) == ("Bomber", "Gather")
    frenu = {f"f{n}": wild("Frenu", 500 + 20 * n, 100) for n in range(4)}
    table = Skirmish(a=GUARD, caller=caller, **frenu).on("Wild Blue")
    assert sorted(table.state.figures) == ["Small Frenu Swarm 1", "a", "caller", "f0"]
    assert table.where("Small Frenu Swarm 1") == (570, 0) and table["Small Frenu Swarm 1"].side == "wild"


def test_a_bombers_every_colour_is_erac():
    table = Skirmish(a=GUARD, bomber=wild("Frenu", 210, 0), carrier=wild("Bagrun Bomb Carrier", 233.2, 0))
    table.on("Wild Blue").draw("Wild Blue")
    table.draw("Wild Blue").act(DONE, "3 Erac, 0 Oran", stones(0, 3), ["Red", "Green", "Blue"])
    assert table.asked.label == "a saves 3 blows on 4+"


def test_a_swarm_sacrifices_frenu_for_stones_and_dodges():
    frenu = {f"f{n}": wild("Frenu", 70, 20 * n) for n in range(2)}
    table = Skirmish(a=GUARD, w=wild("Small Frenu Swarm", 30, 0), **frenu)
    table.on("Combat", "3 Erac, 0 Oran", stones(1, 3), ["White"] * 5)
    assert list(table.state.figures) == ["a", "w"] and table.asked.kind == "counters"


def test_a_reyad_marks_its_target_and_shoots_twice_with_two_recasts():
    table = Skirmish(a=GUARD, w=wild("Reyad", 411, 0)).on("Wild Yellow").draw("Wild Yellow")
    shot = ["White", "Green"], stones(2, 2), ["White"], ["Red"]
    table.then(*shot, *shot)
    assert ([order.kind for order in table.state.orders], table.stamina("w")) == (["attack"] * 2, 0)
    assert table.rules.markers and not table.draw("Combat").rules.markers


def test_the_switch_gives_wild_shots_plain_stones():
    table = Skirmish(switches=("plain-wild-shots",), a=("Militia", 0, 0), w=wild("Slinger", 200, 0))
    assert str(table.shot("w", "a").kill_chance) == "2/9"


def test_a_captain_defends_and_strikes_with_support():
    table = Skirmish(a=("Guard", 130, 0), friend=wild("Militia", 0, 0), captain=wild("Militia Captain", 0, 30))
    table.on("Player").move("a", 30, 0)
    assert apart_mm(table["captain"], table["a"]) < 2 and apart_mm(table["captain"], table["friend"]) < 2
    table = Skirmish(a=GUARD, one=wild("Militia Captain", 100, 0), two=wild("Militia Captain", -150, 0))
    assert table.on("Wild Yellow").act(DONE).event(Told.WILD_SUPPORTED) == {"figures": ("two",)}


def test_every_card_plays_whole_games_on_either_side_and_moves_no_farther_than_it_may():
    cards, luck = list(book.BOOK.profiles), random.Random(2)
    assert len(cards) == 24
    ground = (
        box("woods", (-200, -60), (-60, 60)),
        line("low-wall", (0, 0), (200, 20)),
        box("building", (220, 300), (-40, 40)),
    )
    for half in (cards[:12], cards[12:]):
        others = [card for card in cards if card not in half]
        models = {f"w{n}": wild(card, 50 * n - 300, luck.uniform(150, 300)) for n, card in enumerate(half)}
        models |= {f"p{n}": (card, 50 * n - 300, -luck.uniform(150, 300)) for n, card in enumerate(others)}
        table = Skirmish(*ground, **models)
        for _, state in played(table.game, table.state):
            for order in (order for order in state.orders if order.kind == "move" and order.figure in state.figures):
                figure = state.figures[order.figure]
                assert math.dist(order.path_mm[0], order.to_mm) <= movement_mm(state, figure) + 0.01
                assert table.game.rules.standing_room(state, figure, figure.at_mm) == []
        assert state.stage == "over"
