"""The game's own part of the state, and how the rules read it."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

from engine.core.caching import by_identity
from engine.core.context import Context
from engine.core.game import HOST
from engine.core.kit.figures import unused_name
from engine.core.scenario.custom_profiles import learn
from engine.core.state import Figure, State, amend
from engine.games.twilight_war.data import book
from engine.games.twilight_war.data.atlas import Atlas, Location, Pair, atlas_of
from engine.games.twilight_war.data.book import ALLIED, FFI, FTP, GERMAN, OP, Profile, catalogue
from engine.geometry.plane import Point
from storage.shapes import Name, Record

BASE_MM = 20.0
FACE_DOWN = "Face down"  # the profile of a counter whose type this seat does not know
LEVEL, FACE_UP, DISRUPTED = "level", "face up", "disrupted"
OFF_MAP = "the margin"


class Invasion(Record, frozen=True):
    turn: Annotated[int, Meta(ge=1, le=99)]
    area: Name
    strength: Annotated[int, Meta(ge=0, le=999)]
    espionage: Annotated[int, Meta(ge=0, le=999)]
    ours: bool = False


class Plan(Record, frozen=True):
    """A scenario's `[scenario]` section."""

    players: Literal[2, 3, 4] = 2
    invasions: Annotated[tuple[Invasion, ...], Meta(max_length=35)] = ()


class Stop(Struct, frozen=True):
    """A location entered on the way, with all that has been spent by then. A rider has still to detrain."""

    name: str
    quarters: int
    by_rail: bool = False


class Trip(Struct, frozen=True):
    """The last move, while it may yet be given another path."""

    names: tuple[str, ...]
    from_mm: Point
    way: tuple[Stop, ...]
    from_train: bool = False


class Rules(Struct, frozen=True):
    plan: Plan
    players: int
    step: str = "plan"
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


STEPS = {
    "plan": Step(0, "Invasion tile", ALLIED),
    "set-up-german": Step(0, "German counters", GERMAN),
    "set-up-ftp": Step(0, "FTP counters", FTP),
    "set-up-ffi": Step(0, "FFI counters", FFI),
    "placement": Step(1, "Allied placement", ALLIED),
    "espionage": Step(2, "Espionage", ALLIED),
    "operations-allied": Step(3, "Allied operations", ALLIED),
    "operations-ffi": Step(4, "FFI operations", FFI),
    "operations-ftp": Step(5, "FTP operations", FTP),
    **{f"tiles-{side}": Step(6, f"Tiles: {name}", side) for side, name in book.SIDES.items()},
    "operations-german": Step(7, "German operations", GERMAN),
    "interrogation": Step(8, "Interrogation", GERMAN),
    "recruitment-ffi": Step(9, "FFI recruitment", FFI),
    "recruitment-ftp": Step(9, "FTP recruitment", FTP),
}


def phasing(state: GameState) -> str:
    return STEPS[state.rules.step].side


def is_in(state: GameState, step: str) -> bool:
    """Whether the step is of this sort, such as "operations"."""
    return state.stage == "play" and state.rules.step.startswith(step)


def seat_of(state: GameState, side: str) -> str:
    return ALLIED if state.rules.players < {FFI: 3, FTP: 4}.get(side, 0) else side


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


def kind_of(state: GameState, figure: Figure) -> str:
    return profile_of(state, figure).kind or ""


def of_kind(state: GameState, figures: Iterable[Figure], *kinds: str) -> list[Figure]:
    return [figure for figure in figures if kind_of(state, figure) in kinds]


def is_german(figure: Figure) -> bool:
    return figure.side == GERMAN


def is_face_down(figure: Figure) -> bool:
    return not is_german(figure) and not figure.count(FACE_UP)


def enemies_in(state: GameState, name: str, of_germans: bool) -> list[Figure]:
    """A fort is a marker, and holds nothing."""
    return [f for f in counters_in(state, name) if is_german(f) != of_germans and kind_of(state, f) != "fort"]


def top_level(state: GameState, at_mm: Point) -> int:
    return max((figure.count(LEVEL) for figure in state.figures.values() if figure.at_mm == at_mm), default=0)


def new_figure(state: GameState, profile: str, at_mm: Point) -> Figure:
    known = catalogue(state.homebrew).profiles[profile]
    name = unused_name(profile, state.figures, bare=known.count == 1)
    return Figure(name, profile, known.side or GERMAN, at_mm, BASE_MM, counters={LEVEL: top_level(state, at_mm) + 1})


def in_pool(state: GameState, profile: str) -> int | None:
    """None while the size of the set is unknown."""
    whole, rules = catalogue(state.homebrew).profiles[profile].count, state.rules
    out = [*(figure.profile for figure in state.figures.values()), *rules.captured, *rules.lost]
    return None if whole is None else max(whole - out.count(profile), 0)


def origin(state: GameState, section: str, name: str, key: str) -> str:
    """Whose number it is: "ours", "yours" or "book"."""
    entry = state.homebrew.get(section, {}).get(name, {})
    if entry.get(key) is None:
        return "book"
    return "ours" if entry.get("ours") and key not in state.learned.get(section, {}).get(name, {}) else "yours"


def ask_for(ctx: GameContext, figure: Figure, key: str) -> None:
    question = f"{figure.profile}: enter its {book.NUMBERS[key].lower()}."
    number = ctx.enter(question, 0, 24, seat=seat_of(ctx.state, figure.side), figure=figure.name, default=1)
    learn(ctx.state, "profiles", figure.profile, key, number)


def quarters_left(state: GameState, figure: Figure) -> int | None:
    allowance = profile_of(state, figure).allowance
    return None if allowance is None else allowance * OP - state.rules.spent.get(figure.name, 0)


def points(quarters: int) -> str:
    whole, part = divmod(quarters, OP)
    return f"{whole if whole or not part else ''}{' ¼½¾'[part].strip()} OP"


def score(ctx: GameContext, track: str, amount: int) -> None:
    scores = ctx.state.rules.scores
    amend(ctx.state, scores={**scores, track: max(scores.get(track, 0) + amount, 0)})


def secret_unless(ctx: GameContext, is_open: bool) -> AbstractContextManager[None]:
    """Within it, what is said or asked is kept from the Germans, or else from nobody."""
    return ctx.hiding() if is_open else ctx.hiding(GERMAN)


def announce(ctx: GameContext, text: str, *, loud: bool = False) -> None:
    """Tell every seat, though the rule at work is a secret one."""
    with ctx.hiding():
        ctx.say(text, loud=loud)


def tell_germans(ctx: GameContext, text: str) -> None:
    """As much as they would see from across the table. The others have been told more."""
    with ctx.hiding(HOST, ALLIED, FFI, FTP):
        ctx.say(text)
