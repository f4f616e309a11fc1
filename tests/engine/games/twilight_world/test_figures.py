"""Traits, gear, minions, sides, goals, the box and the players' calls."""

from fractions import Fraction

import pytest
import shapely
from msgspec import structs

from engine.core.action import Action, Question
from engine.core.context import Context
from engine.core.messages import CoreReason
from engine.core.position import Mark
from engine.core.session.journal import Journal
from engine.core.session.session import Session
from engine.core.state import amend
from engine.games.twilight_world.data import book
from engine.games.twilight_world.messages import Told, Why
from engine.games.twilight_world.rules.combat import dice
from engine.games.twilight_world.state import Goal
from storage.errors import InputError
from tests.engine.games.twilight_world.outcomes import causes, play
from tests.engine.tables import (
    GAME,
    GRID,
    act,
    buttons,
    given,
    go_on,
    heroes_turn,
    mm,
    move,
    piece,
    press,
    refusal,
    shot,
    table,
    where,
    wounds,
    zombies_move,
)

AP = (1, 1, 1, 1)
WALL = piece("wall", *((4, row) for row in range(30)))


def started(state, *throws, **values):
    return act(structs.replace(state, by_hand=tuple(GAME.roll_kinds), **values), Action("start"), *throws)[0]


def sided(state, side, *names):
    for name in names:
        state.put(structs.replace(state.figures[name], side=side))
    return state


class TestGear:
    def test_two_light_guns_are_one_worse_and_a_double_1_empties_both(self):
        state = heroes_turn(table(Ken=(2, 5), z=(8, 5)))
        asked, _ = act(state, Action("attack", "Ken", "z", "Handgun ×2"))
        assert (asked.pending.request.count, asked.pending.request.needs) == (4, 6)
        assert act(asked, Action("roll", numbers=(1, 1, 3, 4)))[0].figures["Ken"].noted("empty") == (
            "Handgun",
            "Handgun",
        )

    def test_with_one_of_two_guns_empty_the_other_still_fires_alone(self):
        state = given(heroes_turn(table(Ken=(2, 5), z=(8, 5))), "Ken", empty=["Handgun"])
        assert CoreReason.WEAPON_EMPTY in causes(state, Action("attack", "Ken", "z", "Handgun ×2"))
        assert act(state, Action("attack", "Ken", "z", "Handgun"))[0].pending

    def test_a_scope_adds_one_doubles_range_and_takes_one_target(self):
        state = given(heroes_turn(table(Kat=(2, 5), z=(22, 5), z2=(2, 9))), "Kat", gear=["Scope"])
        assert shot(state, "Kat", "z", "Handgun, scoped").kill_chance == Fraction(1, 2)
        assert Why.ONE_TARGET_ONLY in causes(
            state, Action("attack", "Kat", "z", "Handgun, scoped", others=("z2",), numbers=(1, 1))
        )

    def test_a_laser_sight_adds_one_and_rolls_two_dice(self):
        state = given(table(Grant=(2, 5), z=(8, 5)), "Grant", gear=["Laser Sight"])
        assert shot(state, "Grant", "z", "SMG, laser").kill_chance == Fraction(8, 9) * Fraction(2, 3)

    def test_tactical_armour_saves_on_4_and_slows_by_two(self):
        state = given(heroes_turn(table(Kat=(2, 5), z=(3, 5))), "Kat", gear=["Tactical Armour"])
        assert refusal(state, move("Kat", (2, 12))).ghost_mm == mm((2, 9))
        assert act(state, Action("end-turn"), AP, (5, 2))[0].pending.request.needs == 4

    @pytest.mark.parametrize("gear", [["Axe", "SMG", "Backpack"], ["Machinegun", "Axe"], ["Holster"] * 5])
    def test_there_is_a_limit_to_what_can_be_carried(self, gear):
        with pytest.raises(InputError, match="nobody can"):
            GAME.catalogue.check_homebrew({"profiles": {"X": {"move": 6, "wounds": 3, "gear": gear}}}, "mine")

    def test_dice_may_be_shared_among_targets_and_their_1s_add_up(self):
        state = heroes_turn(table(Grant=(2, 5), Ken=(0, 0), z=(8, 5), z2=(2, 9)))
        state, _ = act(state, Action("attack", "Grant", "z", "SMG", others=("z2",), numbers=(2, 1)), (1, 5), (2,), (1,))
        assert ("z" in state.figures, state.figures["Grant"].noted("empty"), state.pending.request.count) == (
            False,
            ("SMG",),
            3,
        )

    def test_a_rocket_launcher_is_empty_after_each_shot(self):
        fire = Action("attack", "Amoy_De'Angelo", tool="Rocket Launcher", at_mm=mm((20, 5)))
        state, _ = act(heroes_turn(table(**{"Amoy_De'Angelo": (2, 5)})), fire, (4,) * 6)
        assert state.figures["Amoy_De'Angelo"].noted("empty") == ("Rocket Launcher",)

    def test_a_flame_covers_five_squares_by_five_and_allows_no_save(self):
        state = given(heroes_turn(table(Kat=(2, 5), z=(12, 7), z2=(13, 5))), "Kat", gear=["Flame Thrower"])
        state, _ = act(state, Action("attack", "Kat", tool="Flame Thrower", at_mm=mm((10, 5))), (2, 3), (2, 1))
        assert set(state.figures) == {"Kat", "z2"}

    def test_spare_ammo_passes_to_a_neighbour_and_drops_on_death(self):
        state = press(heroes_turn(table(Kat=(2, 5), Ken=(3, 5), Eve=(9, 9))), "Kat", "Give Spare Ammo to Ken")
        assert "Give Spare Ammo to Ken" not in buttons(state, "Eve")
        for _ in range(4):
            state = press(state, "Ken", "One more wound")
        assert act(state, move("Kat", (5, 5)))[0].figures["Kat"].count("spare ammo") == 2

    def test_the_odds_of_eight_dice_one_by_one_add_up(self):
        assert sum(dice.throw_odds(8, 5, (book.ROLL_SINGLY,)).values()) == 1


class TestTraits:
    def test_brawler(self):
        assert shot(table(Sadie=(2, 5), z=(3, 5)), "Sadie", "z", "Brawling").kill_chance == Fraction(73, 162)

    def test_night_limits_shots_to_ten_without_night_vision(self):
        state = heroes_turn(table(Grant=(2, 5), z=(13, 5)), switches=(book.NIGHT,))
        assert "the night allows 10" in shot(state, "Grant", "z").reasons[0]
        assert shot(given(state, "Grant", traits=["Night Vision"]), "Grant", "z").in_range

    def test_jump_ignores_walls(self):
        assert where(act(heroes_turn(table(WALL, Jess=(2, 5))), move("Jess", (8, 5)))[0], "Jess") == (8, 5)
        assert refusal(heroes_turn(table(WALL, Jess=(2, 5))), move("Jess", (4, 5)))

    def test_hiding_needs_cover_from_every_enemy(self):
        assert "Hide" in buttons(heroes_turn(table(piece("hedge", (4, 5)), Jess=(2, 5), z=(8, 5))), "Jess")
        assert "Hide" not in buttons(
            heroes_turn(table(piece("hedge", (4, 5)), Jess=(2, 5), z=(8, 5), z2=(2, 9))), "Jess"
        )

    def test_a_zombie_does_not_spot_one_who_hides_and_must_roll_to_attack(self):
        state = press(heroes_turn(table(piece("hedge", (4, 5)), Jess=(2, 5), Ken=(29, 29), z=(8, 5))), "Jess", "Hide")
        assert zombies_move(state).orders == ()
        state.put(state.figures["z"].moved_to(mm((3, 5))))
        assert act(state, Action("end-turn"), AP, (4,))[0].orders[0].outcome == "Jess stays hidden"
        assert "stays hidden" in act(state, Action("end-turn"), AP, (4,))[0].orders[0].text
        assert wounds(act(state, Action("end-turn"), AP, (5,), (5, 2))[0], "Jess") == 1

    def test_advance_spot_hidden_spots_on_3_plus(self):
        state = sided(
            given(heroes_turn(table(Morgan=(2, 5), Jess=(6, 5))), "Jess", flags=["hidden"]), "villains", "Jess"
        )
        assert act(state, Action("attack", "Morgan", "Jess", "Handgun"))[0].pending.request.needs == 3

    def test_a_medic_takes_three_turns_once_a_figure(self):
        state = heroes_turn(table(Maria=(2, 5), Kat=(3, 5), Ken=(0, 0)))
        state.put(state.figures["Kat"].adding("wounds", 3))
        for left in (3, 3, 2):
            state = go_on(press(state, "Maria", "Treat Kat"))
            assert wounds(state, "Kat") == left
        assert "Treat Kat" not in buttons(state, "Maria")

    def test_regeneration_needs_a_still_turn(self):
        state = given(heroes_turn(table(Kat=(2, 5))), "Kat", traits=["Regeneration"])
        state.put(state.figures["Kat"].adding("wounds", 2))
        assert wounds(act(state, Action("end-turn"))[0], "Kat") == 1
        assert wounds(act(act(state, move("Kat", (3, 5)))[0], Action("end-turn"))[0], "Kat") == 2

    def test_luck_is_offered_once_a_game(self):
        ctx = Context(table(Sola=(2, 5)))
        assert GAME.rules.reroll_offer(ctx.state) == "Sola's luck"
        GAME.rules.spend_reroll(ctx)
        assert GAME.rules.reroll_offer(ctx.state) == ""

    def test_luck_rolls_an_attack_again(self, tmp_path):
        state = structs.replace(heroes_turn(table(Sola=(2, 5), Ken=(0, 0), z=(8, 5))), by_hand=("attack",))
        session = Session(GAME, state, Journal.create(tmp_path / "save.jsonl", state, 1))
        for action in (
            Action("attack", "Sola", "z", "Handgun"),
            Action("roll", numbers=(1, 1)),
            Action("reroll", roll=0),
        ):
            session.act(action)
        session.act(Action("roll", numbers=(2, 3)))
        assert (session.state.figures["Sola"].noted("empty"), GAME.rules.reroll_offer(session.state)) == ((), "")

    def test_a_scout_arrives_on_5_plus_ten_from_enemies_and_acts(self):
        start = table(Kat=(2, 0), Morgan=(3, 0), z=(20, 20))
        assert "Morgan" not in started(start, (4,)).figures
        state, _ = act(started(start, (5,), (6, 6), (1, 1)), Action("confirm"))
        assert Why.BAD_ARRIVAL_SQUARE in causes(state, move("Morgan", (11, 20)))
        state, _ = act(state, move("Morgan", (10, 20)))
        assert act(state, Action("attack", "Morgan", "z", "Handgun"))[0].pending

    def test_special_attack_moves_kills_moves_on_and_attacks_again_with_the_dice_left(self):
        state, _ = act(heroes_turn(table(Harby=(2, 5), Ken=(0, 0), z=(5, 5), z2=(8, 5))), move("Harby", (4, 5)))
        state, _ = act(state, Action("attack", "Harby", "z", "Knife", numbers=(1,)), (6,), (1,))
        state, _ = act(state, move("Harby", (7, 5)))
        assert Why.SPECIAL_ATTACK_SPENT in causes(state, Action("attack", "Harby", "z2", "Handgun"))
        state, _ = act(state, Action("attack", "Harby", "z2", "Knife"), (2, 3))
        assert state.rules.done == ("Harby",)

    def test_no_special_attack_from_contact(self):
        state = started(table(Harby=(2, 5), z=(3, 5)), (6, 6), (1, 1))
        assert Why.HAS_MOVED in causes(act(state, move("Harby", (1, 5)))[0], Action("attack", "Harby", "z", "Handgun"))


class TestSides:
    def party(self, points):
        return started(
            table(Ray_Smith=(2, 0), Doctor=(4, 0), Lab_Technician=(6, 0), Kat=(8, 0)), (6, 6), (1, 1), (points,)
        )

    def test_minions_spend_their_leaders_action_points(self):
        state, _ = act(self.party(1), move("Doctor", (4, 2)))
        assert where(act(state, move("Doctor", (4, 3)))[0], "Doctor") == (4, 3)
        assert Why.NO_ACTION_POINT in causes(state, move("Lab_Technician", (6, 2)))

    def test_with_nobody_able_to_act_the_turn_waits_for_the_players(self):
        state, _ = act(table(Doctor=(4, 0)), Action("start"))
        assert state.turn == 1
        assert Why.NO_ACTION_POINT in causes(state, move("Doctor", (4, 1)))

    def test_minions_leave_when_their_leader_dies(self):
        state = self.party(1)
        for _ in range(4):
            state = press(state, "Ray_Smith", "One more wound")
        assert (set(state.figures), [order.kind for order in state.orders]) == ({"Kat"}, ["remove", "remove"])

    def test_with_three_sides_the_zombies_go_last(self):
        state = started(sided(table(Kat=(2, 0), Ken=(2, 29)), "villains", "Ken"), (1, 2), (3, 3))
        assert state.rules.to_act == ("villains", "heroes", "zombies")
        assert causes(state, move("Kat", (2, 1)))[Why.NOT_ITS_TURN]["side"] == "heroes"

    def test_a_fight_with_no_zombies_has_no_noise_and_ends_with_one_side_standing(self):
        state = sided(table(Grant=(2, 0), Kat=(2, 9), z=(20, 20)), "villains", "Kat")
        amend(state, goal=Goal("fight"))
        state = started(state, (6, 6), (1, 1), switches=(book.NO_ZOMBIES,))
        state, _ = act(state, Action("attack", "Grant", "Kat", "SMG"), (4, 5, 6))
        assert (set(state.figures), state.winner) == ({"Grant"}, "heroes")

    def test_a_player_may_run_the_zombies_within_their_action_points(self):
        horde = {f"z{n}": (10, n) for n in range(5)}
        state = started(table(Kat=(2, 0), **horde), (1, 1), (6, 6), AP, switches=(book.PLAYED_ZOMBIES,))
        assert causes(state, move("z0", (5, 0)))[Why.TOO_FAR]["left"] == 4
        for n in range(4):
            state, _ = act(state, move(f"z{n}", (9, n)))
        assert Why.NO_ACTION_POINT in causes(state, move("z4", (9, 4)))


class TestGoals:
    def test_an_objective_is_picked_up_in_passing_and_must_be_carried_out(self):
        marks = (Mark("objective", mm((2, 3)), "the box"), Mark("exit", mm((0, 0)), radius_mm=10))
        state = started(table(Kat=(2, 1), Ken=(1, 1)), (6, 6), (1, 1), marks=marks)
        assert "Ken" in act(state, move("Ken", (0, 0)))[0].figures
        state = go_on(act(state, move("Kat", (2, 5)))[0])
        state, _ = act(state, move("Ken", (0, 0)))
        assert (state.stage, act(state, move("Kat", (0, 0)))[0].winner) == ("play", "heroes")

    @pytest.mark.parametrize(("square", "winner"), [((5, 5), "heroes"), ((9, 9), "zombies")])
    def test_holding_needs_a_hero_inside_at_the_end(self, square, winner):
        state = table(piece("building", (5, 5), (5, 6)), Kat=square)
        amend(state, goal=Goal("hold", turns=1))
        assert act(started(state, (6, 6), (1, 1)), Action("end-turn"))[0].winner == winner

    def test_reinforcements_come_out_of_sight_or_else_on_an_edge_beside_nobody(self):
        for seed in range(10):
            for terrain in ([WALL], []):
                state = table(*terrain, Kat=(0, 0), seed=seed)
                amend(state, goal=Goal(reinforcements=1))
                column, row = GRID.square_at(started(state).orders[0].to_mm)
                assert {column, row} & {0, 29} and (column > 4 if terrain else max(column, row) > 1)

    def test_marked_spawn_points_take_the_place_of_the_edges(self):
        state = structs.replace(heroes_turn(table(Kat=(2, 5), z=(8, 5))), marks=(Mark("spawn", mm((20, 20))),))
        assert act(state, Action("attack", "Kat", "z", "Handgun"), (2, 3), (5, 1))[0].orders[0].path_mm[0] == mm(
            (20, 20)
        )


class TestTheBox:
    def fire(self, *spotted):
        state = structs.replace(
            heroes_turn(table(Kat=(2, 5), Ken=(0, 0), z=(8, 5), z2=(25, 5), z3=(29, 29))), miniatures=3
        )
        for name in spotted:
            given(state, name, spotted=["Kat"])
        return play(state, Action("attack", "Kat", "z", "Handgun"), (2, 3), (5, 1))

    def test_the_farthest_idle_zombie_is_used_again_and_the_players_are_told(self):
        state, told = self.fire("z", "z3")
        assert (state.orders[0].reused_mm, len(state.figures)) == (mm((25, 5)), 5)
        assert Told.MINIATURE_REUSED.id in told

    def test_with_none_idle_the_spawn_is_skipped(self):
        state, told = self.fire("z", "z2", "z3")
        assert state.orders == () and Told.NO_MINIATURE_TO_SPAWN.id in told


class TestPreviews:
    def focus(self):
        state = heroes_turn(table(piece("tree", (15, 5)), Kat=(2, 5), z=(8, 5), z2=(29, 29)), quiet=False)
        return GAME.presenter.focus(given(state, "z", spotted=["Kat"]), "host", Question("Kat"))

    def squares(self, style):
        area = shapely.union_all(
            [shapely.Polygon(r) for s in self.focus().shapes if s.style == style for r in s.rings_mm]
        )
        return set(GRID.under(area))

    def test_where_the_zombies_that_are_near_could_reach(self):
        assert self.squares("threat") == set(GRID.around((8, 5), 4))

    def test_which_squares_would_set_off_a_check(self):
        assert {column for column, _ in self.squares("spawn")} == {7, 8}
        assert self.focus().lines[-1] == "A move could set off a spawn check: tree."

    def test_who_would_hear_the_shot(self):
        target = self.focus().targets[0]
        assert [shape.spot_mm for shape in target.shapes if shape.style == "noise"] == [mm((29, 29))]
        assert "1 idle zombie would hear it" in target.why[-1] and "56%" in target.why[-1]


class TestCalls:
    @pytest.mark.parametrize(
        ("terrain", "label", "needs", "kind"),
        [
            ("hedge", "No cover", 5, Told.CALLED_CLEAR),
            ("hedge", "Cover +1", 7, Told.CALLED_COVER),
            ("wall", "Attack anyway", 5, Told.CALLED_ALLOWED),
        ],
    )
    def test_a_ruling_is_overruled_and_logged(self, terrain, label, needs, kind):
        state = heroes_turn(table(piece(terrain, (4, 5)), Kat=(2, 5), z=(8, 5)))
        calls = {
            button.label: button.action
            for button in GAME.presenter.focus(state, "host", Question("Kat", "Handgun")).targets[0].calls
        }
        state, told = play(state, calls[label])
        assert (state.pending.request.needs, next(iter(told))) == (needs, kind.id)

    def test_wounds_and_a_spent_turn_are_overruled(self):
        state = press(
            press(heroes_turn(table(Kat=(2, 5), Ken=(0, 0))), "Kat", "One more wound"), "Kat", "One wound fewer"
        )
        state = press(act(state, move("Kat", (8, 5)))[0], "Kat", "Give its turn back")
        assert (wounds(state, "Kat"), where(act(state, move("Kat", (14, 5)))[0], "Kat")) == (0, (14, 5))

    def test_a_side_is_chosen_in_set_up(self):
        assert press(table(Kat=(2, 5)), "Kat", "Villains").figures["Kat"].side == "villains"
