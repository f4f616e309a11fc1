"""Which tags a projector's light may hide from the reader."""

import numpy as np

from calibration.camera import Array
from vision.projector.shown import Lights, lit_cells
from vision.tracking.changes import NEVER, ChangeDetector

REACH_MM = 30.0  # a mark that is meant for the table meets a tag this far from its place


class Dazzle:
    def __init__(self, changes: ChangeDetector) -> None:
        self._changes = changes
        self._lights: Lights = ()
        self._near: Array = np.zeros_like(changes.mat)
        self._arm_at = np.full(changes.mat.shape, NEVER)

    def expect(self, lights: Lights, t: float) -> Array | None:
        """Tell the change detector what is lit. If a light has gone out, return the cells that it may have dazzled."""
        changes, freed = self._changes, None
        if lights and changes.occluders:
            self._arm_at[changes.arms | changes.near_hand] = t
        if lights != self._lights:
            lit = lit_cells(lights, changes.camera, changes.cell_px)
            if changes.lit is not None and (dark := changes.lit & ~lit).any():
                freed = changes.grown(dark, REACH_MM) & changes.play_area
            self._lights, changes.lit, self._near = lights, lit if lights else None, changes.grown(lit, REACH_MM)
        return freed

    def hides(self, cell: tuple[int, int], since: float) -> bool:
        """Return whether light, and no hand, is why the tag in this cell has not been seen since then."""
        return bool(self._near[cell] and self._arm_at[cell] < since)
