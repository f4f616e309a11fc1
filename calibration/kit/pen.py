"""Drawing on a PDF page in millimetres."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import pairwise
from typing import Literal

import cv2
import numpy as np
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFError, TTFont
from reportlab.pdfgen.canvas import Canvas

Point = tuple[float, float]

BLACK, INK, PALE, WASH, WHITE = 0.0, 0.2, 0.75, 0.92, 1.0
"""Greys. A dark line near a tag is taken for its edge, so whatever is cut along is pale."""

NON_ZERO = 1  # the fill rule under which shapes that touch merge
PLAIN, BOLD = "Vera.ttf", "VeraBd.ttf"  # these come with reportlab
WIDER_ALPHABETS = ("DejaVuSans.ttf", "Arial Unicode.ttf", "arial.ttf", "malgun.ttf")


class Pen:
    """Draws on a canvas that is already scaled to millimetres."""

    def __init__(self, canvas: Canvas) -> None:
        self.canvas = canvas

    @contextmanager
    def at(self, x_mm: float, y_mm: float, turn_deg: float = 0.0) -> Iterator[None]:
        self.canvas.saveState()
        self.canvas.translate(x_mm, y_mm)
        self.canvas.rotate(turn_deg)
        yield
        self.canvas.restoreState()

    def text(
        self,
        words: str,
        at_mm: Point,
        size_mm: float = 3.0,
        *,
        align: Literal["left", "centre", "right"] = "centre",
        room_mm: float = 1000.0,
        bold: bool = False,
    ) -> None:
        """Draw text. If it is too long for its room, it is made smaller and then truncated."""
        words = " ".join(words.split())
        font = _font_for(words, bold)
        size_mm = max(min(size_mm, room_mm / max(pdfmetrics.stringWidth(words, font, 1), 1e-6)), min(size_mm, 1.8))
        while pdfmetrics.stringWidth(words, font, size_mm) > room_mm + 1e-6 and len(words) > 2:
            words = words[:-2] + "…"
        shift = {"left": 0.0, "centre": 0.5, "right": 1.0}[align] * pdfmetrics.stringWidth(words, font, size_mm)
        self.canvas.setFont(font, size_mm)
        self.canvas.setFillGray(INK)
        self.canvas.drawString(at_mm[0] - shift, at_mm[1], words)

    def line(self, *points_mm: Point, grey: float = INK, width_mm: float = 0.25, dashed: bool = False) -> None:
        self._ink(grey, None, width_mm)
        self.canvas.setDash([1.0, 1.0] if dashed else [])
        self.canvas.lines([(*a, *b) for a, b in pairwise(points_mm)])
        self.canvas.setDash([])

    def box(self, low_mm: Point, high_mm: Point, *, grey: float | None = INK, fill: float | None = None) -> None:
        self.shape([low_mm, (high_mm[0], low_mm[1]), high_mm, (low_mm[0], high_mm[1])], grey=grey, fill=fill)

    def shape(self, corners_mm: Sequence[Point], *, grey: float | None = INK, fill: float | None = None) -> None:
        self._ink(grey, fill)
        path = self.canvas.beginPath()
        path.moveTo(*corners_mm[0])
        for corner_mm in corners_mm[1:]:
            path.lineTo(*corner_mm)
        path.close()
        self.canvas.drawPath(path, stroke=grey is not None, fill=fill is not None)

    def disc(self, centre_mm: Point, radius_mm: float, *, grey: float | None = INK, fill: float | None = None) -> None:
        self._ink(grey, fill)
        self.canvas.circle(*centre_mm, radius_mm, stroke=grey is not None, fill=fill is not None)

    def tag(self, codebook: cv2.aruco.Dictionary, number: int, centre_mm: Point, size_mm: float) -> None:
        """Draw a tag as one path, so that no viewer shows seams between the cells."""
        cells = codebook.markerSize + 2
        cell_mm, left_mm, top_mm = size_mm / cells, centre_mm[0] - size_mm / 2, centre_mm[1] + size_mm / 2
        path = self.canvas.beginPath()
        for row, column in np.argwhere(cv2.aruco.generateImageMarker(codebook, number, cells) == 0).tolist():
            path.rect(left_mm + column * cell_mm, top_mm - (row + 1) * cell_mm, cell_mm, cell_mm)
        self._ink(None, BLACK)
        self.canvas.drawPath(path, stroke=0, fill=1, fillMode=NON_ZERO)

    def _ink(self, grey: float | None, fill: float | None, width_mm: float = 0.2) -> None:
        self.canvas.setLineWidth(width_mm)
        if grey is not None:
            self.canvas.setStrokeGray(grey)
        if fill is not None:
            self.canvas.setFillGray(fill)


def can_print(words: str) -> bool:
    return _covers(_font_for(words, bold=False), words)


def _font_for(words: str, bold: bool) -> str:
    """Return the kit's own font, or else one on this computer that has all the letters."""
    own = BOLD if bold else PLAIN
    return next((name for name in (own, *WIDER_ALPHABETS) if _covers(name, words)), own)


def _covers(name: str, words: str) -> bool:
    font = _load(name)
    return font is not None and all(letter.isspace() or ord(letter) in font.face.charToGlyph for letter in words)


@cache
def _load(name: str) -> TTFont | None:
    try:
        font = TTFont(name, name)
    except (TTFError, OSError):
        return None
    pdfmetrics.registerFont(font)
    return font
