"""Name the cause of a bad fit, by trying each mistake that people make and seeing which one explains the picture."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Literal

import cv2
import numpy as np
from msgspec import structs

from calibration.camera import Array, Camera, Lens
from calibration.solve import MAX_CHI_SQUARE, Solution, anchor_corners_mm, cost, solve
from calibration.table import Mounting, TableFile
from calibration.wide_lens import MOST_EDGE_ERROR_MM, edge_error_mm, is_wide

OFF_SHARE = 0.03  # sizes nearer than this to the stated ones are within the measuring error
MISPLACED_MM, MISPLACED_SHARE = 3.0, 0.003  # the larger of the two; the share is of the table's longer side
MOST_BENT_SHARE = 0.08  # of the table's longer side: the widest lenses leave the anchors off by half of this
SKEWED_DEG = 6.0
WAYS = ("north", "west", "south", "east")  # by quarter turns anticlockwise
SMALLEST_PRINT = 0.85  # "fit to page" goes no lower, so smaller anchors more likely mean a larger table


@dataclass(frozen=True)
class Finding:
    cause: Literal["swapped", "misplaced", "turned", "print-scale", "table-size", "wide-lens", "wrong-lens", "loose"]
    anchors: tuple[int, ...]
    text: str
    table_mm: tuple[float, float] | None = None  # its width and depth by the anchors, if not as stated


WIDE_LENS = Finding(
    "wide-lens",
    (),
    f"The lens is very wide, so places near the mat's edges may be more than {MOST_EDGE_ERROR_MM:g} mm off. "
    "Hang the camera higher and zoom in, or run: tablesight calibrate",
)
WRONG_LENS = Finding(
    "wrong-lens",
    (),
    "The lens file does not fit this picture, which has been stretched or zoomed since the lens was measured. "
    "Set the camera as it was then, or run: tablesight calibrate",
)


@dataclass(frozen=True)
class _Case:
    """One hypothesis about the anchors: which is which, and how far their layout is stretched east and north."""

    table: TableFile
    corners_px: Mapping[int, Array]
    size_px: tuple[int, int]
    lens: Lens | None
    stretch: tuple[float, float] = (1.0, 1.0)

    def solved(self, start: Camera | None = None) -> Solution | None:
        (east, north), table = self.stretch, self.table
        anchors = tuple(structs.replace(a, at_mm=(a.at_mm[0] * east, a.at_mm[1] * north)) for a in table.anchors)
        table = structs.replace(table, anchors=anchors, camera=table.camera if self.stretch == (1, 1) else Mounting())
        return solve(self.corners_px, table, self.size_px, self.lens, start=start, keep_all=True)


def diagnose(
    table: TableFile, corners_px: Mapping[int, Array], solution: Solution, lens: Lens | None = None
) -> list[Finding]:
    """Return what is wrong with the anchors, each with its fix. A sound rig gives nothing, at almost no cost."""
    case = _Case(table, corners_px, solution.camera.size_px, lens)
    if (_is_doubtful(table, solution) or solution.left_out) and (swap := _best_swap(case, solution)):
        return [Finding("swapped", swap, "Anchors {} and {} are swapped. Change them over.".format(*swap))]
    found, is_bent = [], lens is None and _is_distorted(table, solution)
    if _is_doubtful(table, solution):
        if lens and (free := replace(case, lens=None).solved()) and not _is_doubtful(table, free):
            return [WRONG_LENS]
        if wrong_size := _wrong_size(case, solution):
            return [wrong_size]  # until that is put right, no anchor has a true place
        if is_bent and solution.fit_mm > _tolerance_mm(table):
            return [WIDE_LENS, _loose(solution)]
    elif abs(solution.print_scale - 1) > OFF_SHARE:
        found.append(_size_finding(replace(case, stretch=(1 / solution.print_scale,) * 2)))
    if solution.fit_mm < 3 * _tolerance_mm(table):
        found += _anchor_findings(case, solution)
    if not found and solution.fit_mm > _tolerance_mm(table):
        found.append(_loose(solution))
    if is_bent and edge_error_mm(table, solution) > MOST_EDGE_ERROR_MM:
        found.append(WIDE_LENS)
    return found


def _is_distorted(table: TableFile, solution: Solution) -> bool:
    """Return whether a wide lens explains the misfit.

    A fit to swapped anchors gives a random distortion, and says nothing of the real lens.
    """
    most_mm = MOST_BENT_SHARE * max(table.table.width_mm, table.table.depth_mm)
    return solution.fit_mm < most_mm and is_wide(table, solution.camera)


def _loose(solution: Solution) -> Finding:
    text = (
        f"The anchors fit only to {solution.fit_mm:.0f} mm, and no one of them is to blame. Check the table's "
        "size and each anchor's place, and that they lie flat. For a very wide lens, run: tablesight calibrate"
    )
    return Finding("loose", (), text)


def _tolerance_mm(table: TableFile) -> float:
    return max(MISPLACED_MM, MISPLACED_SHARE * max(table.table.width_mm, table.table.depth_mm))


def _is_doubtful(table: TableFile, solution: Solution) -> bool:
    return solution.chi_square > MAX_CHI_SQUARE or solution.fit_mm > _tolerance_mm(table)


def _best_swap(case: _Case, solution: Solution) -> tuple[int, int] | None:
    """Find two swapped anchors: rank every pair by how well a homography then fits, and solve only the best."""
    stated = {
        a.id: quad_mm for a, quad_mm in zip(case.table.anchors, anchor_corners_mm(case.table.anchors), strict=True)
    }

    def swapped(pair: tuple[int, int]) -> dict[int, Array]:
        return {dict([pair, pair[::-1]]).get(number, number): quad for number, quad in case.corners_px.items()}

    def roughness(pair: tuple[int, int]) -> float:
        seen = swapped(pair)
        plan_mm = np.vstack([stated[number] for number in seen])
        return float(np.linalg.norm(_flattened(np.vstack(list(seen.values())), plan_mm) - plan_mm))

    pairs = [pair for pair in combinations(sorted(stated), 2) if not case.corners_px.keys().isdisjoint(pair)]
    pair = min(pairs, key=roughness)
    better = replace(case, corners_px=swapped(pair)).solved()
    # A few anchors may fit about as well in other places. A true swap is far out until it is undone.
    is_far_out = solution.fit_mm > 3 * _tolerance_mm(case.table) or bool(solution.left_out)
    return pair if is_far_out and _explains(case.table, better, solution) else None


def _explains(table: TableFile, trial: Solution | None, before: Solution) -> bool:
    """Return whether the trial correction makes every anchor fit. A fit that is merely better does not count."""
    fits = trial is not None and not trial.left_out and trial.fit_mm < 3 * _tolerance_mm(table)
    return fits and cost(trial) < cost(before)


def _flattened(points_px: Array, plan_mm: Array) -> Array:
    matrix, _ = cv2.findHomography(points_px, plan_mm)
    if matrix is None or not np.size(matrix):
        return np.full_like(plan_mm, np.nan)
    return np.asarray(cv2.perspectiveTransform(points_px[None].astype(float), matrix)[0])


def _wrong_size(case: _Case, solution: Solution) -> Finding | None:
    """Diagnose a wrongly stated table size.

    The table's size is blamed only if the anchors' shapes show it, which a stretched picture does not change.
    """
    guess = _seeming_stretch(case)
    if max(abs(share - 1) for share in guess) < OFF_SHARE / 2:
        return None
    stretched, better = _best_stretch(case, *guess)
    if better and better.chi_square > MAX_CHI_SQUARE and is_wide(case.table, better.camera) and not case.lens:
        return None  # the lens's distortion has warped them
    is_off = max(abs(share - 1) for share in stretched.stretch) > OFF_SHARE
    return _size_finding(stretched) if is_off and _explains(case.table, better, solution) else None


def _seeming_stretch(case: _Case) -> tuple[float, float]:
    """Estimate the stretch of the layout, east and north, at which a homography gives the anchors their stated size."""
    anchors = [anchor for anchor in case.table.anchors if anchor.id in case.corners_px]
    seen_px, sizes_mm = np.array([case.corners_px[a.id] for a in anchors]), np.array([[a.size_mm] for a in anchors])
    quads_mm = _flattened(seen_px.reshape(-1, 2), anchor_corners_mm(anchors).reshape(-1, 2)).reshape(-1, 4, 2)
    shares = np.median(2 * quads_mm.std(1) / sizes_mm, axis=0)  # however a square is turned, this is its side
    east, north = (1 / np.nan_to_num(shares, nan=1).clip(0.3, 3)).tolist()
    return east, north


def _best_stretch(case: _Case, east: float, north: float) -> tuple[_Case, Solution | None]:
    """Refine a guess at the stretch.

    Proportions are tried one by one, since a fitted distortion would hide the error.
    """
    solution: Solution | None = None
    for step in (0.03, 0.015, 0.007, 0.003):
        trials = [replace(case, stretch=(east * (1 + k * step), north / (1 + k * step))) for k in (-2, -1, 0, 1, 2)]
        start = solution.camera if solution else None
        case, solution = min(((trial, trial.solved(start)) for trial in trials), key=lambda tried: cost(tried[1]))
        east, north = (share / (solution.print_scale if solution else 1) for share in case.stretch)
    return replace(case, stretch=(east, north)), solution


def _size_finding(case: _Case) -> Finding:
    (east, north), mat = case.stretch, case.table.table
    (west_mm, south_mm), (east_mm, north_mm) = (f([a.at_mm for a in case.table.anchors], 0) for f in (np.min, np.max))
    width_mm, depth_mm = (
        mat.width_mm + (east - 1) * (east_mm - west_mm),
        mat.depth_mm + (north - 1) * (north_mm - south_mm),
    )
    table_mm = float(round(width_mm, -1)), float(round(depth_mm, -1))
    size = f"about {table_mm[0]:.0f} by {table_mm[1]:.0f} mm, not {mat.width_mm:.0f} by {mat.depth_mm:.0f}"
    printed = 1 / math.sqrt(east * north)
    if abs(east / north - 1) < 1.5 * OFF_SHARE and SMALLEST_PRINT < printed < 1.1:
        text = (
            f"The anchors seem to be printed at {printed:.0%}. If the page's ruler measures {200 * printed:.0f} mm, "
            f"print them and the tags again at 100%. If it measures 200, the table's size is wrong: it is {size}."
        )
        return Finding("print-scale", (), text, table_mm)
    text = f"The table's size is wrong: by the anchors it is {size}. Measure it again."
    return Finding("table-size", (), text, table_mm)


def _anchor_findings(case: _Case, solution: Solution) -> list[Finding]:
    found = []
    for anchor in case.table.anchors:
        if anchor.id not in case.corners_px:
            continue
        quad_mm = solution.camera.back_project(case.corners_px[anchor.id])
        east_mm, north_mm = quad_mm.mean(0) - anchor.at_mm
        if anchor.id in solution.left_out and math.hypot(east_mm, north_mm) > _tolerance_mm(case.table):
            ways = [(east_mm, "west" if east_mm > 0 else "east"), (north_mm, "south" if north_mm > 0 else "north")]
            back = " and ".join(f"{abs(off_mm):.0f} mm {way}" for off_mm, way in ways if abs(off_mm) >= 2)
            found.append(Finding("misplaced", (anchor.id,), f"Anchor {anchor.id} is misplaced. Move it about {back}."))
        up = quad_mm[:2].mean(0) - quad_mm[2:].mean(0)
        turn_deg = math.degrees(math.atan2(-up[0], up[1]))
        if abs(turn_deg) > SKEWED_DEG:
            way = "clockwise" if turn_deg > 0 else "anticlockwise"
            if abs(turn_deg) > 170:
                way = "round"
            text = f"Anchor {anchor.id} is turned. Turn it {abs(turn_deg):.0f}° {way}, so that its top points north."
            found.append(Finding("turned", (anchor.id,), text))
    turns = {solution.quarter_turns.get(number, 0) for number in case.corners_px}
    if len(turns) == 1 and (turn := turns.pop()):
        text = (
            f"Every anchor's top points {WAYS[turn]}, not north. "
            "Pieces are placed by the anchors' at_mm, so check that north is where you mean it to be."
        )
        return [*(each for each in found if each.cause != "turned"), Finding("turned", tuple(case.corners_px), text)]
    return found
