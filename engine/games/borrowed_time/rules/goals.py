"""The scenarios' objectives, and who wins."""

from collections.abc import Iterator
from functools import partial

import shapely
from shapely.geometry.base import BaseGeometry

from engine.core.action import Action, RefusedError
from engine.core.kit.items import pick_up_offer
from engine.core.kit.offers import Offer
from engine.core.position import Mark
from engine.core.state import Figure, amend
from engine.games.borrowed_time.data import book
from engine.games.borrowed_time.messages import Label, Told, Why
from engine.games.borrowed_time.rules import board
from engine.games.borrowed_time.rules.board import board_of
from engine.games.borrowed_time.rules.heat import add_heat
from engine.games.borrowed_time.state import (
    CARGO,
    Act,
    GameContext,
    GameState,
    Rules,
    carries,
    standing,
    survivors,
    without_item,
)
from engine.geometry.plane import INCH_MM
from storage.names import fold

GAS_CAN, SUPPLIES = "Gas Can", "Clinic's Medkit"
ESCAPE_MM, SIGNAL_HEAT, ROUNDS_TO_HOLD = 2 * INCH_MM, 5, 3


def check_table(state: GameState) -> None:
    plan, places = state.rules.plan, {fold(mark.name) for mark in board.marks(state, "search")}
    missing = [] if survivors(state) else [Why.NEEDS_SURVIVOR()]
    if plan.goal == "gas-run":
        unmarked = [name for name in (plan.fuel_at, plan.medkit_at) if fold(name) not in places]
        missing += [Why.NEEDS_SEARCH_MARK(name=name) for name in unmarked]
        missing += [] if ambulance(state) else [Why.NEEDS_SITE(name=plan.ambulance)]
    if plan.goal == "rooftop":
        missing += [] if signal(state) else [Why.NEEDS_TOWER()]
        missing += [] if board.marks(state, "stairs") else [Why.NEEDS_STAIRS()]
    if missing:
        raise RefusedError(Why.SCENARIO_INCOMPLETE(missing=missing))


def ambulance(state: GameState) -> BaseGeometry | None:
    return board.site(state, state.rules.plan.ambulance) if state.rules.plan.goal == "gas-run" else None


def signal(state: GameState) -> Mark | None:
    return next((mark for mark in board.marks(state, "objective") if board_of(state).level_at(mark.at_mm)), None)


def prize_at(state: GameState, place: str) -> str:
    plan = state.rules.plan
    if plan.goal != "gas-run":
        return ""
    return {fold(plan.fuel_at): GAS_CAN, fold(plan.medkit_at): SUPPLIES}.get(fold(place), "")


def all_on_the_roof(state: GameState) -> bool:
    return all(board_of(state).level_of(each) for each in survivors(state))


def offers(state: GameState, figure: Figure) -> Iterator[Offer[Rules]]:
    rules, name = state.rules, figure.name
    for dropped in rules.dropped:
        if board.touches(state, figure, shapely.Point(dropped.at_mm), board.MARKER_MM):
            yield pick_up_offer(figure, dropped, CARGO, loud=True)
    if (van := ambulance(state)) and board.touches(state, figure, van):
        own = ("Medkit",) if book.ANY_MEDKIT in state.switches and carries(figure, "Medkit") else ()
        for item in (*figure.noted(CARGO), *own):
            if (item if item == GAS_CAN else SUPPLIES) not in rules.delivered:
                yield Offer(Label.LOAD(item=item), Action(Act.LOAD, name, tool=item), partial(_load, item))
    if rules.plan.goal != "rooftop" or rules.signal_round:
        return
    if not rules.breached and any(board.is_at(state, figure, mark) for mark in board.marks(state, "stairs")):
        yield Offer(Label.BREACH(), Action(Act.BREACH, name), _breach, cost=2)
    elif rules.breached and (mark := signal(state)) and board.is_at(state, figure, mark) and all_on_the_roof(state):
        yield Offer(Label.SIGNAL(), Action(Act.SIGNAL, name), _signal, Label.CHANGE_HEAT(change=SIGNAL_HEAT))


def check_loss(ctx: GameContext) -> None:
    state = ctx.state
    if state.stage != "play":
        return
    dead, living = len(state.rules.dead), len(survivors(state))
    if dead > living and state.rules.plan.goal != "rooftop":
        ctx.finish(book.ZOMBIES, Told.LOST_TO_DEATHS(dead=dead))
    elif not standing(state):
        ctx.finish(book.ZOMBIES, Told.LOST_WITH_NONE_STANDING())
    elif state.rules.threat >= state.rules.plan.max_threat:
        if state.rules.plan.goal == "survive":
            ctx.finish(book.SURVIVORS, Told.WON_BY_LASTING())
        else:
            ctx.finish(book.ZOMBIES, Told.LOST_TO_THREAT(threat=state.rules.threat))


def check_escape(ctx: GameContext) -> None:
    """End the game if the Survivors have escaped. The End Phase checks this before a loss by Threat."""
    state, rules, van = ctx.state, ctx.state.rules, ambulance(ctx.state)
    if (
        van
        and len(rules.delivered) == 2
        and all(board.touches(state, each, van, ESCAPE_MM) for each in survivors(state))
    ):
        ctx.finish(book.SURVIVORS, Told.WON_BY_AMBULANCE())
    elif rules.signal_round and state.turn >= rules.signal_round + ROUNDS_TO_HOLD:
        ctx.finish(book.SURVIVORS, Told.WON_BY_HELICOPTER())


def _load(item: str, ctx: GameContext, figure: Figure) -> None:
    ctx.state.put(without_item(figure, item))
    amend(ctx.state, delivered=(*ctx.state.rules.delivered, item if item == GAS_CAN else SUPPLIES))
    ctx.emit(Told.LOADED(figure=figure.name, item=item), loud=True)


def _breach(ctx: GameContext, figure: Figure) -> None:
    amend(ctx.state, breached=True)
    ctx.emit(Told.BREACHED(figure=figure.name), loud=True)


def _signal(ctx: GameContext, figure: Figure) -> None:
    amend(ctx.state, signal_round=ctx.state.turn)
    ctx.emit(Told.SIGNAL_LIT(figure=figure.name, last_round=ctx.state.turn + ROUNDS_TO_HOLD), loud=True)
    add_heat(ctx, SIGNAL_HEAT, Told.CAUSE_SIGNAL())
