"""Just measure, as the core plays it: every move is legal, and nothing else happens."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from msgspec import structs

from engine.core.action import Action, Question, RefusedError
from engine.core.context import Context
from engine.core.events import Reason
from engine.core.game import Game, Presenter, RuleSet, Summary
from engine.core.kit.figures import unused_name
from engine.core.kit.placement import place, spot_of
from engine.core.state import Figure
from engine.core.view import Button, FigureView, Focus, Menu, Shape
from engine.core.words import badge
from engine.games.just_measure import data
from engine.games.just_measure.messages import Told, Why
from engine.games.just_measure.state import CENTRES, EDGES, UNITS, Act, Ruler, Table, span
from engine.games.just_measure.ui import focus_on
from engine.geometry.plane import Point

MOVED_MM = 1.0


class _Rules(RuleSet[Ruler]):
    state_type = Ruler

    def new_rules(self, scenario: Mapping[str, Any], source: str) -> Ruler:
        return Ruler()

    def new_figure(self, state: Table, profile: str, at_mm: Point) -> Figure:
        stem = profile if profile in state.homebrew.get("profiles", {}) else "Figure"
        name = unused_name(stem, state.figures, bare=False)
        return Figure(name, profile, "players", at_mm, data.catalogue(state.homebrew)[profile])

    def standing_room(self, state: Table, figure: Figure, at_mm: Point) -> list[Reason]:
        return []

    def begin(self, ctx: Context[Ruler]) -> None:
        self.act(ctx, Action(Act.MARK))

    def act(self, ctx: Context[Ruler], action: Action) -> None:
        state, ruler = ctx.state, ctx.state.rules
        if action.kind in (Act.MOVE, Act.ALLOW):
            figure = state.figure(action.figure)
            marked_mm = ruler.marked_mm.get(figure.name, figure.at_mm)
            state.rules = structs.replace(ruler, marked_mm={**ruler.marked_mm, figure.name: marked_mm})
            figure = place(self, state, figure, spot_of(action))
            ctx.emit(Told.MOVED(figure=figure.name, distance=span(state, marked_mm, figure.at_mm)))
        elif action.kind == Act.MARK:
            state.rules = structs.replace(ruler, marked_mm={name: f.at_mm for name, f in state.figures.items()})
            ctx.emit(Told.MARKED())
        elif action.kind == Act.UNIT and (unit := next((u for u in UNITS if u == action.tool), None)):
            state.rules = structs.replace(ruler, unit=unit)
        elif action.kind == Act.MEASURE_FROM:
            state.rules = structs.replace(ruler, from_edges=action.tool == EDGES)
        elif action.kind == Act.BASE and action.tool in data.catalogue(state.homebrew):
            profile = action.tool
            base_mm = data.catalogue(state.homebrew)[profile]
            state.put(structs.replace(state.figure(action.figure), profile=profile, base_mm=base_mm))
        else:
            raise RefusedError(Why.NO_SUCH_ACTION(kind=action.kind))


class _Presenter(Presenter[Ruler]):
    def summary(self, state: Table, seat: str) -> Summary:
        ruler, figures, trails = state.rules, [], []
        for figure in state.figures.values():
            marked_mm = ruler.marked_mm.get(figure.name, figure.at_mm)
            moved = [span(state, marked_mm, figure.at_mm)] if math.dist(marked_mm, figure.at_mm) > MOVED_MM else []
            trails += [Shape("path", line_mm=(marked_mm, figure.at_mm), label=far) for far in moved]
            status = tuple(moved)
            shown = (figure.name, badge(figure.name), figure.profile, figure.side, 0, figure.at_mm, figure.base_mm)
            figures.append(FigureView(*shown, figure.tag, status=status, ready=not moved))
        units = [Button(u.capitalize(), Action(Act.UNIT, tool=u), chosen=u == ruler.unit) for u in UNITS]
        ends = [
            Button(label, Action(Act.MEASURE_FROM, tool=end), chosen=(end == EDGES) == ruler.from_edges)
            for end, label in ((EDGES, "Base edges"), (CENTRES, "Base centres"))
        ]
        middle_mm = (state.mat.width_mm / 2, state.mat.depth_mm / 2)
        add = Button(
            "Add a figure", Action(Act.ADD, tool=next(iter(data.catalogue({}))), at_mm=middle_mm), "With no tag"
        )
        settings = (Menu("Measure in", (*units,)), Menu("Measure from", (*ends,))) if state.stage == "play" else ()
        return Summary(
            GAME.title,
            "Tap one figure, then another."
            if len(figures) > 1
            else "Put tagged figures down, or add some from the menu.",
            tuple(figures),
            shapes=tuple(trails),
            buttons=(Button("Mark", Action(Act.MARK), "Measure moves from here", primary=True),),
            menus=(*settings, Menu("Figures", (add,))),
        )

    def focus(self, state: Table, seat: str, question: Question) -> Focus:
        figure = state.figure(question.figure)
        bases = tuple(
            Button(name, Action(Act.BASE, figure.name, tool=name), chosen=name == figure.profile)
            for name in data.catalogue(state.homebrew)
        )
        menus = (Menu("Base size", bases),) if state.stage == "play" else ()
        return structs.replace(focus_on(state, question), menus=menus)


class JustMeasure(Game[Ruler]):
    id = "just-measure"
    title = "Just measure"
    about = "No rulebook: distances, sight, range rings and templates, for any miniatures game."
    scenario_files: Mapping[str, Path] = {
        key: Path(__file__).with_name(f"{key}.toml") for key in ("example", "open-table")
    }
    has_enemy = listed = False
    adopts_tags = True

    rules = _Rules()
    presenter = _Presenter()
    catalogue = data.catalogue


GAME = JustMeasure()
