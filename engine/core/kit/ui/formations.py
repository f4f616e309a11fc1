"""Facings and units on the page: their menus, arcs, and the warnings of a unit that has come apart."""

from collections.abc import Callable
from itertools import product
from typing import Any, NamedTuple

from msgspec import structs

from engine.core.action import Action, Kind
from engine.core.game import Summary
from engine.core.kit.ground.battlefield import apart_mm, base_of
from engine.core.kit.ground.facing import QUARTER_DEG, ahead_mm, quarter_of, way_words
from engine.core.kit.units import AreNear, groups_of, units_in
from engine.core.state import Figure, State
from engine.core.view import Button, Menu, Shape
from engine.core.words import listed

TURNS_DEG = {"Left 45°": 45, "Right 45°": -45, "About turn": 180}
ARC_LINE_MM = 60.0  # beyond the base


class Coherency(NamedTuple):
    are_near: AreNear
    gap: Callable[[Figure, Figure], str]  # in words, as is the limit
    limit: str


def formation_menus(state: State[Any], figure: Figure) -> tuple[Menu, Menu]:
    name, facing_deg = figure.name, figure.facing_deg
    turning = [Button("Face a place", Action(Kind.FACE, name), placing=f"Tap where {name} faces.")]
    if facing_deg is not None:
        turning += [Button(k, Action(Kind.FACE, name, heading_deg=facing_deg + by)) for k, by in TURNS_DEG.items()]
        turning += [] if figure.is_shaped else [Button("No facing", Action(Kind.FACE, name))]
    units = sorted({other.unit for other in state.figures.values() if other.unit and other.side == figure.side})
    joining = [Button(unit, Action(Kind.JOIN, name, unit), chosen=unit == figure.unit) for unit in units]
    joining.append(Button("A new unit", Action(Kind.JOIN, name), "With a name", typing="The unit's name"))
    if figure.unit:
        joining.append(Button("Leave the unit", Action(Kind.JOIN, name)))
    else:
        joining.insert(0, Button("Form a unit", Action(Kind.JOIN, name, tool="near"), "With the friends round it"))
    return Menu("Facing", tuple(turning)), Menu("Unit", tuple(joining))


def formation_lines(figure: Figure) -> tuple[str, ...]:
    facts = [] if figure.facing_deg is None else [f"faces {way_words(figure.facing_deg)}"]
    facts += [f"is in {figure.unit}"] if figure.unit else []
    return (f"It {listed(facts)}.",) if facts else ()


def quarter_fact(attacker: Figure, target: Figure) -> str:
    """Say which of the target's arcs the attacker is in, if it has any."""
    quarter = quarter_of(target, attacker.at_mm)
    return quarter and f"in its {quarter}"


def arc_lines(figure: Figure, arc_deg: float | None = None, beyond_mm: float = 0.0) -> tuple[Shape, ...]:
    """Draw the edges of one arc about the facing or, with none, of the four quarters."""
    if figure.facing_deg is None or arc_deg == 360:
        return ()
    offs_deg = [QUARTER_DEG * (n + 0.5) for n in range(4)] if arc_deg is None else [arc_deg / 2, -arc_deg / 2]
    near_mm, at_mm = base_of(figure).radius_mm, figure.at_mm
    ways_deg = (figure.facing_deg + off_deg for off_deg in offs_deg)
    return tuple(
        Shape(
            "range", line_mm=(ahead_mm(at_mm, way, near_mm), ahead_mm(at_mm, way, near_mm + (beyond_mm or ARC_LINE_MM)))
        )
        for way in ways_deg
    )


def with_strays(summary: Summary, state: State[Any], coherency: Coherency) -> Summary:
    """Warn of each group that is cut off from its unit's largest, and draw the gap."""
    notes, shapes, strays = [], [], set()
    for unit in units_in(state.figures.values()):
        for group in groups_of(unit, coherency.are_near)[1:]:
            rest = [figure for figure in unit if figure not in group]
            one, mate = min(product(group, rest), key=lambda pair: apart_mm(*pair))
            names, gap = [figure.name for figure in group], coherency.gap(one, mate)
            who = f"{listed(names)} {'is' if len(names) == 1 else 'are'}"
            notes.append(f"{who} {gap} from the rest of {one.unit}, which should keep within {coherency.limit}.")
            shapes.append(Shape("obstacle", line_mm=(one.at_mm, mate.at_mm), label=gap))
            strays.update(names)
    figures = tuple(
        structs.replace(view, status=("strayed", *view.status)) if view.name in strays else view
        for view in summary.figures
    )
    return structs.replace(summary, figures=figures, shapes=(*summary.shapes, *shapes), notes=(*summary.notes, *notes))
