"""Aligning by hand: players drag four crosses of light onto the corners of the mat, or of a part of it."""

from typing import Annotated, Literal

import numpy as np
import shapely
from msgspec import Meta

from bus.messages import Light, Mark, Point
from calibration.projection import Projection
from companion.projector.store import MOST_PX, Pixels
from storage.errors import InputError
from storage.shapes import Record, Spot

NAMES = ("SW", "SE", "NE", "NW")
COLOURS_RGB = ((255, 110, 90), (255, 210, 80), (110, 230, 130), (110, 190, 255))  # the tablet's handles match
GRID_RGB = (110, 110, 110)
LEAST_SIDE_MM = 50.0
LEAST_SINE = 0.1  # a corner that is flatter than this gives a wild projection
LEAST_SIDE_PX = 20.0
MOST_LINES = 200
CROSSED = "The corners cross, or three lie in a line. Drag them until SW, SE, NE and NW go round in that order."

Coordinate = Annotated[float, Meta(ge=-MOST_PX, le=2 * MOST_PX)]
Place = tuple[Coordinate, Coordinate]


class DraggedCorners(Record, frozen=True):
    do: Literal["show", "keep", "cancel"]
    screen_px: tuple[Pixels, Pixels]
    corners_px: tuple[Place, Place, Place, Place]  # south-west first, then anticlockwise on the table
    from_mm: Spot  # the south-west corner of the rectangle that they mark
    to_mm: Spot
    square_mm: Annotated[float, Meta(ge=1, le=10_000)] | None = None  # of a grid to check them by

    @property
    def corners_mm(self) -> tuple[Point, ...]:
        (west, south), (east, north) = self.from_mm, self.to_mm
        return (west, south), (east, south), (east, north), (west, north)

    def projection(self) -> Projection:
        """Corners may go round either way, since light may come by a mirror."""
        if min(np.subtract(self.to_mm, self.from_mm)) < LEAST_SIDE_MM:
            raise InputError(f"The part of the mat that the corners mark must be {LEAST_SIDE_MM:g} mm a side or more.")
        sides_px = np.roll(self.corners_px, -1, 0) - self.corners_px
        lengths_px = np.hypot(*sides_px.T)
        if lengths_px.min() < LEAST_SIDE_PX:
            raise InputError("Two corners lie on one another. Drag them apart.")
        ways = sides_px / lengths_px[:, None]
        sines = np.linalg.det(np.stack([ways, np.roll(ways, -1, 0)], 1))
        if max(sines.min(), -sines.max()) < LEAST_SINE:
            raise InputError(CROSSED)
        return Projection.through(self.screen_px, self.corners_mm, self.corners_px)

    def light(self) -> Light:
        """Return the crosses and the grid between them. Crosses that give no projection are still shown."""
        try:
            matrix = self.projection().table_to_screen
        except InputError:
            height_px = self.screen_px[1]
            crosses = _crosses(tuple((x, height_px - y) for x, y in self.corners_px), height_px / 25)
            return Light(self.screen_px, (1, 0, 0, 0, -1, height_px, 0, 0, 1), marks=crosses)
        outline = Mark("line", (*self.corners_mm, self.from_mm), width_mm=1.5)
        return Light(self.screen_px, matrix, marks=(*self._grid(), outline, *_crosses(self.corners_mm, 25.0)))

    def _grid(self) -> list[Mark]:
        if not (step_mm := self.square_mm):
            return []
        (west, south), (east, north) = self.from_mm, self.to_mm
        xs, ys = (
            (np.arange(low // step_mm + 1, high / step_mm)[:MOST_LINES] * step_mm).tolist()
            for low, high in ((west, east), (south, north))
        )
        lines_mm = [*(((x, south), (x, north)) for x in xs), *(((west, y), (east, y)) for y in ys)]
        return [Mark("line", line_mm, GRID_RGB, 1.0) for line_mm in lines_mm]


def _crosses(places: tuple[Point, ...], arm: float) -> tuple[Mark, ...]:
    marks, middle = [], shapely.MultiPoint(places).centroid
    for name, rgb, (x, y) in zip(NAMES, COLOURS_RGB, places, strict=True):
        left, foot = x + arm * (0.4 if x < middle.x else -2.0), y + arm * (0.4 if y < middle.y else -1.4)
        box = ((left, foot), (left + 1.6 * arm, foot), (left + 1.6 * arm, foot + arm), (left, foot + arm))
        marks += [
            Mark("line", ((x - arm, y), (x + arm, y)), rgb, arm / 8),
            Mark("line", ((x, y - arm), (x, y + arm)), rgb, arm / 8),
            Mark("text", box, rgb, text=name),
        ]
    return tuple(marks)
