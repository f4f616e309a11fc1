"""Offer and carry out a Survivor's actions other than moving, spotting and attacking."""

from collections.abc import Callable, Iterator
from functools import partial

from engine.core.action import Action
from engine.core.kit.figures import spot
from engine.core.kit.ground.battlefield import TOUCH_MM, base_of
from engine.core.kit.items import pick_up_offer
from engine.core.kit.offers import Offer, find_offer
from engine.core.messages import CoreEvent
from engine.core.state import Figure
from engine.games.zeds_and_ragers.ai import spawns
from engine.games.zeds_and_ragers.data import book
from engine.games.zeds_and_ragers.data.custom import GapKey
from engine.games.zeds_and_ragers.messages import Label, Told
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
    GameContext,
    GameState,
    Marker,
    Rules,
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
REPAIR_LABELS = {"empty": CoreEvent.RELOAD, "string": Label.RESTRING}


class GapOffer(Offer[Rules], frozen=True, kw_only=True):
    """An offer whose cost in AP is a number that the sheet lacks."""

    gap: GapKey


def offers(state: GameState, figure: Figure) -> list[Offer[Rules]]:
    """Return the offers that the figure can pay for now."""
    if cannot_pay(state, figure, 0):
        return []
    every = (*_interactions(state, figure), *_repairs(state, figure), *_climbs(state, figure), *_stances(state, figure))
    return [offer for offer in every if not cannot_pay(state, figure, price(state, offer) or 0)]


def price(state: GameState, offer: Offer[Rules]) -> int | None:
    """Return an offer's cost in AP, or None if the players have yet to enter it."""
    points = skills.gap(state, offer.gap) if isinstance(offer, GapOffer) else offer.cost
    return None if points is None else int(points)


def do(ctx: GameContext, figure: Figure, action: Action) -> None:
    offer = find_offer(offers(ctx.state, figure), action, cannot_pay(ctx.state, figure, 1))
    points = int(skills.ask_gap(ctx, offer.gap)) if isinstance(offer, GapOffer) else offer.cost
    if reason := cannot_pay(ctx.state, figure, points):  # a refusal would lose the number that was just entered
        ctx.emit(Told.CANNOT_PAY(reason=reason), loud=True)
    else:
        offer.take(ctx, pay(ctx, figure, points))


def is_at(state: GameState, figure: Figure, at_mm: Point) -> bool:
    """Return whether a place is within the figure's reach, and in the same room."""
    table, place = board.board_of(state), spot(at_mm)
    is_near = is_within(state, figure, place, board.ARMS_LENGTH_MM / INCH_MM)
    return is_near and table.rooms_at(at_mm) == table.rooms_at(figure.at_mm)


def _interactions(state: GameState, figure: Figure) -> Iterator[Offer[Rules]]:
    name, more = figure.name, Label.MORE_MENU()
    for each in dict.fromkeys(each for each in state.rules.dropped if is_at(state, figure, each.at_mm)):
        yield pick_up_offer(figure, each, GEAR, cost=PICK_UP_POINTS)
    if board.engaged(state, figure):
        return
    for site, mark in spawns.unsearched(state).items():
        if is_at(state, figure, mark.at_mm):
            label = Label.SEARCH_SITE(site=mark.name.rstrip()) if mark.name.strip() else CoreEvent.SEARCH()
            yield GapOffer(
                label, Action(Act.SEARCH, name, numbers=(site,)), partial(spawns.search, site), gap="search_ap"
            )
    for piece in board.at_hand(state, figure):
        if piece.kind == "door" or (piece.name in state.rules.opened and _is_clear(state, piece.name)):
            label = Label.USE_DOOR(door=piece.name, is_shut=piece.kind == "door")
            yield GapOffer(label, Action(Act.DOOR, name, piece.name), partial(_use_door, piece.name), gap="door_ap")
    for patient in survivors(state, figure.side):
        if patient.count(COUNTDOWN) and (patient.name == name or board.in_contact(state, figure, patient)):
            action, label = Action(Act.FIRST_AID, name, patient.name), Label.FIRST_AID(figure=patient.name)
            do = partial(_first_aid, patient.name)
            yield GapOffer(label, action, do, Label.FIRST_AID_DETAIL(), menu=more, gap="first_aid_ap")
    if book.SEARCH_ANYWHERE in state.switches:
        action, do = Action(Act.SEARCH, name), partial(spawns.search, None)
        yield GapOffer(Label.SEARCH_HERE(), action, do, Label.YOUR_CALL(), menu=more, gap="search_ap")


def _repairs(state: GameState, figure: Figure) -> Iterator[Offer[Rules]]:
    for weapon in (each for each in weapons(state, figure) if each.name in figure.noted(USELESS)):
        label = REPAIR_LABELS.get(weapon.mishap, Label.REFUEL)(weapon=weapon.name)
        action, do = Action(Act.MEND, figure.name, tool=weapon.name), partial(_mend, weapon.name)
        if weapon.mishap == "fuel":
            yield GapOffer(label, action, do, gap="refuel_ap")
        else:
            yield Offer(label, action, do, cost=MEND_POINTS)


def _climbs(state: GameState, figure: Figure) -> Iterator[Offer[Rules]]:
    for way in climbing.climbs(state, figure):
        action = Action(Act.CLIMB, figure.name, way.piece)
        label = Label.CLIMB(direction=climbing.DIRECTIONS[way.direction](), piece=way.piece)
        detail = Label.STOREYS_LEFT(storeys=way.storeys) if way.storeys > 1 else None
        yield Offer(label, action, partial(climbing.climb, way), detail, climbing.STOREY_POINTS)


def _stances(state: GameState, figure: Figure) -> Iterator[Offer[Rules]]:
    name, still, more = figure.name, (MOVING, RUNNING), Label.MORE_MENU()
    if has(figure, MOVING):
        detail = Label.STOP_DETAIL() if has(figure, RUNNING) else None
        yield Offer(Label.STOP(), Action(Act.STOP, name), _stance(Told.STOPS, off=still), detail)
    elif not state.rules.active.name:
        yield Offer(Label.WAIT(), Action(Act.STOP, name), _stance(Told.WAITS))
    if has(figure, PRONE):
        yield Offer(Label.STAND_UP(), Action(Act.STAND, name), _stance(Told.STANDS_UP, off=(PRONE,)))
    else:
        go_prone = _stance(Told.GOES_PRONE, PRONE, off=still)
        yield Offer(Label.GO_PRONE(), Action(Act.GO_PRONE, name), go_prone, Label.GO_PRONE_DETAIL())
    if movement.may_leap(state, figure):
        dive = _stance(Told.DIVES, PRONE, MAY_DIVE, off=still)
        yield Offer(Label.DIVE(), Action(Act.DIVE, name), dive, cost=DIVE_POINTS, menu=more)
    yield Offer(Label.SHOUT(), Action(Act.SHOUT, name), _shout, Label.SHOUT_DETAIL(), menu=more)
    yield Offer(Label.TURN_ROUND(), Action(Act.TURN_ROUND, name), _stance(Told.TURNS_ROUND), menu=more)


def _stance(told: Told, *on: Marker, off: tuple[Marker, ...] = ()) -> Callable[[GameContext, Figure], None]:
    def change(ctx: GameContext, figure: Figure) -> None:
        set_markers(ctx.state, figure.name, *on, off=off)
        ctx.emit(told(figure=figure.name))

    return change


def _shout(ctx: GameContext, figure: Figure) -> None:
    ctx.emit(Told.SHOUTS(figure=figure.name))
    make_noise(ctx, figure.at_mm, "LOUD")


def _mend(weapon: str, ctx: GameContext, figure: Figure) -> None:
    remove_note(ctx.state, figure.name, USELESS, weapon)
    ctx.emit(Told.WEAPON_READY(figure=figure.name, weapon=weapon))


def _is_clear(state: GameState, door: str) -> bool:
    body = next(piece.body for piece in board.board_of(state).whole.pieces if piece.name == door)
    return all(gap_to_mm(base_of(figure), body) > TOUCH_MM for figure in state.figures.values())


def _use_door(door: str, ctx: GameContext, figure: Figure) -> None:
    board.toggle_door(ctx.state, door)
    ctx.emit(Told.DOOR_USED(figure=figure.name, is_open=door in ctx.state.rules.opened, door=door))


def _first_aid(patient: str, ctx: GameContext, figure: Figure) -> None:
    state, turns = ctx.state, int(skills.ask_gap(ctx, "first_aid_turns"))
    skills.ask_skill(ctx, figure, "first_aid")
    check = skills.skill(state, figure, "first_aid")
    if skills.passes(ctx, "survivors", Told.SKILL_ROLL(figure=figure.name, skill=check.name), check, figure.name):
        left = state.put(state.figures[patient].adding(COUNTDOWN, turns)).count(COUNTDOWN)
        ctx.emit(Told.FIRST_AID_WORKS(figure=patient, turns=left), loud=True)
    else:
        ctx.emit(Told.FIRST_AID_FAILS(), loud=True)
