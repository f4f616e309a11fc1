"""Wounds, deaths, fire, and blasts that set each other off."""

import shapely
from msgspec import structs
from shapely.geometry.base import BaseGeometry
from shapely.ops import nearest_points

from engine.core.field import Piece, around, base_of
from engine.core.figures import with_one
from engine.core.ordering import order_off
from engine.core.state import Figure, amend
from engine.core.words import counted
from engine.games.borrowed_time import book, sheet
from engine.games.borrowed_time.board import GROUND, board_of
from engine.games.borrowed_time.book import TerrainRule
from engine.games.borrowed_time.dice import guts_test
from engine.games.borrowed_time.sheet import MARKERS, SPENT, WOUNDS, Dropped, Fire, Go, World, add_heat, has
from engine.geometry.bases import Base, gap_mm, gap_to_mm
from engine.geometry.plane import HAIR_MM, INCH_MM, Point

BLOATER_MM, BLOATER_WOUNDS, BLOATER_HEAT = 3 * INCH_MM, 2, 3
PUMPS_MM, PUMPS_WOUNDS, PUMPS_HEAT = 6 * INCH_MM, 3, 5
BURNT = "burnt"  # fire wounds once an activation


def after_armour(state: World, figure: Figure, wounds: int) -> int:
    return max(wounds - has(state, figure, "Armor 1"), 0)


def wound(play: Go, name: str, wounds: int) -> str:
    """What came of it, in a few words. A figure that an earlier blast took is left in peace."""
    state = play.state
    if wounds <= 0 or name not in state.figures:
        return "no Wound"
    figure = state.figures[name]
    if "Biker Jacket" in sheet.items(figure) and "Biker Jacket" not in figure.noted(SPENT):
        figure, wounds = sheet.spend(state, name, "Biker Jacket"), wounds - 1
        play.say(f"{name}'s jacket takes one Wound.")
        if not wounds:
            return "the jacket takes it"
    figure = state.put(figure.adding(WOUNDS, wounds))
    left, taken = sheet.wounds_left(state, figure), counted(wounds, "Wound")
    if left < 0 or (left == 0 and sheet.is_zombie(state, figure)):
        kill(play, figure)
        return f"{taken}, dead"
    if left == 0:
        if state.rules.active.name == name:
            state.put(figure.adding(sheet.POINTS, -figure.count(sheet.POINTS)))
            amend(state, active=sheet.Activation())
        play.say(f"{name} is Downed. Lay the miniature on its side.", loud=True)
        return f"{taken}, Downed"
    lost = f"loses {counted(wounds, 'model')}" if has(state, figure, "Horde") else f"takes {taken}"
    play.say(f"{name} {lost}, and has {left} left.", loud=True)
    return taken


def kill(play: Go, figure: Figure) -> None:
    state, rules, level = play.state, play.state.rules, board_of(play.state).level_of(figure)
    if any(order.figure == figure.name and order.kind != "attack" for order in state.orders):
        order_off(play, figure, "It died on the way.")
    else:
        del state.figures[figure.name]
    play.say(f"{figure.name} is dead.", loud=True)
    if figure.profile == book.SHAMBLER:
        amend(state, fallen_mm=(*rules.fallen_mm, figure.at_mm))
    if not sheet.is_zombie(state, figure):
        dropped = tuple(Dropped(item, figure.at_mm) for item in figure.noted(sheet.CARGO))
        amend(state, dead=(*rules.dead, figure.name), dropped=rules.dropped + dropped)
    if has(state, figure, "Explosive Demise"):
        _burst(play, figure, level)


def under_blast(
    state: World, source: Base | BaseGeometry, radius_mm: float, level: str
) -> tuple[list[Figure], list[Figure]]:
    """Those caught, and those whom a wall shields under the house rule."""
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


def pumps(state: World) -> list[Piece[TerrainRule]]:
    return [piece for piece in board_of(state).field().pieces if piece.kind == "pumps"]


def pumps_within(state: World, source: Base, radius_mm: float, level: str = GROUND) -> list[str]:
    return [p.name for p in pumps(state) if level == GROUND and gap_to_mm(source, p.body) <= radius_mm + HAIR_MM]


def forecourt(state: World, name: str) -> list[Piece[TerrainRule]]:
    """Pumps that stand together go up as one."""
    hit = [piece.body for piece in pumps(state) if piece.name == name]
    return [piece for piece in pumps(state) if hit and piece.body.distance(hit[0]) <= PUMPS_MM]


def explode_pumps(play: Go, name: str) -> None:
    state = play.state
    if not (pieces := forecourt(state, name)):
        return
    names = {piece.name for piece in pieces}
    state.terrain = tuple(structs.replace(f, kind="rubble") if f.name in names else f for f in state.terrain)
    play.say("The pumps explode!", loud=True)
    add_heat(play, PUMPS_HEAT, "the pumps")
    for figure in under_blast(state, shapely.union_all([piece.body for piece in pieces]), PUMPS_MM, GROUND)[0]:
        wound(play, figure.name, PUMPS_WOUNDS)


def start_fire(play: Go, at_mm: Point, radius_mm: float) -> None:
    state, level = play.state, board_of(play.state).level_at(at_mm)
    amend(state, fires=(*state.rules.fires, Fire(at_mm, radius_mm, book.FIRE_ROUNDS, level)))
    play.say(f"A fire burns there for {book.FIRE_ROUNDS} rounds.", loud=True)
    for name in pumps_within(state, Base(at_mm, 0), radius_mm, level):
        explode_pumps(play, name)


def fires_round(state: World, figure: Figure) -> list[Base]:
    level = board_of(state).level_of(figure) if state.rules.fires else GROUND
    return [Base(fire.at_mm, fire.radius_mm) for fire in state.rules.fires if fire.level == level]


def meets_fire(state: World, figure: Figure, path_mm: tuple[Point, ...]) -> bool:
    """Brushing its edge does no harm."""
    fires = fires_round(state, figure)
    path = shapely.LineString((*path_mm, path_mm[-1])) if fires else None
    return path is not None and any(gap_to_mm(fire, path) < figure.base_mm / 2 - 0.5 for fire in fires)


def burn(play: Go, figure: Figure, path_mm: tuple[Point, ...]) -> None:
    """Fire's Wound, for a figure that starts an activation, or has moved along a path."""
    state = play.state
    if BURNT in figure.noted(SPENT) or not (figure.count(sheet.BURNING) or meets_fire(state, figure, path_mm)):
        return
    figure = sheet.spend(state, figure.name, BURNT)
    if "Firefighter Coat" in sheet.items(figure) and sheet.COAT_USED not in figure.noted(MARKERS):
        state.put(with_one(figure, MARKERS, sheet.COAT_USED))
        play.say(f"{figure.name}'s coat keeps the fire off, this once.", loud=True)
    else:
        play.say(f"{figure.name} burns.")
        wound(play, figure.name, 1)


def _burst(play: Go, bloater: Figure, level: str) -> None:
    state = play.state
    play.say(f"{bloater.name} bursts!", loud=True)
    add_heat(play, BLOATER_HEAT, "the Bloater")
    for figure in under_blast(state, base_of(bloater), BLOATER_MM, level)[0]:
        if figure.name in state.figures and (
            sheet.is_zombie(state, figure) or not guts_test(play, figure, "in the blast")
        ):
            wound(play, figure.name, BLOATER_WOUNDS)
    for name in pumps_within(state, base_of(bloater), BLOATER_MM, level):
        explode_pumps(play, name)
