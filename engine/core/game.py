"""What a rulebook must provide."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any, Generic, Literal

from msgspec import Struct

from engine.core.action import Action, ActionKind, Kind, Question
from engine.core.context import Context
from engine.core.message import Reason
from engine.core.messages import CoreReason
from engine.core.position import Homebrew, Position
from engine.core.state import Figure, R, State
from engine.core.terrain import HEIGHTS_MM, grid_of
from engine.core.view import Button, FigureView, Focus, Menu, Shape, Track
from engine.geometry.plane import Point
from storage.errors import InputError
from storage.names import pick
from storage.reading import read_toml
from storage.shapes import Mat

HOST = "host"
HOSTS_OWN = (Kind.NEW_GAME, Kind.DICE, Kind.SWITCH)
ANY_SEATS = (Kind.ROLL, Kind.CONFIRM, Kind.TIDIED, Kind.DISMISS)  # chores at the table, which decide nothing
CARDS = "cards"  # among `roll_kinds`: the players may draw from their own deck


class Switch(Struct, frozen=True):
    """A house rule, off unless players turn it on."""

    label: str
    detail: str


class FormField(Struct, frozen=True):
    """One value of a profile or weapon that players write themselves.

    A "choice" is one of `options`. "several" is a list of them, in which one may come twice if `repeats`; the names
    in the homebrew section `also_from` are options too.
    """

    key: str
    label: str
    kind: Literal["number", "decimal", "flag", "choice", "several"]
    default: float | bool | str | tuple[str, ...] | None  # none: it may be left blank, and is then unknown
    low: int = 0
    high: int = 99
    options: tuple[str, ...] = ()
    also_from: str = ""
    repeats: bool = False
    note: str = ""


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


class ShotRuling(Struct, frozen=True):
    distance: float
    unit: Literal["squares", "inches"]
    in_range: bool
    sight: Literal["clear", "obscured", "blocked"]
    obstructed_by: tuple[str, ...]
    kill_chance: Fraction | None  # none: it hangs on a number that nobody has entered
    weapon: str
    reasons: tuple[str, ...]


class BlastRuling(Struct, frozen=True):
    caught: tuple[str, ...]
    shielded: tuple[str, ...]
    reasons: tuple[str, ...]


def scenarios_beside(module_file: str, *ids: str) -> Mapping[str, Path]:
    """Those in the `scenarios` folder beside a game's module."""
    return {key: Path(module_file).with_name("scenarios") / f"{key}.toml" for key in ids}


@cache
def _scenario(path: Path) -> Position:
    return read_toml(path, Position)


class Game(ABC, Generic[R]):
    """Holds no state. Methods that take a `Play` change its draft, or raise `RefusedError`."""

    id: str
    title: str
    about: str
    rules_type: type[R]
    scenario_files: Mapping[str, Path]  # position files, by id; the first is the default
    open_table = "open-table"  # the scenario with no terrain of its own
    sides: tuple[str, ...] = ()
    roll_kinds: Mapping[str, str] = {}  # each kind, with its name for players
    switches: Mapping[str, Switch] = {}
    forms: Mapping[str, tuple[FormField, ...]] = {}  # by section of the homebrew
    single_forms: Mapping[str, str] = {}  # the titles of the sections whose only entry is "all"
    player_sides: tuple[str, ...] = ()  # those that a figure may be set up for, if there is a choice
    terrain_kinds: tuple[str, ...] = tuple(HEIGHTS_MM)
    mark_kinds: tuple[str, ...] = ()
    anytime_kinds: tuple[
        ActionKind, ...
    ] = ()  # its actions that are taken in set-up and while orders wait, too, or for the core
    snaps = False  # played on squares
    stacks = False  # its figures are counters, and may lie on one another
    blind_seats: tuple[str, ...] = ()  # those that must not see the camera's picture, or tags that are not theirs
    partial = ""  # why it cannot be played to an end or ruled on, if so
    rerolls_one_die = False  # its `reroll_offer` is of one die, not of the whole roll
    has_enemy = True  # it runs one side itself
    listed = True  # it follows a rulebook
    adopts_tags = False  # a figure's tag that nobody owns becomes a figure of the first profile, unasked

    # Setting up

    def scenarios(self, seed: int = 0) -> dict[str, Position]:
        """`seed` is for those that are made at random."""
        return {key: _scenario(path) for key, path in self.scenario_files.items()}

    @abstractmethod
    def profiles(self, homebrew: Homebrew) -> dict[str, bool]:
        """Each profile's name, and whether the game plays it."""

    def profile_named(self, typed: str, homebrew: Homebrew, place: str) -> str:
        return pick(typed, self.profiles(homebrew), "profile", place)

    def own_profiles(self, homebrew: Homebrew) -> set[str]:
        """Those whose numbers are ours, not the book's."""
        return set()

    def profile_note(self, homebrew: Homebrew, profile: str) -> str:
        """A few words beside it in a list, such as its cost."""
        return ""

    def review(self, state: State[R]) -> Sequence[str]:
        """What players should know of a set-up, such as a force that is over its points."""
        return ()

    def book(self) -> Homebrew:
        """The rulebook's own entries, in the shape of `forms`, for players to start from."""
        return {}

    @abstractmethod
    def check_homebrew(self, homebrew: Homebrew, source: str) -> None: ...

    @abstractmethod
    def new_rules(self, scenario: Mapping[str, Any], source: str) -> R:
        """The game's own part of a new state, from a position file's `[scenario]` section."""

    @abstractmethod
    def new_figure(self, state: State[R], profile: str, at_mm: Point) -> Figure:
        """An unhurt figure with a name not yet in use."""

    @abstractmethod
    def standing_room(self, state: State[R], figure: Figure, at_mm: Point) -> list[Reason]:
        """Why the figure cannot stand there, if it cannot."""

    @abstractmethod
    def begin(self, ctx: Context[R]) -> None: ...

    # Playing

    @abstractmethod
    def act(self, ctx: Context[R], action: Action) -> None:
        """A player's action. Every game takes "move", and "allow" for a move that the players insist on."""

    def due(self, state: State[R]) -> Action | None:
        """What happens next by itself, such as the enemy's turn."""
        return None

    def proceed(self, ctx: Context[R], action: Action) -> None:
        """Carry out what was `due`. Players cannot send these."""
        raise NotImplementedError

    def is_automatic(self, state: State[R], figure: Figure) -> bool:
        """Whether the game, not a player, decides its moves."""
        return False

    def noun(self, figure: Figure) -> str:
        """What players call a miniature that they cannot tell from others like it, as in "zombie". Else nothing."""
        return ""

    def reroll_offer(self, state: State[R]) -> str:
        """The name of a re-roll that the rules allow now, such as "Sola's luck". Else nothing."""
        return ""

    def spend_reroll(self, ctx: Context[R]) -> None:
        raise NotImplementedError

    def suggest(self, state: State[R]) -> Action:
        """A sensible player's next action, in play, with no orders, dice or choice waiting."""
        raise InputError(f"{self.title} has no automatic player.")

    # Seats

    def seats(self, state: State[R]) -> Mapping[str, str]:
        """Each seat's id and its name for players, the host first. Each gets a link and a view of its own."""
        return {HOST: "Host"}

    def known_to(self, state: State[R], seat: str) -> State[R]:
        """The state less what the seat may not know. It is all that `summary`, `focus` and `forbids` are given.

        What is said or asked is kept secret with `Play.hiding`.
        """
        return state

    def forbids(self, state: State[R], seat: str, action: Action) -> Reason | None:
        """Why the seat may not do this, or nothing. Its buttons for what is forbidden are left out, so be quick.

        Not asked about what the camera sees, nor about the answer to a choice, which is its own seat's or the host's.
        A seat may always undo its own answer.
        """
        return CoreReason.HOSTS_ONLY() if seat != HOST and action.kind in HOSTS_OWN else None

    # Showing

    @abstractmethod
    def summary(self, state: State[R], seat: str) -> Summary: ...

    @abstractmethod
    def focus(self, state: State[R], seat: str, question: Question) -> Focus: ...

    # Ruling on a position

    def rule_shot(self, state: State[R], shooter: Figure, target: Figure, weapon: str | None) -> ShotRuling:
        raise InputError(f"{self.title} has no rules for shots.")

    def rule_blast(self, state: State[R], weapon: str, thrower: Figure | None, at_mm: Point) -> BlastRuling:
        raise InputError(f"{self.title} has no rules for blasts.")

    def rule_enemy(self, ctx: Context[R]) -> None:
        """Give the enemy's next orders, without spawns or purchases."""
        raise InputError(f"{self.title} runs no enemy.")

    # The same for all games

    def is_for_enemy_seat(self, state: State[R], action: Action) -> bool:
        """Besides answering its choices, a player who runs the enemy throws dice and places its miniatures."""
        figure = state.figures.get(action.figure) if action.kind in (Kind.MOVE, Kind.ALLOW) else None
        return action.kind in ANY_SEATS or (figure is not None and self.is_automatic(state, figure))

    def check_whole(self, lacks: str) -> None:
        """Raises `InputError` for a partial referee."""
        if self.partial:
            raise InputError(f"{self.title} is only partly refereed, and {lacks}. {self.partial}")

    def settle(self, state: State[R], figure: Figure, at_mm: Point) -> Point:
        """Where a miniature seen at `at_mm` counts as standing: on its square, or in contact with what it touches."""
        return self.snap(state.mat, at_mm)

    def snap(self, mat: Mat, at_mm: Point) -> Point:
        grid = grid_of(mat)
        return grid.centre_mm(grid.nearest(at_mm)) if self.snaps else at_mm
