"""Errors that are shown to the user as they are, with no traceback."""

import difflib
from collections.abc import Iterable


class InputError(Exception):
    """Something a person gave us cannot be used. The message names the file, the place and the fix."""


class NewerFormatError(InputError):
    """The file is from a newer tablesight, so it is not damaged, and must be left as it is."""


def suggest(typed: str, known: Iterable[str]) -> str:
    """Return the hint that follows "no such thing": the nearest known name, or else the list of names."""
    by_folded = {name.casefold(): name for name in known}
    near = difflib.get_close_matches(typed.casefold(), by_folded, n=1, cutoff=0.6)
    near = near or [name for name in by_folded if typed and typed.casefold() in name]
    if near:
        return f'Did you mean "{by_folded[near[0]]}"?'
    names = list(by_folded.values())
    return f"Use one of: {', '.join(names[:30])}{', ...' if len(names) > 30 else ''}." if names else "There are none."
