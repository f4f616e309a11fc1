"""Anyaral, from the simulated camera to the page."""

import math

from playwright.sync_api import expect

from tests.companion.pages.test_orders_page import listen
from tests.companion.program import wait_for


def test_a_turn_with_a_chain_of_command_a_blast_preview_a_real_bag_and_a_pounce(start, open_tablet):
    program = start("demo", "--game", "anyaral")
    wait_for(lambda: len(program.view["pieces"]) == 7, "the reader to see the player's force")
    tablet = open_tablet(program)
    page, said = tablet.page, listen(tablet)
    view = tablet.press("Done")

    tablet.pick_hero("Warden")
    expect(page.locator("#map .area.reach")).to_have_count(2)
    expect(page.locator(".focus")).to_contain_text("Within Command: Archer 1, Archer 2, Guard 1")
    expect(page.locator(".focus")).to_contain_text("Our numbers")
    tablet.drag(program.figure("Guard 2")["at_mm"], (457, 290))
    tablet.moved_on(view["revision"])
    assert math.dist(program.figure("Guard 2")["at_mm"], (457, 290)) < 3
    tablet.pick_hero("Gunner")
    page.locator("[data-tool='Scattergun']").tap()
    expect(page.locator(".focus .cue")).to_be_visible()
    tablet.tap_map((457, 290))
    expect(page.locator(".focus")).to_contain_text("It covers Guard 2 too!")

    program.act(kind="dice", tool="counters")
    tablet.press("Next counter")
    [order, *_] = tablet.press("Rolled Wild Green")["orders"]
    wait_for(lambda: f"{order['text']}." in said(), "the orders to be spoken")
    program.act(kind="allow", figure="Trebarnii Brute", at_mm=(457, 360))
    tablet.press("Done")
    tablet.press("Rolled Combat")
    assert "Trebarnii Brute: into contact with Guard 2." in said()
    tablet.press("Done")
    expect(page.locator(".prompt")).to_contain_text("Trebarnii Brute pounces on Guard 2. Pick 3 stones")
    assert tablet.press("2 Erac, 1 Oran")["turn"] == 2
