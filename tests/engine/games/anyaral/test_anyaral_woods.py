"""Sight finds the one thin place in a wood, wherever it lies."""

import pytest

from storage.shapes import Terrain
from tests.engine.free_table import at, box
from tests.engine.games.anyaral.skirmish import Skirmish

MODELS = {"a": ("Slinger", 0, 0), "b": ("Militia", 300, 0, "rival")}


@pytest.mark.parametrize("y", [-5.1, 0.2, 3.3])
@pytest.mark.parametrize(("waist_mm", "sight"), [(50.7, "obscured"), (50.9, "blocked")])
def test_a_wood_with_a_waist_of_two_inches_is_seen_through(y, waist_mm, sight):
    far_side = (200, 90), (200, y + 20), (100 + waist_mm, y), (200, y - 20), (200, -90)
    wood = Terrain("woods", outline_mm=tuple(at(*corner) for corner in ((100, -90), (100, 90), *far_side)))
    assert Skirmish(wood, **MODELS).shot("a", "b").sight == sight


def test_a_slit_beside_a_deep_wood_gives_sight():
    woods = box("woods", (200, 270), (-90, 0.1)), box("woods", (200, 270), (0.3, 90))
    assert Skirmish(*woods, **MODELS).shot("a", "b").sight == "obscured"
