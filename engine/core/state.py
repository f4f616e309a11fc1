"""The whole state of a game at one moment."""

from typing import Any, Generic, Literal, NewType, TypeVar

from msgspec import UNSET, Struct, UnsetType, structs

from engine.core.action import Action, RefusedError
from engine.core.counting import Counting, Tally
from engine.core.events import Event
from engine.core.log import Line
from engine.core.messages import CoreReason
from engine.core.position import Homebrew, Mark, OwnRules
from engine.core.terrain import Feature
from engine.geometry.forms import BaseShape
from engine.geometry.plane import Point
from storage.shapes import Mat

R = TypeVar("R")
# A game names its counters and notes once, as constants. The names are stored in saves, so they never change.
CounterKey = NewType("CounterKey", str)
NoteKey = NewType("NoteKey", str)


class Figure(Struct, frozen=True):
    """A piece in the game. `counters` and `notes` hold what players would mark with tokens beside it."""

    name: str
    profile: str
    side: str
    at_mm: Point
    base_mm: float
    tag: int | None = None
    on: str | None = None
    counters: dict[CounterKey, int] = {}
    notes: dict[NoteKey, tuple[str, ...]] = {}
    square: bool = False  # its base is a tray, `base_mm` a side, kept square to the table's edges
    storey: int | None = None  # of what it is `on`, from 1. None is its top
    height_mm: float | None = None  # none is the usual height of its profile
    base_length_mm: float | None = None  # front to back, of an oval or oblong that is `base_mm` across
    base_shape: BaseShape = "oval"
    facing_deg: float | None = None  # an oval or oblong always has one
    unit: str = ""  # those of one side that share it move together

    @property
    def is_shaped(self) -> bool:
        return self.base_length_mm is not None

    def with_base(self, across_mm: float, length_mm: float | None, shape: BaseShape = "oval") -> "Figure":
        """With no length, an oval is a circle and an oblong a square. Any but a circle faces north at first."""
        length_mm = length_mm or across_mm
        if shape == "oval" and length_mm == across_mm:
            return structs.replace(self, base_mm=across_mm, base_length_mm=None, base_shape=shape)
        facing = 90.0 if self.facing_deg is None else self.facing_deg
        return structs.replace(self, base_mm=across_mm, base_length_mm=length_mm, base_shape=shape, facing_deg=facing)

    def count(self, counter: CounterKey) -> int:
        return self.counters.get(counter, 0)

    def noted(self, note: NoteKey) -> tuple[str, ...]:
        return self.notes.get(note, ())

    def adding(self, counter: CounterKey, amount: int) -> "Figure":
        return structs.replace(self, counters={**self.counters, counter: self.count(counter) + amount})

    def noting(self, note: NoteKey, entries: tuple[str, ...]) -> "Figure":
        return structs.replace(self, notes={**self.notes, note: entries})

    def moved_to(self, at_mm: Point) -> "Figure":
        return structs.replace(self, at_mm=at_mm, on=None, storey=None)


class Harm(Struct, frozen=True):
    """What an attack did, in a form that can be added up."""

    wounds: int = 0
    fate: str = ""  # such as "killed"


class Order(Struct, frozen=True):
    """Something for the players to do with a miniature. See `OrderView`."""

    kind: Literal["move", "spawn", "attack", "remove"]
    figure: str
    to_mm: Point
    path_mm: tuple[Point, ...]
    text: str
    why: str
    target: str | None = None
    note: str = ""  # what the directions alone do not say, such as "stopped short"
    reused_mm: Point | None = None  # for a spawn with the box empty: where its miniature is taken from
    taken: Figure | None = None  # for a removal: the figure as it was. The step fills it in
    outcome: str | None = None  # of an attack, in a few words. Saves of the first release have only `text`
    harm: Harm | None = None


class Change(Struct, frozen=True):
    """One value of the state, before and after. An unset side means that the key was not there."""

    path: tuple[str, ...]
    old: Any | UnsetType = UNSET
    new: Any | UnsetType = UNSET


class Option(Struct, frozen=True):
    """One answer to a choice. Its label is a name, such as a figure's; for words of ours, use `Option.of`."""

    label: str
    detail: str = ""
    key: str = ""

    @classmethod
    def of(cls, label: Event, detail: Event | None = None) -> "Option":
        return cls(label.text, detail.text if detail else "", label.key)


class Request(Struct, frozen=True):
    """What a rule asks of the players: real dice, or one of `options`. See `Context.roll` and `Context.choose`."""

    label: str
    kind: str = ""
    count: int = 0
    sides: int = 0
    needs: int | None = None
    options: tuple[Option, ...] = ()
    seat: str = ""
    figure: str = ""
    default: int = 0
    names: tuple[str, ...] = ()  # of the faces
    span: tuple[int, int] | None = None  # a number is wanted, from the one to the other
    hidden_from: tuple[str, ...] = ()  # the seats that are not told what is asked
    key: str = ""  # as on `Roll`. It and `event` are empty in a save of the first release
    event: str = ""  # the id of the label's kind
    counting: Counting | None = None  # as on `Roll`

    @property
    def is_dice(self) -> bool:
        return not (self.options or self.span)


class Pending(Struct, frozen=True):
    """An action that has stopped to wait for dice or a choice. It is run again from its start with each new answer."""

    action: Action
    automatic: bool  # the game took it, not a player
    request: Request
    answers: tuple[tuple[int, ...] | Tally, ...]  # dice, or an option's index; an empty one lets the tablet roll
    so_far: tuple[Change, ...]  # what it has done up to the request, to be taken back first
    told: int  # how many of its lines are in the log already
    kept: tuple[Line, ...] = ()  # rolls and choices that stand, from before the players overruled a roll


class State(Struct, Generic[R]):
    """A game at one moment. A step changes only its own `draft`, and replaces values, so states share parts."""

    game: str
    mat: Mat
    terrain: tuple[Feature, ...]
    figures: dict[str, Figure]  # kept in order of name, so that a loaded game plays on as the live one would
    rules: R  # the game's own
    seed: int
    title: str = ""  # the scenario's
    scenario: dict[str, Any] = {}  # what `rules` was made from, for the next game
    homebrew: Homebrew = {}
    marks: tuple[Mark, ...] = ()
    miniatures: int | None = None  # how many of the enemy the players own
    throws: int = 0  # dice that the tablet has rolled: with the seed, the whole random state
    stage: Literal["setup", "play", "over"] = "setup"
    turn: int = 0
    switches: tuple[str, ...] = ()  # house rules that are on
    by_hand: tuple[str, ...] = ()  # kinds of roll made with real dice
    orders: tuple[Order, ...] = ()
    pending: Pending | None = None
    lineup: tuple[Figure, ...] = ()  # as they stood at the start, for the next game
    first_terrain: tuple[Feature, ...] = ()  # likewise: doors get broken, and cars driven
    winner: str | None = None
    learned: Homebrew = {}  # the part of the homebrew that players entered in play
    error_mm: float = 0.0  # allowed for the camera on free ground; none in a position that is only ruled on
    close_enough_mm: float = 12.7  # on free ground, a miniature put this near to its ordered place has arrived
    own_rules: OwnRules = {}
    last_number: int = 0  # the highest that an enemy has had in its name, so that none is named after a dead one

    @property
    def is_waiting(self) -> bool:
        """Whether orders, dice or a choice must be dealt with before any figure can act."""
        return bool(self.orders or self.pending)

    def draft(self) -> "State[R]":
        return structs.replace(self, figures=dict(self.figures))

    def figure(self, name: str) -> Figure:
        if name not in self.figures:
            raise RefusedError(CoreReason.NO_SUCH_FIGURE(figure=name or "That figure"))
        return self.figures[name]

    def tag_owners(self) -> dict[int, str]:
        owners = {feature.tag: feature.name for feature in self.terrain if feature.tag is not None}
        return owners | {figure.tag: figure.name for figure in self.figures.values() if figure.tag is not None}

    def put(self, figure: Figure) -> Figure:
        is_new = figure.name not in self.figures
        self.figures[figure.name] = figure
        if is_new:
            self.figures = dict(sorted(self.figures.items()))
        return figure


def amend(state: State[Any], **changes: Any) -> None:
    """Change fields of the game's own `rules`, in a draft. tools/mypy_structs.py has mypy check them."""
    state.rules = structs.replace(state.rules, **changes)


def amend_active(state: State[Any], **changes: Any) -> None:
    """Change fields of `rules.active`, where a game keeps the activation that is under way."""
    amend(state, active=structs.replace(state.rules.active, **changes))
