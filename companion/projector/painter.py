"""Keep the marks up to date with the game."""

import math
from collections.abc import Callable
from functools import lru_cache

from bus.messages import Mark, Point
from calibration.table import TableFile, parse_table
from companion.demo.stage import floor_mm
from companion.projector.store import ProjectorSettings
from companion.running.camera_client import CameraClient
from engine.core.view import View

DOT_MM = 10.0


class Painter:
    def __init__(self, camera: CameraClient, view: Callable[[], View | None]) -> None:
        self._camera, self._view = camera, view

    @property
    def mat_mm(self) -> Point | None:
        """The size of the mat that the camera watches or, with no camera, of the game's."""
        watch, view = self._camera.watch, self._view()
        mat = _table_of(watch.table_toml).table if watch else view.table if view else None
        return (mat.width_mm, mat.depth_mm) if mat else None

    def rest(self) -> None:
        """No marks are wanted for now."""

    def marks(self, settings: ProjectorSettings, dot_mm: Point | None) -> tuple[Mark, ...]:
        if not dot_mm or not (view := self._view()):
            return ()
        turns = [step * math.tau / 32 for step in range(32)]
        dot = tuple((dot_mm[0] + DOT_MM / 2 * math.cos(a), dot_mm[1] + DOT_MM / 2 * math.sin(a)) for a in turns)
        return (Mark("area", dot, height_mm=floor_mm(view, dot_mm)),)


@lru_cache(maxsize=1)
def _table_of(table_toml: str) -> TableFile:
    return parse_table(table_toml.encode(), "The table file", for_camera=False)
