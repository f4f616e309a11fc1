"""This game's part of the state, and what its counters and notes on a figure mean."""

from collections import Counter
from itertools import count
from string import ascii_uppercase
from typing import Any

from msgspec import Struct, structs

from engine.core.play import Play
from engine.core.state import Figure, State
from engine.core.terrain import grid_of
from engine.games.twilight_world import book
from engine.games.twilight_world.book import PROFILES, WEAPONS, Weapon
from engine.geometry.grid import Square
from engine.geometry.plane import Point

WOUNDS, SPARE_AMMO = "wounds", "spare ammo"
GEAR, EMPTY, SPOTTED = "gear", "empty", "spotted"


class Rules(Struct, frozen=True):
    escapes: int = 1  # heroes who must get off the far edge
    exit_edge: str = "north"
    escaped: tuple[str, ...] = ()
    to_act: tuple[str, ...] = ()  # the side whose go it is, then any still to come this turn
    moved: dict[str, int] = {}  # movement that each hero has spent this turn
    done: tuple[str, ...] = ()  # heroes whose turn is over
    checked: tuple[str, ...] = ()  # terrain whose one spawn check is spent
    noises: tuple[Square, ...] = ()
    rising: tuple[Point, ...] = ()  # where the Blight's victims fell
    zombies_named: int = 0
    doubled_spawns: bool = False


World = State[Rules]
Go = Play[Rules]


def amend(state: World, **values: Any) -> None:
    state.rules = structs.replace(state.rules, **values)


def square_of(state: World, figure: Figure) -> Square:
    return grid_of(state.mat).square_at(figure.at_mm)


def occupants(state: World) -> dict[Square, Figure]:
    grid = grid_of(state.mat)
    return {grid.square_at(figure.at_mm): figure for figure in state.figures.values()}


def is_zombie(figure: Figure) -> bool:
    return PROFILES[figure.profile].zombie


def heroes(state: World) -> list[Figure]:
    return [figure for figure in state.figures.values() if not is_zombie(figure)]


def zombies(state: World) -> list[Figure]:
    return [figure for figure in state.figures.values() if is_zombie(figure)]


def enemies(state: World, figure: Figure) -> list[Figure]:
    return [other for other in state.figures.values() if other.side != figure.side]


def has(figure: Figure, trait: str) -> bool:
    return trait in PROFILES[figure.profile].traits


def wounds_left(figure: Figure) -> int:
    return PROFILES[figure.profile].wounds - figure.count(WOUNDS)


def wounds_to_kill(figure: Figure) -> int:
    return wounds_left(figure) + (not PROFILES[figure.profile].generic)


def is_down(figure: Figure) -> bool:
    return wounds_left(figure) <= 0


def save_against(figure: Figure, weapon: Weapon) -> int | None:
    protections = (*PROFILES[figure.profile].traits, *figure.noted(GEAR))
    return None if weapon.negates_saves else min((book.SAVES[p] for p in protections if p in book.SAVES), default=None)


def weapons(figure: Figure) -> list[Weapon]:
    """What it carries, empty or not; then a gun held as a club, and its hands."""
    carried = [WEAPONS[name] for name in dict.fromkeys(figure.noted(GEAR)) if name in WEAPONS]
    if is_zombie(figure):
        return carried
    club = [WEAPONS["Club"]] if any(weapon.club for weapon in carried) else []
    return [*carried, *club, WEAPONS["Brawling" if has(figure, "Brawler") else "Bare Hands"]]


def is_empty(figure: Figure, weapon: Weapon) -> bool:
    """With two alike, only when both are."""
    return 0 < figure.noted(GEAR).count(weapon.name) <= figure.noted(EMPTY).count(weapon.name)


def without_one(figure: Figure, note: str, entry: str) -> Figure:
    return figure.noting(note, tuple((Counter(figure.noted(note)) - Counter([entry])).elements()))


def new_figure(state: World, profile: str, at_mm: Point) -> Figure:
    numbers = PROFILES[profile]
    if numbers.zombie:
        kind = "Zombie" if profile == book.MINION else profile
        names = (f"{kind} {letters(index)}" for index in count(state.rules.zombies_named))
    else:
        names = (profile if index == 1 else f"{profile} {index}" for index in count(1))
    name = next(name for name in names if name not in state.figures)
    reloads = any(WEAPONS[item].runs_out or WEAPONS[item].one_shot for item in numbers.gear if item in WEAPONS)
    side = book.ZOMBIES if numbers.zombie else book.HEROES
    counters = {SPARE_AMMO: 1} if reloads else {}
    return Figure(name, profile, side, at_mm, book.BASE_MM, counters=counters, notes={GEAR: numbers.gear})


def letters(index: int) -> str:
    """A to Z, then AA. Zombies are lettered, since their orders are numbered."""
    return (letters(index // 26 - 1) if index >= 26 else "") + ascii_uppercase[index % 26]
