"""Clouds, and the frugin plants that give off gas. Both are terrain, which play adds to and takes from."""

import math

import shapely

from engine.core.kit.figures import unused_name
from engine.core.state import Figure, amend
from engine.core.terrain import Feature
from engine.core.words import compass
from engine.games.anyaral.rules.board import CLOUDS, board_of, overlaps
from engine.games.anyaral.rules.combat import casualties, stones
from engine.games.anyaral.state import CHOKING, GASSED, GameContext, GameState, marked, marking, titled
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
        if ctx.roll("dice", f"{titled(cloud.name)} clears on {CLEARS}+", needs=CLEARS)[0] >= CLEARS:
            state.terrain = tuple(feature for feature in state.terrain if feature is not cloud)
            ctx.say(f"Take {cloud.name} off.", loud=True)
    breathe(ctx)


def breathe(ctx: GameContext) -> None:
    """A model that has come into gas takes a save, and one that has left it recovers."""
    state, gases = ctx.state, board_of(ctx.state).of("gas")
    for figure in list(state.figures.values()):
        gas = next((each for each in gases if overlaps(figure, each.body)), None)
        if gas and not marked(figure, GASSED, CHOKING):
            saved = casualties.saves(ctx, figure, 1, against="the gas")
            state.put(marking(figure, GASSED if saved else CHOKING))
            ctx.say(f"{figure.name} {'has a stone fewer' if saved else 'has its stats halved'} in the gas.", loud=True)
            if not saved and (centre_mm := (gas.body.centroid.x, gas.body.centroid.y)) not in state.rules.fed_mm:
                amend(state, fed_mm=(*state.rules.fed_mm, centre_mm))
        elif not gas and marked(figure, GASSED, CHOKING):
            state.put(marking(marking(figure, GASSED, False), CHOKING, False))


def among_frugin(state: GameState, figure: Figure) -> bool:
    return any(overlaps(figure, piece.body) for piece in board_of(state).of("frugin"))


def disturb(ctx: GameContext, figure: Figure) -> None:
    if among_frugin(ctx.state, figure):
        label = f"{figure.name} sets off the frugin on {RELEASES}+"
        if ctx.roll("dice", label, needs=RELEASES)[0] >= RELEASES:
            add(ctx.state, "gas", figure.at_mm, GAS_INCHES)
            ctx.say(f'Put a {GAS_INCHES}" gas cloud over {figure.name}.', loud=True)
            breathe(ctx)


def steps_among_frugin(state: GameState, figure: Figure, route: Route) -> list[float]:
    """How far along the route each roll falls."""
    if not board_of(state).of("frugin"):
        return []
    steps_mm = (STEP_MM * (number + 1) for number in range(int((route.cost_mm + HAIR_MM) / STEP_MM)))
    return [far_mm for far_mm in steps_mm if among_frugin(state, figure.moved_to(route.after(far_mm)))]


def trample(ctx: GameContext, figure: Figure, route: Route) -> Point:
    """Where a move at full rate ends: one that chokes stops there and then."""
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
    for _ in range(stones.successes(ctx, "The frugin spreads", "Sprout", SPROUT_STONES)):
        far_mm = (ctx.roll("dice", "Inches to the new frugin")[0] + SPROUT_INCHES / 2) * INCH_MM
        turn = math.tau * ctx.draw(range(HEADINGS)) / HEADINGS
        at_mm = from_mm[0] + far_mm * math.cos(turn), from_mm[1] + far_mm * math.sin(turn)
        if shapely.contains_xy(board_of(state).whole.floor, *at_mm):
            add(state, "frugin", at_mm, SPROUT_INCHES)
            ctx.say(
                f'Put {SPROUT_INCHES}" of frugin {compass(from_mm, at_mm)} of the gas, as the map shows.', loud=True
            )
