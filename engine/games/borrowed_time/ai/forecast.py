"""Estimate how soon a zombie could reach a Survivor, and whether the game will last that long. All of it is ours."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from engine.core.kit.ground.battlefield import base_of
from engine.core.kit.ground.surfaces import GROUND
from engine.core.state import Figure
from engine.games.borrowed_time.data import book
from engine.games.borrowed_time.rules import board, goals, roof, salvage
from engine.games.borrowed_time.rules.board import board_of
from engine.games.borrowed_time.state import CARGO, GameState, hunted, move_mm, standing
from engine.geometry.bases import gap_to_mm
from engine.geometry.plane import HAIR_MM, Point

DETOUR = 1.5  # Survivors take this many times as long as a straight run would


class Meeting(NamedTuple):
    """A place where a zombie could meet Survivors. Rounds are counted from this Director Phase, which is 0."""

    name: str
    place: BaseGeometry
    first: int  # the soonest that anybody is there
    last: int
    beyond_mm: float | None = None  # for stairs: from their head to the nearest Survivor


class Arrival(NamedTuple):
    rounds: int
    way_mm: float
    name: str


class Forecast:
    """The outlook for one Director Phase. Routes leave figures out, so they hold while zombies are bought."""

    def __init__(self, state: GameState) -> None:
        self._state = state
        self.rounds_left = _rounds_left(state)
        self._meetings = list(_meetings(state, self.rounds_left))
        self._ways_mm: dict[tuple[Point, float, int], float] = {}

    def arrival(self, zombie: Figure) -> Arrival | None:
        """Return the zombie's first attack, or None if it would come too late."""
        state, pace_mm, best = self._state, move_mm(self._state, zombie), None
        if level := board_of(state).level_of(zombie):
            return self.on_roof(zombie, level, 0)
        gaps_mm = [gap_to_mm(base_of(zombie), meeting.place) for meeting in self._meetings]
        for number in sorted(range(len(gaps_mm)), key=gaps_mm.__getitem__):
            meeting = self._meetings[number]
            if (straight := _arrival(meeting, gaps_mm[number], pace_mm)) and (best is None or straight < best):
                found = _arrival(meeting, self._way_mm(zombie, number), pace_mm)
                best = min(filter(None, (best, found)), default=None)
        return best

    def by_the_wall(self, zombie: Figure, tower: str) -> Arrival | None:
        edge_mm = shapely.shortest_line(board_of(self._state).shapes[tower], shapely.Point(zombie.at_mm)).coords[0]
        return self.on_roof(zombie.moved_to((edge_mm[0], edge_mm[1])), tower, 1)

    def on_roof(self, zombie: Figure, tower: str, after: int) -> Arrival | None:
        meetings = (
            Meeting(each.name, _body(each), 0, self.rounds_left - after)
            for each in board_of(self._state).on_level(hunted(self._state), tower)
        )
        pace_mm = move_mm(self._state, zombie)
        found = (_arrival(each, gap_to_mm(base_of(zombie), each.place), pace_mm) for each in meetings)
        best = min(filter(None, found), default=None)
        return best and best._replace(rounds=best.rounds + after)

    def _way_mm(self, zombie: Figure, number: int) -> float:
        key = zombie.at_mm, zombie.base_mm, number
        if key not in self._ways_mm:
            ground = board_of(self._state).field().ground(base_of(zombie))
            route = ground.approach(ground.nearest_free(zombie.at_mm) or zombie.at_mm, self._meetings[number].place)
            self._ways_mm[key] = route.cost_mm if route else math.inf
        return self._ways_mm[key]


def _arrival(meeting: Meeting, way_mm: float, pace_mm: float) -> Arrival | None:
    if math.isinf(way_mm):
        return None
    rounds = max(_moves(way_mm, pace_mm) - 1, meeting.first)
    if meeting.beyond_mm is not None:
        rounds += _moves(meeting.beyond_mm, pace_mm)
    return Arrival(rounds, way_mm, meeting.name) if rounds <= meeting.last else None


def _moves(way_mm: float, pace_mm: float) -> int:
    return max(math.ceil((way_mm - HAIR_MM) / pace_mm), 1)


def _body(figure: Figure) -> BaseGeometry:
    return shapely.Point(figure.at_mm).buffer(figure.base_mm / 2, 2)


def _run(state: GameState, figure: Figure, *places: BaseGeometry) -> int:
    """Return the rounds that a Survivor is likely to take to visit these places in turn."""
    stops = (shapely.Point(figure.at_mm), *places)
    way_mm = sum(one.distance(other) for one, other in zip(stops, places, strict=False))
    return math.ceil(DETOUR * way_mm / (book.ACTION_POINTS * move_mm(state, figure)))


def _sites(state: GameState) -> dict[str, BaseGeometry]:
    wanted = (mark for mark in salvage.unsearched(state) if goals.prize_at(state, mark.name))
    return {mark.name: salvage.place_of(state, mark) for mark in wanted}


def _rounds_left(state: GameState) -> int:
    """Return how many more Director Phases are likely."""
    rules, team = state.rules, standing(state)
    most = rules.plan.max_threat - rules.threat - 1 + rules.delays
    if rules.signal_round:
        return min(most, rules.signal_round + goals.ROUNDS_TO_HOLD - state.turn)
    if van := goals.ambulance(state):
        errands = (min((_run(state, each, site, van) for each in team), default=0) for site in _sites(state).values())
        return min(most, 1 + max((*errands, *(_run(state, each, van) for each in team)), default=0))
    return most


def _meetings(state: GameState, rounds_left: int) -> Iterator[Meeting]:
    """Yield where Survivors are, and where their goal must bring them."""
    table = board_of(state)
    below, van = table.on_level(standing(state), GROUND), goals.ambulance(state)
    for each in table.on_level(hunted(state), GROUND):
        is_hurrying = each in below and (each.noted(CARGO) or state.rules.plan.goal == "rooftop")
        yield Meeting(each.name, _body(each), 0, min(rounds_left, 1) if is_hurrying else rounds_left)
    places = _sites(state) | ({state.rules.plan.ambulance: van} if van else {})
    for name, place in places.items() if below else ():
        first = max(min(_run(state, each, place) for each in below), 1)
        yield Meeting(f"the {name}", place, first, rounds_left if place is van else min(first + 1, rounds_left))
    signal = goals.signal(state) if state.rules.plan.goal == "rooftop" else None
    tower = roof.occupied_tower(state) or (table.level_at(signal.at_mm) if signal else GROUND)
    if tower and (stairs := roof.stairs_of(state, tower)):
        foot = shapely.Point(stairs.at_mm).buffer(board.MARKER_MM, 2)
        runs = [max(_run(state, each, foot), 1) for each in below]
        if runs and signal:
            yield Meeting(f"the {stairs.name or 'stairs'}", foot, min(runs), min(max(runs), rounds_left))
        above = [each.at_mm for each in table.on_level(hunted(state), tower)] or ([signal.at_mm] if signal else [])
        head_mm = roof.stairhead_mm(state, stairs, tower)
        beyond_mm = min((math.dist(head_mm, at_mm) for at_mm in above), default=math.inf) - book.BASE_MM
        if above:
            yield Meeting("the roof", foot, 0 if roof.occupied_tower(state) else min(runs), rounds_left, beyond_mm)
