import pytest

from tests.engine.free_table import at, line
from tests.engine.games.anyaral.skirmish import Skirmish


@pytest.mark.parametrize(("wall_x", "foe_x", "stops_x"), [(70, 300, 55), (50, 300, 76.2), (60, 95, 45)])
def test_a_wild_model_crosses_by_a_ladder_or_stops_short_but_never_stands_on_the_wall(wall_x, foe_x, stops_x):
    things = line("wall", (wall_x, -900), (wall_x, 900)), line("ladder", (wall_x - 10, 0), (wall_x + 10, 0))
    table = Skirmish(*things, w=("Militia", 0, 0, "wild"), a=("Guard", foe_x, 0)).enemy_moves()
    assert table["w"].at_mm == pytest.approx(at(stops_x, 0), abs=1.1)
