"""Solve the camera from the anchors' corners, tolerating turned, misplaced and hidden anchors."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from calibration.adjust import Measurements, adjust
from calibration.camera import Array, Camera, Lens
from calibration.table import Anchor, TableFile

# A tag's corners in OpenCV's order (clockwise from top left), in sides, with its top to the north.
CORNERS = np.array([[-0.5, 0.5], [0.5, 0.5], [0.5, -0.5], [-0.5, -0.5]])

CORNER_PX, TAPE_SHARE = 0.15, 0.012  # standard deviations
MAX_CHI_SQUARE = 6.0  # per anchor; past this, something is wrong
MEASURED_PLACING = 0.2  # of an anchor whose true place an earlier solution knows
MAX_SUSPECTS = 8
TAPPED_FIT_MM = 2.5  # assumed of the mat's corners, where there are no anchors to measure
SHAPE_SPREAD, STRETCH_PENALTY = 0.3, 12.0  # of the log of a stretched picture's pixel shape; and its penalty
SQUARE_WITHIN = 0.35  # how much of a stretch may be left in the anchors' shapes once it is undone
SENSOR_SHAPES = (5 / 4, 4 / 3, 3 / 2, 16 / 10, 16 / 9)


@dataclass(frozen=True)
class _Hypothesis:
    """An assumption about the rig. An unusual one is accepted only if it lowers chi-square by more than its penalty."""

    lens_spreads: tuple[float, ...] = (0.4, 0.006, 0.006, 0.15, 0.02)
    placing: float = 1.0
    taped: bool = True
    fisheye: bool = False
    penalty: float = 0.0
    penalty_per_anchor: float = 0.0


USUAL = _Hypothesis()
ODD_LENS = _Hypothesis(lens_spreads=(0.6, 0.05, 0.05, 0.3, 0.15), penalty=10.0)  # a cropped photo, or a very wide lens
FISHEYE = _Hypothesis(lens_spreads=(0.6, 0.01, 0.01, 0.1, 0.02), fisheye=True, penalty=10.0)
WRONG_TAPE = _Hypothesis(taped=False, penalty=20.0)  # inches or centimetres, say
HASTY = _Hypothesis(placing=6.0, penalty_per_anchor=3.0)  # anchors laid by eye


@dataclass(frozen=True)
class Solution:
    camera: Camera
    errors_mm: dict[int, float]  # each anchor's rms distance from where the table file puts it
    chi_square: float  # the weighted sum of squares, per anchor used
    height_error_mm: float  # one standard deviation of the camera's height
    print_scale: float  # the anchors' size over their stated size
    left_out: tuple[int, ...] = ()
    quarter_turns: dict[int, int] = field(default_factory=dict)  # anticlockwise, of tops not to the north
    laid_mm: dict[int, Array] = field(default_factory=dict, compare=False)  # where their corners really lie
    rivals: Callable[[], list[Camera]] = field(default=list, compare=False)  # others that fit nearly as well

    @property
    def fit_mm(self) -> float:
        squares = [mm**2 for n, mm in self.errors_mm.items() if n not in self.left_out]
        return float(np.sqrt(np.mean(squares))) if squares else TAPPED_FIT_MM


def anchor_corners_mm(anchors: Sequence[Anchor], print_scale: float = 1.0) -> Array:
    return np.array([anchor.at_mm + CORNERS * anchor.size_mm * print_scale for anchor in anchors])


def solve(
    corners_px: Mapping[int, Array],
    table: TableFile,
    size_px: tuple[int, int],
    lens: Lens | None = None,
    *,
    height_mm: tuple[float, float] | None = None,
    corner_px: float = CORNER_PX,
    start: Camera | None = None,
    earlier: Solution | None = None,
    keep_all: bool = False,
) -> Solution | None:
    """Solve the camera, allowing for turned anchors and leaving out one that is misplaced.

    A `lens` is kept as it is. `height_mm`, a value and its standard deviation, stands in for the taped height.
    `corner_px` is the corners' error in a 1080p picture. `start`, a camera near the answer, saves time. With an
    `earlier` solution, anchors are expected where it saw them. With `keep_all`, none is left out.
    """
    anchors = [anchor for anchor in table.anchors if anchor.id in corners_px]
    if height_mm is None and table.camera.height_mm:
        height_mm = (table.camera.height_mm, TAPE_SHARE * table.camera.height_mm)

    if len(anchors) < 2:
        return None
    ids = np.array([anchor.id for anchor in anchors])
    laid_mm, stated_mm = earlier.laid_mm if earlier else {}, anchor_corners_mm(anchors)
    measurements = Measurements(
        plan_mm=np.array([laid_mm.get(a.id, quad_mm) for a, quad_mm in zip(anchors, stated_mm, strict=True)]),
        seen_px=np.array([corners_px[anchor.id] for anchor in anchors], float),
        placing=np.where(np.isin(ids, list(laid_mm)), MEASURED_PLACING, 1.0),
        corner_px=corner_px * max(1, max(size_px) / 1920),
        size_px=size_px,
        lens=lens,
        lens_spreads=USUAL.lens_spreads,
        height_mm=height_mm,
    )
    solver, turns = _Solver(ids, stated_mm, measurements, start, keep_all), earlier.quarter_turns if earlier else {}
    best = solver.best(turns)
    if lens is None and (to_beat := cost(best) - _stretch_penalty(best, height_mm) / len(ids)) > 1:
        stretched = solver.stretched(best.quarter_turns if best else turns)
        best = stretched if cost(stretched) < to_beat else best
    if best and earlier:
        kept_mm = {number: quad_mm for number, quad_mm in laid_mm.items() if number not in best.left_out}
        best = replace(best, laid_mm=best.laid_mm | kept_mm, print_scale=earlier.print_scale)
    return best


def _stretch_penalty(square: Solution | None, height_mm: tuple[float, float] | None) -> float:
    """Return the penalty for assuming a stretched picture.

    A slight stretch can hide a wrong tape from a leaning camera, so between those two the better fit wins.
    """
    doubts_tape = square and height_mm and abs(square.camera.position_mm[2] - height_mm[0]) > 4 * height_mm[1]
    return WRONG_TAPE.penalty if doubts_tape else STRETCH_PENALTY


def cost(solution: Solution | None) -> float:
    """Return a solution's chi-square, plus a penalty for each anchor that it leaves out."""
    return solution.chi_square + MAX_CHI_SQUARE * len(solution.left_out) if solution else np.inf


@dataclass(frozen=True)
class _Solver:
    ids: Array
    stated_mm: Array
    measurements: Measurements
    start: Camera | None
    keep_all: bool

    def stretched(self, turns: dict[int, int]) -> Solution | None:
        """Solve the camera with non-square pixels.

        A wrong table size moves the anchors just as a stretch does, but only a stretch makes each of them oblong.
        """
        free = replace(self, measurements=replace(self.measurements, shape_spread=SHAPE_SPREAD))
        if not _squares_anchors(free._fit(np.ones(len(self.ids), bool), turns), 2 * SQUARE_WITHIN):
            return None  # one fit is enough to tell for most pictures
        found = free.best(turns)
        return found if _squares_anchors(found, SQUARE_WITHIN) else None

    def best(self, turns: dict[int, int]) -> Solution | None:
        count, everyone = len(self.ids), np.ones(len(self.ids), bool)
        best = self._fit(everyone, turns)
        if _chi_square(best) > MAX_CHI_SQUARE and (found := self._quarter_turns(everyone)) != turns:
            best = min(best, self._fit(everyone, found), key=_chi_square)
        hypotheses = [HASTY] if self.measurements.lens else [ODD_LENS, FISHEYE, HASTY]
        # Try a fisheye before an anchor or the tape is blamed for its distortion.
        if _chi_square(best) > MAX_CHI_SQUARE and FISHEYE in hypotheses:
            fisheye = self._fit(everyone, best.quarter_turns if best else turns, FISHEYE)
            best = fisheye if _chi_square(fisheye) < MAX_CHI_SQUARE else best
        if _chi_square(best) > MAX_CHI_SQUARE and self.measurements.height_mm:
            untaped = self._fit(everyone, best.quarter_turns if best else turns, WRONG_TAPE)
            best = untaped if _chi_square(untaped) < min(_chi_square(best), 2 * MAX_CHI_SQUARE) else best
        if _chi_square(best) > MAX_CHI_SQUARE and count > 3 and not self.keep_all:
            suspects = sorted(self.ids, key=lambda number: -best.errors_mm[number] if best else 0)[:MAX_SUSPECTS]
            trials = [self.ids != suspect for suspect in suspects]
            fewer = min((self._fit(used, self._quarter_turns(used)) for used in trials), key=_chi_square)
            # Three anchors fit almost anything, so the fourth goes only if it is far out.
            if _chi_square(fewer) < _chi_square(best) / (4 if count > 4 else 30):
                best = fewer
        if best is None:
            return None
        used = ~np.isin(self.ids, best.left_out)
        for hypothesis in hypotheses:
            if best.chi_square > hypothesis.penalty / count + hypothesis.penalty_per_anchor + 1:
                best = min(best, self._fit(used, best.quarter_turns, hypothesis) or best, key=_chi_square)
        return best

    def _fit(self, used: Array, turns: dict[int, int], hypothesis: _Hypothesis = USUAL) -> Solution | None:
        ids, whole = self.ids.tolist(), self.measurements
        upright_px = np.array(
            [quad[(np.arange(4) + turns.get(n, 0)) % 4] for n, quad in zip(ids, whole.seen_px, strict=True)]
        )
        part = replace(
            whole,
            plan_mm=whole.plan_mm[used],
            seen_px=upright_px[used],
            placing=whole.placing[used] * hypothesis.placing,
            lens_spreads=_lens_spreads(hypothesis, whole.size_px),
            height_mm=whole.height_mm if hypothesis.taped else None,
            fisheye=hypothesis.fisheye,
        )
        found = adjust(part, self.start if hypothesis.taped else None)
        if found is None:
            return None
        laid_mm = found.camera.back_project(upright_px)
        errors_mm = np.sqrt(((laid_mm - self.stated_mm) ** 2).sum(-1).mean(-1)).tolist()
        return Solution(
            camera=found.camera,
            errors_mm=dict(zip(ids, errors_mm, strict=True)),
            chi_square=(found.cost + hypothesis.penalty) / int(used.sum()) + hypothesis.penalty_per_anchor,
            height_error_mm=found.height_error_mm,
            print_scale=found.print_scale,
            left_out=tuple(self.ids[~used].tolist()),
            quarter_turns=turns,
            laid_mm=dict(zip(self.ids[used].tolist(), laid_mm[used], strict=True)),
            rivals=found.rivals,
        )

    def _quarter_turns(self, used: Array) -> dict[int, int]:
        """Return the quarter turns of each rotated anchor, judged by the north that their centres imply."""
        seen_px = self.measurements.seen_px[used]
        centres_mm = np.column_stack([self.stated_mm[used].mean(1), np.ones(len(seen_px))])
        to_px, _, rank, _ = np.linalg.lstsq(centres_mm, seen_px.mean(1))
        if rank < 3:
            return {}
        expected_px = CORNERS @ to_px[:2]
        turns = np.argmax([(np.roll(seen_px, -turn, 1) * expected_px).sum((1, 2)) for turn in range(4)], 0)
        return {int(number): int(turn) for number, turn in zip(self.ids[used], turns, strict=True) if turn}


def _squares_anchors(solution: Solution | None, within: float) -> bool:
    if solution is None:
        return False
    east_mm, north_mm = np.array(list(solution.laid_mm.values())).std(1).T  # equal in a square, however it is turned
    oblong, stretch = np.log([np.median(east_mm / north_mm), solution.camera.lens.pixel_shape])
    return bool(abs(oblong) < within * abs(stretch))


def _lens_spreads(hypothesis: _Hypothesis, size_px: tuple[int, int]) -> tuple[float, ...]:
    """Return the standard deviations of the lens's priors.

    A picture shaped like no sensor has been cropped, so the lens's axis may be far from its middle.
    """
    if any(abs(max(size_px) / min(size_px) / shape - 1) < 0.015 for shape in SENSOR_SHAPES):
        return hypothesis.lens_spreads
    focal, _, _, *distortion = hypothesis.lens_spreads
    return (focal, *ODD_LENS.lens_spreads[1:3], *distortion)


def _chi_square(solution: Solution | None) -> float:
    return solution.chi_square if solution else np.inf
