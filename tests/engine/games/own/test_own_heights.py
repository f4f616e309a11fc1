"""True height in a game of one's own."""

import pytest
from msgspec import structs

from engine.core.action import Question, RefusedError
from engine.core.position import Position
from engine.core.scenario.loading import set_out
from engine.core.state import amend
from storage.errors import InputError
from storage.reading import convert
from tests.engine.games.own.owning import INCH, Table, box, game_with, mm

SPACES = pytest.mark.parametrize("space", ["free", "squares"])


def high(kind, *edges, height_mm, **more):
    return {**box(kind, *edges), "height_mm": height_mm, **more}


def true_height(**changes):
    return game_with(sight="true-height", **changes)


def put_on(table, name, on, storey=None):
    table.state.put(structs.replace(table[name], on=on, storey=storey))


def card(table, name):
    return table.game.presenter.focus(table.state, "", Question(name))


def climbs(table, name):
    return {button.label: button.action for button in card(table, name).buttons if button.action.kind == "climb"}


def climb(table, name, label):
    return table.act("climb", name, numbers=climbs(table, name)[label].numbers)


@SPACES
@pytest.mark.parametrize(("wall_mm", "sight"), [(5, "clear"), (25, "obscured"), (40, "blocked")])
def test_a_shot_is_clear_obscured_or_blocked_by_the_share_hidden(space, wall_mm, sight):
    table = Table(true_height(space=space), high("wall", 9, 0, 10, 9, height_mm=wall_mm), g=(2.5, 4.5), w=(12.5, 4.5))
    shot = table.shot("g", "w")
    assert (shot.sight, str(shot.kill_chance)) == (sight, {"clear": "3/4", "obscured": "5/9", "blocked": "0"}[sight])
    assert {0: "clear", 1: "blocked"}.get(shot.hidden, "obscured") == sight
    view = card(table, "g").targets[0].side_view
    assert [(block.name, block.high_mm, block.hides) for block in view.blocks] == [("wall", wall_mm, sight != "clear")]
    assert (bool(view.seen_mm), bool(view.hidden_mm)) == (sight != "blocked", sight != "clear")


def test_heights_of_profiles_figures_in_the_way_and_clear_terrain_all_count():
    wall, places = high("wall", 9, 0, 10, 9, height_mm=40), {"g": (2, 4), "w": (12, 4)}
    assert Table(true_height(walker={"height_mm": 80}), wall, **places).shot("g", "w").sight == "obscured"
    assert Table(true_height(terrain={"wall": {"sight": "clear"}}), wall, **places).shot("g", "w").hidden == 0
    assert Table(true_height(), w2=(7, 4), **places).shot("g", "w").hidden == 0
    assert Table(true_height(figures_block=True), w2=(7, 4), **places).shot("g", "w").hidden == 1
    assert 0 < Table(true_height(figures_block=True), w2=(7, 4.5), **places).shot("g", "w").hidden < 1


def test_a_long_base_hides_with_its_whole_length():
    table = Table(true_height(figures_block=True), g=(2, 4), w=(12, 4), w2=(7, 6))
    assert table.shot("g", "w").hidden == 0
    table.state.put(table["w2"].with_base(25, 150))
    assert table.shot("g", "w").hidden == 1


def test_an_opened_door_is_a_hole():
    door = {"kind": "door", "line_mm": [mm((9, 3)), mm((9, 5))]}
    table = Table(true_height(), box("building", 9, 0, 14, 9), door, g=(2, 4), w=(12, 4))
    assert table.shot("g", "w").hidden == 1
    amend(table.state, opened=("door",))
    assert table.shot("g", "w").hidden == 0


@pytest.mark.parametrize(("space", "level", "air"), [("free", 3, 5), ("squares", 4, 6)])
def test_range_is_level_or_through_the_air(space, level, air):
    hill = high("hill", 0, 0, 3, 9, height_mm=4 * INCH)
    for measure, distance in ("level", level), ("air", air):
        table = Table(true_height(space=space, measure=measure), hill, g=(2.5, 4.5), w=(6.5, 4.5))
        assert table.shot("g", "w").distance == distance


@SPACES
@pytest.mark.parametrize(("hill_mm", "touches"), [(20, True), (60, False)])
def test_contact_needs_like_heights(space, hill_mm, touches):
    table = Table(true_height(space=space), high("hill", 0, 0, 3, 9, height_mm=hill_mm), g=(2.5, 4.5), w=(3.5, 4.5))
    assert table.shot("w", "g").in_range == touches


def test_a_blast_passes_over_a_low_wall_but_not_through_a_roof():
    game = true_height(weapons={"Bomb": {"range": 12, "blast": 4}})
    terrain = high("wall", 6, 0, 6.2, 9, height_mm=10), box("building", 9, 0, 14, 9)
    table = Table(game, *terrain, w1=(5, 4), w2=(10, 4), w3=(11, 6))
    put_on(table, "w3", "building")

    def caught(*at):
        return game.combat.rule_blast(table.state, "Bomb", None, mm(at)).caught

    assert (caught(7, 4), caught(11, 5.9), caught(10, 4.1)) == (("w1",), ("w3",), ("w2",))


@SPACES
def test_a_storey_costs_its_height_and_has_room_of_its_own(space):
    ruin = high("ruin", 0, 0, 6, 6, height_mm=8 * INCH, storeys=2)
    table = Table(true_height(space=space), ruin, g=(2.5, 2.5), g2=(3.5, 2.5), w=(28, 28)).start()
    assert list(climbs(table, "g")) == ["Up to storey 1 of ruin"]
    climb(table, "g", "Up to storey 1 of ruin")
    with pytest.raises(RefusedError, match=r"The climb takes 4.* g has 2"):
        climb(table, "g", "Up to the top of ruin")
    table.act("move", "g", to=(3.5, 2.5))
    assert (table["g"].storey, table["g"].at_mm) == (1, pytest.approx(table["g2"].at_mm))
    table.end_turn()
    climb(table, "g", "Down to the ground floor")
    assert table["g"].on is None
    assert table["g"].at_mm != pytest.approx(table["g2"].at_mm)


@SPACES
def test_a_figure_climbs_onto_a_roof_and_off_it(space):
    table = Table(true_height(space=space), box("building", 3, 0, 8, 6), g=(2.5, 2.5), w=(28, 28)).start()
    climb(table, "g", "Up to the roof of building")
    assert table["g"].at_mm == pytest.approx(mm((3.5, 2.5)), abs=1)
    climb(table, "g", "Down to the ground")
    assert (table["g"].on, table["g"].at_mm) == (None, pytest.approx(mm((2.5, 2.5)), abs=1))


@SPACES
@pytest.mark.parametrize("kind", ["building", "ruin"])
@pytest.mark.parametrize("upstairs", ["g", "w"])
def test_the_enemy_climbs_up_and_down_to_its_prey(space, kind, upstairs):
    lines = [{"when": "touching", "do": "attack"}, {"do": "chase"}]
    game = true_height(space=space, walker={"behaviour": lines}, guard={"wounds": 50})
    places = {upstairs: (5.5, 5.5), "gw".replace(upstairs, ""): (12.5, 5.5)}
    table = Table(game, high(kind, 3, 3, 8, 8, height_mm=90, storeys=2), **places)
    put_on(table, upstairs, kind)
    table.start()
    orders = [order for _ in range(8) for order in table.end_turn()]
    assert any("climbs" in order.note for order in orders)
    assert orders[-1].kind == "attack"


@pytest.mark.parametrize(
    ("piece", "figure", "message"),
    [
        ({"kind": "hill", "storeys": 2}, {}, "terrain no. 1: only a building or a ruin has storeys"),
        ({"storeys": 9}, {}, "9 storeys do not fit in 50 mm"),
        ({"kind": "wall", "sill_mm": 5}, {}, "only a window or a ruin has a sill"),
        ({"kind": "window", "sill_mm": 40}, {}, "lower than the window's top, which is at 35 mm"),
        ({}, {"storey": 1}, "figures no. 1: say which building or ruin"),
        ({}, {"storey": 2, "on": "ruin"}, "ruin has no storey 2. They run from 0"),
    ],
)
def test_mistakes_in_heights_are_named(piece, figure, message):
    game, figures = true_height(), [{"profile": "Guard", "at_mm": [50, 50], **figure}]
    tree = {"game": game.id, "table": {"width_mm": 762, "depth_mm": 762}, "figures": figures}
    with pytest.raises(InputError, match=message):
        set_out(game, convert({**tree, "terrain": [box("ruin", 0, 0, 6, 6) | piece]}, Position, "table"), "table")
