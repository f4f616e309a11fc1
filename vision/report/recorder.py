"""Keeps the last pictures that the reader saw, in little memory, in case the players report a problem."""

import math
import threading
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Literal

import cv2

from bus.messages import Piece, Snapshot
from calibration.camera import Array, Lens
from storage.errors import InputError
from vision.anchors import MAX_SEARCH_PX
from vision.photo import decode_photo

KEPT_S, MOST_FRAME_BYTES = 20.0, 16_000_000  # with the newest frame, a report still fits the 25 MB of an email
BUSY_EVERY_S, STILL_EVERY_S = 0.2, 2.0
MOST_PIXELS_PER_S = 10_000_000  # compressing these takes about a twentieth of a core
JPEG_QUALITY = 95
MOST_LOSSLESS_PIXELS = 4_000_000  # a larger PNG is over 10 MB, and tags in such a picture have detail to spare
PHOTOS_KEPT, MOST_PHOTO_BYTES = 4, 40_000_000


@dataclass(frozen=True)
class _SeenFrame:
    t_s: float
    picture: Array
    pieces: tuple[Piece, ...]


class FrameRecorder:
    """Thins a camera's frames out, and compresses them on a thread of its own, so that tracking never waits."""

    def __init__(self) -> None:
        self.lens: Lens | None = None  # the one that the frames were read with
        self._kept: deque[Snapshot] = deque()
        self._newest: _SeenFrame | None = None
        self._taken_t_s, self._taken_pieces = -math.inf, tuple[Piece, ...]()
        self._lock, self._compressor = threading.Lock(), ThreadPoolExecutor(1, "recorder")
        self._compressing: Future[None] | None = None

    def keep(self, picture: Array, pieces: tuple[Piece, ...], t_s: float, *, busy: bool) -> None:
        """Offer the frame last looked at, with the pieces now known. A frame that is offered again keeps its time."""
        last = self._newest
        self._newest = seen = _SeenFrame(last.t_s if last and last.picture is picture else t_s, picture, pieces)
        every_s = BUSY_EVERY_S if busy or pieces != self._taken_pieces else STILL_EVERY_S
        every_s = max(every_s, picture.shape[0] * picture.shape[1] / MOST_PIXELS_PER_S)
        is_due = seen.t_s > self._taken_t_s and t_s - self._taken_t_s >= every_s
        if is_due and (self._compressing is None or self._compressing.done()):
            self._taken_t_s, self._taken_pieces = seen.t_s, pieces
            self._compressing = self._compressor.submit(self._store, seen)

    def snapshots(self) -> Iterator[Snapshot]:
        """Yield the pictures, oldest first, on any thread. The newest is exactly as it was read, unless very large."""
        compressing, newest = self._compressing, self._newest
        if newest is None:
            return
        if compressing:
            compressing.result()
        with self._lock:
            earlier = [snapshot for snapshot in self._kept if snapshot.t_s < newest.t_s]
        is_small = newest.picture.shape[0] * newest.picture.shape[1] <= MOST_LOSSLESS_PIXELS
        last = _snapshot(newest, ".png" if is_small else ".jpg", quality=100)
        del newest  # a whole frame, which the camera has by now replaced
        yield from (*earlier, last)

    def _store(self, seen: _SeenFrame) -> None:
        snapshot, kept = _snapshot(seen, ".jpg"), self._kept
        with self._lock:
            kept.append(snapshot)
            # One frame from before the last seconds stays: it shows how the table stood when they began.
            while len(kept) > 1 and (
                snapshot.t_s - kept[1].t_s >= KEPT_S or sum(len(each.data) for each in kept) > MOST_FRAME_BYTES
            ):
                kept.popleft()


class PhotoRecorder:
    """Keeps photos as they came. Only their pixels are handed out, so their location metadata never is."""

    lens: Lens | None = None

    def __init__(self) -> None:
        self._kept: tuple[Snapshot, ...] = ()

    def keep(self, data: bytes, pieces: tuple[Piece, ...], verdict: str) -> None:
        kept = (*self._kept, Snapshot(time.monotonic(), ".jpg", data, pieces, verdict))[-PHOTOS_KEPT:]
        while len(kept) > 1 and sum(len(each.data) for each in kept) > MOST_PHOTO_BYTES:
            kept = kept[1:]
        self._kept = kept

    def snapshots(self) -> Iterator[Snapshot]:
        """Yield the photos, oldest first, upright and at the size at which they were read, on any thread."""
        for photo in self._kept:
            try:
                picture = decode_photo(photo.data, "The photo")
            except InputError:
                continue
            if (zoom := MAX_SEARCH_PX / max(picture.shape[:2])) < 1:
                size_px = [max(1, round(side * zoom)) for side in picture.shape[1::-1]]
                picture = cv2.resize(picture, size_px, interpolation=cv2.INTER_AREA)
            yield _snapshot(_SeenFrame(photo.t_s, picture, photo.pieces), ".jpg", verdict=photo.verdict)


def _snapshot(
    seen: _SeenFrame, suffix: Literal[".jpg", ".png"], quality: int = JPEG_QUALITY, verdict: str = ""
) -> Snapshot:
    options = [cv2.IMWRITE_JPEG_QUALITY, quality] if suffix == ".jpg" else []
    return Snapshot(seen.t_s, suffix, cv2.imencode(suffix, seen.picture, options)[1].tobytes(), seen.pieces, verdict)
