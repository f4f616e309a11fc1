"""What the projector shows: pure functions from the onlooker's view and focus to marks."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import shapely
from shapely.geometry.base import BaseGeometry

from bus.messages import Mark, Point
from calibration.table import TableFile
from companion.projector.levels import body_of, levels_of, points_of
from companion.projector.pick import Pick, listed_orders, orders_in_hand
from companion.projector.shading import shade, shade_tags
from companion.projector.sketch import (
    AMBER,
    CYAN,
    GREEN,
    GREY,
    PINK,
    RED,
    RING_GAP_MM,
    USUAL_BASE_MM,
    WHITE,
    Sketch,
    footprint,
)
from companion.projector.store import Side
from engine.core.view import Dispute, FigureView, Focus, OrderView, Shape, TableView, TerrainView, View

DOT_MM, SPOT_MM = 10.0, 12.0
BEST_TARGETS, SIGHT_LINES, LABEL_PLACES = 4, 3, 8
SHAPE_COLOURS = {
    "reach": CYAN, "range": GREY, "blast": RED, "goal": GREEN, "noise": AMBER, "obstacle": RED, "casualty": RED,
    "path": WHITE, "seen": CYAN, "spawn": PINK,
}  # fmt: skip
VERDICT_COLOURS = {"clear": GREEN, "obscured": AMBER, "caught": RED}
ORDER_COLOURS = {"move": AMBER, "spawn": PINK, "attack": RED, "remove": RED}
STANDING_STYLES = ("blast", "casualty", "path")  # of a view's shapes, those that are wanted all through play

Figures = dict[str, FigureView]


@dataclass(frozen=True)
class Layout:
    """Where things go, for a game that the guide has yet to start."""

    table: TableView
    terrain: tuple[TerrainView, ...] = ()
    figures: tuple[FigureView, ...] = ()
    shapes: tuple[Shape, ...] = ()


def game_marks(view: View, focus: Focus | None, pick: Pick, table: TableFile, text_faces: Side) -> tuple[Mark, ...]:
    sketch = Sketch(view.table, levels_of(view.terrain, view.table.snaps), text_faces)
    figures, in_hand = {figure.name: figure for figure in view.figures}, orders_in_hand(view, pick)
    _orders(sketch, view, in_hand, figures)
    for dispute in view.disputes:
        if all(order.figure != dispute.figure for order in listed_orders(view)):
            _dispute(sketch, dispute, figures, view.terrain)
    if view.prompt and (asked := figures.get(view.prompt.figure)):
        sketch.ring(asked.at_mm, asked, WHITE)
    if focus:
        _focus(sketch, focus, pick, figures)
    if view.stage == "setup":
        unseen = [] if view.put_back else [figure for figure in view.figures if figure.camera != "seen"]
        _layout(sketch, view.terrain, unseen, view.shapes)
    elif view.stage == "play":
        is_idle = not (focus or listed_orders(view))
        wanted = (
            s for s in view.shapes if s.style in STANDING_STYLES or (s.style == "spawn" and (s.spot_mm or is_idle))
        )
        _shapes(sketch, wanted, view.figures)
    shade(sketch, view, pick, in_hand, table)
    return sketch.marks()


def layout_marks(layout: Layout, table: TableFile, text_faces: Side) -> tuple[Mark, ...]:
    sketch = Sketch(layout.table, levels_of(layout.terrain, layout.table.snaps), text_faces)
    _layout(sketch, layout.terrain, layout.figures, layout.shapes)
    shade_tags(sketch, table, layout.terrain, (), [(figure.tag, figure.at_mm) for figure in layout.figures])
    return sketch.marks()


def dot_mark(at_mm: Point, view: View | Layout | None) -> Mark:
    height_mm = levels_of(view.terrain, view.table.snaps).height_mm(at_mm) if view else 0.0
    return Mark("area", points_of(footprint(at_mm, DOT_MM))[:-1], height_mm=height_mm)


def _layout(
    sketch: Sketch, terrain: Sequence[TerrainView], figures: Sequence[FigureView], shapes: Sequence[Shape]
) -> None:
    _places(sketch, [(figure, figure.at_mm) for figure in figures if figure.stacked])
    for piece in terrain:
        around = body_of(piece).buffer(RING_GAP_MM, join_style="mitre")
        sketch.outline(around, GREY)
        sketch.label(piece.name, GREY, [piece.label_mm, *_along(around.boundary)])
    _shapes(sketch, (shape for shape in shapes if shape.style in ("spawn", "goal")), figures)


def _orders(sketch: Sketch, view: View, orders: list[OrderView], figures: Figures) -> None:
    newcomers = [order for order in orders if order.kind == "spawn" and order.figure in figures]
    _places(sketch, [(figures[order.figure], order.to_mm) for order in newcomers])
    for order in orders:
        figure, colour = figures.get(order.figure), ORDER_COLOURS[order.kind]
        base_mm = figure.base_mm if figure else USUAL_BASE_MM
        if order.kind != "attack" and order not in newcomers:
            sketch.ring(order.to_mm, figure, colour)
        if order.kind == "remove":
            _cross(sketch, order.to_mm, base_mm)
        elif order.kind == "attack":
            victim = figures.get(order.target or "")
            victim_mm = victim.base_mm if victim else USUAL_BASE_MM
            for at_mm in order.path_mm[-1:]:
                sketch.ring(at_mm, victim, colour)
            sketch.arrow(order.path_mm, colour, base_mm, to_base_mm=victim_mm)
        elif lifted_mm := order.seen_mm or order.reused_mm:  # it is carried, not walked
            sketch.arrow([lifted_mm, order.to_mm], RED if order.seen_mm else colour, base_mm)
        elif order.kind == "move":
            sketch.arrow(_taut(order.path_mm, view.terrain) if view.table.snaps else order.path_mm, colour, base_mm)


def _places(sketch: Sketch, wanted: list[tuple[FigureView, Point]]) -> None:
    """Ring where figures are to be set down, and say what each is. The enemy's commonest kind is named only once."""
    kinds = Counter(figure.profile for figure, _ in wanted if figure.team == 1)
    commonest, count = next(iter(kinds.most_common(1)), ("", 0))
    mob = [
        (figure, at_mm) for figure, at_mm in wanted if count > 1 and figure.team == 1 and figure.profile == commonest
    ]
    for figure, at_mm in wanted:
        colour = PINK if figure.team else CYAN
        sketch.ring(at_mm, figure, colour)
        if (figure, at_mm) not in mob:
            sketch.label(figure.profile if figure.team else figure.name, colour, [at_mm], _clear_mm(figure))
    if mob:
        sketch.label(f"{count} x {commonest}", PINK, [at_mm for _, at_mm in mob], _clear_mm(mob[0][0]))


def _taut(path_mm: Sequence[Point], terrain: Sequence[TerrainView]) -> list[Point]:
    """Straighten a path over squares, but for terrain. A mob's true paths would merge."""
    if len(path_mm) < 3:
        return list(path_mm)
    steps = shapely.MultiPoint(path_mm)
    near = (body for body in map(body_of, terrain) if body.intersects(steps.envelope))
    avoided = [body for body in near if not body.intersects(steps)]
    kept = [0]
    while kept[-1] < len(path_mm) - 1:
        legs = ((n, shapely.LineString([path_mm[kept[-1]], path_mm[n]])) for n in range(len(path_mm) - 1, kept[-1], -1))
        kept.append(next((n for n, leg in legs if not any(map(leg.intersects, avoided))), kept[-1] + 1))
    return [path_mm[n] for n in kept]


def _dispute(sketch: Sketch, dispute: Dispute, figures: Figures, terrain: Sequence[TerrainView]) -> None:
    if not (figure := figures.get(dispute.figure)):
        _layout(sketch, [piece for piece in terrain if piece.name == dispute.figure], (), ())
    elif dispute.is_question and dispute.seen_mm:
        sketch.label("?", WHITE, [dispute.seen_mm], _clear_mm(figure))
    elif dispute.seen_mm:
        to_mm = dispute.ghost_mm or dispute.belongs_mm
        sketch.ring(to_mm, figure, AMBER)
        sketch.arrow([dispute.seen_mm, to_mm], RED, figure.base_mm)


def _focus(sketch: Sketch, focus: Focus, pick: Pick, figures: Figures) -> None:
    if picked := figures.get(pick.figure):
        sketch.ring(picked.at_mm, picked, WHITE)
    targets = [target for target in focus.targets if target.figure in figures]
    chosen = [target for target in targets if target.figure == pick.target]
    best = [target for target in targets[:BEST_TARGETS] if target.badge]
    caught = [target for target in targets if target.verdict == "caught"]
    for target in dict.fromkeys([*chosen, *best, *caught]):
        figure, colour = figures[target.figure], VERDICT_COLOURS.get(target.verdict, GREY)
        sketch.ring(figure.at_mm, figure, colour)
        if target in chosen or target in best:
            sketch.label(target.badge, colour, [figure.at_mm], _clear_mm(figure))
    for target in chosen or [target for target in targets if target.verdict in ("clear", "obscured")][:SIGHT_LINES]:
        sketch.line(target.line_mm, VERDICT_COLOURS.get(target.verdict, GREY))
    _shapes(sketch, [*focus.shapes, *(shape for target in chosen for shape in target.shapes)], list(figures.values()))


def _shapes(sketch: Sketch, shapes: Iterable[Shape], figures: Sequence[FigureView]) -> None:
    """Draw areas by their outlines. The hole that one figure makes in an area says nothing that the figure does not."""
    for shape in sorted(shapes, key=lambda shape: shape.style in ("reach", "blast")):  # on top, where edges meet
        if not (colour := SHAPE_COLOURS.get(shape.style)):
            continue
        holed = figures if shape.style in ("reach", "spawn") else ()
        rings_mm = [ring for ring in shape.rings_mm if ring and not any(_hugs(ring, figure) for figure in holed)]
        paths_mm = [path for path in (*((*ring, ring[0]) for ring in rings_mm), shape.line_mm) if len(path) > 1]
        for path_mm in paths_mm:
            sketch.line(path_mm, colour)
        if paths_mm:
            sketch.label(shape.label, colour, _along(sketch.clipped(shapely.MultiLineString(paths_mm))))
        if not shape.spot_mm:
            continue
        if shape.style in ("casualty", "obstacle"):
            _cross(sketch, shape.spot_mm, USUAL_BASE_MM)
        elif shape.style == "reach":
            sketch.label(shape.label, colour, [shape.spot_mm])
        else:
            sketch.rays(shape.spot_mm, SPOT_MM / 2, SPOT_MM, 8 if shape.style == "spawn" else 4, colour)
            sketch.label(shape.label, colour, [shape.spot_mm], SPOT_MM)


def _cross(sketch: Sketch, at_mm: Point, base_mm: float) -> None:
    """Cross a miniature out, without lighting it."""
    sketch.rays(at_mm, base_mm / 2 + RING_GAP_MM, base_mm / 2 + SPOT_MM, 4, RED)


def _hugs(ring_mm: Sequence[Point], figure: FigureView) -> bool:
    return all(math.dist(corner_mm, figure.at_mm) < figure.base_mm for corner_mm in ring_mm)


def _along(lines: BaseGeometry) -> list[Point]:
    steps = range(LABEL_PLACES if lines.length else 0)
    return [points_of(lines.interpolate((step + 0.5) / LABEL_PLACES, normalized=True))[0] for step in steps]


def _clear_mm(figure: FigureView) -> float:
    return max(figure.base_mm, figure.base_length_mm or 0) / 2 + RING_GAP_MM
