"""What a game shows on the page."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence, Set
from typing import Generic

from msgspec import Struct

from engine.core.action import Question
from engine.core.events import EventKind
from engine.core.log import Line
from engine.core.state import Figure, R, State
from engine.core.view import Button, FigureView, Focus, Menu, Shape, Track


class Summary(Struct, frozen=True):
    """The game's share of a view, for one seat."""

    headline: str
    hint: str
    figures: tuple[FigureView, ...]
    shapes: tuple[Shape, ...] = ()
    tracks: tuple[Track, ...] = ()
    buttons: tuple[Button, ...] = ()
    menus: tuple[Menu, ...] = ()
    notes: tuple[str, ...] = ()


class Presenter(ABC, Generic[R]):
    turn_noun = "turn"
    # The events that the battle report picks out, besides harm. Each may have other words, in which {facts} are put.
    memorable: Mapping[EventKind, str] | None = None

    @abstractmethod
    def summary(self, state: State[R], seat: str) -> Summary:
        """Describe what is always on the page."""

    @abstractmethod
    def focus(self, state: State[R], seat: str, question: Question) -> Focus:
        """Make the card of the figure that a player has picked."""

    def review(self, state: State[R]) -> Sequence[str]:
        """List what players should know of a set-up, such as a force that is over its points."""
        return ()

    def aloud(self, line: Line, victims: Set[str]) -> str:
        """Return how the voice says a loud line, or nothing. The orders tell what harm the `victims` have come to."""
        return line.text

    def recalled(self, line: Line) -> str:
        """Return how the battle report tells a line among what mattered, or nothing. By default, all loud ones do."""
        if self.memorable is None:
            return line.text if line.loud else ""
        if not line.event:
            return line.text if line.loud and any(kind.could_read(line.text) for kind in self.memorable) else ""
        words = next((words for kind, words in self.memorable.items() if kind.id == line.event), None)
        return "" if words is None else words.format_map(line.facts) or line.text

    def noun(self, figure: Figure) -> str:
        """Return what players call a miniature that looks like others, as in "zombie". One with a name has none."""
        return ""
