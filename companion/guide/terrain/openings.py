"""Doors and windows belong to the piece in whose side they lie, and go where it goes."""

from collections.abc import Iterable

from msgspec import structs

from companion.guide.setup import SetupPiece, as_piece, plain
from companion.guide.terrain.pieces import shape, tidy
from engine.core.terrain import OPENING_MM, OPENINGS, cells_of
from engine.geometry.plane import Point
from storage.shapes import Mat


def openings_in(mat: Mat, host: SetupPiece, terrain: Iterable[SetupPiece]) -> list[SetupPiece]:
    openings = [piece for piece in terrain if piece.kind in OPENINGS and piece.line_mm and piece.tag is None]
    if host.kind in OPENINGS or not openings:
        return []
    whole = shape(mat, host)
    sides = (whole if host.line_mm else whole.boundary).buffer(OPENING_MM)
    return [piece for piece in openings if sides.covers(shape(mat, piece))]


def moved_along(mat: Mat, old: SetupPiece, new: SetupPiece, terrain: Iterable[SetupPiece]) -> list[SetupPiece]:
    """`terrain`, with the openings of `old` shifted, turned and scaled as it was to become `new`."""
    pieces, (before, after) = list(terrain), (_corners(mat, old), _corners(mat, new))
    if before == after:
        return pieces
    far = max(range(len(before)), key=lambda index: abs(before[index] - before[0]))
    factor = (after[far] - after[0]) / (before[far] - before[0]) if far else 1

    def carry(at_mm: Point) -> Point:
        spot = after[0] + (complex(*at_mm) - before[0]) * factor
        return spot.real, spot.imag

    own = openings_in(mat, old, pieces)
    return [structs.replace(p, line_mm=tidy(map(carry, p.line_mm))) if p in own else p for p in pieces]


def packed(mat: Mat, piece: SetupPiece, terrain: Iterable[SetupPiece]) -> SetupPiece:
    """Return a piece with its openings attached, to be stored in the collection."""
    return structs.replace(piece, openings=tuple(map(plain, openings_in(mat, piece, terrain))))


def unpacked(mat: Mat, boxed: SetupPiece, placed: SetupPiece) -> list[SetupPiece]:
    return [structs.replace(placed, openings=()), *moved_along(mat, boxed, placed, map(as_piece, boxed.openings))]


def _corners(mat: Mat, piece: SetupPiece) -> list[complex]:
    points_mm = piece.outline_mm or piece.line_mm or map(cells_of(mat).centre_mm, piece.squares)
    return [complex(*at_mm) for at_mm in points_mm]
