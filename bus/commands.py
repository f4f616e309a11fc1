"""Request and reply, with retries, over a bus that may drop either."""

import threading
import time
from concurrent.futures import Future

from bus.link import BusError, Link
from bus.messages import Answer, Command

RESEND_EVERY_S = 0.5


class Caller:
    """Sends commands and waits for their answers.

    Any thread may `call`. The thread that receives from the link hands each answer to `deliver`.
    """

    def __init__(self, link: Link) -> None:
        self._link = link
        self._waiting: list[tuple[str, Future[Answer]]] = []
        self._lock = threading.Lock()

    def call(self, command: Command, timeout_s: float = 8.0) -> Answer:
        answer: Future[Answer] = Future()
        with self._lock:
            self._waiting.append((command.id, answer))
        try:
            deadline = time.monotonic() + timeout_s
            while (left_s := deadline - time.monotonic()) > 0:
                self._link.send(command)
                try:
                    return answer.result(min(RESEND_EVERY_S, left_s))
                except TimeoutError:
                    continue
            raise BusError(f"The game did not answer within {timeout_s:g} s. Try again.")
        finally:
            with self._lock:
                self._waiting.remove((command.id, answer))

    def deliver(self, answer: Answer) -> None:
        with self._lock:
            for command_id, waiter in self._waiting:
                if command_id == answer.id and not waiter.done():
                    waiter.set_result(answer)
