"""No tag on any figure: a hand, the simulated camera, the real finder, the engine and the page."""

import math

from playwright.sync_api import expect

from tests.companion.program import wait_for
from tests.companion.tablet import squares_from


def is_seen_at(view, at_mm):
    return any(one["owner"] and math.dist(one["at_mm"], at_mm) < 8 for one in view["untagged"])


def play_the_orders(program, tablet):
    """Have the hand do them, until the heroes may act. Give the number of miniatures that the camera ticked off."""
    ticked = 0
    while (view := tablet.catch_up())["orders"]:
        waiting = [order for order in view["orders"] if order["check"] == "waiting" and order["kind"] != "remove"]
        if waiting:
            tablet.button("Move them for me").tap()
        wait_for(lambda: program.view["revision"] != view["revision"], "the camera to end the orders")
        ticked += len(waiting)
    return ticked


def test_three_turns_with_no_tag_and_no_tap_on_done(start, open_tablet):
    program = start("demo", "--no-tags")
    wait_for(lambda: sum(f["camera"] == "seen" for f in program.view["figures"]) >= 4, "the camera to find the figures")
    tablet, ticked = open_tablet(program), 0
    for turn in (1, 2, 3):
        ticked += play_the_orders(program, tablet)
        before = program.view
        hero = min((f for f in before["figures"] if f["ready"] and f["camera"] == "seen"), key=lambda f: f["at_mm"][1])
        name, from_mm = hero["name"], hero["at_mm"]
        assert before["turn"] == turn
        tablet.drag(from_mm, to_mm := squares_from(from_mm, 0, 2))
        view = tablet.moved_on(before["revision"])
        assert (math.dist(program.figure(name)["at_mm"], to_mm) < 0.1, is_seen_at(view, to_mm)) == (True, True)
        ticked += play_the_orders(program, tablet)
        tablet.press("End turn")
    ticked += play_the_orders(program, tablet)

    view = program.view
    assert (view["turn"], view["pieces"], view["disputes"], view["put_back"], ticked > 10) == (4, [], [], [], True)
    assert {figure["tag"] for figure in view["figures"]} == {None}
    unseen = [figure for figure in view["figures"] if not is_seen_at(view, figure["at_mm"])]
    assert len(unseen) <= len(view["figures"]) / 4
    expect(tablet.page.locator("#map .figure.out-of-sight")).to_have_count(len(unseen))
    assert program.stderr == ""
