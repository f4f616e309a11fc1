"""What every game does with a figure: name it, rank it, suppose it elsewhere, and keep its notes."""

from collections.abc import Container, Iterable
from itertools import count
from typing import Any

from msgspec import structs

from engine.core.state import CounterKey, Figure, NoteKey, State
from engine.geometry.plane import Point

STEM_LETTERS = 74  # so that a name with its number still fits in an action


def unused_name(stem: str, taken: Container[str], *, bare: bool = True) -> str:
    """Return the first free name: Kat, then Kat 2. Unless `bare`, the first is Kat 1."""
    names = (stem if bare and number == 1 else f"{stem[:STEM_LETTERS]} {number}" for number in count(1))
    return next(name for name in names if name not in taken)


def horde_name(state: State[Any], stem: str, named: int) -> str:
    """Name a new enemy. Its number is its badge, so it is higher than the `named` so far, and no other figure's."""
    taken, named = {name.rpartition(" ")[2] for name in state.figures}, max(named, state.last_number)
    return f"{stem[:STEM_LETTERS]} {next(number for number in count(named + 1) if str(number) not in taken)}"


def highest_number(figures: Iterable[Figure]) -> int:
    """Return the highest number that ends a figure's name, or 0."""
    endings = (figure.name.rpartition(" ")[2] for figure in figures)
    return max((int(each) for each in endings if each.isdecimal() and len(each) < 5), default=0)


def seniority(figure: Figure) -> tuple[bool, int, int, str]:
    """Return the key that breaks ties: the lowest tag, and then the name, with Zombie 2 before Zombie 10."""
    return figure.tag is None, figure.tag or 0, len(figure.name), figure.name


def put_at(figure: Figure, at_mm: Point) -> Figure:
    """Return the figure as it would be there. Unlike `Figure.moved_to`, it is still `on` what it was on."""
    return structs.replace(figure, at_mm=at_mm)


def spot(at_mm: Point, name: str = "that place") -> Figure:
    """Return a figure of no size, so that a place can be measured to and ruled on as a figure is."""
    return Figure(name, "", "", at_mm, 0.0)


def with_count(figure: Figure, counter: CounterKey, value: int) -> Figure:
    return figure.adding(counter, value - figure.count(counter))


def with_markers(figure: Figure, note: NoteKey, on: Iterable[str] = (), off: Iterable[str] = ()) -> Figure:
    """Return the figure with markers added and removed. The note holds each once, in sorted order."""
    markers = tuple(sorted({*figure.noted(note)} - {*off} | {*on}))
    return figure if markers == figure.noted(note) else figure.noting(note, markers)


def with_one(figure: Figure, note: NoteKey, entry: str) -> Figure:
    return figure.noting(note, (*figure.noted(note), entry))


def without_one(figure: Figure, note: NoteKey, entry: str) -> Figure:
    left = list(figure.noted(note))
    if entry not in left:
        return figure
    left.remove(entry)
    return figure.noting(note, tuple(left))
