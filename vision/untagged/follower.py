"""Follow untagged miniatures through frames. One place emptied and one filled is a move."""

import math
from collections.abc import Sequence
from itertools import count
from typing import Literal, NamedTuple

import cv2
import numpy as np

from calibration.camera import Array, Camera
from calibration.table import TableFile
from vision.reader import Read
from vision.scan import platforms_of
from vision.untagged.features import LOGS, change_between
from vision.untagged.finder import LEAST_SCORE, Find, Finder
from vision.untagged.stillness import Stillness

LOOK_EVERY_S, AT_REST_S = 0.12, 0.1
SURE_AFTER_S = 0.6  # an arrival or a loss must hold this long, since the hand may come back
RESTING_ARM_S, ARM_AGAIN_S = 10.0, 1.0
ARM_LOG, WRIST_MM = 0.1, 36.0
TOUCHED_LOG = 0.075  # the mean change over a base, beyond which it may have been moved
FAINT_SCORE = 0.15  # enough for a miniature that is known to be there, or to have left somewhere else
MOVED_MM, STAYED_BASES = 4.0, 0.3
# The costs of pairing a miniature with a find. A difference of colour costs its size, as a logarithm.
MOVE_COST, COST_PER_M, DOUBT_COST = 0.35, 0.8, 1.5


class UntaggedEvent(NamedTuple):
    t: float
    event: Literal["appeared", "moved", "missing"]
    key: int
    find: Find


class Followed(NamedTuple):
    find: Find
    colour: Array


class Follower:
    """It decides only when the table is at rest with no arm over it, and only where the picture has changed."""

    def __init__(self, finder: Finder, table: TableFile) -> None:
        self._finder, self._mat, self._platforms = finder, table.table, platforms_of(table)
        self.miniatures: dict[int, Followed] = {}
        self._keys = count(1)
        self._stillness: Stillness | None = None
        self._view: Array | None = None  # the table as it was last understood
        self._wait_until = -math.inf
        self._doubted_at: float | None = None

    def see(self, picture: Array, camera: Camera, tagged: Sequence[Read], t: float) -> list[UntaggedEvent]:
        self._stillness = stillness = self._stillness or Stillness(self._mat, camera)
        still_s = stillness.see(picture, t)
        if still_s < AT_REST_S:
            self._wait_until, self._doubted_at = t, None
        if still_s < AT_REST_S or t < self._wait_until or not stillness.has_changed:
            return []
        view = self._finder.aligned(picture, camera)
        change = np.full(view.shape[:2], np.inf, np.float32) if self._view is None else change_between(view, self._view)
        arms = np.zeros(view.shape[:2], bool) if self._view is None else self._arms_in(change)
        if arms.any() and still_s < RESTING_ARM_S:
            self._wait_until = t + ARM_AGAIN_S
            return []
        change[arms] = 0
        finds = self._finder.find_in(view, camera, tagged, self._platforms, FAINT_SCORE).miniatures
        pairs = self._paired(finds, view, change, camera)
        if self._view is not None and self._doubted_at is None and any(None in pair for pair in pairs):
            self._doubted_at, self._wait_until = t, t + SURE_AFTER_S
            return []
        self._view = view if self._view is None else np.where(arms[..., None], self._view, view)
        self._doubted_at = None
        stillness.settle()
        return [event for key, new in pairs if (event := self._take(key, new, t))]

    def _arms_in(self, change: Array) -> Array:
        """Mark each change that is as thick as a wrist and reaches in from outside."""
        brush = np.ones((round(WRIST_MM / self._finder.plan.mm_per_px) | 1,) * 2, np.uint8)
        changed = cv2.morphologyEx((change > ARM_LOG).view(np.uint8), cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8))
        _, labels = cv2.connectedComponents(cv2.dilate(cv2.erode(changed, brush), brush, iterations=2))
        at_edge = np.unique(np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]]))
        return np.isin(labels, at_edge[at_edge > 0])

    def _paired(
        self, finds: Sequence[Find], view: Array, change: Array, camera: Camera
    ) -> list[tuple[int | None, Followed | None]]:
        """Pair the miniatures whose places have changed with the finds in changed places."""
        from scipy.optimize import linear_sum_assignment  # slow to load

        def is_touched(find: Find) -> bool:
            return bool(self._over_base(change, find, camera).mean() > TOUCHED_LOG)

        keys = [key for key, old in self.miniatures.items() if is_touched(old.find)]
        untouched = [old.find for key, old in self.miniatures.items() if key not in keys]
        light = LOGS[view[::7, ::7]].mean((0, 1))
        fresh = [
            Followed(find, LOGS[self._over_base(view, find, camera)].mean(0) - light)
            for find in finds
            if is_touched(find) and all(math.dist(find.at_mm, other.at_mm) > find.base_mm / 2 for other in untouched)
        ]
        costs = np.array([[_cost(self.miniatures[key], new) for new in fresh] for key in keys])
        chosen = dict(np.transpose(linear_sum_assignment(costs.reshape(len(keys), len(fresh)))).tolist())
        pairs: list[tuple[int | None, Followed | None]] = [
            (key, fresh[chosen[row]] if row in chosen else None) for row, key in enumerate(keys)
        ]
        spare = (new for column, new in enumerate(fresh) if column not in chosen.values())
        return pairs + [(None, new) for new in spare if new.find.score > LEAST_SCORE]

    def _over_base(self, plane: Array, find: Find, camera: Camera) -> Array:
        """Return the pixels of a plan view that lie on a find's base."""
        plan = self._finder.plan
        x_px, y_px = plan.to_px(camera.back_project(camera.project_at(find.at_mm, find.floor_mm)))
        radius_px = find.base_mm / 2 / plan.mm_per_px
        ys, xs = np.mgrid[-int(radius_px) : int(radius_px) + 1, -int(radius_px) : int(radius_px) + 1]
        inside = np.hypot(xs, ys) <= radius_px
        rows, columns = (ys[inside] + round(y_px)).clip(0, plan.rows - 1), xs[inside] + round(x_px)
        return np.asarray(plane[rows, columns.clip(0, plan.columns - 1)])

    def _take(self, key: int | None, new: Followed | None, t: float) -> UntaggedEvent | None:
        if new is None:
            assert key is not None
            return UntaggedEvent(t, "missing", key, self.miniatures.pop(key).find)
        if key is None:
            self.miniatures[key := next(self._keys)] = new
            return UntaggedEvent(t, "appeared", key, new.find)
        old = self.miniatures[key].find
        if math.dist(old.at_mm, new.find.at_mm) <= max(MOVED_MM, STAYED_BASES * old.base_mm):
            return None
        self.miniatures[key] = new
        return UntaggedEvent(t, "moved", key, new.find)


def _cost(old: Followed, new: Followed) -> float:
    """A miniature most likely stayed, or else went to the nearest new place that has its colours."""
    away_mm, colour = math.dist(old.find.at_mm, new.find.at_mm), float(np.abs(old.colour - new.colour).mean())
    if away_mm <= old.find.base_mm / 2:
        return colour
    return colour + MOVE_COST + COST_PER_M * away_mm / 1000 + DOUBT_COST * max(LEAST_SCORE - new.find.score, 0)
