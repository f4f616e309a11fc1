"""Steaming, ramming and paddling."""

import math

import shapely

from engine.core.action import Action, RefusedError
from engine.core.kit.orders import order_move
from engine.core.kit.placement import spot_of
from engine.core.state import Figure, Option
from engine.core.words import compass, inches, listed
from engine.games.anyaral.data import book
from engine.games.anyaral.data.book import ERAC, ORAN, catalogue
from engine.games.anyaral.rules import board
from engine.games.anyaral.rules.board import board_of
from engine.games.anyaral.rules.combat import casualties, stones
from engine.games.anyaral.rules.travel import boats, decks
from engine.games.anyaral.rules.travel.boats import Shift, amend_boat, hull, log_of
from engine.games.anyaral.state import (
    ACTIVATED,
    HUGE,
    MEDIUM,
    SMALL,
    GameContext,
    GameState,
    Offer,
    is_wild,
    marked,
    marking,
    on_foot,
    seat_of,
    size_of,
    titled,
)
from engine.geometry.plane import HAIR_MM, INCH_MM

STEP_MM, RAM_STONES, HURTING_SPEED, MOST_PADDLED = INCH_MM / 10, 2, 3, 6
BARGE_TURNS_DEG = (0, 15, -15, 45, -45, 90, -90)


def steam_all(ctx: GameContext) -> None:
    for boat in board_of(ctx.state).of("steamboat"):
        if log_of(ctx.state, boat.name).speed and any(each.name == boat.name for each in ctx.state.terrain):
            _steer(ctx, boat.name)
            _steam(ctx, boat.name)


def _turn_option(turn_deg: float) -> Option:
    return Option(f"{abs(turn_deg):.0f}° to {'port' if turn_deg > 0 else 'starboard'}" if turn_deg else "No turn")


def _steer(ctx: GameContext, name: str) -> None:
    """The Blast Template's spread is the sharpest turn."""
    state = ctx.state
    pilots = boats.hands(state, name, lambda each: boats.station(state, name, each) == "prow" and not is_wild(each))
    if not pilots:
        return
    length_mm, narrow_mm, wide_mm = book.template_mm(catalogue(state.homebrew).sizes)
    most_deg = 2 * math.degrees(math.atan2(wide_mm - narrow_mm, 2 * length_mm))
    turns = (Shift(boats.keel_mm(state, name)[0], most_deg * share) for share in (0, 0.5, 1, -0.5, -1))
    shifts = [each for each in turns if not boats.runs_into(state, boats.train(state, name), each)]
    options, seat = [_turn_option(each.turn_deg) for each in shifts], seat_of(state, pilots[0].side)
    shift = shifts[ctx.choose(f"{pilots[0].name} steers {name}. Which way?", options, seat=seat, figure=pilots[0].name)]
    if shift.turn_deg:
        carried = boats.riders(state, name)
        boats.shift_boat(ctx, name, shift, carried)
        boats.make_room(ctx, carried)


def _steam(ctx: GameContext, name: str) -> None:
    state = ctx.state
    (stern_x, stern_y), (prow_x, prow_y) = keel_mm = boats.keel_mm(state, name)
    names, met = boats.train(state, name), set[str]()
    carried = {f.name: boat for boat in reversed(names) for f in boats.riders(state, boat)}

    def ahead(far_mm: float) -> Shift:
        share = far_mm / math.dist(*keel_mm)
        return Shift(keel_mm[0], 0.0, ((prow_x - stern_x) * share, (prow_y - stern_y) * share))

    gone_mm, hit = 0.0, ""
    while not hit and gone_mm < log_of(state, name).speed * INCH_MM - HAIR_MM:
        hit = boats.runs_into(state, names, ahead(gone_mm + STEP_MM))
        hit = "" if hit and _wrecks(ctx, name, hit) else hit
        gone_mm += 0 if hit else STEP_MM
        there = ahead(gone_mm).shape(hull(state, name))
        for figure in [f for f in on_foot(state) if f.name not in (*carried, *met) and board.overlaps(f, there)]:
            met.add(figure.name)
            _run_down(ctx, name, figure)
    ctx.say(f"Move {listed(names)} {inches(gone_mm)} {compass(*keel_mm)}, as the map shows.", loud=True)
    for boat in names if gone_mm else ():
        boats.shift_boat(ctx, boat, ahead(gone_mm), [f for f in state.figures.values() if carried.get(f.name) == boat])
    lane = hull(state, name) | ahead(math.dist(*keel_mm)).shape(hull(state, name))
    for figure in [each for each in on_foot(state) if each.name in met]:
        order_move(ctx, figure, (figure.at_mm, decks.beside(state, figure, lane)), f"{name} pushes it aside.")
    boats.make_room(ctx, [each for each in state.figures.values() if each.name in carried])
    if hit:
        _crash(ctx, names, hit)


def _ram(ctx: GameContext, name: str, whom: str, *, defence: int = 2) -> int:
    erac = stones.successes(ctx, f"{titled(name)} rams {whom}", ERAC, RAM_STONES * log_of(ctx.state, name).speed)
    return max(erac - stones.successes(ctx, f"{whom} casts {defence} {ORAN}", ORAN, defence), 0)


def _run_down(ctx: GameContext, name: str, figure: Figure) -> None:
    speed = log_of(ctx.state, name).speed
    if size_of(figure) < HUGE:
        lives = speed < HURTING_SPEED or casualties.saves(ctx, figure, 1, against=name)
    elif lives := casualties.saves(ctx, figure, _ram(ctx, name, figure.name), 1):
        amend_boat(ctx.state, name, speed=max(speed - 1, 0))
    if not lives:
        casualties.remove(ctx, figure.name, f"{figure.name} is run down.")


def _wrecks(ctx: GameContext, name: str, hit: str) -> bool:
    """Only scenery that the scenario gives a save can be destroyed."""
    state = ctx.state
    save = state.rules.plan.saves.get(hit)
    if (
        save is None
        or all(each.name != hit for each in state.terrain)
        or not (blows := _ram(ctx, name, hit, defence=0))
    ):
        return False
    if min(ctx.roll("dice", f"{titled(hit)} saves on {save + 1}+", blows, needs=save + 1)) > save:
        return False
    state.terrain = tuple(each for each in state.terrain if each.name != hit)
    ctx.say(f"Take {hit} off: it is destroyed.", loud=True)
    return True


def _crash(ctx: GameContext, names: list[str], hit: str) -> None:
    state = ctx.state
    involved = names + [piece.name for piece in board_of(state).of(*board.BOATS) if piece.name == hit]
    needs = max(log_of(state, each).speed for each in involved)
    ctx.say(f"{titled(names[0])} crashes into {hit}, and stops.", loud=True)
    for name in involved:
        amend_boat(state, name, speed=0)
        for figure in boats.aboard(state, name) if needs > 1 else ():
            if not decks.keeps_footing(ctx, figure, needs):
                decks.fall_in(ctx, figure, hull(state, name))


def offers(state: GameState, figure: Figure) -> list[Offer]:
    """These sacrifice an activation, so they need no selection."""
    boat = decks.boat_of(state, figure)
    if boat is None or marked(figure, ACTIVATED) or (log := log_of(state, boat.name)).worked_turn == state.turn:
        return []
    if boat.kind == "barge":
        far = min(sum(map(size_of, _paddlers(state, boat.name, figure.side))), MOST_PADDLED)
        action, placing = (
            Action("paddle", figure.name, boat.name, at_mm=figure.at_mm),
            f"Tap where {figure.name} is to be carried.",
        )
        return [Offer(f"Paddle {boat.name}", action, _paddle, f'Up to {far}"', placing, False)] * bool(far)
    if figure not in boats.hands(state, boat.name, lambda each: boats.station(state, boat.name, each) == "engine"):
        return []
    speeds = [n for n in (log.speed + 1, log.speed - 1) if 0 <= n <= catalogue(state.homebrew).sizes.top_speed]
    actions = [Action("engine", figure.name, boat.name, numbers=(speed,)) for speed in speeds]
    return [Offer(f"Speed {each.numbers[0]}", each, _tend, "It is the whole activation", "", False) for each in actions]


def _tend(ctx: GameContext, figure: Figure, action: Action) -> None:
    amend_boat(ctx.state, action.target, speed=action.numbers[0], worked_turn=ctx.state.turn)
    ctx.state.put(marking(figure, ACTIVATED))
    ctx.say(f"{figure.name} sets {action.target} to Speed {action.numbers[0]}.")


def _paddlers(state: GameState, name: str, side: str) -> list[Figure]:
    """The strongest first. A Small one gives 1" and a Medium one 2", which are their sizes' numbers."""

    def at_the_edge(each: Figure) -> bool:
        return board.touches(state, each, hull(state, name).boundary, INCH_MM) and size_of(each) in (SMALL, MEDIUM)

    able = (each for each in boats.hands(state, name, at_the_edge) if each.side == side and not marked(each, ACTIVATED))
    return sorted(able, key=size_of, reverse=True)


def _paddle(ctx: GameContext, figure: Figure, action: Action) -> None:
    """It is measured by the corner that goes farthest, and tires only the paddlers that it needs."""
    state, name, (x_mm, y_mm) = ctx.state, action.target, spot_of(action)
    paddlers, corners_mm = _paddlers(state, name, figure.side), shapely.get_coordinates(hull(state, name)).tolist()
    far_mm = min(sum(map(size_of, paddlers)), MOST_PADDLED) * INCH_MM + state.error_mm
    by_mm = x_mm - figure.at_mm[0], y_mm - figure.at_mm[1]
    shifts = (Shift(figure.at_mm, turn_deg, by_mm) for turn_deg in BARGE_TURNS_DEG)
    costs_mm = {each: max(math.dist((x, y), each.point((x, y))) for x, y in corners_mm) for each in shifts}
    if not (near := [each for each, cost_mm in costs_mm.items() if cost_mm <= far_mm + HAIR_MM]):
        raise RefusedError(f"That is {inches(math.hypot(*by_mm))}, and the paddlers manage {inches(far_mm)}.")
    if not (clear := [each for each in near if not _fouls(state, name, each)]):
        raise RefusedError(f"{titled(name)} would run into {_fouls(state, name, near[0])}.")
    options = [_turn_option(each.turn_deg) for each in clear]
    shift = clear[ctx.choose(f"Does {name} turn?", options, seat=seat_of(state, figure.side))]
    carried, left_mm = boats.riders(state, name), costs_mm[shift] - state.error_mm - HAIR_MM
    for paddler in paddlers:
        if left_mm > 0:
            left_mm -= size_of(state.put(marking(paddler, ACTIVATED))) * INCH_MM
            ctx.say(f"{paddler.name} paddles.")
    boats.shift_boat(ctx, name, shift, carried)
    boats.make_room(ctx, carried)
    amend_boat(state, name, worked_turn=state.turn)
    ctx.say(f"Move {name} as the map shows.", loud=True)


def _fouls(state: GameState, name: str, shift: Shift) -> str:
    steps = [
        Shift(shift.pivot_mm, shift.turn_deg * n / 8, (shift.by_mm[0] * n / 8, shift.by_mm[1] * n / 8))
        for n in range(1, 9)
    ]
    riding, there = {each.name for each in boats.riders(state, name)}, shift.shape(hull(state, name))
    swimmers = (each.name for each in on_foot(state) if each.name not in riding and board.overlaps(each, there))
    return next(filter(None, (*(boats.runs_into(state, [name], step) for step in steps), *swimmers)), "")
