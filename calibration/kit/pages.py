"""Lay the kit out on pages. One layout fits both A4 and Letter, and is never scaled."""

import io
from collections.abc import Collection, Iterator, Mapping, Sequence

from reportlab.lib import pagesizes
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from calibration.boards import Charuco
from calibration.kit.cards import Card, anchor_card, board_card, tag_card
from calibration.kit.guide import draw_guide
from calibration.kit.pen import Pen
from calibration.table import TableFile, dictionary
from storage.errors import InputError

PAPERS = {"a4": pagesizes.A4, "letter": pagesizes.LETTER}
FRAME_MM = (188.0, 257.0)  # leaves 11 mm or more on every side of either paper
ROOM_MM = (172.0, 245.0)  # for cards: the rest is the heading's and the ruler's
GAP_MM = 2.0
RULER_MM = 200
TITLES = {"topper": "Toppers", "token": "Tokens", "tab": "Tabs", "terrain": "Terrain tags"}

Placed = list[tuple[float, float, Card]]


def kit_pdf(
    table: TableFile, paper: str = "a4", names: Mapping[int, str] | None = None, only: Collection[int] | None = None
) -> tuple[bytes, list[str]]:
    """Return the PDF, and each page's title. With `only`, just those tags and anchors."""
    pages = [(title, placed) for title, cards in _sections(table, names or {}, only) for placed in _flow(cards)]
    output = io.BytesIO()
    canvas = Canvas(output, pagesize=PAPERS[paper], invariant=True)
    canvas.setTitle("tablesight print kit")
    canvas.setAuthor("tablesight")
    canvas.setViewerPreference("PrintScaling", "None")
    for number, (title, placed) in enumerate(pages, 1):
        width_pt, height_pt = PAPERS[paper]
        canvas.translate((width_pt - FRAME_MM[0] * mm) / 2, (height_pt + FRAME_MM[1] * mm) / 2)
        canvas.scale(mm, mm)
        pen = Pen(canvas)
        _frame(pen, title, f"tablesight · page {number} of {len(pages)}")
        for x_mm, y_mm, card in placed:
            with pen.at(x_mm, ROOM_MM[1] - FRAME_MM[1] - y_mm):
                card.draw(pen)
        canvas.showPage()
    canvas.save()
    return output.getvalue(), [title for title, _ in pages]


def _sections(
    table: TableFile, names: Mapping[int, str], only: Collection[int] | None
) -> Iterator[tuple[str, list[Card]]]:
    codebook = dictionary(table.table.dictionary)
    if only is None:
        yield "How to mount it", [Card("the guide", 0, ROOM_MM[0], ROOM_MM[1], 0, lambda pen: draw_guide(pen, table))]
    yield "Anchors", [anchor_card(codebook, a, table.table) for a in table.anchors if only is None or a.id in only]
    for mount, title in TITLES.items():
        tags = [(group, n) for group in table.tags if group.mount == mount for n in group.numbers]
        yield title, [tag_card(codebook, group, n, names.get(n, "")) for group, n in tags if only is None or n in only]
    if only is None:
        yield "Lens board (optional): glue it flat", [board_card(Charuco())]


def _flow(cards: Sequence[Card]) -> list[Placed]:
    """Lay cards out row by row. Each card's place is its tag's centre, across and down from the top left."""
    pages: list[Placed] = []
    x_mm = top_mm = bottom_mm = 0.0
    for card in cards:
        width_mm, height_mm = card.left_mm + card.right_mm, card.above_mm + card.below_mm
        if width_mm > ROOM_MM[0] or height_mm > ROOM_MM[1]:
            raise InputError(
                f"With its white rim and label, {card.name} is {width_mm:.0f} by {height_mm:.0f} mm, and a page holds "
                f"{ROOM_MM[0]:.0f} by {ROOM_MM[1]:.0f}. Give it a smaller size_mm in the table file."
            )
        if x_mm + width_mm > ROOM_MM[0]:
            x_mm, top_mm = 0.0, bottom_mm + GAP_MM
        if not pages or top_mm + height_mm > ROOM_MM[1]:
            pages.append([])
            x_mm = top_mm = bottom_mm = 0.0
        pages[-1].append((x_mm + card.left_mm, top_mm + card.above_mm, card))
        x_mm, bottom_mm = x_mm + width_mm + GAP_MM, max(bottom_mm, top_mm + height_mm)
    return pages


def _frame(pen: Pen, title: str, footnote: str) -> None:
    pen.text(title, (0, -5), 5, align="left", bold=True)
    pen.text(footnote, (FRAME_MM[0], -4.5), 3, align="right")
    pen.text('Print at 100% ("actual size"), never "fit to page". Then check the ruler.', (0, -9.5), 3, align="left")
    with pen.at(FRAME_MM[0], -(FRAME_MM[1] + RULER_MM) / 2, 90):
        pen.line((0, 0), (RULER_MM, 0))
        for along_mm in range(RULER_MM + 1):
            tick_mm = {0: 4, 5: 2.8}.get(along_mm % 10, 1.6)
            pen.line((along_mm, 0), (along_mm, tick_mm), width_mm=0.12)
        for along_mm in range(0, RULER_MM + 1, 50):
            pen.text(str(along_mm), (along_mm, 5), 2.8)
        pen.text("must measure 200 mm", (RULER_MM * 0.375, 5), 2.8)
        pen.text("that is, 7 7/8 inches", (RULER_MM * 0.625, 5), 2.8)
