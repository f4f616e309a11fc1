"""What Survivors do for each other: healing, reviving and trading."""

from collections.abc import Iterator
from functools import partial

from engine.core.action import Action
from engine.core.kit.figures import with_one, without_one
from engine.core.kit.free_ground import TOUCH_MM, apart_mm
from engine.core.state import Figure
from engine.core.words import counted
from engine.games.borrowed_time.data import book
from engine.games.borrowed_time.rules import board, salvage
from engine.games.borrowed_time.rules.activation import Offer
from engine.games.borrowed_time.rules.combat.dice import wits_test
from engine.games.borrowed_time.state import (
    CARDS,
    CARGO,
    GEAR,
    MARKERS,
    POINTS,
    RIFLE_UNREADY,
    SPENT,
    WOUNDS,
    GameContext,
    GameState,
    can_use,
    has,
    is_down,
    items,
    standing,
    survivors,
    without_item,
    wounds_left,
)
from engine.geometry.plane import INCH_MM

RALLY, RALLY_MM, MEDKIT_HEALS = "Rally the Faithful", 6 * INCH_MM, 2


def offers(state: GameState, figure: Figure) -> Iterator[Offer]:
    name, carried = figure.name, items(figure)
    beside = board.contacts(state, figure, survivors(state))
    for other in (figure, *beside):
        if is_down(state, other):
            yield Offer(f"Revive {other.name}", Action("revive", name, other.name), 1, partial(_revive, other, False))
            if "Adrenaline Shot" in carried:
                do = partial(_revive, other, True)
                yield Offer(
                    f"Adrenaline Shot for {other.name}", Action("adrenaline", name, other.name), 1, do, "Up, with +1 AP"
                )
        elif other.count(WOUNDS) and "Medkit" in carried:
            yield Offer(f"Medkit for {other.name}", Action("heal", name, other.name), 1, partial(_heal, other.name))
    if can_use(state, figure, RALLY) and wounds_left(state, figure) > 1:
        for other in standing(state):
            if (
                other.name != name
                and other.count(WOUNDS)
                and apart_mm(figure, other) <= RALLY_MM + state.error_mm + TOUCH_MM
            ):
                yield Offer(
                    f"Take a Wound from {other.name}", Action("rally", name, other.name), 0, partial(_rally, other)
                )
    for other in beside:
        for item in _can_hand(figure, other):
            yield Offer(
                f"Give {other.name} the {item}",
                Action("give", name, other.name, item),
                1,
                partial(_trade, name, other.name, item),
            )
        for item in _can_hand(other, figure):
            yield Offer(
                f"Take {other.name}'s {item}",
                Action("take", name, other.name, item),
                1,
                partial(_trade, other.name, name, item),
            )


def _can_hand(giver: Figure, taker: Figure) -> list[str]:
    cards = giver.noted(CARDS) if salvage.room_for(taker) > 0 else ()
    return list(dict.fromkeys((*giver.noted(CARGO), *cards, *giver.noted(GEAR))))


def _trade(giver_name: str, taker_name: str, item: str, ctx: GameContext, _: Figure) -> None:
    """A gun goes with the shots that it has left."""
    state = ctx.state
    giver, taker = state.figures[giver_name], state.figures[taker_name]
    note = next(
        n for n in (CARGO, CARDS, GEAR) if item in giver.noted(n) and (n != CARDS or salvage.room_for(taker) > 0)
    )
    if gun := book.catalogue(state.homebrew).weapons.get(item):
        fired = min(giver.count(item), gun.shots)
        giver, taker = giver.adding(item, -fired), taker.adding(item, fired)
    if item == "Hunting Rifle" and RIFLE_UNREADY in giver.noted(MARKERS):
        giver, taker = without_one(giver, MARKERS, RIFLE_UNREADY), with_one(taker, MARKERS, RIFLE_UNREADY)
    state.put(without_one(giver, note, item))
    state.put(with_one(taker, note, item))
    ctx.say(f"The {item} passes from {giver_name} to {taker_name}.")


def _revive(other: Figure, by_shot: bool, ctx: GameContext, figure: Figure) -> None:
    if by_shot:
        ctx.state.put(without_item(figure, "Adrenaline Shot"))
    ctx.state.put(other.adding(WOUNDS, -1).adding(POINTS, by_shot))
    ctx.say(f"{other.name} stands up, with 1 Wound left.", loud=True)


def _heal(name: str, ctx: GameContext, figure: Figure) -> None:
    state = ctx.state
    state.put(without_item(figure, "Medkit"))
    needs_more = has(state, figure, "Triage") and state.figures[name].count(WOUNDS) > MEDKIT_HEALS
    healed = min(
        MEDKIT_HEALS + (wits_test(ctx, figure, "for Triage") if needs_more else 0), state.figures[name].count(WOUNDS)
    )
    state.put(state.figures[name].adding(WOUNDS, -healed))
    ctx.say(f"{name} heals {counted(healed, 'Wound')}.", loud=True)


def _rally(other: Figure, ctx: GameContext, figure: Figure) -> None:
    ctx.state.put(other.adding(WOUNDS, -1))
    ctx.state.put(with_one(figure.adding(WOUNDS, 1), SPENT, RALLY))
    ctx.say(f"{figure.name} takes a Wound from {other.name}.", loud=True)
