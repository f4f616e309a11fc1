"""Entering, doors, sieges and searching."""

from itertools import product

import pytest
from msgspec import structs

from engine.core.action import Action
from engine.core.state import amend
from engine.games.twilight_world.messages import Told, Why
from engine.games.twilight_world.rules.board import board_of
from storage.shapes import Terrain
from tests.engine.games.twilight_world.outcomes import causes, event
from tests.engine.tables import (
    GRID,
    act,
    buttons,
    given,
    go_on,
    heroes_turn,
    move,
    piece,
    press,
    shot,
    table,
    where,
    wounds,
    zombies_move,
)

HOUSE = Terrain("building", "house", tuple(product(range(10, 15), range(10, 15))))
WEST = ((254, 304.8), (254, 330.2))  # between [9, 12] and [10, 12]
DOOR, LOCKED = Terrain("door", line_mm=WEST), Terrain("locked-door", line_mm=WEST)
AP = (1, 1, 1, 1)


def kinds(state):
    return [feature.kind for feature in state.terrain]


def at_the_door(*terrain, **figures):
    state = heroes_turn(table(*terrain, Kat=(8, 12), Ken=(0, 0), **figures))
    amend(state, entered=())
    return state


def secured(**figures):
    state = heroes_turn(
        table(figures.pop("house", HOUSE), DOOR, Kat=(12, 12), Ken=figures.pop("Ken", (29, 29)), **figures)
    )
    for _ in range(3):
        state = go_on(press(state, "Kat", "Secure the building"))
    for name in figures:
        given(state, name, spotted=["Kat"])
    return state


class TestEntering:
    def test_the_first_in_stops_at_the_door(self):
        state, _ = act(at_the_door(HOUSE, DOOR), move("Kat", (12, 12)), (4,))
        assert (where(state, "Kat"), state.rules.done, state.orders[0].note) == ((10, 12), ("Kat",), "stopped short")

    def test_those_who_follow_walk_straight_in(self):
        assert where(act(heroes_turn(table(HOUSE, DOOR, Kat=(8, 12))), move("Kat", (12, 12)))[0], "Kat") == (12, 12)

    @pytest.mark.parametrize(("rolled", "count"), [(1, 1), (4, 1), (6, 3)])
    def test_zombies_inside_stand_at_the_farthest_wall_and_stay_put_this_turn(self, rolled, count):
        state, _ = act(at_the_door(HOUSE, DOOR), move("Kat", (10, 12)), (5,), (rolled,))
        assert [GRID.square_at(order.to_mm)[0] for order in state.orders] == [14] * count
        assert zombies_move(structs.replace(state, orders=(), by_hand=())).orders == ()
        assert len(zombies_move(structs.replace(go_on(state), by_hand=())).orders) == count

    def test_a_shed_holds_one(self):
        state, _ = act(at_the_door(structs.replace(HOUSE, kind="shed"), DOOR), move("Kat", (10, 12)), (6,))
        assert len(state.orders) == 1

    def test_a_window_costs_two(self):
        state = heroes_turn(table(HOUSE, Terrain("window", line_mm=WEST), Kat=(8, 12)))
        assert act(state, move("Kat", (10, 12)))[0].rules.moved == {"Kat": 3}

    def test_zombies_come_in_by_a_door_that_is_not_locked(self):
        state = given(table(HOUSE, DOOR, Kat=(13, 12), z=(8, 12)), "z", spotted=["Kat"])
        assert (shot(state, "Kat", "z").sight, where(zombies_move(state), "z")) == ("blocked", (12, 12))

    def test_a_building_drawn_with_no_door_is_given_one_at_the_start(self):
        start = table(HOUSE, Kat=(2, 2))
        state, _ = act(start, Action("start"))
        assert kinds(state) == ["building", "door"]
        assert event(Told.DOOR_ASSUMED, start, Action("start")) == {"building": "house"}
        assert (12, 12) in board_of(state).steps.reach((2, 2), 99).costs


class TestBreaking:
    def test_one_die_a_4_plus_save_and_noise(self):
        state = heroes_turn(table(HOUSE, LOCKED, Kat=(9, 12), Ken=(0, 0)))
        assert Why.NO_ROUTE in causes(state, move("Kat", (10, 12)))
        assert kinds(press(state, "Kat", "Break locked door", (4,), (4,), (1,)))[1] == "locked-door"
        broken = press(state, "Kat", "Break locked door", (4,), (3,), (1,))
        assert (broken.rules.noises, broken.rules.done) == (((9, 12),), ("Kat",))
        assert where(act(go_on(broken), move("Kat", (10, 12)))[0], "Kat") == (10, 12)

    def test_never_diagonally(self):
        assert "Break locked door" not in buttons(heroes_turn(table(HOUSE, LOCKED, Kat=(9, 11))), "Kat")

    def test_a_barricade_saves_on_5_plus(self):
        state = heroes_turn(table(piece("barricade", (3, 5)), Kat=(2, 5), Ken=(0, 0)))
        assert [kinds(press(state, "Kat", "Break barricade", (4,), (save,), (1,))) for save in (5, 4)] == [
            ["barricade"],
            [],
        ]

    def test_a_chainsaw_allows_no_save(self):
        state = heroes_turn(table(HOUSE, LOCKED, Ashlee_Campbell=(9, 12), Ken=(0, 0)))
        assert kinds(press(state, "Ashlee_Campbell", "Break locked door", (3,), (1,)))[1] == "doorway"

    def test_an_explosive_gets_plus_2_and_allows_no_save(self):
        state = heroes_turn(table(HOUSE, LOCKED, Grant=(9, 12), Ken=(0, 0)))
        state, _ = act(state, Action("break", "Grant", "locked door", "Grenade"), (2,), (1,))
        assert (kinds(state)[1], state.figures["Grant"].noted("gear").count("Grenade")) == ("doorway", 3)


class TestSieges:
    @pytest.mark.parametrize(
        ("helpers", "turns"), [([], 3), (["Ken"], 2), (["Ken", "Eve"], 1), (["Ken", "Eve", "Jess"], 1)]
    )
    def test_securing_takes_three_turns_less_one_a_helper(self, helpers, turns):
        state = heroes_turn(
            table(HOUSE, DOOR, Kat=(12, 12), Maria=(0, 0), **{n: (11 + i, 11) for i, n in enumerate(helpers)})
        )
        for _ in range(turns):
            assert state.rules.secured == ()
            state = go_on(press(state, "Kat", "Secure the building"))
        assert (state.rules.secured, kinds(state)[1]) == (("house",), "locked-door")

    def test_the_turns_must_be_in_a_row(self):
        state = go_on(
            go_on(press(heroes_turn(table(HOUSE, DOOR, Kat=(12, 12), Ken=(0, 0))), "Kat", "Secure the building"))
        )
        for _ in range(2):
            state = go_on(press(state, "Kat", "Secure the building"))
        assert state.rules.secured == ()

    def test_not_with_someone_standing_in_the_door(self):
        state = heroes_turn(table(HOUSE, piece("door", (10, 12)), Kat=(12, 12), Ken=(10, 12)))
        assert "Secure the building" not in buttons(state, "Kat")

    def test_not_with_a_zombie_inside(self):
        offered = buttons(heroes_turn(table(HOUSE, DOOR, Kat=(12, 12), z=(14, 14))), "Kat")
        assert not {"Secure the building", "Search"} & set(offered)

    def test_three_at_or_queued_behind_one_side_break_in_on_a_6(self):
        state = secured(z=(12, 9), z2=(12, 8), z3=(13, 9))
        assert act(state, Action("end-turn"), (5,), AP)[0].orders == ()
        broken, _ = act(state, Action("end-turn"), (6,), AP)
        assert (broken.rules.secured, where(broken, "z")[1] >= 10) == ((), True)

    def test_two_on_each_of_two_sides_do_not(self):
        state, _ = act(secured(z=(12, 9), z2=(13, 9), z3=(15, 12), z4=(15, 13)), Action("end-turn"))
        assert state.pending.request.event == Told.ZOMBIE_POINTS_ROLL.id

    def test_one_is_enough_for_a_shed(self):
        state, _ = act(secured(house=structs.replace(HOUSE, kind="shed"), z=(12, 9)), Action("end-turn"))
        assert state.pending.request.key == Told.BREAK_IN_ROLL(side="south", building="house").key

    def test_a_shot_from_outside_within_8_lures_each_besieger_on_5_plus(self):
        state = secured(Ken=(12, 2), z=(11, 9), z2=(13, 9), z3=(12, 15))
        state = press(state, "Ken", "Fire into the air", (1,), (5, 4))
        state, _ = act(state, Action("end-turn"), AP)
        assert [(order.figure, order.target) for order in state.orders] == [("z", "Ken")]


class TestSearching:
    def search(self, *throws, **figures):
        return press(heroes_turn(table(HOUSE, DOOR, Kat=(12, 12), Billie=(0, 0), **figures)), "Kat", "Search", *throws)

    def test_a_7_finds_nothing_and_there_is_no_second_search(self):
        state = self.search((3, 4))
        assert state.pending is None and "Search" not in buttons(state, "Kat")

    @pytest.mark.parametrize(("rolled", "count"), [(1, 0), (5, 3)])
    def test_a_2_places_idle_zombies(self, rolled, count):
        assert len(self.search((1, 1), (rolled,)).orders) == count

    @pytest.mark.parametrize(("rolled", "armour"), [(4, "Bullet-Proof Vest"), (5, "Tactical Armour")])
    def test_armour(self, rolled, armour):
        assert self.search((4, 4), (1, 1), (rolled,)).figures["Kat"].noted("gear")[-1] == armour

    def test_armour_does_not_stack(self):
        state = heroes_turn(table(HOUSE, DOOR, Ken=(12, 12), Kat=(0, 0)))
        assert press(state, "Ken", "Search", (4, 4), (1, 1), (6,)).figures["Kat"].noted("gear")[-1] == "Tactical Armour"

    def test_ammunition(self):
        assert self.search((4, 4), (3, 3)).figures["Kat"].count("spare ammo") == 2

    def test_medical_supplies_heal_one_wound_once_a_figure(self):
        state = self.search((4, 4), (3, 4))
        state.put(state.figures["Kat"].adding("wounds", 2).adding("medical supplies", 1))
        state = press(state, "Kat", "Patch up Kat")
        assert wounds(state, "Kat") == 1 and "Patch up Kat" not in buttons(state, "Kat")

    @pytest.mark.parametrize(("found", "limits"), [((4, 5), [3, 3]), ((5, 5), [2, 4])])
    def test_toys_cheer_children_and_a_lucky_find_adults(self, found, limits):
        assert [figure.count("wound limit") for figure in self.search((4, 4), found).figures.values()] == limits

    @pytest.mark.parametrize(("temper", "side"), [(3, "heroes"), (4, "neutral survivors"), (5, "hostile survivors")])
    def test_survivors_with_children(self, temper, side):
        state = self.search((4, 4), (6, 6), (2,), (6,), (1,), (temper,), *[(1,)] * (temper > 3))
        found = [state.figures[order.figure] for order in state.orders]
        assert [(f.side, "Small Build" in f.noted("traits")) for f in found] == [
            (side, False),
            (side, False),
            (side, True),
        ]

    def test_hostile_survivors_attack_and_killing_the_last_gives_a_find(self):
        state = self.search((4, 4), (6, 6), (1,), (1,), (6,), (1,))
        name = state.orders[0].figure
        state = structs.replace(go_on(state), by_hand=())
        amend(state, to_act=("heroes", "hostile survivors", "zombies"))
        order = act(state, Action("end-turn"))[0].orders[0]
        assert (order.kind, order.figure, order.target) == ("attack", name, "Kat")
        state.put(state.figures[name].adding("wounds", state.figures[name].count("wound limit")))
        state.by_hand = ("search",)
        state, _ = act(state, Action("attack", "Kat", name, "Sword"), (6, 6))
        assert state.figures["Kat"].count("wound limit") == 4  # a 12 counts as a lucky find

    def test_neutral_survivors_keep_still_until_attacked(self):
        state = go_on(self.search((4, 4), (6, 6), (2,), (1,), (4,), (1,)))
        names = [name for name in state.figures if name not in ("Kat", "Billie")]
        amend(state, to_act=("heroes", "neutral survivors", "zombies"))
        assert act(state, Action("end-turn"))[0].orders == ()
        state, _ = act(state, Action("attack", "Kat", names[0], "Sword"), (2, 2))
        assert {state.figures[name].side for name in names} == {"hostile survivors"}
