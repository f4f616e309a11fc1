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
    Act,
    Ruler,
    Table,
    are_together,
    marked_at_mm,
    span,
    unit_mm,
)
from engine.games.just_measure.ui.card import focus_on
from engine.games.just_measure.ui.summary import TITLE, summarise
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

    def begin(self, ctx: Context[Ruler]) -> None:
        self.act(ctx, Action(Act.MARK))

    def act(self, ctx: Context[Ruler], action: Action) -> None:
        state, ruler = ctx.state, ctx.state.rules
        if action.kind in (Act.MOVE, Act.ALLOW):
            figure = state.figure(action.figure)
            marked_mm = marked_at_mm(state, figure)
            state.rules = structs.replace(ruler, marked_mm={**ruler.marked_mm, figure.name: marked_mm})
            figure = place(self, state, as_seen(state, faced(figure, action.heading_deg), action), spot_of(action))
            ctx.emit(Told.MOVED(figure=figure.name, distance=span(state, marked_mm, figure.at_mm)))
        elif action.kind == Act.MARK:
            state.rules = structs.replace(ruler, marked_mm={name: f.at_mm for name, f in state.figures.items()})
            ctx.emit(Told.MARKED())
        elif action.kind == Act.UNIT and (unit := next((u for u in UNITS if u == action.tool), None)):
            state.rules = structs.replace(ruler, unit=unit)
        elif action.kind == Act.MEASURE_FROM:
            state.rules = structs.replace(ruler, from_edges=action.tool == EDGES)
        elif action.kind == Act.MEASURE_TO:
            state.rules = structs.replace(ruler, foes_only=action.tool == FOES)
        elif action.kind == Act.MEASURE_BY:
            state.rules = structs.replace(ruler, through_air=action.tool == AIR)
        elif action.kind == Act.SIGHT and (sight := next((s for s in SIGHTS if s == action.tool), None)):
            state.rules = structs.replace(ruler, sight=sight)
        elif action.kind == Act.TAGS_FACE:
            state.rules = structs.replace(ruler, tags_face=action.tool == EVERYONE)
        elif action.kind == Act.COHERENCY:
            state.rules = structs.replace(ruler, coherency_mm=_typed_length(action.target) * unit_mm(state))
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


def _typed_length(text: str) -> float:
    try:
        length = float(text.replace(",", "."))
    except ValueError:
        raise RefusedError(Why.NO_LENGTH()) from None
    if not 0 <= length <= 100:
        raise RefusedError(Why.NO_LENGTH())
    return length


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
