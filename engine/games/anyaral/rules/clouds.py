"""Clouds, and the frugin plants that give off gas. Both are terrain, which play adds to and takes from."""

import math

import shapely

from engine.core.kit.figures import unused_name
from engine.core.state import Figure, amend
from engine.core.terrain import Feature
from engine.core.words import compass
from engine.games.anyaral.messages import Told
from engine.games.anyaral.rules.board import CLOUDS, board_of, overlaps
from engine.games.anyaral.rules.combat import casualties, stones
from engine.games.anyaral.state import CHOKING, GASSED, GameContext, GameState, marked, marking
from engine.geometry.free.ground import Route
from engine.geometry.plane import HAIR_MM, INCH_MM, Point, rings

GAS_INCHES, SPROUT_INCHES, STEP_MM = 2, 3, 2 * INCH_MM
CLEARS, RELEASES, SPROUT_STONES, HEADINGS = 4, 5, 3, 8


def add(state: GameState, kind: str, at_mm: Point, across_inches: float) -> None:
    name = unused_name(kind, {feature.name for feature in state.terrain}, bare=False)
    outline_mm = rings(shapely.Point(at_mm).buffer(across_inches * INCH_MM / 2, 12))[0]
    state.terrain += (Feature(kind, name, outline_mm=outline_mm, height_mm=0.0),)


def end_phase(ctx: GameContext) -> None:
    state = ctx.state
    for at_mm in state.rules.fed_mm:
        _sprout(ctx, at_mm)
    amend(state, fed_mm=())
    for cloud in [feature for feature in state.terrain if feature.kind in CLOUDS]:
        if ctx.roll("dice", Told.CLOUD_ROLL(cloud=cloud.name, needs=CLEARS), needs=CLEARS)[0] >= CLEARS:
            state.terrain = tuple(feature for feature in state.terrain if feature is not cloud)
            ctx.emit(Told.CLOUD_CLEARED(cloud=cloud.name), loud=True)
    breathe(ctx)


def breathe(ctx: GameContext) -> None:
    """Roll a save for each model that has entered gas, and clear the effect from those that have left it."""
    state, gases = ctx.state, board_of(ctx.state).of("gas")
    for figure in list(state.figures.values()):
        gas = next((each for each in gases if overlaps(figure, each.body)), None)
        if gas and not marked(figure, GASSED, CHOKING):
            saved = casualties.saves(ctx, figure, 1, hazard=Told.THE_GAS())
            state.put(marking(figure, GASSED if saved else CHOKING))
            ctx.emit(Told.GASSED(figure=figure.name) if saved else Told.CHOKED(figure=figure.name), loud=True)
            if not saved and (centre_mm := (gas.body.centroid.x, gas.body.centroid.y)) not in state.rules.fed_mm:
                amend(state, fed_mm=(*state.rules.fed_mm, centre_mm))
        elif not gas and marked(figure, GASSED, CHOKING):
            state.put(marking(marking(figure, GASSED, False), CHOKING, False))


def among_frugin(state: GameState, figure: Figure) -> bool:
    return any(overlaps(figure, piece.body) for piece in board_of(state).of("frugin"))


def disturb(ctx: GameContext, figure: Figure) -> None:
    if among_frugin(ctx.state, figure):
        label = Told.FRUGIN_ROLL(figure=figure.name, needs=RELEASES)
        if ctx.roll("dice", label, needs=RELEASES)[0] >= RELEASES:
            add(ctx.state, "gas", figure.at_mm, GAS_INCHES)
            ctx.emit(Told.GAS_RELEASED(width_inches=GAS_INCHES, figure=figure.name), loud=True)
            breathe(ctx)


def steps_among_frugin(state: GameState, figure: Figure, route: Route) -> list[float]:
    """Return the distances along a route at which the model must roll for frugin."""
    if not board_of(state).of("frugin"):
        return []
    steps_mm = (STEP_MM * (number + 1) for number in range(int((route.cost_mm + HAIR_MM) / STEP_MM)))
    return [far_mm for far_mm in steps_mm if among_frugin(state, figure.moved_to(route.after(far_mm)))]


def trample(ctx: GameContext, figure: Figure, route: Route) -> Point:
    """Roll for frugin along a move at full rate, and return where it ends. A model that chokes stops at once."""
    state = ctx.state
    for far_mm in steps_among_frugin(state, figure, route):
        was_choking = marked(state.figures[figure.name], CHOKING)
        disturb(ctx, state.put(state.figures[figure.name].moved_to(route.after(far_mm))))
        stops = marked(state.figures[figure.name], CHOKING) and not was_choking
        state.put(state.figures[figure.name].moved_to(figure.at_mm))
        if stops:
            return route.after(far_mm)
    return figure.at_mm


def _sprout(ctx: GameContext, from_mm: Point) -> None:
    state = ctx.state
    for _ in range(stones.successes(ctx, Told.SPROUT_CAST(), "Sprout", SPROUT_STONES)):
        far_mm = (ctx.roll("dice", Told.SPROUT_DISTANCE_ROLL())[0] + SPROUT_INCHES / 2) * INCH_MM
        turn = math.tau * ctx.draw(range(HEADINGS)) / HEADINGS
        at_mm = from_mm[0] + far_mm * math.cos(turn), from_mm[1] + far_mm * math.sin(turn)
        if shapely.contains_xy(board_of(state).whole.floor, *at_mm):
            add(state, "frugin", at_mm, SPROUT_INCHES)
            ctx.emit(Told.FRUGIN_SPROUTED(width_inches=SPROUT_INCHES, direction=compass(from_mm, at_mm)), loud=True)
