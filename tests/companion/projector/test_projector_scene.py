"""What the projector shows of real games, judged from the picture that its marks make."""

import math

import numpy as np
import pytest
from msgspec import structs

from bus.messages import Light
from calibration.projection import Projection
from calibration.table import kit_table
from companion.projector.pick import Pick, public_part
from companion.projector.scene import game_marks
from engine.core.action import Action, Kind
from engine.core.game import HOST, ONLOOKER
from engine.core.session.settings import Settings
from engine.core.view import Focus, OrderView, PieceView, Shape, TerrainView
from engine.games import find
from engine.referee import Referee
from storage.shapes import Mat
from vision.projector.drawing import screen_picture

SLANTED = Projection((1500, 1500), (1.0, 0.0, 0.0, 0.0, -1.0, 1500.0, 0.0, 0.0, 1.0), (400.0, -500.0, 1400.0))
SHED = TerrainView("the shed", "building", (((300, 300), (400, 300), (400, 400), (300, 400)),), (350, 350), 60)


def marks_of(view, focus=None, text_faces="south", **picked):
    table = kit_table(Mat(view.table.width_mm, view.table.depth_mm))
    return game_marks(view, focus, Pick(view.revision, **picked), table, text_faces)


def lit(marks):
    """Give a function that says whether light falls on any of some places, at a height."""
    picture = screen_picture(Light(SLANTED.screen_px, SLANTED.table_to_screen, SLANTED.lens_mm, marks))

    def is_lit(places_mm, height_mm=0.0):
        x, y = SLANTED.to_screen(np.reshape(places_mm, (-1, 2)), height_mm).astype(int).T
        return picture is not None and picture[y, x].max() > 100

    return is_lit


def circle(at_mm, radius_mm):
    return [(at_mm[0] + radius_mm * math.cos(n / 4), at_mm[1] + radius_mm * math.sin(n / 4)) for n in range(25)]


def path(*line_mm):
    return Focus("", shapes=(Shape("path", line_mm=line_mm),))


def started(folder, game):
    referee = Referee(Settings(str(folder), game, seed=1), find)
    if referee.views()[HOST].stage == "setup":
        referee.act(Action(Kind.START))
    return referee


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    """A game in play, with one figure at (200, 200) and nothing else."""
    view = started(tmp_path_factory.mktemp("saves"), "twilight-world").views()[ONLOOKER]
    hero = structs.replace(view.figures[0], at_mm=(200, 200))
    return structs.replace(view, figures=(hero,), terrain=(), shapes=(), orders=(), put_back=(), prompt=None)


def test_with_nothing_wanted_it_is_black(bare):
    assert marks_of(bare) == ()


def test_one_pack_is_lit_and_each_ring_goes_out_when_filled(bare):
    places_mm = [(100, 500), (200, 500), (300, 500)]

    def rings(*checks, **picked):
        orders = tuple(
            OrderView(number, "move", f"Z{x}", (x, y), ((x, 600), (x, y)), "", "", check=check)
            for number, (x, y), check in zip((1, 1, 2), places_mm, checks, strict=True)
        )
        is_lit = lit(marks_of(structs.replace(bare, orders=orders), **picked))
        assert not is_lit([spot for at_mm in places_mm for spot in circle(at_mm, 10)])
        return [bool(is_lit(circle(at_mm, 15.5))) for at_mm in places_mm]

    assert rings("waiting", "waiting", "waiting") == [True, True, False]
    assert rings("done", "waiting", "waiting") == [False, True, False]
    assert rings("done", "done", "waiting") == [False, False, True]
    assert rings("waiting", "waiting", "waiting", pack=2, passed=(1,)) == [False, False, True]
    assert rings(*["unchecked"] * 3, passed=(1,)) == [False, False, True]
    assert rings(*["unchecked"] * 3, whole_turn=True) == [True] * 3


def test_a_line_climbs_a_roof_and_what_is_meant_for_its_shadow_stays_off_it(bare):
    view = structs.replace(bare, terrain=(SHED,))
    is_lit = lit(marks_of(view, path((250, 350), (450, 350))))
    assert (is_lit((270, 350)), is_lit((350, 350), 60), is_lit((350, 350))) == (True, True, False)
    behind, roof_mm = path((250, 420), (450, 420)), [(350, y) for y in range(305, 395)]
    assert lit(marks_of(bare, behind))(roof_mm, 60)
    assert not lit(marks_of(view, behind))(roof_mm, 60)


@pytest.mark.parametrize(("tag", "tag_mm", "height_mm"), [(10, (200, 200), 45), (180, (223.2, 200), 0.5)])
def test_a_line_is_broken_where_it_would_cross_a_tag(bare, tag, tag_mm, height_mm):
    x_mm, y_mm = SLANTED.on_ground(tag_mm, height_mm)
    across, face_mm = path((x_mm - 100, y_mm), (x_mm + 100, y_mm)), [tag_mm, *circle(tag_mm, 11)]
    tagged = structs.replace(bare, pieces=(PieceView(tag, (200, 200), 0, bare.figures[0].name),))
    assert lit(marks_of(structs.replace(bare, figures=()), across))(face_mm, height_mm)
    is_lit = lit(marks_of(tagged, across))
    assert is_lit((x_mm + 60, y_mm))
    assert not is_lit(face_mm, height_mm)


@pytest.mark.parametrize(("side", "reads"), [("south", (1, 0)), ("east", (0, 1)), ("north", (-1, 0))])
def test_text_faces_the_players(bare, side, reads):
    view = structs.replace(bare, shapes=(Shape("spawn", spot_mm=(400, 400), label="Alley"),))
    (text,) = (mark for mark in marks_of(view, text_faces=side) if mark.kind == "text")
    assert (text.text, *np.sign(np.subtract(text.points_mm[1], text.points_mm[0]))) == ("Alley", *reads)


def test_a_template_rings_those_that_it_catches(tmp_path):
    referee = started(tmp_path, "just-measure")
    view = referee.views()[ONLOOKER]
    thrower, victim, *others = view.figures
    picked = {"figure": thrower.name, "tool": "Circle", "at_mm": victim.at_mm}
    marks = marks_of(view, referee.ask(ONLOOKER, Pick(**picked).question), **picked)
    red = [mark.points_mm for mark in marks if mark.kind == "line" and mark.colour_rgb[0] > 2 * mark.colour_rgb[1]]
    ringed = [f for f in (victim, *others) if any(all(math.dist(p, f.at_mm) < f.base_mm for p in r) for r in red)]
    assert ringed == [victim]
    assert len(red) > 1


def test_a_pick_gives_no_secret_plan_away_and_ends_with_its_revision(tmp_path):
    views = started(tmp_path, "twilight-war").views()
    view, public = views[ONLOOKER], {figure.name for figure in views[ONLOOKER].figures}
    hidden = next(figure.name for figure in views[HOST].figures if figure.name not in public)
    assert public_part(Pick(view.revision, hidden, "Move", (5, 5)), view).question is None
    assert public_part(Pick(view.revision, min(public), "Move", (5, 5)), view) == Pick(view.revision, min(public))
    assert public_part(Pick(view.revision - 1, min(public)), view).question is None


def test_an_oblong_is_ringed_as_it_stands_with_a_point_at_its_front(bare):
    rider = structs.replace(bare.figures[0], base_mm=25, base_length_mm=80, base_shape="oblong", facing_deg=0)
    is_lit = lit(marks_of(structs.replace(bare, figures=(rider,)), Focus(""), figure=rider.name))
    places_mm = ((157, 200), (170, 184.5), (250, 200), (150, 200), (184.5, 200))
    assert [is_lit(at_mm) for at_mm in places_mm] == [True, True, True, False, False]
