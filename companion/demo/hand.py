"""The hand that moves miniatures on the simulated table. The engine learns of a move only from the reader."""

import math
import threading
import time
from collections.abc import Callable

from msgspec import structs

from bus.messages import Miniature, Point, Stage
from calibration.table import KIT_TAGS
from companion.demo import stage
from companion.running.latest_values import LatestValues
from engine.core.session.resuming import FIRST_FIGURE_TAG
from engine.core.terrain import FIRST_TERRAIN_TAG
from engine.core.view import FigureView, View
from storage.shapes import STANDABLE

SEEN_WITHIN_MM = 8.0
MISSED_AFTER_S = 4.0  # the camera may never find a miniature that has no tag
OVERLAP_ALLOWED = 0.8  # bases on neighbouring squares touch


class SimulatedHand:
    """Moves the simulated miniatures.

    Any thread may call. It posts "carrying": the miniatures that the camera has yet to see put down.
    """

    def __init__(self, send: Callable[[Stage], None], latest: LatestValues, *, idle: bool = False) -> None:
        self._idle = idle  # every miniature has a tag, and stays where it is until a player moves it
        self._send, self._latest = send, latest
        self._lock = threading.RLock()
        self._view: View | None = None
        self._miniatures: dict[str, Miniature] = {}
        self._places_mm: dict[str, Point] = {}  # where the game last wanted each
        self._carried_to_mm: dict[str, list[Point]] = {}  # a player's moves that the game may yet catch up with
        self._stage: Stage | None = None
        self._is_cleared = self._is_waiting = False
        self._put_down: dict[Point, float] = {}  # when, at each place that has a miniature
        self.carrying: dict[str, Point] = {}

    def carry(self, name: str, at_mm: Point) -> tuple[str, ...]:
        """Move a miniature as a player would, legally or not. Return the reasons if that is physically impossible."""
        with self._lock:
            if reasons := self._hindrances(name, at_mm):
                return reasons
            assert self._view
            figure = next(figure for figure in self._view.figures if figure.name == name)
            tag = self._miniatures[name].tag if name in self._miniatures else figure.tag or self._spare_tag()
            self._miniatures[name] = stage.miniature(structs.replace(figure, tag=tag), at_mm, self._view)
            self._carried_to_mm[name] = [*self._carried_to_mm.get(name, [])[-3:], at_mm]
            self._publish()
            return ()

    def follow(self, view: View) -> None:
        """Match the table to whatever the game did by itself."""
        with self._lock:
            before, self._view = self._view, view
            if before is None or before.save != view.save or (before.rewinds != view.rewinds and not self._idle):
                self._miniatures, self._places_mm, self._carried_to_mm = {}, {}, {}
            places_mm = stage.standing_places(view)
            self._miniatures = (self._left_standing if self._idle else self._matched)(view, places_mm)
            self._publish()

    def clear_figures(self) -> None:
        """Leave only the terrain on the table, for its empty picture."""
        with self._lock:
            self._is_cleared = True
            self._publish()

    def set_figures_out(self) -> None:
        with self._lock:
            if self._is_cleared:
                self._is_cleared = False
                self._publish()

    def wait(self, on: bool) -> None:
        """Keep off the table while a projector aligns. Moves are made afterwards."""
        with self._lock:
            was_waiting, self._is_waiting = self._is_waiting, on
            if was_waiting and not on and self._view:
                self._publish()

    def send_stage(self) -> None:
        with self._lock:
            if self._stage:
                self._send(self._stage)

    def _matched(self, view: View, places_mm: dict[str, Point]) -> dict[str, Miniature]:
        arriving = {figure.name for figure in view.figures} & (self._carried_to_mm.keys() - places_mm.keys())
        return {name: one for name, one in self._miniatures.items() if name in arriving} | {
            figure.name: stage.miniature(figure, self._follow(figure, places_mm[figure.name], view), view)
            for figure in view.figures
            if figure.name in places_mm and figure.stacked
        }

    def _left_standing(self, view: View, places_mm: dict[str, Point]) -> dict[str, Miniature]:
        """Return the tagged miniatures that stay on the table.

        Miniatures go by their tags, which the game may give to other figures. The dead are taken off.
        """
        by_tag = {one.tag: one for one in self._miniatures.values()}
        owned = {figure.tag for figure in view.figures}
        loose = {name: one for name, one in self._miniatures.items() if one.tag not in owned}
        reused_mm = {order.figure: order.reused_mm for order in view.orders if order.reused_mm}
        standing = {}
        for figure in view.figures:
            name = figure.name
            one = by_tag.get(figure.tag) or loose.get(name)
            if not one and name in reused_mm:
                one = next((o for o in loose.values() if math.dist(o.at_mm, reused_mm[name]) < o.base_mm / 2), None)
            if one:
                standing[name] = structs.replace(one, name=name)
            elif figure.tag is not None and name in places_mm and figure.stacked:
                standing[name] = stage.miniature(figure, places_mm[name], view)
        return standing

    def _spare_tag(self) -> int | None:
        assert self._view
        if not self._idle:
            return None
        used = {one.tag for one in self._miniatures.values()} | {figure.tag for figure in self._view.figures}
        used |= {piece.id for piece in self._view.pieces}
        return next((tag for tag in range(FIRST_FIGURE_TAG, FIRST_TERRAIN_TAG) if tag not in used), None)

    def _follow(self, figure: FigureView, place_mm: Point, view: View) -> Point:
        name, standing = figure.name, self._miniatures.get(figure.name)
        if standing and is_watched(figure) and (view.prompt or place_mm == self._places_mm.get(name)):
            return standing.at_mm  # a move that waits for dice may yet end where the miniature is
        self._places_mm[name] = place_mm
        carried_mm = self._carried_to_mm.pop(name, [])
        cell_mm = view.table.square_mm or view.table.hex_mm
        slack_mm = cell_mm * 0.71 if view.table.snaps and cell_mm else SEEN_WITHIN_MM
        for index, at_mm in enumerate(carried_mm):
            if standing and math.dist(at_mm, place_mm) <= slack_mm:
                self._carried_to_mm[name] = carried_mm[index + 1 :]
                return standing.at_mm
        return place_mm

    def _hindrances(self, name: str, at_mm: Point) -> tuple[str, ...]:
        moved = next((figure for figure in self._view.figures if figure.name == name), None) if self._view else None
        if not self._view or not moved or not (self._idle or (is_watched(moved) and moved.stacked)):
            return (f'The camera is following no miniature called "{name}".',)
        if not (0 <= at_mm[0] <= self._view.table.width_mm and 0 <= at_mm[1] <= self._view.table.depth_mm):
            return ("That is off the table.",)
        for piece in stage.terrain_at(self._view, at_mm):
            if piece.height_mm >= KIT_TAGS[0].height_mm and piece.kind not in STANDABLE:
                return (f"No miniature will stand on {piece.name}.",)
        return tuple(
            f"{other.name} is standing there."
            for other in self._miniatures.values()
            if other.name != name and not self._view.table.stacks and _overlap(other, at_mm, moved.base_mm)
        )

    def _publish(self) -> None:
        assert self._view
        carried = [self._miniatures[name] for name in self._carried_to_mm if name in self._miniatures]
        shown = [
            one
            for one in self._miniatures.values()
            if one in carried
            or not (self._view.table.stacks and any(_overlap(one, c.at_mm, c.base_mm) for c in carried))
        ]
        wanted = Stage(() if self._is_cleared else tuple(shown), stage.scenery(self._view))
        if wanted != self._stage and (self._is_cleared or not self._is_waiting):
            self._stage = wanted
            self._send(wanted)
        self._put_down = {one.at_mm: self._put_down.get(one.at_mm, time.monotonic()) for one in wanted.miniatures}
        watched = {figure.name for figure in self._view.figures if is_watched(figure)}
        self.carrying = {
            one.name: one.at_mm
            for one in wanted.miniatures
            if (one.tag is not None or one.name in watched) and self._is_awaited(one, self._view)
        }
        self._latest.post("carrying", self.carrying)

    def _is_awaited(self, one: Miniature, view: View) -> bool:
        if one.tag is not None:
            seen_mm = [piece.at_mm for piece in view.pieces if piece.id == one.tag]
        elif time.monotonic() - self._put_down[one.at_mm] < MISSED_AFTER_S:
            seen_mm = [seen.at_mm for seen in view.untagged]
        else:
            return False
        return all(math.dist(at_mm, one.at_mm) > SEEN_WITHIN_MM for at_mm in seen_mm)


def is_watched(figure: FigureView) -> bool:
    return figure.tag is not None or figure.camera != "unwatched"


def _overlap(one: Miniature, at_mm: Point, base_mm: float) -> bool:
    return math.dist(one.at_mm, at_mm) < OVERLAP_ALLOWED * (one.base_mm + base_mm) / 2
