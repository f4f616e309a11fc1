"""Say where miniatures stand in one picture. It never says who they are."""

import math
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from bus.messages import Platform
from calibration.camera import Array, Camera
from calibration.table import TableFile
from vision.reader import Read
from vision.untagged.empty import EmptyView
from vision.untagged.evidence import Evidence
from vision.untagged.features import BASE_PX, CHANGE_GAIN, LOGS, STRIDE, appearance, hints
from vision.untagged.finds import Find, base_range_mm
from vision.untagged.pattern import MatPattern
from vision.untagged.plan import Window

NETWORK = Path(__file__).with_name("finder.onnx")
ANY_BASES_MM = (15.0, 20.0, 25.0, 32.0, 40.0, 50.0, 60.0)
LEAST_SCORE = 0.26
APART_SHARE = 0.78  # of two bases' radii: two finds nearer than this are one miniature
BESIDE_SHARE, BESIDE_DOUBT = 1.3, 0.78  # a find this near to a better one may be its shadow, or a gap in a mob
SOLID_GAIN, SOLID_SCORE = 1.5, 0.4  # one that stands clear and covers a whole base gains this much, up to this
UNLIKE_CHANGE = 0.25  # the median change, in the network's units, beyond which two pictures show different tables


class Finds(NamedTuple):
    miniatures: list[Find]
    is_alike: bool | None  # whether it is the same table as the empty one, if enough of it was looked at


class Finder:
    """Compares pictures with the empty table."""

    def __init__(self, table: TableFile, empty: EmptyView) -> None:
        self._table, self.empty, self.plan = table, empty, empty.plan
        smallest_mm, largest_mm = base_range_mm(table)
        self._bases_px = smallest_mm / self.plan.mm_per_px, largest_mm / self.plan.mm_per_px
        self.pattern = MatPattern(self.plan, empty.picture)

    def aligned(self, picture: Array, camera: Camera) -> Array:
        """Return a picture's plan view, lined up with the empty table's by the mat's own pattern."""
        view = self.plan.view(picture, camera)
        shift = self.pattern.shift_to(view)
        return view if shift is None else self.plan.view(picture, camera, shift)

    def find_in(
        self,
        view: Array,
        camera: Camera,
        tagged: Sequence[Read],
        platforms: Sequence[Platform],
        least_score: float = LEAST_SCORE,
        window: Window | None = None,
    ) -> Finds:
        """Find the miniatures in an aligned plan view, but for the `tagged`."""
        rows, columns = window or (slice(0, self.plan.rows), slice(0, self.plan.columns))
        empty = self.empty.picture[rows, columns]
        planes = appearance(view[rows, columns], empty)
        corner_px = np.array([columns.start, rows.start])
        lean_px = self._lean_px(camera, corner_px + self.plan.mesh_px(2 * STRIDE, shape=planes.shape[1:]))
        network = _network()
        network.setInput(planes[None], "pictures")
        network.setInput(hints(lean_px, self._bases_px)[None], "hints")
        peaks = self._peaks(network.forward()[0], corner_px, min(least_score, LEAST_SCORE / SOLID_GAIN))
        relit = np.zeros(view.shape, np.float32)  # so that a miniature's colour is the same wherever it goes
        relit[rows, columns] = cv2.merge(list(planes[:3] / CHANGE_GAIN)) + cv2.LUT(empty, LOGS)
        evidence, kept = Evidence(self.plan, camera, view, self.empty.picture, relit), list[Find]()
        for peak in sorted((peak for peak in peaks if not evidence.is_ghost(peak)), key=lambda peak: -peak.score):
            find = _on_its_floor(peak, camera, platforms)
            if is_among(find, kept, BESIDE_SHARE):
                find = find._replace(score=find.score * BESIDE_DOUBT)
            elif find.score < SOLID_SCORE and evidence.is_solid(find):
                find = find._replace(score=min(find.score * SOLID_GAIN, SOLID_SCORE))
            is_new = find.score > least_score and not (is_tagged(find, tagged, camera) or is_among(find, kept))
            if is_new and self._is_on_mat(find):
                kept.append(find)
        colours = (self.plan.over_base(relit, find, camera).mean(0) - LOGS[128] for find in kept)
        kept = [find._replace(colour=tuple(colour.tolist())) for find, colour in zip(kept, colours, strict=True)]
        is_alike = np.median(np.abs(planes[:3, ::5, ::5])) < UNLIKE_CHANGE
        return Finds(sorted(kept), bool(is_alike) if planes[0].size > view[..., 0].size / 2 else None)

    def _lean_px(self, camera: Camera, places_px: Array) -> Array:
        """A figure's head shows beyond its base, away from the point under the lens."""
        *nadir_mm, camera_mm = camera.position_mm
        height_mm = min(self._table.untagged.height_mm, camera_mm / 2)
        lean_mm = (self.plan.to_mm(places_px) - nadir_mm) * height_mm / (camera_mm - height_mm)
        return np.asarray(lean_mm.transpose(2, 0, 1) / self.plan.mm_per_px)

    def _peaks(self, answer: Array, corner_px: Array, least_score: float) -> list[Find]:
        chances = 1 / (1 + np.exp(-answer[0]))  # smoothed below, since a base that is hard to place spreads its peak
        scores, sizes_mm = (
            (cv2.GaussianBlur(chances, (3, 3), 0) * 1.5).clip(0, 0.99),
            self._table.untagged.bases_mm or ANY_BASES_MM,
        )
        is_peak = scores >= cv2.dilate(scores, np.ones((3, 3), np.uint8))
        finds = []
        for row, column in np.argwhere(is_peak & (scores > least_score)).tolist():
            east, north, log_size = answer[1:, row, column].tolist()
            at_px = corner_px + np.array([column + east, row + north]) * STRIDE + (STRIDE - 1) / 2
            x_mm, y_mm = self.plan.to_mm(at_px).tolist()
            seeming_mm = math.exp(log_size) * BASE_PX * self.plan.mm_per_px
            base_mm = sizes_mm[int(np.abs(np.log(np.divide(sizes_mm, seeming_mm))).argmin())]
            finds.append(Find((x_mm, y_mm), base_mm, float(scores[row, column])))
        return finds

    def _is_on_mat(self, find: Find) -> bool:
        (x_mm, y_mm), mat = find.at_mm, self._table.table
        return 0 <= x_mm <= mat.width_mm and 0 <= y_mm <= mat.depth_mm


@cache
def _network() -> cv2.dnn.Net:
    # From bytes, since OpenCV cannot open every path on Windows.
    return cv2.dnn.readNetFromONNX(np.frombuffer(NETWORK.read_bytes(), np.uint8))


def _on_its_floor(find: Find, camera: Camera, platforms: Sequence[Platform]) -> Find:
    """A find was placed on the table's plane. If its ray meets a roof or hill first, it stands there."""
    for platform in sorted(platforms, key=lambda platform: -platform.height_mm):
        x_mm, y_mm = _along_its_ray(find.at_mm, 0.0, platform.height_mm, camera)
        outline_mm = np.array(platform.outline_mm, np.float32)
        if len(outline_mm) > 2 and cv2.pointPolygonTest(outline_mm, (x_mm, y_mm), False) > 0:
            return find._replace(at_mm=(x_mm, y_mm), on=platform.name, floor_mm=platform.height_mm)
    return find


def is_tagged(find: Find, tagged: Sequence[Read], camera: Camera) -> bool:
    """Say whether a find is a tagged figure's base, or its tag."""
    return any(
        math.dist(read.at_mm, find.at_mm) < APART_SHARE * find.base_mm
        or math.dist(_along_its_ray(read.at_mm, read.height_mm, find.floor_mm, camera), find.at_mm) < find.base_mm / 4
        for read in tagged
    )


def _along_its_ray(at_mm: Sequence[float], from_mm: float, to_mm: float, camera: Camera) -> tuple[float, float]:
    """Return the place at another height that shows in the same pixel."""
    x_mm, y_mm, camera_mm = camera.position_mm
    share = (camera_mm - to_mm) / (camera_mm - from_mm)
    return x_mm + (at_mm[0] - x_mm) * share, y_mm + (at_mm[1] - y_mm) * share


def is_among(find: Find, others: Iterable[Find], share: float = APART_SHARE) -> bool:
    return any(math.dist(find.at_mm, o.at_mm) < share * (find.base_mm + o.base_mm) / 2 for o in others)
