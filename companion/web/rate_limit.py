"""Rate limits. Each device has its own allowance, so a noisy one holds up nobody else."""

import threading
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from flask import Flask, Response, g, request
from werkzeug.exceptions import TooManyRequests

from companion.web.network import is_loopback

BURST, EACH_SECOND = 1_000, 100  # requests. Loading the page takes about 60
AT_ONCE = 8  # POSTs, and as many event streams: each holds one of the server's few threads
OWN_SHARES = 20  # this computer's own address may stand for many devices: scripts, a tunnel, a proxy
MAX_DEVICES = 1_000


@dataclass
class _Allowance:
    left: float
    counted_at: float
    held: Counter[str] = field(default_factory=Counter)  # threads, by what holds them


class RateLimiter:
    def __init__(self, app: Flask, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._lock = clock, threading.Lock()
        self._devices: dict[str, _Allowance] = {}  # by address, the one heard from longest ago first
        app.before_request(self._admit)
        app.after_request(self._release_when_sent)

    def _admit(self) -> None:
        address = (request.remote_addr or "").removeprefix("::ffff:")
        shares, now = OWN_SHARES if is_loopback(address) else 1, self._clock()
        kind = "post" if request.method == "POST" else ""
        if request.endpoint in ("game.events", "projector.light"):
            kind = "stream"
        with self._lock:
            allowance = self._devices[address] = self._devices.pop(address, _Allowance(BURST * shares, now))
            if len(self._devices) > MAX_DEVICES:
                del self._devices[next(iter(self._devices))]
            earned = max(0.0, now - allowance.counted_at) * EACH_SECOND * shares
            allowance.left, allowance.counted_at = min(BURST * shares, allowance.left + earned), now
            if allowance.left < 1 or allowance.held[kind] >= AT_ONCE * shares:
                raise TooManyRequests("This device is asking too fast. Wait a second, and try again.", retry_after=1)
            allowance.left -= 1
            if kind:
                allowance.held[kind] += 1
                g.release = partial(self._release, allowance, kind)

    def _release_when_sent(self, response: Response) -> Response:
        if "release" in g:
            response.call_on_close(g.release)
        return response

    def _release(self, allowance: _Allowance, kind: str) -> None:
        with self._lock:
            allowance.held[kind] -= 1
