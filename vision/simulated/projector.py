"""The simulated projector, or a screen that lies flat, and the light that it adds to the camera's picture."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from calibration.projection import Projection
from storage.shapes import Mat
from vision.simulated.sprites import GAMMA, Box
from vision.simulated.view import Floats, Image, Viewpoint

LINEAR = (np.arange(256, dtype=np.float32) / 255) ** np.float32(GAMMA)
BANDS_IN_PICTURE, BANDS_PER_S = 3.3, 4.1
MESH_PX, TILE_PX = 8, 32
ON_GLASS_MM = 0.05


@dataclass(frozen=True)
class SimulatedProjector:
    lens_mm: tuple[float, float, float]
    aim_mm: tuple[float, float]
    throw: float  # its distance over its picture's width
    roll_deg: float = 0.0
    screen_px: tuple[int, int] = (1280, 720)
    brightness: float = 2.5  # of its white, where the room's light is 1
    black_level: float = 0.005  # as a share of its white
    bands: float = 0.25  # a rolling shutter catches a DLP's colours in turn, so each swings by this share
    is_flat: bool = False  # a screen under the miniatures, which glows where this projector would light the bare table

    def projection(self, screen_px: tuple[int, int] | None = None) -> Projection:
        """Return the truth, for a page of that size that fills the screen."""
        view = Viewpoint(self.screen_px, self.lens_mm, self.aim_mm, self.throw * self.screen_px[0], self.roll_deg)
        corners, screen_px = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]), screen_px or self.screen_px
        flat = Projection.through(screen_px, view.ground(corners * self.screen_px - 0.5), corners * screen_px)
        return flat if self.is_flat else replace(flat, lens_mm=self.lens_mm)


def hang_projector(mat: Mat, *, is_flat: bool = False) -> SimulatedProjector:
    """Return a projector that leans in from the north-east, a little askew, and covers the whole mat."""
    x_mm, y_mm, height_mm = mat.width_mm / 2, mat.depth_mm / 2, 1.5 * max(mat.width_mm, mat.depth_mm)
    lens_mm = (x_mm, y_mm, height_mm) if is_flat else (x_mm + 0.12 * height_mm, y_mm + 0.25 * height_mm, height_mm)
    throw = height_mm / (1.12 * max(mat.width_mm, mat.depth_mm * 16 / 9))
    if is_flat:
        return SimulatedProjector(lens_mm, (x_mm, y_mm), throw, brightness=0.7, bands=0.0, is_flat=True)
    return SimulatedProjector(lens_mm, (x_mm, y_mm), throw, roll_deg=3.0)


class Beam:
    """Keeps, for each of the camera's pixels, the room's light there and the part of the screen that lights it."""

    def __init__(self, projector: SimulatedProjector, view: Viewpoint) -> None:
        self._projector, self._view, self._projection = projector, view, projector.projection()
        self._whole = whole = Box(0, 0, *view.size_px)
        xs, ys = (np.arange(-1, side // MESH_PX + 2) * MESH_PX + (MESH_PX - 1) / 2 for side in view.size_px)
        mesh_mm = view.ground(np.stack(np.meshgrid(xs, ys), -1)).astype(np.float32)
        self._ground_mm = cv2.resize(mesh_mm, None, fx=MESH_PX, fy=MESH_PX)[MESH_PX:, MESH_PX:]
        self._room, self._caught = np.zeros((2, *whole.shape, 3), np.float32)
        self._sources_px = np.zeros((*whole.shape, 2), np.float32)
        steps_px = self._projection.to_screen(view.ground(np.array(view.size_px) / 2 + [(0, 0), (1, 0)]))
        self._blur_px = max(0.4 * math.dist(*steps_px), 0.5)  # or fine stripes would alias
        self._black: Image = np.zeros((*projector.screen_px[::-1], 3), np.uint8)
        self._screen, self._glow, self._t = self._black, self._glow_of(self._black), 0.0

    def fall_on(self, box: Box, room: Image, colour: Image, height_mm: Image, shade: Image) -> None:
        """Take in what now stands in part of the picture. `shade` is the shadow that it casts in this beam."""
        part, projector = box.within(self._whole), self._projector
        places_mm, raised = self._ground_mm[part].copy(), height_mm > ON_GLASS_MM
        if projector.is_flat:
            caught = cv2.cvtColor((~raised).astype(np.float32), cv2.COLOR_GRAY2BGR)
        else:
            *nadir_mm, camera_mm = self._view.position_mm
            seen_mm = nadir_mm + (places_mm[raised] - nadir_mm) * (1 - height_mm[raised][:, None] / camera_mm)
            places_mm[raised] = self._projection.on_ground(seen_mm, height_mm[raised])
            caught = colour * cv2.cvtColor(1 - shade, cv2.COLOR_GRAY2BGR)
        self._room[part], self._caught[part] = room, caught
        self._sources_px[part] = cv2.perspectiveTransform(places_mm, self._projection.matrix) - 0.5

    def show(self, screen: Image | None, t: float) -> list[Box]:
        """Return the parts of the camera's picture that this changes."""
        screen, before = self._black if screen is None else screen, self._screen
        if screen.shape != before.shape:
            screen = cv2.resize(screen, self._projector.screen_px, interpolation=cv2.INTER_AREA)
        has_rolled, self._t = bool(self._projector.bands) and t != self._t, t
        if not np.array_equal(screen, before):
            self._screen, self._glow = screen.copy(), self._glow_of(screen)
        elif not has_rolled:
            return []
        changed = cv2.max(screen, before) if has_rolled else cv2.absdiff(screen, before)
        changed = cv2.cvtColor(cv2.threshold(changed, 0, 255, cv2.THRESH_BINARY)[1], cv2.COLOR_BGR2GRAY)
        changed = cv2.dilate(changed, np.ones((2 * math.ceil(3 * self._blur_px) + 3,) * 2, np.uint8))
        return _tiles(cv2.remap(changed, self._sources_px, None, cv2.INTER_NEAREST))

    def light(self, box: Box) -> Image:
        """Return the linear light that reaches the camera, from the room and the screen together."""
        part = box.within(self._whole)
        thrown = cv2.remap(self._glow, self._sources_px[part], None, cv2.INTER_LINEAR)
        light = thrown * self._bands(np.arange(box.top, box.bottom)) if self._projector.bands else thrown
        return np.asarray(self._room[part] + self._caught[part] * light)

    def _bands(self, rows: Image) -> Floats:
        turns = rows[:, None, None] * BANDS_IN_PICTURE / self._whole.bottom + self._t * BANDS_PER_S + np.arange(3) / 3
        return np.asarray(1 + self._projector.bands * np.sin(2 * np.pi * turns), np.float32)

    def _glow_of(self, screen: Image) -> Image:
        levels = self._projector.brightness * (LINEAR + np.float32(self._projector.black_level))
        return cv2.GaussianBlur(cv2.LUT(screen, levels), (0, 0), self._blur_px)


def _tiles(mask: Image) -> list[Box]:
    """Cover a mask with runs of tiles."""
    boxes = []
    for top in range(0, len(mask), TILE_PX):
        used = np.logical_or.reduceat(mask[top : top + TILE_PX].any(0), np.arange(0, mask.shape[1], TILE_PX))
        ends = np.flatnonzero(np.diff(used, prepend=False, append=False)).reshape(-1, 2) * TILE_PX
        boxes += [Box(left, top, right, top + TILE_PX) for left, right in ends.tolist()]
    return boxes
