"""The guide's answers. They are kept, so that a request that is sent again runs once."""

from collections import OrderedDict
from collections.abc import Callable

from msgspec import Struct

ANSWERS_KEPT = 256


class Outcome(Struct, frozen=True):
    reasons: tuple[str, ...] = ()
    picked: str | None = None
    notes: tuple[str, ...] = ()
    asks: bool = False  # the reason is a question


class Answers:
    def __init__(self) -> None:
        self._kept: OrderedDict[str, Outcome] = OrderedDict()

    def once(self, request_id: str, operation: Callable[[], Outcome | None], afterwards: Callable[[], None]) -> Outcome:
        if request_id in self._kept:
            return self._kept[request_id]
        try:
            outcome = operation() or Outcome()
        finally:
            afterwards()
        if request_id:
            self._kept[request_id] = outcome
            if len(self._kept) > ANSWERS_KEPT:
                self._kept.popitem(last=False)
        return outcome
