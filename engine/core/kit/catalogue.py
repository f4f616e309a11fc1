"""A catalogue that joins a rulebook's numbers with the players' own."""

from abc import abstractmethod
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

from engine.core.game import Catalogue
from engine.core.position import Homebrew
from storage.names import pick
from storage.reading import convert, read_toml
from storage.shapes import Name, Record

T = TypeVar("T")
Profile = TypeVar("Profile")
Weapon = TypeVar("Weapon")
Own = TypeVar("Own")
Numbers = TypeVar("Numbers")


class ProfilesAndWeapons(Record, Generic[Profile, Weapon], frozen=True):
    """The two sections that most games have. A game with more adds them in a subclass."""

    profiles: dict[Name, Profile] = {}  # noqa: RUF012 - msgspec makes a new one each time
    weapons: dict[Name, Weapon] = {}  # noqa: RUF012


class BookCatalogue(Catalogue, Generic[Own, Numbers]):
    """A game's `Catalogue` part, which its rules call for their typed numbers: `catalogue(state.homebrew)`."""

    own_type: type[Own]  # the record that a homebrew is read into
    printed: Mapping[str, Mapping[str, object]] = {}  # by section, the book's records that players may start from

    def __init__(self) -> None:
        self._cached_read = lru_cache(maxsize=16)(self._read)
        self._last: tuple[Homebrew, Numbers] | None = None

    @abstractmethod
    def join(self, own: Own, source: str) -> Numbers:
        """Join the players' entries with the book's, or raise an `InputError` that begins with `source`."""

    def __call__(self, homebrew: Homebrew, source: str = "The game") -> Numbers:
        last = self._last  # rules ask for every stat, and the states of one game share their homebrew
        if last is None or last[0] is not homebrew:
            last = self._last = homebrew, self._cached_read(msgspec.json.encode(homebrew), source)
        return last[1]

    def check_homebrew(self, homebrew: Homebrew, source: str) -> None:
        self(homebrew, source)

    def book(self) -> Homebrew:
        return self.fill_forms(self.printed)

    def fill_forms(self, sections: Mapping[str, Mapping[str, object]]) -> Homebrew:
        """Return the values of each record that its section's form asks for."""
        return {
            section: {name: {f.key: getattr(each, f.key) for f in self.forms[section]} for name, each in named.items()}
            for section, named in sections.items()
        }

    def _read(self, homebrew_json: bytes, source: str) -> Numbers:
        return self.join(convert(msgspec.json.decode(homebrew_json), self.own_type, f"{source}, homebrew"), source)


def numbers_beside(module_file: str, shape: type[T], name: str = "numbers.toml") -> T:
    """Read a file of numbers that lies beside a game's module."""
    return read_toml(Path(module_file).with_name(name), shape)


def pick_each(typed: Iterable[str], known: Collection[str], what: str, place: str) -> tuple[str, ...]:
    """Return the known names that the players mean, or raise `InputError` for the first that is unknown."""
    return tuple(pick(name, known, what, place) for name in typed)
