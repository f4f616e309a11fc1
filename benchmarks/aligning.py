"""Align seeded projectors over seeded tables, and nudge them: python -m benchmarks.aligning [COUNT] [FIRST]

Each is hung at any turn and lean, over all or part of the mat, from a third of the room's light to four times it.
The camera lags and sets its own exposure. On every third table, a hand moves a figure while the stripes show.
"""

import math
import os
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, count
from typing import NamedTuple

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the product does, before numpy loads

import numpy as np
from msgspec import structs

from bus.messages import Align, Alignment, Light, Mark, Message
from calibration.camera import Array
from calibration.projection import Projection
from storage.shapes import Mat
from vision.anchors import locate
from vision.photo import to_grey
from vision.projector.aligner import Aligner
from vision.projector.drift import DriftCheck
from vision.simulated.projector import SimulatedProjector
from vision.simulated.scenes import SceneLayout, random_layout
from vision.simulated.videos import Film

WITHIN_MM, WITHIN_S = 3.0, 60.0
CIRCLE = np.column_stack([np.cos(turns := np.linspace(0, 2 * np.pi, 33)), np.sin(turns)])


class Misses(NamedTuple):
    mat_mm: float  # the worst, over all of the mat that the screen reaches
    roofs_mm: float | None  # the same for roofs and hills, if the lens was solved


def random_projector(seed: int, mat: Mat) -> SimulatedProjector:
    rng, side_mm = np.random.default_rng(seed), max(mat.width_mm, mat.depth_mm)
    cover, height_mm, turn = rng.uniform(0.45, 1.7), rng.uniform(1.2, 2) * side_mm, rng.uniform(0, 2 * math.pi)
    x_mm, y_mm = (0.5 + rng.uniform(-0.2, 0.2, 2)) * (mat.width_mm, mat.depth_mm)
    aside_mm = height_mm * math.tan(math.radians(rng.uniform(0, 35)))
    return SimulatedProjector(
        (x_mm + aside_mm * math.cos(turn), y_mm + aside_mm * math.sin(turn), height_mm),
        (x_mm, y_mm),
        throw=math.hypot(height_mm, aside_mm) / (cover * side_mm),
        roll_deg=rng.uniform(0, 360),
        brightness=math.exp(rng.uniform(math.log(1 / 3), math.log(4))),
        bands=rng.uniform(0, 0.4),
    )


def lit_layout(seed: int, projector: SimulatedProjector | None = None, **choices: object) -> SceneLayout:
    layout = random_layout(seed, on_roofs=1, **choices)  # type: ignore[arg-type]
    projector = projector or random_projector(seed, layout.rig.table.table)
    return replace(layout, rig=replace(layout.rig, projector=projector))


class Session:
    """A filmed table with a projector, and the product's camera for it."""

    def __init__(self, layout: SceneLayout, seed: int, lag_s: float = 0.5) -> None:
        assert layout.rig.projector
        self.layout, self.film, self.lag_s = layout, Film(layout, seed), lag_s
        self.truth, self.mat = layout.rig.projector.projection(), layout.rig.table.table
        fix = locate(to_grey(next(self.film.wait(1))), self.film.table, None)
        assert fix
        self.camera = fix.camera

    def align(self, frames: Iterable[Array] = (), *, is_shown: bool = True) -> Alignment:
        """Film `frames` and then the still table, until the aligner ends."""
        sent: list[Message] = []
        aligner, film, screen_px = Aligner(sent.append), self.film, self.truth.screen_px
        aligner.ask(Align("one", screen_px))
        for frame in chain(frames, self.still()):
            aligner.see(frame, self.camera, self.mat, self.layout.platforms, film.t)
            answer = sent[-1]
            assert isinstance(answer, Alignment)
            if is_shown and answer.pattern != film.light.pattern:
                film.show(Light(screen_px, pattern=answer.pattern), self.lag_s)
            if answer.state != "aligning":
                return answer
        raise AssertionError

    def still(self) -> Iterator[Array]:
        return chain.from_iterable(self.film.wait(1) for _ in count())

    def misses(self, answer: Alignment) -> Misses:
        found = Projection(self.truth.screen_px, answer.table_to_screen, answer.lens_mm)
        shares = np.linspace(0, 1, 30)
        places_mm = np.stack(np.meshgrid(shares * self.mat.width_mm, shares * self.mat.depth_mm), -1).reshape(-1, 2)
        roofs_mm = [self._miss_mm(found, np.array(one.outline_mm), one.height_mm) for one in self.layout.platforms]
        return Misses(self._miss_mm(found, places_mm, 0.0), max(roofs_mm) if answer.lens_mm else None)

    def _miss_mm(self, found: Projection, places_mm: Array, height_mm: float) -> float:
        sent_px = found.to_screen(places_mm, height_mm)
        misses_mm = np.linalg.norm(self.truth.to_table(sent_px) - self.truth.on_ground(places_mm, height_mm), axis=1)
        return float(misses_mm.max(where=((sent_px >= 0) & (sent_px <= found.screen_px)).all(1), initial=0))

    def orders(self, answer: Alignment, seed: int) -> Light:
        """Return three arrows, each with its ring, near the middle of the screen."""
        rng, marks = np.random.default_rng(seed), []
        for _ in range(3):
            to_mm = self.truth.to_table(rng.uniform(0.35, 0.65, 2) * self.truth.screen_px)
            way = CIRCLE[rng.integers(32)]
            for points_mm in (to_mm + 16 * CIRCLE, to_mm + np.outer((20, 110), way)):
                marks.append(Mark("line", tuple(map(tuple, points_mm.tolist())), (255, 190, 60), 2.5))
        return Light(self.truth.screen_px, answer.table_to_screen, answer.lens_mm, tuple(marks))

    def seconds_to_alarm(self, check: DriftCheck, light: Light, frames: Iterable[Array], off_mm: float) -> float | None:
        """Show the light that far from its place."""
        slide = np.array([(1, 0, 0.6 * off_mm), (0, 1, 0.8 * off_mm), (0, 0, 1)])
        matrix, began_at = np.reshape(light.table_to_screen, (3, 3)) @ slide, self.film.t
        self.film.show(structs.replace(light, table_to_screen=tuple(matrix.ravel().tolist())), self.lag_s)
        for frame in frames:
            if check.is_due(light, self.film.t):
                check.see(frame, self.camera)
            if check.is_astray:
                return self.film.t - began_at
        return None


def main(tables: int = 12, first: int = 0) -> bool:
    taken_s, misses, false_alarms, noticed_s = [], [], 0, []
    for seed in range(first, first + tables):
        layout, lag_s = lit_layout(seed, size_px=(1280, 720) if seed % 2 else (1920, 1080)), (0.5, 0.9)[seed % 4 == 3]
        session = Session(layout, seed, lag_s)
        film = session.film
        answer = session.align(chain(film.wait(seed % 7), film.move()) if seed % 3 == 0 else ())
        if answer.state != "aligned":
            print(f"{seed}: {answer.reason}")
            continue
        taken_s.append(film.t)
        misses.append(session.misses(answer))
        check, off_mm = DriftCheck(session.mat), (6, 15, 60)[seed % 3]
        false_alarms += bool(session.seconds_to_alarm(check, session.orders(answer, 1), film.wait(2), 0))
        false_alarms += bool(
            session.seconds_to_alarm(check, session.orders(answer, 2), chain(film.move(), film.wait(3)), 0)
        )
        noticed_s.append(session.seconds_to_alarm(check, session.orders(answer, 3), film.wait(6), off_mm))
        print(f"{seed}: {taken_s[-1]:.0f} s, {misses[-1]}; {off_mm} mm noticed after {noticed_s[-1]}", flush=True)
    mat_mm, roofs_mm = [one.mat_mm for one in misses], [one.roofs_mm for one in misses if one.roofs_mm is not None]
    print(f"Aligned {len(misses)} of {tables}: {np.median(taken_s):.0f} s at the median, {max(taken_s):.0f} s at most")
    print(f"Worst miss on each mat: {np.median(mat_mm):.1f} mm at the median, {max(mat_mm):.1f} mm at most")
    print(f"Lens solved for {len(roofs_mm)}; worst miss on a roof {max(roofs_mm, default=0):.1f} mm")
    print(f"Nudges noticed: {sum(map(bool, noticed_s))} of {len(noticed_s)}; false alarms: {false_alarms}")
    return len(misses) == tables and max(mat_mm) <= WITHIN_MM and max(taken_s) < WITHIN_S and not false_alarms


if __name__ == "__main__":
    sys.exit(not main(*map(int, sys.argv[1:])))
