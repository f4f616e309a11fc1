"""Move tagged terrain to wherever its tag is seen."""

from msgspec import structs

from companion.guide.editing.base import ObservedTable
from companion.guide.setup import Setup, SetupPiece, fits, named
from companion.guide.terrain.openings import moved_along, unpacked
from companion.guide.terrain.pieces import transformed
from storage.shapes import Mat


def following_tags(setup: Setup, observed: ObservedTable) -> Setup:
    """Move each tagged piece to its tag. One from the collection joins the table when its tag is seen."""
    mat, terrain, boxed = setup.table, list(setup.terrain), []
    for index, piece in enumerate(setup.terrain):
        if (placed := _at_its_tag(mat, piece, observed)) and placed != piece:
            terrain = moved_along(mat, piece, placed, terrain)
            terrain[index] = placed
    for piece in setup.collection:
        if (placed := _at_its_tag(mat, piece, observed)) and fits(mat, placed):
            terrain += unpacked(mat, piece, placed)
        else:
            boxed.append(piece)
    if tuple(terrain) == setup.terrain:
        return setup
    on_table = named(mat, (piece for piece in terrain if piece in setup.terrain or fits(mat, piece)))
    return structs.replace(setup, terrain=on_table, collection=tuple(boxed))


def _at_its_tag(mat: Mat, piece: SetupPiece, observed: ObservedTable) -> SetupPiece | None:
    seen = None if piece.tag is None else observed.tags.get(piece.tag)
    if seen is None:
        return None
    if (seen.at_mm, seen.heading_deg) == (piece.tag_at_mm, piece.tag_heading_deg):
        return piece
    if piece.tag_at_mm:
        piece = transformed(piece, piece.tag_at_mm, seen.at_mm, seen.heading_deg - piece.tag_heading_deg)
    piece = structs.replace(piece, tag_at_mm=seen.at_mm, tag_heading_deg=seen.heading_deg)
    return piece if fits(mat, piece) else None
