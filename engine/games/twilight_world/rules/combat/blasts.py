"""Where an explosive lands, whom it catches, and the odds."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from itertools import product

from engine.core.state import Figure
from engine.core.terrain import Feature
from engine.games.twilight_world.data.book import EIGHTHS_LEFT_BY_ROLL, Weapon
from engine.games.twilight_world.rules.board import Board, board_of
from engine.games.twilight_world.rules.combat.armament import save_against
from engine.games.twilight_world.rules.combat.dice import Blow, Throw, blow_chance, read_throw, throw_odds
from engine.games.twilight_world.rules.combat.shots import Shot
from engine.games.twilight_world.state import GameState, is_aboard, square_of, wounds_to_kill
from engine.geometry.square.grid import COMPASS, Square, bearing, squares_apart

Landing = tuple[Square, bool]  # where it bursts, and whether the attack rolled a double 6


@lru_cache(maxsize=1024)
def footprint(board: Board, centre: Square, radius: int) -> dict[Square, list[Feature]]:
    """Return each square in the blast's radius, with the terrain that shields it. An unshielded square is caught."""
    squares = board.grid.around(centre, radius)
    return dict(zip(squares, board.shields(centre, squares), strict=True))


@lru_cache(maxsize=1024)
def deviate(board: Board, thrower: Square, aim: Square, direction_roll: int, squares: int) -> Square:
    """Return where a stray explosive lands. It stops short of a wall or the table's edge."""
    east, north = COMPASS[(bearing(thrower, aim) + EIGHTHS_LEFT_BY_ROLL[direction_roll]) % 8]
    ahead = [(aim[0] + east * step, aim[1] + north * step) for step in range(1, squares + 1)]
    ahead = [square for square in ahead if square in board.grid]
    blocked = board.blocked([(aim, square) for square in ahead], [()] * len(ahead))
    return [aim, *ahead][[*blocked, True].index(True)]


def backfires(weapon: Weapon, throw: Throw) -> bool:
    return weapon.kind == "explosive" and throw.ones >= 3


def blast_blow(faces: Iterable[int], weapon: Weapon, *, central: bool, critical: bool) -> Blow:
    return _blow(read_throw(tuple(faces), weapon.to_hit).hits, central, critical)


def _blow(hits: int, central: bool, critical: bool) -> Blow:
    return Blow(hits if central else min(hits, 1), critical)


def damage_chance(
    state: GameState, weapon: Weapon, target: Figure, wounds: int, *, central: bool, critical: bool
) -> Fraction:
    """Return the chance that a figure caught in a blast takes at least so many wounds."""
    return _damage_chance(weapon, save_against(target, weapon), wounds, central, critical, state.switches)


@lru_cache(maxsize=1024)
def _damage_chance(
    weapon: Weapon, save: int | None, wounds: int, central: bool, critical: bool, switches: tuple[str, ...]
) -> Fraction:
    throws = throw_odds(weapon.dice, weapon.to_hit).items()
    return sum(
        (p * blow_chance(_blow(t.hits, central, critical), save, wounds, switches) for t, p in throws), Fraction()
    )


def landings(state: GameState, thrower: Figure, shot: Shot, aim: Square) -> dict[Landing, Fraction]:
    """Return the chance of each place where the attack can burst. A flame that misses bursts nowhere."""
    start, weapon = square_of(state, thrower), shot.weapon
    odds: dict[Landing, Fraction] = defaultdict(Fraction)
    astray = Fraction()
    for throw, chance in throw_odds(weapon.dice, shot.needs).items():
        if backfires(weapon, throw):
            odds[start, throw.critical] += chance
        elif throw.hits:
            odds[aim, throw.critical] += chance
        elif weapon.kind == "explosive":
            astray += chance
    if astray:
        for (direction, squares), ways in Counter((a + b, c + 1) for a, b, c in product(range(1, 7), repeat=3)).items():
            odds[deviate(board_of(state), start, aim, direction, squares), False] += astray * Fraction(ways, 216)
    return odds


def blast_chance(
    state: GameState, weapon: Weapon, odds: dict[Landing, Fraction], target: Figure, wounds: int = 0
) -> Fraction:
    """Return the chance of so many wounds (by default, of a kill) over every landing, including stray ones."""
    wounds = wounds or wounds_to_kill(state, target)
    square, total = square_of(state, target), Fraction()
    for (centre, critical), chance in odds.items():
        near = squares_apart(centre, square) <= weapon.radius and not is_aboard(target)
        if near and not footprint(board_of(state), centre, weapon.radius)[square]:
            total += chance * damage_chance(state, weapon, target, wounds, central=centre == square, critical=critical)
    return total
