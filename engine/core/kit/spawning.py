"""Never ask for more miniatures than the players own."""

import math
from collections.abc import Sequence
from typing import Any

from engine.core.state import Figure, State


def miniature_to_reuse(state: State[Any], idle: Sequence[Figure], heroes: Sequence[Figure]) -> Figure | None:
    """Pick the idle miniature that is farthest from every hero. One with a pending order is left alone."""
    ordered = {order.figure for order in state.orders}

    def remoteness_mm(figure: Figure) -> float:
        return min((math.dist(figure.at_mm, hero.at_mm) for hero in heroes), default=0.0)

    return max((figure for figure in idle if figure.name not in ordered), key=remoteness_mm, default=None)
