"""The traced map as a graph: its locations, which are adjacent, and where the rails run."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations, pairwise
from typing import NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry
from shapely.ops import nearest_points

from engine.core.terrain import Feature, shape_of
from engine.games.twilight_war.data.book import Link
from engine.geometry.plane import HAIR_MM, Point
from storage.shapes import Mat

AREAS = ("area", "invasion-area")
CITIES = ("city", "exit-city")
STOPS = (*CITIES, "junction", "exit-junction")
SLACK_MM = 5.0  # outlines traced by a finger miss each other by about this much
EDGE_MM = 5 * SLACK_MM  # two corners that meet lie within the slack for less than this

Pair = tuple[str, str]


class Location(NamedTuple):
    name: str
    kind: str
    ground: BaseGeometry  # an Area's leaves out the Cities and Junctions on it

    @property
    def is_area(self) -> bool:
        return self.kind in AREAS

    @property
    def is_exit(self) -> bool:
        return self.kind.startswith("exit")

    @property
    def middle_mm(self) -> Point:
        middle = self.ground.centroid
        middle = middle if self.ground.contains(middle) else self.ground.representative_point()
        return middle.x, middle.y

    def inside_mm(self, at_mm: Point, inset_mm: float) -> Point:
        """Return the spot nearest to `at_mm` that is at least `inset_mm` inside the location."""
        inner = self.ground.buffer(-inset_mm)
        if inner.is_empty:
            return self.middle_mm
        nearest = nearest_points(inner, shapely.Point(at_mm))[0]
        return nearest.x, nearest.y


class Atlas:
    def __init__(self, shapes: dict[Feature, BaseGeometry], edits: tuple[tuple[str, Link], ...]) -> None:
        stops = [Location(f.name, f.kind, shape) for f, shape in shapes.items() if f.kind in STOPS and shape.area]
        zones = shapely.union_all([stop.ground for stop in stops])
        outlines = {f.name: shape for f, shape in shapes.items() if f.kind in AREAS and shape.area}
        areas = [Location(f.name, f.kind, shape) for f, shape in shapes.items() if f.name in outlines]
        self.locations = {location.name: location for location in _without_overlaps(stops, areas)}
        stops = [stop for stop in stops if stop.name in self.locations]
        outlines = {name: shape for name, shape in outlines.items() if name in self.locations}
        self._grounds = [location.ground for location in self.locations.values()]
        borders = {pair(a, b) for a, b in combinations(outlines, 2) if _share_an_edge(outlines[a], outlines[b], zones)}
        borders |= {pair(s.name, a) for s in stops for a in outlines if s.ground.dwithin(outlines[a], SLACK_MM)}
        self.rails: dict[Pair, Point] = {}  # with each one's midpoint
        for line in (shape.boundary if shape.area else shape for f, shape in shapes.items() if f.kind == "rail"):
            on_it = sorted((line.project(s.ground.centroid), s.name) for s in stops if line.dwithin(s.ground, SLACK_MM))
            for (start_mm, one), (end_mm, other) in pairwise(on_it):
                middle = line.interpolate((start_mm + end_mm) / 2)
                self.rails[pair(one, other)] = middle.x, middle.y
        self._edit(borders, edits)
        self.borders = sorted(borders)
        self._located: dict[Point, Location | None] = {}

    def neighbours(self, name: str) -> list[Location]:
        return [self.locations[a if b == name else b] for a, b in self.borders if name in (a, b)]

    def rails_at(self, name: str) -> list[Pair]:
        """Return the rail links that end at this City or Junction, or run along this Area."""
        if not self.locations[name].is_area:
            return [link for link in self.rails if name in link]
        beside = {location.name for location in self.neighbours(name)}
        return [link for link in self.rails if beside.issuperset(link)]

    def candidates(self, at_mm: Point, error_mm: float = 0.0) -> list[Location]:
        """Return the locations that a spot may be in, likeliest first: several on a border, none off the map."""
        gaps_mm = shapely.distance(self._grounds, shapely.Point(at_mm))
        nearest_mm = min(gaps_mm, default=float("inf"))
        if nearest_mm > 2 * SLACK_MM:
            return []
        ranked = sorted(zip(gaps_mm, self.locations.values(), strict=True), key=lambda each: each[0])
        return [location for gap_mm, location in ranked if gap_mm <= 2 * nearest_mm + error_mm + HAIR_MM]

    def locate(self, at_mm: Point) -> Location | None:
        if at_mm not in self._located:
            if len(self._located) > 2_000:
                self._located.clear()
            self._located[at_mm] = next(iter(self.candidates(at_mm)), None)
        return self._located[at_mm]

    def _edit(self, borders: set[Pair], edits: tuple[tuple[str, Link], ...]) -> None:
        """Apply the players' edits. They are kept from game to game, so those of another map are skipped."""
        by_key = {link_key(a, b): pair(a, b) for a, b in combinations(self.locations, 2)} if edits else {}
        for ends, edit in ((by_key[key], edit) for key, edit in edits if key in by_key):
            if edit.adjacent is not None:
                (borders.add if edit.adjacent else borders.discard)(ends)
            if edit.rail:
                (x0, y0), (x1, y1) = (self.locations[name].middle_mm for name in ends)
                self.rails.setdefault(ends, ((x0 + x1) / 2, (y0 + y1) / 2))
            elif edit.rail is not None:
                self.rails.pop(ends, None)


@lru_cache(maxsize=8)
def atlas_of(mat: Mat, terrain: tuple[Feature, ...], edits: tuple[tuple[str, Link], ...]) -> Atlas:
    return Atlas({feature: shape_of(mat, feature) for feature in terrain}, edits)


def pair(one: str, other: str) -> Pair:
    return (one, other) if one < other else (other, one)


def link_key(one: str, other: str) -> str:
    return " | ".join(pair(one, other))


def _without_overlaps(*layers: list[Location]) -> Iterator[Location]:
    """Trim overlapping locations. Shared ground goes to the earlier layer, and then to the smaller location."""
    taken: BaseGeometry = shapely.Polygon()
    for location in (one for layer in layers for one in sorted(layer, key=lambda one: one.ground.area)):
        if (own := location.ground - taken).area:
            yield location._replace(ground=own)
        taken |= location.ground


def _share_an_edge(one: BaseGeometry, other: BaseGeometry, zones: BaseGeometry) -> bool:
    if not one.dwithin(other, SLACK_MM):
        return False
    return min(((a.boundary & b.buffer(SLACK_MM)) - zones).length for a, b in ((one, other), (other, one))) > EDGE_MM
