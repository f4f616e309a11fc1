"""Fit a simple shape to a hand-drawn outline: right-angled, round, or else a polygon with few corners."""

from collections.abc import Iterator

import numpy as np
import scipy  # which loads each part on first use, so that starting stays quick
import shapely

from calibration.camera import Array

SAMPLES = 400
ROUND_CORNERS = 16
MOST_SQUARE_CORNERS = 16
# Shares of a shape's size, which is a quarter of its perimeter: people zoom until the piece suits their finger.
USUAL_MISS, WORST_MISS, FREE_MISS = 0.04, 0.1, 0.025
MOST_SIZE_MM = 160.0  # a larger piece does not make a hand shake more
NEARLY_CIRCLE = 1.12
LEAST_GRAIN = 0.4  # how well a stroke keeps to two square directions; a lobed wood does not, and is no L


def resampled(line_mm: Array) -> Array:
    """Resample a line at even spacing, so that a finger's pauses carry no weight."""
    along_mm = np.concatenate([[0], np.linalg.norm(np.diff(line_mm, axis=0), axis=1).cumsum()])
    stops_mm = np.linspace(0, along_mm[-1], SAMPLES)
    return np.column_stack([np.interp(stops_mm, along_mm, values) for values in line_mm.T])


def neat_outline(area: shapely.Polygon, drawn_mm: Array) -> Array:
    """Return the simplest shape that fits a traced area.

    `drawn_mm` is the part of the area's edge that the finger really went along.
    """
    ring_mm = scipy.ndimage.gaussian_filter1d(resampled(np.array(area.exterior.coords))[:-1], 2, axis=0, mode="wrap")
    size_mm = min(shapely.LinearRing(ring_mm).length / 4, MOST_SIZE_MM)
    free_mm = _simplified(ring_mm, area, FREE_MISS * size_mm)
    was_drawn = shapely.distance(shapely.MultiPoint(drawn_mm), shapely.points(ring_mm)) < USUAL_MISS * size_mm
    squared = (
        c
        for c in _squared(ring_mm, np.asarray(was_drawn))
        if len(c) <= len(free_mm) and _miss(c, drawn_mm, size_mm) < 1
    )
    shapes = [*list(squared)[-1:], _oval(ring_mm)]
    best_mm = min(shapes, key=lambda corners_mm: _miss(corners_mm, drawn_mm, size_mm))
    if _miss(best_mm, drawn_mm, size_mm) < 1:
        return best_mm
    straight = (_straightened(_simplified(ring_mm, area, share * size_mm), drawn_mm) for share in (0.16, 0.1, 0.06))
    near = (c for c in straight if shapely.distance(area.exterior, shapely.points(c)).max() < WORST_MISS * size_mm)
    return next((corners_mm for corners_mm in near if _miss(corners_mm, drawn_mm, size_mm) < 0.7), free_mm)


def neat_corners(taps_mm: Array) -> Array:
    """Square tapped corners if all are nearly right angles, and otherwise leave them as they are."""
    ring_mm = resampled(np.vstack([taps_mm, taps_mm[:1]]))[:-1]
    size_mm = min(shapely.LinearRing(taps_mm).length / 4, MOST_SIZE_MM)
    for corners_mm in _squared(ring_mm, np.ones(len(ring_mm), bool)):
        if len(corners_mm) == len(taps_mm) and _miss(corners_mm, ring_mm, size_mm) < 0.8:
            return corners_mm
    return taps_mm


def neat_line(stroke_mm: Array) -> Array:
    smooth_mm = scipy.ndimage.gaussian_filter1d(stroke_mm, 3, axis=0, mode="nearest")
    slack_mm = float(np.clip(0.04 * shapely.LineString(smooth_mm).length, 3, 7))
    middle_mm = stroke_mm.mean(0)
    along, across = np.linalg.svd(stroke_mm - middle_mm, full_matrices=False)[2]
    if np.abs((smooth_mm - middle_mm) @ across).max() > slack_mm:
        smooth_mm[[0, -1]] = stroke_mm[[0, -1]]
        return shapely.get_coordinates(shapely.LineString(smooth_mm).simplify(slack_mm, preserve_topology=False))
    reach_mm = (stroke_mm - middle_mm) @ along
    return np.asarray(middle_mm + np.outer(reach_mm[sorted([reach_mm.argmin(), reach_mm.argmax()])], along))


def _miss(corners_mm: Array, drawn_mm: Array, size_mm: float) -> float:
    """Return how far a shape is from the stroke, relative to the tolerance. Under 1, it fits."""
    shape = shapely.Polygon(corners_mm)
    if not shape.is_valid:
        return np.inf
    misses = shapely.distance(shape.exterior, shapely.points(drawn_mm)) / size_mm
    return float(max(np.sqrt((misses**2).mean()) / USUAL_MISS, misses.max() / WORST_MISS))


def _simplified(ring_mm: Array, area: shapely.Polygon, slack_mm: float) -> Array:
    farthest = np.linalg.norm(ring_mm - ring_mm.mean(0), axis=1).argmax()  # a true corner, to start from
    lap = shapely.LineString([*ring_mm[farthest:], *ring_mm[: farthest + 1]])
    corners_mm = shapely.get_coordinates(lap.simplify(slack_mm, preserve_topology=False))[:-1]
    if len(corners_mm) > 2 and shapely.Polygon(corners_mm).is_valid:
        return corners_mm
    return shapely.get_coordinates(area.simplify(slack_mm))[:-1]


def _straightened(corners_mm: Array, drawn_mm: Array) -> Array:
    """Fit each side to the stroke beside it, which gives back the corners that the finger cut."""
    sides = np.asarray(shapely.linestrings(np.stack([corners_mm, np.roll(corners_mm, -1, 0)], 1)))
    nearest = shapely.distance(sides[:, None], shapely.points(drawn_mm)).argmin(0)
    lines = []
    for side in range(len(sides)):
        if len(points_mm := drawn_mm[nearest == side]) < 5:
            return corners_mm
        normal = np.linalg.svd(points_mm - points_mm.mean(0), full_matrices=False)[2][1]
        lines.append([*normal, -normal @ points_mm.mean(0)])
    meetings = np.cross(lines, np.roll(lines, 1, 0))
    is_corner = abs(meetings[:, 2:]) > 0.3  # sides that are nearly in line could meet anywhere
    return np.where(is_corner, meetings[:, :2] / np.where(is_corner, meetings[:, 2:], 1), corners_mm)


def _oval(ring_mm: Array) -> Array:
    """Return the ellipse with the ring's area and moments, or the circle if it is nearly one."""
    shape = shapely.Polygon(ring_mm)
    middle_mm = shapely.get_coordinates(shape.centroid)[0]
    here, there = ring_mm - middle_mm, np.roll(ring_mm, -1, 0) - middle_mm
    slices = here[:, 0] * there[:, 1] - here[:, 1] * there[:, 0]
    spreads, axes = np.linalg.eigh(((here + there).T * slices) @ (here + there) * np.sign(slices.sum()))
    ratio = float(np.sqrt(abs(spreads[1]) / max(abs(spreads[0]), 1e-9)))
    angles = np.arange(ROUND_CORNERS) * 2 * np.pi / ROUND_CORNERS
    unit = np.column_stack([np.cos(angles), np.sin(angles)]) * (
        ratio ** np.array([-0.5, 0.5]) if ratio > NEARLY_CIRCLE else 1
    )
    return np.asarray(middle_mm + unit @ axes.T * np.sqrt(shape.area / shapely.Polygon(unit).area))


def _squared(ring_mm: Array, was_drawn: Array) -> Iterator[Array]:
    """Yield ever simpler right-angled shapes, down to a rectangle."""
    ring = ring_mm @ (1, 1j)
    steps = np.roll(ring, -4) - np.roll(ring, 4)
    grain = (np.exp(4j * np.angle(steps)) * was_drawn).mean()
    rotation = np.exp(1j * np.angle(grain) / 4)
    most_corners = MOST_SQUARE_CORNERS if abs(grain) > LEAST_GRAIN else 4
    upright = abs((steps / rotation).imag) > abs((steps / rotation).real)
    starts = np.flatnonzero(upright != np.roll(upright, 1))
    if len(starts) < 4:
        return
    order = np.roll(np.arange(len(ring)), -starts[0])
    sides = [(bool(upright[run[0]]), run) for run in np.split(order, starts[1:] - starts[0])]
    while len(sides) >= 4:
        corners = _corners(
            [(up, ring[run[was_drawn[run]] if was_drawn[run].any() else run]) for up, run in sides], rotation
        )
        if len(sides) <= most_corners:
            yield np.column_stack([corners.real, corners.imag])
        shortest = int(abs(np.roll(corners, -1) - corners).argmin())
        before, _, after, *rest = sides[shortest - 1 :] + sides[: shortest - 1]
        sides = [(before[0], np.concatenate([before[1], after[1]])), *rest]


def _corners(sides: list[tuple[bool, Array]], rotation: complex) -> Array:
    """Return each side's start as a complex number. All share one rotation, fitted away from their rounded ends."""
    middles = [(up, points[len(points) // 8 : len(points) - len(points) // 8] / rotation) for up, points in sides]
    nudge = np.exp(0.5j * np.angle(sum(((p - p.mean()) ** 2).sum() * (-1 if up else 1) for up, p in middles)))
    levels = np.array([(p.mean() / nudge).real if up else 1j * (p.mean() / nudge).imag for up, p in middles])
    return np.asarray((levels + np.roll(levels, 1)) * rotation * nudge)
