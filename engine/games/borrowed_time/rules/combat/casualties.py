"""Wounds, deaths, fire, and blasts that set each other off."""

import shapely
from msgspec import structs
from shapely.geometry.base import BaseGeometry
from shapely.ops import nearest_points

from engine.core.events import Event
from engine.core.kit.figures import with_count, with_one
from engine.core.kit.ground.battlefield import TerrainPiece, around, base_of
from engine.core.kit.ground.surfaces import GROUND
from engine.core.kit.items import drop
from engine.core.kit.orders import order_off
from engine.core.state import Figure, amend
from engine.games.borrowed_time.data import book
from engine.games.borrowed_time.data.book import TerrainRule
from engine.games.borrowed_time.messages import Told
from engine.games.borrowed_time.rules import deeds
from engine.games.borrowed_time.rules.board import board_of
from engine.games.borrowed_time.rules.combat.dice import guts_test
from engine.games.borrowed_time.rules.heat import add_heat
from engine.games.borrowed_time.state import (
    BURNING,
    BURNT,
    CARGO,
    COAT_USED,
    MARKERS,
    POINTS,
    WOUNDS,
    Activation,
    Fire,
    GameContext,
    GameState,
    carries,
    has,
    has_spent,
    is_marked,
    is_zombie,
    spend,
    wounds_left,
)
from engine.geometry.bases import Base, gap_mm, gap_to_mm
from engine.geometry.plane import HAIR_MM, INCH_MM, Point

BLOATER_MM, BLOATER_WOUNDS, BLOATER_HEAT = 3 * INCH_MM, 2, 3
PUMPS_MM, PUMPS_WOUNDS, PUMPS_HEAT = 6 * INCH_MM, 3, 5


def after_armour(state: GameState, figure: Figure, wounds: int) -> int:
    return max(wounds - has(state, figure, "Armor 1"), 0)


def wound(ctx: GameContext, name: str, wounds: int) -> Event:
    """Deal Wounds to a figure, and return the outcome. One that an earlier blast removed is skipped."""
    state = ctx.state
    if wounds <= 0 or name not in state.figures:
        return Told.OUTCOME_UNHURT()
    figure = state.figures[name]
    if carries(figure, "Biker Jacket") and not has_spent(figure, "Biker Jacket"):
        figure, wounds = spend(state, name, "Biker Jacket"), wounds - 1
        ctx.emit(Told.JACKET_SAVED(figure=name))
        if not wounds:
            return Told.OUTCOME_JACKET()
    ctx.harm(figure, min(wounds, max(wounds_left(state, figure), 1)))
    figure = state.put(figure.adding(WOUNDS, wounds))
    left = wounds_left(state, figure)
    if left < 0 or (left == 0 and is_zombie(state, figure)):
        kill(ctx, figure)
        return Told.OUTCOME_DEAD(wounds=wounds)
    if left == 0:
        if state.rules.active.name == name:
            state.put(with_count(figure, POINTS, 0))
            amend(state, active=Activation())
        deeds.note_fall(state, figure)
        ctx.emit(Told.DOWNED(figure=name), loud=True)
        return Told.OUTCOME_DOWNED(wounds=wounds)
    if has(state, figure, "Horde"):
        ctx.emit(Told.MODELS_LOST(figure=name, models=wounds, left=left), loud=True)
    else:
        ctx.emit(Told.WOUNDED(figure=name, wounds=wounds, left=left), loud=True)
    return Told.OUTCOME_WOUNDED(wounds=wounds)


def kill(ctx: GameContext, figure: Figure) -> None:
    state, rules, level = ctx.state, ctx.state.rules, board_of(ctx.state).level_of(figure)
    if any(order.figure == figure.name and order.kind != "attack" for order in state.orders):
        order_off(ctx, figure, "It died on the way.")
    else:
        del state.figures[figure.name]
    ctx.harm(figure, 0, killed=True)
    ctx.emit(Told.FIGURE_KILLED(figure=figure.name), loud=True)
    if figure.profile == book.SHAMBLER:
        amend(state, fallen_mm=(*rules.fallen_mm, figure.at_mm))
    if not is_zombie(state, figure):
        deeds.note_fall(state, figure)
        drop(state, figure.noted(CARGO), figure.at_mm)
        amend(state, dead=(*rules.dead, figure.name))
    if has(state, figure, "Explosive Demise"):
        _burst(ctx, figure, level)


def under_blast(
    state: GameState, source: Base | BaseGeometry, radius_mm: float, level: str
) -> tuple[list[Figure], list[Figure]]:
    """Return the figures that a blast catches, and those that a wall shields under the house rule."""
    board = board_of(state)

    def reach_mm(figure: Figure) -> float:
        return gap_mm(source, base_of(figure)) if isinstance(source, Base) else gap_to_mm(base_of(figure), source)

    def is_shielded(figure: Figure) -> bool:
        if isinstance(source, Base):
            return board.field(level).walls.sight_line(source, base_of(figure)) is None
        nearest = nearest_points(source, around(figure, 0))[0]
        return board.field(level).walls.sight_line(Base((nearest.x, nearest.y), 0), base_of(figure)) is None

    inside = [f for f in board.on_level(state.figures.values(), level) if reach_mm(f) <= radius_mm + HAIR_MM]
    shielded = [figure for figure in inside if book.WALLS_SHIELD in state.switches and is_shielded(figure)]
    return [figure for figure in inside if figure not in shielded], shielded


def pumps(state: GameState) -> list[TerrainPiece[TerrainRule]]:
    return [piece for piece in board_of(state).field().pieces if piece.kind == "pumps"]


def pumps_within(state: GameState, source: Base, radius_mm: float, level: str = GROUND) -> list[str]:
    def is_shielded(body: BaseGeometry) -> bool:
        nearest = nearest_points(body, shapely.Point(source.centre_mm))[0]
        return board_of(state).field().walls.sight_line(source, Base((nearest.x, nearest.y), 0)) is None

    near = [p for p in pumps(state) if level == GROUND and gap_to_mm(source, p.body) <= radius_mm + HAIR_MM]
    return [p.name for p in near if not (book.WALLS_SHIELD in state.switches and is_shielded(p.body))]


def linked_pumps(state: GameState, name: str) -> list[TerrainPiece[TerrainRule]]:
    """Return the pumps that explode together with the named one."""
    hit = [piece.body for piece in pumps(state) if piece.name == name]
    return [piece for piece in pumps(state) if hit and piece.body.distance(hit[0]) <= PUMPS_MM]


def explode_pumps(ctx: GameContext, name: str) -> None:
    state = ctx.state
    if not (pieces := linked_pumps(state, name)):
        return
    names = {piece.name for piece in pieces}
    state.terrain = tuple(structs.replace(f, kind="rubble") if f.name in names else f for f in state.terrain)
    ctx.emit(Told.PUMPS_EXPLODED(), loud=True)
    add_heat(ctx, PUMPS_HEAT, Told.CAUSE_PUMPS())
    for figure in under_blast(state, shapely.union_all([piece.body for piece in pieces]), PUMPS_MM, GROUND)[0]:
        wound(ctx, figure.name, PUMPS_WOUNDS)


def start_fire(ctx: GameContext, at_mm: Point, radius_mm: float) -> None:
    state, level = ctx.state, board_of(ctx.state).level_at(at_mm)
    amend(state, fires=(*state.rules.fires, Fire(at_mm, radius_mm, book.FIRE_ROUNDS, level)))
    ctx.emit(Told.FIRE_STARTED(rounds=book.FIRE_ROUNDS), loud=True)
    for name in pumps_within(state, Base(at_mm, 0), radius_mm, level):
        explode_pumps(ctx, name)


def fires_on_level(state: GameState, figure: Figure) -> list[Base]:
    level = board_of(state).level_of(figure) if state.rules.fires else GROUND
    return [Base(fire.at_mm, fire.radius_mm) for fire in state.rules.fires if fire.level == level]


def meets_fire(state: GameState, figure: Figure, path_mm: tuple[Point, ...]) -> bool:
    """Return whether the figure enters a fire along a path. Brushing the edge does not count."""
    fires = fires_on_level(state, figure)
    path = shapely.LineString((*path_mm, path_mm[-1])) if fires else None
    return path is not None and any(gap_to_mm(fire, path) < figure.base_mm / 2 - 0.5 for fire in fires)


def burn(ctx: GameContext, figure: Figure, path_mm: tuple[Point, ...]) -> None:
    """Deal fire's Wound to a figure that is alight or whose path enters a fire, once an activation."""
    state = ctx.state
    if has_spent(figure, BURNT) or not (figure.count(BURNING) or meets_fire(state, figure, path_mm)):
        return
    figure = spend(state, figure.name, BURNT)
    if carries(figure, "Firefighter Coat") and not is_marked(figure, COAT_USED):
        state.put(with_one(figure, MARKERS, COAT_USED))
        ctx.emit(Told.COAT_SAVED(figure=figure.name), loud=True)
    else:
        ctx.emit(Told.BURNED(figure=figure.name))
        wound(ctx, figure.name, 1)


def _burst(ctx: GameContext, bloater: Figure, level: str) -> None:
    state = ctx.state
    ctx.emit(Told.BLOATER_BURST(figure=bloater.name), loud=True)
    add_heat(ctx, BLOATER_HEAT, Told.CAUSE_BLOATER())
    for figure in under_blast(state, base_of(bloater), BLOATER_MM, level)[0]:
        if figure.name not in state.figures:
            continue
        if is_zombie(state, figure) or not guts_test(ctx, figure, Told.FOR_BLAST()):
            wound(ctx, figure.name, BLOATER_WOUNDS)
    for name in pumps_within(state, base_of(bloater), BLOATER_MM, level):
        explode_pumps(ctx, name)
