"""Two plain checks on the network's finds, for the cases that it confuses most."""

import numpy as np

from calibration.camera import Array, Camera
from vision.untagged.features import LOGS, correlation, edges_of
from vision.untagged.finds import Find
from vision.untagged.plan import Plan

PLAIN_EDGES, AROUND_BASES, SAME_PATTERN = 1.5, 3.0, 0.4
COVERED_LOG, COVERED_SHARE, VARIED_LOG = 0.2, 0.92, 0.2


class Evidence:
    def __init__(self, plan: Plan, camera: Camera, view: Array, empty: Array, relit: Array) -> None:
        """`relit` is the view's logarithm in the empty picture's light."""
        self._plan, self._camera, self._view, self._empty, self._relit = plan, camera, view, empty, relit
        self._edges = edges_of(view)
        self._usual_edges = float(np.median(self._edges[::5, ::5]))

    def is_ghost(self, find: Find) -> bool:
        """Where a roof has come off, its chimneys differ from the floor, though nothing is there now."""
        if self._over(self._edges, find, 1.1).mean() > PLAIN_EDGES * self._usual_edges:
            return False
        now, empty = (LOGS[self._over(each, find, AROUND_BASES)] for each in (self._view, self._empty))
        return correlation(now, empty) < SAME_PATTERN

    def is_solid(self, find: Find) -> bool:
        """A bright figure may look like a die. But no die covers a whole base, and no shadow has light and dark."""
        now = self._over(self._relit, find, 1.0)
        change = np.abs(now - LOGS[self._over(self._empty, find, 1.0)]).max(1)
        return bool(np.mean(change > COVERED_LOG) > COVERED_SHARE and now.mean(1).std() > VARIED_LOG)

    def _over(self, plane: Array, find: Find, bases: float) -> Array:
        return self._plan.over_base(plane, find._replace(base_mm=bases * find.base_mm), self._camera)
