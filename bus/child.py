"""Tie a child process's lifetime to its parent's.

The parent writes one line of JSON to the child's stdin and keeps the pipe open. However the parent ends, even by kill
-9, the system closes the pipe, and the child ends too. The line keeps the bus key out of the process list.
"""

import os
import signal
import sys
import threading
from contextlib import suppress
from typing import Generic, TypeVar

import msgspec

from bus.hub import Address

BAD_INPUT_STATUS = 2  # a child that exits with this has said what is wrong, and a restart would not help

S = TypeVar("S")


class Briefing(msgspec.Struct, Generic[S], frozen=True):
    address: Address
    settings: S


def briefing_line(address: Address, settings: object = None) -> bytes:
    return msgspec.json.encode(Briefing(address, settings)) + b"\n"


def join_parent(shape: type[Briefing[S]]) -> Briefing[S]:
    """Read the start-up settings from stdin, and from now on exit when the parent does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group; the parent stops us in order
    line = sys.stdin.buffer.readline()
    if not line:
        sys.exit(0)
    threading.Thread(target=_end_with_parent, args=[_take_stdin()], name="parent-watch", daemon=True).start()
    return msgspec.json.decode(line, type=shape)


def _take_stdin() -> int:
    """Move stdin to another descriptor, and return that.

    On Windows, loading NumPy or SciPy hangs while a thread reads a piped stdin (numpy/numpy#24290).
    """
    pipe, nothing = os.dup(0), os.open(os.devnull, os.O_RDONLY)
    os.dup2(nothing, 0)
    os.close(nothing)
    return pipe


def _end_with_parent(pipe: int) -> None:
    with suppress(OSError):  # a broken pipe is an ended parent too
        while os.read(pipe, 1024):
            pass
    os._exit(0)  # the main thread may be stuck in a camera driver; saves are already on disk
