"""The page at a real table: with a video for its camera, and with none."""

import json
import math
import re

import pytest
from playwright.sync_api import expect

from tests.companion.program import wait_for
from tests.companion.tablet import LANDSCAPE, MISFITS, PHONE, PORTRAIT, squares_from


@pytest.fixture
def program(start):
    """With no camera, on the heroes' first turn."""
    program = start("play", "--camera", "none")
    program.act(kind="start")
    while program.view["orders"]:
        program.act(kind="confirm")
    return program


def is_drawn_at(tablet, selector, at_mm, within_px=3):
    script = "(s) => { const m = document.querySelector(s)?.getScreenCTM(); return m ? [m.e, m.f] : [-99, -99]; }"
    return math.dist(tablet.page.evaluate(script, selector), tablet.point_px(at_mm)) < within_px


def test_a_videos_pieces_are_shown_followed_and_offered_for_assigning(start, open_tablet, shared):
    folder = shared / "tables"
    truth = json.loads((folder / "turns.json").read_text())
    places_mm = {piece["id"]: piece["at_mm"] for piece in truth["start"]}
    for change in truth["changes"]:
        if change["event"] == "missing":
            del places_mm[change["id"]]
        elif change["event"] in ("moved", "appeared"):
            places_mm[change["id"]] = change["at_mm"]
    program = start("play", "--camera", folder / "turns.mp4", "--table", folder / "turns.toml")
    tablet = open_tablet(program)

    def matches_the_videos_end():
        seen_mm = {piece["id"]: piece["at_mm"] for piece in program.api("state")["pieces"]}
        return seen_mm.keys() == places_mm.keys() and all(math.dist(seen_mm[n], places_mm[n]) < 5 for n in seen_mm)

    wait_for(matches_the_videos_end, "the video's last position", 120)
    expect(tablet.page.locator("[data-tag]")).to_have_count(len(places_mm))
    wait_for(lambda: all(is_drawn_at(tablet, f"[data-tag='{n}']", at, 5) for n, at in places_mm.items()), "the map")
    expect(tablet.page.locator("#camera canvas")).to_be_visible()

    tag = next(change["id"] for change in truth["changes"] if change["event"] == "moved")
    tablet.tap_map(places_mm[tag])
    expect(tablet.page.locator(".focus h2")).to_have_text(f"Tag {tag}")
    view = tablet.press(tablet.page.locator(".focus .offer").first)
    [owner] = [figure for figure in view["figures"] if figure["tag"] == tag]
    assert math.dist(owner["at_mm"], places_mm[tag]) < 20
    expect(tablet.page.locator(f"[data-tag='{tag}']")).to_have_count(0)


def test_a_photos_tag_is_assigned_from_the_list_and_undo_frees_it(start, open_tablet, fixtures):
    folder = fixtures / "tables"
    program = start("play", "--camera", folder / "720p.jpg", "--table", folder / "720p.toml")
    tablet = open_tablet(program, PHONE)
    chip = tablet.page.locator(".tags button").first
    tag = int(chip.inner_text())
    tablet.page.get_by_role("button", name=f"Tag {tag}", exact=True).tap()
    tablet.press(tablet.page.locator(".focus").get_by_role("button", name="Kat", exact=True))
    [piece] = [piece for piece in json.loads((folder / "720p.json").read_text())["pieces"] if piece["id"] == tag]
    assert program.figure("Kat")["tag"] == tag
    assert math.dist(program.figure("Kat")["at_mm"], piece["at_mm"]) < 22
    tablet.press("Undo")
    expect(tablet.page.locator(f"[data-tag='{tag}']")).to_be_visible()


def test_figures_move_by_drag_tap_and_key_on_a_turned_map_and_a_phone_keeps_step(program, open_tablet):
    tablet, phone = open_tablet(program), open_tablet(program, PHONE)
    tablet.button("Turn the map").tap()
    south_px, north_px = tablet.point_px((0, 0)), tablet.point_px((0, 100))
    assert north_px[0] > south_px[0] + 50  # north is now to the right

    def moves(name, east, north, deed):
        from_mm, revision = program.figure(name)["at_mm"], tablet.catch_up()["revision"]
        to_mm = squares_from(from_mm, east, north)
        deed(from_mm, to_mm)
        tablet.moved_on(revision)
        assert program.figure(name)["at_mm"] == pytest.approx(to_mm)
        wait_for(lambda: is_drawn_at(phone, f"[data-figure='{name}']", to_mm), "the phone to follow")

    def tap(_, to_mm):
        tablet.pick_hero("Grant")
        tablet.tap_map(to_mm)

    def keys(*_):
        tablet.pick_hero("Ken")
        tablet.page.locator("#map").focus()
        for key in ("ArrowLeft", "Enter"):
            tablet.key(key)

    moves("Kat", -2, -1, tablet.drag)
    moves("Grant", -1, -1, tap)
    moves("Ken", 0, -1, keys)


def test_a_pinch_zooms_about_the_fingers_and_a_slide_pans(program, open_tablet):
    tablet = open_tablet(program)
    tablet.button("Show the whole table").tap()
    middle_mm, other_mm = (380, 200), (480, 200)
    (x, y), (other_x, _) = tablet.point_px(middle_mm), tablet.point_px(other_mm)
    tablet.slide(((x - 40, y), (x - 120, y)), ((x + 40, y), (x + 120, y)))
    assert tablet.point_px(middle_mm) == pytest.approx([x, y], abs=2)
    assert tablet.point_px(other_mm)[0] - x == pytest.approx(3 * (other_x - x), abs=5)
    tablet.slide(((x, y), (x + 90, y)))
    assert tablet.point_px(middle_mm) == pytest.approx([x + 90, y], abs=2)
    tablet.button("Show the whole table").tap()
    assert tablet.point_px(other_mm)[0] == pytest.approx(other_x, abs=1)


def test_a_grenade_is_aimed_on_the_map_and_a_double_tap_throws_it_once(program, open_tablet):
    program.act(kind="dice", tool="all")
    tablet = open_tablet(program)
    tablet.pick_hero("Grant")
    tablet.page.locator("[data-tool='Grenade']").tap()
    expect(tablet.page.locator(".cue")).to_be_visible()
    tablet.tap_map(squares_from(program.figure("Grant")["at_mm"], 1, 1))
    expect(tablet.page.locator("#map .area.blast")).to_be_visible()
    expect(tablet.page.locator("[data-target='Ken']")).to_be_visible()
    revision = program.view["revision"]
    tablet.button("Throw").evaluate("(button) => { button.click(); button.click(); }")
    assert tablet.moved_on(revision)["revision"] == revision + 1
    expect(tablet.page.locator(".prompt")).to_contain_text("Grenade")


def test_at_every_size_targets_are_44_px_and_the_essentials_are_in_sight(program, open_tablet):
    tablet = open_tablet(program)
    page = tablet.page
    tablet.pick_hero("Grant")
    page.locator("[data-target]").first.tap()
    for width, height in (LANDSCAPE, PORTRAIT, PHONE, PHONE[::-1], (320, 568)):
        page.set_viewport_size({"width": width, "height": height})
        for selector in ("#undo", "#camera-health", "#link-health", "#map", "[data-kind='end-turn']"):
            expect(page.locator(selector)).to_be_in_viewport(ratio=0.99)
        tablet.button("Menu").tap()
        assert page.evaluate(MISFITS) == []
        tablet.button("Close").tap()


def test_a_page_that_lost_the_network_says_so_and_catches_up(program, open_tablet):
    tablet = open_tablet(program)
    tablet.context.set_offline(True)
    expect(tablet.page.locator("#link-health")).to_have_text("Offline")
    expect(tablet.page.locator("#alerts")).to_contain_text("Wi-Fi")
    program.act(kind="end-turn")
    tablet.context.set_offline(False)
    tablet.catch_up()
    expect(tablet.page.locator("#link-health")).to_have_text("Live")
    tablet.errors[:] = [error for error in tablet.errors if "ERR_INTERNET_DISCONNECTED" not in error]


def test_a_picture_that_is_withdrawn_while_the_page_asks_for_it_is_no_error(start, open_tablet, fixtures):
    folder = fixtures / "tables"
    program = start("play", "--camera", folder / "720p.jpg", "--table", folder / "720p.toml")
    program.await_event("overhead", bool)
    tablet, held = open_tablet(program), []
    tablet.page.route(re.compile("/api/(picture|overhead)"), lambda route: held.append(route))
    tablet.page.reload(wait_until="commit")
    wait_for(lambda: tablet.catch_up() and len(held) == 2, "the page to ask for both pictures")
    program.guided("go", step="camera")
    program.guided("camera", name="none")
    wait_for(lambda: program.status("picture") == program.status("overhead") == 404, "the pictures to go")
    for route in held:
        route.continue_()
    assert [route.request.response().status for route in held] == [204, 204]


def test_a_name_that_looks_like_markup_stays_text(start, open_tablet, tmp_path):
    name = "<img src=x onerror=alert(1)>"
    table = tmp_path / "table.toml"
    table.write_text(
        "[table]\nwidth_mm = 762\ndepth_mm = 762\nsquare_mm = 25.4\n"
        f'[[terrain]]\nname = "{name}"\nkind = "building"\n'
        "outline_mm = [[100, 400], [600, 400], [600, 600], [100, 600]]\n"
    )
    page = open_tablet(start("play", "--table", table)).page
    expect(page.locator(".terrain-name")).to_have_text(name)
    expect(page.locator("img")).to_have_count(0)
