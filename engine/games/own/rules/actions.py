"""What the players' actions do."""

import math
from functools import partial

from engine.core.action import Action, RefusedError
from engine.core.game import RuleSet
from engine.core.kit.combat.attacks import weapon_of
from engine.core.kit.combat.shots import ALLOW
from engine.core.kit.figures import with_count
from engine.core.kit.ground.facing import faced
from engine.core.kit.ground.placement import is_by_hand, place_by_hand, spot_of
from engine.core.kit.offers import Offer, find_offer
from engine.core.kit.overrides import Override, Overrides, becomes, call_for, overrule
from engine.core.messages import CoreEvent, CoreReason
from engine.core.state import Figure, amend
from engine.games.own.messages import Told, Why
from engine.games.own.rules import activation, attacks, climbing, goals, harm, turn
from engine.games.own.rules.book import Book
from engine.games.own.rules.shots import OwnAttacks
from engine.games.own.rules.templates import aim_faults
from engine.games.own.state import FOR_GOOD, WOUNDS, Act, GameContext, GameState, Round, state_counter

DOOR_WITHIN_MM = 15.0


def act(rules: RuleSet[Round], judge: OwnAttacks, ctx: GameContext, action: Action) -> None:
    book, state = judge.book, ctx.state
    if action.kind == Act.END_TURN:
        turn.end_go(book, ctx)
    elif action.kind == Act.CALL:
        overrule(ctx, overrides(book, state.figure(action.figure)), action)
    elif action.kind in (Act.MOVE, Act.ALLOW):
        _move(rules, book, ctx, action)
    elif action.kind == Act.ATTACK:
        _attack(judge, ctx, action)
    elif action.kind in (Act.OPEN, Act.CLIMB, Act.TAKE_STATE):
        figure = state.figure(action.figure)
        offer = find_offer(offers(book, state, figure), action)
        activation.activate(book, state, figure)
        offer.take(ctx, figure)
        if offer.cost:
            activation.spend(state, figure.name)
    else:
        raise RefusedError(CoreReason.NO_SUCH_ACTION(kind=action.kind))
    turn.end_go_if_spent(book, ctx)
    goals.settle(book, ctx)


def offers(book: Book, state: GameState, figure: Figure) -> list[Offer[Round]]:
    """Opening a door is free, and taking on a state is an action."""
    if state.stage != "play" or state.is_waiting or activation.out_of_turn(book, state, figure):
        return []
    shapes, arena = book.board(state).shapes, book.arena.rules
    found = [
        Offer(Told.OPEN(door=door.name), Action(Act.OPEN, figure.name, door.name), partial(_open, door.name), cost=0)
        for door in state.terrain
        if door.kind == "door" and door.name not in state.rules.opened
        if arena.touches(state, figure, shapes[door.name], DOOR_WITHIN_MM)
    ]
    found += climbing.offers(book, state, figure)
    for name, condition in book.file.states.items():
        if condition.chosen and name not in book.states(figure) and activation.left(book, figure):
            action = Action(Act.TAKE_STATE, figure.name, tool=name)
            found.append(Offer(Told.TAKE_STATE(state=name), action, partial(harm.give_state, book, name=name)))
    return found


def overrides(book: Book, figure: Figure) -> Overrides[Round]:
    changes: list[Override[Round]] = [
        Override(Told.ONE_MORE_WOUND(), call_for(figure, "wound"), lambda ctx: harm.wound(book, ctx, figure, 1))
    ]
    if figure.count(WOUNDS):
        changes.append(becomes(Told.ONE_LESS_WOUND(), "heal", figure.adding(WOUNDS, -1)))
    for name, condition in book.file.states.items():
        is_on = name in book.states(figure)
        changed = with_count(figure, state_counter(name), 0 if is_on else condition.turns or FOR_GOOD)
        changes.append(becomes(name, "state", changed, name, chosen=is_on))
    return {Told.HEALTH_MENU(): changes}


def _open(door: str, ctx: GameContext, figure: Figure) -> None:
    amend(ctx.state, opened=(*ctx.state.rules.opened, door))
    ctx.emit(Told.OPENED(figure=figure.name, door=door))


def _move(rules: RuleSet[Round], book: Book, ctx: GameContext, action: Action) -> None:
    state, figure = ctx.state, faced(ctx.state.figure(action.figure), action.heading_deg)
    if is_by_hand(rules, state, figure, action):
        placed, is_its_move = place_by_hand(rules, ctx, figure, action)
        if not is_its_move or activation.out_of_turn(book, state, figure):
            return
        activation.activate(book, state, figure)
        cost_mm = math.dist(figure.at_mm, placed.at_mm)
    else:
        activation.activate(book, state, figure)
        if not (allowance_mm := activation.move_left_mm(book, state, figure)):
            raise RefusedError(Why.NO_MOVE_LEFT(figure=figure.name), overrulable=True)
        try:
            cost_mm = book.arena.move(state, figure, spot_of(action), allowance_mm).cost_mm
        except RefusedError as refusal:
            raise _in_the_files_unit(book, state, refusal) from None
        ctx.emit(Told.MOVED(figure=figure.name, distance=book.length(state, cost_mm)))
    activation.charge_move(book, state, state.figures[figure.name], cost_mm)
    goals.arrive(book, ctx, state.figures[figure.name])


def _in_the_files_unit(book: Book, state: GameState, refusal: RefusedError) -> RefusedError:
    reason = refusal.causes[0]
    if reason.kind != CoreReason.TOO_FAR:
        return refusal
    cost, left = (book.length(state, float(str(reason[fact]))) for fact in ("cost_mm", "left_mm"))
    reworded = Why.TOO_FAR(figure=reason["figure"], cost=cost, left=left)
    return RefusedError(reworded, ghost_mm=refusal.ghost_mm, overrulable=True)


def _attack(judge: OwnAttacks, ctx: GameContext, action: Action) -> None:
    book, state, figure = judge.book, ctx.state, ctx.state.figure(action.figure)
    arm = weapon_of(book.weapons(figure), action)
    if not arm.numbers.is_template:
        shot = judge.declare(ctx, action)
        activation.activate(book, state, figure)
        attacks.strike(book, ctx, shot, "" if action.call == ALLOW else action.call)
        return
    if action.at_mm is None:
        raise RefusedError(Why.AIM_AT_A_PLACE(weapon=arm.name))
    if reason := judge.cannot_attack(state, figure, arm):
        raise RefusedError(reason)
    if action.call == ALLOW:
        ctx.emit(CoreEvent.ATTACK_ALLOWED())
    elif faults := aim_faults(judge, state, figure, arm, action.at_mm):
        raise RefusedError(*faults)
    activation.activate(book, state, figure)
    attacks.fire_template(book, ctx, figure, arm, action.at_mm)
