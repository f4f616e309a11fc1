import math
from collections import Counter

import pytest

from engine.core.action import RefusedError
from engine.core.words import plural
from tests.engine.games.own.owning import INCH, Table, box, game_with, mm


def behaving(*lines, **more):
    return game_with(walker={"behaviour": list(lines), **more.pop("walker", {})}, **more)


def inches_apart(one_mm, other):
    return math.dist(one_mm, mm(other)) / INCH - 1


def test_each_follows_the_first_line_that_applies_and_its_order_names_it():
    figures = {"g": (5, 5), "w": (5, 6), "w2": (15, 5), "w3": (25, 25), "w4": (2, 12)}
    orders = Table(game_with(), box("wall", 0, 9, 9, 10), **figures).forecast()
    assert {name: order.kind for name, order in orders.items()} == {"w": "attack", "w2": "move"}
    assert orders["w"].why == "Line 1 of Walker: it is touching g, so it attacks."
    assert orders["w2"].why == 'Line 2 of Walker: it sees g, 9" away, so it chases.'
    assert (orders["w2"].to_mm, orders["w2"].target) == (pytest.approx(mm((11, 5))), "g")


@pytest.mark.parametrize(("target", "chosen"), [("nearest", "g"), ("weakest", "g2"), ("strongest", "g")])
def test_the_target(target, chosen):
    table = Table(behaving({"do": "chase", "target": target}), g=(10, 5), g2=(25, 5), w=(15, 5))
    table.state.put(table["g2"].adding("wounds", 1))
    assert table.forecast()["w"].target == chosen


def test_it_leaves_a_crowded_foe_for_another():
    game = behaving({"when": "touching", "do": "attack"}, {"do": "chase", "crowd": 2})
    assert Table(game, g=(10, 5), g2=(25, 5), w=(9, 5), w2=(10, 6), w3=(14, 5)).forecast()["w3"].target == "g2"


def test_a_charge_moves_and_attacks_but_a_chase_only_moves():
    for deed, kinds in (("charge", ["move", "attack"]), ("chase", ["move"])):
        orders = Table(behaving({"do": deed}), g=(5, 5), w=(5, 9)).start().end_turn()
        assert [order.kind for order in orders] == kinds


def test_it_goes_to_a_noise_that_reaches_it_and_only_that_turn():
    game = behaving({"when": "hears", "do": "chase"}, pistol={"noise": 15}, walker={"wounds": 9})
    table = Table(game, g=(5, 5), w=(5, 15), w2=(25, 25)).start()
    assert table.end_turn() == ()
    (order,) = table.act("attack", "g", "w", "Pistol").end_turn()
    assert (order.figure, "hears a noise" in order.why, table.end_turn()) == ("w", True, ())


def test_it_remembers_whom_it_has_seen():
    game = behaving({"when": "remembers", "within": 20, "do": "chase"})
    table = Table(game, box("wall", 7, 7, 14, 7.2), g=(5, 5), w=(5, 22)).start()
    table.end_turn()
    table.act("allow", "g", to=(11, 5))
    assert table.shot("w", "g").sight == "blocked"
    assert len(table.end_turn()) == 1


@pytest.mark.parametrize(("from_y", "gap"), [(11, 8), (16, 8), (7, 5)])
def test_it_keeps_its_distance_as_well_as_it_can(from_y, gap):
    order = Table(behaving({"do": "keep-distance", "distance": 8}), g=(15, 5), w=(15, from_y)).forecast()["w"]
    assert inches_apart(order.to_mm, (15, 5)) == pytest.approx(gap, abs=0.7)


def test_it_takes_cover_where_it_can_still_shoot_and_hides_where_it_need_not():
    terrain = box("hedge", 16, 12, 19, 12.5), box("wall", 9, 12, 13.5, 12.5)
    for deed, sight, kinds in (
        ("cover-and-shoot", "obscured", ["move", "attack"]),
        ("take-cover", "blocked", ["move"]),
    ):
        game = behaving({"do": deed}, walker={"weapons": ["Pistol"]}, guard={"wounds": 9})
        table = Table(game, *terrain, g=(15, 5), w=(15, 14)).start()
        assert [order.kind for order in table.end_turn()] == kinds
        assert table.shot("g", "w").sight == sight


def test_a_line_with_a_chance_is_followed_that_often_and_a_wanderer_goes_every_way():
    game = behaving({"do": "wander", "chance": 40})
    orders = [Table(game, seed=seed, g=(2, 2), w=(15, 15)).forecast().get("w") for seed in range(200)]
    assert 60 < sum(map(bool, orders)) < 100
    assert len({order.to_mm for order in orders if order}) == 8


def test_an_enemy_may_win_by_reaching_its_objective():
    game = behaving({"do": "objective"}, goals=[{"kind": "reach", "side": "enemy"}])
    table = Table(game, marks=[("objective", (15, 20))], g=(2, 2), w=(15, 11)).start()
    assert (len(table.end_turn()), table.state.winner) == (1, None)
    assert (len(table.end_turn()), table.state.winner) == (1, "enemy")


def test_only_so_many_act_the_nearest_first():
    game = game_with(turns={"enemy_figures": "1d3"})
    table = Table(game, g=(5, 5), w=(5, 20), w2=(12, 5), w3=(12, 12)).start(["enemy"]).act("end-turn").roll(2)
    assert [order.figure for order in table.state.orders] == ["w2", "w3"]


def test_alternate_figures_and_then_all_the_enemy_that_are_left():
    game = game_with(turns={"order": "alternate"})
    table = Table(game, g=(5, 2), g2=(8, 2), w=(5, 15), w2=(8, 17), w3=(11, 18)).start().act("move", "g", to=(5, 3))
    with pytest.raises(RefusedError, match="g must finish first"):
        table.act("move", "g2", to=(8, 3))
    assert [order.figure for order in table.end_turn()] == ["w"]
    with pytest.raises(RefusedError, match="has had its go"):
        table.act("move", "g", to=(5, 4))
    assert [order.figure for order in table.act("move", "g2", to=(8, 3)).end_turn()] == ["w2", "w3"]
    assert (table.state.turn, table.state.rules.side) == (2, "players")


def spawned(spawn, turns=6, *, marks=(), **more):
    game = behaving({"do": "wait"}, spawns=[spawn], **more)
    table = Table(game, marks=marks, g=(15, 15)).start()
    return [table.end_turn() for _ in range(turns)]


def test_spawns_come_by_the_turn_grow_and_stop_at_the_limit():
    growing = {"profile": "Walker", "every": 2, "grows": 2}
    assert [len(orders) for orders in spawned(growing)] == [0, 1, 0, 2, 0, 3]
    assert [len(orders) for orders in spawned(growing, most_enemies=4)] == [0, 1, 0, 2, 0, 1]
    once = spawned({"profile": "Walker", "first": 2, "last": 2, "count": 3, "at": "north"})
    assert [[order.to_mm[1] > 700 for order in orders] for orders in once[:3]] == [[], [True] * 3, []]


def test_a_table_of_spawns_is_drawn_by_weight():
    rows = [{"profile": "Walker", "weight": 3}, {"profile": "Giant", "first": 2}]
    giant = {"Giant": {"side": "enemy", "move": 0}}
    first, second = spawned({"table": rows, "count": 24}, 2, profiles=giant)
    assert Counter(order.figure.split()[0] for order in first) == {"Walker": 24}
    assert 2 <= sum(order.figure.startswith("Giant") for order in second) <= 11


def test_spawns_wait_for_nearness_or_noise():
    near = {"profile": "Walker", "at": "spawn", "when": "near", "within": 6}
    assert spawned(near, 1, marks=[("spawn", (15, 25))]) == [()]
    ((order,),) = spawned(near, 1, marks=[("spawn", (15, 25)), ("spawn", (15, 10))])
    assert order.to_mm == mm((15, 10))
    game = behaving(
        {"do": "wait"}, spawns=[{"profile": "Walker", "when": "noise"}], pistol={"noise": 9}, walker={"wounds": 9}
    )
    table = Table(game, g=(20, 15), w=(15, 15)).start()
    assert table.end_turn() == ()
    assert [order.target for order in table.act("attack", "g", "w", "Pistol").end_turn()] == ["the east edge"]


@pytest.mark.parametrize(
    ("goal", "moves", "turn"),
    [
        ({"kind": "survive", "turns": 3}, [], 3),
        ({"kind": "escape"}, [(5, 26), (5, 29.4)], 2),
        ({"kind": "reach"}, [(5, 25)], 1),
        ({"kind": "hold", "turns": 2}, [(5, 25)], 2),
        ({"kind": "collect"}, [(5, 25), (10, 25)], 2),
    ],
)
def test_each_goal_is_won_when_it_is_met_and_lost_when_time_runs_out(goal, moves, turn):
    game = behaving({"do": "wait"}, goals=[goal], turns={"last": 4})
    for steps, ending in ((moves, ("players", turn)), ([], ("enemy", 4)))[: 1 + bool(moves)]:
        table = Table(game, marks=[("objective", (5, 25)), ("objective", (10, 25))], g=(5, 21), w=(25, 5)).start()
        steps = list(steps)
        while table.state.stage == "play":
            if not steps or table.act("move", "g", to=steps.pop(0)).state.stage == "play":
                table.end_turn()
        assert (table.state.winner, table.state.turn) == ending


def test_two_sides_of_players_take_turns_and_the_last_standing_wins():
    game = game_with(
        combat="players", guard={"side": "Red"}, walker={"side": "Blue", "behaviour": [], "weapons": ["Pistol"]}
    )
    table = Table(game, g=(5, 5), w=(5, 10)).start()
    with pytest.raises(RefusedError, match="turn of Red"):
        table.act("move", "w", to=(5, 11))
    assert table.act("end-turn").act("attack", "w", "g", "Pistol", call="kill").state.winner == "Blue"


def test_a_pack_is_named_in_the_plural():
    nouns = ("zombie", "dire wolf", "mummy", "witch", "marksman", "shaman", "undead", "rats", "boss", "monkey")
    many = "zombies, dire wolves, mummies, witches, marksmen, shamans, undead, rats, bosses, monkeys"
    assert ", ".join(map(plural, nouns)) == many
