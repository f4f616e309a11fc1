"""Resolve grabs: a Survivor who passes too near a zombie is stopped, and is in melee."""

from typing import NamedTuple

import shapely

from engine.core.kit.figures import put_at, seniority
from engine.core.kit.ground.battlefield import TOUCH_MM, apart_mm, base_of, bases_of
from engine.core.kit.orders import order_move
from engine.core.state import Figure
from engine.games.zeds_and_ragers.messages import Told
from engine.games.zeds_and_ragers.rules import board, hurdles
from engine.games.zeds_and_ragers.rules.board import board_of
from engine.games.zeds_and_ragers.rules.combat import attacks
from engine.games.zeds_and_ragers.state import ACTED, DODGED, PRONE, GameContext, GameState, has, is_zombie, remove_note
from engine.geometry.free.ground import Route
from engine.geometry.plane import INCH_MM

GRAB_MM = 2 * INCH_MM
PROBE_MM, HALVINGS = 2.0, 10


class Grab(NamedTuple):
    after_mm: float
    zombie: Figure
    lunge: Route


def possible_grabbers(state: GameState, figure: Figure) -> list[Figure]:
    """Return the zombies that could grab the figure: on its level, standing, and not in melee."""
    undead = (each for each in board.neighbours(state, figure) if is_zombie(each) and not has(each, PRONE))
    return [zombie for zombie in undead if not board.engaged(state, zombie)]


def first_on(state: GameState, figure: Figure, route: Route) -> Grab | None:
    """Return the first grab along a route, if there is one."""
    if not route.cost_mm:
        return None
    line = shapely.LineString(route.points_mm)
    near = [
        zombie
        for zombie in possible_grabbers(state, figure)
        if line.distance(shapely.Point(zombie.at_mm)) - (figure.base_mm + zombie.base_mm) / 2 <= GRAB_MM + TOUCH_MM
    ]
    grabs = (grab for zombie in near if (grab := _grab_by(state, zombie, figure, route)))
    return min(grabs, key=lambda grab: (round(grab.after_mm, 1), seniority(grab.zombie)), default=None)


def on_landing(state: GameState, figure: Figure) -> Grab | None:
    """Return the grab, if any, on a figure that has just climbed to where it stands."""
    near = [zombie for zombie in possible_grabbers(state, figure) if apart_mm(figure, zombie) <= GRAB_MM + TOUCH_MM]
    near.sort(key=lambda zombie: (round(apart_mm(figure, zombie), 1), seniority(zombie)))
    return next((Grab(0.0, zombie, lunge) for zombie in near if (lunge := _lunge(state, zombie, figure))), None)


def seize(ctx: GameContext, name: str, grab: Grab) -> None:
    state, zombie = ctx.state, grab.zombie
    why = f'{name} came within 2" of it (book).'
    ctx.emit(Told.GRABBED(zombie=zombie.name, figure=name), loud=True)
    if grab.lunge.cost_mm:
        zombie = order_move(ctx, zombie, grab.lunge.points_mm, why, name)
    if has(zombie, ACTED):
        remove_note(state, name, DODGED, zombie.name)
        ctx.emit(Told.GRAB_WITHOUT_ATTACK())
    else:
        attacks.zombie_attack(
            ctx, zombie, state.figures[name], 1, "It has yet to act this turn, so attacks for free (book)."
        )


def _grab_by(state: GameState, zombie: Figure, figure: Figure, route: Route) -> Grab | None:
    """Return where one zombie grabs the figure. One that starts within reach escapes if it comes no nearer."""
    start_mm = apart_mm(figure, zombie)
    reach_mm = GRAB_MM + TOUCH_MM / 10 if start_mm > GRAB_MM + TOUCH_MM else start_mm - state.error_mm - TOUCH_MM

    def at(after_mm: float) -> Grab | None:
        there = put_at(figure, route.after(after_mm))
        lunge = _lunge(state, zombie, there) if apart_mm(there, zombie) <= reach_mm else None
        return Grab(after_mm, zombie, lunge) if lunge else None

    probes_mm = [min(n * PROBE_MM, route.cost_mm) for n in range(1, int(route.cost_mm / PROBE_MM) + 2)]
    if (grab := next(filter(None, map(at, probes_mm)), None)) is None:
        return None
    safe_mm = max(grab.after_mm - PROBE_MM, 0.0)
    for _ in range(HALVINGS):
        middle_mm = (safe_mm + grab.after_mm) / 2
        sooner = at(middle_mm)
        grab, safe_mm = (sooner, safe_mm) if sooner else (grab, middle_mm)
    return grab


def _lunge(state: GameState, zombie: Figure, prey: Figure) -> Route | None:
    """Return the zombie's straight route into contact, if it has one with nothing to climb."""
    table = board_of(state)
    others = bases_of(each for each in board.neighbours(state, zombie) if each.name != prey.name)
    route = hurdles.ground_for(table, zombie, board.LOW).straight(zombie.at_mm, prey.at_mm, [*others, base_of(prey)])
    arrives = board.in_contact(state, put_at(zombie, route.points_mm[-1]), prey)
    is_clear = arrives and not hurdles.hurdles_on(table, zombie, route)
    return route if is_clear and not board.standing_room(state, prey, prey.at_mm) else None
