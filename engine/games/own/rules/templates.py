"""Blasts, cones and lines: where they land, and whom they catch."""

import math

from engine.core.events import Event, Reason
from engine.core.kit.combat.shots import Blast
from engine.core.kit.figures import spot
from engine.core.messages import CoreReason
from engine.core.state import Figure
from engine.core.words import COMPASS
from engine.games.own.data.amounts import amount_of
from engine.games.own.messages import Told
from engine.games.own.rules.book import Arm, Book
from engine.games.own.rules.heights import aimed_at, burst_at
from engine.games.own.rules.shots import OwnAttacks
from engine.games.own.rules.sight import is_shielded, is_within, sight_of
from engine.games.own.state import GameContext, GameState
from engine.geometry.plane import Point

SCATTER = "scatter"


def blast_at(book: Book, state: GameState, attacker: Figure | None, arm: Arm, at_mm: Point) -> Blast:
    """Friends are caught like foes. A cone or a line needs its `attacker`, whom it never catches."""
    arena, numbers = book.arena, arm.numbers
    if numbers.blast or attacker is None:
        source, area = burst_at(book, state, at_mm), arena.blast(state, at_mm, book.mm(state, numbers.blast))
    elif numbers.cone:
        source, area = attacker, arena.cone(state, attacker, at_mm, book.mm(state, numbers.range), numbers.cone)
    else:
        length_mm, width_mm = book.mm(state, numbers.range), book.mm(state, numbers.line)
        source, area = attacker, arena.line(state, attacker, at_mm, length_mm, width_mm)
    under = [
        figure for figure in state.figures.values() if figure.name != source.name and arena.covers(state, area, figure)
    ]
    if numbers.blast and book.file.measure == "air":
        under = [figure for figure in under if is_within(book, state, source, figure, numbers.blast)]
    shielded = [figure for figure in under if numbers.shielding and is_shielded(book, state, source, figure)]
    return Blast([area], [figure for figure in under if figure not in shielded], shielded)


def aim_faults(attacks: OwnAttacks, state: GameState, attacker: Figure, arm: Arm, at_mm: Point) -> list[Reason]:
    """List why a template may not be aimed there. A cone or a line only takes its direction from the place."""
    aside = attacks.arc_fault(state, attacker, spot(at_mm), arm)
    if not arm.numbers.blast:
        return [aside] if aside else []
    place = aimed_at(attacks.book, state, at_mm)
    too_far, seen = attacks.range_fault(state, attacker, place, arm), sight_of(attacks.book, state, attacker, place)
    blocked = None if seen.line_mm else CoreReason.SIGHT_BLOCKED(blockers=seen.obstructed_by)
    return [fault for fault in (too_far, aside, blocked) if fault]


def roll_amount(ctx: GameContext, kind: str, label: Event, written: int | str) -> int:
    amount = amount_of(written)
    return max(sum(ctx.roll(kind, label, amount.dice, amount.faces) if amount.dice else ()) + amount.bonus, 0)


def landing_mm(book: Book, ctx: GameContext, attacker: Figure, arm: Arm, at_mm: Point) -> Point:
    """Roll for scatter. A blast stops at the table's edge."""
    numbers, state = arm.numbers, ctx.state
    if not amount_of(numbers.scatter):
        return at_mm
    if needs := numbers.on_target:
        label = Told.AIM_ROLL(figure=attacker.name, weapon=arm.name)
        if ctx.roll(SCATTER, label, 1, book.file.die, needs, by=attacker.name)[0] >= needs:
            return at_mm
    way = ctx.roll(SCATTER, Told.SCATTER_WAY_ROLL(weapon=arm.name), 1, len(COMPASS), names=COMPASS)[0] - 1
    far_mm = book.mm(state, roll_amount(ctx, SCATTER, Told.SCATTER_ROLL(weapon=arm.name), numbers.scatter))
    ctx.emit(Told.SCATTERED(weapon=arm.name, distance=book.length(state, far_mm), way=COMPASS[way]), loud=True)
    turn = math.tau * way / len(COMPASS)
    x_mm, y_mm = at_mm[0] + far_mm * math.cos(turn), at_mm[1] + far_mm * math.sin(turn)
    return min(max(x_mm, 0), state.mat.width_mm), min(max(y_mm, 0), state.mat.depth_mm)
