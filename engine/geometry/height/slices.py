"""Cut the view of a target into upright slices, and find what is hidden in each.

In a slice, the target and each solid are rectangles, so what they cover is exact. Heights in the view are the sines of
angles above the level, so that a width times a height is a solid angle.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.geometry.height.solids import Eye, Places, Solid, spans_mm
from engine.geometry.plane import Floats

SLIVER = 1e-9  # in radians: anything thinner is rounding error
FEWEST_SLICES = 16


class Slices(NamedTuple):
    """A row for each slice. `starts` and `ends` have a column for each stretch of a solid that the slices pass."""

    angles: Floats  # from the way to the target's centre, anticlockwise
    widths: Floats
    near_mm: Floats  # to the target
    lows: Floats  # of the target
    highs: Floats
    starts: Floats  # of what is hidden, within the target's own
    ends: Floats
    owners: list[Solid]

    def hidden(self) -> Floats:
        """Return how much of each slice is hidden."""
        starts, ends = self.merged()
        lengths: Floats = (ends - starts).sum(axis=1)
        return lengths

    def merged(self) -> tuple[Floats, Floats]:
        """Return the hidden stretches from the lowest up, with no overlaps. Some have no length."""
        rows, order = np.arange(len(self.angles))[:, None], self.starts.argsort(axis=1)
        ends = np.maximum.accumulate(self.ends[rows, order], axis=1)
        return np.maximum(self.starts[rows, order], np.column_stack([self.lows, ends])[:, :-1]), ends


class _Sighted(NamedTuple):
    """A solid as the eye has it: the eye is the origin, and the target's centre lies along the real axis."""

    solid: Solid
    edges_mm: Places
    low_mm: float
    high_mm: float


class Fan:
    """The level directions in which an eye sees a target, and the solids that lie in them."""

    def __init__(self, eye: Eye, target: Solid, solids: Sequence[Solid]) -> None:
        origin = complex(*eye.at_mm)
        ahead = target.circle_mm[0] - origin
        self.way = ahead / abs(ahead) if ahead else 1 + 0j

        def sighted(solid: Solid) -> _Sighted:
            edges_mm = (solid.edges_mm - origin) * self.way.conjugate()
            return _Sighted(solid, edges_mm, solid.low_mm - eye.height_mm, solid.high_mm - eye.height_mm)

        self._target = sighted(target)
        rights, lefts = _bearings(self._target.edges_mm)
        self.right, self.left = float(rights.min()), float(lefts.max())
        self._solids = []
        for each in map(sighted, solids):
            rights, lefts = _bearings(each.edges_mm)
            if len(edges_mm := each.edges_mm[(lefts >= self.right) & (rights <= self.left)]):
                self._solids.append(each._replace(edges_mm=edges_mm))

    @property
    def is_empty(self) -> bool:
        return not self._solids

    def even_cuts(self, count: int = FEWEST_SLICES) -> Floats:
        return np.linspace(self.right, self.left, count + 1)

    def exact_cuts(self) -> Floats:
        """Cut at each corner, and wherever two edges seem to cross. Then no gap or shadow begins within a slice."""
        parts = [self._target, *self._solids]
        edges_mm, counts = np.concatenate([part.edges_mm for part in parts]), [len(part.edges_mm) for part in parts]
        (rights, lefts), (starts_mm, ends_mm) = _bearings(edges_mm), edges_mm.T
        areas = (starts_mm.conj() * ends_mm).imag
        # Along a direction, an edge at a height of 1 rises at a slope that is the cross product with its tilt.
        tilts = np.divide(ends_mm - starts_mm, areas, out=np.zeros_like(starts_mm), where=np.abs(areas) > SLIVER)
        own = counts[0]
        ones, others = np.nonzero((rights[own:, None] < lefts) & (lefts[own:, None] > rights))
        ones += own
        ones, others = ones[others < ones], others[others < ones]
        heights_mm = np.repeat([(part.low_mm, part.high_mm, 1.0) for part in parts], counts, axis=0)
        slopes = tilts[:, None] * heights_mm  # of each bottom edge, each top edge, and the edge in plan
        crossings = np.angle(slopes[ones][:, [0, 0, 1, 1, 2]] - slopes[others][:, [0, 1, 0, 1, 2]])
        crossings = np.hstack([crossings, crossings - np.copysign(math.pi, crossings)])
        first, last = np.maximum(rights[ones], rights[others]), np.minimum(lefts[ones], lefts[others])
        crossings = crossings[(crossings > first[:, None]) & (crossings < last[:, None])]
        cuts = np.concatenate([np.angle(edges_mm).ravel(), crossings, self.even_cuts()])
        return np.unique(cuts[(cuts >= self.right) & (cuts <= self.left)])

    def slices(self, cuts: Floats) -> Slices:
        widths, target = np.diff(cuts), self._target
        angles, widths = (cuts[:-1] + widths / 2)[widths > SLIVER], widths[widths > SLIVER]
        near_mm, far_mm = (side[:, :1] for side in spans_mm(target.edges_mm, angles))
        meets = far_mm.any(axis=1)  # from over the target's very rim, half of the slices miss it
        angles, widths, near_mm, far_mm = angles[meets], widths[meets], near_mm[meets], far_mm[meets]
        lows, highs = _covered(near_mm, far_mm, target.low_mm, target.high_mm)
        starts, ends, owners = [lows[:, :0]], [lows[:, :0]], []
        for solid, edges_mm, low_mm, high_mm in self._solids:
            enters_mm, leaves_mm = spans_mm(edges_mm, angles)
            # What is in front of the target: all that is nearer, and what is over its top or under its feet.
            parts = [(near_mm, low_mm, high_mm)]
            if target.high_mm < 0 and high_mm > target.high_mm:
                parts.append((far_mm, max(low_mm, target.high_mm), high_mm))
            if target.low_mm > 0 and low_mm <= target.low_mm:
                parts.append((far_mm, low_mm, min(high_mm, target.low_mm)))
            for limit_mm, bottom_mm, top_mm in parts:
                start, end = _covered(enters_mm, np.minimum(leaves_mm, limit_mm), bottom_mm, top_mm)
                start, end = np.maximum(start, lows), np.minimum(end, highs)
                hides = (leaves_mm > 0) & (enters_mm < limit_mm) & (end - start > SLIVER)
                if hides.any():
                    starts.append(np.where(hides, start, lows))
                    ends.append(np.where(hides, end, lows))
                    owners += [solid] * hides.shape[1]
        return Slices(
            angles, widths, near_mm[:, 0], lows[:, 0], highs[:, 0], np.hstack(starts), np.hstack(ends), owners
        )


def _bearings(edges_mm: Places) -> tuple[Floats, Floats]:
    """Return the angles between which each edge lies. One that passes behind the eye may lie anywhere."""
    one, other = np.angle(edges_mm).T
    is_behind = np.abs(one - other) > math.pi
    return np.where(is_behind, -math.pi, np.minimum(one, other)), np.where(is_behind, math.pi, np.maximum(one, other))


def _covered(near_mm: Floats, far_mm: Floats, low_mm: float, high_mm: float) -> tuple[Floats, Floats]:
    """Return the lowest and the highest that a rectangle reaches in the view."""
    return _sine(near_mm if low_mm < 0 else far_mm, low_mm), _sine(near_mm if high_mm > 0 else far_mm, high_mm)


def _sine(away_mm: Floats, up_mm: float) -> Floats:
    return up_mm / np.hypot(away_mm, up_mm) if up_mm else np.zeros_like(away_mm)
