"""How much one device may ask. Each has its own allowance, so a noisy one holds up nobody else."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from flask import Flask, g, request
from werkzeug.exceptions import TooManyRequests

from companion.web.network import is_loopback

BURST, EACH_SECOND = 1_000, 100  # requests. Loading the page takes about 60
AT_ONCE = 8  # POSTs, each of which holds one of the server's few threads while the game thinks
OWN_SHARES = 20  # this computer's own address may stand for many devices: scripts, a tunnel, a proxy
MAX_DEVICES = 1_000


@dataclass
class _Allowance:
    left: float
    counted_at: float
    waiting: int = 0


class Pace:
    def __init__(self, app: Flask, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._lock = clock, threading.Lock()
        self._devices: dict[str, _Allowance] = {}  # by address, the one heard from longest ago first
        app.before_request(self._admit)
        app.teardown_request(self._release)

    def _admit(self) -> None:
        address = (request.remote_addr or "").removeprefix("::ffff:")
        shares, now = OWN_SHARES if is_loopback(address) else 1, self._clock()
        with self._lock:
            allowance = self._devices[address] = self._devices.pop(address, _Allowance(BURST * shares, now))
            if len(self._devices) > MAX_DEVICES:
                del self._devices[next(iter(self._devices))]
            earned = max(0.0, now - allowance.counted_at) * EACH_SECOND * shares
            allowance.left, allowance.counted_at = min(BURST * shares, allowance.left + earned), now
            is_post = request.method == "POST"
            if allowance.left < 1 or (is_post and allowance.waiting >= AT_ONCE * shares):
                raise TooManyRequests("This device is asking too fast. Wait a second, and try again.", retry_after=1)
            allowance.left -= 1
            if is_post:
                allowance.waiting += 1
                g.allowance = allowance

    def _release(self, _: BaseException | None) -> None:
        if allowance := g.pop("allowance", None):
            with self._lock:
                allowance.waiting -= 1
