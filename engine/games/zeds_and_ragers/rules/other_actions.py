"""All that a Survivor may do besides moving, spotting and attacking."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from engine.core.action import Action, RefusedError
from engine.core.kit.figures import spot, with_one
from engine.core.kit.free_ground import TOUCH_MM, base_of
from engine.core.state import Figure, amend
from engine.core.words import counted
from engine.games.zeds_and_ragers import state as game_state
from engine.games.zeds_and_ragers.ai import spawns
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
    Dropped,
    GameContext,
    GameState,
    has,
    is_within,
    make_noise,
    strike,
    survivors,
    weapons,
)
from engine.geometry.bases import gap_to_mm
from engine.geometry.plane import INCH_MM, Point

MEND_POINTS, PICK_UP_POINTS, DIVE_POINTS = 3, 2, 2


class Chore(NamedTuple):
    action: Action
    label: str
    cost: int | str  # in AP, or the key of a number that the sheet lacks
    do: Callable[[GameContext, Figure], object]
    detail: str = ""
    is_rare: bool = False


def chores(state: GameState, figure: Figure) -> list[Chore]:
    """Those that it can pay for now."""
    if cannot_pay(state, figure, 0):
        return []
    every = (*_errands(state, figure), *_repairs(state, figure), *_climbs(state, figure), *_stances(state, figure))
    return [chore for chore in every if not cannot_pay(state, figure, price(state, chore) or 0)]


def price(state: GameState, chore: Chore) -> int | None:
    points = skills.gap(state, chore.cost) if isinstance(chore.cost, str) else chore.cost
    return None if points is None else int(points)


def price_told(state: GameState, chore: Chore) -> str:
    if (points := price(state, chore)) is None:
        return "Asks for its AP"
    is_ours = isinstance(chore.cost, str) and skills.gap_source(state, chore.cost) == "ours"
    return f"{points} AP" + " (ours)" * is_ours


def do(ctx: GameContext, figure: Figure, action: Action) -> None:
    chore = next((each for each in chores(ctx.state, figure) if each.action == action), None)
    if chore is None:
        raise RefusedError(cannot_pay(ctx.state, figure, 1) or f"{figure.name} cannot do that now.")
    points = int(skills.ask_gap(ctx, chore.cost)) if isinstance(chore.cost, str) else chore.cost
    if reason := cannot_pay(ctx.state, figure, points):  # a refusal would lose the number that was just entered
        ctx.say(reason, loud=True)
    else:
        chore.do(ctx, pay(ctx, figure, points))


def is_at(state: GameState, figure: Figure, at_mm: Point) -> bool:
    table, place = board.board_of(state), spot(at_mm)
    is_near = is_within(state, figure, place, board.ARMS_LENGTH_MM / INCH_MM)
    return is_near and table.rooms_at(at_mm) == table.rooms_at(figure.at_mm)


def _errands(state: GameState, figure: Figure) -> Iterator[Chore]:
    name = figure.name
    for each in dict.fromkeys(each for each in state.rules.dropped if is_at(state, figure, each.at_mm)):
        yield Chore(
            Action("pick-up", name, tool=each.item), f"Pick up the {each.item}", PICK_UP_POINTS, partial(_take, each)
        )
    if board.engaged(state, figure):
        return
    for site, mark in spawns.unsearched(state).items():
        if is_at(state, figure, mark.at_mm):
            label = f"Search {mark.name}".strip()
            yield Chore(Action("search", name, numbers=(site,)), label, "search_ap", partial(spawns.search, site))
    for piece in board.at_hand(state, figure):
        if piece.kind == "door" or (piece.name in state.rules.opened and _is_clear(state, piece.name)):
            label = f"{'Open' if piece.kind == 'door' else 'Shut'} {piece.name}"
            yield Chore(Action("door", name, piece.name), label, "door_ap", partial(_swing, piece.name))
    for patient in survivors(state, figure.side):
        if patient.count(COUNTDOWN) and (patient.name == name or board.in_contact(state, figure, patient)):
            action, label = Action("first-aid", name, patient.name), f"First Aid for {patient.name}"
            yield Chore(action, label, "first_aid_ap", partial(_nurse, patient.name), "Delays the turning", True)
    yield Chore(Action("search", name), "Search here", "search_ap", partial(spawns.search, None), "Your call", True)


def _repairs(state: GameState, figure: Figure) -> Iterator[Chore]:
    for weapon in (each for each in weapons(state, figure) if each.name in figure.noted(USELESS)):
        verb, is_fuel = {"empty": "Reload", "string": "Restring"}.get(weapon.mishap, "Refuel"), weapon.mishap == "fuel"
        action, cost = Action("mend", figure.name, tool=weapon.name), "refuel_ap" if is_fuel else MEND_POINTS
        yield Chore(action, f"{verb} the {weapon.name}", cost, partial(_mend, weapon.name))


def _climbs(state: GameState, figure: Figure) -> Iterator[Chore]:
    for way in climbing.climbs(state, figure):
        action, label = Action("climb", figure.name, way.piece), f"Climb {way.way} {way.piece}"
        detail = f"{counted(way.storeys, 'storey')} to go" if way.storeys > 1 else ""
        yield Chore(action, label, climbing.STOREY_POINTS, partial(climbing.climb, way), detail)


def _stances(state: GameState, figure: Figure) -> Iterator[Chore]:
    name, still = figure.name, (MOVING, RUNNING)

    def stance(kind: str, label: str, points: int, told: str, *on: str, off: tuple[str, ...] = ()) -> Chore:
        return Chore(Action(kind, name), label, points, partial(_pose, told, on, off))

    if has(figure, MOVING):
        yield stance("stop", "Stop", 1, "stops", off=still)._replace(detail="No -4 to shoot" * has(figure, RUNNING))
    elif not state.rules.active.name:
        yield stance("stop", "Wait", 1, "waits")
    if has(figure, PRONE):
        yield stance("stand", "Stand up", 1, "stands up", off=(PRONE,))
    else:
        yield stance("prone", "Go prone", 1, "goes prone", PRONE, off=still)._replace(detail='+4 to shoot past 4"')
    if movement.may_leap(state, figure):
        dive = stance("dive", "Dive", DIVE_POINTS, 'dives. Move it up to 1"', PRONE, MAY_DIVE, off=still)
        yield dive._replace(is_rare=True)
    yield Chore(Action("shout", name), "Make a noise", 1, _shout, "LOUD", True)
    yield stance("turn", "Turn past 180°", 1, "turns round")._replace(is_rare=True)


def _pose(told: str, on: tuple[str, ...], off: tuple[str, ...], ctx: GameContext, figure: Figure) -> None:
    game_state.mark(ctx.state, figure.name, *on, off=off)
    ctx.say(f"{figure.name} {told}.")


def _shout(ctx: GameContext, figure: Figure) -> None:
    ctx.say(f"{figure.name} makes a noise.")
    make_noise(ctx, figure.at_mm, "LOUD")


def _mend(weapon: str, ctx: GameContext, figure: Figure) -> None:
    strike(ctx.state, figure.name, USELESS, weapon)
    ctx.say(f"{figure.name}'s {weapon} is ready again.")


def _take(dropped: Dropped, ctx: GameContext, figure: Figure) -> None:
    lying = ctx.state.rules.dropped
    amend(ctx.state, dropped=lying[: lying.index(dropped)] + lying[lying.index(dropped) + 1 :])
    ctx.state.put(with_one(figure, GEAR, dropped.item))
    ctx.say(f"{figure.name} picks up the {dropped.item}.")


def _is_clear(state: GameState, door: str) -> bool:
    body = next(piece.body for piece in board.board_of(state).field.pieces if piece.name == door)
    return all(gap_to_mm(base_of(figure), body) > TOUCH_MM for figure in state.figures.values())


def _swing(door: str, ctx: GameContext, figure: Figure) -> None:
    board.swing_door(ctx.state, door)
    ctx.say(f"{figure.name} {'opens' if door in ctx.state.rules.opened else 'shuts'} {door}.")


def _nurse(patient: str, ctx: GameContext, figure: Figure) -> None:
    state, turns = ctx.state, int(skills.ask_gap(ctx, "first_aid_turns"))
    skills.ask_skill(ctx, figure, "first_aid")
    if skills.passes(ctx, "survivors", f"{figure.name}'s First Aid", skills.skill(state, figure, "first_aid")):
        left = state.put(state.figures[patient].adding(COUNTDOWN, turns)).count(COUNTDOWN)
        ctx.say(f"{patient} will now turn in {left} turns.", loud=True)
    else:
        ctx.say("It does not help.", loud=True)
