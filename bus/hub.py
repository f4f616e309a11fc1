"""The proxy that every process's link connects to."""

import secrets
import threading
from contextlib import suppress
from typing import Self

import zmq
from msgspec import Struct

LOOPBACK = "tcp://127.0.0.1"
MAX_MESSAGE_BYTES = 64_000_000


class Address(Struct, frozen=True):
    """How to reach a hub. The key keeps other programs on this machine from sending commands."""

    send_port: int
    hear_port: int
    key: str


class Hub:
    """An XSUB/XPUB proxy on two free loopback ports."""

    def __init__(self) -> None:
        self._context = zmq.Context()
        self._context.setsockopt(zmq.LINGER, 0)
        self._context.setsockopt(zmq.MAXMSGSIZE, MAX_MESSAGE_BYTES)
        self._inward, self._outward = self._context.socket(zmq.XSUB), self._context.socket(zmq.XPUB)
        self.address = Address(
            self._inward.bind_to_random_port(LOOPBACK),
            self._outward.bind_to_random_port(LOOPBACK),
            secrets.token_hex(16),
        )
        self._thread = threading.Thread(target=self._forward, name="hub", daemon=True)
        self._thread.start()

    def _forward(self) -> None:
        with self._inward, self._outward, suppress(zmq.ContextTerminated):
            zmq.proxy(self._inward, self._outward)

    def close(self) -> None:
        self._context.term()
        self._thread.join()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
