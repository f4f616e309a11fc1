"""A player's moves, as a hand makes them. Nobody declares a cautious move: the route shows whether it had to be."""

import math

from engine.core.action import RefusedError
from engine.core.kit.figures import put_at
from engine.core.kit.free_ground import base_of
from engine.core.kit.movement import settled
from engine.core.state import Figure, amend_active
from engine.core.view import Shape
from engine.core.words import inches, listed
from engine.games.anyaral.rules import activation, board, clouds
from engine.games.anyaral.rules.board import board_of
from engine.games.anyaral.rules.travel import arrivals, decks
from engine.games.anyaral.rules.travel.computed_moves import Stride
from engine.games.anyaral.rules.travel.paces import Pace, displaces, paces, why_cautious
from engine.games.anyaral.state import ACTIVATED, PILOT, GameContext, GameState, is_entangled, marked, vehicle_of
from engine.geometry.plane import HAIR_MM, Point


def open_paces(state: GameState, figure: Figure) -> list[Pace]:
    """From where its move began."""
    active = activation.current(state, figure)
    if active.from_mm is None:
        return []
    start = put_at(figure, active.from_mm)
    return paces(state, start, active.allowance_mm, active.before_mm, slowed=active.slowed, jumps=True)


def reach(state: GameState, figure: Figure) -> tuple[Shape, ...]:
    ways = [] if activation.cannot_act(state, figure) else open_paces(state, figure)
    return tuple(s for pace in ways for s in pace.walker.reach(pace.far_mm, "Cautious" * pace.gait.cautious))


def plan(state: GameState, figure: Figure, to_mm: Point) -> Stride:
    """Raises `RefusedError`."""
    if reason := activation.cannot_act(state, figure) or _why_rooted(state, figure):
        raise RefusedError(reason, overrulable=True)
    solid = [each for each in board.others(state, figure) if not displaces(figure, each)]
    field = board_of(state).standing
    to_mm = settled(state, field.ground(base_of(put_at(figure, to_mm)), 1.0), to_mm, solid)
    if reasons := field.crowding(figure, to_mm, solid):
        raise RefusedError(*reasons, ghost_mm=board.room_near(state, figure, to_mm))
    if marked(figure, PILOT) and not board.in_water(state, put_at(figure, to_mm)):
        raise RefusedError(f"A coracle keeps to the water. Tap {figure.name} to leave it.", overrulable=True)
    ways, refusals = open_paces(state, figure), []
    tries = [(pace, to_mm) for pace in ways]
    if state.error_mm:  # the camera may have it a little way into ground that it has only come up to
        tries.append((ways[0], settled(state, ways[0].walker.ground, to_mm, solid)))
    for pace, end_mm in tries:
        try:
            return Stride(pace.walker.walk(end_mm, pace.far_mm, state.error_mm), pace.gait.cautious)
        except RefusedError as refusal:
            refusals.append(refusal)
    raise _too_far(state, ways, refusals)


def move(ctx: GameContext, figure: Figure, to_mm: Point) -> None:
    state = ctx.state
    stride, slow = plan(state, figure, to_mm), open_paces(state, figure)[-1]
    start, route = slow.walker.figure, stride.route
    careful = route.cost_mm <= slow.far_mm + state.error_mm + HAIR_MM
    risks = decks.test_needed(state, start, route, careful=False) or clouds.steps_among_frugin(state, start, route)
    cautious, was_moved = stride.cautious or (careful and bool(risks)), start.at_mm != figure.at_mm
    moved = state.put(activation.begin(ctx, figure).moved_to(stride.end_mm))
    amend_active(state, moved_mm=state.rules.active.before_mm + route.cost_mm, cautious=cautious)
    foes = [each.name for each in board.engaging(state, moved)]
    ctx.say(
        f"{figure.name} moves {inches(route.cost_mm)}{' instead' * was_moved}{', cautiously' * cautious}"
        + (f", and engages {listed(foes)}." if foes else ".")
    )
    before = len(ctx.lines), state.orders
    arrivals.arrive(ctx, start, stride, careful=careful)
    if before != (len(ctx.lines), state.orders):
        activation.pause(state, state.figures[figure.name])
    if state.figures[figure.name].at_mm != stride.end_mm:
        amend_active(state, from_mm=None)


def count_anyway(ctx: GameContext, figure: Figure, from_mm: Point) -> None:
    """A move that the players insist on is still the model's activation, if its side has the counter."""
    state = ctx.state
    is_spent = state.rules.active.name != figure.name and marked(figure, ACTIVATED)
    if state.rules.phase == "activation" and state.rules.side == figure.side and not is_spent:
        activation.begin(ctx, put_at(figure, from_mm), anyway=True)
        start_mm = state.rules.active.from_mm or from_mm
        amend_active(state, moved_mm=state.rules.active.before_mm + math.dist(start_mm, figure.at_mm))
        activation.pause(state, state.put(put_at(state.figures[figure.name], figure.at_mm)))


def _why_rooted(state: GameState, figure: Figure) -> str:
    if is_entangled(figure):
        return f"{figure.name} is Entangled. It can only try to break free."
    if vehicle := vehicle_of(state, figure):
        return f"{figure.name} rides {vehicle.name}. Tap it to dismount."
    return "" if activation.current(state, figure).from_mm else f"{figure.name}'s move is over."


def _too_far(state: GameState, ways: list[Pace], refusals: list[RefusedError]) -> RefusedError:
    """Told by the pace that had a route, at full rate if that had one."""
    start = ways[0].walker.figure
    pace, refusal = next(((p, r) for p, r in zip(ways, refusals, strict=False) if r.ghost_mm), (ways[0], refusals[0]))
    why = why_cautious(state, start) or "it crosses difficult ground or an obstacle"
    more = (f"The move is cautious, since {why}.",) if pace.gait.cautious and refusal.ghost_mm else ()
    return RefusedError(*refusal.reasons, *more, ghost_mm=refusal.ghost_mm, overrulable=True)
