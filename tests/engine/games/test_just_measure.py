import random

import pytest
import shapely

from engine.core.action import Action, Question, RefusedError
from engine.core.position import Placement, Position
from engine.core.session.settings import Settings
from engine.core.sync.cameras import Glimpse, Seen, Sight
from engine.games import find, game_ids
from engine.geometry.visibility import visible_area
from engine.referee import Referee
from storage.errors import InputError
from storage.shapes import Mat, Terrain

FIGURES = {"A": (100, 100), "B": (379, 100), "C": (100, 400), "D": (100, 250), "E": (400, 400), "F": (412, 395)}
TERRAIN = (
    Terrain("hedge", outline_mm=((200, 80), (210, 80), (210, 120), (200, 120))),
    Terrain("wall", line_mm=((220, 280), (253, 247))),
    Terrain("building", outline_mm=((500, 50), (600, 50), (600, 150), (500, 150))),
)


@pytest.fixture
def table(tmp_path):
    referee = Referee(Settings(str(tmp_path)), find)
    figures = tuple(Placement("25 mm base", name, at_mm=at_mm) for name, at_mm in FIGURES.items())
    referee.open(Position("just-measure", Mat(762, 762, 25.4), TERRAIN, figures))
    referee.act(Action("start"))
    return referee


def targets(table, tool="", at_mm=None, **dials):
    dials = {f"{tool} {key}{'' if key == 'angle' else ' inches'}": value for key, value in dials.items()}
    return {t.figure: t for t in table.ask("host", Question("A", tool, at_mm, dials)).targets}


def area(shape):
    return shapely.Polygon(shape.rings_mm[0])


def test_it_is_not_listed_among_the_rulebooks():
    assert "just-measure" in set(game_ids(unlisted=True)) - set(game_ids())


def test_distance_by_edge_or_centre_in_each_unit(table):
    assert targets(table)["B"].facts[0] == '10"'
    table.act(Action("unit", tool="cm"))
    assert targets(table)["B"].facts[0] == "25.4 cm"
    table.act(Action("measure-from", tool="centres"))
    assert targets(table)["B"].facts[0] == "27.9 cm"
    table.act(Action("unit", tool="squares"))
    assert [targets(table)[name].facts[0] for name in "BE"] == ["11 squares", "12 squares"]


def test_what_is_in_the_way(table):
    table.act(Action("sight", tool="flat"))
    found = targets(table)
    assert (found["B"].facts[1:], found["C"].facts[1:]) == (("in sight", "past hedge"), ("in sight", "past D"))
    assert found["D"].verdict == "clear"


def test_a_wall_across_the_centres_may_leave_a_line_between_the_bases(table):
    table.act(Action("sight", tool="flat"))
    seen = targets(table)["E"]
    assert seen.verdict == "obscured" and not shapely.LineString(seen.line_mm).intersects(
        shapely.LineString(TERRAIN[1].line_mm)
    )
    table.act(Action("measure-from", tool="centres"))
    assert targets(table)["E"].verdict == "blocked"


def test_moves_are_measured_from_the_last_mark(table):
    def status():
        return table.views()["host"].figures[0].status

    for at_mm in ((100, 150.8), (176.2, 201.6)):
        table.act(Action("move", "A", at_mm=at_mm))
    assert status() == ('5"',)
    table.act(Action("mark"))
    assert status() == ()


def test_the_shaded_area_ends_at_a_building(table):
    table.act(Action("sight", tool="flat"))
    seen = next(s for s in table.ask("host", Question("A", "Sight")).shapes if s.style == "seen")
    assert [area(seen).contains(shapely.Point(x_mm, 100)) for x_mm in (300, 490, 550, 700)] == [
        True,
        True,
        False,
        False,
    ]


def test_rings_start_at_the_bases_edge(table):
    first, second, *_ = table.ask("host", Question("A", "Rings", dials={"Rings every inches": 4})).shapes
    assert (first.label, second.label) == ('4"', '8"')
    assert area(first).bounds[2] == pytest.approx(100 + 12.5 + 101.6, abs=0.05)


def test_templates_of_any_size_say_who_is_under_them(table):
    assert {name: t.badge for name, t in targets(table, "Circle", (390, 400), across=2).items()} == {
        "E": "wholly",
        "F": "partly",
    }
    assert set(targets(table, "Line", (100, 700), long=10.7, wide=0.5)) == {"D"}
    assert set(targets(table, "Line", (100, 700), long=10.9, wide=0.5)) == {"D", "C"}
    assert set(targets(table, "Cone", (400, 400), long=20, angle=20)) == {"E", "F"}
    assert set(targets(table, "Cone", (400, 400), long=20, angle=120)) == {"B", "C", "D", "E", "F"}


def test_tags_become_figures_unasked_and_stay_out_once_removed(table):
    seen = {12: Seen((600, 600), 0), 200: Seen((300, 600), 0)}
    table.observe(seen, 2.0)
    assert table.session.state.tag_owners() == {12: "Tag 12"}
    table.observe(seen | {12: Seen((600, 650.8), 0)}, 2.0)
    assert table.views()["host"].figures[-1].status == ('2"',)
    table.act(Action("remove", "Tag 12"))
    assert table.session.state.tag_owners() == {}


def test_untagged_miniatures_become_figures_of_their_size_and_are_then_followed(table):
    known, tank, faint = (
        set(table.session.state.figures),
        Glimpse(1, (600, 600), 50),
        Glimpse(2, (300, 600), score=0.45),
    )
    table.observe({}, 2.0, sight=Sight((tank, faint)))
    table.observe({}, 2.0, sight=Sight((Glimpse(3, (600, 650.8), 50), faint)))
    [new] = [figure for figure in table.views()["host"].figures if figure.name not in known]
    assert (new.base_mm, new.status, new.camera) == (50, ('2"',), "seen")
    table.act(Action("remove", new.name))
    assert (table.session.state.figures.keys(), table.views()["host"].put_back) == (known, ())


def test_the_visible_area_agrees_with_drawing_each_line():
    luck, mat = random.Random(2), shapely.box(0, 0, 500, 500)

    def spot():
        return luck.uniform(0, 500), luck.uniform(0, 500)

    for _ in range(20):
        eye_mm = spot()
        walls = [shapely.LineString([spot(), spot()]), shapely.Polygon([spot(), spot(), spot()]).boundary]
        seen = visible_area(eye_mm, walls, mat)
        for at_mm in (spot() for _ in range(50)):
            assert (
                seen.contains(shapely.Point(at_mm))
                != shapely.intersects(shapely.LineString([eye_mm, at_mm]), walls).any()
            )


def figure(table, name):
    return next(figure for figure in table.views()["host"].figures if figure.name == name)


def test_a_new_name_keeps_the_mark_and_lasts_into_the_next_game(table):
    table.act(Action("move", "A", at_mm=(100, 150.8)))
    table.act(Action("rename", "A", "  Sir {figure}  <b> "))
    assert figure(table, "Sir {figure} <b>").status == ('2"',)
    assert [shape.style for shape in table.views()["host"].shapes] == ["path"]
    for taken in ("B", " ", "hedge"):
        with pytest.raises(RefusedError, match="name"):
            table.act(Action("rename", "C", taken))
    table.act(Action("new-game"))
    assert figure(table, "Sir {figure} <b>").at_mm == (100, 100)


def test_a_miniature_with_no_tag_is_followed_under_its_new_name(table):
    table.observe({}, 2.0, sight=Sight((Glimpse(1, (600, 600)),)))
    table.act(Action("rename", "Figure 1", "Tank"))
    table.act(Action("undo"))
    table.act(Action("rename", "Figure 1", "Truck"))
    table.observe({}, 2.0, sight=Sight((Glimpse(2, (600, 650.8)),)))
    assert (figure(table, "Truck").at_mm, len(table.session.state.figures)) == ((600, 650.8), 7)


def test_sides_have_colours_and_foes_come_first(table):
    table.act(Action("side", "E", "red"))
    table.act(Action("add", target="green", tool="25 mm base", at_mm=(700, 700)))
    assert [figure(table, name).team for name in ("A", "E", "Figure 1")] == [0, 1, 3]
    assert list(targets(table))[:3] == ["E", "Figure 1", "D"] and "a friend" in targets(table)["D"].facts
    assert "1 Red and 1 Blue" in table.ask("host", Question("C", "Circle", (390, 400))).lines[0]
    table.act(Action("measure-to", tool="foes"))
    assert list(targets(table)) == ["E", "Figure 1"]


def test_wounds_are_counted_and_a_copy_has_none(table):
    for change in (-1, 1, 1, 1, -1):
        table.act(Action("wound", "A", numbers=(change,)))
    table.act(Action("copy", "A", at_mm=(50, 50)))
    assert (figure(table, "A").health.value, figure(table, "A 2").health) == (2, None)


def test_a_template_keeps_its_size_in_another_unit(table):
    question = Question("A", "Circle", (390, 400), {"Circle across cm": 30, "Circle across inches": 3})
    before = table.ask("host", question)
    table.act(Action("unit", tool="cm"))
    after = table.ask("host", question)
    assert (before.dials[0].value, after.dials[0].value, after.shapes) == (3, 7.62, before.shapes)


def on_table(tmp_path, *terrain, **figures):
    referee = Referee(Settings(str(tmp_path)), find)
    placed = tuple(Placement("25 mm base", name, at_mm=at_mm) for name, at_mm in figures.items())
    referee.open(Position("just-measure", Mat(762, 762, 25.4), terrain, placed))
    referee.act(Action("start"))
    return referee


def test_a_hill_gives_sight_over_a_low_wall_and_adds_to_distance_through_the_air(tmp_path):
    hill = Terrain("hill", outline_mm=((0, 0), (110, 0), (110, 200), (0, 200)), height_mm=203.2)
    table = on_table(
        tmp_path, hill, Terrain("wall", line_mm=((300, 0), (300, 200)), height_mm=10), A=(100, 100), B=(506, 100)
    )
    target = targets(table)["B"]
    assert (target.verdict, target.facts[0], target.side_view.looker.low_mm) == ("clear", '15"', 203.2)
    table.act(Action("measure-by", tool="air"))
    assert targets(table)["B"].facts[0] == '17"'
    table.act(Action("sight", tool="flat"))
    assert (targets(table)["B"].verdict, targets(table)["B"].side_view) == ("blocked", None)


def test_heights_floors_and_other_figures_change_what_is_hidden(tmp_path):
    ruin = Terrain("ruin", outline_mm=((50, 50), (120, 50), (120, 150), (50, 150)), height_mm=200, storeys=2, sill_mm=0)
    wall = Terrain("wall", line_mm=((300, 0), (300, 200)))
    table = on_table(tmp_path, ruin, wall, A=(105, 100), B=(500, 100), C=(450, 100))
    assert targets(table)["B"].facts[1] == "hidden"
    table.act(Action("height", "B", numbers=(100,)))
    assert targets(table)["B"].facts[1:] == ("in sight", "past wall and C", "68% hidden")
    up = table.ask("host", Question("A")).buttons[0]
    assert up.label == "Up to storey 1 of ruin"
    table.act(up.action)
    assert targets(table)["B"].verdict == "clear"
    table.act(Action("sight", tool="crowd"))
    assert targets(table)["B"].side_view.caption.endswith("hidden by C")
    for action in Action("height", "B", numbers=(0,)), Action("floor", "A", numbers=(3,)):
        with pytest.raises(RefusedError):
            table.act(action)


def test_a_figure_that_the_camera_sees_arrive_on_a_roof_is_up_there_until_players_say_otherwise(table):
    def seen_at(at_mm, on):
        table.observe({12: Seen(at_mm, 0, on)}, 2.0)
        return table.session.state.figures["Tag 12"].on

    assert [seen_at((550, 100), "building"), seen_at((550, 300), None), seen_at((550, 100), "building")] == [
        "building",
        None,
        "building",
    ]
    table.act(Action("floor", "Tag 12", numbers=(0,)))
    assert seen_at((580, 120), "building") is None


def test_an_oval_is_measured_from_its_real_edge(table):
    table.act(Action("base", "A", tool="35 x 60 mm oval"))
    table.act(Action("unit", tool="cm"))
    assert [targets(table)[name].facts[0] for name in "BD"] == ["24.9 cm", "10.8 cm"]
    table.act(Action("face", "A", at_mm=(400, 100)))
    assert [targets(table)[name].facts[0] for name in "BD"] == ["23.6 cm", "12 cm"]
    ring = table.ask("host", Question("A", "Rings", dials={"Rings every cm": 5})).shapes[0]
    assert area(ring).bounds == pytest.approx((20, 32.5, 180, 167.5), abs=0.05)
    under = table.ask("host", Question("B", "Circle", (100, 100), {"Circle across cm": 5})).targets
    assert [(target.figure, target.badge) for target in under] == [("A", "partly")]
    assert "in its flank" in next(t for t in table.ask("host", Question("D")).targets if t.figure == "A").facts


def test_a_tag_turned_on_the_spot_is_one_action_and_jitter_is_none(table):
    def see(heading_deg, at_mm=(600, 600)):
        before = table.revision
        table.observe({12: Seen(at_mm, heading_deg)}, 2.0)
        return figure(table, "Tag 12").facing_deg, table.revision - before

    assert (see(0), see(120)) == ((None, 1), (None, 0))
    table.act(Action("base", "Tag 12", tool="25 x 50 mm oblong"))
    assert [see(heading_deg) for heading_deg in (120, 124, 116, 2, 357)] == [(120, 0)] * 3 + [(2, 1), (2, 0)]
    table.act(Action("undo"))
    assert see(2) == (120, 0)
    assert see(200, (600, 650)) == (200, 1)
    table.act(Action("face", "Tag 12", heading_deg=45))
    assert (see(201, (600, 650)), see(270, (600, 650))) == ((45, 0), (270, 1))


def test_a_unit_moves_as_one_and_its_strays_are_named(table):
    table.act(Action("join", "E", tool="near"))
    table.act(Action("move-unit", "E", at_mm=(400, 500)))
    assert (figure(table, "F").at_mm, table.views()["host"].review) == ((412, 495), ())
    table.act(Action("join", "C", "Unit 1"))
    assert table.views()["host"].review == ('C is 11.5" from the rest of Unit 1, which should keep within 2".',)
    with pytest.raises(RefusedError, match="Type a number"):
        table.act(Action("coherency", target="nan"))
    table.act(Action("coherency", target="11,5"))
    assert table.views()["host"].review == ()


def test_a_rulebook_that_has_no_facings_says_so(table):
    figures = (Placement("Kat", square=(1, 1), facing_deg=0),)
    with pytest.raises(InputError, match="no use for facing_deg"):
        table.open(Position("twilight-world", Mat(762, 762, 25.4), figures=figures))
