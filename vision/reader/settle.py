"""Confirm or reject guesses by fitting them. Each stage works only on what the last left in doubt."""

from typing import NamedTuple

import numpy as np

from calibration.camera import Array
from vision.reader import model
from vision.reader.judge import Codebook, Verdicts, judge
from vision.reader.pixels import Patches, Pyramid, cut

BATCH = 128  # small enough to stay in the processor's cache

HOPELESS_MISFIT, DOUBTFUL_MISFIT = 0.62, 0.5
MAX_SHADOWED = 40  # of a batch: the shadow's search is the slowest step
# Whether each step adds a shadow, and its rounds of fitting.
STEPS = ((False, 1), (False, 2), (True, 4), (False, 2))

MAX_MISFIT, MIN_LEAD, MIN_CELL_LEAD = 0.42, 55.0, 3.0
LEADS_BY_MISFIT = (0.22, 0.3, MAX_MISFIT), (MIN_LEAD, 115.0, 160.0)  # the worse a face fits, the more it must lead
CLEAR_MISFIT, CLEAR_LEAD, CLEAR_CELL_LEAD = 0.22, 150.0, 30.0
BURNT_GAIN, VERY_BURNT_GAIN = 0.1, 0.3
SIZE_SLACK, WIDE_SIZE_SLACK = 0.04, 0.09
USUAL_SKEW = 0.03
MIN_WITNESSES = 3
# What one camera and one printer give to all their tags.
SHARED_COLUMNS = [model.BLUR, model.BIAS, model.MARGIN, model.HALO]


class Match(NamedTuple):
    id: int
    corners_px: Array
    misfit: float
    size_slack: float  # the share by which its size may be off


class Settler:
    """Confirms guesses for one camera, and learns its usual parameters from the tags that are beyond doubt."""

    def __init__(self, codebook: Codebook) -> None:
        self._codebook, self._usual = codebook, model.USUAL.copy()

    def settle(self, picture: Pyramid, codes: Array, corners_px: Array) -> list[Match]:
        """Return the tags that are surely at these guesses, with the ids that they really have."""
        if not len(codes):
            return []
        order = np.argsort(np.linalg.norm(corners_px[:, 0] - corners_px[:, 2], axis=1))  # like sizes need least padding
        return [
            match
            for rows in np.array_split(order, -(-len(order) // BATCH))
            for match in _settle(
                cut(picture, corners_px[rows], self._codebook.cells), self._codebook, codes[rows], self._usual
            )
        ]


def _settle(patches: Patches, codebook: Codebook, codes: Array, usual: Array) -> list[Match]:
    """Fit and judge the patches. `usual` is updated in place, if enough faces fit well."""
    params, misfit = model.fit(
        patches, codebook.faces[codes], model.first_params(patches, codebook.cells, usual), 2, usual
    )
    matches: list[Match] = []
    going = misfit < HOPELESS_MISFIT
    for step, (shadows, rounds) in enumerate(STEPS):
        if not going.any():
            break
        patches, codes, params = patches[going], codes[going], params[going]
        if shadows:
            params = model.with_shadows(patches, codebook.faces[codes], params, usual)
        params, _ = model.fit(patches, codebook.faces[codes], params, rounds, usual)
        verdicts = judge(patches, codebook, codes, params, usual)
        witnesses = (verdicts.lead > CLEAR_LEAD) & (verdicts.cell_lead > CLEAR_CELL_LEAD)
        if step < 2 and witnesses.sum() >= max(MIN_WITNESSES, len(matches)):
            usual[SHARED_COLUMNS] = np.median(params[witnesses][:, SHARED_COLUMNS], 0)
        sure, clear = _sureness(verdicts, params, usual)
        taken = clear if step == 0 else sure
        corners_px = model.corners_of(patches, params, codebook.cells)
        slack = np.where(clear | (params[:, model.GAIN] > VERY_BURNT_GAIN), WIDE_SIZE_SLACK, SIZE_SLACK)
        for row in np.flatnonzero(taken):
            number, turns = divmod(int(codes[row]), 4)
            upright_px = corners_px[row, np.arange(4) - turns]
            matches.append(Match(number, upright_px, float(verdicts.misfit[row]), float(slack[row])))
        # A shadow along one side can pass for a larger, skewed tag, so that must wait for the shadow's step.
        skewed = np.hypot(params[:, model.SQUEEZE], params[:, model.SHEAR]) > USUAL_SKEW
        done = taken & (verdicts.misfit < CLEAR_MISFIT) & (~skewed | (params.shape[1] > model.SHADE))
        going = ~done & (verdicts.misfit < DOUBTFUL_MISFIT)
        if shadows:  # the last step can only finish what is nearly done, or try a rival
            going &= (verdicts.lead < 0) | (verdicts.lead > MIN_LEAD / 2) & (verdicts.cell_lead > -MIN_LEAD / 3)
        elif step:
            hope = np.where(going, abs(verdicts.lead) / 500 - verdicts.misfit, -np.inf)
            going[np.argsort(-hope)[MAX_SHADOWED:]] = False
        codes = np.where(verdicts.lead < 0, verdicts.rival, codes)
    return matches


def _sureness(verdicts: Verdicts, params: Array, usual: Array) -> tuple[Array, Array]:
    """Return which verdicts are sure, and which of those are far from every limit."""
    # A coarser pattern mimics a tag whose ink has spread, so spread ink needs more proof.
    lead = verdicts.lead / (1 + (np.maximum(params[:, model.BIAS] - usual[model.BIAS] - 0.2, 0) / 0.5) ** 2)
    # In a burnt-out tag a single cell says little either way.
    burnt = (params[:, model.GAIN] > BURNT_GAIN) & (verdicts.misfit < CLEAR_MISFIT) & (lead > CLEAR_LEAD)
    cells_agree = verdicts.cell_lead > np.where(burnt, -0.04 * lead, MIN_CELL_LEAD)
    sure = (verdicts.misfit < MAX_MISFIT) & (lead > np.interp(verdicts.misfit, *LEADS_BY_MISFIT)) & cells_agree
    by_far = np.where(verdicts.misfit < CLEAR_MISFIT, 1, 2)
    return sure, sure & (lead > by_far * CLEAR_LEAD) & (verdicts.cell_lead > by_far * CLEAR_CELL_LEAD)
