"""Read a throw of dice, and compute its exact odds. Play and the odds share these functions, so they agree."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import product
from math import comb, prod
from typing import NamedTuple, cast

import icepool

from engine.games.twilight_world.data.book import ONE_WOUND, ROLL_SINGLY, SAVE_PER_HIT

AUTOMATIC_HIT = 1  # no other To Hit is below 2, since a natural 1 misses


class Throw(NamedTuple):
    dice: int  # those that count
    hits: int
    critical: bool
    ones: int


class Blow(NamedTuple):
    """The hits on one figure, before its save."""

    hits: int
    critical: bool = False


def read_throw(faces: Sequence[int], needs: int, switches: Collection[str] = (), fumbles: bool = False) -> Throw:
    """Read an attack's dice. One that `fumbles`, as in melee, misses altogether on a double 1."""
    if ROLL_SINGLY in switches and faces.count(1) >= 2:
        faces = faces[: faces.index(1, faces.index(1) + 1) + 1]
    if fumbles and faces.count(1) >= 2:
        return Throw(len(faces), 0, False, faces.count(1))
    critical = faces.count(6) >= 2
    return Throw(len(faces), max(sum(face >= needs for face in faces), critical), critical, faces.count(1))


def saves_due(blow: Blow, switches: Collection[str]) -> int:
    if not (blow.hits or blow.critical):
        return 0
    return max(blow.hits, 1) if SAVE_PER_HIT in switches else 1


def wounds_from(blow: Blow, failed_saves: int, switches: Collection[str]) -> int:
    if not failed_saves:
        return 0
    hits = min(blow.hits, failed_saves) if SAVE_PER_HIT in switches else blow.hits
    return (min(hits, 1) if ONE_WOUND in switches else hits) + blow.critical


@lru_cache(maxsize=1024)
def throw_odds(dice: int, needs: int, switches: tuple[str, ...] = (), fumbles: bool = False) -> dict[Throw, Fraction]:
    odds: dict[Throw, Fraction] = defaultdict(Fraction)
    for faces, ways in _throws(dice, needs, in_order=ROLL_SINGLY in switches):
        odds[read_throw(faces, needs, switches, fumbles)] += Fraction(ways, 6**dice)
    return dict(odds)


def chance(dice: int, needs: int, test: Callable[[Throw], object], switches: tuple[str, ...] = ()) -> Fraction:
    return sum((odds for throw, odds in throw_odds(dice, needs, switches).items() if test(throw)), Fraction())


@lru_cache(maxsize=4096)
def blow_chance(blow: Blow, save: int | None, wounds: int, switches: tuple[str, ...]) -> Fraction:
    """Return the chance that a blow causes at least so many wounds."""
    due, fails = saves_due(blow, switches), Fraction(save - 1 if save else 6, 6)
    enough = (failed for failed in range(due + 1) if wounds_from(blow, failed, switches) >= wounds)
    return sum((comb(due, failed) * fails**failed * (1 - fails) ** (due - failed) for failed in enough), Fraction())


@lru_cache(maxsize=4096)
def attack_chance(
    attacks: tuple[tuple[int, int], ...], save: int | None, wounds: int, switches: tuple[str, ...], fumbles: bool
) -> Fraction:
    """Return the chance of at least so many wounds in all. Each attack is its dice and its To Hit."""
    if wounds <= 0 or not attacks:
        return Fraction(wounds <= 0)
    throws = throw_odds(*attacks[0], switches, fumbles).items()
    at_least = [
        sum((odds * blow_chance(Blow(t.hits, t.critical), save, n, switches) for t, odds in throws), Fraction())
        for n in range(wounds + 1)
    ]
    rest = (attack_chance(attacks[1:], save, wounds - n, switches, fumbles) for n in range(wounds))
    return sum(((at_least[n] - at_least[n + 1]) * odds for n, odds in enumerate(rest)), at_least[wounds])


def _throws(dice: int, needs: int, *, in_order: bool) -> Iterator[tuple[tuple[int, ...], int]]:
    """Yield each throw with its number of ways. Equivalent faces are merged, so that eight dice stay quick."""
    middle_faces = [5 if face >= needs else 2 for face in range(2, 6)]
    die: icepool.Die[int] = icepool.Die([1, *middle_faces, 6])
    if in_order:
        ways = dict(die.items())
        return ((faces, prod(ways[face] for face in faces)) for faces in product(ways, repeat=dice))
    return iter(cast("icepool.Die[tuple[int, ...]]", die.pool(dice).expand()).items())
