"""The hand that moves miniatures on the simulated table. The engine learns of a move only from the reader."""

import math
import threading
from collections.abc import Callable

from bus.messages import Miniature, Point, Stage
from calibration.table import KIT_TAGS
from companion.demo import stage
from companion.running.bulletin import Bulletin
from engine.core.view import FigureView, View
from storage.shapes import STANDABLE

SEEN_WITHIN_MM = 8.0
OVERLAP_ALLOWED = 0.8  # bases on neighbouring squares touch


class Hand:
    """Any thread may call. It posts "carrying": the tagged miniatures that the reader has yet to see put down."""

    def __init__(self, send: Callable[[Stage], None], bulletin: Bulletin) -> None:
        self._send, self._bulletin = send, bulletin
        self._lock = threading.RLock()
        self._view: View | None = None
        self._miniatures: dict[str, Miniature] = {}
        self._places_mm: dict[str, Point] = {}  # where the game last wanted each
        self._carried_to_mm: dict[str, list[Point]] = {}  # a player's moves that the game may yet catch up with
        self._stage: Stage | None = None
        self.carrying: dict[str, Point] = {}

    def carry(self, name: str, at_mm: Point) -> tuple[str, ...]:
        """Move a miniature as a player would, legally or not. Gives the reasons why no hand could."""
        with self._lock:
            if reasons := self._hindrances(name, at_mm):
                return reasons
            assert self._view
            figure = next(figure for figure in self._view.figures if figure.name == name)
            self._miniatures[name] = stage.miniature(figure, at_mm, self._view)
            self._carried_to_mm[name] = [*self._carried_to_mm.get(name, [])[-3:], at_mm]
            self._publish()
            return ()

    def follow(self, view: View) -> None:
        """Match the table to whatever the game did by itself."""
        with self._lock:
            before, self._view = self._view, view
            if before is None or (before.save, before.rewinds) != (view.save, view.rewinds):
                self._miniatures, self._places_mm, self._carried_to_mm = {}, {}, {}
            places_mm = stage.standing_places(view)
            figures = [figure for figure in view.figures if figure.name in places_mm]
            self._miniatures = {
                figure.name: stage.miniature(figure, self._follow(figure, places_mm[figure.name], view), view)
                for figure in figures
            }
            self._publish()

    def send_stage(self) -> None:
        with self._lock:
            if self._stage:
                self._send(self._stage)

    def _follow(self, figure: FigureView, place_mm: Point, view: View) -> Point:
        name, standing = figure.name, self._miniatures.get(figure.name)
        if standing and figure.tag is not None and (view.prompt or place_mm == self._places_mm.get(name)):
            return standing.at_mm  # a move that waits for dice may yet end where the miniature is
        self._places_mm[name] = place_mm
        carried_mm = self._carried_to_mm.pop(name, [])
        slack_mm = view.table.square_mm * 0.71 if view.table.snaps and view.table.square_mm else SEEN_WITHIN_MM
        for index, at_mm in enumerate(carried_mm):
            if standing and math.dist(at_mm, place_mm) <= slack_mm:
                self._carried_to_mm[name] = carried_mm[index + 1 :]
                return standing.at_mm
        return place_mm

    def _hindrances(self, name: str, at_mm: Point) -> tuple[str, ...]:
        moved = self._miniatures.get(name)
        if not self._view or not moved or moved.tag is None:
            return (f'There is no tagged miniature called "{name}" on the table.',)
        if not (0 <= at_mm[0] <= self._view.table.width_mm and 0 <= at_mm[1] <= self._view.table.depth_mm):
            return ("That is off the table.",)
        for piece in stage.terrain_at(self._view, at_mm):
            if piece.height_mm >= KIT_TAGS[0].height_mm and piece.kind not in STANDABLE:
                return (f"No miniature will stand on {piece.name}.",)
        return tuple(
            f"{other.name} is standing there."
            for other in self._miniatures.values()
            if other is not moved
            and math.dist(other.at_mm, at_mm) < OVERLAP_ALLOWED * (other.base_mm + moved.base_mm) / 2
        )

    def _publish(self) -> None:
        assert self._view
        wanted = Stage(tuple(self._miniatures.values()), stage.scenery(self._view))
        if wanted != self._stage:
            self._stage = wanted
            self._send(wanted)
        seen_mm = {piece.id: piece.at_mm for piece in self._view.pieces}
        self.carrying = {
            one.name: one.at_mm
            for one in wanted.miniatures
            if one.tag is not None and math.dist(seen_mm.get(one.tag, (math.inf, 0)), one.at_mm) > SEEN_WITHIN_MM
        }
        self._bulletin.post("carrying", self.carrying)
