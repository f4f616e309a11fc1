"""Decide which code a patch shows, and how surely, by comparing the fitted face with every other."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from calibration.camera import Array
from vision import aruco
from vision.reader import model
from vision.reader.pixels import Patches

RIVALS = 6


class Codebook:
    """A dictionary's faces by code. A code is id * 4 + the face's quarter turns anticlockwise."""

    def __init__(self, dictionary_name: str) -> None:
        upright = aruco.faces(dictionary_name)
        self.cells = upright.shape[1] + 2
        self.faces = np.stack([np.rot90(upright, turn, (1, 2)) for turn in range(4)], 1).reshape(-1, *upright.shape[1:])
        self.bits = self.faces.reshape(len(self.faces), -1)
        # A quadratic form in a face's bits is a dot product with these.
        self.upper = first, second = np.triu_indices(self.bits.shape[1])
        self.both_white = self.bits.T[first] * self.bits.T[second]
        self.both_white[first != second] *= 2


codebook_of = lru_cache(4)(Codebook)


@dataclass(frozen=True)
class Verdicts:
    misfit: Array  # the share of the patch's contrast that the face leaves unexplained
    rival: Array  # the dictionary's next best code
    lead: Array  # how much worse that one fits, in units of the noise's variance
    cell_lead: Array  # the same for the best face that differs in one cell: below zero, this is likely a decoy


def judge(patches: Patches, codebook: Codebook, codes: Array, params: Array, usual: Array = model.USUAL) -> Verdicts:
    count, side, bits = len(codes), codebook.cells - 2, codebook.bits
    drawing = model.draw(patches, model.steps_of(codebook.faces[codes]), params)
    normal, pull = model.balance(patches, drawing, params, usual)
    inverse, tension = np.linalg.inv(normal), pull[:, None]
    spans = -np.diff(drawing.edges[:, :, 1:-1], axis=2)
    cell_cover = (spans[:, 1, :, None] * spans[:, 0, None]).reshape(count, side * side, -1)
    odds = np.exp(params[:, model.BIAS, None, None])

    def errors_with(whiter: Array) -> Array:
        dark = model.biased(np.clip(drawing.ink[:, None] - whiter, 0, 1), odds)
        shown = np.clip(drawing.paper[:, None] - drawing.depth[:, None] * dark, patches.floor[:, None], 1)
        return np.asarray((patches.values[:, None] - shown) * patches.used[:, None])

    def cost(errors: Array) -> Array:
        """Return what is left once pose and light have had a step to suit that face."""
        downhill = errors @ drawing.slopes.mT + tension
        return np.asarray(np.einsum("nmk,nmk->nm", errors, errors) - ((downhill @ inverse) * downhill).sum(2))

    own = cost(drawing.errors[:, None])
    flipped = errors_with(cell_cover * (1 - 2 * bits[codes])[..., None])
    flip_costs = cost(flipped) - own

    # Flips add up nearly linearly, which is enough to short-list the whole dictionary.
    effects = flipped - drawing.errors[:, None]
    absorbed = effects @ drawing.slopes.mT
    pairs = effects @ effects.mT - absorbed @ inverse @ absorbed.mT
    pairs[:, np.arange(side * side), np.arange(side * side)] = flip_costs
    signs = 1 - 2 * bits[codes]
    linear = 2 * (pairs @ bits[codes][..., None])[..., 0] * signs
    pairs *= signs[:, None] * signs[..., None]
    pairs[:, np.arange(side * side), np.arange(side * side)] += linear
    rough = pairs[:, *codebook.upper] @ codebook.both_white
    rough[np.arange(count), codes] = np.inf
    rivals = np.argpartition(rough, RIVALS, axis=1)[:, :RIVALS]
    rival_costs = cost(errors_with((bits[rivals] - bits[codes][:, None]) @ cell_cover)) - own

    variance = model.SHARED_NOISE * (drawing.errors**2).sum(1) / patches.used.sum(1) + 1e-5
    rival = rivals[np.arange(count), rival_costs.argmin(1)]
    return Verdicts(model.misfit(patches, drawing), rival, rival_costs.min(1) / variance, flip_costs.min(1) / variance)
