"""Draw what lies flat: the table top, the mat's print, and look-alikes of tags in that print."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.table import TableFile, dictionary
from storage.hexes import hex_lines_mm
from storage.shapes import Mat
from vision.simulated.models import SQUARE, placed, texture
from vision.simulated.sprites import GAMMA, Model, Rgb, tint
from vision.simulated.view import Floats, Image, Viewpoint

PATTERNS = ("plain", "mottled", "road", "flagstones", "chequer")
TO_LINEAR = ((np.arange(256) / 255) ** GAMMA).astype(np.float32)
GRID_STEP_PX = 8


@dataclass(frozen=True)
class MatLook:
    pattern: str = "mottled"
    rgb: Rgb = (128, 126, 130)
    mottle: float = 0.15
    grid_rgb: Rgb = (190, 190, 186)
    wood_rgb: Rgb = (150, 108, 70)
    seed: int = 0


class MatPrint:
    """The mat's artwork, drawn on in millimetres. Row 0 is its south edge."""

    def __init__(self, mat: Mat, look: MatLook, px_per_mm: float) -> None:
        self.mat, self.look, self.px_per_mm = mat, look, px_per_mm
        self.rng = np.random.default_rng(look.seed)
        self.size_px = (max(round(mat.width_mm * px_per_mm), 2), max(round(mat.depth_mm * px_per_mm), 2))
        self.picture: Image = np.empty((*self.size_px[::-1], 3), np.uint8)
        cv2.rectangle(self.picture, (0, 0), self.size_px, look.rgb[::-1], cv2.FILLED)
        if look.pattern in ("flagstones", "chequer"):
            self._tiles(self.rng.uniform(14, 40), chequered=look.pattern == "chequer")
        elif look.pattern == "road":
            west_mm, east_mm = self.rng.uniform(0.2, 0.8, 2) * mat.depth_mm
            self.road(np.array([-80, west_mm]), np.array([mat.width_mm + 80, east_mm]), 180)

    def fill(self, outline_mm: Floats, rgb: Rgb) -> None:
        cv2.fillPoly(self.picture, [self._fixed(outline_mm)], rgb[::-1], cv2.LINE_AA, shift=4)

    def line(self, points_mm: Floats, width_mm: float, rgb: Rgb) -> None:
        width_px = max(round(width_mm * self.px_per_mm), 1)
        cv2.polylines(self.picture, [self._fixed(points_mm)], False, rgb[::-1], width_px, cv2.LINE_AA, shift=4)

    def road(self, start_mm: Floats, end_mm: Floats, width_mm: float) -> None:
        length_mm = float(np.linalg.norm(end_mm - start_mm))
        along = (end_mm - start_mm) / length_mm
        aside_mm = np.array([-along[1], along[0]]) * width_mm / 2
        self.fill(
            np.array([start_mm - aside_mm, end_mm - aside_mm, end_mm + aside_mm, start_mm + aside_mm]), (76, 76, 82)
        )
        for gone_mm in np.arange(10, length_mm, 76):
            self.line(start_mm + np.outer([gone_mm, gone_mm + 38], along), 4, (226, 224, 210))

    def finish(self) -> Image:
        """Return the artwork, weathered, under its grid."""
        strength = self.look.mottle * (0.2 if self.look.pattern == "plain" else 1)
        weather = (
            clouds(np.random.default_rng(self.look.seed), self.size_px, 2.5 * self.px_per_mm) * (128 * strength) + 128
        )
        gains = cv2.cvtColor(cv2.convertScaleAbs(weather), cv2.COLOR_GRAY2BGR)
        picture: Image = cv2.multiply(self.picture, gains, scale=1 / 128)
        if self.mat.square_mm:
            for lines in (picture, picture.transpose(1, 0, 2)):
                for at_px in np.arange(0, len(lines) - 1, self.mat.square_mm * self.px_per_mm):
                    for row, share in ((int(at_px), 1 - at_px % 1), (int(at_px) + 1, at_px % 1)):
                        ink = min(share * 0.45 * self.px_per_mm, 1)
                        lines[row] = lines[row] * (1 - ink) + np.array(self.look.grid_rgb[::-1]) * ink
        if lines_mm := hex_lines_mm(self.mat):
            ruled, sides = picture.copy(), [self._fixed(np.array(line_mm)) for line_mm in lines_mm]
            cv2.polylines(ruled, sides, False, self.look.grid_rgb[::-1], 1, cv2.LINE_AA, shift=4)
            ink = min(0.45 * self.px_per_mm, 1)
            picture = cv2.addWeighted(ruled, ink, picture, 1 - ink, 0)
        return picture

    def _tiles(self, side_mm: float, *, chequered: bool) -> None:
        columns, rows = int(self.mat.width_mm / side_mm) + 1, int(self.mat.depth_mm / side_mm) + 1
        light = self.rng.normal(1, 0.1, (rows, columns))
        if chequered:
            light *= 0.65 + 0.5 * (np.add.outer(np.arange(rows), np.arange(columns)) % 2)
        tiles = np.clip(light[..., None] * self.look.rgb[::-1], 0, 255).astype(np.uint8)
        self.picture = cv2.resize(tiles, self.size_px, interpolation=cv2.INTER_NEAREST)
        joint = tint(self.look.rgb, 0.45)
        for x_mm in np.linspace(0, self.mat.width_mm, columns + 1):
            self.line(np.array([[x_mm, 0], [x_mm, self.mat.depth_mm]]), 1.5, joint)
        for y_mm in np.linspace(0, self.mat.depth_mm, rows + 1):
            self.line(np.array([[0, y_mm], [self.mat.width_mm, y_mm]]), 1.5, joint)

    def _fixed(self, points_mm: Floats) -> Image:
        return np.asarray(np.rint((points_mm * self.px_per_mm - 0.5) * 16), np.int32)


def clouds(rng: np.random.Generator, size_px: tuple[int, int], finest_px: float) -> Image:
    """Make noise with detail at every scale down to `finest_px`, of about unit spread."""
    total: Image = np.zeros((2, 2), np.float32)
    for octave in range(6, -1, -1):
        columns, rows = (int(side / finest_px / 2**octave) + 2 for side in size_px)
        total = cv2.resize(total, (columns, rows), interpolation=cv2.INTER_CUBIC)
        total = total + rng.standard_normal((rows, columns), np.float32) * 0.42
    return cv2.resize(total, size_px)


def ground_picture(view: Viewpoint, artwork: MatPrint) -> Image:
    """Return the bare mat on its wooden table, in linear light."""
    spots_mm = ground_map(view)
    rng = np.random.default_rng(artwork.look.seed)
    grain = 1 + 0.05 * clouds(rng, (160, 1024), 1.0) + np.repeat(rng.normal(0, 0.035, (8, 1)), 128, 0)
    grain[::128] *= 0.7
    wood = np.clip(grain[..., None] * artwork.look.wood_rgb[::-1], 0, 255).astype(np.uint8)
    on_wood = cv2.transform(spots_mm, np.array([[0.04, 0, 50], [0, 0.9, 100]]))
    picture = cv2.remap(wood, on_wood, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)
    scale = artwork.px_per_mm
    on_mat = cv2.transform(spots_mm, np.array([[scale, 0, -0.5], [0, scale, -0.5]]))
    cv2.remap(artwork.finish(), on_mat, None, cv2.INTER_LINEAR, picture, cv2.BORDER_TRANSPARENT)
    return cv2.LUT(picture, TO_LINEAR)


def ground_map(view: Viewpoint) -> Image:
    """Return the point of the table top that each pixel sees. It is worked out coarsely, then interpolated."""
    step, (width, height) = GRID_STEP_PX, view.size_px
    xs, ys = ((np.arange(-1, side // step + 2) + 0.5) * step - 0.5 for side in view.size_px)
    coarse_mm = view.ground(np.stack(np.meshgrid(xs, ys), -1)).astype(np.float32)
    return cv2.resize(coarse_mm, None, fx=step, fy=step)[step : step + height, step : step + width]


def decoy(rng: np.random.Generator, table: TableFile, mat_rgb: Rgb) -> Model:
    """Return a drain cover or a crate in the print: a dark frame round random cells, with a pale rim."""
    inner, codebook = int(rng.integers(3, 8)), dictionary(table.table.dictionary)
    bits = rng.random((inner, inner)) < 0.45
    while inner == codebook.markerSize and _is_nearly_a_tag(bits, codebook):
        bits = rng.random((inner, inner)) < 0.45
    cells = np.pad(np.pad(bits, 1), 1, constant_values=True)
    at_mm = (rng.uniform(20, table.table.width_mm - 20), rng.uniform(20, table.table.depth_mm - 20))
    heading_deg = 90.0 if rng.random() < 0.6 else rng.uniform(0, 360)
    pale = rng.uniform(170, 225)
    model = Model(oversample=3)
    model.print(
        placed(SQUARE * rng.uniform(13, 34), at_mm, heading_deg), texture(cells, tint(mat_rgb, 0.45), (pale,) * 3)
    )
    return model


def _is_nearly_a_tag(bits: Image, codebook: cv2.aruco.Dictionary) -> bool:
    """Return whether a decoy's cells are too close to a real code.

    One photo cannot tell such a print from a token, so it would be no test of a reader.
    """
    return any(codebook.getDistanceToId(bits.astype(np.uint8), number) < 2 for number in range(len(codebook.bytesList)))
