"""The camera follows miniatures that have no tags."""

import pytest
from msgspec import structs

from engine.core.action import Action, Question, RefusedError
from engine.core.state import Order
from engine.core.sync.cameras import Glimpse, Sight
from engine.core.view import Track
from storage.shapes import Terrain
from tests.engine.core.toy import Table, Toy, attack, move, spawn, world
from tests.engine.tables import mm

SQUARES = {"Kat": (5, 5), "Ken": (8, 5), "z1": (5, 12), "z2": (20, 12), "d1": (25, 25)}
RED, BLUE, GREEN, BROWN, WHITE = (-0.6, -0.6, 0.3), (0.3, -0.4, -0.7), (-0.5, 0.1, -0.5), (-1, -0.8, -0.6), (1, 1, 1)
PAINT = {"Kat": RED, "Ken": BLUE, "z1": GREEN, "z2": GREEN, "d1": BROWN}
MOVES = move("z1", (5, 12), (5, 8)), move("z2", (20, 12), (16, 12))
HOUSE = Terrain("building", squares=((10, 20), (11, 20)), height_mm=100)
LENS_MM = (*mm((10, 0)), 1000.0)


class Watched(Table):
    """Its camera gives each place a new key, as if it could never tell which had moved."""

    def __init__(self, folder, state, game=None, paint=PAINT):
        bare = (figure for figure in state.figures.values() if figure.tag is None)
        self.standing = {tuple(int(mm // 25.4) for mm in figure.at_mm): paint[figure.name] for figure in bare}
        super().__init__(folder, state, game)
        self.look()

    def look(self, after_s=0.0):
        self.now_s += after_s
        glimpses = tuple(Glimpse(hash(square), mm(square), colour=paint) for square, paint in self.standing.items())
        self.referee.observe(dict(self.seen), 2.0, self.now_s, Sight(glimpses, "one", lens_mm=LENS_MM))

    def push(self, *steps):
        """Each step is a square and another, or nothing to lift it, or a colour and a square to put one down."""
        held = [(self.standing.pop(start) if len(start) == 2 else start, end) for start, end in steps]
        self.standing |= {end: paint for paint, end in held if end}
        self.look(1)

    def at(self, name):
        return next(square for square in [*self.standing, *SQUARES.values()] if mm(square) == self.place(name))

    def place(self, name):
        return self.state.figures[name].at_mm

    @property
    def unseen(self):
        return [figure.name for figure in self.view.figures if figure.camera == "unseen"]

    @property
    def is_quiet(self):
        return not (self.view.disputes or self.view.put_back)

    def answer(self, label):
        [question] = self.view.disputes
        self.referee.act(next(button.action for button in question.buttons if button.label == label))


@pytest.fixture
def table(tmp_path):
    return Watched(tmp_path, world(HOUSE, **SQUARES))


def test_a_hero_moved_by_hand_has_moved_even_after_a_while_in_the_hand(table):
    table.push(((5, 5), (6, 7)))
    assert table.at("Kat") == (6, 7)
    table.push(((6, 7), None))
    assert (table.place("Kat"), table.unseen) == (mm((6, 7)), ["Kat"])
    table.push((RED, (7, 9)))
    assert (table.at("Kat"), table.unseen, table.is_quiet) == ((7, 9), [], True)


def test_two_heroes_moved_at_once_are_told_apart_by_colour_and_not_by_distance(table):
    table.push(((5, 5), (8, 6)), ((8, 5), (5, 6)))
    assert (table.at("Kat"), table.at("Ken"), table.is_quiet) == ((8, 6), (5, 6), True)


def test_two_that_look_alike_cost_one_tap(tmp_path):
    table = Watched(tmp_path, world(**SQUARES), paint=PAINT | {"Ken": RED})
    table.push(((5, 5), (8, 6)), ((8, 5), (5, 6)))
    assert (table.at("Kat"), table.at("Ken")) == ((5, 5), (8, 5))
    table.answer("Kat" if table.view.disputes[0].seen_mm == mm((8, 6)) else "Ken")
    assert (table.at("Kat"), table.at("Ken"), table.is_quiet) == ((8, 6), (5, 6), True)


def test_a_place_filled_with_none_emptied_moves_nobody_then_or_later(table):
    table.push((RED, (6, 6)))
    table.push(((5, 5), None))
    assert (table.at("Kat"), table.is_quiet) == ((5, 5), True)
    assert [one.at_mm for one in table.view.untagged if one.is_loose] == [mm((6, 6))]


@pytest.mark.parametrize(("label", "square"), [("Yes", (6, 6)), ("No", (5, 5))])
def test_a_place_filled_in_other_colours_is_asked_about(table, label, square):
    table.push(((5, 5), None), (WHITE, (6, 6)))
    assert (table.at("Kat"), table.view.disputes[0].text) == ((5, 5), "Has Kat moved here?")
    table.answer(label)
    assert (table.at("Kat"), table.is_quiet) == (square, True)


def test_an_undone_move_is_not_played_again_though_the_camera_loses_the_hero_and_finds_it(table):
    table.push(((5, 5), (6, 5)))
    table.act("undo")
    table.push(((6, 5), None))
    table.push((RED, (6, 5)))
    assert (table.at("Kat"), table.put_back, table.view.put_back_buttons) == ((5, 5), ["Kat: 1 west"], ())
    table.push(((6, 5), (5, 5)))
    assert table.is_quiet


def test_orders_are_ticked_off_in_any_order_by_any_like_miniature(table):
    table.go(*MOVES)
    table.push(((5, 12), (16, 12)))
    assert (table.checks, table.is_quiet) == (["waiting", "done"], True)
    table.push(((20, 12), (5, 8)))
    assert (table.checks, table.is_quiet) == ([], True)


def test_a_zombie_whose_place_another_would_fill_may_stay(table):
    table.go(move("z1", (5, 12), (5, 8)), move("z2", (20, 12), (5, 12)))
    assert table.checks == ["waiting"]
    table.push(((20, 12), (5, 8)))
    assert table.checks == []


def test_a_wounded_zombie_is_not_like_the_others(tmp_path):
    class Wounding(Toy):
        def summary(self, state, seat):
            summary = super().summary(state, seat)
            hurt = [structs.replace(f, health=Track("", 1 if f.name == "z1" else 2)) for f in summary.figures]
            return structs.replace(summary, figures=tuple(hurt))

    table = Watched(tmp_path, world(**SQUARES), Wounding())
    table.go(*MOVES)
    table.push(((20, 12), (5, 8)))
    assert table.checks == ["waiting", "wrong"]


def test_a_wrong_square_a_forgotten_zombie_and_a_bumped_one_are_pointed_out(table):
    table.go(*MOVES)
    table.push(((5, 12), (6, 8)))
    table.push(((25, 25), (25, 24)))
    table.look(60)
    assert (table.checks, table.view.orders[0].fix) == (["wrong", "waiting"], "1 west")
    assert [dispute.figure for dispute in table.view.disputes] == ["d1"]
    table.act("confirm")
    assert sorted(task.figure for task in table.view.put_back) == ["d1", "z1", "z2"]
    table.push(((6, 8), (5, 8)), ((25, 24), (25, 25)), ((20, 12), (16, 12)))
    assert table.is_quiet


def test_a_spawn_is_seen_arriving_but_a_die_that_lay_there_is_none(table):
    table.push((GREEN, (9, 9)))
    table.go(spawn("z3", (9, 9)), spawn("z4", (12, 9)))
    table.push((GREEN, (12, 10)))
    assert table.checks == ["waiting", "wrong"]
    table.push(((9, 9), None), ((12, 10), (12, 9)))
    table.push((GREEN, (9, 9)))
    assert (table.checks, table.unseen) == ([], [])


def test_a_removal_is_done_when_its_miniature_has_gone(table):
    table.go(Order("remove", "z1", mm((5, 12)), (mm((5, 12)),), "", ""))
    table.look(60)
    assert table.checks == ["waiting"]
    table.push(((5, 12), None))
    assert table.checks == []


def shoot_a_zombie(table):
    table.act("dice", tool="all")
    table.act("shoot")
    while request := table.state.pending and table.state.pending.request:
        table.act("roll", numbers=(min(6, request.sides),) * request.count)
    [dead] = SQUARES.keys() - table.state.figures.keys()
    return SQUARES[dead]


def test_a_casualty_that_is_left_standing_is_pointed_out_after_the_next_move(table):
    square = shoot_a_zombie(table)
    assert table.is_quiet
    table.push(((5, 5), (6, 5)))
    assert [(task.kind, task.to_mm, task.check) for task in table.view.put_back] == [("remove", mm(square), "waiting")]
    table.push((square, None))
    assert table.is_quiet


def test_taking_the_wrong_zombie_off_is_pointed_out(table):
    square = shoot_a_zombie(table)
    [other] = {(5, 12), (20, 12)} - {square}
    table.push((other, None))
    assert [task.path_mm for task in table.view.put_back] == [(mm(square), mm(other))]


def test_putting_the_table_back_checks_itself(table):
    table.go(MOVES[0], spawn("z3", (6, 6)))
    table.push(((5, 12), (5, 8)), (GREEN, (6, 6)))
    table.act("undo")
    table.look(60)
    assert table.checks == ["done", "done"]
    table.act("undo")
    assert sorted((task.kind, task.check) for task in table.view.put_back) == [
        ("move", "waiting"),
        ("remove", "waiting"),
    ]
    table.push(((5, 8), None))
    table.push(((6, 6), (5, 12)))
    assert table.is_quiet


@pytest.mark.parametrize("square", [(10, 20), (10, 22)], ids=["under a roof", "behind a house"])
def test_an_order_into_a_hidden_place_is_done_once_its_start_is_empty(table, square):
    table.go(move("z1", (5, 12), square))
    table.look(60)
    assert table.checks == ["waiting"]
    table.push(((5, 12), None))
    assert (table.checks, table.place("z1"), table.unseen, table.is_quiet) == ([], mm(square), ["z1"], True)


def test_a_hidden_spawn_and_a_missed_arrival_are_given_time_and_then_told_again(table):
    table.go(MOVES[0], spawn("z3", (10, 22)))
    table.push(((5, 12), None))
    table.look(5)
    assert table.checks == ["waiting", "unchecked"]
    table.look(5)
    assert (table.checks, table.unseen) == ([], ["z1", "z3"])
    assert sum("taken as done" in line.text for line in table.view.latest) == 2


def test_a_spawn_in_plain_view_is_waited_for(table):
    table.go(spawn("z3", (10, 18)), attack("z1", (5, 12), "Kat", "a miss"))
    table.look()
    table.look(60)
    assert table.checks == ["unchecked", "waiting"]


def test_tagged_and_untagged_figures_mix_and_an_unread_tag_is_no_stranger(tmp_path):
    table = Watched(tmp_path, world(tags={"Kat": 10, "z1": 21}, **SQUARES))
    table.go(*MOVES)
    table.put(21, (5, 8))
    table.push(((20, 12), (16, 12)))
    table.lift(10)
    table.push(((8, 5), None), (BLUE, (5, 5)))
    assert (table.checks, table.at("Ken"), table.unseen, table.is_quiet) == ([], (8, 5), ["Kat", "Ken"], True)


def test_a_resumed_game_needs_no_word_unless_the_table_has_changed(table):
    table.act("dice", tool="all")
    table.restart()
    table.referee.observe({}, 2.0, table.now_s, Sight(camera="one"))
    table.look()
    assert (table.is_quiet, table.unseen) == (True, [])
    table.restart()
    table.push(((5, 12), (5, 14)), ((5, 5), (5, 6)))
    assert table.at("Kat") == (5, 5)
    assert (len(table.view.disputes), len(table.put_back)) == (1, 1)


def test_a_resumed_game_on_a_cleared_table_lists_every_miniature_until_it_is_seen(table):
    table.act("dice", tool="all")
    table.restart()
    table.push(*((square, None) for square in SQUARES.values()))
    assert {task.figure for task in table.view.put_back} == SQUARES.keys()
    table.push(*((PAINT[name], square) for name, square in SQUARES.items()))
    assert table.is_quiet


def test_in_set_up_any_figure_follows_its_miniature_and_a_stranger_can_be_named(tmp_path):
    table = Watched(tmp_path, structs.replace(world(**SQUARES), stage="setup"))
    table.push(((5, 12), (6, 14)), ((20, 12), (21, 14)), ((5, 5), None))
    table.push((WHITE, (1, 1)), ((8, 5), (8, 6)))
    table.answer("No")
    assert [table.at(name) for name in ("z1", "z2", "Ken", "Kat")] == [(6, 14), (21, 14), (8, 6), (5, 5)]
    [kat, _] = table.referee.ask("host", Question(untagged_mm=mm((1, 1)))).buttons
    table.referee.act(kat.action)
    assert table.at("Kat") == (1, 1)


def test_an_answer_about_an_empty_place_is_refused(table):
    with pytest.raises(RefusedError, match="no longer sees"):
        table.referee.act(Action("identify", "Kat", at_mm=mm((1, 1))))


def test_a_second_camera_sees_what_the_first_cannot_until_it_falls_silent(table):
    table.push(((5, 12), None))
    both = Glimpse(1, mm((5, 12)), colour=GREEN), Glimpse(2, mm((5, 5)), colour=RED)
    table.referee.observe({}, 2.0, table.now_s, Sight(both, "two"))
    assert (table.unseen, len(table.view.untagged)) == ([], len(SQUARES))
    table.look(10)
    assert table.unseen == ["z1"]
