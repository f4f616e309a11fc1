"""A camera's picture, from the file to the page."""

import re

import cv2
import pytest
from playwright.sync_api import expect

from tests.companion.program import PATIENCE_S
from tests.companion.tablet import LANDSCAPE, PHONE


@pytest.mark.parametrize("zoom", [1.0, 0.5])
def test_the_page_shows_the_pieces_of_a_real_mat(shared, tmp_path, start, open_tablet, zoom):
    folder = shared / "photos" / "arena"
    picture = cv2.resize(cv2.imread(str(folder / "arena.jpg")), None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    cv2.imwrite(str(tmp_path / "arena.png"), picture)
    program = start("play", "--camera", tmp_path / "arena.png", "--table", folder / "arena.toml")
    tablet = open_tablet(program)
    heading = tablet.page.get_by_text(re.compile("4[67] tags have no figure yet"))
    expect(heading).to_be_visible(timeout=PATIENCE_S * 1000)


def test_the_cameras_sheet_counts_the_refused_tags_under_its_picture(fixtures, start, open_tablet):
    tables = fixtures / "tables"
    program = start("play", "--camera", tables / "mixed-mounts.jpg", "--table", tables / "mixed-mounts.toml")
    refused_mm = program.await_event("status", lambda status: status["camera"]["refused_mm"])["camera"]["refused_mm"]
    for size in (LANDSCAPE, PHONE):
        page = open_tablet(program, size).page
        page.locator("#camera-health").tap()
        caption = page.locator("#sheet .picture + p")
        expect(caption).to_have_text(
            f"Orange rings mark {len(refused_mm)} things that look like tags but are not tracked."
        )
        expect(caption).to_be_in_viewport(ratio=0.99)
