"""Seeded films in which a projector gives orders, as it does in a game."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bus.messages import Light, Mark, Miniature, Point
from calibration.camera import Array
from calibration.projection import Projection
from vision.simulated.models import mount, tag_corners_mm
from vision.simulated.projector import hang_projector
from vision.simulated.scenes import SceneLayout
from vision.simulated.videos import Film

COLOURS = ((255, 255, 255), (255, 200, 40), (255, 70, 60), (80, 255, 120), (90, 190, 255))
LINE_MM, RING_MM, SHIELD_MM, HEAD_MM = 3.0, 17.0, 13.0, 25.0
READ_S, LINGER_S = 1.2, 1.0  # an order shows before it is carried out, and after


class Setting(NamedTuple):
    brightness: float  # of the projector's white, where the room's light is 1
    astray_mm: float = 0.0  # the marks land this far from where vision expects them
    is_flat: bool = False


def path(points_mm: ArrayLike) -> tuple[Point, ...]:
    return tuple((x, y) for x, y in np.asarray(points_mm, float).tolist())


def circle(at_mm: ArrayLike, radius_mm: float) -> tuple[Point, ...]:
    turns = np.linspace(0, 2 * np.pi, 41)
    return path(np.column_stack([np.cos(turns), np.sin(turns)]) * radius_mm + at_mm)


def order(from_mm: ArrayLike, to_mm: ArrayLike, colour: tuple[int, int, int]) -> list[Mark]:
    """Return an arrow with a solid head, the ring that it points to, and a label."""
    start_mm, end_mm = np.array(from_mm), np.array(to_mm)
    ahead = (end_mm - start_mm) / np.linalg.norm(end_mm - start_mm)
    tip_mm, aside = end_mm - RING_MM * ahead, ahead[::-1] * (1, -1)
    return [
        Mark("line", path([start_mm, tip_mm]), colour, LINE_MM),
        Mark("area", path([tip_mm, tip_mm - 12 * ahead + 6 * aside, tip_mm - 12 * ahead - 6 * aside]), colour),
        Mark("line", circle(end_mm, RING_MM), colour, LINE_MM),
        Mark("text", path(end_mm + np.array([(-20, 22), (20, 22), (20, 38), (-20, 38)])), colour, text="58%"),
    ]


def clutter(rng: np.random.Generator, places_mm: Sequence[Point]) -> list[Mark]:
    """Return orders that nobody carries out, for a mob and for two others, and a hero's reach."""
    first, *others = rng.permutation(np.array(places_mm))
    mob, step_mm = sorted([first, *others], key=lambda at_mm: np.linalg.norm(at_mm - first))[:4], rng.normal(0, 90, 2)
    trips = [(at_mm, step_mm) for at_mm in mob] + [(at_mm, rng.normal(0, 90, 2)) for at_mm in others[:2]]
    marks = [mark for at_mm, by_mm in trips for mark in order(at_mm, at_mm + by_mm, COLOURS[rng.integers(5)])]
    return [*marks, Mark("line", circle(others[-1], 150), COLOURS[rng.integers(5)], LINE_MM)]


def light_of(projection: Projection, marks: Sequence[Mark]) -> Light:
    return Light(projection.screen_px, projection.table_to_screen, projection.lens_mm, tuple(marks))


class LitFilm(Film):
    """Each move is ordered before it is made. With no setting the projector is off, and all else is the same."""

    def __init__(self, layout: SceneLayout, seed: int, setting: Setting | None, *, bare: bool = False) -> None:
        projector = hang_projector(layout.rig.table.table, is_flat=bool(setting and setting.is_flat))
        self._dice, self._believed = np.random.default_rng(seed), projector.projection()
        turn = self._dice.uniform(0, 2 * np.pi)
        if setting:
            (aim_mm,) = path([projector.aim_mm + setting.astray_mm * np.array([np.cos(turn), np.sin(turn)])])
            projector = replace(projector, aim_mm=aim_mm, brightness=setting.brightness)
            layout = replace(layout, rig=replace(layout.rig, projector=projector))
        self._is_on, self._others = setting is not None, list[Mark]()
        super().__init__(layout, seed, bare=bare)

    def put(self, figure: Miniature, to: Miniature, hold_s: float = 0.0) -> Iterator[Array]:
        self._others = clutter(self._dice, [one.at_mm for one in self.miniatures.values()])
        self._draw(order(figure.at_mm, to.at_mm, COLOURS[self._dice.integers(5)]), to)
        yield from self.wait(READ_S)
        yield from super().put(figure, to, hold_s)
        yield from self.wait(LINGER_S)  # so that a move which shows only once its ring is out counts as late
        self._draw([])

    def _draw(self, marks: Sequence[Mark], *arriving: Miniature) -> None:
        """As the companion does, keep the light off figures, tags, and the place of a tag that is to come."""
        shields = [
            Mark("area", circle(one.at_mm, SHIELD_MM), (0, 0, 0), height_mm=one.floor_mm + up_mm)
            for one in self.miniatures.values()
            for up_mm in (0, HEAD_MM)
        ]
        for one in (*self.miniatures.values(), *arriving):
            if (group := mount(self.table, one.tag)) and not self._is_bare(one):
                *at_mm, height_mm = tag_corners_mm(one, group).mean(0).tolist()
                shields.append(Mark("area", circle(at_mm, 0.875 * group.size_mm), (0, 0, 0), height_mm=height_mm))
        lag_s = self._dice.uniform(0.2, 0.9)
        if self._is_on:
            self.show(light_of(self._believed, [*self._others, *marks, *shields]), lag_s)
