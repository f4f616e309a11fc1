"""The links of a route while it is being sought."""

import math
from dataclasses import dataclass
from itertools import pairwise

from engine.geometry.free.blocks import TOUCH_MM, Bend, Block, side_of
from engine.geometry.free.rough import Rough
from engine.geometry.plane import HAIR_MM, Point

TURN_ROUNDING = 1e-6
CHORD_TURN = 0.4  # radians


@dataclass(slots=True, eq=False)
class Visit:
    """An arrival at a bend: round the bend before, and then straight."""

    bend: Bend
    spin: float  # the bend's radius, negative if the route goes clockwise round it
    heading: float
    cost: float
    before: "Visit | None" = None
    turned: float = 0.0  # round the bend before
    length: float = 0.0
    most_turn: float = math.tau  # before it runs into something, or a cheaper visit takes over
    rough: Rough | None = None  # if there is any near the circle
    blockers: tuple[Block, ...] = ()  # found in its way, and so likely to be again
    wedge: tuple[float, ...] = (0.0,) * 6  # two half-planes that hold every tangent on which it can leave

    def at(self, turn: float, out: float = 1.0) -> Point:
        """Return where the route is after turning so far; `out` scales the radius."""
        heading, spin = self.heading + math.copysign(turn, self.spin), self.spin * out
        return self.bend.x + spin * math.sin(heading), self.bend.y - spin * math.cos(heading)

    def turn_to(self, heading: float) -> float:
        turn = heading - self.heading if self.spin > 0 else self.heading - heading
        return (turn + TURN_ROUNDING) % math.tau - TURN_ROUNDING

    def legs(self) -> list[tuple["Visit", "Visit", Point, Point]]:
        """List each pair of visits from the start, with the ends of the straight between them."""
        if self.before is None:
            return []
        x, y = start = self.before.at(self.turned) if self.turned >= 0 else self.before.at(0)
        end = x + self.length * math.cos(self.heading), y + self.length * math.sin(self.heading)
        return [*self.before.legs(), (self.before, self, start, end if self.bend.short_mm else self.at(0))]

    def arc_cost(self, turn: float) -> float:
        length = abs(self.spin) * turn
        if self.rough is None or length < TOUCH_MM:
            return length
        steps = math.ceil(turn / CHORD_TURN)
        chords = [side_of(*ends) for ends in pairwise(self.at(turn * step / steps) for step in range(steps + 1))]
        slowed = sum(last - first for chord in chords for first, last, *_ in self.rough.stretches(*chord))
        return length * (1 + (self.rough.cost - 1) * slowed / (steps * chords[0][4]))

    def onward(self) -> float | None:
        """Return the heading square across the edge of rough ground, if the route has just come to it from one side.

        A shortest route crosses such an edge or follows it, and never bounces back.
        """
        if self.bend.rail is None:
            return None
        _, _, east, north, _ = self.bend.rail
        closing = east * math.sin(self.heading) - north * math.cos(self.heading)
        return math.atan2(north, east) + math.copysign(math.pi / 2, closing) if abs(closing) > 1e-3 else None

    def narrow(self) -> None:
        """Narrow the wedge to the tangents on which the route can leave."""
        x, y, slack = self.bend.x, self.bend.y, self.bend.radius + HAIR_MM
        if (onward := self.onward()) is not None:
            a, b = math.cos(onward), math.sin(onward)
            self.wedge = a, b, a * x + b * y - slack, 0.0, 0.0, 0.0
        elif self.most_turn < math.pi:
            sign = math.copysign(1, self.spin)
            first, last = self.heading, self.heading + sign * self.most_turn
            a, b, d, e = -sign * math.sin(first), sign * math.cos(first), sign * math.sin(last), -sign * math.cos(last)
            self.wedge = a, b, a * x + b * y - slack, d, e, d * x + e * y - slack
