"""Cache by identity. Rules ask for the same board very often, and hashing its terrain would cost too much."""

from collections.abc import Callable
from operator import is_
from typing import TypeVar, TypeVarTuple

T = TypeVar("T")
Parts = TypeVarTuple("Parts")


def by_identity(make: Callable[[*Parts], T]) -> Callable[[*Parts], T]:
    """Cache a function's last result for as long as it is given the very same objects."""
    last: tuple[tuple[*Parts], T] | None = None

    def made(*parts: *Parts) -> T:
        nonlocal last
        known = last
        if known is None or not all(map(is_, parts, known[0])):
            known = last = parts, make(*parts)
        return known[1]

    return made
