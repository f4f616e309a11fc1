"""Roll pools of dice, add the Heat that they make, and work out their exact odds."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

import icepool

from engine.core.counting import Counting
from engine.core.events import Event
from engine.core.kit.ground.battlefield import TOUCH_MM, apart_mm
from engine.core.messages import CoreEvent
from engine.core.state import Figure, Option
from engine.games.borrowed_time.data.book import SUCCESS
from engine.games.borrowed_time.messages import Told
from engine.games.borrowed_time.rules.heat import add_heat
from engine.games.borrowed_time.state import GameContext, can_use, carries, profile_of, spend, standing
from engine.geometry.plane import INCH_MM

GRIP_MM = 6 * INCH_MM
_HIT: icepool.Die[int] = icepool.Die([int(face >= SUCCESS) for face in range(1, 7)])


def successes(faces: Sequence[int]) -> int:
    return sum(face >= SUCCESS for face in faces)


def roll_pool(
    ctx: GameContext, kind: str, label: Event, dice: int, by: str, counting: Counting | None = None
) -> tuple[int, ...]:
    """Roll a figure's dice. Unless `counting` says otherwise, what matters is the successes and each 1."""
    counting = counting or Counting("success", "successes", ones=tuple(range(1, dice + 1)))
    return ctx.roll(kind, label, dice, needs=SUCCESS, by=by, counting=counting) if dice > 0 else ()


def with_reroll(ctx: GameContext, kind: str, label: Event, faces: Sequence[int], by: str) -> tuple[int, ...]:
    """Roll one die again, and return all the faces. It takes the lowest, since a 1 would also make Heat."""
    return (*sorted(faces)[1:], *roll_pool(ctx, kind, label, 1, by))


def add_heat_for_ones(ctx: GameContext, faces: Sequence[int]) -> None:
    ones = faces.count(1)
    add_heat(ctx, ones, Told.CAUSE_ONES(is_single=ones == 1))


def wits_test(ctx: GameContext, figure: Figure, purpose: Event) -> int:
    label = Told.WITS_ROLL(figure=figure.name, purpose=purpose)
    faces = roll_pool(ctx, "tests", label, profile_of(ctx.state, figure).wits, figure.name)
    add_heat_for_ones(ctx, faces)
    return successes(faces)


def guts_test(ctx: GameContext, figure: Figure, purpose: Event) -> bool:
    state, name = ctx.state, figure.name
    dice = profile_of(state, figure).guts + carries(figure, "Holy Symbol")
    faces = roll_pool(ctx, "tests", Told.GUTS_ROLL(figure=name, purpose=purpose, is_again=False), dice, name)
    for leader in standing(state):
        near = leader.name != figure.name and apart_mm(leader, figure) <= GRIP_MM + state.error_mm + TOUCH_MM
        if not successes(faces) and near and can_use(state, leader, "Get a Grip!"):
            options = Option("Get a Grip!", Told.GET_A_GRIP_DETAIL().text), Option.of(CoreEvent.LET_IT_STAND())
            if ctx.choose(Told.ASK_GET_A_GRIP(figure=name, leader=leader.name), options, figure=name) == 0:
                spend(state, leader.name, "Get a Grip!")
                faces = roll_pool(ctx, "tests", Told.GUTS_ROLL(figure=name, purpose=purpose, is_again=True), dice, name)
    add_heat_for_ones(ctx, faces)
    return successes(faces) > 0


@lru_cache(maxsize=1024)
def chance_of(margin: int, dice: int, defence: int = 0) -> Fraction:
    """Return the chance that `dice` score at least `margin` more successes than `defence`."""
    return Fraction((max(dice, 0) @ _HIT - defence @ _HIT).probability(">=", margin))
