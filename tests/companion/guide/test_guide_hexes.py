"""Choosing hexes in the guide, and lining them up with a printed mat."""

import math
import random

import pytest
import shapely
from playwright.sync_api import expect

from calibration.table import read_table
from companion.guide.editing.edits import Measure
from companion.guide.editing.hex_edits import FitHexes
from companion.guide.editing.terrain_edits import MovePiece, Paint
from companion.guide.setup import BARE, of_table_file
from companion.guide.terrain.pieces import shape
from engine.core.terrain import hexes_of
from storage.errors import InputError
from storage.shapes import Mat
from tests.companion.guide.test_guide_page import onward, tap
from tests.companion.guide.test_guide_setup import after, observed
from vision.scan import platforms_of


@pytest.mark.parametrize("seed", range(10))
def test_five_taps_a_millimetre_out_line_up_the_whole_mat(seed):
    rng = random.Random(seed)
    hexes = {"hex_mm": rng.uniform(25, 38), "hex_top": rng.choice(["flat", "pointy"])}
    printed = hexes_of(Mat(1219.2, 1219.2, hex_origin_mm=(rng.uniform(0, 30), rng.uniform(0, 30)), **hexes))
    centres_mm = map(printed.centre_mm, ((1, 1), (2, 1), (4, 3), (9, 7), printed.cells[-1]))
    taps_mm = tuple((x + rng.uniform(-1, 1), y + rng.uniform(-1, 1)) for x, y in centres_mm)
    found = hexes_of(after(BARE, observed(), FitHexes(taps_mm)).table)
    assert max(math.dist(found.place_mm(found.axial_at(at_mm)), at_mm) for at_mm in printed.centres_mm) < 2


def test_a_double_tap_is_refused():
    with pytest.raises(InputError, match="Tap the hex next to the first"):
        after(BARE, observed(), FitHexes(((100, 100), (101, 100))))


def test_painted_hexes_stay_put_as_the_grid_slides_and_turn_by_sixths(fixtures):
    table = read_table(fixtures / "tables/hexes.toml", for_camera=False)
    setup = of_table_file(table)
    was = shape(setup.table, setup.terrain[0])
    assert all(was.distance(shapely.Point(at_mm)) < 0.01 for at_mm in platforms_of(table)[0].outline_mm)
    slid = after(setup, observed(), Measure(hex_origin_mm=(27.3, 15)))  # a new column comes onto the table
    assert slid.terrain[0].squares != setup.terrain[0].squares
    assert shape(slid.table, slid.terrain[0]).centroid.x == pytest.approx(was.centroid.x + 10)
    row = after(setup, observed(), Paint("wall", ((100, 100), (100, 130), (100, 160))))
    turned = after(row, observed(), *[MovePiece("wall", turn_deg=60)] * 3)
    assert turned.terrain[1].squares == row.terrain[1].squares[::-1]


def test_hexes_are_chosen_drawn_and_played_on(start, open_tablet):
    program = start("play", "--guide")
    program.guided("go", step="table")
    tablet = open_tablet(program)
    tablet.page.get_by_role("button", name="flat tops").click()
    expect(tablet.page.locator(".grid.hexes")).to_be_attached()
    assert (program.guide["table"]["hex_top"], program.guide["table"]["square_mm"]) == ("flat", None)
    onward(tablet, "terrain")
    tap(tablet, "Hexes")
    tablet.tap_map((300, 300))
    expect(tablet.page.locator(".ink.picked")).to_be_attached()
    assert len(set(map(tuple, program.guide["terrain"][0]["rings_mm"][0]))) == 6
    program.guided("go", step="game")
    expect(tablet.page.locator(".misfit")).to_contain_text("played on squares")
