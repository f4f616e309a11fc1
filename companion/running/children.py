"""A child process that is started again when it dies."""

import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress

BAD_INPUT_STATUS = 2
RESTART_DELAYS_S = (0.0, 1.0, 2.0, 5.0, 10.0)
HEALTHY_AFTER_S = 10.0
STOP_WITHIN_S = 3.0
STDERR = 2


class BadInputExitError(Exception):
    """A child has told the player what is wrong with their input. Starting it again would not help."""


class Child:
    """Runs `python -m module`. `briefing` is asked afresh at each start, so a restart resumes what is on now."""

    def __init__(self, module: str, briefing: Callable[[], bytes]) -> None:
        self._module, self._briefing = module, briefing
        self._process: subprocess.Popen[bytes] | None = None
        self._started_at = self._due_at = 0.0
        self.died_at: float | None = None
        self.deaths_in_a_row = 0

    def tend(self, now: float) -> None:
        """Notice a death, and start the child if that is due."""
        if self._process and (status := self._process.poll()) is not None:
            self.stop()
            if status == BAD_INPUT_STATUS:
                raise BadInputExitError(self._module)
            earlier = 0 if now - self._started_at > HEALTHY_AFTER_S else self.deaths_in_a_row
            self._due_at = now + RESTART_DELAYS_S[min(earlier, len(RESTART_DELAYS_S) - 1)]
            self.died_at, self.deaths_in_a_row = now, earlier + 1
        if not self._process and now >= self._due_at:
            self._started_at = now
            self._start()

    def stop(self) -> None:
        process, self._process = self._process, None
        if not process:
            return
        assert process.stdin
        with suppress(OSError):
            process.stdin.close()
        process.terminate()  # one that is still importing has not begun to watch its stdin
        try:
            process.wait(STOP_WITHIN_S)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()

    def _start(self) -> None:
        # In a group of its own, the child never hears the terminal's Ctrl-C: the parent stops it.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", self._module],
            stdin=subprocess.PIPE,
            stdout=STDERR,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        assert self._process.stdin
        with suppress(OSError):  # it died at once; the next `tend` sees that
            self._process.stdin.write(self._briefing())
            self._process.stdin.flush()
