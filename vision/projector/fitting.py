"""Fit the projector's model to the bands that the camera read."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np
import shapely
from scipy.optimize import least_squares

from bus.messages import Platform
from calibration.camera import Array, Camera
from calibration.projection import Projection
from storage.shapes import Mat
from vision.projector.gray_code import Bands

SAMPLES, MOST_EDGES = 4000, 6000
FEWEST_POINTS, LEAST_AGREEING = 100, 0.35
BEYOND_MM = 30.0  # further off the mat than this may be the floor
OUTLIER_MM = (8.0, 5.0, 3.0, 3.0, 3.0)  # one for each round of the fit
LEAST_HEIGHT_MM, RIM_MM = 12.0, 5.0  # of a roof that is to show where the lens is
USUAL_LENS_MM, LENS_SPREAD_MM = 1500.0, 500.0
LENS_RANGE_MM = (300.0, 6000.0)
FEWEST_ROOF_EDGES = 25  # along each axis


class Edges(NamedTuple):
    """Borders between bands. Each says that one place is lit by a known column or row of the screen."""

    places: Array  # (n, 2)
    axes: Array  # 0 for a column, 1 for a row
    screen_px: Array

    def where(self, kept: Array | slice) -> "Edges":
        return Edges(self.places[kept], self.axes[kept], self.screen_px[kept])


class Fit(NamedTuple):
    projection: Projection
    fit_mm: float  # the root mean square of the edges that agree with it
    mat_share: float


class Sight(NamedTuple):
    """The camera, as it saw the bands: in a picture that may have been shrunk."""

    camera: Camera
    shrink: float

    def on_table(self, points_px: Array, height_mm: float = 0.0) -> Array:
        return self.camera.back_project((points_px + 0.5) * self.shrink - 0.5, height_mm)


class OffTheMatError(Exception):
    """The stripes were read, but next to none of them lie on the mat."""


def fit_projection(
    bands: tuple[Bands, Bands], screen_px: tuple[int, int], camera: Camera, mat: Mat, platforms: Sequence[Platform]
) -> Fit | None:
    """Return the fit, or None if what was read does not lie on one plane."""
    sight, band_px = Sight(camera, camera.size_px[0] / bands[0].number.shape[1]), _band_px(bands, screen_px)
    ground = shapely.box(-BEYOND_MM, -BEYOND_MM, mat.width_mm + BEYOND_MM, mat.depth_mm + BEYOND_MM)
    seen_px, lit_by_px = samples_of(bands, screen_px)
    places_mm = sight.on_table(seen_px)
    on_mat = shapely.contains_xy(ground, places_mm)
    if on_mat.sum() < FEWEST_POINTS < len(on_mat):
        raise OffTheMatError
    edges = edges_of(bands, screen_px)
    flat = edges._replace(places=sight.on_table(edges.places))
    is_low, edge_is_low = on_mat, shapely.contains_xy(ground, flat.places)
    for platform in platforms:
        is_low &= ~_is_on(platform, sight.on_table(seen_px, platform.height_mm))
        edge_is_low &= ~_is_on(platform, sight.on_table(edges.places, platform.height_mm))
    found = fit_plane(places_mm[is_low], lit_by_px[is_low], flat.where(edge_is_low), screen_px, float(band_px.max()))
    if found is None:
        return None
    projection, fit_mm = found
    projection = replace(projection, lens_mm=_lens_mm(projection, edges, sight, platforms))
    return Fit(projection, fit_mm, projection.mat_share(mat.width_mm, mat.depth_mm))


def samples_of(bands: tuple[Bands, Bands], screen_px: tuple[int, int]) -> tuple[Array, Array]:
    """Return some pixels of the picture, and the middles of the screen's cells that light them."""
    x, y = bands
    rows, columns = np.nonzero((x.number >= 0) & (y.number >= 0))
    picked = np.random.default_rng(0).permutation(len(rows))[:SAMPLES]
    rows, columns = rows[picked], columns[picked]
    cells = np.column_stack([x.number[rows, columns], y.number[rows, columns]])
    return np.column_stack([columns, rows]).astype(float), (cells + 0.5) * _band_px(bands, screen_px)


def edges_of(bands: tuple[Bands, Bands], screen_px: tuple[int, int]) -> Edges:
    axes = np.repeat([0, 1], [len(one.edge_numbers) for one in bands])
    numbers = np.concatenate([one.edge_numbers for one in bands])
    return Edges(np.concatenate([one.edges_px for one in bands]), axes, numbers * _band_px(bands, screen_px)[axes])


def fit_plane(
    places_mm: Array, lit_by_px: Array, edges: Edges, screen_px: tuple[int, int], band_px: float
) -> tuple[Projection, float] | None:
    """Find the homography roughly from whole cells, and then exactly from their edges. Return its error too."""
    if min(len(places_mm), len(edges.axes)) < FEWEST_POINTS:
        return None
    matrix, agreeing = cv2.findHomography(places_mm, lit_by_px, cv2.RANSAC, 0.8 * band_px)
    if matrix is None or agreeing.mean() < LEAST_AGREEING:
        return None
    middle_mm = places_mm[agreeing.ravel() > 0].mean(0)
    projection = Projection.of(screen_px, matrix, middle_mm)
    edges = edges.where(np.s_[:: len(edges.axes) // MOST_EDGES + 1])
    for outlier_mm in OUTLIER_MM:
        weights = np.clip(1 - (misses_mm(projection, edges) / outlier_mm) ** 2, 0, 1)
        projection = Projection.of(screen_px, _homography_through(edges, weights, middle_mm), middle_mm)
    misses = misses_mm(projection, edges)
    near = np.abs(misses) < OUTLIER_MM[-1]
    if min(near[edges.axes == axis].sum() for axis in (0, 1)) < FEWEST_POINTS or near.mean() < LEAST_AGREEING:
        return None
    return projection, float(np.sqrt(np.mean(misses[near] ** 2)))


def misses_mm(projection: Projection, edges: Edges, height_mm: Array | float = 0.0) -> Array:
    """Return how far each edge is from where the projection puts it."""
    around_mm = edges.places + np.array([(0, 0), (1, 0), (0, 1)])[:, None]
    here, east, north = projection.to_screen(around_mm, height_mm)[:, np.arange(len(edges.axes)), edges.axes]
    return np.asarray((here - edges.screen_px) / np.maximum(np.hypot(east - here, north - here), 1e-9))


def _homography_through(edges: Edges, weights: Array, middle_mm: Array) -> Array:
    """Solve the direct linear transform, in which each edge gives one of a point's two equations."""
    centring = np.array([(1, 0, -middle_mm[0]), (0, 1, -middle_mm[1]), (0, 0, 1000)]) / 1000
    places = np.column_stack([edges.places, np.ones(len(weights))]) @ centring.T
    is_row = edges.axes[:, None]
    terms = np.hstack([places * (1 - is_row), places * is_row, -edges.screen_px[:, None] * places[:, :2]])
    solved = np.linalg.lstsq(terms * weights[:, None], edges.screen_px * weights, rcond=None)[0]
    return np.asarray(np.append(solved, 1).reshape(3, 3) @ centring)


def _lens_mm(
    projection: Projection, edges: Edges, sight: Sight, platforms: Sequence[Platform]
) -> tuple[float, float, float] | None:
    """Find the lens from how far the stripes have slid on roofs and hills of known height."""
    places_mm, heights_mm = np.zeros_like(edges.places), np.zeros(len(edges.axes))
    for platform in sorted(platforms, key=lambda platform: platform.height_mm):
        raised_mm = sight.on_table(edges.places, platform.height_mm)
        is_on = _is_on(platform, raised_mm, RIM_MM)
        places_mm[is_on], heights_mm[is_on] = raised_mm[is_on], platform.height_mm
    raised = np.flatnonzero(heights_mm >= LEAST_HEIGHT_MM)
    raised = raised[:: len(raised) // SAMPLES + 1]
    roofs, heights_mm = edges._replace(places=places_mm).where(raised), heights_mm[raised]
    if len(raised) < 2 * FEWEST_ROOF_EDGES:
        return None

    def misfits(lens_mm: Array) -> Array:
        misses = misses_mm(replace(projection, lens_mm=tuple(lens_mm)), roofs, heights_mm)
        return np.append(misses, (lens_mm[2] - USUAL_LENS_MM) / LENS_SPREAD_MM)  # one small roof says little of it

    lens_mm = np.array([*roofs.places.mean(0), USUAL_LENS_MM])
    for loss in ("soft_l1", "cauchy"):
        lens_mm = least_squares(misfits, lens_mm, loss=loss, x_scale=100.0).x
    near = np.abs(misfits(lens_mm)[:-1]) < OUTLIER_MM[-1] / 2
    is_solved = near.mean() > 0.5 and min(near[roofs.axes == axis].sum() for axis in (0, 1)) >= FEWEST_ROOF_EDGES
    x_mm, y_mm, z_mm = lens_mm.round(1).tolist()
    return (x_mm, y_mm, z_mm) if is_solved and LENS_RANGE_MM[0] < z_mm < LENS_RANGE_MM[1] else None


def _is_on(platform: Platform, places_mm: Array, rim_mm: float = 0.0) -> Array:
    if len(platform.outline_mm) < 3:
        return np.zeros(len(places_mm), bool)
    return np.asarray(shapely.contains_xy(shapely.Polygon(platform.outline_mm).buffer(-rim_mm), places_mm))


def _band_px(bands: tuple[Bands, Bands], screen_px: tuple[int, int]) -> Array:
    return np.asarray(np.divide(screen_px, [one.total for one in bands]))
