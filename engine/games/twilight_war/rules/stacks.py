"""Stacks: the counters that lie on one another, and the limits on all those in a location."""

import math
from collections.abc import Sequence

from msgspec import structs

from engine.core.events import Reason
from engine.core.state import Figure
from engine.core.sync.matching import NUDGE_MM
from engine.games.twilight_war.data import book
from engine.games.twilight_war.messages import Why
from engine.games.twilight_war.state import (
    LEVEL,
    GameState,
    atlas,
    counters_in,
    is_german,
    kind_of,
    of_kind,
    top_level,
    where,
)
from engine.geometry.plane import Point

ALONE = "alone"  # the `tool` of a split in which all the other counters stay


def stack_of(state: GameState, figure: Figure) -> list[Figure]:
    """Return the counters of a figure's stack, from the bottom up."""
    mates = (f for f in state.figures.values() if f.at_mm == figure.at_mm and is_german(f) == is_german(figure))
    return sorted(mates, key=lambda mate: (mate.count(LEVEL), mate.name))


def together(state: GameState, figure: Figure, seen_behind: Sequence[str] = ()) -> list[Figure]:
    """Return the counters that move with this one. Any seen at the old place has stayed, with all under it."""
    stack = stack_of(state, figure)
    lifted_from = max((n + 1 for n, mate in enumerate(stack) if mate.name in seen_behind), default=0)
    mates = [f for f in stack[lifted_from:] if f.name != figure.name and f.name not in state.rules.staying]
    return [*mates, figure]


def settle(state: GameState, figure: Figure, at_mm: Point) -> Point:
    """Snap a counter to a friendly stack that it is put on. A tap may be further off than the camera's reading."""
    within_mm, locate = figure.base_mm if figure.tag is None else NUDGE_MM, atlas(state).locate
    spots_mm = [
        other.at_mm
        for other in state.figures.values()
        if other.name != figure.name
        and is_german(other) == is_german(figure)
        and math.dist(other.at_mm, at_mm) <= within_mm
        and locate(other.at_mm) == locate(at_mm)
    ]
    return min(spots_mm, key=lambda spot_mm: math.dist(spot_mm, at_mm), default=at_mm)


def put_down(state: GameState, figures: Sequence[Figure], at_mm: Point) -> None:
    """Put counters down in this order, on top of what is there."""
    for figure in figures:
        state.figures.pop(figure.name, None)
    at_mm = settle(state, figures[-1], at_mm)
    for number, figure in enumerate(figures, top_level(state, at_mm) + 1):
        state.put(structs.replace(figure, at_mm=at_mm, counters={**figure.counters, LEVEL: number}))


def counted_in(state: GameState, name: str, *, german: bool) -> list[Figure]:
    force = [figure for figure in counters_in(state, name) if is_german(figure) == german]
    if book.ONLY_COMBAT_STACKS in state.switches:
        return of_kind(state, force, *book.COMBAT)
    return [figure for figure in force if kind_of(state, figure) not in (None, "supply", "depot", "fort")]


def excess(state: GameState, name: str, *, german: bool) -> tuple[Reason | None, list[Figure]]:
    """Return the stacking limit that a location breaks, if any, and the counters of which one must go."""
    location, units = atlas(state).locations[name], counted_in(state, name, german=german)
    depots = of_kind(state, counters_in(state, name), "depot") if german else []
    if len(depots) > (0 if location.is_area else 1):
        return Why.TOO_MANY_DEPOTS(place=name, is_area=location.is_area), depots
    limit = book.GERMAN_STACK if german else book.OTHER_STACK
    if len(units) > limit and not (german and location.kind == "invasion-area"):
        return Why.OVERSTACKED(place=name, count=len(units), limit=limit), units
    return None, []


def overstacks(state: GameState, *, german: bool) -> list[Reason]:
    held = dict.fromkeys(where(state, figure) for figure in state.figures.values())
    faults = (excess(state, name, german=german)[0] for name in held if name in atlas(state).locations)
    return [fault for fault in faults if fault]
