"""The latest value of each topic, for any number of readers."""

import threading
from collections.abc import Mapping

import msgspec

from engine.core.game import HOST, ONLOOKER
from engine.core.view import View

FOR_EVERY_SEAT = {"status": b"null", "picture": b"null", "overhead": b"null", "carrying": b"{}"}
"""The topics that every seat gets, each with its empty value. Any other topic is the host's alone."""
BLIND_PREFIX = "blind "  # before a topic: what a seat that must not see the table gets in its place


class LatestValues:
    """Holds one value for each topic. With no queue, a slow reader skips to the latest and holds nobody up."""

    def __init__(self) -> None:
        self._json_by_topic: dict[str, bytes] = {}
        self._view_by_seat: dict[str, bytes] = {}
        self._blind: set[str] = set()
        self._changed = threading.Condition()
        self.onlookers_view: View | None = None
        self.closed = False

    def post(self, topic: str, value: object) -> None:
        json = msgspec.json.encode(value)
        with self._changed:
            if self._json_by_topic.get(topic) != json:
                self._json_by_topic[topic] = json
                self._changed.notify_all()

    def post_blind(self, topic: str, value: object) -> None:
        self.post(BLIND_PREFIX + topic, value)

    def post_views(self, views: Mapping[str, View]) -> None:
        encoded = {seat: msgspec.json.encode(view) for seat, view in views.items()}
        with self._changed:
            self._view_by_seat, self._blind = encoded, {seat for seat, view in views.items() if view.blind}
            self.onlookers_view = views.get(ONLOOKER)
            self._changed.notify_all()

    def news(self, seat: str, known: Mapping[str, bytes], timeout_s: float) -> dict[str, bytes]:
        """Return the seat's topics that differ from `known`, after waiting up to `timeout_s` for one."""
        with self._changed:
            self._changed.wait_for(lambda: self.closed or self._unknown(seat, known), timeout_s)
            return self._unknown(seat, known)

    def _unknown(self, seat: str, known: Mapping[str, bytes]) -> dict[str, bytes]:
        """Return the seat's topics that differ from `known`. A seat that the game lacks gets only a null view."""
        topics = {"view": self._view_by_seat.get(seat, b"null")}
        posted = self._json_by_topic
        if seat in self._blind:
            topics |= {topic: posted.get(BLIND_PREFIX + topic, nothing) for topic, nothing in FOR_EVERY_SEAT.items()}
        elif seat in self._view_by_seat:
            shown = (topic for topic in posted if not topic.startswith(BLIND_PREFIX))
            topics |= {topic: posted[topic] for topic in shown if seat == HOST or topic in FOR_EVERY_SEAT}
        return {topic: json for topic, json in topics.items() if known.get(topic) != json}

    def close(self) -> None:
        with self._changed:
            self.closed = True
            self._changed.notify_all()
