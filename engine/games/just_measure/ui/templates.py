"""Range rings and templates, and who is under them."""

from collections import Counter

import shapely
from msgspec import structs
from shapely.geometry.base import BaseGeometry

from engine.core.kit.ground.battlefield import base_of
from engine.core.view import Focus, Shape, Target
from engine.core.words import counted, listed
from engine.games.just_measure.rules.sides import has_sides, side_name
from engine.games.just_measure.state import (
    counted_on,
    length,
    measured,
    span,
)
from engine.games.just_measure.ui.cells import arena_of
from engine.games.just_measure.ui.pick import Pick, mat_area
from engine.geometry import templates
from engine.geometry.bases import Base, gap_mm, gap_to_mm, outline, shrunk
from engine.geometry.plane import HAIR_MM, Point, rings

CIRCLE, CONE, LINE = "Circle", "Cone", "Line"
MOST_RINGS = 12


def range_rings(pick: Pick, every_mm: float) -> tuple[Shape, ...]:
    state, base, shapes = pick.state, measured(pick.state, pick.figure), []
    for count in range(1, MOST_RINGS + 1):
        far_mm = count * every_mm
        if grid := counted_on(state):
            if len(grid.in_range(grid.nearest(base.centre_mm), far_mm / grid.cell_mm, state.rules.diagonals)) == len(
                grid
            ):
                break
            area = arena_of(state, grid).blast(state, base.centre_mm, far_mm)
        else:
            area = outline(base, far_mm) if base.form else templates.circle(base.centre_mm, far_mm + base.radius_mm)
        if area.covers(mat_area(state)):
            break
        shapes.append(Shape("range", rings(area & mat_area(state)), label=length(state, count * every_mm)))
    return tuple(shapes)


def with_template(pick: Pick, focus: Focus, tool: str, sizes: list[float], aim_mm: Point) -> Focus:
    state, figure = pick.state, pick.figure
    area, targets = _on_cells(pick, tool, sizes, aim_mm) or _on_bases(pick, tool, sizes, aim_mm)
    away = span(state, figure.at_mm, aim_mm, max(gap_mm(measured(state, figure), Base(aim_mm, 0.0)), 0))
    line = counted(len(targets), "figure") + " under it"
    if targets and has_sides(state):
        sides = Counter(state.figures[target.figure].side for target in targets)
        line += ": " + listed(f"{count} {side_name(side)}" for side, count in sides.items())
    lines = (f"{line}. Its centre is {away} away." if tool == CIRCLE else f"{line}.",)
    return structs.replace(focus, lines=lines, shapes=(Shape("blast", rings(area)),), targets=tuple(targets))


def _on_cells(pick: Pick, tool: str, sizes: list[float], aim_mm: Point) -> tuple[BaseGeometry, list[Target]] | None:
    state = pick.state
    if not (state.rules.snaps and (grid := counted_on(state))):
        return None
    arena = arena_of(state, grid)
    if tool == CIRCLE:
        area = arena.blast(state, aim_mm, sizes[0] / 2)
    else:
        area = (arena.cone if tool == CONE else arena.line)(state, pick.figure, aim_mm, *sizes)
    caught = (other for other in (pick.figure, *pick.others) if arena.covers(state, area, other))
    return area, [
        Target(other.name, "caught", "under", ("under",), ("The template covers where it stands.",)) for other in caught
    ]


def _on_bases(pick: Pick, tool: str, sizes: list[float], aim_mm: Point) -> tuple[BaseGeometry, list[Target]]:
    figure = pick.figure
    if tool == CIRCLE:
        area, under = templates.circle(aim_mm, sizes[0] / 2), [figure, *pick.others]
    else:
        make = templates.cone if tool == CONE else templates.strip
        area, under = make(base_of(figure), aim_mm, *sizes), pick.others
    targets = []
    for other in under:
        centre, base = shapely.Point(other.at_mm), base_of(other)
        if gap_to_mm(base, area) <= HAIR_MM:
            wholly = area.contains(centre) and gap_to_mm(shrunk(base, HAIR_MM), area.boundary) > 0
            share = "wholly" if wholly else "partly"
            centred = "Its centre is under the template." if area.covers(centre) else "Its centre is outside."
            targets.append(Target(other.name, "caught", share, (f"{share} under",), (centred,)))
    return area, targets
