"""Charge for operations and ask for their results. Our copy of the rules gives only their costs."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.core.action import Action, RefusedError
from engine.core.events import Event
from engine.core.messages import CoreReason
from engine.core.state import Figure, amend
from engine.games.twilight_war.data import book
from engine.games.twilight_war.data.atlas import Pair
from engine.games.twilight_war.data.book import COMBAT, FFI, FTP, OP, OPERATIONS_OP, SIDES
from engine.games.twilight_war.messages import Told, Why, operation_name, points
from engine.games.twilight_war.rules import activation, results, stacks
from engine.games.twilight_war.rules.announcing import announce
from engine.games.twilight_war.state import (
    GameContext,
    GameState,
    atlas,
    enemies_in,
    is_german,
    location_of,
    of_kind,
    phasing,
    score,
)

RAIL = "rail"  # the `tool` of a call that cuts or mends a link


class Operation(NamedTuple):
    kind: book.OperationKind
    places: tuple[str, ...]  # a location, or the two ends of a rail link

    @property
    def label(self) -> Event:
        return operation_name(self.kind, self.places)


def open_to(state: GameState, units: Sequence[Figure]) -> Iterator[Operation]:
    """Yield the operations that these units could make where they are, whatever they cost."""
    graph, cuts = atlas(state), state.rules.cuts
    here = location_of(state, units[0]) if units else None
    if here is None:
        return
    german, fighters = is_german(units[0]), of_kind(state, units, *COMBAT)
    if fighters and enemies_in(state, here.name, german):
        yield Operation("attack", (here.name,))
    if german:
        yield from [Operation("search", (here.name,))] if here.is_area else ()
        yield from (Operation("repair", link) for link in graph.rails_at(here.name) if link in cuts)
    elif fighters:
        stops = (near for near in (here, *graph.neighbours(here.name)) if not near.is_area)
        yield from (Operation("raid", (stop.name,)) for stop in stops if enemies_in(state, stop.name, german))
        yield from (Operation("sabotage", link) for link in graph.rails_at(here.name) if link not in cuts)


def operate(ctx: GameContext, action: Action) -> None:
    kind = next((kind for kind in OPERATIONS_OP if kind == action.tool), None)
    if kind is None:
        raise RefusedError(Why.NO_SUCH_OPERATION())
    state, operation = ctx.state, Operation(kind, places=action.others)
    cost = OPERATIONS_OP[operation.kind] * OP
    units, stuck = activation.units_that_can_pay(ctx, stacks.together(state, state.figure(action.figure)), cost)
    if operation not in open_to(state, units):
        raise RefusedError(Why.OPERATION_NOT_OPEN(operation=operation.label), *activation.refusals(stuck))
    activation.spend(ctx, units, cost)
    ctx.emit(Told.OPERATED(figures=[unit.name for unit in units], operation=kind, cost=points(cost)))
    side = phasing(state)
    if _resolve(ctx, operation, units) and side in (FFI, FTP):
        with ctx.hiding():
            question = Told.ASK_RESISTANCE_POINTS(side=SIDES[side])
            score(ctx, side, ctx.enter(question, 0, 12, default=1))


def set_cut(ctx: GameContext, link: Pair, *, cut: bool) -> None:
    others = tuple(other for other in ctx.state.rules.cuts if other != link)
    amend(ctx.state, cuts=(*others, link) if cut else others)
    announce(ctx, Told.RAIL_CHANGED(start=link[0], end=link[1], is_cut=cut), loud=True)


def _resolve(ctx: GameContext, operation: Operation, units: Sequence[Figure]) -> bool:
    """Ask for an operation's result, apply it, and return whether it succeeded."""
    name, enemies = operation.places[0], enemies_in(ctx.state, operation.places[0], is_german(units[0]))
    if operation.kind in ("attack", "raid"):
        return results.fight(ctx, operation.kind, name, units, enemies)
    question = Told.ASK_OPERATION(operation=operation.label)
    if operation.kind == "search":
        found = results.ask(ctx, question, (Told.NOTHING_FOUND(), Told.ALL_FOUND(), Told.SOME_FOUND())).kind
        if found is Told.ALL_FOUND:
            results.turn_up(ctx, enemies)
        elif found is Told.SOME_FOUND:
            announce(ctx, Told.OWNER_TURNS_UP())
        return found is not Told.NOTHING_FOUND
    cut = operation.kind == "sabotage"
    success = Told.IT_IS_CUT() if cut else Told.IT_IS_MENDED()
    if is_done := results.ask(ctx, question, (Told.IT_FAILED(), success)) == success:
        set_cut(ctx, (name, operation.places[1]), cut=cut)
    return is_done


def call(ctx: GameContext, action: Action) -> None:
    """Change a score or a rail link on the players' word, as a tile or a rule that we lack may require."""
    subject, at_mm, middles_mm = action.tool, action.at_mm, atlas(ctx.state).rails
    if subject in book.SCORES and action.numbers in ((1,), (-1,)):
        change = action.numbers[0]
        score(ctx, subject, change)
        announce(ctx, Told.SCORE_CALLED(track=book.SCORES[subject], change=change))
    elif subject == RAIL and at_mm and middles_mm:
        link = min(middles_mm, key=lambda link: math.dist(middles_mm[link], at_mm))
        announce(ctx, Told.RAIL_CALLED())
        set_cut(ctx, link, cut=link not in ctx.state.rules.cuts)
    else:
        raise RefusedError(CoreReason.NO_SUCH_CALL())
