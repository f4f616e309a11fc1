"""Keep the marks up to date with the game, on a thread of their own, since a pick is a question for the engine."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import msgspec

from bus.link import BusError
from bus.messages import Answer, Mark, Point
from calibration.table import TableFile, parse_table
from companion.projector.pick import Pick, public_part
from companion.projector.scene import Layout, dot_mark, game_marks, layout_marks
from companion.projector.store import ProjectorSettings, Side
from companion.running.camera_client import CameraClient
from engine.core.action import Question
from engine.core.view import Focus, View
from storage.shapes import Mat


@dataclass(frozen=True)
class _Subject:
    shown: View | Layout
    pick: Pick
    table: TableFile
    text_faces: Side


class Painter:
    """It is given the onlooker's view, and asks as the onlooker, so it has no secret to show."""

    def __init__(
        self, camera: CameraClient, view: Callable[[], View | None], ask: Callable[[Question], Answer]
    ) -> None:
        self._camera, self._view, self._ask = camera, view, ask
        self.pick = Pick()
        self.layout: Layout | None = None  # shown in place of the game while the guide is open
        self._subject: _Subject | None = None
        self._marks: tuple[Mark, ...] = ()
        self._answered: tuple[object, Focus | None] = (None, None)
        self._worker: threading.Thread | None = None

    @property
    def mat_mm(self) -> Point | None:
        """The size of the mat that the camera watches or, with no camera, of the one that is shown."""
        table = self._table(self.layout or self._view())
        return (table.table.width_mm, table.table.depth_mm) if table else None

    def rest(self) -> None:
        """Forget the marks, so that old ones do not flash up when light is wanted again."""
        self._subject, self._marks = None, ()

    def marks(self, settings: ProjectorSettings, dot_mm: Point | None) -> tuple[Mark, ...]:
        """Return the newest marks without waiting, and begin on new ones if anything has changed."""
        shown = self.layout or self._view()
        if dot_mm or not shown or not (table := self._table(shown)):
            self.rest()
            return (dot_mark(dot_mm, shown),) if dot_mm else ()
        subject = _Subject(shown, self.pick, table, settings.text_faces)
        if subject != self._subject and not (self._worker and self._worker.is_alive()):
            self._subject = subject
            self._worker = threading.Thread(target=self._paint, args=(subject,), name="light", daemon=True)
            self._worker.start()
        return self._marks

    def _table(self, shown: View | Layout | None) -> TableFile | None:
        if watch := self._camera.watch:
            return _table_of(watch.table_toml)
        return TableFile(Mat(shown.table.width_mm, shown.table.depth_mm)) if shown else None

    def _paint(self, subject: _Subject) -> None:
        shown = subject.shown
        if isinstance(shown, Layout):
            marks = layout_marks(shown, subject.table, subject.text_faces)
        else:
            pick = public_part(subject.pick, shown)
            marks = game_marks(shown, self._focus(shown, pick.question), pick, subject.table, subject.text_faces)
        if subject is self._subject:
            self._marks = marks

    def _focus(self, view: View, question: Question | None) -> Focus | None:
        asked = (view.save, view.revision, question)
        if question and asked != self._answered[0]:
            try:
                answer = self._ask(question)
            except BusError:  # the engine is being started again, and the tablet says so
                return None
            self._answered = (asked, None if answer.reasons else msgspec.json.decode(answer.body_json, type=Focus))
        return self._answered[1] if question else None


@lru_cache(maxsize=1)
def _table_of(table_toml: str) -> TableFile:
    return parse_table(table_toml.encode(), "The table file", for_camera=False)
