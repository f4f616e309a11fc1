"""Opening a game from a set-up: scenarios on other tables, and the players' own numbers."""

from fractions import Fraction
from itertools import combinations

import pytest
from msgspec import structs

from engine.core.action import Action
from engine.core.position import Placement
from engine.core.scenario.fitting import compose
from engine.core.scenario.loading import set_out
from engine.core.session.settings import Settings
from engine.core.terrain import OPENINGS, shape_of
from engine.core.views.preview import preview
from engine.games import find
from engine.referee import Referee
from storage.errors import InputError
from storage.shapes import Mat
from tests.engine.tables import GAME, MAT, mm, piece, shot

SCENARIOS = GAME.scenarios()
HOMEBREW = {
    "weapons": {"Nail gun": {"kind": "gun", "dice": 1, "to_hit": 2, "range": 4}},
    "profiles": {"Joiner": {"move": 5, "wounds": 2, "gear": ["nail gun"], "traits": ["leader"]}},
}


@pytest.mark.parametrize("key", SCENARIOS)
@pytest.mark.parametrize("mat", [Mat(914.4, 914.4), Mat(1828.8, 1219.2, 25.4), Mat(900, 900, 30)])
def test_a_scenario_is_spread_over_another_table_and_its_pieces_keep_their_size(key, mat):
    own, fitted = (set_out(GAME, compose(GAME, SCENARIOS[key], m), key, make_room=True) for m in (MAT, mat))
    assert fitted.figures.keys() == own.figures.keys()
    scale = (mat.square_mm or 25.4) / 25.4
    shapes = [shape_of(mat, feature) for feature in fitted.terrain]
    assert [shape.area for shape in shapes] == pytest.approx([shape_of(MAT, f).area * scale**2 for f in own.terrain])
    assert all(one.intersection(other).area < 1 for one, other in combinations(shapes, 2))
    for feature, shape in zip(fitted.terrain, shapes, strict=True):
        assert feature.kind not in OPENINGS or any(other.area and other.distance(shape) < 0.1 for other in shapes)


def test_the_players_figures_take_the_heroes_places_and_step_aside_from_their_terrain():
    position = compose(
        GAME,
        SCENARIOS["open-table"],
        MAT,
        [piece("wall", (12, 0))],
        [Placement("Eve"), Placement("Sola", at_mm=mm((3, 3)))],
    )
    assert {f.name: f.at_mm for f in preview(GAME, position).figures} == {"Eve": mm((11, 0)), "Sola": mm((3, 3))}


def test_a_scenario_sets_out_no_more_zombies_than_the_players_own():
    figures = preview(GAME, structs.replace(SCENARIOS["cross-the-street"], miniatures=7)).figures
    assert [sum(figure.team == team for figure in figures) for team in (0, 1)] == [4, 7]


def test_the_players_own_numbers_are_played_saved_and_kept_for_the_next_game(tmp_path):
    figures = (Placement("joiner", square=(2, 5)), Placement("Zombie", "z", (5, 5)))
    referee = Referee(Settings(str(tmp_path)), find)
    referee.open(
        structs.replace(SCENARIOS["open-table"], figures=figures, homebrew=HOMEBREW, switches=("Charge",), miniatures=9)
    )
    referee.act(Action("start"))
    referee.act(Action("new-game"))
    state = Referee(Settings(str(tmp_path)), find).session.state
    ruling = shot(state, "Joiner", "z")
    assert (ruling.weapon, ruling.kill_chance, state.switches, state.miniatures) == (
        "Nail gun",
        Fraction(5, 9),
        ("charge",),
        9,
    )
    assert "(yours)" in ruling.reasons[0]


@pytest.mark.parametrize(
    ("homebrew", "said"),
    [
        ({"profiles": {"X": {"move": 6, "wounds": 3, "gear": ["Handgnu"]}}}, 'profile "X".*Did you mean "Handgun"'),
        ({"weapons": {"X": {"kind": "gun", "dice": 40, "to_hit": 4}}}, "dice: expected a whole number <= 6"),
        ({"weapons": {"X": {"kind": "gun", "dice": 2, "to_hit": 4, "radius": 2}}}, "only an explosive"),
    ],
)
def test_bad_numbers_are_explained(homebrew, said):
    with pytest.raises(InputError, match=said):
        GAME.catalogue.check_homebrew(homebrew, "mine.toml")


def test_every_entry_of_the_book_can_be_copied_as_the_players_own():
    GAME.catalogue.check_homebrew(GAME.catalogue.book(), "book")
    assert all(
        entry.keys() == {f.key for f in GAME.catalogue.forms[section]}
        for section in GAME.catalogue.forms
        for entry in GAME.catalogue.book()[section].values()
    )
