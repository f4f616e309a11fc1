"""Who sees whom, and how far apart they are."""

from typing import NamedTuple

from shapely import LineString

from engine.core.kit.ground.battlefield import TOUCH_MM, base_of
from engine.core.state import Figure
from engine.games.own.rules.book import Book
from engine.games.own.state import GameState
from engine.geometry.bases import gap_to_mm
from engine.geometry.plane import Segment

AGAINST_MM = 3.0  # a figure this near to cover shoots over it


class Sight(NamedTuple):
    line_mm: Segment | None  # one that proves it
    obstructed_by: tuple[str, ...]  # what blocks it or, if there is a line, obscures it
    hidden: float | None = None  # the share of the target, by true height


def range_mm(book: Book, state: GameState, one: Figure, other: Figure) -> float:
    return book.arena.gap_mm(state, one, other)


def is_within(book: Book, state: GameState, one: Figure, other: Figure, length: float | None) -> bool:
    """Say whether two figures are within a length in the file's unit. The camera's error favours it."""
    return length is None or range_mm(book, state, one, other) <= book.mm(state, length) + TOUCH_MM + state.error_mm


def sight_of(book: Book, state: GameState, one: Figure, other: Figure) -> Sight:
    """Whatever lies across the line between the two centres obscures the target, but for the shooter's own cover."""
    line_mm, blockers = book.arena.sight(state, one, other)
    if line_mm is None:
        return Sight(None, blockers or ("terrain",))
    if book.file.figures_block and (between := _figures_between(state, one, other)):
        return Sight(None, between)
    crossed = book.board(state).whole.crossed(one.at_mm, other.at_mm)
    screens = [
        piece.name
        for piece in crossed
        if piece.rule.blocks_sight or (piece.rule.obscures and gap_to_mm(base_of(one), piece.body) > AGAINST_MM)
    ]
    return Sight(line_mm, tuple(screens))


def _figures_between(state: GameState, one: Figure, other: Figure) -> tuple[str, ...]:
    line = LineString([one.at_mm, other.at_mm])
    others = (figure for figure in state.figures.values() if figure.name not in (one.name, other.name))
    return tuple(figure.name for figure in others if not gap_to_mm(base_of(figure), line))
