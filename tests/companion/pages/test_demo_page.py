"""The whole path in a real browser: a hand, the simulated camera, the reader, the engine and the page."""

import math

from playwright.sync_api import expect

from tests.companion.program import wait_for
from tests.companion.tablet import squares_from


def places(view):
    return {figure["name"]: figure["at_mm"] for figure in view["figures"]}


def is_seen_at(program, name, at_mm):
    return any(p["owner"] == name and math.dist(p["at_mm"], at_mm) < 5 for p in program.view["pieces"])


def open_demo(start, open_tablet):
    """On the heroes' turn, with every hero seen."""
    program = start("demo")
    wait_for(lambda: len(program.view["pieces"]) == 4, "the reader to see the heroes")
    while program.view["orders"]:
        program.act(kind="confirm")
    return program, open_tablet(program)


def dice(prompt):
    """The heroes go first, one die of noise draws a zombie, and all else rolls low."""
    count, text = prompt["count"], prompt["text"]
    if "Noise" in text:
        return [5] + [2] * (count - 1)
    return [6 if "Initiative: heroes" in text else min(2, prompt["sides"])] * count


def test_a_hero_moves_and_shoots_the_zombies_answer_and_undo_takes_it_all_back(start, open_tablet):
    program, tablet = open_demo(start, open_tablet)
    page = tablet.page
    expect(page.locator("#camera canvas")).to_be_visible()
    tablet.button("Menu").tap()
    first = tablet.press("Real dice")
    tablet.button("Close").tap()

    from_mm = places(first)["Grant"]
    to_mm = squares_from(from_mm, 0, 4)
    tablet.drag(from_mm, to_mm)
    tablet.moved_on(first["revision"])
    assert is_seen_at(program, "Grant", to_mm)
    assert math.dist(places(tablet.roll(dice))["Grant"], to_mm) < 0.1

    tablet.press("End turn")  # a hero moves or shoots, so the shot is next turn's
    view = tablet.roll(dice)
    while view["orders"]:
        tablet.press("Done")
        view = tablet.roll(dice)

    tablet.pick_hero("Grant")
    target = page.locator("[data-target]").first
    expect(target).to_contain_text("kill")
    tablet.tap_map(places(view)[target.get_attribute("data-target")])
    tablet.press(page.locator("li.picked .primary"))
    shot = tablet.roll(dice)
    [spawn] = shot["orders"]
    assert (spawn["kind"], set(places(shot)) - set(places(view))) == ("spawn", {spawn["figure"]})
    expect(page.locator("#map .spawn[data-order]")).to_have_count(1)
    tablet.press("Done")
    expect(page.locator(f"[data-figure='{spawn['figure']}']")).to_be_visible()

    tablet.press("End turn")
    orders = tablet.roll(dice)["orders"]
    assert len(orders) > 1
    tablet.button("Exact list").tap()
    expect(page.locator(".orders .why")).to_contain_text(orders[0]["why"])

    while (view := tablet.catch_up())["latest"] != first["latest"]:
        tablet.press("Undo")
    assert (view["figures"], view["orders"], view["prompt"]) == (first["figures"], [], None)
    wait_for(lambda: is_seen_at(program, "Grant", from_mm), "the hand to put Grant back")
    assert (program.view["revision"], program.view["disputes"]) == (view["revision"], [])


def test_a_move_too_far_is_disputed_and_the_hand_puts_it_back(start, open_tablet):
    program, tablet = open_demo(start, open_tablet)
    before = program.view
    from_mm = places(before)["Kat"]
    tablet.drag(from_mm, squares_from(from_mm, -8, 0))
    expect(tablet.page.locator(".card.dispute")).to_contain_text("Allow it")
    tablet.button("Put it back").tap()
    wait_for(lambda: is_seen_at(program, "Kat", from_mm), "Kat to be seen where she was")
    expect(tablet.page.locator(".card.dispute, [data-transit]")).to_have_count(0)
    assert program.view["revision"] == before["revision"]


def test_autoplay_moves_a_hero_past_the_reader(start):
    program = start("demo", "--autoplay")
    first = program.view

    def a_hero_has_moved():
        heroes = [f for f in program.view["figures"] if f["tag"] and f["at_mm"] != places(first)[f["name"]]]
        return any(is_seen_at(program, hero["name"], hero["at_mm"]) for hero in heroes)

    wait_for(a_hero_has_moved, "a hero to move")
    assert program.stderr == ""


def test_two_taps_settle_an_attack_and_real_dice_add_one_tap_or_one_a_die(start, open_tablet):
    program = start("play", "--camera", "none")
    program.act(kind="start")
    while program.view["orders"]:
        program.act(kind="confirm")
    tablet = open_tablet(program)
    grant_mm = places(program.view)["Grant"]
    nearest = min((f for f in program.view["figures"] if f["team"] == 1), key=lambda f: math.dist(f["at_mm"], grant_mm))

    def attack():
        tablet.tap_map(nearest["at_mm"])
        return tablet.press("Grant shoots")

    assert len(attack()["latest"][0]["roll"]["faces"]) == 3
    program.act(kind="undo")
    program.act(kind="dice", tool="attack")
    tablet.catch_up()
    attack()
    tallied = tablet.press("0 hits of 3")["latest"][0]["roll"]
    assert (tallied["faces"], tallied["tally"]["hits"]) == ([], 0)
    expect(tablet.page.locator(".latest .tally")).to_have_text("0 hits of 3")
    asked = tablet.catch_up()
    tablet.button("Overrule 0 hits of 3").tap()
    tablet.choose_faces()
    for face in (1, 2, 3):
        tablet.button(f"Rolled {face}").tap()
    view = tablet.moved_on(asked["revision"])
    assert (view["prompt"], view["latest"][1]["roll"]["faces"]) == (None, [1, 2, 3])
    expect(tablet.page.locator(".latest")).to_contain_text("1, 2 and 3, not 0 hits of 3.")
