"""What is written down: the pools, the noise, the score, and the markers beside each figure."""

from typing import Literal

from msgspec import Struct

from engine.core.context import Context
from engine.core.kit.figures import horde_name, unused_name, without_one
from engine.core.kit.free_ground import TOUCH_MM, apart_mm
from engine.core.state import Figure, State, amend
from engine.games.zeds_and_ragers.data import book
from engine.games.zeds_and_ragers.data.book import Weapon
from engine.games.zeds_and_ragers.data.custom import Mission, catalogue
from engine.geometry.plane import INCH_MM, Point
from storage.shapes import Record, Spot

# Counters.
DAMAGE, COUNTDOWN, SHOTS, BLOWS, STOREYS = "damage", "countdown", "shots", "blows", "storeys climbed"
WINDOW_TURN = "began on a window in turn"
# Notes.
GEAR, USELESS, SPOTTED, DODGED, ROOF = "gear", "useless", "spotted", "dodged", "roof"
OWED, NERVE, GUARD, MARKERS = "owes a morale test", "nerve", "guard", "markers"
# Markers that last.
PRONE, MOVING, RUNNING, RIDING, WALKS = "prone", "moving", "running", "riding", "keeps to a walk"
TURNED, EAGER = "turned", "just turned"
# Markers that go with the turn.
ACTED, HAD_A_GO, MOVED, MAY_DIVE, MAY_SHIFT = "activated", "had a go", "moved", "diving", "making for cover"
FOR_A_TURN = (ACTED, HAD_A_GO, MOVED, MAY_DIVE, MAY_SHIFT)
# What a failed morale test leaves.
FIRM, PINNED, RETIRING, RETREATING, BROKEN = "gone firm", "pinned", "retiring", "retreating", "broken"


class Noise(Record, frozen=True):
    at_mm: Spot
    volume: Literal["LOUD", "VERY LOUD"] = "LOUD"


class Plan(Mission, frozen=True):
    """A position file's `[scenario]`."""

    noise: tuple[Noise, ...] = ()
    zombie_ap: int | None = None  # for `ask enemy`, in place of the 3d6


class Dropped(Struct, frozen=True):
    item: str
    at_mm: Point


class Activation(Struct, frozen=True):
    name: str = ""
    spent: int = 0
    trail_mm: float = 0.0  # its move so far, which a hand may make in several hops
    trail_points: int = 0
    defended: tuple[str, ...] = ()  # those who have had their one Parry or Dodge
    has_dodged: bool = False


class Rules(Struct, frozen=True):
    plan: Plan
    phase: Literal["upkeep", "survivors", "zombies", "last-zombies"] = "upkeep"
    side: str = ""  # the player whose go it is
    pools: dict[str, int] = {}  # AP, by side
    active: Activation = Activation()
    noise: tuple[Noise, ...] = ()
    dropped: tuple[Dropped, ...] = ()
    searched: tuple[int, ...] = ()  # among the marks
    opened: tuple[str, ...] = ()
    score: dict[str, int] = {}
    resources: dict[str, int] = {}
    zombies_named: int = 0


GameState = State[Rules]
GameContext = Context[Rules]


def pool(state: GameState, side: str) -> int:
    return state.rules.pools.get(side, 0)


def add_to_pool(state: GameState, side: str, points: int) -> None:
    amend(state, pools={**state.rules.pools, side: max(pool(state, side) + points, 0)})


def add_score(state: GameState, side: str, points: int) -> None:
    amend(state, score={**state.rules.score, side: max(state.rules.score.get(side, 0) + points, 0)})


def make_noise(ctx: GameContext, at_mm: Point, volume: Literal["none", "LOUD", "VERY LOUD"]) -> None:
    if volume != "none" and Noise(at_mm, volume) not in ctx.state.rules.noise:
        amend(ctx.state, noise=(*ctx.state.rules.noise, Noise(at_mm, volume)))
        ctx.say(f"That is {volume}.")


def is_zombie(figure: Figure) -> bool:
    return figure.profile in book.UNDEAD


def zombies(state: GameState) -> list[Figure]:
    return [figure for figure in state.figures.values() if figure.profile in book.UNDEAD]


def survivors(state: GameState, side: str | None = None) -> list[Figure]:
    return [f for f in state.figures.values() if f.profile not in book.UNDEAD and side in (None, f.side)]


def player_sides(state: GameState) -> list[str]:
    """In the order of play."""
    return sorted({figure.side for figure in survivors(state)}, key=lambda side: (side != book.SURVIVORS, side))


def are_foes(one: Figure, other: Figure) -> bool:
    return is_zombie(one) != is_zombie(other) or (one.side != other.side and not is_zombie(one))


def foes(state: GameState, figure: Figure) -> list[Figure]:
    return survivors(state) if is_zombie(figure) else [f for f in state.figures.values() if are_foes(figure, f)]


def is_within(state: GameState, one: Figure, other: Figure, inches: float) -> bool:
    """The limit counts, and so does what the camera cannot tell from it."""
    return apart_mm(one, other) <= inches * INCH_MM + state.error_mm + TOUCH_MM


def has(figure: Figure, marker: str) -> bool:
    return marker in figure.noted(MARKERS)


def mark(state: GameState, name: str, *markers: str, off: tuple[str, ...] = ()) -> Figure:
    figure = state.figures[name]
    now = tuple(sorted({*figure.noted(MARKERS)} - {*off} | {*markers}))
    return figure if now == figure.noted(MARKERS) else state.put(figure.noting(MARKERS, now))


def note(state: GameState, name: str, key: str, entry: str) -> Figure:
    figure = state.figures[name]
    return state.put(figure.noting(key, tuple(dict.fromkeys((*figure.noted(key), entry)))))


def strike(state: GameState, name: str, key: str, entry: str) -> Figure:
    """Cross one such entry off."""
    return state.put(without_one(state.figures[name], key, entry))


def set_count(state: GameState, name: str, counter: str, value: int) -> Figure:
    figure = state.figures[name]
    return (
        figure if figure.count(counter) == value else state.put(figure.adding(counter, value - figure.count(counter)))
    )


def nerve(figure: Figure) -> str:
    return "".join(figure.noted(NERVE))


def level_of(state: GameState, figure: Figure) -> str:
    """A Survivor's experience, or a zombie's kind."""
    return figure.profile if is_zombie(figure) else catalogue(state.homebrew).profiles[figure.profile].level


def weapons(state: GameState, figure: Figure) -> list[Weapon]:
    """Those that it carries, working or not. Bare hands come last, if nothing else will do for melee."""
    if is_zombie(figure):
        return [book.BITE]
    known = catalogue(state.homebrew).weapons
    carried = [known[item] for item in dict.fromkeys(figure.noted(GEAR)) if item in known and item != book.UNARMED]
    armed = any(each.kind == "melee" and each.name not in figure.noted(USELESS) for each in carried)
    return carried if armed else [*carried, known[book.UNARMED]]


def new_figure(state: GameState, profile: str, at_mm: Point) -> Figure:
    if profile in book.UNDEAD:
        return Figure(horde_name(state, profile, state.rules.zombies_named), profile, book.ZOMBIES, at_mm, book.BASE_MM)
    name, gear = unused_name(profile, state.figures), catalogue(state.homebrew).profiles[profile].gear
    return Figure(name, profile, book.SURVIVORS, at_mm, book.BASE_MM, notes={GEAR: gear})
