"""Build the summary, and a picked figure's card for each tool: distances, sight, range rings and templates."""

import math
from dataclasses import dataclass
from typing import Literal

import shapely
from msgspec import structs
from shapely.geometry.base import BaseGeometry

from engine.core.action import Action, Question
from engine.core.game import Summary
from engine.core.kit.ui.summary import figure_view
from engine.core.state import Figure
from engine.core.terrain import bodies_of, shape_of
from engine.core.view import Button, Dial, Focus, Menu, Shape, Target, Tool
from engine.core.words import counted, listed
from engine.games.just_measure import data
from engine.games.just_measure.state import (
    CENTRES,
    EDGES,
    UNITS,
    Act,
    Table,
    apart_mm,
    base_of,
    length,
    marked_at_mm,
    rim_mm,
    span,
    squares_between,
    unit_mm,
)
from engine.geometry import templates
from engine.geometry.free.sight import Walls
from engine.geometry.plane import HAIR_MM, Point, distances_to_segment_mm, rings
from engine.geometry.visibility import visible_area

TITLE = "Just measure"
MOVED_MM = 1.0  # a figure nearer to its mark than this has not moved
TALL = ("wall", "building", "door", "hill")
# The tools' ids, which a `Question` sends back and the dials' keys begin with.
DISTANCE, SIGHT, RINGS, CIRCLE, CONE, LINE = "Distance", "Sight", "Rings", "Circle", "Cone", "Line"
TOOLS = (
    Tool(DISTANCE, "to each figure"),
    Tool(SIGHT, "all that it sees"),
    Tool(RINGS, "of range"),
    Tool(CIRCLE, "template", aimed=True),
    Tool(CONE, "template", aimed=True),
    Tool(LINE, "template", aimed=True),
)
DIALS = {  # each size's label and its first value, in inches or degrees
    RINGS: {"every": ("A ring every", 6)},
    CIRCLE: {"across": ("Across", 5)},
    CONE: {"long": ("Long", 8), "angle": ("Angle", 45)},
    LINE: {"long": ("Long", 12), "wide": ("Wide", 1)},
}
MOST_RINGS = 12
RIM_VIEWPOINTS = 12


@dataclass(frozen=True)
class Pick:
    state: Table
    figure: Figure

    @property
    def others(self) -> list[Figure]:
        others = [other for other in self.state.figures.values() if other is not self.figure]
        return sorted(others, key=lambda other: apart_mm(self.state, self.figure, other))

    def walls(self, *figures: Figure) -> dict[str, BaseGeometry]:
        """Return the terrain that blocks sight. A hill does not count if one of the figures stands on it."""
        spots = shapely.MultiPoint([figure.at_mm for figure in (self.figure, *figures)])
        return {
            feature.name: body
            for feature, body in bodies_of(self.state.mat, self.state.terrain)
            if feature.kind in TALL and not (feature.kind == "hill" and body.intersects(spots))
        }


def summarise(state: Table, seat: str) -> Summary:
    figures, trails = [], []
    for figure in state.figures.values():
        marked_mm, moved = marked_at_mm(state, figure), ""
        if math.dist(marked_mm, figure.at_mm) > MOVED_MM:
            moved = span(state, marked_mm, figure.at_mm)
            trails.append(Shape("path", line_mm=(marked_mm, figure.at_mm), label=moved))
        figures.append(figure_view(figure, 0, status=[moved], ready=not moved))
    hint = "Tap one figure, then another."
    if len(figures) < 2:
        hint = "Put tagged figures down, or add some from the menu."
    mark = Button("Mark", Action(Act.MARK), "Measure moves from here", primary=True)
    return Summary(TITLE, hint, tuple(figures), tuple(trails), buttons=(mark,), menus=_menus(state))


def _menus(state: Table) -> tuple[Menu, ...]:
    ruler, middle_mm = state.rules, (state.mat.width_mm / 2, state.mat.depth_mm / 2)
    add = Action(Act.ADD, tool=next(iter(data.catalogue({}))), at_mm=middle_mm)
    figures = Menu("Figures", (Button("Add a figure", add, "With no tag"),))
    if state.stage != "play":
        return (figures,)
    units = tuple(Button(unit.capitalize(), Action(Act.UNIT, tool=unit), chosen=unit == ruler.unit) for unit in UNITS)
    edges = Button("Base edges", Action(Act.MEASURE_FROM, tool=EDGES), chosen=ruler.from_edges)
    centres = Button("Base centres", Action(Act.MEASURE_FROM, tool=CENTRES), chosen=not ruler.from_edges)
    return Menu("Measure in", units), Menu("Measure from", (edges, centres)), figures


def _base_menu(state: Table, figure: Figure) -> Menu:
    sizes = (
        Button(name, Action(Act.BASE, figure.name, tool=name), chosen=name == figure.profile)
        for name in data.catalogue(state.homebrew)
    )
    return Menu("Base size", tuple(sizes))


def focus_on(state: Table, seat: str, question: Question) -> Focus:
    pick = Pick(state, state.figure(question.figure))
    tool = next((tool for tool in TOOLS if tool.name == question.tool), TOOLS[0])
    dials = tuple(_dial(state, question, tool.name, key) for key in DIALS.get(tool.name, ()))
    sizes = [dial.value * (1 if dial.unit == "°" else unit_mm(state)) for dial in dials]
    moved = f"Moved {span(state, marked_at_mm(state, pick.figure), pick.figure.at_mm)}"
    focus = Focus(
        pick.figure.name,
        (f"{moved} since the last mark. Its base is {pick.figure.base_mm:g} mm.",),
        tuple(structs.replace(each, chosen=each is tool) for each in TOOLS),
        dials=dials,
        menus=(_base_menu(state, pick.figure),) if state.stage == "play" else (),
    )
    if tool.aimed:
        return _template(pick, focus, tool.name, sizes, question.at_mm) if question.at_mm else focus
    if tool.name == SIGHT:
        focus = structs.replace(focus, shapes=_seen_area(pick))
    elif tool.name == RINGS:
        focus = structs.replace(focus, shapes=_rings(pick, *sizes))
    return structs.replace(focus, targets=tuple(_target(pick, other) for other in pick.others))


def _dial(state: Table, question: Question, tool: str, key: str) -> Dial:
    label, first = DIALS[tool][key]
    if key == "angle":
        dial = Dial(f"{tool} angle", label, first, 1, 180, 5, "°")
    else:
        unit = state.rules.unit
        dial = Dial(f"{tool} {key} {unit}", label, first * 2.5 if unit == "cm" else first, 0.1, 500, 0.5, unit)
    return structs.replace(dial, value=min(max(question.dials.get(dial.key, dial.value), dial.low), dial.high))


def _target(pick: Pick, other: Figure) -> Target:
    state, figure, walls = pick.state, pick.figure, pick.walls(other)
    centres_mm = (figure.at_mm, other.at_mm)
    centre_line = shapely.LineString(centres_mm)
    crossed = {
        f.name: shape_of(state.mat, f)
        for f, body in bodies_of(state.mat, state.terrain)
        if body.intersects(centre_line) and (f.kind not in TALL or f.name in walls)
    }
    others = [third for third in state.figures.values() if third is not figure and third is not other]
    for third, gap_mm in zip(others, distances_to_segment_mm([o.at_mm for o in others], *centres_mm), strict=True):
        if gap_mm < third.base_mm / 2:
            crossed[third.name] = shapely.Point(third.at_mm).buffer(third.base_mm / 2)
    line_mm: tuple[Point, Point] | None = centres_mm
    if crossed.keys() & walls.keys():
        ends = base_of(figure), base_of(other)
        line_mm = Walls(list(walls.values())).sight_line(*ends) if state.rules.from_edges else None
    distance = span(state, *centres_mm, apart_mm(state, figure, other))
    edges = "Edge to edge" if rim_mm(state, figure) else "Centre to centre"
    why = [f"{edges}, in a straight line: {length(state, apart_mm(state, figure, other))}."]
    if crossed:
        why.append(f"The line between their centres crosses {listed(crossed)}.")
    if line_mm != centres_mm:
        why.append("The line drawn, from base to base, is clear." if line_mm else "Tall terrain hides it.")
    in_sight: Literal["obscured", "clear"] = "obscured" if crossed else "clear"
    return Target(
        figure=other.name,
        verdict="blocked" if line_mm is None else in_sight,
        badge=str(squares_between(state, *centres_mm)) if state.rules.unit == "squares" else distance,
        facts=(
            distance,
            "hidden" if line_mm is None else "in sight",
            *([f"past {listed(crossed)}"] if crossed else []),
        ),
        why=tuple(why),
        line_mm=line_mm or centres_mm,
        shapes=tuple(Shape("obstacle", rings(shape), label=name) for name, shape in crossed.items()),
    )


def _mat(state: Table) -> BaseGeometry:
    return shapely.box(0, 0, state.mat.width_mm, state.mat.depth_mm)


def _seen_area(pick: Pick) -> tuple[Shape, ...]:
    (x_mm, y_mm), radius_mm = pick.figure.at_mm, pick.figure.base_mm / 2
    walls = list(pick.walls().values())
    viewpoints = RIM_VIEWPOINTS if pick.state.rules.from_edges else 0
    turns = [math.tau * index / viewpoints for index in range(viewpoints)]
    rim = [(x_mm + radius_mm * math.cos(turn), y_mm + radius_mm * math.sin(turn)) for turn in turns]
    eyes_mm = [eye for eye in rim if not shapely.intersects(shapely.LineString([(x_mm, y_mm), eye]), walls).any()]
    seen = shapely.union_all([visible_area(eye_mm, walls, _mat(pick.state)) for eye_mm in [(x_mm, y_mm), *eyes_mm]])
    return (Shape("seen", rings(seen)), Shape("shade", rings(_mat(pick.state) - seen)))


def _rings(pick: Pick, every_mm: float) -> tuple[Shape, ...]:
    state, shapes = pick.state, []
    for count in range(1, MOST_RINGS + 1):
        area = templates.circle(pick.figure.at_mm, count * every_mm + rim_mm(state, pick.figure))
        if area.covers(_mat(state)):
            break
        shapes.append(Shape("range", rings(area & _mat(state)), label=length(state, count * every_mm)))
    return tuple(shapes)


def _template(pick: Pick, focus: Focus, tool: str, sizes: list[float], aim_mm: Point) -> Focus:
    state, figure = pick.state, pick.figure
    if tool == CIRCLE:
        area, under = templates.circle(aim_mm, sizes[0] / 2), [figure, *pick.others]
    else:
        make = templates.cone if tool == CONE else templates.strip
        area, under = make(base_of(figure), aim_mm, *sizes), pick.others
    targets = []
    for other in under:
        centre = shapely.Point(other.at_mm)
        if area.distance(centre) <= other.base_mm / 2 + HAIR_MM:
            wholly = area.contains(centre) and area.boundary.distance(centre) >= other.base_mm / 2 - HAIR_MM
            share = "wholly" if wholly else "partly"
            centred = "Its centre is under the template." if area.covers(centre) else "Its centre is outside."
            targets.append(Target(other.name, "caught", share, (f"{share} under",), (centred,)))
    away = span(state, figure.at_mm, aim_mm, max(math.dist(figure.at_mm, aim_mm) - rim_mm(state, figure), 0))
    lines = (
        f"{counted(len(targets), 'figure')} under it." + (f" Its centre is {away} away." if tool == CIRCLE else ""),
    )
    return structs.replace(focus, lines=lines, shapes=(Shape("blast", rings(area)),), targets=tuple(targets))
