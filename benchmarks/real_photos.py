"""The real photos of printed tags in ../shared/photos, each as a table with a solved camera and its truth."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from calibration.camera import Array, Camera
from calibration.solve import solve
from calibration.table import Anchor, TableFile, TagGroup, dictionary, read_table
from storage.shapes import Mat
from vision import aruco
from vision.anchors import ROUGH_CORNER_PX
from vision.photo import read_photo, to_grey
from vision.simulated.models import SQUARE, placed, spread_ink

Spots = Mapping[int, tuple[float, float]]

CHARUCO_MM = dict(enumerate((c * 40 + 20, 260 - r * 40) for r in range(7) for c in range(5) if (r + c) % 2))
EUROBOT_MM = {21: (570, 580), 20: (1430, 580), 23: (570, 2420), 22: (1430, 2420)}
# Fitted from the six tags' own corners, taking them to be alike and 30 mm wide.
SHEET_MM = {23: (119, 150), 40: (161, 30), 62: (46, 89), 98: (214, 78), 124: (197, 181), 203: (30, 187)}
# Its layout file says 100, but the print shows 1000, as OpenCV also reads it.
BOARD_IDS = (860, 759, 752, 892, 304, 996, 11, 1000, 962, 308, 109, 560)
BOARD_MM = {number: (7.25 + 17.5 * (n % 3), 59.75 - 17.5 * (n // 3)) for n, number in enumerate(BOARD_IDS)}
POINTER_IDS = (208, 295, 365, 31, 1, 757)
POINTER_MM = {number: (7.25 + 17.5 * (n % 3), 24.75 - 17.5 * (n // 3)) for n, number in enumerate(POINTER_IDS)}
DARK_ART_BGR = (34, 40, 30)


@dataclass(frozen=True)
class RealPhoto:
    """Flat tags of one size, which all lie square to the table."""

    name: str
    picture: Array  # BGR
    table: TableFile
    camera: Camera
    truth_mm: Spots

    @property
    def side_mm(self) -> float:
        return self.table.tags[0].size_mm

    @property
    def cell_mm(self) -> float:
        return self.side_mm / (dictionary(self.table.table.dictionary).markerSize + 2)

    def halved(self) -> "RealPhoto":
        lens = self.camera.lens
        picture = cv2.resize(self.picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        (focal_x, focal_y), (centre_x, centre_y) = lens.focal_px, lens.centre_px
        lens = replace(
            lens,
            size_px=(picture.shape[1], picture.shape[0]),
            focal_px=(focal_x / 2, focal_y / 2),
            centre_px=(centre_x / 2 - 0.25, centre_y / 2 - 0.25),
        )
        return replace(self, picture=picture, camera=replace(self.camera, lens=lens))

    def with_ink_spread(self, by_cells: float) -> "RealPhoto":
        px_per_mm = np.median([self.camera.px_per_mm(at_mm) for at_mm in self.truth_mm.values()])
        return replace(self, picture=spread_ink(self.picture, by_cells * self.cell_mm * px_per_mm))

    def with_thin_rims(self, margin_cells: float) -> "RealPhoto":
        """Paint dark art round each tag, up to this far from its frame."""
        zoom, cover = 4, np.zeros(np.multiply(self.picture.shape[:2], 4), np.uint8)
        detected = aruco.detect(to_grey(self.picture), self.table.table.dictionary)
        # The truth of a large mat is good to only a cell or so, and OpenCV's corners are closer.
        centres_px = {number: self.camera.project_at(at_mm) for number, at_mm in self.truth_mm.items()}
        centres_px |= {tag.id: tag.corners_px.mean(0) for tag in detected if tag.id in centres_px}
        for reach_cells, level in ((2.5, 255), (margin_cells, 0)):
            square_mm = SQUARE * (self.side_mm + 2 * reach_cells * self.cell_mm)
            for centre_px in centres_px.values():
                corners_px = self.camera.project(placed(square_mm, tuple(self.camera.back_project(centre_px)), 0))
                cv2.fillConvexPoly(cover, np.rint((corners_px + 0.5) * zoom - 0.5).astype(np.int32), level)
        share = cv2.resize(cover, self.picture.shape[1::-1], interpolation=cv2.INTER_AREA)[..., None] / 255
        return replace(self, picture=np.rint(self.picture * (1 - share) + share * DARK_ART_BGR).astype(np.uint8))


def real_photos(folder: Path) -> Iterator[RealPhoto]:
    """Yield the photos. Each camera is solved once, from OpenCV's corners in the photo as it was taken."""
    table = read_table(folder / "arena" / "arena.toml")
    truth = json.loads((folder / "arena" / "arena.json").read_text())["pieces"]
    truth_mm = {piece["id"]: tuple(piece["at_mm"]) for piece in truth}
    picture = read_photo(folder / "arena" / "arena.jpg")
    yield RealPhoto("arena", picture, table, _camera(picture, table), truth_mm)

    for view in range(4):
        picture = read_photo(folder / "opencv-charuco" / f"img_0{view}.jpg")
        yield _board("charuco", picture, "DICT_6X6_250", 20, CHARUCO_MM)
    picture = read_photo(folder / "opencv-charuco" / "chocclusion_original.jpg")
    yield _board("charuco", picture, "DICT_6X6_250", 20, CHARUCO_MM, hidden=(11, 13, 14, 16))
    picture = read_photo(folder / "opencv-aruco" / "singlemarkersoriginal.jpg")
    yield _board("sheet", picture, "DICT_6X6_250", 30, SHEET_MM)
    for name, hidden in (("test.png", ()), ("test_1.png", (22,))):
        yield _board("eurobot", read_photo(folder / "eurobot-table" / name), "DICT_4X4_250", 100, EUROBOT_MM, hidden)
    picture = cv2.VideoCapture(str(folder / "webcam-video" / "multipattern.avi")).read()[1]
    for spots_mm in (BOARD_MM, POINTER_MM):
        yield _board("webcam", picture, "DICT_ARUCO_ORIGINAL", 14.5, spots_mm)


def _board(
    name: str, picture: Array, tags: str, side_mm: float, spots_mm: Spots, hidden: Sequence[int] = ()
) -> RealPhoto:
    """Make a table in which every tag serves both as an anchor and as a piece."""
    width_mm, depth_mm = (np.max(list(spots_mm.values()), 0) + np.min(list(spots_mm.values()), 0)).tolist()
    anchors = tuple(Anchor(number, side_mm, at_mm) for number, at_mm in spots_mm.items())
    ids = tuple(spots_mm) if "ORIGINAL" in tags else tuple(range(250))  # the webcam's two boards lie in one picture
    table = TableFile(Mat(width_mm, depth_mm, dictionary=tags), anchors=anchors, tags=(TagGroup(ids, side_mm),))
    truth_mm = {number: at_mm for number, at_mm in spots_mm.items() if number not in hidden}
    return RealPhoto(name, picture, table, _camera(picture, table), truth_mm)


def _camera(picture: Array, table: TableFile) -> Camera:
    wanted = {anchor.id for anchor in table.anchors}
    seen = {t.id: t.corners_px for t in aruco.detect(to_grey(picture), table.table.dictionary) if t.id in wanted}
    solution = solve(seen, table, (picture.shape[1], picture.shape[0]), corner_px=2 * ROUGH_CORNER_PX)
    assert solution
    return solution.camera
