"""A horde's turn, one pack at a time, and a map that frames the action, in a real browser."""

import math

import pytest
from playwright.sync_api import expect

from tests.companion.pages.test_orders_page import listen, to_heroes_turn, to_moves
from tests.companion.pages.test_play_page import is_drawn_at
from tests.companion.program import wait_for
from tests.companion.tablet import MISFITS, PHONE, squares_from

SIEGE = """
game = "twilight-world"
figures = [
    { profile = "Kat", square = [3, 3] },
    { profile = "Grant", square = [26, 4] },
    { profile = "Ken", square = [14, 26] },
    { profile = "Zombies - Minions", square = [3, 11] },
    { profile = "Zombies - Minions", square = [5, 11] },
    { profile = "Zombies - Minions", square = [26, 12] },
    { profile = "Zombies - Minions", square = [14, 19] },
    { profile = "Zombies - Minions", square = [15, 26] },
]
table = { width_mm = 762, depth_mm = 762, square_mm = 25.4 }
"""


@pytest.fixture
def siege(tmp_path):
    """Three heroes far apart, each with zombies of its own. One of those is near enough to attack."""
    (path := tmp_path / "siege.toml").write_text(SIEGE)
    return path


def packs_to_move(orders):
    numbers = dict.fromkeys(order["number"] for order in orders if order["kind"] != "attack")
    return [[order for order in orders if order["number"] == number] for number in numbers]


def is_in_view(tablet, at_mm):
    box, (x, y) = tablet.page.locator("#map").bounding_box(), tablet.point_px(at_mm)
    return 0 < x - box["x"] < box["width"] and 0 < y - box["y"] < box["height"]


def expect_step(tablet, pack):
    expect(tablet.page.locator(".said:not(.attack)")).to_have_text(pack[0]["text"])
    expect(tablet.page.locator("#map [data-order]")).to_have_count(len(pack))
    assert all(is_in_view(tablet, at_mm) for order in pack for at_mm in (order["to_mm"], order["path_mm"][0]))


def test_keys_and_taps_step_through_the_packs_and_the_voice_keeps_pace(start, open_tablet, siege):
    program = start("play", "--camera", "none", "--scenario", siege)
    program.act(kind="start")
    to_moves(program)
    program.act(kind="undo")
    tablet = open_tablet(program, PHONE)
    page, said = tablet.page, listen(tablet)
    to_moves(program)
    view = tablet.catch_up()
    first, second, *rest = packs_to_move(view["orders"])
    attacks = {f"{order['text']}." for order in view["orders"] if order["kind"] == "attack"}
    assert rest
    assert attacks

    expect_step(tablet, first)
    assert said() == [*view["news"], f"{first[0]['text']}."]
    assert not is_in_view(tablet, second[0]["to_mm"])
    expect(page.locator("#map .team-1 text:not(:empty), #map .order-sign")).to_have_count(0)
    assert page.evaluate(MISFITS) == []

    tablet.button("Exact list").tap()
    expect(page.locator(".exact span")).to_have_text([order["exact"] for order in first])
    tablet.key("Space")  # the button that was tapped has the focus, and is not pressed again
    expect_step(tablet, second)
    expect(page.locator(".exact span")).to_have_text([order["exact"] for order in second])
    for order, at_mm in ((first[0], first[0]["to_mm"]), (second[0], second[0]["path_mm"][0])):
        assert is_drawn_at(tablet, f"[data-figure='{order['figure']}']", at_mm)

    for _ in rest:
        tablet.button("Next").tap()
    expect_step(tablet, rest[-1])
    expect(page.locator(".said.attack")).to_have_count(len(attacks))
    assert said() == view["spoken"]
    tablet.key("PageUp")
    expect_step(tablet, [second, *rest][-2])
    tablet.key("ArrowRight")
    assert program.view["revision"] == view["revision"]
    tablet.key("PageDown")
    assert tablet.moved_on(view["revision"])["orders"] != view["orders"]
    assert sum(text in attacks for text in said()) == len(attacks)

    tablet.press("Undo")
    page.evaluate("said.length = 0")
    expect_step(tablet, first)
    tablet.press("Done with all")
    assert attacks <= set(said())  # outcomes are told though their step was never shown


def test_the_step_follows_the_hands_over_the_cameras_picture(start, open_tablet, siege):
    program = start("demo", "--tag-zombies", "--scenario", siege)
    wait_for(lambda: len(program.view["pieces"]) == len(program.view["figures"]), "the reader to see every tag")
    packs = packs_to_move(to_moves(program))
    tablet = open_tablet(program)
    expect(tablet.page.locator("#backdrop image")).to_have_count(1)

    def carry(*orders):
        for order in orders:
            program.api("hand", {"figure": order["figure"], "at_mm": order["to_mm"]})

    pair = next(pack for pack in packs if len(pack) == 2)
    one, other = (pack for pack in packs if pack is not pair)
    expect_step(tablet, packs[0])
    carry(*other)
    expect(tablet.page.locator(".progress .over")).to_have_count(1)
    carry(pair[0])
    expect(tablet.page.locator("#map .order-sign.done")).to_have_count(1)
    expect_step(tablet, pair)
    carry(pair[1])
    expect_step(tablet, one)


def test_a_phone_frames_a_hero_takes_a_tap_beside_it_and_stays_where_it_is_put(start, open_tablet, siege):
    program = start("play", "--camera", "none", "--scenario", siege)
    program.act(kind="start")
    to_heroes_turn(program)
    tablet = open_tablet(program, PHONE)
    kat_mm = program.figure("Kat")["at_mm"]

    def square_px():
        return math.dist(tablet.point_px(kat_mm), tablet.point_px(squares_from(kat_mm, 1, 0)))

    assert square_px() < 13
    tablet.pick_hero("Grant")
    assert square_px() > 20
    for tool in tablet.page.locator("[data-tool]").all():
        expect(tool).to_be_in_viewport(ratio=0.99)

    tablet.button("Show the whole table").tap()
    tablet.pick_hero("Kat")
    revision = program.view["revision"]
    tablet.tap_map(to_mm := squares_from(kat_mm, -1, 0))
    tablet.moved_on(revision)
    assert (program.figure("Kat")["at_mm"], square_px() < 13) == (pytest.approx(to_mm), True)
    tablet.pick_hero("Grant")
    tablet.button("Follow the action").tap()
    assert square_px() > 20


def test_setting_out_is_stepped_and_a_phone_labels_the_landmarks_that_are_named(start, open_tablet):
    program = start("play", "--camera", "none", "--game", "borrowed-time")
    program.act(kind="start")
    program.act(kind="set-out")
    tablet = open_tablet(program, PHONE)
    view, labelled = tablet.catch_up(), []
    for pack in packs_to_move(view["put_back"]):
        expect(tablet.page.locator(".said")).to_have_text(pack[0]["text"])
        for name in {piece["name"] for piece in view["terrain"] if f"the {piece['name']}" in pack[0]["text"]}:
            expect(tablet.page.locator("#map .pill.named", has_text=name)).to_be_in_viewport(ratio=0.99)
            labelled.append(name)
        tablet.key("Space")
    expect(tablet.page.locator(".put-back")).to_have_count(0)
    assert len(set(labelled)) > 1
