"""Offer and carry out a Survivor's actions other than moving, spotting and attacking."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from engine.core.action import Action, ActionKind, RefusedError
from engine.core.events import Event
from engine.core.kit.figures import spot, with_one
from engine.core.kit.free_ground import TOUCH_MM, base_of
from engine.core.state import Figure, amend
from engine.games.zeds_and_ragers.ai import spawns
from engine.games.zeds_and_ragers.data.custom import GapKey
from engine.games.zeds_and_ragers.messages import Label, Told, Why
from engine.games.zeds_and_ragers.rules import board, climbing, movement, skills
from engine.games.zeds_and_ragers.rules.activation import cannot_pay, pay
from engine.games.zeds_and_ragers.state import (
    COUNTDOWN,
    GEAR,
    MAY_DIVE,
    MOVING,
    PRONE,
    RUNNING,
    USELESS,
    Act,
    Dropped,
    GameContext,
    GameState,
    Marker,
    has,
    is_within,
    make_noise,
    remove_note,
    set_markers,
    survivors,
    weapons,
)
from engine.geometry.bases import gap_to_mm
from engine.geometry.plane import INCH_MM, Point

MEND_POINTS, PICK_UP_POINTS, DIVE_POINTS = 3, 2, 2
REPAIR_LABELS = {"empty": Label.RELOAD, "string": Label.RESTRING}


class Offer(NamedTuple):
    action: Action
    label: Event
    cost: int | GapKey  # in AP, or the key of a number that the sheet lacks
    do: Callable[[GameContext, Figure], object]
    detail: Event | None = None
    is_rare: bool = False


def offers(state: GameState, figure: Figure) -> list[Offer]:
    """Return the offers that the figure can pay for now."""
    if cannot_pay(state, figure, 0):
        return []
    every = (*_interactions(state, figure), *_repairs(state, figure), *_climbs(state, figure), *_stances(state, figure))
    return [offer for offer in every if not cannot_pay(state, figure, price(state, offer) or 0)]


def price(state: GameState, offer: Offer) -> int | None:
    """Return an offer's cost in AP, or None if the players have yet to enter it."""
    points = skills.gap(state, offer.cost) if isinstance(offer.cost, str) else offer.cost
    return None if points is None else int(points)


def do(ctx: GameContext, figure: Figure, action: Action) -> None:
    offer = next((each for each in offers(ctx.state, figure) if each.action == action), None)
    if offer is None:
        raise RefusedError(cannot_pay(ctx.state, figure, 1) or Why.NOT_ON_OFFER(figure=figure.name))
    points = int(skills.ask_gap(ctx, offer.cost)) if isinstance(offer.cost, str) else offer.cost
    if reason := cannot_pay(ctx.state, figure, points):  # a refusal would lose the number that was just entered
        ctx.emit(Told.CANNOT_PAY(reason=reason), loud=True)
    else:
        offer.do(ctx, pay(ctx, figure, points))


def is_at(state: GameState, figure: Figure, at_mm: Point) -> bool:
    """Return whether a place is within the figure's reach, and in the same room."""
    table, place = board.board_of(state), spot(at_mm)
    is_near = is_within(state, figure, place, board.ARMS_LENGTH_MM / INCH_MM)
    return is_near and table.rooms_at(at_mm) == table.rooms_at(figure.at_mm)


def _interactions(state: GameState, figure: Figure) -> Iterator[Offer]:
    name = figure.name
    for each in dict.fromkeys(each for each in state.rules.dropped if is_at(state, figure, each.at_mm)):
        action = Action(Act.PICK_UP, name, tool=each.item)
        yield Offer(action, Label.PICK_UP(item=each.item), PICK_UP_POINTS, partial(_pick_up, each))
    if board.engaged(state, figure):
        return
    for site, mark in spawns.unsearched(state).items():
        if is_at(state, figure, mark.at_mm):
            label = Label.SEARCH_SITE(site=mark.name.rstrip()) if mark.name.strip() else Label.SEARCH()
            yield Offer(Action(Act.SEARCH, name, numbers=(site,)), label, "search_ap", partial(spawns.search, site))
    for piece in board.at_hand(state, figure):
        if piece.kind == "door" or (piece.name in state.rules.opened and _is_clear(state, piece.name)):
            label = Label.USE_DOOR(door=piece.name, is_shut=piece.kind == "door")
            yield Offer(Action(Act.DOOR, name, piece.name), label, "door_ap", partial(_use_door, piece.name))
    for patient in survivors(state, figure.side):
        if patient.count(COUNTDOWN) and (patient.name == name or board.in_contact(state, figure, patient)):
            action, label = Action(Act.FIRST_AID, name, patient.name), Label.FIRST_AID(figure=patient.name)
            yield Offer(
                action, label, "first_aid_ap", partial(_first_aid, patient.name), Label.FIRST_AID_DETAIL(), is_rare=True
            )
    yield Offer(
        Action(Act.SEARCH, name),
        Label.SEARCH_HERE(),
        "search_ap",
        partial(spawns.search, None),
        Label.YOUR_CALL(),
        is_rare=True,
    )


def _repairs(state: GameState, figure: Figure) -> Iterator[Offer]:
    for weapon in (each for each in weapons(state, figure) if each.name in figure.noted(USELESS)):
        label = REPAIR_LABELS.get(weapon.mishap, Label.REFUEL)(weapon=weapon.name)
        cost: int | GapKey = "refuel_ap" if weapon.mishap == "fuel" else MEND_POINTS
        yield Offer(Action(Act.MEND, figure.name, tool=weapon.name), label, cost, partial(_mend, weapon.name))


def _climbs(state: GameState, figure: Figure) -> Iterator[Offer]:
    for way in climbing.climbs(state, figure):
        action = Action(Act.CLIMB, figure.name, way.piece)
        label = Label.CLIMB(direction=climbing.DIRECTIONS[way.direction](), piece=way.piece)
        detail = Label.STOREYS_LEFT(storeys=way.storeys) if way.storeys > 1 else None
        yield Offer(action, label, climbing.STOREY_POINTS, partial(climbing.climb, way), detail)


def _stances(state: GameState, figure: Figure) -> Iterator[Offer]:
    name, still = figure.name, (MOVING, RUNNING)

    def stance(
        kind: ActionKind, label: Label, points: int, told: Told, *on: Marker, off: tuple[Marker, ...] = ()
    ) -> Offer:
        return Offer(Action(kind, name), label(), points, partial(_change_stance, told, on, off))

    if has(figure, MOVING):
        stop = stance(Act.STOP, Label.STOP, 1, Told.STOPS, off=still)
        yield stop._replace(detail=Label.STOP_DETAIL() if has(figure, RUNNING) else None)
    elif not state.rules.active.name:
        yield stance(Act.STOP, Label.WAIT, 1, Told.WAITS)
    if has(figure, PRONE):
        yield stance(Act.STAND, Label.STAND_UP, 1, Told.STANDS_UP, off=(PRONE,))
    else:
        go_prone = stance(Act.GO_PRONE, Label.GO_PRONE, 1, Told.GOES_PRONE, PRONE, off=still)
        yield go_prone._replace(detail=Label.GO_PRONE_DETAIL())
    if movement.may_leap(state, figure):
        dive = stance(Act.DIVE, Label.DIVE, DIVE_POINTS, Told.DIVES, PRONE, MAY_DIVE, off=still)
        yield dive._replace(is_rare=True)
    yield Offer(Action(Act.SHOUT, name), Label.SHOUT(), 1, _shout, Label.SHOUT_DETAIL(), is_rare=True)
    yield stance(Act.TURN_ROUND, Label.TURN_ROUND, 1, Told.TURNS_ROUND)._replace(is_rare=True)


def _change_stance(
    told: Told, on: tuple[Marker, ...], off: tuple[Marker, ...], ctx: GameContext, figure: Figure
) -> None:
    set_markers(ctx.state, figure.name, *on, off=off)
    ctx.emit(told(figure=figure.name))


def _shout(ctx: GameContext, figure: Figure) -> None:
    ctx.emit(Told.SHOUTS(figure=figure.name))
    make_noise(ctx, figure.at_mm, "LOUD")


def _mend(weapon: str, ctx: GameContext, figure: Figure) -> None:
    remove_note(ctx.state, figure.name, USELESS, weapon)
    ctx.emit(Told.WEAPON_READY(figure=figure.name, weapon=weapon))


def _pick_up(dropped: Dropped, ctx: GameContext, figure: Figure) -> None:
    lying = ctx.state.rules.dropped
    amend(ctx.state, dropped=lying[: lying.index(dropped)] + lying[lying.index(dropped) + 1 :])
    ctx.state.put(with_one(figure, GEAR, dropped.item))
    ctx.emit(Told.PICKS_UP(figure=figure.name, item=dropped.item))


def _is_clear(state: GameState, door: str) -> bool:
    body = next(piece.body for piece in board.board_of(state).field.pieces if piece.name == door)
    return all(gap_to_mm(base_of(figure), body) > TOUCH_MM for figure in state.figures.values())


def _use_door(door: str, ctx: GameContext, figure: Figure) -> None:
    board.toggle_door(ctx.state, door)
    ctx.emit(Told.DOOR_USED(figure=figure.name, is_open=door in ctx.state.rules.opened, door=door))


def _first_aid(patient: str, ctx: GameContext, figure: Figure) -> None:
    state, turns = ctx.state, int(skills.ask_gap(ctx, "first_aid_turns"))
    skills.ask_skill(ctx, figure, "first_aid")
    check = skills.skill(state, figure, "first_aid")
    if skills.passes(ctx, "survivors", Told.SKILL_ROLL(figure=figure.name, skill=check.name), check):
        left = state.put(state.figures[patient].adding(COUNTDOWN, turns)).count(COUNTDOWN)
        ctx.emit(Told.FIRST_AID_WORKS(figure=patient, turns=left), loud=True)
    else:
        ctx.emit(Told.FIRST_AID_FAILS(), loud=True)
