"""Rules that are easy to bend. Each test cites its line (L) of the rulebook's text, version 0.1."""

import pytest

from engine.core.action import Action
from engine.core.kit.ground.battlefield import apart_mm
from engine.games.borrowed_time.data import book
from engine.games.borrowed_time.messages import Told
from engine.games.borrowed_time.rules import roof
from engine.games.borrowed_time.state import CARDS, Act
from tests.engine.free_table import at, box, line, mark
from tests.engine.games.borrowed_time.street import END, Street

TOWER = box("tower", (-300, 300), (100, 400), "tower"), mark("stairs", 0, 85, "entrance")


def under_the_tower(**more):
    return Street(*TOWER, g=("Grizz", 0, 250), z=("Shambler", 600, -600), h=("Horde", -500, 250), **more).start()


def test_any_ground_zombie_may_try_the_facade_and_comes_up_at_the_nearest_edge():
    """L848."""
    street = under_the_tower(up=("Shambler", 250, 350))
    assert {each.name for each in roof.can_scale(street.state, "tower")} == {"z", "h"}
    street = under_the_tower(switches=(book.HUMAN_DIRECTOR,)).amend(heat=2).act(END, "Crumbling Facade", "z")
    assert "z" not in street
    street.act(Action(Act.CONFIRM)).act(END, (4,))
    assert street.events(Told.REACHED_ROOF) == [{"figure": "z"}]
    arrival = next(order for order in street.state.orders if order.figure == "z")
    assert arrival.path_mm[0] == pytest.approx((1287.5, 1112.5), abs=1)


def test_a_human_director_may_send_a_climber_ahead_of_the_survivors():
    """L848 does not wait for them, as L844 does."""
    street = Street(*TOWER, g=("Grizz", 0, -900), z=("Shambler", 600, 0), switches=(book.HUMAN_DIRECTOR,)).start()
    street.amend(heat=2).act(END, "Crumbling Facade")
    assert [(each.figure.name, each.roof) for each in street.rules.climbers] == [("z", "tower")]


def test_by_our_house_rule_a_climber_must_touch_the_tower():
    street = under_the_tower(switches=(book.CLIMB_AT_WALL,), near=("Shambler", 312.5, 250))
    assert [each.name for each in roof.can_scale(street.state, "tower")] == ["near"]


def over_the_downed(**more):
    return Street(z=("Shambler", 0, 0), a=("Leo", 100, 0), b=("Grizz", 400, 0), **more).start().hurt("a", 2)


def test_a_zombie_goes_for_the_nearest_survivor_though_downed_and_attacks():
    """L174-175. L222 has every defender roll, and L270 gives the death."""
    assert over_the_downed().act(END, (4, 2), (4, 2, 2)).rules.dead == ()
    assert over_the_downed(switches=(book.HELPLESS_DOWNED,)).act(END, (4, 2)).rules.dead == ("a",)
    street = over_the_downed().act(END, (4, 2), (2, 2, 2))
    assert street.where("z") == (75, 0) and street.rules.dead == ("a",)


def test_by_our_house_rule_zombies_pass_the_downed_and_never_stop_on_them():
    street = over_the_downed(switches=(book.SPARE_DOWNED,)).enemy_moves()
    assert street.state.orders[0].target == "b" and apart_mm(street["z"], street["a"]) >= 0
    assert not street.game.rules.standing_room(street.state, street["z"], street["z"].at_mm)


@pytest.mark.parametrize(("weapon", "dice", "heat"), [("Fire Axe", 6, 1), ("Tire Iron", 5, 0), ("Bare hands", 4, 0)])
def test_the_attacker_names_the_melee_weapon(weapon, dice, heat):
    """L208, and L399-400 for the noise."""
    street = Street(g=("Grizz", 0, 0), z=("Shambler", 25, 0)).start().give("g", "Fire Axe")
    assert any(tool.name == weapon and tool.detail.startswith(f"{dice} dice") for tool in street.focus("g").tools)
    street.attack("g", "z", weapon, (4,) * dice, (2, 2))
    assert "z" not in street and street.rules.heat == heat


@pytest.mark.parametrize(
    ("card", "switches", "kept"), [("Junk", (), False), ("Car Keys", (), True), ("Junk", (book.KEEP_JUNK,), True)]
)
def test_junk_is_discarded_but_for_the_car_keys(card, switches, kept):
    """L739-753."""
    street = Street(mark("search", 0, 0, "shed"), g=("Grizz", 0, 0), switches=switches).start()
    street.press("g", "Search shed", (4, 2), card)
    assert street["g"].noted(CARDS) == (card,) * kept and len(street.rules.deck) == 24


@pytest.mark.parametrize("shields", [False, True])
def test_a_blast_is_ruled_and_played_by_the_house_rule_on_walls(shields):
    things = box("wall", (220, 225), (-200, 200)), box("pumps", (240, 260), (20, 40), "pumps")
    street = Street(*things, g=("Grizz", 0, 0), z=("Shambler", 250, 0), switches=(book.WALLS_SHIELD,) * shields)
    assert ("do not shield" in " ".join(street.blast("Grenade", 200, 0).reasons)) != shields
    throw = Action(Act.ATTACK, "g", tool="Grenade", at_mm=at(200, 0))
    street.start().give("g", "Grenade").act(throw, *[(4,) * 5] * (0 if shields else 2))
    assert ("z" in street) == shields == (not street.events(Told.PUMPS_EXPLODED))


def test_a_door_that_holds_keeps_its_capitals():
    street = Street(line("locked-door", (12.5, -30), (12.5, 30), name="the ER Door"), g=("Grizz", -2, 0)).start()
    assert "The ER Door holds." in street.press("g", "Open the ER Door", (2, 2)).told


@pytest.mark.parametrize(("called", "meant"), [("Leo", "Leo"), ("ramirez", "Officer Ramirez"), ("Kit", "Courier")])
def test_what_a_players_profile_is_called_takes_no_name_from_the_book(called, meant):
    own = {"profiles": {"Courier": {"called": called, "move": 6, "fight": 2, "wounds": 2}}}
    assert Street(homebrew=own, a=(called, 0, 0))["a"].profile == meant


def test_a_human_director_picks_between_equal_groups():
    """L332."""
    street = Street(h=("Horde", 0, 0), a=("Leo", 200, 0), b=("Grizz", -400, 0), switches=(book.HUMAN_DIRECTOR,))
    assert street.start().act(END, "b").where("h") == (-76.2, 0)


def test_a_game_saved_in_mid_roll_under_the_old_ruling_on_the_downed_plays_on():
    """The old rulings are the house rules. Without them, the saved dice of the first attack no longer fit."""
    figures = {"z": ("Shambler", 0, 0), "a": ("Leo", 25, 0), "y": ("Brute", 0, 300), "b": ("Grizz", 25, 300)}
    street = Street(**figures, switches=(book.SPARE_DOWNED,)).start().hurt("a", 2).act(END, (6, 6, 6, 6))
    street.state.switches = ()
    street.then((2,) * 5)
    while street.state.pending:
        street.then((2,) * street.asked.count)
    assert "a" in street and street.left("b") == 1
