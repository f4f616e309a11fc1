"""A game with no grid, from the simulated camera to the page."""

import math

from playwright.sync_api import expect

from tests.companion.program import wait_for

STREET = """
game = "borrowed-time"
figures = [
    { profile = "Leo", name = "Leo", at_mm = [200, 250] },
    { profile = "Shambler", at_mm = [885, 905] },
    { profile = "Shambler", at_mm = [985, 535] },
    { profile = "Shambler", at_mm = [455, 850] },
]
table = { width_mm = 1219.2, depth_mm = 1219.2 }
"""


def test_a_whole_round_by_hand_with_every_miniature_put_down_by_eye(start, open_tablet, tmp_path):
    (scenario := tmp_path / "street.toml").write_text(STREET)
    program = start("demo", "--scenario", str(scenario), "--tag-zombies")
    wait_for(lambda: len(program.view["pieces"]) == len(program.view["figures"]), "the reader to see every tag")
    tablet = open_tablet(program)
    page, first = tablet.page, tablet.catch_up()

    tablet.pick_hero("Leo")
    expect(page.locator("#map .area.reach")).to_have_count(3)
    tablet.drag(program.figure("Leo")["at_mm"], (420, 560))
    tablet.moved_on(first["revision"])
    assert math.dist(program.figure("Leo")["at_mm"], (420, 560)) < 3

    orders = tablet.press("End the phase")["orders"]
    assert [order["kind"] for order in orders] == ["move"] * 3
    assert any(order["exact"].endswith("4 inches straight at Leo") for order in orders)
    tablet.button("Whole turn").tap()
    expect(page.locator("#map .footprint")).to_have_count(len(orders))
    put_mm = {order["figure"]: (order["to_mm"][0] - 5, order["to_mm"][1] - 7) for order in orders}
    for done, order in enumerate(orders):
        expect(page.locator("#map .footprint.done")).to_have_count(done)
        tablet.drag(order["path_mm"][0], put_mm[order["figure"]])

    view = wait_for(lambda: (view := program.view)["turn"] == 2 and view, "the camera to end the round")
    assert all(math.dist(program.figure(name)["at_mm"], at_mm) < 3 for name, at_mm in put_mm.items())
    assert (view["orders"], view["put_back"], view["disputes"]) == ([], [], [])
