"""Solve the camera from the anchors' corners, weighing each thing by how well it is known.

The fit is a small Levenberg-Marquardt of our own, since importing scipy's takes longer than reading a table.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from calibration.camera import Array, Camera, Lens
from calibration.table import Anchor, TableFile

# A tag's corners in OpenCV's order (clockwise from top left), in sides, with its top to the north.
CORNERS = np.array([[-0.5, 0.5], [0.5, 0.5], [0.5, -0.5], [-0.5, -0.5]])

# Standard deviations of what people and lenses do.
CORNER_PX = 0.15
PLACING_MM = 0.6
PLACING_RAD = 0.015
TAPE_SHARE = 0.012
PRINT_SHARE = 0.02
USUAL_FOCAL_WIDTHS = 0.75
# Of log focal length, the centre's x and y in picture widths, and the bend's k1 and k2.
USUAL_LENS = (0.4, 0.006, 0.006, 0.15, 0.02)
ODD_LENS = (0.6, 0.05, 0.05, 0.3, 0.15)  # a cropped photo, or a very wide lens
ODD_LENS_PRICE = 10.0  # what it must save in the weighted sum of squares to be believed

STRAINED = 6.0  # mean squared misfit per anchor, in standard deviations, past which something is wrong
_TURN, _SHIFT, _FOCAL, _CENTRE, _BEND, _PRINT = slice(0, 3), slice(3, 6), 6, slice(7, 9), slice(9, 11), 11


@dataclass(frozen=True)
class Solution:
    camera: Camera
    errors_mm: dict[int, float]  # each anchor's rms distance from where the table file puts it
    strain: float  # the weighted sum of squares, per anchor used
    height_error_mm: float  # one standard deviation of the camera's height
    print_scale: float  # the anchors' size over their stated size
    left_out: tuple[int, ...] = ()
    quarter_turns: dict[int, int] = field(default_factory=dict)  # of the anchors whose tops are not to the north

    @property
    def fit_mm(self) -> float:
        return float(np.sqrt(np.mean([mm**2 for n, mm in self.errors_mm.items() if n not in self.left_out])))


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
) -> Solution | None:
    """The camera that sees the anchors so, forgiving turned ones and leaving out one that is misplaced.

    A `lens` is kept as it is. `height_mm`, a value and its standard deviation, stands in for the taped height.
    `corner_px` is the corners' error in a 1080p picture. `start`, a camera near the answer, saves time.
    """
    anchors = [anchor for anchor in table.anchors if anchor.id in corners_px]
    if height_mm is None and table.camera.height_mm:
        height_mm = (table.camera.height_mm, TAPE_SHARE * table.camera.height_mm)

    def fit(used: Sequence[Anchor], turns: dict[int, int], odd: bool = False) -> Solution | None:
        upright_px = {anchor.id: np.roll(corners_px[anchor.id], -turns.get(anchor.id, 0), 0) for anchor in anchors}
        try:
            seen_px = np.array([upright_px[anchor.id] for anchor in used], float)
            found = _Problem(used, seen_px, size_px, lens, height_mm, corner_px, odd).solve(start)
        except (cv2.error, np.linalg.LinAlgError):
            return None
        if found is None:
            return None
        gaps_mm = found.camera.lift(list(upright_px.values())) - anchor_corners_mm(anchors)
        errors_mm = dict(zip(upright_px, np.sqrt((gaps_mm**2).sum(-1).mean(-1)).tolist(), strict=True))
        left_out = tuple(anchor.id for anchor in anchors if anchor not in used)
        return replace(found, errors_mm=errors_mm, left_out=left_out, quarter_turns=turns)

    def strain(solution: Solution | None) -> float:
        return solution.strain if solution else np.inf

    if len(anchors) < 2:
        return None
    best = fit(anchors, {})
    if strain(best) > STRAINED and (turns := _quarter_turns(anchors, corners_px)):
        best = min(best, fit(anchors, turns), key=strain)
    if best and not lens and best.strain * len(anchors) > ODD_LENS_PRICE + len(anchors):
        best = min(best, fit(anchors, best.quarter_turns, odd=True), key=strain)
    if strain(best) > STRAINED and len(anchors) > 3:
        suspects = sorted(anchors, key=lambda anchor: -best.errors_mm[anchor.id] if best else 0)[:8]
        trials = [[anchor for anchor in anchors if anchor is not suspect] for suspect in suspects]
        fewer = min((fit(used, _quarter_turns(used, corners_px)) for used in trials), key=strain)
        # Three anchors fit almost anything, so the fourth goes only if it is far out.
        if strain(fewer) < strain(best) / (3 if len(anchors) > 4 else 30):
            best = fewer
    return best


def _quarter_turns(anchors: Sequence[Anchor], corners_px: Mapping[int, Array]) -> dict[int, int]:
    """Which anchors lie turned, judged by the north that their centres imply."""
    seen_px = np.array([corners_px[anchor.id] for anchor in anchors])
    plan_mm = np.array([(*anchor.at_mm, 1.0) for anchor in anchors])
    to_px, _, rank, _ = np.linalg.lstsq(plan_mm, seen_px.mean(1))
    if rank < 3:
        return {}
    expected_px = CORNERS @ to_px[:2]
    turns = np.argmax([(np.roll(seen_px, -turn, 1) * expected_px).sum((1, 2)) for turn in range(4)], 0)
    return {anchor.id: int(turn) for anchor, turn in zip(anchors, turns, strict=True) if turn}


class _Problem:
    """The unknowns are turn, shift, log focal length, centre, two bend terms and the print's scale."""

    def __init__(
        self,
        anchors: Sequence[Anchor],
        seen_px: Array,
        size_px: tuple[int, int],
        lens: Lens | None,
        height_mm: tuple[float, float] | None,
        corner_px: float,
        odd: bool,
    ) -> None:
        self.seen_px, self.height_mm, self.known_lens = seen_px, height_mm, lens is not None
        self.plan_mm = np.pad(anchor_corners_mm(anchors), ((0, 0), (0, 0), (0, 1)))
        self.spokes_mm = self.plan_mm - self.plan_mm.mean(1, keepdims=True)
        width_px = max(size_px)
        middle_px = ((size_px[0] - 1) / 2, (size_px[1] - 1) / 2)
        self.usual = lens or Lens(size_px, (USUAL_FOCAL_WIDTHS * width_px,) * 2, middle_px)
        spreads = np.array(ODD_LENS if odd else USUAL_LENS) * (1, width_px, width_px, 1, 1) * (1e-5 if lens else 1)
        self.price = ODD_LENS_PRICE * odd
        self.priors = np.c_[np.zeros((6, 6)), np.diag(1 / np.r_[spreads, PRINT_SHARE])]
        self.corner_px = corner_px * max(1, width_px / 1920)
        # An anchor laid a little off moves its four corners together, so its shape says more than its place.
        spokes_px = self.seen_px - self.seen_px.mean(1, keepdims=True)
        to_px = np.linalg.pinv(self.spokes_mm[..., :2]) @ spokes_px
        slides = np.tile(to_px, 4) * PLACING_MM
        twist = (self.spokes_mm[..., 1::-1] * (-1, 1) @ to_px).reshape(-1, 1, 8) * PLACING_RAD
        causes = np.concatenate([slides, twist], 1)
        self.variances, self.modes = np.linalg.eigh(causes.mT @ causes)  # the first five modes change its shape
        self._weigh(np.ones(len(seen_px)))

    def _weigh(self, roughness: Array) -> None:
        self.whiten = self.modes.mT / np.sqrt(self.variances + self.corner_px**2 * roughness[:, None])[..., None]

    def solve(self, start: Camera | None) -> Solution | None:
        values, misfit, slopes = self._descend(self._values_of(start) if start else self._first_guess())
        # A shadow or a curl warps one anchor's corners: trust those less, at a price.
        roughness = (misfit[: self.seen_px.size].reshape(-1, 8)[:, :5] ** 2).mean(1)
        if roughness.max() > 3:
            self._weigh(roughness := np.maximum(roughness, 1))
            values, misfit, slopes = self._descend(values)
            self.price += float(np.log(roughness).sum()) * 3
        camera, strain = self._camera(values), float(misfit @ misfit + self.price) / len(self.seen_px)
        if not (np.isfinite(strain) and camera.position_mm[2] > 0):
            return None
        rise = self._height(values)[1]
        variance = rise @ np.linalg.solve(slopes.T @ slopes, rise) * max(1.0, strain / 3)
        return Solution(camera, {}, strain, float(np.sqrt(abs(variance))), 1 + float(values[_PRINT]))

    def _descend(self, values: Array) -> tuple[Array, Array, Array]:
        misfit, slopes = self._misfit(values)
        damping = 1e-6
        for _ in range(60):
            normal = slopes.T @ slopes
            trial = values - np.linalg.solve(normal + damping * np.diag(np.diag(normal)), slopes.T @ misfit)
            new_misfit, new_slopes = self._misfit(trial)
            gain = misfit @ misfit - new_misfit @ new_misfit
            if gain > 0:
                values, misfit, slopes = trial, new_misfit, new_slopes
            damping *= 0.1 if gain > 0 else 10
            if abs(gain) < 1e-3 * (1 + misfit @ misfit):
                break
        return values, misfit, slopes

    def _first_guess(self) -> Array:
        def posed(focal_log: float) -> Array:
            values = np.zeros(12)
            values[_FOCAL] = focal_log
            lens = self._lens(values)
            plan_mm, seen_px = self.plan_mm.reshape(-1, 3), self.seen_px.reshape(-1, 2)
            _, turn, shift = cv2.solvePnP(plan_mm, seen_px, lens.matrix, np.array(lens.terms), flags=cv2.SOLVEPNP_SQPNP)
            values[_TURN], values[_SHIFT] = turn.ravel(), shift.ravel()
            return values

        guesses = [posed(focal_log) for focal_log in ((0.0,) if self.known_lens else (-0.5, 0.0, 0.7))]
        return min(guesses, key=lambda values: float((self._misfit(values)[0] ** 2).sum()))

    def _values_of(self, camera: Camera) -> Array:
        values = np.r_[camera.turn, -camera.rotation @ camera.position_mm, np.zeros(6)]
        if not self.known_lens:
            values[_FOCAL] = np.log(camera.lens.focal_px[0] / self.usual.focal_px[0])
            values[_CENTRE] = np.subtract(camera.lens.centre_px, self.usual.centre_px)
            values[_BEND] = camera.lens.terms[:2]
        return np.asarray(values)

    def _lens(self, values: Array) -> Lens:
        if self.known_lens:
            return self.usual
        focal_px = self.usual.focal_px[0] * float(np.exp(np.clip(values[_FOCAL], -3, 3)))
        x_px, y_px = (self.usual.centre_px + values[_CENTRE]).tolist()
        return Lens(self.usual.size_px, (focal_px, focal_px), (x_px, y_px), tuple(values[_BEND].tolist()))

    def _camera(self, values: Array) -> Camera:
        position_mm = -cv2.Rodrigues(values[_TURN])[0].T @ values[_SHIFT]
        return Camera(self._lens(values), tuple(values[_TURN].tolist()), tuple(position_mm.tolist()))

    def _height(self, values: Array) -> tuple[float, Array]:
        """The camera's height, and its slope along each unknown."""
        rotation, slopes = cv2.Rodrigues(values[_TURN])
        rise = np.zeros(len(values))
        rise[_TURN], rise[_SHIFT] = -slopes[:, 2::3] @ values[_SHIFT], -rotation[:, 2]
        return -float(rotation[:, 2] @ values[_SHIFT]), rise

    def _misfit(self, values: Array) -> tuple[Array, Array]:
        lens = self._lens(values)
        plan_mm = (self.plan_mm + values[_PRINT] * self.spokes_mm).reshape(-1, 3)
        shown_px, by = cv2.projectPoints(plan_mm, values[_TURN], values[_SHIFT], lens.matrix, np.array(lens.terms))
        shown_px = shown_px.reshape(-1, 4, 2)
        by_print = (shown_px - shown_px.mean(1, keepdims=True)).ravel()
        by_all = np.column_stack([by[:, :6], by[:, 6:8] @ lens.focal_px, by[:, 8:12], by_print])
        misfits = [(self.whiten @ (shown_px - self.seen_px).reshape(-1, 8, 1)).ravel(), self.priors @ values]
        slopes = [(self.whiten @ by_all.reshape(-1, 8, 12)).reshape(-1, 12), self.priors]
        if self.height_mm:
            (told_mm, spread_mm), (height_mm, rise) = self.height_mm, self._height(values)
            misfits.append(np.array([(height_mm - told_mm) / spread_mm]))
            slopes.append(rise[None] / spread_mm)
        return np.concatenate(misfits), np.concatenate(slopes)
