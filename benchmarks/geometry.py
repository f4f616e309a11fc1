"""How long free-ground geometry takes on a 48" table with 30 pieces of terrain and 100 zombies.

    python -m benchmarks.geometry

In a turn each zombie, nearest first, tests its sight of four heroes and walks 4" toward one. The zombies start
scattered, and end as mobs. Times are processor time; the terrain is prepared beforehand.
"""

import random
import statistics
import time
from collections import defaultdict
from collections.abc import Callable
from typing import Any, TypeVar

import shapely
from shapely import affinity
from shapely.geometry.base import BaseGeometry

from engine.geometry.bases import Base, gap_mm
from engine.geometry.free.ground import Ground
from engine.geometry.free.sight import Walls

SIDE_MM, PIECES, ZOMBIES, TABLES, TURNS = 1219, 30, 100, 5, 8
RADIUS_MM, MOVE_MM = 12.5, 101.6
BUILDING = shapely.box(0, 0, 160, 120) - shapely.box(5, 5, 155, 115) - shapely.box(60, -1, 100, 6)
CAR, WALL, RUBBLE, FENCE = (shapely.box(0, 0, *size) for size in ((100, 45), (140, 6), (90, 70), (120, 10)))
KINDS = (BUILDING, CAR, RUBBLE, WALL, CAR, FENCE)

Result = TypeVar("Result")
TIMES_MS: dict[str, list[float]] = defaultdict(list)


def timed(task: str, work: Callable[..., Result], *arguments: Any, **options: Any) -> Result:
    began = time.process_time()
    result = work(*arguments, **options)
    TIMES_MS[task].append(1000 * (time.process_time() - began))
    return result


def terrain(luck: random.Random) -> tuple[list[BaseGeometry], list[BaseGeometry]]:
    solid, rough = list[BaseGeometry](), list[BaseGeometry]()
    while (count := len(solid) + len(rough)) < PIECES:
        kind = KINDS[count % len(KINDS)]
        turned = affinity.rotate(kind, luck.choice([0, luck.uniform(0, 360)]))
        piece = affinity.translate(turned, luck.uniform(0, SIDE_MM - 160), luck.uniform(0, SIDE_MM - 160))
        if not any(piece.convex_hull.intersects(other.convex_hull) for other in solid + rough):
            (rough if kind in (RUBBLE, FENCE) else solid).append(piece)
    return solid, rough


def zombie_turn(ground: Ground, walls: Walls, heroes: list[Base], zombies: list[Base]) -> None:
    zombies.sort(key=lambda zombie: min(gap_mm(zombie, hero) for hero in heroes))
    for index, zombie in enumerate(zombies):
        others = zombies[:index] + zombies[index + 1 :]
        rest = {hero: others + [h for h in heroes if h != hero] for hero in heroes}
        seen = [hero for hero in heroes if timed("a sight test", walls.sight_line, zombie, hero, rest[hero])]
        prey = min(seen or heroes, key=lambda hero: gap_mm(zombie, hero))
        route = timed("an approach", ground.approach, zombie.centre_mm, prey, rest[prey], horizon_mm=MOVE_MM)
        route = route or ground.straight(zombie.centre_mm, prey.centre_mm, others + heroes)
        zombies[index] = zombie._replace(centre_mm=route.after(MOVE_MM))


def play(seed: int) -> None:
    luck = random.Random(seed)
    solid, rough = terrain(luck)
    ground = timed("preparing a ground", Ground, shapely.box(0, 0, SIDE_MM, SIDE_MM), solid, rough, RADIUS_MM)
    walls, bases = Walls(solid), list[Base]()
    while len(bases) < 4 + ZOMBIES:
        low, high = (450, 770) if len(bases) < 4 else (0, SIDE_MM)
        if ground.fits(at_mm := (luck.uniform(low, high), luck.uniform(low, high)), bases):
            bases.append(Base(at_mm, RADIUS_MM))
    heroes, zombies = bases[:4], bases[4:]
    for turn in range(TURNS):
        for hero in heroes:
            others = zombies + [other for other in heroes if other != hero]
            timed('the area of a 7" move', ground.reach, hero.centre_mm, 177.8, others)
        crowd = "scattered" if turn < 2 else "closing in" if turn < 5 else "mobbing"
        timed(f"a turn, {crowd}", zombie_turn, ground, walls, heroes, zombies)


def main() -> None:
    for seed in range(TABLES):
        play(seed)
    print(f"{'ms':24}{'median':>9}{'mean':>9}{'worst':>9}")
    for task, times in TIMES_MS.items():
        print(f"{task:24}{statistics.median(times):9.2f}{statistics.mean(times):9.2f}{max(times):9.2f}")


if __name__ == "__main__":
    main()
