"""Small helpers for sentences that players read."""

import math
import re
from collections.abc import Iterable
from fractions import Fraction

from engine.geometry.plane import INCH_MM, Point
from engine.geometry.square.grid import Square

COMPASS = ("east", "north-east", "north", "north-west", "west", "south-west", "south", "south-east")
PLURAL_ENDINGS = (
    (r"(?<!hu)(?<!sha)man$", "men"),
    (r"(wol|el|dwar|thie)f$", r"\1ves"),
    (r"([^aeiou])y$", r"\1ies"),
    (r"(ss|us|x|z|ch|sh)$", r"\1es"),
    (r"(s|dead)$", r"\1"),
)


def counted(number: int, noun: str, many: str = "") -> str:
    return f"{number} {noun if number == 1 else many or noun + 's'}"


def plural(noun: str) -> str:
    """Return the plural of what players call a figure, by the common rules of English."""
    for ending, many in PLURAL_ENDINGS:
        if re.search(ending, noun):
            return re.sub(ending, many, noun)
    return f"{noun}s"


def one_of(noun: str) -> str:
    return f"{'an' if noun[:1].lower() in 'aeiou' else 'a'} {noun}"


def times(count: int) -> str:
    """Word a repeat, to follow a sentence."""
    return {1: "", 2: ", twice"}.get(count, f", {count} times")


def listed(names: Iterable[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last


def percent(chance: Fraction) -> str:
    """Word a chance, never rounding it to impossible or certain."""
    return f"{round(chance * 100) if chance in (0, 1) else min(max(round(chance * 100), 1), 99)}%"


def directions(start: Square, end: Square) -> str:
    """Word the way between two squares, as in "3 north, 1 east"."""
    east, north = end[0] - start[0], end[1] - start[1]
    parts = [(abs(north), "north" if north > 0 else "south"), (abs(east), "east" if east > 0 else "west")]
    return ", ".join(f"{squares} {way}" for squares, way in parts if squares) or "nowhere"


def compass(from_mm: Point, to_mm: Point, points: int = 8) -> str:
    """Name the nearest of eight points of the compass, or of four."""
    turns = math.atan2(to_mm[1] - from_mm[1], to_mm[0] - from_mm[0]) / math.tau
    return COMPASS[round(turns * points) % points * (8 // points)]


def capital(text: str) -> str:
    """Capitalise the first letter. Unlike `str.capitalize`, this leaves the names in the text alone."""
    return text[:1].upper() + text[1:]


def inches(length_mm: float) -> str:
    """Word a length to a tenth of an inch, as in 4.5"."""
    return f'{round(length_mm / INCH_MM, 1):g}"'


def inches_aloud(length: float) -> str:
    return {0.5: "half an inch", 1: "1 inch"}.get(length, f"{length:g} inches")


def badge(name: str) -> str:
    """Abbreviate a name for a figure's base: the number or capitals that end it, or else its beginning."""
    words = [word for word in name.split() if not word.endswith(".")] or ["?"]
    return words[-1] if len(words[-1]) <= 3 and words[-1] == words[-1].upper() else words[0][:3]
