"""The actions of any game whose figures have facings and units: turning, joining a unit, and moving a whole one."""

from collections.abc import Callable
from functools import partial

from msgspec import structs

from engine.core.action import Action, Kind, RefusedError
from engine.core.context import Context
from engine.core.game import Game
from engine.core.kit.figures import unused_name
from engine.core.kit.ground.facing import bearing_deg, faced, way_words
from engine.core.kit.ground.placement import set_down, spot_of
from engine.core.kit.units import groups_of, unit_of
from engine.core.messages import CoreEvent, CoreReason
from engine.core.state import Figure, R
from engine.geometry.plane import Point

PLACES_TRIED, SHORTER = 5, 0.8


def face(game: Game[R], ctx: Context[R], action: Action) -> None:
    """Turn a figure to `heading_deg` or toward `at_mm`, at no cost. With neither, a round base loses its facing."""
    state, figure = ctx.state, _figure(game, ctx, action)
    if action.at_mm is None and action.heading_deg is None:
        state.put(figure if figure.is_shaped else structs.replace(figure, facing_deg=None))
        return
    figure = faced(figure, bearing_deg(figure.at_mm, action.at_mm) if action.at_mm else action.heading_deg)
    if figure.is_shaped:
        figure = set_down(game.rules, state, figure, game.rules.settle(state, figure, figure.at_mm))
        if reasons := game.rules.standing_room(state, figure, figure.at_mm):
            raise RefusedError(*reasons)
    if figure.facing_deg is not None and figure != state.figures[figure.name]:
        state.put(figure)
        ctx.emit(CoreEvent.FACED(figure=figure.name, way=way_words(figure.facing_deg)))


def join(game: Game[R], ctx: Context[R], action: Action) -> None:
    """Put a figure in the unit `target`, or in none. With the `tool` "near", make a unit of the friends round it."""
    state, figure = ctx.state, _figure(game, ctx, action)
    joining, unit = [figure], " ".join(action.target.split())
    if action.tool == "near":
        free = [other for other in state.figures.values() if other.side == figure.side and not other.unit]
        groups = groups_of(free, partial(game.rules.are_together, state))
        joining = next((group for group in groups if figure in group), joining)
        unit = unused_name("Unit", {other.unit for other in state.figures.values()}, bare=False)
    for one in joining:
        state.put(structs.replace(one, unit=unit))
    names = [one.name for one in joining]
    ctx.emit(CoreEvent.JOINED(figures=names, one=len(names) == 1, unit=unit or "no unit"))


def move_unit(game: Game[R], ctx: Context[R], action: Action, act: Callable[[Action], None]) -> None:
    """Move a figure, and the rest of its unit by as much. One of those that cannot goes as near as it may, or stays."""
    state, held, to_mm = ctx.state, _figure(game, ctx, action), spot_of(action)
    east_mm, north_mm = to_mm[0] - held.at_mm[0], to_mm[1] - held.at_mm[1]
    front_first = sorted(unit_of(state, held), key=lambda one: -(one.at_mm[0] * east_mm + one.at_mm[1] * north_mm))
    for one in front_first:
        if state.stage == "over":
            return
        if one.name == held.name:
            act(Action(Kind.MOVE, one.name, at_mm=to_mm))
            continue
        x_mm, y_mm = one.at_mm[0] + east_mm, one.at_mm[1] + north_mm
        _follow(one, (min(max(x_mm, 0), state.mat.width_mm), min(max(y_mm, 0), state.mat.depth_mm)), act)


def _follow(figure: Figure, to_mm: Point, act: Callable[[Action], None]) -> None:
    """After a refusal try its ghost or, with none, a shorter move."""
    (x_mm, y_mm) = figure.at_mm
    for _ in range(PLACES_TRIED):
        try:
            act(Action(Kind.MOVE, figure.name, at_mm=to_mm))
            break
        except RefusedError as refusal:
            to_mm = refusal.ghost_mm or (x_mm + SHORTER * (to_mm[0] - x_mm), y_mm + SHORTER * (to_mm[1] - y_mm))


def _figure(game: Game[R], ctx: Context[R], action: Action) -> Figure:
    if not game.has_formations:
        raise RefusedError(CoreReason.NO_SUCH_ACTION(kind=action.kind))
    if ctx.state.stage == "over":
        raise RefusedError(CoreReason.GAME_OVER())
    return ctx.state.figure(action.figure)
