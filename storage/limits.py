"""Limits on a text's nesting and number of parts, checked before parsing to bound its time and memory."""

import re

from storage.errors import InputError

MAX_NESTING = 32
MAX_SEPARATORS = 500_000  # each may cost the parser half a kilobyte

_DEEP_KEY = re.compile(rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){{{MAX_NESTING}}}""")


def check_parts(text: str, source: str) -> None:
    if sum(map(text.count, ".,=[{")) > MAX_SEPARATORS:
        raise too_many_parts(source)
    if _DEEP_KEY.search(text):
        raise too_deep(source)


def too_many_parts(source: str) -> InputError:
    return InputError(
        f"{source}: over the limit of {MAX_SEPARATORS:,} commas, points and brackets. Use less terrain, or simpler."
    )


def too_deep(source: str) -> InputError:
    return InputError(f"{source}: nested more than {MAX_NESTING} deep. Check that it is the right file.")
