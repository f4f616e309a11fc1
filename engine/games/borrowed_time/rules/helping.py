"""What Survivors do for each other: healing, reviving and trading."""

from collections.abc import Iterator
from functools import partial

from engine.core.action import Action
from engine.core.kit.figures import with_one, without_one
from engine.core.kit.free_ground import TOUCH_MM, apart_mm
from engine.core.state import Figure
from engine.games.borrowed_time.data import book
from engine.games.borrowed_time.messages import Told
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
    Act,
    GameContext,
    GameState,
    can_use,
    carries,
    fired_counter,
    has,
    is_down,
    is_marked,
    standing,
    survivors,
    without_item,
    wounds_left,
)
from engine.geometry.plane import INCH_MM

RALLY: book.Skill = "Rally the Faithful"
RALLY_MM, MEDKIT_HEALS = 6 * INCH_MM, 2


def offers(state: GameState, figure: Figure) -> Iterator[Offer]:
    name = figure.name
    beside = board.contacts(state, figure, survivors(state))
    for other in (figure, *beside):
        if is_down(state, other):
            yield Offer(f"Revive {other.name}", Action(Act.REVIVE, name, other.name), 1, partial(_revive, other, False))
            if carries(figure, "Adrenaline Shot"):
                do = partial(_revive, other, True)
                yield Offer(
                    f"Adrenaline Shot for {other.name}",
                    Action(Act.ADRENALINE, name, other.name),
                    1,
                    do,
                    "Up, with +1 AP",
                )
        elif other.count(WOUNDS) and carries(figure, "Medkit"):
            yield Offer(f"Medkit for {other.name}", Action(Act.HEAL, name, other.name), 1, partial(_heal, other.name))
    if can_use(state, figure, RALLY) and wounds_left(state, figure) > 1:
        for other in standing(state):
            if (
                other.name != name
                and other.count(WOUNDS)
                and apart_mm(figure, other) <= RALLY_MM + state.error_mm + TOUCH_MM
            ):
                yield Offer(
                    f"Take a Wound from {other.name}", Action(Act.RALLY, name, other.name), 0, partial(_rally, other)
                )
    for other in beside:
        for item in _can_hand(figure, other):
            yield Offer(
                f"Give {other.name} the {item}",
                Action(Act.GIVE, name, other.name, item),
                1,
                partial(_trade, name, other.name, item),
            )
        for item in _can_hand(other, figure):
            yield Offer(
                f"Take {other.name}'s {item}",
                Action(Act.TAKE, name, other.name, item),
                1,
                partial(_trade, other.name, name, item),
            )


def _can_hand(giver: Figure, taker: Figure) -> list[str]:
    cards = giver.noted(CARDS) if salvage.room_for(taker) > 0 else ()
    return list(dict.fromkeys((*giver.noted(CARGO), *cards, *giver.noted(GEAR))))


def _trade(giver_name: str, taker_name: str, item: str, ctx: GameContext, _: Figure) -> None:
    """Pass an item from one Survivor to another. A gun keeps the shots that it has left."""
    state = ctx.state
    giver, taker = state.figures[giver_name], state.figures[taker_name]
    note = next(
        n for n in (CARGO, CARDS, GEAR) if item in giver.noted(n) and (n != CARDS or salvage.room_for(taker) > 0)
    )
    if gun := book.catalogue(state.homebrew).weapons.get(item):
        counter = fired_counter(item)
        fired = min(giver.count(counter), gun.shots)
        giver, taker = giver.adding(counter, -fired), taker.adding(counter, fired)
    if item == book.RIFLE and is_marked(giver, RIFLE_UNREADY):
        giver, taker = without_one(giver, MARKERS, RIFLE_UNREADY), with_one(taker, MARKERS, RIFLE_UNREADY)
    state.put(without_one(giver, note, item))
    state.put(with_one(taker, note, item))
    ctx.emit(Told.ITEM_TRADED(item=item, giver=giver_name, taker=taker_name))


def _revive(other: Figure, by_shot: bool, ctx: GameContext, figure: Figure) -> None:
    if by_shot:
        ctx.state.put(without_item(figure, "Adrenaline Shot"))
    ctx.state.put(other.adding(WOUNDS, -1).adding(POINTS, by_shot))
    ctx.emit(Told.REVIVED(figure=other.name), loud=True)


def _heal(name: str, ctx: GameContext, figure: Figure) -> None:
    state = ctx.state
    state.put(without_item(figure, "Medkit"))
    needs_more = has(state, figure, "Triage") and state.figures[name].count(WOUNDS) > MEDKIT_HEALS
    extra = wits_test(ctx, figure, Told.FOR_TRIAGE()) if needs_more else 0
    healed = min(MEDKIT_HEALS + extra, state.figures[name].count(WOUNDS))
    state.put(state.figures[name].adding(WOUNDS, -healed))
    ctx.emit(Told.HEALED(figure=name, wounds=healed), loud=True)


def _rally(other: Figure, ctx: GameContext, figure: Figure) -> None:
    ctx.state.put(other.adding(WOUNDS, -1))
    ctx.state.put(with_one(figure.adding(WOUNDS, 1), SPENT, RALLY))
    ctx.emit(Told.RALLIED(figure=figure.name, other=other.name), loud=True)
