"""A player copies a scenario, changes it, tries it and plays it."""

import json
from pathlib import Path

from playwright.sync_api import expect

from tests.companion.commands.test_ask import answer, run


def copy(data, key):
    return Path(answer("scenarios", "twilight-world", "--copy", key, "--data", data, "--json")["saved"])


def test_a_copy_plays_as_the_original_and_never_overwrites_another(tmp_path):
    first, second = copy(tmp_path, "hold-the-chapel"), copy(tmp_path, "hold-the-chapel")
    assert first != second
    results = [
        answer("simulate", "twilight-world", "--games", 2, "--scenario", s, "--json")
        for s in (first, "hold-the-chapel")
    ]
    assert results[0] == results[1]
    listed = run("scenarios", "twilight-world", "--data", tmp_path, "--json")
    assert {first.name, second.name, "random-street"} <= {each["id"] for each in json.loads(listed.stdout)}


def test_a_scenario_that_cannot_be_played_says_why(tmp_path):
    path = copy(tmp_path, "gang-fight")
    path.write_text(path.read_text("utf-8").replace("villains", "heroes"), "utf-8")
    result = run("simulate", "twilight-world", "--scenario", path)
    assert result.exit_code == 1 and "needs two sides" in result.stderr


def test_the_guide_offers_a_changed_copy_and_names_a_broken_one(start, open_tablet, tmp_path):
    good, broken = copy(tmp_path / "data", "hold-the-chapel"), copy(tmp_path / "data", "gang-fight")
    good.write_text(good.read_text("utf-8").replace("turns = 12", "turns = 5"), "utf-8")
    broken.write_text(broken.read_text("utf-8").replace('"Kat"', '"Katt"'), "utf-8")
    program = start("play")
    tablet = open_tablet(program)
    for step in ("table", "terrain", "figures", "game"):
        tablet.page.locator("#next").tap()
        tablet.page.wait_for_selector(f"body[data-step='{step}']:not([aria-busy='true'])")
    expect(tablet.page.get_by_text('Did you mean "Kat"?')).to_contain_text(broken.name)
    tablet.button("Hold the chapel, my copy").tap()
    expect(tablet.button("Hold the chapel, my copy")).to_have_attribute("aria-pressed", "true")
    tablet.page.wait_for_selector("body:not([aria-busy='true'])")
    tablet.page.locator("#next").tap()
    tablet.page.wait_for_selector("body[data-step='']")
    assert program.view["tracks"][0]["limit"] == 5
