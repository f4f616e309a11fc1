"""Chromium draws the projector's page, that lights a table through a keystone, and a camera's stream comes back."""

import math
from functools import partial

import numpy as np

from bus.messages import Scenery
from calibration.table import kit_table
from storage.shapes import Mat
from storage.writing import as_toml
from tests.companion.lit_table import LitTable
from vision.simulated.projector import SimulatedProjector

SHED_MM = ((50.8, 304.8), (177.8, 304.8), (177.8, 431.8), (50.8, 431.8))
SCENARIO = f"""
game = "twilight-world"
table = {{ width_mm = 609.6, depth_mm = 508, square_mm = 25.4 }}
terrain = [{{ kind = "building", name = "shed", height_mm = 60, outline_mm = {[list(corner) for corner in SHED_MM]} }}]
figures = [
    {{ profile = "Kat", square = [11, 1], tag = 10 }},
    {{ profile = "Grant", square = [14, 1], tag = 11 }},
    {{ profile = "Zombie", square = [10, 13], tag = 12 }},
    {{ profile = "Zombie", square = [13, 14] }},
    {{ profile = "Zombie", square = [16, 13] }},
]
"""
PROJECTOR = SimulatedProjector((650, 700, 1100), (310, 250), throw=1.25, roll_deg=170.0, screen_px=(960, 600))


def places(view):
    return sorted(tuple(np.round(figure["at_mm"], 1)) for figure in view["figures"])


def has_aligned(page):
    shows, message = page.evaluate("[document.body.dataset.shows, document.getElementById('message').textContent]")
    assert "align again" not in message
    return shows == "marks"


def is_ringed(lit, at_mm):
    """Whether light lies most of the way round a base at that place."""
    offsets_mm = (lit.lit_mm() - at_mm) @ (1, 1j)
    near_mm = offsets_mm[(np.abs(offsets_mm) > 11) & (np.abs(offsets_mm) < 20)]
    return len(set(np.floor(np.angle(near_mm, deg=True) / 30))) > 9


def test_it_aligns_itself_and_lights_a_zombie_turn_with_no_false_move(start, browser, tmp_path):
    table = kit_table(Mat(609.6, 508, 25.4), 900)
    with (
        LitTable(table, [Scenery("building", SHED_MM, 60)], PROJECTOR) as lit,
        browser.new_context(viewport={"width": 960, "height": 600}) as context,
    ):
        (tmp_path / "table.toml").write_text(as_toml(table))
        (tmp_path / "scenario.toml").write_text(SCENARIO)
        (tmp_path / "empty.jpg").write_bytes(lit.empty_jpeg)
        files = [word for path in sorted(tmp_path.glob("*.*")) for word in (f"--{path.stem}", path)]
        program = start("play", "--camera", lit.url, *files)
        for figure in program.view["figures"]:
            lit.put(figure["name"], figure["at_mm"], figure["tag"])
        page, address = context.new_page(), program.api("invites", {"id": ""})["projector"]["address"]

        page.goto(f"{address}&mark=500,90")
        lit.lit_until(page, partial(has_aligned, page), "the alignment")
        lit.light_by(page)
        assert math.dist(lit.lit_mm().mean(0), (500, 90)) < 3
        assert np.allclose(np.ptp(lit.lit_mm(), axis=0), 10, atol=2)
        assert program.await_event("projector")["has_heights"]

        page.goto(address)
        lit.lit_until(page, lambda: all(f["camera"] == "seen" for f in program.view["figures"]), "every figure")
        program.act(kind="start")
        program.act(kind="end-turn")
        ordered = program.view
        moves = [order for order in ordered["orders"] if order["kind"] == "move"]
        assert len(moves) == 3
        lit.lit_until(page, lambda: is_ringed(lit, moves[0]["to_mm"]), "the first ring")
        lit.lit_for(page, 3)
        view = program.view
        assert (view["revision"], view["disputes"]) == (ordered["revision"], [])
        assert {order["check"] for order in view["orders"] if order["kind"] == "move"} == {"waiting"}
        assert len(view["untagged"]) == 2

        for order in moves:
            lit.lit_until(page, partial(is_ringed, lit, order["to_mm"]), "its ring")
            lit.carry(page, order["path_mm"][0], order["to_mm"])
            lit.lit_until(page, lambda to_mm=order["to_mm"]: not is_ringed(lit, to_mm), "its ring to go out")
        for order in (order for order in ordered["orders"] if order["kind"] == "spawn"):
            lit.put(order["figure"], order["to_mm"])
        lit.lit_until(page, lambda: not program.view["orders"], "the camera to end the orders")
        lit.lit_for(page, 2)
        view = program.view
        assert (places(view), view["disputes"], view["put_back"]) == (places(ordered), [], [])
        assert view["revision"] == ordered["revision"] + 1
        assert program.await_event("projector")["state"] == "aligned"
        assert program.stderr == ""
