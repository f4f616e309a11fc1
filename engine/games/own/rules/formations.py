"""Who has a facing, and how near a unit must keep."""

from engine.core.kit.ground.battlefield import TOUCH_MM
from engine.core.state import Figure
from engine.core.terrain import grid_of
from engine.games.own.data.vocabulary import Profile
from engine.games.own.rules.book import Book
from engine.games.own.rules.sight import range_mm
from engine.games.own.state import GameState
from engine.geometry.plane import INCH_MM

USUAL_COHERENCY = 2  # inches on free ground, and else cells


def wants_facing(book: Book, profile: Profile) -> bool:
    return profile.faces or any(book.file.weapons[name].arc < 360 for name in profile.weapons)


def faces_by_tag(book: Book, state: GameState, figure: Figure) -> bool:
    """In play the game turns the enemy, however its miniatures are put down."""
    if state.stage != "setup" and book.is_automatic(figure):
        return False
    return figure.facing_deg is not None or wants_facing(book, book.profile(figure))


def coherency_mm(book: Book, state: GameState) -> float:
    if book.file.coherency is not None:
        return book.mm(state, book.file.coherency)
    return USUAL_COHERENCY * (INCH_MM if book.file.space == "free" else grid_of(state.mat).square_mm)


def are_together(book: Book, state: GameState, one: Figure, other: Figure) -> bool:
    """The camera's error favours it."""
    return range_mm(book, state, one, other) <= coherency_mm(book, state) + TOUCH_MM + state.error_mm
