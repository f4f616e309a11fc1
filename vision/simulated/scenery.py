"""Scenery: prisms, dressed according to their kind."""

import math
from collections.abc import Callable
from itertools import pairwise

import numpy as np
import shapely

from bus.messages import Scenery
from vision.simulated.models import ring
from vision.simulated.sprites import Model, Rgb, tint
from vision.simulated.view import Floats

GLASS: Rgb = (62, 88, 108)
ROOFS: tuple[Rgb, ...] = ((122, 120, 122), (150, 100, 84), (104, 124, 118), (142, 130, 110), (100, 110, 130))
PAINTS: dict[str, Rgb] = {  # a kind may begin with one, as in "red vehicle"
    "red": (170, 48, 42),
    "blue": (62, 104, 160),
    "yellow": (214, 176, 58),
    "white": (196, 200, 204),
    "green": (66, 122, 98),
}
COLOURS: dict[str, tuple[Rgb, ...]] = {
    "building": ((168, 98, 76), (186, 170, 140), (140, 128, 120), (156, 112, 88)),
    "wall": ((170, 150, 130),),
    "low-wall": ((176, 124, 100),),
    "hedge": ((58, 100, 48),),
    "fence": ((164, 126, 84),),
    "vehicle": tuple(PAINTS.values()),
    "tree": ((66, 116, 52), (92, 128, 50)),
    "woods": ((54, 100, 50),),
    "rubble": ((142, 132, 122),),
    "water": ((58, 112, 140),),
    "hill": ((112, 140, 72),),
    "door": ((128, 78, 42),),
    "window": ((150, 196, 216),),
    "tower": ((176, 182, 188),),
    "dumpster": ((58, 104, 84),),
    "barricade": ((190, 140, 70),),
    "scatter": ((120, 126, 130),),
    "pumps": ((190, 60, 48),),
    "area": ((176, 182, 138), (190, 186, 142), (166, 178, 140)),
    "invasion-area": ((206, 190, 146),),
    "city": ((150, 146, 140),),
    "junction": ((150, 146, 140),),
    "exit-city": ((178, 92, 80),),
    "exit-junction": ((178, 92, 80),),
    "rail": ((70, 62, 56),),
}


class Builder:
    """Makes one piece's model. It needs the camera and the lamp to know which walls show, and how lit they are."""

    def __init__(self, piece: Scenery, camera_mm: Floats, lamp_mm: Floats) -> None:
        self.model = Model(oversample=2, grain=0.07)
        self.camera_mm, self.lamp_mm = camera_mm, lamp_mm
        self.height_mm = min(piece.height_mm, float(camera_mm[2]) / 2)  # nothing may reach the lens
        self.rng = np.random.default_rng([abs(round(value)) for point in piece.outline_mm for value in point])
        paint = piece.kind.partition(" ")[0]
        choices = (PAINTS[paint],) if paint in PAINTS else COLOURS.get(piece.kind, ((150, 140, 128),))
        self.rgb = choices[self.rng.integers(len(choices))]
        area = shapely.Polygon(piece.outline_mm) if len(piece.outline_mm) > 2 else shapely.Polygon()
        if not (area.is_valid and area.area > 1):
            area = shapely.MultiPoint(piece.outline_mm).convex_hull.buffer(2, quad_segs=1)
        self.area = area

    def outline_mm(self, inset_mm: float = 0.0) -> Floats:
        """Return the inset outline, anticlockwise; or the whole one, if the inset leaves nothing or several parts."""
        inner = self.area.buffer(-inset_mm, join_style="mitre") if inset_mm else self.area
        inner = inner if isinstance(inner, shapely.Polygon) and not inner.is_empty else self.area
        return shapely.get_coordinates(shapely.orient_polygons(inner).exterior)[:-1]

    def scatter_mm(self, one_per_mm2: float, inset_mm: float = 0.0) -> Floats:
        """Return random spots on the piece."""
        inner, bounds = shapely.Polygon(self.outline_mm(inset_mm)), np.array(self.area.bounds)
        count = min(math.ceil(self.area.envelope.area / one_per_mm2), 1500)
        spots_mm = self.rng.uniform(bounds[:2], bounds[2:], (count, 2))
        return spots_mm[shapely.contains_xy(inner, spots_mm[:, 0], spots_mm[:, 1])]

    def flat(self, outline_mm: Floats, height_mm: float, rgb: Rgb) -> None:
        self.model.face(np.column_stack([outline_mm, np.full(len(outline_mm), height_mm)]), rgb, shadow=height_mm > 1)

    def prism(self, outline_mm: Floats, low_mm: float, high_mm: float, rgb: Rgb, *, windows: bool = False) -> None:
        sides = zip(outline_mm, np.roll(outline_mm, -1, 0), strict=True)
        for start, end in sorted(sides, key=lambda side: -math.dist((side[0] + side[1]) / 2, self.camera_mm[:2])):
            outward = np.array([end[1] - start[1], start[0] - end[0]]) / max(math.dist(start, end), 1e-6)
            to_lamp = self.lamp_mm - (*start, 0)
            light = 0.62 + 0.5 * max(0.0, float(outward @ to_lamp[:2] / np.linalg.norm(to_lamp)))
            shown = outward @ (self.camera_mm[:2] - start) > 0
            levels_mm = np.linspace(low_mm, high_mm, 2 + shown * min(int((high_mm - low_mm) / 12), 12))
            for below_mm, above_mm in pairwise(levels_mm):  # bands, each with its own height
                self._upright(start, end, below_mm, above_mm, tint(rgb, light))
            if windows and shown:
                self._windows(start, end, high_mm)
        self.flat(outline_mm, high_mm, rgb)

    def _upright(self, start: Floats, end: Floats, low_mm: float, high_mm: float, rgb: Rgb) -> None:
        self.model.face([(*start, low_mm), (*end, low_mm), (*end, high_mm), (*start, high_mm)], rgb)

    def _windows(self, start: Floats, end: Floats, high_mm: float) -> None:
        count = int(math.dist(start, end) / 30)
        for sill_mm in np.arange(14, min(high_mm, 300) - 22, 38):
            for index in range(count):
                left, right = (start + (end - start) * (index + share) / count for share in (0.28, 0.72))
                self._upright(left, right, sill_mm, sill_mm + 18, tint(GLASS, 0.6))

    def foliage(self, at_mm: Floats, radius_mm: float, height_mm: float, puffs: int) -> None:
        self.model.ball((*at_mm, height_mm * 0.6), radius_mm * 0.85, tint(self.rgb, 0.6))
        for rise in np.linspace(0, 1, puffs):
            turn, out_mm = self.rng.uniform(0, 2 * math.pi), radius_mm * 0.8 * math.sqrt(1 - rise)
            spot_mm = (*(at_mm + out_mm * np.array([math.cos(turn), math.sin(turn)])), height_mm * (0.6 + 0.3 * rise))
            light = 0.75 + 0.45 * rise + self.rng.normal(0, 0.09)
            self.model.ball(spot_mm, radius_mm * self.rng.uniform(0.14, 0.27), tint(self.rgb, light))


def scenery_model(piece: Scenery, camera_mm: Floats, lamp_mm: Floats) -> Model:
    builder = Builder(piece, camera_mm, lamp_mm)
    DRESSERS.get(piece.kind.rpartition(" ")[2], _plain)(builder)
    return builder.model


def _plain(b: Builder) -> None:
    b.prism(b.outline_mm(), 0, b.height_mm, b.rgb)
    b.flat(b.outline_mm(1.5), b.height_mm, tint(b.rgb, 1.12))


def _building(b: Builder) -> None:
    """Build it with a flat roof, so that figures can stand on it."""
    top_mm, felt = b.height_mm, ROOFS[b.rng.integers(len(ROOFS))]
    b.prism(b.outline_mm(), 0, top_mm, b.rgb, windows=True)
    b.flat(b.outline_mm(1), top_mm, (200, 192, 178))
    b.flat(b.outline_mm(4.5), top_mm, tint(felt, 0.65))
    b.flat(b.outline_mm(6.5), top_mm, felt)
    roof, (west, south, east, north) = shapely.Polygon(b.outline_mm(6.5)), b.area.bounds
    for x_mm in np.arange(west + 22, east, 19):
        for seam in shapely.get_parts(roof.intersection(shapely.LineString([(x_mm, south), (x_mm, north)]))):
            if len(ends_mm := shapely.get_coordinates(seam)):
                b.model.rod((*ends_mm[0], top_mm), (*ends_mm[-1], top_mm), 0.35, tint(felt, 0.82))
    for index, spot_mm in enumerate(b.scatter_mm(3500, 22)[:6]):
        unit_mm = np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]]) * b.rng.uniform(5, 11, 2)
        b.flat(spot_mm + unit_mm + (1.5, -1.5), top_mm, tint(felt, 0.6))
        b.flat(spot_mm + unit_mm, top_mm, (186, 188, 190))
        b.flat(spot_mm + (unit_mm * 0.8 if index % 2 else ring(4)), top_mm, tint(GLASS, 1.5 if index % 2 else 0.8))


def _vehicle(b: Builder) -> None:
    corners_mm = shapely.get_coordinates(shapely.oriented_envelope(b.area))
    middle_mm = corners_mm[:4].mean(0)
    along, across = sorted((corners_mm[1] - corners_mm[0], corners_mm[2] - corners_mm[1]), key=lambda v: -(v @ v))
    along = along * b.rng.choice([-1, 1])
    across = across * np.sign(along[0] * across[1] - along[1] * across[0])

    def panel(back: float, front: float, half: float, bevel: float = 0.04) -> Floats:
        right = [(back, 2 * bevel - half), (back + bevel, -half), (front - bevel, -half), (front, 2 * bevel - half)]
        shares = np.array(right + [(ahead, -left) for ahead, left in right[::-1]])
        spots_mm: Floats = middle_mm + shares[:, :1] * along + shares[:, 1:] * across
        return spots_mm

    for axle in (-0.3, 0.3):
        b.prism(panel(axle - 0.09, axle + 0.09, 0.5, 0.01), 0, b.height_mm * 0.3, (26, 26, 28))
    b.prism(panel(-0.5, 0.5, 0.45), b.height_mm * 0.15, b.height_mm * 0.6, b.rgb)
    b.flat(panel(0.25, 0.47, 0.3), b.height_mm * 0.6, tint(b.rgb, 1.1))
    b.flat(panel(-0.36, 0.22, 0.4), b.height_mm * 0.7, GLASS)
    b.prism(panel(-0.24, 0.08, 0.33, 0.02), b.height_mm * 0.85, b.height_mm, tint(b.rgb, 1.12))
    for side in (-0.3, 0.3):
        b.model.ball((*(middle_mm + 0.47 * along + side * across), b.height_mm * 0.6), 1.8, (240, 232, 190))


def _hedge(b: Builder) -> None:
    b.prism(b.outline_mm(1), 0, b.height_mm * 0.85, tint(b.rgb, 0.75))
    for spot_mm in b.scatter_mm(9, 1):
        b.model.ball((*spot_mm, b.height_mm * 0.88), b.rng.uniform(1.3, 3), tint(b.rgb, b.rng.uniform(0.75, 1.45)))


def _fence(b: Builder) -> None:
    b.prism(b.outline_mm(), 0, b.height_mm * 0.9, b.rgb)
    for post in shapely.get_coordinates(shapely.segmentize(b.area.exterior, 25))[:400]:
        b.model.rod((*post, 0), (*post, b.height_mm), 1.3, tint(b.rgb, 0.7))


def _tree(b: Builder) -> None:
    middle_mm = shapely.get_coordinates(b.area.centroid)[0]
    b.model.rod((*middle_mm, 0), (*middle_mm, b.height_mm * 0.6), 3, (84, 60, 40))
    b.foliage(middle_mm, max(math.sqrt(b.area.area / math.pi) * 1.1, 13), b.height_mm, 60)


def _woods(b: Builder) -> None:
    """Build a base with a few small trees, and room for figures between them."""
    b.flat(b.outline_mm(), 0.2, (74, 84, 50))
    for spot_mm in b.scatter_mm(1300, 8)[:60]:
        b.foliage(spot_mm, b.rng.uniform(11, 16), min(b.height_mm, 34), 30)


def _rubble(b: Builder) -> None:
    b.flat(b.outline_mm(), 0.2, tint(b.rgb, 0.72))
    for spot_mm in b.scatter_mm(32):
        stone_mm = spot_mm + ring(b.rng.uniform(1.5, 4.5), 5) * b.rng.uniform(0.6, 1.3, (5, 1))
        rgb = b.rgb if b.rng.random() < 0.7 else (160, 96, 74)
        b.flat(stone_mm, b.rng.uniform(1, 3), tint(rgb, b.rng.uniform(0.7, 1.35)))


def _printed(b: Builder) -> None:
    """Build part of a paper map. Smaller shapes are printed over larger ones."""
    height_mm = 0.3 if b.area.buffer(-3).is_empty else 0.5
    if b.area.area > 10_000:
        height_mm = 0.1
    b.flat(b.outline_mm(), height_mm, tint(b.rgb, 0.7))
    b.flat(b.outline_mm(1), height_mm, b.rgb)


def _water(b: Builder) -> None:
    for inset_mm, rgb in ((0, (128, 116, 88)), (2.5, tint(b.rgb, 1.25)), (6, tint(b.rgb, 1.1)), (11, b.rgb)):
        b.flat(b.outline_mm(inset_mm), 0.2, rgb)
    for x_mm, y_mm in b.scatter_mm(260, 9):
        b.model.rod((x_mm - 3, y_mm, 0.2), (x_mm + 3, y_mm, 0.2), 0.4, tint(b.rgb, 1.45), shadow=False)


def _hill(b: Builder) -> None:
    b.model.grain = 0.16
    b.prism(b.outline_mm(), 0, b.height_mm, (128, 108, 76))
    for inset_mm, light in ((2, 0.85), (7, 0.95), (14, 1.05)):
        b.flat(b.outline_mm(inset_mm), b.height_mm, tint(b.rgb, light))


DRESSERS: dict[str, Callable[[Builder], None]] = {
    "building": _building,
    "tower": _building,
    "ruin": _building,
    "vehicle": _vehicle,
    "hedge": _hedge,
    "fence": _fence,
    "tree": _tree,
    "woods": _woods,
    "rubble": _rubble,
    "water": _water,
    "hill": _hill,
    **dict.fromkeys(("area", "invasion-area", "city", "exit-city", "junction", "exit-junction", "rail"), _printed),
}
