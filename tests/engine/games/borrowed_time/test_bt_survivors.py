"""The Survivors' actions, skills and cards."""

import pytest
from msgspec import structs

from engine.core.action import Action
from engine.core.messages import CoreReason
from engine.core.session.journal import Journal
from engine.core.session.session import Session
from engine.core.sync.cameras import Seen, Sight
from engine.core.sync.move_detection import MoveDetector
from engine.games.borrowed_time.data import book
from engine.games.borrowed_time.messages import Told, Why
from engine.games.borrowed_time.state import CARDS, Act, Fire, items, zombies
from tests.engine.free_table import at, box, line, mark
from tests.engine.games.borrowed_time.street import ANYA, END, RAMIREZ, Street

SHED = mark("search", 0, 0, "shed")


def go(name, x, y):
    return Action(Act.MOVE, name, at_mm=at(x, y))


def test_one_sweep_is_several_moves_and_one_move_may_be_put_down_half_way():
    street = Street(grizz=("Grizz", 0, 0)).start()
    assert street.move("grizz", 200, 0).points("grizz") == 1
    assert street.move("grizz", 254, 0).points("grizz") == 1
    refused = street.refusal(go("grizz", 400, 0))
    assert refused.overrulable and refused.ghost_mm == pytest.approx(at(381, 0))


def test_another_action_loses_the_rest_of_a_move():
    street = Street(r=(RAMIREZ, 0, 0)).start().move("r", 20, 0).press("r", "Aim").move("r", 40, 0)
    assert street.points("r") == 0


def test_a_move_is_charged_round_walls_and_double_in_rubble():
    assert Street(box("wall", (40, 50), (-80, 80)), g=("Grizz", 0, 0)).start().move("g", 90, 0).points("g") == 1
    assert Street(box("rubble", (-999, 999), (-999, 999)), g=("Grizz", 0, 0)).start().move("g", 90, 0).points("g") == 1


def test_survivors_act_one_at_a_time():
    street = Street(a=("Grizz", 0, 0), b=("Leo", 0, 200)).start().move("a", 50, 0).move("b", 50, 200)
    assert street.why_not(go("a", 60, 0)) == [Why.ACTIVATION_OVER]


@pytest.mark.parametrize("off_mm", [-2.5, 2.5])
def test_a_figure_put_in_contact_is_in_contact_despite_the_camera(off_mm):
    street = Street(g=("Grizz", 0, 0), z=("Shambler", 100, 0)).start()
    street.state.error_mm = 3.0
    assert street.move("g", 75 + off_mm, 0).where("g") == (75, 0) and street.events(Told.ENGAGED)
    assert street.why_not(go("g", 0, 0)) == [Why.ENGAGED]


def test_a_tie_lets_the_attacker_withdraw_and_a_loss_does_not():
    def after(defence):
        street = Street(g=("Grizz", 0, 0), z=("Shambler", 25, 0)).start()
        return street.attack("g", "z", "Tire Iron", (4, 2, 2, 2, 2), defence)

    assert after((4, 2)).move("g", -25.4, 0).points("g") == 2
    assert after((4, 2)).move("g", -150, 0).points("g") == 1
    lost = after((4, 4))
    assert lost.left("g") == 4 and lost.why_not(go("g", -25.4, 0)) == [Why.ENGAGED]


def test_figures_fight_across_a_fence_but_not_through_a_wall():
    across = Street(box("fence", (12.5, 17.5), (-50, 50)), g=("Grizz", 0, 0), z=("Shambler", 30, 0)).shot("g", "z")
    assert across.in_range and "5 dice against 3" in across.reasons[0]
    assert (
        not Street(line("wall", (12.5, -50), (12.5, 50)), g=("Grizz", 0, 0), z=("Shambler", 25, 0))
        .shot("g", "z")
        .in_range
    )


def test_a_gun_empties_and_reloads():
    street = Street(m=("Father Michael", 0, 0), z=("Brute", 200, 0)).start()
    for _ in range(2):
        street.attack("m", "z", "Worn Shotgun", (2,) * 5)
    assert street.why_not(Action(Act.ATTACK, "m", "z", "Worn Shotgun")) == [CoreReason.WEAPON_EMPTY]
    street.give("m", "Ammo Reload")
    assert "Reload the Worn Shotgun" in street.buttons("m")
    street.press("m", "Ammo Reload: Worn Shotgun").attack("m", "z", "Worn Shotgun", (2,) * 5)
    assert street.rules.heat == 6


def test_hunkering_needs_cover_and_lasts_until_the_next_activation():
    street = Street(box("fence", (-20, -12.5), (-50, 50)), g=("Grizz", 0, 0), r=(RAMIREZ, 200, 0)).start()
    assert "Hunker Down" not in street.buttons("r")
    assert street.press("g", "Hunker Down").next_round().shot("r", "g").sight == "obscured"
    assert street.move("g", 10, 0).shot("r", "g").sight == "clear"


def test_a_door_opens_and_shuts_and_a_crowbar_needs_no_test():
    walls = line("wall", (13, -900), (13, 900)), line("locked-door", (13, -30), (13, 30), name="gate")
    street = Street(*walls, p=("Patches", -1.5, 0), z=("Shambler", 300, 0)).start()
    assert street.shot("p", "z").sight == "blocked"
    assert street.press("p", "Open gate").shot("p", "z").sight == "clear"
    assert street.press("p", "Shut gate").shot("p", "z").sight == "blocked"
    assert Street(*walls, g=("Grizz", -1.5, 0)).start().press("g", "Open gate", (2, 3)).events(Told.DOOR_HELD)


def test_reviving_healing_and_triage():
    street = Street(anya=(ANYA, 0, 0), g=("Grizz", 25, 0)).start().hurt("g", 4)
    assert "Medkit for g" not in street.buttons("anya")
    assert street.press("anya", "Revive g").press("anya", "Medkit for g", (4, 2, 2, 2)).left("g") == 4
    assert "Medkit" not in items(street["anya"]) and street.points("g") == 3


def test_an_adrenaline_shot_adds_a_point():
    street = Street(a=("Leo", 0, 0), g=("Grizz", 25, 0)).start().hurt("g", 4).give("a", "Adrenaline Shot")
    assert (street.press("a", "Adrenaline Shot for g").points("g"), street.left("g")) == (4, 1)


def test_a_traded_gun_keeps_its_count_of_shots():
    street = Street(r=(RAMIREZ, 0, 0), g=("Grizz", 0, 25), z=("Brute", 200, 0)).start()
    street.attack("r", "z", "Service Pistol", (2,) * 4).press("r", "Give g the Service Pistol")
    assert street.focus("g").tools[0].detail == '12" · 5 shots'


def test_get_a_grip_works_once_a_round():
    street = Street(r=(RAMIREZ, 0, 0), a=("Leo", 100, 0), b=("Leo", 0, 100), g=("Grizz", 500, 0)).start()
    street.hurt("a", 2).hurt("b", 2).act(END, (2, 2), "Get a Grip!", (5, 2), (2, 2))
    assert ("a" in street, "b" in street, street.state.pending) == (True, False, None)


def test_knock_down_swaps_a_wound_for_a_push_and_a_lost_activation():
    street = Street(g=("Grizz", 0, 0), z=("Brute", 25, 0)).start()
    street.attack("g", "z", "Tire Iron", (5, 5, 5, 2, 2), (2,) * 4, "Knock Down").act(Action(Act.CONFIRM))
    assert street.left("z") == 2 and street.next_round().where("z") == (101.2, 0)
    assert street.act(END).where("z") == (25, 0)


def test_the_jacket_takes_the_first_wound_of_each_round():
    street = Street(g=("Grizz", 0, 0), a=("Shambler", 25, 0), b=("Shambler", -25, 0)).start()
    blows = [(5, 2), (2,) * 5] * 2
    assert street.next_round(*blows).left("g") == 3 and street.next_round(*blows).left("g") == 2


def test_only_leo_slips_through_shamblers():
    corridor = box("wall", (-500, 500), (14, 20)), box("wall", (-500, 500), (-20, -14))
    assert Street(*corridor, h=("Leo", 0, 0), z=("Shambler", 60, 0)).start().move("h", 120, 0).points("h") == 2
    assert Street(*corridor, h=("Grizz", 0, 0), z=("Shambler", 60, 0)).start().refusal(go("h", 120, 0))


def test_precision_shot_rerolls_one_die_and_its_1_makes_no_heat():
    street = Street(o=("Odessa", 0, 0), z=("Shambler", 500, 0)).start()
    street.attack("o", "z", "Hunting Rifle", (1, 2, 2, 3, 3), "Precision Shot", (4,))
    assert "z" not in street and street.rules.heat == 2


def test_a_machete_rerolls_a_miss_in_the_first_attack_only():
    street = Street(a=(ANYA, 0, 0), z=("Shambler", 25, 0)).start().give("a", "Machete")
    street.attack("a", "z", "Machete", (2, 2, 2), (2, 2), (3,)).attack("a", "z", "Machete", (2, 2, 2), (2, 2))
    assert street.state.pending is None


def test_rally_is_free_once_a_round_and_cannot_down_michael():
    street = (
        Street(m=("Father Michael", 0, 0), g=("Grizz", 150, 0)).start().hurt("g", 2).press("m", "Take a Wound from g")
    )
    assert (street.left("m"), street.left("g"), street.points("m")) == (3, 3, 3)
    assert "Take a Wound from g" not in street.buttons("m")
    assert "Take a Wound from g" in street.next_round().buttons("m")
    assert "Take a Wound from g" not in street.hurt("m", 2).buttons("m")


def test_fury_fights_harder_when_hurt_and_her_axe_is_loud():
    street = Street(f=("Fury", 0, 0), z=("Shambler", 25, 0)).start().hurt("f", 2)
    assert street.attack("f", "z", "Fire Axe", (5,) * 7, (1, 2)).rules.heat == 2


def test_jury_rig_is_a_wits_test_for_two_points():
    street = Street(s=("Sparky", 0, 0)).start().press("s", "Jury-Rig", (1, 2, 3, 4))
    assert (bool(street.events(Told.REPAIRED)), street.points("s"), street.rules.heat) == (True, 1, 1)


def test_a_molotov_burns_for_three_rounds_and_the_coat_helps_once():
    street = Street(leo=("Leo", 0, 0), f=("Fury", 150, 0)).start().give("leo", "Molotov Cocktail")
    street.act(Action(Act.ATTACK, "leo", tool="Molotov Cocktail", at_mm=at(150, 0)))
    assert street.rules.heat == 3
    assert [street.next_round().left("f") for _ in range(4)] == [4, 3, 2, 2]


def test_a_move_goes_round_fire_if_that_costs_no_more():
    def left_after(x):
        street = Street(leo=("Leo", 0, 0)).start().amend(fires=(Fire(at(70, 0), 38.1, 3),))
        return street.move("leo", x, 0).left("leo")

    assert (left_after(135), left_after(177)) == (2, 1)


def test_a_flare_sets_the_neighbours_alight():
    street = Street(o=("Leo", 0, 0), a=("Hunter", 400, 0), b=("Shambler", 400, 70), c=("Shambler", 400, -80)).start()
    street.give("o", "Flare Gun").attack("o", "a", "Flare Gun", (5,)).act(END)
    assert set(street.state.figures) == {"o", "c"}


def test_explosions_chain_each_once():
    street = Street(
        box("pumps", (130, 150), (-20, 20)), a=("Bloater", 0, 0), b=("Bloater", 80, 0), o=("Odessa", -500, 0)
    ).start()
    street.hurt("b", 1).attack("o", "a", "Hunting Rifle", (5, 5, 5, 2, 2))
    assert len(street.events(Told.PUMPS_EXPLODED)) == 1 and street.rules.heat == 2 + 3 + 3 + 5


def test_walls_shield_only_under_the_house_rule():
    def blast(*switches):
        street = Street(box("wall", (20, 25), (-99, 99)), switches=switches, z=("Shambler", 60, 0))
        return street.blast("Grenade", 0, 0)

    assert (blast().caught, blast(book.WALLS_SHIELD).caught, blast(book.WALLS_SHIELD).shielded) == (("z",), (), ("z",))


def test_the_cover_and_bleed_out_house_rules():
    fence = box("fence", (100, 105), (-50, 50))
    assert (
        Street(fence, switches=(book.FAR_COVER,), r=(RAMIREZ, 0, 0), z=("Shambler", 200, 0)).shot("r", "z").sight
        == "obscured"
    )
    street = Street(switches=(book.ONE_DIE_BLEED,), a=("Leo", 0, 0), g=("Grizz", 99, 0)).start().hurt("a", 2)
    assert "a" in street.act(END, (2,)) and "a" not in street.act(END, (1,))
    assert "Heat +1 for rolling a 1" in street.told


def test_a_map_may_override_a_piece():
    scenario = {"terrain": {"Hedge": {"blocks_sight": True}}}
    street = Street(box("hedge", (95, 105), (-50, 50)), scenario=scenario, r=(RAMIREZ, 0, 0), z=("Shambler", 200, 0))
    assert street.shot("r", "z").sight == "blocked"


@pytest.mark.parametrize("deck", book.DECKS)
def test_each_deck_has_25_cards_and_every_card_can_be_drawn(deck):
    assert sum(book.DECKS[deck].values()) == 25
    for card in book.DECKS[deck]:
        street = Street(SHED, mark("spawn", 500, 0), scenario={"deck": deck}, g=("Grizz", 0, 0)).start()
        street.press("g", "Search shed", (4, 1), card)
        assert len(street.rules.deck) == 24 and "Search shed" not in street.buttons("g")
        assert street.rules.heat == {"Loud Crash!": 2, "Infested!": 1}.get(card, 0)
        assert len(zombies(street.state)) == (card in ("Infested!", "The Biter"))
        assert bool(street.state.pending) == (card == "The Biter")
        assert bool(street.events(Told.JACKET_SAVED)) == (card == "It's a Trap!")
        assert street.focus("g").lines


def test_a_six_draws_twice_and_patches_keeps_one_of_two():
    street = Street(SHED, p=("Patches", 0, 0)).start()
    street.press("p", "Search shed", (6, 2, 2, 2, 2), "Loud Crash!", "Grenade", "Grenade", "Junk", "Medkit", "Medkit")
    assert (street["p"].noted(CARDS), street.rules.heat, len(street.rules.deck)) == (("Grenade", "Medkit"), 0, 21)


def test_a_sixth_card_needs_a_backpack_and_a_flashlight_adds_a_die():
    def cards(profile, *answers):
        street = Street(SHED, h=(profile, 0, 0)).start().give("h", "Flashlight", *["Medkit"] * 4)
        return street.press("h", "Search shed", *answers)["h"].noted(CARDS)

    assert len(cards("Leo", (4,) * 4, "Grenade")) == 6
    assert cards("Grizz", (4,) * 3, "Grenade", "Flashlight") == (*["Medkit"] * 4, "Grenade")


def test_a_found_rifle_must_be_made_ready():
    street = (
        Street(SHED, g=("Grizz", 0, 0), z=("Shambler", 400, 0))
        .start()
        .press("g", "Search shed", (4, 4), "Hunting Rifle")
    )
    assert street.why_not(Action(Act.ATTACK, "g", "z", "Hunting Rifle")) == [Why.RIFLE_NOT_READY]
    assert "z" not in street.press("g", "Ready the Hunting Rifle").attack("g", "z", "Hunting Rifle", (4,) * 4)


def test_the_two_radios():
    def radio(deck, face):
        street = Street(scenario={"deck": deck}, g=("Grizz", 0, 0)).start().give("g", "Military Radio")
        return street.press("g", "Use the radio", (face,))

    assert radio("starter", 1).rules.heat == 3
    delayed = radio("urban", 4)
    assert [delayed.next_round().rules.threat for _ in range(2)] == [0, 1]


def test_players_write_their_own_zombie():
    homebrew = {"profiles": {"Runner": {"move": 9, "fight": 1, "wounds": 1, "zombie": True}}}
    assert Street(homebrew=homebrew, z=("runner", 0, 0), g=("Grizz", 500, 0)).enemy_moves().where("z") == (228.6, 0)


def test_a_tray_is_measured_from_its_side_and_loses_dice_with_its_models():
    street = Street(r=(RAMIREZ, 0, 0), z=("Horde", 37.5, 20)).start()
    assert street["z"] == structs.replace(street["z"], square=True, base_mm=50) and street.shot("r", "z").distance == 0
    assert street.attack("r", "z", "Service Pistol", (5, 5, 5, 2)).act(END).state.pending.request.count == 1


def test_lady_luck_rerolls_any_one_die_once_a_round(tmp_path):
    state = Street(luck=("Lady Luck", 0, 0), z=("Shambler", 200, 0)).start().state
    session = Session(Street().game, state, Journal.create(tmp_path / "save.jsonl", state, 1))
    shoot = Action(Act.ATTACK, "luck", "z", "Small Pistol")
    for action in (shoot, Action(Act.ROLL, numbers=(2, 1, 3)), Action(Act.REROLL, numbers=(1,), roll=0)):
        session.act(action)
    session.act(Action(Act.ROLL, numbers=(6,)))
    assert "z" not in session.state.figures and session.state.rules.heat == 2
    assert not session.game.rules.reroll_offer(session.state)


@pytest.mark.parametrize(("seen_x", "moves"), [(9, True), (-9, False)])
def test_a_short_step_into_contact_is_a_move_and_a_nudge_away_is_none(seen_x, moves):
    street = Street(g=("Grizz", 0, 0), z=("Shambler", 35, 0)).start()
    street.state.error_mm = 3.0
    street.state.put(structs.replace(street["g"], tag=10))
    watcher = MoveDetector()
    for x in (0, seen_x):
        watcher.observe(street.game, street.state, {10: Seen(at(x, 0), 90)}, Sight(), 1.0, 0.0)
    assert bool(watcher.proposals(street.game, street.state)) == moves
