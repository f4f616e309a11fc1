"""Whether places are shut off, found without searching for a way in.

Blocks that overlap form a graph. A ring in it parts two places if it crosses the line between them an odd number of times.
"""

import math
from collections import deque
from collections.abc import Iterator, Sequence

from engine.geometry.blocks import TOUCH_MM, Block, side_of
from engine.geometry.plane import Point
from engine.geometry.room import Room

STEP_MM = 0.1


def shut_off(room: Room, start_mm: Point, places_mm: Sequence[Point]) -> bool:
    """Whether every one of some free places is out of reach."""
    x, y = start_mm
    lines = [(1 << index, to_x - x, to_y - y) for index, (to_x, to_y) in enumerate(places_mm)]

    def crossed(one: Point, other: Point) -> int:
        ax, ay, bx, by = one[0] - x, one[1] - y, other[0] - x, other[1] - y
        bits, turn = 0, ax * by - ay * bx
        for bit, dx, dy in lines:
            a, b = dx * ay - dy * ax, dx * by - dy * bx
            if (a > 0) != (b > 0) and 0 < turn / (b - a) < 1:
                bits |= bit
        return bits

    parted, everything = 0, (1 << len(lines)) - 1
    parities: dict[Block, int] = {}
    done: set[Block] = set()

    def seeds() -> Iterator[Block]:
        """A ring that parts two places must cross the line between them."""
        for index, at_mm in enumerate(places_mm):
            if not parted >> index & 1:
                cut = room.cut_by(*side_of(at_mm, start_mm))
                yield from sorted(cut, key=lambda block: block.gap(*at_mm))
            if not parted >> index & 1:
                return

    for seed in seeds():
        if seed in parities:
            continue
        parities[seed], queue = 0, deque([seed])
        while queue:
            done.add(block := queue.popleft())
            for other in room.around(block):
                if other in done or (joint := _joint(block, other)) is None:
                    continue
                parity = parities[block] ^ crossed(block.core[0], joint) ^ crossed(joint, other.core[0])
                if other not in parities:
                    parities[other] = parity
                    queue.append(other)
                parted |= parity ^ parities[other]
            if parted == everything:
                return True
    return False


def _joint(one: Block, other: Block) -> Point | None:
    """A point well inside both."""
    for block, rival in ((one, other), (other, one)):
        for at in block.core:
            if rival.gap(*at) < -TOUCH_MM:
                return at
    if one.sides or other.sides:
        if not (crossings := one.crossings(other)):
            return None
        x, y = (sum(axis) / len(crossings) for axis in zip(*crossings, strict=True))
        for block in (one, other):  # their middle may be on a face, so step inside it
            _, _, east, north, _ = side_of((x, y), block.core[0])
            at = x + STEP_MM * east, y + STEP_MM * north
            if max(one.gap(*at), other.gap(*at)) < -TOUCH_MM:
                return at
        return None
    ((x, y),), ((other_x, other_y),) = one.core, other.core
    if math.hypot(other_x - x, other_y - y) > one.radius + other.radius - 2 * TOUCH_MM:
        return None
    share = one.radius / (one.radius + other.radius)
    return x + share * (other_x - x), y + share * (other_y - y)
