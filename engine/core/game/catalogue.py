"""The profiles that a game offers, and the forms in which players write their own."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

from engine.core.position import Homebrew
from storage.names import pick


class FormField(Struct, frozen=True):
    """One value of a profile or weapon that players write themselves.

    A "choice" is one of `options`. "several" is a list of them, in which one may come twice if `repeats`; the names
    in the homebrew section `also_from` are options too.
    """

    key: str
    label: str
    kind: Literal["number", "decimal", "flag", "choice", "several"]
    default: float | bool | str | tuple[str, ...] | None  # none: it may be left blank, and is then unknown
    low: int = 0
    high: int = 99
    options: tuple[str, ...] = ()
    also_from: str = ""
    repeats: bool = False
    note: str = ""


class Catalogue(ABC):
    forms: Mapping[str, tuple[FormField, ...]] = {}  # by section of the homebrew
    single_forms: Mapping[str, str] = {}  # the titles of the sections whose only entry is "all"

    @abstractmethod
    def profiles(self, homebrew: Homebrew) -> dict[str, bool]:
        """Return each profile's name, and whether the game plays it."""

    def check_homebrew(self, homebrew: Homebrew, source: str) -> None:  # noqa: B027 - some games have no numbers to add
        """Raise `InputError` if the players' own numbers cannot be used."""

    def profile_named(self, typed: str, homebrew: Homebrew, place: str) -> str:
        return pick(typed, self.profiles(homebrew), "profile", place)

    def own_profiles(self, homebrew: Homebrew) -> set[str]:
        """Name the profiles whose numbers are ours, not the book's."""
        return set()

    def profile_note(self, homebrew: Homebrew, profile: str) -> str:
        """Return a few words to go beside a profile in a list, such as its cost."""
        return ""

    def book(self) -> Homebrew:
        """Return the rulebook's own entries, in the shape of `forms`, for players to start from."""
        return {}
