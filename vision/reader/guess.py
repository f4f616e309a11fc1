"""A first guess at each candidate's id and pose, by correlation with blurred faces."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from calibration.camera import Array
from vision.reader.judge import codebook_of
from vision.reader.model import steps_of
from vision.reader.pixels import Pyramid, level_for, paper_grid

PER_CELL = 1.6
MARGIN_CELLS, TRIMMED_MARGIN_CELLS = 0.55, 0.0  # of paper compared: a trimmed tag has next to none
# Blur in cells and light on white, from fair to burnt out. With no light, the face is crisp and its blacks are crushed.
EXPOSURES = ((0.3, 0), (0.42, 1.0), (0.55, 1.8), (0.65, 3.0))
MOVES = np.array([(0, 0, 0), (1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 0.4), (0, 0, -0.4)], np.float32)
# Each round tries moves (u, v, angle) on the guesses still in doubt, and drops those below its floor.
ROUNDS = ((MOVES[:1], 0.5), (MOVES * np.float32(0.3), 0.66), (MOVES * np.float32(0.18), 0.74))
GOOD = 0.91
SHORTLIST = 24
MAX_DOUBTFUL = 40


class Guesses(NamedTuple):
    codes: Array  # (n,): id * 4 + quarter turns
    centres_px: Array  # (n, 2)
    axes_px: Array  # (n, 2, 2): from cells to pixels
    likeness: Array  # (n,)


class TemplateBank:
    """Blurred templates of some codes, sampled on one grid."""

    def __init__(self, faces: Array, codes: Array, trimmed: bool) -> None:
        self.cells = faces.shape[1] + 2
        self.grid = paper_grid(self.cells, PER_CELL, TRIMMED_MARGIN_CELLS if trimmed else MARGIN_CELLS)
        self.codes = np.tile(codes, len(EXPOSURES))
        steps = steps_of(faces[codes]).reshape(len(codes), -1)
        self.templates = np.concatenate([self._drawn(steps, *each) for each in EXPOSURES])

    def _drawn(self, steps: Array, blur_cells: float, light: float) -> Array:
        lines = np.arange(self.cells + 1, dtype=np.float32) - self.cells / 2
        u, v = 0.5 + 0.5 * np.tanh((self.grid[:, None] - lines[:, None]) * (0.85 / blur_cells))
        ink = steps @ (v[:, None] * u).reshape(steps.shape[1], -1)
        return _unit(np.sqrt(np.clip(light * (1 - 0.92 * ink), 0, 1)) if light else -np.minimum(ink * 1.3, 1))

    def guess(self, picture: Pyramid, centres_px: Array, axes_px: Array) -> Guesses:
        centres, axes = centres_px.astype(np.float32), axes_px.astype(np.float32)
        best, likeness = np.zeros(len(centres), int), np.zeros(len(centres))
        rows = np.arange(len(centres))
        for moves, floor in ROUNDS:
            if len(rows):
                best[rows], likeness[rows], centres[rows], axes[rows] = self._try(
                    picture, centres[rows], axes[rows], moves
                )
                rows = rows[(likeness[rows] > floor) & (likeness[rows] < GOOD)]
        rows = np.concatenate([np.flatnonzero(likeness >= GOOD), rows[np.argsort(-likeness[rows])[:MAX_DOUBTFUL]]])
        return Guesses(self.codes[best[rows]], centres[rows], axes[rows], likeness[rows])

    def _try(self, picture: Pyramid, centres: Array, axes: Array, moves: Array) -> tuple[Array, Array, Array, Array]:
        """Return each candidate's best template, its correlation, and the pose after the best move."""
        cos, sin = np.cos(moves[:, 2]), np.sin(moves[:, 2])
        turns = np.stack([cos, -sin, sin, cos], 1).reshape(-1, 2, 2)
        grids = (turns @ self.grid + moves[:, :2, None]).transpose(1, 0, 2).reshape(2, -1)
        spots = axes @ grids + centres[..., None]
        levels = level_for(np.sqrt(np.abs(np.linalg.det(axes))) / PER_CELL / 1.2)
        seen = _unit(picture.sample(spots[:, 0], spots[:, 1], levels).reshape(len(axes), len(moves), -1))
        # A small move seldom promotes a template from far down, so only the leaders are tried at each move.
        first = seen[:, 0] @ self.templates.T
        count = min(SHORTLIST, len(self.templates))
        leaders = np.argpartition(first, -count)[:, -count:] if len(moves) > 1 else first.argmax(1)[:, None]
        scores = (seen @ self.templates[leaders].mT).reshape(len(axes), -1)
        move, leader = np.divmod(scores.argmax(1), leaders.shape[1])
        best = leaders[np.arange(len(axes)), leader]
        return best, scores.max(1), centres + (axes @ moves[move, :2, None])[..., 0], axes @ turns[move]


def _unit(rows: Array) -> Array:
    centred = rows - rows.mean(-1, keepdims=True)
    return np.asarray(centred / (np.sqrt(np.einsum("...k,...k", centred, centred))[..., None] + np.float32(1e-6)))


@lru_cache(16)
def bank_of(dictionary_name: str, ids: tuple[int, ...], trimmed: bool) -> TemplateBank:
    return TemplateBank(
        codebook_of(dictionary_name).faces, (np.array(ids)[:, None] * 4 + np.arange(4)).ravel(), trimmed
    )
