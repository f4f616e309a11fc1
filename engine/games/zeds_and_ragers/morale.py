"""Morale tests, the two tables for failing one, and the flight that follows."""

import math

from engine.core.field import apart_mm, base_of, bases_of
from engine.core.figures import put_at
from engine.core.ordering import order_move
from engine.core.state import Figure
from engine.core.walking import inches
from engine.core.words import listed
from engine.games.zeds_and_ragers import board, book, harm, sheet, skills
from engine.games.zeds_and_ragers.board import board_of
from engine.games.zeds_and_ragers.sheet import BROKEN, FIRM, NERVE, OWED, PINNED, RETIRING, RETREATING, Go, World
from engine.games.zeds_and_ragers.skills import D20, Check
from engine.geometry.free_routes import Route
from engine.geometry.plane import INCH_MM

DREAD_INCHES = 6
COVER_BONUS = {"soft": 3, "medium": 4, "hard": 5}
UNDER_FIRE = {FIRM: 10, PINNED: 18, RETIRING: 20}  # the highest face for each
IN_MELEE = {RETREATING: 15, BROKEN: 20}
WORSE = {FIRM: PINNED, PINNED: RETIRING, RETREATING: BROKEN}
POINTS_LOST = {FIRM: 2, PINNED: 3}
FLIGHT_INCHES = {RETIRING: 12, RETREATING: 6, BROKEN: 12}
HEADINGS, NEARLY_AS_FAR = 24, 0.75
EFFECTS = {
    FIRM: 'goes firm: 2 AP lost, a free move of 3" to cover, and -10 to shoot',
    PINNED: "is pinned: 3 AP lost, and no shooting",
    RETIRING: "retires, and cannot shoot",
    RETREATING: "retreats",
    BROKEN: "is broken",
}


def owes_a_test(figure: Figure) -> bool:
    return bool(figure.noted(OWED) or figure.noted(NERVE))


def check(state: World, figure: Figure) -> Check:
    level, damage, piece = sheet.level_of(state, figure), figure.count(sheet.DAMAGE), board.shelter(state, figure)
    near = [z.profile for z in sheet.zombies(state) if sheet.is_within(state, figure, z, DREAD_INCHES)]
    causes = (entry.rpartition(":") for entry in figure.noted(OWED))
    return Check("Morale", book.MORALE[level], "book").plus(
        (f"{piece.rule.cover} cover ({piece.name})", COVER_BONUS[piece.rule.cover]) if piece else ("", 0),
        *((cause, int(modifier)) for cause, _, modifier in causes),
        ("failed before", -5 * bool(figure.noted(NERVE))),
        (RETREATING, -4 * (sheet.nerve(figure) == RETREATING)),
        *((f'{near.count(kind)} × {kind} within 6"', -z.dread * near.count(kind)) for kind, z in book.UNDEAD.items()),
        ("seriously wounded", -8) if damage >= book.SERIOUS else ("wounded", -4 * bool(damage)),
        ("infected", -4 * bool(figure.count(sheet.COUNTDOWN))),
    )


def take_test(play: Go, figure: Figure) -> int:
    """The AP that its player loses."""
    state, name, test = play.state, figure.name, check(play.state, figure)
    causes = [entry.rpartition(":")[0] for entry in figure.noted(OWED)] or [sheet.nerve(figure)]
    play.say(f"{name} tests morale: {listed(causes)}. {test.told}")
    result = "" if skills.passes(play, "morale", f"{name}'s morale", test) else _failure(play, figure)
    figure = state.put(figure.noting(OWED, ()).noting(NERVE, (result,) if result else ()))
    if result in EFFECTS:
        play.say(f"{name} {EFFECTS[result]}.", loud=True)
        _take_effect(play, figure, result)
    elif result:
        nearest = min(sheet.foes(state, figure), key=lambda foe: apart_mm(figure, foe), default=None)
        play.say(f"{name} flees the table.", loud=True)
        harm.remove(play, figure, nearest.side if nearest else "", "It failed morale again, and is a casualty (book).")
    else:
        play.say(f"{name} holds steady.", loud=True)
    return POINTS_LOST.get(result, 0)


def _failure(play: Go, figure: Figure) -> str:
    if was := sheet.nerve(figure):
        return WORSE.get(was, "casualty")
    table, where = (IN_MELEE, "in melee") if board.engaged(play.state, figure) else (UNDER_FIRE, "out of melee")
    face = play.roll("morale", f"{figure.name} fails, {where}", sides=D20)[0]
    return next(result for result, highest in table.items() if face <= highest)


def _take_effect(play: Go, figure: Figure, result: str) -> None:
    state, name = play.state, figure.name
    if result == FIRM:
        sheet.mark(state, name, sheet.MAY_SHIFT, off=(sheet.MOVING, sheet.RUNNING))
    elif result == PINNED:
        is_exposed = board.shelter(state, figure) is None
        sheet.mark(state, name, *[sheet.PRONE] * is_exposed, off=(sheet.MOVING, sheet.RUNNING))
        if is_exposed:
            play.say(f"{name} has no cover, so goes prone.", loud=True)
    elif route := _flight(state, figure, FLIGHT_INCHES[result] * INCH_MM, seeks_cover=result != RETREATING):
        figure = sheet.mark(state, name, sheet.MOVING, sheet.MOVED, off=(sheet.PRONE, sheet.RUNNING))
        why = f"It is {result}, so goes {inches(route.cost_mm)} from its enemies (book). The heading is ours."
        order_move(play, figure, route.points_mm, why)


def _flight(state: World, figure: Figure, far_mm: float, *, seeks_cover: bool) -> Route | None:
    """The straight run that ends farthest from any enemy, or one nearly as good that ends in better cover."""
    foes, table = sheet.foes(state, figure), board_of(state)
    if not foes:
        return None
    (x_mm, y_mm), deck = figure.at_mm, table.deck(figure)
    nearest = min(foes, key=lambda foe: apart_mm(figure, foe))
    away = math.atan2(y_mm - nearest.at_mm[1], x_mm - nearest.at_mm[0])
    ground, others = table.going(deck).ground(base_of(figure)), bases_of(board.neighbours(state, figure))
    runs = []
    for turn in (away + math.tau * number / HEADINGS for number in range(HEADINGS)):
        route = ground.straight(figure.at_mm, (x_mm + far_mm * math.cos(turn), y_mm + far_mm * math.sin(turn)), others)
        there = put_at(figure, route.points_mm[-1])
        if route.cost_mm > 1 and table.deck(there) == deck:
            runs.append((min(apart_mm(there, foe) for foe in foes), there, route))
    safest_mm = max((gap_mm for gap_mm, _, _ in runs), default=0.0)

    def merit(run: tuple[float, Figure, Route]) -> tuple[int, float]:
        piece = board.shelter(state, run[1]) if seeks_cover and run[0] >= NEARLY_AS_FAR * safest_mm else None
        return piece.rule.grade if piece else 0, round(run[0], 3)

    return max(runs, key=merit)[2] if runs else None
