"""Miniatures with no tag, before the game begins. A figure is tied to one by nothing but its place."""

import math
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from msgspec import structs

from bus.messages import Untagged
from companion.guide.editing.base import ObservedTable
from companion.guide.setup import Member, Setup
from engine.core.game import Game
from engine.core.space import is_on_table
from engine.core.views.preview import preview
from engine.geometry.plane import Point

SAME_PLACE_MM = 12.0  # less than the narrowest base


def is_among(at_mm: Point, places_mm: Iterable[Point | None]) -> bool:
    return any(other_mm and math.dist(at_mm, other_mm) < SAME_PLACE_MM for other_mm in places_mm)


def nameless(setup: Setup, observed: ObservedTable) -> list[Untagged]:
    """Return the miniatures that are seen, and neither named nor dismissed."""
    taken_mm = [*setup.ignored_mm, *(member.at_mm for member in setup.army.figures)]
    on_table = (seen for seen in observed.untagged or () if is_on_table(setup.table, seen.at_mm))
    return [seen for seen in on_table if not is_among(seen.at_mm, taken_mm)]


def following(setup: Setup, observed: ObservedTable, were_mm: Mapping[int, Point]) -> Setup:
    """Let each name go with its miniature. `were_mm` is where each key was last seen."""
    seen = observed.untagged or ()

    def moved(member: Member) -> Member:
        if member.at_mm is None:
            return member
        here = (one for one in seen if is_among(member.at_mm, [one.at_mm]))
        carried = (one for one in nameless(setup, observed) if is_among(member.at_mm, [were_mm.get(one.key)]))
        found = min(here, key=lambda one: math.dist(one.at_mm, member.at_mm or one.at_mm), default=None)
        found = found or next(carried, None)
        return structs.replace(member, at_mm=found.at_mm) if found else member

    figures = tuple(map(moved, setup.army.figures))
    return setup if figures == setup.army.figures else setup.with_army(figures=figures)


def packed_away(setup: Setup) -> Setup:
    """Forget where the miniatures stand, which is true for one game only. The players' own figures are remembered."""
    armies = {}
    for game_id, army in setup.armies.items():
        is_enemy = setup.game_of(game_id).catalogue.profiles(army.homebrew)
        kept = (member for member in army.figures if not (member.at_mm and is_enemy.get(member.profile)))
        armies[game_id] = structs.replace(army, figures=tuple(structs.replace(m, at_mm=None) for m in kept))
    return structs.replace(setup, armies=armies, ignored_mm=())


def bases_mm(setup: Setup) -> tuple[float, ...]:
    """Return the sizes of base to look for: those that the players chose, or else those in the game's scenarios."""
    return setup.untagged.bases_mm or _usual_bases_mm(setup.definition)


@lru_cache(maxsize=8)
def _usual_bases_mm(game: Game[Any]) -> tuple[float, ...]:
    figures = (figure for scenario in game.scenarios(0).values() for figure in preview(game, scenario).figures)
    return tuple(sorted({float(round(figure.base_mm)) for figure in figures if 10 <= figure.base_mm <= 100}))
