"""Reads a source without pause on a thread of its own, keeps only the newest frame, and reopens what fails."""

import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from itertools import pairwise
from typing import Protocol, runtime_checkable

import cv2
import numpy as np

from calibration.camera import Array
from storage.errors import InputError

SILENT_S = 2.0
FROZEN_S, FROZEN_REPEATS = 1.8, 3
TORN_FRAMES = 4  # in a row, and for SILENT_S, before the players are told
FIRST_FRAME_S = 6.0
OPENING_S = 45.0  # some Windows drivers take most of this
REOPEN_AFTER_S, REOPEN_FROZEN_S, REOPEN_TORN_S = 1.0, 5.0, 30.0
MOST_STUCK_THREADS = 4

SILENT = "The camera has stopped sending pictures. Check its cable or its app. It is being reopened."
FROZEN = "The camera's picture is frozen. Check its cable, its cover or its app. It is being reopened."
TORN = "The camera's pictures arrive damaged. Check its cable or its Wi-Fi, or lower its resolution."


class Source(Protocol):
    live: bool  # a real camera, whose frames keep coming and never repeat

    def grab(self) -> bool:
        """Wait for the next frame. False if none came: the end, for a live source; else just nothing new."""

    def retrieve(self) -> Array | None:
        """Decode the frame last grabbed, as BGR."""

    def close(self) -> None: ...


@runtime_checkable
class SlowSource(Protocol):
    """A live source that may take longer than most over any one frame."""

    patience_s: float


@dataclass(frozen=True, eq=False)
class Frame:
    picture: Array
    number: int
    held: bool  # it stays true until the next one, however long that takes
    repeats: int = 0  # how many frames just before it were the very same


class Feed:
    """Reads a source on a thread, and holds its newest frame.

    A driver call that never returns costs one thread, which is left behind while another takes over.
    """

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
        """The measured rate, not the driver's. None if the source is not live, or has only just begun."""
        with self._news:
            times = list(self._grabbed_at)
        return (len(times) - 1) / (times[-1] - times[0]) if times and times[-1] - times[0] > 0.4 else None

    def newest(self, seen: Frame | None, timeout_s: float) -> Frame | None:
        """Return the newest frame, after waiting up to `timeout_s` for one other than `seen`."""
        with self._news:
            self._news.wait_for(lambda: self._frame is not seen, timeout_s)
            has_died = not self._threads[-1].is_alive() and time.monotonic() > self._started_at + REOPEN_FROZEN_S
            if has_died or time.monotonic() > self._deadline:
                self._problem = self._problem or SILENT
                self._start()
            return self._frame

    def trouble(self) -> str | None:
        """Return what is wrong, in words for the players."""
        return self._problem

    def close(self) -> None:
        self._dismissed.set()
        self._threads[-1].join(0.5)  # so that the next feed finds the camera free

    def _start(self) -> None:
        self._threads = [thread for thread in self._threads if thread.is_alive()]
        if len(self._threads) >= MOST_STUCK_THREADS:
            return
        self._dismissed.set()
        self._grabbed_at.clear()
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
        opened_at, decoded_at, caught_up_at, torn_in_a_row = time.monotonic(), 0.0, 0.0, 0
        patience_s = source.patience_s if isinstance(source, SlowSource) else SILENT_S
        if not dismissed.is_set():
            self._deadline = opened_at + FIRST_FRAME_S if source.live else float("inf")
        while not dismissed.is_set():
            if not source.grab() or dismissed.is_set():
                if source.live:
                    break
                continue
            now = time.monotonic()
            if source.live:
                self._note_arrival(now, patience_s)
                may_be_frozen = self._fresh_at < decoded_at  # then the very next frame settles it
                if now < max(decoded_at + (0 if may_be_frozen else self.decode_every_s), caught_up_at):
                    continue
            picture = source.retrieve()
            torn_in_a_row = torn_in_a_row + 1 if picture is None and source.live else 0
            if picture is not None and not dismissed.is_set():
                decoded_at, done_at = now, time.monotonic()
                caught_up_at = done_at + (done_at - now) / 2  # time to drop the frames that queued up meanwhile
                self._publish(picture, now, live=source.live)
            elif torn_in_a_row >= TORN_FRAMES and now - max(decoded_at, opened_at) > SILENT_S:
                self._problem = TORN
                if now - max(decoded_at, opened_at) > REOPEN_TORN_S:
                    return TORN
            if self._problem == FROZEN and now - opened_at > REOPEN_FROZEN_S:
                return FROZEN
        return SILENT

    def _note_arrival(self, now: float, patience_s: float) -> None:
        """Record a frame's arrival, and scale the timeout to the camera's pace: a slow one is not a lost one."""
        with self._news:
            self._grabbed_at.append(now)
            gaps_s = [later - earlier for earlier, later in pairwise(self._grabbed_at)]
            paced_s = min(2 * max(gaps_s, default=FIRST_FRAME_S), FIRST_FRAME_S)
            self._deadline = now + max(patience_s, paced_s)

    def _publish(self, picture: Array, now: float, *, live: bool) -> None:
        with self._news:
            last, repeats = self._frame, 0
            if live and last and np.array_equal(picture[::7, ::7], last.picture[::7, ::7]):
                repeats = last.repeats + 1
            else:
                self._fresh_at = now
            self._problem = FROZEN if now - self._fresh_at > FROZEN_S and repeats >= FROZEN_REPEATS else None
            self._frame = Frame(picture, last.number + 1 if last else 0, held=not live, repeats=repeats)
            self._news.notify_all()
