"""This game's part of the state, its kinds of action, and the counters and notes on a figure."""

from itertools import count
from string import ascii_uppercase
from typing import Annotated, Final, Literal, TypeVar

from msgspec import Meta, Struct

from engine.core.action import ActionKind, Kind
from engine.core.context import Context
from engine.core.kit.figures import unused_name, with_markers
from engine.core.state import CounterKey, Figure, NoteKey, State, amend
from engine.core.terrain import Feature, grid_of
from engine.games.twilight_world.data import book
from engine.games.twilight_world.data.custom import catalogue
from engine.geometry.plane import Point
from engine.geometry.square.grid import Square
from storage.shapes import Name, Record

T = TypeVar("T")

MOVE = CounterKey("move")
WOUND_LIMIT = CounterKey("wound limit")
WOUNDS = CounterKey("wounds")
SPARE_AMMO = CounterKey("spare ammo")
SUPPLIES = CounterKey("medical supplies")
SEAT = CounterKey("seat")  # from 1, in the order of getting in to the vehicle that it is `on`
RESTS_ON = CounterKey("rests on turn")  # a zombie found indoors stays put for the turn
TASK_TURNS = CounterKey("task turns")
TASK_LAST_TURN = CounterKey("task last turn")

GEAR = NoteKey("gear")
TRAITS = NoteKey("traits")
NATURE = NoteKey("nature")  # "zombie", "generic", both or neither
EMPTY = NoteKey("empty")  # weapons that need reloading
GOAL_ITEMS = NoteKey("goal items")
SPOTTED = NoteKey("spotted")
LURED_BY = NoteKey("lured by")
LEADER = NoteKey("leader")
BAND = NoteKey("band")  # shared by survivors who were found together
TASK = NoteKey("task")  # a `Task`, then the name of what it is done to
FLAGS = NoteKey("flags")

Task = Literal["secure", "hot-wire", "treat"]
Flag = Literal["hidden", "arriving", "treated", "patched", "luck spent"]
HIDDEN: Final = "hidden"
ARRIVING: Final = "arriving"
TREATED: Final = "treated"
PATCHED: Final = "patched"
LUCK_SPENT: Final = "luck spent"


class Act(Kind):
    """The kinds of action that this game adds."""

    RELOAD = ActionKind("reload")
    HAND_OVER = ActionKind("hand-over")
    PATCH_UP = ActionKind("patch-up")
    TREAT = ActionKind("treat")
    HIDE = ActionKind("hide")
    FIRE_IN_THE_AIR = ActionKind("fire-in-the-air")
    SEARCH = ActionKind("search")
    SECURE = ActionKind("secure")
    UNBAR = ActionKind("unbar")
    BREAK = ActionKind("break")
    GET_IN = ActionKind("get-in")
    GET_OUT = ActionKind("get-out")
    TRY_KEYS = ActionKind("try-keys")
    HOT_WIRE = ActionKind("hot-wire")
    DRIVE = ActionKind("drive")
    BRAKE = ActionKind("brake")
    # The game takes these by itself.
    NEW_TURN = ActionKind("new-turn")
    BEGIN_SIDE = ActionKind("begin-side")
    AUTOMATIC_SIDE = ActionKind("automatic-side")
    END_GAME = ActionKind("end-game")


class Goal(Record, frozen=True):
    """A position file's `[scenario]` section. The book has no goals: all of this is ours."""

    goal: Literal["escape", "hold", "fight"] = "escape"
    escapes: Annotated[int, Meta(ge=1)] = 1  # heroes who must get away, with every objective
    searches: Annotated[int, Meta(ge=0)] = 0  # buildings to search first
    turns: Annotated[int, Meta(ge=1, le=200)] = 10  # to hold out for
    building: Name = ""  # to hold; by default the one nearest the middle
    reinforcements: Annotated[int, Meta(ge=0, le=50)] = 0  # zombies that come each turn
    keys: bool = False  # a hero starts with Car Keys


class Car(Struct, frozen=True):
    speed: int = 0
    facing: Square | None = None  # none until it first moves
    wounds: int = 0
    running: bool = False
    moved_on_turn: int = 0


class Item(Struct, frozen=True):
    name: str
    square: Square


class SpecialAttack(Struct, frozen=True):
    """A Special Attack under way."""

    weapon: str
    dice_used: int
    attacks: int


class Rules(Struct, frozen=True):
    goal: Goal
    exit_edge: str = "north"
    laid_out_edge: str = ""  # the way out when the figures were first set out
    escaped: tuple[str, ...] = ()
    carried_off: tuple[str, ...] = ()
    doubled_spawns: bool = False
    zombies_named: int = 0
    # This turn
    to_act: tuple[str, ...] = ()  # the side whose go it is, then any still to come
    side_begun: bool = False
    points: int = 0  # action points left to that side's minions
    activated: tuple[str, ...] = ()
    moved: dict[str, int] = {}  # movement spent
    done: tuple[str, ...] = ()
    engaged: tuple[str, ...] = ()  # began their go in contact
    flurries: dict[str, SpecialAttack] = {}
    noises: tuple[Square, ...] = ()
    rising: tuple[Point, ...] = ()  # where the Blight's victims fell
    # Terrain, by name
    checked: tuple[str, ...] = ()  # its one spawn check is spent
    entered: tuple[str, ...] = ()
    searched: tuple[str, ...] = ()
    secured: tuple[str, ...] = ()
    cars: dict[str, Car] = {}
    keys_fit: str | None = None  # none until it is rolled for; nothing if they fit no vehicle
    items: tuple[Item, ...] = ()  # lying on the table
    scouts: tuple[Figure, ...] = ()  # yet to arrive


GameState = State[Rules]
GameContext = Context[Rules]


def including(entries: tuple[T, ...], entry: T) -> tuple[T, ...]:
    """Return the entries, with this one added unless it is there already."""
    return entries if entry in entries else (*entries, entry)


def mark_done(state: GameState, figure: Figure) -> None:
    """Record that the figure can do no more this turn."""
    amend(state, done=including(state.rules.done, figure.name))


def square_of(state: GameState, figure: Figure) -> Square:
    return grid_of(state.mat).square_at(figure.at_mm)


def occupants(state: GameState) -> dict[Square, Figure]:
    grid = grid_of(state.mat)
    return {grid.square_at(figure.at_mm): figure for figure in state.figures.values()}


def feature_named(state: GameState, name: str) -> Feature:
    return next(feature for feature in state.terrain if feature.name == name)


def put_terrain(state: GameState, feature: Feature) -> None:
    """Replace the piece of terrain that has the same name."""
    state.terrain = tuple(feature if each.name == feature.name else each for each in state.terrain)


def is_zombie(figure: Figure) -> bool:
    return "zombie" in figure.noted(NATURE)


def is_character(figure: Figure) -> bool:
    return "generic" not in figure.noted(NATURE)


def is_stranger(figure: Figure) -> bool:
    """Return whether the figure is a survivor who has not joined the heroes."""
    return figure.side in (book.HOSTILES, book.NEUTRALS)


def is_automatic(state: GameState, figure: Figure) -> bool:
    return book.PLAYED_ZOMBIES not in state.switches if is_zombie(figure) else is_stranger(figure)


def is_aboard(figure: Figure) -> bool:
    return bool(figure.on and figure.count(SEAT))


def people(state: GameState) -> list[Figure]:
    return [figure for figure in state.figures.values() if not is_zombie(figure)]


def zombies(state: GameState) -> list[Figure]:
    return [figure for figure in state.figures.values() if is_zombie(figure)]


def side(state: GameState, name: str) -> list[Figure]:
    return [figure for figure in state.figures.values() if figure.side == name]


def enemies(state: GameState, figure: Figure) -> list[Figure]:
    return [other for other in state.figures.values() if other.side != figure.side]


def has(figure: Figure, trait: book.Trait) -> bool:
    return trait in figure.noted(TRAITS)


def carries(figure: Figure, gear: book.Gear) -> bool:
    return gear in figure.noted(GEAR)


def is_flagged(figure: Figure, flag: Flag) -> bool:
    return flag in figure.noted(FLAGS)


def flagged(figure: Figure, flag: Flag, on: bool = True) -> Figure:
    return with_markers(figure, FLAGS, on=[flag]) if on else with_markers(figure, FLAGS, off=[flag])


def move_of(figure: Figure) -> int:
    penalty = book.TACTICAL_ARMOUR_SLOWS if carries(figure, "Tactical Armour") else 0
    return max(figure.count(MOVE) - penalty, 0)


def wounds_left(figure: Figure) -> int:
    return figure.count(WOUND_LIMIT) - figure.count(WOUNDS)


def is_villain(figure: Figure) -> bool:
    return figure.side.casefold() == book.VILLAINS


def tracks_wounds(state: GameState, figure: Figure) -> bool:
    return not is_villain(figure) or book.VILLAIN_WOUNDS in state.switches


def health(state: GameState, figure: Figure) -> tuple[int, int]:
    """Return the wounds that a figure has left, and its limit."""
    if tracks_wounds(state, figure):
        return max(wounds_left(figure), 0), figure.count(WOUND_LIMIT)
    return int(not is_down(figure)), 1


def wounds_to_kill(state: GameState, figure: Figure) -> int:
    return wounds_left(figure) + is_character(figure) if tracks_wounds(state, figure) else 1


def is_down(figure: Figure) -> bool:
    return wounds_left(figure) <= 0


def new_figure(state: GameState, profile: str, at_mm: Point) -> Figure:
    """Make a figure from a profile. It keeps a copy of the numbers, so editing the profile cannot change a save."""
    known = catalogue(state.homebrew)
    numbers = known.profiles[profile]
    if numbers.zombie:
        kind = "Zombie" if profile == book.MINION else profile
        names = (f"{kind} {letters(index)}" for index in count(state.rules.zombies_named))
        name = next(name for name in names if name not in state.figures)
    else:
        name = unused_name(profile, state.figures)
    reloads = any(w.runs_out or w.one_shot for item in numbers.gear if (w := known.weapons.get(item)))
    counters = {MOVE: numbers.move, WOUND_LIMIT: numbers.wounds} | ({SPARE_AMMO: 1} if reloads else {})
    nature = tuple(name for name, applies in (("zombie", numbers.zombie), ("generic", numbers.generic)) if applies)
    notes = {GEAR: numbers.gear, TRAITS: numbers.traits, NATURE: nature}
    allegiance = book.ZOMBIES if numbers.zombie else book.HEROES
    return Figure(name, profile, allegiance, at_mm, book.BASE_MM, counters=counters, notes=notes)


def letters(index: int) -> str:
    """Return the letters for an index: A to Z, then AA. Zombies are lettered, since their orders are numbered."""
    return (letters(index // 26 - 1) if index >= 26 else "") + ascii_uppercase[index % 26]
