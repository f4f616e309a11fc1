"""Gray-code stripes, and how to read from pictures of them which band of the screen lights each pixel."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from bus.messages import Pattern
from calibration.camera import Array

Axis = Literal["x", "y"]
UNREAD = -9  # no band's neighbour


class Bands(NamedTuple):
    """What was read along one axis of the screen."""

    total: int
    number: Array  # of each pixel's band, or UNREAD
    edges_px: Array  # points (n, 2) of the picture that lie on a border between two bands
    edge_numbers: Array  # how many bands come before each


def stripes(axis: Axis, bits: int, bit: int, *, inverted: bool = False) -> Pattern:
    """Return one bit of the Gray code. Bit 0 is the finest, and each other is XORed with it.

    So every pattern is fine and half white everywhere (Gupta and others, 2011), and gives auto-exposure nothing to do.
    """
    codes = [band ^ band >> 1 for band in range(2**bits)]
    return Pattern(axis, tuple(bool((code ^ code >> bit if bit else code) & 1) != inverted for code in codes))


def read_bands(contrasts: Sequence[Array], sure: Array) -> Bands:
    """Decode plain Gray-code bits, the finest first. Each is positive where its pattern was white."""
    number = np.zeros(sure.shape, np.int16)
    for contrast in reversed(contrasts):
        number = number << 1 | (number & 1) ^ (contrast > 0)
    number[~sure] = UNREAD
    across, down = _crossings(contrasts[0], number), _crossings(contrasts[0].T, number.T)
    edges_px = np.concatenate([across[0], down[0][:, ::-1]])
    return Bands(2 ** len(contrasts), number, edges_px, np.concatenate([across[1], down[1]]))


def _crossings(finest: Array, number: Array) -> tuple[Array, Array]:
    """Find where the finest stripes change sign along a row, between two bands that are neighbours."""
    left, right, before, after = finest[:, 1:-2], finest[:, 2:-1], number[:, :-3], number[:, 3:]
    later = np.maximum(before, after)
    found = ((left > 0) != (right > 0)) & (np.abs(before - after) == 1) & (later % 2 == 1)
    rows, columns = np.nonzero(found)
    xs = columns + 1 + left[found] / (left[found] - right[found])
    return np.column_stack([xs, rows]), later[found]
