"""A seeded, unsteady finger."""

import numpy as np
import shapely
from scipy.ndimage import gaussian_filter1d


def stroke(line, seed, wobble_mm=2.0, laps=None):
    """Along a line, or round a ring from anywhere, stopping short or overshooting, and cutting its corners."""
    rng = np.random.default_rng(seed)
    shares = np.cumsum(gaussian_filter1d(rng.exponential(size=rng.integers(120, 500)), 3))
    shares /= shares[-1]
    if line.is_closed:
        shares = (rng.random() + rng.choice([-1, 1]) * shares * (laps or rng.uniform(0.92, 1.2))) % 1
    points_mm = shapely.get_coordinates(shapely.line_interpolate_point(line, shares, normalized=True))
    points_mm = gaussian_filter1d(points_mm, len(shares) / 130, axis=0, mode="nearest")
    drift = gaussian_filter1d(rng.normal(size=points_mm.shape), len(shares) / 50, axis=0, mode="wrap")
    return [tuple(p) for p in points_mm + drift / drift.std() * wobble_mm + rng.normal(0, 0.3, drift.shape)]
