"""Zeds and Ragers, from the simulated camera to the page."""

import math

from playwright.sync_api import expect

from tests.companion.pages.test_orders_page import listen
from tests.companion.program import wait_for


def test_a_turn_with_a_shot_a_run_a_search_and_the_zombies_spoken_orders(start, open_tablet):
    program = start("demo", "--game", "zeds-and-ragers", "--seed", "6")
    wait_for(lambda: len(program.view["pieces"]) == 4, "the reader to see the Survivors")
    tablet = open_tablet(program)
    page, said = tablet.page, listen(tablet)
    program.act(kind="dice", tool="survivors")
    tablet.catch_up()

    tablet.pick_hero("Dana")
    expect(page.locator("#map .area.reach")).to_have_count(4)
    page.locator("[data-target='Zed 1']").tap()
    expect(page.locator("#map .area.blast")).to_have_count(1)
    expect(page.locator(".focus .picked")).to_contain_text("Firearms 14 (ours)")
    tablet.pick_hero("Femi")
    page.locator("[data-target='Zed 1']").tap()
    tablet.press("Shoot")
    tablet.roll(lambda prompt: [10] * prompt["count"])
    expect(page.locator("#map .spot.noise")).to_have_count(1)

    orders = tablet.press("Femi is done")["orders"]
    assert [order["kind"] for order in orders] == ["move"] * 3
    wait_for(lambda: f"{orders[0]['text']}." in said(), "the orders to be spoken")
    assert "A Zed is killed, for 25 points." in said()
    view = tablet.press("Done")

    tablet.drag(program.figure("Dana")["at_mm"], (180, 240))
    tablet.moved_on(view["revision"])
    assert math.dist(program.figure("Dana")["at_mm"], (180, 240)) < 3
    tablet.press("Dana searches")
    assert "points of resources" in str(program.api("ask", {"story": True}))

    while (view := program.view)["turn"] == 1:  # the camera may end orders first, so a tap may be refused as stale
        program.api(
            "act", {"id": str(view["revision"]), "revision": view["revision"], "action": view["buttons"][-1]["action"]}
        )
    assert not any(shape["style"] == "noise" for shape in view["shapes"])
    assert view["disputes"] == []
