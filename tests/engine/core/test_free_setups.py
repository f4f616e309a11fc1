"""Maps with no grid, on the players' own size of mat."""

import math
from itertools import combinations

import pytest
import shapely
from msgspec import structs

from engine.core.action import Action
from engine.core.position import Placement
from engine.core.scenario.fitting import compose
from engine.core.scenario.loading import set_out
from engine.core.session.settings import Settings
from engine.core.terrain import PAINT, enclosure_at, shape_of
from engine.games import find
from engine.referee import Referee
from storage.shapes import Mat

GAME = find("borrowed-time")
SCENARIOS = GAME.scenarios()


def surroundings(state):
    """What each figure is in, and how far each mark is from the pieces that are within an inch of it."""
    shapes = {f.name: shape_of(state.mat, f) for f in state.terrain if f.kind not in PAINT and f.outline_mm}
    homes = {name: enclosure_at(state.mat, state.terrain, f.at_mm) for name, f in state.figures.items()}
    gaps_mm = {
        (mark.kind, mark.name, name): round(shape.distance(shapely.Point(mark.at_mm)), 1)
        for mark in state.marks
        for name, shape in shapes.items()
    }
    return shapes, {name: home and home.name for name, home in homes.items()}, gaps_mm


@pytest.mark.parametrize("key", SCENARIOS)
@pytest.mark.parametrize("mat", [Mat(1066.8, 1066.8), Mat(1828.8, 1219.2, 25.4), Mat(1500, 1100, 30)])
def test_pieces_keep_their_size_and_their_marks_and_figures(key, mat):
    own_shapes, own_homes, own_gaps_mm = surroundings(set_out(GAME, SCENARIOS[key], key))
    shapes, homes, gaps_mm = surroundings(set_out(GAME, compose(GAME, SCENARIOS[key], mat), key, make_room=True))
    assert [shape.area for shape in shapes.values()] == pytest.approx([shape.area for shape in own_shapes.values()])
    assert all(one.intersection(other).area < 1 for one, other in combinations(shapes.values(), 2))
    assert homes == own_homes
    assert all(gaps_mm[pair] == pytest.approx(gap_mm, abs=0.2) for pair, gap_mm in own_gaps_mm.items() if gap_mm < 25)


def test_a_figure_whose_place_is_taken_steps_just_aside():
    figures = Placement("Leo", at_mm=(301, 303)), Placement("Grizz", at_mm=(311, 303))
    state = set_out(GAME, structs.replace(SCENARIOS["open-table"], figures=figures), "test", make_room=True)
    assert 15 <= math.dist(state.figures["Grizz"].at_mm, (311, 303)) < 20


def test_a_game_that_is_played_allows_for_the_camera_and_keeps_close_enough(tmp_path):
    referee = Referee(Settings(str(tmp_path), GAME.id), find)
    referee.act(Action("close-enough", numbers=(64,)))
    referee.act(Action("new-game"))
    referee.open(SCENARIOS["rooftop-signal"])
    assert (referee.session.state.error_mm, referee.session.state.close_enough_mm) == (3, 6.4)
    assert set_out(GAME, SCENARIOS["rooftop-signal"], "test").error_mm == 0
