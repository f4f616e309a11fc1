"""Nobody touches the laptop during a game, so it would soon go to sleep."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

ES_CONTINUOUS, ES_SYSTEM_REQUIRED = 0x80000000, 0x1


@contextmanager
def kept_awake() -> Iterator[None]:
    """On Windows and macOS. The screen may still go dark, and the hold ends however this process does."""
    if sys.platform == "win32":
        import ctypes

        hold = ctypes.windll.kernel32.SetThreadExecutionState
        hold(ctypes.c_uint(ES_CONTINUOUS | ES_SYSTEM_REQUIRED))
        try:
            yield
        finally:
            hold(ctypes.c_uint(ES_CONTINUOUS))
    elif caffeinate := shutil.which("caffeinate"):
        with subprocess.Popen([caffeinate, "-i", "cat"], stdin=subprocess.PIPE):  # cat ends when its pipe closes
            yield
    else:
        yield
