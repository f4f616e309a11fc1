"""The demo's camera: draws what is staged, with an arm that reaches in whenever a miniature changes place."""

import math
import threading
import time
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bus.messages import Light, Miniature, Point, Scenery, Stage
from calibration.table import TableFile
from vision.projector.drawing import screen_picture
from vision.simulated.models import reach_model
from vision.simulated.optics import Grain, Optics
from vision.simulated.projector import hang_projector
from vision.simulated.street import PRINTED, street_print
from vision.simulated.studio import Studio, StudioRig, anchor_models
from vision.simulated.view import Image, Viewpoint, hang_camera

OPTICS = Optics(blur_px=0.65, noise=1.6, vignette=0.18, exposure=1.05)
FRAME_S = 1 / 15
REACH_S = 0.5
IDLE_S = 0.25
TAG_PX = 17.0  # the picture is made large enough for this
ROOF_MM = 100.0
HEIGHTS_PX = (720, 2160)


class SimulatedTable:
    """A source of frames. It has a new one only while something changes."""

    live = False

    def __init__(self, table: TableFile) -> None:
        self._table, self._view = table, _viewpoint(table)
        self._grain = Grain(self._view.size_px, OPTICS.noise, seed=0)
        self._news = threading.Condition()
        self._wanted: Stage | None = None
        self._shown: Stage | None = None
        self._studio: Studio | None = None
        self._reach: tuple[float, Stage, Point, Point] | None = None  # since when, to what end, from where to where
        self._picture: Image | None = None
        self._drawn_at = 0.0
        self.projector = hang_projector(table.table)  # it is switched on by the first light that names a screen
        self._light = self._lit_by = Light()
        self._screen: Image | None = None

    def stage(self, stage: Stage) -> None:
        with self._news:
            self._wanted = stage
            self._news.notify()

    def show(self, light: Light) -> None:
        with self._news:
            self._light = light
            self._news.notify()

    def grab(self) -> bool:
        with self._news:
            self._news.wait_for(
                lambda: self._reach or self._wanted != self._shown or self._light != self._lit_by, IDLE_S
            )
            wanted = self._wanted = self._wanted or Stage()
            is_relit, self._lit_by = self._light != self._lit_by, self._light
        if is_relit:
            self._screen = screen_picture(self._lit_by)
        hung = self._studio.rig.projector if self._studio else None
        projector = self.projector if self._lit_by.screen_px else hung
        if self._studio is None or self._shown is None or wanted.scenery != self._shown.scenery or projector != hung:
            self._studio = Studio(replace(self.rig(wanted.scenery), projector=projector), blind_spots=False)
            self._shown, self._reach = wanted, None
        elif self._reach is None:
            if wanted == self._shown and not is_relit:
                return False
            if path_mm := _hand_path(self._shown.miniatures, wanted.miniatures):
                self._reach = (time.monotonic() - FRAME_S, wanted, *path_mm)
            else:
                self._shown = wanted
        time.sleep(max(self._drawn_at + FRAME_S - time.monotonic(), 0))
        self._drawn_at, arms = time.monotonic(), []
        if self._reach:
            began_at, goal, from_mm, to_mm = self._reach
            progress = (self._drawn_at - began_at) / REACH_S
            self._shown = goal if progress >= 0.5 else self._shown
            if progress < 1:
                arms.append(reach_model(self._table.table, from_mm, to_mm, progress))
            else:
                self._reach = None
        self._picture = self._grain.over(self._studio.picture(self._shown.miniatures, arms, screen=self._screen))
        return True

    def retrieve(self) -> Image | None:
        return self._picture

    def close(self) -> None:
        pass

    def rig(self, scenery: Sequence[Scenery]) -> StudioRig:
        mat = self._table.table
        lamp_mm = (-0.3 * mat.width_mm, 1.25 * mat.depth_mm, 1.2 * self._view.position_mm[2] + 300)
        artwork = street_print(mat, scenery, self._view.px_per_mm * 1.3)
        anchors = anchor_models(self._table, np.random.default_rng(0), error_mm=0.2)
        standing = [piece for piece in scenery if piece.kind not in PRINTED]
        return StudioRig(self._table, self._view, OPTICS, lamp_mm, artwork, anchors, standing)


def _viewpoint(table: TableFile) -> Viewpoint:
    """Return a 4:3 camera, or a wider one for a long table, that leans in a little from the south."""
    mat = table.table
    height_mm = table.camera.height_mm or 1.3 * max(mat.width_mm, mat.depth_mm)
    tag_mm = min((group.size_mm for group in table.tags), default=16.0)
    aspect = max(4 / 3, (mat.width_mm + 200) / (mat.depth_mm + 60))
    height_px = np.clip(max((mat.depth_mm + 60) * TAG_PX / tag_mm, 1080), *HEIGHTS_PX)
    size_px = (min(round(height_px * aspect / 8) * 8, 3840), round(height_px / 8) * 8)
    roof_mm = ROOF_MM if mat.square_mm is None else 0.0  # on free ground a tower may stand at the very edge
    view = hang_camera(table, size_px, height_mm, lean_deg=6.0)
    return replace(view, roll_deg=0.4, distortion=(-0.03, 0.0)).framing(table, 0.98, roof_mm)


def _hand_path(before: Sequence[Miniature], after: Sequence[Miniature]) -> tuple[Point, Point] | None:
    """Return where the hand picks up and puts down.

    When many miniatures change, it goes to one, tagged if there is any.
    """
    was, now = ({one.name: one for one in miniatures} for miniatures in (before, after))
    pairs = [(was.get(name), now.get(name)) for name in was | now]
    trips = [
        (first.tag is not None, math.dist(first.at_mm, last.at_mm), first.at_mm, last.at_mm)
        for old, new in pairs
        if (first := old or new) and (last := new or old) and not (old and new and old.at_mm == new.at_mm)
    ]
    return max(trips)[2:] if trips else None
