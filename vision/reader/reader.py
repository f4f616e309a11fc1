"""Read the pieces on the table from a picture and a solved camera."""

import math
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bus.messages import Platform
from calibration.camera import Array, Camera
from calibration.table import TableFile
from vision.reader.guess import GOOD, Guesses, bank_of
from vision.reader.judge import codebook_of
from vision.reader.known import sharpen
from vision.reader.outlines import outlined
from vision.reader.pixels import SQUARE, Pyramid, level_quads
from vision.reader.placing import MAX_TERRAIN_MM, OFF_MAT_MM, Mounts, Read
from vision.reader.refusals import Refusal, Suspect, refusals_of, unread_tags
from vision.reader.search import Box, PlanView
from vision.reader.settle import Match, Settler

LAYER_SPAN = 1.1  # one search finds tags whose apparent sizes differ by up to this factor
SAME_PLACE_SIDES = 0.5


class SearchLayer(NamedTuple):
    """One search: its region, the apparent tag size on the table's plane, and the size that each id would have."""

    bounds_mm: Box
    side_mm: float
    sides_mm: dict[int, float]


class Candidates(NamedTuple):
    """What one search found."""

    codes: Array  # (n,): a first guess at each
    corners_px: Array  # (n, 4, 2)
    squares_px: Array  # (m, 4, 2): all that has a tag's outline, whether or not any face was like it
    height_mm: float  # of the tags that were looked for


class Reading(NamedTuple):
    reads: list[Read]
    refusals: list[Refusal]


class Reader:
    """Reads one table through one camera. `print_scale` is the anchors' measured size over their stated size."""

    def __init__(self, table: TableFile, camera: Camera, print_scale: float = 1.0) -> None:
        self.table, self.camera = table, camera
        codebook = codebook_of(table.table.dictionary)
        self._cells, self._settler = codebook.cells, Settler(codebook)
        self._mounts = Mounts(table, camera, print_scale)
        self._platforms: Sequence[Platform] = ()
        self._plan = lru_cache(32)(lambda bounds_mm, side_mm: PlanView(camera, bounds_mm, side_mm, self._cells))

    def read(
        self,
        grey: Array,
        *,
        regions_px: Sequence[Box] | None = None,
        ids: Collection[int] | None = None,
        platforms: Sequence[Platform] = (),
    ) -> list[Read]:
        """Return the pieces in a picture (uint8, or float on the same scale), in order of id, each id once.

        With `regions_px`, boxes of x0, y0, x1, y1, only tags that touch one are read.
        """
        return self.read_with_refusals(grey, regions_px=regions_px, ids=ids, platforms=platforms).reads

    def read_with_refusals(
        self,
        grey: Array,
        *,
        regions_px: Sequence[Box] | None = None,
        ids: Collection[int] | None = None,
        platforms: Sequence[Platform] = (),
    ) -> Reading:
        """Read as `read` does, and also report what looked like a tag on the mat but gave no piece."""
        picture, self._platforms = Pyramid(grey), platforms
        wanted = sorted(number for number in self._mounts.groups if ids is None or number in ids)
        searches = [self._search(picture, layer, regions_px) for layer in self._layers(wanted, platforms)]
        if not searches:
            return Reading([], [])
        codes, corners_px = (
            np.concatenate([s.codes for s in searches]),
            np.concatenate([s.corners_px for s in searches]),
        )
        matches = self._settle(picture, codes, corners_px)
        placed = self._mounts.place(matches, platforms)
        reads = [read for read in placed if read and (ids is None or read.id in ids)]
        refusals = self._refusals(picture, searches, matches, [read for read in placed if read])
        return Reading(
            _distinct([read for read in reads if _touches(read.corners_px, regions_px)]),
            [refusal for refusal in refusals if _touches(refusal.corners_px, regions_px)],
        )

    def verify(
        self, grey: Array, reads: Sequence[Read], platforms: Sequence[Platform] | None = None
    ) -> list[Read | None]:
        """Read each tag again in place, giving None if it is hidden or has moved by more than about a cell.

        The platforms are those of the last `read`, unless given.
        """
        if not reads:
            return []
        corners_px = level_quads(self.camera, np.array([read.corners_px for read in reads]))
        matches = self._settle(Pyramid(grey), np.array([read.id * 4 for read in reads]), corners_px)
        placed = self._mounts.place(matches, self._platforms if platforms is None else platforms)
        fresh = [read for read in placed if read]
        return [next((new for new in fresh if new.id == old.id and _together(new, old)), None) for old in reads]

    def _settle(self, picture: Pyramid, codes: Array, corners_px: Array) -> list[Match]:
        """Confirm guesses as matches. A tag whose size must give its height is measured again, more finely."""
        matches = sorted(self._settler.settle(picture, codes, corners_px), key=lambda match: -match.misfit)
        best = {match.id: match for match in matches if match.id in self._mounts.unknown_height}
        rough_px = {number: match.corners_px for number, match in best.items()}
        fine_px = sharpen(picture, rough_px, self.table.table.dictionary, self.camera)
        return [m._replace(corners_px=fine_px[m.id]) if m.id in fine_px and m is best[m.id] else m for m in matches]

    def _layers(self, ids: Sequence[int], platforms: Sequence[Platform]) -> Iterator[SearchLayer]:
        mounts, mat = self._mounts, self.table.table
        whole_mm = [(-OFF_MAT_MM, -OFF_MAT_MM), (mat.width_mm + OFF_MAT_MM, mat.depth_mm + OFF_MAT_MM)]
        sizes = [(mounts.seeming_mm(number), number) for number in ids if number not in mounts.unknown_height]
        floors_mm = (0.15 * MAX_TERRAIN_MM, 0.75 * MAX_TERRAIN_MM)
        sizes += [(mounts.seeming_mm(n, floor), n) for n in ids if n in mounts.unknown_height for floor in floors_mm]
        for side_mm, sides_mm in _alike(sizes):
            yield SearchLayer(
                self._seeming_bounds(whole_mm, mounts.groups[max(sides_mm)].size_mm / side_mm), side_mm, sides_mm
            )
        for platform in platforms:
            if len(platform.outline_mm) < 3 or platform.height_mm < 0.02 * self.camera.position_mm[2]:
                continue  # so low that the search of the ground finds what stands on it
            raised = [(mounts.seeming_mm(n, platform.height_mm), n) for n in ids if n not in mounts.terrain]
            for side_mm, sides_mm in _alike(raised):
                shrink = mounts.groups[max(sides_mm)].size_mm / side_mm
                yield SearchLayer(self._seeming_bounds(platform.outline_mm, shrink, 2 * side_mm), side_mm, sides_mm)

    def _seeming_bounds(self, points_mm: Sequence[tuple[float, float]], shrink: float, rim_mm: float = 0.0) -> Box:
        """Return the box that raised points fill on the table's plane."""
        nadir_mm = np.array(self.camera.position_mm[:2])
        seeming_mm = nadir_mm + (np.array(points_mm) - nadir_mm) / shrink
        (west, south), (east, north) = (seeming_mm.min(0) - rim_mm).tolist(), (seeming_mm.max(0) + rim_mm).tolist()
        return west, south, east, north

    def _search(self, picture: Pyramid, layer: SearchLayer, regions_px: Sequence[Box] | None) -> Candidates:
        plan = self._plan(layer.bounds_mm, layer.side_mm)
        ringed = self._guess_at(picture, layer, *plan.candidates(picture, regions_px), trimmed=False)
        centres_mm, angles = outlined(picture, self.camera, plan, regions_px)
        good_px = ringed.centres_px[ringed.likeness > GOOD]
        gaps_mm = np.linalg.norm(centres_mm[:, None] - self.camera.back_project(good_px), axis=2)
        new = ~(gaps_mm < SAME_PLACE_SIDES * layer.side_mm).any(1)
        centres_mm, angles = centres_mm[new], angles[new]
        trimmed = self._guess_at(picture, layer, centres_mm, angles, trimmed=True)
        codes, centres_px, axes_px, _ = (np.concatenate(parts) for parts in zip(ringed, trimmed, strict=True))
        scales = np.array([layer.sides_mm[code // 4] / layer.side_mm for code in codes.tolist()])
        spokes_px = (SQUARE * self._cells) @ axes_px.mT * scales[:, None, None]
        corners_px = level_quads(self.camera, centres_px[:, None] + spokes_px)
        squares_px = self.camera.project_at(centres_mm[:, None] + SQUARE @ _axes(angles).mT * layer.side_mm)
        number = min(layer.sides_mm)
        height_mm = self.camera.position_mm[2] * (1 - self._mounts.groups[number].size_mm / layer.sides_mm[number])
        return Candidates(codes, corners_px, np.concatenate([squares_px, corners_px]), height_mm)

    def _guess_at(
        self, picture: Pyramid, layer: SearchLayer, centres_mm: Array, angles: Array, *, trimmed: bool
    ) -> Guesses:
        axes_mm = _axes(angles) * layer.side_mm / self._cells
        bank = bank_of(self.table.table.dictionary, tuple(sorted(layer.sides_mm)), trimmed)
        return bank.guess(picture, self.camera.project_at(centres_mm), self.camera.jacobian(centres_mm) @ axes_mm)

    def _refusals(
        self, picture: Pyramid, searches: Sequence[Candidates], matches: Sequence[Match], reads: Sequence[Read]
    ) -> list[Refusal]:
        quads_px = np.concatenate([search.squares_px for search in searches])
        heights_mm = np.concatenate([np.full(len(search.squares_px), search.height_mm) for search in searches])
        read_px, read_ids = [read.corners_px for read in reads], {read.id for read in reads}
        rows = unread_tags(picture, quads_px, read_px, self._cells)
        # A tag whose id is known comes first, so that it is not reported as a mere square.
        suspects = [Suspect(m.corners_px, searches[0].height_mm, m.id) for m in matches if m.id not in read_ids]
        suspects += [Suspect(quads_px[row], heights_mm[row], None) for row in rows]
        return refusals_of(suspects, read_px, self.table, self.camera)


def _axes(angles: Array) -> Array:
    """Return the matrices (n, 2, 2) from a tag's frame, whose v runs down, to the table's."""
    cos, sin = np.cos(angles), np.sin(angles)
    return np.stack([cos, sin, sin, -cos], 1).reshape(-1, 2, 2)


def _alike(sizes: list[tuple[float, int]]) -> Iterator[tuple[float, dict[int, float]]]:
    """Split pairs of apparent size and id into runs that one search can find."""
    left = sorted(pair for pair in sizes if math.isfinite(pair[0]))
    while left:
        run = [pair for pair in left if pair[0] <= left[0][0] * LAYER_SPAN]
        left = left[len(run) :]
        yield math.sqrt(run[0][0] * run[-1][0]), {number: side_mm for side_mm, number in run}


def _touches(corners_px: Array, regions_px: Sequence[Box] | None) -> bool:
    if regions_px is None:
        return True
    (left, top), (right, bottom) = corners_px.min(0), corners_px.max(0)
    return any(right >= x0 and left <= x1 and bottom >= y0 and top <= y1 for x0, y0, x1, y1 in regions_px)


def _together(one: Read, other: Read) -> bool:
    side_px = math.dist(one.corners_px[0], one.corners_px[1])
    return math.dist(one.corners_px.mean(0), other.corners_px.mean(0)) < SAME_PLACE_SIDES * side_px


def _distinct(reads: list[Read]) -> list[Read]:
    """Return the best read of each id, and of each place."""
    if not reads:
        return []
    reads = sorted(reads, key=lambda read: -read.score)
    corners = np.array([read.corners_px for read in reads]) @ (1, 1j)
    centres, reach = corners.mean(1), SAME_PLACE_SIDES * abs(corners[:, 0] - corners[:, 1])
    beaten = np.tril(abs(centres[:, None] - centres) < reach[:, None], -1).any(1)
    best = {read.id: read for read, lost in zip(reads[::-1], beaten[::-1], strict=True) if not lost}
    return [best[number] for number in sorted(best)]
