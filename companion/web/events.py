"""Stream the latest values as server-sent events."""

import threading
import time
from collections.abc import Callable, Iterator, Mapping
from functools import partial

from flask import Response, abort, request

from companion.running.latest_values import LatestValues
from companion.web.gate import seat

MAX_STREAMS = 16
MAX_SCREENS = 4  # projectors' pages, which have streams of their own
BEAT_EVERY_S = 2.0
LOOK_EVERY_S = 0.5


class Streams:
    def __init__(self, latest: LatestValues) -> None:
        self._latest = latest
        self._places = threading.BoundedSemaphore(MAX_STREAMS)

    def open(self) -> Response:
        if not self._places.acquire(blocking=False):
            abort(503, f"{MAX_STREAMS} pages are open already. Close one.")
        response = event_stream(partial(self._latest.news, seat()), lambda: self._latest.closed)
        response.call_on_close(self._places.release)
        return response


def event_stream(
    await_news: Callable[[Mapping[str, bytes], float], dict[str, bytes]], is_closed: Callable[[], bool]
) -> Response:
    """Stream every topic, then each as it changes. The heartbeat is an event because scripts never see comments."""
    gone = request.environ.get("waitress.client_disconnected", lambda: False)

    def events() -> Iterator[bytes]:
        sent: dict[str, bytes] = {}
        beat_due_at = 0.0
        while not is_closed() and not gone():
            news = await_news(sent, LOOK_EVERY_S)
            sent |= news
            if time.monotonic() >= beat_due_at:
                beat_due_at = time.monotonic() + BEAT_EVERY_S
                news["beat"] = b"null"
            if news:
                yield b"".join(b"event: %s\ndata: %s\n\n" % (topic.encode(), json) for topic, json in news.items())

    return Response(events(), mimetype="text/event-stream")
