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

GAS_CAN, SUPPLIES, CRATE = "Gas Can", "Clinic's Medkit", "Supply Crate"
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


def goal_of(state: GameState) -> str:
    """Return the goal. Players' own marks may leave nothing to fetch or nowhere to bring it, and then they hold out."""
    plan = state.rules.plan
    if plan.goal == "supply-run" and not (board.marks(state, "search") and board.site(state, plan.ambulance)):
        return "survive"
    return plan.goal


def ambulance(state: GameState) -> BaseGeometry | None:
    """Return the vehicle that the cargo is loaded into, if the goal has one."""
    site = board.site(state, state.rules.plan.ambulance) if goal_of(state) in ("gas-run", "supply-run") else None
    return site and within_reach(state, site)


def within_reach(state: GameState, place: BaseGeometry) -> BaseGeometry:
    """Return a place of the supply run, with any solid terrain or building that the players have stood on it."""
    if state.rules.plan.goal != "supply-run":
        return place
    table = board_of(state)
    solid = (table.shapes[piece.name] for piece in table.whole.pieces if piece.rule.going == "solid")
    return next((shape for shape in solid if shape.contains(place.centroid)), place)


def loads_left(state: GameState) -> int:
    wanted = 2 if state.rules.plan.goal == "gas-run" else len(board.marks(state, "search"))
    return wanted - len(state.rules.delivered)


def signal(state: GameState) -> Mark | None:
    return next((mark for mark in board.marks(state, "objective") if board_of(state).level_at(mark.at_mm)), None)


def prize_at(state: GameState, place: str) -> str:
    plan = state.rules.plan
    if plan.goal != "gas-run":
        return CRATE if goal_of(state) == "supply-run" else ""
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
        for item in dict.fromkeys((*figure.noted(CARGO), *(own if rules.plan.goal == "gas-run" else ()))):
            if item == CRATE or _as_cargo(item) not in rules.delivered:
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
        if goal_of(state) == "survive":
            ctx.finish(book.SURVIVORS, Told.WON_BY_LASTING())
        else:
            ctx.finish(book.ZOMBIES, Told.LOST_TO_THREAT(threat=state.rules.threat))


def check_escape(ctx: GameContext) -> None:
    """End the game if the Survivors have escaped. The End Phase checks this before a loss by Threat."""
    state, rules, van = ctx.state, ctx.state.rules, ambulance(ctx.state)
    if van and not loads_left(state) and all(board.touches(state, each, van, ESCAPE_MM) for each in survivors(state)):
        ctx.finish(
            book.SURVIVORS, Told.WON_BY_AMBULANCE() if rules.plan.goal == "gas-run" else Told.WON_WITH_SUPPLIES()
        )
    elif rules.signal_round and state.turn >= rules.signal_round + ROUNDS_TO_HOLD:
        ctx.finish(book.SURVIVORS, Told.WON_BY_HELICOPTER())


def _as_cargo(item: str) -> str:
    return item if item in (GAS_CAN, CRATE) else SUPPLIES


def _load(item: str, ctx: GameContext, figure: Figure) -> None:
    ctx.state.put(without_item(figure, item))
    amend(ctx.state, delivered=(*ctx.state.rules.delivered, _as_cargo(item)))
    ctx.emit(Told.LOADED(figure=figure.name, item=item), loud=True)


def _breach(ctx: GameContext, figure: Figure) -> None:
    amend(ctx.state, breached=True)
    ctx.emit(Told.BREACHED(figure=figure.name), loud=True)


def _signal(ctx: GameContext, figure: Figure) -> None:
    amend(ctx.state, signal_round=ctx.state.turn)
    ctx.emit(Told.SIGNAL_LIT(figure=figure.name, last_round=ctx.state.turn + ROUNDS_TO_HOLD), loud=True)
    add_heat(ctx, SIGNAL_HEAT, Told.CAUSE_SIGNAL())
