"""The usual base sizes, and those that players add."""

from typing import Annotated

from msgspec import Meta

from engine.core.kit.catalogue import BookCatalogue
from engine.core.kit.forms import Input, form
from engine.core.position import Homebrew
from storage.shapes import Record

BASES_MM = (25, 20, 32, 40, 50, 60, 100)


class Profile(Record, frozen=True):
    base_mm: Annotated[float, Meta(ge=5, le=300)]


class OwnEntries(Record, frozen=True):
    profiles: dict[str, Profile] = {}  # noqa: RUF012 - msgspec makes a new one each time


FORMS = {"profiles": form(Profile, base_mm=Input("Base, mm across", 25, whole=True))}


class _Catalogue(BookCatalogue[OwnEntries, dict[str, float]]):
    own_type = OwnEntries
    forms = FORMS

    def join(self, own: OwnEntries, source: str) -> dict[str, float]:
        """Return the diameter of each profile's base, in mm."""
        usual_mm = {f"{size} mm base": float(size) for size in BASES_MM}
        return usual_mm | {name: profile.base_mm for name, profile in own.profiles.items()}

    def profiles(self, homebrew: Homebrew) -> dict[str, bool]:
        return dict.fromkeys(self(homebrew), False)


catalogue = _Catalogue()
