"""The camera checks the work, and the table is put back."""

import random

import pytest

from engine.core.instructions.sequence import Instruction
from engine.core.instructions.tasks import Task
from engine.core.state import Order
from tests.engine.core.listener import Listener
from tests.engine.core.toy import Table, attack, figure, move, spawn, world
from tests.engine.tables import mm

SQUARES = {"Kat": (5, 5), "z1": (5, 12), "z2": (20, 12), "d1": (25, 25)}
TAGS = {"Kat": 10, "z1": 21, "z2": 22, "d1": 30}
MOVES = move("z1", (5, 12), (5, 8)), move("z2", (20, 12), (16, 12))


@pytest.fixture
def tagged(tmp_path):
    return Table(tmp_path, world(tags=TAGS, **SQUARES))


@pytest.fixture
def mixed(tmp_path):
    return Table(tmp_path, world(tags={"Kat": 10}, **SQUARES))


@pytest.fixture
def unwatched(tmp_path):
    return Table(tmp_path, world(**SQUARES))


def tags(table):
    return {name: figure.tag for name, figure in table.state.figures.items()}


def test_orders_turn_green_one_by_one_and_the_turn_goes_on(tagged):
    tagged.go(*MOVES)
    assert tagged.checks == ["waiting", "waiting"]
    tagged.put(22, (16, 12))
    assert tagged.checks == ["waiting", "done"]
    tagged.put(21, (5, 8))
    assert (tagged.checks, tagged.put_back, tagged.view.disputes) == ([], [], ())


def test_any_like_miniature_may_fill_an_order_but_no_other(tagged):
    tagged.go(*MOVES)
    tagged.put(30, (5, 8))
    assert (tagged.checks, len(tagged.view.disputes)) == (["waiting", "waiting"], 1)
    tagged.put(30, (25, 25))
    tagged.put(22, (5, 8))
    assert (tagged.checks, tagged.view.disputes) == (["done", "waiting"], ())
    tagged.put(21, (16, 12))
    assert (tagged.checks, tagged.put_back, tags(tagged)) == ([], [], TAGS | {"z1": 22, "z2": 21})


def test_a_spare_tag_that_lies_on_the_square_does_not_fill_a_move_that_was_not_made(tagged):
    tagged.put(99, (5, 8))
    tagged.go(MOVES[0])
    assert tagged.checks == ["waiting"]


def test_a_miniature_that_has_yet_to_leave_a_square_has_not_arrived_on_it(tagged):
    tagged.go(move("z1", (5, 12), (5, 8)), spawn("z3", (5, 12)))
    assert tagged.checks == ["waiting", "waiting"]


def test_a_wrong_square_and_a_skipped_order_are_pointed_out_also_after_done(tagged):
    tagged.go(*MOVES)
    tagged.put(21, (6, 8))
    assert [(order.check, order.seen_mm) for order in tagged.view.orders] == [("wrong", mm((6, 8))), ("waiting", None)]
    assert tagged.view.orders[0].fix == "1 west"
    tagged.act("confirm")
    assert tagged.put_back == ["The zombie by Kat: 1 west", "The northernmost zombie: 4 west"]
    tagged.put(22, (5, 8))
    assert [task.to_mm for task in tagged.view.put_back] == [mm((16, 12))]
    tagged.put(21, (16, 12))
    assert tagged.put_back == []


def test_any_loose_tag_on_a_spawn_point_becomes_that_zombie(tagged):
    tagged.go(spawn("z3", (9, 9)))
    tagged.put(200, (9, 9))
    assert tagged.checks == ["waiting"]
    tagged.put(77, (9, 10))
    assert tagged.checks == ["wrong"]
    tagged.put(77, (9, 9))
    assert (tagged.checks, tags(tagged)["z3"]) == ([], 77)


def test_a_skipped_spawn_is_pointed_out_where_all_zombies_have_tags(tagged):
    tagged.go(spawn("z3", (6, 7)))
    tagged.act("confirm")
    assert tagged.put_back == ["Add a zombie by Kat"]
    tagged.put(77, (6, 7))
    assert (tagged.put_back, tags(tagged)["z3"]) == ([], 77)


def test_a_reused_miniature_brings_its_tag(tagged):
    tagged.go(spawn("z3", (6, 7), reused_mm=mm((20, 12))))
    assert tagged.checks == ["waiting"]
    tagged.put(22, (6, 7))
    assert (tagged.checks, tags(tagged)["z3"]) == ([], 22)


def test_an_order_that_the_camera_cannot_check_waits_for_done(tmp_path):
    table = Table(tmp_path, world(tags={"z1": 21}, **SQUARES))
    table.go(*MOVES)
    table.put(21, (5, 8))
    table.look(after_s=60)
    assert table.checks == ["done", "unchecked"]


def test_attacks_stay_in_sight_when_the_turn_goes_on_by_itself(tagged):
    tagged.go(attack("z1", (5, 12), "Kat", "Kat takes 1 wound"))
    tagged.look()
    tagged.look(after_s=1)
    assert tagged.checks == ["unchecked"]
    tagged.look(after_s=4)
    assert (tagged.checks, tagged.view.latest[0].text) == ([], "A zombie attacks Kat. Kat takes 1 wound.")


def test_a_removal_is_done_when_its_tag_has_gone(tagged):
    tagged.go(Order("remove", "Kat", mm((5, 5)), (mm((5, 5)),), "", ""), MOVES[0])
    tagged.put(21, (5, 8))
    assert tagged.checks == ["waiting", "done"]
    tagged.lift(10)
    assert tagged.checks == []


def test_orders_brought_back_by_undo_are_not_confirmed_again_and_tags_tick_themselves_off(tagged):
    tagged.go(MOVES[0])
    tagged.put(21, (5, 8))
    tagged.act("undo")
    tagged.look(after_s=60)
    assert (tagged.checks, tagged.put_back) == (["done"], [])
    tagged.act("undo")
    assert (tagged.put_back, tagged.view.put_back_buttons) == (["The zombie by Kat: 4 north"], ())
    tagged.put(21, (5, 12))
    assert tagged.put_back == []


def test_untagged_figures_are_remembered_across_undos_and_cleared_with_one_tap(mixed):
    mixed.put(10, (6, 5))
    mixed.go(MOVES[0], spawn("z3", (6, 6)))
    mixed.act("confirm")
    mixed.act("undo")
    assert mixed.put_back == []
    mixed.act("undo")
    mixed.act("undo")
    assert mixed.put_back == ["Take the zombie next to Kat off the table", "Kat: 1 west", "The zombie by Kat: 4 north"]
    mixed.put(10, (5, 5))
    assert len(mixed.put_back) == 2
    mixed.referee.act(mixed.view.put_back_buttons[0].action)
    assert mixed.put_back == []


def test_orders_undone_before_they_were_carried_out_need_nothing_put_back(unwatched):
    unwatched.go(*MOVES)
    unwatched.act("undo")
    assert unwatched.put_back == []


def test_playing_on_ends_the_list(unwatched):
    unwatched.act("move", "Kat", at_mm=mm((6, 6)))
    unwatched.act("undo")
    assert unwatched.put_back == ["Kat: 1 south, 1 west"]
    unwatched.act("move", "Kat", at_mm=mm((7, 7)))
    assert unwatched.put_back == []


def test_a_resumed_game_says_nothing_if_the_table_is_as_it_was_left(mixed):
    mixed.put(10, (6, 5))
    mixed.restart()
    assert mixed.put_back == []
    mixed.look()
    assert mixed.put_back == []
    mixed.lift(10)
    assert mixed.put_back == []


def test_a_resumed_game_on_a_cleared_table_lists_every_miniature(mixed):
    mixed.put(10, (6, 5))
    mixed.restart()
    mixed.lift(10)
    assert [(task.kind, task.figure) for task in mixed.view.put_back] == [("spawn", name) for name in SQUARES]
    mixed.put(10, (6, 5))
    assert [task.figure for task in mixed.view.put_back] == ["z1", "z2", "d1"]


def test_a_bumped_zombie_is_listed_and_may_stay_by_the_players_call(tagged):
    tagged.put(21, (6, 12))
    [task] = tagged.view.put_back
    tagged.referee.act(task.buttons[0].action)
    assert (tagged.state.figures["z1"].at_mm, tagged.put_back) == (mm((6, 12)), [])


@pytest.mark.parametrize("seed", range(12))
def test_following_the_list_makes_any_table_match(seed, tmp_path):
    luck, board = random.Random(seed), [(column, row) for column in range(8, 14) for row in range(8, 14)]
    names = ["Kat", "Ken", "Eve", "d1", *(f"z{n}" for n in range(12))]
    starts = dict(zip(names, luck.sample(board, len(names)), strict=True))
    table, ends = Table(tmp_path, world(**starts)), luck.sample(board, len(names) + 2)
    table.go(*(move(n, starts[n], end) for n, end in zip(names, ends, strict=False)), spawn("z20", ends[-1]))
    table.act("confirm")
    table.act("remove", luck.choice(names))
    standing = list(table.state.figures.values())
    for _ in range(3):
        table.act("undo")
    listener, tasks = Listener(table.game, table.state, standing), table.view.put_back
    for number in dict.fromkeys(task.number for task in tasks):
        parts = [task for task in tasks if task.number == number]
        starts_mm = [None if part.kind == "spawn" else part.path_mm[0] for part in parts]
        steps = tuple(Task(figure(p.figure, None), p, at_mm) for p, at_mm in zip(parts, starts_mm, strict=True))
        listener.follow(table.game, Instruction(parts[0].text, steps, [part.exact for part in parts]))
    wanted = Listener(table.game, table.state, table.state.figures.values())
    assert (listener.named, sorted(listener.nameless)) == (wanted.named, sorted(wanted.nameless))
