"""Draw training tiles and store them in shards: python -m training.dataset FOLDER FIRST_SHARD COUNT"""

import sys
from pathlib import Path

import cv2
import numpy as np

from calibration.camera import Array
from training.tiles import TILE_PX, Tile, random_tile
from vision.untagged.features import BASE_PX, STRIDE, appearance, hints

TILES_PER_SHARD = 250
CELLS_PX = np.mgrid[: TILE_PX // STRIDE, : TILE_PX // STRIDE][::-1] * STRIDE + (STRIDE - 1) / 2
PEAK_BASES, IGNORED_BASES = 0.13, 0.45


def targets(tile: Tile) -> Array:
    """Return five planes: the heat, the offset in x and y to the nearest base, the log of its size, and a weight."""
    planes = np.zeros((5, *CELLS_PX.shape[1:]), np.float32)
    planes[4] = 1
    for x_px, y_px, base_px, must_be_found in tile.miniatures:
        offsets_px = np.array([x_px, y_px])[:, None, None] - CELLS_PX
        away_px = np.hypot(*offsets_px)
        if not must_be_found or not (1 < x_px < TILE_PX - 2 and 1 < y_px < TILE_PX - 2):
            planes[4, away_px < IGNORED_BASES * base_px] = 0
            continue
        heat = np.exp(-0.5 * (away_px / (PEAK_BASES * np.sqrt(base_px * BASE_PX))) ** 2)
        heat[away_px == away_px.min()] = 1
        nearest = heat > np.maximum(planes[0], 0.01)
        planes[0, nearest], planes[1:3, nearest] = heat[nearest], offsets_px[:, nearest] / STRIDE
        planes[3, nearest] = np.log(base_px / BASE_PX)
    return planes


def write_shard(folder: Path, number: int) -> None:
    tiles = [random_tile(number * TILES_PER_SHARD + index) for index in range(TILES_PER_SHARD)]
    np.savez(
        folder / f"{number:04d}.npz",
        pictures=np.array([appearance(tile.now, tile.empty) for tile in tiles], np.float16),
        hints=np.array([hints(tile.lean_px[:, None, None], tile.bases_px) for tile in tiles]),
        targets=np.array([targets(tile) for tile in tiles], np.float16),
    )


if __name__ == "__main__":
    cv2.setNumThreads(1)
    Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
    for shard in range(int(sys.argv[2]), int(sys.argv[2]) + int(sys.argv[3])):
        write_shard(Path(sys.argv[1]), shard)
