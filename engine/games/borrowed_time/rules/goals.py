"""The scenarios' objectives, and who wins."""

from collections.abc import Iterator
from functools import partial

import shapely
from msgspec import structs
from shapely.geometry.base import BaseGeometry

from engine.core.action import Action, RefusedError
from engine.core.kit.figures import with_one
from engine.core.position import Mark
from engine.core.state import Figure, amend
from engine.core.words import counted, listed
from engine.games.borrowed_time.data import book
from engine.games.borrowed_time.rules import board
from engine.games.borrowed_time.rules.activation import Offer
from engine.games.borrowed_time.rules.board import board_of
from engine.games.borrowed_time.state import (
    CARGO,
    Dropped,
    GameContext,
    GameState,
    add_heat,
    items,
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
    lacks = [] if survivors(state) else ["a Survivor"]
    if plan.goal == "gas-run":
        lacks += [
            f'a search mark named "{name}"' for name in (plan.fuel_at, plan.medkit_at) if fold(name) not in places
        ]
        lacks += [] if ambulance(state) else [f'terrain or a mark named "{plan.ambulance}"']
    if plan.goal == "rooftop":
        lacks += [] if signal(state) else ["a tower, with an objective mark on its roof"]
        lacks += [] if board.marks(state, "stairs") else ["a stairs mark at the foot of the tower"]
    if lacks:
        raise RefusedError(f"This scenario needs {listed(lacks)}.")


def ambulance(state: GameState) -> BaseGeometry | None:
    return board.site(state, state.rules.plan.ambulance) if state.rules.plan.goal == "gas-run" else None


def signal(state: GameState) -> Mark | None:
    return next((mark for mark in board.marks(state, "objective") if board_of(state).level_at(mark.at_mm)), None)


def prize_at(state: GameState, place: str) -> str:
    plan = state.rules.plan
    return (
        {fold(plan.fuel_at): GAS_CAN, fold(plan.medkit_at): SUPPLIES}.get(fold(place), "")
        if plan.goal == "gas-run"
        else ""
    )


def all_on_the_roof(state: GameState) -> bool:
    return all(board_of(state).level_of(each) for each in survivors(state))


def describe(state: GameState) -> str:
    rules, plan = state.rules, state.rules.plan
    if plan.goal == "survive":
        return f"Stay alive until Threat reaches {plan.max_threat} (our goal)."
    if plan.goal == "gas-run":
        held = {item for each in survivors(state) for item in each.noted(CARGO)} | {d.item for d in rules.dropped}
        steps = [
            f"load the {item}" if item in held else f"search the {place}"
            for item, place in ((GAS_CAN, plan.fuel_at), (SUPPLIES, plan.medkit_at))
            if item not in rules.delivered
        ]
        return (
            f"To do: {listed(steps)}." if steps else f'End the round with everybody within 2" of the {plan.ambulance}.'
        )
    if rules.signal_round:
        return f"Hold the roof to the end of round {rules.signal_round + ROUNDS_TO_HOLD}."
    if not rules.breached:
        return "Open the tower's entrance, for 2 AP."
    return "Light the signal, at its marker." if all_on_the_roof(state) else "Get everybody onto the roof."


def offers(state: GameState, figure: Figure) -> Iterator[Offer]:
    rules, name = state.rules, figure.name
    for dropped in rules.dropped:
        if board.touches(state, figure, shapely.Point(dropped.at_mm), board.MARKER_MM):
            yield Offer(
                f"Pick up the {dropped.item}", Action("pick-up", name, tool=dropped.item), 1, partial(_pick_up, dropped)
            )
    if (van := ambulance(state)) and board.touches(state, figure, van):
        own = ("Medkit",) if book.ANY_MEDKIT in state.switches and "Medkit" in items(figure) else ()
        for item in (*figure.noted(CARGO), *own):
            if (item if item == GAS_CAN else SUPPLIES) not in rules.delivered:
                yield Offer(f"Load the {item}", Action("load", name, tool=item), 1, partial(_load, item))
    if rules.plan.goal != "rooftop" or rules.signal_round:
        return
    if not rules.breached and any(board.is_at(state, figure, mark) for mark in board.marks(state, "stairs")):
        yield Offer("Open the entrance", Action("breach", name), 2, _breach)
    elif rules.breached and (mark := signal(state)) and board.is_at(state, figure, mark) and all_on_the_roof(state):
        yield Offer("Light the signal", Action("signal", name), 1, _signal, f"Heat +{SIGNAL_HEAT}")


def check_loss(ctx: GameContext) -> None:
    state = ctx.state
    if state.stage != "play":
        return
    dead, living = len(state.rules.dead), len(survivors(state))
    if dead > living and state.rules.plan.goal != "rooftop":
        ctx.finish(book.ZOMBIES, f"The Director wins: {counted(dead, 'Survivor is', 'Survivors are')} dead.")
    elif not standing(state):
        ctx.finish(book.ZOMBIES, "The Director wins: nobody is left standing.")
    elif state.rules.threat >= state.rules.plan.max_threat:
        if state.rules.plan.goal == "survive":
            ctx.finish(book.SURVIVORS, "The Survivors have lasted the night, and win.")
        else:
            ctx.finish(book.ZOMBIES, f"The Director wins: Threat has reached {state.rules.threat}.")


def check_escape(ctx: GameContext) -> None:
    """In the End Phase, where it comes before a loss by Threat."""
    state, rules, van = ctx.state, ctx.state.rules, ambulance(ctx.state)
    if (
        van
        and len(rules.delivered) == 2
        and all(board.touches(state, each, van, ESCAPE_MM) for each in survivors(state))
    ):
        ctx.finish(book.SURVIVORS, "The ambulance pulls away. The Survivors win!")
    elif rules.signal_round and state.turn >= rules.signal_round + ROUNDS_TO_HOLD:
        ctx.finish(book.SURVIVORS, "The helicopter is here. The Survivors win!")


def _pick_up(dropped: Dropped, ctx: GameContext, figure: Figure) -> None:
    amend(ctx.state, dropped=tuple(each for each in ctx.state.rules.dropped if each != dropped))
    ctx.state.put(with_one(figure, CARGO, dropped.item))
    ctx.say(f"{figure.name} picks up the {dropped.item}.", loud=True)


def _load(item: str, ctx: GameContext, figure: Figure) -> None:
    ctx.state.put(without_item(figure, item))
    amend(ctx.state, delivered=(*ctx.state.rules.delivered, item if item == GAS_CAN else SUPPLIES))
    ctx.say(f"{figure.name} loads the {item}.", loud=True)


def _breach(ctx: GameContext, figure: Figure) -> None:
    ctx.state.rules = structs.replace(ctx.state.rules, breached=True)
    ctx.say(f"{figure.name} forces the entrance. The stairs are open.", loud=True)


def _signal(ctx: GameContext, figure: Figure) -> None:
    amend(ctx.state, signal_round=ctx.state.turn)
    ctx.say(f"{figure.name} lights the signal. {describe(ctx.state)}", loud=True)
    add_heat(ctx, SIGNAL_HEAT, "the signal")
