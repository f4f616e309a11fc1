"""Reads a source without pause on a thread of its own, keeps only the newest frame, and reopens what fails."""

import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from typing import Protocol

import cv2
import numpy as np

from calibration.camera import Array
from storage.errors import InputError

SILENT_S = 2.0
FROZEN_S = 1.8
FIRST_FRAME_S = 6.0
OPENING_S = 45.0  # some Windows drivers take most of this
REOPEN_AFTER_S, REOPEN_FROZEN_S = 1.0, 5.0
MOST_STUCK_THREADS = 4

SILENT = "The camera has stopped sending pictures. Check its cable or its app. It is being reopened."
FROZEN = "The camera's picture is frozen. Check its cable, its cover or its app. It is being reopened."


class Source(Protocol):
    live: bool  # a real camera, whose frames keep coming and never repeat

    def grab(self) -> bool:
        """Wait for the next frame. False if none came: the end, for a live source; else just nothing new."""

    def retrieve(self) -> Array | None:
        """Decode the frame last grabbed, as BGR."""

    def close(self) -> None: ...


@dataclass(frozen=True, eq=False)
class Frame:
    picture: Array
    number: int
    held: bool  # it stays true until the next one, however long that takes


class Feed:
    """A driver call that never returns costs one thread, which is left behind while another takes over."""

    def __init__(self, open_source: Callable[[], Source]) -> None:
        self.decode_every_s = 0.05  # a camera's frames in between are dropped undecoded
        self._open_source = open_source
        self._news = threading.Condition()
        self._frame: Frame | None = None
        self._grabbed_at: deque[float] = deque(maxlen=30)
        self._problem: str | None = None
        self._fresh_at = self._started_at = self._deadline = time.monotonic()
        self._threads: list[threading.Thread] = []
        self._dismissed = threading.Event()
        self._start()

    @property
    def frames_per_s(self) -> float | None:
        """As counted, whatever the driver claims. None if the source is not live, or has only just begun."""
        with self._news:
            times = list(self._grabbed_at)
        return (len(times) - 1) / (times[-1] - times[0]) if times and times[-1] - times[0] > 0.4 else None

    def newest(self, seen: Frame | None, timeout_s: float) -> Frame | None:
        """The newest frame, after waiting up to `timeout_s` for one other than `seen`."""
        with self._news:
            self._news.wait_for(lambda: self._frame is not seen, timeout_s)
            has_died = not self._threads[-1].is_alive() and time.monotonic() > self._started_at + REOPEN_FROZEN_S
            if has_died or time.monotonic() > self._deadline:
                self._problem = self._problem or SILENT
                self._start()
            return self._frame

    def trouble(self) -> str | None:
        """What is wrong, in words for the players."""
        return self._problem

    def close(self) -> None:
        self._dismissed.set()
        self._threads[-1].join(0.5)  # so that the next feed finds the camera free

    def _start(self) -> None:
        self._threads = [thread for thread in self._threads if thread.is_alive()]
        if len(self._threads) >= MOST_STUCK_THREADS:
            return
        self._dismissed.set()
        self._dismissed, self._started_at = threading.Event(), time.monotonic()
        self._deadline = self._started_at + OPENING_S
        self._threads.append(threading.Thread(target=self._run, args=[self._dismissed], name="feed", daemon=True))
        self._threads[-1].start()

    def _run(self, dismissed: threading.Event) -> None:
        while not dismissed.is_set():
            try:
                with closing(self._open_source()) as source:
                    problem = self._pump(source, dismissed)
            except InputError as error:
                problem = str(error)
            except (OSError, cv2.error):
                problem = SILENT
            with self._news:
                if not dismissed.is_set():
                    self._problem, self._deadline = problem, time.monotonic() + OPENING_S
                    self._grabbed_at.clear()
            dismissed.wait(REOPEN_AFTER_S)

    def _pump(self, source: Source, dismissed: threading.Event) -> str:
        """Pass frames on until something goes wrong, and say what."""
        opened_at, decoded_at, caught_up_at = time.monotonic(), 0.0, 0.0
        if not dismissed.is_set():
            self._deadline = opened_at + FIRST_FRAME_S if source.live else float("inf")
        while not dismissed.is_set():
            if not source.grab():
                if source.live:
                    break
                continue
            now = time.monotonic()
            if source.live:
                with self._news:
                    self._grabbed_at.append(now)
                may_be_frozen = self._fresh_at < decoded_at  # then the very next frame settles it
                if now < max(decoded_at + (0 if may_be_frozen else self.decode_every_s), caught_up_at):
                    continue
            if (picture := source.retrieve()) is not None and not dismissed.is_set():
                decoded_at, done_at = now, time.monotonic()
                caught_up_at = done_at + (done_at - now) / 2  # time to drop the frames that queued up meanwhile
                self._publish(picture, now, live=source.live)
            if self._problem == FROZEN and now - opened_at > REOPEN_FROZEN_S:
                return FROZEN
        return SILENT

    def _publish(self, picture: Array, now: float, *, live: bool) -> None:
        with self._news:
            last = self._frame
            if not (live and last and np.array_equal(picture[::7, ::7], last.picture[::7, ::7])):
                self._fresh_at = now
            self._problem = FROZEN if now - self._fresh_at > FROZEN_S else None
            self._deadline = time.monotonic() + SILENT_S if live else float("inf")
            self._frame = Frame(picture, last.number + 1 if last else 0, held=not live)
            self._news.notify_all()
