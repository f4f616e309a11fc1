"""The free-ground board and its surfaces."""

import pytest
from msgspec import structs

from engine.core.action import RefusedError
from engine.core.kit.ground.battlefield import Footing
from engine.core.kit.ground.board import Board, BoardRules, marks_of, simple_board
from engine.core.kit.ground.movement import moves_needed
from engine.core.kit.ground.surfaces import GROUND, Surface
from engine.core.position import Mark
from engine.core.state import Figure, State
from engine.core.terrain import Feature
from storage.shapes import Mat

MAT, SOLID = Mat(900, 600), Footing(going="solid")
BOARD = simple_board({"building": SOLID, "tower": SOLID, "wall": SOLID, "woods": Footing(going="rough")})


def box(kind, west_mm, east_mm, **more):
    return Feature(kind, name=kind, outline_mm=((west_mm, 200), (east_mm, 200), (east_mm, 400), (west_mm, 400)), **more)


def figure(name, x_mm, y_mm=300, **more):
    return Figure(name, "Goose", "geese", (x_mm, y_mm), 25.0, **more)


def table(*figures, terrain=()):
    return State("geese", MAT, terrain, {each.name: each for each in figures}, None, 1)


TOWN = box("building", 100, 200), box("tower", 300, 400), box("hill", 500, 700, height_mm=40)


@pytest.mark.parametrize(
    ("x_mm", "on", "level", "surface", "height_mm"),
    [
        (50, None, GROUND, GROUND, 0),
        (150, None, GROUND, GROUND, 0),  # indoors
        (150, "building", "building", "building", 70),
        (250, "building", GROUND, GROUND, 0),  # no longer over it
        (350, None, "tower", "tower", 100),
        (600, None, GROUND, "hill", 40),
    ],
)
def test_what_a_figure_stands_on(x_mm, on, level, surface, height_mm):
    board, goose = BOARD.board_of(table(terrain=TOWN)), figure("a", x_mm, on=on)
    under = board.surface_under(goose)
    assert (board.level_of(goose), under.name, under.height_mm) == (level, surface, height_mm)


def test_a_deck_includes_its_edge_and_is_no_level():
    barge = box("barge", 100, 200)
    board = Board(MAT, (barge,), (Footing(),), [Surface.on_top_of(MAT, barge, "deck")])
    assert (board.underfoot(figure("a", 100)), board.level_of(figure("a", 100))) == (("barge",), GROUND)


def test_the_board_is_built_again_only_for_new_terrain():
    board = BOARD.board_of(table(terrain=TOWN))
    assert BOARD.board_of(table(terrain=TOWN[:1])) is not board
    assert BOARD.board_of(table(terrain=(*TOWN,))) is board


def test_figures_on_different_levels_neither_crowd_nor_touch():
    below, above = figure("below", 150), figure("above", 160, on="building")
    state = table(below, above, terrain=TOWN)
    assert not BOARD.standing_room(state, above, (150, 300))
    assert not BOARD.in_contact(state, below, above)
    assert BOARD.standing_room(state, structs.replace(above, on=None), (150, 300))


def test_a_wall_prevents_contact():
    one, other = figure("a", 100), figure("b", 125)
    wall = Feature("wall", name="wall", line_mm=((112.5, 0), (112.5, 600)))
    assert BOARD.in_contact(table(one, other), one, other)
    assert not BOARD.in_contact(table(one, other, terrain=(wall,)), one, other)


def test_a_rider_takes_up_no_room():
    rules = BoardRules(BOARD.board_of, riding_note="rides")
    cart, rider = figure("cart", 100), figure("rider", 100, notes={"rides": ("cart",)})
    state = table(cart, rider)
    assert rules.standing_room(state, cart, cart.at_mm) == rules.standing_room(state, rider, rider.at_mm) == []


def test_a_walker_may_cross_or_leave_out_named_figures():
    state = table(figure("a", 100), figure("friend", 200), figure("foe", 300), figure("goal", 400))
    walker = BOARD.walker(state, state.figures["a"], passable={"friend"}, besides="goal")
    assert [[base.centre_mm[0] for base in bases] for bases in (walker.blocking, walker.passable)] == [[300], [200]]


def test_a_move_is_settled_into_contact():
    state = structs.replace(table(figure("a", 100), figure("b", 200)), error_mm=3.0)
    assert BOARD.move(state, state.figures["a"], (173, 300), 100).cost_mm == pytest.approx(75, abs=0.1)
    assert BOARD.in_contact(state, *state.figures.values())


@pytest.mark.parametrize(("to_x_mm", "allowance_mm", "ghost_x_mm"), [(195, 500, 175), (160, 30, 130)])
def test_a_refused_move_has_a_ghost(to_x_mm, allowance_mm, ghost_x_mm):
    state = table(figure("a", 100), figure("b", 200))
    with pytest.raises(RefusedError) as refusal:
        BOARD.move(state, state.figures["a"], (to_x_mm, 300), allowance_mm)
    assert refusal.value.ghost_mm == pytest.approx((ghost_x_mm, 300), abs=0.5)
    assert state.figures["a"].at_mm == (100, 300)


@pytest.mark.parametrize(("length_mm", "moves"), [(0, 0), (3, 0), (103, 1), (104, 2)])
def test_camera_error_favours_the_player(length_mm, moves):
    assert moves_needed(length_mm, 100, 3) == moves


def test_marks_are_picked_by_kind():
    marks = Mark("spawn", (1, 1)), Mark("objective", (2, 2)), Mark("exit", (3, 3))
    assert marks_of(structs.replace(table(), marks=marks), "exit", "spawn") == [marks[0], marks[2]]
