"""A first guess at each candidate's id and pose, by correlation with blurred faces."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from calibration.camera import Array
from vision.reader.judge import turned_faces
from vision.reader.model import steps_of
from vision.reader.pixels import Pyramid, level_for, paper_grid

PER_CELL = 1.6
MARGIN_CELLS = 0.55
EXPOSURES = ((0.42, 1.0), (0.55, 1.9))  # blur in cells and light on white: a fair picture, and a burnt-out one
# Each round tries these moves (u, v, angle) at a smaller scale, and drops what falls below its floor.
MOVES = np.array([(0, 0, 0), (1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 0.4), (0, 0, -0.4)], np.float32)
ROUNDS = ((0.35, 0.6), (0.25, 0.68), (0.15, 0.74))


@dataclass(frozen=True)
class Guesses:
    codes: Array  # (n,): id * 4 + quarter turns
    centres_px: Array  # (n, 2)
    axes_px: Array  # (n, 2, 2): from cells to pixels
    likeness: Array  # (n,)


class Bank:
    """The looks of some codes, as coordinates in the few directions in which such looks differ."""

    def __init__(self, faces: Array, codes: Array) -> None:
        self.cells = faces.shape[1] + 2
        self.grid = paper_grid(self.cells, PER_CELL, MARGIN_CELLS)
        self.codes = np.tile(codes, len(EXPOSURES))
        steps = steps_of(faces[codes]).reshape(len(codes), -1)
        self.looks = np.ascontiguousarray(np.concatenate([self._drawn(steps, *each) for each in EXPOSURES]).T)

    def _drawn(self, steps: Array, blur_cells: float, light: float) -> Array:
        lines = np.arange(self.cells + 1, dtype=np.float32) - self.cells / 2
        u, v = 0.5 + 0.5 * np.tanh((self.grid[:, None] - lines[:, None]) * (0.85 / blur_cells))
        ink = steps @ (v[:, None] * u).reshape(steps.shape[1], -1)
        return _unit(np.sqrt(np.clip(light * (1 - 0.92 * ink), 0, 1)))

    def guess(self, picture: Pyramid, centres_px: Array, axes_px: Array) -> Guesses:
        centres, axes = centres_px.astype(np.float32), axes_px.astype(np.float32)
        best, likeness = np.zeros(0, int), np.zeros(0)
        for scale, floor in ROUNDS:
            if not len(centres):
                break
            moves = MOVES * np.float32(scale)
            cos, sin = np.cos(moves[:, 2]), np.sin(moves[:, 2])
            turns = np.stack([cos, -sin, sin, cos], 1).reshape(-1, 2, 2)
            grids = (turns @ self.grid + moves[:, :2, None]).transpose(1, 0, 2).reshape(2, -1)
            spots = axes @ grids + centres[..., None]
            levels = level_for(np.sqrt(np.abs(np.linalg.det(axes))) / PER_CELL / 1.2)
            seen = _unit(picture.sample(spots[:, 0], spots[:, 1], levels).reshape(len(axes) * len(moves), -1))
            scores = (seen @ self.looks).reshape(len(axes), -1)
            top = scores.argmax(1)
            likeness = scores[np.arange(len(top)), top]
            move, best = np.divmod(top, len(self.codes))
            centres, axes = centres + (axes @ moves[move, :2, None])[..., 0], axes @ turns[move]
            centres, axes, best, likeness = (part[likeness > floor] for part in (centres, axes, best, likeness))
        return Guesses(self.codes[best], centres, axes, likeness)


def _unit(rows: Array) -> Array:
    centred = rows - rows.mean(-1, keepdims=True)
    return np.asarray(centred / (np.sqrt(np.einsum("...k,...k", centred, centred))[..., None] + np.float32(1e-6)))


@lru_cache(16)
def bank_of(dictionary_name: str, ids: tuple[int, ...]) -> Bank:
    return Bank(turned_faces(dictionary_name), (np.array(ids)[:, None] * 4 + np.arange(4)).ravel())
