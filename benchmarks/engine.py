"""How long Twilight World's engine takes on a 48x48 board with 30 pieces of terrain.

    python -m benchmarks.engine

Each figure is the median over boards made from different seeds, each asked once, so that no answer comes from a cache.
Only the board's own graph of steps, made once for a game, is ready beforehand.
"""

import random
import statistics
import time
from collections.abc import Callable
from typing import Any

import msgspec

from engine.core.action import Action, Question
from engine.core.position import Placement, Position
from engine.core.scenario.loading import set_out
from engine.core.session.step import step
from engine.core.state import State, amend
from engine.games import find
from engine.games.twilight_world.rules.board import board_of
from storage.shapes import Mat, Terrain

GAME = find("twilight-world")
SIDE, PIECES, BOARDS = 48, 30, 9
KINDS = {"building": (5, 4), "wall": (4, 1), "hedge": (1, 4), "vehicle": (3, 2), "tree": (1, 1), "rubble": (2, 2)}
HEROES = ("Grant", "Kat", "Ken", "Jess")


def crowded_board(seed: int, zombies: int) -> State[Any]:
    luck = random.Random(seed)
    middle = [(SIDE // 2 + 2 * index - 3, SIDE // 2) for index in range(len(HEROES))]
    taken, terrain = set(middle), list[Terrain]()
    while len(terrain) < PIECES:
        kind = list(KINDS)[len(terrain) % len(KINDS)]
        (columns, rows), left, bottom = KINDS[kind], luck.randrange(SIDE - 5), luck.randrange(SIDE - 5)
        squares = tuple((left + column, bottom + row) for column in range(columns) for row in range(rows))
        if taken.isdisjoint(squares):
            taken.update(squares)
            terrain.append(Terrain(kind, squares=squares))
    free = [(column, row) for column in range(SIDE) for row in range(SIDE) if (column, row) not in taken]
    figures = [Placement(name, square=square) for name, square in zip(HEROES, middle, strict=True)]
    figures += [Placement("Zombie", f"z{number}", square) for number, square in enumerate(luck.sample(free, zombies))]
    state = set_out(
        GAME, Position(GAME.id, Mat(SIDE * 25.4, SIDE * 25.4, 25.4), (*terrain,), (*figures,)), "board", seed
    )
    state.stage, state.turn = "play", 1
    amend(state, to_act=("heroes", "zombies"), side_begun=True, noises=(middle[0],))
    board = board_of(state)
    assert board.steps and board.proximity_zones and board.indoors
    return state


TASKS: dict[str, Callable[[State[Any]], object]] = {
    "a zombie turn": lambda state: step(GAME, state, Action("end-turn")),
    "one shot ruled": lambda state: GAME.combat.rule_shot(
        state, state.figures["Grant"], state.figures["z0"], "Machinegun"
    ),
    "a hero's overlay, as JSON": lambda state: msgspec.json.encode(
        GAME.presenter.focus(state, "host", Question("Grant"))
    ),
}


def median_ms(task: Callable[[State[Any]], object], zombies: int) -> float:
    times_ms = []
    for seed in range(BOARDS):
        state = crowded_board(seed, zombies)
        began_s = time.process_time()
        task(state)
        times_ms.append((time.process_time() - began_s) * 1000)
    return statistics.median(times_ms)


def main() -> None:
    print(f"{'CPU time':28}{'100 zombies':>12}{'1,000':>12}{'growth':>9}")
    for name, task in TASKS.items():
        few_ms, many_ms = median_ms(task, 100), median_ms(task, 1000)
        print(f"{name:28}{few_ms:9.1f} ms{many_ms:9.1f} ms{many_ms / few_ms:8.1f}x")


if __name__ == "__main__":
    main()
