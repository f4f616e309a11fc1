"""Find the anchors in a picture, and from them the camera."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.camera import Array, Camera, Lens
from calibration.solve import STRAINED, Solution, anchor_corners_mm, solve
from calibration.table import Anchor, TableFile
from vision import aruco
from vision.reader import model
from vision.reader.judge import book_of, judge
from vision.reader.pixels import Pyramid, cut, level_quads

QUICK_WIDTH_PX = 1000
MAX_SEARCH_PX = 4100
NEARBY_SIDES = 1.6  # how far from its expected centre an anchor is looked for
NEARBY_PX_PER_CELL = 6
MIN_FRESH, MIN_KNOWN = 3, 2
MAX_MISFIT = 0.35
ROUGH_CORNER_PX = 1.0
LOOSE = model.LEEWAY.copy()  # the camera is not known yet, so an anchor's shape is free
LOOSE[model.SCALE : model.SHEAR + 1] = 0.2

Corners = dict[int, Array]


@dataclass(frozen=True)
class Fix:
    """If `mirrored`, the camera and the corners describe the picture after `cv2.flip(grey, 1)`."""

    solution: Solution
    corners_px: Corners
    mirrored: bool = False

    @property
    def camera(self) -> Camera:
        return self.solution.camera

    @property
    def fit_mm(self) -> float:
        """The rms distance of the anchors' corners from where the table file puts them."""
        return self.solution.fit_mm


def locate(grey: Array, table: TableFile, lens: Lens | None = None, previous: Camera | None = None) -> Fix | None:
    """Solve the camera from three or more anchors; with `previous`, whose lens is kept, from two.

    A lens or a previous camera made for another picture size is not used.
    """
    if grey.dtype != np.uint8:
        grey = cv2.convertScaleAbs(grey)
    size_px = (grey.shape[1], grey.shape[0])
    previous = previous if previous and previous.size_px == size_px else None
    lens = previous.lens if previous else lens if lens and lens.size_px == size_px else None
    if previous:
        near = _complete(grey, _nearby(grey, table, table.anchors, previous), table, lens, MIN_KNOWN, False)
        if near and near.solution.strain < 4 * STRAINED:
            return near
    fixes = [near] if previous and near else []
    for mirrored, zoom, quick in _searches(max(size_px)):
        picture = cv2.flip(grey, 1) if mirrored else grey
        seen = _largest(aruco.detect(picture, table.table.dictionary, zoom=zoom, quick=quick), table.anchors)
        if fix := _complete(picture, seen, table, lens, MIN_KNOWN if previous else MIN_FRESH, mirrored):
            fixes.append(fix)
            if len(fix.corners_px) > len(table.anchors) / 2 and fix.fit_mm < min(a.size_mm for a in table.anchors) / 2:
                break
    return max(fixes, key=lambda fix: (len(fix.corners_px), -fix.fit_mm), default=None)


def _searches(width_px: int) -> Iterator[tuple[bool, float, bool]]:
    """Mirrored, zoom and quick, from the cheapest search to the most patient."""
    zooms = {min(zoom, MAX_SEARCH_PX / width_px) for zoom in (1, 2)} | {min(1, 2000 / width_px)}
    for zoom, quick in [(min(1, QUICK_WIDTH_PX / width_px), True), *((zoom, False) for zoom in sorted(zooms))]:
        yield False, zoom, quick
        yield True, zoom, quick


def _largest(tags: Sequence[aruco.Tag], anchors: Sequence[Anchor]) -> Corners:
    wanted = {anchor.id for anchor in anchors}
    by_area = sorted(tags, key=lambda tag: cv2.contourArea(tag.corners_px.astype(np.float32)))
    return {tag.id: tag.corners_px for tag in by_area if tag.id in wanted}


def _complete(
    grey: Array, seen: Corners, table: TableFile, lens: Lens | None, least: int, mirrored: bool
) -> Fix | None:
    """Solve from the anchors seen, look for the others where they should then be, and solve again."""
    if len(seen) < MIN_KNOWN:
        return None
    size_px = (grey.shape[1], grey.shape[0])
    rough = solve(seen, table, size_px, lens, corner_px=ROUGH_CORNER_PX)
    if rough is None:
        return None
    missing = [anchor for anchor in table.anchors if anchor.id not in seen or anchor.id in rough.left_out]
    seen = seen | _nearby(grey, table, missing, rough.camera)
    expected_px = rough.camera.project_at(anchor_corners_mm(table.anchors))
    guessed = {a.id: quad for a, quad in zip(table.anchors, expected_px, strict=True) if _in_picture(quad, size_px)}
    seen |= _sharpened(Pyramid(grey), guessed | seen, table, rough.camera)
    solution = solve(seen, table, size_px, lens, start=rough.camera) if len(seen) >= least else None
    return Fix(solution, dict(sorted(seen.items())), mirrored) if solution else None


def _in_picture(quad_px: Array, size_px: tuple[int, int]) -> bool:
    return bool(((quad_px > 0) & (quad_px < size_px)).all()) and cv2.contourArea(quad_px.astype(np.float32)) > 36


def _nearby(grey: Array, table: TableFile, anchors: Sequence[Anchor], camera: Camera) -> Corners:
    """Anchors found in small crops round where `camera` expects them."""
    if not anchors:
        return {}
    name, found = table.table.dictionary, {}
    cells = aruco.faces(name).shape[1] + 2
    for anchor, quad_px in zip(anchors, camera.project_at(anchor_corners_mm(anchors)), strict=True):
        side_px = float(np.linalg.norm(quad_px - np.roll(quad_px, 1, 0), axis=1).mean())
        reach_px = np.array([[-1], [1]]) * NEARBY_SIDES * side_px
        (x0, y0), (x1, y1) = np.clip(quad_px.mean(0) + reach_px, 0, camera.size_px).astype(int)
        if min(x1 - x0, y1 - y0) < max(side_px, 12):
            continue
        crop = cv2.normalize(grey[y0:y1, x0:x1], None, 0, 255, cv2.NORM_MINMAX)  # type: ignore[call-overload]
        for tag in aruco.detect(crop, name, zoom=NEARBY_PX_PER_CELL * cells / side_px):
            if tag.id == anchor.id:
                found[tag.id] = tag.corners_px + np.array([x0, y0])
    return found


def _sharpened(picture: Pyramid, rough: Corners, table: TableFile, camera: Camera) -> Corners:
    """Corners from fitting the whole face, which blur and glare do not bias. Faces that do not fit are left out."""
    book = book_of(table.table.dictionary)
    cells, codes = book.cells, np.array(list(rough)) * 4
    corners_px = level_quads(camera, np.array(list(rough.values())))
    patches = cut(picture, corners_px, cells, 2.0)
    looks, _ = model.fit(patches, book.faces[codes], model.first_looks(patches), 3, LOOSE)
    patches = cut(picture, model.corners_of(patches, looks, cells), cells, 4.0)
    looks[:, : model.BLUR] = 0
    looks, _ = model.fit(patches, book.faces[codes], looks, 3, LOOSE)
    corners_px, verdicts = model.corners_of(patches, looks, cells), judge(patches, book, codes, looks)
    good = (verdicts.misfit < MAX_MISFIT) & (verdicts.cell_lead > 0)
    if (odd := np.flatnonzero(verdicts.misfit > max(0.12, 1.4 * verdicts.misfit.min()))).size:
        patches, codes = patches[odd], codes[odd]
        looks, _ = model.fit(
            patches, book.faces[codes], model.with_shadows(patches, book.faces[codes], looks[odd]), 5, LOOSE
        )
        corners_px[odd], verdicts = model.corners_of(patches, looks, cells), judge(patches, book, codes, looks)
        good[odd] = (verdicts.misfit < MAX_MISFIT) & (verdicts.cell_lead > 0)
    return {number: quad for number, quad, fits in zip(rough, corners_px, good, strict=True) if fits}
