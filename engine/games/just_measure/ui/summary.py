"""What is always on the page, and the menu."""

import math
from functools import partial

from msgspec import structs

from engine.core.action import Action
from engine.core.game import Summary
from engine.core.kit.ground import battlefield
from engine.core.kit.height.scene import scene_of
from engine.core.kit.ui.formations import (
    Coherency,
    with_strays,
)
from engine.core.kit.ui.summary import figure_view
from engine.core.view import Button, Menu, Shape, Track
from engine.games.just_measure import data
from engine.games.just_measure.rules.sides import side_name, teams
from engine.games.just_measure.state import (
    AIR,
    CENTRES,
    EDGES,
    EVERYONE,
    FOES,
    LEVEL,
    WOUNDS,
    Act,
    Table,
    are_together,
    length,
    marked_at_mm,
    unit_mm,
)
from engine.games.just_measure.ui.cells import grid_menus, trail, units_for

TITLE = "Just measure"
SIGHT_WORDS = {
    "height": ("True height", "Only terrain hides"),
    "crowd": ("True height, with figures", "They hide one another too"),
    "flat": ("Flat", "Tall terrain blocks, whatever its height"),
}
MOVED_MM = 1.0  # a figure nearer to its mark than this has not moved


def summarise(state: Table, seat: str) -> Summary:
    figures, trails, team_of = [], [], teams(state)
    for figure in state.figures.values():
        marked_mm, moved = marked_at_mm(state, figure), ""
        if math.dist(marked_mm, figure.at_mm) > MOVED_MM:
            line_mm, moved = trail(state, marked_mm, figure.at_mm)
            trails.append(Shape("path", line_mm=line_mm, label=moved))
        wounds = Track("Wounds", figure.count(WOUNDS)) if figure.count(WOUNDS) else None
        view = figure_view(
            figure,
            team_of[figure.side],
            health=wounds,
            status=[moved, scene_of(state).floors.status(figure)],
            ready=not moved,
        )
        figures.append(structs.replace(view, played=True))
    hint = "Tap one figure, then another."
    if len(figures) < 2:
        hint = "Put tagged figures down, or add some from the menu."
    mark = Button("Mark", Action(Act.MARK), "Measure moves from here", primary=True)
    summary = Summary(TITLE, hint, tuple(figures), tuple(trails), buttons=(mark,), menus=_menus(state))
    coherency = Coherency(
        partial(are_together, state),
        lambda one, other: length(state, battlefield.apart_mm(one, other)),
        length(state, state.rules.coherency_mm),
    )
    return with_strays(summary, state, coherency)


def _menus(state: Table) -> tuple[Menu, ...]:
    ruler, profile = state.rules, next(iter(data.catalogue({})))
    adding = (
        Button(side_name(side), Action(Act.ADD, "", side, profile), placing="Tap where each one stands.", repeats=True)
        for side in teams(state)
    )
    figures = Menu("Add figures", tuple(adding))
    if state.stage != "play":
        return (figures,)
    units = tuple(
        Button(unit.capitalize(), Action(Act.UNIT, tool=unit), chosen=unit == ruler.unit) for unit in units_for(state)
    )
    edges = Button("Base edges", Action(Act.MEASURE_FROM, tool=EDGES), chosen=ruler.from_edges)
    centres = Button("Base centres", Action(Act.MEASURE_FROM, tool=CENTRES), chosen=not ruler.from_edges)
    everyone = Button("Every figure", Action(Act.MEASURE_TO, tool=EVERYONE), chosen=not ruler.foes_only)
    foes = Button("Other sides", Action(Act.MEASURE_TO, tool=FOES), chosen=ruler.foes_only)
    level = Button("On the level", Action(Act.MEASURE_BY, tool=LEVEL), chosen=not ruler.through_air)
    air = Button("Through the air", Action(Act.MEASURE_BY, tool=AIR), chosen=ruler.through_air)
    sights = (
        Button(label, Action(Act.SIGHT, tool=sight), detail, chosen=sight == ruler.sight)
        for sight, (label, detail) in SIGHT_WORDS.items()
    )
    some = Button("Figures that have one", Action(Act.TAGS_FACE), chosen=not ruler.tags_face)
    every = Button("Every figure", Action(Act.TAGS_FACE, tool=EVERYONE), chosen=ruler.tags_face)
    setting = Action(Act.COHERENCY, target=f"{round(ruler.coherency_mm / unit_mm(state), 2):g}")
    within = Button(f"Keep within {length(state, ruler.coherency_mm)}", setting, typing=f"In {ruler.unit}")
    return (
        figures,
        Menu("Measure in", units),
        *grid_menus(state),
        Menu("Measure from", (edges, centres)),
        Menu("Measure to", (everyone, foes)),
        Menu("Distance", (level, air)),
        Menu("Sight", tuple(sights)),
        Menu("Tags give a facing to", (some, every)),
        Menu("Units", (within,)),
    )
