"""The parts of an automatic enemy's turn: who goes next, what it means to do, and its move."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Generic, TypeVar

from msgspec import Struct

from engine.core.context import Context
from engine.core.kit.figures import seniority
from engine.core.kit.ground.battlefield import apart_mm
from engine.core.kit.orders import order_attack, order_move
from engine.core.position import Mark
from engine.core.state import Figure, R, State
from engine.geometry.plane import Point

LEAST_MOVE_MM = 2.0  # nobody is asked to nudge a miniature by less, unless it makes contact

Goal_co = TypeVar("Goal_co", covariant=True)


class Intent(Struct, Generic[Goal_co], frozen=True):
    """What an automatic figure makes for, and the reason that players are given. A game's subclass may add more."""

    goal: Goal_co  # a figure, a mark, or whatever else draws this game's enemy
    why: str

    @property
    def prey(self) -> Figure | None:
        return self.goal if isinstance(self.goal, Figure) else None

    @property
    def goal_name(self) -> str:
        return self.goal.name if isinstance(self.goal, Figure | Mark) else ""


def nearest_gap_mm(figure: Figure, others: Iterable[Figure]) -> float:
    """Return the gap to the nearest of the others, or 0 if there are none."""
    return min((apart_mm(figure, other) for other in others), default=0.0)


def nearest_first(
    figures: Iterable[Figure], to: Sequence[Figure], tie_break: Callable[[Figure], int] = lambda _: 0
) -> list[Figure]:
    """Sort figures by their gap to the nearest of `to`, then by `tie_break`, and then by seniority."""
    return sorted(figures, key=lambda each: (round(nearest_gap_mm(each, to), 2), tie_break(each), seniority(each)))


def in_turn(state: State[R], figures: Iterable[Figure]) -> Iterator[Figure]:
    """Yield each figure as it is when its turn comes, skipping any that has left the table by then."""
    for name in [figure.name for figure in figures]:
        if name in state.figures:
            yield state.figures[name]


def advance(
    ctx: Context[R], figure: Figure, intent: Intent[object], path_mm: tuple[Point, ...], detail: str = ""
) -> Figure:
    """Move the figure toward its goal, and give the order. `detail` is added to the intent's reason."""
    return order_move(ctx, figure, path_mm, f"{intent.why} {detail}" if detail else intent.why, intent.goal_name)


def forecast_attack(ctx: Context[R], figure: Figure, victim: Figure, why: str) -> None:
    """Order an attack that is not rolled, for `tablesight ask`. A figure that has an order already gets no other."""
    if all(order.figure != figure.name for order in ctx.state.orders):
        order_attack(ctx, figure, victim, "", why)
