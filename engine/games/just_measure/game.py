"""Just measure, as the core plays it: every move is legal, and nothing else happens."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from msgspec import structs

from engine.core.action import Action, RefusedError
from engine.core.context import Context
from engine.core.events import Reason
from engine.core.game import Game, Presenter, RuleSet
from engine.core.kit.figures import unused_name
from engine.core.kit.ground.facing import faced
from engine.core.kit.ground.placement import as_seen, place, spot_of
from engine.core.messages import CoreEvent, CoreReason
from engine.core.position import MAX_FIGURES
from engine.core.state import Figure
from engine.core.terrain import HEIGHTS_MM, STREET_HEIGHTS_MM
from engine.games.just_measure import data
from engine.games.just_measure.messages import Told, Why
from engine.games.just_measure.rules.editing import EDITS
from engine.games.just_measure.rules.sides import SIDES
from engine.games.just_measure.state import (
    AIR,
    EDGES,
    EVERYONE,
    FOES,
    SIGHTS,
    UNITS,
    WHOLE,
    Act,
    Ruler,
    Table,
    are_together,
    marked_at_mm,
    snapped,
    unit_mm,
)
from engine.games.just_measure.ui.card import focus_on
from engine.games.just_measure.ui.cells import trail
from engine.games.just_measure.ui.summary import TITLE, summarise
from engine.geometry.cells.grid import DIAGONAL_COSTS
from engine.geometry.plane import Point


class _Rules(RuleSet[Ruler]):
    state_type = Ruler
    anytime_kinds = (Act.RENAME, Act.SIDE, Act.BASE, Act.HEIGHT, Act.FLOOR, Act.COPY)

    def new_rules(self, scenario: Mapping[str, Any], source: str) -> Ruler:
        return Ruler()

    def new_figure(self, state: Table, profile: str, at_mm: Point) -> Figure:
        stem = profile if profile in state.homebrew.get("profiles", {}) else "Figure"
        name = unused_name(stem, state.figures, bare=False)
        return data.catalogue(state.homebrew)[profile].under(Figure(name, profile, "players", at_mm, 0.0))

    def faces_by_tag(self, state: Table, figure: Figure) -> bool:
        return state.rules.tags_face or figure.facing_deg is not None

    def are_together(self, state: Table, one: Figure, other: Figure) -> bool:
        return are_together(state, one, other)

    def standing_room(self, state: Table, figure: Figure, at_mm: Point) -> list[Reason]:
        return []

    def settle(self, state: Table, figure: Figure, at_mm: Point) -> Point:
        return snapped(state, figure, at_mm)

    def begin(self, ctx: Context[Ruler]) -> None:
        if ctx.state.mat.hex_mm:
            ctx.state.rules = structs.replace(ctx.state.rules, unit="hexes")
            self.act(ctx, Action(Act.SNAP, tool=WHOLE))
        self.act(ctx, Action(Act.MARK))

    def act(self, ctx: Context[Ruler], action: Action) -> None:
        state, ruler = ctx.state, ctx.state.rules
        if action.kind in (Act.MOVE, Act.ALLOW):
            figure = state.figure(action.figure)
            marked_mm = marked_at_mm(state, figure)
            state.rules = structs.replace(ruler, marked_mm={**ruler.marked_mm, figure.name: marked_mm})
            figure = place(self, state, as_seen(state, faced(figure, action.heading_deg), action), spot_of(action))
            ctx.emit(Told.MOVED(figure=figure.name, distance=trail(state, marked_mm, figure.at_mm)[1]))
        elif action.kind == Act.MARK:
            state.rules = structs.replace(ruler, marked_mm={name: f.at_mm for name, f in state.figures.items()})
            ctx.emit(Told.MARKED())
        elif changed := _settings_after(state, action):
            state.rules = changed
            if action.kind in (Act.SNAP, Act.UNIT):
                _snap_all(state)
        elif action.kind == Act.COPY:
            self._copy(ctx, state.figure(action.figure), spot_of(action))
        elif action.kind in EDITS:
            EDITS[action.kind](ctx, state.figure(action.figure), action)
        else:
            raise RefusedError(CoreReason.NO_SUCH_ACTION(kind=action.kind))

    def _copy(self, ctx: Context[Ruler], figure: Figure, at_mm: Point) -> None:
        if len(ctx.state.figures) >= MAX_FIGURES:
            raise RefusedError(CoreReason.TABLE_FULL(count=MAX_FIGURES))
        stem, _, number = figure.name.rpartition(" ")
        stem = "Figure" if stem == "Tag" else stem if stem and number.isdecimal() else figure.name
        name = unused_name(stem, {*ctx.state.figures, f"{figure.name} 1"}, bare=False)
        place(self, ctx.state, structs.replace(figure, name=name, tag=None, counters={}), at_mm)
        ctx.emit(CoreEvent.FIGURE_ADDED(figure=name))


def _settings_after(state: Table, action: Action) -> Ruler | None:
    """Return the settings as the action leaves them, if it is one that changes them."""
    ruler, tool = state.rules, action.tool
    if action.kind == Act.COHERENCY:
        return structs.replace(ruler, coherency_mm=_typed_length(action.target) * unit_mm(state))
    changes: dict[str, dict[str, Any]] = {
        Act.UNIT: {"unit": tool} if tool in UNITS else {},
        Act.DIAGONALS: {"diagonals": tool} if tool in DIAGONAL_COSTS else {},
        Act.SIGHT: {"sight": tool} if tool in SIGHTS else {},
        Act.SNAP: {"snaps": tool == WHOLE},
        Act.MEASURE_FROM: {"from_edges": tool == EDGES},
        Act.MEASURE_TO: {"foes_only": tool == FOES},
        Act.MEASURE_BY: {"through_air": tool == AIR},
        Act.TAGS_FACE: {"tags_face": tool == EVERYONE},
    }
    return structs.replace(ruler, **changes[action.kind]) if changes.get(action.kind) else None


def _typed_length(text: str) -> float:
    try:
        length = float(text.replace(",", "."))
    except ValueError:
        raise RefusedError(Why.NO_LENGTH()) from None
    if not 0 <= length <= 100:
        raise RefusedError(Why.NO_LENGTH())
    return length


def _snap_all(state: Table) -> None:
    """Put every figure on its cell's centre. One that has not moved takes its mark along, and so gets no trail."""
    marks_mm = dict(state.rules.marked_mm)
    for figure in list(state.figures.values()):
        at_mm = state.put(structs.replace(figure, at_mm=snapped(state, figure, figure.at_mm))).at_mm
        if marks_mm.get(figure.name) == figure.at_mm:
            marks_mm[figure.name] = at_mm
    state.rules = structs.replace(state.rules, marked_mm=marks_mm)


class _Presenter(Presenter[Ruler]):
    summary = staticmethod(summarise)
    focus = staticmethod(focus_on)


class JustMeasure(Game[Ruler]):
    id = "just-measure"
    title = TITLE
    about = "No rulebook: distances, sight, range rings and templates, for any miniatures game."
    scenario_files: Mapping[str, Path] = {
        key: Path(__file__).with_name(f"{key}.toml") for key in ("example", "open-table")
    }
    has_enemy = listed = False
    adopts_tags = has_formations = True
    terrain_kinds = (*HEIGHTS_MM, *STREET_HEIGHTS_MM)
    sides = SIDES

    rules = _Rules()
    presenter = _Presenter()
    catalogue = data.catalogue


GAME = JustMeasure()
