"""The parts of a summary that games share: figures, headlines, and signs on the map."""

from collections.abc import Iterable

from engine.core import words
from engine.core.kit.items import Dropped
from engine.core.position import Mark
from engine.core.state import Figure, R, State
from engine.core.view import FigureView, Shape, Track

ORDERS_HINT = "Move the miniatures as the map shows, then tap Done."


def figure_view(
    figure: Figure,
    team: int,
    *,
    badge: str = "",
    health: Track | None = None,
    status: Iterable[str] = (),
    ready: bool = False,
    down: bool = False,
    stacked: int = 1,
) -> FigureView:
    """Describe a figure for the map. `team` is 0 for the players, 1 for the enemy, and higher for others.

    The badge comes from the figure's name, unless one is given. Empty entries of `status` are left out.
    """
    return FigureView(
        name=figure.name,
        badge=badge or words.badge(figure.name),
        profile=figure.profile,
        side=figure.side,
        team=team,
        at_mm=figure.at_mm,
        base_mm=figure.base_mm,
        tag=figure.tag,
        health=health,
        status=tuple(filter(None, status)),
        ready=ready,
        down=down,
        square=figure.square,
        stacked=stacked,
        base_length_mm=figure.base_length_mm,
        base_shape=figure.base_shape,
        facing_deg=figure.facing_deg,
        unit=figure.unit,
    )


def wounds_track(left: int, limit: int) -> Track | None:
    """Return a figure's health, or None if one wound removes it."""
    return Track("Wounds left", left, limit) if limit > 1 else None


def setup_headline(state: State[R], hint: str) -> tuple[str, str]:
    return state.title or "Set up", hint


def final_headline(state: State[R], result: str, turn_noun: str = "turn") -> tuple[str, str]:
    """Return the result, and a hint that says how long the game took."""
    return result, f"It took {words.counted(state.turn, turn_noun)}."


def waiting_hint(state: State[R]) -> str:
    """Return the hint while the game waits for an answer or for orders. A prompt needs none."""
    return "" if state.pending else ORDERS_HINT


def spawn_shapes(marks: Iterable[Mark]) -> list[Shape]:
    return [Shape("spawn", spot_mm=mark.at_mm, label=mark.name) for mark in marks]


def search_shapes(marks: Iterable[Mark]) -> list[Shape]:
    return [Shape("goal", spot_mm=mark.at_mm, label="Search") for mark in marks]


def dropped_shapes(items: Iterable[Dropped]) -> list[Shape]:
    return [Shape("goal", spot_mm=each.at_mm, label=each.item) for each in items]
