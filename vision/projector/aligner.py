"""Align a screen with the table: run through the patterns, try again if that goes wrong, and say why it failed."""

import math
from collections.abc import Callable, Generator, Sequence

from bus.messages import Align, Alignment, Message, Pattern, Platform
from calibration.camera import Array, Camera
from storage.shapes import Mat
from vision.projector.capture import Capture, logs_of
from vision.projector.fitting import OffTheMatError, fit_projection
from vision.projector.gray_code import Bands

FRAMES_APART_S = 0.1
PATIENCE_S = 6.0  # for one pattern to show. It only ends a wait that has failed
CAMERA_PATIENCE_S = 20.0
TRIES, DARK_TRIES = 3, 2

NO_TABLE = "The camera has not found the table. Clear its view of the anchors, then align again."
NO_LIGHT = (
    "The camera sees none of the screen's light. Move this page to the projector or the table's screen, "
    "aim it at the mat, or dim the room. Then align again."
)
INTERRUPTED = (
    "The camera lost sight of the stripes. Keep hands off the table and this page in front, or dim the room. "
    "Then align again."
)
OFF_THE_MAT = "The screen's light falls beside the mat. Aim it at the mat, then align again."
NOT_FLAT = (
    "The stripes could not be made out on the mat. Focus the projector, make its picture larger, or dim the room. "
    "Then align again."
)


class Aligner:
    def __init__(self, send: Callable[[Message], None]) -> None:
        self._send, self._request = send, Align()
        self._answer: Alignment | None = None
        self._pattern: Pattern | None = None
        self.start_over()

    @property
    def is_asked(self) -> bool:
        return bool(self._request.id) and self._answer is None

    def ask(self, request: Align) -> None:
        if request != self._request:
            self._request, self._answer = request, None
            self.start_over()
        elif self._answer:
            self._send(self._answer)

    def start_over(self) -> None:
        self._run: tuple[Capture, Generator[Pattern, Array, None]] | None = None
        self._tries, self._looked_at = 0, -math.inf
        self._waiting_since: float | None = None

    def wait_for_camera(self, t: float) -> None:
        """Note that there is no picture, or that the table has not been found in it."""
        if self._run or self._waiting_since is None:
            self._run, self._pattern, self._waiting_since = None, None, t
        if t - self._waiting_since > CAMERA_PATIENCE_S:
            self._fail(NO_TABLE)
        else:
            self._send(Alignment(self._request.id, "aligning", reason="Waiting for the camera to find the table."))

    def see(self, picture: Array, camera: Camera, mat: Mat, platforms: Sequence[Platform], t: float) -> None:
        """Take an upright BGR frame."""
        if t - self._looked_at < FRAMES_APART_S:
            return
        self._looked_at, logs = t, logs_of(picture)
        if self._run is None or self._waiting_since is None:
            self._begin(logs, t)
            return
        capture, steps = self._run
        try:
            pattern = steps.send(logs)
        except StopIteration:
            pattern = None
        if pattern and pattern != self._pattern:
            self._show(pattern, capture, t)
        elif pattern is None or t - self._waiting_since > PATIENCE_S:
            self._run = None
            if capture.bands:
                self._finish(capture.bands, camera, mat, platforms)
            elif capture.taken < 2 and self._tries >= DARK_TRIES:
                self._fail(NO_LIGHT)
            elif self._tries >= TRIES:
                self._fail(INTERRUPTED)

    def _begin(self, logs: Array, t: float) -> None:
        """Begin with a pattern other than the one that may be showing, since only a change can be waited for."""
        for inverted in (False, True):
            capture = Capture(self._request.screen_px, starts_inverted=inverted)
            steps = capture.run(logs)
            if (pattern := next(steps)) != self._pattern:
                break
        self._run, self._tries = (capture, steps), self._tries + 1
        self._show(pattern, capture, t)

    def _show(self, pattern: Pattern, capture: Capture, t: float) -> None:
        self._pattern, self._waiting_since = pattern, t
        self._send(Alignment(self._request.id, "aligning", pattern, round(capture.taken / capture.total, 2)))

    def _finish(self, bands: tuple[Bands, Bands], camera: Camera, mat: Mat, platforms: Sequence[Platform]) -> None:
        try:
            fit = fit_projection(bands, self._request.screen_px, camera, mat, platforms)
        except OffTheMatError:
            self._fail(OFF_THE_MAT)
            return
        if fit:
            matrix, lens_mm, fit_mm = fit.projection.table_to_screen, fit.projection.lens_mm, round(fit.fit_mm, 2)
            self._end(Alignment(self._request.id, "aligned", None, 1.0, "", matrix, lens_mm, fit_mm, fit.mat_share))
        elif self._tries >= DARK_TRIES:
            self._fail(NOT_FLAT)

    def _fail(self, reason: str) -> None:
        self._end(Alignment(self._request.id, "failed", reason=reason))

    def _end(self, answer: Alignment) -> None:
        self._answer, self._pattern = answer, None
        self._send(answer)
