"""The manual's links lead somewhere."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def links(page):
    prose = re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)
    found = (link.partition("#") for link in re.findall(r"\]\(([^)\s]+)\)", prose) if "://" not in link)
    return [((page.parent / path).resolve() if path else page, anchor) for path, _, anchor in found]


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_has_its_file_and_heading(page):
    assert [
        (to, anchor) for to, anchor in links(page) if not to.exists() or (anchor and anchor not in anchors(to))
    ] == []


def test_every_page_and_picture_is_linked_to():
    linked = {to for page in PAGES for to, _ in links(page)}
    assert {*PAGES[1:], *ROOT.glob("docs/images/*")} - linked == set()
