"""Check and make the players' moves. Nobody declares a cautious move: the route shows whether it had to be."""

import math

from engine.core.action import RefusedError
from engine.core.events import Reason
from engine.core.kit.figures import put_at
from engine.core.kit.ground.movement import settled
from engine.core.state import Figure, amend_active
from engine.games.anyaral.messages import Told, Why
from engine.games.anyaral.rules import activation, board, clouds
from engine.games.anyaral.rules.board import board_of
from engine.games.anyaral.rules.travel import arrivals, decks
from engine.games.anyaral.rules.travel.computed_moves import PlannedMove
from engine.games.anyaral.rules.travel.paces import Pace, displaces, paces, why_cautious
from engine.games.anyaral.state import ACTIVATED, PILOT, GameContext, GameState, is_entangled, marked, vehicle_of
from engine.geometry.plane import HAIR_MM, Point


def open_paces(state: GameState, figure: Figure) -> list[Pace]:
    """Return the paces that the model may still use, measured from where its move began."""
    active = activation.current(state, figure)
    if active.from_mm is None:
        return []
    start = put_at(figure, active.from_mm)
    return paces(state, start, active.allowance_mm, active.before_mm, slowed=active.slowed, jumps=True)


def plan(state: GameState, figure: Figure, to_mm: Point) -> PlannedMove:
    """Return the move to a place, or raise `RefusedError`."""
    if reason := activation.cannot_act(state, figure) or _cannot_move(state, figure):
        raise RefusedError(reason, overrulable=True)
    solid = [each for each in board.others(state, figure) if not displaces(figure, each)]
    to_mm = settled(state, board.ground(state, put_at(figure, to_mm)), to_mm, solid)
    if reasons := board_of(state).standing.crowding(figure, to_mm, solid):
        raise RefusedError(*reasons, ghost_mm=board.room_near(state, figure, to_mm))
    if marked(figure, PILOT) and not board.in_water(state, put_at(figure, to_mm)):
        raise RefusedError(Why.CORACLE_ON_LAND(figure=figure.name), overrulable=True)
    ways, refusals = open_paces(state, figure), []
    tries = [(pace, to_mm) for pace in ways]
    if state.error_mm:  # the camera may have it a little way into ground that it has only come up to
        tries.append((ways[0], settled(state, ways[0].walker.ground, to_mm, solid)))
    for pace, end_mm in tries:
        try:
            return PlannedMove(pace.walker.walk(end_mm, pace.far_mm, state.error_mm), pace.gait.cautious)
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
    ctx.emit(
        Told.MOVED(
            figure=figure.name,
            distance_mm=route.cost_mm,
            is_redone=was_moved,
            is_cautious=cautious,
            engagement=Told.ENGAGES(foes=foes) if foes else None,
        )
    )
    before = len(ctx.lines), state.orders
    arrivals.arrive(ctx, start, stride, careful=careful)
    if before != (len(ctx.lines), state.orders):
        activation.pause(state, state.figures[figure.name])
    if state.figures[figure.name].at_mm != stride.end_mm:
        amend_active(state, from_mm=None)


def count_anyway(ctx: GameContext, figure: Figure, from_mm: Point) -> None:
    """Count a move that the players insist on as the model's activation, if its side has the counter."""
    state = ctx.state
    is_spent = state.rules.active.name != figure.name and marked(figure, ACTIVATED)
    if state.rules.phase == "activation" and state.rules.side == figure.side and not is_spent:
        activation.begin(ctx, put_at(figure, from_mm), anyway=True)
        start_mm = state.rules.active.from_mm or from_mm
        amend_active(state, moved_mm=state.rules.active.before_mm + math.dist(start_mm, figure.at_mm))
        activation.pause(state, state.put(put_at(state.figures[figure.name], figure.at_mm)))


def _cannot_move(state: GameState, figure: Figure) -> Reason | None:
    if is_entangled(figure):
        return Why.ENTANGLED_CANNOT_MOVE(figure=figure.name)
    if vehicle := vehicle_of(state, figure):
        return Why.RIDING(figure=figure.name, vehicle=vehicle.name)
    return None if activation.current(state, figure).from_mm else Why.MOVE_OVER(figure=figure.name)


def _too_far(state: GameState, ways: list[Pace], refusals: list[RefusedError]) -> RefusedError:
    """Explain a refused move by the first pace that had a route."""
    start = ways[0].walker.figure
    pace, refusal = next(((p, r) for p, r in zip(ways, refusals, strict=False) if r.ghost_mm), (ways[0], refusals[0]))
    cause = why_cautious(state, start) or Why.CROSSES_DIFFICULT_GROUND()
    more = (Why.CAUTIOUS(cause=cause),) if pace.gait.cautious and refusal.ghost_mm else ()
    return RefusedError(*refusal.causes, *more, ghost_mm=refusal.ghost_mm, overrulable=True)
