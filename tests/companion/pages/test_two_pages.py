"""Two pages at one table, in a real browser."""

from playwright.sync_api import expect

from tests.companion.pages.test_orders_page import to_moves
from tests.companion.tablet import MISFITS, PHONE

ONE_ZOMBIE = """
game = "twilight-world"
figures = [{ profile = "Kat", square = [3, 3] }, { profile = "Zombies - Minions", square = [3, 11] }]
table = { width_mm = 762, depth_mm = 762, square_mm = 25.4 }
"""


def stop_time(tablet):
    """However slow the computer, whatever happens next is only a moment apart for this page."""
    tablet.page.clock.install(time=0)
    tablet.page.clock.pause_at(3)


def middle_px(button):
    box = button.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_a_second_tap_on_done_does_not_end_the_players_round(start, open_tablet, tmp_path):
    (path := tmp_path / "one.toml").write_text(ONE_ZOMBIE)
    program = start("play", "--camera", "none", "--scenario", path)
    program.act(kind="start")
    to_moves(program)
    first, second = open_tablet(program), open_tablet(program, PHONE)
    while second.page.locator("#next").count():
        second.page.locator("#next").tap()
    done_px = middle_px(second.page.locator("#dock [data-kind=confirm]"))
    stop_time(second)

    view = first.press("Done")
    expect(first.page.locator(".resting")).to_have_count(0)  # its own tap slows nothing
    second.catch_up()
    under = second.page.evaluate("([x, y]) => document.elementFromPoint(x, y).closest('button').dataset.kind", done_px)
    assert under == "end-turn"
    second.page.touchscreen.tap(*done_px)
    expect(second.page.locator("#alerts")).to_contain_text("only just changed")
    second.page.keyboard.press("u")
    expect(second.page.locator("body")).to_have_attribute("aria-busy", "false")
    assert program.view["revision"] == view["revision"]

    second.page.clock.resume()
    assert second.press(second.page.locator("#dock [data-kind=end-turn]"))["revision"] > view["revision"]


def test_opposing_stacks_are_both_shown_and_an_undo_is_asked_for_on_the_other_page(start, open_tablet):
    host = start("play", "--camera", "none", "--game", "twilight-war")
    allies, germans = open_tablet(host.seated("allied")), open_tablet(host.seated("german"), PHONE)
    expect(germans.page.locator("#dock")).to_contain_text("The host starts the game")
    tops = {figure["team"]: figure for figure in host.view["figures"] if figure["stacked"]}
    host.act(kind="move", figure=tops[1]["name"], at_mm=tops[2]["at_mm"])
    host.act(kind="start")
    allies.catch_up()
    allies.point_px(tops[2]["at_mm"])  # the map has come to rest
    for top in tops.values():
        allies.page.touchscreen.tap(*middle_px(allies.page.locator(f"[data-figure='{top['name']}'] > .token")))
        expect(allies.page.locator(f"[data-figure='{top['name']}'] .halo")).to_be_visible()
        allies.page.keyboard.press("Escape")

    dealt = allies.press("Land at")["headline"]
    allies.press("Ask to undo")
    expect(allies.page.locator(".prompt")).to_contain_text("Waiting for Germans")
    germans.catch_up()
    assert germans.page.evaluate(MISFITS) == []
    assert germans.press("Refuse")["headline"] == dealt
    expect(allies.page.locator(".latest")).to_contain_text("Germans refused the undo")
    allies.press("Ask to undo")
    assert germans.press("Allow the undo")["headline"] != dealt
