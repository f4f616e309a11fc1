"""Show why a target is hidden: an upright slice along the line of sight, and the target as the looker sees it."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from engine.core.kit.height.scene import Scene, Stance, body_of, hidden_words
from engine.core.view import Block, SideView
from engine.core.words import listed
from engine.geometry.height.slices import SLIVER, Fan, Slices
from engine.geometry.height.solids import Solid, spans_mm
from engine.geometry.plane import Point, Ring

COLUMNS, PLAIN_COLUMNS = 24, 6  # of the silhouette, if it is partly hidden and if not
NUDGE = 1e-6  # in radians, so that the slice runs along no seam

Stretch = tuple[float, float]


def side_view(scene: Scene, looker: Stance, target: Stance, crowd: Sequence[Stance] = ()) -> SideView:
    look = scene.look(looker, target, crowd)
    solids, body, origin = scene.between(looker, target, crowd), body_of(target), complex(*looker.base.centre_mm)
    fan = Fan(looker.eye, body, solids if look.hidden else ())
    angle = float(np.angle((complex(*look.telling_mm) - origin) / fan.way))
    one = fan.slices(np.array([angle, angle + 2 * NUDGE]))

    def blocks(solid: Solid) -> Iterator[Block]:
        piece, hides = scene.floors.pieces.get(solid.name), solid.name in look.hidden_by
        enters_mm, leaves_mm = spans_mm((solid.edges_mm - origin) / fan.way, one.angles)
        for from_mm, to_mm in zip(enters_mm[0].tolist(), leaves_mm[0].tolist(), strict=True):
            if to_mm:
                from_mm = round(from_mm or -looker.base.radius_mm, 1)  # from 0, it goes on behind the looker
                kind = piece.kind if piece else ""
                yield Block(solid.name, kind, from_mm, round(to_mm, 1), solid.low_mm, solid.high_mm, hides)

    goal, radius_mm = next(blocks(body)), looker.base.radius_mm
    seen, hidden = next(_stretches(one))
    if 0 < look.hidden < 1:
        outline, masked = _silhouette(fan.slices(fan.even_cuts(COLUMNS)))
    else:
        outline, _ = _silhouette(Fan(looker.eye, body, ()).slices(fan.even_cuts(PLAIN_COLUMNS)))
        masked = (outline,) if look.hidden else ()
    caption = hidden_words(look.hidden) + (f" by {listed(look.hidden_by)}" if look.hidden_by else "")
    return SideView(
        caption,
        Block(looker.name, "", -radius_mm, radius_mm, looker.feet_mm, looker.top_mm),
        goal,
        tuple(block for solid in solids for block in blocks(solid) if block.from_mm <= goal.to_mm),
        tuple(_wedge(looker.top_mm, goal, *stretch) for stretch in seen),
        tuple(_wedge(looker.top_mm, goal, *stretch) for stretch in hidden),
        outline,
        masked,
    )


def _stretches(slices: Slices) -> Iterator[tuple[list[Stretch], list[Stretch]]]:
    """Yield, for each slice, the stretches that are seen and those that are hidden."""
    for low, high, starts, ends in zip(
        *(a.tolist() for a in (slices.lows, slices.highs, *slices.merged())), strict=True
    ):
        edges = [low]
        for start, end in zip(starts, ends, strict=True):
            if end - start > SLIVER:
                edges[-1:] = [end] if len(edges) > 1 and start - edges[-1] <= SLIVER else [edges[-1], start, end]
        edges.append(high)
        seen = [stretch for stretch in zip(edges[::2], edges[1::2], strict=True) if stretch[1] - stretch[0] > SLIVER]
        yield seen, list(zip(edges[1:-1:2], edges[2::2], strict=True))


def _wedge(eye_mm: float, target: Block, *sines: float) -> Ring:
    """Return the triangle from the eye to where two rays meet the target."""
    corners = [(0.0, eye_mm)]
    for sine in sines:
        cosine = max(math.sqrt(1 - sine**2), SLIVER)
        up_mm = target.high_mm - eye_mm if eye_mm > target.high_mm else max(target.low_mm - eye_mm, 0.0)
        run_mm = max(target.from_mm / cosine, up_mm / sine if sine else 0.0)
        corners.append((round(run_mm * cosine, 1), round(eye_mm + run_mm * sine, 1)))
    return tuple(corners)


def _silhouette(slices: Slices) -> tuple[Ring, tuple[Ring, ...]]:
    """Return the target's outline and its hidden parts, fitted to a square of 100."""
    low, high = math.asin(slices.lows.min()), math.asin(slices.highs.max())
    wide = float(slices.widths.sum()) * math.cos((low + high) / 2)
    scale, count = 100 / max(high - low, wide), len(slices.angles)
    sides = [round(50 + (0.5 - number / count) * wide * scale, 1) for number in range(count + 1)]

    def along(row: int, sine: float) -> list[Point]:
        up = round(50 + (math.asin(sine) - (low + high) / 2) * scale, 1)
        return [(sides[row], up), (sides[row + 1], up)]

    top, bottom = ([at for each in enumerate(a.tolist()) for at in along(*each)] for a in (slices.highs, slices.lows))
    hidden = (
        (*along(row, start), *along(row, end)[::-1])
        for row, (_, stretches) in enumerate(_stretches(slices))
        for start, end in stretches
    )
    return (*top, *bottom[::-1]), tuple(hidden)
