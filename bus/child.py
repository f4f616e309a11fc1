"""A child process's tie to its parent.

The parent writes one line of JSON to the child's stdin and keeps the pipe open. However the parent ends, even by
kill -9, the system closes the pipe, and the child ends too. The line keeps the bus key out of the process list.
"""

import os
import signal
import sys
import threading
from typing import Generic, TypeVar

import msgspec

from bus.hub import Address

S = TypeVar("S")


class Briefing(msgspec.Struct, Generic[S], frozen=True):
    address: Address
    settings: S


def briefing_line(address: Address, settings: object = None) -> bytes:
    return msgspec.json.encode(Briefing(address, settings)) + b"\n"


def join_parent(shape: type[Briefing[S]]) -> Briefing[S]:
    """Read the briefing, and from now on end when the parent does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group; the parent stops us in order
    line = sys.stdin.buffer.readline()
    if not line:
        sys.exit(0)
    threading.Thread(target=_end_with_parent, name="parent-watch", daemon=True).start()
    return msgspec.json.decode(line, type=shape)


def _end_with_parent() -> None:
    while os.read(sys.stdin.fileno(), 1024):
        pass
    os._exit(0)  # the main thread may be stuck in a camera driver; saves are already on disk
