"""The players' own profiles and weapons, read once and joined to a rulebook's."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Generic, TypeVar

import msgspec

from engine.core.game import Field
from engine.core.setup import Homebrew
from storage.reading import convert

Own = TypeVar("Own")
Joined = TypeVar("Joined")


class Brewery(Generic[Own, Joined]):
    """Called with a homebrew, it gives what `join` makes of it. Raises `InputError`."""

    def __init__(self, shape: type[Own], join: Callable[[Own, str], Joined]) -> None:
        @lru_cache(maxsize=16)
        def brew(homebrew_json: bytes, source: str) -> Joined:
            return join(convert(msgspec.json.decode(homebrew_json), shape, f"{source}, homebrew"), source)

        self._brew = brew
        self._last: tuple[Homebrew, Joined] | None = None

    def __call__(self, homebrew: Homebrew, source: str = "The game") -> Joined:
        last = self._last  # rules ask for every stat, and the states of one game share their homebrew
        if last is None or last[0] is not homebrew:
            last = self._last = homebrew, self._brew(msgspec.json.encode(homebrew), source)
        return last[1]


def entries(forms: Mapping[str, tuple[Field, ...]], **sections: Mapping[str, object]) -> Homebrew:
    """A book's own numbers in the shape of its forms."""
    return {
        section: {name: {f.key: getattr(each, f.key) for f in forms[section]} for name, each in numbers.items()}
        for section, numbers in sections.items()
    }
