"""A player who does whatever the engine suggests, moving the miniatures by the demo's hand."""

import math
import time
from collections.abc import Callable
from contextlib import suppress

import msgspec

from bus.link import BusError
from companion.running.runtime import Runtime
from engine.core.action import Action, Kind
from engine.core.sync.matching import NUDGE_MM
from engine.core.view import FigureView, View

PAUSE_S = 0.9
ORDERS_PAUSE_S = 2.5
ENDING_PAUSE_S = 5.0
SEEN_WITHIN_S = 10.0
LOOK_EVERY_S = 0.05
MAX_FAILURES = 2


class Autoplayer:
    def __init__(self, runtime: Runtime) -> None:
        assert runtime.hand
        self._runtime, self._hand = runtime, runtime.hand

    @property
    def _view(self) -> View:
        assert self._runtime.view
        return self._runtime.view

    def run(self) -> None:
        """Play until the process ends."""
        failures = 0
        while True:
            time.sleep(_pause_s(self._view))
            if self._runtime.projector.is_aligning:
                continue
            with suppress(BusError):  # the engine is being started again
                revision = self._view.revision
                self._tidy_up()
                if self._view.revision != revision:  # the camera has seen the orders carried out
                    continue
                if failures < MAX_FAILURES:
                    self._play_suggestion()
                else:
                    self._press_on()
                failures = failures + 1 if self._view.revision == revision else 0

    def _tidy_up(self) -> None:
        for dispute in self._view.disputes:
            if not dispute.is_question:
                self._hand.carry(dispute.figure, dispute.belongs_mm)
        for order in self._view.put_back or self._view.orders:
            if order.check in ("waiting", "wrong") and order.kind != "remove":
                self._hand.carry(order.figure, order.to_mm)
        self._wait_until(lambda: not self._hand.carrying)

    def _play_suggestion(self) -> None:
        answer = self._runtime.call("suggest")
        if answer.reasons:
            return
        action = msgspec.json.decode(answer.body_json, type=Action)
        figure = next((figure for figure in self._view.figures if figure.name == action.figure), None)
        if (
            action.kind != Kind.MOVE
            or not action.at_mm
            or not figure
            or (figure.tag is None and figure.camera != "seen")
            or self._is_slight(figure, action)
        ):
            self._act(action, answer.revision)
        elif not self._hand.carry(figure.name, action.at_mm):
            self._wait_until(lambda: self._view.revision != answer.revision or not self._hand.carrying)
            self._runtime.await_revision(answer.revision + 1)
            if self._view.revision == answer.revision and figure.tag is None:  # the camera missed it, or is in doubt
                self._act(action, answer.revision)
            if self._view.revision == answer.revision:
                self._hand.carry(figure.name, figure.at_mm)

    def _is_slight(self, figure: FigureView, action: Action) -> bool:
        """Return whether a move is too short for the camera to tell from a nudge, and so needs the tablet."""
        return not self._view.table.snaps and math.dist(figure.at_mm, action.at_mm or figure.at_mm) < 2 * NUDGE_MM

    def _press_on(self) -> None:
        """Abandon a suggestion that leads nowhere, such as a move to a spot that the camera cannot see."""
        view = self._view
        buttons = view.prompt.buttons if view.prompt else view.buttons
        if button := min(buttons, key=lambda button: not button.primary, default=None):
            self._act(button.action, view.revision)
        if self._view.revision == view.revision:
            self._play_suggestion()

    def _act(self, action: Action, revision: int) -> None:
        self._runtime.await_revision(self._runtime.call("act", action, revision).revision)

    def _wait_until(self, done: Callable[[], bool]) -> None:
        deadline = time.monotonic() + SEEN_WITHIN_S
        while not done() and time.monotonic() < deadline:
            time.sleep(LOOK_EVERY_S)


def _pause_s(view: View) -> float:
    if view.stage == "over":
        return ENDING_PAUSE_S
    return ORDERS_PAUSE_S if view.orders else PAUSE_S
