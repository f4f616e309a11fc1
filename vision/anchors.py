"""Find the anchors in a picture, and from them the camera."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np

from calibration.camera import Array, Camera, Lens
from calibration.solve import MAX_CHI_SQUARE, Solution, anchor_corners_mm, solve
from calibration.table import Anchor, TableFile
from vision import aruco
from vision.reader.known import Corners, find_near, recognise, sharpen
from vision.reader.pixels import Pyramid

QUICK_WIDTH_PX, PLAIN_WIDTH_PX, MAX_SEARCH_PX = 1000, 2000, 4100
MIN_FRESH, MIN_KNOWN = 3, 2
ROUGH_CORNER_PX = 1.0
GUESSED_HEIGHT_SHARE = 0.2


@dataclass(frozen=True)
class Fix:
    """A solved camera and its anchors' corners. If `mirrored`, both describe the picture after `cv2.flip(grey, 1)`."""

    solution: Solution
    corners_px: Corners
    mirrored: bool = False

    @classmethod
    def without_anchors(cls, camera: Camera) -> "Fix":
        return cls(Solution(camera, {}, 0.0, GUESSED_HEIGHT_SHARE * camera.position_mm[2], 1.0), {})

    @property
    def camera(self) -> Camera:
        return self.solution.camera

    @property
    def fit_mm(self) -> float:
        """The rms distance of the anchors' corners from where the table file puts them."""
        return self.solution.fit_mm


def locate(grey: Array, table: TableFile, lens: Lens | None = None, previous: Camera | Fix | None = None) -> Fix | None:
    """Solve the camera from three or more anchors; with `previous`, whose lens is kept, from two.

    A previous Fix is better than its camera alone: it knows where each anchor really lies, so positions do not shift
    when some are hidden. A lens or a previous camera made for another picture size is not used.
    """
    if grey.dtype != np.uint8:
        grey = cv2.convertScaleAbs(grey)
    size_px = (grey.shape[1], grey.shape[0])
    earlier, camera = (previous.solution, previous.camera) if isinstance(previous, Fix) else (None, previous)
    if camera is None or camera.size_px != size_px:
        search = _Search(table, size_px, lens if lens and lens.size_px == size_px else None, None)
        return search.everywhere(grey, MIN_FRESH, MAX_SEARCH_PX)
    search = _Search(table, size_px, camera.lens, earlier)
    near = search.near(Pyramid(grey), camera)
    if near and near.solution.chi_square < 4 * MAX_CHI_SQUARE:
        return near
    return _best([near, search.everywhere(grey, MIN_KNOWN, PLAIN_WIDTH_PX)])


@dataclass(frozen=True)
class _Search:
    table: TableFile
    size_px: tuple[int, int]
    lens: Lens | None
    earlier: Solution | None

    def near(self, picture: Pyramid, camera: Camera) -> Fix | None:
        seen = self._find(picture, {}, camera)
        solution = self._solve(seen, camera)
        if solution and _moved(camera, solution.camera, seen) and (more := self._find(picture, seen, solution.camera)):
            seen |= more
            solution = self._solve(seen, solution.camera)
        return Fix(solution, dict(sorted(seen.items()))) if solution else None

    def everywhere(self, grey: Array, least: int, max_width_px: int) -> Fix | None:
        """Try each search, cheapest first, on the picture and then on its mirror image."""
        anchors, dictionary_name, width_px = self.table.anchors, self.table.table.dictionary, max(self.size_px)
        widths_px = {min(width_px, PLAIN_WIDTH_PX), min(width_px, max_width_px), min(2 * width_px, max_width_px)}
        looks = [(min(width_px, QUICK_WIDTH_PX), True), *((each_px, False) for each_px in sorted(widths_px))]
        best = None
        for (look_px, quick), mirrored in product(looks, (False, True)):
            picture = cv2.flip(grey, 1) if mirrored else grey
            tags, unread_px = aruco.detect_with_unread(picture, dictionary_name, zoom=look_px / width_px, quick=quick)
            pyramid, seen = Pyramid(picture), _largest(tags, anchors)
            if not quick and (unseen := {anchor.id for anchor in anchors} - seen.keys()):
                seen |= _largest(recognise(pyramid, unread_px, unseen, dictionary_name), anchors)
            best = _best([best, self._complete(pyramid, seen, least, mirrored)])
            if best and self._will_do(best, quick):
                break
        return best

    def _will_do(self, fix: Fix, quick: bool) -> bool:
        """Return whether a fix is good enough to end the search.

        An anchor that is far from its place is not found beside the others, so a quick look must find them all.
        """
        anchors = self.table.anchors
        fits = fix.fit_mm < min(anchor.size_mm for anchor in anchors) / 2
        return len(fix.corners_px) == len(anchors) or (not quick and fits and len(fix.corners_px) > len(anchors) / 2)

    def _complete(self, picture: Pyramid, seen: Corners, least: int, mirrored: bool) -> Fix | None:
        """Solve from the anchors detected, look for the others where they should then be, and solve again."""
        rough = solve(seen, self.table, self.size_px, self.lens, corner_px=ROUGH_CORNER_PX)
        if rough is None:
            return None
        trusted = {number: quad for number, quad in seen.items() if number not in rough.left_out}
        seen = seen | sharpen(picture, seen, self.table.table.dictionary, rough.camera)
        seen |= self._find(picture, trusted, rough.camera)
        solution = self._solve(seen, rough.camera) if len(seen) >= least else None
        return Fix(solution, dict(sorted(seen.items())), mirrored) if solution else None

    def _find(self, picture: Pyramid, seen: Corners, camera: Camera) -> Corners:
        missing = [anchor for anchor in self.table.anchors if anchor.id not in seen]
        if not missing:
            return {}
        expected = dict(zip([a.id for a in missing], camera.project_at(anchor_corners_mm(missing)), strict=True))
        return find_near(picture, expected, self.table.table.dictionary, camera)

    def _solve(self, seen: Corners, start: Camera) -> Solution | None:
        return solve(seen, self.table, self.size_px, self.lens, start=start, earlier=self.earlier)


def _best(fixes: Sequence[Fix | None]) -> Fix | None:
    return max(filter(None, fixes), key=lambda fix: (len(fix.corners_px), -fix.fit_mm), default=None)


def _moved(before: Camera, after: Camera, seen: Corners) -> bool:
    points_px = np.concatenate(list(seen.values()))
    return bool(np.abs(after.project_at(before.back_project(points_px)) - points_px).max() > 4)


def _largest(tags: Sequence[aruco.Tag], anchors: Sequence[Anchor]) -> Corners:
    wanted = {anchor.id for anchor in anchors}
    by_area = sorted(tags, key=lambda tag: cv2.contourArea(tag.corners_px.astype(np.float32)))
    return {tag.id: tag.corners_px for tag in by_area if tag.id in wanted}
