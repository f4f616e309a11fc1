"""Reloading, handing things over, healing, hiding, and firing into the air."""

from collections.abc import Iterator
from functools import partial

from engine.core.action import Action
from engine.core.kit.figures import without_one
from engine.core.kit.items import hand_over
from engine.core.kit.offers import Offer
from engine.core.messages import CoreEvent
from engine.core.state import Figure
from engine.games.twilight_world.ai import sieges
from engine.games.twilight_world.ai.spawns import make_noise
from engine.games.twilight_world.data import book
from engine.games.twilight_world.messages import Label, Told
from engine.games.twilight_world.rules.activation import turns_worked, work_on
from engine.games.twilight_world.rules.board import board_of
from engine.games.twilight_world.rules.combat.armament import is_empty, weapons
from engine.games.twilight_world.rules.combat.casualties import SPARE_AMMO_ITEM
from engine.games.twilight_world.rules.combat.shots import can_touch
from engine.games.twilight_world.rules.sight import can_hide
from engine.games.twilight_world.state import (
    EMPTY,
    GOAL_ITEMS,
    HIDDEN,
    LEADER,
    PATCHED,
    SPARE_AMMO,
    SUPPLIES,
    TREATED,
    WOUNDS,
    Act,
    Flag,
    GameContext,
    GameState,
    Rules,
    flagged,
    has,
    is_aboard,
    is_character,
    is_down,
    is_flagged,
    side,
    square_of,
)


def offers(state: GameState, hero: Figure) -> Iterator[Offer[Rules]]:
    friends = [figure for figure in side(state, hero.side) if figure.name != hero.name]
    beside = [f for f in friends if can_touch(state, hero, f) or (is_aboard(hero) and f.on == hero.on)]
    yield from _reloads(hero, friends)
    yield from _handovers(hero, beside)
    yield from _healing(state, hero, [hero, *beside])
    if has(hero, "Hide") and not is_flagged(hero, HIDDEN) and can_hide(state, hero):
        yield Offer(Label.HIDE(), Action(Act.HIDE, hero.name), _hide, Label.HIDE_DETAIL())
    gun = next((w for w in weapons(state, hero) if w.kind == "gun" and w.noisy and not is_empty(hero, w)), None)
    if gun and sieges.besieging(state) and not board_of(state).building_at(square_of(state, hero)):
        action = Action(Act.FIRE_IN_THE_AIR, hero.name)
        yield Offer(Label.FIRE_IN_THE_AIR(), action, _fire, Label.FIRE_IN_THE_AIR_DETAIL())


def _reloads(hero: Figure, friends: list[Figure]) -> Iterator[Offer[Rules]]:
    """Offer to reload each empty weapon. A group of minions shares its Spare Ammo."""
    group = [
        f for f in friends if not is_character(hero) and not is_character(f) and f.noted(LEADER) == hero.noted(LEADER)
    ]
    if holder := next((figure for figure in (hero, *group) if figure.count(SPARE_AMMO)), None):
        for name in dict.fromkeys(hero.noted(EMPTY)):
            action = Action(Act.RELOAD, hero.name, tool=name)
            yield Offer(
                CoreEvent.RELOAD(weapon=name), action, partial(_reload, name, holder.name), Label.FREE(), cost=0
            )


def _reload(weapon: str, holder: str, ctx: GameContext, hero: Figure) -> None:
    ctx.state.put(without_one(hero, EMPTY, weapon))
    ctx.state.put(ctx.state.figures[holder].adding(SPARE_AMMO, -1))
    ctx.emit(CoreEvent.RELOADED(figure=hero.name, weapon=weapon))


def _handovers(hero: Figure, beside: list[Figure]) -> Iterator[Offer[Rules]]:
    def passable(figure: Figure) -> tuple[str, ...]:
        return figure.noted(GOAL_ITEMS) + ((SPARE_AMMO_ITEM,) if figure.count(SPARE_AMMO) else ())

    for friend in beside:
        giver, taker = (friend, hero) if is_down(friend) else (hero, friend)
        for item in passable(giver):
            label = (Label.TAKE if is_down(friend) else CoreEvent.GIVE)(item=item, figure=friend.name)
            action, do = Action(Act.HAND_OVER, hero.name, friend.name, item), partial(_hand_over, item, giver, taker)
            yield Offer(label, action, do, Label.FREE(), cost=0, menu=Label.HAND_OVER_MENU())


def _hand_over(item: str, giver: Figure, taker: Figure, ctx: GameContext, _: Figure) -> None:
    if item == SPARE_AMMO_ITEM:
        ctx.state.put(giver.adding(SPARE_AMMO, -1))
        ctx.state.put(taker.adding(SPARE_AMMO, 1))
    else:
        hand_over(ctx.state, giver, taker, GOAL_ITEMS, item)
    ctx.emit(Told.HANDED_OVER(taker=taker.name, item=item, giver=giver.name))


def _healing(state: GameState, hero: Figure, near: list[Figure]) -> Iterator[Offer[Rules]]:
    for patient in (figure for figure in near if figure.count(WOUNDS)):
        name = patient.name
        if hero.count(SUPPLIES) and not is_flagged(patient, PATCHED):
            action, detail = Action(Act.PATCH_UP, hero.name, name), Label.FREE_BY_OUR_RULING()
            yield Offer(Label.PATCH_UP(figure=name), action, partial(_patch_up, name), detail, cost=0)
        if has(hero, "Medic") and not is_flagged(patient, TREATED):
            detail = Label.TASK_TURN(turn=turns_worked(state, hero, "treat", name) + 1, turns=book.MEDIC_TURNS)
            yield Offer(Label.TREAT(figure=name), Action(Act.TREAT, hero.name, name), partial(_treat, name), detail)


def _patch_up(patient: str, ctx: GameContext, hero: Figure) -> None:
    ctx.state.put(hero.adding(SUPPLIES, -1))
    _heal(ctx, patient, PATCHED)


def _treat(patient: str, ctx: GameContext, medic: Figure) -> None:
    if (worked := work_on(ctx.state, medic, "treat", patient)) >= book.MEDIC_TURNS:
        _heal(ctx, patient, TREATED)
    else:
        ctx.emit(Told.TREATING(figure=medic.name, patient=patient, worked=worked, turns=book.MEDIC_TURNS))


def _heal(ctx: GameContext, name: str, once: Flag) -> None:
    ctx.state.put(flagged(ctx.state.figures[name].adding(WOUNDS, -1), once))
    ctx.emit(Told.HEALED(figure=name), loud=True)


def _hide(ctx: GameContext, hero: Figure) -> None:
    ctx.state.put(flagged(hero, HIDDEN))
    ctx.emit(Told.HID(figure=hero.name))


def _fire(ctx: GameContext, hero: Figure) -> None:
    ctx.emit(Told.FIRED_IN_THE_AIR(figure=hero.name))
    make_noise(ctx, hero, square_of(ctx.state, hero), 1)
    sieges.lure(ctx, hero)
