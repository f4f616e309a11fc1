"""The vision process. One thread keeps the bus and the heartbeat going, so that no camera can silence them."""

import os
import threading
import time
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING

from bus.child import Briefing, join_parent
from bus.link import Link
from bus.messages import CameraHealth, Hello, InPlay, Message, Overhead, Photo, Preview, Sightings, Stage, Watch
from storage.errors import InputError
from vision.settings import VisionSettings

if TYPE_CHECKING:
    from calibration.table import TableFile
    from vision.tracking.album import Album
    from vision.tracking.watcher import Watcher

HEARTBEAT_S = 1.0
STEP_S = 0.06
STUCK_AFTER_BEATS = 40  # counted, not timed, since the computer may sleep
EVERYTHING = (Sightings, Preview, Overhead, CameraHealth)
OFF = CameraHealth("off", "No camera is in use.")


class Outbox:
    """Sends a message when it differs from the last of its kind, and repeats the latest on request."""

    def __init__(self, link: Link) -> None:
        self._link, self._lock = link, threading.Lock()
        self._latest: dict[type[Message], Message] = {CameraHealth: OFF}

    def post(self, message: Message) -> None:
        with self._lock:
            if self._latest.get(type(message)) != message:
                self._latest[type(message)] = message
                self._link.send(message)

    def repeat(self, *kinds: type[Message]) -> None:
        with self._lock:
            for kind in kinds:
                if kind in self._latest:
                    self._link.send(self._latest[kind])

    def start_afresh(self, health: CameraHealth) -> None:
        with self._lock:
            self._latest = {CameraHealth: health}
            self._link.send(health)


class Service:
    def __init__(self, link: Link, settings: VisionSettings) -> None:
        self._link, self._settings, self._outbox = link, settings, Outbox(link)
        self._inbox: SimpleQueue[Message] = SimpleQueue()
        self._latest: dict[type[Message], Message] = {}
        self._camera = ""
        self._watcher: Watcher | None = None
        self._album: Album | None = None
        self._paused = False  # by a table file that cannot be used
        self._beats_in_this_step = 0

    def run(self) -> None:
        listener = threading.Thread(target=self._listen, name="bus", daemon=True)
        listener.start()
        while listener.is_alive():
            for message in self._news(0 if self._watcher and not self._paused else HEARTBEAT_S):
                self._obey(message)
                self._beats_in_this_step = 0
            if self._watcher and not self._paused:
                self._watcher.step(STEP_S)
            self._beats_in_this_step = 0

    def _listen(self) -> None:
        self._link.send(Hello("vision"))
        beat_at = time.monotonic()
        while True:
            for message in self._link.receive(max(beat_at - time.monotonic(), 0)):
                if not isinstance(message, Hello):
                    self._inbox.put(message)
                elif message.process != "vision":
                    self._outbox.repeat(*EVERYTHING)
            if time.monotonic() >= beat_at:
                beat_at = time.monotonic() + HEARTBEAT_S
                self._beats_in_this_step += 1
                if self._beats_in_this_step < STUCK_AFTER_BEATS:  # after that, silence gets this process restarted
                    self._outbox.repeat(CameraHealth, Sightings)

    def _news(self, wait_s: float) -> list[Message]:
        """Every photo, and the newest of each other kind if that kind has changed."""
        news: list[Message] = []
        try:
            while True:
                message = self._inbox.get(timeout=0 if news else wait_s)
                if isinstance(message, Photo):
                    news.append(message)
                elif self._latest.get(type(message)) != message:
                    self._latest[type(message)] = message
                    place = next((n for n, old in enumerate(news) if type(old) is type(message)), len(news))
                    news[place : place + 1] = [message]
                wait_s = 0
        except Empty:
            return news

    def _obey(self, message: Message) -> None:
        album = None if self._paused else self._album
        match message:
            case Watch():
                self._watch(message)
            case InPlay() if reader := self._watcher or album:
                reader.expect(message)
            case Stage() if self._watcher:
                self._watcher.stage(message)
            case Photo() if album and not album.add(message.data):
                self._outbox.repeat(*EVERYTHING)

    def _watch(self, watch: Watch) -> None:
        if watch.camera != self._camera or watch.camera == "simulated":  # which is drawn from the table file
            if self._watcher:
                self._watcher.close()
            self._camera, self._watcher, self._album = watch.camera, None, None
        if watch.camera.strip().casefold() == "none":
            self._outbox.start_afresh(OFF)
            self._link.send(Sightings(()))
            return
        opening = "Finding the table again." if self._watcher or self._album else "Opening the camera."
        self._outbox.start_afresh(CameraHealth("opening", opening))
        # OpenCV loads only now: it is slow to, and must find the environment that main() sets.
        from calibration.table import parse_table

        try:
            table, self._paused = parse_table(watch.table_toml.encode(), "The table file"), False
        except InputError as error:
            self._outbox.post(CameraHealth("lost", str(error)))
            self._paused = True
            return
        self._look_at(table)
        for kind in (InPlay, Stage):
            if kind in self._latest:
                self._obey(self._latest[kind])

    def _look_at(self, table: "TableFile") -> None:
        from vision.tracking.album import Album
        from vision.tracking.watcher import Watcher

        if reader := self._watcher or self._album:
            reader.change_table(table)
        elif self._camera.strip().casefold() == "photos":
            self._album = Album(table, self._outbox.post)
        else:
            data = Path(self._settings.data) if self._settings.data else None
            self._watcher = Watcher(self._camera, table, self._outbox.post, data)


def main() -> None:
    briefing = join_parent(Briefing[VisionSettings | None])
    os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")  # or Windows takes many seconds to open one
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its threads spin, and our matrices are small
    Service(Link(briefing.address, [Watch, InPlay, Stage, Photo, Hello]), briefing.settings or VisionSettings()).run()


if __name__ == "__main__":
    main()
