"""From guesses to tags that are sure. Each step works only on what the last left in doubt."""

from typing import NamedTuple

import numpy as np

from calibration.camera import Array
from vision.reader import model
from vision.reader.judge import Verdicts, judge
from vision.reader.pixels import Patches, Pyramid, cut

BATCH = 96  # small enough to stay in the processor's cache

HOPELESS_MISFIT = 0.6
DOUBTFUL_MISFIT = 0.45
MAX_MISFIT = 0.3
MIN_LEAD = 20.0
MIN_CELL_LEAD = -3.0
LOG: list = []


class Match(NamedTuple):
    id: int
    corners_px: Array
    misfit: float
    clear: bool  # far from every limit


def settle(picture: Pyramid, faces: Array, codes: Array, corners_px: Array) -> list[Match]:
    """The tags that are surely at these guesses, with the ids that they really have."""
    order = np.argsort(np.linalg.norm(corners_px[:, 0] - corners_px[:, 2], axis=1))  # like sizes waste least padding
    batches = np.array_split(order, -(-len(order) // BATCH)) if len(order) else []
    cells = faces.shape[1] + 2
    return [match for rows in batches for match in _settle(cut(picture, corners_px[rows], cells), faces, codes[rows])]


def _settle(patches: Patches, faces: Array, codes: Array) -> list[Match]:
    looks, misfit = model.fit(patches, faces[codes], model.first_looks(patches), 2)
    matches: list[Match] = []
    going = misfit < HOPELESS_MISFIT
    for step, (shadows, rounds) in enumerate(((False, 1), (False, 3), (True, 4), (False, 3))):
        if not going.any():
            break
        patches, codes, looks = patches[going], codes[going], looks[going]
        if shadows:
            looks = model.with_shadows(patches, faces[codes], looks)
        looks, _ = model.fit(patches, faces[codes], looks, rounds)
        verdicts = judge(patches, faces, codes, looks)
        sure, clear = _sureness(verdicts, looks)
        taken = clear if step == 0 else sure
        corners_px = model.corners_of(patches, looks, faces.shape[1] + 2)
        for row in np.flatnonzero(taken):
            number, turns = divmod(int(codes[row]), 4)
            upright_px = corners_px[row, np.arange(4) - turns]
            matches.append(Match(number, upright_px, float(verdicts.misfit[row]), bool(clear[row])))
        LOG.append((step, codes // 4, corners_px.mean(1), verdicts, looks, taken, patches.white))
        going = ~taken & (verdicts.misfit < DOUBTFUL_MISFIT)
        codes = np.where(verdicts.lead < 0, verdicts.rival, codes)
    return matches


def _sureness(verdicts: Verdicts, looks: Array) -> tuple[Array, Array]:
    sure = (verdicts.misfit < MAX_MISFIT) & (verdicts.lead > MIN_LEAD) & (verdicts.cell_lead > MIN_CELL_LEAD)
    return sure, (verdicts.misfit < 0.22) & (verdicts.lead > 100) & (verdicts.cell_lead > 20)
