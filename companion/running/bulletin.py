"""The newest word on each topic, for any number of readers."""

import threading
from collections.abc import Mapping

import msgspec

from engine.core.game import HOST

FOR_EVERY_SEAT = ("status", "picture", "overhead", "carrying")  # any other topic is the host's alone


class Bulletin:
    """Keeps no queue: a slow reader skips to the newest, and so holds nobody up."""

    def __init__(self) -> None:
        self._json_by_topic: dict[str, bytes] = {}
        self._view_by_seat: dict[str, bytes] = {}
        self._changed = threading.Condition()
        self.closed = False

    def post(self, topic: str, value: object) -> None:
        json = msgspec.json.encode(value)
        with self._changed:
            if self._json_by_topic.get(topic) != json:
                self._json_by_topic[topic] = json
                self._changed.notify_all()

    def post_views(self, views: Mapping[str, object]) -> None:
        encoded = {seat: msgspec.json.encode(view) for seat, view in views.items()}
        with self._changed:
            self._view_by_seat = encoded
            self._changed.notify_all()

    def news(self, seat: str, known: Mapping[str, bytes], timeout_s: float) -> dict[str, bytes]:
        """The seat's topics that differ from `known`, after waiting up to `timeout_s` for one."""
        with self._changed:
            self._changed.wait_for(lambda: self.closed or self._unknown(seat, known), timeout_s)
            return self._unknown(seat, known)

    def _unknown(self, seat: str, known: Mapping[str, bytes]) -> dict[str, bytes]:
        """A seat that the game lacks is told only that."""
        topics = {"view": self._view_by_seat.get(seat, b"null")}
        if seat in self._view_by_seat:
            topics |= {
                topic: json for topic, json in self._json_by_topic.items() if seat == HOST or topic in FOR_EVERY_SEAT
            }
        return {topic: json for topic, json in topics.items() if known.get(topic) != json}

    def close(self) -> None:
        with self._changed:
            self.closed = True
            self._changed.notify_all()
