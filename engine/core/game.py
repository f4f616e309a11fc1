"""What a rulebook must provide."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any, Generic, Literal

from msgspec import Struct

from engine.core.action import Action, Question
from engine.core.play import Play
from engine.core.state import Figure, R, State
from engine.core.terrain import HEIGHTS_MM, Feature, grid_of
from engine.core.view import Button, FigureView, Focus, Shape, Track
from engine.geometry.plane import Point
from storage.names import pick
from storage.shapes import Mat

HOST = "host"


class Switch(Struct, frozen=True):
    """A house rule, off unless players turn it on."""

    label: str
    detail: str


class Summary(Struct, frozen=True):
    """The game's share of a view, for one seat."""

    headline: str
    hint: str
    figures: tuple[FigureView, ...]
    shapes: tuple[Shape, ...] = ()
    tracks: tuple[Track, ...] = ()
    buttons: tuple[Button, ...] = ()


class ShotRuling(Struct, frozen=True):
    distance: float
    unit: Literal["squares", "inches"]
    in_range: bool
    sight: Literal["clear", "obscured", "blocked"]
    obstructed_by: tuple[str, ...]
    kill_chance: Fraction
    weapon: str
    reasons: tuple[str, ...]


class BlastRuling(Struct, frozen=True):
    caught: tuple[str, ...]
    shielded: tuple[str, ...]
    reasons: tuple[str, ...]


class Game(ABC, Generic[R]):
    """Holds no state. Methods that take a `Play` change its draft, or raise `RefusedError`."""

    id: str
    title: str
    rules_type: type[R]
    scenario: Path  # a position file: the game's own map
    sides: tuple[str, ...]
    profiles: tuple[str, ...]
    roll_kinds: Mapping[str, str]  # each kind, with its name for players
    switches: Mapping[str, Switch] = {}
    terrain_kinds: Iterable[str] = HEIGHTS_MM
    snaps = False  # played on squares

    # Setting up

    @abstractmethod
    def new_rules(self, scenario: Mapping[str, Any], source: str) -> R:
        """The game's own part of a new state, from a position file's `[scenario]` section."""

    def profile_named(self, typed: str, place: str) -> str:
        return pick(typed, self.profiles, "profile", place)

    @abstractmethod
    def new_figure(self, state: State[R], profile: str, at_mm: Point) -> Figure:
        """An unhurt figure with a name not yet in use."""

    @abstractmethod
    def standing_room(self, state: State[R], figure: Figure, at_mm: Point) -> list[str]:
        """Why the figure cannot stand there, if it cannot."""

    @abstractmethod
    def deploy(self, mat: Mat, terrain: tuple[Feature, ...], seed: int) -> State[R]:
        """A new game on the players' own table."""

    @abstractmethod
    def begin(self, play: Play[R]) -> None: ...

    # Playing

    @abstractmethod
    def act(self, play: Play[R], action: Action) -> None:
        """A player's action. Every game takes "move", and "allow" for a move that the players insist on."""

    @abstractmethod
    def due(self, state: State[R]) -> Action | None:
        """What happens next by itself, such as the enemy's turn."""

    @abstractmethod
    def proceed(self, play: Play[R], action: Action) -> None:
        """Carry out what was `due`. Players cannot send these."""

    @abstractmethod
    def is_automatic(self, figure: Figure) -> bool:
        """Whether the game, not a player, decides its moves."""

    @abstractmethod
    def suggest(self, state: State[R]) -> Action:
        """A sensible player's next action, in play, with no orders or dice waiting."""

    # Showing

    def seats(self, state: State[R]) -> Sequence[str]:
        return (HOST,)

    @abstractmethod
    def summary(self, state: State[R], seat: str) -> Summary: ...

    @abstractmethod
    def focus(self, state: State[R], seat: str, question: Question) -> Focus: ...

    # Ruling on a position

    @abstractmethod
    def rule_shot(self, state: State[R], shooter: Figure, target: Figure, weapon: str | None) -> ShotRuling: ...

    @abstractmethod
    def rule_blast(self, state: State[R], weapon: str, thrower: Figure | None, at_mm: Point) -> BlastRuling: ...

    @abstractmethod
    def rule_enemy(self, play: Play[R]) -> None:
        """Give the enemy's next orders, without spawns or purchases."""

    # The same for all games

    def snap(self, mat: Mat, at_mm: Point) -> Point:
        grid = grid_of(mat)
        return grid.centre_mm(grid.nearest(at_mm)) if self.snaps else at_mm
