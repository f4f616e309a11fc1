"""Rules that are easy to bend, each named for its line of the book's text, and our house rules that differ."""

from fractions import Fraction
from itertools import product

import pytest
from msgspec import structs

from engine.core.action import Action, Question
from engine.core.position import Placement, Position
from engine.core.scenario.loading import set_out
from engine.core.session.resuming import new_game
from engine.core.session.settings import Settings
from engine.games import find
from engine.games.twilight_world.data import book
from engine.games.twilight_world.messages import Told, Why
from engine.games.twilight_world.state import is_flagged
from engine.referee import Referee
from storage.shapes import Terrain
from tests.engine.games.twilight_world.outcomes import causes, event, play
from tests.engine.tables import (
    GAME,
    MAT,
    act,
    buttons,
    given,
    heroes_turn,
    mm,
    move,
    piece,
    press,
    shot,
    table,
    zombies_move,
)


def switched(state, *switches):
    return structs.replace(state, switches=switches)


def own(*figures, terrain=(), **sam):
    """Sam is the players' own profile."""
    homebrew = {"profiles": {"Sam": {"move": 6, "wounds": 3} | sam}}
    return set_out(GAME, Position(GAME.id, MAT, terrain, figures, homebrew=homebrew), "position")


class TestVillains:
    def duel(self, side="villains"):
        return own(Placement("Kat", "Kat", (2, 5)), Placement("Harby", "Harby", (8, 5), side=side))

    @pytest.mark.parametrize("side", ["villains", "Villains"])
    def test_l43_one_wound_kills(self, side):
        state = self.duel(side)
        assert shot(state, "Kat", "Harby").kill_chance == Fraction(5, 9)
        assert "1 of 1 wound left" in GAME.presenter.focus(state, "host", Question("Harby")).lines[1]
        assert "Harby" not in act(heroes_turn(state), Action("attack", "Kat", "Harby", "Handgun"), (5, 2))[0].figures

    def test_they_track_wounds_by_our_house_rule_which_gang_fight_turns_on(self):
        ruling = shot(switched(self.duel(), book.VILLAIN_WOUNDS), "Kat", "Harby")
        assert ruling.kill_chance == 0 and ruling.reasons[-1].endswith("5 more wounds (our house rule).")
        assert new_game(GAME, 0, "gang-fight").switches == (book.VILLAIN_WOUNDS,)


class TestAmbidextrous:
    BOTH = Action("attack", "Eve", "z", "Handgun ×2")

    def eve(self):
        return heroes_turn(table(Eve=(2, 5), Ken=(0, 0), z=(8, 5), z2=(2, 9)))

    def test_l94_it_is_two_separate_attacks_unless_our_house_rule_pools_them(self):
        assert shot(self.eve(), "Eve", "z", "Handgun ×2").kill_chance == Fraction(440, 729)
        assert shot(switched(self.eve(), book.POOLED_HANDS), "Eve", "z", "Handgun ×2").kill_chance == Fraction(130, 243)

    def test_l94_each_has_its_own_save(self):
        assert "z" not in act(self.eve(), self.BOTH, (5, 2), (6,), (5, 2), (1,))[0].figures

    @pytest.mark.parametrize(("throws", "empty"), [(((1, 2), (1, 2)), ()), (((1, 1), (2, 3)), ("Handgun",))])
    def test_l94_each_has_its_own_doubles(self, throws, empty):
        assert act(self.eve(), self.BOTH, *throws)[0].figures["Eve"].noted("empty") == empty

    def test_the_second_is_made_though_the_first_kills(self):
        state, _ = act(self.eve(), self.BOTH, (5, 2), (1,), (1, 1))
        assert (state.figures["Eve"].noted("empty"), state.pending.request.count) == (("Handgun",), 4)

    def test_l94_unlike_guns_keep_their_own_numbers_and_may_take_a_target_each(self):
        state = given(self.eve(), "Eve", gear=["Machine Pistol"])
        target = GAME.presenter.focus(state, "host", Question("Eve", "Handgun + Machine Pistol")).targets[0]
        split = next(button.action for button in target.buttons if button.label == "Split")
        asked = [act(state, split, *throws)[0].pending.request for throws in ((), ((2, 2),))]
        assert [(each.count, each.needs) for each in asked] == [(2, 5), (4, 6)]

    def test_l94_two_knives_are_two_attacks(self):
        state = given(table(Eve=(2, 5), z=(3, 5)), "Eve", gear=["Knife", "Knife"])
        one = shot(state, "Eve", "z", "Knife").kill_chance
        assert shot(state, "Eve", "z", "Knife ×2").kill_chance == 1 - (1 - one) ** 2

    def test_the_wounds_of_both_add_up_in_the_odds(self):
        state = table(Eve=(2, 5), Alyx=(8, 5))  # three wounds kill Alyx
        each = [sum(face >= 5 for face in faces) + (faces == (6, 6)) for faces in product(range(1, 7), repeat=2)]
        kills = sum(first + second >= 3 for first, second in product(each, repeat=2))
        assert shot(state, "Eve", "Alyx", "Handgun ×2").kill_chance == Fraction(kills, 6**4)


class TestDoubleOneInMelee:
    def ashlee(self):
        return heroes_turn(table(Ashlee_Campbell=(2, 5), Sadie=(4, 5), z=(3, 5)))

    def test_l33_it_is_a_miss_unless_our_house_rule_lets_hits_stand(self):
        ours = switched(self.ashlee(), book.MELEE_HITS_STAND)
        odds = [shot(state, "Ashlee_Campbell", "z", "Chainsaw").kill_chance for state in (self.ashlee(), ours)]
        assert odds == [Fraction(49, 54), Fraction(26, 27)]

    def test_l336_a_chainsaw_misses_and_is_out_of_fuel(self):
        state, told = play(self.ashlee(), Action("attack", "Ashlee_Campbell", "z", "Chainsaw"), (1, 1, 6))
        assert "z" in state.figures and {Told.FUMBLED.id, Told.WEAPON_EMPTIED.id} <= told.keys()

    def test_a_tally_of_real_dice_asks_about_it(self):
        state, _ = act(self.ashlee(), Action("attack", "Sadie", "z", "Brawling"))
        assert state.pending.request.counting.ones == (2,)


class TestHiding:
    @pytest.mark.parametrize(
        ("terrain", "may_hide"),
        [
            ((), False),
            ((piece("hedge", (4, 5)),), False),
            ((piece("hill", (2, 5)),), False),
            ((piece("hedge", (3, 6)),), True),
            ((piece("woods", (2, 5)),), True),
        ],
    )
    def test_l99_with_no_enemy_out_it_still_needs_something_to_hide_in_or_behind(self, terrain, may_hide):
        assert ("Hide" in buttons(heroes_turn(table(*terrain, Jess=(2, 5))), "Jess")) == may_hide

    @pytest.mark.parametrize(("square", "stays"), [((25, 5), True), ((2, 25), False)])
    def test_l99_it_lasts_only_while_there_is_cover_from_every_enemy(self, square, stays):
        state = press(heroes_turn(table(piece("hedge", (3, 5)), Jess=(2, 5), Ken=(29, 29))), "Jess", "Hide")
        state.put(GAME.rules.new_figure(state, book.MINION, mm(square)))
        state, told = play(state, Action("end-turn"))
        assert state.turn == 2
        assert (is_flagged(state.figures["Jess"], "hidden"), Told.COVER_LOST.id in told) == (stays, not stays)


def test_l598_a_hidden_area_spawns_1d6():
    state = heroes_turn(table(piece("hidden-area", (12, 5), (13, 5)), Kat=(2, 5)), quiet=False)
    assert len(act(state, move("Kat", (6, 5)), (5,), (6,))[0].figures) == 1 + 6


@pytest.mark.parametrize(
    ("traits", "numbers"),
    [
        (["Fast Runner", "Tough as Nails"], (10, 4)),
        (["Limited Mobility", "Small Build"], (4, 2)),
        (["Small Build", "Tough as Nails"], (6, 3)),
    ],
)
def test_l98_to_l107_traits_set_the_move_and_wounds_of_an_own_profile(traits, numbers):
    state = own(Placement("Sam", "Sam", (2, 5)), Placement("Zombie", "z", (3, 5)), traits=traits)
    assert (state.figures["Sam"].count("move"), state.figures["Sam"].count("wound limit")) == numbers
    assert f"dies of {numbers[1] + 1} more wounds" in shot(state, "z", "Sam").reasons[-1]


class TestTrueHeight:
    def over_a_kerb(self, *more):
        ridge = Terrain("hill", "ridge", ((2, 10), (3, 10), (2, 11), (3, 11)), height_mm=200)
        kerb = Terrain("wall", "kerb", line_mm=((177.8, 100), (177.8, 400)), height_mm=10)
        figures = Placement("Kat", "Kat", (3, 10), on="ridge"), Placement("Zombie", "z", (11, 10)), *more
        return own(*figures, terrain=(ridge, kerb))

    def test_from_a_hill_kat_sees_over_a_kerb_and_a_friend_and_is_seen(self):
        flat = self.over_a_kerb(Placement("Sam", "Sam", (8, 10)))
        assert (shot(flat, "Kat", "z").sight, zombies_move(flat).figures["z"].noted("spotted")) == ("blocked", ("Sam",))
        state = switched(flat, "true-height")
        ruling = shot(state, "Kat", "z")
        assert (ruling.sight, ruling.kill_chance) == ("clear", Fraction(10, 27))
        assert "Kat" in zombies_move(state).figures["z"].noted("spotted")

    def test_a_friend_on_the_level_is_cover_as_in_the_book(self):
        state = switched(table(Kat=(2, 5), Ken=(4, 5), z=(8, 5)), "true-height")
        assert shot(state, "Kat", "z").obstructed_by == ("Ken",)

    def test_a_shed_of_no_given_height_blocks(self):
        state = switched(table(piece("shed", (5, 4), (5, 5), (5, 6)), Kat=(2, 5), z=(8, 5)), "true-height")
        assert shot(state, "Kat", "z").sight == "blocked"


class TestTheWayOut:
    @pytest.mark.parametrize("action", [move("Kat", (5, 29)), Action("allow", "Kat", tool="move", at_mm=mm((5, 29)))])
    def test_no_spawn_stops_a_hero_who_has_reached_it(self, action):
        state = heroes_turn(table(piece("tree", (13, 29)), Kat=(4, 28)), quiet=False)
        assert event(Told.ESCAPED, state, action)["figure"] == "Kat"

    def hint_after(self, referee, squares):
        for name, square in zip(("Kat", "Grant", "Ken", "Ashlee"), squares, strict=True):
            referee.act(move(name, square))
        return referee.views()["host"].hint

    def test_it_stays_put_in_set_up_and_for_a_rematch_unless_the_heroes_stand_by_it(self, tmp_path):
        referee, by_the_west = Referee(Settings(str(tmp_path)), find), [(0, row) for row in range(3, 7)]
        referee.open(GAME.scenarios()["open-table"])
        assert "so the way out is now the south edge" in self.hint_after(referee, [(n, 29) for n in range(9, 13)])
        assert "The way out is the north edge" in self.hint_after(referee, by_the_west)
        for action in ("start", "new-game", "start"):
            referee.act(Action(action))
        assert referee.session.state.rules.exit_edge == "north"


def test_one_who_is_shielded_from_the_aim_is_told_the_risk_of_a_stray():
    state = heroes_turn(table(piece("hedge", (11, 10), (10, 9)), Grant=(10, 16), z=(11, 9)))
    [target] = GAME.presenter.focus(state, "host", Question("Grant", "Grenade", mm((10, 10)))).targets
    assert target.verdict == "shielded" and target.facts[-1] == f"kill {target.badge}, by a stray"


def test_the_last_die_is_one_die():
    state, _ = act(heroes_turn(table(Harby=(2, 5), Ken=(0, 0), z=(5, 5), z2=(5, 6))), move("Harby", (4, 5)))
    state, _ = act(state, Action("attack", "Harby", "z", "Knife", numbers=(2,)), (6, 2), (1,))
    assert (
        "has 1 die to roll"
        in causes(state, Action("attack", "Harby", "z2", "Knife", numbers=(2,)))[Why.BAD_DICE_SPLIT].text
    )
