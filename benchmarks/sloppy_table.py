"""The real table of the sloppy-hand trial: what stands where, whatever the game believes."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from engine.core.game import Game
from engine.core.state import Figure
from engine.core.sync.cast import kind_of
from engine.core.sync.miniatures import NEVER, pair
from engine.geometry.plane import Point
from storage.shapes import Mat

HAND_OFF_MM, AGREED_MM, MOST_DICE = 5.0, 22.0, 4


@dataclass(eq=False)
class Thing:
    """A miniature, or with no `kind` a die."""

    kind: tuple[str, str] | None
    at_mm: Point
    base_mm: float
    colour_rgb: tuple[int, int, int]
    is_casualty: bool = False  # and left standing

    def covers(self, at_mm: Point) -> bool:
        return math.dist(self.at_mm, at_mm) < 0.7 * self.base_mm


def near(luck: random.Random, at_mm: Point, mean_mm: float) -> Point:
    spread_mm = mean_mm / math.sqrt(math.pi / 2)
    return round(luck.gauss(at_mm[0], spread_mm), 1), round(luck.gauss(at_mm[1], spread_mm), 1)


class Tabletop:
    def __init__(self, game: Game[Any], mat: Mat, luck: random.Random, figures: Sequence[Figure]) -> None:
        self._game, self._mat, self._luck = game, mat, luck
        self.things = [self._from_the_box(figure) for figure in figures]

    def put(self, thing: Thing | None, figure: Figure, at_mm: Point, off_mm: float = HAND_OFF_MM) -> None:
        """Put a miniature down for a figure, or with none one from the box. Dice and casualties make way."""
        if thing is None or thing not in self.things:
            self.things.append(thing := self._from_the_box(figure))
        thing.kind, thing.at_mm, thing.is_casualty = kind_of(self._game, figure), near(self._luck, at_mm, off_mm), False
        self.things = [one for one in self.things if (one.kind and not one.is_casualty) or not one.covers(at_mm)]

    def take_off(self, thing: Thing | None) -> None:
        self.things = [one for one in self.things if one is not thing]

    def throw_a_die(self) -> None:
        dice = [thing for thing in self.things if not thing.kind]
        self.things = [thing for thing in self.things if thing not in dice[:-MOST_DICE]]
        if at_mm := self.room_near(self._luck.choice(self.things).at_mm, 80.0):
            self.things.append(Thing(None, at_mm, 25.0, _any_colour(self._luck)))

    def room_near(self, at_mm: Point, mean_mm: float) -> Point | None:
        x_mm, y_mm = near(self._luck, at_mm, mean_mm)
        is_free = all(math.dist((x_mm, y_mm), thing.at_mm) > thing.base_mm for thing in self.things)
        return (x_mm, y_mm) if is_free and 0 < x_mm < self._mat.width_mm and 0 < y_mm < self._mat.depth_mm else None

    def is_for(self, thing: Thing | None, figure: Figure) -> bool:
        return thing is not None and thing.kind == kind_of(self._game, figure)

    def at(self, at_mm: Point) -> Thing | None:
        thing = min(self.things, key=lambda thing: math.dist(thing.at_mm, at_mm), default=None)
        return thing if thing and thing.covers(at_mm) else None

    def nearest(self, figure: Figure, at_mm: Point, but: Sequence[Thing | None] = ()) -> Thing | None:
        """Find the miniature that a player would pick up for a figure there: the nearest like one, or a reused one."""
        free = [t for t in self.things if t.kind and t not in but and (self.is_for(t, figure) or t.covers(at_mm))]
        return min(free, key=lambda t: math.dist(t.at_mm, at_mm) + (0 if self.is_for(t, figure) else 40), default=None)

    def agrees_with(self, figures: Sequence[Figure], *, has_fallen: bool) -> bool:
        """Say whether each figure has a like miniature on its place, and none is spare but those just fallen."""

        def cost(figure: Figure, thing: Thing) -> float:
            away_mm = math.dist(figure.at_mm, thing.at_mm)
            return away_mm if self.is_for(thing, figure) and away_mm <= AGREED_MM else NEVER

        used = [thing for _, thing in pair(figures, self.things, cost)]
        spare = (thing for thing in self.things if thing.kind and thing not in used)
        return len(used) == len(figures) and all(thing.is_casualty and has_fallen for thing in spare)

    def _from_the_box(self, figure: Figure) -> Thing:
        """Heroes and dice have any colour, so two may be alike. Zombies of a kind are painted much the same."""
        kind, luck = kind_of(self._game, figure), self._luck
        paint = _any_colour(random.Random(str(kind)) if kind[1] else luck)
        red, green, blue = (round(value * luck.uniform(0.9, 1.1)) for value in paint)
        return Thing(kind, near(luck, figure.at_mm, HAND_OFF_MM / 2), figure.base_mm, (red, green, blue))


def _any_colour(luck: random.Random) -> tuple[int, int, int]:
    return luck.randint(50, 220), luck.randint(50, 220), luck.randint(50, 220)
