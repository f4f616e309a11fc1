"""Turn a tag's corners in the picture into a piece's position on the table."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np

from bus.messages import Platform
from calibration.camera import Array, Camera
from calibration.table import TableFile, TagGroup
from vision.reader.settle import Match

FIRST_TERRAIN_ID, MIN_TERRAIN_TAG_MM = 200, 25.0  # as in the print kit
MAX_TERRAIN_MM = 160.0  # the highest that terrain of unknown height is looked for
OFF_MAT_MM = 110.0
SIZE_ERROR = 0.008  # of a measured size, as a share
EDGE_SLACK_MM = 3.0


@dataclass(frozen=True)
class Read:
    id: int
    at_mm: tuple[float, float]  # the base's centre
    heading_deg: float
    score: float  # from 0 to 1: how much of the patch's contrast the tag explains
    corners_px: Array = field(compare=False)  # (4, 2), clockwise from the tag's top left
    on: str | None = None  # the platform that it stands on
    height_mm: float = 0.0  # of the tag above the table
    size_ratio: float | None = None  # measured size over stated size; None where the size gave the height


class Mounts:
    """How each id is mounted, and so where it is when seen at a place in the picture."""

    def __init__(self, table: TableFile, camera: Camera, print_scale: float) -> None:
        self._camera, self._mat, self._print_scale = camera, table.table, print_scale
        self.groups = {number: group for group in table.tags for number in group.numbers}
        declared = {piece.tag: piece.height_mm for piece in table.terrain if piece.tag in self.groups}
        self.terrain = set(declared) | {
            n for n, group in self.groups.items() if n >= FIRST_TERRAIN_ID and group.size_mm >= MIN_TERRAIN_TAG_MM
        }
        # Terrain whose group gives no height lies on top of its piece, if the table file knows how high that is.
        self._heights_mm = {n: g.height_mm or declared.get(n) or 0.0 for n, g in self.groups.items()}
        self.unknown_height = {n for n in self.groups if n in self.terrain and not self._heights_mm[n]}

    def seeming_mm(self, number: int, floor_mm: float = 0.0) -> float:
        """Return the tag's side as projected on the table's plane. At or above the camera it is infinite."""
        shrink = self._shrink(self._heights_mm[number] + floor_mm)
        return self.groups[number].size_mm / shrink if shrink > 0.05 else math.inf

    def place(self, matches: Sequence[Match], platforms: Sequence[Platform]) -> list[Read | None]:
        """Return each match's place, or None for a tag that is not ours, has the wrong size, or is off the table."""
        if not matches:
            return []
        nadir_mm = np.array(self._camera.position_mm[:2])
        a, b, c, d = ((self._camera.back_project([match.corners_px for match in matches]) - nadir_mm) @ (1, 1j)).T
        centres, ups, rights = (a + b + c + d) / 4, (a + b - c - d) / 2, (b + c - a - d) / 2
        # A leaning tag is foreshortened only along the line to the camera, so trust its width across that line.
        outward = np.exp(-1j * np.angle(centres))
        across_mm = np.hypot((ups * outward).imag, (rights * outward).imag)
        trust = abs(centres) ** 2 / (abs(centres) ** 2 + (0.15 * self._camera.position_mm[2]) ** 2)
        trust *= [match.id not in self.terrain for match in matches]  # terrain tags lie flat
        sides_mm = trust * across_mm + (1 - trust) * (abs(ups) + abs(rights)) / 2
        headings = np.exp(1j * np.angle(ups + 1j * rights))
        outlines = [(platform, np.array(platform.outline_mm, np.float32)) for platform in platforms]
        seen = zip(matches, centres.tolist(), sides_mm.tolist(), headings.tolist(), strict=True)
        return [self._place(*each, outlines) if each[0].id in self.groups else None for each in seen]

    def _place(
        self, match: Match, centre: complex, side_mm: float, heading: complex, outlines: list[tuple[Platform, Array]]
    ) -> Read | None:
        group, own_mm = self.groups[match.id], self._heights_mm[match.id]
        if match.id in self.unknown_height:
            own_mm = self._height_by_size(group, side_mm)

        def base_at(height_mm: float) -> tuple[float, float]:
            spot = complex(*self._camera.position_mm[:2]) + centre * self._shrink(height_mm) + heading * group.ahead_mm
            return spot.real, spot.imag

        def ratio_at(height_mm: float) -> float:
            return side_mm * self._shrink(height_mm) / group.size_mm

        def depth_in(outline_mm: Array, height_mm: float) -> float:
            return cv2.pointPolygonTest(outline_mm, base_at(height_mm), True) if len(outline_mm) > 2 else -math.inf

        # Near a roof's edge one ray may fit two floors. Then the size decides, and a tie goes to the higher.
        options: list[tuple[float, str | None]] = [(own_mm, None)]
        for platform, outline_mm in () if match.id in self.terrain else outlines:
            if depth_in(outline_mm, own_mm + platform.height_mm) > -EDGE_SLACK_MM:
                options.append((own_mm + platform.height_mm, platform.name))

        def doubt(option: tuple[float, str | None]) -> float:
            height_mm = option[0]
            buried = any(
                own_mm + platform.height_mm > height_mm and depth_in(outline_mm, height_mm) > 0
                for platform, outline_mm in (outlines if len(options) > 1 else ())
            )
            return ((ratio_at(height_mm) / self._print_scale - 1) / SIZE_ERROR) ** 2 + 12 * buried - height_mm / 1000

        height_mm, on = min(options, key=doubt)
        (x_mm, y_mm), ratio = base_at(height_mm), ratio_at(height_mm)
        off_size = min(abs(ratio - 1), abs(ratio / self._print_scale - 1))
        off_mat_mm = max(-x_mm, -y_mm, x_mm - self._mat.width_mm, y_mm - self._mat.depth_mm)
        if not (off_size < match.size_slack and off_mat_mm < OFF_MAT_MM):
            return None
        heading_deg = math.degrees(math.atan2(heading.imag, heading.real)) % 360
        measured = None if match.id in self.unknown_height else ratio
        return Read(match.id, (x_mm, y_mm), heading_deg, 1 - match.misfit, match.corners_px, on, height_mm, measured)

    def _height_by_size(self, group: TagGroup, side_mm: float) -> float:
        risen = 1 - group.size_mm * self._print_scale / side_mm
        return min(risen * self._camera.position_mm[2], MAX_TERRAIN_MM) if risen > SIZE_ERROR else 0.0

    def _shrink(self, height_mm: float) -> float:
        return 1 - height_mm / self._camera.position_mm[2]
