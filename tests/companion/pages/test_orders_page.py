"""Orders spoken and checked, the table put back, rolls overruled and the story, in a real browser."""

import math

from playwright.sync_api import expect

from tests.companion.program import wait_for
from tests.companion.tablet import PHONE, squares_from

LISTENING = """
window.said = [];
speechSynthesis.speak = ({ text }) => text && said.push(text);
"""


def listen(tablet, script=LISTENING):
    tablet.context.add_init_script(script)
    tablet.page.reload()
    tablet.catch_up()
    return lambda: tablet.page.evaluate("said")


def to_heroes_turn(program):
    while program.view["orders"]:
        program.act(kind="confirm")


def to_moves(program):
    """End turns until some zombies are ordered to move."""
    while not any(order["kind"] == "move" for order in program.view["orders"]):
        program.act(kind="confirm" if program.view["orders"] else "end-turn")
    return program.view["orders"]


def sentences(orders):
    return list({order["number"]: f"{order['text']}." for order in orders}.values())


def is_seen(program, at_mm):
    return any(math.dist(piece["at_mm"], at_mm) < 5 for piece in program.view["pieces"])


def test_the_camera_checks_tagged_zombies_and_the_turn_goes_on_by_itself(start, open_tablet):
    program = start("demo", "--tag-zombies")
    wait_for(lambda: len(program.view["pieces"]) == len(program.view["figures"]), "the reader to see every tag")
    orders = to_moves(program)
    tablet = open_tablet(program)
    page, first, revision = tablet.page, orders[0], program.view["revision"]
    said = listen(tablet)
    assert {order["check"] for order in orders} == {"waiting"}

    taken_mm = [at_mm for order in orders for at_mm in (order["to_mm"], order["path_mm"][0])]
    taken_mm += [figure["at_mm"] for figure in program.view["figures"]]
    target_mm = program.figure(first["target"])["at_mm"]
    beside_mm = [squares_from(first["to_mm"], east, north) for east in (-2, 0, 2) for north in (-2, 0, 2)]
    beside_mm.sort(key=lambda at_mm: -math.dist(at_mm, target_mm))  # too far short to be taken where it stands
    tablet.drag(first["path_mm"][0], next(a for a in beside_mm if all(math.dist(a, b) > 20 for b in taken_mm)))
    expect(page.locator(".orders .check-wrong")).to_have_count(1)
    wait_for(lambda: any("in the wrong place" in text for text in said()), "the mistake to be spoken")

    [wrong] = [order for order in program.view["orders"] if order["check"] == "wrong"]
    program.api("hand", {"figure": first["figure"], "at_mm": wrong["to_mm"]})
    expect(page.locator("#map .order-sign.done .tick")).to_have_count(1)
    assert program.view["revision"] == revision

    tablet.button("Move them for me").tap()
    view = tablet.moved_on(revision)
    assert all(is_seen(program, order["to_mm"]) for order in orders)
    assert view["put_back"] == []
    assert program.stderr == ""


def test_orders_are_spoken_once_and_the_table_is_put_back_after_undo(start, open_tablet):
    program = start("play", "--camera", "none")
    program.act(kind="start")
    to_heroes_turn(program)
    tablet = open_tablet(program, PHONE)
    page, said = tablet.page, listen(tablet)
    kat_mm = program.figure("Kat")["at_mm"]
    tablet.drag(kat_mm, squares_from(kat_mm, -9, 0))
    expect(page.locator(".card.dispute")).to_contain_text("Kat cannot move there")
    tablet.button("Never mind").tap()
    expect(page.locator(".card.dispute")).to_have_count(0)
    assert [text.partition(".")[0] for text in said()] == ["Kat cannot move there"]

    orders = to_moves(program)
    tablet.catch_up()
    wait_for(lambda: sentences(orders)[0] in said(), "the first order")

    page.reload()
    tablet.catch_up()
    assert said() == []
    tablet.button("Whole turn").tap()
    expect(page.locator(".orders li")).to_have_count(len(sentences(orders)))
    tablet.button("Say it again").tap()
    assert said() == program.view["spoken"]

    tablet.button("Menu").tap()
    tablet.button("Speak the orders").tap()
    page.reload()
    tablet.press("Done")
    tablet.press("Undo")
    errands = tablet.press("Undo")["put_back"]
    assert {tuple(e["path_mm"][0]) for e in errands} <= {tuple(order["to_mm"]) for order in orders}
    expect(page.locator("#map [data-order]")).to_have_count(sum(errand["number"] == 1 for errand in errands))
    tablet.button("Whole list").tap()
    expect(page.locator("#map [data-order]")).to_have_count(len(errands))
    tablet.button("It is all in place").tap()
    expect(page.locator(".put-back")).to_have_count(0)
    assert (len(errands) > 0, said()) == (True, [])


def test_a_roll_and_a_position_are_overruled_and_the_story_replays_them_with_no_voice(start, open_tablet):
    program = start("play", "--camera", "none")
    program.act(kind="dice", tool="all")
    program.act(kind="start")
    program.act(kind="roll", numbers=[1, 2])
    tablet = open_tablet(program)
    listen(tablet, "delete window.speechSynthesis; delete window.SpeechSynthesisUtterance;")
    page = tablet.page
    tablet.button("Overrule 1, 2").tap()
    expect(page.locator(".prompt h2")).to_have_text("Overrule a roll")
    tablet.button("Rolled 6").tap()
    tablet.press("Rolled 6")
    expect(page.locator(".latest")).to_contain_text("Players' call: 6 and 6, not 1 and 2.")
    tablet.roll(lambda prompt: [1] * prompt["count"])

    from_mm = program.figure("Kat")["at_mm"]
    to_mm = squares_from(from_mm, -9, 0)
    tablet.pick_hero("Kat")
    page.locator("summary", has_text="Players' call").tap()
    tablet.button("Put it somewhere else").tap()
    revision = program.view["revision"]
    tablet.tap_map(to_mm)
    view = tablet.moved_on(revision)
    assert math.dist(program.figure("Kat")["at_mm"], to_mm) < 0.1
    assert program.figure("Kat")["ready"]

    kat = page.locator("[data-figure='Kat']")
    now = kat.get_attribute("transform")
    tablet.button("Menu").tap()
    tablet.button("The story so far").tap()
    expect(page.locator("#sheet")).to_contain_text("players' call; was 1 2")
    tablet.button("Replay it on the map").tap()
    expect(kat).not_to_have_attribute("transform", now)
    expect(page.locator(".replay h2")).to_have_text("Replay: step 3 of 3")
    expect(kat).to_have_attribute("transform", now)
    tablet.button("Step back").tap()
    expect(kat).not_to_have_attribute("transform", now)
    tablet.button("Back to the game").tap()
    expect(kat).to_have_attribute("transform", now)
    assert program.view == view
