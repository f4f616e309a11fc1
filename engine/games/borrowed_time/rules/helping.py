"""What Survivors do for each other: healing, reviving and trading."""

from collections.abc import Iterator
from functools import partial

from engine.core.action import Action
from engine.core.kit.figures import with_one, without_one
from engine.core.kit.ground.battlefield import TOUCH_MM, apart_mm
from engine.core.kit.items import hand_over
from engine.core.kit.offers import Offer
from engine.core.state import Figure
from engine.games.borrowed_time.data import book
from engine.games.borrowed_time.messages import Label, Told
from engine.games.borrowed_time.rules import board, salvage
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
    Rules,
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


def offers(state: GameState, figure: Figure) -> Iterator[Offer[Rules]]:
    name, beside = figure.name, board.contacts(state, figure, survivors(state))
    for other in (figure, *beside):
        yield from _first_aid(state, figure, other)
    if can_use(state, figure, RALLY) and wounds_left(state, figure) > 1:
        for other in (each for each in standing(state) if each.name != name and each.count(WOUNDS)):
            if apart_mm(figure, other) <= RALLY_MM + state.error_mm + TOUCH_MM:
                action = Action(Act.RALLY, name, other.name)
                yield Offer(Label.RALLY(figure=other.name), action, partial(_rally, other), cost=0)
    for other in beside:
        for kind, label, giver, taker in ((Act.GIVE, Label.GIVE, figure, other), (Act.TAKE, Label.TAKE, other, figure)):
            for item in _can_hand(giver, taker):
                action, do = Action(kind, name, other.name, item), partial(_trade, giver.name, taker.name, item)
                yield Offer(label(figure=other.name, item=item), action, do, menu=Label.TRADE_MENU())


def _first_aid(state: GameState, figure: Figure, patient: Figure) -> Iterator[Offer[Rules]]:
    name = patient.name
    if is_down(state, patient):
        yield Offer(Label.REVIVE(figure=name), Action(Act.REVIVE, figure.name, name), partial(_revive, patient, False))
        if carries(figure, "Adrenaline Shot"):
            action, do = Action(Act.ADRENALINE, figure.name, name), partial(_revive, patient, True)
            yield Offer(Label.ADRENALINE(figure=name), action, do, Label.ADRENALINE_DETAIL())
    elif patient.count(WOUNDS) and carries(figure, "Medkit"):
        yield Offer(Label.HEAL(figure=name), Action(Act.HEAL, figure.name, name), partial(_heal, name))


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
    hand_over(state, giver, taker, note, item)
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
