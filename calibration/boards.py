"""Calibration boards, and finding their corners in a picture."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from calibration.camera import Array
from calibration.table import dictionary

SEARCH_WIDTH_PX = 1600
FEWEST_CORNERS = 8


class BoardView(NamedTuple):
    """Corners on the board, in squares, and where each is in one picture."""

    plan: Array
    corners_px: Array


@dataclass(frozen=True)
class Chessboard:
    inner: tuple[int, int]

    def __str__(self) -> str:
        return "chessboard of {}x{} inner corners".format(*self.inner)

    def find(self, grey: Array) -> BoardView | None:
        small, back = _shrunk(grey)
        flags = cv2.CALIB_CB_ADAPTIVE_THRESH | cv2.CALIB_CB_NORMALIZE_IMAGE | cv2.CALIB_CB_FAST_CHECK
        found, corners_px = cv2.findChessboardCorners(small, self.inner, flags=flags)
        if not found:
            found, corners_px = cv2.findChessboardCornersSB(small, self.inner)
        if not found:
            return None
        plan = np.mgrid[: self.inner[0], : self.inner[1]].T.reshape(-1, 2)
        return _refined(grey, plan, (corners_px.reshape(-1, 2) + 0.5) * back - 0.5)


@dataclass(frozen=True)
class Charuco:
    """A ChArUco board, by default the kit's. Its dictionary is not the table's, so it is never taken for a figure."""

    squares: tuple[int, int] = (5, 7)
    dictionary: str = "DICT_6X6_250"
    tag_share: float = 0.5  # of a square's side

    def __str__(self) -> str:
        return "ChArUco board of {}x{} squares".format(*self.squares)

    def board(self) -> cv2.aruco.CharucoBoard:
        return cv2.aruco.CharucoBoard(self.squares, 1.0, self.tag_share, dictionary(self.dictionary, "--dictionary"))

    def find(self, grey: Array) -> BoardView | None:
        small, back = _shrunk(grey)
        board = self.board()
        for legacy in (False, True) if self.squares[1] % 2 == 0 else (False,):  # old prints start on the other colour
            board.setLegacyPattern(legacy)
            corners_px, ids, _, _ = cv2.aruco.CharucoDetector(board).detectBoard(small)
            if ids is not None and len(ids) >= FEWEST_CORNERS and not board.checkCharucoCornersCollinear(ids):
                plan = np.asarray(board.getChessboardCorners()).reshape(-1, 3)[np.ravel(ids), :2]
                corners_px = (corners_px.reshape(-1, 2) + 0.5) * back - 0.5
                return BoardView(plan, corners_px) if small is grey else _refined(grey, plan, corners_px)
        return None


def _shrunk(grey: Array) -> tuple[Array, Array]:
    zoom = SEARCH_WIDTH_PX / max(grey.shape)
    small = cv2.resize(grey, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA) if zoom < 1 else grey
    return small, np.divide(grey.shape[::-1], small.shape[::-1])


def _refined(grey: Array, plan: Array, corners_px: Array) -> BoardView:
    """Refine the corners to sub-pixel accuracy.

    The window grows with the squares, but stays clear of the next corner and of a tag inside a square.
    """
    gaps_px = np.linalg.norm(corners_px[:, None] - corners_px, axis=-1)
    half_px = max(2, round(0.2 * gaps_px[gaps_px > 0].min()))
    rough_px = corners_px.astype(np.float32).reshape(-1, 1, 2)
    until = (cv2.TERM_CRITERIA_EPS | cv2.TERM_CRITERIA_COUNT, 50, 0.001)
    return BoardView(plan, cv2.cornerSubPix(grey, rough_px, (half_px, half_px), (-1, -1), until).reshape(-1, 2))
