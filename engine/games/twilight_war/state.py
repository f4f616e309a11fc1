"""The game's own part of the state, and how the rules read it."""

from collections.abc import Iterable
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

from engine.core.action import ActionKind, Kind
from engine.core.caching import by_identity
from engine.core.context import Context
from engine.core.kit.figures import unused_name
from engine.core.state import CounterKey, Figure, State, amend
from engine.games.twilight_war.data.atlas import Atlas, Location, Pair, atlas_of
from engine.games.twilight_war.data.book import ALLIED, FFI, FTP, GERMAN, OP, CounterKind, Profile, catalogue
from engine.geometry.plane import Point
from storage.shapes import Name, Record

BASE_MM = 20.0
FACE_DOWN = "Face down"  # the profile of a counter whose type this seat does not know
LEVEL = CounterKey("level")  # its height in its stack
FACE_UP = CounterKey("face up")
DISRUPTED = CounterKey("disrupted")
OFF_MAP = "the margin"

StepId = Literal[
    "plan",
    "set-up-german",
    "set-up-ftp",
    "set-up-ffi",
    "placement",
    "espionage",
    "operations-allied",
    "operations-ffi",
    "operations-ftp",
    "tiles-allied",
    "tiles-ffi",
    "tiles-ftp",
    "tiles-german",
    "operations-german",
    "interrogation",
    "recruitment-ffi",
    "recruitment-ftp",
]
StepGroup = Literal["set-up", "operations", "tiles", "recruitment"]  # the steps whose ids begin so
Origin = Literal["book", "ours", "yours"]


class Act(Kind):
    PLAYERS = ActionKind("players")
    INVASION = ActionKind("invasion")
    END_PHASE = ActionKind("end-phase")
    TRACK = ActionKind("track")
    REROUTE = ActionKind("reroute")
    STAY = ActionKind("stay")
    OPERATE = ActionKind("operate")
    FLIP = ActionKind("flip")
    ELIMINATE = ActionKind("eliminate")
    CAPTURE = ActionKind("capture")
    INTERROGATE = ActionKind("interrogate")
    PLAY_TILE = ActionKind("play-tile")
    DRAW_TILE = ActionKind("draw-tile")
    NUMBER = ActionKind("number")
    MAP = ActionKind("map")


class Invasion(Record, frozen=True):
    turn: Annotated[int, Meta(ge=1, le=99)]
    area: Name
    strength: Annotated[int, Meta(ge=0, le=999)]
    espionage: Annotated[int, Meta(ge=0, le=999)]
    ours: bool = False


class Scenario(Record, frozen=True):
    """A scenario's `[scenario]` section."""

    players: Literal[2, 3, 4] = 2
    invasions: Annotated[tuple[Invasion, ...], Meta(max_length=35)] = ()


class Stop(Struct, frozen=True):
    """A location entered during a move, with the cost so far. By rail, that leaves out the cost to detrain."""

    name: str
    quarters: int
    by_rail: bool = False


class Trip(Struct, frozen=True):
    """The last move, kept so that the players can still give it another path."""

    names: tuple[str, ...]
    from_mm: Point
    way: tuple[Stop, ...]
    from_train: bool = False


class Rules(Struct, frozen=True):
    plan: Scenario
    players: int
    step: StepId = "plan"
    scores: dict[str, int] = {}
    cuts: tuple[Pair, ...] = ()
    invasion: Invasion | None = None
    landed: bool = False
    hands: dict[str, tuple[int, ...]] = {}  # by seat. 0 is a real tile, which the tablet does not know
    deck: tuple[int, ...] = ()
    captured: tuple[str, ...] = ()  # profiles
    lost: tuple[str, ...] = ()  # profiles that interrogation has taken out of the set
    led: tuple[str, ...] = ()  # by a special team, this turn
    staying: tuple[str, ...] = ()  # split off from their stack
    editing: str = ""  # a location whose links are being edited
    # Of this step alone:
    placed: tuple[str, ...] = ()
    drawn: bool = False
    able: tuple[str, ...] = ()
    spent: dict[str, int] = {}
    active: tuple[str, ...] = ()
    agreed: tuple[str, ...] = ()  # counters whose owner has consented
    shown: tuple[str, ...] = ()  # counters whose activator has been shown
    escorts: dict[str, tuple[str, ...]] = {}  # the stack that each Gestapo rides with
    trip: Trip | None = None
    starred: str = ""  # where the last combat had a * result


GameState = State[Rules]
GameContext = Context[Rules]


class Step(NamedTuple):
    """A phase, or one player's part of it."""

    phase: int
    title: str
    side: str


STEPS: dict[StepId, Step] = {
    "plan": Step(0, "Invasion tile", ALLIED),
    "set-up-german": Step(0, "German counters", GERMAN),
    "set-up-ftp": Step(0, "FTP counters", FTP),
    "set-up-ffi": Step(0, "FFI counters", FFI),
    "placement": Step(1, "Allied placement", ALLIED),
    "espionage": Step(2, "Espionage", ALLIED),
    "operations-allied": Step(3, "Allied operations", ALLIED),
    "operations-ffi": Step(4, "FFI operations", FFI),
    "operations-ftp": Step(5, "FTP operations", FTP),
    "tiles-allied": Step(6, "Tiles: Allies", ALLIED),
    "tiles-ffi": Step(6, "Tiles: FFI", FFI),
    "tiles-ftp": Step(6, "Tiles: FTP", FTP),
    "tiles-german": Step(6, "Tiles: Germans", GERMAN),
    "operations-german": Step(7, "German operations", GERMAN),
    "interrogation": Step(8, "Interrogation", GERMAN),
    "recruitment-ffi": Step(9, "FFI recruitment", FFI),
    "recruitment-ftp": Step(9, "FTP recruitment", FTP),
}


def phasing(state: GameState) -> str:
    """Return the side whose step it is."""
    return STEPS[state.rules.step].side


def is_in(state: GameState, step: StepId | StepGroup) -> bool:
    """Return whether play is in this step, or in one of this group."""
    return state.stage == "play" and state.rules.step.startswith(step)


def seat_of(state: GameState, side: str) -> str:
    """Return the seat that plays a side. The Allies play any faction that has no player of its own."""
    players_needed: dict[str, int] = {FFI: 3, FTP: 4}
    return ALLIED if state.rules.players < players_needed.get(side, 0) else side


def owner_of(state: GameState, figure: Figure | None) -> str:
    """Return the seat that decides for a counter. Partners share stacks, so in their phases it is the one in play."""
    side = phasing(state)
    return seat_of(state, figure.side if figure and is_german(figure) != (side == GERMAN) else side)


_atlas = by_identity(atlas_of)


def atlas(state: GameState) -> Atlas:
    return _atlas(state.mat, state.terrain, catalogue(state.homebrew).links)


def location_of(state: GameState, figure: Figure) -> Location | None:
    return atlas(state).locate(figure.at_mm)


def where(state: GameState, figure: Figure) -> str:
    location = location_of(state, figure)
    return location.name if location else OFF_MAP


def counters_in(state: GameState, name: str) -> list[Figure]:
    return [figure for figure in state.figures.values() if where(state, figure) == name]


def profile_of(state: GameState, figure: Figure) -> Profile:
    return catalogue(state.homebrew).profiles.get(figure.profile, Profile())


def kind_of(state: GameState, figure: Figure) -> CounterKind | None:
    """Return a counter's kind, or None if it is hidden from the seat whose state this is."""
    return profile_of(state, figure).kind


def of_kind(state: GameState, figures: Iterable[Figure], *kinds: CounterKind) -> list[Figure]:
    return [figure for figure in figures if kind_of(state, figure) in kinds]


def is_german(figure: Figure) -> bool:
    return figure.side == GERMAN


def is_face_down(figure: Figure) -> bool:
    return not is_german(figure) and not figure.count(FACE_UP)


def enemies_in(state: GameState, name: str, of_germans: bool) -> list[Figure]:
    """Return the opposing counters in a location. A fort is only a marker, and does not count."""
    return [f for f in counters_in(state, name) if is_german(f) != of_germans and kind_of(state, f) != "fort"]


def top_level(state: GameState, at_mm: Point) -> int:
    return max((figure.count(LEVEL) for figure in state.figures.values() if figure.at_mm == at_mm), default=0)


def new_figure(state: GameState, profile: str, at_mm: Point) -> Figure:
    known = catalogue(state.homebrew).profiles[profile]
    name = unused_name(profile, state.figures, bare=known.count == 1)
    return Figure(name, profile, known.side or GERMAN, at_mm, BASE_MM, counters={LEVEL: top_level(state, at_mm) + 1})


def in_pool(state: GameState, profile: str) -> int | None:
    """Return how many counters of a profile can still be placed, or None if the size of the set is unknown."""
    whole, rules = catalogue(state.homebrew).profiles[profile].count, state.rules
    out = [*(figure.profile for figure in state.figures.values()), *rules.captured, *rules.lost]
    return None if whole is None else max(whole - out.count(profile), 0)


def origin(state: GameState, section: str, name: str, key: str) -> Origin:
    """Return whether a number comes from the book, our scenario or the players."""
    entry = state.homebrew.get(section, {}).get(name, {})
    if entry.get(key) is None:
        return "book"
    return "ours" if entry.get("ours") and key not in state.learned.get(section, {}).get(name, {}) else "yours"


def quarters_left(state: GameState, figure: Figure) -> int | None:
    allowance = profile_of(state, figure).allowance
    return None if allowance is None else allowance * OP - state.rules.spent.get(figure.name, 0)


def score(ctx: GameContext, track: str, amount: int) -> None:
    scores = ctx.state.rules.scores
    amend(ctx.state, scores={**scores, track: max(scores.get(track, 0) + amount, 0)})
