"""Gather views of a calibration board from a live camera."""

import time
from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from calibration.boards import BoardView, Charuco, Chessboard
from storage.errors import InputError
from vision.photo import to_grey
from vision.sources import opener
from vision.sources.feed import Feed, Frame

WANTED_VIEWS = 12
PATIENCE_S = 30.0  # with no new view for this long, the player has finished
SOURCE_ENDED_S = 2.0
STILL_SHARE, NEW_SHARE = 0.003, 0.04  # of the picture's width


class Sample(NamedTuple):
    name: str
    size_px: tuple[int, int]
    view: BoardView

    def turned_view(self) -> BoardView:
        """Return the view rotated by a quarter turn.

        For a phone held the other way up. Which way is not known; the lens is near enough the same both ways.
        """
        x_px, y_px = self.view.corners_px.T
        return BoardView(self.view.plan, np.column_stack([y_px, self.size_px[0] - 1 - x_px]))


def watch_for_board(camera: str, board: Chessboard | Charuco) -> Generator[Sample, None, None]:
    """Yield each view in which the board is held still somewhere new. A moving one is blurred and sheared."""
    feed = Feed(opener(camera))
    kept: list[BoardView] = []
    frame: Frame | None = None
    before: BoardView | None = None
    last_kept_at = time.monotonic()
    try:
        while len(kept) < WANTED_VIEWS and time.monotonic() - last_kept_at < PATIENCE_S:
            seen, frame = frame, feed.newest(frame, SOURCE_ENDED_S)
            if trouble := feed.trouble():
                if not kept:
                    raise InputError(trouble)
                return
            if frame is None or frame is seen:
                if frame and frame.held:
                    return
                continue
            height_px, width_px = frame.picture.shape[:2]
            view = board.find(to_grey(frame.picture))
            is_still = view and before and _apart_px(view, before) < STILL_SHARE * width_px
            if view and is_still and all(_apart_px(view, other) > NEW_SHARE * width_px for other in kept):
                kept.append(view)
                last_kept_at = time.monotonic()
                yield Sample(f"view {len(kept)}", (width_px, height_px), view)
            before = view
    finally:
        feed.close()


def _apart_px(one: BoardView, other: BoardView) -> float:
    """Return how far the corners that both views show have moved."""
    mine, theirs = np.nonzero((one.plan[:, None] == other.plan).all(-1))
    return (
        float(np.linalg.norm(one.corners_px[mine] - other.corners_px[theirs], axis=1).mean()) if len(mine) else np.inf
    )
