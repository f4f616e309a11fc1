"""The edits of the table, figures and game steps."""

import math
from typing import Annotated, Any

from msgspec import UNSET, Meta, UnsetType, structs

from calibration.screen import Screen
from calibration.table import TagId
from companion.guide.corners import with_corners
from companion.guide.editing.base import Edit, EditResult, ObservedTable
from companion.guide.editing.marks import named
from companion.guide.editing.terrain_edits import with_only
from companion.guide.miniatures import packed_away
from companion.guide.own_games.armies import with_own_game
from companion.guide.setup import MAX_FIGURES, MAX_MARKS, Count, Member, Setup, features, fits
from companion.guide.start_position import position_of, scenarios
from companion.guide.terrain import pieces
from companion.guide.terrain.openings import moved_along
from engine import games
from engine.core.position import Mark
from engine.core.scenario.custom_profiles import ALL
from engine.core.scenario.name_matching import as_spelt
from engine.core.space import is_on_table
from engine.geometry.plane import INCH_MM
from storage.errors import InputError
from storage.names import fold, pick
from storage.shapes import MAX_TABLE_MM, HexTop, Mat, Name, Spot

Side = Annotated[float, Meta(ge=100, le=MAX_TABLE_MM)]
Pixels = Annotated[int, Meta(ge=1, le=20_000)]
SMALLEST_CELL_MM, LARGEST_CELL_MM = 5, 500
CellSize = Annotated[float, Meta(ge=SMALLEST_CELL_MM, le=LARGEST_CELL_MM)]
MAX_NUDGE_MM = 100.0
MAX_HOMEBREW = 200


class Measure(Edit, frozen=True):
    """`square_mm` takes away any hexes, and any of the hexes' fields takes away the squares."""

    size_mm: tuple[Side, Side] | None = None
    square_mm: CellSize | UnsetType | None = UNSET
    hex_mm: CellSize | None = None
    hex_top: HexTop | None = None
    hex_origin_mm: Spot | None = None
    camera_height_mm: Annotated[float, Meta(ge=200, le=MAX_TABLE_MM)] | UnsetType | None = UNSET

    def apply(self, setup: Setup, observed: ObservedTable) -> EditResult:
        mat = setup.table
        if self.size_mm and self.size_mm != (mat.width_mm, mat.depth_mm):
            mat = structs.replace(mat, width_mm=self.size_mm[0], depth_mm=self.size_mm[1])
            setup = structs.replace(packed_away(setup), anchors=(), marks=None, screen=None)
        mat = self._ruled(mat)
        if self.camera_height_mm is not UNSET:
            setup = structs.replace(setup, camera=structs.replace(setup.camera, height_mm=self.camera_height_mm))
        features(mat, ())  # refuses a grid that is too fine
        terrain = [piece for old in setup.terrain if fits(mat, piece := pieces.regridded(setup.table, old, mat))]
        lost = len(setup.terrain) - len(terrain)
        notes = (f"Terrain that is now off the table has gone: {lost} in all. Undo brings it back.",) if lost else ()
        return EditResult(with_only(structs.replace(setup, table=mat), terrain), notes=notes)

    def _ruled(self, mat: Mat) -> Mat:
        if self.hex_mm or self.hex_top or self.hex_origin_mm:
            if self.square_mm:
                raise InputError("A mat has squares or hexes, not both. Choose one.")
            hex_mm, top = self.hex_mm or mat.hex_mm or mat.square_mm or INCH_MM, self.hex_top or mat.hex_top or "pointy"
            origin_mm = self.hex_origin_mm or mat.hex_origin_mm
            return structs.replace(mat, square_mm=None, hex_mm=hex_mm, hex_top=top, hex_origin_mm=origin_mm)
        if self.square_mm is UNSET:
            return mat
        return structs.replace(mat, square_mm=self.square_mm, hex_mm=None, hex_top=None, hex_origin_mm=None)


class UseScreen(Edit, frozen=True):
    """Make the table from a screen that lies flat. With neither length, it goes back to printed anchors."""

    diagonal_mm: Side | None = None
    width_mm: Side | None = None
    screen_px: tuple[Pixels, Pixels] = (1920, 1080)  # gives its shape

    def apply(self, setup: Setup, observed: ObservedTable) -> EditResult:
        across_px, down_px = self.screen_px
        width_mm = self.width_mm or (self.diagonal_mm or 0) * across_px / math.hypot(across_px, down_px)
        if not width_mm:
            return EditResult(structs.replace(setup, screen=None))
        screen = Screen(round(width_mm, 1), round(width_mm * down_px / across_px, 1))
        if screen.height_mm > MAX_TABLE_MM:
            raise InputError("That screen would be larger than any table. Check the size and its unit.")
        mat = screen.largest_mat(setup.table)
        sized = Measure(size_mm=(mat.width_mm, mat.depth_mm)).apply(with_corners(setup, None), observed)
        setup = structs.replace(sized.setup, screen=screen, anchors=(), nudge_mm=(0.0, 0.0))
        return EditResult(setup, notes=sized.notes)


class Nudge(Edit, frozen=True):
    """Slide the grid over the picture. What was traced stays on the thing that it was traced from."""

    by_mm: Spot

    def apply(self, setup: Setup, observed: ObservedTable) -> EditResult:
        if setup.camera.corners_px:
            raise InputError("This grid follows the mat's corners. Move those instead.")
        if setup.screen:
            raise InputError("The screen draws this grid and its anchors together, so it needs no nudge.")
        [nudge_mm] = pieces.tidy([(setup.nudge_mm[0] + self.by_mm[0], setup.nudge_mm[1] + self.by_mm[1])])
        if max(map(abs, nudge_mm)) > MAX_NUDGE_MM:
            raise InputError(f"The grid moves {MAX_NUDGE_MM:g} mm at most. Check the table's size and the anchors.")
        terrain = list(setup.terrain)
        for index, piece in enumerate(setup.terrain):
            if piece.traced and not piece.tag_at_mm and terrain[index] == piece:
                left_behind = pieces.transformed(piece, self.by_mm, (0.0, 0.0))
                terrain = moved_along(setup.table, piece, left_behind, terrain)
                terrain[index] = left_behind
        nudged = structs.replace(setup, nudge_mm=nudge_mm)
        return EditResult(with_only(nudged, (piece for piece in terrain if fits(setup.table, piece))))


class AssignFigure(Edit, frozen=True):
    """Assign a figure to a tag, or add a figure that has none."""

    profile: Name
    tag: TagId | None = None
    side: Name = ""

    def apply(self, setup: Setup, observed: ObservedTable) -> EditResult:
        profile = pick(self.profile, setup.definition.catalogue.profiles(setup.army.homebrew), "profile")
        if self.tag in setup.terrain_tags:
            raise InputError(f"Tag {self.tag} is a terrain tag. Give the figure a topper, a token or a tab.")
        others = tuple(member for member in setup.army.figures if self.tag is None or member.tag != self.tag)
        if len(others) >= MAX_FIGURES:
            raise InputError(f"The guide holds at most {MAX_FIGURES} figures. Remove one first.")
        side = self.side and pick(self.side, setup.definition.player_sides, "side")
        return EditResult(setup.with_army(figures=(*others, Member(profile, self.tag, side))))


class RemoveFigure(Edit, frozen=True):
    profile: Name
    tag: TagId | None = None
    side: Name = ""
    placed: bool = False  # all the miniatures with no tag that were given this name

    def apply(self, setup: Setup, observed: ObservedTable) -> EditResult:
        figures, member = list(setup.army.figures), Member(self.profile, self.tag, self.side)
        if self.placed:
            figures = [one for one in figures if not one.at_mm or structs.replace(one, at_mm=None) != member]
        elif member in figures:
            figures.remove(member)
        return EditResult(setup.with_army(figures=tuple(figures)))


class SetOwned(Edit, frozen=True):
    miniatures: Count | None

    def apply(self, setup: Setup, observed: ObservedTable) -> EditResult:
        return EditResult(setup.with_army(miniatures=self.miniatures))


class SetCustomEntry(Edit, frozen=True):
    """Write one of the players' own profiles or weapons. `was` names the one being edited; no `values` deletes it.

    One of the book's that has unknown numbers is filled in under its own name.
    """

    section: Name
    name: Name
    values: dict[str, Any] | None
    was: Name = ""

    def apply(self, setup: Setup, observed: ObservedTable) -> EditResult:
        game, army, name = setup.definition, setup.army, self.name.strip()
        section = pick(self.section, game.catalogue.forms, "section")
        is_single = section in game.catalogue.single_forms
        name, was = (ALL, ALL) if is_single else (name, self.was)
        entries = {key: values for key, values in army.homebrew.get(section, {}).items() if key != was}
        book, notes = game.catalogue.book().get(section, {}), tuple[str, ...]()
        if self.values is not None:
            name = next((known for known in book if fold(known) == fold(name)), name)
            if not fold(name):
                raise InputError("Give it a name.")
            is_whole = name in book and None not in book[name].values()
            if not is_single and (is_whole or fold(name) in map(fold, entries)):
                raise InputError(f'There is already one called "{name}". Give this one another name.')
            if len(entries) >= MAX_HOMEBREW:
                raise InputError(f"You have {MAX_HOMEBREW} of these, which is the limit. Delete one first.")
            given = (*book.get(name, {}).items(), *self.values.items())
            entries[name] = {key: value for key, value in given if value is not None}
            if name in book and not is_single:
                notes = (f"Your numbers now fill in the book's {name}. Delete yours to take them out again.",)
        homebrew = {key: kept for key, kept in {**army.homebrew, section: entries}.items() if kept}
        homebrew = as_spelt(game, homebrew, "Your own")
        game.catalogue.check_homebrew(homebrew, "Your own")
        profiles = game.catalogue.profiles(homebrew)
        renamed = (m if m.profile in profiles else structs.replace(m, profile=name) for m in army.figures)
        figures = tuple(member for member in renamed if member.profile in profiles)
        return EditResult(setup.with_army(homebrew=homebrew, figures=figures), notes=notes)


class Choose(Edit, frozen=True):
    game: Name | None = None
    scenario: Name | None = None
    scenario_terrain: bool | None = None
    switches: dict[Name, bool] = {}  # noqa: RUF012 - msgspec makes a new one each time

    def apply(self, setup: Setup, observed: ObservedTable) -> EditResult:
        if self.game and self.game in observed.own_games:
            setup = with_own_game(setup, self.game, observed.own_games[self.game])
        elif self.game is not None:
            setup = setup.choosing(games.find(self.game).id)
        if self.scenario is not None:
            scenario = pick(self.scenario, scenarios(setup.definition, observed), "scenario")
            setup = structs.replace(setup, scenario=scenario, marks=None)
        if self.scenario_terrain is not None:
            setup = structs.replace(setup, scenario_terrain=self.scenario_terrain)
        wanted = dict.fromkeys(setup.switches, True) | self.switches
        return EditResult(
            structs.replace(setup, switches=tuple(key for key in setup.definition.switches if wanted.get(key)))
        )


class PutMark(Edit, frozen=True):
    """Add a mark to the scenario's own, or take away the one within `reach_mm`."""

    kind: Name
    at_mm: Spot
    reach_mm: Annotated[float, Meta(ge=0, le=MAX_TABLE_MM)] = 0.0

    def apply(self, setup: Setup, observed: ObservedTable) -> EditResult:
        marks = list(position_of(setup, observed).marks if setup.marks is None else setup.marks)
        spot = pieces.tidy([self.at_mm])[0]
        nearest = min(marks, key=lambda mark: math.dist(mark.at_mm, spot), default=None)
        if nearest and math.dist(nearest.at_mm, spot) <= self.reach_mm:
            here = (mark for mark in marks if mark.at_mm == nearest.at_mm and mark.kind == self.kind)
            marks.remove(next(here, nearest))
        elif not is_on_table(setup.table, spot):
            raise InputError("That is off the table.")
        elif len(marks) >= MAX_MARKS:
            raise InputError(f"A table holds at most {MAX_MARKS} marks. Tap one to take it away.")
        else:
            kind: Any = pick(self.kind, setup.definition.mark_kinds, "kind of mark")
            new = Mark(kind=kind, at_mm=spot)
            marks.append(new if setup.definition.rules.space.has_cells else named(new, marks, setup, observed))
        return EditResult(structs.replace(setup, marks=tuple(marks)))
