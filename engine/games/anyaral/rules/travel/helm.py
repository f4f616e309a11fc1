"""Steaming, ramming and paddling."""

import math
from collections.abc import Iterator
from functools import partial

import shapely
from msgspec import structs

from engine.core.action import Action, RefusedError
from engine.core.kit.offers import AtPlace, Offer
from engine.core.kit.orders import order_move
from engine.core.state import Figure, Option
from engine.core.words import compass
from engine.games.anyaral.data import book
from engine.games.anyaral.data.book import ERAC, ORAN, catalogue
from engine.games.anyaral.messages import Label, Told, Why
from engine.games.anyaral.rules import board
from engine.games.anyaral.rules.board import board_of
from engine.games.anyaral.rules.combat import casualties, stones
from engine.games.anyaral.rules.travel import boats, decks
from engine.games.anyaral.rules.travel.boats import Shift, boat_state, hull, put_boat
from engine.games.anyaral.state import (
    ACTIVATED,
    HUGE,
    MEDIUM,
    SMALL,
    Act,
    GameContext,
    GameState,
    Rules,
    is_wild,
    marked,
    marking,
    on_foot,
    seat_of,
    size_of,
)
from engine.geometry.plane import HAIR_MM, INCH_MM, Point

STEP_MM, RAM_STONES, HURTING_SPEED, MOST_PADDLED = INCH_MM / 10, 2, 3, 6
BARGE_TURNS_DEG = (0, 15, -15, 45, -45, 90, -90)


def steam_all(ctx: GameContext) -> None:
    for boat in board_of(ctx.state).of("steamboat"):
        if boat_state(ctx.state, boat.name).speed and any(each.name == boat.name for each in ctx.state.terrain):
            _steer(ctx, boat.name)
            _steam(ctx, boat.name)


def _turn_option(turn_deg: float) -> Option:
    if not turn_deg:
        return Option.of(Told.NO_TURN())
    return Option.of(Told.TURN_BOAT(turn_deg=round(abs(turn_deg)), is_port=turn_deg > 0))


def _steer(ctx: GameContext, name: str) -> None:
    """Let a model in the prow turn the boat, by no more than the Blast Template's spread."""
    state = ctx.state
    pilots = boats.hands(state, name, lambda each: boats.station(state, name, each) == "prow" and not is_wild(each))
    if not pilots:
        return
    length_mm, narrow_mm, wide_mm = book.template_mm(catalogue(state.homebrew).sizes)
    most_deg = 2 * math.degrees(math.atan2(wide_mm - narrow_mm, 2 * length_mm))
    turns = (Shift(boats.keel_mm(state, name)[0], most_deg * share) for share in (0, 0.5, 1, -0.5, -1))
    shifts = [each for each in turns if not boats.runs_into(state, boats.train(state, name), each)]
    options, seat = [_turn_option(each.turn_deg) for each in shifts], seat_of(state, pilots[0].side)
    question = Told.ASK_STEER(figure=pilots[0].name, boat=name)
    shift = shifts[ctx.choose(question, options, seat=seat, figure=pilots[0].name)]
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
    while not hit and gone_mm < boat_state(state, name).speed * INCH_MM - HAIR_MM:
        hit = boats.runs_into(state, names, ahead(gone_mm + STEP_MM))
        hit = "" if hit and _wrecks(ctx, name, hit) else hit
        gone_mm += 0 if hit else STEP_MM
        there = ahead(gone_mm).shape(hull(state, name))
        for figure in [f for f in on_foot(state) if f.name not in (*carried, *met) and board.overlaps(f, there)]:
            met.add(figure.name)
            _run_down(ctx, name, figure)
    ctx.emit(Told.BOATS_STEAMED(boats=names, distance_mm=gone_mm, direction=compass(*keel_mm)), loud=True)
    for boat in names if gone_mm else ():
        boats.shift_boat(ctx, boat, ahead(gone_mm), [f for f in state.figures.values() if carried.get(f.name) == boat])
    lane = hull(state, name) | ahead(math.dist(*keel_mm)).shape(hull(state, name))
    for figure in [each for each in on_foot(state) if each.name in met]:
        order_move(ctx, figure, (figure.at_mm, decks.beside(state, figure, lane)), f"{name} pushes it aside.")
    boats.make_room(ctx, [each for each in state.figures.values() if each.name in carried])
    if hit:
        _crash(ctx, names, hit)


def _ram(ctx: GameContext, name: str, whom: str, *, defence: int = 2) -> int:
    count = RAM_STONES * boat_state(ctx.state, name).speed
    erac = stones.successes(ctx, Told.RAM_CAST(boat=name, target=whom), ERAC, count)
    return max(erac - stones.successes(ctx, Told.CAST(figure=whom, count=defence, stone=ORAN), ORAN, defence), 0)


def _run_down(ctx: GameContext, name: str, figure: Figure) -> None:
    speed = boat_state(ctx.state, name).speed
    if size_of(figure) < HUGE:
        lives = speed < HURTING_SPEED or casualties.saves(ctx, figure, 1, hazard=name)
    elif lives := casualties.saves(ctx, figure, _ram(ctx, name, figure.name), 1):
        put_boat(ctx.state, name, structs.replace(boat_state(ctx.state, name), speed=max(speed - 1, 0)))
    if not lives:
        casualties.remove(ctx, figure.name, Told.RUN_DOWN(figure=figure.name))


def _wrecks(ctx: GameContext, name: str, hit: str) -> bool:
    """Ram scenery, and return whether it is destroyed. That needs the scenario to give it a save."""
    state = ctx.state
    save = state.rules.plan.saves.get(hit)
    if (
        save is None
        or all(each.name != hit for each in state.terrain)
        or not (blows := _ram(ctx, name, hit, defence=0))
    ):
        return False
    if min(ctx.roll("dice", Told.TERRAIN_SAVE(terrain=hit, needs=save + 1), blows, needs=save + 1)) > save:
        return False
    state.terrain = tuple(each for each in state.terrain if each.name != hit)
    ctx.emit(Told.TERRAIN_DESTROYED(terrain=hit), loud=True)
    return True


def _crash(ctx: GameContext, names: list[str], hit: str) -> None:
    state = ctx.state
    involved = names + [piece.name for piece in board_of(state).of(*board.BOATS) if piece.name == hit]
    needs = max(boat_state(state, each).speed for each in involved)
    ctx.emit(Told.CRASHED(boat=names[0], obstacle=hit), loud=True)
    for name in involved:
        put_boat(state, name, structs.replace(boat_state(state, name), speed=0))
        for figure in boats.aboard(state, name) if needs > 1 else ():
            if not decks.keeps_footing(ctx, figure, needs):
                decks.fall_in(ctx, figure, hull(state, name))


def offers(state: GameState, figure: Figure) -> Iterator[Offer[Rules]]:
    """Offer to paddle or to change Speed. Either gives up an activation, so the model need not be selected."""
    boat = board.boat_of(state, figure)
    if boat is None or marked(figure, ACTIVATED) or (log := boat_state(state, boat.name)).worked_turn == state.turn:
        return
    name = boat.name
    if any(barge.name == name for barge in board_of(state).of("barge")):
        if far := min(sum(map(size_of, _paddlers(state, name, figure.side))), MOST_PADDLED):
            action = Action(Act.PADDLE, figure.name, name, at_mm=figure.at_mm)
            paddle = AtPlace(Label.PADDLE_PROMPT(figure=figure.name), partial(_paddle, name))
            yield Offer(Label.PADDLE(boat=name), action, paddle, Label.PADDLE_DETAIL(distance_inches=far), cost=0)
    elif figure in boats.hands(state, name, lambda each: boats.station(state, name, each) == "engine"):
        for speed in (log.speed + 1, log.speed - 1):
            if 0 <= speed <= catalogue(state.homebrew).sizes.top_speed:
                action, do = Action(Act.ENGINE, figure.name, name, numbers=(speed,)), partial(_set_speed, name, speed)
                yield Offer(Label.SPEED(speed=speed), action, do, Label.WHOLE_ACTIVATION(), cost=0)


def _set_speed(name: str, speed: int, ctx: GameContext, figure: Figure) -> None:
    state = ctx.state
    put_boat(state, name, structs.replace(boat_state(state, name), speed=speed, worked_turn=state.turn))
    state.put(marking(figure, ACTIVATED))
    ctx.emit(Told.SPEED_SET(figure=figure.name, boat=name, speed=speed))


def _paddlers(state: GameState, name: str, side: str) -> list[Figure]:
    """Return who can paddle, strongest first. Each gives its size's number in inches: 1 if Small, 2 if Medium."""

    def at_the_edge(each: Figure) -> bool:
        return board.touches(state, each, hull(state, name).boundary, INCH_MM) and size_of(each) in (SMALL, MEDIUM)

    able = (each for each in boats.hands(state, name, at_the_edge) if each.side == side and not marked(each, ACTIVATED))
    return sorted(able, key=size_of, reverse=True)


def _paddle(name: str, ctx: GameContext, figure: Figure, to_mm: Point) -> None:
    """Move a barge, measured by the corner that goes farthest. Only the paddlers that it needs are activated."""
    state, (x_mm, y_mm) = ctx.state, to_mm
    paddlers, corners_mm = _paddlers(state, name, figure.side), shapely.get_coordinates(hull(state, name)).tolist()
    far_mm = min(sum(map(size_of, paddlers)), MOST_PADDLED) * INCH_MM + state.error_mm
    by_mm = x_mm - figure.at_mm[0], y_mm - figure.at_mm[1]
    shifts = (Shift(figure.at_mm, turn_deg, by_mm) for turn_deg in BARGE_TURNS_DEG)
    costs_mm = {each: max(math.dist((x, y), each.point((x, y))) for x, y in corners_mm) for each in shifts}
    if not (near := [each for each, cost_mm in costs_mm.items() if cost_mm <= far_mm + HAIR_MM]):
        raise RefusedError(Why.PADDLE_TOO_FAR(distance_mm=math.hypot(*by_mm), limit_mm=far_mm))
    if not (clear := [each for each in near if not _obstacle(state, name, each)]):
        raise RefusedError(Why.BOAT_BLOCKED(boat=name, obstacle=_obstacle(state, name, near[0])))
    options = [_turn_option(each.turn_deg) for each in clear]
    shift = clear[ctx.choose(Told.ASK_BARGE_TURN(boat=name), options, seat=seat_of(state, figure.side))]
    carried, left_mm = boats.riders(state, name), costs_mm[shift] - state.error_mm - HAIR_MM
    for paddler in paddlers:
        if left_mm > 0:
            left_mm -= size_of(state.put(marking(paddler, ACTIVATED))) * INCH_MM
            ctx.emit(Told.PADDLED(figure=paddler.name))
    boats.shift_boat(ctx, name, shift, carried)
    boats.make_room(ctx, carried)
    put_boat(state, name, structs.replace(boat_state(state, name), worked_turn=state.turn))
    ctx.emit(Told.BARGE_MOVED(boat=name), loud=True)


def _obstacle(state: GameState, name: str, shift: Shift) -> str:
    steps = [
        Shift(shift.pivot_mm, shift.turn_deg * n / 8, (shift.by_mm[0] * n / 8, shift.by_mm[1] * n / 8))
        for n in range(1, 9)
    ]
    riding, there = {each.name for each in boats.riders(state, name)}, shift.shape(hull(state, name))
    swimmers = (each.name for each in on_foot(state) if each.name not in riding and board.overlaps(each, there))
    return next(filter(None, (*(boats.runs_into(state, [name], step) for step in steps), *swimmers)), "")
