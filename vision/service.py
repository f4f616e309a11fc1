"""The vision process. One thread keeps the bus and the heartbeat going, so that no camera can silence them."""

import os
import threading
import time
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING

from bus.child import Briefing, join_parent
from bus.link import Link
from bus.messages import CameraHealth, Hello, InPlay, Message, Preview, Sightings, Stage, Watch
from storage.errors import InputError
from vision.settings import VisionSettings

if TYPE_CHECKING:
    from vision.tracking.watcher import Watcher

HEARTBEAT_S = 1.0
STEP_S = 0.06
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
        self._watcher: Watcher | None = None

    def run(self) -> None:
        listener = threading.Thread(target=self._listen, name="bus", daemon=True)
        listener.start()
        while listener.is_alive():
            for message in self._news(0 if self._watcher else HEARTBEAT_S):
                self._obey(message)
            if self._watcher:
                self._watcher.step(STEP_S)

    def _listen(self) -> None:
        self._link.send(Hello("vision"))
        beat_at = time.monotonic()
        while True:
            for message in self._link.receive(max(beat_at - time.monotonic(), 0)):
                if not isinstance(message, Hello):
                    self._inbox.put(message)
                elif message.process != "vision":
                    self._outbox.repeat(CameraHealth, Sightings, Preview)
            if time.monotonic() >= beat_at:
                beat_at = time.monotonic() + HEARTBEAT_S
                self._outbox.repeat(CameraHealth, Sightings)

    def _news(self, wait_s: float) -> list[Message]:
        """The newest message of each kind, where it says something new."""
        newest: dict[type[Message], Message] = {}
        try:
            while True:
                message = self._inbox.get(timeout=0 if newest else wait_s)
                newest[type(message)] = message
        except Empty:
            news = [message for kind, message in newest.items() if self._latest.get(kind) != message]
        self._latest |= newest
        return news

    def _obey(self, message: Message) -> None:
        match message:
            case Watch():
                self._watch(message)
            case InPlay() if self._watcher:
                self._watcher.expect(message)
            case Stage() if self._watcher:
                self._watcher.stage(message)

    def _watch(self, watch: Watch) -> None:
        if self._watcher:
            self._watcher.close()
        self._watcher = None
        if watch.camera.strip().casefold() == "none":
            self._outbox.start_afresh(OFF)
            self._link.send(Sightings(()))
            return
        self._outbox.start_afresh(CameraHealth("opening", "Opening the camera."))
        # OpenCV loads only now: it is slow to, and must find the environment that main() sets.
        from calibration.table import parse_table
        from vision.tracking.watcher import Watcher

        try:
            table = parse_table(watch.table_toml.encode(), "The table file")
        except InputError as error:
            self._outbox.post(CameraHealth("lost", str(error)))
            return
        data = Path(self._settings.data) if self._settings.data else None
        self._watcher = Watcher(watch.camera, table, self._outbox.post, data)
        for kind in (InPlay, Stage):
            if kind in self._latest:
                self._obey(self._latest[kind])


def main() -> None:
    briefing = join_parent(Briefing[VisionSettings | None])
    os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")  # or Windows takes many seconds to open one
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its threads spin, and our matrices are small
    Service(Link(briefing.address, [Watch, InPlay, Stage, Hello]), briefing.settings or VisionSettings()).run()


if __name__ == "__main__":
    main()
