"""Find a miniature for a new enemy, never asking for more than the players own."""

import math
from collections.abc import Iterable, Sequence

from msgspec import Struct

from engine.core.state import Figure, R, State
from engine.geometry.plane import Point


class Miniature(Struct, frozen=True):
    """A miniature for a new figure: one from the box, or else that of a `reused` figure."""

    reused: Figure | None = None

    def take(self, state: State[R]) -> Point | None:
        """Take any reused figure out of the game, and return where its miniature stands, for `order_spawn`."""
        return state.figures.pop(self.reused.name).at_mm if self.reused else None


def owns_enough(state: State[R], needed: int) -> bool:
    """Return whether the players own this many of the enemy's miniatures."""
    return state.miniatures is None or needed <= state.miniatures


def find_miniature(state: State[R], needed: int, idle: Iterable[Figure], heroes: Sequence[Figure]) -> Miniature | None:
    """Find a miniature for a new figure, which brings the number in use to `needed`. Return None if there is none.

    If the box is empty, the idle figure farthest from every hero is reused. One with a pending order is left alone.
    """
    if owns_enough(state, needed):
        return Miniature()
    ordered = {order.figure for order in state.orders}

    def remoteness_mm(figure: Figure) -> float:
        return min((math.dist(figure.at_mm, hero.at_mm) for hero in heroes), default=0.0)

    reused = max((figure for figure in idle if figure.name not in ordered), key=remoteness_mm, default=None)
    return Miniature(reused) if reused else None


def horde_number(figure: Figure) -> int:
    """Return the number that `horde_name` gave the figure. The game keeps it, so that no later one repeats it."""
    return int(figure.name.rpartition(" ")[2])
