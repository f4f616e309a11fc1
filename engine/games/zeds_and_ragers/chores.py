"""All that a Survivor may do besides moving, spotting and attacking."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from engine.core.action import Action, RefusedError
from engine.core.field import TOUCH_MM, base_of
from engine.core.figures import spot, with_one
from engine.core.state import Figure, amend
from engine.core.words import counted
from engine.games.zeds_and_ragers import board, climbing, movement, sheet, skills, spawns
from engine.games.zeds_and_ragers.activation import cannot_pay, pay
from engine.games.zeds_and_ragers.sheet import COUNTDOWN, GEAR, MOVING, PRONE, RUNNING, USELESS, Dropped, Go, World, has
from engine.geometry.bases import gap_to_mm
from engine.geometry.plane import INCH_MM, Point

MEND_POINTS, PICK_UP_POINTS, DIVE_POINTS = 3, 2, 2


class Chore(NamedTuple):
    action: Action
    label: str
    cost: int | str  # in AP, or the key of a number that the sheet lacks
    do: Callable[[Go, Figure], object]
    detail: str = ""
    is_rare: bool = False


def chores(state: World, figure: Figure) -> list[Chore]:
    """Those that it can pay for now."""
    if cannot_pay(state, figure, 0):
        return []
    every = (*_errands(state, figure), *_repairs(state, figure), *_climbs(state, figure), *_stances(state, figure))
    return [chore for chore in every if not cannot_pay(state, figure, price(state, chore) or 0)]


def price(state: World, chore: Chore) -> int | None:
    points = skills.gap(state, chore.cost) if isinstance(chore.cost, str) else chore.cost
    return None if points is None else int(points)


def price_told(state: World, chore: Chore) -> str:
    if (points := price(state, chore)) is None:
        return "Asks for its AP"
    is_ours = isinstance(chore.cost, str) and skills.gap_source(state, chore.cost) == "ours"
    return f"{points} AP" + " (ours)" * is_ours


def do(play: Go, figure: Figure, action: Action) -> None:
    chore = next((each for each in chores(play.state, figure) if each.action == action), None)
    if chore is None:
        raise RefusedError(cannot_pay(play.state, figure, 1) or f"{figure.name} cannot do that now.")
    points = int(skills.ask_gap(play, chore.cost)) if isinstance(chore.cost, str) else chore.cost
    if reason := cannot_pay(play.state, figure, points):  # a refusal would lose the number that was just entered
        play.say(reason, loud=True)
    else:
        chore.do(play, pay(play, figure, points))


def is_at(state: World, figure: Figure, at_mm: Point) -> bool:
    table, place = board.board_of(state), spot(at_mm)
    is_near = sheet.is_within(state, figure, place, board.ARMS_LENGTH_MM / INCH_MM)
    return is_near and table.rooms_at(at_mm) == table.rooms_at(figure.at_mm)


def _errands(state: World, figure: Figure) -> Iterator[Chore]:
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
    for patient in sheet.survivors(state, figure.side):
        if patient.count(COUNTDOWN) and (patient.name == name or board.in_contact(state, figure, patient)):
            action, label = Action("first-aid", name, patient.name), f"First Aid for {patient.name}"
            yield Chore(action, label, "first_aid_ap", partial(_nurse, patient.name), "Delays the turning", True)
    yield Chore(Action("search", name), "Search here", "search_ap", partial(spawns.search, None), "Your call", True)


def _repairs(state: World, figure: Figure) -> Iterator[Chore]:
    for weapon in (each for each in sheet.weapons(state, figure) if each.name in figure.noted(USELESS)):
        verb, is_fuel = {"empty": "Reload", "string": "Restring"}.get(weapon.mishap, "Refuel"), weapon.mishap == "fuel"
        action, cost = Action("mend", figure.name, tool=weapon.name), "refuel_ap" if is_fuel else MEND_POINTS
        yield Chore(action, f"{verb} the {weapon.name}", cost, partial(_mend, weapon.name))


def _climbs(state: World, figure: Figure) -> Iterator[Chore]:
    for way in climbing.climbs(state, figure):
        action, label = Action("climb", figure.name, way.piece), f"Climb {way.way} {way.piece}"
        detail = f"{counted(way.storeys, 'storey')} to go" if way.storeys > 1 else ""
        yield Chore(action, label, climbing.STOREY_POINTS, partial(climbing.climb, way), detail)


def _stances(state: World, figure: Figure) -> Iterator[Chore]:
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
        dive = stance("dive", "Dive", DIVE_POINTS, 'dives. Move it up to 1"', PRONE, sheet.MAY_DIVE, off=still)
        yield dive._replace(is_rare=True)
    yield Chore(Action("shout", name), "Make a noise", 1, _shout, "LOUD", True)
    yield stance("turn", "Turn past 180°", 1, "turns round")._replace(is_rare=True)


def _pose(told: str, on: tuple[str, ...], off: tuple[str, ...], play: Go, figure: Figure) -> None:
    sheet.mark(play.state, figure.name, *on, off=off)
    play.say(f"{figure.name} {told}.")


def _shout(play: Go, figure: Figure) -> None:
    play.say(f"{figure.name} makes a noise.")
    sheet.make_noise(play, figure.at_mm, "LOUD")


def _mend(weapon: str, play: Go, figure: Figure) -> None:
    sheet.strike(play.state, figure.name, USELESS, weapon)
    play.say(f"{figure.name}'s {weapon} is ready again.")


def _take(dropped: Dropped, play: Go, figure: Figure) -> None:
    lying = play.state.rules.dropped
    amend(play.state, dropped=lying[: lying.index(dropped)] + lying[lying.index(dropped) + 1 :])
    play.state.put(with_one(figure, GEAR, dropped.item))
    play.say(f"{figure.name} picks up the {dropped.item}.")


def _is_clear(state: World, door: str) -> bool:
    body = next(piece.body for piece in board.board_of(state).field.pieces if piece.name == door)
    return all(gap_to_mm(base_of(figure), body) > TOUCH_MM for figure in state.figures.values())


def _swing(door: str, play: Go, figure: Figure) -> None:
    board.swing_door(play.state, door)
    play.say(f"{figure.name} {'opens' if door in play.state.rules.opened else 'shuts'} {door}.")


def _nurse(patient: str, play: Go, figure: Figure) -> None:
    state, turns = play.state, int(skills.ask_gap(play, "first_aid_turns"))
    skills.ask_skill(play, figure, "first_aid")
    if skills.passes(play, "survivors", f"{figure.name}'s First Aid", skills.skill(state, figure, "first_aid")):
        left = state.put(state.figures[patient].adding(COUNTDOWN, turns)).count(COUNTDOWN)
        play.say(f"{patient} will now turn in {left} turns.", loud=True)
    else:
        play.say("It does not help.", loud=True)
