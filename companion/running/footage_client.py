"""Asks the vision process for the pictures that it has kept."""

import secrets
import threading
import time
from collections.abc import Callable

from bus.messages import Footage, FootagePicture, FootageRequest, Message, Snapshot

ANSWER_WITHIN_S, RESEND_EVERY_S = 15.0, 0.5


class FootageClient:
    """Requests footage, and collects the replies.

    One thread at a time may `ask`. The thread that receives from the link hands each reply to `deliver`.
    """

    def __init__(self, send: Callable[[Message], None]) -> None:
        self._send, self._news = send, threading.Condition()
        self._id = ""
        self._snapshots: list[Snapshot] = []
        self._footage: Footage | None = None

    def ask(self) -> tuple[list[Snapshot], Footage | None]:
        """Return the snapshots and the footage.

        On a timeout, the footage is None and the snapshots are those that came.
        """
        deadline = time.monotonic() + ANSWER_WITHIN_S
        with self._news:
            self._id, self._snapshots, self._footage = secrets.token_hex(8), [], None
            while self._footage is None and time.monotonic() < deadline:
                if not self._snapshots:  # it may be starting, and not yet listening
                    self._send(FootageRequest(self._id))
                self._news.wait(RESEND_EVERY_S)
            snapshots, self._id, self._snapshots = self._snapshots, "", []
            return snapshots, self._footage

    def deliver(self, message: FootagePicture | Footage) -> None:
        with self._news:
            if message.request_id != self._id:
                return
            if isinstance(message, FootagePicture):
                self._snapshots.append(message.snapshot)
            else:
                self._footage = message
                self._news.notify_all()
