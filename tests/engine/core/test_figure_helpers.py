from msgspec import structs

from engine.core.action import Action
from engine.core.caching import by_identity
from engine.core.kit.figures import unused_name
from tests.engine.free_table import FreeTable, at, box


def test_an_answer_is_kept_only_for_the_very_same_objects():
    made, one, other = by_identity(lambda *parts: [*parts]), [1], [2]
    first = made(one, other)
    assert made(one, other) is first
    assert made(one, [2]) is not first and made(other, one) == [[2], [1]]


def test_a_name_with_its_number_is_never_too_long_for_an_action():
    stem = "x" * 80
    assert [unused_name("Kat", taken) for taken in ((), ("Kat",), ("Kat", "Kat 2"))] == ["Kat", "Kat 2", "Kat 3"]
    assert len(unused_name(stem, (stem,))) <= 80


def test_a_figure_that_is_put_elsewhere_on_its_roof_stays_up_there():
    table = FreeTable("borrowed-time", box("building", (-100, 100), (-100, 100), "shop"), a=("Shambler", 0, 0))
    table.state.put(structs.replace(table["a"], on="shop"))
    assert table.act(Action("move", "a", at_mm=at(50, 0)))["a"].on == "shop"
    assert table.act(Action("move", "a", at_mm=at(200, 0)))["a"].on is None
