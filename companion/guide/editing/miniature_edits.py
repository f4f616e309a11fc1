"""The edits that say who the miniatures with no tag are."""

from collections.abc import Sequence

from msgspec import structs

from calibration.table import Untagged
from companion.guide.editing.base import Edit, EditResult, ObservedTable
from companion.guide.miniatures import is_among, nameless
from companion.guide.setup import MAX_FIGURES, Member, Setup
from companion.guide.terrain.pieces import tidy
from engine.core.space import is_on_table
from engine.geometry.plane import Point
from storage.errors import InputError
from storage.names import pick
from storage.shapes import Name, Spot


class NameMiniature(Edit, frozen=True):
    """Say who stands at a place, whether or not the camera has found a miniature there."""

    at_mm: Spot
    profile: Name
    side: Name = ""

    def apply(self, setup: Setup, observed: ObservedTable) -> EditResult:
        if not is_on_table(setup.table, self.at_mm):
            raise InputError("That is off the table.")
        return EditResult(_with_named(_cleared(setup, self.at_mm), self.profile, self.side, tidy([self.at_mm])))


class NameTheRest(Edit, frozen=True):
    profile: Name
    side: Name = ""

    def apply(self, setup: Setup, observed: ObservedTable) -> EditResult:
        places_mm = [seen.at_mm for seen in nameless(setup, observed)]
        if not places_mm:
            raise InputError("Every miniature that the camera sees has a name. Tap the map where one was missed.")
        return EditResult(_with_named(setup, self.profile, self.side, places_mm))


class IgnoreMiniature(Edit, frozen=True):
    """Say that no miniature stands at a place."""

    at_mm: Spot

    def apply(self, setup: Setup, observed: ObservedTable) -> EditResult:
        setup = _cleared(setup, self.at_mm)
        phantoms_mm = (seen.at_mm for seen in observed.untagged or () if is_among(self.at_mm, [seen.at_mm]))
        return EditResult(structs.replace(setup, ignored_mm=(*setup.ignored_mm, *phantoms_mm)[-MAX_FIGURES:]))


class SetSizes(Edit, frozen=True):
    """Say what the miniatures are like. With no `bases_mm`, the game's own are looked for."""

    untagged: Untagged

    def apply(self, setup: Setup, observed: ObservedTable) -> EditResult:
        return EditResult(structs.replace(setup, untagged=self.untagged))


def _cleared(setup: Setup, at_mm: Point) -> Setup:
    figures = tuple(member for member in setup.army.figures if not is_among(at_mm, [member.at_mm]))
    ignored_mm = tuple(other_mm for other_mm in setup.ignored_mm if not is_among(at_mm, [other_mm]))
    return structs.replace(setup.with_army(figures=figures), ignored_mm=ignored_mm)


def _with_named(setup: Setup, profile: str, side: str, places_mm: Sequence[Point]) -> Setup:
    """Add a figure at each place. One that was already playing, with no tag and no place, is the same figure."""
    game, figures = setup.definition, list(setup.army.figures)
    is_enemy = game.catalogue.profiles(setup.army.homebrew)
    unplaced = Member(pick(profile, is_enemy, "profile"), side=side and pick(side, game.player_sides, "side"))
    if game.has_enemy and not game.player_sides and not is_enemy[unplaced.profile] and len(places_mm) == 1:
        figures = [m for m in figures if structs.replace(m, at_mm=None) != unplaced]  # there is one of each hero
    for at_mm in places_mm:
        if unplaced in figures:
            figures.remove(unplaced)
        figures.append(structs.replace(unplaced, at_mm=at_mm))
    if len(figures) > MAX_FIGURES:
        raise InputError(f"The guide holds at most {MAX_FIGURES} figures. Remove one first.")
    return setup.with_army(figures=tuple(figures))
