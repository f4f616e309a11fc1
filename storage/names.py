"""Match names as people type them."""

import itertools
import unicodedata
from collections.abc import Iterable

from storage.errors import InputError, suggest


def fold(name: str) -> str:
    """Return the name without what typists vary: letter case, spacing, dashes and quotes."""
    return "".join(letter for letter in unicodedata.normalize("NFKC", name).casefold() if letter.isalnum())


def free_name(name: str, taken: Iterable[str], numbered: str = "{} ({})") -> str:
    """Return `name`, with a number if a typist could not tell it from one that is taken."""
    folded = {fold(other) or other for other in taken}
    names = itertools.chain([name], (numbered.format(name, number) for number in itertools.count(2)))
    return next(free for free in names if (fold(free) or free) not in folded)


def pick(typed: str, known: Iterable[str], what: str, place: str = "") -> str:
    """Return the known name that `typed` means. `what` says what it names, as in "profile"."""
    names = list(known)
    if typed in names:
        return typed
    matches = [name for name in names if fold(name) == fold(typed) != ""]
    if len(matches) == 1:
        return matches[0]
    problem = f'there is no {what} "{typed[:80]}". {suggest(typed[:80], matches or names)}'
    raise InputError(f"{place}: {problem}" if place else problem[0].upper() + problem[1:])
