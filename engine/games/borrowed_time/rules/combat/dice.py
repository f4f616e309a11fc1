"""Pools of dice, their Heat, and their exact odds."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

import icepool

from engine.core.kit.free_ground import TOUCH_MM, apart_mm
from engine.core.state import Figure, Option
from engine.games.borrowed_time.data.book import SUCCESS
from engine.games.borrowed_time.state import GameContext, add_heat, can_use, items, profile_of, spend, standing
from engine.geometry.plane import INCH_MM

GRIP_MM = 6 * INCH_MM
_HIT: icepool.Die[int] = icepool.Die([int(face >= SUCCESS) for face in range(1, 7)])


def successes(faces: Sequence[int]) -> int:
    return sum(face >= SUCCESS for face in faces)


def pool(ctx: GameContext, kind: str, label: str, dice: int) -> tuple[int, ...]:
    return ctx.roll(kind, label, dice, needs=SUCCESS) if dice > 0 else ()


def with_reroll(ctx: GameContext, kind: str, label: str, faces: Sequence[int]) -> tuple[int, ...]:
    """The lowest die is rolled again, since a 1 would also make Heat."""
    return (*sorted(faces)[1:], *pool(ctx, kind, label, 1))


def complicate(ctx: GameContext, faces: Sequence[int]) -> None:
    ones = faces.count(1)
    add_heat(ctx, ones, "rolling a 1" if ones == 1 else "rolling 1s")


def wits_test(ctx: GameContext, figure: Figure, doing: str) -> int:
    faces = pool(ctx, "tests", f"{figure.name}'s Wits, {doing}", profile_of(ctx.state, figure).wits)
    complicate(ctx, faces)
    return successes(faces)


def guts_test(ctx: GameContext, figure: Figure, doing: str) -> bool:
    state, label = ctx.state, f"{figure.name}'s Guts, {doing}"
    dice = profile_of(state, figure).guts + ("Holy Symbol" in items(figure))
    faces = pool(ctx, "tests", label, dice)
    for leader in standing(state):
        near = leader.name != figure.name and apart_mm(leader, figure) <= GRIP_MM + state.error_mm + TOUCH_MM
        if not successes(faces) and near and can_use(state, leader, "Get a Grip!"):
            options = Option("Get a Grip!", "Roll the test again. Once a round"), Option("Let it stand")
            if ctx.choose(f"{figure.name} has failed. Does {leader.name} step in?", options, figure=figure.name) == 0:
                spend(state, leader.name, "Get a Grip!")
                faces = pool(ctx, "tests", f"{label}, again", dice)
    complicate(ctx, faces)
    return successes(faces) > 0


@lru_cache(maxsize=1024)
def chance_of(margin: int, dice: int, defence: int = 0) -> Fraction:
    """The chance that `dice` score at least `margin` more successes than `defence`."""
    return Fraction((max(dice, 0) @ _HIT - defence @ _HIT).probability(">=", margin))
