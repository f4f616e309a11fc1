"""The shared parts of a summary."""

from msgspec import structs

from engine.core.action import Action
from engine.core.kit.items import Dropped
from engine.core.kit.ui import summary
from engine.core.position import Mark
from engine.core.state import Figure, Pending, Request, State
from engine.core.view import FigureView, Shape, Track
from tests.engine.tables import MAT

HORDE = Figure("Horde 12", "Horde", "zombies", (10.0, 20.0), 60.0, tag=7, square=True)
STATE = State("toy", MAT, (), {}, None, 0, turn=3)


def test_a_figure_needs_only_its_team():
    expected = FigureView("Horde 12", "12", "Horde", "zombies", 1, (10.0, 20.0), 60.0, 7, square=True)
    assert summary.figure_view(HORDE, 1) == expected


def test_a_game_may_give_its_own_badge_and_empty_statuses_are_left_out():
    view = summary.figure_view(HORDE, 1, badge="Ho", status=["", "burning"])
    assert (view.badge, view.status) == ("Ho", ("burning",))


def test_only_a_figure_with_several_wounds_has_a_track():
    assert (summary.wounds_track(1, 1), summary.wounds_track(1, 3)) == (None, Track("Wounds left", 1, 3))


def test_headlines_name_the_scenario_and_the_length_of_the_game():
    assert summary.setup_headline(STATE, "Stand them up.") == ("Set up", "Stand them up.")
    assert summary.setup_headline(structs.replace(STATE, title="The ford"), "")[0] == "The ford"
    assert summary.final_headline(STATE, "A draw", "round") == ("A draw", "It took 3 rounds.")


def test_a_prompt_takes_the_place_of_the_orders_hint():
    asking = structs.replace(STATE, pending=Pending(Action("start"), False, Request("Initiative"), (), (), 0))
    assert (summary.waiting_hint(STATE), summary.waiting_hint(asking)) == (summary.ORDERS_HINT, "")


def test_marks_and_dropped_items_are_signs_on_the_map():
    at_mm = (5.0, 5.0)
    assert summary.spawn_shapes([Mark("spawn", at_mm, "Gate")]) == [Shape("spawn", spot_mm=at_mm, label="Gate")]
    assert summary.search_shapes([Mark("search", at_mm, "Shed")]) == [Shape("goal", spot_mm=at_mm, label="Search")]
    assert summary.dropped_shapes([Dropped("Axe", at_mm)]) == [Shape("goal", spot_mm=at_mm, label="Axe")]
