"""A rendered table with nothing printed on it, streamed on loopback as a phone would stream it."""

from dataclasses import replace

import numpy as np

from bus.messages import Miniature, Scenery
from calibration.corners import corners_of
from calibration.table import KIT_TAGS, TableFile
from storage.shapes import Mat
from tests.vision.phone import Phone, jpeg
from vision.simulated.live import OPTICS
from vision.simulated.optics import Grain
from vision.simulated.street import street_print
from vision.simulated.studio import Studio, StudioRig
from vision.simulated.view import hang_camera

TABLE = TableFile(Mat(609.6, 609.6, 25.4), tags=KIT_TAGS)
SIZE_PX = (1280, 720)
SHED = Scenery("building", ((381, 381), (508, 381), (508, 483), (381, 483)), 50)


def on_square(name, column, row, rgb=(120, 150, 110)):
    return Miniature(name, ((column + 0.5) * 25.4, (row + 0.5) * 25.4), colour_rgb=rgb)


HEROES = (on_square("Kat", 2, 12, (200, 70, 60)), on_square("Ken", 21, 14, (70, 110, 210)))
HORDE = tuple(on_square(str(n), *square) for n, square in enumerate([(3, 20), (7, 17), (11, 21), (21, 7), (12, 14)]))


class BareTable(Phone):
    def __init__(self):
        self.miniatures, self._grain = (), Grain(SIZE_PX, OPTICS.noise, seed=0)
        super().__init__([], frame_s=0.12)
        self.hang()

    def hang(self, lean_deg=12.0, roll_deg=3.0, fill=0.92):
        self.view = replace(hang_camera(TABLE, SIZE_PX, 900, lean_deg), roll_deg=roll_deg).framing(TABLE, fill)
        artwork = street_print(TABLE.table, [SHED], 1.5)
        self._studio = Studio(StudioRig(TABLE, self.view, OPTICS, (-200, 800, 1400), artwork, (), [SHED]))
        self.set_out(self.miniatures)

    def set_out(self, miniatures):
        self.miniatures = miniatures
        self._show(self._studio.picture(miniatures))

    def cover(self):
        self._show(np.full_like(self._studio.picture(self.miniatures), 90))

    def _show(self, picture):
        self.frames = [jpeg(self._grain.over(picture)) for _ in range(7)]  # or it would be taken to have frozen

    @property
    def corners_px(self):
        return self.view.project(np.column_stack([corners_of(TABLE.table), np.zeros(4)])).tolist()
