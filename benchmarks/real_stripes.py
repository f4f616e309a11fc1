"""Decode real captures of a projector's Gray code: python -m benchmarks.real_stripes [FOLDER]

A homography is fitted to the coarse stripes of the whole picture, as in an alignment. It is checked on the board,
which leans against a wall, by the finer stripes that the fit never saw.
"""

import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np

from calibration.camera import Array
from vision.photo import read_photo
from vision.projector.capture import logs_of
from vision.projector.fitting import edges_of, fit_plane, samples_of
from vision.projector.gray_code import Bands, read_bands

BITS, USED_BITS = 10, 6
CODED_PX = (2**BITS, 2**BITS)  # the rows' code runs on past the screen
LEAST_CONTRAST = 0.05
BOARD_SHARES = (0.16, 0.17), (0.85, 0.77)  # its corners, as shares of the picture


class Decoded(NamedTuple):
    read_share: float  # of the lit pixels
    median_px: float  # of the screen, between the fit and the finest stripes
    p95_px: float


def bands_in(contrasts: list[Array], bits: int) -> Bands:
    used = contrasts[:bits][::-1]
    return read_bands(used, np.abs(used[0]) > LEAST_CONTRAST)


def decode(folder: Path) -> Decoded:
    """The captures are each bit and its inverse, the coarsest first: columns, then rows, then white and black."""
    logs = [logs_of(read_photo(path)) for path in sorted(folder.glob("graycode_*.jpg"))]
    contrasts = [lit - unlit for lit, unlit in zip(logs[::2], logs[1::2], strict=True)]
    columns, rows, is_lit = contrasts[:BITS], contrasts[BITS:-1], contrasts[-1] > 4 * LEAST_CONTRAST
    coarse = bands_in(columns, USED_BITS), bands_in(rows, USED_BITS)
    found = fit_plane(*samples_of(coarse, CODED_PX), edges_of(coarse, CODED_PX), CODED_PX, 2 ** (BITS - USED_BITS))
    assert found, "The stripes lie on no plane"
    seen_px, lit_by_px = samples_of((bands_in(columns, BITS - 1), bands_in(rows, BITS - 1)), CODED_PX)
    shares = seen_px / is_lit.shape[::-1]
    on_board = ((shares > BOARD_SHARES[0]) & (shares < BOARD_SHARES[1])).all(1)
    misses_px = np.linalg.norm(found[0].to_screen(seen_px) - lit_by_px, axis=1)[on_board]
    is_read = (coarse[0].number >= 0) & (coarse[1].number >= 0)
    return Decoded(float(is_read[is_lit].mean()), *np.percentile(misses_px, (50, 95)).tolist())


if __name__ == "__main__":
    decoded = decode(Path(sys.argv[1] if sys.argv[1:] else "../shared/photos/gray-code"))
    print(
        "{:.1%} of the lit pixels read; within {:.2f} px of the screen at the median, and {:.2f} px at 95%".format(
            *decoded
        )
    )
