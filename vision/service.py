"""The vision process. One thread keeps the bus and the heartbeat going, so that no camera can silence them."""

import os
import threading
import time
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, TypeVar

from bus.child import Briefing, join_parent
from bus.link import Link
from bus.messages import (
    CameraHealth,
    Footage,
    Hello,
    InPlay,
    Message,
    Overhead,
    Photo,
    Preview,
    Recall,
    Sightings,
    Stage,
    Watch,
)
from storage.errors import InputError
from vision.settings import VisionSettings

if TYPE_CHECKING:
    from calibration.table import TableFile
    from vision.report.recorder import FrameRecorder, PhotoRecorder
    from vision.tracking.album import Album
    from vision.tracking.watcher import Watcher

HEARTBEAT_S = 1.0
STEP_S = 0.06
STUCK_AFTER_BEATS = 40  # counted, not timed, since the computer may sleep
EVERYTHING = (Sightings, Preview, Overhead, CameraHealth)
OFF = CameraHealth("off", "No camera is in use.")

M = TypeVar("M", bound=Message)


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

    def latest(self, kind: type[M]) -> M | None:
        found = self._latest.get(kind)
        return found if isinstance(found, kind) else None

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
        self._photos: PhotoRecorder | None = None
        self._recalled, self._reading_photo = "", threading.Lock()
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
                if isinstance(message, Recall):
                    self._recall(message)
                elif not isinstance(message, Hello):
                    self._inbox.put(message)
                elif message.process != "vision":
                    self._outbox.repeat(*EVERYTHING)
            if time.monotonic() >= beat_at:
                beat_at = time.monotonic() + HEARTBEAT_S
                self._beats_in_this_step += 1
                if self._beats_in_this_step < STUCK_AFTER_BEATS:  # after that, silence gets this process restarted
                    self._outbox.repeat(CameraHealth, Sightings)

    def _recall(self, recall: Recall) -> None:
        """Answered on a thread of its own, so that neither tracking nor the heartbeat waits for it."""
        if recall.id == self._recalled:
            return
        self._recalled, watcher = recall.id, self._watcher
        if recorder := watcher.recorder if watcher else self._photos:
            threading.Thread(target=self._hand_over, args=[recall, recorder], name="recall", daemon=True).start()
        else:
            self._link.send(Footage(recall.id))

    def _hand_over(self, recall: Recall, recorder: "FrameRecorder | PhotoRecorder") -> None:
        from vision.report.footage import footage

        with self._reading_photo:  # one that the players have just been told about must not be left out
            in_play = self._latest.get(InPlay)
        for message in footage(recall.id, recorder, in_play if isinstance(in_play, InPlay) else None):
            self._link.send(message)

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
            case Photo() if album:
                with self._reading_photo:
                    self._add_photo(album, message)

    def _add_photo(self, album: "Album", photo: Photo) -> None:
        if not album.add(photo.data):
            self._outbox.repeat(*EVERYTHING)
        elif self._photos:
            sightings, health = self._outbox.latest(Sightings), self._outbox.latest(CameraHealth) or OFF
            self._photos.keep(photo.data, sightings.pieces if sightings else (), health.message)

    def _watch(self, watch: Watch) -> None:
        if watch.camera != self._camera or watch.camera == "simulated":  # which is drawn from the table file
            if self._watcher:
                self._watcher.close()
            self._camera, self._watcher, self._album, self._photos = watch.camera, None, None, None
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
        from vision.report.recorder import PhotoRecorder
        from vision.tracking.album import Album
        from vision.tracking.watcher import Watcher

        if reader := self._watcher or self._album:
            reader.change_table(table)
        elif self._camera.strip().casefold() == "photos":
            self._album, self._photos = Album(table, self._outbox.post), PhotoRecorder()
        else:
            data = Path(self._settings.data) if self._settings.data else None
            self._watcher = Watcher(self._camera, table, self._outbox.post, data)


def main() -> None:
    briefing = join_parent(Briefing[VisionSettings | None])
    os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")  # or Windows takes many seconds to open one
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its threads spin, and our matrices are small
    link = Link(briefing.address, [Watch, InPlay, Stage, Photo, Recall, Hello])
    Service(link, briefing.settings or VisionSettings()).run()


if __name__ == "__main__":
    main()
