"""Preview a hero's risks: where zombies can reach, which checks a move sets off, and who would hear a shot."""

from fractions import Fraction

from engine.core.state import Figure
from engine.core.view import Shape
from engine.core.words import counted, percent
from engine.games.twilight_world.data import book
from engine.games.twilight_world.rules.board import board_of
from engine.games.twilight_world.state import SPOTTED, GameState, move_of, people, square_of, zombies
from engine.geometry.plane import rings
from engine.geometry.square.grid import Square, squares_apart

LISTENERS_DRAWN = 30


def zombie_reach(state: GameState, hero: Figure) -> list[Square]:
    """Return the squares that zombies could move to next turn, ignoring zombies too far away to matter to `hero`."""
    board, start = board_of(state), square_of(state, hero)
    horde = [z for z in zombies(state) if squares_apart(start, square_of(state, z)) <= move_of(hero) + move_of(z) + 1]
    barred, reached = [square_of(state, figure) for figure in people(state)], set[int]()
    for move in {move_of(zombie) for zombie in horde}:
        costs = board.steps.costs_from(
            [square_of(state, zombie) for zombie in horde if move_of(zombie) == move], barred
        )
        reached.update((costs <= move).nonzero()[0].tolist())
    return [board.grid.squares[index] for index in sorted(reached)]


def threat_shapes(state: GameState, hero: Figure) -> tuple[Shape, ...]:
    squares = zombie_reach(state, hero)
    return (Shape("threat", rings(board_of(state).grid.area(squares))),) if squares else ()


def checks_set_off(state: GameState, squares: list[Square]) -> dict[str, list[Square]]:
    """Return each spawn check that is still to be made, with those of `squares` that would set it off."""
    if book.NO_ZOMBIES in state.switches:
        return {}
    board, rules = board_of(state), state.rules
    zones = {name: zone for name, zone in board.proximity_zones.items() if name not in rules.checked}
    zones |= {f"inside {name}": inside for name, inside in board.buildings.items() if name not in rules.entered}
    return {name: near for name, zone in zones.items() if (near := [square for square in squares if square in zone])}


def check_shapes(state: GameState, checks: dict[str, list[Square]]) -> tuple[Shape, ...]:
    squares = {square for near in checks.values() for square in near}
    return (Shape("spawn", rings(board_of(state).grid.area(squares)), label="Spawn check"),) if squares else ()


def noise_preview(state: GameState, dice: int) -> tuple[tuple[str, ...], tuple[Shape, ...]]:
    """Return the lines and shapes that show who would hear an attack.

    Noise carries across the whole table, but only zombies that have spotted nobody follow it.
    """
    if book.NO_ZOMBIES in state.switches:
        return (), ()
    idle = [zombie for zombie in zombies(state) if not zombie.noted(SPOTTED)]
    heard = f"{counted(len(idle), 'idle zombie')} would hear it and come" if idle else "No idle zombie would hear it"
    new = percent(1 - Fraction(book.SPAWNS_ON - 1, 6) ** dice)
    shapes = tuple(Shape("noise", spot_mm=zombie.at_mm) for zombie in idle[:LISTENERS_DRAWN])
    return (f"{heard}. The chance of a new one is {new} (book).",), shapes
