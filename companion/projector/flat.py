"""What a screen that lies flat shows under the marks: the map, and perhaps its own anchors. It shows no figure."""

from dataclasses import dataclass
from functools import lru_cache

from msgspec import Struct

from bus.messages import Point
from calibration.screen import CARD_MM, Screen
from calibration.table import ANCHOR_MM, Anchor, TableFile, dictionary
from companion.maps.art import Art
from companion.projector.store import KeptAlignment
from engine.core.view import TableView, TerrainView, View

NOT_FILLED = (
    "This page must fill the table's screen to be true to size. Click on it. "
    "If it does fill it, give the screen's size again in the guide's Table step."
)


class ShownAnchor(Struct, frozen=True):
    at_mm: Point
    size_mm: float
    card_mm: float
    rows: tuple[str, ...]  # from the north, with 1 for a black cell


class ScreenMap(Struct, frozen=True):
    table: TableView
    terrain: tuple[TerrainView, ...]
    art: Art | None
    anchors: tuple[ShownAnchor, ...]


@dataclass(frozen=True)
class Tabletop:
    """What the guide knows of the table: the one that is being set up, or else the game's."""

    table: TableFile | None = None
    screen: Screen | None = None  # the table is this screen
    art: Art | None = None
    draft: tuple[TableView, tuple[TerrainView, ...]] | None = None

    @property
    def mat_mm(self) -> Point | None:
        """The mat's size, where it is not for the camera or the game to say."""
        mat = self.table.table if self.table and (self.draft or self.screen) else None
        return (mat.width_mm, mat.depth_mm) if mat else None

    def alignment(self, screen_px: tuple[int, int]) -> KeptAlignment | None:
        """Return the alignment that follows from the screen's size."""
        if not (self.screen and self.table and self.mat_mm and self.screen.is_filled_by(screen_px)):
            return None
        matrix = self.screen.projection(self.table.table, screen_px).table_to_screen
        return KeptAlignment(screen_px, self.mat_mm, matrix, "flat", mat_share=1.0)

    def map(self, view: View | None) -> ScreenMap | None:
        if not (ground := self.draft or (view and (view.table, view.terrain))):
            return None
        anchors = _shown(self.table.anchors, self.table.table.dictionary) if self.screen and self.table else ()
        return ScreenMap(*ground, self.art, anchors)


@lru_cache(maxsize=1)
def _shown(anchors: tuple[Anchor, ...], dictionary_name: str) -> tuple[ShownAnchor, ...]:
    tags = dictionary(dictionary_name)

    def rows(number: int) -> tuple[str, ...]:
        cells = tags.generateImageMarker(number, tags.markerSize + 2)
        return tuple("".join("0" if cell else "1" for cell in row) for row in cells)

    return tuple(ShownAnchor(a.at_mm, a.size_mm, a.size_mm * CARD_MM / ANCHOR_MM, rows(a.id)) for a in anchors)
