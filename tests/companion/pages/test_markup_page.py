"""Markup in every name that a player can give stays text, in each game and in the guide."""

import pytest
from playwright.sync_api import Error, expect

from engine.games import game_ids

MARKUP = "<img src=x onerror=alert(1)><u>"


def test_markup_stays_text_and_the_page_is_not_allowed_to_parse_any(start, open_tablet, fixtures, tmp_path):
    (folder := tmp_path / "data/scenarios").mkdir(parents=True)
    for path in (fixtures / "scenarios").iterdir():
        text = path.read_text("utf-8").replace("profiles.Nan", 'profiles."Nan"')
        (folder / path.name).write_text(text.replace("Nan", MARKUP).replace("the café", f"the {MARKUP}"), "utf-8")
    program = start("play")
    tablet = open_tablet(program)
    page = tablet.page
    for game in game_ids():
        program.guided("go", step="game")
        program.guided("choose", game=game, scenario=f"{game}.toml")
        expect(page.locator("body")).to_contain_text(f"{MARKUP}'s café")
        expect(page.locator("img[src='x'], u")).to_have_count(0)
        program.guided("start")
        tablet.tap_map(next(figure["at_mm"] for figure in tablet.catch_up()["figures"] if MARKUP in figure["name"]))
        expect(page.locator(".focus")).to_contain_text(MARKUP)
        expect(page.locator("img[src='x'], u")).to_have_count(0)
    assert tablet.errors == []
    with pytest.raises(Error, match="TrustedHTML"):
        page.evaluate("document.createElement('p').innerHTML = '<u>'")
    tablet.close()
    tablet.errors.clear()
