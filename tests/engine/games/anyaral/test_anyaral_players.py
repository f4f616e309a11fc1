"""A player's models: command, moves, shots, melee and effects."""

import random
from itertools import permutations, product

import pytest
from msgspec import structs

from engine.core.action import Action
from engine.core.messages import CoreReason
from engine.core.state import amend
from engine.games.anyaral.messages import Told, Why
from engine.games.anyaral.rules import command
from engine.games.anyaral.rules.combat import melee, support
from engine.games.anyaral.state import ACTIVATED, STUNNED, TANGLES, TERRIFIED, CommandSnapshot, is_entangled, marked
from tests.engine.free_table import at, box, line
from tests.engine.games.anyaral.skirmish import DONE, NEXT, PASS, Skirmish, causes, profile, stones

FAR = ("Militia", 900, 900, "rival")


def refused_move(table, name, x, y):
    return causes(table.refusal(Action("move", name, at_mm=at(x, y))))


def stones_of(table, attacker, defender):
    teams = support.everyone(table.state, table[attacker], table[defender])
    return [
        (combatant.stones, combatant.oran)
        for combatant in (melee.combatant(table.state, teams, team) for team in (0, 1))
    ]


def test_one_counter_selects_a_leader_and_only_as_many_as_it_leads():
    guards = {f"g{n}": ("Guard", 40 * n, 60) for n in range(5)}
    table = Skirmish(warden=("Warden", 80, 0), stray=("Guard", 500, 0), foe=FAR, **guards).on("Player")
    for n in range(4):
        table.move(f"g{n}", 40 * n, 200)
    assert Why.NOT_SELECTED_WITH in refused_move(table, "g4", 160, 200)
    assert Why.NOT_SELECTED_WITH in refused_move(table, "stray", 500, 50)
    assert Why.ALREADY_ACTIVATED in refused_move(table, "g0", 0, 220)
    assert table.act(NEXT).event(Told.SELECTED_BUT_IDLE) == {"figure": "warden"}
    assert table.then(["Player"]).ready() == {"g4", "stray"}


def test_command_is_measured_as_the_counter_is_drawn():
    table = Skirmish(warden=("Warden", 0, 0), near=("Guard", -170, 0), far=("Guard", 300, 0), foe=FAR).on("Player")
    assert table.move("warden", 150, 0).ready() == {"warden", "near"}
    assert "Within Command: near." in " ".join(table.focus("warden").lines)


@pytest.mark.parametrize(
    ("leadership", "ready"), [("Captain", {"boss", "core"}), ("Commander", {"boss", "core", "ally"})]
)
def test_only_a_commander_selects_allies(leadership, ready):
    profiles = {
        "Boss": profile(culture="Casanii", theme="Hadera", leadership=leadership, command=6, selects=3),
        "Feral": profile(culture="Casanii", theme="Ferals"),
    }
    models = {"boss": ("Boss", 0, 0), "core": ("Casanii Warrior", 50, 0), "ally": ("Feral", -50, 0), "foe": FAR}
    assert Skirmish(profiles=profiles, **models).on("Player").move("boss", 0, 20).ready() == ready


def some_chain_exists(ranks, wanted):
    names = list(ranks.above)
    for root, *parents in product(names, *([None, *ranks.above[name]] for name in names)):
        above = dict(zip(names, parents, strict=True)) | {root: None}
        reached = [root]
        for leader in reached:
            reached += [name for name in names if above[name] == leader][: ranks.room.get(leader, 0)]
        if set(wanted) <= set(reached):
            return True
    return False


def test_a_chain_is_found_just_when_trying_every_chain_finds_one():
    luck, state = random.Random(1), Skirmish(a=("Guard", 0, 0)).state
    for _ in range(150):
        room = {name: luck.randint(1, 2) for name in "abc"}
        above = {name: tuple(each for each in room if each != name and luck.random() < 0.6) for name in "abcdef"}
        ranks, wanted = CommandSnapshot(above, room, {}, {}), luck.sample("abcdef", luck.randint(2, 5))
        amend(state, muster=ranks)
        chain = command.chain_with(state, *wanted)
        assert bool(chain) == some_chain_exists(ranks, wanted)
        if chain:
            assert all(leader in ("", *above[name]) for name, leader in chain.items())
            assert all(list(chain.values()).count(leader) <= most for leader, most in room.items())


def test_a_miniature_put_down_again_is_measured_from_where_it_set_out():
    table = Skirmish(a=("Guard", 0, 0), foe=FAR).on("Player").move("a", 150, 0)
    moved = table.move("a", 0, 150).event(Told.MOVED)
    assert moved["is_redone"] and moved["distance_mm"] == pytest.approx(150)
    assert refused_move(table, "a", 0, 160)[CoreReason.TOO_FAR]["left_mm"] == pytest.approx(152.4)


def test_friends_are_crossed_and_enemies_are_not():
    walls = line("wall", (0, 20), (200, 20)), line("wall", (0, -20), (200, -20))
    Skirmish(*walls, a=("Guard", 30, 0), b=("Guard", 100, 0), foe=FAR).on("Player").move("a", 170, 0)
    table = Skirmish(*walls, a=("Guard", 30, 0), b=("Guard", 100, 0, "rival")).on("Player")
    assert CoreReason.TOO_FAR in refused_move(table, "a", 170, 0)


@pytest.mark.parametrize(
    ("kind", "abilities", "far"),
    [
        *[(kind, [], 76) for kind in ("woods", "snow", "water", "marsh", "hedge")],
        *[("woods", ["Ranger"], 152), ("hedge", ["Ranger"], 76), ("hedge", ["Flying"], 152), ("water", ["Swim"], 152)],
        *[("deep-water", ["Swim"], 152), ("deep-water", ["Flying"], 152), ("deep-water", ["Ranger"], None)],
    ],
)
def test_how_far_each_model_crosses_each_ground(kind, abilities, far):
    table = Skirmish(
        box(kind, (20, 50), (-1000, 1000)), profiles={"P": profile(abilities=abilities)}, a=("P", 0, 0), b=FAR
    )
    table.on("Player")
    assert refused_move(table, "a", (far or 75) + 1, 0)
    assert far is None or table.move("a", far, 0).where("a") == (far, 0)


def test_a_ladder_crosses_a_tall_wall_cautiously():
    wall = line("wall", (35, -900), (35, 900))
    assert refused_move(Skirmish(wall, a=("Guard", 0, 0), b=FAR).on("Player"), "a", 70, 0)
    table = Skirmish(wall, line("ladder", (25, 0), (45, 0)), a=("Guard", 0, 0), b=FAR).on("Player")
    assert table.move("a", 70, 0).event(Told.MOVED)["is_cautious"]


def test_sizes_decide_who_leaves_freely_and_who_is_displaced():
    table = Skirmish(a=("Guard", 0, 0), tiny=("Frenu", 22.5, 0, "rival")).on("Player")
    assert not table.move("a", -150, 0).event(Told.MOVED)["is_cautious"]
    assert CoreReason.NO_ROOM in refused_move(table, "a", 22, 0)
    table = Skirmish(a=("Hound", 0, 0), tiny=("Frenu", 150, 0, "rival")).on("Player").move("a", 145, 0)
    assert table.where("tiny") == (172.5, 0)
    table = Skirmish(a=("Guard", 0, 0), small=("Guard", 70, 0, "rival")).sized("a", 60).on("Player")
    assert table.move("a", 60, 0).event(Told.MOVED)["is_cautious"] and table.where("small") == (105, 0)


@pytest.mark.parametrize(("answer", "foe_x", "engaged"), [("Block", 115, True), ("Give way", 164, False)])
def test_an_enemy_behind_a_barrier_blocks_or_gives_way(answer, foe_x, engaged):
    table = Skirmish(line("low-wall", (100, -900), (100, 900)), a=("Guard", 0, 0), b=("Guard", 130, 0, "rival"))
    table.on("Player").move("a", 85, 0)
    assert table.asked.seat == "player-2"
    assert table.then(answer).where("b") == (foe_x, 0)
    assert not engaged or stones_of(table, "a", "b") == [(3, 1), (3, 1)]


def test_a_shooter_moves_only_its_weapons_move_and_never_out_of_a_melee():
    shoot = Action("shoot", "a", "b", "Hunting Bow")
    table = Skirmish(a=("Archer", 0, 0), b=("Guard", 300, 0, "rival")).on("Player").move("a", 80, 0)
    assert Why.MOVED_TOO_FAR_TO_SHOOT in causes(table.refusal(shoot))
    table.move("a", 76, 0).act(shoot, stones(0, 2), stones(1, 2))
    assert Why.ALREADY_SHOT in causes(table.refusal(shoot)) and Why.MOVE_OVER in refused_move(table, "a", 70, 0)
    table = Skirmish(a=("Archer", 0, 0), b=("Guard", 30, 0, "rival")).on("Player").move("a", -30, 0)
    assert Why.BEGAN_ENGAGED in causes(table.refusal(shoot))


def test_focus_counts_once_quick_shot_shoots_again_and_bushwack_moves_on():
    table = Skirmish(a=("Tracker", 0, 0), b=("Guard", 300, 0, "rival")).on("Player")
    table.shoot("a", "b", stones(0, 3), stones(1, 2)).shoot("a", "b", stones(0, 2), stones(1, 2))
    assert table.ready() == set()
    table = Skirmish(a=("Erillai Rider", 0, 0), b=("Guard", 200, 0, "rival")).on("Player").move("a", 100, 0)
    table.shoot("a", "b", stones(0, 2), stones(1, 2)).move("a", -3, 0)
    assert refused_move(table, "a", -4, 0)


@pytest.mark.parametrize(
    ("switches", "hits", "strays"), [((), 0, True), (("no-blank-strays",), 0, False), (("no-blank-strays",), 1, True)]
)
def test_a_tie_strays_once(switches, hits, strays):
    models = {"a": ("Archer", 0, 0), "b": ("Guard", 200, 0, "rival"), "friend": ("Guard", 230, 0)}
    table = Skirmish(switches=switches, **models).on("Player").shoot("a", "b", stones(hits, 2), stones(hits, 3))
    assert table.event(Told.SHOT_STRAYED) == ({"target": "friend"} if strays else None)
    assert not strays or table.then(stones(1, 2), stones(1, 3)).state.pending is None


@pytest.mark.parametrize(
    ("piece", "sight", "kill"),
    [
        (box("woods", (210, 400), (-50, 50)), "obscured", "19/144"),
        (box("cloud", (100, 160), (-50, 50)), "blocked", "0"),
        (box("woods", (100, 190), (-4, 50)), "obscured", "19/144"),
        (box("snow", (180, 220), (-20, 20)), "obscured", "19/144"),
        (box("snow", (190, 220), (-20, 20)), "clear", "2/9"),
        (box("water", (100, 300), (-50, 50)), "clear", "2/9"),
        (line("wall", (100, 0), (100, 50)), "obscured", "19/144"),
        (line("wall", (100, -8), (100, 50)), "blocked", "0"),
        (structs.replace(line("wall", (100, -50), (100, 50)), height_mm=15), "obscured", "19/144"),
    ],
)
def test_what_terrain_does_to_a_shot(piece, sight, kill):
    ruling = Skirmish(piece, a=("Slinger", 0, 0), b=("Militia", 200, 0, "rival")).shot("a", "b")
    assert (ruling.sight, str(ruling.kill_chance)) == (sight, kill)


def test_each_wood_has_its_own_two_inches():
    woods = box("woods", (50, 95), (-90, 90)), box("woods", (110, 155), (-90, 90))
    assert Skirmish(*woods, a=("Slinger", 0, 0), b=("Militia", 200, 0, "rival")).shot("a", "b").sight == "obscured"


def test_the_mix_is_secret_and_each_is_asked_on_its_own_seat():
    table = Skirmish(a=("Guard", 0, 0), b=("Guard", 31.9, 0, "rival")).on("Rival").draw("Combat")
    assert table.game.seating.forbids(table.state, "player-2", Action("attack", "a", "b"))
    assert not table.game.seating.forbids(table.state, "player-2", PASS)
    assert table.attack("b", "a").asked.seat == "player-2"
    assert "Erac" not in table.then("1 Erac, 2 Oran").told and table.asked.seat == "host"


def test_players_alternate_and_a_model_fights_once_a_phase():
    pairs = {
        f"{name}{n}": ("Militia", x, 100 * n, *side)
        for n in (1, 2, 3)
        for name, x, *side in (("a", 0), ("b", 30, "rival"))
    }
    blanks = "2 Erac, 0 Oran", "2 Erac, 0 Oran", stones(0, 2), stones(0, 2)
    table = Skirmish(**pairs).on("Player").draw("Combat").attack("a1", "b1", *blanks)
    assert table.ready() == {"b2", "b3"}
    assert table.act(PASS).attack("a2", "b2", *blanks).ready() == {"b3"}
    assert table.act(PASS).act(PASS).asked.kind == "counters"


def test_a_third_player_may_support():
    models = {"a": ("Guard", 0, 0), "b": ("Guard", 30, 0, "rival"), "c": ("Guard", 60, 0, "third")}
    table = Skirmish(**models).on("Player").draw("Combat").attack("a", "b")
    assert (table.options, table.asked.seat) == (["c, for a", "Nobody"], "player-3")
    assert table.then("c, for a").options[0] == "4 Erac, 0 Oran"


def test_at_most_six_of_a_kind_and_bonus_oran_count():
    combatant = melee.Combatant(None, 9, 1, {})
    assert melee.mixes(combatant) == [(6, 4), (5, 5), (4, 6)]
    assert melee.mixes(combatant._replace(stones=14)) == [(6, 6)]
    assert melee.mixes(combatant._replace(stones=1)) == [(1, 1), (0, 2)]


def test_water_and_effects_cost_stones():
    models = {"a": ("Guard", 0, 0), "b": ("Guard", 30, 0, "rival"), "helper": ("Guard", 60, 0)}
    assert stones_of(Skirmish(**models), "a", "b") == [(4, 0), (3, 0)]
    assert stones_of(Skirmish(box("water", (20, 90), (-50, 50)), **models), "a", "b") == [(4, 0), (2, 0)]
    table = Skirmish(**models).marking("a", STUNNED).marking("a", TERRIFIED).marking("helper", STUNNED)
    assert stones_of(table, "a", "b") == [(2, 0), (3, 0)]


def test_a_charge_follows_a_move_at_full_rate_and_has_no_support():
    models = {"a": ("Yirnak Rider", 0, 0), "b": ("Militia", 130, 0, "rival"), "friend": ("Guard", 160, 0)}
    table = (
        Skirmish(**models).on("Player").move("a", 100, 0).press("a", "Charge: b", "6 Erac, 0 Oran", "0 Erac, 2 Oran")
    )
    assert table.then(stones(1, 6), stones(0, 2)).asked.needs == 6  # Powerful
    table = Skirmish(line("hedge", (50, -900), (50, 900)), **models).on("Player").move("a", 100, 0)
    assert "Charge: b" not in table.buttons("a")


def test_sprint_costs_stamina_and_may_repeat():
    table = Skirmish(a=("Chieftain", 0, 0), b=FAR).on("Player").move("a", 150, 0)
    table.press("a", "Sprint").move("a", 226, 0).press("a", "Sprint")
    assert refused_move(table, "a", 303, 0) and "Sprint" not in table.move("a", 302, 0).buttons("a")


def test_solo_puts_a_counter_back():
    table = Skirmish(profiles={"Scout": profile(abilities=["Solo"])}, a=("Scout", 0, 0), b=FAR).on("Player")
    assert (table.press("a", "Solo").rules.bag.count("Player"), table.rules.drawn) == (6, ())


def test_an_entangled_model_only_struggles():
    table = Skirmish(a=("Guard", 0, 0), friend=("Guard", 30, 0), b=FAR).on("Player")
    for _ in range(4):
        table.press("a", "One more Entangled counter")
    assert "One more Entangled counter" not in table.buttons("a")
    assert Why.ENTANGLED_CANNOT_MOVE in refused_move(table, "a", 0, 20)
    table.press("a", "Break free", stones(3, 4), (4, 5, 1))
    assert table["a"].count(TANGLES) == 2 and marked(table["a"], ACTIVATED)
    assert [is_entangled(table.sized("a", mm)["a"]) for mm in (40, 50, 60)] == [True, True, False]


def test_the_end_phase_clears_clouds_and_gives_stamina_back():
    wardens = {name: ("Warden", 50 * n, 0) for n, name in enumerate(("plain", "stunned", "terrified"))}
    table = Skirmish(b=FAR, **wardens).on("Player").press("stunned", "Stunned").press("terrified", "Terrified")
    for name in (*wardens, *wardens):
        table.press(name, "Spend 1 Stamina")
    for y in (200, 400):
        table.act(Action("call", tool="A cloud", at_mm=at(0, y)), '3"')
    table.draw("Combat").draw("Combat", (3,), (4,), stones(0, 1))
    assert [table.stamina(name) for name in wardens] == [1, 0, 0]
    assert ([piece.name for piece in table.state.terrain], table.state.turn, len(table.rules.bag)) == (
        ["cloud 1"],
        2,
        14,
    )


def test_stamina_is_gained_to_one_over_the_stat():
    table = Skirmish(a=("Guard", 0, 0), b=FAR).on("Player").press("a", "Gain 1 Stamina")
    assert table.stamina("a") == 1 and not {"Gain 1 Stamina", "Replenish 1 Stamina"} & set(table.buttons("a"))


@pytest.mark.parametrize(
    ("gone", "switches", "stage", "winner"),
    [
        ("b1", (), "over", "player"),
        ("a1 b1", (), "over", None),
        ("b1", ("own-goals",), "play", None),
        ("b1", ("earned-win",), "over", None),
    ],
)
def test_a_side_flees_at_half_its_points(gone, switches, stage, winner):
    models = {
        f"{name}{n}": ("Guard", x, 50 * n, *side) for n in (1, 2) for name, x, *side in (("a", 0), ("b", 300, "rival"))
    }
    table = Skirmish(switches=switches, **models).on("Player")
    for name in gone.split():
        table.act(Action("remove", name))
    table.draw("Combat").draw("Combat")
    assert (table.state.stage, table.state.winner) == (stage, winner)


@pytest.mark.parametrize(("call", "winner"), [("Rival wins", "rival"), ("A draw", None)])
def test_the_players_may_end_the_game_themselves(call, winner):
    table = Skirmish(a=("Guard", 0, 0), b=FAR).on("Player").act(Action("call", tool=call))
    assert (table.state.stage, table.state.winner, table.event(Told.GAME_ENDED)) == ("over", winner, {})


def test_a_players_defender_is_offered_its_step():
    models = {"foe": ("Guard", 130, 0, "rival"), "friend": ("Militia", 0, 0), "captain": ("Militia Captain", 0, 30)}
    table = Skirmish(**models).on("Rival").move("foe", 30, 0, "Step in").act(DONE)
    assert table["captain"].at_mm == pytest.approx(at(15, 26), abs=0.6)


def test_no_order_of_moving_changes_who_may_act():
    for names in permutations(("warden", "near", "other")):
        table = Skirmish(warden=("Warden", 0, 0), near=("Guard", 170, 0), other=("Guard", -170, 0), foe=FAR).on(
            "Player"
        )
        for name in names:
            table.act(Action("move", name, at_mm=(table[name].at_mm[0], 1150)))
        assert table.rules.acted == names
