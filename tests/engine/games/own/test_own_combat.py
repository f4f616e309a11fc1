from fractions import Fraction
from itertools import product

import pytest

from engine.core.action import Question, RefusedError
from tests.engine.games.own.owning import INCH, Table, box, game_with, mm

BOMB = {"range": 10, "blast": 2, "dice": 1, "hit": 2, "cover": 0}


def test_range_is_from_edge_to_edge_in_the_files_unit():
    assert Table(game_with(), g=(5, 5), w=(5, 18)).shot("g", "w").in_range
    assert not Table(game_with(), g=(5, 5), w=(5, 18.1)).shot("g", "w").in_range
    rulings = [Table(game_with(unit=unit), g=(5, 5), w=(5, 8)).shot("g", "w") for unit in ("cm", "feet")]
    assert [(ruling.distance, ruling.unit) for ruling in rulings] == [(5.08, "cm"), (10, "feet")]


@pytest.mark.parametrize(
    ("dice", "damage", "wounds", "save"), [(2, 1, 1, None), (3, 1, 2, 3), (3, 2, 3, 4), (1, 1, 2, 2)]
)
def test_the_odds_are_those_of_every_way_that_the_dice_can_fall(dice, damage, wounds, save):
    walker = {"wounds": wounds, **({"save": save} if save else {})}
    game = game_with(
        die=4,
        pistol={"dice": dice, "damage": damage, "hit": 2},
        walker=walker,
        guard={"save": 4},
        weapons={"Bite": {"hit": 4}},
    )
    falls = list(product(product(range(1, 5), repeat=2), repeat=dice))
    kills = sum(damage * sum(hit >= 3 and saved < (save or 9) for hit, saved in fall) >= wounds for fall in falls)
    ruling = Table(game, box("hedge", 3, 8, 7, 9), g=(5, 5), w=(5, 12)).shot("g", "w")
    assert (ruling.sight, ruling.kill_chance) == ("obscured", Fraction(kills, len(falls)))


def test_cover_counts_once_a_wall_blocks_and_ones_own_hedge_is_no_cover():
    hedges = box("hedge", 3, 8, 7, 9), box("fence", 3, 10, 7, 11)
    assert Table(game_with(), *hedges, g=(5, 5), w=(5, 14)).shot("g", "w").kill_chance == Fraction(5, 9)
    assert Table(game_with(), hedges[0], g=(5, 7.5), w=(5, 14)).shot("g", "w").sight == "clear"
    blocked = Table(game_with(), box("wall", 3, 8, 7, 9), g=(5, 5), w=(5, 14)).shot("g", "w")
    assert (blocked.sight, blocked.kill_chance) == ("blocked", 0)
    seen_through = game_with(terrain={"Wall": {"sight": "clear"}})
    assert Table(seen_through, box("wall", 3, 8, 7, 9), g=(5, 5), w=(5, 14)).shot("g", "w").sight == "clear"


def test_real_dice_hit_are_saved_wound_and_bring_a_state_that_wears_off():
    game = game_with(
        pistol={"inflicts": "slowed"}, walker={"wounds": 2, "save": 6}, states={"Slowed": {"turns": 1, "move": -3}}
    )
    table = Table(game, g=(5, 5), w=(5, 17)).start(["attack", "save"])
    table.act("attack", "g", "w", "Pistol").roll(4, 6).roll(6, 5)
    assert table["w"].count("wounds") == 1
    table.end_turn()
    assert table["w"].at_mm == pytest.approx(mm((5, 16)))
    table.end_turn()
    assert table["w"].at_mm == pytest.approx(mm((5, 12)))


def test_a_figure_has_one_move_in_as_many_steps_as_it_likes_and_one_attack():
    table = Table(game_with(walker={"wounds": 9}), g=(5, 5), w=(15, 15)).start()
    table.act("move", "g", to=(5, 8)).act("move", "g", to=(5, 10))
    with pytest.raises(RefusedError, match=r'takes 2"\. g has 1" left'):
        table.act("move", "g", to=(5, 12))
    table.act("attack", "g", "w", "Pistol")
    with pytest.raises(RefusedError, match="no move left"):
        table.act("move", "g", to=(5, 10.5))
    with pytest.raises(RefusedError, match="no attack left"):
        table.act("attack", "g", "w", "Pistol")


def test_with_a_number_of_actions_a_long_move_spends_several():
    table = Table(game_with(turns={"actions": 3}, walker={"wounds": 9}), g=(5, 5), w=(15, 18)).start()
    table.act("move", "g", to=(5, 16)).act("attack", "g", "w", "Pistol")
    with pytest.raises(RefusedError):
        table.act("attack", "g", "w", "Pistol")


def test_a_blast_catches_friends_too_and_a_wall_shields_unless_it_is_told_not_to():
    figures = {"g": (5, 5), "g2": (4, 12), "w": (5, 10.5), "w2": (7.2, 12), "w3": (5, 15)}
    for shielding, caught, shielded in ((True, ("g2", "w"), ("w2",)), (False, ("g2", "w", "w2"), ())):
        table = Table(game_with(pistol={**BOMB, "shielding": shielding}), box("wall", 6, 9, 6.2, 15), **figures)
        ruling = table.game.combat.rule_blast(table.state, "pistol", None, mm((5, 12)))
        assert (ruling.caught, ruling.shielded) == (caught, shielded)


@pytest.mark.parametrize(("shape", "caught"), [({"cone": 60}, ("w", "w2")), ({"line": 1}, ("w",))])
def test_a_cone_or_line_runs_from_the_attacker_for_its_range(shape, caught):
    table = Table(game_with(pistol={"range": 6, **shape}), g=(5, 5), w=(5, 11), w2=(7, 10), w3=(5, 13), w4=(5, 3))
    assert table.game.combat.rule_blast(table.state, "Pistol", table["g"], mm((5, 6))).caught == caught


def test_a_blast_that_is_off_target_scatters_and_is_used_up():
    game = game_with(pistol={**BOMB, "scatter": "1d6", "on_target": 4, "uses": 1}, turns={"actions": 2})
    table = Table(game, g=(5, 5), w=(5, 12), w2=(10, 12)).start(["scatter", "attack"])
    table.act("attack", "g", tool="Pistol", to=(5, 12)).roll(3).roll(1).roll(5).roll(2).act("confirm")
    assert list(table.state.figures) == ["g", "w"]
    with pytest.raises(RefusedError, match="used up"):
        table.act("attack", "g", tool="Pistol", to=(5, 12))


def test_with_the_players_own_book_an_attack_is_one_tap_and_a_mob_is_one_question():
    game = game_with(combat="players", walker={"wounds": 2})
    table = Table(game, g=(5, 5), w=(5, 6), w2=(6, 5), w3=(4, 5), w4=(5, 15)).start()
    assert table.shot("g", "w4").kill_chance is None
    buttons = game.presenter.focus(table.state, "host", Question("w4")).buttons
    assert [button.label for button in buttons] == ["Killed", "1 wound", "No harm"]
    table.act("attack", "g", "w4", "Pistol", call=buttons[0].action.call).act("confirm")
    assert "w4" not in table.state.figures
    assert [order.kind for order in table.end_turn()] == ["attack"] * 3
    assert table.state.pending.request.label.startswith("w3, w2 and w attack g.")
    table.act("answer", numbers=(1,))
    assert (table["g"].count("wounds"), table.state.pending, table.state.turn) == (1, None, 2)


def test_a_chosen_state_hides_a_figure_until_it_attacks():
    game = game_with(states={"Hidden": {"unseen": True, "chosen": True}}, walker={"wounds": 9})
    table = Table(game, g=(5, 5), w=(5, 15)).start().act("take-state", "g", tool="Hidden")
    assert table.end_turn() == ()
    assert len(table.act("attack", "g", "w", "Pistol").end_turn()) == 1


def test_a_door_is_a_wall_until_it_is_opened():
    wall = {"kind": "wall", "line_mm": [(0, 6 * INCH), (762, 6 * INCH)]}
    door = {"kind": "door", "line_mm": [mm((4, 6)), mm((6, 6))]}
    table = Table(game_with(), wall, door, g=(5, 5.3), w=(25, 25)).start()
    with pytest.raises(RefusedError, match="no way through"):
        table.act("move", "g", to=(5, 8))
    assert table.act("open", "g", "door").act("move", "g", to=(5, 8))["g"].at_mm == mm((5, 8))
