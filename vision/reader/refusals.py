"""Report things that look like tags and were not taken as pieces, so that a miss is never silent."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from calibration.camera import Array, Camera
from calibration.table import TableFile
from vision.reader.pixels import Pyramid, apply_homography, frames_of, level_for

PAPER_CELLS = 0.25  # how far outside its frame a tag's paper is looked at
LEAST_CONTRAST = 12.0  # grey levels
# Against the tags that were read. Print on a mat is mostly duller than ink on paper; a tag in glare is dull but pale.
LEAST_CONTRAST_SHARE, LEAST_WHITE_SHARE = 0.7, 0.98


@dataclass(frozen=True)
class Refusal:
    reason: Literal["unreadable", "unlisted-id", "wrong-size"]
    at_mm: tuple[float, float]  # roughly: its height is a guess
    corners_px: Array = field(compare=False)
    id: int | None = None


class Suspect(NamedTuple):
    corners_px: Array
    height_mm: float
    id: int | None


def refusals_of(
    suspects: Sequence[Suspect], read_px: Sequence[Array], table: TableFile, camera: Camera
) -> list[Refusal]:
    """Return the first suspect at each place on the mat where no piece was read. No part of an anchor is one."""
    mat, anchors = table.table, {anchor.id for anchor in table.anchors}
    listed = {number for group in table.tags for number in group.numbers}
    corners = np.array([(-0.5, 0.5), (0.5, 0.5), (0.5, -0.5), (-0.5, -0.5)])
    anchors_px = [camera.project_at(anchor.at_mm + corners * anchor.size_mm) for anchor in table.anchors]
    taken_px, refusals = [*read_px, *anchors_px], []
    for quad_px, height_mm, number in suspects:
        if overlaps(quad_px[None], taken_px)[0]:
            continue
        taken_px.append(quad_px)
        x_mm, y_mm = camera.back_project(quad_px.mean(0), height_mm).tolist()
        if number in anchors or not (0 <= x_mm <= mat.width_mm and 0 <= y_mm <= mat.depth_mm):
            continue
        if number is None:
            refusals.append(Refusal("unreadable", (x_mm, y_mm), quad_px))
        else:
            refusals.append(Refusal("wrong-size" if number in listed else "unlisted-id", (x_mm, y_mm), quad_px, number))
    return refusals


def unread_tags(picture: Pyramid, quads_px: Array, read_px: Sequence[Array], cells: int) -> Array:
    """Return the rows of the quads (n, 4, 2) that were not read, yet show a dark frame on paper with something pale
    inside.

    The reader's model has no say, so a camera that the model does not suit still shows up here.
    """
    rows = np.flatnonzero(~overlaps(quads_px, read_px))
    if not len(rows):
        return rows
    white, contrast, is_patterned = _appearance(picture, np.array([*quads_px[rows], *read_px]), cells)
    count = len(rows)
    usual_white, usual_contrast = np.median([white[count:], contrast[count:]], 1) if len(read_px) else (0, 0)
    is_bold = (contrast > LEAST_CONTRAST_SHARE * usual_contrast) | (white > LEAST_WHITE_SHARE * usual_white)
    return rows[(is_patterned & is_bold & (contrast > LEAST_CONTRAST))[:count]]


def overlaps(quads_px: Array, others_px: Sequence[Array]) -> Array:
    """Return which quads (n, 4, 2) lie mostly on one of the others."""
    others = np.reshape(others_px, (-1, 4, 2)) @ (1, 1j)
    gaps_px = abs((quads_px @ (1, 1j)).mean(1)[:, None] - others.mean(1))
    return np.asarray((gaps_px < 0.8 * abs(others[:, 0] - others[:, 1])).any(1))


def _appearance(picture: Pyramid, quads_px: Array, cells: int) -> tuple[Array, Array, Array]:
    """Return the grey of each quad's paper, its contrast with the frame, and whether it has a tag's pattern."""
    middles = np.arange(cells) - (cells - 1) / 2
    line = np.array([-cells / 2 - PAPER_CELLS, *middles, cells / 2 + PAPER_CELLS])
    points = np.stack(np.meshgrid(line, line)).reshape(2, -1)
    spots_px = apply_homography(frames_of(quads_px, cells), points).astype(np.float32)
    cell_px = np.linalg.norm(quads_px[:, 0] - quads_px[:, 1], axis=1) / cells
    values = picture.sample(spots_px[:, 0], spots_px[:, 1], level_for(cell_px / 3))
    out_cells = np.abs(points).max(0) - cells / 2
    paper, frame, inside = values[:, out_cells > 0], values[:, abs(out_cells + 0.5) < 0.1], values[:, out_cells < -1]
    white, black = np.median(paper, 1), np.median(frame, 1)
    middle = (white + black) / 2
    is_framed = (np.percentile(frame, 85, 1) < middle) & (np.percentile(paper, 15, 1) > middle)
    return white, white - black, is_framed & (inside.max(1) > middle)
