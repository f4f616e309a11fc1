"""The newest word on each topic, for any number of readers."""

import threading
from collections.abc import Mapping

import msgspec


class Bulletin:
    """Keeps no queue: a slow reader skips to the newest, and so holds nobody up."""

    def __init__(self) -> None:
        self._json_by_topic: dict[str, bytes] = {}
        self._changed = threading.Condition()
        self.closed = False

    def post(self, topic: str, value: object) -> None:
        json = msgspec.json.encode(value)
        with self._changed:
            if self._json_by_topic.get(topic) != json:
                self._json_by_topic[topic] = json
                self._changed.notify_all()

    def news(self, known: Mapping[str, bytes], timeout_s: float) -> dict[str, bytes]:
        """The topics that differ from `known`, after waiting up to `timeout_s` for one."""
        with self._changed:
            self._changed.wait_for(lambda: self.closed or self._json_by_topic != known, timeout_s)
            return {topic: json for topic, json in self._json_by_topic.items() if known.get(topic) != json}

    def close(self) -> None:
        with self._changed:
            self.closed = True
            self._changed.notify_all()
