"""Stream the latest values as server-sent events."""

import threading
import time
from collections.abc import Callable, Iterator

from flask import Response, abort, request

from companion.running.latest_values import LatestValues
from companion.web.gate import seat

MAX_STREAMS = 16
BEAT_EVERY_S = 2.0
LOOK_EVERY_S = 0.5


class Streams:
    def __init__(self, latest: LatestValues) -> None:
        self._latest = latest
        self._places = threading.BoundedSemaphore(MAX_STREAMS)

    def open(self) -> Response:
        if not self._places.acquire(blocking=False):
            abort(503, f"{MAX_STREAMS} pages are open already. Close one.")
        gone = request.environ.get("waitress.client_disconnected", lambda: False)
        response = Response(self._events(seat(), gone), mimetype="text/event-stream")
        response.call_on_close(self._places.release)
        return response

    def _events(self, reader: str, gone: Callable[[], bool]) -> Iterator[bytes]:
        """Yield every topic, then each as it changes. The heartbeat is an event because scripts never see comments."""
        sent: dict[str, bytes] = {}
        beat_due_at = 0.0
        while not self._latest.closed and not gone():
            news = self._latest.news(reader, sent, LOOK_EVERY_S)
            sent |= news
            if time.monotonic() >= beat_due_at:
                beat_due_at = time.monotonic() + BEAT_EVERY_S
                news["beat"] = b"null"
            if news:
                yield b"".join(b"event: %s\ndata: %s\n\n" % (topic.encode(), json) for topic, json in news.items())
