"""What a player needs is in sight without scrolling, on small tablets and phones too."""

from playwright.sync_api import expect

from tests.companion.program import wait_for
from tests.companion.tablet import PHONE

OLD_IPAD, OLD_IPAD_UPRIGHT = (1024, 700), (768, 954)  # less Safari's bars


def resize(page, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})


def test_a_figures_buttons_and_the_score_are_in_sight_and_far_targets_are_folded(start, open_tablet):
    program = start("play", "--camera", "none", "--game", "zeds-and-ragers")
    program.act(kind="start")
    tablet = open_tablet(program)
    page = tablet.page
    tablet.pick_hero("Dana")
    for size in (PHONE, OLD_IPAD_UPRIGHT, OLD_IPAD):
        resize(page, size)
        for needed in (tablet.button("Go prone"), page.locator("[data-target]").first, page.locator(".tracks dd")):
            expect(needed).to_be_in_viewport(ratio=0.99)

    page.locator("[data-tool='Baton']").tap()
    farthest = page.locator("[data-target='Zed 5']")
    expect(farthest).to_be_hidden()
    tablet.tap_map(program.figure("Zed 5")["at_mm"])
    expect(farthest).to_be_in_viewport()

    tablet.button("Menu").tap()
    for label in ("The story so far", "Real dice", "New game", "Speak the orders"):
        expect(tablet.button(label)).to_be_in_viewport(ratio=0.99)

    resize(page, PHONE)
    program.act(kind="dice", tool="all")
    program.act(kind="attack", figure="Dana", target="Zed 1", tool="Shotgun")
    expect(page.locator("[aria-label='Rolled 20']")).to_be_in_viewport(ratio=0.99)


def test_the_guides_steps_show_upright_and_set_up_counters_take_one_tap_each(start, open_tablet):
    program = start("play", "--camera", "none", "--guide")
    program.guided("choose", game="twilight-war")
    program.guided("go", step="terrain")
    program.guided("draw", kind="area", shape="outline", points_mm=[(100, 100), (900, 100), (900, 900), (100, 900)])
    tablet = open_tablet(program, OLD_IPAD_UPRIGHT)
    tablet.page.locator("button[data-step='game']").tap()
    tablet.button("Start the game").tap()
    wait_for(lambda: program.view["game"] == "twilight-war" and program.view["stage"] == "play", "the game")
    program.act(kind="invasion")
    while prompt := program.view["prompt"]:
        program.act(kind="answer", numbers=[prompt["span"][0] if prompt["span"] else 0])

    tablet.catch_up()
    tablet.button("Infantry").tap()
    for at_mm in ((300, 300), (700, 700)):
        revision = tablet.catch_up()["revision"]
        tablet.tap_map(at_mm)
        tablet.moved_on(revision)
    assert [figure["profile"] for figure in program.view["figures"]] == ["Infantry"] * 2
    tablet.button("Stop placing").tap()
    expect(tablet.page.locator(".placing")).to_have_count(0)
