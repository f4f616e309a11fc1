"""The cheapest ways between locations, on foot and by rail, in quarters of an Operation Point."""

from itertools import pairwise

import numpy as np
from scipy.sparse import csgraph, csr_array

from engine.core.events import Event
from engine.games.twilight_war.data import book
from engine.games.twilight_war.data.atlas import Location
from engine.games.twilight_war.data.book import OP, TRAIN_OP, catalogue
from engine.games.twilight_war.messages import Told
from engine.games.twilight_war.state import GameState, Stop, atlas

MOST_WAYS = 6
Way = tuple[Stop, ...]


def entry_op(state: GameState, location: Location) -> int:
    entered = catalogue(state.homebrew).places.get(location.name, book.Place()).cost
    return entered or (book.AREA_OP if location.is_area else book.STOP_OP)


class Ways:
    """Finds the ways from one location. In its graph each location is two nodes: on foot, and aboard a train."""

    def __init__(self, state: GameState, start: str, *, german: bool, aboard: bool = False) -> None:
        graph = atlas(state)
        self._names = list(graph.locations)
        index, size = {name: n for n, name in enumerate(self._names)}, len(self._names)
        self._costs = np.zeros((2 * size, 2 * size))
        for one, other in (ends for border in graph.borders for ends in (border, border[::-1])):
            self._costs[index[one], index[other]] = OP * entry_op(state, graph.locations[other])
        for link in graph.rails if german else ():
            for here, there in ((index[link[0]], index[link[1]]), (index[link[1]], index[link[0]])):
                self._costs[here, size + here] = self._costs[size + here, here] = OP * TRAIN_OP
                self._costs[size + here, size + there] = 0 if link in state.rules.cuts else book.RAIL_QUARTERS
        self._graph, self._start = csr_array(self._costs), index[start] + size * aboard
        self._refund = OP * TRAIN_OP * aboard  # it has paid to detrain, and rides on after all

    def costs(self) -> dict[str, int]:
        """Return the cost of reaching each location that can be reached."""
        found = csgraph.dijkstra(self._graph, indices=[self._start])[0]
        return {name: int(cost) - self._refund for name, cost in zip(self._names, found, strict=False) if cost < np.inf}

    def to(self, name: str) -> list[Way]:
        """Return the few cheapest ways to a location, cheapest first. Each ends off the train."""
        end = self._names.index(name)
        _, trees = csgraph.yen(self._graph, self._start, end, 2 * MOST_WAYS, return_predecessors=True)
        ways = []
        for before in trees:
            nodes = [end]
            while nodes[-1] != self._start:
                nodes.append(int(before[nodes[-1]]))
            ways.append(self._way(nodes[::-1]))
        start = self._names[self._start % len(self._names)]
        return [way for way in ways if len({start, *(stop.name for stop in way)}) > len(way)][:MOST_WAYS]

    def _way(self, nodes: list[int]) -> Way:
        size, spent, stops = len(self._names), -self._refund, []
        for here, there in pairwise(nodes):
            spent += int(self._costs[here, there])
            if here % size != there % size:
                stops.append(Stop(self._names[there % size], spent, there >= size))
        return tuple(stops)


def cost_of(way: Way) -> int:
    """Return what a way costs a unit that stops at its end, and so has to detrain."""
    return way[-1].quarters + OP * TRAIN_OP * way[-1].by_rail


def is_by_rail(way: Way) -> bool:
    return any(stop.by_rail for stop in way)


def describe(way: Way, wording: Told = Told.WAY_THROUGH) -> Event:
    """Describe a way by the stops before its end. `wording` is used if there are any."""
    if len(way) == 1:
        return Told.WAY_DIRECT(by_rail=is_by_rail(way))
    return wording(stops=", ".join(stop.name for stop in way[:-1]), by_rail=is_by_rail(way))
