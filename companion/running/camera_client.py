"""The companion's client of the vision process: it selects the camera and table, and keeps the latest results."""

import secrets
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from msgspec import Struct

from bus.messages import (
    CameraHealth,
    Message,
    Overhead,
    PhotoUpload,
    Piece,
    Point,
    Preview,
    Sightings,
    TakeEmpty,
    Untagged,
    Watch,
)
from calibration.table import TableFile
from companion.running.latest_values import LatestValues
from storage.errors import InputError
from storage.writing import as_toml

NONE, PHOTOS = "none", "photos"
OPENING = CameraHealth("opening", "Starting the camera.")
SWITCHES_WITHIN_S = 5.0
ASK_AGAIN_S = 1.0


class Backdrop(Struct, frozen=True):
    """Where the straightened picture lies on the map."""

    name: str
    bounds_mm: tuple[float, float, float, float]
    nudge_mm: Point  # the grid's, when the picture was made


class CameraClient:
    def __init__(self, send: Callable[[Message], None], latest: LatestValues) -> None:
        self._send, self._latest, self._lock = send, latest, threading.RLock()
        self.watch: Watch | None = None
        self.health, self.by_corners = OPENING, False
        self.picture: bytes | None = None
        self.overhead: Overhead | None = None
        self.tags: Mapping[int, Piece] | None = None  # none until the reader has looked at the table now watched
        self.untagged: tuple[Untagged, ...] | None = None  # none while it is not looking for them
        self._photo: PhotoUpload | None = None
        self._take: TakeEmpty | None = None  # until it is answered
        self._asked_at = 0.0
        self._nudge_mm: Point = (0.0, 0.0)
        self._size_mm: Point | None = None
        self._doubt_until = 0.0

    @property
    def takes_photos(self) -> bool:
        return self.watch is not None and self.watch.camera == PHOTOS

    @property
    def is_taking_empty(self) -> bool:
        return self._take is not None

    def aim(
        self, camera: str, table: TableFile | None, nudge_mm: Point = (0.0, 0.0), empty_file: Path | str = ""
    ) -> None:
        """Watch a table. Vision keeps the empty table in `empty_file`; with none, it looks for tags alone."""
        watch = Watch(camera, as_toml(table), str(empty_file)) if table and camera != NONE else None
        size_mm = (table.table.width_mm, table.table.depth_mm) if table else None
        with self._lock:
            if watch == self.watch:
                self._nudge_mm = nudge_mm
                return
            same_camera = self.watch is not None and self.watch.camera == camera
            if not same_camera:
                self.picture = self._photo = self._take = None
                self._latest.post("picture", None)
            if not same_camera or size_mm != self._size_mm:
                self.overhead = None
                self._latest.post("overhead", None)
            self._doubt_until = time.monotonic() + SWITCHES_WITHIN_S
            self.watch, self._nudge_mm, self._size_mm = watch, nudge_mm, size_mm
            self.by_corners = bool(watch and table and table.by_corners)
            self.tags, self.untagged, self.health = None, None, OPENING
            self._send(watch or Watch(NONE, ""))

    def resend(self) -> None:
        """Send the current camera, table and photo to a vision process that has just started."""
        with self._lock:
            self._send(self.watch or Watch(NONE, ""))
            if self._photo:
                self._send(self._photo)

    def send_photo(self, photo: bytes) -> None:
        with self._lock:
            if not self.takes_photos:
                raise InputError('Photos are not the camera. Choose "Photos from this tablet" in the guide first.')
            self._photo = PhotoUpload(photo)
            self._send(self._photo)

    def take_empty(self, standing_mm: Iterable[Point] = (), photo: bytes = b"") -> None:
        """Ask for the empty table to be taken, again and again until vision answers. Call `aim` first."""
        with self._lock:
            if self.watch is None:
                raise InputError("No camera is watching the table. Choose one in the guide first.")
            self._take, self._asked_at = TakeEmpty(secrets.token_hex(6), tuple(standing_mm), photo), 0.0
            self._ask_for_empty()

    def _ask_for_empty(self) -> None:
        if self._take and self._take.id == self.health.empty_id:
            self._take = None
        elif self._take and time.monotonic() - self._asked_at > ASK_AGAIN_S:
            self._asked_at = time.monotonic()
            self._send(self._take)

    def receive(self, message: Message) -> None:
        """Store a message from vision. After a change of table, stale ones are ignored until it says "opening"."""
        with self._lock:
            if isinstance(message, CameraHealth) and message.state == "opening":
                self._doubt_until = 0.0
            if self.watch is None or time.monotonic() < self._doubt_until:
                return
            match message:
                case CameraHealth():
                    self.health = message
                    self._ask_for_empty()
                case Sightings():
                    self.tags = {piece.id: piece for piece in message.pieces}
                    self.untagged = message.untagged
                case Preview():
                    self.picture = message.jpeg
                    self._latest.post("picture", secrets.token_hex(6))
                case Overhead() if message != self.overhead:
                    self.overhead = message
                    self._latest.post("overhead", Backdrop(secrets.token_hex(6), message.bounds_mm, self._nudge_mm))
