"""The figures that have no tag, and where the game expects each one's miniature."""

from typing import Any, NamedTuple

from engine.core.game import HOST, Game
from engine.core.instructions.tasks import tasks_of
from engine.core.state import Figure, State
from engine.core.view import FigureView
from engine.geometry.plane import Point


class Role(NamedTuple):
    """A figure that wants a miniature."""

    figure: Figure
    from_mm: Point | None  # before the orders; none if it comes from the box
    to_mm: Point | None  # after them; none if it leaves the table
    look: tuple[object, ...]  # figures of one look are interchangeable
    is_played: bool  # moving its miniature moves the figure, so a mistake about it would be a wrong move

    @property
    def name(self) -> str:
        return self.figure.name

    @property
    def is_ordered(self) -> bool:
        return self.from_mm != self.to_mm


def cast_of(game: Game[Any], state: State[Any]) -> dict[str, Role]:
    before = tasks_of(state).table
    drawn = {view.name: view for view in game.presenter.summary(state, HOST).figures}
    cast = {}
    for name, figure in {**before, **state.figures}.items():
        if figure.tag is None and _has_a_miniature_in_view(figure, drawn.get(name)):
            from_mm, to_mm = (table[name].at_mm if name in table else None for table in (before, state.figures))
            is_played = to_mm is not None and (state.stage == "setup" or not game.rules.is_automatic(state, figure))
            cast[name] = Role(figure, from_mm, to_mm, (*kind_of(game, figure), *_marks(drawn.get(name))), is_played)
    return cast


def kind_of(game: Game[Any], figure: Figure) -> tuple[str, str]:
    """Return what tells a figure's miniature from others, but for wounds and markers."""
    return (figure.profile, figure.side) if figure.profile and game.presenter.noun(figure) else (figure.name, "")


def _has_a_miniature_in_view(figure: Figure, view: FigureView | None) -> bool:
    """A counter may lie under another, and a rider, whom the map draws beside its place, is off the table."""
    return view is None or (view.stacked > 0 and view.at_mm == figure.at_mm)


def _marks(view: FigureView | None) -> tuple[object, ...]:
    return (view.health and view.health.value, view.down, view.status) if view else ()
