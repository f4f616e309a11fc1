"""High obstacles, for Survivors: up onto a roof, down from one, or over a wall, a storey at a time."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import shapely
from shapely.ops import nearest_points

from engine.core.field import base_of
from engine.core.figures import put_at
from engine.core.ordering import order_move
from engine.core.position import is_on_table
from engine.core.state import Figure
from engine.games.zeds_and_ragers import board, sheet
from engine.games.zeds_and_ragers.board import GROUND, board_of, put_on
from engine.games.zeds_and_ragers.sheet import STOREYS, Go, World
from engine.games.zeds_and_ragers.sight import storeys
from engine.geometry.bases import gap_to_mm
from engine.geometry.plane import INCH_MM

STOREY_POINTS = 3
PROBE_MM, PROBES = INCH_MM / 10, 25


class Climb(NamedTuple):
    piece: str
    way: str  # "onto", "down from" or "over"
    storeys: int  # still to go
    there: Figure


def climbs(state: World, figure: Figure) -> Iterator[Climb]:
    table = board_of(state)
    if deck := table.deck(figure):
        is_at_edge = gap_to_mm(base_of(figure), table.shapes[deck].boundary) <= board.ARMS_LENGTH_MM + state.error_mm
        ways = [(deck, "down from", GROUND)] * is_at_edge
    else:
        indoors = table.rooms_at(figure.at_mm)
        high = [p for p in board.at_hand(state, figure) if p.kind == "wall" or p.name in table.tops]
        ways = [(p.name, "over", GROUND) if p.kind == "wall" else (p.name, "onto", p.name) for p in high if not indoors]
    for piece, way, to_deck in ways:
        if there := _beyond(state, figure, piece, to_deck):
            yield Climb(
                piece, way, max(max(storeys(state, table.heights_mm[piece]), 1) - figure.count(STOREYS), 1), there
            )


def climb(way: Climb, play: Go, figure: Figure) -> None:
    state, name = play.state, figure.name
    sheet.set_count(state, name, STOREYS, figure.count(STOREYS) + 1 if way.storeys > 1 else 0)
    figure = sheet.mark(state, name, sheet.MOVING, sheet.MOVED, off=(sheet.RUNNING,))
    if way.storeys > 1:
        play.say(f"{name} climbs a storey, with {way.storeys - 1} to go. Leave the miniature where it is.", loud=True)
        return
    play.say(f"{name} climbs {way.way} {way.piece}.", loud=True)
    arrived = put_on(figure, board_of(state).deck(way.there))
    order_move(play, arrived, (figure.at_mm, way.there.at_mm), f"It climbs {way.way} {way.piece}.")


def _beyond(state: World, figure: Figure, piece: str, deck: str) -> Figure | None:
    """The first place with room, straight across the piece's nearest edge."""
    table, (x_mm, y_mm) = board_of(state), figure.at_mm
    shape = table.shapes[piece]
    edge = nearest_points(shape.boundary if shape.area else shape, shapely.Point(x_mm, y_mm))[0]
    apart_mm = math.dist(figure.at_mm, (edge.x, edge.y))
    for number in range(PROBES if apart_mm else 0):
        share = 1 + (figure.base_mm / 2 + number * PROBE_MM) / apart_mm
        at_mm = x_mm + share * (edge.x - x_mm), y_mm + share * (edge.y - y_mm)
        there = put_on(put_at(figure, at_mm), deck)
        is_right = table.deck(there) == deck and (deck or not table.rooms_at(at_mm))
        if is_right and is_on_table(state.mat, at_mm) and not board.standing_room(state, there, at_mm):
            return there
    return None
