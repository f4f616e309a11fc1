"""A screen that is open, and what its page and the tablet are told."""

import threading
from collections.abc import Mapping
from typing import Literal

import msgspec
from msgspec import Struct, structs

from bus.messages import Mark, Pattern, Point
from calibration.projection import Projection
from companion.projector.flat import ScreenMap
from companion.projector.store import ProjectorSettings, Source

State = Literal["none", "unaligned", "aligning", "aligned", "nudged", "failed"]


class ScreenFrame(Struct, frozen=True):
    """All that a screen's page draws. Its marks lie on the bare table: they have been moved for their height."""

    pattern: Pattern | None = None
    table_to_screen: tuple[float, ...] = ()
    marks: tuple[Mark, ...] = ()
    message: str = ""
    map: ScreenMap | None = None


class ProjectorStatus(Struct, frozen=True):
    state: State
    message: str
    settings: ProjectorSettings
    can_align: bool  # there is a camera, other than photos
    simulated: bool  # the demo's own screen is open
    notice: str = ""  # trouble with the stored file
    screen_px: tuple[int, int] | None = None
    progress: float = 0.0
    source: Source | None = None
    table_to_screen: tuple[float, ...] = ()
    fit_mm: float | None = None
    mat_share: float | None = None
    has_heights: bool = False
    own_anchors: bool = False  # the table is this screen, whose size aligns it


class Screen:
    """One page's stream. It holds only the newest frame, so a slow page skips ahead."""

    def __init__(self, size_px: tuple[int, int], dot_mm: Point | None = None) -> None:
        self.size_px, self.dot_mm = size_px, dot_mm
        self.failure = ""  # why it could not be aligned
        self.frame = ScreenFrame()
        self._json, self._changed = msgspec.json.encode(self.frame), threading.Condition()

    def show(self, frame: ScreenFrame) -> None:
        with self._changed:
            if frame != self.frame:
                self.frame, self._json = frame, msgspec.json.encode(frame)
                self._changed.notify_all()

    def news(self, known: Mapping[str, bytes], timeout_s: float) -> dict[str, bytes]:
        with self._changed:
            is_new = self._changed.wait_for(lambda: known.get("light") != self._json, timeout_s)
            return {"light": self._json} if is_new else {}


def on_ground(marks: tuple[Mark, ...], projection: Projection) -> tuple[Mark, ...]:
    def moved(mark: Mark) -> Mark:
        points_mm = projection.on_ground(mark.points_mm, mark.height_mm).round(2).tolist()
        return structs.replace(mark, points_mm=tuple((x, y) for x, y in points_mm), height_mm=0.0)

    return tuple(moved(mark) if mark.height_mm else mark for mark in marks)
