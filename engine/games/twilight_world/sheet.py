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
from engine.games.twilight_world.book import WEAPONS, Weapon
from engine.games.twilight_world.homebrew import catalogue
from engine.geometry.grid import Square
from engine.geometry.plane import Point

WOUNDS, SPARE_AMMO = "wounds", "spare ammo"
MOVE, WOUND_LIMIT = "move", "wound limit"
GEAR, TRAITS, NATURE, EMPTY, SPOTTED = "gear", "traits", "nature", "empty", "spotted"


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
    return "zombie" in figure.noted(NATURE)


def is_character(figure: Figure) -> bool:
    return "generic" not in figure.noted(NATURE)


def heroes(state: World) -> list[Figure]:
    return [figure for figure in state.figures.values() if not is_zombie(figure)]


def zombies(state: World) -> list[Figure]:
    return [figure for figure in state.figures.values() if is_zombie(figure)]


def enemies(state: World, figure: Figure) -> list[Figure]:
    return [other for other in state.figures.values() if other.side != figure.side]


def has(figure: Figure, trait: str) -> bool:
    return trait in figure.noted(TRAITS)


def wounds_left(figure: Figure) -> int:
    return figure.count(WOUND_LIMIT) - figure.count(WOUNDS)


def wounds_to_kill(figure: Figure) -> int:
    return wounds_left(figure) + is_character(figure)


def is_down(figure: Figure) -> bool:
    return wounds_left(figure) <= 0


def save_against(figure: Figure, weapon: Weapon) -> int | None:
    protections = (*figure.noted(TRAITS), *figure.noted(GEAR))
    return None if weapon.negates_saves else min((book.SAVES[p] for p in protections if p in book.SAVES), default=None)


def weapons(state: World, figure: Figure) -> list[Weapon]:
    """What it carries, empty or not; then a gun held as a club, and its hands."""
    known = catalogue(state.homebrew).weapons
    carried = [known[name] for name in dict.fromkeys(figure.noted(GEAR)) if name in known]
    if is_zombie(figure):
        return [weapon for weapon in carried if weapon.kind == "melee"] or [WEAPONS["Zombie Attacks"]]
    club = [WEAPONS["Club"]] if any(weapon.club for weapon in carried) else []
    return [*carried, *club, WEAPONS["Brawling" if has(figure, "Brawler") else "Bare Hands"]]


def is_empty(figure: Figure, weapon: Weapon) -> bool:
    """With two alike, only when both are."""
    return 0 < figure.noted(GEAR).count(weapon.name) <= figure.noted(EMPTY).count(weapon.name)


def without_one(figure: Figure, note: str, entry: str) -> Figure:
    return figure.noting(note, tuple((Counter(figure.noted(note)) - Counter([entry])).elements()))


def new_figure(state: World, profile: str, at_mm: Point) -> Figure:
    """Its numbers travel with it, so that a later change to a profile cannot rewrite a saved game."""
    known = catalogue(state.homebrew)
    numbers = known.profiles[profile]
    if numbers.zombie:
        kind = "Zombie" if profile == book.MINION else profile
        names = (f"{kind} {letters(index)}" for index in count(state.rules.zombies_named))
    else:
        names = (profile if index == 1 else f"{profile} {index}" for index in count(1))
    name = next(name for name in names if name not in state.figures)
    reloads = any(w.runs_out or w.one_shot for item in numbers.gear if (w := known.weapons.get(item)))
    counters = {MOVE: numbers.move, WOUND_LIMIT: numbers.wounds} | ({SPARE_AMMO: 1} if reloads else {})
    nature = ("zombie",) * numbers.zombie + ("generic",) * numbers.generic
    notes = {GEAR: numbers.gear, TRAITS: numbers.traits, NATURE: nature}
    side = book.ZOMBIES if numbers.zombie else book.HEROES
    return Figure(name, profile, side, at_mm, book.BASE_MM, counters=counters, notes=notes)


def letters(index: int) -> str:
    """A to Z, then AA. Zombies are lettered, since their orders are numbered."""
    return (letters(index // 26 - 1) if index >= 26 else "") + ascii_uppercase[index % 26]
