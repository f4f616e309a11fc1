"""Units: figures of one side that are meant to keep together."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from engine.core.state import Figure, State

AreNear = Callable[[Figure, Figure], bool]


def unit_of(state: State[Any], figure: Figure) -> list[Figure]:
    """Return all of the figure's unit. One that has none is alone."""
    if not figure.unit:
        return [figure]
    return [other for other in state.figures.values() if (other.side, other.unit) == (figure.side, figure.unit)]


def units_in(figures: Iterable[Figure]) -> list[list[Figure]]:
    units: dict[tuple[str, str], list[Figure]] = {}
    for figure in (figure for figure in figures if figure.unit):
        units.setdefault((figure.side, figure.unit), []).append(figure)
    return list(units.values())


def groups_of(figures: Sequence[Figure], are_near: AreNear) -> list[list[Figure]]:
    """Split figures into groups that are linked by nearness, the largest first."""
    left, groups = list(figures), []
    while left:
        group = [left.pop(0)]
        for member in group:
            linked = [other for other in left if are_near(member, other)]
            left = [other for other in left if other not in linked]
            group += linked  # each is visited in its turn
        groups.append(group)
    return sorted(groups, key=len, reverse=True)
