"""Turn a stroke, or a few tapped corners, on the straightened picture into a piece's footprint."""

from collections.abc import Sequence

import numpy as np
import shapely

from calibration.camera import Array
from calibration.shape_fitting import neat_corners, neat_line, neat_outline, resampled
from storage.errors import InputError
from storage.shapes import MAX_TABLE_MM

Point = tuple[float, float]
Place = tuple[float, float, float]

MAX_POINTS = 20_000
MOST_TAPS = 16  # more points than this are a stroke
SAME_TAP_MM = 2.0
THINNEST_MM = 4.0
HIGHEST_SHARE = 0.8  # of the camera's height
WIDEST_GAP = 0.42  # of the stroke's length; three sides of a square leave a third
MOST_WINDING = 5.0  # a stroke's length over the diagonal of its box; twice round a circle is 4.4

TOO_SMALL = "That is too small to be a piece. Zoom in, and draw once round its top."
TOO_THIN = "That is a line, not an outline. Draw all the way round the piece, or add it as a thin wall."
SCRIBBLE = "That outline crosses itself. Draw once round the top of one piece, or tap its corners in order."
TANGLE = "That line doubles back on itself. Draw once along the top of the wall, or tap its ends."


def footprint(
    points_mm: Sequence[Point], height_mm: float, camera_mm: Place | None, *, closed: bool = True
) -> tuple[Point, ...]:
    """Return where a piece stands, given points drawn round its top on the picture straightened at table level.

    An outline runs anticlockwise, and does not repeat its first corner. With `closed` false it is an open line.
    """
    drawn_mm, shrink = _checked(points_mm), _shrink(height_mm, camera_mm)
    neat_mm = _outline(drawn_mm) if closed else _line(drawn_mm)
    corners_mm = _points(_scaled(neat_mm, shrink, camera_mm), decimals=2)
    if not closed:
        return corners_mm
    polygon = shapely.Polygon(corners_mm)
    if not polygon.is_valid:
        raise InputError(SCRIBBLE)
    return corners_mm if polygon.exterior.is_ccw else corners_mm[::-1]


def on_roof(points_mm: Sequence[Point], height_mm: float, camera_mm: Place | None) -> tuple[Point, ...]:
    """Return where the straightened picture shows the points that lie `height_mm` above these."""
    flat_mm = np.array(points_mm, float).reshape(-1, 2)
    return _points(_scaled(flat_mm, 1 / _shrink(height_mm, camera_mm), camera_mm), decimals=6)


def _shrink(height_mm: float, camera_mm: Place | None) -> float:
    """Return the scale between a roof's outline in the picture and its footprint.

    A roof is its footprint, enlarged about the point under the lens.
    """
    if not 0 <= height_mm <= MAX_TABLE_MM:
        raise InputError(f"{height_mm:g} mm is not a height that a piece can have. Measure from the table to its top.")
    if camera_mm is None:
        return 1.0
    if not height_mm < HIGHEST_SHARE * camera_mm[2]:
        raise InputError(f"A piece {height_mm:g} mm tall would reach the camera. Give its height in millimetres.")
    return 1 - height_mm / camera_mm[2]


def _scaled(points_mm: Array, factor: float, camera_mm: Place | None) -> Array:
    return points_mm if camera_mm is None else np.asarray((points_mm - camera_mm[:2]) * factor + camera_mm[:2])


def _points(points_mm: Array, decimals: int) -> tuple[Point, ...]:
    return tuple((x_mm, y_mm) for x_mm, y_mm in points_mm.round(decimals).tolist())


def _checked(points_mm: Sequence[Point]) -> Array:
    if len(points_mm) > MAX_POINTS:
        raise InputError(f"That stroke has more than {MAX_POINTS:,} points. Draw once round the piece.")
    drawn_mm = np.array(points_mm, float).reshape(-1, 2)
    if not (np.abs(drawn_mm) < 2 * MAX_TABLE_MM).all():
        raise InputError("That stroke is far off the table. Draw on the picture.")
    if len(drawn_mm) < 2 or np.ptp(drawn_mm, axis=0).max() < THINNEST_MM:
        raise InputError(TOO_SMALL)
    return drawn_mm


def _taps(drawn_mm: Array) -> Array:
    """Return the taps with double taps merged."""
    kept_mm = [drawn_mm[0]]
    for point_mm in drawn_mm[1:]:
        if np.linalg.norm(point_mm - kept_mm[-1]) >= SAME_TAP_MM:
            kept_mm.append(point_mm)
    return np.array(kept_mm)


def _winds_too_much(stroke_mm: Array) -> bool:
    return bool(shapely.LineString(stroke_mm).length > MOST_WINDING * np.linalg.norm(np.ptp(stroke_mm, axis=0)))


def _line(drawn_mm: Array) -> Array:
    line_mm = _taps(drawn_mm if len(drawn_mm) <= MOST_TAPS else neat_line(resampled(drawn_mm)))
    if len(line_mm) < 2 or _winds_too_much(line_mm):
        raise InputError(TANGLE)
    if len(drawn_mm) > MOST_TAPS and len(line_mm) > 2:
        line = shapely.LineString(line_mm)
        if line.buffer(THINNEST_MM).area < 0.75 * 2 * THINNEST_MM * line.length or _crossings(line) > 2:
            raise InputError(TANGLE)
    return line_mm


def _crossings(line: shapely.LineString) -> int:
    return (int(shapely.get_num_geometries(shapely.node(line))) - 1) // 2


def _outline(drawn_mm: Array) -> Array:
    if len(drawn_mm) <= MOST_TAPS:
        return neat_corners(_tapped(_taps(drawn_mm)))
    loop_mm = _one_lap(resampled(drawn_mm))
    _check_breadth(shapely.MultiPoint(loop_mm).convex_hull)
    if np.linalg.norm(loop_mm[0] - loop_mm[-1]) > WIDEST_GAP * shapely.LineString(loop_mm).length:
        raise InputError("That outline is not closed. Draw all the way round the piece, back to where you began.")
    if _winds_too_much(loop_mm):
        raise InputError(SCRIBBLE)
    area = _enclosed(loop_mm)
    _check_breadth(area)
    astray = shapely.distance(area.exterior, shapely.points(loop_mm)) > area.length / 50
    if astray.mean() > 0.15 or shapely.LineString(loop_mm).length > 2.2 * area.length:
        raise InputError(SCRIBBLE)
    return neat_outline(area, loop_mm[~astray])


def _tapped(taps_mm: Array) -> Array:
    steps_mm = np.linalg.norm(taps_mm - np.roll(taps_mm, 1, 0), axis=1)
    if len(taps_mm) > 3 and steps_mm[0] < max(SAME_TAP_MM, 0.3 * steps_mm[1:].min()):
        taps_mm = taps_mm[:-1]  # the first corner, tapped again to finish
    hull = shapely.MultiPoint(taps_mm).convex_hull
    _check_breadth(hull)
    if shapely.Polygon(taps_mm).is_valid:
        return taps_mm
    if len(taps_mm) == 4 and len(corners_mm := shapely.get_coordinates(hull)[:-1]) == 4:
        return corners_mm  # tapped in a Z, which can mean only one shape
    raise InputError(SCRIBBLE)


def _check_breadth(area: shapely.Geometry) -> None:
    if shapely.buffer(area, -THINNEST_MM / 2).is_empty:
        raise InputError(TOO_THIN if shapely.length(area) > 8 * THINNEST_MM else TOO_SMALL)


def _one_lap(stroke_mm: Array) -> Array:
    """Trim a stroke's lead-in and overshoot: cut where the two ends come nearest, losing as little as possible."""
    reach, step_mm = len(stroke_mm) // 3, shapely.LineString(stroke_mm).length / len(stroke_mm)
    gaps_mm = np.linalg.norm(stroke_mm[:reach, None] - stroke_mm[::-1][:reach], axis=2)
    lost_mm = np.add.outer(np.arange(reach), np.arange(reach)) * step_mm
    first, last = np.unravel_index(np.argmin(gaps_mm + 0.4 * lost_mm), gaps_mm.shape)
    return stroke_mm[first : len(stroke_mm) - last]


def _enclosed(loop_mm: Array) -> shapely.Polygon:
    faces = shapely.polygonize(shapely.get_parts(shapely.node(shapely.LineString([*loop_mm, loop_mm[0]]))))
    parts = sorted(shapely.get_parts(shapely.union_all(shapely.get_parts(faces))), key=lambda part: -part.area)
    if not parts or sum(part.area for part in parts[1:]) > 0.15 * parts[0].area:
        raise InputError(SCRIBBLE)
    return shapely.Polygon(parts[0].exterior)
