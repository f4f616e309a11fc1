"""One process's connection to the hub."""

import hmac
import logging
import secrets
import threading
import time
from collections.abc import Iterable
from typing import Self

import msgspec
import zmq

from bus.hub import LOOPBACK, Address
from bus.messages import Message, Probe

HANDSHAKE_S = 10.0
PROBE_EVERY_S = 0.02

log = logging.getLogger(__name__)


class BusError(Exception):
    """The hub, or a process behind it, did not answer in time."""


class Link:
    """Sends any message, and receives the kinds that it subscribed to. Any thread may send; only one may receive."""

    def __init__(self, address: Address, hears: Iterable[type[Message]], timeout_s: float = HANDSHAKE_S) -> None:
        self._key = address.key.encode()
        kinds: list[type[Message]] = [*hears, Probe]
        self._decoders = {_topic(kind): msgspec.msgpack.Decoder(kind) for kind in kinds}
        self._early: list[Message] = []
        self._sending = threading.Lock()
        self._context = zmq.Context()
        self._context.setsockopt(zmq.LINGER, 0)
        self._out, self._in = self._context.socket(zmq.PUB), self._context.socket(zmq.SUB)
        self._out.connect(f"{LOOPBACK}:{address.send_port}")
        self._in.connect(f"{LOOPBACK}:{address.hear_port}")
        for topic in self._decoders:  # the probe's comes last, so its return proves all the others
            self._in.subscribe(topic)
        self._shake_hands(timeout_s)

    def send(self, message: Message) -> None:
        topic, body = _topic(type(message)), msgspec.msgpack.encode(message)
        with self._sending:
            if not self._out.closed:
                self._out.send_multipart([topic, self._sign(topic, body), body])

    def receive(self, timeout_s: float) -> list[Message]:
        """Return all waiting messages, oldest first, after waiting up to `timeout_s` for the first."""
        early, self._early = self._early, []
        return [m for m in early + self._drain(0 if early else timeout_s) if not isinstance(m, Probe)]

    def close(self) -> None:
        with self._sending:
            self._context.destroy()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _shake_hands(self, timeout_s: float) -> None:
        probe, deadline = Probe(secrets.token_hex(8)), time.monotonic() + timeout_s
        while probe not in self._early:
            if time.monotonic() > deadline:
                self.close()
                raise BusError(f"No answer on 127.0.0.1 within {timeout_s:g} s. Check that no firewall blocks it.")
            self.send(probe)
            self._early += self._drain(PROBE_EVERY_S)

    def _drain(self, timeout_s: float) -> list[Message]:
        heard: list[Message] = []
        wait_ms = round(timeout_s * 1000)
        while self._in.poll(wait_ms):
            wait_ms = 0
            try:
                topic, signature, body = self._in.recv_multipart()
                if hmac.compare_digest(signature, self._sign(topic, body)):
                    heard.append(self._decoders[topic].decode(body))
            except (ValueError, KeyError, msgspec.DecodeError) as error:
                log.warning("Dropped a malformed bus message: %s", error)
        return heard

    def _sign(self, topic: bytes, body: bytes) -> bytes:
        return hmac.digest(self._key, topic + body, "sha256")


def _topic(kind: type[Message]) -> bytes:
    return f"{kind.__name__}.".encode()  # ZeroMQ matches prefixes; the dot keeps one name from matching a longer one
