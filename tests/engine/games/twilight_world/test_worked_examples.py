"""Positions worked out from the rulebook, with exact odds."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from engine.core.action import Action
from engine.games.twilight_world.data import book
from engine.games.twilight_world.messages import Why
from engine.games.twilight_world.rules.board import board_of
from engine.games.twilight_world.rules.combat import blasts, dice, shots
from engine.games.twilight_world.state import SPOTTED
from tests.engine.games.twilight_world.outcomes import causes
from tests.engine.tables import GAME, GRID, act, heroes_turn, mm, piece, shot, table, where, zombies_move

GRENADE = book.WEAPONS["Grenade"]


def every_throw(count):
    return product(range(1, 7), repeat=count)


def shares(outcomes):
    counts = Counter(outcomes)
    return {outcome: Fraction(count, counts.total()) for outcome, count in counts.items()}


def test_01_a_handgun_in_the_open():
    state = table(Kat=(2, 5), z=(8, 5))
    ruling = shot(state, "Kat", "z", "Handgun")
    assert (ruling.distance, ruling.in_range, ruling.sight, ruling.kill_chance) == (6, True, "clear", Fraction(10, 27))
    assert dice.chance(2, 5, lambda throw: throw.hits) == Fraction(5, 9)


def test_01_running_dry_and_noise_as_played():
    state, fire = heroes_turn(table(Kat=(2, 5), z=(8, 5))), Action("attack", "Kat", "z", "Handgun")
    asked, _ = act(state, fire)
    emptied = (act(asked, Action("roll", numbers=faces))[0].figures["Kat"].noted("empty") for faces in every_throw(2))
    assert shares(map(bool, emptied))[True] == Fraction(1, 36)
    spawned = (len(act(state, fire, (2, 3), noise)[0].figures) - 2 for noise in every_throw(2))
    assert shares(spawned) == {0: Fraction(4, 9), 1: Fraction(4, 9), 2: Fraction(1, 9)}


def test_02_one_hedge_needs_a_6():
    ruling = shot(table(piece("hedge", (4, 5)), Kat=(2, 5), z=(8, 5)), "Kat", "z", "Handgun")
    assert (ruling.sight, ruling.obstructed_by, ruling.kill_chance) == ("obscured", ("hedge",), Fraction(11, 54))


def test_03_two_hedges_need_a_double_6():
    state = table(piece("hedge", (4, 5)), piece("hedge", (6, 5)), Kat=(2, 5), z=(8, 5))
    assert shot(state, "Kat", "z", "Handgun").kill_chance == Fraction(1, 54)


def test_04_walls_behind_and_beside_the_target_give_no_cover():
    ruling = shot(table(piece("wall", (9, 5)), piece("wall", (7, 4)), Kat=(2, 5), z=(8, 5)), "Kat", "z", "Handgun")
    assert (ruling.sight, ruling.kill_chance) == ("clear", Fraction(10, 27))


def test_04_range_includes_its_limit():
    assert shot(table(Kat=(2, 5), z=(12, 5)), "Kat", "z").in_range
    ruling = shot(table(Kat=(2, 5), z=(13, 5)), "Kat", "z")
    assert (ruling.in_range, ruling.kill_chance) == (False, 0)


def test_05_an_smg():
    state = table(Grant=(2, 5), z=(8, 5))
    assert dice.chance(3, 4, lambda throw: throw.hits) == Fraction(7, 8)
    assert dice.chance(3, 4, lambda throw: throw.ones >= 2) == Fraction(2, 27)
    assert shot(state, "Grant", "z", "SMG").kill_chance == Fraction(7, 12)
    assert shot(heroes_turn(state, switches=(book.ROLL_SINGLY,)), "Grant", "z", "SMG").kill_chance == Fraction(31, 54)
    hedged = table(piece("hedge", (4, 5)), Grant=(2, 5), z=(8, 5))
    assert shot(hedged, "Grant", "z", "SMG").kill_chance == Fraction(38, 81)


def test_06_a_sword_allows_no_save():
    assert shot(table(Kat=(2, 5), z=(3, 6)), "Kat", "z", "Sword").kill_chance == Fraction(3, 4)


def test_07_a_zombies_attack():
    asked, _ = act(heroes_turn(table(Kat=(2, 5), z=(3, 5))), Action("end-turn"), (1, 1, 1, 1))
    wounds = (act(asked, Action("roll", numbers=faces))[0].figures["Kat"].count("wounds") for faces in every_throw(2))
    assert shares(wounds) == {0: Fraction(4, 9), 1: Fraction(4, 9), 2: Fraction(1, 12), 3: Fraction(1, 36)}


def test_07_a_vest():
    asked, _ = act(heroes_turn(table(Ken=(2, 5), z=(3, 5))), Action("end-turn"), (1, 1, 1, 1))
    wounded = []
    for *faces, save in every_throw(3):
        state, _ = act(asked, Action("roll", numbers=tuple(faces)))
        state, _ = act(state, Action("roll", numbers=(save,))) if state.pending else (state, "")
        wounded.append(state.figures["Ken"].count("wounds") > 0)
    assert shares(wounded)[True] == Fraction(10, 27)


@pytest.mark.parametrize(
    ("walls", "sight"),
    [
        ([[(4, 4)]], "blocked"),
        ([[(4, 3)]], "clear"),
        ([[(4, 3)], [(3, 4)]], "blocked"),
        ([[(4, 3), (3, 4)]], "blocked"),
        ([[(4, 3)], [(4, 5)]], "clear"),
    ],
)
def test_08_corners(walls, sight):
    state = table(*(piece("wall", *squares) for squares in walls), Kat=(2, 2), z=(6, 6))
    assert shot(state, "Kat", "z").sight == shot(state, "z", "Kat", "Handgun").sight == sight


@pytest.mark.parametrize(("hero", "end"), [((10, 5), (6, 5)), ((6, 5), (5, 5))])
def test_09_a_zombie_closes_in_and_does_not_attack(hero, end):
    state = zombies_move(table(Kat=hero, z=(2, 5)))
    assert (where(state, "z"), [order.kind for order in state.orders]) == (end, ["move"])


@pytest.mark.parametrize(("hero", "end"), [((15, 15), (4, 4)), ((16, 0), (0, 0))])
def test_10_it_spots_within_15(hero, end):
    assert where(zombies_move(table(Kat=hero, z=(0, 0))), "z") == end


def test_11_it_goes_round_a_wall_only_for_a_hero_it_has_spotted():
    state = table(piece("wall", (5, 3), (5, 4), (5, 5), (5, 6)), Kat=(7, 5), z=(3, 5))
    assert where(zombies_move(state), "z") == (3, 5)
    state.put(state.figures["z"].noting(SPOTTED, ("Kat",)))
    assert where(zombies_move(state), "z") == (6, 7)


def test_12_a_hedge_costs_two():
    state = table(piece("hedge", *((4, row) for row in range(30))), Kat=(10, 5), z=(2, 5))
    assert where(zombies_move(state), "z") == (5, 5)


def test_13_no_contact_round_a_corner():
    state = zombies_move(table(piece("wall", (5, 4)), Kat=(5, 5), z=(4, 4)))
    assert (where(state, "z"), state.orders[0].kind) == ((4, 5), "move")


def test_14_noise_draws_it_for_one_turn():
    state = heroes_turn(table(Kat=(2, 5), z=(25, 5), z2=(2, 8)))
    state, _ = act(state, Action("attack", "Kat", "z2", "Handgun"), (5, 2), (1,), (1, 1), (1, 1, 1, 1))
    assert where(state, "z") == (21, 5)
    assert where(zombies_move(state), "z") == (21, 5)


def test_15_a_grenade():
    state = table(Grant=(10, 16), z=(11, 11))
    grant = state.figures["Grant"]
    odds = blasts.landings(state, grant, shots.judge(state, grant, GRENADE, (10, 10)), (10, 10))
    on_target, on_grant = (odds[square, False] + odds[square, True] for square in [(10, 10), (10, 16)])
    strayed_to_grant = Fraction(1, 18) * Fraction(15, 36) * Fraction(1, 6)  # back, by 6
    assert (on_target, on_grant - strayed_to_grant) == (Fraction(401, 432), Fraction(7, 432))
    assert sum(odds.values()) - on_target - Fraction(7, 432) == Fraction(1, 18)
    assert set(blasts.footprint(board_of(state), (10, 10), 1)) == set(product((9, 10, 11), repeat=2))
    for central in (True, False):
        assert blasts.damage_chance(state, GRENADE, state.figures["z"], 1, central=central, critical=False) == Fraction(
            5, 8
        )


def test_16_walls_shield():
    squares = [square for square in GRID.around((10, 10), 2) if square not in [(11, 10), (10, 9)]]
    state = table(piece("wall", (11, 10)), piece("wall", (10, 9)), **{f"z{c}_{r}": (c, r) for c, r in squares})
    ruling = GAME.combat.rule_blast(state, "Grenade", None, mm((10, 10)))
    assert set(ruling.caught) == {"z9_9", "z9_10", "z10_10", "z9_11", "z10_11", "z11_11"}
    assert ruling.shielded == ("z11_9",)


@pytest.mark.parametrize(
    ("direction", "lands"),
    [((1, 1), (10, 7)), ((1, 3), (7, 7)), ((2, 3), (7, 10)), ((4, 4), (10, 13)), ((4, 6), (13, 13))],
)
def test_17_deviation(direction, lands):
    throw = Action("attack", "Grant", tool="Grenade", at_mm=mm((10, 10)))
    state, _ = act(heroes_turn(table(Grant=(10, 16))), throw, (2, 2, 3, 3), (2,), direction)
    assert state.rules.noises == (lands,)


def test_18_proximity():
    start = heroes_turn(table(piece("building", *product((12, 13, 14), (5, 6, 7))), Kat=(0, 5)), quiet=False)
    assert act(start, Action("move", "Kat", at_mm=mm((3, 5))))[0].pending is None
    asked, _ = act(start, Action("move", "Kat", at_mm=mm((6, 5))))
    assert where(asked, "Kat") == (4, 5)
    ends = []
    for check, count in every_throw(2):
        state, _ = act(asked, Action("roll", numbers=(check,)), *[(count,)] * (check >= 5))
        ends.append((where(state, "Kat"), len(state.figures) > 1))
    assert shares(ends) == {((4, 5), True): Fraction(5, 18), ((6, 5), False): Fraction(13, 18)}


def test_18_zombies_end_the_heros_turn():
    start = heroes_turn(table(piece("tree", (12, 5)), Kat=(0, 5), Ken=(0, 0)), quiet=False)
    state, _ = act(start, Action("move", "Kat", at_mm=mm((6, 5))), (5,))
    assert [(order.kind, order.to_mm) for order in state.orders] == [("move", mm((4, 5))), ("spawn", mm((7, 5)))]
    assert Why.TURN_OVER in causes(act(state, Action("confirm"))[0], Action("move", "Kat", at_mm=mm((3, 5))))
