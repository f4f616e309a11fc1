"""The usual base sizes, and those that players add."""

from typing import Annotated

from msgspec import Meta

from engine.core.kit.catalogue import BookCatalogue
from engine.core.kit.forms import Input, form
from engine.core.position import Homebrew
from engine.core.state import Figure
from engine.geometry.forms import BaseShape
from storage.shapes import Record

BASES_MM = (25, 20, 32, 40, 50, 60, 100)
SHAPED_MM: dict[BaseShape, tuple[tuple[int, int], ...]] = {  # across, and front to back
    "oval": ((35, 60), (42, 75), (52, 90), (70, 105), (92, 120)),
    "oblong": ((20, 20), (25, 25), (40, 40), (25, 50), (50, 100), (100, 40)),
}


class Profile(Record, frozen=True):
    base_mm: Annotated[float, Meta(ge=5, le=300)]
    base_length_mm: Annotated[float, Meta(ge=5, le=300)] | None = None
    base_shape: BaseShape = "oval"

    def under(self, figure: Figure) -> Figure:
        return figure.with_base(self.base_mm, self.base_length_mm, self.base_shape)


class OwnEntries(Record, frozen=True):
    profiles: dict[str, Profile] = {}  # noqa: RUF012 - msgspec makes a new one each time


FORMS = {
    "profiles": form(
        Profile,
        base_mm=Input("Base, mm across", 25, whole=True),
        base_length_mm=Input("Front to back, if that differs", whole=True),
        base_shape="Shape",
    )
}


class _Catalogue(BookCatalogue[OwnEntries, dict[str, Profile]]):
    own_type = OwnEntries
    forms = FORMS

    def join(self, own: OwnEntries, source: str) -> dict[str, Profile]:
        usual = {f"{size} mm base": Profile(float(size)) for size in BASES_MM}
        for shape, sizes in SHAPED_MM.items():
            usual |= {f"{wide} x {long} mm {shape}": Profile(float(wide), float(long), shape) for wide, long in sizes}
        return usual | own.profiles

    def profiles(self, homebrew: Homebrew) -> dict[str, bool]:
        return dict.fromkeys(self(homebrew), False)


catalogue = _Catalogue()
