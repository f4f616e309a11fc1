"""Read one photo afresh: find the camera, read the tags, and say how far to trust the result."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from msgspec import structs

from bus.messages import Platform
from calibration.camera import Array, Camera, Lens
from calibration.corners import camera_from_corners
from calibration.diagnosis import Finding, diagnose
from calibration.solve import solve
from calibration.table import LOWEST_TOPPER_MM, TableFile
from storage.errors import InputError
from storage.hexes import hex_corners_mm
from storage.shapes import STANDABLE, Mat
from vision.anchors import MIN_FRESH, Fix, locate
from vision.cautions import (
    anchors_too_central,
    lie_in_line,
    listed,
    refused_tags,
    stretched,
    too_few_pixels,
    wrong_mounts,
)
from vision.misprints import FEWEST_INVERTED, misprinted_anchors, misprinted_pieces
from vision.reader import Read, Reader, Refusal
from vision.smear import SHAKEN_CELLS, smear_in_cells

USELESS_FIT_SHARE = 0.04  # of the anchors' span
GRAVE_CAUSES = ("swapped", "table-size", "wide-lens", "wrong-lens")
TAPE_SLACK, CRISP_SCORE = 0.1, 0.82
BLURRED = "The picture is shaken or out of focus, so tags may be missed. Hold the camera still, and focus on the mat."
SIZE_BIAS_PX, SIZE_NOISE_PX = 0.04, 0.12  # in a tag's measured side: what all tags share, and each one's own


@dataclass(frozen=True)
class Scan:
    """The result of reading one photo. If `fix.mirrored`, pixels are those of the flipped photo."""

    fix: Fix
    reads: list[Read]
    parallax_error_mm: float  # the most that doubt about the camera's height moves a piece, as a standard deviation
    cautions: tuple[str, ...]
    misprint: str | None = None  # why next to no piece was read
    refusals: Sequence[Refusal] = ()

    @property
    def warnings(self) -> tuple[str, ...]:
        return (self.misprint, *self.cautions) if self.misprint else self.cautions


def scan(grey: Array, table: TableFile, source: str = "the photo", lens: Lens | None = None) -> Scan:
    check_lens(grey, lens, source)
    fix = usable_fix(grey, table, source, lens)
    return read_through(cv2.flip(grey, 1) if fix.mirrored else grey, table, fix, platforms_of(table), lens)


def check_lens(picture: Array, lens: Lens | None, source: str) -> None:
    if lens and lens.size_px != picture.shape[1::-1]:
        sizes = "{}x{} pixels, and the lens was measured at {}x{}".format(*picture.shape[1::-1], *lens.size_px)
        raise InputError(f"{source}: it is {sizes}. Calibrate at this size, or leave the lens out.")


def is_usable(table: TableFile, fix: Fix) -> bool:
    return fix.fit_mm <= USELESS_FIT_SHARE * _span_mm(table)


def read_through(
    grey: Array, table: TableFile, fix: Fix, platforms: Sequence[Platform], lens: Lens | None = None
) -> Scan:
    """Read the tags through a solved camera. A mirrored `grey` must already have been flipped back."""
    reads, refusals = Reader(table, fix.camera, fix.solution.print_scale).read_with_refusals(grey, platforms=platforms)
    if table.by_corners:
        return Scan(fix, reads, 0.0, ())
    height_mm = _height_by_tags(fix.camera, reads)
    if height_mm and table.camera.height_mm is None and lens is None:
        solution = solve(fix.corners_px, table, fix.camera.size_px, height_mm=height_mm, start=fix.camera)
        if solution:
            fix = replace(fix, solution=solution)
            reader = Reader(table, fix.camera, solution.print_scale)
            reads, refusals = reader.read_with_refusals(grey, platforms=platforms)
    *nadir_mm, camera_mm = fix.camera.position_mm
    shifts_mm = [np.hypot(*np.subtract(r.at_mm, nadir_mm)) * r.height_mm / (camera_mm - r.height_mm) for r in reads]
    parallax_mm = float(max(shifts_mm, default=0.0)) * fix.solution.height_error_mm / camera_mm
    findings = diagnose(table, fix.corners_px, fix.solution, lens)
    is_bent = any(finding.cause == "wide-lens" for finding in findings)  # then sizes say little of heights
    sizes = [] if is_bent else _tape_warnings(table, fix, height_mm) or wrong_mounts(table, fix.solution, reads)
    blur = [BLURRED] if _is_blurred(grey, table, fix, reads) else []
    misprint = misprinted_pieces(grey, table, fix) if len(reads) < FEWEST_INVERTED else None
    cautions = (*_warnings(table, fix, findings, lens, parallax_mm), *sizes, *blur, *refused_tags(refusals, len(reads)))
    return Scan(fix, reads, parallax_mm, cautions, misprint, refusals)


def platforms_of(table: TableFile) -> list[Platform]:
    """Return the table file's terrain that has an area and a height, and is not walked through."""
    platforms = []
    for index, piece in enumerate(table.terrain, 1):
        if not piece.height_mm or piece.kind.casefold() not in STANDABLE:
            continue
        outlines = [piece.outline_mm] if piece.outline_mm else []
        if piece.squares and (table.table.square_mm or table.table.hex_mm):
            outlines += _outlines_of(piece.squares, table.table)
        platforms += [Platform(piece.name or f"{piece.kind} {index}", each, piece.height_mm) for each in outlines]
    return platforms


def tag_px(table: TableFile, camera: Camera) -> float | None:
    """Return the side of the smallest kind of tag, at the middle of the table."""
    middle_mm = (table.table.width_mm / 2, table.table.depth_mm / 2)
    return min((group.size_mm * camera.px_per_mm(middle_mm, group.height_mm) for group in table.tags), default=None)


def _outlines_of(cells: Sequence[tuple[int, int]], mat: Mat) -> list[tuple[tuple[float, float], ...]]:
    import shapely  # slow to load, and few table files need it

    if square_mm := mat.square_mm:
        x_mm, y_mm = np.array(cells).T * square_mm
        merged = shapely.union_all(shapely.box(x_mm, y_mm, x_mm + square_mm * 1.0001, y_mm + square_mm * 1.0001))
    else:
        merged = shapely.union_all(shapely.polygons([hex_corners_mm(mat, cell) for cell in cells]), grid_size=0.001)
    return [tuple((x, y) for x, y in part.exterior.coords[:-1]) for part in shapely.get_parts(merged)]


def _is_blurred(grey: Array, table: TableFile, fix: Fix, reads: Sequence[Read]) -> bool:
    """Return whether the photo is blurred.

    Measuring blur takes half as long as reading, so tags that read crisply settle the matter.
    """
    is_crisp = bool(reads) and np.median([read.score for read in reads]) > CRISP_SCORE
    return not is_crisp and smear_in_cells(grey, table, fix) > SHAKEN_CELLS


def _span_mm(table: TableFile) -> float:
    return float(np.ptp([anchor.at_mm for anchor in table.anchors], axis=0).max())


def usable_fix(grey: Array, table: TableFile, source: str, lens: Lens | None) -> Fix:
    if table.by_corners:
        return Fix.without_anchors(camera_from_corners(table, (grey.shape[1], grey.shape[0]), source, lens))
    fix = locate(grey, table, lens)
    if fix and is_usable(table, fix):
        return fix
    if misprint := misprinted_anchors(grey, table):
        raise InputError(f"{source}: {misprint}")
    if _fits_backwards(grey, table, lens):
        raise InputError(
            f"{source}: the anchors lie as a mirror image of the table file's at_mm. Seen from above, with x to the "
            "right, y must run away from you. Check that x and y, or the two sides' anchors, are not swapped."
        )
    if fix is None:
        raise InputError(
            f"{source}: fewer than {MIN_FRESH} of the anchors ({listed([anchor.id for anchor in table.anchors])}) "
            f"can be seen. Check that they are in the picture, uncovered, and from {table.table.dictionary}."
        )
    causes = [
        found.text for found in diagnose(table, fix.corners_px, fix.solution, lens) if found.cause in GRAVE_CAUSES
    ]
    advice = " ".join(causes) or "Check each anchor's id, at_mm and size_mm, and that x runs east and y north."
    raise InputError(f"{source}: the anchors are far from where the table file puts them. {advice}")


def _fits_backwards(grey: Array, table: TableFile, lens: Lens | None) -> bool:
    anchors = tuple(structs.replace(anchor, at_mm=(-anchor.at_mm[0], anchor.at_mm[1])) for anchor in table.anchors)
    fix = locate(grey, structs.replace(table, anchors=anchors), lens)
    return fix is not None and is_usable(table, fix) and not fix.solution.left_out


def _height_by_tags(camera: Camera, reads: Sequence[Read]) -> tuple[float, float] | None:
    """Return the camera's height and its standard deviation, from how much larger raised tags look than they are."""
    raised = [read for read in reads if read.height_mm >= LOWEST_TOPPER_MM and read.size_ratio]
    if not raised:
        return None
    heights_mm, ratios = np.array([(read.height_mm, read.size_ratio) for read in raised]).T
    sides_px = np.array([np.linalg.norm(read.corners_px[0] - read.corners_px[1]) for read in raised])
    risen = 1 - (1 - heights_mm / camera.position_mm[2]) / ratios  # each tag's height over the camera's
    noise, bias = np.hypot(SIZE_NOISE_PX / sides_px, 0.002), np.hypot(SIZE_BIAS_PX / sides_px, 0.002)
    weights = np.linalg.solve(np.diag(noise**2) + np.outer(bias, bias), heights_mm)
    per_mm, error = weights @ risen / (weights @ heights_mm), (weights @ heights_mm) ** -0.5
    return (float(1 / per_mm), float(error / per_mm**2)) if per_mm > 3 * error else None


def _warnings(
    table: TableFile, fix: Fix, findings: Sequence[Finding], lens: Lens | None, parallax_mm: float
) -> list[str]:
    solution, found = fix.solution, []
    if fix.mirrored:
        found.append("The picture is mirrored, and was read flipped.")
    found += [] if lens else stretched(fix.camera)
    if unseen := [anchor.id for anchor in table.anchors if anchor.id not in fix.corners_px]:
        found.append(f"Anchors not seen: {listed(unseen)}. Positions near them are less sure.")
    if lie_in_line(table, fix.corners_px):
        found.append(
            "The anchors in sight lie in one line, so places away from it may be far off. Get the whole mat in."
        )
    found += [finding.text for finding in findings]
    if table.camera.height_mm is None and round(parallax_mm, 1):  # tags that lie flat need no height
        found.append(
            f"No camera height is given. It seems to be {fix.camera.position_mm[2]:.0f} mm, give or take "
            f"{solution.height_error_mm:.0f}, which may move raised tags by {parallax_mm:.1f} mm. "
            "To be surer, tape it and add height_mm under [camera]."
        )
    return [*found, *([] if lens else anchors_too_central(table)), *too_few_pixels(table, fix.camera)]


def _tape_warnings(table: TableFile, fix: Fix, by_tags_mm: tuple[float, float] | None) -> list[str]:
    taped_mm, solved_mm = table.camera.height_mm, fix.camera.position_mm[2]
    if taped_mm and abs(solved_mm / taped_mm - 1) > TAPE_SLACK:
        return [f"By the anchors the camera is about {solved_mm:.0f} mm up, not {taped_mm:g}. Check its height_mm."]
    if taped_mm and by_tags_mm and abs(by_tags_mm[0] - taped_mm) > max(4 * by_tags_mm[1], TAPE_SLACK * taped_mm):
        return [
            f"By the tags' sizes the camera is about {by_tags_mm[0]:.0f} mm up, not {taped_mm:g}. "
            "Check its height_mm, and each tag group's size_mm and height_mm."
        ]
    return []
