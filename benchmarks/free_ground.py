"""How long Borrowed Time's engine takes on a 48" table with 30 pieces of terrain and 100 zombies.

    python -m benchmarks.free_ground

Each figure is over tables made from different seeds, each asked once, so that no answer comes from a cache. Only what
is built once for a game's terrain is ready beforehand. The Survivors cannot be felled, so that every zombie acts.
"""

import random
import statistics
import time
from collections.abc import Callable
from typing import Any

import msgspec
import shapely
from shapely import affinity

from engine.core.action import Action, Question
from engine.core.position import Mark, Placement, Position
from engine.core.scenario.loading import set_out
from engine.core.session.step import step
from engine.core.state import State
from engine.games import find
from engine.games.borrowed_time.rules import board
from engine.games.borrowed_time.state import zombies
from storage.shapes import Mat, Terrain

GAME = find("borrowed-time")
SIDE_MM, PIECES, ZOMBIES, TABLES = 1219.2, 30, 100, 9
SIZES_MM = {
    "building": (150, 110),
    "vehicle": (110, 45),
    "wall": (120, 8),
    "fence": (100, 5),
    "dumpster": (55, 32),
    "rubble": (90, 70),
}
MIX = (*["Shambler"] * 15, "Horde", "Brute", "Hunter", "Screamer", "Bloater")
HERO = {"move": 5, "fight": 10, "wounds": 20, "shoot": 4, "gear": ["Pistol"]}
SPREADS_MM = {"scattered": 600, "in a mob": 260}


def crowded_table(seed: int, spread_mm: float) -> State[Any]:
    luck, middle_mm = random.Random(seed), SIDE_MM / 2
    taken, terrain = shapely.Point(middle_mm, middle_mm).buffer(70), list[Terrain]()
    while len(terrain) < PIECES:
        kind = list(SIZES_MM)[len(terrain) % len(SIZES_MM)]
        shape = affinity.rotate(shapely.box(0, 0, *SIZES_MM[kind]), luck.uniform(0, 180))
        shape = affinity.translate(shape, luck.uniform(40, SIDE_MM - 190), luck.uniform(40, SIDE_MM - 150))
        if not shape.intersects(taken):
            taken |= shape
            terrain.append(Terrain(kind, outline_mm=tuple(shape.exterior.coords[:-1])))
    heroes = [
        Placement("Hero", f"h{n}", at_mm=(middle_mm + 70 * (n % 2) - 35, middle_mm + 70 * (n // 2) - 35))
        for n in range(4)
    ]
    marks = (
        Mark("objective", (middle_mm, middle_mm)),
        Mark("objective", (20, 20)),
        Mark("edge-spawn", (30, middle_mm)),
    )
    position = Position(
        GAME.id, Mat(SIDE_MM, SIDE_MM), (*terrain,), (*heroes,), marks, homebrew={"profiles": {"Hero": HERO}}
    )
    state = set_out(GAME, position, "table", seed)
    while (count := len(state.figures) - len(heroes)) < ZOMBIES:
        x_mm, y_mm = (middle_mm + luck.uniform(-1, 1) * min(spread_mm, middle_mm - 26) for _ in "xy")
        zombie = GAME.rules.new_figure(state, MIX[count % len(MIX)], (x_mm, y_mm))
        if not GAME.rules.standing_room(state, zombie, zombie.at_mm):
            state.put(zombie)
    for zombie in zombies(state):
        board.walker(state, zombie)
    return step(GAME, state, Action("start"))[0]


def slowest_shot_s(state: State[Any]) -> float:
    times_s = []
    for zombie in zombies(state):
        began_s = time.process_time()
        GAME.combat.rule_shot(state, state.figures["h0"], zombie, None)
        times_s.append(time.process_time() - began_s)
    return max(times_s)


def timed(task: Callable[[State[Any]], object]) -> Callable[[State[Any]], float]:
    def run_s(state: State[Any]) -> float:
        began_s = time.process_time()
        task(state)
        return time.process_time() - began_s

    return run_s


TASKS = {
    "the zombies' turn": timed(lambda state: step(GAME, state, Action("end-turn"))),
    "the slowest of 100 shots": slowest_shot_s,
    "a Survivor's overlay, as JSON": timed(
        lambda state: msgspec.json.encode(GAME.presenter.focus(state, "host", Question("h0")))
    ),
}


def main() -> None:
    print(f"{'CPU time':44}{'median':>10}{'worst':>12}")
    for name, task in TASKS.items():
        for manner, spread_mm in SPREADS_MM.items():
            times_ms = [task(crowded_table(seed, spread_mm)) * 1000 for seed in range(TABLES)]
            print(f"{f'{name}, {manner}':44}{statistics.median(times_ms):7.1f} ms{max(times_ms):9.1f} ms")


if __name__ == "__main__":
    main()
