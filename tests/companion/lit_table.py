"""A table under a projector, filmed by a phone. Whatever a real page shows is what lights it."""

import time
from dataclasses import replace

import cv2
import numpy as np
from msgspec import structs

from bus.messages import Miniature
from tests.companion.program import PATIENCE_S, wait_for
from tests.vision.phone import Phone, jpeg
from vision.simulated.live import SimulatedTable
from vision.simulated.models import reach_model
from vision.simulated.optics import Grain
from vision.simulated.studio import Studio

LAG_S, FRAME_S, REACH_S = 0.5, 0.11, 0.6


class LitTable(Phone):
    """The camera sees the page half a second late, and sets its own exposure."""

    def __init__(self, table, scenery, projector):
        rig = SimulatedTable(table).rig(scenery)
        size_px = tuple(side * 2 // 3 for side in rig.view.size_px)
        rig = replace(rig, view=replace(rig.view, size_px=size_px, focal_px=rig.view.focal_px * 2 / 3))
        self._table, self._rig, self._grain = table, rig, Grain(rig.view.size_px, 2.5, seed=1)
        self.hang(projector)
        self._usual_level, self._exposure = self._studio.picture(()).mean(), 1.0
        self.empty_jpeg = jpeg(self._studio.picture(()))
        self.miniatures, self.screen, self._screens, self._reach = {}, None, [(0.0, None)], None
        super().__init__([], frame_s=FRAME_S)

    def hang(self, projector):
        self.truth, self._studio = projector.projection(), Studio(replace(self._rig, projector=projector))

    def light_by(self, page):
        """Take what the page shows now."""
        self.screen = cv2.imdecode(np.frombuffer(page.screenshot(), np.uint8), cv2.IMREAD_COLOR)
        self._screens = [*self._screens[-20:], (time.monotonic() + LAG_S, self.screen)]
        time.sleep(0.1)

    def lit_until(self, page, look, what):
        return wait_for(lambda: self.light_by(page) or look(), what, 3 * PATIENCE_S)

    def lit_for(self, page, seconds):
        ends_at = time.monotonic() + seconds
        self.lit_until(page, lambda: time.monotonic() > ends_at, "time to pass")

    def lit_mm(self):
        """Where the page's bright pixels fall on the table."""
        return self.truth.to_table(np.argwhere(self.screen.max(2) > 100)[:, ::-1] + 0.5)

    def put(self, name, at_mm, tag=None):
        colour_rgb = (150, 70, 55) if tag is None else (70, 120, 190)
        self.miniatures = self.miniatures | {name: Miniature(name, tuple(at_mm), tag, colour_rgb=colour_rgb)}

    def carry(self, page, from_mm, to_mm):
        """Reach in, and move the miniature that stands there."""
        one = min(self.miniatures.values(), key=lambda one: np.hypot(*np.subtract(one.at_mm, from_mm)))
        self._reach = time.monotonic(), one.at_mm, tuple(to_mm)
        self.lit_for(page, REACH_S / 2)
        self.miniatures = self.miniatures | {one.name: structs.replace(one, at_mm=tuple(to_mm))}
        self.lit_for(page, REACH_S / 2)

    def next_frame(self):
        now, arms = time.monotonic(), []
        screen = next((screen for from_s, screen in reversed(self._screens) if from_s <= now), None)
        if self._reach and (progress := (now - self._reach[0]) / REACH_S) < 1:
            arms.append(reach_model(self._table.table, *self._reach[1:], progress))
        picture = self._studio.picture(self.miniatures.values(), arms, screen=screen)
        self._exposure += 0.5 * (self._usual_level / picture[::16, ::16].mean() - self._exposure)
        return jpeg(self._grain.over(cv2.convertScaleAbs(picture, alpha=self._exposure)))
