"""One small test for each rule or ruling that the worked examples leave out."""

from fractions import Fraction
from itertools import product

import pytest
from msgspec import structs

from engine.core.action import Action, Question
from engine.core.messages import CoreEvent, CoreReason
from engine.core.state import amend
from engine.games.twilight_world.data import book
from engine.games.twilight_world.messages import Told, Why
from engine.games.twilight_world.state import SPOTTED
from storage.shapes import Terrain
from tests.engine.games.twilight_world.outcomes import causes, event
from tests.engine.tables import GAME, GRID, act, heroes_turn, mm, move, piece, refusal, shot, table, where, zombies_move

QUIET = (1, 1)  # noise dice that draw nothing
HOUSE = piece("building", *product(range(5, 10), range(3, 8)))


def test_every_profile_carries_only_known_gear():
    assert len(book.PROFILES) == 27
    assert {item for profile in book.PROFILES.values() for item in profile.gear} <= {*book.WEAPONS, *book.GEAR}


class TestSight:
    def test_a_long_hedge_counts_once(self):
        assert shot(table(piece("hedge", (4, 5), (5, 5)), Kat=(2, 5), z=(8, 5)), "Kat", "z").obstructed_by == ("hedge",)

    @pytest.mark.parametrize("target", [(8, 5), (6, 9), (7, 7)])
    def test_cover_in_the_targets_square_is_ignored(self, target):
        assert shot(table(piece("hedge", target), Kat=(2, 5), z=target), "Kat", "z").sight == "clear"

    def test_a_figure_in_the_way_is_cover(self):
        ruling = shot(table(Kat=(2, 5), z2=(5, 5), z3=(5, 6), z=(8, 5)), "Kat", "z")
        assert (ruling.obstructed_by, ruling.kill_chance) == (("z2",), Fraction(11, 54))

    @pytest.mark.parametrize("x_mm", [140.0, 152.4, 203.2, 207.0])
    @pytest.mark.parametrize("width_mm", [0, 2])
    def test_a_thin_wall_blocks_wherever_it_lies(self, x_mm, width_mm):
        line = ((x_mm, 60), (x_mm, 200))
        outline = (*line, (x_mm + width_mm, 200), (x_mm + width_mm, 60))
        wall = Terrain("wall", outline_mm=outline) if width_mm else Terrain("wall", line_mm=line)
        assert shot(table(wall, Kat=(2, 5), z=(8, 5)), "Kat", "z").sight == "blocked"

    def test_a_fence_on_the_edge_of_the_targets_square_is_cover(self):
        fence = Terrain("fence", line_mm=((203.2, 60), (203.2, 200)))
        assert shot(table(fence, Kat=(2, 5), z=(8, 5)), "Kat", "z").obstructed_by == ("fence",)

    def test_a_gap_closed_by_a_hedge_and_a_wall_is_cover(self):
        ruling = shot(table(piece("wall", (4, 3)), piece("hedge", (3, 4)), Kat=(2, 2), z=(6, 6)), "Kat", "z")
        assert (ruling.sight, ruling.obstructed_by) == ("obscured", ("hedge",))

    def test_a_buildings_walls_block_but_its_inside_is_open(self):
        state = table(HOUSE, Kat=(5, 5), Ken=(2, 5), z=(9, 5))
        assert (shot(state, "Kat", "z").sight, shot(state, "Ken", "Kat").sight) == ("clear", "blocked")

    def test_a_window_lets_sight_through_as_cover(self):
        window = Terrain("window", line_mm=((127, 127), (127, 152.4)))
        assert shot(table(HOUSE, window, Kat=(2, 5), z=(8, 5)), "Kat", "z").obstructed_by == ("window",)

    def test_a_hill_blocks_unless_stood_on(self):
        state = table(piece("hill", (4, 5), (5, 5)), Kat=(2, 5), Ken=(4, 5), z=(8, 5))
        assert (shot(state, "Kat", "z").sight, shot(state, "Ken", "z").sight) == ("blocked", "clear")

    def test_poor_eyesight_limits_range(self):
        assert not shot(table(Morgan=(2, 5), z=(13, 5)), "Morgan", "z", "SMG").in_range

    def test_a_flame_thrower_has_a_least_range(self):
        state = table(Kat=(2, 5), z=(4, 5), z2=(2, 8))
        assert [shot(state, "Kat", name, "Flame Thrower").in_range for name in ("z", "z2")] == [False, True]


class TestMoving:
    def test_too_far_gives_the_reason_and_how_far_it_may_go(self):
        refused = refusal(heroes_turn(table(Kat=(2, 5))), move("Kat", (10, 5)))
        assert refused.causes[0].kind is Why.TOO_FAR
        assert refused.reasons == ("That takes 8 squares of movement, and Kat has 6.",)
        assert (refused.ghost_mm, refused.overrulable) == (mm((8, 5)), True)

    def test_through_friends_but_not_enemies_unless_sneaky(self):
        walls = piece("wall", *((4, row) for row in range(30) if row != 5))
        assert where(act(heroes_turn(table(walls, Kat=(2, 5), Ken=(4, 5))), move("Kat", (6, 5)))[0], "Kat") == (6, 5)
        assert where(act(heroes_turn(table(walls, Eve=(2, 5), z=(4, 5))), move("Eve", (6, 5)))[0], "Eve") == (6, 5)
        assert Why.NO_ROUTE in causes(heroes_turn(table(walls, Kat=(2, 5), z=(4, 5))), move("Kat", (6, 5)))

    def test_an_occupied_square_cannot_even_be_allowed(self):
        assert not refusal(heroes_turn(table(Kat=(2, 5), Ken=(4, 5))), move("Kat", (4, 5))).overrulable

    def test_climbing_a_thin_fence_costs_two(self):
        state = heroes_turn(table(Terrain("fence", line_mm=((101.6, 0), (101.6, 762))), Kat=(2, 5)))
        assert refusal(state, move("Kat", (8, 5))).ghost_mm == mm((7, 5))

    def test_hops_share_one_allowance(self):
        state, _ = act(heroes_turn(table(Kat=(2, 5))), move("Kat", (6, 5)))
        assert refusal(state, move("Kat", (9, 5))).ghost_mm == mm((8, 5))

    def test_no_attack_after_a_move_without_the_charge_rule(self):
        start, attack = table(Kat=(2, 5), z=(5, 5)), Action("attack", "Kat", "z", "Sword")
        assert Why.HAS_MOVED in causes(act(heroes_turn(start), move("Kat", (4, 5)))[0], attack)
        charging, _ = act(heroes_turn(start, switches=(book.CHARGE,)), move("Kat", (4, 5)))
        assert "z" not in act(charging, attack, (4, 1))[0].figures

    def test_an_allowed_move_is_logged_as_the_players_call_and_ends_the_heros_turn(self):
        state, told = act(
            heroes_turn(table(Kat=(2, 5), Ken=(0, 0))), Action("allow", "Kat", tool="move", at_mm=mm((12, 5)))
        )
        assert (where(state, "Kat"), state.rules.done) == ((12, 5), ("Kat",))
        assert CoreEvent.PLACED_BY_HAND(figure="Kat").text in told

    def test_reaching_the_far_edge_wins(self):
        state, _ = act(heroes_turn(table(Kat=(2, 25))), move("Kat", (2, 29)))
        assert (state.stage, state.winner) == ("over", "heroes")


class TestAttacks:
    def test_an_empty_gun_waits_for_a_free_reload(self):
        fire = Action("attack", "Kat", "z", "Handgun")
        state, _ = act(heroes_turn(table(Kat=(2, 5), Ken=(0, 0), z=(8, 5))), fire, (1, 1), QUIET)
        amend(state, done=())
        assert CoreReason.WEAPON_EMPTY in causes(state, fire)
        state, _ = act(state, Action("reload", "Kat", tool="Handgun"))
        assert state.figures["Kat"].count("spare ammo") == 0
        assert act(state, fire)[0].pending.request.count == 2

    def test_fewer_dice_make_less_noise(self):
        state, _ = act(
            heroes_turn(table(Grant=(2, 5), z=(8, 5))), Action("attack", "Grant", "z", "SMG", numbers=(1,)), (2,)
        )
        assert (state.pending.request.kind, state.pending.request.count) == ("spawn", 1)

    def test_a_crossbow_is_silent(self):
        state = heroes_turn(table(Sadie=(2, 5), Ken=(0, 0), z=(8, 5)))
        state, _ = act(state, Action("attack", "Sadie", "z", "Crossbow"), (2, 3))
        assert (state.pending, state.rules.noises) == (None, ())

    def test_misses_may_hit_a_friend_in_the_way(self):
        state = heroes_turn(table(Grant=(2, 5), Kat=(4, 5), z=(8, 5)))
        state, _ = act(state, Action("attack", "Grant", "z", "SMG"), (2, 3, 4), (5, 4, 2))
        assert state.figures["Kat"].count("wounds") == 1

    def test_a_thrown_knife_is_lost(self):
        state, _ = act(heroes_turn(table(Harby=(2, 5), z=(6, 5))), Action("attack", "Harby", "z", "Knife"), (2, 3, 4))
        assert state.figures["Harby"].noted("gear") == ("Handgun",)

    def test_triple_1_bursts_on_the_thrower_even_with_a_hit(self):
        throw = Action("attack", "Grant", tool="Grenade", at_mm=mm((10, 10)))
        state, _ = act(heroes_turn(table(Grant=(10, 16))), throw, (1, 1, 1, 6), (4, 4, 1, 2))
        assert state.figures["Grant"].count("wounds") == 2
        assert state.figures["Grant"].noted("gear").count("Grenade") == 3

    def test_the_ring_takes_one_wound_and_a_double_6_adds_one(self):
        throw = Action("attack", "Grant", tool="Grenade", at_mm=mm((10, 10)))
        state, _ = act(heroes_turn(table(Grant=(10, 16), Kat=(9, 9))), throw, (6, 6, 2, 2), (6, 6, 6, 6))
        assert state.figures["Kat"].count("wounds") == 2

    def test_a_stray_grenade_stops_before_a_wall(self):
        throw = Action("attack", "Grant", tool="Grenade", at_mm=mm((10, 10)))
        state, _ = act(heroes_turn(table(piece("wall", (10, 7)), Grant=(10, 16))), throw, (2, 2, 3, 3), (6,), (1, 1))
        assert state.rules.noises == ((10, 8),)

    def test_a_low_barrier_shields(self):
        fence = Terrain("low-wall", line_mm=((279.4, 200), (279.4, 330)))
        ruling = GAME.combat.rule_blast(table(fence, z=(11, 10), z2=(9, 10)), "Grenade", None, mm((10, 10)))
        assert (ruling.caught, ruling.shielded) == (("z2",), ("z",))

    def test_a_save_for_each_hit(self):
        state = heroes_turn(table(Kat=(2, 5), z=(8, 5)), switches=(book.SAVE_PER_HIT,))
        assert shot(state, "Kat", "z").kill_chance == Fraction(4, 9) * Fraction(2, 3) + Fraction(1, 9) * Fraction(8, 9)

    def test_one_wound_an_attack(self):
        state = heroes_turn(table(Kat=(2, 5), z=(3, 5)), switches=(book.ONE_WOUND,))
        assert act(state, Action("end-turn"), (1, 1, 1, 1), (5, 6))[0].figures["Kat"].count("wounds") == 1

    def test_the_unconscious_are_hit_automatically_and_the_dead_rise(self):
        state = heroes_turn(table(Kat=(2, 5), Ken=(25, 25), z=(3, 5), z2=(3, 6)))
        state, _ = act(state, Action("end-turn"), (1, 1, 1, 1), (6, 6))
        assert [order.kind for order in state.orders] == ["attack", "attack", "remove"]
        state, _ = act(state, Action("confirm"), (6, 6), (1, 1))
        assert [(order.kind, order.to_mm) for order in state.orders] == [("spawn", mm((2, 5)))]

    def test_all_heroes_down_is_a_loss(self):
        state, _ = act(heroes_turn(table(Kat=(2, 5), z=(3, 5))), Action("end-turn"), (1, 1, 1, 1), (6, 6))
        assert act(state, Action("confirm"))[0].winner == "zombies"


class TestZombies:
    def test_action_points_go_to_the_nearest_then_the_lowest_row(self):
        horde = {"z": (12, 5), "z2": (2, 11), "z3": (8, 5), "z4": (8, 2), "z5": (7, 5), "z6": (8, 8), "z7": (29, 29)}
        state, _ = act(heroes_turn(table(Kat=(2, 5), **horde)), Action("end-turn"), (1, 1, 1, 1))
        assert [order.figure for order in state.orders] == ["z5", "z4", "z3", "z6"]

    def test_those_that_stay_still_cost_no_action_points(self):
        boxed_in = piece("wall", *(square for square in GRID.around((4, 5), 1) if square != (4, 5)))
        state = heroes_turn(table(boxed_in, Kat=(1, 5), z=(4, 5), **{f"z{n}": (1, 10 + n) for n in range(5)}))
        amend(state, noises=((1, 5),))
        assert [order.figure for order in act(state, Action("end-turn"), (1, 1, 1, 1))[0].orders] == [
            "z0",
            "z1",
            "z2",
            "z3",
        ]

    def test_it_spots_through_cover(self):
        assert zombies_move(table(piece("hedge", (4, 5)), piece("vehicle", (6, 5)), Kat=(2, 5), z=(12, 5))).orders

    def test_equal_ways_round_go_to_the_lowest_row(self):
        assert where(zombies_move(table(piece("vehicle", (7, 5)), Kat=(2, 5), z=(11, 5))), "z") == (7, 4)

    def test_it_changes_target_for_a_nearer_one(self):
        state = table(Kat=(2, 5), Ken=(16, 5), z=(10, 5))
        state.put(state.figures["z"].noting(SPOTTED, ("Kat",)))
        assert zombies_move(state).orders[0].target == "Ken"

    def test_it_goes_for_the_nearest_noise_through_walls(self):
        state = table(piece("wall", (25, 10)), Kat=(0, 0), z=(25, 12))
        amend(state, noises=((25, 29), (25, 2)))
        assert where(zombies_move(state), "z")[1] == 8

    def test_a_brain_zombie_adds_a_die(self):
        state, _ = act(heroes_turn(table(Kat=(2, 5), Brain_Zombie=(12, 5))), Action("end-turn"))
        assert state.pending.request.count == 5

    def test_it_forgets_beyond_15(self):
        state = table(Kat=(20, 5), z=(4, 5))
        state.put(state.figures["z"].noting(SPOTTED, ("Kat",)))
        after = zombies_move(state)
        assert (after.orders, after.figures["z"].noted(SPOTTED)) == ((), ())

    def test_heroes_outrank_noise(self):
        state = table(Kat=(20, 5), z=(10, 5))
        amend(state, noises=((8, 5),))
        assert where(zombies_move(state), "z") == (14, 5)

    def test_equal_heroes_are_chosen_at_random(self):
        states = (zombies_move(table(Kat=(2, 5), Ken=(18, 5), z=(10, 5), seed=seed)) for seed in range(12))
        assert {state.orders[0].target for state in states} == {"Kat", "Ken"}

    def test_a_fourth_zombie_takes_the_next_victim(self):
        state = zombies_move(table(Kat=(5, 5), Ken=(18, 5), z=(4, 4), z2=(4, 5), z3=(4, 6), z4=(8, 5)))
        assert [order.target for order in state.orders] == ["Kat", "Kat", "Kat", "Ken"]

    def test_with_no_other_victim_it_joins_the_crowd_on_a_free_square(self):
        state = zombies_move(table(Kat=(5, 5), z=(4, 4), z2=(4, 5), z3=(4, 6), z4=(2, 5)))
        assert where(state, "z4") == (5, 4)

    def test_with_no_route_it_presses_as_near_as_it_can(self):
        state = table(HOUSE, Kat=(6, 5), z=(1, 5))
        amend(state, noises=((6, 5),))
        assert where(zombies_move(state), "z") == (4, 5)

    def test_noise_spawns_enter_nearest_the_noise_and_run_at_once(self):
        entries = set()
        for seed in range(20):
            state = heroes_turn(table(Kat=(12, 15), z=(14, 15), seed=seed))
            (order,) = act(state, Action("attack", "Kat", "z", "Handgun"), (2, 3), (5, 1))[0].orders
            entries.add((GRID.square_at(order.path_mm[0]), GRID.square_at(order.to_mm)))
        assert entries == {((0, 15), (4, 15)), ((29, 15), (25, 15)), ((12, 0), (12, 4)), ((12, 29), (12, 25))}

    def test_terrain_is_checked_once(self):
        state, _ = act(heroes_turn(table(piece("tree", (12, 5)), Kat=(3, 5)), quiet=False), move("Kat", (4, 5)), (1,))
        assert act(state, move("Kat", (6, 5)))[0].pending is None

    def test_a_buildings_zombies_come_out_by_its_door(self):
        door = Terrain("door", line_mm=((177.8, 203.2), (203.2, 203.2)))
        state, _ = act(heroes_turn(table(HOUSE, door, Kat=(18, 5)), quiet=False), move("Kat", (17, 5)), (6,), (2,))
        assert state.orders[0].path_mm[0] == mm((8, 8))

    def test_six_heroes_double_the_spawns(self):
        party = {name: (column, 0) for column, name in enumerate(["Kat", "Ken", "Eve", "Jess", "Harby", "Maria"])}
        state, _ = act(
            structs.replace(table(**party, z=(0, 4)), by_hand=tuple(GAME.roll_kinds)), Action("start"), (6, 6), (1, 1)
        )
        state, _ = act(state, Action("attack", "Kat", "z", "Handgun"), (2, 3), (5, 1))
        assert len(state.orders) == 2

    def test_initiative_ties_are_rolled_again_and_two_leaders_add_one(self):
        state = structs.replace(table(Ray_Smith=(0, 0), Ashlee_Campbell=(1, 0)), by_hand=("turn",))
        won = event(Told.INITIATIVE_WON, state, Action("start"), (3, 3), (3, 4), (4, 4), (4, 4))
        assert (won["side"], won["total"], won["next_total"]) == ("heroes", 9, 8)


class TestFocus:
    def test_tapping_a_zombie_offers_each_hero_who_can_attack_it_best_first(self):
        state = heroes_turn(table(Kat=(7, 5), Grant=(8, 12), Ken=(25, 25), z=(8, 5)))
        offered = GAME.presenter.focus(state, "host", Question("z")).buttons
        assert [(b.label, b.detail) for b in offered] == [
            ("Kat attacks", "Sword, kill 75%"),
            ("Grant shoots", "SMG, kill 58%"),
        ]
        assert act(state, offered[1].action)[0].pending.request.count == 3

    def test_a_hero_shows_each_enemys_odds_and_every_button_is_legal(self):
        state = heroes_turn(table(piece("wall", (2, 8)), Kat=(2, 5), z=(8, 5), z2=(2, 10), z3=(20, 6)))
        focus = GAME.presenter.focus(state, "host", Question("Kat"))
        assert [(t.figure, t.verdict, t.badge) for t in focus.targets] == [
            ("z", "clear", "37%"),
            ("z2", "blocked", ""),
            ("z3", "far", ""),
        ]
        assert [act(state, b.action)[0].pending.request.count for t in focus.targets for b in t.buttons] == [2, 1]

    def test_aiming_shows_who_is_caught_and_who_is_shielded(self):
        state = heroes_turn(table(piece("wall", (11, 10), (10, 9)), Grant=(10, 16), Kat=(9, 9), z=(11, 9)))
        focus = GAME.presenter.focus(state, "host", Question("Grant", "Grenade", mm((10, 10))))
        assert {t.figure: t.verdict for t in focus.targets} == {"Kat": "caught", "z": "shielded"}
        assert "It would catch Kat!" in focus.lines
        assert "wound 89%" in focus.targets[0].facts
        assert {"blast", "shade"} <= {shape.style for shape in focus.shapes}
