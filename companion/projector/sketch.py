"""Gather lines, labels and miniatures, and turn them into marks that keep off what the camera reads."""

import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import shapely
from shapely import affinity, ops
from shapely.geometry.base import BaseGeometry

from bus.messages import Mark, Point
from companion.projector.levels import Levels, points_of
from companion.projector.store import Side
from engine.core.view import FigureView, TableView
from engine.geometry.forms import Form

Colour = tuple[int, int, int]
BLACK, WHITE, GREY = (0, 0, 0), (255, 255, 255), (200, 200, 200)
AMBER, RED, PINK, GREEN, CYAN = (255, 225, 60), (255, 90, 80), (255, 150, 255), (110, 255, 130), (110, 245, 255)

USUAL_BASE_MM = 25.0
THIN_MM, BOLD_MM = 2.5, 3.0
RING_GAP_MM = 3.0  # from a base's edge to the middle of its ring's line
OVAL_CORNERS, NOSE_MM = 32, 7.0
HEAD_MM, HEAD_TURN = 9.0, 0.5
TEXT_MM, MOST_LETTERS = 18.0, 24
TURNS_DEG = {"south": 0, "east": 90, "north": 180, "west": 270}
AROUND = ((0, -1), (0, 1), (1, 0), (-1, 0), (1, -1), (-1, -1), (1, 1), (-1, 1))
SHADOW_PER_HEIGHT = 1.5  # the longest that a slanting projector is taken to cast


def footprint(at_mm: Point, width_mm: float, *, square: bool = False) -> shapely.Polygon:
    return shapely.Point(at_mm).buffer(width_mm / 2, quad_segs=6, cap_style="square" if square else "round")


def base_area(figure: FigureView, at_mm: Point, share: float = 1.0) -> shapely.Polygon:
    """Return a figure's base at a place, or a share of its width."""
    if not figure.base_length_mm:
        return footprint(at_mm, share * figure.base_mm, square=figure.square)
    halves_mm = share * figure.base_length_mm / 2, share * figure.base_mm / 2
    form = Form(figure.base_shape, *halves_mm, math.radians(figure.facing_deg or 0))
    return shapely.Polygon(form.corners(at_mm, OVAL_CORNERS))


class Sketch:
    def __init__(self, table: TableView, levels: Levels, text_faces: Side) -> None:
        self.levels, self._turn_deg = levels, TURNS_DEG[text_faces]
        self._mat = shapely.box(0, 0, table.width_mm, table.depth_mm)
        self._lines: list[Mark] = []
        self._flat: list[Mark] = []
        self._labels: list[tuple[str, Colour, Sequence[Point], float]] = []
        self._dark: list[Mark] = []
        self._taken: list[BaseGeometry] = []  # where no label may go

    def clipped(self, lines: BaseGeometry) -> BaseGeometry:
        """Keep what is inside the mat. Where an area runs to the mat's edge, that edge needs no line."""
        return shapely.clip_by_rect(lines, *np.add(self._mat.bounds, (0.5, 0.5, -0.5, -0.5)))

    def line(self, path_mm: Sequence[Point], colour: Colour, width_mm: float = THIN_MM) -> None:
        if len(path_mm) > 1:
            parts = self.levels.split(self.clipped(shapely.LineString(path_mm)))
            self._lines += [Mark("line", part_mm, colour, width_mm, height_mm) for height_mm, part_mm in parts]

    def outline(self, area: BaseGeometry, colour: Colour) -> None:
        """Draw round an area on the bare table, whatever is meant to stand there."""
        self._flat += [Mark("line", points_of(r), colour, THIN_MM) for r in shapely.get_rings(shapely.get_parts(area))]

    def ring(self, at_mm: Point, figure: FigureView | None, colour: Colour) -> None:
        """Draw just outside a base, all at the level that it stands on. It comes to a point where the figure faces."""
        across_mm = figure.base_mm if figure else USUAL_BASE_MM
        around: BaseGeometry = footprint(at_mm, across_mm + 2 * RING_GAP_MM, square=bool(figure and figure.square))
        if figure and figure.facing_deg is not None:
            front_mm = (figure.base_length_mm or across_mm) / 2 + RING_GAP_MM
            turn, back_mm = math.radians(figure.facing_deg), front_mm - RING_GAP_MM
            sides = (_beyond(_beyond(at_mm, turn, back_mm), turn + way * math.pi / 2, NOSE_MM) for way in (1, -1))
            nose = shapely.Polygon([_beyond(at_mm, turn, front_mm + NOSE_MM), *sides])
            around = (base_area(figure, at_mm).buffer(RING_GAP_MM, 3) | nose).simplify(0.1)
        self._lines.append(Mark("line", points_of(around), colour, THIN_MM, self.levels.height_mm(at_mm)))
        self._taken.append(around)

    def rays(self, at_mm: Point, inner_mm: float, outer_mm: float, count: int, colour: Colour) -> None:
        """Draw strokes that point away from a place. Four make a cross."""
        for turn in ((step + 0.5) * math.tau / count for step in range(count)):
            self.line([_beyond(at_mm, turn, inner_mm), _beyond(at_mm, turn, outer_mm)], colour)
        self._taken.append(footprint(at_mm, 2 * outer_mm))

    def arrow(self, path_mm: Sequence[Point], colour: Colour, base_mm: float, *, to_base_mm: float = 0.0) -> None:
        """Draw from the edge of one base to the ring of another. Between neighbours there is room only for a head."""
        if len(path_mm) < 2 or not (path := shapely.LineString(path_mm)).length:
            return
        tip_mm = max(path.length - (to_base_mm or base_mm) / 2 - RING_GAP_MM, path.length / 2)
        shaft_mm = points_of(ops.substring(path, min(base_mm / 2, max(tip_mm - HEAD_MM, 0)), tip_mm))
        tip, neck = shaft_mm[-1], points_of(path.interpolate(max(tip_mm - HEAD_MM, 0)))[0]
        back = math.atan2(neck[1] - tip[1], neck[0] - tip[0])
        self.line(shaft_mm, colour, BOLD_MM)
        self.line([_beyond(tip, back - HEAD_TURN, HEAD_MM), tip, _beyond(tip, back + HEAD_TURN, HEAD_MM)], colour)

    def label(self, text: str, colour: Colour, near_mm: Sequence[Point], clear_mm: float = 0.0) -> None:
        """Write beside the first of some places that has room, or not at all. Earlier labels have first choice."""
        if text:
            text = text if len(text) <= MOST_LETTERS else text[: MOST_LETTERS - 1] + "…"
            self._labels.append((text, colour, near_mm, clear_mm))

    def keep_dark(self, area: shapely.Polygon, height_mm: float) -> None:
        self._dark.append(Mark("area", points_of(area)[:-1], BLACK, height_mm=height_mm))
        self._taken.append(area)

    def marks(self) -> tuple[Mark, ...]:
        """Go up level by level. Each is blacked out first, or it would catch what is meant for the ground behind it."""
        lit = [*self._lines, *self._texts()]
        if not lit and not self._flat:
            return ()
        tops = [
            Mark("area", points_of(part)[:-1], BLACK, height_mm=height_mm)
            for height_mm, top in self.levels.tops
            for part in shapely.get_parts(top)
            if part.area and not part.interiors
        ]
        levelled = sorted([*_near(tops, lit), *lit], key=lambda mark: mark.height_mm)
        return (*levelled, *self._flat, *_near(self._dark, lit + self._flat))

    def _texts(self) -> Iterator[Mark]:
        taken, lines = shapely.STRtree(self._taken), shapely.STRtree(_shapes(self._lines + self._flat))
        written: list[BaseGeometry] = []
        for text, colour, near_mm, clear_mm in self._labels:
            free = (
                box
                for box in self._boxes(text, near_mm, clear_mm)
                if self._mat.contains(box)
                and not taken.query(box, "intersects").size
                and not any(box.dwithin(other, RING_GAP_MM) for other in written)
                and len({self.levels.height_mm(corner) for corner in points_of(box)}) == 1
            )
            if (best := _first_clear(free, lines)) is not None:
                written.append(best)
                corners_mm = points_of(best)[:4]
                yield Mark("text", corners_mm, colour, height_mm=self.levels.height_mm(corners_mm[0]), text=text)

    def _boxes(self, text: str, near_mm: Sequence[Point], clear_mm: float) -> Iterator[shapely.Polygon]:
        ems = sum(0.32 if c in " .,:;'\"!|ijlftrI" else 0.92 if c in "%mwMW…" else 0.62 for c in text)
        across_mm, up_mm, gap_mm = ems * TEXT_MM / 2, TEXT_MM / 2, clear_mm + RING_GAP_MM
        for x_mm, y_mm in near_mm:
            for right, up in AROUND:
                step_mm = gap_mm / math.hypot(right, up)
                x, y = x_mm + right * (across_mm + step_mm), y_mm + up * (up_mm + step_mm)
                corners_mm = [(x + a * across_mm, y + b * up_mm) for a, b in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
                yield affinity.rotate(shapely.Polygon(corners_mm), self._turn_deg, (x_mm, y_mm))


def _first_clear(boxes: Iterable[shapely.Polygon], lines: shapely.STRtree) -> shapely.Polygon | None:
    """Return the first box that no line crosses or, if there is none, the first."""
    first = None
    for box in boxes:
        if not lines.query(box, "intersects").size:
            return box
        first = first or box
    return first


def _beyond(at_mm: Point, turn: float, distance_mm: float) -> Point:
    return at_mm[0] + distance_mm * math.cos(turn), at_mm[1] + distance_mm * math.sin(turn)


def _shapes(marks: Iterable[Mark]) -> list[BaseGeometry]:
    return [(shapely.LineString if mark.kind == "line" else shapely.Polygon)(mark.points_mm) for mark in marks]


def _near(dark: list[Mark], lit: list[Mark]) -> list[Mark]:
    """Keep the black areas that any light could reach. In a horde, most are far from it."""
    if not dark or not lit:
        return []
    reach_mm = [BOLD_MM + SHADOW_PER_HEIGHT * mark.height_mm for mark in dark]
    found = shapely.STRtree(_shapes(lit)).query(np.array(_shapes(dark)), "dwithin", reach_mm)
    return [dark[index] for index in np.unique(found[0])]
