from playwright.sync_api import expect


def test_two_taps_measure_and_a_template_takes_any_size(start, open_tablet):
    program = start("play", "--camera", "none", "--game", "just-measure")
    program.act(kind="start")
    tablet = open_tablet(program)
    page, places = tablet.page, {figure["name"]: figure["at_mm"] for figure in program.view["figures"]}
    tablet.tap_map(places["Archer"])
    expect(page.locator(".focus h2")).to_have_text("Archer")
    tablet.tap_map(places["Ogre"])
    expect(page.locator("li.picked")).to_contain_text('15.3" · in sight · past the hedge')

    page.locator("[data-tool='Sight']").tap()
    expect(page.locator("#map .area.seen")).to_be_visible()

    page.locator("[data-tool='Circle']").tap()
    expect(page.get_by_label("Across", exact=True)).to_be_visible()
    tablet.tap_map(places["Ogre"])
    expect(page.locator("[data-target]")).to_have_count(1)
    page.get_by_label("Across", exact=True).fill("6,5")
    page.keyboard.press("Enter")
    expect(page.locator("[data-target='Wolf']")).to_contain_text("partly under")
