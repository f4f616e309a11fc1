"""Just measure on squares and hexes."""

import pytest
import shapely

from engine.core.action import Action, Question
from engine.core.position import Placement, Position
from engine.core.session.settings import Settings
from engine.core.sync.cameras import Seen
from engine.core.terrain import cells_of
from engine.games import find
from engine.referee import Referee
from storage.shapes import Mat, Terrain

SQUARES, HEXES = Mat(762, 762, 25.4), Mat(762, 762, hex_mm=40, hex_top="pointy")


@pytest.fixture
def opened(tmp_path):
    def open_one(mat, *terrain, **cells):
        referee = Referee(Settings(str(tmp_path)), find)
        figures = tuple(Placement("25 mm base", name, cell) for name, cell in cells.items())
        referee.open(Position("just-measure", mat, terrain, figures))
        referee.act(Action("start"))
        return referee

    return open_one


def ask(table, tool="", at_mm=None, **dials):
    return table.ask("host", Question("A", tool, at_mm, {key.replace("_", " "): v for key, v in dials.items()}))


@pytest.mark.parametrize(("way", "feet"), [("one", 20), ("alternate", 25), ("one-and-a-half", 27.5), ("two", 35)])
def test_feet_are_counted_on_squares_by_the_chosen_diagonals(opened, way, feet):
    table = opened(SQUARES, A=(0, 0), B=(4, 3))
    table.act(Action("unit", tool="feet"))
    table.act(Action("diagonals", tool=way))
    assert ask(table).targets[0].facts[0] == f"{feet} ft"


def test_on_hexes_figures_snap_and_routes_go_round_walls(opened):
    wall = Terrain("wall", squares=((5, 3), (5, 4), (5, 5)))
    table, (x_mm, y_mm) = opened(HEXES, wall, A=(4, 4), B=(6, 4)), cells_of(HEXES).centre_mm((7, 4))
    assert ask(table).targets[0].facts == ("2 hexes", "hidden", "past wall", "5 hexes on foot")
    table.act(Action("move", "A", at_mm=(x_mm + 12, y_mm - 9)))
    assert table.session.state.figures["A"].at_mm == (x_mm, y_mm)
    assert ask(table).lines[0].startswith("Moved 5 hexes")
    table.act(Action("move", "A", at_mm=(x_mm + 22, y_mm)))  # only just over the border
    assert table.session.state.figures["A"].at_mm == (x_mm, y_mm)


def test_rings_and_templates_fill_whole_hexes(opened):
    table, grid = opened(HEXES, A=(8, 8), B=(10, 8), C=(12, 8)), cells_of(HEXES)

    def hexes_in(focus):
        return round(shapely.Polygon(focus.shapes[0].rings_mm[0]).area / grid.area([(0, 0)]).area, 1)

    assert hexes_in(ask(table, "Rings", Rings_every_hexes=2)) == 19
    circle = ask(table, "Circle", grid.centre_mm((11, 8)), Circle_across_hexes=3)
    assert (hexes_in(circle), [target.figure for target in circle.targets]) == (7, ["B", "C"])
    line = ask(table, "Line", grid.centre_mm((11, 8)), Line_long_hexes=3)
    assert (hexes_in(line), [target.figure for target in line.targets]) == (3, ["B"])


def test_a_tag_anywhere_in_its_hex_is_in_place(opened):
    table, (x_mm, y_mm) = opened(HEXES), cells_of(HEXES).centre_mm((7, 4))
    for east_mm in (-80, 15, 22, 15):
        table.observe({12: Seen((x_mm + east_mm, y_mm), 0)}, 2.0)
    [figure] = (view := table.views()["host"]).figures
    assert (figure.at_mm, view.disputes, view.orders) == ((x_mm, y_mm), (), ())
    assert figure.status == ("2 hexes",)
